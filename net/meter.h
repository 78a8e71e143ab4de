/* A token bucket kept as one number. Each use costs time, which passing time pays back. */
#pragma once

#include "shardstone/base.h"

/* All zeros has its whole burst to spend. */
struct meter {
    int64_t paid_at_ns;
};

static inline void meter_charge(struct meter *meter, int64_t now_ns, int64_t cost_ns)
{
    meter->paid_at_ns = MAX(meter->paid_at_ns, now_ns) + cost_ns;
}

static inline bool meter_spent(const struct meter *meter, int64_t now_ns, int64_t burst_ns)
{
    return meter->paid_at_ns - now_ns >= burst_ns;
}
