/* Finds where light starts: at the edges of direct daylight, and at blocks that shine. */
#include "light_flood.h"

static bool may_stop_daylight(block_state state, const void *context)
{
    (void)context;
    const struct state_info *info = state_info(state);
    return info->light_opacity || info->light_cover[FACE_UP] || info->light_cover[FACE_DOWN];
}

/* Follows daylight down from `pos`, and lets it into the block that stops it, which may be translucent. */
static void drop_daylight(struct flood *flood, struct block_pos pos)
{
    const struct state_info *above = flood_block(flood, pos);
    for (; pos.y > 0; pos.y--) {
        struct block_pos under = block_pos_beside(pos, FACE_DOWN);
        const struct state_info *below = flood_block(flood, under);
        if (below->light_opacity == LIGHT_MAX || light_is_covered(above, below, FACE_DOWN)) break;
        if (below->light_opacity) {
            flood_raise(flood, under, LIGHT_MAX - below->light_opacity);
            break;
        }
        above = below;
    }
    flood->daylight[pos.z][pos.x] = (uint16_t)pos.y;
}

static void find_daylight(struct flood *flood, const struct chunk *chunk, int west, int north)
{
    uint16_t heights[CHUNK_COLUMNS];
    chunk_heights_where(chunk, may_stop_daylight, NULL, heights);
    for (int z = 0; z < 16; z++) {
        for (int x = 0; x < 16; x++) {
            int height = heights[z * 16 + x];
            struct block_pos top = { x, WORLD_MIN_Y + height - 1, z };
            if (height == 0)
                flood->daylight[north + z][west + x] = 0;
            else if (state_info(chunk_get(chunk, top))->light_opacity == LIGHT_MAX)
                flood->daylight[north + z][west + x] = (uint16_t)(height + FLOOD_BELOW_WORLD);
            else
                drop_daylight(flood, (struct block_pos){ west + x, height + FLOOD_BELOW_WORLD, north + z });
        }
    }
}

/* Between the heights to which daylight falls in two neighbouring columns, it enters the higher sideways. */
static void light_cliff(struct flood *flood, struct block_pos pos, enum face face)
{
    struct block_pos other = block_pos_beside(pos, face);
    if (flood->daylight[pos.z][pos.x] > flood->daylight[other.z][other.x]) {
        struct block_pos higher = pos;
        pos = other;
        other = higher;
        face = face_opposite(face);
    }
    if (flood_distance(other) >= LIGHT_MAX - 1) return;
    for (pos.y = flood->daylight[pos.z][pos.x]; pos.y < flood->daylight[other.z][other.x]; pos.y++)
        flood_step(flood, pos, LIGHT_MAX, face);
}

/* Within itself, and with the next row. */
static bool row_is_level(const struct flood *flood, int z)
{
    const uint16_t *row = flood->daylight[z];
    return memcmp(row, row + 1, (FLOOD_WIDTH - 1) * sizeof *row) == 0 &&
           memcmp(row, flood->daylight[z + 1], FLOOD_WIDTH * sizeof *row) == 0;
}

static void add_daylight(struct flood *flood, const struct chunk *const around[9])
{
    for (int i = 0; i < 9; i++) find_daylight(flood, around[i], i % 3 * 16, i / 3 * 16);
    for (int z = 0; z < FLOOD_WIDTH - 1; z++) {
        if (row_is_level(flood, z)) continue;
        for (int x = 0; x < FLOOD_WIDTH - 1; x++) {
            struct block_pos pos = { x, 0, z };
            if (flood->daylight[z][x] != flood->daylight[z][x + 1]) light_cliff(flood, pos, FACE_EAST);
            if (flood->daylight[z][x] != flood->daylight[z + 1][x]) light_cliff(flood, pos, FACE_SOUTH);
        }
    }
}

static void add_emitters(struct flood *flood, const struct section *section, struct block_pos corner)
{
    uint8_t emissions[SECTION_PALETTE_MAX], any = 0;
    for (uint32_t i = 0; i < section->palette_count; i++) {
        emissions[i] = state_info(section->palette[i])->light_emission;
        any |= emissions[i];
    }
    if (!any) return;
    for (int i = 0; i < SECTION_BLOCKS; i++) {
        int level = emissions[section_palette_index(section, (uint32_t)i)];
        if (level)
            flood_raise(
                flood,
                (struct block_pos){ corner.x + (i & 15), corner.y + (i >> 8), corner.z + (i >> 4 & 15) },
                level);
    }
}

struct chunk_light *light_compute(const struct chunk *const around[9])
{
    struct chunk_light *light = mem_alloc(sizeof *light);
    struct flood flood;

    flood_init(&flood, around);
    add_daylight(&flood, around);
    flood_finish(&flood, light->sections[LIGHT_SKY]);

    flood_init(&flood, around);
    for (int chunk = 0; chunk < 9; chunk++)
        for (int i = 0; i < LIGHT_SECTIONS; i++)
            add_emitters(&flood, flood.sections[chunk][i],
                         (struct block_pos){ chunk % 3 * 16, i * 16, chunk / 3 * 16 });
    flood_finish(&flood, light->sections[LIGHT_BLOCK]);
    return light;
}
