/* A model of an honest client's physics, tick by tick. It shares only collision.h with the checks. */
#pragma once

#include "shardstone/avatar.h"

struct keys {
    bool forward, jump, sprint, sneak;
    double heading, upward; /* Radians from east; the sine of the pitch, which steers a swimmer. */
};

struct walker {
    struct avatar body; /* With the mode, effects and boots that the client knows of. */
    struct vec3 velocity;
    bool hit_wall, in_web;
};

void walker_tick(struct walker *walker, const struct block_source *world, struct keys keys);
