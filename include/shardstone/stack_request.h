/* Moving items by requests, which name each stack by its id and are applied whole or not at all. Like a
 * click, none makes or loses an item, except by a recipe or in creative mode. */
#pragma once

#include "shardstone/window.h"

/* A place has the same number on every screen. The first are the inventory's slots. */
enum {
    PLACE_CREATED = SLOT_CRAFTED, /* What a request has crafted and not yet moved. */
    PLACE_CURSOR = INVENTORY_SLOTS,
    PLACE_TABLE,
    PLACE_CONTAINER = PLACE_TABLE + 9,
    PLACE_COUNT = PLACE_CONTAINER + 2 * CONTAINER_SLOTS,
};

enum { STACK_REQUESTS_MAX = 128, STACK_ACTIONS_MAX = 1024, STACK_ALIASES = 256 };

/* What the client called a place, for the answer to repeat. All zeros when it did not name it. */
struct place_label {
    uint8_t container, slot;
};

struct stack_claim {
    int32_t id;    /* 0 for no stack; negative for what the request with that id left there. */
    uint8_t place; /* Below PLACE_COUNT. */
    struct place_label label;
};

enum stack_action_kind {
    STACK_MOVE,       /* count, from, to */
    STACK_SWAP,       /* from, to */
    STACK_DROP,       /* count, from */
    STACK_DESTROY,    /* count, from */
    STACK_CONJURE,    /* item */
    STACK_CRAFT,      /* item, `count` times, from the grid */
    STACK_CRAFT_AUTO, /* likewise, from anywhere */
    STACK_CONSUME,    /* count, from: an ingredient of the craft before it */
};

struct stack_action {
    enum stack_action_kind kind;
    uint8_t count;
    item_id item;
    struct stack_claim from, to;
};

struct stack_request {
    int32_t id;
    bool unsupported; /* It asks for something that has no action here. */
    uint32_t action_count;
    const struct stack_action *actions;
};

/* One allocation: the actions follow the requests. */
struct stack_requests {
    uint32_t count;
    struct stack_request items[];
};

/* What one client knows of each place, and the other ids that its requests in flight may use. */
struct stack_memory {
    struct item_stack known[PLACE_COUNT]; /* Only for comparing: their details may have been swept. */
    struct stack_alias {
        int32_t id; /* 0 when unused. */
        item_id item;
        uint16_t details;
        uint8_t place;
    } aliases[STACK_ALIASES];
    uint32_t next_alias;
};

struct stack_change {
    uint8_t place;
    struct place_label label;
    struct item_stack stack;
};

struct stack_outcome {
    struct stack_change changes[PLACE_COUNT]; /* With each stack as it was before. */
    unsigned change_count;
    struct thrown thrown;
    struct thrown remainders; /* Of ingredients. The client has not predicted where they go. */
};

/* Positive, and 0 for the empty stack. Ids are compared within one place, so folding them is harmless. */
static inline int32_t stack_short_id(struct item_stack stack)
{
    uint64_t holder = stack.id >> 32, serial = stack.id & UINT32_MAX;
    return stack.count ? (int32_t)((holder * 1000003 + serial) % INT32_MAX) + 1 : 0;
}

/* NULL when the screen has no such place. */
struct item_stack *screen_place(const struct screen *screen, unsigned place);

/* False leaves the screen as it was. */
MUST_USE bool stack_request_apply(const struct screen *screen, const struct stack_memory *memory,
                                  const struct stack_request *request, bool may_drop,
                                  struct stack_outcome *outcome);
/* After the answer has been made: puts the remainders in the inventory, or adds them to what is thrown. */
void stack_request_finish(const struct screen *screen, struct stack_outcome *outcome);

/* The client is told of a stack. Until that arrives it may still use the id of the one before. */
void stack_memory_tell(struct stack_memory *memory, unsigned place, struct item_stack stack);
/* Likewise, in the answer to a request, whose id now stands for the stack too. */
void stack_memory_answer(struct stack_memory *memory, unsigned place, struct item_stack stack,
                         int32_t request_id);
/* No id that the place had is good any more. */
void stack_memory_forget(struct stack_memory *memory, unsigned place);
/* Whether the id is one that the client was given for the place. */
bool stack_memory_has(const struct stack_memory *memory, unsigned place, int32_t id);
/* Whether it also stood for the same item as `truth`, whatever its count and wear. */
bool stack_memory_matches(const struct stack_memory *memory, unsigned place, int32_t id,
                          struct item_stack truth);
