#include "../support/enchanted.h"
#include "../support/reference_data.h"
#include "shardstone/mining.h"

#include <criterion/criterion.h>
#include <float.h>

enum { NEVER = -1 };

static bool get_air(const struct block_source *source, struct block_pos pos, block_state *state)
{
    (void)source, (void)pos;
    *state = STATE_AIR;
    return true;
}

/* Two blocks deep over the miner's floor. */
static bool get_pond(const struct block_source *source, struct block_pos pos, block_state *state)
{
    (void)source;
    *state = pos.y < 2 ? STATE_WATER : STATE_AIR;
    return true;
}

static const struct block_source dry = { .get = get_air }, pond = { .get = get_pond };

static struct item_stack plain(item_id item)
{
    return enchanted(item, ENCHANTMENT_EFFICIENCY, 0);
}

static struct avatar miner(struct item_stack tool)
{
    return (struct avatar){ .mode = MODE_SURVIVAL, .on_ground = true, .inventory.slots[SLOT_HOTBAR] = tool };
}

/* The client adds the rate up in a float, so this is not always the rounded-up inverse. */
static int ticks_at(float rate)
{
    if (rate <= 0) return NEVER;
    int ticks = 0;
    float progress = 0;
    for (; progress < 1; ticks++) progress += rate;
    return ticks;
}

static int dig_ticks(const struct avatar *avatar, const struct block_source *world, block_state state)
{
    return ticks_at(mining_rate(avatar, world, state));
}

Test(dig_time, well_known_times)
{
    static const struct {
        block_state state;
        item_id tool;
        unsigned efficiency;
        int ticks;
        bool harvests;
    } cases[] = {
        { STATE_OBSIDIAN, ITEM_DIAMOND_PICKAXE, 0, 188, true },
        { STATE_OBSIDIAN, ITEM_NETHERITE_PICKAXE, 0, 167, true },
        { STATE_OBSIDIAN, ITEM_DIAMOND_PICKAXE, 5, 45, true },
        { STATE_OBSIDIAN, ITEM_IRON_PICKAXE, 0, 834, false },
        { STATE_STONE, ITEM_WOODEN_PICKAXE, 0, 23, true },
        { STATE_STONE, ITEM_IRON_PICKAXE, 0, 8, true },
        { STATE_STONE, ITEM_DIAMOND_PICKAXE, 5, 2, true },
        { STATE_NETHERRACK, ITEM_DIAMOND_PICKAXE, 1, 2, true },
        { STATE_NETHERRACK, ITEM_DIAMOND_PICKAXE, 2, 1, true },
        { STATE_DIRT, ITEM_AIR, 0, 15, true },
        { STATE_DIRT, ITEM_DIAMOND_PICKAXE, 5, 15, true },
        { STATE_COBWEB, ITEM_SHEARS, 0, 8, true },
        { STATE_BAMBOO, ITEM_WOODEN_SWORD, 0, 1, true },
        { STATE_TORCH, ITEM_AIR, 0, 1, true },
        { STATE_BEDROCK, ITEM_NETHERITE_PICKAXE, 5, NEVER, true },
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct item_stack tool = enchanted(cases[i].tool, ENCHANTMENT_EFFICIENCY, cases[i].efficiency);
        struct avatar avatar = miner(tool);
        int ticks = dig_ticks(&avatar, &dry, cases[i].state);
        cr_expect_eq(ticks, cases[i].ticks, "case %zu takes %d", i, ticks);
        cr_expect_eq(mining_harvests(tool, cases[i].state), cases[i].harvests, "case %zu", i);
    }
}

Test(dig_time, water_and_air_each_slow_five_times)
{
    struct avatar avatar = miner(plain(ITEM_DIAMOND_PICKAXE));
    cr_expect_eq(dig_ticks(&avatar, &dry, STATE_STONE), 6);
    cr_expect_eq(dig_ticks(&avatar, &pond, STATE_STONE), 29);
    avatar.on_ground = false;
    cr_expect_eq(dig_ticks(&avatar, &dry, STATE_STONE), 29);
    cr_expect_eq(dig_ticks(&avatar, &pond, STATE_STONE), 141);
    avatar.inventory.slots[SLOT_HEAD] = enchanted(ITEM_IRON_HELMET, ENCHANTMENT_AQUA_AFFINITY, 1);
    cr_expect_eq(dig_ticks(&avatar, &pond, STATE_STONE), 29);
}

Test(dig_time, only_water_over_the_eyes_slows)
{
    /* The surface is at 1 + 8/9, and the eyes are 1.62 above the feet. */
    struct avatar avatar = miner(plain(ITEM_DIAMOND_PICKAXE));
    avatar.position.y = 0.25;
    cr_expect_eq(dig_ticks(&avatar, &pond, STATE_STONE), 29);
    avatar.position.y = 0.3;
    cr_expect_eq(dig_ticks(&avatar, &pond, STATE_STONE), 6);
}

Test(dig_time, wear_depends_on_tool_and_block)
{
    cr_expect_eq(mining_wear(plain(ITEM_IRON_PICKAXE), STATE_DIRT), 1);
    cr_expect_eq(mining_wear(plain(ITEM_IRON_SWORD), STATE_DIRT), 2);
    cr_expect_eq(mining_wear(plain(ITEM_IRON_PICKAXE), STATE_TORCH), 0);
    cr_expect_eq(mining_wear(plain(ITEM_SHEARS), STATE_SHORT_GRASS), 1);
    cr_expect_eq(mining_wear(plain(ITEM_SHEARS), STATE_FIRE), 0);
    cr_expect_eq(mining_wear(plain(ITEM_BOW), STATE_DIRT), 0);
}

static unsigned blocks_until_broken(struct item_stack tool, struct random *random)
{
    unsigned blocks = 1;
    while (blocks < UINT16_MAX && !mining_wear_tool(&tool, STATE_STONE, random)) blocks++;
    cr_assert_eq(tool.count, 0);
    return blocks;
}

Test(dig_time, unbreaking_multiplies_a_tools_life)
{
    struct random random = { 1 };
    cr_expect_eq(blocks_until_broken(plain(ITEM_DIAMOND_PICKAXE), &random), 1561);
    cr_expect_eq(blocks_until_broken(plain(ITEM_WOODEN_SWORD), &random), 30);
    for (unsigned level = 1; level <= 3; level++) {
        unsigned blocks =
            blocks_until_broken(enchanted(ITEM_DIAMOND_PICKAXE, ENCHANTMENT_UNBREAKING, level), &random);
        cr_expect_float_eq(blocks / 1561.0, level + 1, 0.35);
    }
}

/* What the reference says of one tool on one block. */
struct pairing {
    float speed, hardness;
    bool harvests;
};

struct circumstances {
    unsigned efficiency;
    bool in_water, aqua_affinity, airborne;
};

static bool names_block(const json_t *blocks, const char *block, const json_t *tags)
{
    const char *name = json_string_value(blocks);
    if (name && name[0] == '#')
        return reference_index_of(json_object_get(tags, name + strlen("#minecraft:")), block) >= 0;
    if (name) return strcmp(name + strlen("minecraft:"), block) == 0;
    for (size_t i = 0; i < json_array_size(blocks); i++)
        if (names_block(json_array_get(blocks, i), block, tags)) return true;
    return false;
}

static struct pairing pair(const json_t *tool, const char *name, const json_t *block, const json_t *tags)
{
    const json_t *rules = json_object_get(tool, "rules");
    float speed = 1;
    bool correct = false;
    /* Backwards, so that the first rule has the last word. */
    for (size_t i = json_array_size(rules); i-- > 0;) {
        const json_t *rule = json_array_get(rules, i);
        if (!names_block(json_object_get(rule, "blocks"), name, tags)) continue;
        const json_t *its_speed = json_object_get(rule, "speed"),
                     *verdict = json_object_get(rule, "correct_for_drops");
        if (its_speed) speed = fmin(json_number_value(its_speed), FLT_MAX);
        if (verdict) correct = json_is_true(verdict);
    }
    return (struct pairing){ speed, json_number_value(json_object_get(block, "hardness")),
                             correct || !json_is_true(json_object_get(block, "needs_tool")) };
}

static float reference_rate(struct pairing pairing, struct circumstances now)
{
    if (pairing.hardness < 0) return 0;
    if (pairing.hardness == 0) return 1;
    float speed = pairing.speed;
    if (speed > 1 && now.efficiency > 0) speed += (float)(now.efficiency * now.efficiency + 1);
    if (now.in_water && !now.aqua_affinity) speed *= 0.2F;
    if (now.airborne) speed /= 5.0F;
    return fminf(speed / pairing.hardness / (pairing.harvests ? 30.0F : 100.0F), 1);
}

static void check_pairing(item_id item, block_state state, struct pairing pairing)
{
    static const struct circumstances all[] = {
        { 0 },
        { .efficiency = 1 },
        { .efficiency = 5 },
        { .in_water = true },
        { .airborne = true },
        { .efficiency = 3, .in_water = true, .airborne = true },
        { .efficiency = 4, .in_water = true, .aqua_affinity = true },
    };
    /* The reference's needs_tool is wrong for command blocks and the like, which survival never breaks. */
    if (pairing.hardness >= 0 && mining_harvests(plain(item), state) != pairing.harvests)
        cr_assert_fail("harvesting %s with %s", state_block(state)->name, item_table[item].name);
    for (size_t i = 0; i < ARRAY_LENGTH(all); i++) {
        struct avatar avatar = miner(enchanted(item, ENCHANTMENT_EFFICIENCY, all[i].efficiency));
        avatar.on_ground = !all[i].airborne;
        avatar.inventory.slots[SLOT_HEAD] =
            enchanted(ITEM_IRON_HELMET, ENCHANTMENT_AQUA_AFFINITY, all[i].aqua_affinity);
        /* Equal to the last bit, so the client's sum reaches 1 in the same tick. */
        float rate = mining_rate(&avatar, all[i].in_water ? &pond : &dry, state),
              expected = reference_rate(pairing, all[i]);
        if (rate != expected)
            cr_assert_fail("%s with %s in case %zu: %d ticks at %a, not %d at %a", state_block(state)->name,
                           item_table[item].name, i, ticks_at(rate), rate, ticks_at(expected), expected);
    }
}

Test(dig_time, every_block_with_every_tool_matches_the_reference)
{
    json_t *tools = reference_data_open("tools-26.1.json");
    json_t *tags = reference_data_open("tags-26.1.json");
    json_t *blocks = reference_data_open("blocks-26.2.json");
    if (!tools || !tags || !blocks) cr_skip_test("no reference tools, tags or blocks");
    size_t tools_seen = 0;
    for (int item = 0; item < ITEM_COUNT; item++) {
        const json_t *tool = json_object_get(tools, item_table[item].name);
        if (!tool && !item_table[item].tool && item != ITEM_AIR) continue;
        tools_seen += tool != NULL;
        for (const struct block_info *block = block_table; block < block_table + BLOCK_COUNT; block++) {
            if (state_is(block->default_state, STATE_IS_AIR | STATE_IS_LIQUID)) continue;
            const json_t *facts = json_object_get(blocks, block->name);
            check_pairing(item, block->default_state,
                          pair(tool, block->name, facts, json_object_get(tags, "block")));
        }
    }
    cr_assert_eq(tools_seen, json_object_size(tools));
    json_decref(tools);
    json_decref(tags);
    json_decref(blocks);
}
