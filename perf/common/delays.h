/* A histogram of delays in fixed memory; all zeros is empty. */
#pragma once

#include "shardstone/base.h"

/* Each doubling, from a microsecond to over an hour, is cut into 128 steps. */
enum { DELAY_STEP_BITS = 7, DELAY_BUCKETS = (32 - DELAY_STEP_BITS + 1) << DELAY_STEP_BITS };

struct delays {
    uint64_t count;
    uint32_t max_us;
    uint64_t buckets[DELAY_BUCKETS];
};

void delays_add(struct delays *delays, int64_t delay_ns);
/* The delay that `percent` of the samples do not exceed: never too low, and under 1% too high.
 * NAN when there are none. */
double delays_percentile_ms(const struct delays *delays, unsigned percent);
