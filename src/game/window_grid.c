/* The crafting grids: their result, using them up, and emptying them. */
#include "shardstone/crafting.h"
#include "slots.h"

unsigned window_grid_side(enum window_kind kind)
{
    return kind == WINDOW_INVENTORY ? 2 : kind == WINDOW_CRAFTING ? 3 : 0;
}

bool window_slot_crafts(enum window_kind kind, int index)
{
    int side = (int)window_grid_side(kind);
    return side && index >= SLOT_CRAFTED && index < SLOT_GRID + side * side;
}

void window_refresh_result(const struct screen *screen)
{
    unsigned side = window_grid_side(screen->window->kind);
    if (!side) return;
    struct item_stack *shown = window_slot(screen, SLOT_CRAFTED);
    struct item_stack result = crafting_result(window_slot(screen, SLOT_GRID), side);
    if (!item_equal(*shown, result)) *shown = item_with_count(result, result.count);
}

void grid_consume(const struct screen *screen, struct thrown *thrown)
{
    unsigned side = window_grid_side(screen->window->kind);
    for (unsigned i = 0; i < side * side; i++) {
        struct item_stack *slot = window_slot(screen, SLOT_GRID + i);
        if (!slot->count) continue;
        struct item_stack remainder = { .item = crafting_remainder(stack_split(slot, 1).item), .count = 1 };
        if (remainder.item == ITEM_AIR) continue;
        stack_pour(slot, &remainder, 1, stack_limit(remainder));
        give_or_throw(&screen->avatar->inventory, remainder, thrown);
    }
    window_refresh_result(screen);
}

void window_close(struct window *window, struct avatar *avatar, struct thrown *thrown)
{
    struct inventory *inventory = &avatar->inventory;
    give_or_throw(inventory, window->cursor, thrown);
    for (unsigned i = SLOT_GRID; i < ARRAY_LENGTH(window->table); i++)
        give_or_throw(inventory, window->table[i], thrown);
    for (unsigned i = SLOT_GRID; i < SLOT_HEAD; i++)
        give_or_throw(inventory, stack_split(&inventory->slots[i], inventory->slots[i].count), thrown);
    inventory->slots[SLOT_CRAFTED] = (struct item_stack){ 0 };
    memset(window, 0, sizeof *window);
}
