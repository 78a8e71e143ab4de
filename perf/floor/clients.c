#include "../common/pacer.h"
#include "floor.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

struct clients {
    VEC(int) sockets;
    bool hung_up;
};

static void on_tick(void *context, uint32_t client, int64_t late_ns)
{
    (void)late_ns;
    static const uint8_t message[FLOOR_READ_BYTES];
    struct clients *clients = context;
    if (send(clients->sockets.items[client], message, sizeof message, MSG_DONTWAIT | MSG_NOSIGNAL) < 0)
        clients->hung_up |= errno != EAGAIN;
}

static void on_readable(void *context, uint32_t client)
{
    struct clients *clients = context;
    uint8_t bytes[16 * FLOOR_WRITE_BYTES];
    ssize_t count = recv(clients->sockets.items[client], bytes, sizeof bytes, MSG_DONTWAIT);
    clients->hung_up |= count == 0 || (count < 0 && errno != EAGAIN);
}

static bool connect_client(struct clients *clients, struct pacer *pacer, const struct sockaddr_in *address)
{
    int client = socket(AF_INET, SOCK_STREAM, 0);
    if (client < 0) return false;
    VEC_PUSH(&clients->sockets, client);
    return connect(client, (const struct sockaddr *)address, sizeof *address) == 0 &&
           pacer_watch(pacer, client, clients->sockets.count - 1);
}

bool floor_run_clients(const struct sockaddr_in *address, uint32_t count)
{
    struct clients clients = { 0 };
    struct pacer pacer = {
        .client_count = count, .context = &clients, .on_tick = on_tick, .on_readable = on_readable
    };
    pacer_open(&pacer);
    bool connected = true;
    while (connected && clients.sockets.count < count) connected = connect_client(&clients, &pacer, address);
    if (!connected) perror("shardstone-floor: cannot connect");

    while (connected && !clients.hung_up) pacer_turn(&pacer);

    VEC_EACH (client, &clients.sockets) close(*client);
    VEC_FREE(&clients.sockets);
    pacer_close(&pacer);
    return connected;
}
