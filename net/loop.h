/* A loop is one net thread with its connections. The first loop also accepts, and gives each new socket to
 * the loop that has the fewest. */
#pragma once

#include "backend.h"
#include "connection.h"
#include "socket.h"

#include "shardstone/clock.h"
#include "shardstone/net.h"

#include <pthread.h>
#include <semaphore.h>

/* Connections that are not players, over all loops. */
enum { PENDING_MAX = 4096 };

/* Fixed while the loops run, but for `pending`. */
struct net {
    struct realm *realm;
    struct protocol *protocol;
    const struct backend *backend;
    int listener;
    struct loop *loops;
    unsigned loop_count;
    _Atomic uint32_t pending;
};

TAILQ_HEAD(connection_list, connection);
typedef VEC(struct connection *) connection_vec;
typedef VEC(int) socket_vec;

struct loop {
    /* Any thread. A waker's release of `woken` publishes all of these to the loop's acquire. */
    struct outlet outlet;
    _Atomic bool woken, stop_requested;
    _Atomic uint32_t load; /* Its connections, with those in `arrivals`. */
    pthread_mutex_t arrivals_lock;
    socket_vec arrivals;
    int wake_fd;

    /* The starter's. `started` publishes the outcome of opening the backend. */
    pthread_t thread;
    sem_t started;
    const char *failed_step;
    int failed_errno;

    /* The thread's own. */
    alignas(CACHE_LINE) struct net *net;
    void *io;
    int64_t now_ns, next_check_ns, next_resume_ns;
    struct connection_list stages[STAGE_COUNT]; /* Each from the oldest. */
    connection_vec unflushed, paused;
    bool has_mail, accept_suspended, stopping;
    struct meter noise_meter;
    uint64_t noise_omitted;
};

/* `loop` is zeroed. False, with `failed_step` and `failed_errno` set and nothing to free, when it cannot run.
 */
MUST_USE bool loop_start(struct loop *loop, struct net *net);
/* Stopping takes three steps, each done for all loops before the next, since they hand sockets to each other.
 */
void loop_request_stop(struct loop *loop);
void loop_join(struct loop *loop);
void loop_free(struct loop *loop);
/* Any thread. */
void loop_wake(struct loop *loop);

/* Whether to log one more line about clients that are not players. Anyone can cause those, so they are
 * rationed. */
bool loop_may_log_noise(struct loop *loop);
void loop_adopt_arrivals(struct loop *loop);

/* For backends. */
void loop_accepted(struct loop *loop, int fd);
/* Accepting has ended. The loop starts it again. */
void loop_accept_failed(struct loop *loop, int error);
/* `wake_fd` is readable. */
void loop_woken(struct loop *loop);
