#include "../../net/java/framing.h"

#include "shardstone/random.h"

#include <criterion/criterion.h>
#include <zlib.h>

static void write_packet(struct buffer *out, int32_t threshold, const uint8_t *fields, size_t length)
{
    struct java_writer writer = { .out = out, .version = &java_26_1, .threshold = threshold };
    buffer_append(java_begin(&writer, CB_PLAY_SYSTEM_CHAT), fields, length);
    java_end(&writer);
}

/* Reads the frame with zlib, which shares nothing with the writer. */
static void check_frame(struct reader in, int32_t threshold, const uint8_t *fields, size_t length)
{
    static uint8_t inflated[1 << 17];
    size_t frame_length = reader_varint(&in), packet_length = length + 1;
    cr_assert_eq(frame_length, reader_left(&in));
    uLongf size = threshold < 0 ? 0 : reader_varint(&in);
    cr_assert_eq(size, threshold >= 0 && packet_length >= (size_t)threshold ? packet_length : 0);
    if (size) {
        uLong used = reader_left(&in);
        cr_assert_eq(uncompress2(inflated, &size, in.next, &used), Z_OK);
        cr_assert_eq(used, reader_left(&in));
        in = reader_over(inflated, size);
    }
    cr_assert_eq(reader_left(&in), packet_length);
    cr_assert_eq(reader_u8(&in), java_26_1.clientbound[CB_PLAY_SYSTEM_CHAT]);
    cr_assert(memcmp(in.next, fields, length) == 0);
}

static void check_round_trip(int32_t threshold, const uint8_t *fields, size_t length)
{
    struct buffer out = { 0 };
    buffer_u8(&out, 0xaa);
    write_packet(&out, threshold, fields, length);
    cr_assert_eq(out.bytes[0], 0xaa, "what came before stays");
    check_frame(reader_over(out.bytes + 1, out.length - 1), threshold, fields, length);

    struct java_frame frame;
    cr_assert_null(java_read_frame(out.bytes + 1, out.length - 1, threshold >= 0, 1 << 17, &frame));
    cr_assert_eq(frame.length, out.length - 1);
    cr_assert_eq(reader_left(&frame.packet), length + 1);
    cr_assert(memcmp(frame.packet.next + 1, fields, length) == 0);
    buffer_free(&out);
}

Test(java_framing, compresses_exactly_from_the_threshold)
{
    static const int32_t thresholds[] = { JAVA_UNCOMPRESSED, 0, 1, 64, 256, 600, 1 << 20 };
    static const size_t large[] = { 16381, 16382, 16383, 16384, 70000 };
    static uint8_t fields[70000];
    struct random random = { 1 };
    for (uint32_t variety = 2; variety <= 256; variety *= 128) {
        for (size_t i = 0; i < sizeof fields; i++) fields[i] = (uint8_t)random_below(&random, variety);
        for (size_t t = 0; t < ARRAY_LENGTH(thresholds); t++) {
            for (size_t length = 0; length < 620; length++) check_round_trip(thresholds[t], fields, length);
            for (size_t i = 0; i < ARRAY_LENGTH(large); i++)
                check_round_trip(thresholds[t], fields, large[i]);
        }
    }
}

Test(java_framing, waits_for_the_rest_of_a_frame)
{
    static const uint8_t fields[300];
    struct buffer out = { 0 };
    write_packet(&out, 256, fields, sizeof fields);
    for (size_t length = 0; length < out.length; length++) {
        struct java_frame frame;
        cr_assert_null(java_read_frame(out.bytes, length, true, 1024, &frame));
        cr_assert_eq(frame.length, 0);
    }
    buffer_free(&out);
}

static void assert_refused(const void *bytes, size_t length, const char *reason)
{
    struct java_frame frame;
    const char *problem = java_read_frame(bytes, length, true, 1024, &frame);
    cr_assert(problem && strstr(problem, reason), "expected '%s', got '%s'", reason,
              problem ? problem : "none");
}

static void assert_size_refused(uint32_t claimed, size_t extra, const char *reason)
{
    static const uint8_t packet[400];
    uint8_t frame[128] = { 0 };
    size_t length = 1 + varint_put(frame + 1, claimed);
    uLongf size = sizeof frame - length;
    cr_assert_eq(compress(frame + length, &size, packet, sizeof packet), Z_OK);
    length += size + extra;
    frame[0] = (uint8_t)(length - 1);
    assert_refused(frame, length, reason);
}

Test(java_framing, names_what_is_wrong_with_a_frame)
{
    assert_refused("\x00", 1, "empty");
    assert_refused("\x80\x80\x80", 3, "too many bytes");
    assert_refused("\x81\x08", 2, "too long");
    assert_refused("\x01\x80", 2, "no inflated size");
    assert_refused("\x04\x10\xff\xff\xff", 5, "corrupt");
    assert_size_refused(399, 0, "false");
    assert_size_refused(401, 0, "false");
    assert_size_refused(1025, 0, "too large");
    assert_size_refused(UINT32_MAX, 0, "too large");
    assert_size_refused(400, 1, "bytes follow");
}
