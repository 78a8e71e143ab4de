#include "shardstone/text.h"

int32_t text_next(const char **at, const char *end)
{
    static const int32_t least[] = { 0, 0x80, 0x800, 0x10000 };
    const uint8_t *bytes = (const uint8_t *)(*at)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) return TEXT_INVALID;

    int following = bytes[0] < 0xe0 ? 1 : bytes[0] < 0xf0 ? 2 : 3;
    if (end - *at < following) return TEXT_INVALID;
    int32_t point = bytes[0] & 0x3f >> following;
    for (int i = 1; i <= following; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return TEXT_INVALID;
        point = point << 6 | (bytes[i] & 0x3f);
    }
    if (point < least[following] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
        return TEXT_INVALID;
    *at += following;
    return point;
}

void text_append_code_point(struct buffer *out, int32_t code_point)
{
    static const uint8_t lead[] = { 0, 0xc0, 0xe0, 0xf0 };
    int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    buffer_u8(out, (uint8_t)(lead[following] | code_point >> 6 * following));
    while (following--) buffer_u8(out, (uint8_t)(0x80 | (code_point >> 6 * following & 0x3f)));
}

long text_utf16_length(const char *text, size_t length)
{
    long units = 0;
    for (const char *end = text + length; text < end;) {
        int32_t point = text_next(&text, end);
        if (point == TEXT_INVALID) return TEXT_INVALID;
        units += point >= 0x10000 ? 2 : 1;
    }
    return units;
}

bool text_is_control(int32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7f && code_point <= 0x9f) ||
           (code_point >= 0x2028 && code_point <= 0x202e) || (code_point >= 0x2066 && code_point <= 0x2069);
}

void text_append_escaped(struct buffer *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        const char *start = text;
        int32_t point = text_next(&text, end);
        if (point == TEXT_INVALID)
            buffer_printf(out, "\\x%02x", (uint8_t)*start);
        else if (text_is_control(point))
            buffer_printf(out, "\\u%04x", (unsigned)point);
        else
            buffer_append(out, start, (size_t)(text - start));
    }
}

void text_copy(char *out, size_t size, const char *text)
{
    size_t length = strnlen(text, size - 1);
    while (length > 0 && (text[length] & 0xc0) == 0x80) length--;
    memcpy(out, text, length);
    out[length] = '\0';
}

/* As the game's chat box does, this allows the marks that right-to-left text needs. */
bool text_may_be_typed(int32_t code_point)
{
    return code_point >= ' ' && !(code_point >= 0x7f && code_point <= 0x9f) &&
           code_point != TEXT_FORMATTING_MARK;
}

void text_append_typed(struct buffer *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        int32_t point = text_next(&text, end);
        if (text_may_be_typed(point)) text_append_code_point(out, point);
    }
}
