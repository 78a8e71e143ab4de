#include "bedrock_stream.h"

#include "../../net/deflate.h"

enum { INFLATED_BYTES_MAX = 1 << 20 };

static void inflate_batch(struct buffer *out, struct reader *in)
{
    struct span batch = reader_span(in, bedrock_read_le(in, sizeof(uint32_t)));
    ASSERT(!in->failed && batch.length > 1 && batch.bytes[0] == 0);
    size_t length;
    enum libdeflate_result result =
        libdeflate_deflate_decompress(thread_decompressor(), batch.bytes + 1, batch.length - 1,
                                      buffer_reserve(out, INFLATED_BYTES_MAX), INFLATED_BYTES_MAX, &length);
    ASSERT(result == LIBDEFLATE_SUCCESS);
    out->length += length;
}

void bedrock_stream_encode(struct bedrock_stream *stream, bedrock_encoder *const *encoders,
                           struct event event)
{
    stream->sent.length = stream->packets.length = stream->batches = 0;
    buffer_reserve(&stream->sent, 1);
    buffer_reserve(&stream->packets, 1);
    encoders[event.kind](&(struct bedrock_writer){ &stream->sent, .version = &bedrock_1_26_60 }, &event);
    for (struct reader in = reader_over(stream->sent.bytes, stream->sent.length); !reader_finished(&in);) {
        uint32_t length = reader_varint(&in);
        struct span packet = reader_span(&in, length);
        ASSERT(!in.failed);
        if (length) {
            buffer_varint(&stream->packets, length);
            buffer_append(&stream->packets, packet.bytes, length);
        } else {
            inflate_batch(&stream->packets, &in);
            stream->batches++;
        }
    }
    stream->next = reader_over(stream->packets.bytes, stream->packets.length);
}

int bedrock_stream_next(struct bedrock_stream *stream, struct reader *fields)
{
    if (reader_finished(&stream->next)) return NOT_FOUND;
    struct span packet = reader_span(&stream->next, reader_varint(&stream->next));
    *fields = reader_over(packet.bytes, packet.length);
    return bedrock_packet_find(&bedrock_1_26_60, reader_varint(fields));
}

void bedrock_stream_free(struct bedrock_stream *stream)
{
    buffer_free(&stream->sent);
    buffer_free(&stream->packets);
}
