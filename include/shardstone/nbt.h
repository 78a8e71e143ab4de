/* Java Edition's binary tags: big-endian, with strings in modified UTF-8. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/reader.h"

enum nbt_type {
    NBT_END,
    NBT_BYTE,
    NBT_SHORT,
    NBT_INT,
    NBT_LONG,
    NBT_FLOAT,
    NBT_DOUBLE,
    NBT_BYTE_ARRAY,
    NBT_STRING,
    NBT_LIST,
    NBT_COMPOUND,
    NBT_INT_ARRAY,
    NBT_LONG_ARRAY,
};

enum { NBT_DEPTH_MAX = 32 };

/* A string's payload, from UTF-8. Malformed bytes become U+FFFD; what exceeds 65,535 bytes is cut. */
void nbt_write_string(struct buffer *out, const char *text);
/* The type and name that begin a compound's field. */
void nbt_write_field(struct buffer *out, enum nbt_type type, const char *name);
/* Appends a string's payload to `out` (if not NULL) as UTF-8. Malformed text fails the reader. */
void nbt_read_string(struct reader *in, struct buffer *out);
/* Moves past one payload of `type`, failing the reader when it is malformed or too deep. */
void nbt_skip(struct reader *in, enum nbt_type type);
