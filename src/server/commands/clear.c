#include "table.h"

#include <inttypes.h>

void run_clear(struct command_call *call)
{
    const struct argument *item = call_argument(call, "item"), *most = call_argument(call, "maxCount");
    /* Ignoring them would take more than was asked for. */
    if (item && item->has_components) {
        call_refuse(call, "clear matches an item whatever its components: leave them out");
        return;
    }
    if (!call_select(call, "targets")) return;
    uint64_t count = 0;
    VEC_EACH (target, &call->targets)
        count += realm_clear(call->realm, target->id, item ? item->item.item : ITEM_AIR,
                             most ? (uint32_t)most->integer : UINT32_MAX);
    if (count == 0)
        call_refuse(call, "No such items were found on %s", call->targets_label);
    else if (most && most->integer == 0)
        call_reply(call, "Found %" PRIu64 " matching item%s on %s", count, plural(count),
                   call->targets_label);
    else
        call_reply(call, "Removed %" PRIu64 " item%s from %s", count, plural(count), call->targets_label);
}

static const struct syntax_node after_item[] = {
    { SYNTAX_INTEGER, "maxCount", .min = 0, .max = INT32_MAX, .run = run_clear },
    { 0 },
};

static const struct syntax_node after_targets[] = {
    { SYNTAX_ITEM, "item", .run = run_clear, .children = after_item },
    { 0 },
};

const struct syntax_node clear_syntax[] = {
    { SYNTAX_PLAYERS, "targets", .run = run_clear, .children = after_targets },
    { 0 },
};
