#include "slots.h"

struct item_stack stack_split(struct item_stack *from, unsigned count)
{
    if (count == 0) return (struct item_stack){ 0 };
    struct item_stack taken = count < from->count ? item_with_count(*from, count) : *from;
    *from = item_with_count(*from, from->count - taken.count);
    return taken;
}

void stack_pour(struct item_stack *into, struct item_stack *from, unsigned count, unsigned limit)
{
    if (into->count >= limit || (into->count && !item_same_kind(*into, *from))) return;
    struct item_stack moved = stack_split(from, MIN(count, limit - into->count));
    if (moved.count) *into = into->count ? item_with_count(moved, into->count + moved.count) : moved;
}

bool stack_is_bound(const struct avatar *avatar, struct item_stack worn)
{
    return avatar->mode != MODE_CREATIVE && item_enchantment(worn, ENCHANTMENT_BINDING_CURSE);
}

/* Merging spares the world 64 entities when a whole grid is crafted onto the ground. */
void thrown_add(struct thrown *thrown, struct item_stack stack)
{
    for (unsigned i = 0; i < thrown->count && stack.count; i++)
        stack_pour(&thrown->stacks[i], &stack, stack.count, stack_limit(stack));
    if (!stack.count) return;
    ASSERT(thrown->count < WINDOW_THROWN_MAX);
    thrown->stacks[thrown->count++] = stack;
}

bool thrown_has_room(const struct thrown *thrown)
{
    return thrown->count + THROWN_BY_CRAFT + THROWN_BY_CLOSE <= WINDOW_THROWN_MAX;
}

void give_or_throw(struct inventory *inventory, struct item_stack stack, struct thrown *thrown)
{
    thrown_add(thrown, item_with_count(stack, inventory_add(inventory, stack)));
}

unsigned window_backpack_slot(enum window_kind kind)
{
    static const uint8_t first[] = {
        [WINDOW_INVENTORY] = SLOT_BACKPACK, [WINDOW_CRAFTING] = SLOT_GRID + GRID_SLOTS_MAX,
        [WINDOW_CHEST] = CONTAINER_SLOTS,   [WINDOW_DOUBLE_CHEST] = 2 * CONTAINER_SLOTS,
        [WINDOW_BARREL] = CONTAINER_SLOTS,
    };
    return first[kind];
}

unsigned window_slot_count(enum window_kind kind)
{
    return kind == WINDOW_INVENTORY ? INVENTORY_SLOTS : window_backpack_slot(kind) + STORAGE_SLOTS;
}

unsigned window_container_slots(enum window_kind kind)
{
    return window_grid_side(kind) ? 0 : window_backpack_slot(kind);
}

struct item_stack *window_slot(const struct screen *screen, unsigned index)
{
    enum window_kind kind = screen->window->kind;
    struct item_stack *carried = screen->avatar->inventory.slots;
    unsigned backpack = window_backpack_slot(kind);
    ASSERT(index < window_slot_count(kind));
    if (kind == WINDOW_INVENTORY) return &carried[index];
    if (index >= backpack) return &carried[SLOT_BACKPACK + index - backpack];
    if (kind == WINDOW_CRAFTING) return &screen->window->table[index];
    return &screen->containers[index / CONTAINER_SLOTS][index % CONTAINER_SLOTS];
}

bool slot_is_result(const struct screen *screen, unsigned index)
{
    enum window_kind kind = screen->window->kind;
    return index == SLOT_CRAFTED && (kind == WINDOW_INVENTORY || kind == WINDOW_CRAFTING);
}

static bool slot_is_armour(const struct screen *screen, unsigned index)
{
    return screen->window->kind == WINDOW_INVENTORY && index >= SLOT_HEAD && index <= SLOT_FEET;
}

bool slot_accepts(const struct screen *screen, unsigned index, struct item_stack stack)
{
    if (!slot_is_armour(screen, index)) return !slot_is_result(screen, index);
    return inventory_equipment_slot(&screen->avatar->inventory, item_table[stack.item].equipment_slot) ==
           index;
}

bool slot_releases(const struct screen *screen, unsigned index)
{
    return !slot_is_armour(screen, index) || !stack_is_bound(screen->avatar, *window_slot(screen, index));
}

unsigned slot_limit(const struct screen *screen, unsigned index, struct item_stack stack)
{
    return slot_is_armour(screen, index) ? 1 : stack_limit(stack);
}

void slot_insert(const struct screen *screen, unsigned index, struct item_stack *from, unsigned count)
{
    if (slot_accepts(screen, index, *from))
        stack_pour(window_slot(screen, index), from, count, slot_limit(screen, index, *from));
}

struct item_stack slot_take(const struct screen *screen, unsigned index, unsigned count, unsigned room,
                            struct thrown *thrown)
{
    struct item_stack *slot = window_slot(screen, index);
    bool divisible = slot_accepts(screen, index, *slot);
    if (!slot->count || !slot_releases(screen, index) || (!divisible && room < slot->count))
        return (struct item_stack){ 0 };
    if (!slot_is_result(screen, index)) return stack_split(slot, MIN(count, room));
    struct item_stack crafted = stack_split(slot, slot->count);
    grid_consume(screen, thrown);
    return crafted;
}
