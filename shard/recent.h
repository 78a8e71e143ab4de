/* The blocks of one chunk that changed in the last second or two. Movement checks forgive those. */
#pragma once

#include "shardstone/chunk.h"

struct recent_changes;

/* Makes `*recent` when it is NULL; mem_free frees it. */
void recent_add(struct recent_changes **recent, uint64_t tick, struct block_pos pos);
/* It may also hold a block that lies between two that changed in one column. */
bool recent_holds(const struct recent_changes *recent, uint64_t tick, struct block_pos pos);
