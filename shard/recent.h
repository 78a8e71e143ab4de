/* The blocks of one chunk that changed in the last second. Movement checks forgive those. */
#pragma once

#include "shardstone/chunk.h"

struct recent_changes;

/* Makes `*recent` when it is NULL; mem_free frees it. */
void recent_add(struct recent_changes **recent, uint64_t tick, struct block_pos pos);
/* Whether it changed in the last `ticks`, up to a second's worth. A change in the same column may count too.
 */
bool recent_holds(const struct recent_changes *recent, uint64_t tick, struct block_pos pos, unsigned ticks);
