#include "shardstone/generator.h"
#include "shardstone/light.h"
#include "shardstone/random.h"

#include <criterion/criterion.h>

/* Tests address the nine chunks from their corner, so the middle one spans 16 to 31. */
enum { WIDTH = 48, BOTTOM_Y = WORLD_MIN_Y - 16, TOP_Y = WORLD_MAX_Y + 16 };

static struct chunk *around[9];
static struct chunk_light *light;
static uint8_t reference[TOP_Y - BOTTOM_Y + 1][WIDTH][WIDTH];
static VEC(struct block_pos) queue;

static void clear(void)
{
    for (int i = 0; i < 9; i++) chunk_free(around[i]);
    memset(around, 0, sizeof around);
    light_free(light);
    light = NULL;
}

TestSuite(light, .fini = clear);

static void generate(enum generator_kind kind, uint64_t seed, struct chunk_pos middle)
{
    clear();
    struct generator *generator = generator_create(kind, seed);
    for (int i = 0; i < 9; i++)
        around[i] =
            generator_make(generator, (struct chunk_pos){ middle.x + i % 3 - 1, middle.z + i / 3 - 1 });
    generator_free(generator);
}

static void put(int x, int y, int z, block_state state)
{
    chunk_set(around[z / 16 * 3 + x / 16], (struct block_pos){ x, y, z }, state);
}

static void relight(void)
{
    light_free(light);
    light = light_compute((const struct chunk *const *)around);
}

static int level(enum light_kind kind, int x, int y, int z)
{
    return light_get(light, kind, (struct block_pos){ x, y, z });
}

static const struct state_info *info_at(struct block_pos pos)
{
    return state_info(chunk_get(around[pos.z / 16 * 3 + pos.x / 16], pos));
}

static void reference_raise(struct block_pos pos, int to)
{
    if (to <= reference[pos.y - BOTTOM_Y][pos.z][pos.x]) return;
    reference[pos.y - BOTTOM_Y][pos.z][pos.x] = (uint8_t)to;
    VEC_PUSH(&queue, pos);
}

static void reference_step(enum light_kind kind, struct block_pos pos, enum face face)
{
    struct block_pos next = block_pos_beside(pos, face);
    if (next.x < 0 || next.x >= WIDTH || next.z < 0 || next.z >= WIDTH || next.y < BOTTOM_Y || next.y > TOP_Y)
        return;
    int here = reference[pos.y - BOTTOM_Y][pos.z][pos.x];
    if (here <= reference[next.y - BOTTOM_Y][next.z][next.x]) return;
    const struct state_info *to = info_at(next);
    if ((info_at(pos)->light_cover[face] | to->light_cover[face_opposite(face)]) == 0xf) return;
    bool falls = kind == LIGHT_SKY && face == FACE_DOWN && here == LIGHT_MAX && to->light_opacity == 0;
    reference_raise(next, falls ? here : here - MAX(to->light_opacity, 1));
}

/* The rules applied to every block, with no short cuts. */
static void reference_flood(enum light_kind kind)
{
    memset(reference, 0, sizeof reference);
    for (int y = BOTTOM_Y; y <= TOP_Y; y++) {
        for (int i = 0; i < WIDTH * WIDTH; i++) {
            struct block_pos pos = { i % WIDTH, y, i / WIDTH };
            reference_raise(pos, kind == LIGHT_BLOCK ? info_at(pos)->light_emission
                                 : y == TOP_Y        ? LIGHT_MAX
                                                     : 0);
        }
    }
    for (uint32_t i = 0; i < queue.count; i++)
        for (enum face face = 0; face < FACE_COUNT; face++) reference_step(kind, queue.items[i], face);
    VEC_FREE(&queue);
}

static void assert_matches_reference(uint64_t seed)
{
    relight();
    for (enum light_kind kind = 0; kind < LIGHT_KINDS; kind++) {
        reference_flood(kind);
        for (int y = BOTTOM_Y; y <= TOP_Y; y++) {
            for (int i = 0; i < CHUNK_COLUMNS; i++) {
                int x = 16 + i % 16, z = 16 + i / 16, expected = reference[y - BOTTOM_Y][z][x];
                if (level(kind, x, y, z) != expected)
                    cr_assert_fail("seed %d, kind %d at %d %d %d: %d, not %d", (int)seed, kind, x, y, z,
                                   level(kind, x, y, z), expected);
            }
        }
    }
}

static block_state random_state(struct random *random)
{
    static const block_id blocks[] = { BLOCK_AIR,   BLOCK_AIR,       BLOCK_STONE,    BLOCK_STONE,
                                       BLOCK_WATER, BLOCK_GLASS,     BLOCK_OAK_SLAB, BLOCK_OAK_STAIRS,
                                       BLOCK_SNOW,  BLOCK_OAK_LEAVES };
    const struct block_info *block = &block_table[blocks[random_below(random, ARRAY_LENGTH(blocks))]];
    return block->first_state + random_below(random, block->state_count);
}

/* A box of one state or of a jumble, with a lamp in it. */
static void edit_box(struct random *random, int bottom_y)
{
    static const block_state lamps[] = { STATE_TORCH, STATE_GLOWSTONE, STATE_LAVA, STATE_MAGMA_BLOCK };
    int west = (int)random_below(random, WIDTH), north = (int)random_below(random, WIDTH);
    int side = 1 + (int)random_below(random, 24), height = 1 + (int)random_below(random, 4);
    bool jumble = random_below(random, 2);
    block_state state = random_state(random);
    for (int y = bottom_y; y <= MIN(bottom_y + height - 1, WORLD_MAX_Y); y++)
        for (int z = north; z < MIN(north + side, WIDTH); z++)
            for (int x = west; x < MIN(west + side, WIDTH); x++)
                put(x, y, z, jumble ? random_state(random) : state);
    put(west, bottom_y, north, lamps[random_below(random, ARRAY_LENGTH(lamps))]);
}

Test(light, edited_terrain_matches_a_naive_flood)
{
    for (uint64_t seed = 0; seed < 9; seed++) {
        struct random random = { seed };
        generate((enum generator_kind)(seed % GENERATOR_COUNT), seed,
                 (struct chunk_pos){ (int32_t)seed * 9, 0 });
        for (int i = 0; i < 40; i++) edit_box(&random, 54 + (int)random_below(&random, 36));
        for (int i = 0; i < 3; i++) edit_box(&random, WORLD_MIN_Y);
        for (int i = 0; i < 3 && seed >= 6; i++) edit_box(&random, WORLD_MAX_Y);
        assert_matches_reference(seed);
    }
}

Test(light, untouched_terrain_matches_a_naive_flood)
{
    for (enum generator_kind kind = 0; kind < GENERATOR_COUNT; kind++) {
        generate(kind, 5, (struct chunk_pos){ 0, 0 });
        assert_matches_reference(kind);
    }
}

Test(light, reaches_exactly_fourteen_steps_also_round_a_corner)
{
    generate(GENERATOR_FLAT, 0, (struct chunk_pos){ 0, 0 });
    put(9, 64, 9, STATE_GLOWSTONE);
    put(45, 64, 24, STATE_GLOWSTONE);
    relight();
    cr_assert_eq(level(LIGHT_BLOCK, 16, 64, 16), 1);
    cr_assert_eq(level(LIGHT_BLOCK, 17, 64, 16), 0);
    cr_assert_eq(level(LIGHT_BLOCK, 31, 64, 24), 1);
    cr_assert_eq(level(LIGHT_BLOCK, 31, 65, 24), 0);
}

Test(light, a_shaft_is_lit_until_water_dims_or_a_slab_closes_it)
{
    generate(GENERATOR_FLAT, 0, (struct chunk_pos){ 0, 0 });
    for (int y = 20; y <= 63; y++) put(16, y, 16, STATE_AIR);
    relight();
    cr_assert_eq(level(LIGHT_SKY, 16, 20, 16), 15);
    put(16, 63, 16, STATE_WATER);
    relight();
    cr_assert_eq(level(LIGHT_SKY, 16, 63, 16), 14);
    cr_assert_eq(level(LIGHT_SKY, 16, 60, 16), 11);
    put(16, 63, 16, STATE_OAK_SLAB);
    relight();
    cr_assert_eq(level(LIGHT_SKY, 16, 63, 16), 15);
    cr_assert_eq(level(LIGHT_SKY, 16, 62, 16), 0);
}

Test(light, differences_name_the_changed_sections)
{
    generate(GENERATOR_FLAT, 0, (struct chunk_pos){ 0, 0 });
    put(20, 8, 20, STATE_TORCH);
    relight();
    struct chunk_light *before = light_copy(light);
    put(20, 64, 20, STATE_STONE);
    relight();
    cr_assert_eq(light_difference(before, light, LIGHT_SKY), 1U << (64 - BOTTOM_Y) / 16);
    cr_assert_eq(light_difference(before, light, LIGHT_BLOCK), 0);
    for (int i = 0; i < LIGHT_SECTIONS; i++) cr_assert_null(before->sections[LIGHT_SKY][i].levels);
    light_free(before);
}

Test(light, only_some_replacements_affect_it)
{
    cr_assert_not(light_affected(STATE_STONE, STATE_DIRT));
    cr_assert_not(light_affected(STATE_AIR, STATE_GLASS));
    cr_assert(light_affected(STATE_AIR, STATE_TORCH));
    cr_assert(light_affected(STATE_AIR, STATE_WATER));
    cr_assert(light_affected(STATE_AIR, STATE_OAK_SLAB));
}
