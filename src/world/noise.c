#include "noise.h"

#include "shardstone/random.h"

/* Odd, unrelated multipliers that spread each axis's lattice over the hash. */
#define STRIDE_X UINT64_C(0x8cb92ba72f3d8dd7)
#define STRIDE_Y UINT64_C(0xd1b54a32d192ed03)
#define STRIDE_Z UINT64_C(0xaef17502108ef2d9)

/* Splits a coordinate into its lattice cell, which is added to `key`, and the way across that cell. */
static inline float locate(double coordinate, uint64_t stride, uint64_t *key)
{
    int64_t cell = (int64_t)coordinate;
    cell -= coordinate < (double)cell;
    *key += (uint64_t)cell * stride;
    return (float)(coordinate - (double)cell);
}

/* Gradient noise is zero on its lattice, so each seed shifts the lattice by a fraction of its own. */
static inline double shift(uint64_t seed, int axis)
{
    return (double)(seed >> 8 * axis & 0xff) / 256;
}

/* The height at an offset from a lattice point, on that point's random slope. */
static inline float slope(uint64_t key, float x, float y, float z)
{
    uint64_t bits = hash_mix(key);
    return ((float)(int8_t)bits * x + (float)(int8_t)(bits >> 8) * y + (float)(int8_t)(bits >> 16) * z) / 64;
}

static inline float layer(uint64_t key, float x, float y, float z)
{
    float across = noise_ease(x);
    float north = noise_blend(slope(key, x, y, z), slope(key + STRIDE_X, x - 1, y, z), across);
    key += STRIDE_Z;
    float south = noise_blend(slope(key, x, y, z - 1), slope(key + STRIDE_X, x - 1, y, z - 1), across);
    return noise_blend(north, south, noise_ease(z));
}

float noise_2d(uint64_t seed, double x, double z)
{
    uint64_t key = seed;
    float in_x = locate(x + shift(seed, 0), STRIDE_X, &key);
    float in_z = locate(z + shift(seed, 2), STRIDE_Z, &key);
    return layer(key, in_x, 0, in_z);
}

float noise_3d(uint64_t seed, double x, double y, double z)
{
    uint64_t key = seed;
    float in_x = locate(x + shift(seed, 0), STRIDE_X, &key);
    float in_y = locate(y + shift(seed, 1), STRIDE_Y, &key);
    float in_z = locate(z + shift(seed, 2), STRIDE_Z, &key);
    return noise_blend(layer(key, in_x, in_y, in_z), layer(key + STRIDE_Y, in_x, in_y - 1, in_z),
                       noise_ease(in_y));
}
