#include "table.h"

static void run_to_location(struct command_call *call)
{
    struct vec3 position;
    if (!coordinates_position(&call_argument(call, "location")->coordinates, call->origin, &position)) {
        call_refuse(call, "That position is outside the world, which ends at %d on every axis", WORLD_RADIUS);
        return;
    }
    if (!call_select(call, "targets")) return;
    const struct argument *turn = call_argument(call, "rotation");
    VEC_EACH (target, &call->targets)
        realm_teleport(call->realm, target->id, position,
                       turn ? coordinates_rotation(&turn->coordinates, call->origin)
                            : target->avatar->rotation);
    call_reply(call, "Teleported %s to %.2f, %.2f, %.2f", call->targets_label, position.x, position.y,
               position.z);
}

static void run_to_player(struct command_call *call)
{
    if (!call_select(call, "destination")) return;
    struct player_summary destination = call->targets.items[0];
    if (!call_select(call, "targets")) return;
    VEC_EACH (target, &call->targets)
        realm_teleport(call->realm, target->id, destination.avatar->position, destination.avatar->rotation);
    call_reply(call, "Teleported %s to %s", call->targets_label, destination.profile->name);
}

static const struct syntax_node after_location[] = {
    { SYNTAX_ROTATION, "rotation", .run = run_to_location },
    { 0 },
};

static const struct syntax_node after_targets[] = {
    { SYNTAX_POSITION, "location", .run = run_to_location, .children = after_location },
    { SYNTAX_PLAYER, "destination", .run = run_to_player },
    { 0 },
};

const struct syntax_node teleport_syntax[] = {
    { SYNTAX_POSITION, "location", .run = run_to_location },
    { SYNTAX_PLAYER, "destination", .run = run_to_player },
    { SYNTAX_PLAYERS, "targets", .children = after_targets },
    { 0 },
};
