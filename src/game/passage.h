/* Whether a body can get from one place to the next within a tick. */
#pragma once

#include "shardstone/collision.h"

#define STEP_HEIGHT 0.6

enum passage {
    PASSAGE_CLEAR,
    PASSAGE_GRAZES, /* A standing body would end in a block: it ducks, or is within the tolerance. */
    PASSAGE_BLOCKED,
};

/* From the avatar's position, for a body in `pose`. Blocks that the avatar starts in do not stop it.
 * `grazing` says that the last move ended so: nobody can edge into a wall and then claim to be inside it. */
enum passage passage_to(const struct block_source *world, const struct avatar *avatar, enum pose pose,
                        struct vec3 to, bool grazing);
