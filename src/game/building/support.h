/* What holds a block in its place. */
#pragma once

#include "families.h"

/* The side on which the neighbour that holds `state` lies. */
enum face anchor_side(block_state state);
bool is_supported(struct site site, block_state state);
/* Whether a vine or lichen at `site` could cover its face on `side`. */
bool can_cling(struct site site, block_state state, enum face side);

/* The side of the other half of a door, bed or tall plant, and that half's state. False for other blocks. */
bool other_half(block_state state, enum face *side, block_state *half);
/* As other_half, but false too when that half is not there. */
bool find_other_half(struct site site, block_state state, struct site *found);
