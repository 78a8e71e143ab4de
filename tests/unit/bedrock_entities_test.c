#include "../../net/bedrock/game/player_list.h"
#include "../support/bedrock_stream.h"

#include "shardstone/random.h"

#include <criterion/criterion.h>
#include <pthread.h>

static struct bedrock_stream stream;
static struct listings listings;
static struct skin skin;
static struct profile profile = { .uuid = { 1, 2, 3 }, .name = "Ada", .listings = &listings };
static const struct event listing = {
    EVENT_LIST_ADD, .list = { &(const struct list_entry){ &profile, MODE_CREATIVE, 300 }, 1 }
};

static void forget_listing(void)
{
    struct buffer *bytes = atomic_exchange(&listings.by_dialect[0], NULL);
    if (bytes) buffer_free(bytes);
    mem_free(bytes);
}

static void release(void)
{
    forget_listing();
    bedrock_stream_free(&stream);
}

TestSuite(bedrock_entities, .fini = release);

static void encode(struct event event)
{
    bedrock_stream_encode(&stream, bedrock_entity_encoders, event);
}

static struct reader expect(int name)
{
    struct reader fields = { 0 };
    cr_assert_eq(bedrock_stream_next(&stream, &fields), name);
    return fields;
}

static struct span read_bytes(struct reader *in)
{
    return reader_span(in, reader_varint(in));
}

struct listed {
    uint64_t skin_id;
    const uint8_t *pixels;
};

static struct listed list_afresh(void)
{
    forget_listing();
    encode(listing);
    cr_assert_leq(stream.sent.length, BEDROCK_LISTING_BYTES_MAX);
    struct reader in = expect(BP_PLAYER_LIST);
    reader_span(&in, 3 + UUID_BYTES);
    cr_assert_eq(bedrock_read_zigzag(&in), 300);
    for (int i = 0; i < 4; i++) read_bytes(&in);
    cr_assert_eq(bedrock_read_le(&in, 4), 8, "a real platform");
    struct span id = read_bytes(&in);
    read_bytes(&in);
    cr_assert_eq(bedrock_read_le(&in, 4), 64);
    cr_assert_eq(bedrock_read_le(&in, 4), 64);
    struct span pixels = read_bytes(&in);
    cr_assert_eq(pixels.length, sizeof skin.pixels);
    return (struct listed){ hash_bytes(0, id.bytes, id.length), (const uint8_t *)pixels.bytes };
}

Test(bedrock_entities, the_default_skin_is_small_and_has_a_face)
{
    const uint8_t *pixels = list_afresh().pixels;
    cr_assert_lt(stream.sent.length, 600);
    cr_assert_eq(pixels[(12 * 64 + 12) * 4 + 3], 255);
    cr_assert_eq(pixels[(12 * 64 + 44) * 4 + 3], 0, "the hat is clear");
}

Test(bedrock_entities, a_plain_skin_arrives_whole_under_an_id_of_its_own)
{
    profile.skin = &skin;
    memset(skin.pixels, 0x93, sizeof skin.pixels);
    struct listed first = list_afresh();
    cr_assert_arr_eq(first.pixels, skin.pixels, sizeof skin.pixels);
    skin.pixels[100]++;
    uint64_t second = list_afresh().skin_id;
    skin.slim = true;
    cr_assert(second != first.skin_id && second != list_afresh().skin_id);
}

Test(bedrock_entities, a_grainy_skin_loses_colours_and_noise_becomes_the_default)
{
    uint64_t fallback = list_afresh().skin_id;
    struct random random = { 1 };
    profile.skin = &skin;
    for (size_t i = 0; i < sizeof skin.pixels; i++)
        skin.pixels[i] = (uint8_t)(i % 4 == 3 ? 255 : 100 + random_below(&random, 8));
    const uint8_t *pixels = list_afresh().pixels;
    for (size_t i = 0; i < sizeof skin.pixels; i++)
        if (abs(pixels[i] - skin.pixels[i]) > 8) cr_assert_fail("byte %zu strays", i);
    for (size_t i = 0; i < sizeof skin.pixels; i++) skin.pixels[i] = (uint8_t)random_next(&random);
    cr_assert_eq(list_afresh().skin_id, fallback);
}

static void *list_on_a_thread(void *own)
{
    bedrock_stream_encode(own, bedrock_entity_encoders, listing);
    return NULL;
}

Test(bedrock_entities, workers_share_one_encoding_of_an_entry)
{
    enum { WORKERS = 4 };
    pthread_t threads[WORKERS];
    struct bedrock_stream streams[WORKERS] = { 0 };
    for (int i = 0; i < WORKERS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, list_on_a_thread, &streams[i]), 0);
    for (int i = 0; i < WORKERS; i++) pthread_join(threads[i], NULL);
    profile.skin = &skin; /* Which would show if it were encoded again. */
    encode(listing);
    for (int i = 0; i < WORKERS; i++) {
        cr_assert_eq(streams[i].sent.length, stream.sent.length);
        cr_assert_arr_eq(streams[i].sent.bytes, stream.sent.bytes, stream.sent.length);
        bedrock_stream_free(&streams[i]);
    }
}

Test(bedrock_entities, players_appear_by_their_feet_and_move_by_their_eyes)
{
    struct placement at = { 2048, 4096, -4096, .yaw = 64, .pitch = 250, .on_ground = true };
    encode((struct event){ EVENT_PLAYER_APPEAR, 300, .appear = { &profile, &at, MODE_SURVIVAL } });
    struct reader in = expect(BP_ADD_PLAYER);
    reader_span(&in, UUID_BYTES + sizeof "\3Ada" - 1);
    cr_assert(reader_varint(&in) == 300 && read_bytes(&in).length == 0);
    cr_assert_eq(bedrock_read_f32(&in), 0.5F);
    cr_assert_eq(bedrock_read_f32(&in), 1);

    encode((struct event){ EVENT_MOVE, 300, .move = { &(struct placement){ 0 }, &at } });
    in = expect(BP_MOVE_ENTITY);
    cr_assert(reader_varint(&in) == 300 && reader_u8(&in) == 1);
    cr_assert_eq(bedrock_read_f32(&in), 0.5F);
    cr_assert_eq(bedrock_read_f32(&in), 2.62F);
    cr_assert_eq(bedrock_read_f32(&in), -1);
    cr_assert_arr_eq(reader_span(&in, 3).bytes, ((uint8_t[]){ 250, 64, 64 }), 3);
    cr_assert(reader_finished(&in));
}

Test(bedrock_entities, a_sneaking_player_still_falls_climbs_and_breathes)
{
    const uint64_t wanted = 1ULL << 1 | 1ULL << 19 | 1ULL << 35 | 1ULL << 48 | 1ULL << 49;
    encode((struct event){ EVENT_APPEARANCE, 5, .appearance = { POSE_CROUCHING, .sneaking = true } });
    struct reader in = expect(BP_SET_ENTITY_DATA);
    reader_span(&in, 2);
    cr_assert_arr_eq(reader_span(&in, 3).bytes, ((uint8_t[]){ 0, 7, 7 }), 3);
    cr_assert_eq(reader_varlong(&in) >> 1 & wanted, wanted);
    in.next = in.end - sizeof(float) - 3;
    cr_assert_eq(bedrock_read_f32(&in), 1.5F);
    expect(NOT_FOUND);

    encode((struct event){ EVENT_APPEARANCE, 5, .appearance.dead = true });
    expect(BP_SET_ENTITY_DATA);
    expect(BP_ENTITY_EVENT);
}

Test(bedrock_entities, only_the_equipment_that_changed_is_sent)
{
    struct item_stack stacks[EQUIPMENT_COUNT] = { [EQUIPMENT_HEAD] = { ITEM_IRON_HELMET, .count = 1 } };
    encode((struct event){ EVENT_EQUIPMENT, 5, .equipment = { stacks, 1 << EQUIPMENT_OFF_HAND } });
    cr_assert_eq(expect(BP_MOB_EQUIPMENT).end[-1], 119);
    expect(NOT_FOUND);
    encode((struct event){ EVENT_EQUIPMENT, 5, .equipment = { stacks, 1 << EQUIPMENT_FEET } });
    struct reader in = expect(BP_MOB_ARMOR_EQUIPMENT);
    cr_assert_eq(reader_varint(&in), 5);
    cr_assert_eq((int16_t)bedrock_read_le(&in, 2), bedrock_1_26_60.items[ITEM_IRON_HELMET].network_id);
}

Test(bedrock_entities, a_drop_that_is_partly_taken_stays)
{
    encode((struct event){ EVENT_COLLECT, 5, .collect = { 6, 1, true } });
    expect(NOT_FOUND);
    encode((struct event){ EVENT_COLLECT, 5, .collect = { 6, 1, false } });
    struct reader in = expect(BP_TAKE_ITEM_ENTITY);
    cr_assert_eq(reader_varint(&in), 5);
    cr_assert_eq(reader_varint(&in), 6);
}
