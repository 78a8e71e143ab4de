/* What every kind of click shares: which slot accepts and gives what, and moving items without losing any. */
#pragma once

#include "shardstone/window.h"

enum {
    STORAGE_SLOTS = SLOT_OFF_HAND - SLOT_BACKPACK,
    GRID_SLOTS_MAX = 9,
    /* The most stacks that one craft, and closing a window, can throw. */
    THROWN_BY_CRAFT = 1 + GRID_SLOTS_MAX,
    THROWN_BY_CLOSE = 1 + GRID_SLOTS_MAX + (SLOT_HEAD - SLOT_GRID),
};

static inline unsigned stack_limit(struct item_stack stack)
{
    return item_table[stack.item].max_stack;
}

/* Removes up to `count` items. A stack taken whole keeps its id. */
struct item_stack stack_split(struct item_stack *from, unsigned count);
/* Moves up to `count` items onto a stack that is empty or of the same kind, filling it to `limit` at most. */
void stack_pour(struct item_stack *into, struct item_stack *from, unsigned count, unsigned limit);
/* Whether the Curse of Binding keeps this worn stack on. */
bool stack_is_bound(const struct avatar *avatar, struct item_stack worn);

void thrown_add(struct thrown *thrown, struct item_stack stack);
/* Whether one more craft fits, leaving room to close the window. */
bool thrown_has_room(const struct thrown *thrown);
void give_or_throw(struct inventory *inventory, struct item_stack stack, struct thrown *thrown);

/* The first slot of the backpack. The hotbar follows the backpack on every screen. */
unsigned window_backpack_slot(enum window_kind kind);
/* 0 when the screen has no grid. */
unsigned window_grid_side(enum window_kind kind);
bool slot_is_result(const struct screen *screen, unsigned index);
bool slot_accepts(const struct screen *screen, unsigned index, struct item_stack stack);
bool slot_releases(const struct screen *screen, unsigned index);
unsigned slot_limit(const struct screen *screen, unsigned index, struct item_stack stack);
/* Moves up to `count` items into the slot, if it accepts them and holds nothing else. */
void slot_insert(const struct screen *screen, unsigned index, struct item_stack *from, unsigned count);
/* Takes `count` items, or as many as the taker has `room` for. A result is crafted, and comes whole. */
struct item_stack slot_take(const struct screen *screen, unsigned index, unsigned count, unsigned room,
                            struct thrown *thrown);

/* Uses up one of each ingredient for a result that has left its slot, and shows the next result. */
void grid_consume(const struct screen *screen, struct thrown *thrown);

void click_pick_up(const struct screen *screen, unsigned index, bool whole, struct thrown *thrown);
void click_quick_move(const struct screen *screen, unsigned index, struct thrown *thrown);
void click_drag(const struct screen *screen, struct click click, struct thrown *thrown);
void drag_reset(struct window *window);
