/* An interpreter of the game's loot tables, as JSON. It shares nothing with the server's, and gives exact
 * odds instead of rolling. */
#pragma once

#include "shardstone/item.h"

#include <jansson.h>

enum { ODDS_COUNTS = 48 };

/* The chance of each count. */
struct odds {
    double of[ODDS_COUNTS];
};

struct loot_case {
    block_state state;
    struct item_stack tool;
};

/* How many of `item` the table yields. */
struct odds loot_model_odds(const json_t *table, const struct loot_case *broken, item_id item);
