/* What libFuzzer calls in each NAME_fuzz.c. A target must not carry state from one input to the next. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
