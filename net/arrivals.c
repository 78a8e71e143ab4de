/* New sockets: which loop gets each, and who makes room when too many connections are pending. */
#include "loop.h"

#include "shardstone/log.h"

#include <unistd.h>

/* A login that has taken this long is probably stalled. */
enum { GUEST_PROTECTED_SECONDS = 5 };

static uint32_t load_of(const struct loop *loop)
{
    return atomic_load_explicit(&loop->load, memory_order_relaxed);
}

static struct loop *least_loaded(const struct net *net)
{
    struct loop *least = net->loops;
    for (unsigned i = 1; i < net->loop_count; i++)
        if (load_of(&net->loops[i]) < load_of(least)) least = &net->loops[i];
    return least;
}

void loop_accepted(struct loop *loop, const struct listener *listener, int fd)
{
    struct loop *owner = least_loaded(loop->net);
    atomic_fetch_add_explicit(&owner->load, 1, memory_order_relaxed);
    pthread_mutex_lock(&owner->inbox_lock);
    VEC_PUSH(&owner->arrivals, (struct arrival){ fd, listener->protocol });
    pthread_mutex_unlock(&owner->inbox_lock);
    if (owner == loop)
        loop->has_mail = true;
    else
        loop_wake(owner);
}

/* The usual cause is a lack of descriptors, which trying again at once would only spin on. */
void loop_accept_failed(struct loop *loop, struct listener *listener, int error)
{
    loop->accept_suspended = listener->suspended = true;
    if (!atomic_load_explicit(&loop->stop_requested, memory_order_relaxed) && loop_may_log_noise(loop))
        log_warning("Cannot accept connections for now: %s", strerror(error));
}

/* The oldest goes first, so a real client, which needs only moments, outruns a flood of idle ones. */
static struct connection *least_deserving(const struct loop *loop)
{
    struct connection *leaving = TAILQ_FIRST(&loop->stages[STAGE_LEAVING]);
    struct connection *guest = TAILQ_FIRST(&loop->stages[STAGE_GUEST]);
    if (leaving) return leaving;
    if (guest && loop->now_ns - guest->opened_ns >= GUEST_PROTECTED_SECONDS * NS_PER_SECOND) return guest;
    return TAILQ_FIRST(&loop->stages[STAGE_STRANGER]);
}

static bool make_room(struct loop *loop)
{
    if (loop->stopping) return false;
    if (atomic_load_explicit(&loop->net->pending, memory_order_relaxed) < PENDING_MAX) return true;
    struct connection *evicted = least_deserving(loop);
    if (loop_may_log_noise(loop))
        log_warning("%d connections are pending; closed %s", PENDING_MAX,
                    evicted ? evicted->address : "a new one");
    if (evicted) connection_abort(evicted);
    return evicted != NULL;
}

bool loop_admit(struct loop *loop)
{
    if (!make_room(loop)) return false;
    atomic_fetch_add_explicit(&loop->load, 1, memory_order_relaxed);
    return true;
}

void loop_adopt_arrivals(struct loop *loop)
{
    pthread_mutex_lock(&loop->inbox_lock);
    arrival_vec arrivals = loop->arrivals;
    loop->arrivals = (arrival_vec){ 0 };
    pthread_mutex_unlock(&loop->inbox_lock);

    VEC_EACH (arrival, &arrivals) {
        if (make_room(loop)) {
            connection_open(loop, arrival->protocol, arrival->fd);
        } else {
            close(arrival->fd);
            atomic_fetch_sub_explicit(&loop->load, 1, memory_order_relaxed);
        }
    }
    VEC_FREE(&arrivals);
}
