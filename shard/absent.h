/* Where players were and what they had when they left, kept for their return. */
#pragma once

#include "state.h"

void absent_keep(struct roster *roster, const struct player *player);
/* Gives the player its avatar back. False for a newcomer. */
bool absent_restore(struct roster *roster, struct player *player);
/* One by one from `*cursor` (0 at first); NULL at the end. */
const struct avatar *absent_next(const struct roster *roster, uint32_t *cursor);
void absent_free(struct roster *roster);
