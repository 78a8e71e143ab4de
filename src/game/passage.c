#include "passage.h"

struct traveller {
    const struct block_source *world;
    enum pose pose;
    struct box start;
    struct vec3 end;
};

static bool stops(const struct obstacle *obstacle, void *context)
{
    const struct traveller *traveller = context;
    const struct block_source *world = traveller->world;
    return obstacle->loaded && !collision_varies(obstacle->state) &&
           !box_overlaps(obstacle->box, traveller->start) &&
           !(world->fresh && world->fresh(world, obstacle->pos));
}

static bool leg_is_clear(struct traveller *traveller, struct vec3 from, struct vec3 to)
{
    if (vec3_distance_squared(from, to) == 0) return true;
    struct box sweep = box_union(pose_box(traveller->pose, from), pose_box(traveller->pose, to));
    return !collision_find(traveller->world, box_shrunk(sweep, COLLISION_TOLERANCE), stops, traveller);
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

/* Flush against a wall at a few coordinates, such as 2 and 32, a body overlaps it by rounding alone.
 * prismarine-physics then takes itself to be inside that wall and walks on, so that is no graze. */
static bool is_grazed(const struct obstacle *obstacle, void *context)
{
    struct vec3 end = ((const struct traveller *)context)->end;
    struct box wall = obstacle->box;
    double half_width = pose_box(POSE_STANDING, (struct vec3){ 0 }).max.x;
    bool flush = end.x == wall.max.x + half_width || end.x == wall.min.x - half_width ||
                 end.z == wall.max.z + half_width || end.z == wall.min.z - half_width;
    return !flush && stops(obstacle, context);
}

enum passage passage_to(const struct block_source *world, const struct avatar *avatar, enum pose pose,
                        struct vec3 to, bool grazing)
{
    struct vec3 from = avatar->position;
    struct box start = grazing ? box_shrunk(pose_box(avatar->forced_pose, from), COLLISION_TOLERANCE)
                               : pose_box(POSE_STANDING, from);
    struct traveller traveller = { world, pose, start, to };
    if (!has_route(&traveller, from, to)) return PASSAGE_BLOCKED;
    return collision_find(world, pose_box(POSE_STANDING, to), is_grazed, &traveller) ? PASSAGE_GRAZES
                                                                                     : PASSAGE_CLEAR;
}
