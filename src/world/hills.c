/* Lays the ground, runs the other passes, and turns the canvas into a chunk. */
#include "hills.h"

enum { SOIL_DEPTH = 4, BEDROCK_LAYERS = 5, DEEPSLATE_BLEND_LAYERS = 8 };

static const float forest_tree_chance = 0.25F;

static const block_state material_states[MATERIAL_COUNT] = {
    [MATERIAL_AIR] = STATE_AIR,
    [MATERIAL_STONE] = STATE_STONE,
    [MATERIAL_DEEPSLATE] = STATE_DEEPSLATE,
    [MATERIAL_BEDROCK] = STATE_BEDROCK,
    [MATERIAL_DIRT] = STATE_DIRT,
    [MATERIAL_GRASS_BLOCK] = STATE_GRASS_BLOCK,
    [MATERIAL_SAND] = STATE_SAND,
    [MATERIAL_WATER] = STATE_WATER,
    [MATERIAL_LAVA] = STATE_LAVA,
    [MATERIAL_OAK_LOG] = STATE_OAK_LOG,
    [MATERIAL_OAK_LEAVES] = STATE_OAK_LEAVES,
    [MATERIAL_BIRCH_LOG] = STATE_BIRCH_LOG,
    [MATERIAL_BIRCH_LEAVES] = STATE_BIRCH_LEAVES,
    [MATERIAL_SHORT_GRASS] = STATE_SHORT_GRASS,
    [MATERIAL_DANDELION] = STATE_DANDELION,
    [MATERIAL_POPPY] = STATE_POPPY,
    [MATERIAL_COAL] = STATE_COAL_ORE,
    [MATERIAL_COAL + 1] = STATE_DEEPSLATE_COAL_ORE,
    [MATERIAL_COPPER] = STATE_COPPER_ORE,
    [MATERIAL_COPPER + 1] = STATE_DEEPSLATE_COPPER_ORE,
    [MATERIAL_IRON] = STATE_IRON_ORE,
    [MATERIAL_IRON + 1] = STATE_DEEPSLATE_IRON_ORE,
    [MATERIAL_GOLD] = STATE_GOLD_ORE,
    [MATERIAL_GOLD + 1] = STATE_DEEPSLATE_GOLD_ORE,
    [MATERIAL_LAPIS] = STATE_LAPIS_ORE,
    [MATERIAL_LAPIS + 1] = STATE_DEEPSLATE_LAPIS_ORE,
    [MATERIAL_REDSTONE] = STATE_REDSTONE_ORE,
    [MATERIAL_REDSTONE + 1] = STATE_DEEPSLATE_REDSTONE_ORE,
    [MATERIAL_DIAMOND] = STATE_DIAMOND_ORE,
    [MATERIAL_DIAMOND + 1] = STATE_DEEPSLATE_DIAMOND_ORE,
};

/* Returns the lowest surface. */
static int survey(struct canvas *canvas)
{
    int lowest = SURFACE_MAX_Y;
    for (int z = -1; z <= 16; z++) {
        for (int x = -1; x <= 16; x++) {
            int surface = hills_surface(canvas, canvas->west + x, canvas->north + z);
            canvas->surface[z + 1][x + 1] = (int16_t)surface;
            lowest = MIN(lowest, surface);
        }
    }
    return lowest;
}

static void fill_layers(struct canvas *canvas, int from_y, int until_y, enum material material)
{
    memset(canvas_at(canvas, 0, from_y, 0), material, (size_t)(until_y - from_y) * CHUNK_COLUMNS);
}

/* The material fills the first layer and thins out upwards. */
static void fade_layers(struct canvas *canvas, int from_y, uint32_t layers, enum material material)
{
    struct random random = canvas_random(canvas, STREAM_STRATA, canvas->west + from_y, canvas->north);
    uint8_t *block = canvas_at(canvas, 0, from_y, 0);
    for (uint32_t i = 0; i < layers * CHUNK_COLUMNS; i++)
        block[i] = random_below(&random, layers) >= i / CHUNK_COLUMNS ? material : block[i];
}

static void raise_column(struct canvas *canvas, int x, int z, int from_y)
{
    int surface = canvas_surface(canvas, x, z), y = from_y;
    bool sandy = hills_is_sandy(surface);
    for (; y <= surface - SOIL_DEPTH; y++) *canvas_at(canvas, x, y, z) = MATERIAL_STONE;
    for (; y < surface; y++) *canvas_at(canvas, x, y, z) = sandy ? MATERIAL_SAND : MATERIAL_DIRT;
    *canvas_at(canvas, x, y++, z) = sandy ? MATERIAL_SAND : MATERIAL_GRASS_BLOCK;
    for (; y <= SEA_LEVEL; y++) *canvas_at(canvas, x, y, z) = MATERIAL_WATER;
}

static void lay_ground(struct canvas *canvas)
{
    int rock_top = survey(canvas) - SOIL_DEPTH;
    ASSERT(rock_top > DEEPSLATE_BLEND_LAYERS);
    fill_layers(canvas, WORLD_MIN_Y, 0, MATERIAL_DEEPSLATE);
    fill_layers(canvas, 0, rock_top, MATERIAL_STONE);
    fade_layers(canvas, WORLD_MIN_Y, BEDROCK_LAYERS, MATERIAL_BEDROCK);
    fade_layers(canvas, 0, DEEPSLATE_BLEND_LAYERS, MATERIAL_DEEPSLATE);
    for (int z = 0; z < 16; z++)
        for (int x = 0; x < 16; x++) raise_column(canvas, x, z, rock_top);
}

/* Otherwise the game would let the leaves decay, should it ever open this world. */
static void make_persistent(block_state *leaves)
{
    bool known = state_set(leaves, "persistent", "true");
    ASSERT(known);
}

static struct chunk *finish(const struct canvas *canvas, struct chunk_pos pos)
{
    block_state palette[MATERIAL_COUNT];
    memcpy(palette, material_states, sizeof palette);
    make_persistent(&palette[MATERIAL_OAK_LEAVES]);
    make_persistent(&palette[MATERIAL_BIRCH_LEAVES]);

    struct chunk *chunk = chunk_create(pos);
    if (hills_tree_chance(canvas, canvas->west + 8, canvas->north + 8) > forest_tree_chance)
        chunk->biome = BIOME_FOREST;
    for (int i = 0; i < CANVAS_SECTIONS; i++)
        chunk_replace_section(
            chunk, i, section_from_indices(palette, MATERIAL_COUNT, &canvas->blocks[i * SECTION_BLOCKS]));
    return chunk;
}

struct chunk *hills_make(uint64_t seed, struct chunk_pos pos)
{
    struct canvas *canvas = mem_zeroed(1, sizeof *canvas);
    canvas->west = pos.x * 16;
    canvas->north = pos.z * 16;
    for (int stream = 0; stream < STREAM_COUNT; stream++) canvas->seeds[stream] = hash_add(seed, stream);
    lay_ground(canvas);
    hills_place_ores(canvas);
    hills_carve_caves(canvas);
    hills_grow_trees(canvas);
    hills_grow_plants(canvas);
    struct chunk *chunk = finish(canvas, pos);
    mem_free(canvas);
    return chunk;
}
