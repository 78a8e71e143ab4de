/* Two channels joined by a seeded link that delays, loses, repeats and reorders packets. */
#pragma once

#include "../../net/bedrock/webrtc/sctp.h"
#include "shardstone/random.h"

enum { LINK_MESSAGE_BYTES = 262144, LINK_BATCH_BYTES_MAX = 1 << 20, LINK_DELAY_MS = 10 };

struct link_end {
    struct channel *channel;
    struct sctp *sctp;
    struct link *link;
    int64_t deadline_ns;
    /* Every batch, after its length. */
    struct buffer sent, delivered;
    int batches_delivered, packets_sent, packets_to_lose;
    struct buffer last_packet;
    void (*on_batch)(struct link_end *end);
};

struct link_packet {
    struct link_end *to;
    int64_t due_ns;
    size_t length;
    uint8_t *bytes;
};

struct link {
    struct link_end server, client;
    struct random random;
    double loss, repeats;
    uint32_t jitter_ms;
    int64_t now_ns;
    VEC(struct link_packet) packets;
};

void channel_link_create(struct link *link, uint64_t seed, size_t message_bytes_max);
void channel_link_free(struct link *link);
/* Runs the handshake. */
void link_open(struct link *link);
/* A channel is flushed only after a call to it, or at the time that it asked for. */
void link_run(struct link *link, int ms);
/* Runs until everything is acknowledged, and checks that exactly what was sent has arrived. */
void link_settle(struct link *link);
/* Sends a batch of random bytes. */
void channel_link_send(struct link_end *end, size_t length);
void link_pause(struct link_end *end, bool paused);
/* Hands `end` well-formed chunks as if from its peer, and flushes it. */
void link_forge(struct link_end *end, const void *chunks, size_t length);
