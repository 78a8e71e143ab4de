/* Chunks and light as Java Edition's packets carry them. Both functions append a packet's fields, without
 * its id or framing. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/java_data.h"
#include "shardstone/light.h"

/* map_chunk. */
void java_write_chunk(struct buffer *out, const struct java_version *version, const struct chunk *chunk,
                      const struct chunk_light *light);
/* update_light, for the light sections whose bits are set in `masks`, as light_difference gives them. */
void java_write_light_update(struct buffer *out, struct chunk_pos pos, const struct chunk_light *light,
                             const uint32_t masks[LIGHT_KINDS]);
