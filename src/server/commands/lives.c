/* kill, spawnpoint and setworldspawn. */
#include "table.h"

void run_kill(struct command_call *call)
{
    if (!call_select(call, "targets")) return;
    VEC_EACH (target, &call->targets) realm_kill(call->realm, target->id);
    call_reply(call, "Killed %s", call->targets_label);
}

void run_spawnpoint(struct command_call *call)
{
    struct block_pos pos;
    if (!call_locate(call, "pos", &pos) || !call_select(call, "targets")) return;
    VEC_EACH (target, &call->targets) realm_set_player_spawn(call->realm, target->id, pos);
    call_reply(call, "Set the spawn point of %s to %d %d %d", call->targets_label, pos.x, pos.y, pos.z);
}

void run_setworldspawn(struct command_call *call)
{
    struct block_pos pos;
    if (!call_locate(call, "pos", &pos)) return;
    realm_set_spawn_point(call->realm, pos);
    call_reply(call, "Set the world's spawn point to %d %d %d", pos.x, pos.y, pos.z);
}

const struct syntax_node kill_syntax[] = {
    { SYNTAX_PLAYERS, "targets", .run = run_kill },
    { 0 },
};

static const struct syntax_node after_targets[] = {
    { SYNTAX_BLOCK_POSITION, "pos", .run = run_spawnpoint },
    { 0 },
};

const struct syntax_node spawnpoint_syntax[] = {
    { SYNTAX_PLAYERS, "targets", .run = run_spawnpoint, .children = after_targets },
    { 0 },
};

const struct syntax_node setworldspawn_syntax[] = {
    { SYNTAX_BLOCK_POSITION, "pos", .run = run_setworldspawn },
    { 0 },
};
