/* Chunks and light as Java Edition's packets carry them. Each function appends a packet's fields, without
 * its id or framing. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/java_data.h"
#include "shardstone/light.h"

/* map_chunk. */
void java_write_chunk(struct buffer *out, const struct java_version *version, const struct chunk *chunk,
                      const struct chunk_light *light);
/* tile_entity_data. The block at `pos` must be one with a block entity. */
void java_write_block_entity(struct buffer *out, const struct java_version *version,
                             const struct chunk *chunk, struct block_pos pos);
/* update_light, for the light sections whose bits are set in `masks`, as light_difference gives them. */
void java_write_light_update(struct buffer *out, struct chunk_pos pos, const struct chunk_light *light,
                             const uint32_t masks[LIGHT_KINDS]);
