/* Chunks that other stacks send, or that nobody should, written out by hand. */
#include "channel_link.h"

#include <criterion/criterion.h>

enum { WHOLE = SCTP_DATA_FIRST | SCTP_DATA_LAST, RELIABLE = 1, UNRELIABLE = 3, CONTROL = 50, BINARY = 53 };

#define BYTES(literal) (literal), sizeof(literal) - 1
#define HEARTBEAT "\x04\0\0\x0c\0\x01\0\x08ping"
#define HEARTBEAT_ACK "\x05\0\0\x0c\0\x01\0\x08ping"

static struct link net;
static struct link_end *const server = &net.server;

static void open_link(void)
{
    channel_link_create(&net, 1, LINK_MESSAGE_BYTES);
    link_open(&net);
    net.loss = 1; /* From here on the test is the client. */
}

static void free_link(void)
{
    channel_link_free(&net);
}

TestSuite(channel_wire, .init = open_link, .fini = free_link);

static void forge_data(uint32_t ahead, uint8_t flags, uint16_t stream, uint32_t protocol, const void *payload,
                       size_t length)
{
    struct buffer chunk = { 0 };
    uint8_t *out = sctp_append_item(&chunk, sctp_kind(SCTP_DATA, flags), 12 + length);
    out = sctp_put16(sctp_put16(sctp_put32(out, server->sctp->receiver.tsn + ahead), stream), 0);
    memcpy(sctp_put32(out, protocol), payload, length);
    link_forge(server, chunk.bytes, chunk.length);
    buffer_free(&chunk);
}

static void forge_words(enum sctp_chunk_type type, const uint32_t *words, size_t count)
{
    uint8_t chunk[64], *out = sctp_put_item(chunk, sctp_kind(type, 0), count * 4);
    for (size_t i = 0; i < count; i++) out = sctp_put32(out, words[i]);
    link_forge(server, chunk, (size_t)(out - chunk));
}

#define FORGE_WORDS(type, ...)                                                                               \
    forge_words(type, (uint32_t[]){ __VA_ARGS__ }, ARRAY_LENGTH(((uint32_t[]){ __VA_ARGS__ })))

static bool answer_ends_with(const char *bytes, size_t length)
{
    const struct buffer *packet = &server->last_packet;
    return packet->length >= length && memcmp(packet->bytes + packet->length - length, bytes, length) == 0;
}

static void expect_failure_and_reopen(const char *failure)
{
    cr_assert_str_eq(channel_failure(server->channel), failure);
    cr_assert_eq(server->last_packet.bytes[SCTP_HEADER_BYTES], SCTP_ABORT);
    cr_assert_eq(server->batches_delivered, 0);
    free_link();
    open_link();
}

static void expect_ordinary_end(void)
{
    cr_assert_eq(channel_state(server->channel), CHANNEL_CLOSED);
    cr_assert_null(channel_failure(server->channel));
}

Test(channel_wire, both_checksums_are_crc32c)
{
    cr_assert_eq(~sctp_crc(UINT32_MAX, (const uint8_t *)"123456789", 9), 0xe3069283);
    uint8_t bytes[100];
    for (size_t length = 1; length <= sizeof bytes; length++) {
        bytes[length - 1] = (uint8_t)random_next(&net.random);
        cr_assert_eq(sctp_crc(1, bytes, length), sctp_crc_portable(1, bytes, length));
    }
}

Test(channel_wire, a_wrong_checksum_or_tag_is_ignored)
{
    uint8_t packet[16] = { [SCTP_HEADER_BYTES] = SCTP_ABORT, [15] = 4 };
    sctp_put32(packet + SCTP_TAG_OFFSET, server->sctp->peer_tag);
    sctp_seal(packet, sizeof packet);
    channel_receive(server->channel, packet, sizeof packet, 0);
    packet[SCTP_HEADER_BYTES + 1] = SCTP_TAG_REFLECTED;
    channel_receive(server->channel, packet, sizeof packet, 0);
    cr_assert_eq(channel_state(server->channel), CHANNEL_OPEN);
    sctp_seal(packet, sizeof packet);
    channel_receive(server->channel, packet, sizeof packet, 0);
    expect_ordinary_end();
}

Test(channel_wire, only_the_right_cookie_is_answered)
{
    FORGE_WORDS(SCTP_COOKIE_ECHO, 1, 2);
    cr_assert_eq(server->last_packet.length, 0);
}

Test(channel_wire, heartbeats_are_answered_within_a_bound)
{
    link_forge(server, BYTES(HEARTBEAT));
    cr_assert(answer_ends_with(BYTES(HEARTBEAT_ACK)));
    struct buffer flood = { 0 };
    for (int i = 0; i < 1000; i++) buffer_append(&flood, BYTES(HEARTBEAT));
    server->packets_sent = 0;
    link_forge(server, flood.bytes, flood.length);
    cr_assert_leq(server->packets_sent, 3);
    buffer_free(&flood);
}

Test(channel_wire, unknown_chunks_are_treated_as_their_top_bits_say)
{
    link_forge(server, BYTES("\x3f\0\0\x04" HEARTBEAT));
    cr_assert_eq(server->last_packet.length, 0);
    link_forge(server, BYTES("\x7f\0\0\x04" HEARTBEAT));
    cr_assert(answer_ends_with(BYTES("\x09\0\0\x0c\0\x06\0\x08\x7f\0\0\x04")));
    link_forge(server, BYTES("\xbf\0\0\x04" HEARTBEAT));
    cr_assert_eq(server->last_packet.length, SCTP_HEADER_BYTES + sizeof HEARTBEAT_ACK - 1);
    link_forge(server, BYTES("\xff\0\0\x04" HEARTBEAT));
    cr_assert(answer_ends_with(BYTES("\x09\0\0\x0c\0\x06\0\x08\xff\0\0\x04" HEARTBEAT_ACK)));
}

Test(channel_wire, gaps_are_reported_and_abandoned_unreliable_data_is_skipped)
{
    uint32_t tsn = server->sctp->receiver.tsn;
    forge_data(5, WHOLE, RELIABLE, BINARY, BYTES("\0two"));
    forge_data(2, WHOLE, UNRELIABLE, BINARY, BYTES("\0ignored"));
    forge_data(3, WHOLE, RELIABLE, BINARY, BYTES("\0one"));
    cr_assert(answer_ends_with(BYTES("\0\x02\0\0\0\x02\0\x03\0\x05\0\x05")));
    cr_assert_eq(server->batches_delivered, 0);
    FORGE_WORDS(SCTP_FORWARD_TSN, tsn + 4);
    cr_assert_eq(server->sctp->receiver.tsn, tsn + 5);
    cr_assert_eq(server->batches_delivered, 2);
    cr_assert_arr_eq(server->delivered.bytes, "\0\0\0\3one\0\0\0\3two", 14);
}

Test(channel_wire, early_chunks_are_bounded_and_never_keep_out_the_missing_one)
{
    static const uint8_t payload[1008];
    forge_data(SCTP_CHUNKS_AHEAD_MAX + 1, WHOLE, RELIABLE, BINARY, payload, 2);
    cr_assert_eq(server->sctp->receiver.early.count, 0);
    for (uint32_t ahead = 2; ahead < 500; ahead++)
        forge_data(ahead, WHOLE, RELIABLE, BINARY, payload, sizeof payload);
    cr_assert_eq(server->sctp->receiver.early_bytes, SCTP_RECEIVE_WINDOW_BYTES);
    forge_data(1, WHOLE, RELIABLE, BINARY, payload, sizeof payload);
    cr_assert_eq(server->batches_delivered, 1 + SCTP_RECEIVE_WINDOW_BYTES / 1024);
}

Test(channel_wire, data_that_the_peer_reported_and_threw_away_is_sent_again)
{
    channel_link_send(server, 3000);
    link_run(&net, 1);
    uint32_t tsn = server->sctp->sender.acked_tsn;
    FORGE_WORDS(SCTP_SACK, tsn, 100000, 1 << 16, 2 << 16 | 3);
    net.loss = 0;
    link_settle(&net);
}

Test(channel_wire, shutdown_waits_for_our_data)
{
    channel_link_send(server, 10);
    link_run(&net, 1);
    uint32_t tsn = server->sctp->sender.acked_tsn;
    FORGE_WORDS(SCTP_SHUTDOWN, tsn);
    cr_assert_eq(server->last_packet.length, 0);
    FORGE_WORDS(SCTP_SHUTDOWN, tsn + 1);
    cr_assert(answer_ends_with(BYTES("\x08\0\0\x04")));
    link_forge(server, BYTES("\x0e\0\0\x04"));
    expect_ordinary_end();
}

Test(channel_wire, resetting_the_reliable_stream_closes_after_its_last_data)
{
    const uint32_t header = SCTP_PARAMETER_RESET_OUTGOING << 16 | 18, request = net.client.sctp->first_tsn;
    uint32_t tsn = server->sctp->receiver.tsn;
    FORGE_WORDS(SCTP_RECONFIG, header, request, 0, tsn, UNRELIABLE << 16);
    cr_assert(answer_ends_with(BYTES("\0\0\0\x01")));
    FORGE_WORDS(SCTP_RECONFIG, header, request + 1, 0, tsn + 1, RELIABLE << 16);
    cr_assert(answer_ends_with(BYTES("\0\0\0\x06")));
    forge_data(1, WHOLE, RELIABLE, BINARY, BYTES("\0bye"));
    cr_assert_eq(server->batches_delivered, 1);
    FORGE_WORDS(SCTP_RECONFIG, header, request + 1, 0, tsn + 1, RELIABLE << 16);
    expect_ordinary_end();
}

#define OPEN_RELIABLE "\3\0\0\0\0\0\0\0\0\x13\0\0ReliableDataChannel"

Test(channel_wire, the_channels_open_in_either_order_on_any_streams)
{
    free_link();
    channel_link_create(&net, 1, LINK_MESSAGE_BYTES);
    link_run(&net, 3 * LINK_DELAY_MS + 1);
    forge_data(1, WHOLE, 0, CONTROL, BYTES("\3\x81\0\0\0\0\0\0\0\x15\0\0UnreliableDataChannel"));
    cr_assert(answer_ends_with(BYTES("\0\0\0\0\0\0\0\x32\2\0\0\0")));
    cr_assert_eq(channel_state(server->channel), CHANNEL_OPENING);
    forge_data(1, WHOLE, 6, CONTROL, BYTES(OPEN_RELIABLE));
    cr_assert(answer_ends_with(BYTES("\0\6\0\0\0\0\0\x32\2\0\0\0")));
    forge_data(1, WHOLE, 6, BINARY, BYTES("\0hello"));
    cr_assert_eq(server->batches_delivered, 1);
}

Test(channel_wire, each_bad_message_is_named)
{
    static const struct {
        uint8_t flags, stream, protocol;
        const char *payload;
        size_t length;
        const char *failure;
    } cases[] = {
        { WHOLE, RELIABLE, BINARY, BYTES(""), "SCTP DATA without data" },
        { WHOLE, RELIABLE, BINARY, BYTES("\0"), "empty segment" },
        { WHOLE, RELIABLE, BINARY, BYTES("\xffx"), "too many segments" },
        { SCTP_DATA_LAST, RELIABLE, BINARY, BYTES("\0x"), "message fragment out of place" },
        { WHOLE, RELIABLE, 51, BYTES("\0x"), "message that is not binary data" },
        { WHOLE, 5, BINARY, BYTES("\0x"), "data on a channel that is not open" },
        { WHOLE, 5, CONTROL, BYTES(OPEN_RELIABLE), "a data channel was opened twice" },
        { WHOLE, 5, CONTROL, BYTES("\3\0\0\0\0\0\0\0\0\1\0\0x"), "unknown data channel" },
        { WHOLE, 5, CONTROL, BYTES("\3\0\0\0\0\0\0\0\0\2\0\0x"), "malformed opening of a data channel" },
        { WHOLE, 5, CONTROL, BYTES("\2"), "unexpected data channel control message" },
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        forge_data(1, cases[i].flags, cases[i].stream, cases[i].protocol, cases[i].payload, cases[i].length);
        expect_failure_and_reopen(cases[i].failure);
    }
    forge_data(1, WHOLE, RELIABLE, BINARY, BYTES("\2x"));
    forge_data(1, WHOLE, RELIABLE, BINARY, BYTES("\0x"));
    expect_failure_and_reopen("segment out of order");

    static const uint8_t payload[1024];
    for (int i = 0; i < 256; i++)
        forge_data(1, i ? 0 : SCTP_DATA_FIRST, RELIABLE, BINARY, payload, sizeof payload);
    cr_assert_null(channel_failure(server->channel));
    forge_data(1, SCTP_DATA_LAST, RELIABLE, BINARY, payload, 1);
    expect_failure_and_reopen("message too long");

    FORGE_WORDS(SCTP_SACK, server->sctp->sender.acked_tsn + 1, 100000, 0);
    expect_failure_and_reopen("SCTP acknowledgement of data that was never sent");
}
