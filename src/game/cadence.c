#include "shardstone/cadence.h"

enum {
    TICK_MS = 1000 / TICKS_PER_SECOND,
    BREAK_PAUSE_TICKS = 250 / TICK_MS,
    /* What a held button leaves unused is kept this long, so that a burst after lag does not wait. */
    BANKED_TICKS_MAX = 2 * TICKS_PER_SECOND,
    /* A budget is a burst, then 40 a second and one for each block travelled. */
    BUDGET = 100,
    BUDGET_PER_TICK = 2,
};

/* A little over one, or a client whose clock runs fast would fall ever further behind. */
static const float clock_allowance = 1.01F;

static struct cadence_target *find_target(struct cadence *cadence, struct block_pos pos)
{
    for (unsigned i = 0; i < cadence->target_count; i++)
        if (block_pos_equal(cadence->targets[i].pos, pos)) return &cadence->targets[i];
    return NULL;
}

static bool is_repeat(struct cadence *cadence, struct block_pos pos, bool placed)
{
    const struct cadence_target *target = find_target(cadence, pos);
    return target && target->placed == placed;
}

/* When the list is full its last entry gives way: a repeat comes right after what it repeats. */
static void note_target(struct cadence *cadence, struct block_pos pos, bool placed)
{
    struct cadence_target *target = find_target(cadence, pos);
    if (!target && cadence->target_count < CADENCE_TARGETS_MAX) cadence->target_count++;
    if (!target) target = &cadence->targets[cadence->target_count - 1];
    *target = (struct cadence_target){ pos, placed };
}

static bool spend_budget(float *spent)
{
    if (*spent + 1 > BUDGET) return false;
    *spent += 1;
    return true;
}

/* The block that a break uncovers under a steady aim is no change of target. */
static bool changed_target(const struct cadence *cadence, const struct avatar *avatar,
                           const struct cadence_action *action)
{
    bool turned = avatar->rotation.yaw != cadence->aim.yaw || avatar->rotation.pitch != cadence->aim.pitch;
    bool moved = cadence->moved_since_break || action->travelled > 0;
    return (turned || moved) && !block_pos_equal(action->target, cadence->last_broken);
}

static bool survival_pause_is_over(struct cadence *cadence, const struct avatar *avatar,
                                   const struct cadence_action *action)
{
    if (action->rate >= 1 || changed_target(cadence, avatar, action)) return true;
    /* The rate may have dropped late in the dig, so waiting out the pause itself is always enough. */
    float dig_ticks = (float)cadence->ticks_since_break - BREAK_PAUSE_TICKS + 1;
    cadence->waits = dig_ticks * action->rate < 1 && cadence->ticks_waited < BREAK_PAUSE_TICKS;
    return !cadence->waits;
}

/* For a fresh press, and whatever else starts a held button's count anew. */
static bool start_breaking(struct cadence *cadence)
{
    if (!spend_budget(&cadence->breaks_spent)) return false;
    /* The client aims from where it was a tick ago. */
    cadence->break_credit = cadence->last_travelled;
    return true;
}

static bool may_break(struct cadence *cadence, const struct avatar *avatar,
                      const struct cadence_action *action)
{
    if (!action->held) return start_breaking(cadence);
    if (avatar->mode != MODE_CREATIVE)
        return survival_pause_is_over(cadence, avatar, action) && start_breaking(cadence);
    if (cadence->break_credit + action->travelled >= 1) {
        cadence->break_credit--;
        return true;
    }
    bool still = !cadence->moved_since_break && action->travelled == 0 && cadence->last_travelled == 0;
    return still && changed_target(cadence, avatar, action) && start_breaking(cadence);
}

enum cadence_answer cadence_break(struct cadence *cadence, const struct avatar *avatar,
                                  const struct cadence_action *action)
{
    if (is_repeat(cadence, action->target, false)) return CADENCE_REPEAT;
    if (!may_break(cadence, avatar, action)) return CADENCE_WAIT;
    note_target(cadence, action->target, false);
    cadence->last_broken = action->target;
    cadence->aim = avatar->rotation;
    cadence->ticks_since_break = 0;
    cadence->moved_since_break = false;
    return CADENCE_GO;
}

static float build_period_ms(const struct cadence *cadence, const struct avatar *avatar, float travelled)
{
    float speed = fmaxf(travelled, cadence->last_travelled) * TICKS_PER_SECOND;
    if (avatar->sneaking || cadence->builds_slowly) return 300;
    return speed > 0 ? fminf(180, 900 / speed) : 200;
}

enum cadence_answer cadence_place(struct cadence *cadence, const struct avatar *avatar,
                                  const struct cadence_action *action)
{
    if (action->held) {
        /* Only here, since two presses on one place are meant: they make a double slab. */
        if (is_repeat(cadence, action->target, true)) return CADENCE_REPEAT;
        float period_ms = build_period_ms(cadence, avatar, action->travelled);
        if (cadence->build_credit_ms < period_ms) return CADENCE_WAIT;
        cadence->build_credit_ms -= period_ms;
    } else {
        if (!spend_budget(&cadence->placements_spent)) return CADENCE_WAIT;
        cadence->build_credit_ms = 0;
    }
    /* The second block of a row gives it its direction. */
    cadence->builds_slowly = action->interactive || (action->snappable && !action->held);
    note_target(cadence, action->target, true);
    return CADENCE_GO;
}

void cadence_end_tick(struct cadence *cadence, float travelled)
{
    /* Creeping earns no less than standing: where a client starts to count as moving is its own affair. */
    float earned = MAX(travelled, 1.0F / BREAK_PAUSE_TICKS) * clock_allowance;
    cadence->break_credit = MIN(cadence->break_credit + earned, earned * BANKED_TICKS_MAX);
    cadence->build_credit_ms =
        MIN(cadence->build_credit_ms + TICK_MS * clock_allowance, TICK_MS * BANKED_TICKS_MAX);
    cadence->breaks_spent = MAX(cadence->breaks_spent - BUDGET_PER_TICK - travelled, 0);
    cadence->placements_spent = MAX(cadence->placements_spent - BUDGET_PER_TICK - travelled, 0);
    cadence->ticks_since_break++;
    cadence->ticks_waited = cadence->waits ? cadence->ticks_waited + 1 : 0;
    cadence->waits = false;
    cadence->moved_since_break |= travelled > 0;
    cadence->last_travelled = travelled;
    cadence->target_count = 0;
}
