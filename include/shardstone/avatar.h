/* A player as the rules see it: a body with an inventory, and no connection, shard or edition. */
#pragma once

#include "shardstone/inventory.h"

enum { TICKS_PER_SECOND = 20 };

enum game_mode { MODE_SURVIVAL, MODE_CREATIVE, MODE_ADVENTURE, MODE_SPECTATOR, MODE_COUNT };
enum pose { POSE_STANDING, POSE_CROUCHING, POSE_SWIMMING };

extern const char *const game_mode_names[MODE_COUNT];

/* Degrees. Yaw 0 faces south and 90 west; pitch 90 looks down. */
struct rotation {
    float yaw, pitch;
};

struct avatar {
    struct vec3 position; /* Of the feet. */
    struct rotation rotation;
    enum game_mode mode;
    bool on_ground, sneaking, sprinting, flying;
    struct inventory inventory;
};

/* How the rules read the world. `get` returns false where no chunk is loaded. */
struct block_source {
    bool (*get)(const struct block_source *source, struct block_pos pos, block_state *state);
};

/* What is not loaded is solid and unbreakable. */
static inline block_state block_at(const struct block_source *source, struct block_pos pos)
{
    block_state state;
    return source->get(source, pos, &state) ? state : STATE_BEDROCK;
}

static inline bool mode_may_fly(enum game_mode mode)
{
    return mode == MODE_CREATIVE || mode == MODE_SPECTATOR;
}

static inline bool mode_may_build(enum game_mode mode)
{
    return mode == MODE_SURVIVAL || mode == MODE_CREATIVE;
}

void avatar_set_mode(struct avatar *avatar, enum game_mode mode);
enum pose avatar_pose(const struct avatar *avatar);
struct box avatar_box(const struct avatar *avatar);
struct vec3 avatar_eye(const struct avatar *avatar);
/* Whether the block is near enough to dig or use, with the game's own allowance for latency. */
bool avatar_reaches(const struct avatar *avatar, struct block_pos pos);
