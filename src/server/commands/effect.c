#include "table.h"

enum { DEFAULT_SECONDS = 30, SECONDS_MAX = 1000000 };

static int32_t ticks_of(const struct command_call *call, unsigned effect)
{
    const struct argument *seconds = call_argument(call, "seconds");
    /* In the game these two count ticks, and act in each. */
    if (effect == EFFECT_INSTANT_HEALTH || effect == EFFECT_INSTANT_DAMAGE)
        return seconds ? seconds->integer : 1;
    if (call_argument(call, "infinite")) return STATUS_ENDLESS;
    return (seconds ? seconds->integer : DEFAULT_SECONDS) * TICKS_PER_SECOND;
}

static void run_give(struct command_call *call)
{
    unsigned effect = (unsigned)call_argument(call, "effect")->integer, affected = 0;
    const struct argument *amplifier = call_argument(call, "amplifier");
    struct status_effect status = { ticks_of(call, effect),
                                    (uint16_t)(amplifier ? amplifier->integer + 1 : 1),
                                    !call_argument(call, "true") };
    if (!call_select(call, "targets")) return;
    VEC_EACH (target, &call->targets) affected += realm_add_effect(call->realm, target->id, effect, status);
    if (affected)
        call_reply(call, "Applied %s to %s", effect_names[effect], call->targets_label);
    else
        call_refuse(call, "Nothing changed: %s has a stronger or longer %s", call->targets_label,
                    effect_names[effect]);
}

static void run_clear_effects(struct command_call *call)
{
    const struct argument *only = call_argument(call, "effect");
    unsigned removed = 0;
    if (!call_select(call, "targets")) return;
    VEC_EACH (target, &call->targets)
        for (int effect = 0; effect < EFFECT_COUNT; effect++)
            if (!only || only->integer == effect)
                removed += realm_remove_effect(call->realm, target->id, (unsigned)effect);
    if (removed)
        call_reply(call, "Removed %u effect%s from %s", removed, plural(removed), call->targets_label);
    else
        call_refuse(call, "There is no such effect on %s", call->targets_label);
}

static const struct syntax_node hide_particles[] = {
    { SYNTAX_LITERAL, "true", .run = run_give },
    { SYNTAX_LITERAL, "false", .run = run_give },
    { 0 },
};

static const struct syntax_node after_duration[] = {
    { SYNTAX_INTEGER, "amplifier", .min = 0, .max = STATUS_LEVEL_MAX - 1, .run = run_give,
      .children = hide_particles },
    { 0 },
};

static const struct syntax_node durations[] = {
    { SYNTAX_LITERAL, "infinite", .run = run_give, .children = after_duration },
    { SYNTAX_INTEGER, "seconds", .min = 1, .max = SECONDS_MAX, .run = run_give, .children = after_duration },
    { 0 },
};

static const struct syntax_node effect_to_give[] = {
    { SYNTAX_EFFECT, "effect", .run = run_give, .children = durations },
    { 0 },
};

static const struct syntax_node after_give[] = {
    { SYNTAX_PLAYERS, "targets", .children = effect_to_give },
    { 0 },
};

static const struct syntax_node effect_to_clear[] = {
    { SYNTAX_EFFECT, "effect", .run = run_clear_effects },
    { 0 },
};

static const struct syntax_node after_clear[] = {
    { SYNTAX_PLAYERS, "targets", .run = run_clear_effects, .children = effect_to_clear },
    { 0 },
};

const struct syntax_node effect_syntax[] = {
    { SYNTAX_LITERAL, "give", .children = after_give },
    { SYNTAX_LITERAL, "clear", .run = run_clear_effects, .children = after_clear },
    { 0 },
};
