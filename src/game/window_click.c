/* Clicks. The client predicts each one, so these follow the game even where it is odd. */
#include "slots.h"

enum { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_OFF_HAND = 40, SLOT_BORDER = -1, ANY_ROOM = UINT16_MAX };

static void exchange(struct item_stack *a, struct item_stack *b)
{
    struct item_stack was = *a;
    *a = *b;
    *b = was;
}

static void take_to_cursor(const struct screen *screen, unsigned index, struct thrown *thrown)
{
    struct item_stack *cursor = &screen->window->cursor;
    unsigned limit = stack_limit(*cursor);
    if (cursor->count >= limit || !item_same_kind(*window_slot(screen, index), *cursor)) return;
    struct item_stack taken = slot_take(screen, index, limit, limit - cursor->count, thrown);
    stack_pour(cursor, &taken, taken.count, limit);
}

void click_pick_up(const struct screen *screen, unsigned index, bool whole, struct thrown *thrown)
{
    struct item_stack *cursor = &screen->window->cursor, *slot = window_slot(screen, index);
    if (!slot_releases(screen, index)) return;
    if (!cursor->count)
        *cursor = slot_take(screen, index, whole ? slot->count : (slot->count + 1) / 2, ANY_ROOM, thrown);
    else if (!slot_accepts(screen, index, *cursor))
        take_to_cursor(screen, index, thrown);
    else if (!slot->count || item_same_kind(*slot, *cursor))
        slot_insert(screen, index, cursor, whole ? cursor->count : 1);
    else if (cursor->count <= slot_limit(screen, index, *cursor))
        exchange(slot, cursor);
}

static void swap(const struct screen *screen, unsigned index, int button, struct thrown *thrown)
{
    if (button != BUTTON_OFF_HAND && (button < 0 || button >= HOTBAR_SLOTS)) return;
    struct inventory *inventory = &screen->avatar->inventory;
    struct item_stack *slot = window_slot(screen, index);
    struct item_stack *key =
        &inventory->slots[button == BUTTON_OFF_HAND ? SLOT_OFF_HAND : SLOT_HOTBAR + button];
    if (!slot_releases(screen, index) || (key->count && !slot_accepts(screen, index, *key))) return;
    if (key->count > slot_limit(screen, index, *key)) {
        struct item_stack displaced = *slot;
        *slot = stack_split(key, slot_limit(screen, index, *key));
        give_or_throw(inventory, displaced, thrown);
        return;
    }
    exchange(slot, key);
    /* Only now, so that a remainder cannot take the key's slot. */
    if (slot_is_result(screen, index) && key->count) grid_consume(screen, thrown);
}

static void clone_stack(const struct screen *screen, unsigned index)
{
    struct item_stack stack = *window_slot(screen, index);
    if (screen->avatar->mode == MODE_CREATIVE && !screen->window->cursor.count && stack.count)
        screen->window->cursor = item_with_count(stack, stack_limit(stack));
}

/* Throwing the whole of a result goes on crafting for as long as it stays the same item. */
static void throw_from(const struct screen *screen, unsigned index, bool whole, struct thrown *thrown)
{
    const struct item_stack *slot = window_slot(screen, index);
    if (screen->window->cursor.count) return;
    struct item_stack taken;
    do {
        taken = slot_take(screen, index, whole ? slot->count : 1, ANY_ROOM, thrown);
        thrown_add(thrown, taken);
    } while (whole && taken.count && slot->item == taken.item && thrown_has_room(thrown));
}

/* Full stacks are broken only once the others are used up. */
static void gather(const struct screen *screen, unsigned index, bool forwards, struct thrown *thrown)
{
    if (!screen->window->cursor.count) return;
    if (window_slot(screen, index)->count && slot_releases(screen, index)) return;
    unsigned count = window_slot_count(screen->window->kind);
    for (int pass = 0; pass < 2; pass++)
        for (unsigned turn = 0; turn < count; turn++) {
            unsigned from = forwards ? turn : count - 1 - turn;
            struct item_stack stack = *window_slot(screen, from);
            if (!slot_is_result(screen, from) && (pass == 1 || stack.count < stack_limit(stack)))
                take_to_cursor(screen, from, thrown);
        }
}

static void click_outside(struct window *window, struct click click, struct thrown *thrown)
{
    if (click.mode != CLICK_PICK_UP && click.mode != CLICK_QUICK_MOVE) return;
    if (click.button == BUTTON_LEFT) thrown_add(thrown, stack_split(&window->cursor, window->cursor.count));
    if (click.button == BUTTON_RIGHT) thrown_add(thrown, stack_split(&window->cursor, 1));
}

static void click_slot(const struct screen *screen, struct click click, struct thrown *thrown)
{
    unsigned index = (unsigned)click.slot;
    bool left = click.button == BUTTON_LEFT, right = click.button == BUTTON_RIGHT;
    /* A result is never handed out on trust. */
    if (slot_is_result(screen, index)) window_refresh_result(screen);
    /* The clone key can be bound to any button, which the client passes on. */
    if (click.mode == CLICK_CLONE) clone_stack(screen, index);
    if (click.mode == CLICK_SWAP) swap(screen, index, click.button, thrown);
    if (click.mode == CLICK_GATHER && click.button >= 0) gather(screen, index, left, thrown);
    if (!left && !right) return;
    if (click.mode == CLICK_PICK_UP) click_pick_up(screen, index, left, thrown);
    if (click.mode == CLICK_QUICK_MOVE) click_quick_move(screen, index, thrown);
    if (click.mode == CLICK_THROW) throw_from(screen, index, right, thrown);
}

void window_click(const struct screen *screen, struct click click, struct thrown *thrown)
{
    struct window *window = screen->window;
    bool on_slot = click.slot >= 0 && (unsigned)click.slot < window_slot_count(window->kind);
    if (!on_slot && click.slot != SLOT_OUTSIDE && click.slot != SLOT_BORDER) return;
    if (click.mode >= CLICK_MODES || screen->avatar->mode == MODE_SPECTATOR || !thrown_has_room(thrown))
        return;
    if (click.mode == CLICK_DRAG)
        click_drag(screen, click, thrown);
    else if (window->drag) /* Any other click ends a drag, and does nothing more. */
        drag_reset(window);
    else if (on_slot)
        click_slot(screen, click, thrown);
    else if (click.slot == SLOT_OUTSIDE)
        click_outside(window, click, thrown);
    window_refresh_result(screen);
}
