/* Boxes against the collision shapes of the world's blocks. What is not loaded is solid. The cost grows with
 * a box's volume, so callers bound it. */
#pragma once

#include "shardstone/avatar.h"

/* An overlap this slight is a rounding error, in the game too. */
#define COLLISION_EPSILON 1e-7
/* How deep an honest client may seem to be in a block: positions may be single floats, and the editions'
 * shapes differ by up to a sixteenth. */
#define COLLISION_TOLERANCE 0.07

/* One box of a block's shape, in the world's coordinates. */
struct obstacle {
    struct box box;
    struct block_pos pos;
    block_state state;
    bool loaded;
};

typedef bool obstacle_test(const struct obstacle *obstacle, void *context);

/* Offers `test` each obstacle that overlaps the box, until it says true. NULL accepts any. */
bool collision_find(const struct block_source *world, struct box box, obstacle_test *test, void *context);
bool collision_free(const struct block_source *world, struct box box);
/* The same within the tolerance, and without the shapes that a client may see otherwise. */
bool collision_fits_player(const struct block_source *world, struct box box);
/* The part of `motion` that the box can make: along y, then the longer of x and z, then the other. Blocks
 * that it already overlaps do not stop it. An axis that met nothing comes back exactly as given. */
struct vec3 collision_slide(const struct block_source *world, struct box box, struct vec3 motion);

/* Whether the shape that a player meets is not the table's: it is shifted by position, or depends on what
 * the player does and wears. */
static inline bool collision_varies(block_state state)
{
    const struct state_info *info = state_info(state);
    return (info->flags & STATE_OFFSET && info->collision) || info->block == BLOCK_SCAFFOLDING ||
           info->block == BLOCK_POWDER_SNOW || info->block == BLOCK_MOVING_PISTON;
}

static inline struct box box_moved(struct box box, struct vec3 by)
{
    return (struct box){ { box.min.x + by.x, box.min.y + by.y, box.min.z + by.z },
                         { box.max.x + by.x, box.max.y + by.y, box.max.z + by.z } };
}

/* On every side; a negative margin grows it. */
static inline struct box box_shrunk(struct box box, double margin)
{
    return (struct box){ { box.min.x + margin, box.min.y + margin, box.min.z + margin },
                         { box.max.x - margin, box.max.y - margin, box.max.z - margin } };
}

static inline struct box box_union(struct box a, struct box b)
{
    return (struct box){ { MIN(a.min.x, b.min.x), MIN(a.min.y, b.min.y), MIN(a.min.z, b.min.z) },
                         { MAX(a.max.x, b.max.x), MAX(a.max.y, b.max.y), MAX(a.max.z, b.max.z) } };
}
