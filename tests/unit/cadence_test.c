#include "shardstone/cadence.h"

#include <criterion/criterion.h>

typedef __typeof__(cadence_break) question;

enum { RUN_TICKS = 10 * TICKS_PER_SECOND };

/* How many a greedy client gets after its press, each on a new target. */
static int greedy_count(question *ask, struct avatar avatar, struct cadence_action action)
{
    struct cadence cadence = { 0 };
    struct cadence_action press = action;
    press.held = false;
    cr_assert_eq(ask(&cadence, &avatar, &press), CADENCE_GO);
    float travelled = action.travelled;
    action.travelled = 0;
    int count = 0;
    for (int tick = 0; tick < RUN_TICKS; tick++) {
        cadence_end_tick(&cadence, travelled);
        for (action.target.x = count + 1; ask(&cadence, &avatar, &action) == CADENCE_GO; action.target.x++)
            count++;
    }
    return count;
}

/* The ceiling runs 1% fast, for the sake of clients' clocks. */
static void assert_count(int count, double expected)
{
    cr_assert(count >= (int)expected && count <= expected * 1.011, "%d instead of %f", count, expected);
}

Test(cadence, a_held_button_breaks_by_time_or_in_creative_by_distance)
{
    struct avatar creative = avatar_create(MODE_CREATIVE);
    assert_count(greedy_count(cadence_break, creative, (struct cadence_action){ .held = true, .rate = 1 }),
                 40);
    const float speeds[] = { 0.28F, 0.7F, 3.92F };
    for (size_t i = 0; i < ARRAY_LENGTH(speeds); i++)
        assert_count(greedy_count(cadence_break, creative,
                                  (struct cadence_action){ .held = true, .rate = 1, .travelled = speeds[i] }),
                     speeds[i] * RUN_TICKS);
}

Test(cadence, a_held_button_builds_at_the_period_for_its_state)
{
    const struct {
        bool sneaking, interactive;
        float blocks_a_second, period_ms;
    } cases[] = { { false, false, 0, 200 }, { true, false, 0, 300 },  { true, false, 20, 300 },
                  { false, true, 20, 300 }, { false, false, 1, 180 }, { false, false, 10, 90 },
                  { false, false, 75, 12 } };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct cadence_action action = { .held = true,
                                         .interactive = cases[i].interactive,
                                         .travelled = cases[i].blocks_a_second / TICKS_PER_SECOND };
        assert_count(greedy_count(cadence_place, (struct avatar){ .sneaking = cases[i].sneaking }, action),
                     10000 / cases[i].period_ms);
    }
}

static int ticks_until_go(question *ask, struct cadence *cadence, const struct avatar *avatar,
                          struct cadence_action action)
{
    int ticks = 0;
    for (; ask(cadence, avatar, &action) != CADENCE_GO; ticks++) cadence_end_tick(cadence, 0);
    return ticks;
}

Test(cadence, a_snappable_block_is_slow_until_the_row_has_a_direction)
{
    struct cadence cadence = { 0 };
    struct avatar avatar = avatar_create(MODE_SURVIVAL);
    const int ticks[] = { 0, 6, 4, 4 };
    for (int i = 0; i < (int)ARRAY_LENGTH(ticks); i++)
        cr_assert_eq(ticks_until_go(cadence_place, &cadence, &avatar,
                                    (struct cadence_action){ { i, 0, 0 }, .held = i > 0, .snappable = true }),
                     ticks[i]);
}

static int ticks_to_second_break(enum game_mode mode, struct cadence_action second, int dig_ticks, float turn)
{
    struct cadence cadence = { 0 };
    struct avatar avatar = avatar_create(mode);
    cr_assert_eq(cadence_break(&cadence, &avatar, &(struct cadence_action){ .rate = second.rate }),
                 CADENCE_GO);
    avatar.rotation.yaw += turn;
    for (int tick = 0; tick < dig_ticks; tick++) cadence_end_tick(&cadence, 0);
    return dig_ticks + ticks_until_go(cadence_break, &cadence, &avatar, second);
}

Test(cadence, the_pause_between_blocks_and_what_cancels_it)
{
    struct cadence_action next = { { 1, 0, 0 }, .held = true, .rate = 0.125F },
                          same = { .held = true, .rate = 0.125F };
    /* The dig's first tick is the one in which the pause ends. */
    cr_assert_eq(ticks_to_second_break(MODE_SURVIVAL, next, 8, 0), 12);
    cr_assert_eq(ticks_to_second_break(MODE_SURVIVAL, next, 8, 30), 8);
    cr_assert_eq(ticks_to_second_break(MODE_SURVIVAL, same, 8, 30), 12);
    next.rate = 0.0001F;
    cr_assert_eq(ticks_to_second_break(MODE_SURVIVAL, next, 8, 0), 13, "after a late swap to a slow tool");
    next.rate = 1;
    cr_assert_eq(ticks_to_second_break(MODE_SURVIVAL, next, 1, 0), 1);
    cr_assert_eq(ticks_to_second_break(MODE_CREATIVE, next, 1, 0), 5);
    cr_assert_eq(ticks_to_second_break(MODE_CREATIVE, next, 1, 30), 1);
}

static double sprint_flying(double speed)
{
    return (speed * 0.91) + 0.098;
}

static double flying_backwards(double speed)
{
    return (speed * 0.91) + 0.049;
}

static double falling(double speed)
{
    return (speed + 0.08) * 0.98;
}

/* A client that deals with every block that it passes, none of which may wait. With `burst`, that many of its
 * ticks arrive together. */
static void assert_no_gap(question *ask, double (*accelerate)(double), double speed, int burst,
                          int least_blocks)
{
    struct cadence cadence = { 0 };
    struct avatar avatar = avatar_create(MODE_CREATIVE);
    struct cadence_action action = { .rate = 1 };
    cr_assert_eq(ask(&cadence, &avatar, &action), CADENCE_GO);
    action.held = true;
    double distance = 0;
    for (int tick = 0; tick < RUN_TICKS; tick += burst) {
        for (int i = 0; i < burst; i++, action.travelled = 0) cadence_end_tick(&cadence, action.travelled);
        for (int i = 0; i < burst; i++) {
            speed = accelerate(speed);
            distance += speed;
            action.travelled += (float)speed;
            while (action.target.x + 1 <= distance) {
                action.target.x++;
                cr_assert_eq(ask(&cadence, &avatar, &action), CADENCE_GO, "block %d, tick %d",
                             action.target.x, tick + i);
            }
        }
    }
    cr_assert_geq(action.target.x, least_blocks);
}

Test(cadence, sprint_flying_breaks_the_whole_row_below)
{
    for (int burst = 1; burst <= 4; burst++) {
        assert_no_gap(cadence_break, sprint_flying, 0, burst, 200);
        assert_no_gap(cadence_break, sprint_flying, 1.089, burst, 217);
    }
}

Test(cadence, falling_breaks_the_whole_column)
{
    for (int burst = 1; burst <= 4; burst++) {
        assert_no_gap(cadence_break, falling, 0, burst, 590);
        assert_no_gap(cadence_break, falling, 3.92, burst, 783);
    }
}

Test(cadence, falling_builds_a_whole_column)
{
    for (int burst = 1; burst <= 4; burst++) assert_no_gap(cadence_place, falling, 0, burst, 590);
}

Test(cadence, flying_backwards_lays_a_whole_trail)
{
    for (int burst = 1; burst <= 4; burst++) {
        assert_no_gap(cadence_place, flying_backwards, 0, burst, 100);
        assert_no_gap(cadence_place, flying_backwards, 0.544, burst, 108);
    }
}

Test(cadence, fresh_presses_wait_only_beyond_forty_a_second)
{
    question *const questions[] = { cadence_break, cadence_place };
    struct avatar avatar = avatar_create(MODE_CREATIVE);
    for (size_t i = 0; i < ARRAY_LENGTH(questions); i++) {
        cr_assert_eq(greedy_count(questions[i], avatar, (struct cadence_action){ .rate = 1 }),
                     100 + 2 * (RUN_TICKS - 1));
        struct cadence cadence = { 0 };
        for (int press = 0; press < 10 * RUN_TICKS; press++) {
            cr_assert_eq(
                questions[i](&cadence, &avatar, &(struct cadence_action){ { press, 0, 0 }, .rate = 1 }),
                CADENCE_GO);
            if (press % 2) cadence_end_tick(&cadence, 0);
        }
    }
}

Test(cadence, repeats_within_a_tick_merge)
{
    struct cadence cadence = { 0 };
    struct avatar avatar = avatar_create(MODE_CREATIVE);
    struct cadence_action first = { .rate = 1 }, second = { { 1, 0, 0 }, .rate = 1 }, held = { .held = true };
    cr_assert_eq(cadence_break(&cadence, &avatar, &first), CADENCE_GO);
    cr_assert_eq(cadence_break(&cadence, &avatar, &second), CADENCE_GO);
    cr_assert_eq(cadence_break(&cadence, &avatar, &first), CADENCE_REPEAT);
    cr_assert_eq(cadence_place(&cadence, &avatar, &first), CADENCE_GO);
    cr_assert_eq(cadence_place(&cadence, &avatar, &held), CADENCE_REPEAT);
    cr_assert_eq(cadence_place(&cadence, &avatar, &first), CADENCE_GO, "a second press is meant");
    cr_assert_eq(cadence_break(&cadence, &avatar, &first), CADENCE_GO, "the block is a new one");
    cadence_end_tick(&cadence, 0);
    cr_assert_eq(cadence_break(&cadence, &avatar, &first), CADENCE_GO);
}
