/* The bytes that wait for one socket. They stay where they were made: the kernel reads them in place. */
#pragma once

#include "shardstone/base.h"

#include <sys/uio.h>

struct piece {
    const uint8_t *bytes;
    size_t length;
    void *memory;    /* Freed once the bytes are sent; NULL when they are shared. */
    bool from_realm; /* Counted in the link's queued_bytes. */
};

/* All zeros is empty. */
struct send_queue {
    VEC(struct piece) pieces;
    size_t length;
};

void send_queue_push(struct send_queue *queue, struct piece piece);
/* Describes the first pieces, at most `most`. Returns how many. */
size_t send_queue_peek(const struct send_queue *queue, struct iovec *parts, size_t most);
/* Removes the first `length` bytes. Returns how many of them came from the realm. */
size_t send_queue_consume(struct send_queue *queue, size_t length);
void send_queue_free(struct send_queue *queue);
