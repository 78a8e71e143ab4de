/* The hills generator. Its passes paint one byte a block on a canvas, which then becomes sections. */
#pragma once

#include "shardstone/chunk.h"
#include "shardstone/random.h"

enum {
    SEA_LEVEL = 62,
    SURFACE_MAX_Y = 116, /* Leaves room on the canvas for the tallest tree. */
    CANVAS_SECTIONS = 12,
};

enum material {
    MATERIAL_AIR,
    MATERIAL_STONE,
    MATERIAL_DEEPSLATE,
    MATERIAL_BEDROCK,
    MATERIAL_DIRT,
    MATERIAL_GRASS_BLOCK,
    MATERIAL_SAND,
    MATERIAL_WATER,
    MATERIAL_LAVA,
    MATERIAL_OAK_LOG,
    MATERIAL_OAK_LEAVES,
    MATERIAL_BIRCH_LOG,
    MATERIAL_BIRCH_LEAVES,
    MATERIAL_SHORT_GRASS,
    MATERIAL_DANDELION,
    MATERIAL_POPPY,
    /* Each ore is followed by its deepslate form. */
    MATERIAL_COAL,
    MATERIAL_COPPER = MATERIAL_COAL + 2,
    MATERIAL_IRON = MATERIAL_COPPER + 2,
    MATERIAL_GOLD = MATERIAL_IRON + 2,
    MATERIAL_LAPIS = MATERIAL_GOLD + 2,
    MATERIAL_REDSTONE = MATERIAL_LAPIS + 2,
    MATERIAL_DIAMOND = MATERIAL_REDSTONE + 2,
    MATERIAL_COUNT = MATERIAL_DIAMOND + 2,
};

/* Independent streams of randomness, all derived from the world's seed. */
enum stream {
    STREAM_LAND,
    STREAM_HILLS,
    STREAM_BUMPS,
    STREAM_WOODS,
    STREAM_STRATA,
    STREAM_ORES,
    STREAM_TUNNELS_A,
    STREAM_TUNNELS_B,
    STREAM_CAVERNS,
    STREAM_TREES,
    STREAM_PLANTS,
    STREAM_COUNT,
};

struct canvas {
    uint64_t seeds[STREAM_COUNT];
    int32_t west, north;     /* The world's coordinates of the chunk's corner. */
    int16_t surface[18][18]; /* The top block's y, by z + 1 and x + 1: the chunk and a rim around it. */
    uint8_t blocks[CANVAS_SECTIONS * SECTION_BLOCKS];
};

/* `x` and `z` are within the chunk; `y` is the world's. */
static inline uint8_t *canvas_at(struct canvas *canvas, int x, int y, int z)
{
    return &canvas->blocks[(y - WORLD_MIN_Y) * CHUNK_COLUMNS + z * 16 + x];
}

static inline int canvas_surface(const struct canvas *canvas, int x, int z)
{
    return canvas->surface[z + 1][x + 1];
}

/* The same numbers for a place in the world, whichever chunk asks. */
static inline struct random canvas_random(const struct canvas *canvas, enum stream stream, int32_t x,
                                          int32_t z)
{
    return (struct random){ hash_add(canvas->seeds[stream], chunk_pos_key((struct chunk_pos){ x, z })) };
}

static inline bool hills_is_sandy(int surface_y)
{
    return surface_y <= SEA_LEVEL + 1;
}

struct chunk *hills_make(uint64_t seed, struct chunk_pos pos);

/* The landscape. These take the world's coordinates, in this chunk or not. */
int hills_surface(const struct canvas *canvas, int32_t x, int32_t z);
/* The chance of a tree where one could stand. */
float hills_tree_chance(const struct canvas *canvas, int32_t x, int32_t z);
/* Never true where a tree may stand, nor near the spawn. */
bool hills_caves_may_open(const struct canvas *canvas, int32_t x, int32_t z);

/* The passes after the ground, in order. */
void hills_place_ores(struct canvas *canvas);
void hills_carve_caves(struct canvas *canvas);
void hills_grow_trees(struct canvas *canvas);
void hills_grow_plants(struct canvas *canvas);
