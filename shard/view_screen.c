/* Keeps a client's open screen equal to the server's. */
#include "state.h"

enum { REVISION_MASK = 0x7fff };

static uint32_t next_revision(struct screen_view *view)
{
    return view->revision = (view->revision + 1) & REVISION_MASK;
}

static void show_whole(const struct viewing *viewing, const struct screen *screen)
{
    struct screen_view *view = &viewing->view->screen;
    uint32_t count = window_slot_count(screen->window->kind);
    memset(view->slots, 0, sizeof view->slots);
    for (uint32_t i = 0; i < count; i++) view->slots[i] = *window_slot(screen, i);
    view->cursor = screen->window->cursor;
    show(viewing, .kind = EVENT_WINDOW,
         .window = { view->id, next_revision(view), count, view->slots, view->cursor });
}

static void show_changes(const struct viewing *viewing, const struct screen *screen)
{
    struct screen_view *view = &viewing->view->screen;
    uint64_t disputed = viewing->player->disputed_slots;
    for (uint32_t i = 0; i < window_slot_count(screen->window->kind); i++, disputed >>= 1) {
        struct item_stack stack = *window_slot(screen, i);
        if (!(disputed & 1) && item_equal(stack, view->slots[i])) continue;
        view->slots[i] = stack;
        show(viewing, .kind = EVENT_SLOT, .slot = { view->id, next_revision(view), i, stack });
    }
}

void view_screen(const struct viewing *viewing)
{
    struct player *player = viewing->player;
    struct screen_view *view = &viewing->view->screen;
    bool switched = view->id != player->screen.id;
    if (!switched && !player->inventory_changed && !player->inventory_disputed && !player->disputed_slots &&
        !player->screen.container_count)
        return;

    if (switched && player->screen.id)
        show(viewing, .kind = EVENT_OPEN_WINDOW, .open = { player->screen.id, player->screen.window.kind });
    else if (switched)
        show(viewing, .kind = EVENT_CLOSE_WINDOW, .number = view->id);
    view->id = player->screen.id;

    /* Disputed slots are numbered as the inventory's. */
    struct screen screen = screen_of(viewing->realm, player);
    if (switched || player->inventory_disputed || (view->id && player->disputed_slots) ||
        !item_equal(view->cursor, screen.window->cursor))
        show_whole(viewing, &screen);
    else
        show_changes(viewing, &screen);
    player->inventory_changed = player->inventory_disputed = false;
    player->disputed_slots = 0;
}
