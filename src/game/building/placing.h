/* A click that is about to place a block. */
#pragma once

#include "families.h"

struct placement {
    struct site site; /* Where the block goes. */
    block_state before;
    item_id item;
    enum face face;     /* That was clicked. */
    struct vec3 cursor; /* Relative to the site. */
    bool in_clicked;    /* The site is the clicked block itself, not its neighbour. */
    bool sneaking;
    float yaw;
    enum face heading; /* Horizontal. */
    enum face gaze;    /* Up and down too. */
    /* Where to look for something to attach to: the clicked block, then by nearness to the line of sight. */
    enum face sides[FACE_COUNT];
};

/* Whether the item may take the place of `state`, or add to it. */
bool placement_replaces(const struct placement *placement, block_state state);
/* `block` turned as the click asks, before water and shaping. STATE_AIR when it cannot be placed. */
block_state oriented(const struct placement *placement, block_id block);
