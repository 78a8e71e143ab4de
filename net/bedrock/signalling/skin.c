/* Classic skins of any size become 64 by 64, so that what is sent to a crowd is small and alike. */
#include "base64.h"
#include "login.h"
#include "spans.h"

enum {
    PIXEL_BYTES = 4,
    SIDE_MAX = 4096,
    /* A limb's box unfolds into a square: its two ends on top, and its four sides below. */
    FACE = 4,
    LIMB = 4 * FACE,
};

static uint8_t *pixel_at(struct skin *skin, int x, int y)
{
    return skin->pixels + (y * SKIN_SIDE + x) * PIXEL_BYTES;
}

/* Each face is flipped, and the inner and outer sides change places. */
static int mirrored_column(int x, int y)
{
    if (y < FACE) return x / FACE * FACE + FACE - 1 - x % FACE;
    return (LIMB + 3 * FACE - 1 - x) % LIMB;
}

static void mirror_limb(struct skin *skin, int from_x, int to_x)
{
    for (int y = 0; y < LIMB; y++)
        for (int x = 0; x < LIMB; x++)
            memcpy(pixel_at(skin, to_x + mirrored_column(x, y), 3 * LIMB + y),
                   pixel_at(skin, from_x + x, LIMB + y), PIXEL_BYTES);
}

/* The old layout of half the height has no left leg or arm. */
static void add_left_limbs(struct skin *skin)
{
    enum { RIGHT_LEG_X = 0, LEFT_LEG_X = 16, RIGHT_ARM_X = 40, LEFT_ARM_X = 32 };
    mirror_limb(skin, RIGHT_LEG_X, LEFT_LEG_X);
    mirror_limb(skin, RIGHT_ARM_X, LEFT_ARM_X);
}

static struct skin *convert(const uint8_t *pixels, int width, int height)
{
    bool is_old = width == SKIN_SIDE && height == SKIN_SIDE / 2;
    if (!is_old && (width != height || (width != SKIN_SIDE && width != 2 * SKIN_SIDE))) return NULL;
    struct skin *skin = mem_zeroed(1, sizeof *skin);
    int step = width / SKIN_SIDE;
    for (int y = 0; y < height / step; y++)
        for (int x = 0; x < SKIN_SIDE; x++)
            memcpy(pixel_at(skin, x, y), pixels + (y * width + x) * step * PIXEL_BYTES, PIXEL_BYTES);
    if (is_old) add_left_limbs(skin);
    return skin;
}

bool skin_from_client_data(const json_t *client_data, struct skin **skin)
{
    *skin = NULL;
    json_int_t width = json_integer_value(json_object_get(client_data, "SkinImageWidth"));
    json_int_t height = json_integer_value(json_object_get(client_data, "SkinImageHeight"));
    struct buffer pixels = { 0 };
    bool sound = width >= 0 && width <= SIDE_MAX && height >= 0 && height <= SIDE_MAX &&
                 base64_decode(&pixels, span_of_member(client_data, "SkinData")) &&
                 pixels.length == (size_t)(width * height * PIXEL_BYTES);
    if (sound && !json_is_true(json_object_get(client_data, "PersonaSkin")))
        *skin = convert(pixels.bytes, (int)width, (int)height);
    if (*skin) (*skin)->slim = span_equals(span_of_member(client_data, "ArmSize"), "slim");
    buffer_free(&pixels);
    return sound;
}
