/* What placing or breaking a block does to the world. The rules only plan: the owner of the blocks applies a
 * plan whole if every block is still as the plan found it, and otherwise not at all. */
#pragma once

#include "shardstone/avatar.h"

enum { PLAN_EDITS_MAX = 3 };

struct block_edit {
    struct block_pos pos;
    block_state before, after;
};

/* The first edit is the block that the player placed or broke. */
struct plan {
    struct block_edit edits[PLAN_EDITS_MAX];
    uint8_t count;
};

/* A click on a block. */
struct block_use {
    struct block_pos pos;
    enum face face;
    struct vec3 cursor; /* Relative to the block. */
    item_id item;
};

struct plan plan_break(const struct block_source *world, struct block_pos pos);
/* An empty plan when nothing can be placed. */
struct plan plan_place(const struct block_source *world, const struct avatar *avatar,
                       const struct block_use *use);
/* Whether the plan would put something solid where the avatar is. */
bool plan_obstructed_by(const struct plan *plan, const struct avatar *avatar);
