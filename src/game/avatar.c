#include "shardstone/avatar.h"

static const double half_width = 0.3, reach = 4.5, creative_reach = 5, reach_allowance = 1;

static const struct {
    double height, eye_height;
} poses[] = {
    [POSE_STANDING] = { 1.8, 1.62 },
    [POSE_CROUCHING] = { 1.5, 1.27 },
    [POSE_SWIMMING] = { 0.6, 0.4 },
};

const char *const game_mode_names[MODE_COUNT] = { "survival", "creative", "adventure", "spectator" };

void avatar_set_mode(struct avatar *avatar, enum game_mode mode)
{
    avatar->mode = mode;
    avatar->flying = mode == MODE_SPECTATOR || (avatar->flying && mode_may_fly(mode));
}

enum pose avatar_pose(const struct avatar *avatar)
{
    return avatar->sneaking && !avatar->flying ? POSE_CROUCHING : POSE_STANDING;
}

struct box avatar_box(const struct avatar *avatar)
{
    struct vec3 feet = avatar->position;
    return (struct box){ { feet.x - half_width, feet.y, feet.z - half_width },
                         { feet.x + half_width, feet.y + poses[avatar_pose(avatar)].height,
                           feet.z + half_width } };
}

struct vec3 avatar_eye(const struct avatar *avatar)
{
    struct vec3 eye = avatar->position;
    eye.y += poses[avatar_pose(avatar)].eye_height;
    return eye;
}

bool avatar_reaches(const struct avatar *avatar, struct block_pos pos)
{
    struct vec3 eye = avatar_eye(avatar);
    struct vec3 nearest = { CLAMP(eye.x, pos.x, pos.x + 1.0), CLAMP(eye.y, pos.y, pos.y + 1.0),
                            CLAMP(eye.z, pos.z, pos.z + 1.0) };
    double most = (avatar->mode == MODE_CREATIVE ? creative_reach : reach) + reach_allowance;
    return block_pos_in_world(pos) && vec3_distance_squared(eye, nearest) < most * most;
}
