/* Random clicks and stack requests, sensible or not, on random screens. */
#include "../support/screen.h"
#include "shardstone/crafting.h"
#include "shardstone/random.h"
#include "shardstone/stack_request.h"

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

/* Mostly a place that the screen has, with a stack if `filled`, and mostly under its true id. */
static struct stack_claim random_claim(const struct screen *screen, struct random *random, bool filled)
{
    for (;;) {
        unsigned place = random_below(random, random_below(random, 3) ? PLACE_COUNT : SLOT_BACKPACK);
        const struct item_stack *stack = screen_place(screen, place);
        if (!random_below(random, 60))
            return (struct stack_claim){ .id = (int32_t)random_below(random, 4) - 2, .place = place };
        if (stack && (stack->count || !filled))
            return (struct stack_claim){ .id = stack_short_id(*stack), .place = place };
    }
}

/* Of the goods, only those that are crafted from one stack. Returns the number of actions. */
static unsigned random_craft(const struct screen *screen, struct random *random, struct stack_action *actions)
{
    static const struct {
        item_id from, to;
        unsigned used, made;
    } crafts[] = { { ITEM_RAW_GOLD, ITEM_RAW_GOLD_BLOCK, 9, 1 },
                   { ITEM_RAW_GOLD_BLOCK, ITEM_RAW_GOLD, 1, 9 },
                   { ITEM_HONEY_BOTTLE, ITEM_SUGAR, 1, 3 },
                   { ITEM_HONEY_BOTTLE, ITEM_HONEY_BLOCK, 4, 1 } };
    struct stack_claim from = random_claim(screen, random, true);
    const struct item_stack *stack = screen_place(screen, from.place);
    unsigned which = random_below(random, ARRAY_LENGTH(crafts)), times = 1 + random_below(random, 3);
    if (stack && stack->item != crafts[which].from) which = (which + 2) % ARRAY_LENGTH(crafts);
    actions[0] = (struct stack_action){ .kind = STACK_CRAFT + random_below(random, 2),
                                        .count = times,
                                        .item = crafts[which].to };
    actions[1] = (struct stack_action){ .kind = STACK_CONSUME,
                                        .count = times * crafts[which].used - !random_below(random, 8),
                                        .from = from };
    actions[2] = (struct stack_action){ .kind = random_below(random, 4) ? STACK_MOVE : STACK_DROP,
                                        .count = times * crafts[which].made - !random_below(random, 8),
                                        .to = random_claim(screen, random, false) };
    return 3;
}

static unsigned random_actions(const struct screen *screen, struct random *random,
                               struct stack_action *actions)
{
    unsigned count = random_below(random, 3) ? 0 : random_craft(screen, random, actions);
    while (count < 6 && (!count || !random_below(random, 3))) {
        struct stack_action *action = &actions[count++];
        *action = (struct stack_action){
            .kind = random_below(random, random_below(random, 8) ? STACK_DROP : STACK_CONSUME + 1),
            .item = ITEM_DIRT
        };
        action->count = random_below(random, random_below(random, 4) ? 4 : 70);
        action->from = random_claim(screen, random, true);
        action->to = random_claim(screen, random, false);
    }
    return count;
}

static void tell_everything(struct stack_memory *memory, const struct screen *screen)
{
    for (unsigned place = 0; place < PLACE_COUNT; place++)
        if (screen_place(screen, place)) stack_memory_tell(memory, place, *screen_place(screen, place));
}

struct tally {
    unsigned accepted, rejected, crafted;
};

static bool same_stacks(struct bench *a, struct bench *b)
{
    struct census left = census_of(a), right = census_of(b);
    for (unsigned i = 0; i < left.count; i++)
        if (!item_equal(*left.stacks[i], *right.stacks[i]) || left.stacks[i]->id != right.stacks[i]->id)
            return false;
    return true;
}

/* Returns what is wrong, or NULL. */
static const char *try_request(struct bench *bench, struct stack_memory *memory, struct random *random,
                               struct tally *tally)
{
    struct screen screen = bench_screen(bench);
    struct stack_action actions[6];
    struct stack_request request = { -1, false, random_actions(&screen, random, actions), actions };
    struct bench before = *bench;
    struct stack_outcome outcome;
    tell_everything(memory, &screen);
    if (!stack_request_apply(&screen, memory, &request, true, &outcome)) {
        tally->rejected++;
        return same_stacks(&before, bench) ? NULL : "a rejected request changed something";
    }
    tally->accepted++;
    tally->crafted += actions[0].kind >= STACK_CRAFT;
    stack_request_finish(&screen, &outcome);
    bench->thrown = outcome.thrown;
    /* These clients are not shown a result. */
    window_refresh_result(&screen);
    return worth_of(bench) == worth_of(&before) ? audit(bench) : "the total changed";
}

Test(stack_request, random_requests_keep_totals_limits_and_ids_or_change_nothing)
{
    struct tally tally = { 0 };
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct random random = { seed };
        struct bench bench = { .window.kind = seed % (WINDOW_BARREL + 1) };
        struct stack_memory memory = { 0 };
        stock(&bench, &random);
        const char *fault = audit(&bench);
        for (unsigned turn = 0; turn < CLICKS && !fault; turn++) {
            fault = try_request(&bench, &memory, &random, &tally);
            bench.thrown.count = 0;
        }
        cr_assert_null(fault, "seed %u: %s", seed, fault);
        VEC_FREE(&issued);
    }
    cr_expect(tally.accepted > 5000 && tally.rejected > 5000 && tally.crafted > 100,
              "%u accepted, %u rejected, %u crafted", tally.accepted, tally.rejected, tally.crafted);
}
