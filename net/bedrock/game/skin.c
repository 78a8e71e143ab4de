#include "skin.h"

#include "wire.h"

#include "shardstone/random.h"

#include <inttypes.h>
#include <stdio.h>

enum { CHANNELS = 4, ALPHA = 3 };

enum paint { PAINT_FLESH, PAINT_HAIR, PAINT_SHIRT, PAINT_TROUSERS, PAINT_COUNT };

/* Later ones cover earlier ones. What none covers is the outer layer, which stays clear. */
static const struct patch {
    uint8_t x, y, width, height;
    enum paint paint;
} patches[] = {
    { 0, 0, 32, 16, PAINT_FLESH },      /* Head. */
    { 0, 0, 16, 8, PAINT_HAIR },        /* Its top. */
    { 0, 8, 32, 2, PAINT_HAIR },        /* The fringe. */
    { 24, 8, 8, 7, PAINT_HAIR },        /* Its back. */
    { 10, 12, 1, 1, PAINT_HAIR },       /* Right eye. */
    { 13, 12, 1, 1, PAINT_HAIR },       /* Left eye. */
    { 0, 16, 16, 16, PAINT_TROUSERS },  /* Right leg. */
    { 16, 16, 40, 16, PAINT_SHIRT },    /* Body and right arm. */
    { 40, 28, 16, 4, PAINT_FLESH },     /* Right hand. */
    { 16, 48, 16, 16, PAINT_TROUSERS }, /* Left leg. */
    { 32, 48, 16, 16, PAINT_SHIRT },    /* Left arm. */
    { 32, 60, 16, 4, PAINT_FLESH },     /* Left hand. */
};

static void fill(struct skin *skin, struct patch patch, uint32_t rgb)
{
    uint32_t pixel = htobe32(rgb << 8 | UINT8_MAX);
    for (size_t y = patch.y; y < patch.y + patch.height; y++)
        for (size_t x = patch.x; x < patch.x + patch.width; x++)
            memcpy(&skin->pixels[(y * SKIN_SIDE + x) * CHANNELS], &pixel, CHANNELS);
}

void skin_draw_default(struct skin *skin, const uint8_t uuid[UUID_BYTES])
{
    static const uint32_t flesh[] = { 0xf0c8a0, 0xd9a066, 0xa86f45, 0x7a4e32 };
    static const uint32_t shirts[] = { 0xb03a2e, 0xd68910, 0xd4c04a, 0x3f8f4a,
                                       0x2a9d9a, 0x2e6fb0, 0x7d4ca8, 0xd8d8d8 };
    struct random random = { hash_bytes(0, uuid, UUID_BYTES) };
    uint32_t colours[PAINT_COUNT] = { [PAINT_HAIR] = 0x2b1d14, [PAINT_TROUSERS] = 0x39404f };
    colours[PAINT_FLESH] = flesh[random_below(&random, ARRAY_LENGTH(flesh))];
    colours[PAINT_SHIRT] = shirts[random_below(&random, ARRAY_LENGTH(shirts))];
    *skin = (struct skin){ 0 };
    for (size_t i = 0; i < ARRAY_LENGTH(patches); i++) fill(skin, patches[i], colours[patches[i].paint]);
}

void skin_coarsen(struct skin *skin, unsigned bits)
{
    unsigned steps = (1U << bits) - 1;
    for (size_t at = 0; at < sizeof skin->pixels; at += CHANNELS) {
        uint8_t *pixel = &skin->pixels[at];
        if (!pixel[ALPHA]) memset(pixel, 0, CHANNELS);
        for (int i = 0; i < CHANNELS; i++)
            pixel[i] = (uint8_t)((pixel[i] * steps + UINT8_MAX / 2) / UINT8_MAX * UINT8_MAX / steps);
    }
}

static void write_image(struct buffer *out, const uint8_t *pixels, uint32_t side)
{
    bedrock_write_le(out, side, sizeof side);
    bedrock_write_le(out, side, sizeof side);
    buffer_varint(out, side * side * CHANNELS);
    buffer_append(out, pixels, (size_t)side * side * CHANNELS);
}

void bedrock_write_skin(struct buffer *out, const struct skin *skin)
{
    /* The client keeps one texture for each id. */
    char id[sizeof "0123456789abcdef"];
    snprintf(id, sizeof id, "%016" PRIx64, hash_bytes(skin->slim, skin->pixels, sizeof skin->pixels));

    buffer_string(out, id);
    buffer_string(out, skin->slim ? "{\"geometry\":{\"default\":\"geometry.humanoid.customSlim\"}}"
                                  : "{\"geometry\":{\"default\":\"geometry.humanoid.custom\"}}");
    write_image(out, skin->pixels, SKIN_SIDE);
    buffer_varint(out, 0);       /* Animations. */
    write_image(out, NULL, 0);   /* The cape. */
    buffer_string(out, "{}");    /* The client has both models, but quits when given no geometry at all. */
    buffer_string(out, "0.0.0"); /* The engine that it needs. */
    buffer_string(out, "");      /* Animation data. */
    buffer_string(out, "");      /* The cape's id. */
    buffer_string(out, id);      /* Of skin and cape together. */
    buffer_u8(out, !skin->slim);
    bedrock_write_le(out, 0, sizeof(uint32_t)); /* A persona's colour. */
    buffer_append(out, (uint8_t[2]){ 0 }, 2);   /* None of its pieces or tints. */
    buffer_append(out, (uint8_t[4]){ 0 }, 4);   /* Not premium, a persona, caped or the viewer's own. */
    buffer_u8(out, true);                       /* It overrides the appearance. */
    buffer_string(out, "true");                 /* Trusted. */
    buffer_string(out, "");                     /* The profile's hash. */
}
