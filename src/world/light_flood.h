/* Spreads one kind of light through 3 x 3 chunks, brightest first, as far as it matters to the middle one. */
#pragma once

#include "shardstone/light.h"

enum {
    FLOOD_WIDTH = 3 * 16,
    FLOOD_HEIGHT = LIGHT_SECTIONS * 16,
    FLOOD_BELOW_WORLD = 16,
    FLOOD_MIDDLE = 4, /* Among the nine chunks. */
};

/* A position in a flood counts from the lowest corner of the nine chunks' light sections. */
struct flood {
    const struct section *sections[9][LIGHT_SECTIONS];
    uint8_t *levels[9][LIGHT_SECTIONS]; /* A byte a block; NULL until light enters the section. */
    /* By z and x, the lowest y in full daylight. Blocks from there up are left out of `levels`. */
    uint16_t daylight[FLOOD_WIDTH][FLOOD_WIDTH];
    VEC(struct block_pos) pending[LIGHT_MAX + 1]; /* Lit but not yet spread, by level. */
};

static inline int flood_chunk_at(struct block_pos pos)
{
    return (pos.z >> 4) * 3 + (pos.x >> 4);
}

static inline const struct state_info *flood_block(const struct flood *flood, struct block_pos pos)
{
    return state_info(
        section_get(flood->sections[flood_chunk_at(pos)][pos.y >> 4], section_index(pos.x, pos.y, pos.z)));
}

/* Steps from the middle chunk. Light of this level or less dies before it gets there. */
static inline int flood_distance(struct block_pos pos)
{
    return MAX(MAX(16 - pos.x, pos.x - 31), 0) + MAX(MAX(16 - pos.z, pos.z - 31), 0);
}

/* Whether the shapes of two neighbours together close the `face` of the first. */
static inline bool light_is_covered(const struct state_info *from, const struct state_info *to,
                                    enum face face)
{
    return (from->light_cover[face] | to->light_cover[face_opposite(face)]) == 0xf;
}

/* Starts dark, with no daylight. */
void flood_init(struct flood *flood, const struct chunk *const around[9]);
/* Makes `pos` at least this bright. */
void flood_raise(struct flood *flood, struct block_pos pos, int level);
/* Passes light of `level` at `pos` to one neighbour. */
void flood_step(struct flood *flood, struct block_pos pos, int level, enum face face);
/* Spreads all light, stores the middle chunk's in `out`, and frees the flood's memory. */
void flood_finish(struct flood *flood, struct light_section out[LIGHT_SECTIONS]);
