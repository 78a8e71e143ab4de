/* A cursor over untrusted bytes. A failed read returns zero and is remembered, so a decoder
 * reads straight through and checks once. Numbers are big-endian. */
#pragma once

#include "shardstone/base.h"

struct reader {
    const uint8_t *next, *end;
    bool failed;
};

/* Borrowed from the reader's input, and not NUL-terminated. */
struct span {
    const char *bytes;
    size_t length;
};

static inline bool span_equals(struct span span, const char *text)
{
    return span.length == strlen(text) && memcmp(span.bytes, text, span.length) == 0;
}

static inline struct reader reader_over(const void *bytes, size_t length)
{
    return (struct reader){ .next = bytes, .end = (const uint8_t *)bytes + length };
}

static inline size_t reader_left(const struct reader *in)
{
    return (size_t)(in->end - in->next);
}

/* Every byte was read, and nothing more. */
static inline bool reader_finished(const struct reader *in)
{
    return !in->failed && in->next == in->end;
}

static inline void reader_fail(struct reader *in)
{
    in->failed = true;
    in->next = in->end;
}

static inline struct span reader_span(struct reader *in, size_t length)
{
    if (reader_left(in) < length) {
        reader_fail(in);
        return (struct span){ "", 0 };
    }
    in->next += length;
    return (struct span){ (const char *)in->next - length, length };
}

static inline uint64_t reader_unsigned(struct reader *in, size_t size)
{
    if (reader_left(in) < size) {
        reader_fail(in);
        return 0;
    }
    uint64_t value = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++) value = value << 8 | in->next[i];
    in->next += size;
    return value;
}

static inline uint8_t reader_u8(struct reader *in)
{
    return (uint8_t)reader_unsigned(in, 1);
}

static inline uint16_t reader_u16(struct reader *in)
{
    return (uint16_t)reader_unsigned(in, 2);
}

static inline uint32_t reader_u32(struct reader *in)
{
    return (uint32_t)reader_unsigned(in, 4);
}

static inline uint64_t reader_u64(struct reader *in)
{
    return reader_unsigned(in, 8);
}

static inline float reader_f32(struct reader *in)
{
    uint32_t bits = reader_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double reader_f64(struct reader *in)
{
    uint64_t bits = reader_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t reader_varbits(struct reader *in, int bits)
{
    uint64_t value = 0;
    for (int shift = 0; shift < bits; shift += 7) {
        uint8_t byte = reader_u8(in);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return in->failed ? 0 : value;
    }
    reader_fail(in);
    return 0;
}

static inline uint32_t reader_varint(struct reader *in)
{
    return (uint32_t)reader_varbits(in, 32);
}

static inline uint64_t reader_varlong(struct reader *in)
{
    return reader_varbits(in, 64);
}

/* A VarInt that fails the reader when it is above `most`. */
static inline uint32_t reader_count(struct reader *in, uint32_t most)
{
    uint32_t value = reader_varint(in);
    if (value <= most) return value;
    reader_fail(in);
    return 0;
}

/* A VarInt length, then valid UTF-8 of at most `most_units` UTF-16 units. */
struct span reader_string(struct reader *in, size_t most_units);
