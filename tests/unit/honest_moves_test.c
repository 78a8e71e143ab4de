/* No move of an honest client is ever refused. */
#include "../support/arena.h"
#include "../support/enchanted.h"
#include "../support/walker.h"
#include "shardstone/health.h"
#include "shardstone/movement.h"
#include "shardstone/random.h"

#include <criterion/criterion.h>

/* A client and the server's view of it. */
struct pair {
    struct arena *arena;
    struct walker client;
    struct avatar avatar;
    struct motion motion;
    uint16_t pushers;
    bool single_floats;
    uint64_t seed;
};

static struct pair pair_at(struct arena *arena, enum game_mode mode, struct vec3 position)
{
    struct pair pair = { .arena = arena, .avatar = avatar_create(mode) };
    pair.avatar.position = position;
    pair.avatar.flying = mode_may_fly(mode);
    motion_reset(&pair.motion, &pair.avatar, &arena->source);
    pair.client.body = pair.avatar;
    return pair;
}

/* The client moves in the world as it knows it. Returns how far the server saw it go sideways. */
static double tick_knowing(struct pair *pair, const struct arena *known, struct keys keys)
{
    walker_tick(&pair->client, &known->source, keys);
    struct vec3 from = pair->avatar.position, to = pair->client.body.position;
    if (pair->single_floats) to = (struct vec3){ (float)to.x, (float)(to.y + 1.62) - 1.62, (float)to.z };
    pair->avatar.sprinting = keys.sprint;
    pair->avatar.sneaking = keys.sneak;
    if (vec3_distance_squared(from, to) < 4e-8) return 0;
    struct move move = { .to = to, .on_ground = pair->client.body.on_ground, .pushers = pair->pushers };
    enum move_verdict verdict =
        movement_take(&pair->motion, &pair->avatar, &pair->arena->source, &move).verdict;
    if (verdict != MOVE_OK)
        cr_assert_fail("seed %lu: verdict %d from %.4f %.4f %.4f to %.4f %.4f %.4f", pair->seed, verdict,
                       from.x, from.y, from.z, to.x, to.y, to.z);
    if (move.on_ground && !pair->avatar.on_ground)
        cr_assert_fail("seed %lu: no ground at %.4f %.4f %.4f", pair->seed, to.x, to.y, to.z);
    return hypot(to.x - from.x, to.z - from.z);
}

/* In blocks a second. */
static double run(struct pair *pair, struct keys keys, int ticks)
{
    double distance = 0;
    for (int tick = 0; tick < ticks; tick++) distance += tick_knowing(pair, pair->arena, keys);
    return distance / ticks * TICKS_PER_SECOND;
}

static const struct vec3 origin = { 0.5, 1, 0.5 };
static const struct keys sprint = { .forward = true, .sprint = true };
static const struct keys sprint_jump = { .forward = true, .sprint = true, .jump = true };

Test(honest_moves, the_fastest_ways_to_run)
{
    /* The speeds also show that the model is the game's. */
    const struct {
        block_state floor, ceiling;
        struct keys keys;
        double least_speed;
    } ways[] = {
        { STATE_STONE, STATE_AIR, sprint, 5.6 },          { STATE_STONE, STATE_AIR, sprint_jump, 7.1 },
        { STATE_STONE, STATE_STONE, sprint_jump, 9 },     { STATE_ICE, STATE_AIR, sprint_jump, 9 },
        { STATE_BLUE_ICE, STATE_STONE, sprint_jump, 16 }, { STATE_SLIME_BLOCK, STATE_STONE, sprint_jump, 9 },
    };
    for (size_t i = 0; i < 2 * ARRAY_LENGTH(ways); i++) {
        struct arena *arena = arena_create(ways[i / 2].floor);
        arena_fill_layers(arena, 3, 3, ways[i / 2].ceiling);
        /* On trapdoors a jump under the ceiling takes only two ticks. */
        arena_fill_layers(arena, 1, 1, i % 2 ? STATE_OAK_TRAPDOOR : STATE_AIR);
        struct pair pair = pair_at(arena, MODE_SURVIVAL, (struct vec3){ 0.5, 1.1875, 0.5 });
        double speed = run(&pair, ways[i / 2].keys, 1000);
        cr_assert_gt(speed, ways[i / 2].least_speed, "way %zu: %f", i, speed);
        mem_free(arena);
    }
}

static const block_state materials[] = {
    STATE_STONE,         STATE_STONE_SLAB,       STATE_OAK_STAIRS,  STATE_OAK_FENCE,
    STATE_BLUE_ICE,      STATE_SLIME_BLOCK,      STATE_RED_BED,     STATE_WATER,
    STATE_BUBBLE_COLUMN, STATE_COBWEB,           STATE_LADDER,      STATE_VINE,
    STATE_SCAFFOLDING,   STATE_SOUL_SAND,        STATE_HONEY_BLOCK, STATE_OAK_TRAPDOOR,
    STATE_SNOW,          STATE_GLASS_PANE,       STATE_BAMBOO,      STATE_CAULDRON,
    STATE_WHITE_CARPET,  STATE_COBBLESTONE_WALL, STATE_POWDER_SNOW, STATE_LANTERN,
};

static struct arena *obstacle_course(struct random *random)
{
    block_state chosen[4] = { STATE_STONE };
    for (size_t i = 1; i < ARRAY_LENGTH(chosen); i++)
        chosen[i] = materials[random_below(random, ARRAY_LENGTH(materials))];
    struct arena *arena = arena_create(random_below(random, 4) ? STATE_STONE : STATE_SLIME_BLOCK);
    if (random_below(random, 4) == 0) arena_fill_layers(arena, 1, 1 + random_below(random, 4), STATE_WATER);
    for (unsigned left = 100 + random_below(random, 900); left > 0; left--) {
        const struct block_info *block = state_block(chosen[random_below(random, ARRAY_LENGTH(chosen))]);
        struct block_pos low = { random_below(random, ARENA_SIZE),
                                 1 + random_below(random, 1 + random_below(random, 8)),
                                 random_below(random, ARENA_SIZE) };
        struct block_pos high = { low.x + random_below(random, 2), low.y + random_below(random, 2), low.z };
        arena_fill(arena, low, high, block->first_state + random_below(random, block->state_count));
    }
    return arena;
}

static struct keys random_keys(struct random *random)
{
    return (struct keys){ .forward = random_below(random, 10),
                          .jump = random_below(random, 2),
                          .sprint = random_below(random, 4),
                          .sneak = !random_below(random, 8),
                          .heading = random_unit(random) * 2 * M_PI,
                          .upward = random_unit(random) * 2 - 1 };
}

static void change_boons(struct avatar *avatar, struct random *random)
{
    const unsigned effects[] = { EFFECT_SPEED, EFFECT_JUMP_BOOST, EFFECT_LEVITATION, EFFECT_SLOW_FALLING,
                                 EFFECT_DOLPHINS_GRACE };
    for (size_t i = 0; i < ARRAY_LENGTH(effects); i++) {
        status_remove(avatar, effects[i]);
        if (random_below(random, 6) == 0)
            status_add(avatar, effects[i],
                       (struct status_effect){ STATUS_ENDLESS, 1 + random_below(random, 10), true });
    }
    unsigned enchantment = random_below(random, 2) ? ENCHANTMENT_DEPTH_STRIDER : ENCHANTMENT_SOUL_SPEED;
    avatar->inventory.slots[SLOT_FEET] = enchanted(ITEM_IRON_BOOTS, enchantment, random_below(random, 4));
    avatar->flying = true;
    avatar_set_mode(avatar, random_below(random, 4) ? MODE_SURVIVAL : random_below(random, MODE_COUNT));
}

static void learn_boons(struct avatar *client, const struct avatar *server)
{
    client->statuses = server->statuses;
    client->inventory = server->inventory;
    client->mode = server->mode;
    client->flying = server->flying;
}

Test(honest_moves, random_keys_on_random_courses_with_late_news)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        struct random random = { seed };
        double far = seed % 3 ? 0.5 : -20000.5;
        struct pair pair =
            pair_at(obstacle_course(&random), MODE_SURVIVAL, (struct vec3){ far, 1 + seed % 8, far });
        pair.seed = seed;
        pair.single_floats = seed % 5 == 0;
        double distance = 0;
        for (int round = 0; round < 40; round++) {
            if (seed % 2 && round % 4 == 0) change_boons(&pair.avatar, &random);
            distance += run(&pair, random_keys(&random), 1 + random_below(&random, 30));
            learn_boons(&pair.client.body, &pair.avatar);
        }
        cr_assert_gt(distance, 0, "seed %lu", seed);
        mem_free(pair.arena);
    }
}

Test(honest_moves, a_fall_at_terminal_speed_and_its_bounce)
{
    struct pair pair =
        pair_at(arena_create(STATE_SLIME_BLOCK), MODE_SURVIVAL, (struct vec3){ 0.5, 2000, 0.5 });
    while (pair.client.velocity.y <= 0) run(&pair, sprint, 1);
    cr_assert_gt(pair.client.velocity.y, 3.7);
    run(&pair, sprint, 1000);
    mem_free(pair.arena);
}

Test(honest_moves, flight_at_full_speed)
{
    struct pair flier = pair_at(arena_create(STATE_STONE), MODE_CREATIVE, origin);
    cr_assert_gt(run(&flier, sprint_jump, 1000), 21.5);
    arena_fill_layers(flier.arena, 0, ARENA_SIZE - 1, STATE_STONE);
    struct pair spectator = pair_at(flier.arena, MODE_SPECTATOR, origin);
    cr_assert_gt(run(&spectator, sprint_jump, 1000), 87);
    mem_free(flier.arena);
}

Test(honest_moves, the_strongest_effects)
{
    const unsigned effects[] = { EFFECT_SPEED, EFFECT_JUMP_BOOST, EFFECT_LEVITATION };
    for (size_t i = 0; i < ARRAY_LENGTH(effects); i++) {
        struct pair pair = pair_at(arena_create(STATE_STONE), MODE_SURVIVAL, origin);
        status_add(&pair.avatar, effects[i], (struct status_effect){ 200, STATUS_LEVEL_MAX, true });
        learn_boons(&pair.client.body, &pair.avatar);
        run(&pair, sprint_jump, 100);
        cr_assert_gt(vec3_distance_squared(pair.avatar.position, origin), 100 * 100);
        status_remove(&pair.avatar, effects[i]);
        run(&pair, sprint_jump, 30);
        learn_boons(&pair.client.body, &pair.avatar);
        run(&pair, sprint_jump, 1000);
        mem_free(pair.arena);
    }
}

Test(honest_moves, being_pushed_along_by_a_crowd)
{
    struct pair pair = pair_at(arena_create(STATE_STONE), MODE_SURVIVAL, origin);
    pair.pushers = 30;
    for (int tick = 0; tick < 100; tick++) {
        pair.client.velocity.x += 0.05 * pair.pushers;
        run(&pair, sprint, 1);
    }
    cr_assert_gt(pair.avatar.position.x, 300);
    mem_free(pair.arena);
}

Test(honest_moves, on_a_floor_that_is_gone_and_through_a_wall_that_is_new)
{
    struct arena *old = arena_create(STATE_STONE);
    struct pair pair = pair_at(arena_create(STATE_AIR), MODE_SURVIVAL, origin);
    arena_fill(pair.arena, (struct block_pos){ 5, 1, 0 }, (struct block_pos){ 9, 4, 0 }, STATE_STONE);
    pair.arena->all_fresh = true;
    for (int tick = 0; tick < 20; tick++) tick_knowing(&pair, old, tick < 19 ? sprint : sprint_jump);
    cr_assert_gt(pair.avatar.position.x, 5.5);
    pair.arena->all_fresh = false;
    run(&pair, (struct keys){ .forward = true, .heading = M_PI / 2 }, 60);
    cr_assert_lt(pair.avatar.position.y, -10);
    mem_free(old);
    mem_free(pair.arena);
}

Test(honest_moves, through_a_block_that_it_only_just_overlaps)
{
    struct arena *arena = arena_create(STATE_STONE);
    arena_fill(arena, (struct block_pos){ 1, 1, 0 }, (struct block_pos){ 1, 2, 0 }, STATE_STONE);
    struct pair pair = pair_at(arena, MODE_SURVIVAL, (struct vec3){ 0.701, 1, 0.5 });
    run(&pair, (struct keys){ .forward = true, .sneak = true }, 60);
    cr_assert_gt(pair.avatar.position.x, 3);
    mem_free(arena);
}

Test(honest_moves, through_shapes_that_the_client_sees_otherwise)
{
    const block_state shapes[] = { STATE_BAMBOO, STATE_POINTED_DRIPSTONE, STATE_SCAFFOLDING,
                                   STATE_POWDER_SNOW };
    struct arena *empty = arena_create(STATE_STONE);
    for (size_t i = 0; i < ARRAY_LENGTH(shapes); i++) {
        struct pair pair = pair_at(arena_create(STATE_STONE), MODE_SURVIVAL, origin);
        arena_fill_layers(pair.arena, 1, 3, shapes[i]);
        for (int tick = 0; tick < 50; tick++) tick_knowing(&pair, empty, sprint_jump);
        cr_assert_gt(pair.avatar.position.x, 10);
        mem_free(pair.arena);
    }
    mem_free(empty);
}

Test(honest_moves, hanging_where_there_is_no_terrain_yet)
{
    for (int on_server = 0; on_server <= 1; on_server++) {
        struct pair pair = pair_at(arena_create(STATE_AIR), MODE_SURVIVAL, origin);
        pair.arena->unloaded = on_server;
        struct move still = { .to = origin, .lacks_terrain = !on_server };
        for (int tick = 0; tick < 100; tick++)
            cr_assert_eq(movement_take(&pair.motion, &pair.avatar, &pair.arena->source, &still).verdict,
                         MOVE_OK);
        pair.arena->unloaded = false;
        run(&pair, sprint, 50);
        mem_free(pair.arena);
    }
}

Test(honest_moves, going_on_after_being_set_back)
{
    for (int ticks = 1; ticks < 30; ticks++) {
        struct pair pair = pair_at(arena_create(STATE_STONE), MODE_SURVIVAL, origin);
        run(&pair, sprint_jump, ticks);
        struct move leap = { .to = { 100, 1, 0 } };
        cr_assert_eq(movement_take(&pair.motion, &pair.avatar, &pair.arena->source, &leap).verdict,
                     MOVE_TOO_FAST);
        struct move answer = { .to = pair.avatar.position };
        cr_assert_eq(movement_take(&pair.motion, &pair.avatar, &pair.arena->source, &answer).verdict,
                     MOVE_OK);
        pair.client.velocity = (struct vec3){ 0 };
        run(&pair, sprint_jump, 50);
        mem_free(pair.arena);
    }
}
