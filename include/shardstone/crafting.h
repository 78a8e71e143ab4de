/* The recipes of the crafting grids. */
#pragma once

#include "shardstone/item.h"

/* `grid` has `side` rows of `side` slots, 2 or 3. Empty when no recipe matches. */
struct item_stack crafting_result(const struct item_stack *grid, unsigned side);
/* What stays in the grid when one of these is used up, such as a milk bucket's bucket; else ITEM_AIR. */
item_id crafting_remainder(item_id ingredient);
