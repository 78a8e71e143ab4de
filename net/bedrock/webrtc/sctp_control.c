/* Heartbeats, stream resets (RFC 6525), error reports, and the ways in which an association ends. */
#include "sctp.h"

enum { RESET_PERFORMED = 1, RESET_DENIED = 2, RESET_IN_PROGRESS = 6 };

/* Where the reply's value goes. NULL when it is too long or too many wait: the peer asks again. */
static uint8_t *begin_reply(struct sctp *sctp, enum sctp_chunk_type type, size_t value_length)
{
    size_t length = sctp_padded(SCTP_CHUNK_HEADER_BYTES + value_length);
    if (length > SCTP_CHUNK_BYTES_MAX || sctp->replies.length + length > SCTP_REPLY_BYTES_MAX) return NULL;
    return sctp_append_item(&sctp->replies, sctp_kind(type, 0), value_length);
}

void sctp_on_heartbeat(struct sctp *sctp, struct reader in)
{
    uint8_t *out = begin_reply(sctp, SCTP_HEARTBEAT_ACK, reader_left(&in));
    if (out) memcpy(out, in.next, reader_left(&in));
}

void sctp_report_unknown(struct sctp *sctp, struct sctp_item chunk)
{
    size_t length = SCTP_CHUNK_HEADER_BYTES + reader_left(&chunk.value);
    uint8_t *out = begin_reply(sctp, SCTP_ERROR, SCTP_CHUNK_HEADER_BYTES + length);
    if (!out) return;
    out = sctp_put_item(out, SCTP_CAUSE_UNKNOWN_CHUNK, length);
    memcpy(out, chunk.value.next - SCTP_CHUNK_HEADER_BYTES, length);
}

/* The game quits by ABORT, so it is an ordinary end. */
void sctp_on_abort(struct sctp *sctp)
{
    sctp_enter(sctp, SCTP_CLOSED);
}

void sctp_on_shutdown(struct sctp *sctp, struct reader in, int64_t now_ns)
{
    uint32_t tsn = reader_u32(&in);
    if (in.failed) return sctp_close(sctp, "short SCTP SHUTDOWN");
    if (sctp->state == SCTP_ESTABLISHED) sctp_enter(sctp, SCTP_DRAINING);
    sctp_acknowledge(sctp, tsn, reader_over("", 0), now_ns);
}

static uint32_t reset_streams(struct sctp *sctp, uint32_t request, struct reader in)
{
    reader_u32(&in); /* Answers a request of ours, and we make none. */
    uint32_t last_tsn = reader_u32(&in);
    if (in.failed) return RESET_DENIED;
    if (!sctp_after(request, sctp->last_reset)) return RESET_PERFORMED;
    /* What was sent before the reset is delivered before it. */
    if (sctp_after(last_tsn, sctp->receiver.tsn) || sctp->receiver.backlog.length) return RESET_IN_PROGRESS;
    sctp->last_reset = request;
    if (reader_left(&in) == 0) sctp_close(sctp, NULL); /* No list means every stream. */
    while (reader_left(&in) >= sizeof(uint16_t)) sctp->user->stream_reset(sctp, reader_u16(&in));
    return RESET_PERFORMED;
}

void sctp_on_reconfig(struct sctp *sctp, struct reader in)
{
    struct sctp_item parameter;
    while (sctp_next_item(&in, &parameter)) {
        uint32_t request = reader_u32(&parameter.value);
        if (parameter.value.failed || parameter.kind == SCTP_PARAMETER_RESET_RESPONSE) continue;
        uint32_t result = parameter.kind == SCTP_PARAMETER_RESET_OUTGOING
                              ? reset_streams(sctp, request, parameter.value)
                              : RESET_DENIED;
        size_t length = sizeof request + sizeof result;
        uint8_t *out = begin_reply(sctp, SCTP_RECONFIG, SCTP_CHUNK_HEADER_BYTES + length);
        if (!out) return;
        sctp_put32(sctp_put32(sctp_put_item(out, SCTP_PARAMETER_RESET_RESPONSE, length), request), result);
    }
}

static void write_replies(struct sctp *sctp, struct sctp_writer *out)
{
    if (sctp->replies.length == 0) return;
    struct reader in = reader_over(sctp->replies.bytes, sctp->replies.length);
    struct sctp_item reply;
    while (sctp_next_item(&in, &reply)) {
        size_t length = reader_left(&reply.value);
        memcpy(sctp_writer_chunk(out, reply.kind >> 8, length), reply.value.next, length);
    }
    buffer_free(&sctp->replies);
}

static void repeat_request(struct sctp *sctp, struct sctp_writer *out, int64_t now_ns)
{
    bool ending = sctp->state == SCTP_CONFIRMING_SHUTDOWN;
    if (sctp->control_attempts > SCTP_TIMEOUTS_MAX)
        return sctp_close(sctp, ending ? NULL : "the SCTP handshake got no answer");
    sctp->control_deadline_ns = now_ns + sctp_timeout_ns(&sctp->sender, sctp->control_attempts++);
    if (ending)
        sctp_writer_chunk(out, SCTP_SHUTDOWN_ACK, 0);
    else
        sctp_write_handshake_request(sctp, out);
}

void sctp_write_control(struct sctp *sctp, struct sctp_writer *out, int64_t now_ns)
{
    sctp_write_handshake_answers(sctp, out);
    if (sctp->state == SCTP_DRAINING && sctp_unacknowledged(sctp) == 0 && sctp->receiver.backlog.length == 0)
        sctp_enter(sctp, SCTP_CONFIRMING_SHUTDOWN);
    if (now_ns >= sctp->control_deadline_ns) repeat_request(sctp, out, now_ns);
    write_replies(sctp, out);
}

void sctp_write_abort(struct sctp *sctp, struct sctp_writer *out)
{
    write_replies(sctp, out);
    sctp_writer_transmit(out);
    const char *reason = sctp->failure ? sctp->failure : "";
    size_t length = strlen(reason);
    uint8_t *cause = sctp_writer_chunk(out, SCTP_ABORT, SCTP_CHUNK_HEADER_BYTES + length);
    cause = sctp_put_item(cause, sctp->failure ? SCTP_CAUSE_VIOLATION : SCTP_CAUSE_USER_ABORT, length);
    memcpy(cause, reason, length); /* NOLINT(bugprone-not-null-terminated-result) */
    sctp->owes_abort = false;
}
