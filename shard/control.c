/* What the server may ask of players and do to them. */
#include "phases.h"

static struct player *joined(const struct realm *realm, uint32_t id)
{
    struct player *player = map_get(&realm->roster.by_id, id);
    return player && player->stage != STAGE_PLACING ? player : NULL;
}

bool realm_describe(const struct realm *realm, uint32_t id, struct player_summary *summary)
{
    const struct player *player = joined(realm, id);
    if (player)
        *summary = (struct player_summary){ id, &player->profile, &player->avatar,
                                            player->stage == STAGE_READY, player->is_operator };
    return player != NULL;
}

bool realm_next_player(const struct realm *realm, uint32_t *cursor, struct player_summary *summary)
{
    while (*cursor < realm->roster.players.count)
        if (realm_describe(realm, realm->roster.players.items[(*cursor)++]->id, summary)) return true;
    return false;
}

void realm_tell(struct realm *realm, uint32_t id, enum tone tone, const char *text)
{
    struct player *player = joined(realm, id);
    if (player) tell(player, .kind = EVENT_MESSAGE, .message = { text, tone });
}

void realm_broadcast(struct realm *realm, enum tone tone, const char *text)
{
    VEC_EACH (dialect, &realm->spoken)
        emit(*dialect, &realm->broadcast[(*dialect)->index], .kind = EVENT_MESSAGE,
             .message = { text, tone });
}

void realm_send_completions(struct realm *realm, uint32_t id, const struct event *completions)
{
    struct player *player = joined(realm, id);
    if (player) player->dialect->encode(player->dialect, &player->told, completions);
}

void realm_kick(struct realm *realm, uint32_t id, const char *reason)
{
    struct player *player = joined(realm, id);
    if (player) player_must_leave(player, reason);
}

void realm_set_operator(struct realm *realm, uint32_t id, bool is_operator)
{
    struct player *player = joined(realm, id);
    if (!player || player->is_operator == is_operator) return;
    player->is_operator = is_operator;
    if (player->greeted)
        tell(player, .kind = EVENT_COMMANDS, .entity = id,
             .commands = { realm->config.commands, is_operator });
}

void realm_set_mode(struct realm *realm, uint32_t id, enum game_mode mode)
{
    struct player *player = joined(realm, id);
    if (!player || player->avatar.mode == mode) return;
    avatar_set_mode(&player->avatar, mode);
    dig_stop(&player->dig);
    player_update_place(realm, player);
    if (!player->greeted) return;
    tell(player, .kind = EVENT_LIST_MODE, .list = { &(struct list_entry){ &player->profile, mode }, 1 });
    tell(player, .kind = EVENT_GAME_MODE, .mode = mode);
    player_tell_abilities(player);
    if (!(player->portrait.flags & FEED_NEW_MODE)) VEC_PUSH(&realm->roster.new_mode, player);
    player->portrait.flags |= FEED_NEW_MODE;
}

void realm_teleport(struct realm *realm, uint32_t id, struct vec3 position, struct rotation rotation)
{
    struct player *player = joined(realm, id);
    if (!player) return;
    player_teleport(player, position, rotation);
    roster_hand_off(realm, player);
}

uint32_t realm_give(struct realm *realm, uint32_t id, const struct item_draft *draft)
{
    struct player *player = joined(realm, id);
    struct item_stack stack;
    if (!player || !realm_make_item(realm, draft, &stack) || !stack.count) return 0;
    player->inventory_changed = true;
    return draft->count - inventory_add(&player->avatar.inventory, item_with_count(stack, draft->count));
}
