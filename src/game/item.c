#include "shardstone/item.h"

#include "shardstone/map.h"

enum { CATALOGUE_SIZE = UINT16_MAX + 1, SWEEP_EVERY = 4096 };

struct entry {
    struct item_details details;
    uint64_t key;
    uint16_t id;
    bool marked;
};

static const struct item_details no_details;

/* A fixed array, so that adding an entry never disturbs a reader of another. */
static struct entry *entries[CATALOGUE_SIZE];
static struct map by_content;
static uint16_t last_id;
static uint32_t added_since_sweep;

const struct item_details *item_details(struct item_stack stack)
{
    return stack.details ? &entries[stack.details]->details : &no_details;
}

static bool intern(const struct item_details *details, uint16_t *id)
{
    *id = 0;
    if (memcmp(details, &no_details, sizeof *details) == 0) return true;
    uint64_t key = hash_bytes(0, details, sizeof *details);
    struct entry *entry = map_get(&by_content, key);
    if (!entry) {
        added_since_sweep++;
        if (by_content.count == CATALOGUE_SIZE - 1) return false;
        while (last_id == 0 || entries[last_id]) last_id++;
        entry = entries[last_id] = mem_copy(&(struct entry){ *details, key, last_id, false }, sizeof *entry);
        map_put(&by_content, key, entry);
    }
    *id = entry->id;
    /* Two contents with one hash can only be contrived, so the second is refused. */
    return memcmp(&entry->details, details, sizeof *details) == 0;
}

bool item_from_draft(const struct item_draft *draft, struct item_stack *stack)
{
    *stack = (struct item_stack){ 0 };
    if (draft->item == ITEM_AIR || draft->count == 0) return true;
    uint16_t details;
    if (!intern(&draft->details, &details)) return false;
    const struct item_info *info = &item_table[draft->item];
    *stack = (struct item_stack){ .item = draft->item,
                                  .damage = MIN(draft->damage, info->max_damage),
                                  .count = MIN(draft->count, info->max_stack),
                                  .details = details };
    return true;
}

bool item_catalogue_crowded(void)
{
    return added_since_sweep >= SWEEP_EVERY;
}

void item_catalogue_mark(struct item_stack stack)
{
    if (stack.details) entries[stack.details]->marked = true;
}

void item_catalogue_sweep(void)
{
    for (uint32_t id = 1; id < CATALOGUE_SIZE; id++) {
        struct entry *entry = entries[id];
        if (!entry) continue;
        if (entry->marked) {
            entry->marked = false;
            continue;
        }
        map_remove(&by_content, entry->key);
        mem_free(entry);
        entries[id] = NULL;
    }
    added_since_sweep = 0;
}
