/* A stack that lies in the world. */
#pragma once

#include "shardstone/avatar.h"

struct drop {
    struct item_stack stack;
    struct vec3 position, velocity; /* Of the middle of its underside; in blocks a tick. */
    uint32_t id;
    struct chunk_pos came_from; /* The chunk where it last lay. */
    uint16_t age;
    uint8_t delay; /* Ticks until it can be picked up. */
    bool resting;
};

enum drop_step { DROP_RESTS, DROP_MOVES, DROP_SETTLES, DROP_ENDS };

struct box drop_box(const struct drop *drop);
/* One tick. A resting drop looks at the world only now and then, or when it is `disturbed`. */
enum drop_step drop_step(struct drop *drop, const struct block_source *world, bool disturbed);
/* Empties `from` into `into` if they lie together and make one stack. */
bool drop_merge(struct drop *into, struct drop *from);
