/* What the stations share: the invitations, and who owns which address. */
#include "station.h"

#include <inttypes.h>
#include <openssl/rand.h>
#include <stdio.h>

enum { WAITING_MAX = 4096, INVITATION_SECONDS = 15, UFRAG_DIGITS = 16 };

static uint64_t secret_number(void)
{
    uint64_t number;
    ASSERT(RAND_bytes((uint8_t *)&number, sizeof number) == 1);
    return number;
}

static void stop_waiting(struct gate *gate, struct ticket *ticket)
{
    TAILQ_REMOVE(&gate->waiting, ticket, in_waiting);
    gate->waiting_count--;
}

/* Beyond the bound the oldest goes, so a real client, which needs only moments, outruns a flood of offers. */
static void expire(struct gate *gate, int64_t now_ns)
{
    for (struct ticket *ticket = TAILQ_FIRST(&gate->waiting), *next;
         ticket && (ticket->expires_ns <= now_ns || gate->waiting_count > WAITING_MAX); ticket = next) {
        next = TAILQ_NEXT(ticket, in_waiting);
        stop_waiting(gate, ticket);
        map_remove(&gate->tickets, ticket->id);
        mem_free(ticket);
    }
}

bool gate_expect(struct gate *gate, const struct invitation *invitation, struct ice_party *server)
{
    int64_t now_ns = clock_now_ns();
    struct ticket *ticket = mem_alloc(sizeof *ticket);
    *ticket = (struct ticket){ .id = secret_number(),
                               .invitation = *invitation,
                               .expires_ns = now_ns + INVITATION_SECONDS * NS_PER_SECOND };
    snprintf(ticket->password, sizeof ticket->password, "%016" PRIx64 "%016" PRIx64, secret_number(),
             secret_number());
    snprintf(server->ufrag, sizeof server->ufrag, "%0*" PRIx64, UFRAG_DIGITS, ticket->id);
    memcpy(server->password, ticket->password, sizeof ticket->password);
    memcpy(server->fingerprint, dtls_identity_fingerprint(gate->identity), FINGERPRINT_BYTES);

    pthread_mutex_lock(&gate->lock);
    bool accepted = !map_get(&gate->tickets, ticket->id);
    if (accepted) {
        map_put(&gate->tickets, ticket->id, ticket);
        TAILQ_INSERT_TAIL(&gate->waiting, ticket, in_waiting);
        gate->waiting_count++;
    }
    expire(gate, now_ns);
    pthread_mutex_unlock(&gate->lock);
    if (!accepted) mem_free(ticket);
    return accepted;
}

const struct invitation *gate_invitation(const struct connection *connection)
{
    const struct peer *peer = connection->peer;
    return &peer->ticket->invitation;
}

static struct ticket *find_ticket(const struct gate *gate, struct span username)
{
    if (username.length <= UFRAG_DIGITS || username.bytes[UFRAG_DIGITS] != ':') return NULL;
    char digits[UFRAG_DIGITS + 1] = { 0 };
    memcpy(digits, username.bytes, UFRAG_DIGITS);
    struct ticket *ticket = map_get(&gate->tickets, strtoull(digits, NULL, 16));
    struct span sender = { username.bytes + sizeof digits, username.length - sizeof digits };
    return ticket && span_equals(sender, ticket->invitation.client.ufrag) ? ticket : NULL;
}

struct ticket *gate_check(struct station *station, const struct stun_message *request, struct station **owner)
{
    struct gate *gate = station->gate;
    pthread_mutex_lock(&gate->lock);
    expire(gate, station->service.loop->now_ns);
    struct ticket *ticket = find_ticket(gate, request->username);
    if (ticket && !stun_is_signed_by(request, ticket->password)) ticket = NULL;
    if (ticket && !ticket->station && station_has_room(station)) {
        stop_waiting(gate, ticket);
        ticket->station = station;
    }
    *owner = ticket ? ticket->station : NULL;
    pthread_mutex_unlock(&gate->lock);
    return *owner ? ticket : NULL;
}

struct station *gate_owner(struct gate *gate, uint64_t address_key)
{
    pthread_mutex_lock(&gate->lock);
    const struct ticket *ticket = map_get(&gate->owners, address_key);
    struct station *owner = ticket ? ticket->station : NULL;
    pthread_mutex_unlock(&gate->lock);
    return owner;
}

void gate_add_address(struct gate *gate, uint64_t address_key, struct ticket *ticket)
{
    pthread_mutex_lock(&gate->lock);
    map_put(&gate->owners, address_key, ticket);
    pthread_mutex_unlock(&gate->lock);
}

void gate_remove_address(struct gate *gate, uint64_t address_key, const struct ticket *ticket)
{
    pthread_mutex_lock(&gate->lock);
    if (map_get(&gate->owners, address_key) == ticket) map_remove(&gate->owners, address_key);
    pthread_mutex_unlock(&gate->lock);
}

void gate_revoke(struct gate *gate, const struct ticket *ticket)
{
    pthread_mutex_lock(&gate->lock);
    map_remove(&gate->tickets, ticket->id);
    pthread_mutex_unlock(&gate->lock);
}

struct gate *gate_create(struct net *net, const struct endpoint *endpoint, const struct protocol *game)
{
    int fds[NET_THREADS_MAX];
    if (!socket_bind_udp(endpoint, fds, net->loop_count)) return NULL;
    struct gate *gate = mem_alloc(sizeof *gate);
    *gate = (struct gate){
        .game = game,
        .identity = dtls_identity_create(),
        .address_seed = secret_number(),
        .stations = mem_aligned(net->loop_count, sizeof *gate->stations),
        .station_count = net->loop_count,
    };
    pthread_mutex_init(&gate->lock, NULL);
    TAILQ_INIT(&gate->waiting);
    for (unsigned i = 0; i < gate->station_count; i++) {
        station_init(&gate->stations[i], gate, fds[i]);
        net->services[i] = &gate->stations[i].service;
    }
    return gate;
}

void gate_free(struct gate *gate)
{
    for (unsigned i = 0; i < gate->station_count; i++) station_free(&gate->stations[i]);
    expire(gate, INT64_MAX);
    map_free(&gate->tickets);
    map_free(&gate->owners);
    pthread_mutex_destroy(&gate->lock);
    dtls_identity_free(gate->identity);
    mem_free(gate->stations);
    mem_free(gate);
}
