#include "delays.h"

#include <math.h>

enum { STEPS = 1 << DELAY_STEP_BITS };

static uint32_t bucket_of(uint32_t us)
{
    if (us < STEPS) return us;
    uint32_t shift = 31 - (uint32_t)__builtin_clz(us) - DELAY_STEP_BITS;
    return shift * STEPS + (us >> shift);
}

static uint64_t bucket_top_us(uint32_t bucket)
{
    if (bucket < STEPS) return bucket;
    return ((uint64_t)(STEPS + bucket % STEPS + 1) << (bucket / STEPS - 1)) - 1;
}

void delays_add(struct delays *delays, int64_t delay_ns)
{
    uint32_t us = (uint32_t)CLAMP(delay_ns / 1000, 0, (int64_t)UINT32_MAX);
    delays->buckets[bucket_of(us)]++;
    delays->count++;
    delays->max_us = MAX(delays->max_us, us);
}

double delays_percentile_ms(const struct delays *delays, unsigned percent)
{
    ASSERT(percent >= 1 && percent <= 100);
    if (delays->count == 0) return NAN;
    uint64_t rank = (delays->count * percent + 99) / 100;
    uint32_t bucket = 0;
    for (uint64_t seen = delays->buckets[0]; seen < rank;) seen += delays->buckets[++bucket];
    return (double)MIN(bucket_top_us(bucket), delays->max_us) / 1000;
}
