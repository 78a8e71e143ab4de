/* The input is a script for two channels that talk to each other: they send, pause, wait and lose packets,
 * and forged chunks arrive with the right tag and checksum, and sequence numbers near the true ones. */
#include "../../net/bedrock/webrtc/sctp.h"
#include "fuzz.h"

enum { BATCH_BYTES_MAX = 20000, QUEUE_BYTES_MAX = 300000, STEPS_MAX = 300 };

enum step { FORGE_CHUNK, FORGE_DATA, FORGE_PACKET, SEND, PAUSE, WAIT, LOSE, EXCHANGE, STEP_COUNT };

struct end {
    struct channel *channel;
    struct sctp *sctp;
    struct end *peer;
    const int64_t *now_ns;
    uint8_t losses; /* A bit for each of its next packets. */
    bool paused;
};

static void transmit(void *context, const uint8_t *packet, size_t length)
{
    struct end *end = context;
    ASSERT(length <= CHANNEL_PACKET_BYTES && length % 4 == 0 && sctp_is_sealed(packet, length));
    if (!(end->losses & 1)) channel_receive(end->peer->channel, packet, length, *end->now_ns);
    end->losses >>= 1;
}

static void set_paused(struct end *end, bool paused)
{
    end->paused = paused;
    channel_pause(end->channel, paused);
}

static void deliver(void *context, const uint8_t *batch, size_t length)
{
    struct end *end = context;
    ASSERT(length > 0 && length <= BATCH_BYTES_MAX);
    ASSERT(!end->paused && channel_state(end->channel) == CHANNEL_OPEN);
    if (batch[0] == 'e') channel_send(end->channel, batch + 1, length - 1, NULL, 0);
    if (batch[0] == 'p') set_paused(end, true);
    if (batch[0] == 'a') channel_abort(end->channel);
}

/* The packet gets a block of its own, so that reading past its end is caught. */
static void inject(struct end *end, uint32_t tag, const void *chunks, size_t length)
{
    uint8_t *packet = mem_zeroed(1, SCTP_HEADER_BYTES + length);
    sctp_put32(packet + SCTP_TAG_OFFSET, tag);
    memcpy(packet + SCTP_HEADER_BYTES, chunks, length);
    sctp_seal(packet, SCTP_HEADER_BYTES + length);
    channel_receive(end->channel, packet, SCTP_HEADER_BYTES + length, *end->now_ns);
    mem_free(packet);
}

static void forge_chunk(struct end *end, struct reader *in)
{
    uint16_t kind = reader_u16(in);
    uint8_t type = kind >> 8;
    bool acknowledges = type == SCTP_SACK || type == SCTP_SHUTDOWN;
    uint32_t tsn = acknowledges ? end->sctp->sender.acked_tsn : end->sctp->receiver.tsn;
    tsn += (uint32_t)(int8_t)reader_u8(in);
    struct span rest = reader_span(in, reader_u8(in));
    struct buffer chunk = { 0 };
    memcpy(sctp_put32(sctp_append_item(&chunk, kind, sizeof tsn + rest.length), tsn), rest.bytes,
           rest.length);
    inject(end, type == SCTP_INIT ? 0 : end->sctp->tag, chunk.bytes, chunk.length);
    buffer_free(&chunk);
}

static void forge_data(struct end *end, struct reader *in)
{
    uint8_t flags = reader_u8(in), stream = reader_u8(in), protocol = reader_u8(in);
    uint32_t tsn = end->sctp->receiver.tsn + 1 + (flags >> 4);
    struct span payload = reader_span(in, reader_u8(in));
    struct buffer chunk = { 0 };
    uint8_t *out = sctp_append_item(&chunk, sctp_kind(SCTP_DATA, flags),
                                    SCTP_DATA_HEADER_BYTES - SCTP_CHUNK_HEADER_BYTES + payload.length);
    out = sctp_put16(sctp_put16(sctp_put32(out, tsn), stream), 0);
    memcpy(sctp_put32(out, protocol), payload.bytes, payload.length);
    inject(end, end->sctp->tag, chunk.bytes, chunk.length);
    buffer_free(&chunk);
}

static void exchange(struct end *end)
{
    ASSERT(channel_flush(end->channel, *end->now_ns) > *end->now_ns);
    ASSERT(channel_flush(end->peer->channel, *end->now_ns) > *end->now_ns);
}

static void check_books(const struct sctp *sctp)
{
    size_t flight_bytes = 0, sent_bytes = 0, lost = 0;
    VEC_EACH (chunk, &sctp->sender.sent) {
        sent_bytes += chunk->length;
        flight_bytes += chunk->fate == SCTP_IN_FLIGHT ? chunk->length : 0;
        lost += chunk->fate == SCTP_LOST;
    }
    ASSERT(flight_bytes == sctp->sender.flight_bytes && lost == sctp->sender.lost_count);
    ASSERT(sent_bytes == sctp->sender.unsent - sctp->sender.oldest);
    ASSERT(sctp->receiver.early.count < SCTP_CHUNKS_AHEAD_MAX);
    ASSERT(sctp->receiver.early_bytes + sctp->receiver.backlog.length <= 2 * SCTP_RECEIVE_WINDOW_BYTES);
    ASSERT(sctp->replies.length <= SCTP_REPLY_BYTES_MAX);
}

static void take_step(struct end *end, enum step step, struct reader *in, int64_t *now_ns)
{
    static const uint8_t filler[BATCH_BYTES_MAX];
    switch (step) {
    case FORGE_CHUNK: return forge_chunk(end, in);
    case FORGE_DATA: return forge_data(end, in);
    case FORGE_PACKET: {
        struct span chunks = reader_span(in, reader_u8(in));
        return inject(end, end->sctp->tag, chunks.bytes, chunks.length);
    }
    case SEND: {
        uint8_t head = reader_u8(in);
        size_t length = reader_u16(in) % sizeof filler;
        if (channel_unacknowledged(end->channel) < QUEUE_BYTES_MAX)
            channel_send(end->channel, &head, 1, filler, length);
        return;
    }
    case PAUSE: return set_paused(end, !end->paused);
    case WAIT: *now_ns += reader_u8(in) * (20 * SCTP_MS); return exchange(end);
    case LOSE: end->losses = reader_u8(in); return;
    default: return exchange(end);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct reader in = reader_over(data, size);
    int64_t now_ns = 0;
    struct end ends[2];
    for (int role = 0; role < 2; role++) {
        struct channel_config config = {
            role, 7 + role, 4000, BATCH_BYTES_MAX, &ends[role], transmit, deliver
        };
        ends[role] =
            (struct end){ .channel = channel_create(&config), .peer = &ends[!role], .now_ns = &now_ns };
        ends[role].sctp = channel_sctp(ends[role].channel);
    }
    /* Most scripts start on an open channel, and some part of the way there. */
    for (int rounds = (reader_u8(&in) + 4) % 8; rounds > 0; rounds--) exchange(&ends[CHANNEL_CLIENT]);
    for (int i = 0; i < STEPS_MAX && reader_left(&in) > 0; i++) {
        uint8_t choice = reader_u8(&in);
        take_step(&ends[choice & 1], choice / 2 % STEP_COUNT, &in, &now_ns);
        check_books(ends[choice & 1].sctp);
    }
    channel_free(ends[0].channel);
    channel_free(ends[1].channel);
    return 0;
}
