/* A whole column, as LevelChunk carries it. */
#pragma once

#include "wire.h"

/* Bedrock Edition keeps the water around a block in a second layer. */
static inline bool bedrock_has_water_layer(block_state state)
{
    return state_is(state, STATE_HAS_WATER) && state_info(state)->block != BLOCK_WATER;
}

/* The packet's fields. */
void bedrock_write_chunk(struct buffer *out, const struct bedrock_version *version,
                         const struct chunk *chunk);
