/* Shift-clicks: each screen has its own idea of where a stack should go. */
#include "slots.h"

struct range {
    unsigned first, end;
    bool backwards;
};

static unsigned range_slot(struct range range, unsigned turn)
{
    return range.backwards ? range.end - 1 - turn : range.first + turn;
}

/* Tops up matching stacks, then uses one empty slot. False when nothing moved. */
static bool move_into(const struct screen *screen, struct item_stack *stack, struct range range)
{
    unsigned before = stack->count, length = range.end - range.first;
    for (unsigned turn = 0; turn < length && stack->count; turn++) {
        unsigned index = range_slot(range, turn);
        if (window_slot(screen, index)->count) slot_insert(screen, index, stack, stack->count);
    }
    for (unsigned turn = 0, left = stack->count; turn < length && left && stack->count == left; turn++) {
        unsigned index = range_slot(range, turn);
        if (!window_slot(screen, index)->count) slot_insert(screen, index, stack, stack->count);
    }
    return stack->count != before;
}

/* Armour goes on, and a shield to the off hand, only where nothing is worn. */
static bool move_to_body(const struct screen *screen, struct item_stack *stack)
{
    enum equipment_slot worn = item_table[stack->item].equipment_slot;
    if (worn == EQUIPMENT_MAIN_HAND) return false;
    unsigned index = inventory_equipment_slot(&screen->avatar->inventory, worn);
    return !window_slot(screen, index)->count &&
           move_into(screen, stack, (struct range){ index, index + 1, false });
}

static bool route(const struct screen *screen, unsigned index)
{
    enum window_kind kind = screen->window->kind;
    struct item_stack *stack = window_slot(screen, index);
    unsigned backpack = window_backpack_slot(kind), end = backpack + STORAGE_SLOTS,
             hotbar = end - HOTBAR_SLOTS;
    bool container = kind != WINDOW_INVENTORY && kind != WINDOW_CRAFTING;
    if (index < backpack)
        return move_into(screen, stack, (struct range){ backpack, end, container || index == SLOT_CRAFTED });
    if (container) return move_into(screen, stack, (struct range){ 0, backpack, false });
    if (kind == WINDOW_CRAFTING ? move_into(screen, stack, (struct range){ SLOT_GRID, backpack, false })
                                : move_to_body(screen, stack))
        return true;
    if (index < hotbar) return move_into(screen, stack, (struct range){ hotbar, end, false });
    return move_into(screen, stack, (struct range){ backpack, index < end ? hotbar : end, false });
}

void click_quick_move(const struct screen *screen, unsigned index, struct thrown *thrown)
{
    struct item_stack *slot = window_slot(screen, index);
    item_id item = slot->item;
    if (!slot->count || !slot_releases(screen, index)) return;
    while (slot->item == item && thrown_has_room(thrown) && route(screen, index)) {
        if (!slot_is_result(screen, index)) continue;
        /* A result that fits only in part is crafted all the same. */
        thrown_add(thrown, stack_split(slot, slot->count));
        grid_consume(screen, thrown);
    }
}
