/* Writes NBT as Bedrock Edition sends it outside items: little-endian, with VarInts for lengths and ints. */
#pragma once

#include "wire.h"

#include "shardstone/nbt.h"

/* The root is a compound with an empty name. */
static inline void varint_nbt_field(struct buffer *out, enum nbt_type type, const char *name)
{
    buffer_u8(out, type);
    buffer_string(out, name);
}

static inline void varint_nbt_byte(struct buffer *out, const char *name, uint8_t value)
{
    varint_nbt_field(out, NBT_BYTE, name);
    buffer_u8(out, value);
}

static inline void varint_nbt_int(struct buffer *out, const char *name, int32_t value)
{
    varint_nbt_field(out, NBT_INT, name);
    bedrock_write_zigzag(out, value);
}

static inline void varint_nbt_float(struct buffer *out, const char *name, float value)
{
    varint_nbt_field(out, NBT_FLOAT, name);
    bedrock_write_f32(out, value);
}

static inline void varint_nbt_string(struct buffer *out, const char *name, const char *value)
{
    varint_nbt_field(out, NBT_STRING, name);
    buffer_string(out, value);
}
