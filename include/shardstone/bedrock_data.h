/* What differs between versions of Bedrock Edition's protocol, and how the game's blocks and items map onto
 * it. `make data` generates the tables, and the version-neutral names in generated/bedrock_ids.h. */
#pragma once

#include "shardstone/gamedata.h"
#include "shardstone/generated/bedrock_ids.h"

/* A packet's fields, without its id, ready to send. */
struct bedrock_payload {
    const uint8_t *bytes;
    size_t length;
};

struct bedrock_item {
    int16_t network_id;
    uint16_t metadata;
    uint32_t block_hash; /* 0 when it is no block. */
};

struct bedrock_version {
    int32_t protocol;
    const char *name; /* "1.26.60" */

    /* Wire ids by name; -1 where this version lacks the thing. */
    int16_t packets[BEDROCK_PACKET_COUNT];
    int32_t ids[BEDROCK_ID_COUNT];

    const uint32_t *block_hashes;     /* By block_state. Waterlogging is left to the second layer. */
    const struct bedrock_item *items; /* By item_id. */
    const uint16_t *biomes;           /* By BIOME_ value. */
    const int16_t *enchantments;      /* By ENCHANTMENT_ value; -1 where there is none. */
    const int16_t *effects;           /* By EFFECT_ value; likewise. */
    const item_id *creative_items;    /* By the entry ids of `creative_content`, which start at 1. */
    uint32_t creative_item_count;     /* Counting the unused 0. */
    const item_id *recipe_results;    /* By the network ids of `crafting_data`, which start at 1. */
    uint32_t recipe_count;            /* Counting the unused 0. */

    struct bedrock_payload item_registry, biome_definitions, actor_identifiers, creative_content,
        crafting_data;
    struct bedrock_payload block_properties; /* That one field of StartGame, with its count. */
};

extern const struct bedrock_version bedrock_1_26_60;

/* The name of a wire id, or -1. */
int bedrock_packet_find(const struct bedrock_version *version, uint32_t wire_id);
