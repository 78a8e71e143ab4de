#include "frames.h"

#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

enum { LENGTH_BYTES_MAX = 3, INFLATED_BYTES_MAX = 8 << 20 };

struct frames {
    z_stream head_inflater; /* libdeflate is faster, but cannot stop after a few bytes. */
    struct libdeflate_decompressor *inflater;
    struct libdeflate_compressor *deflater;
    uint8_t head[FRAME_HEAD_BYTES];
    struct buffer inflated, deflated;
};

struct frames *frames_create(void)
{
    struct frames *frames = mem_zeroed(1, sizeof *frames);
    int status = inflateInit(&frames->head_inflater);
    frames->inflater = libdeflate_alloc_decompressor();
    frames->deflater = libdeflate_alloc_compressor(1);
    ASSERT(status == Z_OK && frames->inflater && frames->deflater);
    return frames;
}

void frames_destroy(struct frames *frames)
{
    inflateEnd(&frames->head_inflater);
    libdeflate_free_decompressor(frames->inflater);
    libdeflate_free_compressor(frames->deflater);
    buffer_free(&frames->inflated);
    buffer_free(&frames->deflated);
    mem_free(frames);
}

static struct reader inflate_some(struct frames *frames, struct span deflated, uint32_t length,
                                  int window_bits)
{
    z_stream *stream = &frames->head_inflater;
    inflateReset2(stream, window_bits);
    stream->next_in = (const Bytef *)deflated.bytes;
    stream->avail_in = (uInt)deflated.length;
    stream->next_out = frames->head;
    stream->avail_out = length;
    int status = inflate(stream, Z_SYNC_FLUSH);
    struct reader head = reader_over(frames->head, length);
    if ((status != Z_OK && status != Z_STREAM_END) || stream->avail_out != 0) reader_fail(&head);
    return head;
}

struct reader frames_peek_raw(struct frames *frames, struct reader deflated)
{
    return inflate_some(frames, reader_span(&deflated, reader_left(&deflated)), FRAME_HEAD_BYTES, -MAX_WBITS);
}

enum frame_status frames_take(struct frames *frames, struct reader *stream, int32_t threshold,
                              struct frame *frame)
{
    struct reader rest = *stream;
    size_t length = reader_varbits(&rest, 7 * LENGTH_BYTES_MAX);
    if (rest.failed) return reader_left(stream) < LENGTH_BYTES_MAX ? FRAME_INCOMPLETE : FRAME_MALFORMED;
    if (reader_left(&rest) < length) return FRAME_INCOMPLETE;
    struct reader body = reader_over(rest.next, length);
    stream->next = body.end;

    frame->inflated_length = threshold < 0 ? 0 : reader_count(&body, INFLATED_BYTES_MAX);
    frame->partial = frame->inflated_length > 0;
    if (frame->partial) {
        frame->deflated = reader_span(&body, reader_left(&body));
        body = inflate_some(frames, frame->deflated, MIN(frame->inflated_length, (uint32_t)FRAME_HEAD_BYTES),
                            MAX_WBITS);
    }
    frame->id = reader_varint(&body);
    frame->fields = body;
    return body.failed ? FRAME_MALFORMED : FRAME_TAKEN;
}

bool frames_inflate(struct frames *frames, struct frame *frame)
{
    if (!frame->partial) return true;
    uint8_t *out = buffer_reserve(&frames->inflated, frame->inflated_length);
    if (libdeflate_zlib_decompress(frames->inflater, frame->deflated.bytes, frame->deflated.length, out,
                                   frame->inflated_length, NULL) != LIBDEFLATE_SUCCESS)
        return false;
    frame->fields = reader_over(out, frame->inflated_length);
    frame->id = reader_varint(&frame->fields);
    frame->partial = false;
    return true;
}

static void put_deflated(struct frames *frames, struct buffer *out, const struct buffer *packet)
{
    size_t room = libdeflate_zlib_compress_bound(frames->deflater, packet->length);
    uint8_t *body = buffer_reserve(&frames->deflated, VARINT_BYTES_MAX + room);
    size_t length = varint_put(body, packet->length);
    length += libdeflate_zlib_compress(frames->deflater, packet->bytes, packet->length, body + length, room);
    buffer_varlong(out, length);
    buffer_append(out, body, length);
}

void frames_put(struct frames *frames, struct buffer *out, int32_t threshold, const struct buffer *packet)
{
    bool compressing = threshold >= 0;
    if (compressing && packet->length >= (size_t)threshold) {
        put_deflated(frames, out, packet);
        return;
    }
    buffer_varlong(out, packet->length + compressing);
    if (compressing) buffer_varint(out, 0);
    buffer_append(out, packet->bytes, packet->length);
}
