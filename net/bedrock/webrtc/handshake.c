/* A peer's DTLS handshake, whose steps run away from the net thread. */
#include "station.h"

enum { WAITING_BYTES_MAX = 16 * 1024, RECEIVED_BYTES_MAX = 64 * 1024, RETRY_MS = 100 };

struct handshake {
    struct peer *peer;
    bool running;
    int64_t due_ns;
    struct buffer waiting; /* The datagrams for the next run. */
    size_t received_bytes;

    /* The other thread's while it is running. */
    struct offload work;
    const struct dtls_identity *identity;
    const uint8_t *fingerprint;
    struct dtls *dtls;
    struct buffer arrived, flight;
    enum dtls_state state;
    int64_t wait_ns;
    struct records records;
};

static void run(struct offload *work)
{
    struct handshake *handshake = CONTAINER_OF(work, struct handshake, work);
    if (!handshake->dtls)
        handshake->dtls = dtls_create(handshake->identity, DTLS_ACTIVE, handshake->fingerprint);
    struct record_cursor datagram;
    for (size_t at = 0; flight_next(&handshake->arrived, &at, &datagram);)
        dtls_step(handshake->dtls, datagram.next, datagram.left, &handshake->flight);
    handshake->state = dtls_step(handshake->dtls, NULL, 0, &handshake->flight);
    handshake->wait_ns = dtls_wait_ns(handshake->dtls);
    if (handshake->state == DTLS_AGREED) dtls_export(handshake->dtls, &handshake->records);
}

static void handshake_free(struct handshake *handshake)
{
    handshake->peer->handshake = NULL;
    handshake->peer->station->handshakes--;
    dtls_free(handshake->dtls);
    records_free(&handshake->records);
    buffer_free(&handshake->waiting);
    buffer_free(&handshake->arrived);
    buffer_free(&handshake->flight);
    mem_free(handshake);
}

static void send_flight(const struct peer *peer, struct buffer *flight)
{
    struct record_cursor part;
    for (size_t at = 0; flight_next(flight, &at, &part);) {
        ASSERT(part.left <= DATAGRAM_BYTES);
        struct datagram *datagram = station_datagram(peer->station, &peer->route);
        datagram->length = part.left;
        memcpy(datagram->bytes, part.next, part.left);
    }
    flight->length = 0;
}

/* The client's first data comes on the heels of its last flight, so the last datagrams are read again. */
static void conclude(struct handshake *handshake)
{
    struct peer *peer = handshake->peer;
    peer->records = handshake->records;
    handshake->records = (struct records){ 0 };
    peer_secured(peer);
    buffer_append(&handshake->arrived, handshake->waiting.bytes, handshake->waiting.length);
    struct record_cursor datagram;
    for (size_t at = 0; flight_next(&handshake->arrived, &at, &datagram);)
        peer_receive(peer, &peer->route, datagram);
    handshake_free(handshake);
}

static void finish(struct offload *work, bool abandoned)
{
    struct handshake *handshake = CONTAINER_OF(work, struct handshake, work);
    struct peer *peer = handshake->peer;
    handshake->running = false;
    handshake->due_ns = peer_loop(peer)->now_ns + handshake->wait_ns;
    station_stir(peer);
    peer->ending |= abandoned;
    if (peer->ending) return;

    send_flight(peer, &handshake->flight);
    if (handshake->state == DTLS_FAILED)
        peer_fail(peer, "The DTLS handshake failed", dtls_failure(handshake->dtls));
    else if (handshake->state == DTLS_AGREED)
        conclude(handshake);
    else
        handshake->arrived.length = 0;
}

void handshake_begin(struct peer *peer)
{
    peer->handshake = mem_alloc(sizeof *peer->handshake);
    *peer->handshake = (struct handshake){
        .peer = peer,
        .work = { .run = run, .finish = finish },
        .identity = peer->station->gate->identity,
        .fingerprint = peer->ticket->invitation.client.fingerprint,
    };
    peer->station->handshakes++;
}

void handshake_receive(struct peer *peer, struct record_cursor datagram)
{
    struct handshake *handshake = peer->handshake;
    if (datagram.left < RECORD_HEADER_BYTES || handshake->waiting.length >= WAITING_BYTES_MAX) return;
    handshake->received_bytes += datagram.left;
    if (handshake->received_bytes > RECEIVED_BYTES_MAX)
        peer_fail(peer, "The DTLS handshake failed", "it is too long");
    else
        flight_add(&handshake->waiting, datagram.next, datagram.left);
}

int64_t handshake_serve(struct peer *peer)
{
    struct handshake *handshake = peer->handshake;
    struct loop *loop = peer_loop(peer);
    if (handshake->running) return WAIT_FOREVER;
    if (peer->ended) {
        handshake_free(handshake);
        return WAIT_FOREVER;
    }
    if (handshake->waiting.length == 0 && loop->now_ns < handshake->due_ns) return handshake->due_ns;

    buffer_append(&handshake->arrived, handshake->waiting.bytes, handshake->waiting.length);
    handshake->waiting.length = 0;
    handshake->due_ns = loop->now_ns;
    handshake->running = loop_offload(loop, &handshake->work);
    return handshake->running ? WAIT_FOREVER : loop->now_ns + RETRY_MS * NS_PER_MS;
}
