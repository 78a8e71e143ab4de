#include "shardstone/generator.h"

#include <criterion/criterion.h>

enum { SIDE = 8, SEA_LEVEL = 62, SCAN_TOP_Y = 130 };

/* A square of hills, addressed from its own corner. */
static struct chunk *area[SIDE][SIDE];

static void make_area(uint64_t seed, struct chunk_pos corner)
{
    struct generator *generator = generator_create(GENERATOR_HILLS, seed);
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++)
            area[z][x] = generator_make(generator, (struct chunk_pos){ corner.x + x, corner.z + z });
    generator_free(generator);
}

static void free_area(void)
{
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++) chunk_free(area[z][x]);
}

static block_id block_at(struct block_pos pos)
{
    return state_info(chunk_get(area[pos.z / 16][pos.x / 16], pos))->block;
}

Test(generator, flat_has_the_documented_layers_and_its_chunks_are_independent)
{
    struct generator *generator = generator_create(GENERATOR_FLAT, 0);
    struct chunk *dug = generator_make(generator, (struct chunk_pos){ 0, 0 });
    chunk_set(dug, (struct block_pos){ 2, 63, 3 }, STATE_AIR);
    struct chunk *chunk = generator_make(generator, (struct chunk_pos){ -5, 9 });
    generator_free(generator);
    cr_assert(chunk_pos_equal(chunk->pos, (struct chunk_pos){ -5, 9 }));
    cr_assert_eq(chunk->sections[0], dug->sections[0]);
    for (int y = WORLD_MIN_Y; y <= WORLD_MAX_Y; y++) {
        block_state expected = y == -64  ? STATE_BEDROCK
                               : y <= 60 ? STATE_STONE
                               : y <= 62 ? STATE_DIRT
                               : y == 63 ? STATE_GRASS_BLOCK
                                         : STATE_AIR;
        cr_assert_eq(chunk_get(chunk, (struct block_pos){ 2, y, 3 }), expected, "y = %d", y);
    }
    chunk_free(chunk);
    chunk_free(dug);
}

Test(generator, void_is_empty_but_for_the_platform)
{
    struct generator *generator = generator_create(GENERATOR_VOID, 0);
    int blocks = 0;
    for (int i = 0; i < 16; i++) {
        struct chunk *chunk = generator_make(generator, (struct chunk_pos){ i % 4 - 2, i / 4 - 2 });
        cr_assert_eq(chunk->biome, BIOME_THE_VOID);
        for (int section = 0; section < CHUNK_SECTIONS; section++)
            blocks += chunk->sections[section]->non_air_count;
        for (int column = 0; column < CHUNK_COLUMNS; column++) {
            struct block_pos pos = { chunk->pos.x * 16 + column % 16, 63, chunk->pos.z * 16 + column / 16 };
            cr_assert_eq(chunk_get(chunk, pos) == STATE_STONE, abs(pos.x) <= 8 && abs(pos.z) <= 8);
        }
        chunk_free(chunk);
    }
    cr_assert_eq(blocks, 17 * 17);
    generator_free(generator);
}

static uint64_t hills_hash(uint64_t seed, struct chunk_pos pos)
{
    struct generator *generator = generator_create(GENERATOR_HILLS, seed);
    struct chunk *chunk = generator_make(generator, pos);
    uint64_t hash = chunk_hash(chunk);
    chunk_free(chunk);
    generator_free(generator);
    return hash;
}

Test(generator, hills_depend_on_seed_and_position_alone)
{
    struct chunk_pos far = { -WORLD_RADIUS / 16, WORLD_RADIUS / 16 - 1 }, near = { 3, -4 };
    uint64_t hash = hills_hash(1, far);
    cr_assert_neq(hills_hash(2, far), hash);
    cr_assert_neq(hills_hash(1, near), hash);
    cr_assert_eq(hills_hash(1, far), hash);
}

Test(generator, hills_spawn_on_dry_grass_for_any_seed)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct generator *generator = generator_create(GENERATOR_HILLS, seed);
        struct chunk *chunk = generator_make(generator, (struct chunk_pos){ 0, 0 });
        uint16_t heights[CHUNK_COLUMNS];
        chunk_heights(chunk, STATE_BLOCKS_MOTION | STATE_HAS_WATER, heights);
        for (int i = 0; i <= 8; i++) {
            struct block_pos top = { i, WORLD_MIN_Y + heights[i * 16 + i] - 1, i };
            cr_assert_gt(top.y, SEA_LEVEL);
            cr_assert_eq(chunk_get(chunk, top), STATE_GRASS_BLOCK);
        }
        chunk_free(chunk);
        generator_free(generator);
    }
}

static bool is_log(block_id block)
{
    return block == BLOCK_OAK_LOG || block == BLOCK_BIRCH_LOG;
}

static bool has_log_near(struct block_pos pos)
{
    for (int i = 0; i < 50; i++)
        if (is_log(block_at((struct block_pos){ pos.x + i % 5 - 2, pos.y - i / 25, pos.z + i / 5 % 5 - 2 })))
            return true;
    return false;
}

static bool touches_air(struct block_pos pos, enum face except)
{
    for (enum face face = 0; face < FACE_COUNT; face++)
        if (face != except && block_at(block_pos_beside(pos, face)) == BLOCK_AIR) return true;
    return false;
}

static bool is_sound(struct block_pos pos, block_id block)
{
    if (pos.y == WORLD_MIN_Y) return block == BLOCK_BEDROCK;
    if (block == BLOCK_WATER) return pos.y <= SEA_LEVEL && !touches_air(pos, FACE_UP);
    if (block == BLOCK_OAK_LEAVES || block == BLOCK_BIRCH_LEAVES) return has_log_near(pos);
    if (block == BLOCK_DEEPSLATE_DIAMOND_ORE) return pos.y < 8;
    if (!is_log(block)) return true;
    block_id below = block_at(block_pos_beside(pos, FACE_DOWN));
    bool topmost = block_at(block_pos_beside(pos, FACE_UP)) != block;
    return (below == block || below == BLOCK_DIRT) && !(topmost && touches_air(pos, FACE_COUNT));
}

static void check_column(int x, int z, uint32_t *counts, uint32_t *cave_blocks)
{
    for (struct block_pos pos = { x, WORLD_MIN_Y, z }; pos.y < SCAN_TOP_Y; pos.y++) {
        block_id block = block_at(pos);
        counts[block]++;
        *cave_blocks += block == BLOCK_AIR && pos.y < 30;
        if (!is_sound(pos, block)) cr_assert_fail("%s at %d %d %d", block_table[block].name, x, pos.y, z);
    }
}

Test(generator, hills_have_whole_trees_sealed_lakes_caves_and_ores)
{
    static const block_id expected[] = { BLOCK_WATER,
                                         BLOCK_SAND,
                                         BLOCK_OAK_LOG,
                                         BLOCK_BIRCH_LEAVES,
                                         BLOCK_COAL_ORE,
                                         BLOCK_IRON_ORE,
                                         BLOCK_DEEPSLATE_DIAMOND_ORE };
    static uint32_t counts[BLOCK_COUNT];
    uint32_t cave_blocks = 0;
    /* With the first seed there is a lake at the first corner. */
    static const struct chunk_pos corners[] = { { -17, -12 }, { -80, -4 }, { -4, -4 }, { 100000, 100000 } };
    for (size_t i = 0; i < ARRAY_LENGTH(corners); i++) {
        make_area(i + 1, corners[i]);
        for (int z = 2; z < SIDE * 16 - 2; z++)
            for (int x = 2; x < SIDE * 16 - 2; x++) check_column(x, z, counts, &cave_blocks);
        free_area();
    }
    for (size_t i = 0; i < ARRAY_LENGTH(expected); i++)
        cr_assert_gt(counts[expected[i]], 100, "%s", block_table[expected[i]].name);
    cr_assert_gt(cave_blocks, counts[BLOCK_DEEPSLATE] / 100);
    cr_assert_lt(cave_blocks, counts[BLOCK_DEEPSLATE] / 4);
}
