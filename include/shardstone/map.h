/* A hash table from 64-bit keys to non-NULL pointers; all zeros is empty.
 * Any number of threads may read while none writes. */
#pragma once

#include "shardstone/random.h"

struct map_entry {
    uint64_t key;
    void *value; /* NULL in a free entry. */
};

struct map {
    struct map_entry *entries;
    uint32_t count, capacity;
};

/* Adds or replaces. */
void map_put(struct map *map, uint64_t key, void *value);
void map_remove(struct map *map, uint64_t key);
void map_free(struct map *map);
/* The next value from `*cursor` (0 at first), in no useful order; NULL at the end. */
void *map_next(const struct map *map, uint32_t *cursor);

static inline struct map_entry *map_probe(const struct map *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1, at = (uint32_t)hash_mix(key) & mask;
    while (map->entries[at].value && map->entries[at].key != key) at = (at + 1) & mask;
    return &map->entries[at];
}

static inline void *map_get(const struct map *map, uint64_t key)
{
    return map->count ? map_probe(map, key)->value : NULL;
}
