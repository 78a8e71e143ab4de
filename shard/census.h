/* Every stack in the realm. For between ticks. */
#pragma once

#include "state.h"

typedef void census_visitor(void *context, const struct item_stack *stacks, size_t count);

/* Visits empty slots too, but no crafting result: that is only a preview. */
void census_take(const struct realm *realm, census_visitor *visit, void *context);
/* Now and then, frees the item details that no stack has any more. */
void census_sweep_catalogue(const struct realm *realm);
