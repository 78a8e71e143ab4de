/* op and deop. */
#include "table.h"

static bool set_operator(struct command_call *call, const char *name, bool is_operator)
{
    if (!is_operator) {
        operators_remove(&call->server->operators, name);
    } else if (!operators_add(&call->server->operators, name)) {
        call_refuse(call, "Cannot add %s: there can be at most %d operators", name, OPERATORS_MAX);
        return false;
    }
    realm_set_operator(call->realm, realm_find_player(call->realm, name), is_operator);
    return true;
}

static void report(struct command_call *call, const char *who, bool is_operator)
{
    call_reply(call, "Made %s %sa server operator", who, is_operator ? "" : "no longer ");
}

/* The player need not be online. */
static void change_by_name(struct command_call *call, const char *name, bool is_operator)
{
    if (operators_contain(&call->server->operators, name) == is_operator)
        call_refuse(call, "Nothing changed: %s is %san operator", name, is_operator ? "" : "not ");
    else if (set_operator(call, name, is_operator))
        report(call, name, is_operator);
}

static void change(struct command_call *call, bool is_operator)
{
    const struct selector *selector = &call_argument(call, "targets")->selector;
    if (selector->kind == SELECT_NAME) {
        change_by_name(call, selector->name, is_operator);
        return;
    }
    if (!call_select(call, "targets")) return;
    VEC_EACH (target, &call->targets)
        if (!set_operator(call, target->profile->name, is_operator)) return;
    report(call, call->targets_label, is_operator);
}

static void run_op(struct command_call *call)
{
    change(call, true);
}

static void run_deop(struct command_call *call)
{
    change(call, false);
}

const struct syntax_node op_syntax[] = {
    { SYNTAX_PROFILE, "targets", .run = run_op },
    { 0 },
};

const struct syntax_node deop_syntax[] = {
    { SYNTAX_PROFILE, "targets", .run = run_deop },
    { 0 },
};
