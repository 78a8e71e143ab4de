#include "table.h"

static void run_gamemode(struct command_call *call)
{
    enum game_mode mode = call_argument(call, "gamemode")->mode;
    if (!call_select(call, "target")) return;
    VEC_EACH (target, &call->targets) realm_set_mode(call->realm, target->id, mode);
    call_reply(call, "Set the game mode of %s to %s", call->targets_label, game_mode_names[mode]);
}

static const struct syntax_node after_mode[] = {
    { SYNTAX_PLAYERS, "target", .run = run_gamemode },
    { 0 },
};

const struct syntax_node gamemode_syntax[] = {
    { SYNTAX_GAME_MODE, "gamemode", .run = run_gamemode, .children = after_mode },
    { 0 },
};
