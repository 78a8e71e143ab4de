/* The screen that a player has open. Calls that may touch a container are for the serial step. */
#pragma once

#include "containers.h"

struct turn;

struct open_screen {
    struct window window;
    uint32_t id, last_id;   /* The inventory's is 0. */
    struct block_pos block; /* What was clicked to open it. */
    struct container_ref containers[2];
    uint8_t container_count;
    bool inventory_open; /* Only a client with stack requests says so. */
};

struct screen screen_of(const struct realm *realm, struct player *player);
/* Whether the block is still there and near. */
bool screen_holds(const struct turn *turn);
/* `upper` and `lower` are the same but for a double chest. */
void screen_open(struct turn *turn, enum window_kind kind, struct block_pos upper, struct block_pos lower);
void screen_close(struct turn *turn);
void screen_click(struct turn *turn, const struct click_input *input);
/* Throws the stacks, unless the ground is crowded and the inventory has room. */
void screen_throw(struct turn *turn, const struct thrown *thrown);
/* Gives an id to every stack of the player's and its screen's that lacks one. */
void screen_stamp(const struct realm *realm, struct player *player, bool with_containers);
