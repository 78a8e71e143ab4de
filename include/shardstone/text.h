/* UTF-8 text. */
#pragma once

#include "shardstone/buffer.h"

enum {
    TEXT_INVALID = -1,
    TEXT_FORMATTING_MARK = 0xa7, /* The section sign, which clients read as markup in any text. */
};

/* Decodes the code point at `*at`, which is before `end`, and moves past it.
 * A malformed byte gives TEXT_INVALID and is skipped. */
int32_t text_next(const char **at, const char *end);
void text_append_code_point(struct buffer *out, int32_t code_point);
/* The length in UTF-16 units, as Java counts it, or TEXT_INVALID. */
long text_utf16_length(const char *text, size_t length);
/* Control characters, and the marks that break lines or reorder text in a terminal. */
bool text_is_control(int32_t code_point);
/* What a player may put into chat and onto signs. */
bool text_may_be_typed(int32_t code_point);
/* Appends the characters of `text` that may be typed. */
void text_append_typed(struct buffer *out, const char *text, size_t length);
/* Appends `text` with control characters and malformed bytes written as escapes. */
void text_append_escaped(struct buffer *out, const char *text, size_t length);
/* Copies as many whole characters as fit, and a NUL. */
void text_copy(char *out, size_t size, const char *text);
