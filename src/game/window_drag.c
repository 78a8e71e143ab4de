/* Dragging the cursor's stack over slots: one click starts it, one adds each slot, and one ends it. */
#include "slots.h"

/* A click's button holds the stage in its low two bits and the kind above them. */
enum drag_stage { STAGE_START, STAGE_ADD, STAGE_END, STAGE_BITS = 2, STAGE_MASK = 3 };
enum drag_kind { DRAG_EVENLY, DRAG_ONE_EACH, DRAG_CLONES };

void drag_reset(struct window *window)
{
    window->drag = 0;
    memset(window->dragged, 0, sizeof window->dragged);
}

static unsigned dragged_count(const struct window *window)
{
    return (unsigned)(__builtin_popcountll(window->dragged[0]) + __builtin_popcountll(window->dragged[1]));
}

static bool kind_allowed(const struct avatar *avatar, unsigned kind)
{
    return kind < DRAG_CLONES || (kind == DRAG_CLONES && avatar->mode == MODE_CREATIVE);
}

/* A full slot counts too, and so makes the others' shares smaller. */
static void add_slot(const struct screen *screen, unsigned index, enum drag_kind kind)
{
    struct window *window = screen->window;
    struct item_stack stack = *window_slot(screen, index);
    if (stack.count && !item_same_kind(stack, window->cursor)) return;
    if (kind != DRAG_CLONES && window->cursor.count <= dragged_count(window)) return;
    if (slot_accepts(screen, index, window->cursor)) bits_set(window->dragged, index);
}

static void spread(const struct screen *screen, enum drag_kind kind, unsigned slots)
{
    struct window *window = screen->window;
    struct item_stack source = window->cursor;
    if (kind != DRAG_CLONES && source.count < slots) return;
    unsigned share = kind == DRAG_EVENLY     ? source.count / slots
                     : kind == DRAG_ONE_EACH ? 1
                                             : stack_limit(source);
    for (unsigned index = 0; index < window_slot_count(window->kind); index++) {
        if (!bits_test(window->dragged, index)) continue;
        struct item_stack offered = item_with_count(source, share);
        slot_insert(screen, index, &offered, share);
        /* Clones too come off the cursor, for as long as it lasts. */
        stack_split(&window->cursor, share - offered.count);
    }
}

static void finish(const struct screen *screen, enum drag_kind kind, struct thrown *thrown)
{
    const struct window *window = screen->window;
    unsigned slots = dragged_count(window);
    if (slots > 1) spread(screen, kind, slots);
    if (slots != 1 || kind == DRAG_CLONES) return;
    for (unsigned index = 0; index < window_slot_count(window->kind); index++)
        if (bits_test(window->dragged, index)) click_pick_up(screen, index, kind == DRAG_EVENLY, thrown);
}

void click_drag(const struct screen *screen, struct click click, struct thrown *thrown)
{
    struct window *window = screen->window;
    unsigned button = (uint8_t)click.button, stage = button & STAGE_MASK;
    unsigned kind = window->drag ? window->drag - 1U : button >> STAGE_BITS;
    bool in_order = window->drag ? stage == STAGE_ADD || stage == STAGE_END : stage == STAGE_START;
    if (!in_order || !window->cursor.count || !kind_allowed(screen->avatar, kind)) {
        drag_reset(window);
    } else if (stage == STAGE_START) {
        window->drag = (uint8_t)(1 + kind);
    } else if (stage == STAGE_ADD) {
        if (click.slot >= 0) add_slot(screen, (unsigned)click.slot, kind);
    } else {
        finish(screen, kind, thrown);
        drag_reset(window);
    }
}
