/* Breaking, using, and the reactions of neighbours. */
#include "building_site.h"
#include "shardstone/random.h"

#include <criterion/criterion.h>

static const struct block_pos origin = { 0, 0, 0 }, above = { 0, 1, 0 }, below = { 0, -1, 0 },
                              east = { 1, 0, 0 };
static struct avatar avatar;

TestSuite(building, .init = site_clear);

static void put(struct block_pos pos, const char *state)
{
    site_put(pos, state_named(state));
}

static void expect_at(struct block_pos pos, const char *state)
{
    expect_state(block_at(&site_world, pos), state, "in the world");
}

static void change(struct block_pos pos, const char *state)
{
    site_apply((struct plan){ { { pos, block_at(&site_world, pos), state_named(state) } }, 1 });
}

static struct use_outcome click(const char *state)
{
    put(origin, state);
    return block_use_outcome(&site_world, &avatar, &(struct block_use){ .pos = origin, .face = FACE_UP },
                             HAND_MAIN);
}

Test(building, both_halves_break_and_water_stays)
{
    static const struct {
        const char *first, *second, *left;
        struct block_pos other;
    } cases[] = {
        { "oak_door[half=lower]", "oak_door[half=upper]", "air", { 0, 1, 0 } },
        { "lilac[half=upper]", "lilac[half=lower]", "air", { 0, -1, 0 } },
        { "tall_seagrass[half=lower]", "tall_seagrass[half=upper]", "water", { 0, 1, 0 } },
        { "red_bed[part=head,facing=west]", "red_bed[part=foot,facing=west]", "air", { 1, 0, 0 } },
    };
    for (size_t row = 0; row < ARRAY_LENGTH(cases); row++) {
        put(origin, cases[row].first);
        put(cases[row].other, cases[row].second);
        struct plan plan = plan_break(&site_world, origin);
        cr_assert_eq(plan.count, 2);
        cr_expect(block_pos_equal(plan.edits[1].pos, cases[row].other));
        for (int i = 0; i < 2; i++) {
            expect_state(plan.edits[i].after, cases[row].left, cases[row].first);
            cr_expect(edit_destroys(&plan.edits[i]));
        }
    }
}

Test(building, a_double_chest_leaves_a_single_one)
{
    put(origin, "chest[type=left]");
    put(east, "chest[type=right]");
    struct block_pos partner;
    cr_assert(chest_partner(state_named("chest[type=left]"), origin, &partner));
    cr_expect(block_pos_equal(partner, east));
    cr_expect_not(chest_partner(STATE_CHEST, origin, &partner));
    cr_expect_not(chest_partner(STATE_OAK_SLAB, origin, &partner));
    cr_expect(chest_is_upper_half(state_named("chest[type=right]")));

    struct plan plan = plan_break(&site_world, origin);
    cr_assert_eq(plan.count, 2);
    expect_state(plan.edits[1].after, "chest[type=single]", "the partner");
    cr_expect_not(edit_destroys(&plan.edits[1]));
    change(origin, "stone");
    expect_at(east, "chest[type=single]");
}

Test(building, neighbours_reshape)
{
    put(origin, "brick_wall");
    put(above, "brick_wall");
    change(east, "stone");
    expect_at(origin, "brick_wall[east=low]");
    change((struct block_pos){ 1, 1, 0 }, "stone");
    expect_at(origin, "brick_wall[east=tall]");

    put(below, "grass_block");
    change(origin, "snow");
    expect_at(below, "grass_block[snowy=true]");
    change(origin, "kelp");
    change(above, "kelp");
    expect_at(origin, "kelp_plant");
    expect_at(below, "grass_block[snowy=false]");
}

Test(building, what_loses_its_hold_falls)
{
    put(origin, "oak_door[half=lower]");
    put(above, "oak_door[half=upper]");
    put((struct block_pos){ 0, 2, 0 }, "red_carpet");
    cr_expect_eq(plan_reaction(&site_world, origin).count, 0);
    change(below, "air");
    for (int y = 0; y <= 2; y++) expect_at((struct block_pos){ 0, y, 0 }, "air");

    put(origin, "stone");
    put(east, "ladder[facing=east,waterlogged=true]");
    change(origin, "glass");
    expect_at(east, "ladder[facing=east,waterlogged=true]");
    change(origin, "oak_fence");
    expect_at(east, "water");
}

Test(building, an_unloaded_neighbour_changes_nothing)
{
    static const char *const states[] = { "oak_fence", "red_bed[facing=east]", "chest[type=left]",
                                          "cocoa[facing=east]" };
    const struct block_pos edge = { LOADED_X - 1, 0, 0 };
    for (size_t i = 0; i < ARRAY_LENGTH(states); i++) {
        put(edge, states[i]);
        cr_expect_eq(plan_reaction(&site_world, edge).count, 0, "%s", states[i]);
    }
}

Test(building, toggles)
{
    put(above, "copper_door[half=upper]");
    struct use_outcome outcome = click("copper_door[half=lower]");
    cr_assert(outcome.kind == USE_TOGGLE && outcome.plan.count == 2);
    expect_state(outcome.plan.edits[0].after, "copper_door[half=lower,open=true]", "door");
    expect_state(outcome.plan.edits[1].after, "copper_door[half=upper,open=true]", "door");
    expect_state(click("oak_trapdoor[open=true]").plan.edits[0].after, "oak_trapdoor", "trapdoor");
    expect_state(click("lever").plan.edits[0].after, "lever[powered=true]", "lever");
    expect_state(click("oak_fence_gate[facing=north]").plan.edits[0].after,
                 "oak_fence_gate[facing=south,open=true]", "gate");
}

Test(building, kinds_of_use)
{
    cr_expect_eq(click("stone").kind, USE_NOTHING);
    cr_expect_eq(click("iron_door").kind, USE_NOTHING);
    cr_expect_eq(click("furnace").kind, USE_CONSUMED);
    cr_expect_eq(click("ender_chest").kind, USE_CONSUMED);
    cr_expect_eq(click("crafting_table").kind, USE_CRAFTING_TABLE);
    avatar.sneaking = true;
    cr_expect_eq(click("crafting_table").kind, USE_CRAFTING_TABLE);
    avatar.inventory.slots[SLOT_OFF_HAND] = (struct item_stack){ .item = ITEM_STICK, .count = 1 };
    cr_expect_eq(click("crafting_table").kind, USE_NOTHING);
    avatar = (struct avatar){ .mode = MODE_ADVENTURE };
    cr_expect_eq(click("oak_sign").kind, USE_CONSUMED);
    cr_expect_eq(click("lever").kind, USE_TOGGLE);
    cr_expect_eq(block_use_outcome(&site_world, &avatar, &(struct block_use){ 0 }, HAND_OFF).kind,
                 USE_NOTHING);
    avatar.mode = MODE_SPECTATOR;
    cr_expect_eq(click("lever").kind, USE_CONSUMED);
}

Test(building, a_block_on_either_half_holds_a_chest_shut)
{
    put(above, "glass");
    put(east, "chest[type=right]");
    cr_expect_eq(click("chest[type=left]").kind, USE_CONTAINER);
    put((struct block_pos){ 1, 1, 0 }, "stone");
    cr_expect_eq(click("chest[type=left]").kind, USE_CONSUMED);
    put(above, "stone");
    cr_expect_eq(click("chest").kind, USE_CONSUMED);
    cr_expect_eq(click("barrel").kind, USE_CONTAINER);
}

Test(building, the_nearer_side_of_a_sign_is_edited)
{
    avatar.position = (struct vec3){ 0.3, 0, 3 };
    cr_expect_eq(click("oak_sign[rotation=0]").kind, USE_SIGN);
    cr_expect_eq(click("oak_sign[rotation=0]").side, SIGN_FRONT);
    cr_expect_eq(click("oak_sign[rotation=7]").side, SIGN_BACK);
    cr_expect_eq(click("oak_wall_sign[facing=north]").side, SIGN_BACK);
    cr_expect_eq(click("oak_wall_sign[facing=east]").side, SIGN_FRONT);
}

Test(building, only_solid_things_are_obstructed)
{
    avatar.position = (struct vec3){ 0.5, 0.5, 0.5 };
    cr_expect(plan_obstructed_by(&(struct plan){ { { origin, STATE_AIR, STATE_STONE } }, 1 }, &avatar));
    cr_expect_not(
        plan_obstructed_by(&(struct plan){ { { origin, STATE_AIR, STATE_OAK_SLAB } }, 1 }, &avatar));
}

Test(building, every_state_can_react_break_and_be_used)
{
    unsigned surprises = 0;
    for (block_state state = 0; state < STATE_COUNT; state++) {
        site_put(origin, state);
        surprises += plan_reaction(&site_world, origin).count && !block_reacts(state);
        surprises += plan_break(&site_world, origin).count != 1;
        struct use_outcome outcome =
            block_use_outcome(&site_world, &avatar, &(struct block_use){ 0 }, HAND_MAIN);
        surprises += outcome.kind == USE_TOGGLE && outcome.plan.edits[0].after == state;
    }
    cr_expect_eq(surprises, 0);
}

enum { YARD = 4 };

static struct block_pos yard_pos(uint32_t index)
{
    return (struct block_pos){ index % YARD, index / YARD / YARD, index / YARD % YARD };
}

static void act_at_random(struct random *random)
{
    static const item_id usual[] = { ITEM_DIRT,  ITEM_OAK_DOOR,   ITEM_RED_BED,   ITEM_CHEST,
                                     ITEM_CHEST, ITEM_BRICK_WALL, ITEM_OAK_FENCE, ITEM_OAK_STAIRS,
                                     ITEM_TORCH, ITEM_TALL_GRASS };
    avatar.rotation = (struct rotation){ random_unit(random) * 360, random_unit(random) * 180 - 90 };
    avatar.sneaking = random_below(random, 4) == 0;
    struct block_use use = { .pos = yard_pos(random_below(random, YARD * YARD * YARD)) };
    use.face = random_below(random, FACE_COUNT);
    use.cursor = (struct vec3){ random_unit(random), random_unit(random), random_unit(random) };
    use.item = random_below(random, 3) ? usual[random_below(random, ARRAY_LENGTH(usual))]
                                       : random_below(random, ITEM_COUNT);
    struct use_outcome outcome = block_use_outcome(&site_world, &avatar, &use, HAND_MAIN);
    if (random_below(random, 3) == 0)
        site_apply(plan_break(&site_world, use.pos));
    else
        site_apply(outcome.kind == USE_TOGGLE ? outcome.plan : plan_place(&site_world, &avatar, &use));
}

/* Counts the halves in and around the yard, and fails unless they pair up and every block is at rest. */
static int check_yard(uint64_t seed)
{
    enum { SPAN = YARD + 4 };
    static const char *const halves[][3] = { { "half", "lower", "upper" },
                                             { "part", "foot", "head" },
                                             { "type", "left", "right" } };
    int pairs = 0, balance[ARRAY_LENGTH(halves)] = { 0 };
    for (int i = 0; i < SPAN * SPAN * SPAN; i++) {
        struct block_pos pos = { i % SPAN - 2, i / SPAN / SPAN - 2, i / SPAN % SPAN - 2 };
        block_state state = block_at(&site_world, pos);
        if (plan_reaction(&site_world, pos).count)
            cr_assert_fail("seed %d: restless %s", (int)seed, state_block(state)->name);
        for (size_t kind = 0; kind < ARRAY_LENGTH(halves); kind++) {
            bool first = state_has(state, halves[kind][0], halves[kind][1]);
            balance[kind] += first - state_has(state, halves[kind][0], halves[kind][2]);
            pairs += first;
        }
    }
    if (balance[0] || balance[1] || balance[2]) cr_assert_fail("seed %d: half a thing is left", (int)seed);
    return pairs;
}

Test(building, random_work_comes_to_rest_and_leaves_no_halves)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        site_clear();
        struct random random = { seed };
        int pairs = 0;
        for (int step = 0; step < 500; step++) {
            act_at_random(&random);
            pairs += check_yard(seed);
        }
        cr_expect_gt(pairs, 0);
    }
}
