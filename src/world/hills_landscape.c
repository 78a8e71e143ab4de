/* The lie of the land, as functions of a place alone, so that chunks agree along their borders. */
#include "hills.h"
#include "noise.h"

enum {
    SPAWN_DRY_Y = SEA_LEVEL + 5,
    SPAWN_CLEARING_RADIUS = 18, /* No trees. */
    SPAWN_SAFE_RADIUS = 40,     /* No water and no cave mouths. */
    SPAWN_SLOPE_RADIUS = 120,   /* Where land that was raised for the spawn has sunk back. */
};

/* Where the woods' noise is below this, no tree grows. */
static const float meadow_limit = -0.1F;

static float spawn_distance(int32_t x, int32_t z)
{
    return (float)sqrt((double)x * x + (double)z * z);
}

static float field(const struct canvas *canvas, enum stream stream, int32_t x, int32_t z, double wavelength)
{
    return noise_2d(canvas->seeds[stream], x / wavelength, z / wavelength);
}

int hills_surface(const struct canvas *canvas, int32_t x, int32_t z)
{
    float land = field(canvas, STREAM_LAND, x, z, 288);
    /* Lowlands are gentle, and uplands rugged. */
    float relief = 11 + 10 * MAX(land, -0.5F);
    float height = 75 + 24 * land + relief * field(canvas, STREAM_HILLS, x, z, 80) +
                   2.5F * field(canvas, STREAM_BUMPS, x, z, 26);
    if (height < SPAWN_DRY_Y) {
        float nearness =
            (SPAWN_SLOPE_RADIUS - spawn_distance(x, z)) / (SPAWN_SLOPE_RADIUS - SPAWN_SAFE_RADIUS);
        height = noise_blend(height, SPAWN_DRY_Y, noise_ease(CLAMP(nearness, 0, 1)));
    }
    return MIN((int)height, SURFACE_MAX_Y);
}

static float woods(const struct canvas *canvas, int32_t x, int32_t z)
{
    return field(canvas, STREAM_WOODS, x, z, 150) - meadow_limit;
}

float hills_tree_chance(const struct canvas *canvas, int32_t x, int32_t z)
{
    if (spawn_distance(x, z) < SPAWN_CLEARING_RADIUS) return 0;
    float density = woods(canvas, x, z);
    return density <= 0 ? 0 : 0.02F + 2.5F * density * density;
}

bool hills_caves_may_open(const struct canvas *canvas, int32_t x, int32_t z)
{
    return spawn_distance(x, z) > SPAWN_SAFE_RADIUS && woods(canvas, x, z) <= 0;
}
