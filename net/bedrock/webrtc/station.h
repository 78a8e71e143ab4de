/* The gate's insides. Each loop has a station: its socket on the shared port, and the peers that it owns.
 *
 * The kernel picks a socket by the sender's address, and a peer belongs to the station that got its first
 * check. What the same client sends from another address may reach another station, which passes it on. */
#pragma once

#include "../../loop.h"
#include "../../udp.h"
#include "channel.h"
#include "gate.h"
#include "stun.h"

#include "shardstone/map.h"

enum { PEER_ADDRESSES_MAX = 8, PASSWORD_BYTES = 33 };

/* What the gate remembers of an invitation. Under its lock until it has a station, and fixed after that. */
struct ticket {
    uint64_t id; /* The server's ufrag, as a number. */
    char password[PASSWORD_BYTES];
    struct invitation invitation;
    int64_t expires_ns;
    TAILQ_ENTRY(ticket) in_waiting;
    struct station *station;
    struct peer *peer;
};

struct gate {
    const struct protocol *game;
    struct dtls_identity *identity;
    uint64_t address_seed;
    struct station *stations;
    unsigned station_count;

    pthread_mutex_t lock;         /* Guards the rest. */
    struct map tickets;           /* By id. */
    struct map owners;            /* The tickets that have a station, by address key. */
    TAILQ_HEAD(, ticket) waiting; /* Those without, from the oldest. */
    unsigned waiting_count;
};

struct alarm {
    int64_t due_ns;
    struct peer *peer;
};

typedef VEC(struct datagram) datagram_vec;

struct station {
    pthread_mutex_t mail_lock;
    datagram_vec mail; /* From other stations. */

    alignas(CACHE_LINE) struct service service;
    struct gate *gate;
    struct map peers;         /* By address key. */
    VEC(struct alarm) alarms; /* One for each peer. They are side by side so that a scan is cheap. */
    int64_t next_alarm_ns;
    VEC(struct peer *) stirred;
    unsigned handshakes;
    size_t held_bytes; /* Its peers' logins and unfinished batches. */
    struct buffer inflated, deflated;
    struct udp_batch received, sending;
};

struct peer {
    struct station *station;
    struct connection *connection; /* From when the channel opens. */
    struct channel *channel;       /* From when the handshake succeeds. */
    struct handshake *handshake;   /* Until then. */
    struct records records;
    struct route route; /* Where it last proved to be. */
    int64_t began_ns, heard_ns;
    uint32_t alarm;
    bool stirred, paused, sent_batch, received_batch;
    bool ending, ended;
    size_t login_bytes; /* Inflated before it became a player. */
    size_t held_bytes;
    struct ticket *ticket;
    uint64_t address_keys[PEER_ADDRESSES_MAX]; /* The newest first; 0 is none. */
};

static inline struct loop *peer_loop(const struct peer *peer)
{
    return peer->station->service.loop;
}

/* gate.c, for any station. */

/* The ticket that a Binding request names and is signed for, and its station. A waiting ticket goes to
 * `station`. Only a ticket's own station may look at it. NULL when there is none. */
struct ticket *gate_check(struct station *station, const struct stun_message *request,
                          struct station **owner);
/* The station with the peer at an address, or NULL. */
struct station *gate_owner(struct gate *gate, uint64_t address_key);
void gate_add_address(struct gate *gate, uint64_t address_key, struct ticket *ticket);
void gate_remove_address(struct gate *gate, uint64_t address_key, const struct ticket *ticket);
/* No station finds the ticket any more. */
void gate_revoke(struct gate *gate, const struct ticket *ticket);

/* station.c */

void station_init(struct station *station, struct gate *gate, int fd);
void station_free(struct station *station);
/* For one more handshake. */
bool station_has_room(const struct station *station);
/* Has peer_serve called at the end of this pass. */
void station_stir(struct peer *peer);
/* Nothing more reaches the peer. */
void station_disown(struct peer *peer);
struct datagram *station_datagram(struct station *station, const struct route *route);

/* peer.c */

/* Takes ownership of the ticket. */
struct peer *peer_create(struct station *station, struct ticket *ticket, const struct route *route);
void peer_receive(struct peer *peer, const struct route *route, struct record_cursor datagram);
/* `records` is ready. */
void peer_secured(struct peer *peer);
/* Ends a peer that has no connection, and logs why. */
void peer_fail(struct peer *peer, const char *step, const char *problem);
/* Does all that is due, and returns when more will be. */
int64_t peer_serve(struct peer *peer);
/* Whether it has ended, and nothing refers to it. */
bool peer_is_spent(const struct peer *peer);
void peer_free(struct peer *peer);

/* handshake.c */

void handshake_begin(struct peer *peer);
void handshake_receive(struct peer *peer, struct record_cursor datagram);
/* As peer_serve. It frees the handshake of a peer that has ended, as soon as it can. */
int64_t handshake_serve(struct peer *peer);

/* peer_stream.c */

/* Opens the peer's connection if it has none, or else ends the peer. Returns whether it has one. */
bool peer_connect(struct peer *peer);
/* The channel's `deliver`. */
void peer_deliver(void *context, const uint8_t *batch, size_t length);
/* Lets the connection know what the channel has done. */
void peer_update_connection(struct peer *peer);
/* Sets the peer's share of what its station holds. */
void peer_hold(struct peer *peer, size_t bytes);

enum { LOGIN_BYTES_MAX = 4 * 1024 * 1024 };
