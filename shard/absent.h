/* Where players were and what they had when they left, kept for their return. */
#pragma once

#include "state.h"

void absent_keep(struct roster *roster, const struct player *player);
/* Gives the player its avatar back. False for a newcomer. */
bool absent_restore(struct roster *roster, struct player *player);
void absent_mark_items(const struct roster *roster);
void absent_free(struct roster *roster);
