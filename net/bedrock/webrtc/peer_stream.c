/* A peer as the carrier of a connection: batches on one side, a stream of packets on the other. */
#include "batch.h"
#include "station.h"

enum {
    PLAYER_BATCH_BYTES_MAX = 2 * 1024 * 1024, /* A change of skin. */
    /* Inflating multiplies what strangers can make the server hold, so they share a bound. */
    STATION_HELD_BYTES_MAX = 256 * 1024 * 1024,
    /* The channel takes no more beyond this, so a slow reader shows in the connection's own queue. */
    UNACKNOWLEDGED_BYTES = 128 * 1024,
    /* Between the acknowledgement of a farewell and the end, so that the game reads it first. */
    LINGER_MS = 100,
};

static bool takes_more(const struct peer *peer)
{
    return channel_unacknowledged(peer->channel) < UNACKNOWLEDGED_BYTES;
}

/* Resuming delivers batches, which must not happen inside the decoding of another. So it is left for later.
 */
static void stream_watch(struct connection *connection)
{
    struct peer *peer = connection->peer;
    station_stir(peer);
    if (connection->wants_input || !peer->channel) return;
    peer->paused = true;
    channel_pause(peer->channel, true);
}

static void stream_send(struct connection *connection)
{
    struct peer *peer = connection->peer;
    station_stir(peer);
    size_t sent = 0;
    for (size_t i = 0; i < connection->message.msg_iovlen; i++) {
        struct span rest = { connection->parts[i].iov_base, connection->parts[i].iov_len };
        while (rest.length && takes_more(peer)) {
            struct batch batch;
            size_t used = batch_pack(rest, !peer->sent_batch, &peer->station->deflated, &batch);
            channel_send(peer->channel, &batch.head, batch.head_length, batch.body, batch.body_length);
            peer->sent_batch = true;
            rest = (struct span){ rest.bytes + used, rest.length - used };
            sent += used;
        }
    }
    if (sent) connection_sent(connection, sent);
}

static void stream_finish(struct connection *connection)
{
    const struct peer *peer = connection->peer;
    if (channel_unacknowledged(peer->channel) == 0)
        connection->deadline_ns =
            MIN(connection->deadline_ns, connection->loop->now_ns + LINGER_MS * NS_PER_MS);
}

static void stream_forget(struct connection *connection)
{
    struct peer *peer = connection->peer;
    peer->ending = true;
    station_stir(peer);
}

static void stream_release(struct connection *connection)
{
    struct peer *peer = connection->peer;
    peer->connection = NULL;
    station_stir(peer);
}

static const struct carrier stream_carrier = {
    .watch = stream_watch,
    .send = stream_send,
    .finish = stream_finish,
    .forget = stream_forget,
    .release = stream_release,
};

bool peer_connect(struct peer *peer)
{
    if (peer->connection) return true;
    if (!peer->ending && loop_admit(peer_loop(peer)))
        peer->connection = connection_open_peer(peer_loop(peer), peer->station->gate->game, &stream_carrier,
                                                peer, &peer->route.remote);
    else
        peer->ending = true;
    return peer->connection != NULL;
}

void peer_hold(struct peer *peer, size_t bytes)
{
    peer->station->held_bytes += bytes - peer->held_bytes;
    peer->held_bytes = bytes;
}

/* Whoever holds the most gives way, so that hoarders cannot lock others out. */
static void count_held(struct peer *peer)
{
    struct station *station = peer->station;
    bool playing = peer->connection->stage == STAGE_PLAYER;
    if (!peer->ending) peer_hold(peer, (playing ? 0 : peer->login_bytes) + channel_unfinished(peer->channel));
    while (station->held_bytes > STATION_HELD_BYTES_MAX) {
        struct peer *largest = peer;
        VEC_EACH (alarm, &station->alarms)
            if (alarm->peer->held_bytes > largest->held_bytes) largest = alarm->peer;
        peer_hold(largest, 0);
        peer_fail(largest, "Too much is being received at once", "it had sent the most");
        station_stir(largest);
    }
}

void peer_update_connection(struct peer *peer)
{
    struct connection *connection = peer->connection;
    count_held(peer);
    if (peer->paused && connection->wants_input) {
        peer->paused = false;
        channel_pause(peer->channel, false);
    }
    if (connection->output.length ? takes_more(peer) : connection->stage == STAGE_LEAVING)
        connection_request_flush(connection);
}

void peer_deliver(void *context, const uint8_t *batch, size_t length)
{
    struct peer *peer = context;
    if (!peer_connect(peer)) return;
    struct connection *connection = peer->connection;
    if (!connection_is_open(connection)) {
        connection_received(connection, batch, length);
        return;
    }
    bool playing = connection->stage == STAGE_PLAYER;
    size_t most = playing ? PLAYER_BATCH_BYTES_MAX : LOGIN_BYTES_MAX - peer->login_bytes;
    struct span packets;
    const char *problem = batch_unpack((struct span){ (const char *)batch, length }, !peer->received_batch,
                                       most, &peer->station->inflated, &packets);
    peer->received_batch = true;
    if (problem) {
        connection_drop(connection, "Bad batch: %s", problem);
    } else {
        if (!playing) peer->login_bytes += packets.length;
        count_held(peer);
        /* Decoding charges for the packets. */
        if (length > packets.length) connection_charge(connection, length - packets.length);
        connection_received(connection, (const uint8_t *)packets.bytes, packets.length);
    }
}
