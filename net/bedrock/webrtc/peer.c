/* A peer's life, from its first check to its last datagram. */
#include "station.h"

#include "shardstone/log.h"

#include <openssl/rand.h>

enum { OPENING_SECONDS = 15, SILENT_SECONDS = 17 };

static_assert(CHANNEL_PACKET_BYTES + RECORD_OVERHEAD_BYTES <= DATAGRAM_BYTES, "a packet fits a datagram");

struct peer *peer_create(struct station *station, struct ticket *ticket, const struct route *route)
{
    struct peer *peer = mem_alloc(sizeof *peer);
    *peer = (struct peer){
        .station = station, .ticket = ticket, .route = *route, .began_ns = station->service.loop->now_ns
    };
    handshake_begin(peer);
    return peer;
}

static void transmit(void *context, const uint8_t *packet, size_t length)
{
    struct peer *peer = context;
    struct datagram *datagram = station_datagram(peer->station, &peer->route);
    datagram->length = record_seal(&peer->records, RECORD_DATA, packet, length, datagram->bytes);
}

void peer_secured(struct peer *peer)
{
    struct channel_config config = {
        .role = CHANNEL_SERVER,
        .message_bytes_max = peer->ticket->invitation.message_bytes_max,
        .batch_bytes_max = LOGIN_BYTES_MAX,
        .context = peer,
        .transmit = transmit,
        .deliver = peer_deliver,
    };
    ASSERT(RAND_bytes((uint8_t *)&config.secret, sizeof config.secret) == 1);
    peer->channel = channel_create(&config);
}

void peer_fail(struct peer *peer, const char *step, const char *problem)
{
    if (!peer->ending && loop_may_log_noise(peer_loop(peer))) {
        char address[ADDRESS_BYTES];
        socket_describe(&peer->route.remote, address, sizeof address);
        log_warning("Dropped a connection (%s): %s: %s", address, step, problem);
    }
    peer->ending = true;
}

void peer_receive(struct peer *peer, const struct route *route, struct record_cursor datagram)
{
    station_stir(peer);
    if (!peer->channel) {
        handshake_receive(peer, datagram);
        return;
    }
    for (struct record record; !peer->ending && record_open(&peer->records, &datagram, &record);) {
        peer->heard_ns = peer_loop(peer)->now_ns;
        if (record.number == peer->records.newest_number) peer->route = *route;
        if (record.type == RECORD_DATA)
            channel_receive(peer->channel, record.bytes, record.length, peer->heard_ns);
        if (record.type == RECORD_ALERT) peer->ending = true;
    }
}

static void end(struct peer *peer)
{
    peer->ended = true;
    station_disown(peer);
    peer_hold(peer, 0);
    if (peer->connection) {
        connection_input_ended(peer->connection);
        connection_abort(peer->connection);
    }
    if (!peer->channel) return;
    if (channel_state(peer->channel) != CHANNEL_CLOSED) channel_abort(peer->channel);
    struct datagram *datagram = station_datagram(peer->station, &peer->route);
    datagram->length = record_seal_close(&peer->records, datagram->bytes);
    channel_free(peer->channel);
    peer->channel = NULL;
    records_free(&peer->records);
}

static void notice_closing(struct peer *peer)
{
    const char *failure = channel_failure(peer->channel);
    if (failure && peer->connection)
        connection_drop(peer->connection, "The data channel failed: %s", failure);
    else if (failure)
        peer_fail(peer, "The data channel failed", failure);
    peer->ending = true;
}

static int64_t serve_channel(struct peer *peer)
{
    if (channel_state(peer->channel) == CHANNEL_OPEN && peer_connect(peer)) peer_update_connection(peer);
    int64_t due_ns = channel_flush(peer->channel, peer_loop(peer)->now_ns);
    if (channel_state(peer->channel) == CHANNEL_CLOSED) notice_closing(peer);
    return due_ns;
}

static int64_t check_deadline(struct peer *peer)
{
    struct connection *connection = peer->connection;
    if (connection && !connection_is_open(connection)) return WAIT_FOREVER;
    int64_t due_ns = connection ? peer->heard_ns + SILENT_SECONDS * NS_PER_SECOND
                                : peer->began_ns + OPENING_SECONDS * NS_PER_SECOND;
    if (peer_loop(peer)->now_ns < due_ns) return due_ns;
    if (connection)
        connection_drop(connection, "Timed out");
    else
        peer_fail(peer, "Timed out",
                  peer->channel ? "the data channel did not open" : "the DTLS handshake did not end");
    return WAIT_FOREVER;
}

int64_t peer_serve(struct peer *peer)
{
    if (peer_loop(peer)->stopping && !peer->connection) peer->ending = true;
    int64_t channel_ns = peer->channel && !peer->ending ? serve_channel(peer) : WAIT_FOREVER;
    int64_t deadline_ns = peer->ending ? WAIT_FOREVER : check_deadline(peer);
    if (peer->ending && !peer->ended) end(peer);
    int64_t step_ns = peer->handshake ? handshake_serve(peer) : channel_ns;
    return MIN(deadline_ns, step_ns);
}

bool peer_is_spent(const struct peer *peer)
{
    return peer->ended && !peer->connection && !peer->handshake;
}

void peer_free(struct peer *peer)
{
    mem_free(peer->ticket);
    mem_free(peer);
}
