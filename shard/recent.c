#include "recent.h"

#include "shardstone/avatar.h"

/* Heights above the world's floor; empty when `end` is 0. */
struct heights {
    uint16_t low, end;
    uint8_t last_tick; /* Of the second. */
};

/* The present second and the one before take turns. */
struct recent_changes {
    uint64_t seconds[2];
    struct heights columns[2][CHUNK_COLUMNS];
};

void recent_add(struct recent_changes **recent, uint64_t tick, struct block_pos pos)
{
    if (!*recent) *recent = mem_zeroed(1, sizeof **recent);
    uint64_t second = tick / TICKS_PER_SECOND;
    struct heights *columns = (*recent)->columns[second % 2];
    if ((*recent)->seconds[second % 2] != second) memset(columns, 0, CHUNK_COLUMNS * sizeof *columns);
    (*recent)->seconds[second % 2] = second;

    struct heights *column = &columns[section_index(pos.x, 0, pos.z)];
    uint16_t height = (uint16_t)(pos.y - WORLD_MIN_Y);
    *column = (struct heights){ column->end ? MIN(column->low, height) : height, MAX(column->end, height + 1),
                                (uint8_t)(tick % TICKS_PER_SECOND) };
}

bool recent_holds(const struct recent_changes *recent, uint64_t tick, struct block_pos pos, unsigned ticks)
{
    int32_t height = pos.y - WORLD_MIN_Y;
    for (int turn = 0; turn < 2; turn++) {
        struct heights column = recent->columns[turn][section_index(pos.x, 0, pos.z)];
        if (recent->seconds[turn] * TICKS_PER_SECOND + column.last_tick + ticks >= tick &&
            height >= column.low && height < column.end)
            return true;
    }
    return false;
}
