/* Act: the inventory. Its slots do not move while a request may still take from one. */
#include "act.h"

bool act_select_slot(struct turn *turn, struct input *input)
{
    turn->player->avatar.inventory.selected = (uint8_t)input->number;
    turn->player->inventory_changed = true;
    return true;
}

bool act_swap_hands(struct turn *turn, struct input *input)
{
    (void)input;
    struct player *player = turn->player;
    struct inventory *inventory = &player->avatar.inventory;
    if (player->requests.count) return false;
    if (!player->acts || player->avatar.mode == MODE_SPECTATOR) return true;
    struct item_stack held = inventory_held(inventory);
    inventory->slots[inventory_hand_slot(inventory, HAND_MAIN)] = inventory->slots[SLOT_OFF_HAND];
    inventory->slots[SLOT_OFF_HAND] = held;
    player->inventory_changed = true;
    return true;
}

bool act_creative_slot(struct turn *turn, struct input *input)
{
    struct player *player = turn->player;
    struct item_stack stack;
    if (player->requests.count) return false;
    if (input->slot <= SLOT_CRAFTED) return true;
    if (player->acts && player->avatar.mode == MODE_CREATIVE &&
        realm_make_item(turn->realm, input->payload, &stack))
        player->avatar.inventory.slots[input->slot] = stack;
    player->inventory_changed = true;
    player->disputed_slots |= UINT64_C(1) << input->slot;
    return true;
}

bool act_undo_inventory(struct turn *turn, struct input *input)
{
    (void)input;
    turn->player->inventory_disputed = true;
    return true;
}
