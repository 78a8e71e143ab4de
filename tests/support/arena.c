#include "arena.h"

static block_state *cell(struct arena *arena, struct block_pos pos)
{
    return &arena->blocks[pos.y][pos.z & (ARENA_SIZE - 1)][pos.x & (ARENA_SIZE - 1)];
}

static bool get(const struct block_source *source, struct block_pos pos, block_state *state)
{
    struct arena *arena = CONTAINER_OF(source, struct arena, source);
    arena->lookups++;
    *state = pos.y >= 0 && pos.y < ARENA_SIZE ? *cell(arena, pos) : STATE_AIR;
    return !arena->unloaded;
}

static bool fresh(const struct block_source *source, struct block_pos pos)
{
    (void)pos;
    return CONTAINER_OF(source, struct arena, source)->all_fresh;
}

struct arena *arena_create(block_state floor)
{
    struct arena *arena = mem_zeroed(1, sizeof *arena);
    arena->source = (struct block_source){ .get = get, .fresh = fresh };
    arena_fill_layers(arena, 0, 0, floor);
    return arena;
}

void arena_fill(struct arena *arena, struct block_pos low, struct block_pos high, block_state state)
{
    ASSERT(low.y >= 0 && high.y < ARENA_SIZE);
    for (int32_t y = low.y; y <= high.y; y++)
        for (int32_t z = low.z; z <= high.z; z++)
            for (int32_t x = low.x; x <= high.x; x++) *cell(arena, (struct block_pos){ x, y, z }) = state;
}

void arena_fill_layers(struct arena *arena, int32_t low_y, int32_t high_y, block_state state)
{
    arena_fill(arena, (struct block_pos){ 0, low_y, 0 },
               (struct block_pos){ ARENA_SIZE - 1, high_y, ARENA_SIZE - 1 }, state);
}
