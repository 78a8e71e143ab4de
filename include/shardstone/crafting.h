/* The recipes of the crafting grids. */
#pragma once

#include "shardstone/item.h"

enum { CRAFTING_HEAP_MAX = 64 };

/* `grid` has `side` rows of `side` slots, 2 or 3. Empty when no recipe matches. */
struct item_stack crafting_result(const struct item_stack *grid, unsigned side);
/* One craft's result, if some recipe for `wanted` that fits the grid uses up the whole heap in `times`
 * crafts. The heap has at most CRAFTING_HEAP_MAX stacks, in any order; some may be empty. */
struct item_stack crafting_result_of_heap(item_id wanted, const struct item_stack *heap, unsigned count,
                                          unsigned times, unsigned side);
/* What stays in the grid when one of these is used up, such as a milk bucket's bucket; else ITEM_AIR. */
item_id crafting_remainder(item_id ingredient);
