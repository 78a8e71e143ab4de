/* Act: digging and placing. Nothing here changes a block; it asks the block's owner to. */
#include "act.h"

static void acknowledge(struct player *player, const struct block_input *block)
{
    player->sequence = MAX(player->sequence, block->sequence);
    player->owes_acknowledgement = true;
}

static void request(struct turn *turn, enum mail_kind kind, const struct plan *plan, unsigned slot)
{
    struct mail mail = {
        .kind = kind, .addressee = TO_CHUNK, .chunk = chunk_pos_of(plan->edits[0].pos), .plan = *plan
    };
    for (unsigned i = 1; i < plan->count; i++)
        if (!chunk_pos_equal(chunk_pos_of(plan->edits[i].pos), mail.chunk)) mail.addressee = TO_REALM;
    uint32_t sequence = turn_post(turn, mail);
    VEC_PUSH(&turn->player->requests, (struct request){ kind, sequence, *plan, (uint8_t)slot });
}

/* The block, if it is loaded and the player can get at it. */
static bool reach_block(const struct turn *turn, struct block_pos pos, block_state *state)
{
    return turn->player->acts && avatar_reaches(&turn->player->avatar, pos) &&
           turn->world.get(&turn->world, pos, state);
}

static float dig_rate(const struct turn *turn, struct block_pos pos)
{
    block_state state;
    return reach_block(turn, pos, &state) ? mining_rate(&turn->player->avatar, &turn->world, state) : 0;
}

/* Whether this tick's requests may use up the stack in `slot`. What follows must then wait for the verdicts.
 */
static bool may_be_used_up(const struct player *player, unsigned slot)
{
    struct item_stack stack = player->avatar.inventory.slots[slot];
    unsigned placed = 0, wear = 0;
    VEC_EACH (pending, &player->requests) {
        if (pending->slot != slot) continue;
        placed += pending->kind == MAIL_PLACE;
        if (pending->kind == MAIL_BREAK) wear += mining_wear(stack, pending->plan.edits[0].before);
    }
    if (player->avatar.mode == MODE_CREATIVE) return false;
    return (placed && placed >= stack.count) ||
           (wear && stack.damage + wear >= item_table[stack.item].max_damage);
}

static bool dig(struct turn *turn, const struct input *input, __typeof__(dig_start) *step)
{
    struct player *player = turn->player;
    struct block_pos pos = input->block.pos;
    unsigned tool = inventory_hand_slot(&player->avatar.inventory, HAND_MAIN);
    if (may_be_used_up(player, tool)) return false;

    enum dig_outcome outcome = step(&player->dig, pos, dig_rate(turn, pos), input->frame);
    if (outcome == DIG_WAITS) return false;
    if (outcome == DIG_BREAKS) {
        struct plan plan = plan_break(&turn->world, pos);
        request(turn, MAIL_BREAK, &plan, tool);
    }
    /* Where the block is gone already, the client's prediction is right. */
    if (outcome == DIG_REFUSED && !state_is(block_at(&turn->world, pos), STATE_IS_AIR))
        VEC_PUSH(&player->corrections, pos);
    acknowledge(player, &input->block);
    return true;
}

bool act_dig_start(struct turn *turn, struct input *input)
{
    return dig(turn, input, dig_start);
}

bool act_dig_finish(struct turn *turn, struct input *input)
{
    return dig(turn, input, dig_finish);
}

bool act_dig_abort(struct turn *turn, struct input *input)
{
    dig_stop(&turn->player->dig);
    acknowledge(turn->player, &input->block);
    return true;
}

static void post_crack(struct turn *turn, struct block_pos pos, int stage)
{
    struct player *player = turn->player;
    player->crack = (struct effect){ EFFECT_OF_CRACK, pos, player->id, player->slot, stage };
    if (plot_find(turn->realm, chunk_pos_of(pos)))
        turn_post(turn, (struct mail){ .kind = MAIL_EFFECT,
                                       .addressee = TO_CHUNK,
                                       .chunk = chunk_pos_of(pos),
                                       .effect = player->crack });
}

void act_dig_on(struct turn *turn)
{
    struct player *player = turn->player;
    struct dig *dig = &player->dig;
    float rate = dig->active ? dig_rate(turn, dig->target) : 0;
    if (rate == 0) dig_stop(dig);
    dig_end_tick(dig, rate);

    /* A player has one crack, which a new one replaces. Viewers of the old may be out of the new one's range,
     * so the old is cleared first, and the new follows a tick later lest the two cross between chunks. */
    int stage = dig_stage(dig);
    bool shown = player->crack.value != CRACK_NONE;
    if (shown && (stage == CRACK_NONE || !block_pos_equal(player->crack.pos, dig->target)))
        post_crack(turn, player->crack.pos, CRACK_NONE);
    else if (stage != player->crack.value)
        post_crack(turn, dig->target, stage);
}

bool act_use_block(struct turn *turn, struct input *input)
{
    struct player *player = turn->player;
    const struct block_input *block = &input->block;
    unsigned slot = inventory_hand_slot(&player->avatar.inventory, block->hand);
    if (may_be_used_up(player, slot)) return false;
    acknowledge(player, block);

    struct block_use use = { block->pos,
                             block->face,
                             { block->cursor[0], block->cursor[1], block->cursor[2] },
                             player->avatar.inventory.slots[slot].item };
    block_state clicked;
    struct plan plan = reach_block(turn, use.pos, &clicked) ? plan_place(&turn->world, &player->avatar, &use)
                                                            : (struct plan){ 0 };
    if (plan.count) {
        request(turn, MAIL_PLACE, &plan, slot);
    } else if (block_pos_in_world(use.pos)) {
        VEC_PUSH(&player->corrections, use.pos);
        VEC_PUSH(&player->corrections, block_pos_beside(use.pos, use.face));
        player->disputed_slots |= UINT64_C(1) << slot;
    }
    return true;
}

bool act_use_item(struct turn *turn, struct input *input)
{
    struct player *player = turn->player;
    acknowledge(player, &input->block);
    /* No item has a use in the air, whatever the client predicted. */
    player->inventory_disputed |=
        player->avatar.inventory.slots[inventory_hand_slot(&player->avatar.inventory, input->block.hand)]
            .count > 0;
    return true;
}
