/* The generated tables behind the lookups of gamedata.h. */
#pragma once

#include "shardstone/gamedata.h"

enum { BLOCK_SET_WORDS = (BLOCK_COUNT + 63) / 64, ITEM_SET_WORDS = (ITEM_COUNT + 63) / 64 };

/* A bit per id. */
extern const uint64_t block_tag_members[BLOCK_TAG_COUNT][BLOCK_SET_WORDS];
extern const uint64_t item_tag_members[ITEM_TAG_COUNT][ITEM_SET_WORDS];

/* Ids, in strcmp's order of their names. */
extern const uint16_t blocks_by_name[BLOCK_COUNT];
extern const uint16_t items_by_name[ITEM_COUNT];
extern const uint16_t enchantments_by_name[ENCHANTMENT_COUNT];
extern const uint16_t effects_by_name[EFFECT_COUNT];
