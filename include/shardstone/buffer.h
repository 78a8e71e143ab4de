/* A growable run of bytes; all zeros is empty. Numbers are written big-endian. */
#pragma once

#include "shardstone/base.h"

#include <endian.h>

enum { VARINT_BYTES_MAX = 5, VARLONG_BYTES_MAX = 10 };

struct buffer {
    uint8_t *bytes;
    size_t length, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);
void buffer_free(struct buffer *buffer);
/* Removes the first `count` bytes. */
void buffer_consume(struct buffer *buffer, size_t count);
/* Appends text. A NUL follows it, outside `length`, so `bytes` can be read as a string. */
PRINTF_LIKE(2) void buffer_printf(struct buffer *buffer, const char *format, ...);

/* Room for `extra` more bytes. The caller fills it and adds to `length`. */
static inline uint8_t *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->length <= extra) buffer_grow(buffer, extra);
    return buffer->bytes + buffer->length;
}

static inline void buffer_append(struct buffer *buffer, const void *bytes, size_t count)
{
    if (count == 0) return;
    memcpy(buffer_reserve(buffer, count), bytes, count);
    buffer->length += count;
}

static inline void buffer_u8(struct buffer *buffer, uint8_t value)
{
    buffer_append(buffer, &value, sizeof value);
}

static inline void buffer_u16(struct buffer *buffer, uint16_t value)
{
    value = htobe16(value);
    buffer_append(buffer, &value, sizeof value);
}

static inline void buffer_u32(struct buffer *buffer, uint32_t value)
{
    value = htobe32(value);
    buffer_append(buffer, &value, sizeof value);
}

static inline void buffer_u64(struct buffer *buffer, uint64_t value)
{
    value = htobe64(value);
    buffer_append(buffer, &value, sizeof value);
}

static inline void buffer_f32(struct buffer *buffer, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    buffer_u32(buffer, bits);
}

static inline void buffer_f64(struct buffer *buffer, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    buffer_u64(buffer, bits);
}

/* Returns the number of bytes written. */
static inline size_t varint_put(uint8_t *out, uint64_t value)
{
    size_t count = 0;
    for (; value >= 0x80; value >>= 7) out[count++] = (uint8_t)(value | 0x80);
    out[count] = (uint8_t)value;
    return count + 1;
}

static inline void buffer_varlong(struct buffer *buffer, uint64_t value)
{
    uint8_t *out = buffer_reserve(buffer, VARLONG_BYTES_MAX);
    buffer->length += varint_put(out, value);
}

static inline void buffer_varint(struct buffer *buffer, uint32_t value)
{
    buffer_varlong(buffer, value);
}

/* A VarInt length, then the bytes. */
static inline void buffer_string(struct buffer *buffer, const char *text)
{
    size_t length = strlen(text);
    buffer_varint(buffer, (uint32_t)length);
    buffer_append(buffer, text, length);
}
