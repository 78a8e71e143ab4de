#include "loot_model.h"

static const char *text(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    if (!value) return "";
    return strncmp(value, "minecraft:", 10) == 0 ? value + 10 : value;
}

static bool is(const json_t *object, const char *key, const char *value)
{
    return strcmp(text(object, key), value) == 0;
}

static double number(const json_t *object, const char *key, double otherwise)
{
    const json_t *value = json_object_get(object, key);
    return value ? json_number_value(value) : otherwise;
}

static struct odds exactly(int count)
{
    struct odds odds = { 0 };
    odds.of[count] = 1;
    return odds;
}

static void add_weight(struct odds *odds, int count, double weight)
{
    if (weight == 0) return;
    ASSERT(count < ODDS_COUNTS);
    odds->of[MAX(count, 0)] += weight;
}

static struct odds sum(const struct odds *a, const struct odds *b)
{
    struct odds total = { 0 };
    for (int i = 0; i < ODDS_COUNTS; i++)
        for (int j = 0; a->of[i] > 0 && j < ODDS_COUNTS; j++) add_weight(&total, i + j, a->of[i] * b->of[j]);
    return total;
}

static struct odds plus_uniform(int count, int low, int high)
{
    struct odds odds = { 0 };
    for (int extra = low; extra <= high; extra++) add_weight(&odds, count + extra, 1.0 / (high - low + 1));
    return odds;
}

static struct odds plus_binomial(int count, int tries, double chance)
{
    struct odds odds = exactly(count), one_try = { { 1 - chance, chance } };
    while (tries-- > 0) odds = sum(&odds, &one_try);
    return odds;
}

static bool tool_matches(const json_t *predicate, struct item_stack tool)
{
    if (is(predicate, "items", "#minecraft:cluster_max_harvestables"))
        return strstr(item_table[tool.item].name, "_pickaxe");
    if (json_object_get(predicate, "items")) return is(predicate, "items", item_table[tool.item].name);
    const json_t *wanted = json_array_get(
        json_object_get(json_object_get(predicate, "predicates"), "minecraft:enchantments"), 0);
    return item_enchantment(tool, enchantment_find(text(wanted, "enchantments"))) >=
           number(json_object_get(wanted, "levels"), "min", 1);
}

static bool state_matches(json_t *properties, block_state state)
{
    const char *name;
    json_t *value;
    json_object_foreach(properties, name, value)
    {
        if (!state_has(state, name, json_string_value(value))) return false;
    }
    return true;
}

static double chance_of(const json_t *condition, const struct loot_case *broken)
{
    if (is(condition, "condition", "block_state_property"))
        return state_matches(json_object_get(condition, "properties"), broken->state);
    if (is(condition, "condition", "match_tool"))
        return tool_matches(json_object_get(condition, "predicate"), broken->tool);
    if (is(condition, "condition", "inverted"))
        return 1 - chance_of(json_object_get(condition, "term"), broken);
    if (is(condition, "condition", "random_chance")) return number(condition, "chance", 0);
    if (is(condition, "condition", "table_bonus")) {
        const json_t *chances = json_object_get(condition, "chances");
        size_t fortune = item_enchantment(broken->tool, ENCHANTMENT_FORTUNE);
        return json_number_value(json_array_get(chances, MIN(fortune, json_array_size(chances) - 1)));
    }
    if (is(condition, "condition", "any_of")) {
        const json_t *terms = json_object_get(condition, "terms");
        double none = 1;
        for (size_t i = 0; i < json_array_size(terms); i++)
            none *= 1 - chance_of(json_array_get(terms, i), broken);
        return 1 - none;
    }
    ASSERT(is(condition, "condition", "survives_explosion") || is(condition, "condition", "location_check") ||
           is(condition, "condition", "entity_properties"));
    return 1;
}

static double chance_of_conditions(const json_t *owner, const struct loot_case *broken)
{
    const json_t *conditions = json_object_get(owner, "conditions");
    double chance = 1;
    for (size_t i = 0; i < json_array_size(conditions); i++)
        chance *= chance_of(json_array_get(conditions, i), broken);
    return chance;
}

static struct odds after_bonus(const json_t *call, int count, int fortune)
{
    const json_t *parameters = json_object_get(call, "parameters");
    if (is(call, "formula", "uniform_bonus_count"))
        return plus_uniform(count, 0, fortune * number(parameters, "bonusMultiplier", 0));
    if (is(call, "formula", "binomial_with_bonus_count"))
        return plus_binomial(count, fortune + number(parameters, "extra", 0),
                             number(parameters, "probability", 0));
    ASSERT(is(call, "formula", "ore_drops"));
    struct odds odds = { 0 };
    for (int factor = 1; factor <= fortune + 1; factor++)
        add_weight(&odds, count * factor, (factor == 1 ? 2.0 : 1.0) / (fortune + 2));
    return odds;
}

static struct odds after_function(const json_t *call, int count, const struct loot_case *broken)
{
    if (chance_of_conditions(call, broken) == 0) return exactly(count);
    if (is(call, "function", "apply_bonus"))
        return after_bonus(call, count, item_enchantment(broken->tool, ENCHANTMENT_FORTUNE));
    if (is(call, "function", "limit_count")) {
        const json_t *limit = json_object_get(call, "limit");
        return exactly(CLAMP(count, number(limit, "min", count), number(limit, "max", ODDS_COUNTS)));
    }
    if (is(call, "function", "set_count")) {
        const json_t *amount = json_object_get(call, "count");
        int base = json_is_true(json_object_get(call, "add")) ? count : 0;
        if (is(amount, "type", "binomial"))
            return plus_binomial(base, number(amount, "n", 0), number(amount, "p", 0));
        double fixed = json_number_value(amount);
        return plus_uniform(base, number(amount, "min", fixed), number(amount, "max", fixed));
    }
    ASSERT(is(call, "function", "explosion_decay") || strncmp(text(call, "function"), "copy_", 5) == 0);
    return exactly(count);
}

static void apply_functions(const json_t *owner, struct odds *odds, const struct loot_case *broken)
{
    const json_t *calls = json_object_get(owner, "functions");
    for (size_t i = 0; i < json_array_size(calls); i++) {
        struct odds next = { 0 };
        for (int count = 0; count < ODDS_COUNTS; count++) {
            if (odds->of[count] == 0) continue;
            struct odds outcome = after_function(json_array_get(calls, i), count, broken);
            for (int j = 0; j < ODDS_COUNTS; j++) next.of[j] += odds->of[count] * outcome.of[j];
        }
        *odds = next;
    }
}

/* `reach` is the chance that the entry is tried. Adds what it yields of `item` to `odds`, and returns the
 * chance that it is chosen. */
static double try_entry(const json_t *entry, double reach, const struct loot_case *broken, item_id item,
                        struct odds *odds)
{
    reach *= chance_of_conditions(entry, broken);
    if (is(entry, "type", "alternatives")) {
        const json_t *children = json_object_get(entry, "children");
        double chosen = 0;
        for (size_t i = 0; i < json_array_size(children); i++)
            chosen += try_entry(json_array_get(children, i), reach - chosen, broken, item, odds);
        return chosen;
    }
    bool plain_pot = is(entry, "name", "sherds");
    if (plain_pot ? item != ITEM_BRICK : !is(entry, "name", item_table[item].name)) return reach;
    struct odds counts = exactly(plain_pot ? 4 : 1);
    apply_functions(entry, &counts, broken);
    for (int count = 0; count < ODDS_COUNTS; count++) odds->of[count] += reach * counts.of[count];
    return reach;
}

struct odds loot_model_odds(const json_t *table, const struct loot_case *broken, item_id item)
{
    const json_t *pools = json_object_get(table, "pools");
    struct odds total = exactly(0);
    for (size_t i = 0; i < json_array_size(pools); i++) {
        const json_t *pool = json_array_get(pools, i), *entries = json_object_get(pool, "entries");
        ASSERT(number(pool, "rolls", 0) == 1 && json_array_size(entries) == 1);
        struct odds odds = { 0 };
        try_entry(json_array_get(entries, 0), chance_of_conditions(pool, broken), broken, item, &odds);
        apply_functions(pool, &odds, broken);
        apply_functions(table, &odds, broken);
        odds.of[0] = 1;
        for (int count = 1; count < ODDS_COUNTS; count++) odds.of[0] -= odds.of[count];
        total = sum(&total, &odds);
    }
    return total;
}
