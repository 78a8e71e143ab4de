/* Terrain for chunks that the world lacks. A chunk is a pure function of generator, seed and position,
 * so any thread may make any chunk in any order. */
#pragma once

#include "shardstone/chunk.h"

enum generator_kind { GENERATOR_HILLS, GENERATOR_FLAT, GENERATOR_VOID, GENERATOR_COUNT };

struct generator;

struct generator *generator_create(enum generator_kind kind, uint64_t seed);
/* Its chunks may outlive it. */
void generator_free(struct generator *generator);
struct chunk *generator_make(const struct generator *generator, struct chunk_pos pos);
