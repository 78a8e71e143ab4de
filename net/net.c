/* Starting and stopping the front end. */
#include "java/front.h"
#include "loop.h"

#include "shardstone/log.h"

#include <stdio.h>
#include <unistd.h>

enum { DESCRIPTORS_PER_LOOP = 4, FAILURE_BYTES = 160 };

uint64_t net_descriptors_needed(const struct net_config *config)
{
    return (uint64_t)config->max_players + PENDING_MAX + (uint64_t)config->threads * DESCRIPTORS_PER_LOOP + 1;
}

static void request_stop(struct net *net, unsigned first)
{
    for (unsigned i = first; i < net->loop_count; i++) loop_request_stop(&net->loops[i]);
}

static void free_loops(struct net *net, unsigned first)
{
    for (unsigned i = first; i < net->loop_count; i++) loop_join(&net->loops[i]);
    for (unsigned i = first; i < net->loop_count; i++) loop_free(&net->loops[i]);
    mem_free(net->loops);
}

/* The accepting loop starts last, so nobody is let in unless all of them run. */
static bool start_loops(struct net *net, const struct backend *backend, char failure[FAILURE_BYTES])
{
    net->backend = backend;
    net->loops = mem_aligned(net->loop_count, sizeof *net->loops);
    for (unsigned i = net->loop_count; i-- > 0;) {
        struct loop *loop = &net->loops[i];
        if (loop_start(loop, net)) continue;
        snprintf(failure, FAILURE_BYTES, "%s: %s", loop->failed_step, strerror(loop->failed_errno));
        request_stop(net, i + 1);
        free_loops(net, i + 1);
        return false;
    }
    return true;
}

static bool start_backend(struct net *net, enum io_backend choice)
{
    char failure[FAILURE_BYTES], uring_failure[FAILURE_BYTES];
    bool uring_failed = choice != IO_EPOLL && !start_loops(net, &uring_backend, uring_failure);
    if (uring_failed && choice == IO_URING) {
        log_error("--io uring: io_uring is unavailable (%s)", uring_failure);
        return false;
    }
    if ((uring_failed || choice == IO_EPOLL) && !start_loops(net, &epoll_backend, failure)) {
        log_error("--net-threads %u: cannot start them (%s)", net->loop_count, failure);
        return false;
    }
    if (uring_failed)
        log_warning("io_uring is unavailable (%s), so the network runs on epoll", uring_failure);
    else
        log_info("The network runs on %s", net->backend->name);
    return true;
}

static void net_free(struct net *net)
{
    close(net->listener);
    java_front_free(net->protocol);
    mem_free(net);
}

struct net *net_start(const struct net_config *config, struct realm *realm)
{
    ASSERT(config->threads >= 1 && config->threads <= NET_THREADS_MAX);
    int listener = socket_listen(config->bind, config->port);
    if (listener < 0) return NULL;

    struct net *net = mem_zeroed(1, sizeof *net);
    net->realm = realm;
    net->listener = listener;
    net->loop_count = config->threads;
    net->protocol = java_front_create(config, realm);
    if (start_backend(net, config->backend)) return net;
    net_free(net);
    return NULL;
}

void net_stop(struct net *net)
{
    request_stop(net, 0);
    /* A ring lets go of its sockets some time after it is closed; this frees the port now. */
    shutdown(net->listener, SHUT_RDWR);
    free_loops(net, 0);
    net_free(net);
}
