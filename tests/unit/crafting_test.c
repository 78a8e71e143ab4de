#include "../../src/game/recipe_tables.h"
#include "../support/enchanted.h"
#include "../support/reference_data.h"
#include "shardstone/crafting.h"
#include "shardstone/random.h"

#include <criterion/criterion.h>

#define CRAFT(side, ...) craft((const item_id[RECIPE_CELLS_MAX]){ __VA_ARGS__ }, side)

static struct item_stack craft(const item_id *items, unsigned side)
{
    struct item_stack grid[RECIPE_CELLS_MAX];
    for (unsigned i = 0; i < side * side; i++)
        grid[i] = (struct item_stack){ .item = items[i], .count = items[i] != ITEM_AIR };
    return crafting_result(grid, side);
}

static bool gives(struct item_stack result, item_id item, unsigned count)
{
    return item_equal(result, (struct item_stack){ .item = item, .count = count });
}

Test(crafting, well_known_recipes)
{
    cr_expect(gives(CRAFT(2, 0, 0, 0, ITEM_STRIPPED_BIRCH_WOOD), ITEM_BIRCH_PLANKS, 4));
    cr_expect(gives(CRAFT(2, 0, ITEM_OAK_PLANKS, 0, ITEM_WARPED_PLANKS), ITEM_STICK, 4));
    cr_expect(gives(CRAFT(2, ITEM_BAMBOO, 0, ITEM_BAMBOO, 0), ITEM_STICK, 1));
    cr_expect(gives(CRAFT(3, ITEM_LIME_WOOL, [8] = ITEM_RED_DYE), ITEM_RED_WOOL, 1));
    cr_expect(gives(CRAFT(3, 0, ITEM_COBBLESTONE, ITEM_BLACKSTONE, 0, ITEM_STICK, 0, 0, ITEM_STICK),
                    ITEM_STONE_HOE, 1));
}

Test(crafting, near_misses_give_nothing)
{
    cr_expect(gives(CRAFT(3, 0), ITEM_AIR, 0));
    cr_expect(gives(CRAFT(2, ITEM_STICK, 0, ITEM_COAL, 0), ITEM_AIR, 0));
    cr_expect(gives(CRAFT(2, ITEM_OAK_PLANKS, 0, 0, ITEM_OAK_PLANKS), ITEM_AIR, 0));
    cr_expect(gives(CRAFT(2, ITEM_OAK_PLANKS, ITEM_BIRCH_PLANKS), ITEM_AIR, 0));
    cr_expect(gives(CRAFT(2, ITEM_OAK_LOG, ITEM_OAK_LOG), ITEM_AIR, 0));
    cr_expect(gives(CRAFT(2, ITEM_RED_WOOL, ITEM_RED_DYE), ITEM_AIR, 0));
}

Test(crafting, containers_remain)
{
    cr_expect_eq(crafting_remainder(ITEM_MILK_BUCKET), ITEM_BUCKET);
    cr_expect_eq(crafting_remainder(ITEM_HONEY_BOTTLE), ITEM_GLASS_BOTTLE);
    cr_expect_eq(crafting_remainder(ITEM_BUCKET), ITEM_AIR);
}

Test(crafting, two_worn_tools_repair)
{
    struct item_stack grid[4] = {
        enchanted(ITEM_IRON_PICKAXE, ENCHANTMENT_FORTUNE, 3), [3] = { .item = ITEM_IRON_PICKAXE,
                                                                      .count = 1,
                                                                      .damage = 150 }
    };
    cr_expect(gives(crafting_result(grid, 2), ITEM_IRON_PICKAXE, 1));

    /* Of 250 uses, 50 and 100 are left, and the bonus is 12. */
    grid[0].damage = 200;
    cr_expect_eq(crafting_result(grid, 2).damage, 250 - 162);

    grid[1] = grid[3];
    cr_expect_eq(crafting_result(grid, 2).count, 0);
    grid[1] = (struct item_stack){ 0 };
    grid[0] = enchanted(ITEM_IRON_PICKAXE, ENCHANTMENT_VANISHING_CURSE, 1);
    cr_expect_eq(crafting_result(grid, 2).count, 0);
    cr_expect_eq(CRAFT(2, ITEM_IRON_PICKAXE, ITEM_IRON_AXE).count, 0);
}

/* The items that a cell accepts. A gap accepts air. */
struct choice {
    item_id items[64];
    unsigned count;
};

struct known_recipe {
    const char *name;
    int result;
    unsigned count, width, cell_count;
    struct choice cells[RECIPE_CELLS_MAX];
};

static VEC(struct known_recipe) known;

static void add_choices(struct choice *choice, const json_t *ingredient, const json_t *tags)
{
    const char *name = json_string_value(ingredient);
    if (!name) {
        for (size_t i = 0; i < json_array_size(ingredient); i++)
            add_choices(choice, json_array_get(ingredient, i), tags);
    } else if (name[0] == '#') {
        add_choices(choice, json_object_get(tags, name + strlen("#minecraft:")), tags);
    } else {
        ASSERT(item_find(name) != NOT_FOUND && choice->count < ARRAY_LENGTH(choice->items));
        choice->items[choice->count++] = item_find(name);
    }
}

static void read_pattern(struct known_recipe *recipe, const json_t *json, const json_t *tags)
{
    const json_t *pattern = json_object_get(json, "pattern"), *key = json_object_get(json, "key");
    size_t left = SIZE_MAX, right = 0;
    for (size_t row = 0; row < json_array_size(pattern); row++) {
        const char *line = reference_name_at(pattern, row);
        left = MIN(left, strspn(line, " "));
        for (size_t column = right; column < strlen(line); column++)
            if (line[column] != ' ') right = column;
    }
    recipe->width = right - left + 1;
    for (size_t row = 0; row < json_array_size(pattern); row++) {
        for (size_t column = left; column <= right; column++) {
            struct choice *cell = &recipe->cells[recipe->cell_count++];
            add_choices(cell, json_object_getn(key, reference_name_at(pattern, row) + column, 1), tags);
            cell->count = MAX(cell->count, 1);
        }
    }
}

static void read_recipe(const char *name, const json_t *json, const json_t *tags)
{
    const char *type = json_string_value(json_object_get(json, "type"));
    if (strcmp(type, "minecraft:crafting_shaped") != 0 && strcmp(type, "minecraft:crafting_shapeless") != 0)
        return;
    /* The only difference between the versions: 26.2 adds these two materials. */
    if (strstr(name, "sulfur") || strstr(name, "cinnabar")) return;

    const json_t *result = json_object_get(json, "result"),
                 *ingredients = json_object_get(json, "ingredients");
    struct known_recipe recipe = { .name = name,
                                   .result = item_find(json_string_value(json_object_get(result, "id"))),
                                   .count = MAX(json_integer_value(json_object_get(result, "count")), 1),
                                   .cell_count = json_array_size(ingredients) };
    for (size_t i = 0; i < recipe.cell_count; i++)
        add_choices(&recipe.cells[i], json_array_get(ingredients, i), tags);
    if (!ingredients) read_pattern(&recipe, json, tags);
    VEC_PUSH(&known, recipe);
}

static json_t *recipes_json;

static void read_known(void)
{
    json_t *tags = reference_data_open("tags-26.1.json"), *json;
    recipes_json = tags ? reference_data_open("recipes-26.2.json") : NULL;
    const char *name;
    json_object_foreach(recipes_json, name, json)
    {
        read_recipe(name, json, json_object_get(tags, "item"));
    }
    json_decref(tags);
    if (!recipes_json) cr_skip_test("no reference recipes");
    cr_assert_gt(known.count, 1000);
}

static void free_known(void)
{
    VEC_FREE(&known);
    json_decref(recipes_json);
}

/* Lays the items out anywhere that the recipe allows, in either grid that it fits. */
static struct item_stack craft_anywhere(const struct known_recipe *recipe, const item_id *items,
                                        struct random *random)
{
    item_id grid[RECIPE_CELLS_MAX] = { 0 };
    unsigned width = recipe->width, height = width ? recipe->cell_count / width : 0;
    bool small = width <= 2 && height <= 2 && recipe->cell_count <= 4;
    unsigned side = small ? 2 + random_below(random, 2) : 3;
    unsigned left = random_below(random, side - width + 1), top = random_below(random, side - height + 1);
    bool mirrored = random_below(random, 2);
    for (unsigned i = 0; i < recipe->cell_count; i++) {
        unsigned slot = random_below(random, side * side);
        if (width)
            slot = (top + i / width) * side + left + (mirrored ? width - 1 - i % width : i % width);
        else
            while (grid[slot]) slot = (slot + 1) % (side * side);
        grid[slot] = items[i];
    }
    return craft(grid, side);
}

Test(crafting, every_recipe_of_the_game_crafts_from_mixed_ingredients, .fini = free_known)
{
    read_known();
    struct random random = { 1 };
    VEC_EACH (recipe, &known) {
        unsigned failures = 0;
        /* The first half of the rounds walks through every choice; the rest mix them. */
        for (unsigned round = 0; round < 2 * ARRAY_LENGTH(recipe->cells[0].items); round++) {
            item_id items[RECIPE_CELLS_MAX] = { 0 };
            for (unsigned i = 0; i < recipe->cell_count; i++) {
                const struct choice *cell = &recipe->cells[i];
                items[i] =
                    cell->items[round < ARRAY_LENGTH(cell->items) ? round % cell->count
                                                                  : random_below(&random, cell->count)];
            }
            failures += !gives(craft_anywhere(recipe, items, &random), recipe->result, recipe->count);
        }
        if (failures) cr_expect_fail("%s", recipe->name);
    }
}

static bool same_items(unsigned ingredient, const struct choice *choice)
{
    if (ingredient < ANY_OF(0)) return choice->count == 1 && choice->items[0] == ingredient;
    uint64_t set[INGREDIENT_SET_WORDS] = { 0 };
    for (unsigned i = 0; i < choice->count; i++) bits_set(set, choice->items[i]);
    return memcmp(set, ingredient_sets[ingredient - ANY_OF(0)], sizeof set) == 0;
}

static bool is_known(const struct recipe *ours)
{
    VEC_EACH (recipe, &known) {
        bool same = recipe->result == ours->result && recipe->count == ours->count &&
                    recipe->width == ours->width && recipe->cell_count == ours->cell_count;
        for (unsigned i = 0; same && i < ours->cell_count; i++)
            same = same_items(ours->cells[i], &recipe->cells[i]);
        if (same) return true;
    }
    return false;
}

Test(crafting, no_recipe_accepts_more_than_the_games, .fini = free_known)
{
    read_known();
    for (int item = 0; item < ITEM_COUNT; item++) {
        for (unsigned i = 0; i < recipes_using[item].count; i++) {
            const struct recipe *recipe = &recipe_table[recipes_using[item].recipes[i]];
            if (!is_known(recipe))
                cr_expect_fail("%s from %s", item_table[recipe->result].name, item_table[item].name);
        }
    }
}
