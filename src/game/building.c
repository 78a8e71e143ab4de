#include "shardstone/building.h"

struct plan plan_break(const struct block_source *world, struct block_pos pos)
{
    block_state state = block_at(world, pos);
    return (struct plan){ { { pos, state, state_is(state, STATE_HAS_WATER) ? STATE_WATER : STATE_AIR } }, 1 };
}

struct plan plan_place(const struct block_source *world, const struct avatar *avatar,
                       const struct block_use *use)
{
    block_id block = item_table[use->item].block;
    block_state clicked = block_at(world, use->pos);
    bool replaces_clicked = state_is(clicked, STATE_REPLACEABLE) && state_info(clicked)->block != block;
    struct block_pos pos = replaces_clicked ? use->pos : block_pos_beside(use->pos, use->face);
    block_state before = block_at(world, pos);
    if (block == BLOCK_AIR || !mode_may_build(avatar->mode) || !block_pos_in_world(pos) ||
        !state_is(before, STATE_REPLACEABLE))
        return (struct plan){ 0 };
    return (struct plan){ { { pos, before, block_table[block].default_state } }, 1 };
}

bool plan_obstructed_by(const struct plan *plan, const struct avatar *avatar)
{
    if (avatar->mode == MODE_SPECTATOR) return false;
    /* A client that stands flush against a block reports a position a rounding error inside it. */
    const double slack = 1e-5;
    struct box body = avatar_box(avatar);
    for (const struct block_edit *edit = plan->edits; edit < plan->edits + plan->count; edit++) {
        struct block_pos at = edit->pos;
        struct box local = {
            { body.min.x - at.x + slack, body.min.y - at.y + slack, body.min.z - at.z + slack },
            { body.max.x - at.x - slack, body.max.y - at.y - slack, body.max.z - at.z - slack }
        };
        const struct shape *shape = &shape_table[state_info(edit->after)->collision];
        for (unsigned i = 0; i < shape->count; i++)
            if (box_overlaps(shape->boxes[i], local)) return true;
    }
    return false;
}
