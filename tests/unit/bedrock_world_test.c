#include "../support/bedrock_stream.h"

#include "shardstone/random.h"
#include "shardstone/sign.h"

#include <criterion/criterion.h>

static struct bedrock_stream stream;
static struct chunk *chunk;

static void make_chunk(void)
{
    chunk = chunk_create((struct chunk_pos){ -2, 3 });
}

static void release(void)
{
    chunk_free(chunk);
    bedrock_stream_free(&stream);
}

TestSuite(bedrock_world, .init = make_chunk, .fini = release);

static void encode(struct event event)
{
    bedrock_stream_encode(&stream, bedrock_world_encoders, event);
}

static struct reader expect(int name)
{
    struct reader fields = { 0 };
    cr_assert_eq(bedrock_stream_next(&stream, &fields), name);
    return fields;
}

static uint32_t hash_of(block_state state)
{
    return bedrock_1_26_60.block_hashes[state];
}

static block_state state_with(block_id block, const char *property, const char *value)
{
    block_state state = block_table[block].default_state;
    cr_assert(state_set(&state, property, value));
    return state;
}

#define ASSERT_HOLDS(in, text)                                                                               \
    cr_assert_not_null(memmem((in).next, (size_t)((in).end - (in).next), text, sizeof(text) - 1))

/* Returns the layer's width. */
static uint32_t read_layer(struct reader *in, uint32_t hashes[SECTION_BLOCKS])
{
    static uint32_t palette[SECTION_BLOCKS];
    uint32_t header = reader_u8(in), bits = header >> 1, word = 0;
    cr_assert(header & 1);
    for (uint32_t i = 0; i < SECTION_BLOCKS; i++, word >>= bits) {
        if (bits && i % (32 / bits) == 0) word = (uint32_t)bedrock_read_le(in, 4);
        hashes[i] = word & ((1U << bits) - 1);
    }
    uint32_t count = bits ? (uint32_t)bedrock_read_zigzag(in) : 1;
    for (uint32_t i = 0; i < count; i++) palette[i] = (uint32_t)bedrock_read_zigzag(in);
    for (uint32_t i = 0; i < SECTION_BLOCKS; i++) {
        if (hashes[i] >= count) cr_assert_fail("an index is beyond the palette");
        hashes[i] = palette[hashes[i]];
    }
    return bits;
}

/* Compares it with the chunk, and returns the first layer's width. */
static uint32_t check_sub_chunk(struct reader *in, int32_t section_y)
{
    static uint32_t blocks[SECTION_BLOCKS], water[SECTION_BLOCKS];
    cr_assert_eq(reader_u8(in), 9);
    uint8_t layers = reader_u8(in);
    cr_assert_eq((int8_t)reader_u8(in), section_y);
    uint32_t bits = read_layer(in, blocks);
    if (layers == 2) read_layer(in, water);
    for (int32_t i = 0; i < SECTION_BLOCKS; i++) {
        block_state state =
            chunk_get(chunk, (struct block_pos){ i >> 8, section_y * 16 + (i & 15), i >> 4 & 15 });
        bool wet = state_is(state, STATE_HAS_WATER) && state_info(state)->block != BLOCK_WATER;
        if (blocks[i] != hash_of(state) ||
            (layers == 2 ? water[i] != hash_of(wet ? STATE_WATER : STATE_AIR) : wet))
            cr_assert_fail("block %d of section %d differs", i, section_y);
    }
    return bits;
}

static struct reader encode_chunk(uint32_t sub_chunks)
{
    encode((struct event){ EVENT_CHUNK, .chunk.blocks = chunk });
    cr_assert_eq(stream.batches, 1);
    struct reader in = expect(BP_LEVEL_CHUNK);
    cr_assert(block_pos_equal(bedrock_read_position(&in), (struct block_pos){ -2, 3, 0 }), "x, z, dimension");
    cr_assert_eq(reader_varint(&in), sub_chunks);
    cr_assert_eq(bedrock_read_le(&in, 3), 0);
    struct span payload = reader_span(&in, reader_varint(&in));
    cr_assert(reader_u8(&in) == 0 && reader_finished(&in));
    return reader_over(payload.bytes, payload.length);
}

static void check_biomes_and_border(struct reader *in)
{
    cr_assert_eq(reader_u8(in), 1);
    cr_assert_eq(bedrock_read_zigzag(in), 1, "plains");
    for (int i = 1; i < 24; i++) cr_assert_eq(reader_u8(in), 0xff);
    cr_assert_eq(reader_u8(in), 0);
}

Test(bedrock_world, a_chunk_reads_back_at_every_legal_width)
{
    static const struct {
        uint32_t states, bits;
    } sections[] = { { 1, 0 },  { 2, 1 },  { 3, 2 },   { 8, 3 },    { 9, 4 },    { 32, 5 },
                     { 64, 6 }, { 65, 8 }, { 256, 8 }, { 257, 16 }, { 4096, 16 } };
    struct random random = { 1 };
    for (int32_t i = 0; i < (int32_t)ARRAY_LENGTH(sections); i++) {
        uint32_t first = 1 + random_below(&random, STATE_COUNT - SECTION_BLOCKS - 1),
                 states = sections[i].states;
        for (int32_t at = 0; at < SECTION_BLOCKS; at++)
            chunk_set(chunk, (struct block_pos){ at & 15, WORLD_MIN_Y + i * 16 + (at >> 8), at >> 4 & 15 },
                      first + ((uint32_t)at < states ? (uint32_t)at : random_below(&random, states)));
    }
    struct reader in = encode_chunk(ARRAY_LENGTH(sections));
    for (int32_t i = 0; i < (int32_t)ARRAY_LENGTH(sections); i++)
        cr_assert_eq(check_sub_chunk(&in, i - 4), sections[i].bits);
    check_biomes_and_border(&in);
}

Test(bedrock_world, an_empty_chunk_still_has_its_biomes)
{
    struct reader in = encode_chunk(0);
    check_biomes_and_border(&in);
    cr_assert(reader_finished(&in));
}

Test(bedrock_world, a_chunk_has_its_water_and_block_actors)
{
    struct block_pos at = { -31, -64, 50 };
    struct sign sign = { .lines[SIGN_BACK] = { "a", "", "b" } };
    chunk_set(chunk, at, state_with(BLOCK_OAK_SIGN, "waterlogged", "true"));
    cr_assert(chunk_set_sign(chunk, at, &sign));
    chunk_set(chunk, (struct block_pos){ 2, -63, 0 }, block_table[BLOCK_KELP].default_state);
    chunk_set(chunk, (struct block_pos){ 3, -63, 0 }, block_table[BLOCK_LIGHT_BLUE_BED].default_state);
    struct reader in = encode_chunk(1);
    check_sub_chunk(&in, -4);
    check_biomes_and_border(&in);
    ASSERT_HOLDS(in, "\n\0\10\2id\4Sign\3\1x\75\3\1y\177\3\1z\144");
    ASSERT_HOLDS(in, "BackText\10\4Text\4a\n\nb");
    ASSERT_HOLDS(in, "\1\5color\3\0");
}

static void place(struct block_pos pos, block_state state, bool were_dry)
{
    chunk_set(chunk, pos, state);
    encode((struct event){ EVENT_BLOCKS,
                           .blocks = { &(struct block_change){ pos, state }, 1, were_dry, chunk } });
}

static void expect_update(struct block_pos pos, block_state state, uint32_t layer)
{
    struct reader in = expect(BP_UPDATE_BLOCK);
    cr_assert(block_pos_equal(bedrock_read_position(&in), pos));
    cr_assert_eq(reader_varint(&in), hash_of(state));
    cr_assert_eq(reader_varint(&in), 3);
    cr_assert(reader_varint(&in) == layer && reader_finished(&in));
}

Test(bedrock_world, the_water_layer_is_updated_only_where_it_may_differ)
{
    struct block_pos at = { -20, 5, 60 };
    block_state slab = state_with(BLOCK_OAK_SLAB, "waterlogged", "true");
    place(at, STATE_STONE, true);
    expect_update(at, STATE_STONE, 0);
    expect(NOT_FOUND);
    place(at, slab, true);
    expect_update(at, slab, 0);
    expect_update(at, STATE_WATER, 1);
    place(at, STATE_WATER, false);
    expect_update(at, STATE_WATER, 0);
    expect_update(at, STATE_AIR, 1);
}

Test(bedrock_world, the_halves_of_a_chest_name_each_other)
{
    place((struct block_pos){ -30, 0, 50 }, state_with(BLOCK_CHEST, "type", "left"), true);
    expect(BP_UPDATE_BLOCK);
    struct reader in = expect(BP_BLOCK_ENTITY_DATA);
    ASSERT_HOLDS(in, "pairx\71\3\5pairz\144\1\10pairlead\0");
    place((struct block_pos){ -29, 0, 50 }, state_with(BLOCK_CHEST, "type", "right"), true);
    expect(BP_UPDATE_BLOCK);
    in = expect(BP_BLOCK_ENTITY_DATA);
    ASSERT_HOLDS(in, "pairx\73\3\5pairz\144\1\10pairlead\1");
}

Test(bedrock_world, every_state_can_be_placed)
{
    unsigned actors = 0;
    for (block_state state = 0; state < STATE_COUNT; state++) {
        struct reader in;
        place((struct block_pos){ -32, 0, 48 }, state, true);
        for (int name; (name = bedrock_stream_next(&stream, &in)) != NOT_FOUND;)
            actors += name == BP_BLOCK_ENTITY_DATA;
    }
    cr_assert_gt(actors, 1000);
}

Test(bedrock_world, many_changes_go_by_section_in_batches_that_a_client_accepts)
{
    static struct block_change changes[SECTION_BLOCKS + 1];
    for (int32_t i = 0; i <= SECTION_BLOCKS; i++) {
        changes[i] = (struct block_change){ { -32 + (i & 15), -16 + (i >> 8), 48 + (i >> 4 & 15) },
                                            block_table[BLOCK_CHEST].default_state };
        chunk_set(chunk, changes[i].pos, changes[i].state);
    }
    encode((struct event){ EVENT_BLOCKS, .blocks = { changes, ARRAY_LENGTH(changes), true, chunk } });
    cr_assert_geq(stream.batches, SECTION_BLOCKS / 512);
    cr_assert_lt(stream.sent.length, stream.packets.length / 4);
    struct reader in = expect(BP_UPDATE_SUBCHUNK_BLOCKS);
    cr_assert(block_pos_equal(bedrock_read_position(&in), (struct block_pos){ -32, -16, 48 }));
    cr_assert_eq(reader_varint(&in), SECTION_BLOCKS);
    for (int i = 0; i < SECTION_BLOCKS; i++) {
        cr_assert(block_pos_equal(bedrock_read_position(&in), changes[i].pos));
        cr_assert(reader_varint(&in) == hash_of(changes[i].state) && bedrock_read_le(&in, 3) == 3);
        expect(BP_BLOCK_ENTITY_DATA);
    }
    cr_assert(reader_varint(&in) == 0 && reader_finished(&in));
    expect_update(changes[SECTION_BLOCKS].pos, changes[0].state, 0);
}

Test(bedrock_world, the_published_circle_holds_the_whole_view)
{
    for (uint32_t radius = 2; radius <= 32; radius++) {
        encode((struct event){ EVENT_VIEW_CENTRE, .view = { { -2, 3 }, radius } });
        struct reader in = expect(BP_NETWORK_CHUNK_PUBLISHER_UPDATE);
        cr_assert(chunk_pos_equal(chunk_pos_of(bedrock_read_position(&in)), chunk->pos));
        cr_assert_geq(reader_varint(&in), hypot(radius + 1, radius + 1) * 16);
    }
}

static void expect_level_event(int32_t number, float x, int32_t data)
{
    struct reader in = expect(BP_LEVEL_EVENT);
    cr_assert_eq(bedrock_read_zigzag(&in), number);
    cr_assert_eq(bedrock_read_f32(&in), x);
    reader_span(&in, 2 * sizeof(float));
    cr_assert_eq(bedrock_read_zigzag(&in), data);
    cr_assert(reader_finished(&in));
}

Test(bedrock_world, cracks_are_started_paced_and_stopped)
{
    struct block_pos at = { 7, 0, 0 };
    for (int32_t ticks = 1; ticks < 2000; ticks++) {
        encode((struct event){ EVENT_CRACK, .crack = { at, 0, true, true, true, 1.0F / (float)ticks } });
        expect_level_event(3600, 7, 65535 / ticks);
        expect(NOT_FOUND);
    }
    encode((struct event){ EVENT_CRACK, .crack = { at, 3, .new_stage = true, .rate = 0.1F } });
    expect(NOT_FOUND);
    encode((struct event){ EVENT_CRACK, .crack = { at, 3, .new_rate = true, .rate = 0.3F } });
    expect_level_event(3602, 7, 65535 / 4);
    encode((struct event){ EVENT_CRACK, .crack = { at, 3, .new_rate = true } });
    expect_level_event(3602, 7, 0);
    encode((struct event){ EVENT_CRACK, .crack = { at, .stage = CRACK_NONE } });
    expect_level_event(3601, 7, 0);
}

Test(bedrock_world, hits_and_breaks_name_the_block)
{
    enum { STONE_HASH = -2144268767 };
    for (enum face face = 0; face < FACE_COUNT; face++) {
        encode((struct event){ EVENT_HIT, .hit = { { 7, 0, 0 }, STATE_STONE, face, true } });
        expect_level_event(3603 + (int32_t)face, 7, STONE_HASH);
        struct reader in = expect(BP_LEVEL_SOUND_EVENT);
        ASSERT_HOLDS(in, "\3hit");
    }
    encode((struct event){ EVENT_DESTROYED, .block = { { 7, 0, 0 }, STATE_STONE } });
    expect_level_event(2001, 7.5F, STONE_HASH);
}
