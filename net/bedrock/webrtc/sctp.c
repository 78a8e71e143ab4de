/* An association's life, and the way of packets in and out. */
#include "sctp.h"

#include "shardstone/random.h"

enum { IDLE_BUFFER_BYTES_MAX = 2048 };

void sctp_init(struct sctp *sctp, const struct channel_config *config, const struct sctp_user *user)
{
    struct random random = { config->secret };
    *sctp = (struct sctp){
        .config = *config,
        .user = user,
        .port = SCTP_PORT,
        .peer_port = SCTP_PORT,
        .receiver = { .announced_window = SCTP_RECEIVE_WINDOW_BYTES, .ack_deadline_ns = CHANNEL_NO_DEADLINE },
    };
    sctp->tag = 1 + random_below(&random, UINT32_MAX);
    sctp->first_tsn = (uint32_t)random_next(&random);
    sctp_recovery_init(&sctp->sender, sctp->first_tsn);
    sctp_enter(sctp, config->role == CHANNEL_CLIENT ? SCTP_AWAITING_COOKIE : SCTP_LISTENING);
}

void sctp_release(struct sctp *sctp)
{
    VEC_EACH (early, &sctp->receiver.early) mem_free(early->value);
    VEC_FREE(&sctp->receiver.early);
    VEC_FREE(&sctp->sender.sent);
    buffer_free(&sctp->receiver.backlog);
    buffer_free(&sctp->sender.queue);
    buffer_free(&sctp->replies);
    buffer_free(&sctp->peer_cookie);
}

void sctp_enter(struct sctp *sctp, enum sctp_state state)
{
    bool asks =
        state == SCTP_AWAITING_COOKIE || state == SCTP_ECHOING_COOKIE || state == SCTP_CONFIRMING_SHUTDOWN;
    sctp->state = state;
    sctp->control_attempts = 0;
    sctp->control_deadline_ns = asks ? INT64_MIN : CHANNEL_NO_DEADLINE;
}

void sctp_close(struct sctp *sctp, const char *failure)
{
    if (sctp->state == SCTP_CLOSED) return;
    sctp->failure = failure;
    sctp->owes_abort = sctp->peer_tag != 0;
    sctp_enter(sctp, SCTP_CLOSED);
}

void sctp_empty_buffer(struct buffer *buffer)
{
    buffer->length = 0;
    if (buffer->capacity > IDLE_BUFFER_BYTES_MAX) buffer_free(buffer);
}

/* False when the rest of the packet must be dropped. */
static bool handle_chunk(struct sctp *sctp, struct sctp_item chunk, int64_t now_ns)
{
    uint8_t type = chunk.kind >> 8;
    bool established = sctp->state >= SCTP_ESTABLISHED;
    switch (type) {
    case SCTP_INIT: return false;
    case SCTP_INIT_ACK: sctp_on_init_ack(sctp, chunk.value); return false;
    case SCTP_COOKIE_ECHO: sctp_on_cookie_echo(sctp, chunk.value); return true;
    case SCTP_COOKIE_ACK: sctp_on_cookie_ack(sctp); return true;
    case SCTP_ABORT: sctp_on_abort(sctp); return false;
    default:
        if (!established) return false;
    }
    switch (type) {
    case SCTP_DATA: sctp_on_data(sctp, chunk, now_ns); break;
    case SCTP_SACK: sctp_on_sack(sctp, chunk.value, now_ns); break;
    case SCTP_FORWARD_TSN: sctp_on_forward_tsn(sctp, chunk.value); break;
    case SCTP_HEARTBEAT: sctp_on_heartbeat(sctp, chunk.value); break;
    case SCTP_RECONFIG: sctp_on_reconfig(sctp, chunk.value); break;
    case SCTP_SHUTDOWN: sctp_on_shutdown(sctp, chunk.value, now_ns); break;
    case SCTP_SHUTDOWN_COMPLETE:
        if (sctp->state == SCTP_CONFIRMING_SHUTDOWN) sctp_enter(sctp, SCTP_CLOSED);
        break;
    case SCTP_HEARTBEAT_ACK:
    case SCTP_SHUTDOWN_ACK:
    case SCTP_ERROR: break;
    default:
        if (type & SCTP_UNKNOWN_REPORT) sctp_report_unknown(sctp, chunk);
        return type & SCTP_UNKNOWN_SKIP;
    }
    return true;
}

/* A peer that has forgotten the association answers with the tag that we sent it. */
static bool has_right_tag(const struct sctp *sctp, uint32_t tag, struct sctp_item chunk)
{
    bool reflected = chunk.kind == sctp_kind(SCTP_ABORT, SCTP_TAG_REFLECTED) ||
                     chunk.kind == sctp_kind(SCTP_SHUTDOWN_COMPLETE, SCTP_TAG_REFLECTED);
    return tag != 0 && tag == (reflected ? sctp->peer_tag : sctp->tag);
}

void sctp_receive(struct sctp *sctp, const uint8_t *packet, size_t length, int64_t now_ns)
{
    if (length < SCTP_HEADER_BYTES || !sctp_is_sealed(packet, length)) return;
    struct reader in = reader_over(packet, length);
    uint16_t peer_port = reader_u16(&in), port = reader_u16(&in);
    uint32_t tag = reader_u32(&in);
    reader_u32(&in); /* The checksum. */
    struct sctp_item chunk;
    while (sctp->state != SCTP_CLOSED && sctp_next_item(&in, &chunk)) {
        if (tag == 0 && chunk.kind >> 8 == SCTP_INIT) sctp_on_init(sctp, chunk.value, port, peer_port);
        if (!has_right_tag(sctp, tag, chunk) || !handle_chunk(sctp, chunk, now_ns)) return;
    }
}

int64_t sctp_flush(struct sctp *sctp, int64_t now_ns)
{
    uint8_t packet[CHANNEL_PACKET_BYTES];
    struct sctp_writer out = { .config = &sctp->config,
                               .port = sctp->port,
                               .peer_port = sctp->peer_port,
                               .tag = sctp->peer_tag,
                               .packet = packet };
    if (sctp->state != SCTP_CLOSED && now_ns >= sctp->sender.deadline_ns) sctp_on_timeout(sctp);
    if (sctp->state != SCTP_CLOSED) sctp_write_control(sctp, &out, now_ns);
    if (sctp->state >= SCTP_ESTABLISHED && sctp->state != SCTP_CLOSED) {
        if (now_ns >= sctp->receiver.ack_deadline_ns) sctp_write_sack(sctp, &out);
        sctp_write_data(sctp, &out, now_ns);
    }
    if (sctp->owes_abort) sctp_write_abort(sctp, &out);
    sctp_writer_transmit(&out);
    if (sctp->state == SCTP_CLOSED) return CHANNEL_NO_DEADLINE;
    return MIN(sctp->control_deadline_ns, MIN(sctp->sender.deadline_ns, sctp->receiver.ack_deadline_ns));
}
