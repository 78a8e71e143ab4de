/* The rules of src/game as the realm plays them. */
#include "../../shard/state.h"
#include "../support/sim.h"

#include <criterion/criterion.h>
#include <stdio.h>

static struct sim *sim;
static struct sim_client *ann;

static void end(void)
{
    sim_free(sim);
}

TestSuite(survival, .fini = end);

static void begin(struct realm_config config, struct vec3 position)
{
    config.shard_size = 1;
    sim = sim_create(1, config);
    ann = sim_join_at(sim, "Ann", position);
}

static void fill(struct block_pos min, struct block_pos max, block_state state)
{
    uint32_t before = sim->notices[NOTICE_FILLED];
    cr_assert(realm_fill(sim->realm, &(struct fill){ .min = min, .max = max, .state = state }));
    while (sim->notices[NOTICE_FILLED] == before) sim_run(sim, 1);
}

static void give(item_id item, uint16_t count)
{
    cr_assert_eq(realm_give(sim->realm, ann->id, &(struct item_draft){ .item = item, .count = count }),
                 count);
}

static uint32_t in_existence(item_id item)
{
    uint32_t counts[ITEM_COUNT];
    sim_count_items(sim, counts);
    return counts[item];
}

Test(survival, thrown_items_cross_a_border_merge_and_expire_after_five_minutes)
{
    begin((struct realm_config){ 0 }, (struct vec3){ 0.5, 64, -0.5 });
    give(ITEM_DIAMOND, 3);
    for (int i = 0; i < 3; i++) sim_send(ann, (struct input){ .kind = INPUT_DROP_HELD });
    sim_run(sim, 60);
    cr_assert_eq(ann->drops.count, 1);
    sim_check_view(sim, ann);
    sim_disconnect(ann);
    sim_run(sim, 6000 - 65);
    cr_assert_eq(in_existence(ITEM_DIAMOND), 3);
    sim_run(sim, 10);
    cr_assert_eq(in_existence(ITEM_DIAMOND), 0);
    sim_run(sim, 150);
    cr_assert_eq(sim->realm->shards.count, 0);
}

Test(survival, a_throw_onto_crowded_ground_is_refused_and_loses_nothing)
{
    begin((struct realm_config){ 0 }, (struct vec3){ 8, 64, 4 });
    for (int i = 0; i < 600; i++) {
        give(ITEM_IRON_SWORD, 1);
        sim_send(ann, (struct input){ .kind = INPUT_DROP_HELD });
        sim_run(sim, 1);
        if (ann->slots[SLOT_HOTBAR].count) break;
    }
    cr_assert_eq(ann->drops.count, 512);
    cr_assert_eq(in_existence(ITEM_IRON_SWORD), 513);
}

Test(survival, details_that_no_stack_has_are_freed_and_the_rest_kept)
{
    begin((struct realm_config){ .game_mode = MODE_CREATIVE }, (struct vec3){ 0.5, 64, 0.5 });
    struct item_draft draft = { .item = ITEM_STICK,
                                .count = 1,
                                .details.enchantments[ENCHANTMENT_FORTUNE] = 7 };
    realm_give(sim->realm, ann->id, &draft);
    sim_send(ann, (struct input){ .kind = INPUT_DROP_HELD });
    for (uint32_t made = 1; made <= 70000; made++) {
        memcpy(draft.details.enchantments, &made, sizeof made);
        sim_send(ann, (struct input){ .kind = INPUT_CREATIVE_SLOT,
                                      .slot = SLOT_BACKPACK,
                                      .payload = mem_copy(&draft, sizeof draft) });
        if (made % 25 == 0) sim_run(sim, 1);
    }
    cr_assert_arr_eq(item_details(ann->slots[SLOT_BACKPACK])->enchantments, draft.details.enchantments,
                     ENCHANTMENT_COUNT);
    const struct item_stack *dropped = map_next(&ann->drops, &(uint32_t){ 0 });
    cr_assert(item_enchantment(*dropped, ENCHANTMENT_FORTUNE) == 7 &&
              item_details(*dropped)->enchantments[0] == 0);
}

Test(survival, a_viewer_of_a_busy_pit_gets_every_block_but_few_effects)
{
    begin((struct realm_config){ .game_mode = MODE_CREATIVE }, (struct vec3){ 0.5, 64, 0.5 });
    for (int i = 0; i < 40; i++) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "miner%d", i);
        sim_join_at(sim, name, (struct vec3){ i - 20, 64, 3 });
    }
    for (int i = 0; i < 40; i++)
        sim_block_action(sim->clients.items[i + 1], INPUT_DIG_START,
                         (struct block_pos){ i - 20, SIM_GROUND_Y, 5 }, FACE_UP);
    sim_run(sim, 1);
    cr_assert_eq(ann->destructions, 16);
    sim_run(sim, TICKS_PER_SECOND);
    for (int i = 0; i < 40; i++)
        cr_assert_eq(sim_block(sim, (struct block_pos){ i - 20, SIM_GROUND_Y, 5 }), STATE_AIR);
    sim_check_view(sim, ann);
}

Test(survival, neighbours_react_across_a_border_in_the_next_tick)
{
    begin((struct realm_config){ .game_mode = MODE_CREATIVE }, (struct vec3){ 0.5, 64, 3.5 });
    struct block_pos wall = { -1, 64, 0 }, torch = { 0, 64, 0 };
    fill(wall, wall, STATE_STONE);
    give(ITEM_TORCH, 1);
    sim_block_action(ann, INPUT_USE_BLOCK, wall, FACE_EAST);
    sim_run(sim, 2);
    sim_block_action(ann, INPUT_DIG_START, wall, FACE_UP);
    sim_run(sim, 1);
    cr_assert_eq(state_info(sim_block(sim, torch))->block, BLOCK_WALL_TORCH);
    sim_run(sim, 1);
    cr_assert_eq(sim_block(sim, torch), STATE_AIR);
    cr_assert_eq(ann->drops.count, 1);
}

Test(survival, a_row_of_fences_is_broken_one_a_tick_although_each_reshapes_the_next)
{
    begin((struct realm_config){ .game_mode = MODE_CREATIVE }, (struct vec3){ 0.5, 64, 2.5 });
    fill((struct block_pos){ -3, 64, 0 }, (struct block_pos){ 3, 64, 0 }, STATE_OAK_FENCE);
    sim_run(sim, 2);
    for (struct block_pos pos = { -3, 64, 0 }; pos.x <= 3; pos.x++) {
        sim_block_action(ann, INPUT_DIG_START, pos, FACE_UP);
        sim_run(sim, 1);
        cr_assert_eq(sim_block(sim, pos), STATE_AIR);
    }
}

/* Flies or falls as the game does, and acts on each block of a line that the step brings it to. */
static void sweep(struct vec3 top_speed, double gravity, enum input_kind kind, struct block_pos first,
                  enum face along, int count)
{
    struct vec3 start = ann->position, step = { 0 };
    struct block_pos next = first;
    uint32_t teleports = ann->teleports;
    for (int done = 0; done < count;) {
        cr_assert_eq(ann->teleports, teleports, "set back at block %d", done);
        step = (struct vec3){ step.x * 0.91 + top_speed.x * 0.09, (step.y + gravity) * 0.98, 0 };
        sim_move(ann, (struct vec3){ ann->position.x + step.x, ann->position.y + step.y,
                                     ann->position.z + step.z });
        for (; done < count && done + 1 <= sqrt(vec3_distance_squared(start, ann->position));
             done++, next = block_pos_beside(next, along))
            sim_block_action(ann, kind,
                             kind == INPUT_USE_BLOCK ? block_pos_beside(next, face_opposite(along)) : next,
                             along);
        sim_run(sim, 1);
    }
    sim_run(sim, TICKS_PER_SECOND);
    for (int i = 0; i < count; i++, first = block_pos_beside(first, along))
        cr_assert_eq(sim_block(sim, first), kind == INPUT_USE_BLOCK ? STATE_GLASS : STATE_AIR,
                     "a gap at %d %d %d", first.x, first.y, first.z);
}

static void leaves_no_gap(bool held)
{
    sim = sim_create(
        1, (struct realm_config){ .game_mode = MODE_CREATIVE, .shard_size = 1, .view_distance = 8 });
    ann = sim_join_at(sim, "Ann", (struct vec3){ 0.5, 66, 0.5 });
    ann->holds_button = held;
    give(ITEM_GLASS, 1);
    sim_send(ann, (struct input){ .kind = INPUT_FLY, .on = true });
    sim_send(ann, (struct input){ .kind = INPUT_SPRINT, .on = true });
    sim_run(sim, 60);
    sweep((struct vec3){ .x = 1.08 }, 0, INPUT_DIG_START, (struct block_pos){ 1, SIM_GROUND_Y, 0 }, FACE_EAST,
          60);
    sim_send(ann, (struct input){ .kind = INPUT_SPRINT });
    fill((struct block_pos){ 61, 64, 0 }, (struct block_pos){ 61, 64, 0 }, STATE_STONE);
    sweep((struct vec3){ .x = -0.54 }, 0, INPUT_USE_BLOCK, (struct block_pos){ 60, 64, 0 }, FACE_WEST, 50);

    fill((struct block_pos){ 9, 100, 8 }, (struct block_pos){ 9, 300, 8 }, STATE_STONE);
    sim_send(ann, (struct input){ .kind = INPUT_FLY });
    for (int building = 0; building <= 1; building++) {
        realm_teleport(sim->realm, ann->id, (struct vec3){ 8.5, 300, 8.5 }, (struct rotation){ 0 });
        sim_run(sim, 5);
        sweep((struct vec3){ 0 }, -0.08, building ? INPUT_USE_BLOCK : INPUT_DIG_START,
              (struct block_pos){ 9, 299, 8 }, FACE_DOWN, 180);
    }
}

Test(survival, flying_and_falling_leave_no_gap_with_the_button_held)
{
    leaves_no_gap(true);
}

Test(survival, flying_and_falling_leave_no_gap_for_a_client_that_never_says_held)
{
    leaves_no_gap(false);
}

Test(survival, a_held_button_breaks_four_blocks_a_second_when_standing_still)
{
    begin((struct realm_config){ .game_mode = MODE_CREATIVE }, (struct vec3){ 0.5, 64, 0.5 });
    ann->holds_button = true;
    for (int i = 0; i < 25; i++)
        sim_block_action(ann, INPUT_DIG_START, (struct block_pos){ i % 5 - 2, 62, i / 5 - 2 }, FACE_UP);
    sim_run(sim, 1);
    int32_t before = ann->acknowledged;
    sim_run(sim, 3 * TICKS_PER_SECOND);
    cr_assert_eq(ann->acknowledged - before, 12);
}
