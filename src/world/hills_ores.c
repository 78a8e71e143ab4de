/* Veins of ore. Each stays within its chunk, so no chunk depends on another's. */
#include "hills.h"

struct ore {
    enum material material;
    uint8_t veins, steps;
    int16_t lowest_y, highest_y; /* Commonest half way between. */
};

static const struct ore ores[] = {
    { MATERIAL_COAL, .veins = 18, .steps = 16, .lowest_y = -4, .highest_y = 110 },
    { MATERIAL_COPPER, .veins = 10, .steps = 12, .lowest_y = -16, .highest_y = 96 },
    { MATERIAL_IRON, .veins = 16, .steps = 8, .lowest_y = -48, .highest_y = 80 },
    { MATERIAL_GOLD, .veins = 4, .steps = 8, .lowest_y = -64, .highest_y = 32 },
    { MATERIAL_LAPIS, .veins = 4, .steps = 7, .lowest_y = -48, .highest_y = 48 },
    { MATERIAL_REDSTONE, .veins = 7, .steps = 8, .lowest_y = -96, .highest_y = 15 },
    { MATERIAL_DIAMOND, .veins = 5, .steps = 5, .lowest_y = -112, .highest_y = 15 },
};

static void place_vein(struct canvas *canvas, const struct ore *ore, struct random *random)
{
    uint32_t half_span = (uint32_t)(ore->highest_y - ore->lowest_y) / 2 + 1;
    struct block_pos pos = { .y = ore->lowest_y };
    pos.x = (int32_t)random_below(random, 16);
    pos.z = (int32_t)random_below(random, 16);
    for (int i = 0; i < 2; i++) pos.y += (int32_t)random_below(random, half_span);

    for (int step = 0; step < ore->steps && pos.y >= WORLD_MIN_Y && pos.y <= SURFACE_MAX_Y; step++) {
        uint8_t *block = canvas_at(canvas, pos.x, pos.y, pos.z);
        if (*block == MATERIAL_STONE || *block == MATERIAL_DEEPSLATE)
            *block = ore->material + (*block == MATERIAL_DEEPSLATE);
        pos = block_pos_beside(pos, (enum face)random_below(random, FACE_COUNT));
        pos.x = CLAMP(pos.x, 0, 15);
        pos.z = CLAMP(pos.z, 0, 15);
    }
}

void hills_place_ores(struct canvas *canvas)
{
    struct random random = canvas_random(canvas, STREAM_ORES, canvas->west, canvas->north);
    for (size_t i = 0; i < ARRAY_LENGTH(ores); i++)
        for (int vein = 0; vein < ores[i].veins; vein++) place_vein(canvas, &ores[i], &random);
}
