/* The generated tables behind crafting.h. */
#pragma once

#include "shardstone/gamedata.h"

enum { RECIPE_CELLS_MAX = 9, INGREDIENT_SET_WORDS = (ITEM_COUNT + 63) / 64 };

/* An ingredient is an item_id, or any member of one of ingredient_sets. */
#define ANY_OF(set) (ITEM_COUNT + (set))

struct recipe {
    item_id result;
    uint8_t count;
    uint8_t width; /* 0 when shapeless; two ingredients are then the same or share no item. */
    uint8_t cell_count;
    uint16_t cells[RECIPE_CELLS_MAX]; /* Ingredients, row by row. ITEM_AIR is a gap. */
};

struct recipe_list {
    const uint16_t *recipes; /* Indexes into recipe_table. */
    uint16_t count;
};

extern const uint64_t ingredient_sets[][INGREDIENT_SET_WORDS]; /* A bit per item. */
extern const struct recipe recipe_table[];
extern const struct recipe_list recipes_using[ITEM_COUNT];
