#include "absent.h"

/* Anyone can make up names, so there is a limit. Those with the least to lose are forgotten first. */
enum { ABSENT_MAX = 1 << 16, EVICTION_SAMPLE = 64 };

struct absentee {
    uint8_t uuid[UUID_BYTES];
    struct avatar avatar;
};

static void forget(struct roster *roster, struct absentee *absentee)
{
    map_remove(&roster->absent, account_key(absentee->uuid));
    mem_free(absentee);
}

static void forget_poorest(struct roster *roster)
{
    struct absentee *poorest = NULL;
    unsigned least = UINT32_MAX;
    for (int sampled = 0; sampled < EVICTION_SAMPLE || !poorest; sampled++) {
        struct absentee *absentee = map_next(&roster->absent, &roster->absent_cursor);
        if (!absentee) {
            roster->absent_cursor = 0;
            continue;
        }
        unsigned items = 0;
        for (unsigned i = 0; i < INVENTORY_SLOTS; i++) items += absentee->avatar.inventory.slots[i].count;
        if (items >= least) continue;
        least = items;
        poorest = absentee;
    }
    forget(roster, poorest);
}

void absent_keep(struct roster *roster, const struct player *player)
{
    if (roster->absent.count >= ABSENT_MAX) forget_poorest(roster);
    uint64_t key = account_key(player->profile.uuid);
    struct absentee *absentee = map_get(&roster->absent, key);
    if (!absentee) absentee = mem_alloc(sizeof *absentee);
    memcpy(absentee->uuid, player->profile.uuid, UUID_BYTES);
    absentee->avatar = player->avatar;
    absentee->avatar.sneaking = absentee->avatar.sprinting = false;
    map_put(&roster->absent, key, absentee);
}

bool absent_restore(struct roster *roster, struct player *player)
{
    struct absentee *absentee = map_get(&roster->absent, account_key(player->profile.uuid));
    if (!absentee || memcmp(absentee->uuid, player->profile.uuid, UUID_BYTES) != 0) return false;
    player->avatar = absentee->avatar;
    forget(roster, absentee);
    return true;
}

const struct avatar *absent_next(const struct roster *roster, uint32_t *cursor)
{
    const struct absentee *absentee = map_next(&roster->absent, cursor);
    return absentee ? &absentee->avatar : NULL;
}

void absent_free(struct roster *roster)
{
    uint32_t cursor = 0;
    for (struct absentee *absentee; (absentee = map_next(&roster->absent, &cursor));) mem_free(absentee);
    map_free(&roster->absent);
}
