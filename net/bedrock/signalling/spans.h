/* Picking text apart without copying it. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/reader.h"

#include <ctype.h>
#include <jansson.h>

static inline struct span span_of_text(const char *text)
{
    return (struct span){ text, strlen(text) };
}

static inline struct span span_of_buffer(const struct buffer *buffer)
{
    return (struct span){ buffer->bytes ? (const char *)buffer->bytes : "", buffer->length };
}

/* Empty when the object has no such string. It ends with a NUL, and lasts as long as the object. */
static inline struct span span_of_member(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return span_of_text(text ? text : "");
}

static inline bool span_equals_caseless(struct span span, const char *text)
{
    return span.length == strlen(text) && strncasecmp(span.bytes, text, span.length) == 0;
}

/* Moves past `prefix` if it is there. */
static inline bool span_skip(struct span *span, const char *prefix)
{
    size_t length = strlen(prefix);
    if (span->length < length || memcmp(span->bytes, prefix, length) != 0) return false;
    *span = (struct span){ span->bytes + length, span->length - length };
    return true;
}

/* Returns what precedes the first `separator`, and moves past both. Without one it takes everything. */
static inline struct span span_cut(struct span *rest, char separator)
{
    const char *found = rest->length ? memchr(rest->bytes, separator, rest->length) : NULL;
    struct span head = { rest->bytes, found ? (size_t)(found - rest->bytes) : rest->length };
    size_t used = head.length + (found != NULL);
    *rest = (struct span){ rest->bytes + used, rest->length - used };
    return head;
}

static inline struct span span_trim(struct span span)
{
    while (span.length && isspace((uint8_t)span.bytes[span.length - 1])) span.length--;
    while (span.length && isspace((uint8_t)*span.bytes))
        span = (struct span){ span.bytes + 1, span.length - 1 };
    return span;
}

/* Whether it is not empty, and has only letters, digits and `marks`. */
static inline bool span_is_word(struct span span, const char *marks)
{
    for (size_t i = 0; i < span.length; i++)
        if (!isalnum((uint8_t)span.bytes[i]) && !(span.bytes[i] && strchr(marks, span.bytes[i])))
            return false;
    return span.length > 0;
}

/* Digits only, in base 10 or 16. A number too large for 32 bits becomes the largest that fits. */
static inline bool span_to_number(struct span span, unsigned base, uint32_t *number)
{
    *number = 0;
    for (size_t i = 0; i < span.length; i++) {
        int letter = tolower((uint8_t)span.bytes[i]);
        unsigned digit = isdigit(letter) ? letter - '0' : isxdigit(letter) ? letter - 'a' + 10 : (int)base;
        if (digit >= base) return false;
        *number = (uint32_t)MIN((uint64_t)*number * base + digit, UINT32_MAX);
    }
    return span.length > 0;
}

/* False when it does not fit with a NUL. */
static inline bool span_copy(struct span span, char *out, size_t size)
{
    if (span.length >= size) return false;
    memcpy(out, span.bytes, span.length);
    out[span.length] = '\0';
    return true;
}

/* NULL unless it is a JSON object. */
static inline json_t *span_to_object(struct span span)
{
    json_t *value = json_loadb(span.bytes, span.length, 0, NULL);
    if (json_is_object(value)) return value;
    json_decref(value);
    return NULL;
}
