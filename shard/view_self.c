/* What a client is told about its own player. */
#include "state.h"

enum { INVENTORY_WINDOW = 0, REVISION_MASK = 0x7fff };

static uint32_t next_revision(struct view *view)
{
    return view->revision = (view->revision + 1) & REVISION_MASK;
}

static void show_inventory(const struct viewing *viewing)
{
    struct player *player = viewing->player;
    struct view *view = viewing->view;
    const struct item_stack *slots = player->avatar.inventory.slots;
    if (player->inventory_disputed)
        show(viewing, .kind = EVENT_WINDOW,
             .window = { INVENTORY_WINDOW, next_revision(view), INVENTORY_SLOTS, slots, { 0 } });
    for (uint32_t i = 0; i < INVENTORY_SLOTS && !player->inventory_disputed; i++)
        if (player->disputed_slots >> i & 1 || !item_equal(slots[i], view->slots[i]))
            show(viewing, .kind = EVENT_SLOT, .slot = { INVENTORY_WINDOW, next_revision(view), i, slots[i] });
    memcpy(view->slots, slots, sizeof view->slots);
    player->inventory_changed = player->inventory_disputed = false;
    player->disputed_slots = 0;

    struct dig_attributes now = mining_attributes(&player->avatar);
    if (now.efficiency != view->dig_attributes.efficiency || now.submerged != view->dig_attributes.submerged)
        show(viewing, .kind = EVENT_DIG_SPEED, .entity = player->id,
             .dig_speed = { now.efficiency, now.submerged });
    view->dig_attributes = now;
}

void view_self(const struct viewing *viewing)
{
    struct player *player = viewing->player;
    if (player->inventory_changed || player->inventory_disputed || player->disputed_slots)
        show_inventory(viewing);

    /* The client knows its own pose sooner than we do, so only a change of the rest is worth sending. */
    const struct appearance *now = &player->portrait.appearance, *shown = &viewing->view->appearance;
    if (now->skin_parts == shown->skin_parts && now->left_handed == shown->left_handed &&
        now->invisible == shown->invisible)
        return;
    show(viewing, .kind = EVENT_APPEARANCE, .entity = player->id, .appearance = *now);
    viewing->view->appearance = *now;
}
