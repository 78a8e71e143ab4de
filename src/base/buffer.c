#include "shardstone/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    buffer->capacity = MAX(buffer->length + extra + 64, buffer->capacity * 2);
    buffer->bytes = mem_resize(buffer->bytes, buffer->capacity);
}

void buffer_free(struct buffer *buffer)
{
    mem_free(buffer->bytes);
    *buffer = (struct buffer){ 0 };
}

void buffer_consume(struct buffer *buffer, size_t count)
{
    ASSERT(count <= buffer->length);
    buffer->length -= count;
    if (count && buffer->length) memmove(buffer->bytes, buffer->bytes + count, buffer->length);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    ASSERT(length >= 0);

    char *out = (char *)buffer_reserve(buffer, (size_t)length + 1);
    va_start(arguments, format);
    vsnprintf(out, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}
