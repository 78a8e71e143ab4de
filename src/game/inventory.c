#include "shardstone/inventory.h"

enum { STORAGE_SLOTS = SLOT_OFF_HAND - SLOT_BACKPACK };

/* The hotbar comes before the backpack. */
static struct item_stack *storage_slot(struct inventory *inventory, unsigned turn)
{
    return &inventory->slots[turn < HOTBAR_SLOTS ? SLOT_HOTBAR + turn : SLOT_BACKPACK + turn - HOTBAR_SLOTS];
}

static void pour(struct item_stack *into, struct item_stack *from)
{
    unsigned room = item_table[from->item].max_stack - into->count, moved = MIN(room, from->count);
    if (!moved) return; /* A full stack keeps its id. */
    *into = item_with_count(*from, into->count + moved);
    *from = item_with_count(*from, from->count - moved);
}

static void top_up(struct item_stack *into, struct item_stack *from)
{
    if (from->count && item_same_kind(*into, *from)) pour(into, from);
}

unsigned inventory_add(struct inventory *inventory, struct item_stack stack)
{
    top_up(&inventory->slots[inventory_hand_slot(inventory, HAND_MAIN)], &stack);
    top_up(&inventory->slots[SLOT_OFF_HAND], &stack);
    for (unsigned turn = 0; turn < STORAGE_SLOTS && stack.count; turn++)
        top_up(storage_slot(inventory, turn), &stack);
    for (unsigned turn = 0; turn < STORAGE_SLOTS && stack.count; turn++)
        if (!storage_slot(inventory, turn)->count) pour(storage_slot(inventory, turn), &stack);
    return stack.count;
}
