#include "wire.h"

#include "../../deflate.h"

#include "shardstone/text.h"

enum { COMPRESSION_DEFLATE = 0, REPLACEMENT = 0xfffd };

struct buffer *bedrock_begin(struct bedrock_writer *writer, enum bedrock_packet name)
{
    ASSERT(writer->version->packets[name] >= 0);
    writer->start = writer->out->length;
    buffer_u8(writer->out, 0);
    buffer_varint(writer->out, (uint32_t)writer->version->packets[name]);
    return writer->out;
}

/* One byte was left for the length, which is enough for the packets that matter to speed. */
static void prefix_length(struct buffer *out, size_t start)
{
    uint8_t prefix[VARLONG_BYTES_MAX];
    size_t length = out->length - start - 1, prefix_length = varint_put(prefix, length);
    if (prefix_length > 1) {
        buffer_reserve(out, prefix_length);
        memmove(out->bytes + start + prefix_length, out->bytes + start + 1, length);
        out->length += prefix_length - 1;
    }
    memcpy(out->bytes + start, prefix, prefix_length);
}

void bedrock_end_sized(struct buffer *out, size_t start)
{
    prefix_length(out, start);
}

void bedrock_end(struct bedrock_writer *writer)
{
    prefix_length(writer->out, writer->start);
}

void bedrock_compress(struct bedrock_writer *writer, size_t from)
{
    struct buffer *out = writer->out, packed = { 0 };
    size_t length = out->length - from, room = libdeflate_deflate_compress_bound(thread_compressor(), length);
    packed.length = libdeflate_deflate_compress(thread_compressor(), out->bytes + from, length,
                                                buffer_reserve(&packed, room), room);
    out->length = from;
    buffer_u8(out, 0);
    bedrock_write_le(out, packed.length + 1, sizeof(uint32_t));
    buffer_u8(out, COMPRESSION_DEFLATE);
    buffer_append(out, packed.bytes, packed.length);
    buffer_free(&packed);
}

void bedrock_write_text(struct buffer *out, const char *text)
{
    bedrock_write_marked_text(out, "", text);
}

void bedrock_write_marked_text(struct buffer *out, const char *markup, const char *text)
{
    size_t start = bedrock_begin_sized(out);
    buffer_append(out, markup, strlen(markup));
    for (const char *end = text + strlen(text); text < end;) {
        int32_t point = text_next(&text, end);
        text_append_code_point(out,
                               point == TEXT_INVALID || point == TEXT_FORMATTING_MARK ? REPLACEMENT : point);
    }
    prefix_length(out, start);
}
