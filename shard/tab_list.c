/* The changes to the full tab list, encoded once for every viewer that has it. */
#include "phases.h"

/* Going back to the full list costs every viewer every name, so a count that hovers must not flip it. */
enum { CALM_TICKS = TICKS_PER_SECOND };

static void encode_change(struct realm *realm, enum event_kind kind, struct player *const *players,
                          uint32_t count)
{
    struct worker *worker = &realm->workers[0];
    worker->entries.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (players[i]->listed) VEC_PUSH(&worker->entries, player_list_entry(players[i]));
    if (!worker->entries.count) return;
    if (kind == EVENT_LIST_ADD) realm->roster.listed_count += worker->entries.count;
    if (kind == EVENT_LIST_REMOVE) realm->roster.listed_count -= worker->entries.count;
    VEC_EACH (dialect, &realm->spoken)
        emit(*dialect, &realm->roster.list_changes[(*dialect)->index], .kind = kind,
             .list = { worker->entries.items, worker->entries.count });
}

void tab_list_prepare(struct realm *realm)
{
    struct roster *roster = &realm->roster;
    for (unsigned i = 0; i < DIALECTS_MAX; i++) roster->list_changes[i].length = 0;
    VEC_EACH (player, &roster->arrived) (*player)->listed = true;
    encode_change(realm, EVENT_LIST_ADD, roster->arrived.items, roster->arrived.count);
    encode_change(realm, EVENT_LIST_MODE, roster->new_mode.items, roster->new_mode.count);
    encode_change(realm, EVENT_LIST_REMOVE, roster->leaving.items, roster->leaving.count);
    roster->arrived.count = roster->new_mode.count = 0;

    if (roster->listed_count > realm->config.tab_limit) roster->lists_all_from = realm->tick + CALM_TICKS;
}
