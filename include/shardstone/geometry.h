/* Places and directions. */
#pragma once

#include "shardstone/base.h"

#include <math.h>

enum {
    WORLD_MIN_Y = -64,
    WORLD_HEIGHT = 384,
    WORLD_MAX_Y = WORLD_MIN_Y + WORLD_HEIGHT - 1,
    WORLD_RADIUS = 29999984, /* The game's own border. */
};

struct vec3 {
    double x, y, z;
};

struct block_pos {
    int32_t x, y, z;
};

struct chunk_pos {
    int32_t x, z;
};

struct box {
    struct vec3 min, max;
};

/* In the order that both editions use on the wire. */
enum face { FACE_DOWN, FACE_UP, FACE_NORTH, FACE_SOUTH, FACE_WEST, FACE_EAST, FACE_COUNT };

static inline enum face face_opposite(enum face face)
{
    return (enum face)(face ^ 1);
}

static inline struct block_pos block_pos_beside(struct block_pos pos, enum face face)
{
    return (struct block_pos){ pos.x + (face == FACE_EAST) - (face == FACE_WEST),
                               pos.y + (face == FACE_UP) - (face == FACE_DOWN),
                               pos.z + (face == FACE_SOUTH) - (face == FACE_NORTH) };
}

static inline bool block_pos_equal(struct block_pos a, struct block_pos b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool block_pos_in_world(struct block_pos pos)
{
    return pos.y >= WORLD_MIN_Y && pos.y <= WORLD_MAX_Y && pos.x >= -WORLD_RADIUS && pos.x < WORLD_RADIUS &&
           pos.z >= -WORLD_RADIUS && pos.z < WORLD_RADIUS;
}

/* Unique for every position in the world. */
static inline uint64_t block_pos_key(struct block_pos pos)
{
    return ((uint64_t)pos.x & 0x3ffffff) << 38 | ((uint64_t)pos.z & 0x3ffffff) << 12 |
           ((uint64_t)pos.y & 0xfff);
}

static inline struct block_pos block_pos_at(struct vec3 point)
{
    return (struct block_pos){ (int32_t)floor(point.x), (int32_t)floor(point.y), (int32_t)floor(point.z) };
}

static inline struct vec3 block_centre(struct block_pos pos)
{
    return (struct vec3){ pos.x + 0.5, pos.y + 0.5, pos.z + 0.5 };
}

static inline struct chunk_pos chunk_pos_of(struct block_pos pos)
{
    return (struct chunk_pos){ pos.x >> 4, pos.z >> 4 };
}

static inline uint64_t chunk_pos_key(struct chunk_pos pos)
{
    return (uint64_t)(uint32_t)pos.x << 32 | (uint32_t)pos.z;
}

static inline bool chunk_pos_equal(struct chunk_pos a, struct chunk_pos b)
{
    return a.x == b.x && a.z == b.z;
}

/* One of the 3 x 3 chunks, row by row from 0 to 8. */
static inline struct chunk_pos chunk_pos_around(struct chunk_pos middle, int index)
{
    return (struct chunk_pos){ middle.x + index % 3 - 1, middle.z + index / 3 - 1 };
}

/* The larger of the distances along x and z. */
static inline int32_t chunk_distance(struct chunk_pos a, struct chunk_pos b)
{
    return MAX(abs(a.x - b.x), abs(a.z - b.z));
}

static inline double vec3_distance_squared(struct vec3 a, struct vec3 b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

/* Boxes that merely touch do not overlap. */
static inline bool box_overlaps(struct box a, struct box b)
{
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y &&
           a.min.z < b.max.z && b.min.z < a.max.z;
}
