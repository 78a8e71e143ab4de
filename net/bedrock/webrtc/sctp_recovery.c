/* What the sender learns from acknowledgements and timeouts: round trips, losses and the congestion window.
 * Losses are found by the order of sending rather than by TSN, so a lost retransmission is found too. */
#include "sctp.h"

enum {
    MTU = CHANNEL_PACKET_BYTES,
    WINDOW_INITIAL = 10 * MTU,
    THRESHOLD_MIN = 4 * MTU,
    WINDOW_MAX = SCTP_CHUNKS_AHEAD_MAX * MTU,
    /* A packet is lost once one sent this many later has arrived. */
    REORDERING_PACKETS = 3,
    IDLE_SENT_CAPACITY_MAX = 32,
};

#define TIMEOUT_INITIAL_NS (500 * SCTP_MS)
/* Peers may hold an acknowledgement back for 200 ms. */
#define TIMEOUT_MARGIN_NS (220 * SCTP_MS)
#define BACKOFF_MAX_NS (3000 * SCTP_MS)

/* What one acknowledgement newly reports. */
struct news {
    int64_t now_ns, rtt_ns;
    uint32_t bytes;
};

void sctp_recovery_init(struct sctp_sender *sender, uint32_t first_tsn)
{
    *sender = (struct sctp_sender){
        .acked_tsn = first_tsn - 1,
        .next_tsn = first_tsn,
        .congestion_window = WINDOW_INITIAL,
        .slow_start_threshold = WINDOW_MAX,
        .deadline_ns = CHANNEL_NO_DEADLINE,
    };
}

int64_t sctp_timeout_ns(const struct sctp_sender *sender, int timeouts)
{
    int64_t timeout = sender->rtt_ns + MAX(4 * sender->rtt_variation_ns, TIMEOUT_MARGIN_NS);
    if (sender->rtt_ns == 0) timeout = TIMEOUT_INITIAL_NS;
    return MIN(timeout << timeouts, BACKOFF_MAX_NS);
}

static void measure_round_trip(struct sctp_sender *sender, int64_t rtt_ns)
{
    if (sender->rtt_ns == 0) {
        sender->rtt_ns = rtt_ns;
        sender->rtt_variation_ns = rtt_ns / 2;
        return;
    }
    sender->rtt_variation_ns += (llabs(sender->rtt_ns - rtt_ns) - sender->rtt_variation_ns) / 4;
    sender->rtt_ns += (rtt_ns - sender->rtt_ns) / 8;
}

static void set_fate(struct sctp_sender *sender, struct sctp_sent *chunk, enum sctp_fate fate)
{
    if (chunk->fate == SCTP_IN_FLIGHT) sender->flight_bytes -= chunk->length;
    if (chunk->fate == SCTP_LOST) sender->lost_count--;
    if (fate == SCTP_LOST) sender->lost_count++;
    chunk->fate = fate;
}

static void mark_arrived(struct sctp_sender *sender, struct sctp_sent *chunk, struct news *news)
{
    if (chunk->fate == SCTP_ARRIVED) return;
    set_fate(sender, chunk, SCTP_ARRIVED);
    news->bytes += chunk->length;
    int64_t elapsed_ns = news->now_ns - chunk->sent_ns;
    if (!chunk->resent) news->rtt_ns = MAX(elapsed_ns, 1);
    bool earlier_copy = chunk->resent && elapsed_ns < sender->rtt_ns / 2;
    if (!earlier_copy && sctp_after(chunk->packet, sender->newest_arrived_packet))
        sender->newest_arrived_packet = chunk->packet;
}

static void retire(struct sctp_sender *sender, uint32_t count, struct news *news)
{
    for (uint32_t i = 0; i < count; i++) {
        mark_arrived(sender, &sender->sent.items[i], news);
        sender->oldest += sender->sent.items[i].length;
    }
    VEC_REMOVE_FIRST(&sender->sent, count);
    sender->acked_tsn += count;
    if (sender->oldest == sender->queue.length) {
        sctp_empty_buffer(&sender->queue);
        if (sender->sent.capacity > IDLE_SENT_CAPACITY_MAX) VEC_FREE(&sender->sent);
        sender->oldest = sender->unsent = 0;
    } else if (sender->oldest > sender->queue.length / 2) {
        buffer_consume(&sender->queue, sender->oldest);
        sender->unsent -= sender->oldest;
        sender->oldest = 0;
    }
}

/* Blocks ascend, so no chunk is visited twice whatever the peer writes. */
static void mark_gaps(struct sctp_sender *sender, struct reader gaps, struct news *news)
{
    for (uint32_t offset = 1; reader_left(&gaps) > 0;) {
        uint32_t first = reader_u16(&gaps), last = reader_u16(&gaps);
        for (offset = MAX(offset, first); offset <= MIN(last, sender->sent.count); offset++)
            mark_arrived(sender, &sender->sent.items[offset - 1], news);
    }
}

static void grow_window(struct sctp_sender *sender, uint32_t bytes)
{
    /* A window that was not filled has not been shown to be safe. */
    if (sender->recovering || !sender->window_limited) return;
    if (sender->congestion_window < sender->slow_start_threshold) {
        sender->congestion_window = MIN(sender->congestion_window + bytes, sender->slow_start_threshold);
    } else if ((sender->avoidance_bytes += bytes) >= sender->congestion_window) {
        sender->avoidance_bytes -= sender->congestion_window;
        sender->congestion_window = MIN(sender->congestion_window + MTU, WINDOW_MAX);
    }
    if (sender->unsent == sender->queue.length || sender->flight_bytes + MTU > sender->peer_window)
        sender->window_limited = false;
}

static void halve_threshold(struct sctp_sender *sender)
{
    sender->slow_start_threshold = MAX(sender->congestion_window / 2, THRESHOLD_MIN);
    sender->avoidance_bytes = 0;
}

static void find_losses(struct sctp_sender *sender)
{
    VEC_EACH (chunk, &sender->sent) {
        if (chunk->fate != SCTP_IN_FLIGHT) continue;
        if (sctp_after(chunk->packet + REORDERING_PACKETS, sender->newest_arrived_packet)) {
            if (chunk->resent) continue;
            return; /* All that follow were sent later still. */
        }
        set_fate(sender, chunk, SCTP_LOST);
        if (sender->recovering) continue;
        halve_threshold(sender);
        sender->congestion_window = MIN(sender->congestion_window, sender->slow_start_threshold);
        sender->recovering = sender->resend_at_once = true;
        sender->recovery_tsn = sender->acked_tsn + sender->sent.count;
    }
}

bool sctp_acknowledge(struct sctp *sctp, uint32_t tsn, struct reader gaps, int64_t now_ns)
{
    struct sctp_sender *sender = &sctp->sender;
    if (sctp_after(sender->acked_tsn, tsn)) return false;
    uint32_t count = tsn - sender->acked_tsn;
    if (count > sender->sent.count) {
        sctp_close(sctp, "SCTP acknowledgement of data that was never sent");
        return false;
    }
    struct news news = { .now_ns = now_ns };
    retire(sender, count, &news);
    mark_gaps(sender, gaps, &news);
    if (news.rtt_ns) measure_round_trip(sender, news.rtt_ns);
    if (count > 0) {
        sender->timeouts = 0;
        sender->probing = false;
        sender->deadline_ns = sender->sent.count ? now_ns + sctp_timeout_ns(sender, 0) : CHANNEL_NO_DEADLINE;
    }
    bool recovered = sender->recovering && !sctp_after(sender->recovery_tsn, tsn);
    if (recovered) sender->recovering = false;
    if (news.bytes > 0) find_losses(sender);
    if (count > 0 && !recovered) grow_window(sender, news.bytes);
    return true;
}

/* A peer that answers with a closed window is alive, and when it opens it, what it refused goes again. */
static void follow_window(struct sctp_sender *sender, uint32_t window)
{
    sender->peer_window = window;
    if (sender->sent.count == 0) return;
    struct sctp_sent *oldest = &sender->sent.items[0];
    if (window < oldest->length) {
        sender->probing = true;
        sender->timeouts = MIN(sender->timeouts, SCTP_TIMEOUTS_MAX / 3);
    } else if (sender->probing) {
        sender->probing = false;
        sender->timeouts = 0;
        set_fate(sender, oldest, SCTP_LOST);
    }
}

void sctp_on_sack(struct sctp *sctp, struct reader in, int64_t now_ns)
{
    uint32_t tsn = reader_u32(&in), window = reader_u32(&in);
    size_t gap_count = reader_u16(&in);
    reader_u16(&in); /* The count of duplicates. */
    struct span gaps = reader_span(&in, gap_count * 2 * sizeof(uint16_t));
    if (in.failed) return sctp_close(sctp, "short SCTP SACK");
    if (sctp_acknowledge(sctp, tsn, reader_over(gaps.bytes, gaps.length), now_ns))
        follow_window(&sctp->sender, window);
}

void sctp_on_timeout(struct sctp *sctp)
{
    struct sctp_sender *sender = &sctp->sender;
    if (sender->timeouts == SCTP_TIMEOUTS_MAX) return sctp_close(sctp, "the peer stopped acknowledging");
    if (sender->timeouts++ == 0) halve_threshold(sender);
    sender->congestion_window = MTU;
    sender->recovering = false;
    sender->deadline_ns = CHANNEL_NO_DEADLINE;
    /* A peer may throw away what it has reported in gaps. It then stops short of such a chunk. */
    bool reneged = sender->sent.items[0].fate == SCTP_ARRIVED;
    VEC_EACH (chunk, &sender->sent)
        if (reneged || chunk->fate == SCTP_IN_FLIGHT) set_fate(sender, chunk, SCTP_LOST);
}
