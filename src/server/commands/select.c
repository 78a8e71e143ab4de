#include "call.h"

#include <stdio.h>

static void select_one(struct command_call *call, uint32_t id)
{
    struct player_summary player;
    if (id != NOBODY && realm_describe(call->realm, id, &player)) VEC_PUSH(&call->targets, player);
}

static uint32_t nearest_target(const struct command_call *call)
{
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < call->targets.count; i++) {
        double distance =
            vec3_distance_squared(call->targets.items[i].avatar->position, call->origin.position);
        if (distance >= least) continue;
        least = distance;
        nearest = i;
    }
    return nearest;
}

static void select_among_all(struct command_call *call, enum selector_kind kind)
{
    struct player_summary player;
    for (uint32_t cursor = 0; realm_next_player(call->realm, &cursor, &player);)
        VEC_PUSH(&call->targets, player);
    if (kind == SELECT_ALL || call->targets.count == 0) return;
    uint32_t chosen = kind == SELECT_NEAREST ? nearest_target(call)
                                             : random_below(&call->server->random, call->targets.count);
    call->targets.items[0] = call->targets.items[chosen];
    call->targets.count = 1;
}

bool call_select(struct command_call *call, const char *name)
{
    const struct argument *argument = call_argument(call, name);
    struct selector selector = argument ? argument->selector : (struct selector){ .kind = SELECT_SELF };
    call->targets.count = 0;
    if (selector.kind == SELECT_NAME)
        select_one(call, realm_find_player(call->realm, selector.name));
    else if (selector.kind == SELECT_SELF)
        select_one(call, call->sender);
    else
        select_among_all(call, selector.kind);

    if (call->targets.count == 1)
        snprintf(call->targets_label, sizeof call->targets_label, "%s", call->targets.items[0].profile->name);
    else if (call->targets.count > 1)
        snprintf(call->targets_label, sizeof call->targets_label, "%u players", call->targets.count);
    else if (selector.kind == SELECT_NAME)
        call_refuse(call, "No player named %s is online", selector.name);
    else if (selector.kind == SELECT_SELF)
        call_refuse(call, "The console is not a player: name one");
    else
        call_refuse(call, "No player is online");
    return call->targets.count > 0;
}
