/* States that follow their neighbours. */
#pragma once

#include "families.h"

/* `state` as it should be at `site`. Only walls read a property that shaping sets, and only of the block
 * above; vines likewise. So reshaping always comes to an end. */
block_state reshaped(struct site site, block_state state);

/* `chest` as the half of a double chest whose partner lies on `side`. */
block_state chest_joined(block_state chest, enum face side);
/* False unless `state` is half of a double chest and the other half is there. */
bool find_chest_partner(struct site site, block_state state, struct site *found);
