/* Field types that several packets share. */
#pragma once

#include "shardstone/event.h"
#include "shardstone/reader.h"

enum {
    JAVA_STRING_UNITS_MAX = 32767,
};

enum java_arm { JAVA_ARM_LEFT, JAVA_ARM_RIGHT };

enum java_ability {
    JAVA_ABILITY_INVULNERABLE = 1 << 0,
    JAVA_ABILITY_FLYING = 1 << 1,
    JAVA_ABILITY_MAY_FLY = 1 << 2,
    JAVA_ABILITY_INSTANT_BUILD = 1 << 3,
};

/* x and z in 26 bits each, then y in 12. */
static inline void java_write_position(struct buffer *out, struct block_pos pos)
{
    buffer_u64(out, block_pos_key(pos));
}

static inline struct block_pos java_read_position(struct reader *in)
{
    uint64_t packed = reader_u64(in);
    return (struct block_pos){ .x = (int32_t)((int64_t)packed >> 38),
                               .y = (int32_t)((int64_t)(packed << 52) >> 52),
                               .z = (int32_t)((int64_t)(packed << 26) >> 38) };
}

static inline void java_write_vec3(struct buffer *out, struct vec3 vector)
{
    buffer_f64(out, vector.x);
    buffer_f64(out, vector.y);
    buffer_f64(out, vector.z);
}

/* Appends `text` as valid UTF-8, with a NUL after it. Without `markup`, formatting marks are replaced too. */
void java_clean_text(struct buffer *out, const char *text, bool markup);
/* Plain text as an NBT component. */
void java_write_text(struct buffer *out, const char *text, enum tone tone);
/* Plain text as a JSON component, as it travels before configuration. */
void java_write_json_text(struct buffer *out, const char *text);

struct json_t;
/* A string that holds the value, which is released. */
void java_write_json(struct buffer *out, struct json_t *value);
