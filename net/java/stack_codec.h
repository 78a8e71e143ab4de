/* Item stacks on the wire. Only what differs from the item's defaults travels. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/item.h"
#include "shardstone/java_data.h"
#include "shardstone/reader.h"

void java_write_stack(struct buffer *out, const struct java_version *version, struct item_stack stack);
/* A stack from a creative client, whose components carry their lengths. Those that a draft cannot hold are
 * skipped. A malformed stack fails the reader. */
void java_read_creative_stack(struct reader *in, const struct java_version *version,
                              struct item_draft *draft);
/* Checks and moves past a stack in a click, which has hashes in place of its components. */
void java_skip_hashed_stack(struct reader *in);
