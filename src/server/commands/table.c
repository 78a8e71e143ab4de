#include "table.h"

const struct syntax_node command_table[] = {
    { SYNTAX_LITERAL, "deop", .operators_only = true, .children = deop_syntax },
    { SYNTAX_LITERAL, "fill", .operators_only = true, .children = fill_syntax },
    { SYNTAX_LITERAL, "gamemode", .operators_only = true, .children = gamemode_syntax },
    { SYNTAX_LITERAL, "give", .operators_only = true, .children = give_syntax },
    { SYNTAX_LITERAL, "help", .run = run_help, .children = help_syntax },
    { SYNTAX_LITERAL, "kick", .operators_only = true, .children = kick_syntax },
    { SYNTAX_LITERAL, "list", .run = run_list },
    { SYNTAX_LITERAL, "op", .operators_only = true, .children = op_syntax },
    { SYNTAX_LITERAL, "say", .operators_only = true, .children = say_syntax },
    { SYNTAX_LITERAL, "setblock", .operators_only = true, .children = setblock_syntax },
    { SYNTAX_LITERAL, "stop", .operators_only = true, .run = run_stop },
    { SYNTAX_LITERAL, "teleport", .operators_only = true, .children = teleport_syntax },
    { SYNTAX_LITERAL, "tp", .operators_only = true, .children = teleport_syntax },
    { 0 },
};
