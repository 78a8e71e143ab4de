/* BlockActorData, in which a client sends the whole of a sign that it has edited. Its tags are of the kind
 * whose whole numbers and lengths are VarInts. */
#include "play.h"

#include "shardstone/nbt.h"
#include "shardstone/sign.h"
#include "shardstone/text.h"

enum { TAG_BYTES_MAX = 16 * 1024 };

static void skip_tag(struct reader *in, uint8_t type, unsigned depth);

static void skip_elements(struct reader *in, uint8_t type, unsigned depth)
{
    for (int32_t left = bedrock_read_zigzag(in); left > 0 && !in->failed; left--)
        skip_tag(in, type, depth + 1);
}

static void skip_fields(struct reader *in, unsigned depth)
{
    for (uint8_t type; (type = reader_u8(in)) != NBT_END;) {
        bedrock_read_bytes(in);
        skip_tag(in, type, depth + 1);
    }
}

static void skip_tag(struct reader *in, uint8_t type, unsigned depth)
{
    if (depth > NBT_DEPTH_MAX) type = NBT_END;
    switch (type) {
    case NBT_BYTE: reader_u8(in); break;
    case NBT_SHORT: reader_u16(in); break;
    case NBT_INT:
    case NBT_LONG: reader_varlong(in); break;
    case NBT_FLOAT: reader_u32(in); break;
    case NBT_DOUBLE: reader_u64(in); break;
    case NBT_STRING: bedrock_read_bytes(in); break;
    case NBT_BYTE_ARRAY: skip_elements(in, NBT_BYTE, depth); break;
    case NBT_INT_ARRAY:
    case NBT_LONG_ARRAY: skip_elements(in, NBT_LONG, depth); break;
    case NBT_LIST: skip_elements(in, reader_u8(in), depth); break;
    case NBT_COMPOUND: skip_fields(in, depth); break;
    default: reader_fail(in);
    }
}

/* A reader at the payload of a compound's field; one that has failed if there is none. */
static struct reader find_field(struct reader compound, enum nbt_type wanted, const char *name)
{
    for (uint8_t type; (type = reader_u8(&compound)) != NBT_END; skip_tag(&compound, type, 0))
        if (span_equals(bedrock_read_bytes(&compound), name) && type == wanted) return compound;
    reader_fail(&compound);
    return compound;
}

static void append_side(struct buffer *lines, struct reader sign, const char *side)
{
    struct reader field = find_field(find_field(sign, NBT_COMPOUND, side), NBT_STRING, "Text");
    struct span text = bedrock_read_bytes(&field);
    const char *at = text.bytes, *end = at + text.length;
    for (int line = 0; line < SIGN_LINES; line++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        text_append_typed(lines, at, (size_t)((newline ? newline : end) - at));
        buffer_u8(lines, 0);
        at = newline ? newline + 1 : end;
    }
}

void bedrock_decode_sign(struct bedrock_decoding *d)
{
    struct reader *in = &d->in;
    struct block_pos pos = bedrock_read_position(in);
    if (reader_left(in) > TAG_BYTES_MAX || reader_u8(in) != NBT_COMPOUND) {
        bedrock_refuse(d, "its tag is too long or no compound");
        return;
    }
    bedrock_read_bytes(in); /* The root's name. */
    struct reader sign = *in;
    skip_fields(in, 0);

    struct buffer lines = { 0 };
    append_side(&lines, sign, "FrontText");
    append_side(&lines, sign, "BackText");
    bedrock_post(d, (struct input){ .kind = INPUT_WRITE_SIGN,
                                    .sign = { .pos = pos, .both_sides = true },
                                    .payload = lines.bytes });
}
