/* Between batches and the stream of packets that gate.h describes. A `bare` batch has no compression byte. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/reader.h"

enum { BATCH_DEFLATE = 0, BATCH_SNAPPY = 1, BATCH_PLAIN = 255 };
enum { BATCH_PACKETS_IN_MAX = 812, BATCH_PACKETS_OUT_MAX = 500 };

/* `head`, then `body`. */
struct batch {
    uint8_t head;
    size_t head_length;
    const uint8_t *body;
    size_t body_length;
};

/* Finds the packets, which may take `most` bytes, in the batch or inflated into `room`. Returns what is
 * wrong, or NULL. */
MUST_USE const char *batch_unpack(struct span batch, bool bare, size_t most, struct buffer *room,
                                  struct span *packets);
/* Makes a batch of the beginning of `stream`, which holds only whole packets and ready batches. Returns how
 * many bytes it stands for. It points into `stream` or `room`. */
size_t batch_pack(struct span stream, bool bare, struct buffer *room, struct batch *batch);
