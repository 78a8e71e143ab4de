/* Sky and block light. Light fades within 15 blocks, so a chunk's light is a pure function of the blocks
 * in it and in its eight neighbours. */
#pragma once

#include "shardstone/chunk.h"

enum {
    LIGHT_SECTIONS = CHUNK_SECTIONS + 2, /* One below the world and one above. */
    LIGHT_SECTION_BYTES = SECTION_BLOCKS / 2,
    LIGHT_MAX = 15,
};

enum light_kind { LIGHT_SKY, LIGHT_BLOCK, LIGHT_KINDS };

struct light_section {
    uint8_t *levels; /* Two a byte, by section_index, the even one low. NULL exactly when all are equal. */
    uint8_t uniform; /* The level when `levels` is NULL. */
};

struct chunk_light {
    struct light_section sections[LIGHT_KINDS][LIGHT_SECTIONS];
};

/* `around` is the 3 x 3 chunks, (dz + 1) * 3 + dx + 1, none NULL. Returns the middle one's light. */
struct chunk_light *light_compute(const struct chunk *const around[9]);
struct chunk_light *light_copy(const struct chunk_light *light);
/* Takes NULL too. */
void light_free(struct chunk_light *light);
/* Only the low four bits of x and z count. */
uint8_t light_get(const struct chunk_light *light, enum light_kind kind, struct block_pos pos);
/* Bit per light section in which the two differ. */
uint32_t light_difference(const struct chunk_light *a, const struct chunk_light *b, enum light_kind kind);
/* Whether replacing one state by the other can change any light. */
bool light_affected(block_state before, block_state after);
