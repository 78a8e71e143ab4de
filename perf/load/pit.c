#include "pit.h"

#include "shardstone/clock.h"

enum { SEARCH_RADIUS = 4, SEARCH_SIDE = 2 * SEARCH_RADIUS + 1, SEARCH_COLUMNS = SEARCH_SIDE * SEARCH_SIDE };
/* A block that still stands after this long was refused, and may be dug again. */
enum { CLAIM_SECONDS = 10 };

static const double REACH = 4.5;

struct pit_cell {
    bool is_air;
    int64_t claimed_until_ns; /* Zero when no dig is under way. */
};

static size_t side_of(const struct pit *pit)
{
    return (size_t)(pit->high - pit->low) + 1;
}

void pit_open(struct pit *pit, int32_t side)
{
    *pit = (struct pit){ .low = -side / 2, .high = -side / 2 + side - 1 };
    pit->cells = mem_zeroed(side_of(pit) * side_of(pit) * PIT_DEPTH, sizeof *pit->cells);
}

void pit_close(struct pit *pit)
{
    mem_free(pit->cells);
}

static int32_t first_walkway(const struct pit *pit)
{
    return pit->low + PIT_WALKWAY_SPACING / 2;
}

struct vec3 pit_nearest_walkway(const struct pit *pit, struct vec3 feet)
{
    int32_t last = (pit->high - first_walkway(pit)) / PIT_WALKWAY_SPACING;
    double first_z = first_walkway(pit) + 0.5, number = round((feet.z - first_z) / PIT_WALKWAY_SPACING);
    return (struct vec3){ CLAMP(feet.x, pit->low + 0.5, pit->high + 0.5), feet.y,
                          first_z + CLAMP(number, 0, last) * PIT_WALKWAY_SPACING };
}

/* NULL outside the trenches. */
static struct pit_cell *cell_at(const struct pit *pit, struct block_pos block)
{
    if (block.x < pit->low || block.x > pit->high || block.z < pit->low || block.z > pit->high ||
        block.y > pit->top || block.y <= pit->top - PIT_DEPTH ||
        (block.z - first_walkway(pit)) % PIT_WALKWAY_SPACING == 0)
        return NULL;
    size_t column = (size_t)(block.z - pit->low) * side_of(pit) + (size_t)(block.x - pit->low);
    return &pit->cells[column * PIT_DEPTH + (size_t)(pit->top - block.y)];
}

struct vec3 pit_aim(struct block_pos block)
{
    return (struct vec3){ block.x + 0.5, block.y + 1, block.z + 0.5 };
}

/* Moves `block` down to the first stone that nobody is digging. */
static struct pit_cell *first_free_stone(const struct pit *pit, struct block_pos *block, int64_t now_ns)
{
    struct pit_cell *cell;
    while ((cell = cell_at(pit, *block)) && (cell->is_air || cell->claimed_until_ns > now_ns)) block->y--;
    return cell;
}

bool pit_claim(struct pit *pit, struct vec3 eye, struct random *random, int64_t now_ns,
               struct block_pos *block)
{
    struct block_pos centre = block_pos_at(eye);
    uint32_t first = random_below(random, SEARCH_COLUMNS);
    for (uint32_t i = 0; i < SEARCH_COLUMNS; i++) {
        int32_t column = (int32_t)((first + i) % SEARCH_COLUMNS);
        *block = (struct block_pos){ centre.x + column % SEARCH_SIDE - SEARCH_RADIUS, pit->top,
                                     centre.z + column / SEARCH_SIDE - SEARCH_RADIUS };
        struct pit_cell *cell = first_free_stone(pit, block, now_ns);
        if (!cell || vec3_distance_squared(eye, pit_aim(*block)) > REACH * REACH) continue;
        cell->claimed_until_ns = now_ns + CLAIM_SECONDS * NS_PER_SECOND;
        return true;
    }
    return false;
}

bool pit_note_change(struct pit *pit, struct block_pos block, bool is_air)
{
    struct pit_cell *cell = cell_at(pit, block);
    if (!cell) return false;
    /* A block that is broken and refilled within one tick may be announced only as stone again. */
    bool broken = !cell->is_air && (is_air || cell->claimed_until_ns);
    pit->holes = pit->holes + is_air - cell->is_air;
    *cell = (struct pit_cell){ .is_air = is_air };
    return broken;
}
