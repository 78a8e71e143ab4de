/* The loop of the bots and of the floor's clients: it ticks each client every 50 ms, spread evenly over
 * that time, and reads between ticks. Both use it so that they load the serving side alike.
 *
 * It sleeps on the clock, never on its sockets. Otherwise the server's sends would pay for waking it,
 * which they do not with players on other machines. */
#pragma once

#include "shardstone/base.h"
#include "shardstone/clock.h"

enum { CLIENT_TICKS_PER_SECOND = 20 };
#define CLIENT_TICK_NS (NS_PER_SECOND / CLIENT_TICKS_PER_SECOND)

struct pacer {
    uint32_t client_count;
    void *context;
    void (*on_tick)(void *context, uint32_t client, int64_t late_ns);
    void (*on_readable)(void *context, uint32_t client);

    int epoll;
    uint32_t slot; /* The group of clients that is due next. */
    int64_t due_ns;
};

/* The caller fills in the first four fields. */
void pacer_open(struct pacer *pacer);
void pacer_close(struct pacer *pacer);
/* Watches `socket` until it is closed, and turns off Nagle's delay. False sets errno. */
MUST_USE bool pacer_watch(struct pacer *pacer, int socket, uint32_t client);
/* About a millisecond of ticking, reading and sleeping. */
void pacer_turn(struct pacer *pacer);
/* Returns early on a signal. */
void pacer_sleep_until(int64_t time_ns);
