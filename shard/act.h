/* Act's handlers, one for each kind of input. */
#pragma once

#include "phases.h"

/* False leaves the input, and all after it, in the queue for the next tick. */
typedef bool input_handler(struct turn *turn, struct input *input);

input_handler act_move, act_confirm_teleport, act_stance;
input_handler act_dig_start, act_dig_abort, act_dig_finish, act_use_block;
input_handler act_select_slot, act_swap_hands, act_drop_held, act_creative_slot, act_pick_block, act_use_item,
    act_on_screen;
input_handler act_stack_requests, act_open_inventory, act_drop_stack, act_resend_inventory;
/* Puts the input aside for the serial step. */
input_handler act_as_errand;

/* The block, if it is loaded and the player can get at it. */
bool act_reaches(const struct turn *turn, struct block_pos pos, block_state *state);
void act_acknowledge(struct player *player, const struct block_input *block);

/* After the inputs: works on the dig in progress, and shows its crack. */
void act_dig_on(struct turn *turn);
