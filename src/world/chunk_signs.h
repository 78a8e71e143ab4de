/* What chunk.c does with a chunk's signs. */
#pragma once

#include "shardstone/chunk.h"

/* For a bytewise copy of a chunk: gives it a list of its own, which shares the texts. */
void chunk_signs_share(struct chunk *copy);
void chunk_signs_free(struct chunk *chunk);
/* Forgets the text at `pos`, if there is any. */
void chunk_signs_drop(struct chunk *chunk, struct block_pos pos);
void chunk_signs_drop_section(struct chunk *chunk, int index);
uint64_t chunk_signs_hash(uint64_t hash, const struct chunk *chunk);
