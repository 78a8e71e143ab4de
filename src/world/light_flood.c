#include "light_flood.h"

void flood_init(struct flood *flood, const struct chunk *const around[9])
{
    static block_state air = STATE_AIR;
    static const struct section outside = { .palette_count = 1, .palette = &air };
    memset(flood->levels, 0, sizeof flood->levels);
    memset(flood->pending, 0, sizeof flood->pending);
    memset(flood->daylight, 0xff, sizeof flood->daylight);
    for (int chunk = 0; chunk < 9; chunk++) {
        flood->sections[chunk][0] = flood->sections[chunk][LIGHT_SECTIONS - 1] = &outside;
        memcpy(&flood->sections[chunk][1], around[chunk]->sections, sizeof around[chunk]->sections);
    }
}

static inline int level_at(const struct flood *flood, struct block_pos pos)
{
    const uint8_t *levels = flood->levels[flood_chunk_at(pos)][pos.y >> 4];
    return levels ? levels[section_index(pos.x, pos.y, pos.z)] : 0;
}

void flood_raise(struct flood *flood, struct block_pos pos, int level)
{
    if (level <= flood_distance(pos) || level <= level_at(flood, pos)) return;
    uint8_t **levels = &flood->levels[flood_chunk_at(pos)][pos.y >> 4];
    if (!*levels) *levels = mem_zeroed(SECTION_BLOCKS, 1);
    (*levels)[section_index(pos.x, pos.y, pos.z)] = (uint8_t)level;
    if (level > 1) VEC_PUSH(&flood->pending[level], pos);
}

/* Whatever has light is within 14 steps of the middle chunk, so only y can leave the flood. */
static inline __attribute__((always_inline)) void
step(struct flood *flood, struct block_pos pos, const struct state_info *from, int level, enum face face)
{
    struct block_pos next = block_pos_beside(pos, face);
    if (next.y < 0 || next.y >= FLOOD_HEIGHT || next.y >= flood->daylight[next.z][next.x]) return;
    if (level_at(flood, next) >= level - 1) return;
    const struct state_info *to = flood_block(flood, next);
    int arriving = level - MAX(to->light_opacity, 1);
    if (arriving > 0 && !light_is_covered(from, to, face)) flood_raise(flood, next, arriving);
}

void flood_step(struct flood *flood, struct block_pos pos, int level, enum face face)
{
    step(flood, pos, flood_block(flood, pos), level, face);
}

static void spread(struct flood *flood)
{
    for (int level = LIGHT_MAX; level > 1; level--) {
        /* Light only ever fades, so this level's queue does not grow meanwhile. */
        VEC_EACH (pos, &flood->pending[level]) {
            if (level_at(flood, *pos) != level) continue;
            const struct state_info *from = flood_block(flood, *pos);
#pragma GCC unroll 6
            for (int face = 0; face < FACE_COUNT; face++) step(flood, *pos, from, level, (enum face)face);
        }
        VEC_FREE(&flood->pending[level]);
    }
}

static struct light_section pack_section(const uint8_t *levels, const uint16_t daylight[CHUNK_COLUMNS],
                                         int bottom)
{
    uint8_t packed[LIGHT_SECTION_BYTES];
    for (int y = 0; y < 16; y++) {
        uint8_t layer[CHUNK_COLUMNS] = { 0 };
        uint16_t height = (uint16_t)(bottom + y);
        if (levels) memcpy(layer, levels + y * CHUNK_COLUMNS, sizeof layer);
        for (int i = 0; i < CHUNK_COLUMNS; i++) layer[i] |= height >= daylight[i] ? LIGHT_MAX : 0;
        for (int i = 0; i < CHUNK_COLUMNS / 2; i++)
            packed[y * CHUNK_COLUMNS / 2 + i] = (uint8_t)(layer[2 * i] | layer[2 * i + 1] << 4);
    }
    uint8_t first = packed[0] & 0xf;
    if (packed[0] >> 4 == first && memcmp(packed, packed + 1, sizeof packed - 1) == 0)
        return (struct light_section){ .uniform = first };
    return (struct light_section){ .levels = mem_copy(packed, sizeof packed) };
}

static void pack_middle(const struct flood *flood, struct light_section out[LIGHT_SECTIONS])
{
    uint16_t daylight[CHUNK_COLUMNS], lowest = UINT16_MAX, highest = 0;
    for (int z = 0; z < 16; z++)
        memcpy(&daylight[z * 16], &flood->daylight[16 + z][16], 16 * sizeof *daylight);
    for (int i = 0; i < CHUNK_COLUMNS; i++) {
        lowest = MIN(lowest, daylight[i]);
        highest = MAX(highest, daylight[i]);
    }
    for (int i = 0; i < LIGHT_SECTIONS; i++) {
        const uint8_t *levels = flood->levels[FLOOD_MIDDLE][i];
        if (i * 16 >= highest)
            out[i] = (struct light_section){ .uniform = LIGHT_MAX };
        else if (!levels && i * 16 + 15 < lowest)
            out[i] = (struct light_section){ .uniform = 0 };
        else
            out[i] = pack_section(levels, daylight, i * 16);
    }
}

void flood_finish(struct flood *flood, struct light_section out[LIGHT_SECTIONS])
{
    spread(flood);
    pack_middle(flood, out);
    for (int chunk = 0; chunk < 9; chunk++)
        for (int i = 0; i < LIGHT_SECTIONS; i++)
            if (flood->levels[chunk][i]) mem_free(flood->levels[chunk][i]);
}
