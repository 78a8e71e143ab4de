/* The simulation's wire format: a record, then `extra_length` bytes of what its event pointed to. */
#pragma once

#include "sim.h"

struct sim_record {
    struct event event;
    uint64_t profile_key;
    uint32_t extra_length;
};
