/* Tunnels run where two noises are both near zero, and caverns lie where a third is high. The noises are
 * sampled on a coarse lattice, and only the cells that can hold a cave are interpolated. */
#include "hills.h"
#include "noise.h"

enum {
    CELL = 4, /* Blocks along a lattice cell's side. */
    POINTS = 16 / CELL + 1,
    CAVE_FLOOR_Y = -60,
    LAVA_LEVEL = -56,
    ROOF_THICKNESS = 5,
    CAVERN_TOP_Y = 24, /* They taper off above this. */
};

static const float tunnel_radius = 0.085F, cavern_threshold = 0.62F;

struct sample {
    float a, b, cavern;
};

struct lattice_layer {
    struct sample points[POINTS][POINTS]; /* By z, then x. */
};

struct carver {
    struct canvas *canvas;
    int16_t ceilings[16][16]; /* The highest y that may be carved, by z and x. */
    struct lattice_layer below, above;
};

/* Near water the roof is measured from the lowest neighbour, so that no lake is tapped from the side. */
static int ceiling_at(const struct canvas *canvas, int x, int z)
{
    int lowest = SURFACE_MAX_Y;
    for (int dz = -1; dz <= 1; dz++)
        for (int dx = -1; dx <= 1; dx++) lowest = MIN(lowest, canvas_surface(canvas, x + dx, z + dz));
    if (hills_is_sandy(lowest) || !hills_caves_may_open(canvas, canvas->west + x, canvas->north + z))
        return lowest - ROOF_THICKNESS;
    return canvas_surface(canvas, x, z);
}

static void sample_layer(const struct canvas *canvas, int y, struct lattice_layer *layer)
{
    float taper = (float)MAX(y - CAVERN_TOP_Y, 0) / 50;
    for (int row = 0; row < POINTS; row++) {
        for (int column = 0; column < POINTS; column++) {
            double x = (canvas->west + column * CELL) / 64.0, z = (canvas->north + row * CELL) / 64.0;
            layer->points[row][column] = (struct sample){
                .a = noise_3d(canvas->seeds[STREAM_TUNNELS_A], x, y / 40.0, z),
                .b = noise_3d(canvas->seeds[STREAM_TUNNELS_B], x, y / 40.0, z),
                .cavern = noise_3d(canvas->seeds[STREAM_CAVERNS], x, y / 28.0, z) - taper,
            };
        }
    }
}

static bool is_hollow(struct sample sample)
{
    return sample.a * sample.a + sample.b * sample.b < tunnel_radius * tunnel_radius ||
           sample.cavern > cavern_threshold;
}

/* Interpolation stays between the corners' extremes, so this tries the most hollow values within them. */
static bool may_be_hollow(const struct sample corners[8])
{
    struct sample low = corners[0], high = corners[0];
    for (int i = 1; i < 8; i++) {
        low = (struct sample){ .a = MIN(low.a, corners[i].a), .b = MIN(low.b, corners[i].b) };
        high = (struct sample){ MAX(high.a, corners[i].a), MAX(high.b, corners[i].b),
                                MAX(high.cavern, corners[i].cavern) };
    }
    return is_hollow((struct sample){ CLAMP(0, low.a, high.a), CLAMP(0, low.b, high.b), high.cavern });
}

static inline struct sample blend(struct sample from, struct sample to, int step)
{
    float share = (float)step / CELL;
    return (struct sample){ noise_blend(from.a, to.a, share), noise_blend(from.b, to.b, share),
                            noise_blend(from.cavern, to.cavern, share) };
}

static void carve_block(struct carver *carver, int x, int y, int z)
{
    uint8_t *block = canvas_at(carver->canvas, x, y, z);
    if (y > carver->ceilings[z][x] || *block == MATERIAL_BEDROCK) return;
    *block = y <= LAVA_LEVEL ? MATERIAL_LAVA : MATERIAL_AIR;
}

static void carve_cell(struct carver *carver, int column, int y, int row)
{
    struct sample corners[8]; /* Bit 0 of the index is x, bit 1 is z, and bit 2 is y. */
    for (int i = 0; i < 8; i++)
        corners[i] = (i & 4 ? &carver->above : &carver->below)->points[row + (i >> 1 & 1)][column + (i & 1)];
    if (!may_be_hollow(corners)) return;
    for (int dy = 0; dy < CELL; dy++) {
        struct sample square[4];
        for (int i = 0; i < 4; i++) square[i] = blend(corners[i], corners[i + 4], dy);
        for (int dz = 0; dz < CELL; dz++) {
            struct sample west = blend(square[0], square[2], dz), east = blend(square[1], square[3], dz);
            for (int dx = 0; dx < CELL; dx++)
                if (is_hollow(blend(west, east, dx)))
                    carve_block(carver, column * CELL + dx, y + dy, row * CELL + dz);
        }
    }
}

void hills_carve_caves(struct canvas *canvas)
{
    struct carver carver = { .canvas = canvas };
    int highest = CAVE_FLOOR_Y;
    for (int z = 0; z < 16; z++) {
        for (int x = 0; x < 16; x++) {
            carver.ceilings[z][x] = (int16_t)ceiling_at(canvas, x, z);
            highest = MAX(highest, carver.ceilings[z][x]);
        }
    }
    sample_layer(canvas, CAVE_FLOOR_Y, &carver.above);
    for (int y = CAVE_FLOOR_Y; y <= highest; y += CELL) {
        carver.below = carver.above;
        sample_layer(canvas, y + CELL, &carver.above);
        for (int row = 0; row < POINTS - 1; row++)
            for (int column = 0; column < POINTS - 1; column++) carve_cell(&carver, column, y, row);
    }
}
