/* Random clicks, sensible or not, on random screens. */
#include "../support/screen.h"
#include "shardstone/crafting.h"
#include "shardstone/random.h"

#include <criterion/criterion.h>

enum {
    SEEDS = 200,
    CLICKS = 400,
    STACKS_MAX = INVENTORY_SLOTS + 2 * CONTAINER_SLOTS + 11 + WINDOW_THROWN_MAX
};

/* The recipes among these items keep the total worth, so it is conserved through crafting too. */
static const struct {
    item_id item;
    unsigned worth;
} goods[] = {
    { ITEM_DIRT, 1009 },         { ITEM_ENDER_PEARL, 2003 },
    { ITEM_IRON_HELMET, 3001 },  { ITEM_CARVED_PUMPKIN, 4001 },
    { ITEM_SHIELD, 5003 },       { ITEM_RAW_GOLD, 7 },
    { ITEM_RAW_GOLD_BLOCK, 63 }, { ITEM_HONEY_BOTTLE, 50 },
    { ITEM_GLASS_BOTTLE, 11 },   { ITEM_SUGAR, 13 },
    { ITEM_HONEY_BLOCK, 156 },
};

struct census {
    struct item_stack *stacks[STACKS_MAX];
    unsigned count;
};

static void enrol(struct census *census, struct item_stack *stacks, unsigned count)
{
    for (unsigned i = 0; i < count; i++) census->stacks[census->count++] = &stacks[i];
}

/* Every stack but the two results. */
static struct census census_of(struct bench *bench)
{
    struct census census = { .count = 0 };
    enrol(&census, &bench->avatar.inventory.slots[SLOT_GRID], INVENTORY_SLOTS - SLOT_GRID);
    enrol(&census, &bench->window.table[SLOT_GRID], 9);
    enrol(&census, &bench->window.cursor, 1);
    for (int i = 0; i < 2; i++) enrol(&census, bench->containers[i], CONTAINER_SLOTS);
    enrol(&census, bench->thrown.stacks, bench->thrown.count);
    return census;
}

static uint64_t worth_of(struct bench *bench)
{
    struct census census = census_of(bench);
    uint64_t total = 0;
    for (unsigned i = 0; i < census.count; i++)
        for (unsigned good = 0; good < ARRAY_LENGTH(goods); good++)
            if (census.stacks[i]->item == goods[good].item)
                total +=
                    (uint64_t)census.stacks[i]->count * (goods[good].worth + !!census.stacks[i]->details);
    return total;
}

/* What each id was given to. An id is a place in this list, plus one. */
static VEC(struct item_stack) issued;

/* Gives ids to the stacks that lack one, as their holder would. Returns what is wrong, or NULL. */
static const char *audit_stacks(struct bench *bench)
{
    struct census census = census_of(bench);
    uint64_t seen[CLICKS] = { 0 };
    for (unsigned i = 0; i < census.count; i++) {
        struct item_stack *stack = census.stacks[i];
        if (!stack->count && (stack->item || stack->details || stack->id))
            return "an empty stack is not zero";
        if (!stack->count) continue;
        if (!stack->item || stack->count > item_table[stack->item].max_stack)
            return "a stack is over its limit";
        if (!stack->id) {
            VEC_PUSH(&issued, *stack);
            stack->id = issued.count;
        }
        ASSERT(stack->id < 64 * ARRAY_LENGTH(seen));
        if (!item_equal(issued.items[stack->id - 1], *stack)) return "a stack changed and kept its id";
        if (bits_test(seen, stack->id)) return "two stacks share an id";
        bits_set(seen, stack->id);
    }
    return NULL;
}

static const char *audit(struct bench *bench)
{
    const struct inventory *inventory = &bench->avatar.inventory;
    for (unsigned part = EQUIPMENT_FEET; part < EQUIPMENT_COUNT; part++) {
        struct item_stack worn = inventory->slots[inventory_equipment_slot(inventory, part)];
        if (worn.count > 1 || (worn.count && item_table[worn.item].equipment_slot != part))
            return "wrong armour";
    }
    if (!item_equal(inventory->slots[SLOT_CRAFTED], crafting_result(&inventory->slots[SLOT_GRID], 2)) ||
        !item_equal(bench->window.table[SLOT_CRAFTED], crafting_result(&bench->window.table[SLOT_GRID], 3)))
        return "the result does not match the grid";
    return audit_stacks(bench);
}

static void stock(struct bench *bench, struct random *random)
{
    struct screen screen = bench_screen(bench);
    unsigned fullness = 2 + random_below(random, 9);
    for (unsigned i = 10; i < window_slot_count(bench->window.kind); i++) {
        if (random_below(random, 10) >= fullness) continue;
        item_id item = goods[random_below(random, ARRAY_LENGTH(goods))].item;
        struct item_stack stack = { .item = item,
                                    .count = 1 + random_below(random, item_table[item].max_stack) };
        bool cursed = item == ITEM_IRON_HELMET && random_below(random, 2);
        *window_slot(&screen, i) = cursed ? enchanted_stack(item, ENCHANTMENT_BINDING_CURSE) : stack;
    }
}

static struct click random_click(const struct window *window, struct random *random)
{
    if (random_below(random, 12) == 0)
        return (struct click){ random_below(random, 9), (int)random_below(random, 110) - 5,
                               random_next(random) };
    unsigned place = random_below(random, 20), count = window_slot_count(window->kind);
    struct click click = { random_below(random, CLICK_MODES), 0, random_below(random, 2) };
    click.slot = place == 0 ? SLOT_OUTSIDE
                            : (int)random_below(random, place < 4   ? 1
                                                        : place < 8 ? 10
                                                                    : count);
    if (window->drag && random_below(random, 10)) click.mode = CLICK_DRAG;
    if (click.mode == CLICK_SWAP) click.button = random_below(random, 5) ? random_below(random, 9) : 40;
    if (click.mode == CLICK_DRAG)
        click.button = window->drag ? 4 * (window->drag - 1U) + 1 + !random_below(random, 5)
                                    : 4 * random_below(random, 3);
    return click;
}

/* Returns how many clicks took a result. */
static unsigned play(unsigned seed)
{
    struct random random = { seed };
    struct bench bench = { .window.kind = seed % (WINDOW_BARREL + 1),
                           .avatar.mode = seed % 7 ? MODE_SURVIVAL : MODE_CREATIVE };
    struct screen screen = bench_screen(&bench);
    unsigned crafts = 0;
    stock(&bench, &random);
    for (unsigned turn = 0; turn <= CLICKS; turn++) {
        struct click click = random_click(&bench.window, &random);
        uint64_t worth = worth_of(&bench);
        bool offered = bench.window.kind <= WINDOW_CRAFTING && window_slot(&screen, SLOT_CRAFTED)->count;
        bool conjures =
            bench.avatar.mode == MODE_CREATIVE && (click.mode == CLICK_CLONE || bench.window.drag == 3);
        if (turn < CLICKS)
            window_click(&screen, click, &bench.thrown);
        else
            window_close(&bench.window, &bench.avatar, &bench.thrown);
        const char *fault = conjures || worth_of(&bench) == worth ? audit(&bench) : "the total changed";
        if (fault) cr_assert_fail("seed %u, click %u: %s", seed, turn, fault);
        crafts += offered && click.slot == SLOT_CRAFTED && !window_slot(&screen, SLOT_CRAFTED)->count;
        bench.thrown.count = 0;
    }
    VEC_FREE(&issued);
    return crafts;
}

Test(window, random_clicks_keep_totals_limits_ids_and_the_result)
{
    unsigned crafts = 0;
    for (unsigned seed = 1; seed <= SEEDS; seed++) crafts += play(seed);
    cr_expect_gt(crafts, 10, "the clicks hardly ever crafted: %u", crafts);
}
