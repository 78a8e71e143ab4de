/* The most that the game's physics can give a player in one tick, whatever keys it presses. Distances are in
 * blocks and speeds in blocks a tick. */
#pragma once

#include "shardstone/movement.h"
#include "surroundings.h"

/* Once for each move, before the rest. */
void envelope_note_boons(struct motion *motion, const struct avatar *avatar);

struct run {
    double distance;
    double carried_speed; /* Into the next tick. */
};

struct run envelope_run(const struct motion *motion, bool on_ground, bool jumps, unsigned pushers);
double envelope_jump(const struct motion *motion);
/* The fastest rise in this tick, given what is around. */
double envelope_rise(const struct motion *motion, const struct surroundings *around);
/* What gravity leaves of a rise for the next tick. */
double envelope_next_rise(const struct motion *motion, double rise);
/* The fastest fall in this tick. */
double envelope_drop(const struct motion *motion);
