#pragma once

#include "shardstone/item.h"

/* One item with one enchantment; level 0 gives a plain one. */
static inline struct item_stack enchanted(item_id item, unsigned enchantment, unsigned level)
{
    struct item_draft draft;
    memset(&draft, 0, sizeof draft);
    draft.item = item;
    draft.count = 1;
    draft.details.enchantments[enchantment] = level;
    struct item_stack stack;
    ASSERT(item_from_draft(&draft, &stack));
    return stack;
}
