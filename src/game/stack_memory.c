/* A client sends requests without waiting, so it may name a stack by an id that has just been replaced. */
#include "shardstone/stack_request.h"

/* The oldest alias gives way. */
static void add_alias(struct stack_memory *memory, unsigned place, int32_t id, struct item_stack stack)
{
    memory->aliases[memory->next_alias++ % STACK_ALIASES] = (struct stack_alias){
        .id = id, .item = stack.item, .details = stack.details, .place = (uint8_t)place
    };
}

void stack_memory_tell(struct stack_memory *memory, unsigned place, struct item_stack stack)
{
    struct item_stack old = memory->known[place];
    if (old.count && old.id != stack.id) add_alias(memory, place, stack_short_id(old), old);
    memory->known[place] = stack;
}

void stack_memory_answer(struct stack_memory *memory, unsigned place, struct item_stack stack,
                         int32_t request_id)
{
    stack_memory_tell(memory, place, stack);
    if (request_id < 0) add_alias(memory, place, request_id, stack);
}

void stack_memory_forget(struct stack_memory *memory, unsigned place)
{
    memory->known[place] = (struct item_stack){ 0 };
    for (unsigned i = 0; i < STACK_ALIASES; i++)
        if (memory->aliases[i].place == place) memory->aliases[i].id = 0;
}

/* Sets the item and details that the id stood for. */
static bool recall(const struct stack_memory *memory, unsigned place, int32_t id, struct item_stack *stack)
{
    *stack = id ? memory->known[place] : (struct item_stack){ 0 };
    if (id == stack_short_id(*stack)) return true;
    for (unsigned age = 1; age <= STACK_ALIASES; age++) {
        const struct stack_alias *alias = &memory->aliases[(memory->next_alias - age) % STACK_ALIASES];
        if (alias->id != id || alias->place != place) continue;
        *stack = (struct item_stack){ .item = alias->item, .details = alias->details };
        return true;
    }
    return false;
}

bool stack_memory_has(const struct stack_memory *memory, unsigned place, int32_t id)
{
    struct item_stack meant;
    return recall(memory, place, id, &meant);
}

bool stack_memory_matches(const struct stack_memory *memory, unsigned place, int32_t id,
                          struct item_stack truth)
{
    struct item_stack meant;
    return recall(memory, place, id, &meant) && meant.item == truth.item && meant.details == truth.details;
}
