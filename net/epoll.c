/* The epoll backend, for kernels and containers without io_uring. It is level-triggered, and reads each
 * socket once in a pass. */
#include "loop.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <unistd.h>

enum { EVENTS_MAX = 4096, ACCEPTS_PER_PASS = 256, RECEIVE_BYTES = 16 * 1024 };

/* An event's pointer is its connection, a listener, the service, or the address of the loop's `wake_fd`. */
struct poller {
    int fd;
    struct epoll_event events[EVENTS_MAX];
    uint8_t received[RECEIVE_BYTES];
};

static bool control(const struct loop *loop, int operation, int fd, uint32_t events, void *owner)
{
    const struct poller *poller = loop->io;
    return epoll_ctl(poller->fd, operation, fd, &(struct epoll_event){ events, { .ptr = owner } }) == 0;
}

static void poller_accept(struct loop *loop, struct listener *listener)
{
    if (fcntl(listener->fd, F_SETFL, O_NONBLOCK) != 0 ||
        !control(loop, EPOLL_CTL_ADD, listener->fd, EPOLLIN, listener))
        loop_accept_failed(loop, listener, errno);
}

/* Errors are reported whether asked for or not. Naming them keeps `watched_events` from being 0 once added.
 */
static void poller_watch(struct connection *connection)
{
    uint32_t events =
        EPOLLERR | (connection->wants_input ? EPOLLIN : 0) | (connection->sending ? EPOLLOUT : 0);
    if (events == connection->watched_events || connection->stage == STAGE_GONE) return;
    int operation = connection->watched_events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    connection->watched_events = events;
    if (!control(connection->loop, operation, connection->fd, events, connection))
        connection_abort(connection);
}

static void poller_send(struct connection *connection)
{
    ssize_t sent = sendmsg(connection->fd, &connection->message, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
        connection_sent(connection, (size_t)sent);
    } else if (errno == EAGAIN || errno == EINTR) {
        connection->sending = true;
        poller_watch(connection);
    } else {
        connection_abort(connection);
    }
}

static void poller_forget(struct connection *connection)
{
    connection->sending = false;
    control(connection->loop, EPOLL_CTL_DEL, connection->fd, 0, NULL);
}

static void accept_some(struct loop *loop, struct listener *listener)
{
    for (int i = 0; i < ACCEPTS_PER_PASS; i++) {
        int fd = accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC);
        if (fd >= 0) {
            loop_accepted(loop, listener, fd);
        } else if (errno == EAGAIN) {
            return;
        } else if (errno != ECONNABORTED && errno != EINTR) {
            loop_accept_failed(loop, listener, errno);
            control(loop, EPOLL_CTL_DEL, listener->fd, 0, NULL);
            return;
        }
    }
}

static void receive(struct connection *connection)
{
    struct poller *poller = connection->loop->io;
    ssize_t length = recv(connection->fd, poller->received, sizeof poller->received, MSG_DONTWAIT);
    if (length > 0)
        connection_received(connection, poller->received, (size_t)length);
    else if (length == 0 || (errno != EAGAIN && errno != EINTR))
        connection_input_ended(connection);
}

static void serve(struct connection *connection, uint32_t events)
{
    bool broken = events & (EPOLLERR | EPOLLHUP);
    if (connection->wants_input && (broken || events & EPOLLIN))
        receive(connection);
    else if (broken)
        connection_abort(connection);

    if (events & EPOLLOUT && connection->sending) {
        connection->sending = false;
        poller_watch(connection);
        connection_sent(connection, 0);
    }
}

static bool is_listener(const struct net *net, const void *owner)
{
    for (unsigned i = 0; i < net->listener_count; i++)
        if (owner == &net->listeners[i]) return true;
    return false;
}

static unsigned poller_poll(struct loop *loop, int64_t timeout_ns)
{
    struct poller *poller = loop->io;
    int timeout_ms = timeout_ns == WAIT_FOREVER ? -1 : (int)((timeout_ns + NS_PER_MS - 1) / NS_PER_MS);
    int count = epoll_wait(poller->fd, poller->events, EVENTS_MAX, timeout_ms);
    ASSERT(count >= 0 || errno == EINTR);
    loop->now_ns = clock_now_ns();

    for (int i = 0; i < count; i++) {
        void *owner = poller->events[i].data.ptr;
        if (owner == &loop->wake_fd)
            loop_woken(loop);
        else if (owner == loop->service)
            loop->service->readable(owner);
        else if (is_listener(loop->net, owner))
            accept_some(loop, owner);
        else
            serve(owner, poller->events[i].events);
    }
    return (unsigned)MAX(count, 0);
}

static void poller_close(struct loop *loop)
{
    struct poller *poller = loop->io;
    close(poller->fd);
    mem_free(poller);
}

static const char *poller_open(struct loop *loop)
{
    int fd = epoll_create1(EPOLL_CLOEXEC);
    if (fd < 0) return "epoll_create1";
    struct poller *poller = loop->io = mem_alloc(sizeof *poller);
    poller->fd = fd;
    if (control(loop, EPOLL_CTL_ADD, loop->wake_fd, EPOLLIN, &loop->wake_fd) &&
        (!loop->service || control(loop, EPOLL_CTL_ADD, loop->service->fd, EPOLLIN, loop->service)))
        return NULL;
    int error = errno;
    poller_close(loop);
    errno = error;
    return "epoll_ctl";
}

const struct backend epoll_backend = {
    .name = "epoll",
    .open = poller_open,
    .close = poller_close,
    .accept = poller_accept,
    .carrier = { .watch = poller_watch,
                 .send = poller_send,
                 .finish = connection_shut_down,
                 .forget = poller_forget },
    .poll = poller_poll,
};
