/* Keeps a client that makes stack requests in step: its open screen, and the stack and id in every place. */
#include "state.h"

/* A client that is told to close a screen confirms it, and no other may open before. */
enum { CLOSING_TICKS_MAX = TICKS_PER_SECOND };

/* True when a container's or a crafting table's screen has opened. */
static bool follow_screen(const struct viewing *viewing)
{
    struct places_view *view = viewing->view->places;
    const struct open_screen *screen = &viewing->player->screen;
    bool wanted = screen->id || screen->inventory_open;
    if (view->open && (!wanted || view->id != screen->id)) {
        show(viewing, .kind = EVENT_CLOSE_WINDOW, .open = { .id = view->id, .kind = view->kind });
        view->open = false;
        view->closing_ticks = CLOSING_TICKS_MAX;
    } else if (view->closing_ticks) {
        view->closing_ticks--;
    }
    if (view->open || view->closing_ticks || !wanted) return false;
    view->open = true;
    view->id = screen->id;
    view->kind = screen->window.kind;
    show(viewing, .kind = EVENT_OPEN_WINDOW,
         .open = { view->id, view->kind,
                   view->id ? screen->block : block_pos_at(viewing->player->avatar.position) });
    for (unsigned place = PLACE_CONTAINER; view->id && place < PLACE_COUNT; place++)
        stack_memory_forget(&view->memory, place);
    return view->id != 0;
}

static void show_places(const struct viewing *viewing, bool all)
{
    struct player *player = viewing->player;
    struct places_view *view = viewing->view->places;
    struct screen screen = screen_of(viewing->realm, player);
    enum window_kind kind = view->open ? view->kind : WINDOW_INVENTORY;
    for (uint32_t place = 0; place < PLACE_CONTAINER + window_container_slots(kind); place++) {
        const struct item_stack *held = screen_place(&screen, place);
        struct item_stack stack = held ? *held : (struct item_stack){ 0 }, known = view->memory.known[place];
        bool disputed = place < INVENTORY_SLOTS && bits_test(&player->disputed_slots, place);
        if (!all && !disputed && stack.id == known.id && item_equal(stack, known)) continue;
        stack_memory_tell(&view->memory, place, stack);
        view_charge_for_text(viewing, stack);
        if (!all) show(viewing, .kind = EVENT_PLACE, .places = { view->id, place, kind, view->memory.known });
    }
    if (all) show(viewing, .kind = EVENT_PLACES, .places = { view->id, 0, kind, view->memory.known });
}

void view_places(const struct viewing *viewing)
{
    struct player *player = viewing->player;
    bool all = follow_screen(viewing) || player->inventory_disputed;
    if (all || player->inventory_changed || player->disputed_slots || player->screen.container_count)
        show_places(viewing, all);
    player->inventory_changed = player->inventory_disputed = false;
    player->disputed_slots = 0;
}
