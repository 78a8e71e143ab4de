#include "../../net/java/chunk_codec.h"
#include "shardstone/generator.h"
#include "shardstone/nbt.h"

#include <criterion/criterion.h>

static struct chunk *chunk;
static struct chunk_light *light;
static struct buffer out;
static struct reader in;

/* What the last packet held. */
static uint8_t widths[CHUNK_SECTIONS];
static uint32_t block_entities, lit[LIGHT_KINDS], dark[LIGHT_KINDS];

static void clear(void)
{
    chunk_free(chunk);
    light_free(light);
    buffer_free(&out);
}

TestSuite(chunk_codec, .fini = clear);

static void generate(enum generator_kind kind)
{
    struct generator *generator = generator_create(kind, 3);
    chunk_free(chunk);
    chunk = generator_make(generator, (struct chunk_pos){ -30, 70000 });
    generator_free(generator);
}

static void relight(void)
{
    light_free(light);
    light = light_compute(
        (const struct chunk *[]){ chunk, chunk, chunk, chunk, chunk, chunk, chunk, chunk, chunk });
}

static void read_packed(uint32_t *values, uint32_t count, uint32_t bits)
{
    uint64_t word = 0;
    for (uint32_t i = 0; i < count; i++, word >>= bits) {
        if (i % (64 / bits) == 0) word = reader_u64(&in);
        values[i] = word & ((1U << bits) - 1);
    }
}

static bool counts_for_heightmap(block_state state, int name)
{
    if (name == JAVA_HEIGHTMAP_WORLD_SURFACE) return !state_is(state, STATE_IS_AIR);
    if (name == JAVA_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES &&
        block_has_tag(state_info(state)->block, BLOCK_TAG_LEAVES))
        return false;
    return state_is(state, STATE_BLOCKS_MOTION | STATE_HAS_WATER | STATE_HAS_LAVA);
}

static void check_heightmap(int name)
{
    cr_assert_eq(reader_varint(&in), (uint32_t)java_26_1.ids[name]);
    cr_assert_eq(reader_varint(&in), 37);
    uint32_t heights[CHUNK_COLUMNS];
    read_packed(heights, CHUNK_COLUMNS, 9);
    for (int i = 0; i < CHUNK_COLUMNS; i++) {
        struct block_pos pos = { i % 16, WORLD_MAX_Y, i / 16 };
        while (pos.y >= WORLD_MIN_Y && !counts_for_heightmap(chunk_get(chunk, pos), name)) pos.y--;
        cr_assert_eq((int)heights[i], pos.y + 1 - WORLD_MIN_Y);
    }
}

/* Returns the width. */
static uint8_t read_states(uint32_t states[SECTION_BLOCKS])
{
    uint8_t bits = reader_u8(&in);
    cr_assert(bits == 0 || (bits >= 4 && bits <= 8) || bits == java_26_1.direct_state_bits);
    uint32_t palette[256] = { 0 }, count = bits == 0 ? 1 : bits <= 8 ? reader_count(&in, 1U << bits) : 0;
    for (uint32_t i = 0; i < count; i++) palette[i] = reader_varint(&in);
    memset(states, 0, SECTION_BLOCKS * sizeof *states);
    if (bits) read_packed(states, SECTION_BLOCKS, bits);
    for (int i = 0; i < SECTION_BLOCKS && bits <= 8; i++) states[i] = palette[states[i]];
    return bits;
}

static void check_section(int index)
{
    int non_air = reader_u16(&in), fluid = reader_u16(&in), wrong = 0;
    uint32_t states[SECTION_BLOCKS];
    widths[index] = read_states(states);
    for (uint32_t i = 0; i < SECTION_BLOCKS; i++) {
        wrong += states[i] != section_get(chunk->sections[index], i);
        non_air -= !state_is(states[i], STATE_IS_AIR);
        fluid -= state_is(states[i], STATE_HAS_WATER | STATE_HAS_LAVA);
    }
    cr_assert(wrong == 0 && non_air == 0 && fluid == 0, "section %d", index);
    cr_assert_eq(reader_u8(&in), 0);
    cr_assert_eq(reader_varint(&in), chunk->biome);
}

static void check_block_entities(void)
{
    block_entities = reader_varint(&in);
    for (uint32_t i = 0; i < block_entities; i++) {
        uint8_t column = reader_u8(&in);
        struct block_pos pos = { column >> 4, (int16_t)reader_u16(&in), column & 15 };
        cr_assert_eq((int)reader_varint(&in), state_block(chunk_get(chunk, pos))->block_entity);
        cr_assert_eq(reader_u8(&in), NBT_COMPOUND);
        nbt_skip(&in, NBT_COMPOUND);
    }
}

static uint32_t read_bit_set(void)
{
    return reader_count(&in, 1) ? (uint32_t)reader_u64(&in) : 0;
}

static void check_light_section(enum light_kind kind, int index)
{
    bool has_array = lit[kind] >> index & 1;
    if (has_array) cr_assert_eq(reader_varint(&in), 2048);
    int wrong = 0, pair = 0;
    for (int i = 0; i < SECTION_BLOCKS; i++) {
        pair = has_array && i % 2 == 0 ? reader_u8(&in) : pair >> 4;
        struct block_pos pos = { i % 16, WORLD_MIN_Y + (index - 1) * 16 + i / 256, i / 16 % 16 };
        wrong += light_get(light, kind, pos) != (pair & 15);
    }
    cr_assert_eq(wrong, 0);
}

static void check_light(void)
{
    for (int kind = 0; kind < LIGHT_KINDS; kind++) lit[kind] = read_bit_set();
    for (int kind = 0; kind < LIGHT_KINDS; kind++) dark[kind] = read_bit_set();
    for (enum light_kind kind = 0; kind < LIGHT_KINDS; kind++) {
        cr_assert_eq(lit[kind] & dark[kind], 0);
        cr_assert_eq((int)reader_varint(&in), __builtin_popcount(lit[kind]));
        for (int i = 0; i < LIGHT_SECTIONS; i++)
            if ((lit[kind] | dark[kind]) >> i & 1) check_light_section(kind, i);
    }
    cr_assert(reader_finished(&in));
}

static void check_round_trip(void)
{
    relight();
    out.length = 0;
    buffer_u8(&out, 0x55); /* Stands for a packet id, which must survive. */
    java_write_chunk(&out, &java_26_1, chunk, light);
    in = reader_over(out.bytes, out.length);
    cr_assert_eq(reader_u8(&in), 0x55);
    cr_assert_eq((int32_t)reader_u32(&in), chunk->pos.x);
    cr_assert_eq((int32_t)reader_u32(&in), chunk->pos.z);
    cr_assert_eq(reader_varint(&in), 3);
    check_heightmap(JAVA_HEIGHTMAP_WORLD_SURFACE);
    check_heightmap(JAVA_HEIGHTMAP_MOTION_BLOCKING);
    check_heightmap(JAVA_HEIGHTMAP_MOTION_BLOCKING_NO_LEAVES);
    size_t size = reader_varint(&in), left = reader_left(&in);
    for (int i = 0; i < CHUNK_SECTIONS; i++) check_section(i);
    cr_assert_eq(left - reader_left(&in), size);
    check_block_entities();
    check_light();
}

Test(chunk_codec, generated_chunks_round_trip)
{
    for (enum generator_kind kind = 0; kind < GENERATOR_COUNT; kind++) {
        generate(kind);
        check_round_trip();
    }
}

Test(chunk_codec, widths_follow_the_states_in_use)
{
    static const struct {
        uint32_t states, bits;
    } cases[] = { { 2, 4 },    { 16, 4 },    { 17, 5 },  { 33, 6 }, { 128, 7 },
                  { 257, 15 }, { 4096, 15 }, { 256, 8 }, { 3, 4 },  { 1, 0 } };
    generate(GENERATOR_FLAT);
    for (size_t row = 0; row < ARRAY_LENGTH(cases); row++) {
        for (uint32_t i = 0; i < SECTION_BLOCKS; i++)
            section_set(&chunk->sections[9], i, 1 + i % cases[row].states * 7);
        check_round_trip();
        cr_assert_eq(widths[9], cases[row].bits, "%u states", cases[row].states);
    }
}

Test(chunk_codec, block_entities_are_listed)
{
    generate(GENERATOR_FLAT);
    chunk_set(chunk, (struct block_pos){ 1, -60, 14 }, STATE_CHEST);
    chunk_set(chunk, (struct block_pos){ 9, 300, 2 }, STATE_OAK_SIGN);
    chunk_set(chunk, (struct block_pos){ 9, 100, 2 }, STATE_CHEST);
    chunk_set(chunk, (struct block_pos){ 9, 100, 2 }, STATE_OAK_LEAVES);
    check_round_trip();
    cr_assert_eq(block_entities, 2);
}

Test(chunk_codec, only_the_open_sky_is_left_out)
{
    generate(GENERATOR_FLAT);
    check_round_trip();
    cr_assert_eq(lit[LIGHT_SKY], 1U << 9);
    cr_assert_eq(dark[LIGHT_SKY], (1U << 9) - 1);
    cr_assert_eq(dark[LIGHT_BLOCK], (1U << LIGHT_SECTIONS) - 1);
    chunk_set(chunk, (struct block_pos){ 0, 128, 0 }, STATE_GLASS);
    check_round_trip();
    cr_assert_eq(lit[LIGHT_SKY], (1U << 15) - (1U << 9));
}

Test(chunk_codec, a_light_update_holds_the_sections_asked_for)
{
    generate(GENERATOR_FLAT);
    chunk_set(chunk, (struct block_pos){ 5, 64, 6 }, STATE_TORCH);
    relight();
    java_write_light_update(&out, chunk->pos, light, (uint32_t[]){ 1U << 25 | 1U << 3, 1U << 9 | 1U });
    in = reader_over(out.bytes, out.length);
    cr_assert_eq((int32_t)reader_varint(&in), chunk->pos.x);
    cr_assert_eq((int32_t)reader_varint(&in), chunk->pos.z);
    check_light();
    cr_assert(lit[LIGHT_SKY] == 1U << 25 && dark[LIGHT_SKY] == 1U << 3);
    cr_assert(lit[LIGHT_BLOCK] == 1U << 9 && dark[LIGHT_BLOCK] == 1U);
}
