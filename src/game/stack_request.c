/* A request's actions change the screen one by one, and are undone if one fails. */
#include "shardstone/stack_request.h"

#include "shardstone/crafting.h"
#include "slots.h"

enum { INGREDIENTS_MAX = PLACE_CONTAINER };

/* A craft whose ingredients are still being named. */
struct craft {
    const struct stack_action *action; /* NULL when there is none. */
    struct item_stack grid[GRID_SLOTS_MAX];
    struct item_stack consumed[INGREDIENTS_MAX]; /* By place. */
};

struct attempt {
    const struct screen *screen;
    struct screen own; /* The inventory's, whose slots have the restrictions. */
    const struct stack_memory *memory;
    struct stack_outcome *outcome;
    int32_t request_id;
    uint64_t touched[PLACE_COUNT / 64 + 1];
    struct item_stack created;
    bool conjured;
    struct craft craft;
};

struct item_stack *screen_place(const struct screen *screen, unsigned place)
{
    enum window_kind kind = screen->window->kind;
    if (place == PLACE_CREATED) return NULL;
    if (place < SLOT_HEAD && kind != WINDOW_INVENTORY) return NULL;
    if (place < PLACE_CURSOR) return &screen->avatar->inventory.slots[place];
    if (place == PLACE_CURSOR) return &screen->window->cursor;
    if (place < PLACE_CONTAINER)
        return kind == WINDOW_CRAFTING ? window_slot(screen, SLOT_GRID + place - PLACE_TABLE) : NULL;
    unsigned index = place - PLACE_CONTAINER;
    return index < window_container_slots(kind) ? window_slot(screen, index) : NULL;
}

static unsigned first_grid_place(const struct attempt *attempt)
{
    return attempt->screen->window->kind == WINDOW_CRAFTING ? PLACE_TABLE : SLOT_GRID;
}

/* Where items are only added, the client may be wrong about what is there: they merge or they do not. */
static bool claim_holds(const struct attempt *attempt, struct stack_claim claim, struct item_stack truth,
                        bool adds)
{
    if (bits_test(attempt->touched, claim.place))
        return claim.id == attempt->request_id || stack_memory_has(attempt->memory, claim.place, claim.id);
    return adds ? stack_memory_has(attempt->memory, claim.place, claim.id)
                : stack_memory_matches(attempt->memory, claim.place, claim.id, truth);
}

/* The stack, ready to be changed, or NULL when the claim is false. */
static struct item_stack *touch(struct attempt *attempt, struct stack_claim claim, bool adds)
{
    struct stack_outcome *outcome = attempt->outcome;
    struct item_stack *stack = screen_place(attempt->screen, claim.place);
    if (!stack || !claim_holds(attempt, claim, *stack, adds)) return NULL;
    if (!bits_test(attempt->touched, claim.place))
        outcome->changes[outcome->change_count++] = (struct stack_change){ claim.place, claim.label, *stack };
    bits_set(attempt->touched, claim.place);
    return stack;
}

static bool releases(const struct attempt *attempt, unsigned place)
{
    return place >= INVENTORY_SLOTS || slot_releases(&attempt->own, place);
}

static unsigned limit_at(const struct attempt *attempt, unsigned place, struct item_stack stack)
{
    if (place >= INVENTORY_SLOTS) return stack_limit(stack);
    return slot_accepts(&attempt->own, place, stack) ? slot_limit(&attempt->own, place, stack) : 0;
}

/* Empty unless the source gives exactly what the action asks for. */
static struct item_stack take(struct attempt *attempt, const struct stack_action *action)
{
    bool created = action->from.place == PLACE_CREATED;
    struct item_stack *from = created ? &attempt->created : touch(attempt, action->from, false);
    if (!from || from->count < action->count || !releases(attempt, action->from.place))
        return (struct item_stack){ 0 };
    return stack_split(from, action->count);
}

static bool move(struct attempt *attempt, const struct stack_action *action)
{
    struct item_stack moved = take(attempt, action), *to = touch(attempt, action->to, true);
    if (!moved.count || !to) return false;
    stack_pour(to, &moved, moved.count, limit_at(attempt, action->to.place, moved));
    return !moved.count;
}

static bool trades(const struct attempt *attempt, unsigned place, struct item_stack incoming)
{
    return releases(attempt, place) && incoming.count <= limit_at(attempt, place, incoming);
}

static bool swap(struct attempt *attempt, const struct stack_action *action)
{
    struct item_stack *from = touch(attempt, action->from, false), *to = touch(attempt, action->to, false);
    if (!from || !to || !trades(attempt, action->from.place, *to) ||
        !trades(attempt, action->to.place, *from))
        return false;
    struct item_stack first = *from;
    *from = *to;
    *to = first;
    return true;
}

/* A crafted heap may be larger than a stack. */
static bool add_heap(struct thrown *thrown, struct item_stack heap)
{
    while (heap.count && thrown_has_room(thrown)) thrown_add(thrown, stack_split(&heap, stack_limit(heap)));
    return !heap.count;
}

static bool drop(struct attempt *attempt, const struct stack_action *action)
{
    struct item_stack dropped = take(attempt, action);
    return dropped.count && add_heap(&attempt->outcome->thrown, dropped);
}

static bool destroy(struct attempt *attempt, const struct stack_action *action)
{
    return attempt->screen->avatar->mode == MODE_CREATIVE && take(attempt, action).count;
}

/* What was paid for must be taken. */
static bool created_is_spent(const struct attempt *attempt)
{
    return attempt->conjured || !attempt->created.count;
}

static bool conjure(struct attempt *attempt, const struct stack_action *action)
{
    if (attempt->screen->avatar->mode != MODE_CREATIVE || action->item == ITEM_AIR ||
        !created_is_spent(attempt))
        return false;
    attempt->created =
        (struct item_stack){ .item = action->item, .count = item_table[action->item].max_stack };
    attempt->conjured = true;
    return true;
}

static bool begin_craft(struct attempt *attempt, const struct stack_action *action)
{
    unsigned side = window_grid_side(attempt->screen->window->kind);
    if (!side || !action->count || !created_is_spent(attempt)) return false;
    attempt->craft = (struct craft){ .action = action };
    memcpy(attempt->craft.grid, window_slot(attempt->screen, SLOT_GRID),
           sizeof(struct item_stack) * side * side);
    return true;
}

static bool consume(struct attempt *attempt, const struct stack_action *action)
{
    unsigned place = action->from.place;
    if (!attempt->craft.action || place == PLACE_CREATED || place >= INGREDIENTS_MAX) return false;
    struct item_stack used = take(attempt, action), *total = &attempt->craft.consumed[place];
    *total = item_with_count(used, total->count + used.count);
    return used.count;
}

/* Each stack in the grid, and nothing else, must have given one item for each time. */
static struct item_stack craft_from_grid(const struct attempt *attempt, unsigned side)
{
    const struct craft *craft = &attempt->craft;
    for (unsigned place = 0; place < INGREDIENTS_MAX; place++) {
        unsigned cell = place - first_grid_place(attempt);
        bool used = cell < side * side && craft->grid[cell].count;
        if (craft->consumed[place].count != (used ? craft->action->count : 0))
            return (struct item_stack){ 0 };
    }
    return crafting_result(craft->grid, side);
}

static bool end_craft(struct attempt *attempt)
{
    struct craft *craft = &attempt->craft;
    const struct stack_action *action = craft->action;
    if (!action) return true;
    unsigned side = window_grid_side(attempt->screen->window->kind);
    struct item_stack result =
        action->kind == STACK_CRAFT
            ? craft_from_grid(attempt, side)
            : crafting_result_of_heap(action->item, craft->consumed, INGREDIENTS_MAX, action->count, side);
    if (!result.count || result.item != action->item) return false;
    attempt->created = item_with_count(result, result.count * action->count);
    attempt->conjured = false;
    craft->action = NULL;
    for (unsigned place = 0; place < INGREDIENTS_MAX; place++) {
        struct item_stack used = craft->consumed[place];
        struct item_stack remainder = { .item = crafting_remainder(used.item), .count = used.count };
        if (remainder.item != ITEM_AIR && !add_heap(&attempt->outcome->remainders, remainder)) return false;
    }
    return true;
}

static bool (*const performers[])(struct attempt *attempt, const struct stack_action *action) = {
    [STACK_MOVE] = move,
    [STACK_SWAP] = swap,
    [STACK_DROP] = drop,
    [STACK_DESTROY] = destroy,
    [STACK_CONJURE] = conjure,
    [STACK_CRAFT] = begin_craft,
    [STACK_CRAFT_AUTO] = begin_craft,
    [STACK_CONSUME] = consume,
};

static bool perform_all(struct attempt *attempt, const struct stack_request *request)
{
    for (uint32_t i = 0; i < request->action_count; i++) {
        const struct stack_action *action = &request->actions[i];
        if (action->kind != STACK_CONSUME && !end_craft(attempt)) return false;
        if (!performers[action->kind](attempt, action)) return false;
    }
    return end_craft(attempt) && created_is_spent(attempt);
}

bool stack_request_apply(const struct screen *screen, const struct stack_memory *memory,
                         const struct stack_request *request, bool may_drop, struct stack_outcome *outcome)
{
    struct window closed = { 0 };
    struct attempt attempt = { .screen = screen,
                               .own = { .window = &closed, .avatar = screen->avatar },
                               .memory = memory,
                               .outcome = outcome,
                               .request_id = request->id };
    outcome->change_count = outcome->thrown.count = outcome->remainders.count = 0;
    if (!request->unsupported && screen->avatar->mode != MODE_SPECTATOR && perform_all(&attempt, request) &&
        (may_drop || !outcome->thrown.count) &&
        outcome->thrown.count + outcome->remainders.count <= WINDOW_THROWN_MAX)
        return true;
    for (unsigned i = 0; i < outcome->change_count; i++)
        *screen_place(screen, outcome->changes[i].place) = outcome->changes[i].stack;
    return false;
}

void stack_request_finish(const struct screen *screen, struct stack_outcome *outcome)
{
    for (unsigned i = 0; i < outcome->remainders.count; i++)
        give_or_throw(&screen->avatar->inventory, outcome->remainders.stacks[i], &outcome->thrown);
}
