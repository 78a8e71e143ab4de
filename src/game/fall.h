/* Falls, as the server sees them: a client's word that it is on the ground neither starts nor ends one. */
#pragma once

#include "shardstone/avatar.h"

/* Ends the avatar's fall where it stands, and returns the damage before any protection. */
float fall_land(struct avatar *avatar, const struct block_source *world);
