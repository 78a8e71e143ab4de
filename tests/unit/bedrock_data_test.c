#include "shardstone/bedrock_data.h"

#include <criterion/criterion.h>

static const struct bedrock_version *const version = &bedrock_1_26_60;

Test(bedrock_data, finds_each_packet_by_its_wire_id)
{
    for (int name = 0; name < BEDROCK_PACKET_COUNT; name++)
        cr_assert_eq(bedrock_packet_find(version, (uint32_t)version->packets[name]), name);
    cr_assert_eq(bedrock_packet_find(version, 144), BP_PLAYER_AUTH_INPUT);
}

Test(bedrock_data, finds_no_packet_for_an_unused_id)
{
    cr_assert_eq(bedrock_packet_find(version, 0), -1);
    cr_assert_eq(bedrock_packet_find(version, 1023), -1);
    cr_assert_eq(bedrock_packet_find(version, UINT32_MAX), -1);
}

Test(bedrock_data, has_the_ids_that_the_game_uses)
{
    cr_assert_eq((int32_t)version->block_hashes[0], -604749536);
    cr_assert_eq((int32_t)version->items[ITEM_STONE].block_hash, -2144268767);
    cr_assert_eq(version->items[ITEM_AIR].network_id, 0);
    cr_assert_eq(version->items[ITEM_SHIELD].network_id, version->ids[BEDROCK_ITEM_SHIELD]);
    cr_assert_eq(version->biomes[BIOME_PLAINS], 1);
    cr_assert_eq(version->ids[BEDROCK_REQUEST_MINE_BLOCK], 9);
    cr_assert_eq(version->ids[BEDROCK_FLAG_AFFECTED_BY_GRAVITY], 49);
    cr_assert_eq(version->ids[BEDROCK_ABILITY_MAY_FLY], 10);
}

Test(bedrock_data, numbers_enchantments_and_effects_as_bedrock_does)
{
    cr_assert_eq(version->enchantments[ENCHANTMENT_EFFICIENCY], 15);
    cr_assert_eq(version->enchantments[ENCHANTMENT_BREACH], 40);
    cr_assert_eq(version->enchantments[ENCHANTMENT_SWEEPING_EDGE], -1);
    cr_assert_eq(version->effects[EFFECT_HASTE], 3);
    cr_assert_eq(version->effects[EFFECT_CONDUIT_POWER], 26);
    cr_assert_eq(version->effects[EFFECT_GLOWING], -1);
}
