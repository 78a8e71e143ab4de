#include "stack_requests.h"

#include "drops.h"
#include "state.h"

static struct stack_memory *memory_of(const struct player *player)
{
    return &player->view.places->memory;
}

bool stack_id_matches(const struct player *player, unsigned inventory_slot, int32_t claimed_id)
{
    struct item_stack truth = player->avatar.inventory.slots[inventory_slot];
    /* A tool that has just broken has left nothing to compare with. */
    return truth.count ? stack_memory_matches(memory_of(player), inventory_slot, claimed_id, truth)
                       : stack_memory_has(memory_of(player), inventory_slot, claimed_id);
}

void stack_request_accept_slot(struct turn *turn, int32_t request_id, unsigned inventory_slot)
{
    struct player *player = turn->player;
    struct item_stack *stack = &player->avatar.inventory.slots[inventory_slot];
    struct item_stack known = memory_of(player)->known[inventory_slot];
    item_stamp(stack, &player->last_stamp);
    /* An answer does not say which item it is. */
    if (stack->count && (known.item != stack->item || known.details != stack->details))
        stack_resend_slot(player, inventory_slot);
    stack_memory_answer(memory_of(player), inventory_slot, *stack, request_id);
    struct stack_change change = { .place = (uint8_t)inventory_slot, .stack = *stack };
    tell(player, .kind = EVENT_STACK_ANSWER, .answer = { request_id, true, 1, &change });
}

void stack_request_reject(struct turn *turn, int32_t request_id)
{
    tell(turn->player, .kind = EVENT_STACK_ANSWER, .answer.id = request_id);
}

void stack_resend_slot(struct player *player, unsigned inventory_slot)
{
    player_dispute_slot(player, inventory_slot);
}

static void accept_changes(struct turn *turn, const struct screen *screen, int32_t request_id,
                           struct stack_outcome *outcome)
{
    struct player *player = turn->player;
    screen_stamp(turn->realm, player, true);
    for (struct stack_change *change = outcome->changes; change < outcome->changes + outcome->change_count;
         change++) {
        change->stack = *screen_place(screen, change->place);
        stack_memory_forget(memory_of(player), change->place);
        stack_memory_answer(memory_of(player), change->place, change->stack, request_id);
    }
    tell(player, .kind = EVENT_STACK_ANSWER,
         .answer = { request_id, true, outcome->change_count, outcome->changes });
}

static void run(struct turn *turn, const struct stack_request *request)
{
    struct player *player = turn->player;
    struct screen screen = screen_of(turn->realm, player);
    struct stack_outcome outcome;
    /* The ground does not count this tick's drops yet. */
    bool creative = player->avatar.mode == MODE_CREATIVE;
    bool may_drop = player->allowance.thrown_this_tick < WINDOW_THROWN_MAX &&
                    !(creative && player->allowance.conjured >= CONJURED_MAX) && !drops_crowded(turn);
    if (!player_acts(player) ||
        !stack_request_apply(&screen, memory_of(player), request, may_drop, &outcome)) {
        stack_request_reject(turn, request->id);
        player->inventory_disputed = true;
        return;
    }
    accept_changes(turn, &screen, request->id, &outcome);
    stack_request_finish(&screen, &outcome);
    screen_throw(turn, &outcome.thrown);
    player->allowance.thrown_this_tick += outcome.thrown.count;
    if (creative) player->allowance.conjured += (float)outcome.thrown.count;
}

void stack_requests_run(struct turn *turn, const struct stack_requests *requests)
{
    for (uint32_t i = 0; i < requests->count; i++) run(turn, &requests->items[i]);
}

void stack_window_closed(struct turn *turn, uint32_t id)
{
    struct player *player = turn->player;
    struct places_view *view = player->view.places;
    tell(player, .kind = EVENT_WINDOW_CLOSED, .open = { .id = id, .kind = view->kind });
    view->closing_ticks = 0;
    if (id == WINDOW_ID_ANY) id = view->open ? view->id : 0;
    if (id == view->id) view->open = false;
    if (id == player->screen.id) screen_close(turn);
    player->inventory_changed = true;
}
