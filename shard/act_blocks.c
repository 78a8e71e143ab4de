/* Act: digging and placing. Nothing here changes a block; it asks the block's owner to. */
#include "act.h"

void act_acknowledge(struct player *player, const struct block_input *block)
{
    player->sequence = MAX(player->sequence, block->sequence);
    player->owes_acknowledgement = true;
}

static void request(struct turn *turn, enum mail_kind kind, const struct plan *plan, unsigned slot,
                    struct block_pos clicked)
{
    uint32_t sequence = turn_post(turn, plan_mail(kind, plan));
    VEC_PUSH(&turn->player->requests, (struct request){ kind, sequence, *plan, (uint8_t)slot, clicked });
}

bool act_reaches(const struct turn *turn, struct block_pos pos, block_state *state)
{
    return player_acts(turn->player) && avatar_reaches(&turn->player->avatar, pos) &&
           turn->world.get(&turn->world, pos, state);
}

static float dig_rate(const struct turn *turn, struct block_pos pos)
{
    block_state state;
    return act_reaches(turn, pos, &state) ? mining_rate(&turn->player->avatar, &turn->world, state) : 0;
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

/* Nothing is spent unless both the dig and the cadence let the block go. */
static enum dig_outcome try_dig(struct turn *turn, const struct input *input, __typeof__(dig_start) *step)
{
    struct player *player = turn->player;
    struct cadence_action action = { .target = input->block.pos,
                                     .held = input->block.held,
                                     .travelled = player->travelled,
                                     .rate = dig_rate(turn, input->block.pos) };
    struct dig dig = player->dig;
    bool creative = player->avatar.mode == MODE_CREATIVE && step == dig_start && action.rate > 0;
    enum dig_outcome outcome = creative ? DIG_BREAKS : step(&dig, action.target, action.rate, input->frame);
    enum cadence_answer answer =
        outcome == DIG_BREAKS ? cadence_break(&player->cadence, &player->avatar, &action) : CADENCE_GO;
    /* A mere repeat finds air. One that finds a block again has placed it since, so it is a new break. */
    if (answer != CADENCE_GO) return DIG_WAITS;
    player->dig = dig;
    return outcome;
}

static bool dig(struct turn *turn, const struct input *input, __typeof__(dig_start) *step)
{
    struct player *player = turn->player;
    struct block_pos pos = input->block.pos;
    unsigned tool = inventory_hand_slot(&player->avatar.inventory, HAND_MAIN);
    enum dig_outcome outcome = may_be_used_up(player, tool) ? DIG_WAITS : try_dig(turn, input, step);
    if (outcome == DIG_WAITS) return false;
    if (outcome == DIG_BREAKS) {
        struct plan plan = plan_break(&turn->world, pos);
        request(turn, MAIL_BREAK, &plan, tool, pos);
    }
    /* Where the block is gone already, the client's prediction is right. */
    if (outcome == DIG_REFUSED && !state_is(block_at(&turn->world, pos), STATE_IS_AIR))
        VEC_PUSH(&player->corrections, pos);
    act_acknowledge(player, &input->block);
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
    dig_abort(&turn->player->dig, input->frame);
    act_acknowledge(turn->player, &input->block);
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

static void show_both_sides(struct player *player, const struct block_input *block)
{
    VEC_PUSH(&player->corrections, block->pos);
    VEC_PUSH(&player->corrections, block_pos_beside(block->pos, block->face));
}

/* The client may have predicted a block on either side of the face, and an item less. */
static void refuse_use(struct player *player, const struct block_input *block)
{
    if (!block_pos_in_world(block->pos)) return;
    show_both_sides(player, block);
    player_dispute_slot(player, inventory_hand_slot(&player->avatar.inventory, block->hand));
}

static bool place(struct turn *turn, const struct block_input *block, const struct block_use *use,
                  unsigned slot)
{
    struct player *player = turn->player;
    struct plan plan = plan_place(&turn->world, &player->avatar, use);
    if (!plan.count) {
        refuse_use(player, block);
        return true;
    }
    struct cadence_action action = { .target = plan.edits[0].pos,
                                     .held = block->held,
                                     .travelled = player->travelled,
                                     .snappable = state_is(plan.edits[0].after, STATE_FULL_CUBE) };
    enum cadence_answer answer = cadence_place(&player->cadence, &player->avatar, &action);
    if (answer == CADENCE_GO) request(turn, MAIL_PLACE, &plan, slot, block->pos);
    /* The game shows both sides after every use. Bots wait for the far one, which this leaves unchanged. */
    if (answer == CADENCE_GO && block_pos_equal(action.target, block->pos)) show_both_sides(player, block);
    /* A second click on a slab or on snow adds to it, so only a held button's repeat is passed over. */
    return answer == CADENCE_GO || (answer == CADENCE_REPEAT && block->held);
}

static bool use_block(struct turn *turn, struct input *input, unsigned slot)
{
    struct player *player = turn->player;
    const struct block_input *block = &input->block;
    struct block_use use = player_use(player, block);
    struct use_outcome outcome = block_use_outcome(&turn->world, &player->avatar, &use, block->hand);
    if (outcome.kind != USE_NOTHING) {
        struct cadence_action action = {
            .target = block->pos, .held = block->held, .travelled = player->travelled, .interactive = true
        };
        enum cadence_answer answer = cadence_place(&player->cadence, &player->avatar, &action);
        if (answer != CADENCE_GO) return answer == CADENCE_REPEAT && block->held;
    }
    switch (outcome.kind) {
    case USE_NOTHING: return place(turn, block, &use, slot);
    case USE_CRAFTING_TABLE:
    case USE_CONTAINER: return act_as_errand(turn, input);
    case USE_TOGGLE: request(turn, MAIL_TOGGLE, &outcome.plan, slot, block->pos); break;
    case USE_SIGN: player_invite_to_write(player, block->pos, outcome.side); break;
    case USE_CONSUMED: refuse_use(player, block); break;
    }
    return true;
}

bool act_use_block(struct turn *turn, struct input *input)
{
    struct player *player = turn->player;
    unsigned slot = inventory_hand_slot(&player->avatar.inventory, input->block.hand);
    block_state clicked;
    if (may_be_used_up(player, slot)) return false;
    if (!act_reaches(turn, input->block.pos, &clicked))
        refuse_use(player, &input->block);
    else if (!use_block(turn, input, slot))
        return false;
    act_acknowledge(player, &input->block);
    return true;
}
