/* Settle: each player pays for what was granted, and is corrected on what was not. */
#include "phases.h"

static void wear_tool(const struct turn *turn, const struct request *request)
{
    struct player *player = turn->player;
    const struct block_edit *edit = &request->plan.edits[0];
    struct random random = { hash_add(hash_add(turn->realm->config.seed, turn->realm->tick),
                                      block_pos_key(edit->pos)) };
    if (!mining_wear_tool(&player->avatar.inventory.slots[request->slot], edit->before, &random)) return;
    player->portrait.broken |= 1 << EQUIPMENT_MAIN_HAND;
    tell(player, .kind = EVENT_ITEM_BROKE, .entity = player->id, .number = EQUIPMENT_MAIN_HAND);
}

static void settle_request(const struct turn *turn, const struct request *request, bool granted)
{
    struct player *player = turn->player;
    struct item_stack *stack = &player->avatar.inventory.slots[request->slot];
    if (!granted) {
        for (unsigned i = 0; i < request->plan.count; i++)
            VEC_PUSH(&player->corrections, request->plan.edits[i].pos);
        player->disputed_slots |= UINT64_C(1) << request->slot;
    } else if (player->avatar.mode != MODE_CREATIVE) {
        player->inventory_changed = true;
        if (request->kind == MAIL_PLACE)
            *stack = item_with_count(*stack, stack->count - 1);
        else
            wear_tool(turn, request);
    }
}

static bool needs_attention(const struct realm *realm, const struct player *player)
{
    return player->leave_reason || (player->speech.payload && !player->speech_queued) ||
           (player->acts && player->stage == STAGE_LOADING) ||
           player->view_radius != player_wanted_radius(realm, player) ||
           !chunk_pos_equal(player->plot->pos, chunk_pos_of(block_pos_at(player->avatar.position)));
}

void settle(struct turn *turn)
{
    struct player *player = turn->player;
    ASSERT(player->mailbox.count == player->requests.count);
    mailbox_sort(&player->mailbox);
    for (uint32_t i = 0; i < player->requests.count; i++) {
        ASSERT(player->mailbox.items[i].sequence == player->requests.items[i].sequence);
        settle_request(turn, &player->requests.items[i], player->mailbox.items[i].granted);
    }
    player->requests.count = player->mailbox.count = 0;
    if (needs_attention(turn->realm, player)) VEC_PUSH(&turn->worker->attention, player);
}
