#include "socket.h"

#include "shardstone/log.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <unistd.h>

enum {
    ACCEPT_BACKLOG = 8192,
    /* The kernel takes no more than this beyond what is in flight, so a slow reader shows in our own queue.
     */
    KERNEL_UNSENT_BYTES = 128 * 1024,
    KERNEL_RECEIVED_BYTES = 64 * 1024,
};

static bool set_option(int fd, int level, int option, int value)
{
    return setsockopt(fd, level, option, &value, sizeof value) == 0;
}

/* Accepted sockets inherit these. Without SO_REUSEPORT a second server cannot share the port by accident. */
static bool set_options(int fd, int family)
{
    return set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1) &&
           set_option(fd, SOL_SOCKET, SO_RCVBUF, KERNEL_RECEIVED_BYTES) &&
           set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1) &&
           (set_option(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, KERNEL_UNSENT_BYTES) || errno == ENOPROTOOPT) &&
           (family != AF_INET6 || set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0));
}

/* Returns the socket, or a negative errno: -EINVAL when `address` is not one. */
static int listen_at(const char *address, uint16_t port)
{
    char service[sizeof "65535"];
    snprintf(service, sizeof service, "%u", port);
    struct addrinfo hints = { .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM },
                    *found;
    if (getaddrinfo(address, service, &hints, &found) != 0) return -EINVAL;

    int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool listening = fd >= 0 && set_options(fd, found->ai_family) &&
                     bind(fd, found->ai_addr, found->ai_addrlen) == 0 && listen(fd, ACCEPT_BACKLOG) == 0;
    int result = listening ? fd : -errno;
    if (!listening && fd >= 0) close(fd);
    freeaddrinfo(found);
    return result;
}

int socket_listen(const char *address, uint16_t port)
{
    int fd = listen_at(address ? address : "::", port);
    if (!address && (fd == -EAFNOSUPPORT || fd == -EADDRNOTAVAIL)) fd = listen_at("0.0.0.0", port);
    if (fd >= 0) return fd;

    if (address && fd == -EINVAL)
        log_error("--bind %s: not an IPv4 or IPv6 address", address);
    else if (address && (fd == -EADDRNOTAVAIL || fd == -EAFNOSUPPORT))
        log_error("--bind %s: cannot listen there: %s", address, strerror(-fd));
    else
        log_error("--port %u: cannot listen: %s", port, strerror(-fd));
    return -1;
}

void socket_describe_peer(int fd, char *out, size_t size)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } peer = { .v6 = { 0 } };
    socklen_t length = sizeof peer;
    char host[INET6_ADDRSTRLEN];
    if (getpeername(fd, &peer.any, &length) != 0) {
        snprintf(out, size, "address unknown");
    } else if (peer.any.sa_family == AF_INET) {
        inet_ntop(AF_INET, &peer.v4.sin_addr, host, sizeof host);
        snprintf(out, size, "%s:%u", host, ntohs(peer.v4.sin_port));
    } else if (IN6_IS_ADDR_V4MAPPED(&peer.v6.sin6_addr)) {
        inet_ntop(AF_INET, &peer.v6.sin6_addr.s6_addr32[3], host, sizeof host);
        snprintf(out, size, "%s:%u", host, ntohs(peer.v6.sin6_port));
    } else {
        inet_ntop(AF_INET6, &peer.v6.sin6_addr, host, sizeof host);
        snprintf(out, size, "[%s]:%u", host, ntohs(peer.v6.sin6_port));
    }
}
