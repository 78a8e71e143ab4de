#include "channel_link.h"

#include <criterion/criterion.h>

static void transmit(void *context, const uint8_t *packet, size_t length)
{
    struct link_end *end = context;
    struct link *link = end->link;
    ASSERT(length <= CHANNEL_PACKET_BYTES);
    end->packets_sent++;
    end->last_packet.length = 0;
    buffer_append(&end->last_packet, packet, length);
    if (end->packets_to_lose > 0) {
        end->packets_to_lose--;
        return;
    }
    if (random_unit(&link->random) < link->loss) return;
    do {
        int64_t delay_ms = LINK_DELAY_MS + random_below(&link->random, link->jitter_ms + 1);
        struct link_end *to = end == &link->server ? &link->client : &link->server;
        VEC_PUSH(&link->packets, (struct link_packet){ to, link->now_ns + delay_ms * SCTP_MS, length,
                                                       mem_copy(packet, length) });
    } while (random_unit(&link->random) < link->repeats);
}

static void deliver(void *context, const uint8_t *batch, size_t length)
{
    struct link_end *end = context;
    buffer_u32(&end->delivered, (uint32_t)length);
    buffer_append(&end->delivered, batch, length);
    end->batches_delivered++;
    if (end->on_batch) end->on_batch(end);
}

void channel_link_create(struct link *link, uint64_t seed, size_t message_bytes_max)
{
    *link = (struct link){ .random = { seed } };
    for (enum channel_role role = CHANNEL_SERVER; role <= CHANNEL_CLIENT; role++) {
        struct link_end *end = role == CHANNEL_SERVER ? &link->server : &link->client;
        struct channel_config config = {
            role, random_next(&link->random), message_bytes_max, LINK_BATCH_BYTES_MAX, end, transmit, deliver
        };
        end->link = link;
        end->channel = channel_create(&config);
        end->sctp = channel_sctp(end->channel);
    }
}

static void free_end(struct link_end *end)
{
    channel_free(end->channel);
    buffer_free(&end->sent);
    buffer_free(&end->delivered);
    buffer_free(&end->last_packet);
}

void channel_link_free(struct link *link)
{
    free_end(&link->server);
    free_end(&link->client);
    VEC_EACH (packet, &link->packets) mem_free(packet->bytes);
    VEC_FREE(&link->packets);
}

static void flush_if_due(struct link_end *end)
{
    if (end->link->now_ns >= end->deadline_ns)
        end->deadline_ns = channel_flush(end->channel, end->link->now_ns);
}

static void carry_packets(struct link *link)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < link->packets.count; i++) {
        struct link_packet packet = link->packets.items[i];
        if (packet.due_ns > link->now_ns) {
            link->packets.items[kept++] = packet;
            continue;
        }
        channel_receive(packet.to->channel, packet.bytes, packet.length, link->now_ns);
        packet.to->deadline_ns = 0;
        mem_free(packet.bytes);
    }
    link->packets.count = kept;
}

void link_run(struct link *link, int ms)
{
    for (; ms > 0; ms--) {
        carry_packets(link);
        flush_if_due(&link->server);
        flush_if_due(&link->client);
        link->now_ns += SCTP_MS;
    }
}

static bool is_open(const struct link *link)
{
    return channel_state(link->server.channel) == CHANNEL_OPEN &&
           channel_state(link->client.channel) == CHANNEL_OPEN;
}

void link_open(struct link *link)
{
    for (int ms = 0; ms < 60000 && !is_open(link); ms++) link_run(link, 1);
    link_settle(link);
}

static void check_arrival(const struct buffer *sent, const struct buffer *delivered)
{
    cr_assert_eq(delivered->length, sent->length);
    cr_assert(sent->length == 0 || memcmp(sent->bytes, delivered->bytes, sent->length) == 0);
}

void link_settle(struct link *link)
{
    for (int ms = 0; ms < 600000 && is_open(link); ms++) {
        if (channel_unacknowledged(link->server.channel) + channel_unacknowledged(link->client.channel) == 0)
            break;
        link_run(link, 1);
    }
    cr_assert(is_open(link));
    check_arrival(&link->server.sent, &link->client.delivered);
    check_arrival(&link->client.sent, &link->server.delivered);
}

void channel_link_send(struct link_end *end, size_t length)
{
    buffer_u32(&end->sent, (uint32_t)length);
    uint8_t *batch = buffer_reserve(&end->sent, length);
    end->sent.length += length;
    for (size_t i = 0; i < length; i++) batch[i] = (uint8_t)random_next(&end->link->random);
    size_t head = random_below(&end->link->random, (uint32_t)length + 1);
    channel_send(end->channel, batch, head, batch + head, length - head);
    end->deadline_ns = 0;
}

void link_pause(struct link_end *end, bool paused)
{
    channel_pause(end->channel, paused);
    end->deadline_ns = 0;
}

void link_forge(struct link_end *end, const void *chunks, size_t length)
{
    uint8_t *packet = mem_zeroed(1, SCTP_HEADER_BYTES + length);
    sctp_put32(packet + SCTP_TAG_OFFSET, end->sctp->tag);
    memcpy(packet + SCTP_HEADER_BYTES, chunks, length);
    sctp_seal(packet, SCTP_HEADER_BYTES + length);
    channel_receive(end->channel, packet, SCTP_HEADER_BYTES + length, end->link->now_ns);
    mem_free(packet);
    end->last_packet.length = 0;
    end->deadline_ns = channel_flush(end->channel, end->link->now_ns);
}
