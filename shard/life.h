/* Death and return. All of it is for serial steps. */
#pragma once

#include "state.h"

/* Once for each death: the items fall, and everyone is told. */
void life_mourn(struct turn *turn);
void life_ask_to_respawn(struct realm *realm, struct player *player);
void life_respawn(struct realm *realm, struct player *player, struct vec3 position);
