/* Whether a body can get from one place to the next within a tick. */
#pragma once

#include "shardstone/collision.h"

#define STEP_HEIGHT 0.6

enum passage {
    PASSAGE_CLEAR,
    PASSAGE_GRAZES, /* It ends in a block, but within the tolerance. */
    PASSAGE_BLOCKED,
};

/* Blocks that the body starts in do not stop it. `grazing` says that the last move ended so: a body cannot
 * edge into a wall within the tolerance and then claim to be inside it. */
enum passage passage_between(const struct block_source *world, enum pose pose, struct vec3 from,
                             struct vec3 to, bool grazing);
