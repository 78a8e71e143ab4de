#include "udp.h"

#include <errno.h>

struct envelope {
    struct iovec part;
    alignas(struct cmsghdr) uint8_t control[CMSG_SPACE(sizeof(struct in6_pktinfo))];
};

static struct msghdr describe(struct datagram *datagram, size_t length, struct envelope *envelope)
{
    *envelope = (struct envelope){ .part = { datagram->bytes, length } };
    return (struct msghdr){ .msg_name = &datagram->route.remote,
                            .msg_namelen = sizeof datagram->route.remote,
                            .msg_iov = &envelope->part,
                            .msg_iovlen = 1,
                            .msg_control = envelope->control,
                            .msg_controllen = sizeof envelope->control };
}

static void read_local_address(const struct msghdr *message, struct route *route)
{
    const struct cmsghdr *control = CMSG_FIRSTHDR(message);
    if (!control) return;
    const void *data = CMSG_DATA(control);
    if (control->cmsg_level == IPPROTO_IP && control->cmsg_type == IP_PKTINFO)
        route->local.v4 = ((const struct in_pktinfo *)data)->ipi_spec_dst;
    else if (control->cmsg_level == IPPROTO_IPV6 && control->cmsg_type == IPV6_PKTINFO)
        route->local.v6 = ((const struct in6_pktinfo *)data)->ipi6_addr;
}

static void set_control(struct msghdr *message, int level, int type, const void *data, size_t size)
{
    struct cmsghdr *control = message->msg_control;
    *control = (struct cmsghdr){ .cmsg_len = CMSG_LEN(size), .cmsg_level = level, .cmsg_type = type };
    memcpy(CMSG_DATA(control), data, size);
    message->msg_controllen = CMSG_SPACE(size);
}

static void write_local_address(struct msghdr *message, const struct route *route)
{
    if (IN6_IS_ADDR_UNSPECIFIED(&route->local.v6)) {
        message->msg_controllen = 0;
    } else if (route->remote.any.sa_family == AF_INET) {
        struct in_pktinfo info = { .ipi_spec_dst = route->local.v4 };
        set_control(message, IPPROTO_IP, IP_PKTINFO, &info, sizeof info);
    } else {
        struct in6_pktinfo info = { .ipi6_addr = route->local.v6 };
        set_control(message, IPPROTO_IPV6, IPV6_PKTINFO, &info, sizeof info);
    }
}

void udp_receive(int fd, struct udp_batch *batch)
{
    struct mmsghdr messages[UDP_BATCH];
    struct envelope envelopes[UDP_BATCH];
    for (unsigned i = 0; i < UDP_BATCH; i++) {
        memset(&batch->datagrams[i].route, 0, sizeof(struct route));
        messages[i].msg_hdr = describe(&batch->datagrams[i], DATAGRAM_BYTES, &envelopes[i]);
    }
    int count = recvmmsg(fd, messages, UDP_BATCH, MSG_DONTWAIT, NULL);
    batch->count = (unsigned)MAX(count, 0);
    for (unsigned i = 0; i < batch->count; i++) {
        batch->datagrams[i].length = messages[i].msg_hdr.msg_flags & MSG_TRUNC ? 0 : messages[i].msg_len;
        read_local_address(&messages[i].msg_hdr, &batch->datagrams[i].route);
    }
}

struct datagram *udp_add(int fd, struct udp_batch *batch, const struct route *route)
{
    if (batch->count == UDP_BATCH) udp_send(fd, batch);
    struct datagram *datagram = &batch->datagrams[batch->count++];
    datagram->route = *route;
    return datagram;
}

void udp_send(int fd, struct udp_batch *batch)
{
    struct mmsghdr messages[UDP_BATCH];
    struct envelope envelopes[UDP_BATCH];
    for (unsigned i = 0; i < batch->count; i++) {
        struct datagram *datagram = &batch->datagrams[i];
        messages[i].msg_hdr = describe(datagram, datagram->length, &envelopes[i]);
        write_local_address(&messages[i].msg_hdr, &datagram->route);
    }
    for (unsigned done = 0; done < batch->count;) {
        int sent = sendmmsg(fd, messages + done, batch->count - done, MSG_DONTWAIT);
        if (sent < 0 && errno == EAGAIN) break;
        done += (unsigned)MAX(sent, 1);
    }
    batch->count = 0;
}
