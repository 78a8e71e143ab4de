/* What a player carries. */
#pragma once

#include "shardstone/item.h"

/* In the order of the inventory screen. */
enum inventory_slot {
    SLOT_CRAFTED,
    SLOT_GRID,
    SLOT_HEAD = SLOT_GRID + 4,
    SLOT_CHEST,
    SLOT_LEGS,
    SLOT_FEET,
    SLOT_BACKPACK,
    SLOT_HOTBAR = SLOT_BACKPACK + 27,
    SLOT_OFF_HAND = SLOT_HOTBAR + 9,
    INVENTORY_SLOTS,
    HOTBAR_SLOTS = SLOT_OFF_HAND - SLOT_HOTBAR,
};

enum hand { HAND_MAIN, HAND_OFF };

struct inventory {
    struct item_stack slots[INVENTORY_SLOTS];
    uint8_t selected; /* Below HOTBAR_SLOTS. */
};

static inline unsigned inventory_hand_slot(const struct inventory *inventory, enum hand hand)
{
    return hand == HAND_OFF ? SLOT_OFF_HAND : SLOT_HOTBAR + inventory->selected;
}

static inline unsigned inventory_equipment_slot(const struct inventory *inventory, enum equipment_slot slot)
{
    if (slot >= EQUIPMENT_FEET) return SLOT_FEET - (slot - EQUIPMENT_FEET);
    return inventory_hand_slot(inventory, slot == EQUIPMENT_OFF_HAND ? HAND_OFF : HAND_MAIN);
}

static inline struct item_stack inventory_held(const struct inventory *inventory)
{
    return inventory->slots[SLOT_HOTBAR + inventory->selected];
}

/* Fills matching stacks first, then empty slots, as the game does. `stack.count` may exceed one stack.
 * Returns how many did not fit. */
unsigned inventory_add(struct inventory *inventory, struct item_stack stack);
