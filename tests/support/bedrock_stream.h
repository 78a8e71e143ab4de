/* Encodes events for Bedrock Edition, and reads the packets back through any ready batches. */
#pragma once

#include "../../net/bedrock/game/wire.h"

struct bedrock_stream {
    struct buffer sent, packets; /* As encoded; and inflated. */
    struct reader next;
    unsigned batches;
};

/* Forgets what the stream held. */
void bedrock_stream_encode(struct bedrock_stream *stream, bedrock_encoder *const *encoders,
                           struct event event);
/* The name of the next packet, or NOT_FOUND after the last. */
int bedrock_stream_next(struct bedrock_stream *stream, struct reader *fields);
void bedrock_stream_free(struct bedrock_stream *stream);
