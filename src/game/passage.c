#include "passage.h"

struct traveller {
    const struct block_source *world;
    enum pose pose;
    struct box start;
};

static bool stops(const struct obstacle *obstacle, void *context)
{
    const struct traveller *traveller = context;
    const struct block_source *world = traveller->world;
    return obstacle->loaded && !collision_varies(obstacle->state) &&
           !box_overlaps(obstacle->box, traveller->start) &&
           !(world->fresh && world->fresh(world, obstacle->pos));
}

static bool sweep_is_clear(struct traveller *traveller, struct vec3 from, struct vec3 to, double margin)
{
    struct box sweep = box_union(pose_box(traveller->pose, from), pose_box(traveller->pose, to));
    return !collision_find(traveller->world, box_shrunk(sweep, margin), stops, traveller);
}

static bool leg_is_clear(struct traveller *traveller, struct vec3 from, struct vec3 to)
{
    return vec3_distance_squared(from, to) == 0 || sweep_is_clear(traveller, from, to, COLLISION_TOLERANCE);
}

/* Up or down to `y`, along x and z in either order, then up or down again. */
static bool route_is_clear(struct traveller *traveller, struct vec3 from, struct vec3 to, double y)
{
    struct vec3 first = { from.x, y, from.z }, last = { to.x, y, to.z };
    const struct vec3 corners[] = { { to.x, y, from.z }, { from.x, y, to.z } };
    if (!leg_is_clear(traveller, from, first) || !leg_is_clear(traveller, last, to)) return false;
    for (size_t i = 0; i < ARRAY_LENGTH(corners); i++)
        if (leg_is_clear(traveller, first, corners[i]) && leg_is_clear(traveller, corners[i], last))
            return true;
    return false;
}

static bool has_route(struct traveller *traveller, struct vec3 from, struct vec3 to)
{
    if (route_is_clear(traveller, from, to, to.y)) return true;
    /* A step may carry the body over something low and down again, under a ceiling of any height. */
    enum { STEP_TRIES = 6 };
    for (int i = 0; i <= STEP_TRIES; i++)
        if (route_is_clear(traveller, from, to, from.y + STEP_HEIGHT * i / STEP_TRIES)) return true;
    return false;
}

enum passage passage_between(const struct block_source *world, enum pose pose, struct vec3 from,
                             struct vec3 to, bool grazing)
{
    struct traveller traveller = {
        world, pose, box_shrunk(pose_box(pose, from), grazing ? COLLISION_TOLERANCE : COLLISION_EPSILON)
    };
    if (!has_route(&traveller, from, to)) return PASSAGE_BLOCKED;
    return sweep_is_clear(&traveller, to, to, COLLISION_EPSILON) ? PASSAGE_CLEAR : PASSAGE_GRAZES;
}
