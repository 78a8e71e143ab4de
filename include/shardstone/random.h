/* Seeded randomness for the game (SplitMix64). Not for secrets. */
#pragma once

#include "shardstone/base.h"

static inline uint64_t hash_mix(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    return hash_mix(hash + UINT64_C(0x9e3779b97f4a7c15)) ^ hash_mix(value + hash);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) hash = hash_add(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

struct random {
    uint64_t state;
};

static inline uint64_t random_next(struct random *random)
{
    return hash_mix(random->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* From 0 to `bound` - 1. */
static inline uint32_t random_below(struct random *random, uint32_t bound)
{
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}

/* From 0 up to, but not including, 1. */
static inline double random_unit(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}
