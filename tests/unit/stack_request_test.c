#include "../support/screen.h"
#include "shardstone/stack_request.h"

#include <criterion/criterion.h>

enum { REQUEST_ID = -7, A = SLOT_HOTBAR, B, C };

static struct bench bench;
static struct stack_memory memory;
static struct stack_outcome outcome;
static uint64_t last_stamp;

static struct item_stack *at(unsigned place)
{
    struct screen screen = bench_screen(&bench);
    return screen_place(&screen, place);
}

static void put_stack(unsigned place, struct item_stack stack)
{
    item_stamp(&stack, &last_stamp);
    *at(place) = stack;
    stack_memory_tell(&memory, place, stack);
}

static void put(unsigned place, item_id item, unsigned count)
{
    put_stack(place, (struct item_stack){ .item = item, .count = count });
}

static bool holds(unsigned place, item_id item, unsigned count)
{
    return at(place)->item == item && at(place)->count == count;
}

static struct stack_claim claim(unsigned place)
{
    return (struct stack_claim){ .id = stack_short_id(memory.known[place]), .place = place };
}

static struct stack_action act(enum stack_action_kind kind, unsigned count, unsigned from, unsigned to)
{
    return (struct stack_action){ .kind = kind, .count = count, .from = claim(from), .to = claim(to) };
}

static struct stack_action move(unsigned count, unsigned from, unsigned to)
{
    return act(STACK_MOVE, count, from, to);
}

static struct stack_action consume(unsigned count, unsigned from)
{
    return act(STACK_CONSUME, count, from, 0);
}

static struct stack_action make(enum stack_action_kind kind, item_id item, unsigned times)
{
    return (struct stack_action){ .kind = kind, .count = times, .item = item };
}

static bool apply_all(const struct stack_action *actions, uint32_t count)
{
    struct screen screen = bench_screen(&bench);
    struct stack_request request = { REQUEST_ID, false, count, actions };
    if (!stack_request_apply(&screen, &memory, &request, true, &outcome)) return false;
    stack_request_finish(&screen, &outcome);
    return true;
}

#define apply(...)                                                                                           \
    apply_all((struct stack_action[]){ __VA_ARGS__ }, ARRAY_LENGTH(((struct stack_action[]){ __VA_ARGS__ })))

Test(stack_request, moves_exactly_what_is_asked_or_nothing)
{
    put(A, ITEM_EGG, 10);
    put(B, ITEM_EGG, 10);
    put(C, ITEM_DIRT, 1);
    cr_expect_not(apply(move(7, A, B)));
    cr_expect_not(apply(move(11, A, PLACE_CURSOR)));
    cr_expect_not(apply(move(0, A, PLACE_CURSOR)));
    cr_expect_not(apply(move(1, A, B), move(1, A, C)));
    cr_expect_not(apply(move(1, A, PLACE_TABLE)));
    cr_expect_not(apply(move(1, A, PLACE_CONTAINER)));
    cr_expect_not(apply(move(1, A, PLACE_CREATED)));
    cr_expect(holds(A, ITEM_EGG, 10) && holds(B, ITEM_EGG, 10));
    cr_assert(apply(move(6, A, B), act(STACK_DROP, 1, A, 0), act(STACK_SWAP, 0, A, C)));
    cr_expect(holds(A, ITEM_DIRT, 1) && holds(B, ITEM_EGG, 16) && holds(C, ITEM_EGG, 3));
    cr_expect(outcome.change_count == 3 && outcome.thrown.count == 1 && outcome.thrown.stacks[0].count == 1);
}

Test(stack_request, armour_slots_take_their_own_piece_and_keep_a_bound_one)
{
    put(A, ITEM_CARVED_PUMPKIN, 2);
    put_stack(SLOT_FEET, enchanted_stack(ITEM_IRON_BOOTS, ENCHANTMENT_BINDING_CURSE));
    cr_expect_not(apply(move(1, A, SLOT_CHEST)));
    cr_expect_not(apply(move(2, A, SLOT_HEAD)));
    cr_expect_not(apply(act(STACK_SWAP, 0, A, SLOT_HEAD)));
    cr_expect_not(apply(move(1, SLOT_FEET, B)));
    cr_expect_not(apply(act(STACK_SWAP, 0, B, SLOT_FEET)));
    cr_expect(apply(move(1, A, SLOT_HEAD)));
}

Test(stack_request, an_id_is_good_for_its_place_while_the_item_is_the_same)
{
    put(A, ITEM_DIRT, 10);
    put(B, ITEM_DIRT, 10);
    struct stack_action in_flight = move(4, A, C), wrong = in_flight;
    int32_t wrong_ids[] = { 0, -1, claim(B).id, INT32_MAX, INT32_MIN };
    for (unsigned i = 0; i < ARRAY_LENGTH(wrong_ids); i++) {
        wrong.from.id = wrong_ids[i];
        cr_expect_not(apply(wrong), "id %d", wrong.from.id);
    }
    put(A, ITEM_SAND, 10);
    cr_expect_not(apply(in_flight));
    put(A, ITEM_DIRT, 9);
    cr_expect(apply(in_flight));
    stack_memory_forget(&memory, A);
    cr_expect_not(apply(in_flight));
}

Test(stack_request, old_aliases_give_way)
{
    put(A, ITEM_DIRT, 1);
    for (int32_t id = -1; id >= -STACK_ALIASES - 1; id--) stack_memory_answer(&memory, A, *at(A), id);
    cr_expect_not(stack_memory_has(&memory, A, -1));
    cr_expect(stack_memory_has(&memory, A, -2));
    cr_expect_not(stack_memory_has(&memory, B, -2));
}

Test(stack_request, only_creative_mode_conjures_and_destroys)
{
    put(A, ITEM_DIRT, 5);
    cr_expect_not(apply(act(STACK_DESTROY, 5, A, 0)));
    cr_expect_not(apply(make(STACK_CONJURE, ITEM_EGG, 1), move(1, PLACE_CREATED, B)));
    bench.avatar.mode = MODE_SPECTATOR;
    cr_expect_not(apply(move(1, A, B)));
    bench.avatar.mode = MODE_CREATIVE;
    cr_expect_not(apply(make(STACK_CONJURE, ITEM_EGG, 1), move(17, PLACE_CREATED, B)));
    cr_assert(
        apply(act(STACK_DESTROY, 5, A, 0), make(STACK_CONJURE, ITEM_EGG, 1), move(3, PLACE_CREATED, B)));
    cr_expect(holds(A, ITEM_AIR, 0) && holds(B, ITEM_EGG, 3));
}

Test(stack_request, a_craft_is_paid_for_from_the_grid_and_taken_whole)
{
    enum { UPPER = SLOT_GRID, LOWER = SLOT_GRID + 2 };
    struct stack_action twice = make(STACK_CRAFT, ITEM_STICK, 2);
    put(UPPER, ITEM_OAK_PLANKS, 3);
    put(LOWER, ITEM_BIRCH_PLANKS, 2);
    put(A, ITEM_OAK_PLANKS, 9);
    cr_expect_not(apply(twice, move(8, PLACE_CREATED, B)));
    cr_expect_not(apply(twice, consume(2, UPPER), consume(1, LOWER), move(8, PLACE_CREATED, B)));
    cr_expect_not(apply(twice, consume(2, UPPER), consume(2, A), move(8, PLACE_CREATED, B)));
    cr_expect_not(apply(twice, consume(2, UPPER), consume(2, LOWER), move(7, PLACE_CREATED, B)));
    cr_expect_not(apply(twice, consume(2, UPPER), consume(2, LOWER), move(9, PLACE_CREATED, B)));
    cr_expect_not(apply(make(STACK_CRAFT, ITEM_DIAMOND, 2), consume(2, UPPER), consume(2, LOWER),
                        move(8, PLACE_CREATED, B)));
    cr_expect_not(apply(consume(1, UPPER)));
    cr_assert(apply(twice, consume(2, UPPER), consume(2, LOWER), move(8, PLACE_CREATED, B)));
    cr_expect(holds(UPPER, ITEM_OAK_PLANKS, 1) && holds(LOWER, ITEM_AIR, 0) && holds(B, ITEM_STICK, 8));
}

Test(stack_request, the_recipe_book_needs_the_right_ingredients_and_a_grid_that_fits)
{
    struct stack_action pickaxe = make(STACK_CRAFT_AUTO, ITEM_WOODEN_PICKAXE, 1),
                        out = move(1, PLACE_CREATED, PLACE_CURSOR);
    put(A, ITEM_OAK_PLANKS, 2);
    put(B, ITEM_BIRCH_PLANKS, 2);
    put(C, ITEM_STICK, 3);
    cr_expect_not(apply(pickaxe, consume(2, A), consume(1, B), consume(2, C), out));
    bench.window.kind = WINDOW_CRAFTING;
    cr_expect_not(apply(pickaxe, consume(2, A), consume(3, C), out));
    cr_expect_not(apply(pickaxe, consume(2, A), consume(2, B), consume(2, C), out));
    cr_assert(apply(pickaxe, consume(2, A), consume(1, B), consume(2, C), out));
    cr_expect(holds(PLACE_CURSOR, ITEM_WOODEN_PICKAXE, 1) && holds(B, ITEM_BIRCH_PLANKS, 1));
}

Test(stack_request, a_remainder_goes_to_the_inventory)
{
    put(SLOT_GRID, ITEM_HONEY_BOTTLE, 2);
    cr_assert(apply(make(STACK_CRAFT, ITEM_SUGAR, 2), consume(2, SLOT_GRID), move(6, PLACE_CREATED, A)));
    cr_expect(holds(A, ITEM_SUGAR, 6) && holds(B, ITEM_GLASS_BOTTLE, 2));
}
