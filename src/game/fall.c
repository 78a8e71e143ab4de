#include "fall.h"

#include "shardstone/collision.h"

enum { SAFE_FALL_BLOCKS = 3 };

struct floor_search {
    struct vec3 feet;
    double distance_squared;
    block_id block;
};

static bool note_floor(const struct obstacle *obstacle, void *context)
{
    struct floor_search *search = context;
    double distance_squared = vec3_distance_squared(block_centre(obstacle->pos), search->feet);
    if (distance_squared < search->distance_squared) {
        search->distance_squared = distance_squared;
        search->block = state_info(obstacle->state)->block;
    }
    return false;
}

/* The nearest of the blocks under the feet. A carpet passes a landing on to what lies beneath it. */
static block_id floor_block(const struct avatar *avatar, const struct block_source *world)
{
    const double depth = 0.2;
    struct floor_search search = { avatar->position, INFINITY, BLOCK_AIR };
    struct box soles = avatar_box(avatar);
    soles.min.y = search.feet.y -= depth;
    soles.max.y = soles.min.y + COLLISION_EPSILON;
    collision_find(world, soles, note_floor, &search);
    return search.block;
}

float fall_land(struct avatar *avatar, const struct block_source *world)
{
    double distance = avatar->fall_distance;
    avatar->fall_distance = 0;
    if (distance <= SAFE_FALL_BLOCKS) return 0;

    /* A client may stop just short of the floor. */
    distance -= collision_slide(world, avatar_box(avatar), (struct vec3){ 0, -COLLISION_TOLERANCE, 0 }).y;
    block_id block = floor_block(avatar, world);
    if (block == BLOCK_SLIME_BLOCK) return 0;
    if (block_has_tag(block, BLOCK_TAG_BEDS)) distance /= 2;
    double share = block == BLOCK_HAY_BLOCK || block == BLOCK_HONEY_BLOCK ? 0.2 : 1;
    /* The margin keeps a sum of rounded drops from falling just short of a whole block. */
    double excess = distance + 1e-4 - SAFE_FALL_BLOCKS - avatar_effect(avatar, EFFECT_JUMP_BOOST);
    return (float)MAX(floor(excess * share), 0);
}
