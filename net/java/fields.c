#include "fields.h"

#include "shardstone/nbt.h"
#include "shardstone/text.h"

#include <jansson.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

void java_clean_text(struct buffer *out, const char *text, bool markup)
{
    for (const char *end = text + strlen(text); text < end;) {
        int32_t point = text_next(&text, end);
        bool unfit = point == TEXT_INVALID || (point == TEXT_FORMATTING_MARK && !markup);
        text_append_code_point(out, unfit ? REPLACEMENT_CHARACTER : point);
    }
    *buffer_reserve(out, 1) = '\0';
}

void java_write_text(struct buffer *out, const char *text, enum tone tone)
{
    static const char *const colours[] = {
        [TONE_PLAIN] = NULL, [TONE_NOTICE] = "yellow", [TONE_ERROR] = "red"
    };
    struct buffer clean = { 0 };
    java_clean_text(&clean, text, false);
    buffer_u8(out, NBT_COMPOUND);
    nbt_write_field(out, NBT_STRING, "text");
    nbt_write_string(out, (const char *)clean.bytes);
    if (colours[tone]) {
        nbt_write_field(out, NBT_STRING, "color");
        nbt_write_string(out, colours[tone]);
    }
    buffer_u8(out, NBT_END);
    buffer_free(&clean);
}

void java_write_json(struct buffer *out, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    ASSERT(text);
    buffer_string(out, text);
    free(text);
    json_decref(value);
}

void java_write_json_text(struct buffer *out, const char *text)
{
    struct buffer clean = { 0 };
    java_clean_text(&clean, text, false);
    java_write_json(out, json_pack("{ss}", "text", (const char *)clean.bytes));
    buffer_free(&clean);
}
