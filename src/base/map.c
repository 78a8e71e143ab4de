#include "shardstone/map.h"

static void grow(struct map *map)
{
    struct map grown = { .count = map->count, .capacity = MAX(map->capacity * 2, 8) };
    grown.entries = mem_zeroed(grown.capacity, sizeof *grown.entries);
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value) *map_probe(&grown, map->entries[i].key) = map->entries[i];
    mem_free(map->entries);
    *map = grown;
}

void map_put(struct map *map, uint64_t key, void *value)
{
    ASSERT(value);
    if (map->count >= map->capacity / 2) grow(map);
    struct map_entry *entry = map_probe(map, key);
    map->count += !entry->value;
    *entry = (struct map_entry){ key, value };
}

void map_remove(struct map *map, uint64_t key)
{
    if (!map_get(map, key)) return;
    uint32_t mask = map->capacity - 1, gap = (uint32_t)(map_probe(map, key) - map->entries);
    /* Later entries move back into the gap, so lookups need no tombstones. */
    for (uint32_t at = (gap + 1) & mask; map->entries[at].value; at = (at + 1) & mask) {
        uint32_t home = (uint32_t)hash_mix(map->entries[at].key) & mask;
        if (((at - home) & mask) < ((at - gap) & mask)) continue;
        map->entries[gap] = map->entries[at];
        gap = at;
    }
    map->entries[gap].value = NULL;
    map->count--;
}

void map_free(struct map *map)
{
    mem_free(map->entries);
    *map = (struct map){ 0 };
}

void *map_next(const struct map *map, uint32_t *cursor)
{
    while (*cursor < map->capacity) {
        void *value = map->entries[(*cursor)++].value;
        if (value) return value;
    }
    return NULL;
}
