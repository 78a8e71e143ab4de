/* Trees, grass and flowers. The world is divided into plots with at most one tree each. A chunk works out
 * every tree that reaches it, in one order for the whole world, and paints its own part of each. */
#include "hills.h"

enum {
    PLOT_SIZE = 6,
    PLOT_MARGIN = 2, /* Kept free of trunks, so that there is always a way between two. */
    CROWN_RADIUS = 2,
    TRUNK_MIN = 5,
    TRUNK_CHOICES = 3,
};

static_assert(SURFACE_MAX_Y + TRUNK_MIN + TRUNK_CHOICES < WORLD_MIN_Y + CANVAS_SECTIONS * 16, "trees fit");

struct tree {
    int x, z; /* Relative to the chunk, and maybe outside it. */
    int ground_y, top_y;
    enum material log, leaves;
};

static bool in_chunk(int x, int z)
{
    return x >= 0 && x < 16 && z >= 0 && z < 16;
}

static void grow_crown(struct canvas *canvas, const struct tree *tree, struct random *random)
{
    for (int y = tree->top_y - 2; y <= tree->top_y + 1; y++) {
        int radius = y < tree->top_y ? CROWN_RADIUS : 1;
        for (int dz = -radius; dz <= radius; dz++) {
            for (int dx = -radius; dx <= radius; dx++) {
                bool corner = abs(dx) == radius && abs(dz) == radius;
                /* Drawn before clipping, so that every chunk draws alike. */
                if (corner && (y > tree->top_y || random_below(random, 2))) continue;
                if (!in_chunk(tree->x + dx, tree->z + dz)) continue;
                uint8_t *block = canvas_at(canvas, tree->x + dx, y, tree->z + dz);
                if (*block == MATERIAL_AIR) *block = tree->leaves;
            }
        }
    }
}

static void grow_trunk(struct canvas *canvas, const struct tree *tree)
{
    if (!in_chunk(tree->x, tree->z)) return;
    *canvas_at(canvas, tree->x, tree->ground_y, tree->z) = MATERIAL_DIRT;
    for (int y = tree->ground_y + 1; y <= tree->top_y; y++)
        *canvas_at(canvas, tree->x, y, tree->z) = tree->log;
}

static void grow_plot(struct canvas *canvas, int32_t west, int32_t north)
{
    struct random random = canvas_random(canvas, STREAM_TREES, west, north);
    int32_t x = west + (int32_t)random_below(&random, PLOT_SIZE - PLOT_MARGIN);
    int32_t z = north + (int32_t)random_below(&random, PLOT_SIZE - PLOT_MARGIN);
    if (random_unit(&random) >= hills_tree_chance(canvas, x, z)) return;
    struct tree tree = { .x = x - canvas->west,
                         .z = z - canvas->north,
                         .ground_y = hills_surface(canvas, x, z) };
    if (hills_is_sandy(tree.ground_y)) return;

    bool birch = random_below(&random, 4) == 0;
    tree.log = birch ? MATERIAL_BIRCH_LOG : MATERIAL_OAK_LOG;
    tree.leaves = birch ? MATERIAL_BIRCH_LEAVES : MATERIAL_OAK_LEAVES;
    tree.top_y = tree.ground_y + TRUNK_MIN + (int)random_below(&random, TRUNK_CHOICES);
    grow_crown(canvas, &tree, &random);
    grow_trunk(canvas, &tree);
}

static int32_t plot_start(int32_t coordinate)
{
    return coordinate - (coordinate % PLOT_SIZE + PLOT_SIZE) % PLOT_SIZE;
}

void hills_grow_trees(struct canvas *canvas)
{
    for (int32_t z = plot_start(canvas->north - CROWN_RADIUS); z < canvas->north + 16 + CROWN_RADIUS;
         z += PLOT_SIZE)
        for (int32_t x = plot_start(canvas->west - CROWN_RADIUS); x < canvas->west + 16 + CROWN_RADIUS;
             x += PLOT_SIZE)
            grow_plot(canvas, x, z);
}

void hills_grow_plants(struct canvas *canvas)
{
    struct random random = canvas_random(canvas, STREAM_PLANTS, canvas->west, canvas->north);
    for (int z = 0; z < 16; z++) {
        for (int x = 0; x < 16; x++) {
            uint8_t *ground = canvas_at(canvas, x, canvas_surface(canvas, x, z), z),
                    *above = ground + CHUNK_COLUMNS;
            uint32_t roll = random_below(&random, 200);
            if (roll >= 20 || *ground != MATERIAL_GRASS_BLOCK || *above != MATERIAL_AIR) continue;
            *above = roll == 0 ? MATERIAL_POPPY : roll == 1 ? MATERIAL_DANDELION : MATERIAL_SHORT_GRASS;
        }
    }
}
