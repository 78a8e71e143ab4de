/* INIT, INIT ACK, COOKIE ECHO and COOKIE ACK, from either end or from both at once. DTLS has shown who the
 * peer is, so its INIT is remembered rather than packed into the cookie. There are no restarts. */
#include "sctp.h"

#include "shardstone/random.h"

static uint64_t cookie_of(const struct sctp *sctp)
{
    return hash_add(sctp->config.secret, sctp->peer_tag);
}

/* Reads what INIT and INIT ACK share. */
static bool meet_peer(struct sctp *sctp, struct reader *in)
{
    uint32_t tag = reader_u32(in), window = reader_u32(in);
    uint16_t streams_out = reader_u16(in), streams_in = reader_u16(in);
    uint32_t first_tsn = reader_u32(in);
    if (in->failed || tag == 0 || streams_out == 0 || streams_in == 0) return false;
    sctp->peer_tag = tag;
    sctp->sender.peer_window = window;
    sctp->receiver.tsn = sctp->last_reset = first_tsn - 1;
    return true;
}

void sctp_on_init(struct sctp *sctp, struct reader in, uint16_t port, uint16_t peer_port)
{
    if (sctp->state >= SCTP_ESTABLISHED || !meet_peer(sctp, &in)) return;
    sctp->port = port;
    sctp->peer_port = peer_port;
    sctp->owes_init_ack = true;
}

void sctp_on_init_ack(struct sctp *sctp, struct reader in)
{
    if (sctp->state != SCTP_AWAITING_COOKIE || !meet_peer(sctp, &in)) return;
    struct sctp_item parameter;
    while (sctp_next_item(&in, &parameter)) {
        size_t length = reader_left(&parameter.value);
        if (parameter.kind != SCTP_PARAMETER_COOKIE) continue;
        if (length == 0 || length > SCTP_CHUNK_BYTES_MAX - SCTP_CHUNK_HEADER_BYTES) break;
        buffer_append(&sctp->peer_cookie, parameter.value.next, length);
        sctp_enter(sctp, SCTP_ECHOING_COOKIE);
        return;
    }
    sctp_close(sctp, "SCTP INIT ACK without a usable cookie");
}

static void establish(struct sctp *sctp)
{
    buffer_free(&sctp->peer_cookie);
    sctp_enter(sctp, SCTP_ESTABLISHED);
    sctp->user->established(sctp);
}

void sctp_on_cookie_echo(struct sctp *sctp, struct reader in)
{
    if (sctp->peer_tag == 0 || reader_u64(&in) != cookie_of(sctp) || !reader_finished(&in)) return;
    sctp->owes_cookie_ack = true;
    if (sctp->state < SCTP_ESTABLISHED) establish(sctp);
}

void sctp_on_cookie_ack(struct sctp *sctp)
{
    if (sctp->state == SCTP_ECHOING_COOKIE) establish(sctp);
}

/* These two chunks travel alone. */
static void transmit_init(struct sctp *sctp, struct sctp_writer *out, enum sctp_chunk_type type)
{
    static const uint8_t extensions[] = { SCTP_RECONFIG, SCTP_FORWARD_TSN };
    uint8_t value[64], *next = sctp_put32(sctp_put32(value, sctp->tag), SCTP_RECEIVE_WINDOW_BYTES);
    next = sctp_put16(sctp_put16(next, UINT16_MAX), UINT16_MAX); /* Streams cost nothing. */
    next = sctp_put32(next, sctp->first_tsn);
    if (type == SCTP_INIT_ACK) {
        uint64_t cookie = htobe64(cookie_of(sctp));
        next = mempcpy(sctp_put_item(next, SCTP_PARAMETER_COOKIE, sizeof cookie), &cookie, sizeof cookie);
    }
    next = sctp_put_item(next, SCTP_PARAMETER_FORWARD_TSN, 0);
    next = sctp_put_item(next, SCTP_PARAMETER_EXTENSIONS, sizeof extensions);
    size_t length = (size_t)(next - value) + sizeof extensions;
    memcpy(next, extensions, sizeof extensions);

    sctp_writer_transmit(out);
    out->tag = type == SCTP_INIT ? 0 : sctp->peer_tag;
    memcpy(sctp_writer_chunk(out, type, length), value, length);
    sctp_writer_transmit(out);
    out->tag = sctp->peer_tag;
}

void sctp_write_handshake_answers(struct sctp *sctp, struct sctp_writer *out)
{
    if (sctp->owes_init_ack) transmit_init(sctp, out, SCTP_INIT_ACK);
    if (sctp->owes_cookie_ack) sctp_writer_chunk(out, SCTP_COOKIE_ACK, 0);
    sctp->owes_init_ack = sctp->owes_cookie_ack = false;
}

void sctp_write_handshake_request(struct sctp *sctp, struct sctp_writer *out)
{
    const struct buffer *cookie = &sctp->peer_cookie;
    if (sctp->state == SCTP_AWAITING_COOKIE)
        transmit_init(sctp, out, SCTP_INIT);
    else
        memcpy(sctp_writer_chunk(out, SCTP_COOKIE_ECHO, cookie->length), cookie->bytes, cookie->length);
}
