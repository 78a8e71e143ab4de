/* Players' skins, as other players get them. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/link.h"

/* For a player without a skin. The UUID picks the colours. */
void skin_draw_default(struct skin *skin, const uint8_t uuid[UUID_BYTES]);
/* Rounds every colour to `bits` a channel, so that it compresses better. */
void skin_coarsen(struct skin *skin, unsigned bits);
void bedrock_write_skin(struct buffer *out, const struct skin *skin);
