/* NetherNet's reliable data channel, over the project's own SCTP: whole batches in order, in both directions.
 * It has no socket, thread or clock. One thread at a time may call it. */
#pragma once

#include "shardstone/base.h"

/* An SCTP packet that fits a 1,200-byte datagram inside a DTLS record. */
enum { CHANNEL_PACKET_BYTES = 1160 };

#define CHANNEL_NO_DEADLINE INT64_MAX

enum channel_role {
    CHANNEL_SERVER, /* Answers the peer's INIT and its opening of the channels. */
    CHANNEL_CLIENT, /* Does both, as the game does. */
};

enum channel_state { CHANNEL_OPENING, CHANNEL_OPEN, CHANNEL_CLOSED };

struct channel_config {
    enum channel_role role;
    uint64_t secret;          /* Random: seeds tags, sequence numbers and the cookie. */
    size_t message_bytes_max; /* The peer's max-message-size. */
    size_t batch_bytes_max;   /* A longer batch from the peer closes the channel. */
    void *context;
    /* One packet of at most CHANNEL_PACKET_BYTES, borrowed for the call. Only channel_flush and channel_abort
     * transmit. */
    void (*transmit)(void *context, const uint8_t *packet, size_t length);
    /* One batch, borrowed for the call, which may send, pause or abort but not free. */
    void (*deliver)(void *context, const uint8_t *batch, size_t length);
};

struct channel;

struct channel *channel_create(const struct channel_config *config);
void channel_free(struct channel *channel);
enum channel_state channel_state(const struct channel *channel);
/* Why it closed; NULL when the peer closed it in the ordinary way. */
const char *channel_failure(const struct channel *channel);

/* Any bytes at all. Call channel_flush some time after. */
void channel_receive(struct channel *channel, const uint8_t *packet, size_t length, int64_t now_ns);
/* While paused nothing is delivered, and the receive window closes, so that nothing is lost. Resuming
 * delivers what was held. */
void channel_pause(struct channel *channel, bool paused);
/* Queues one batch, made of `head` and then `body`, once the channel is open. The caller bounds the queue. */
void channel_send(struct channel *channel, const uint8_t *head, size_t head_length, const uint8_t *body,
                  size_t body_length);
/* Bytes that the peer has not acknowledged, sent or not. */
size_t channel_unacknowledged(const struct channel *channel);
/* Bytes of a batch that is not whole yet. */
size_t channel_unfinished(const struct channel *channel);
/* Transmits what the windows and timers allow, and returns when it must next be called. An acknowledgement
 * waits up to 100 ms for data to ride on, unless the peer needs it sooner. */
int64_t channel_flush(struct channel *channel, int64_t now_ns);
void channel_abort(struct channel *channel);
