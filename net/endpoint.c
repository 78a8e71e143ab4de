/* Numeric addresses, from text and from sockets. */
#include "connection.h"

#include "shardstone/net.h"

#include <arpa/inet.h>

static bool parse_port(const char *text, uint16_t *port)
{
    unsigned long number = strtoul(text, NULL, 10);
    *port = (uint16_t)number;
    return !text[strspn(text, "0123456789")] && number >= 1 && number <= UINT16_MAX;
}

static bool set_v4(struct net_endpoint *endpoint, struct in_addr address)
{
    return address.s_addr != INADDR_ANY &&
           inet_ntop(AF_INET, &address, endpoint->host, sizeof endpoint->host);
}

static bool set_v6(struct net_endpoint *endpoint, const struct in6_addr *address)
{
    if (IN6_IS_ADDR_V4MAPPED(address)) return set_v4(endpoint, (struct in_addr){ address->s6_addr32[3] });
    return !IN6_IS_ADDR_UNSPECIFIED(address) &&
           inet_ntop(AF_INET6, address, endpoint->host, sizeof endpoint->host);
}

static bool parse_host(struct net_endpoint *endpoint, int family, const char *text, size_t length)
{
    char host[INET6_ADDRSTRLEN] = "";
    if (length >= sizeof host) return false;
    memcpy(host, text, length);
    struct in_addr v4;
    struct in6_addr v6;
    if (family == AF_INET) return inet_pton(family, host, &v4) == 1 && set_v4(endpoint, v4);
    return inet_pton(family, host, &v6) == 1 && set_v6(endpoint, &v6);
}

bool net_endpoint_parse(const char *text, struct net_endpoint *endpoint)
{
    *endpoint = (struct net_endpoint){ 0 };
    if (parse_host(endpoint, AF_INET6, text, strlen(text))) return true;
    bool bracketed = *text == '[';
    text += bracketed;
    size_t length = strcspn(text, bracketed ? "]" : ":");
    if (bracketed && !text[length]) return false;
    const char *rest = text + length + bracketed;
    return parse_host(endpoint, bracketed ? AF_INET6 : AF_INET, text, length) &&
           (!*rest || (*rest == ':' && parse_port(rest + 1, &endpoint->port)));
}

bool connection_local_endpoint(const struct connection *connection, struct net_endpoint *endpoint)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } local = { .v6 = { 0 } };
    socklen_t length = sizeof local;
    if (getsockname(connection->fd, &local.any, &length) != 0) return false;
    bool is_v4 = local.any.sa_family == AF_INET;
    endpoint->port = ntohs(is_v4 ? local.v4.sin_port : local.v6.sin6_port);
    return is_v4 ? set_v4(endpoint, local.v4.sin_addr) : set_v6(endpoint, &local.v6.sin6_addr);
}
