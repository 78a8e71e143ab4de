/* A small world for the rules of movement. It repeats along x and z, so a run never reaches its end. */
#pragma once

#include "shardstone/avatar.h"

enum { ARENA_SIZE = 32 };

/* Air, from y = 0 up to ARENA_SIZE and beyond both. */
struct arena {
    struct block_source source;
    block_state blocks[ARENA_SIZE][ARENA_SIZE][ARENA_SIZE];
    bool all_fresh, unloaded;
    unsigned lookups;
};

/* With a floor at y = 0. The caller frees it with mem_free. */
struct arena *arena_create(block_state floor);
/* Both corners are included. */
void arena_fill(struct arena *arena, struct block_pos low, struct block_pos high, block_state state);
void arena_fill_layers(struct arena *arena, int32_t low_y, int32_t high_y, block_state state);
