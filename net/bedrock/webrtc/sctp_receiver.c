/* Puts the peer's DATA chunks in order and acknowledges them. What is acknowledged is never thrown away. */
#include "sctp.h"

enum {
    /* More than one full packet is a transfer, which the peer paces by our acknowledgements. */
    ACK_AFTER_BYTES = 1280,
    GAP_BLOCKS_MAX = 64,
};

#define ACK_DELAY_NS (100 * SCTP_MS)
#define AT_ONCE INT64_MIN

static size_t cost_of(size_t value_length)
{
    return sctp_padded(SCTP_CHUNK_HEADER_BYTES + value_length);
}

static uint32_t window_of(const struct sctp_receiver *receiver)
{
    size_t held = receiver->early_bytes + receiver->backlog.length;
    return (uint32_t)(SCTP_RECEIVE_WINDOW_BYTES - MIN(held, SCTP_RECEIVE_WINDOW_BYTES));
}

static void deliver(struct sctp *sctp, struct sctp_item chunk)
{
    struct sctp_fragment fragment = { .first = chunk.kind & SCTP_DATA_FIRST,
                                      .last = chunk.kind & SCTP_DATA_LAST };
    reader_u32(&chunk.value); /* The TSN. */
    fragment.stream = reader_u16(&chunk.value);
    reader_u16(&chunk.value); /* The place in its stream, which the TSN implies. */
    fragment.protocol = reader_u32(&chunk.value);
    fragment.payload = chunk.value;
    if (sctp->state == SCTP_CLOSED) return;
    sctp->receiver.delivering = true;
    sctp->user->fragment(sctp, &fragment);
    sctp->receiver.delivering = false;
}

static void accept_in_turn(struct sctp *sctp, struct sctp_item chunk)
{
    if (!sctp->receiver.paused) return deliver(sctp, chunk);
    size_t length = reader_left(&chunk.value);
    memcpy(sctp_append_item(&sctp->receiver.backlog, chunk.kind, length), chunk.value.next, length);
}

/* Moves on to `tsn`, and then over every early chunk whose turn has come. */
static void advance(struct sctp *sctp, uint32_t tsn)
{
    struct sctp_receiver *receiver = &sctp->receiver;
    receiver->tsn = tsn;
    if (receiver->early.count == 0) return;
    uint32_t taken = 0;
    VEC_EACH (early, &receiver->early) {
        if (sctp_after(early->tsn, receiver->tsn + 1)) break;
        if (early->tsn == receiver->tsn + 1) receiver->tsn++;
        receiver->early_bytes -= cost_of(early->length);
        accept_in_turn(sctp, (struct sctp_item){ early->kind, reader_over(early->value, early->length) });
        mem_free(early->value);
        taken++;
    }
    VEC_REMOVE_FIRST(&receiver->early, taken);
    if (receiver->early.count == 0) VEC_FREE(&receiver->early);
}

static void keep_early(struct sctp_receiver *receiver, uint32_t tsn, struct sctp_item chunk)
{
    size_t length = reader_left(&chunk.value);
    if (cost_of(length) > window_of(receiver)) return;
    uint32_t place = receiver->early.count;
    while (place > 0 && sctp_after(receiver->early.items[place - 1].tsn, tsn)) place--;
    if (place > 0 && receiver->early.items[place - 1].tsn == tsn) return;
    VEC_RESERVE(&receiver->early, receiver->early.count + 1);
    struct sctp_early *slot = &receiver->early.items[place];
    memmove(slot + 1, slot, (receiver->early.count++ - place) * sizeof *slot);
    *slot = (struct sctp_early){ tsn, chunk.kind, (uint16_t)length, mem_copy(chunk.value.next, length) };
    receiver->early_bytes += cost_of(length);
}

void sctp_on_data(struct sctp *sctp, struct sctp_item chunk, int64_t now_ns)
{
    struct sctp_receiver *receiver = &sctp->receiver;
    size_t length = SCTP_CHUNK_HEADER_BYTES + reader_left(&chunk.value);
    if (length <= SCTP_DATA_HEADER_BYTES) return sctp_close(sctp, "SCTP DATA without data");
    struct reader fields = chunk.value;
    uint32_t tsn = reader_u32(&fields), ahead = tsn - receiver->tsn;
    /* Early chunks do not count against the one that they wait for. */
    bool in_turn = ahead == 1 && receiver->backlog.length < SCTP_RECEIVE_WINDOW_BYTES;

    receiver->unacked_bytes += length;
    bool urgent = !in_turn || receiver->early.count > 0 || (chunk.kind & SCTP_DATA_ACK_NOW) ||
                  receiver->unacked_bytes > ACK_AFTER_BYTES;
    receiver->ack_deadline_ns = urgent ? AT_ONCE : MIN(receiver->ack_deadline_ns, now_ns + ACK_DELAY_NS);

    if (in_turn) {
        accept_in_turn(sctp, chunk);
        advance(sctp, tsn);
    } else if (ahead > 1 && ahead <= SCTP_CHUNKS_AHEAD_MAX) {
        keep_early(receiver, tsn, chunk);
    }
}

/* The peer has given up on unreliable messages (RFC 3758). */
void sctp_on_forward_tsn(struct sctp *sctp, struct reader in)
{
    uint32_t tsn = reader_u32(&in);
    if (in.failed) return sctp_close(sctp, "short SCTP FORWARD TSN");
    sctp->receiver.ack_deadline_ns = AT_ONCE;
    if (sctp_after(tsn, sctp->receiver.tsn)) advance(sctp, tsn);
}

static void deliver_backlog(struct sctp *sctp)
{
    struct sctp_receiver *receiver = &sctp->receiver;
    struct reader in = reader_over(receiver->backlog.bytes, receiver->backlog.length);
    struct sctp_item chunk;
    while (!receiver->paused && sctp_next_item(&in, &chunk)) deliver(sctp, chunk);
    buffer_consume(&receiver->backlog, receiver->backlog.length - reader_left(&in));
    if (receiver->backlog.length == 0) buffer_free(&receiver->backlog);
    if (window_of(receiver) >= receiver->announced_window + SCTP_RECEIVE_WINDOW_BYTES / 4)
        receiver->ack_deadline_ns = AT_ONCE;
}

void sctp_pause(struct sctp *sctp, bool paused)
{
    sctp->receiver.paused = paused;
    if (!paused && !sctp->receiver.delivering && sctp->receiver.backlog.length > 0) deliver_backlog(sctp);
}

/* Fills `blocks` with the first and last offset of each run of early chunks. */
static size_t find_gap_blocks(const struct sctp_receiver *receiver, uint16_t blocks[GAP_BLOCKS_MAX][2])
{
    size_t count = 0;
    VEC_EACH (early, &receiver->early) {
        uint16_t offset = (uint16_t)(early->tsn - receiver->tsn);
        if (count == 0 || blocks[count - 1][1] + 1 != offset) {
            if (count == GAP_BLOCKS_MAX) break;
            blocks[count++][0] = offset;
        }
        blocks[count - 1][1] = offset;
    }
    return count;
}

void sctp_write_sack(struct sctp *sctp, struct sctp_writer *out)
{
    struct sctp_receiver *receiver = &sctp->receiver;
    if (receiver->ack_deadline_ns == CHANNEL_NO_DEADLINE) return;
    receiver->ack_deadline_ns = CHANNEL_NO_DEADLINE;
    receiver->unacked_bytes = 0;
    receiver->announced_window = window_of(receiver);

    uint16_t blocks[GAP_BLOCKS_MAX][2];
    size_t count = find_gap_blocks(receiver, blocks);
    size_t length = SCTP_SACK_HEADER_BYTES - SCTP_CHUNK_HEADER_BYTES + count * sizeof blocks[0];
    uint8_t *next = sctp_writer_chunk(out, SCTP_SACK, length);
    next = sctp_put32(sctp_put32(next, receiver->tsn), receiver->announced_window);
    next = sctp_put16(sctp_put16(next, (uint16_t)count), 0);
    for (size_t i = 0; i < count; i++) next = sctp_put16(sctp_put16(next, blocks[i][0]), blocks[i][1]);
}
