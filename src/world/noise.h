/* Seeded gradient noise. Features are about one unit across, and values lie mostly within -0.7 to 0.7.
 * It uses only exactly rounded arithmetic, so every machine gives the same terrain. */
#pragma once

#include "shardstone/base.h"

float noise_2d(uint64_t seed, double x, double z);
float noise_3d(uint64_t seed, double x, double y, double z);

static inline float noise_blend(float from, float to, float share)
{
    return from + (to - from) * share;
}

/* Rises smoothly from 0 to 1 as `t` does. */
static inline float noise_ease(float t)
{
    return t * t * (3 - 2 * t);
}
