#include "shardstone/chunk.h"
#include "shardstone/random.h"

#include <criterion/criterion.h>

static const struct chunk_pos origin = { 0, 0 };

static void assert_section_holds(const struct section *section, const block_state *expected)
{
    int non_air = 0, fluid = 0, wrong = 0;
    for (uint32_t i = 0; i < SECTION_BLOCKS; i++) {
        wrong += section_get(section, i) != expected[i];
        non_air += !state_is(expected[i], STATE_IS_AIR);
        fluid += state_is(expected[i], STATE_HAS_WATER | STATE_HAS_LAVA);
    }
    cr_assert_eq(wrong, 0);
    cr_assert_eq(section->non_air_count, non_air);
    cr_assert_eq(section->fluid_count, fluid);
    cr_assert_leq(section->palette_capacity, SECTION_PALETTE_MAX);
}

Test(chunk, random_edits_match_a_plain_array_and_spare_snapshots)
{
    static const uint32_t variety[] = { 2, 20, 256, 257, 300, STATE_COUNT, STATE_COUNT, 3, 1 };
    static block_state expected[SECTION_BLOCKS], earlier[SECTION_BLOCKS];
    for (int i = 0; i < SECTION_BLOCKS; i++) expected[i] = STATE_AIR;
    struct random random = { 1 };
    struct section *section = section_uniform(STATE_AIR);
    for (size_t round = 0; round < ARRAY_LENGTH(variety); round++) {
        struct section *snapshot = section_retain(section);
        memcpy(earlier, expected, sizeof earlier);
        int wrong = 0;
        for (int edit = 0; edit < 10000; edit++) {
            uint32_t index = random_below(&random, SECTION_BLOCKS);
            block_state state = random_below(&random, variety[round]);
            wrong += section_set(&section, index, state) != expected[index];
            expected[index] = state;
        }
        cr_assert_eq(wrong, 0);
        assert_section_holds(section, expected);
        assert_section_holds(snapshot, earlier);
        section_release(snapshot);
    }
    section_release(section);
}

Test(chunk, endless_edits_keep_the_palette_small)
{
    for (int share = 0; share < 2; share++) {
        struct section *section = section_uniform(STATE_STONE);
        for (block_state state = 0; state < 2000; state++) {
            struct section *snapshot = share ? section_retain(section) : section_uniform(STATE_AIR);
            section_set(&section, 7, state);
            section_release(snapshot);
        }
        cr_assert_leq(section->palette_count, 16);
        cr_assert_eq(section_get(section, 7), 1999);
        section_release(section);
    }
}

Test(chunk, an_emptied_section_drops_its_indices)
{
    struct section *section = section_uniform(STATE_AIR);
    section_set(&section, 9, STATE_WATER);
    section_set(&section, 9, STATE_AIR);
    cr_assert_null(section->narrow);
    cr_assert_eq(section_get(section, 9), STATE_AIR);
    section_release(section);
}

Test(chunk, a_snapshot_shares_all_but_what_changed)
{
    struct chunk *chunk = chunk_create(origin);
    struct block_pos low = { -1, WORLD_MIN_Y, 17 }, high = { 3, WORLD_MAX_Y, 4 };
    chunk_set(chunk, low, STATE_STONE);
    chunk_set(chunk, high, STATE_STONE);
    struct chunk *snapshot = chunk_snapshot(chunk);
    cr_assert_eq(chunk_set(chunk, high, STATE_DIRT), STATE_STONE);
    cr_assert_eq(chunk->sections[0], snapshot->sections[0]);
    chunk_free(chunk);
    cr_assert_eq(chunk_get(snapshot, high), STATE_STONE);
    cr_assert_eq(chunk_get(snapshot, (struct block_pos){ 15, WORLD_MIN_Y, 1 }), STATE_STONE);
    chunk_free(snapshot);
}

Test(chunk, heights_find_the_highest_match)
{
    struct chunk *chunk = chunk_create(origin);
    chunk_set(chunk, (struct block_pos){ 1, WORLD_MIN_Y, 0 }, STATE_STONE);
    chunk_set(chunk, (struct block_pos){ 1, WORLD_MAX_Y, 0 }, STATE_TORCH);
    chunk_set(chunk, (struct block_pos){ 0, 0, 1 }, STATE_CAVE_AIR);
    uint16_t heights[CHUNK_COLUMNS];
    chunk_heights(chunk, 0, heights);
    for (int i = 0; i < CHUNK_COLUMNS; i++) cr_assert_eq(heights[i], i == 1 ? WORLD_HEIGHT : 0);
    chunk_heights(chunk, STATE_BLOCKS_MOTION, heights);
    for (int i = 0; i < CHUNK_COLUMNS; i++) cr_assert_eq(heights[i], i == 1);
    chunk_free(chunk);
}

Test(chunk, the_hash_sees_blocks_and_not_storage)
{
    struct chunk *whole = chunk_create(origin), *pieced = chunk_create(origin);
    chunk_replace_section(whole, 2, section_uniform(STATE_STONE));
    for (uint32_t i = 0; i < SECTION_BLOCKS; i++) {
        if (i == SECTION_BLOCKS - 1) cr_assert_neq(chunk_hash(whole), chunk_hash(pieced));
        section_set(&pieced->sections[2], i, STATE_STONE);
    }
    cr_assert_eq(chunk_hash(whole), chunk_hash(pieced));
    section_set(&whole->sections[2], 5, STATE_DIRT);
    section_set(&pieced->sections[2], 6, STATE_DIRT);
    cr_assert_neq(chunk_hash(whole), chunk_hash(pieced));
    chunk_free(whole);
    chunk_free(pieced);
}
