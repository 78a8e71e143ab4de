/* Opens the game's two data channels (RFC 8832), and carries batches on the reliable one. A batch is cut into
 * messages, each led by a byte that counts the segments still to come. */
#include "channel.h"

#include "sctp.h"

enum { PROTOCOL_CONTROL = 50, PROTOCOL_BINARY = 53 };
enum { CONTROL_ACK = 2, CONTROL_OPEN = 3 };
enum { TYPE_RELIABLE = 0, TYPE_UNORDERED_NO_RETRANSMISSION = 0x81, PRIORITY_NORMAL = 256 };
enum { SEGMENTS_MAX = 255, MESSAGE_BYTES_MAX = 262144 };

enum lane_kind { LANE_RELIABLE, LANE_UNRELIABLE, LANE_COUNT };

static const struct {
    const char *label;
    uint8_t type;
    uint16_t client_stream;
} lane_kinds[LANE_COUNT] = {
    [LANE_RELIABLE] = { "ReliableDataChannel", TYPE_RELIABLE, 1 },
    [LANE_UNRELIABLE] = { "UnreliableDataChannel", TYPE_UNORDERED_NO_RETRANSMISSION, 3 },
};

/* One data channel. */
struct lane {
    enum { LANE_UNUSED, LANE_REQUESTED, LANE_OPEN } state;
    uint16_t stream, next_sequence;
};

struct channel {
    struct sctp sctp;
    struct lane lanes[LANE_COUNT];
    struct buffer batch;  /* What has come of a batch in several pieces. */
    size_t message_bytes; /* What has come of the current message; zero between messages. */
    uint8_t segments_left;
};

static struct channel *channel_of(struct sctp *sctp)
{
    return CONTAINER_OF(sctp, struct channel, sctp);
}

struct sctp *channel_sctp(struct channel *channel)
{
    return &channel->sctp;
}

static struct lane *lane_of(struct channel *channel, uint16_t stream)
{
    for (struct lane *lane = channel->lanes; lane < channel->lanes + LANE_COUNT; lane++)
        if (lane->state != LANE_UNUSED && lane->stream == stream) return lane;
    return NULL;
}

static void send_on(struct channel *channel, struct lane *lane, struct sctp_message message)
{
    message.stream = lane->stream;
    message.sequence = lane->next_sequence++;
    sctp_send(&channel->sctp, &message);
}

static void send_control(struct channel *channel, struct lane *lane, const uint8_t *bytes, size_t length)
{
    struct span body = { (const char *)bytes, length };
    send_on(channel, lane, (struct sctp_message){ .protocol = PROTOCOL_CONTROL, .parts = { body } });
}

static void on_established(struct sctp *sctp)
{
    if (sctp->config.role != CHANNEL_CLIENT) return;
    for (int kind = 0; kind < LANE_COUNT; kind++) {
        struct lane *lane = &channel_of(sctp)->lanes[kind];
        *lane = (struct lane){ .state = LANE_REQUESTED, .stream = lane_kinds[kind].client_stream };
        struct buffer open = { 0 };
        buffer_u8(&open, CONTROL_OPEN);
        buffer_u8(&open, lane_kinds[kind].type);
        buffer_u16(&open, PRIORITY_NORMAL);
        buffer_u32(&open, 0); /* Retransmissions, where they are limited. */
        buffer_u16(&open, (uint16_t)strlen(lane_kinds[kind].label));
        buffer_u16(&open, 0); /* No subprotocol. */
        buffer_append(&open, lane_kinds[kind].label, strlen(lane_kinds[kind].label));
        send_control(channel_of(sctp), lane, open.bytes, open.length);
        buffer_free(&open);
    }
}

/* This and the other readers return what was wrong, or NULL. */
static const char *read_open(struct channel *channel, uint16_t stream, struct reader *in)
{
    reader_span(in, 7); /* Type, priority and reliability: the label decides. */
    size_t label_length = reader_u16(in), subprotocol_length = reader_u16(in);
    struct span label = reader_span(in, label_length);
    reader_span(in, subprotocol_length);
    if (in->failed) return "malformed opening of a data channel";
    for (int kind = 0; kind < LANE_COUNT; kind++) {
        struct lane *lane = &channel->lanes[kind];
        if (!span_equals(label, lane_kinds[kind].label)) continue;
        if (lane->state != LANE_UNUSED || lane_of(channel, stream)) return "a data channel was opened twice";
        *lane = (struct lane){ .state = LANE_OPEN, .stream = stream };
        send_control(channel, lane, &(uint8_t){ CONTROL_ACK }, 1);
        return NULL;
    }
    return "unknown data channel";
}

static const char *read_control(struct channel *channel, struct sctp_fragment *fragment)
{
    if (!fragment->first || !fragment->last) return "data channel control message too long";
    uint8_t type = reader_u8(&fragment->payload);
    if (type == CONTROL_OPEN) return read_open(channel, fragment->stream, &fragment->payload);
    struct lane *lane = lane_of(channel, fragment->stream);
    if (type != CONTROL_ACK || !lane) return "unexpected data channel control message";
    lane->state = LANE_OPEN;
    return NULL;
}

static const char *read_segment_count(struct channel *channel, struct reader *in)
{
    uint8_t left = reader_u8(in);
    if (left >= SEGMENTS_MAX) return "too many segments";
    if (channel->segments_left > 0 && left != channel->segments_left - 1) return "segment out of order";
    channel->segments_left = left;
    return NULL;
}

static const char *read_segment(struct channel *channel, struct sctp_fragment *fragment)
{
    const struct channel_config *config = &channel->sctp.config;
    struct reader *in = &fragment->payload;
    if (fragment->protocol != PROTOCOL_BINARY) return "message that is not binary data";
    if (fragment->first != (channel->message_bytes == 0)) return "message fragment out of place";
    channel->message_bytes += reader_left(in);
    if (channel->message_bytes > MESSAGE_BYTES_MAX) return "message too long";
    if (fragment->last && channel->message_bytes == 1) return "empty segment";
    const char *failure = fragment->first ? read_segment_count(channel, in) : NULL;
    if (failure) return failure;
    if (channel->batch.length + reader_left(in) > config->batch_bytes_max) return "batch too long";

    if (fragment->last) channel->message_bytes = 0;
    bool complete = fragment->last && channel->segments_left == 0;
    if (complete && channel->batch.length == 0) {
        config->deliver(config->context, in->next, reader_left(in));
        return NULL;
    }
    buffer_append(&channel->batch, in->next, reader_left(in));
    if (complete) {
        config->deliver(config->context, channel->batch.bytes, channel->batch.length);
        buffer_free(&channel->batch);
    }
    return NULL;
}

static const char *read_fragment(struct channel *channel, struct sctp_fragment *fragment)
{
    if (fragment->protocol == PROTOCOL_CONTROL) return read_control(channel, fragment);
    struct lane *lane = lane_of(channel, fragment->stream);
    if (lane == &channel->lanes[LANE_UNRELIABLE]) return NULL;
    if (!lane || lane->state != LANE_OPEN) return "data on a channel that is not open";
    return read_segment(channel, fragment);
}

static void on_fragment(struct sctp *sctp, struct sctp_fragment *fragment)
{
    const char *failure = read_fragment(channel_of(sctp), fragment);
    if (failure) sctp_close(sctp, failure);
}

static void on_stream_reset(struct sctp *sctp, uint16_t stream)
{
    struct channel *channel = channel_of(sctp);
    if (lane_of(channel, stream) == &channel->lanes[LANE_RELIABLE]) sctp_close(sctp, NULL);
}

struct channel *channel_create(const struct channel_config *config)
{
    static const struct sctp_user user = { on_established, on_fragment, on_stream_reset };
    struct channel *channel = mem_zeroed(1, sizeof *channel);
    sctp_init(&channel->sctp, config, &user);
    return channel;
}

void channel_free(struct channel *channel)
{
    if (!channel) return;
    sctp_release(&channel->sctp);
    buffer_free(&channel->batch);
    mem_free(channel);
}

enum channel_state channel_state(const struct channel *channel)
{
    if (channel->sctp.state == SCTP_CLOSED) return CHANNEL_CLOSED;
    return channel->lanes[LANE_RELIABLE].state == LANE_OPEN ? CHANNEL_OPEN : CHANNEL_OPENING;
}

const char *channel_failure(const struct channel *channel)
{
    return channel->sctp.failure;
}

void channel_receive(struct channel *channel, const uint8_t *packet, size_t length, int64_t now_ns)
{
    sctp_receive(&channel->sctp, packet, length, now_ns);
}

void channel_pause(struct channel *channel, bool paused)
{
    sctp_pause(&channel->sctp, paused);
}

/* Takes as much of the front of `source` as `room` allows. */
static struct span take(struct span *source, size_t room)
{
    struct span front = { source->bytes, MIN(source->length, room) };
    if (front.length > 0)
        *source = (struct span){ front.bytes + front.length, source->length - front.length };
    return front;
}

void channel_send(struct channel *channel, const uint8_t *head, size_t head_length, const uint8_t *body,
                  size_t body_length)
{
    if (channel_state(channel) != CHANNEL_OPEN) return;
    /* In SDP, a size of zero means no limit. */
    size_t peer_max = channel->sctp.config.message_bytes_max;
    size_t segment_bytes = (peer_max ? CLAMP(peer_max, 2, MESSAGE_BYTES_MAX) : MESSAGE_BYTES_MAX) - 1;
    size_t segments = (head_length + body_length + segment_bytes - 1) / segment_bytes;
    if (segments > SEGMENTS_MAX) return sctp_close(&channel->sctp, "batch too long for the peer's messages");

    struct span head_left = { (const char *)head, head_length },
                body_left = { (const char *)body, body_length };
    while (segments-- > 0) {
        char count = (char)segments;
        struct sctp_message message = { .protocol = PROTOCOL_BINARY, .parts = { { &count, 1 } } };
        message.parts[1] = take(&head_left, segment_bytes);
        message.parts[2] = take(&body_left, segment_bytes - message.parts[1].length);
        send_on(channel, &channel->lanes[LANE_RELIABLE], message);
    }
}

size_t channel_unacknowledged(const struct channel *channel)
{
    return sctp_unacknowledged(&channel->sctp);
}

int64_t channel_flush(struct channel *channel, int64_t now_ns)
{
    return sctp_flush(&channel->sctp, now_ns);
}

void channel_abort(struct channel *channel)
{
    sctp_close(&channel->sctp, NULL);
    sctp_flush(&channel->sctp, 0); /* Once closed, it looks at no timer. */
}

size_t channel_unfinished(const struct channel *channel)
{
    return channel->batch.length;
}
