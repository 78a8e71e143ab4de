/* What the checks refuse, and what accepted moves do to the avatar. */
#include "../support/arena.h"
#include "shardstone/collision.h"
#include "shardstone/health.h"
#include "shardstone/movement.h"

#include <criterion/criterion.h>

static struct arena *arena;
static struct avatar avatar;
static struct motion motion;
static float damage;

static void place_at(double x, double y, double z)
{
    avatar.position = (struct vec3){ x, y, z };
    motion_reset(&motion, &avatar, &arena->source);
    damage = 0;
}

static void set_up(void)
{
    arena = arena_create(STATE_STONE);
    avatar = avatar_create(MODE_SURVIVAL);
    place_at(0.5, 1, 0.5);
}

static void tear_down(void)
{
    mem_free(arena);
}

TestSuite(movement, .init = set_up, .fini = tear_down);

static enum move_verdict step(double east, double up, bool on_ground)
{
    struct move move = { { avatar.position.x + east, avatar.position.y + up, avatar.position.z },
                         .on_ground = on_ground };
    struct move_outcome outcome = movement_take(&motion, &avatar, &arena->source, &move);
    damage += outcome.fall_damage;
    return outcome.verdict;
}

/* The first refusal, if any. */
static enum move_verdict repeat(double east, double up, bool on_ground, int times)
{
    enum move_verdict verdict = MOVE_OK;
    for (int i = 0; i < times && verdict == MOVE_OK; i++) verdict = step(east, up, on_ground);
    return verdict;
}

static void build_wall(int32_t low_y, int32_t high_y, block_state state)
{
    arena_fill(arena, (struct block_pos){ 5, low_y, -2 }, (struct block_pos){ 5, high_y, 2 }, state);
}

Test(movement, sustained_speed_drains_the_slack)
{
    for (int on_ground = 0; on_ground <= 1; on_ground++) {
        place_at(0.5, 1, 0.5);
        cr_assert_eq(repeat(0.28, 0, on_ground, 1000), MOVE_OK);
        cr_assert_eq(repeat(0.45, 0, on_ground, 40), MOVE_TOO_FAST);
    }
}

Test(movement, one_long_leap_is_refused_before_any_lookup)
{
    cr_assert_eq(repeat(0.01, 0, true, 1000), MOVE_OK);
    struct vec3 before = avatar.position;
    arena->lookups = 0;
    cr_assert_eq(step(3, 0, true), MOVE_TOO_FAST);
    cr_assert_eq(step(1e7, 0, true), MOVE_TOO_FAST);
    cr_assert_eq(step(0, -1e7, true), MOVE_TOO_FAST);
    cr_assert_eq(step(0, 1e7, true), MOVE_FLYING);
    cr_assert_eq(arena->lookups, 0);
    cr_assert_eq(vec3_distance_squared(avatar.position, before), 0);
}

Test(movement, a_trusted_move_goes_anywhere_with_few_lookups)
{
    arena->lookups = 0;
    struct move move = { { 1e6, 1e6, 1e6 }, .on_ground = true, .trusted = true };
    cr_assert_eq(movement_take(&motion, &avatar, &arena->source, &move).verdict, MOVE_OK);
    cr_assert_eq(avatar.position.y, 1e6);
    cr_assert_not(avatar.on_ground);
    cr_assert_lt(arena->lookups, 50);
}

Test(movement, hovering_gliding_and_rising_need_support)
{
    const struct vec3 ways[] = { { 0, 0, 0 }, { 0.2, 0, 0 }, { 0.2, -0.1, 0 }, { 0, 0.2, 0 } };
    for (size_t i = 0; i < ARRAY_LENGTH(ways); i++) {
        place_at(0.5, 10, 0.5);
        cr_assert_eq(repeat(ways[i].x, ways[i].y, true, 15), MOVE_FLYING, "way %zu", i);
        cr_assert_not(avatar.on_ground);
    }
}

Test(movement, refusals_are_no_way_to_climb)
{
    place_at(0.5, 10, 0.5);
    cr_assert_eq(repeat(0, 0.1, false, 15), MOVE_FLYING);
    double height = avatar.position.y;
    for (int i = 0; i < 100; i++) step(0, 0.01, true);
    cr_assert_eq(avatar.position.y, height);
}

Test(movement, the_seams_of_a_wall_are_no_ladder)
{
    build_wall(1, 20, STATE_STONE);
    place_at(4.7, 1, 0.5);
    cr_assert_eq(step(0.05, 0, true), MOVE_OK);
    cr_assert_eq(repeat(0, 0.25, true, 15), MOVE_FLYING);
}

Test(movement, flight_ends_soon_after_it_is_taken_away)
{
    avatar_set_mode(&avatar, MODE_CREATIVE);
    cr_assert_eq(repeat(0.2, 0.3, false, 100), MOVE_OK);
    avatar_set_mode(&avatar, MODE_SURVIVAL);
    cr_assert_eq(repeat(0.2, 0.3, false, 40), MOVE_OK);
    cr_assert_eq(repeat(0.2, 0.3, false, 20), MOVE_FLYING);
}

Test(movement, a_wall_stops_steps_of_any_length)
{
    const double strides[] = { 0.001, 0.05, 0.28, 1.7 };
    const block_state walls[] = { STATE_STONE, STATE_GLASS_PANE, STATE_OAK_FENCE };
    for (size_t wall = 0; wall < ARRAY_LENGTH(walls); wall++)
        for (size_t i = 0; i < ARRAY_LENGTH(strides); i++) {
            build_wall(1, 2, walls[wall]);
            place_at(4.65, 1, 0.5);
            cr_assert_eq(repeat(strides[i], 0, true, 2000), MOVE_THROUGH_BLOCK);
            for (int tries = 0; tries < 100; tries++) step(strides[i], 0, true);
            cr_assert_lt(avatar.position.x, 5.3);
        }
}

Test(movement, a_block_at_head_height_stops_a_walker)
{
    build_wall(2, 2, STATE_STONE);
    cr_assert_eq(repeat(0.2, 0, true, 50), MOVE_THROUGH_BLOCK);
}

Test(movement, floors_and_ceilings_stop_even_a_flier)
{
    cr_assert_eq(step(0, -3, false), MOVE_THROUGH_BLOCK);
    cr_assert_eq(repeat(0, -0.01, false, 50), MOVE_THROUGH_BLOCK);
    avatar_set_mode(&avatar, MODE_CREATIVE);
    arena_fill_layers(arena, 5, 5, STATE_STONE);
    cr_assert_eq(repeat(0, 0.05, false, 200), MOVE_THROUGH_BLOCK);
    cr_assert_lt(avatar.position.y, 4.5);
}

Test(movement, a_level_step_looks_at_few_blocks)
{
    arena->lookups = 0;
    cr_assert_eq(repeat(0.21, 0, true, 1000), MOVE_OK);
    cr_assert(avatar.on_ground);
    cr_assert_lt(arena->lookups, 6 * 1000);
}

enum claim { TRUTH, ALWAYS_ON_GROUND, NEVER_ON_GROUND };

/* Falls onto whatever lies below, and returns the damage. */
static float fall_from(double y, enum claim claim)
{
    place_at(0.5, y, 0.5);
    for (int tick = 1;; tick++) {
        struct vec3 wish = { 0, -3.92 * (1 - pow(0.98, tick)), 0 };
        double made = collision_slide(&arena->source, avatar_box(&avatar), wish).y;
        cr_assert_eq(step(0, made, claim == TRUTH ? made != wish.y : claim == ALWAYS_ON_GROUND), MOVE_OK);
        if (made != wish.y) return damage;
    }
}

Test(movement, a_fall_hurts_whatever_the_client_claims)
{
    for (enum claim claim = TRUTH; claim <= NEVER_ON_GROUND; claim++)
        for (int height = 1; height <= 40; height++)
            cr_assert_eq(fall_from(1 + height, claim), MAX(height - 3, 0), "%d blocks, claim %d", height,
                         claim);
}

Test(movement, stopping_just_short_of_the_floor_is_a_landing)
{
    place_at(0.5, 11.05, 0.5);
    cr_assert_eq(repeat(0, -1, false, 10), MOVE_OK);
    cr_assert_eq(step(0.1, 0, false), MOVE_OK);
    cr_assert_eq(damage, 7);
}

Test(movement, what_softens_a_fall)
{
    const struct {
        block_state state;
        float damage;
    } landings[] = {
        { STATE_STONE, 20 },      { STATE_HAY_BLOCK, 4 },   { STATE_HONEY_BLOCK, 4 }, { STATE_RED_BED, 8 },
        { STATE_SLIME_BLOCK, 0 }, { STATE_WATER, 0 },       { STATE_COBWEB, 0 },      { STATE_LADDER, 0 },
        { STATE_VINE, 0 },        { STATE_POWDER_SNOW, 0 },
    };
    for (size_t i = 0; i < ARRAY_LENGTH(landings); i++) {
        arena_fill_layers(arena, 1, 1, landings[i].state);
        cr_assert_eq(fall_from(25, TRUTH), landings[i].damage, "%s", state_block(landings[i].state)->name);
    }
    arena_fill_layers(arena, 1, 1, STATE_AIR);
    status_add(&avatar, EFFECT_JUMP_BOOST, (struct status_effect){ 100, 2, true });
    cr_assert_eq(fall_from(11, TRUTH), 5);
    status_add(&avatar, EFFECT_SLOW_FALLING, (struct status_effect){ 100, 1, true });
    cr_assert_eq(fall_from(11, TRUTH), 0);
}

static enum pose pose_now(void)
{
    avatar_update_pose(&avatar, &arena->source);
    return avatar_pose(&avatar);
}

Test(movement, a_low_ceiling_forces_a_pose)
{
    block_state top_slab = STATE_STONE_SLAB;
    cr_assert(state_set(&top_slab, "type", "top"));
    cr_assert_eq(pose_now(), POSE_STANDING);
    arena_fill_layers(arena, 2, 2, top_slab);
    cr_assert_eq(pose_now(), POSE_CROUCHING);
    arena_fill_layers(arena, 2, 2, STATE_STONE);
    cr_assert_eq(pose_now(), POSE_SWIMMING);
    arena_fill_layers(arena, 1, 1, STATE_STONE);
    cr_assert_eq(pose_now(), POSE_STANDING);
}

Test(movement, swimming_starts_under_water_and_lasts_while_sprinting_in_it)
{
    avatar.sprinting = true;
    arena_fill_layers(arena, 1, 1, STATE_WATER);
    cr_assert_eq(pose_now(), POSE_STANDING);
    arena_fill_layers(arena, 2, 2, STATE_WATER);
    cr_assert_eq(pose_now(), POSE_SWIMMING);
    cr_assert_eq(repeat(0, 0.15, false, 12), MOVE_OK);
    cr_assert_eq(avatar_pose(&avatar), POSE_SWIMMING);
    avatar.sprinting = false;
    cr_assert_eq(pose_now(), POSE_STANDING);
}

Test(movement, a_box_slides_axis_by_axis)
{
    build_wall(1, 1, STATE_OAK_FENCE);
    struct box box = pose_box(POSE_STANDING, (struct vec3){ 4, 2.25, 0.5 });
    struct vec3 made = collision_slide(&arena->source, box, (struct vec3){ 3, -0.125, 0.25 });
    cr_assert_float_eq(made.x, 5.375 - 4.3, 1e-9, "a fence is higher than its block");
    cr_assert(made.y == -0.125 && made.z == 0.25);
    cr_assert_eq(collision_slide(&arena->source, box, (struct vec3){ 0, -5, 0 }).y, -1.25);
    cr_assert(collision_free(&arena->source, box_moved(box, made)));

    struct box inside = box_moved(box, (struct vec3){ 1.5, 0, 0 });
    cr_assert_not(collision_free(&arena->source, inside));
    cr_assert_eq(collision_slide(&arena->source, inside, (struct vec3){ 1, 0, 0 }).x, 1);
    arena->unloaded = true;
    cr_assert_not(collision_free(&arena->source, box));
}
