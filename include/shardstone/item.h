/* Item stacks. A stack is a small plain value; what is rare or large about it lives once in a catalogue of
 * details, so copying and comparing stacks stays trivial. */
#pragma once

#include "shardstone/gamedata.h"

/* Zero the whole struct before filling it in: details are compared byte for byte. */
struct item_details {
    uint8_t enchantments[ENCHANTMENT_COUNT]; /* Levels. */
    bool unbreakable;
};

/* All zeros is the empty stack, and the only one with a count of 0. */
struct item_stack {
    item_id item;
    uint16_t damage;
    uint16_t count;
    uint16_t details; /* In the catalogue; 0 is none. */
    /* No two stacks in a world share one. A stack that changes gets 0, and its holder then gives it a new
     * one. */
    uint64_t id;
};

/* A stack as a client or a command describes it, before its details are in the catalogue. */
struct item_draft {
    item_id item;
    uint16_t damage;
    uint16_t count;
    struct item_details details;
};

/* Never NULL. Safe beside a call to item_from_draft. */
const struct item_details *item_details(struct item_stack stack);
/* Clamps count and damage to the item's limits. False when the catalogue is full.
 * The catalogue belongs to the process, and the caller keeps these calls apart. */
MUST_USE bool item_from_draft(const struct item_draft *draft, struct item_stack *stack);

/* Once the catalogue is crowded, mark every stack that still exists and sweep away the other details. */
bool item_catalogue_crowded(void);
void item_catalogue_mark(struct item_stack stack);
void item_catalogue_sweep(void);

static inline bool item_same_kind(struct item_stack a, struct item_stack b)
{
    return a.item == b.item && a.damage == b.damage && a.details == b.details;
}

static inline bool item_equal(struct item_stack a, struct item_stack b)
{
    return item_same_kind(a, b) && a.count == b.count;
}

static inline struct item_stack item_with_count(struct item_stack stack, unsigned count)
{
    stack.count = (uint16_t)count;
    stack.id = 0;
    return count ? stack : (struct item_stack){ 0 };
}

static inline unsigned item_enchantment(struct item_stack stack, unsigned enchantment)
{
    return item_details(stack)->enchantments[enchantment];
}
