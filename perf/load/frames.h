/* Java Edition's framing and compression, from the client's side. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/reader.h"

enum { FRAMES_UNCOMPRESSED = -1, FRAME_HEAD_BYTES = 16 };

/* Working memory that all connections share. */
struct frames;

struct frame {
    uint32_t id;
    struct reader fields; /* While `partial`, only what lies in the packet's first FRAME_HEAD_BYTES. */
    bool partial;
    struct span deflated;
    uint32_t inflated_length;
};

enum frame_status { FRAME_TAKEN, FRAME_INCOMPLETE, FRAME_MALFORMED };

struct frames *frames_create(void);
void frames_destroy(struct frames *frames);

/* Takes the next frame off `stream`, inflating only its head. It is valid until the next call. */
enum frame_status frames_take(struct frames *frames, struct reader *stream, int32_t threshold,
                              struct frame *frame);
/* Inflates the rest of a partial frame. False when it is malformed. */
MUST_USE bool frames_inflate(struct frames *frames, struct frame *frame);
/* The first bytes of a raw deflate stream, valid until the next call. */
struct reader frames_peek_raw(struct frames *frames, struct reader deflated);
/* Appends `packet`, which is an id and fields, as a frame. */
void frames_put(struct frames *frames, struct buffer *out, int32_t threshold, const struct buffer *packet);
