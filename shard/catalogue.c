/* Marks every stack there is, including those that only say what a client was last told. */
#include "absent.h"
#include "phases.h"

static void mark_all(const struct item_stack *stacks, size_t count)
{
    for (size_t i = 0; i < count; i++) item_catalogue_mark(stacks[i]);
}

static void mark_player(const struct player *player)
{
    const struct window *window = &player->screen.window;
    mark_all(player->avatar.inventory.slots, INVENTORY_SLOTS);
    mark_all(window->table, ARRAY_LENGTH(window->table));
    mark_all(player->view.screen.slots, WINDOW_SLOTS_MAX);
    mark_all(player->portrait.equipment, EQUIPMENT_COUNT);
    item_catalogue_mark(window->cursor);
    item_catalogue_mark(player->view.screen.cursor);
}

void catalogue_sweep(struct realm *realm)
{
    if (!item_catalogue_crowded()) return;
    VEC_EACH (player, &realm->roster.players) mark_player(*player);
    absent_mark_items(&realm->roster);
    uint32_t cursor = 0;
    for (const struct plot *plot; (plot = map_next(&realm->terrain.plots, &cursor));) {
        containers_mark_items(plot);
        VEC_EACH (drop, &plot->drops) item_catalogue_mark(drop->stack);
    }
    item_catalogue_sweep();
}
