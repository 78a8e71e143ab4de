/* The mine's blocks as the foreman is shown them, which all bots share. Walkways run along x and are never
 * dug; the trenches between them are. */
#pragma once

#include "shardstone/geometry.h"
#include "shardstone/random.h"

enum {
    PIT_DEPTH = 3, /* A fourth layer would be out of reach. */
    PIT_WALKWAY_SPACING = 4,
    PIT_SIDE_MIN = 2 * PIT_WALKWAY_SPACING,
    PIT_SIDE_MAX = 104, /* The game lets one `fill` cover 32,768 blocks. */
};

struct pit {
    int32_t low, high; /* The first and last block along both x and z. */
    int32_t top;
    struct pit_cell *cells;
    uint32_t holes;
};

/* All stone. The caller sets `top` before any block is chosen or noted. */
void pit_open(struct pit *pit, int32_t side);
void pit_close(struct pit *pit);
/* The point on a walkway's middle line that is nearest to `feet`. */
struct vec3 pit_nearest_walkway(const struct pit *pit, struct vec3 feet);
/* The middle of its upper face. */
struct vec3 pit_aim(struct block_pos block);
/* Reserves a block within reach that has nothing left above it. False when none was found. */
bool pit_claim(struct pit *pit, struct vec3 eye, struct random *random, int64_t now_ns,
               struct block_pos *block);
/* Takes in a change that the server announced. True when it means that a block was broken. */
bool pit_note_change(struct pit *pit, struct block_pos block, bool is_air);
