/* The generated tables behind loot.h. What depends on the block's state is settled when they are generated,
 * which leaves the tool and chance. */
#pragma once

#include "shardstone/gamedata.h"

/* All that a table asks about a tool, besides Fortune. tools/data/loot.js lists them in this order. */
enum tool_trait {
    TRAIT_SILK_TOUCH = 1 << 0,
    TRAIT_SHEARS = 1 << 1,
    TRAIT_HARVESTS_CLUSTERS = 1 << 2,
};

enum count_operation {
    COUNT_SET,            /* To a number from `low` to `high`. */
    COUNT_ADD,            /* A number from `low` to `high`. */
    COUNT_SET_BINOMIAL,   /* To the successes in `high` tries. */
    COUNT_LIMIT,          /* To between `low` and `high`. */
    COUNT_BONUS_ORE,      /* Multiplies by up to Fortune + 1. */
    COUNT_BONUS_UNIFORM,  /* Adds up to `high` for each level of Fortune. */
    COUNT_BONUS_BINOMIAL, /* Adds the successes in `high` + Fortune tries. */
};

struct count_step {
    enum count_operation operation;
    int16_t low, high;
    float chance; /* Of each try. */
};

/* Entries come in pools. Of each pool, the first entry that passes yields. */
struct loot_entry {
    item_id item;
    bool starts_pool;
    uint8_t tools; /* Bit per combination of traits. */
    uint8_t chance_count, step_count;
    const float *chances;           /* By Fortune; the last serves higher levels too. None is certainty. */
    const struct count_step *steps; /* They start from a count of 1. */
};

struct loot_table {
    const struct loot_entry *entries;
    uint8_t entry_count;
};

extern const struct loot_table loot_tables[];
extern const uint16_t loot_table_of_state[STATE_COUNT];
