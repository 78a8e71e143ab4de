/* A small world for the building tests: a stone floor below y = 0, loaded where x is below LOADED_X. */
#pragma once

#include "shardstone/building.h"

enum { LOADED_X = 8 };

extern const struct block_source site_world;

void site_clear(void);
/* From text such as "oak_slab[type=top]". Other properties have their defaults. */
block_state state_named(const char *text);
/* Fails the test unless `state` is the one that `text` names. */
void expect_state(block_state state, const char *text, const char *context);
void site_put(struct block_pos pos, block_state state);
/* Applies the plan and every reaction to it. */
void site_apply(struct plan plan);
