#include "shardstone/collision.h"

/* Fences and walls reach this far into the block above. */
static const double overhang = 0.5;

static bool find_in_block(const struct block_source *world, struct block_pos pos, struct box box,
                          obstacle_test *test, void *context)
{
    block_state state;
    bool loaded = world->get(world, pos, &state);
    if (!loaded) state = STATE_BEDROCK;
    const struct shape *shape = &shape_table[state_info(state)->collision];
    for (unsigned i = 0; i < shape->count; i++) {
        struct box part = box_moved(shape->boxes[i], (struct vec3){ pos.x, pos.y, pos.z });
        if (box_overlaps(part, box) &&
            (!test || test(&(struct obstacle){ part, pos, state, loaded }, context)))
            return true;
    }
    return false;
}

bool collision_find(const struct block_source *world, struct box box, obstacle_test *test, void *context)
{
    struct block_pos low = block_pos_at((struct vec3){ box.min.x, box.min.y - overhang, box.min.z });
    struct block_pos high = block_pos_at(box.max);
    for (int32_t y = low.y; y <= high.y; y++)
        for (int32_t z = low.z; z <= high.z; z++)
            for (int32_t x = low.x; x <= high.x; x++)
                if (find_in_block(world, (struct block_pos){ x, y, z }, box, test, context)) return true;
    return false;
}

bool collision_free(const struct block_source *world, struct box box)
{
    return !collision_find(world, box_shrunk(box, COLLISION_EPSILON), NULL, NULL);
}

static bool is_certain(const struct obstacle *obstacle, void *context)
{
    (void)context;
    return obstacle->loaded && !collision_varies(obstacle->state);
}

bool collision_fits_player(const struct block_source *world, struct box box)
{
    return !collision_find(world, box_shrunk(box, COLLISION_TOLERANCE), is_certain, NULL);
}

enum axis { AXIS_X, AXIS_Y, AXIS_Z };

static double along(struct vec3 vector, enum axis axis)
{
    return axis == AXIS_X ? vector.x : axis == AXIS_Y ? vector.y : vector.z;
}

static struct vec3 on_axis(enum axis axis, double length)
{
    return (struct vec3){ axis == AXIS_X ? length : 0, axis == AXIS_Y ? length : 0,
                          axis == AXIS_Z ? length : 0 };
}

struct slide {
    struct box box;
    enum axis axis;
    double distance;
};

static bool shorten_slide(const struct obstacle *obstacle, void *context)
{
    struct slide *slide = context;
    enum axis axis = slide->axis;
    double gap = slide->distance > 0 ? along(obstacle->box.min, axis) - along(slide->box.max, axis)
                                     : along(slide->box.min, axis) - along(obstacle->box.max, axis);
    if (gap >= -COLLISION_EPSILON && gap < fabs(slide->distance))
        slide->distance = copysign(MAX(gap, 0), slide->distance);
    return slide->distance == 0;
}

static double slide_along(const struct block_source *world, struct box *box, enum axis axis, double distance)
{
    if (distance == 0) return 0;
    struct slide slide = { *box, axis, distance };
    struct box core = box_shrunk(*box, COLLISION_EPSILON);
    struct vec3 reach = on_axis(axis, distance + copysign(COLLISION_EPSILON, distance));
    collision_find(world, box_union(core, box_moved(core, reach)), shorten_slide, &slide);
    *box = box_moved(*box, on_axis(axis, slide.distance));
    return slide.distance;
}

struct vec3 collision_slide(const struct block_source *world, struct box box, struct vec3 motion)
{
    bool z_first = fabs(motion.x) < fabs(motion.z);
    motion.y = slide_along(world, &box, AXIS_Y, motion.y);
    if (z_first) motion.z = slide_along(world, &box, AXIS_Z, motion.z);
    motion.x = slide_along(world, &box, AXIS_X, motion.x);
    if (!z_first) motion.z = slide_along(world, &box, AXIS_Z, motion.z);
    return motion;
}
