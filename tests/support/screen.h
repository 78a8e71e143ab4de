/* A player at an open screen, for tests of the window rules. */
#pragma once

#include "shardstone/window.h"

struct bench {
    struct window window;
    struct avatar avatar;
    struct item_stack containers[2][CONTAINER_SLOTS];
    struct thrown thrown;
};

static inline struct screen bench_screen(struct bench *bench)
{
    return (struct screen){ &bench->window, &bench->avatar, { bench->containers[0], bench->containers[1] } };
}

static inline struct item_stack enchanted_stack(item_id item, unsigned enchantment)
{
    struct item_draft draft = { .item = item, .count = 1 };
    draft.details.enchantments[enchantment] = 1;
    struct item_stack stack;
    ASSERT(item_from_draft(&draft, &stack));
    return stack;
}
