/* Act's handlers, one for each kind of input. */
#pragma once

#include "phases.h"

/* False leaves the input, and all after it, in the queue for the next tick. */
typedef bool input_handler(struct turn *turn, struct input *input);

input_handler act_dig_start, act_dig_abort, act_dig_finish, act_use_block, act_use_item;
input_handler act_select_slot, act_swap_hands, act_creative_slot, act_undo_inventory;

/* After the inputs: works on the dig in progress, and shows its crack. */
void act_dig_on(struct turn *turn);
