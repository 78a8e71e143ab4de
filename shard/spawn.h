/* Where new players start. */
#pragma once

#include "state.h"

/* On top of the column at 0, 0. */
struct vec3 spawn_find_centre(const struct generator *generator);
/* Serial. Tries places near the spawn until one has dry ground. False while it waits for a chunk, which it
 * holds as `player->plot`. */
bool spawn_place(struct realm *realm, struct player *player);
