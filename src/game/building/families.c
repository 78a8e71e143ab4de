#include "families.h"

struct family block_families[BLOCK_COUNT];

/* Blocks by list, by the end of their names, or else by tag. */
struct members {
    const block_id *list; /* Ends with BLOCK_AIR. */
    const char *suffix;
    enum block_tag tag;
};

// clang-format off
#define BLOCKS(...) { .list = (const block_id[]){ __VA_ARGS__, BLOCK_AIR } }
#define NAMED(ending) { .suffix = (ending) }
#define TAGGED(name) { .tag = BLOCK_TAG_##name }
// clang-format on
#define ON_SOIL(name) .support = SUPPORT_SOIL, .soil = BLOCK_TAG_SUPPORTS_##name
#define ON_WALL(kind) .placing = PLACING_ATTACHED, .support = (kind), .anchor = ANCHOR_BEHIND
#define STALK(name) .support = SUPPORT_STALK, .shaping = SHAPING_STALK, .tip = (name), .stem = name##_PLANT

/* A block belongs to the last row that names it. */
static const struct {
    struct members members;
    struct family family;
} rows[] = {
    /* Building blocks. */
    { TAGGED(STAIRS), { PLACING_STAIRS, .shaping = SHAPING_STAIRS } },
    { TAGGED(SLABS), { .placing = PLACING_SLAB } },
    { TAGGED(FENCES), { .shaping = SHAPING_FENCE } },
    { TAGGED(WALLS), { .shaping = SHAPING_WALL } },
    { TAGGED(BARS), { .shaping = SHAPING_PANE } },
    { NAMED("glass_pane"), { .shaping = SHAPING_PANE } },
    { TAGGED(FENCE_GATES), { PLACING_AHEAD, .shaping = SHAPING_GATE, .use = USE_TOGGLE } },
    { TAGGED(DOORS), { PLACING_DOOR, SUPPORT_FACE, .pairing = PAIRING_TALL, .use = USE_TOGGLE } },
    { BLOCKS(BLOCK_IRON_DOOR), { PLACING_DOOR, SUPPORT_FACE, .pairing = PAIRING_TALL } },
    { TAGGED(TRAPDOORS), { PLACING_TRAPDOOR, .use = USE_TOGGLE } },
    { BLOCKS(BLOCK_IRON_TRAPDOOR), { .placing = PLACING_TRAPDOOR } },
    { TAGGED(LEAVES), { .placing = PLACING_LEAVES } },
    { BLOCKS(BLOCK_GRASS_BLOCK, BLOCK_PODZOL, BLOCK_MYCELIUM), { .shaping = SHAPING_SNOWY } },
    { BLOCKS(BLOCK_BROWN_MUSHROOM_BLOCK, BLOCK_RED_MUSHROOM_BLOCK, BLOCK_MUSHROOM_STEM),
      { .placing = PLACING_MUSHROOM_BLOCK } },
    { BLOCKS(BLOCK_SNOW), { .support = SUPPORT_SNOW, .amount = "layers" } },
    { NAMED("_carpet"), { .support = SUPPORT_ANYTHING } },

    /* Lights and ornaments. */
    { NAMED("torch"), { .support = SUPPORT_CENTRE } },
    { NAMED("wall_torch"), { ON_WALL(SUPPORT_FACE) } },
    { TAGGED(LANTERNS), { PLACING_ATTACHED, .support = SUPPORT_CENTRE } },
    { TAGGED(CANDLES), { .support = SUPPORT_CENTRE, .amount = "candles" } },
    { TAGGED(CAMPFIRES), { .placing = PLACING_AHEAD } },
    { NAMED("_rod"), { .placing = PLACING_OUTWARDS } },
    { BLOCKS(BLOCK_LADDER, BLOCK_TRIPWIRE_HOOK), { ON_WALL(SUPPORT_FACE) } },
    { TAGGED(STANDING_SIGNS), { .support = SUPPORT_SOLID, .use = USE_SIGN } },
    { TAGGED(WALL_SIGNS), { ON_WALL(SUPPORT_SOLID), .use = USE_SIGN } },
    { TAGGED(CEILING_HANGING_SIGNS),
      { PLACING_HANGING_SIGN, SUPPORT_CENTRE, ANCHOR_ABOVE, .use = USE_SIGN } },
    { TAGGED(WALL_HANGING_SIGNS), { PLACING_WALL_HANGING_SIGN, .use = USE_SIGN } },
    { TAGGED(BANNERS), { .support = SUPPORT_SOLID } },
    { NAMED("wall_banner"), { ON_WALL(SUPPORT_SOLID) } },
    { NAMED("_skull"), { .placing = PLACING_HEAD } },
    { BLOCKS(BLOCK_ZOMBIE_HEAD, BLOCK_PLAYER_HEAD, BLOCK_CREEPER_HEAD, BLOCK_DRAGON_HEAD, BLOCK_PIGLIN_HEAD),
      { .placing = PLACING_HEAD } },
    { NAMED("wall_skull"), { .placing = PLACING_WALL_HEAD } },
    { NAMED("wall_head"), { .placing = PLACING_WALL_HEAD } },
    { NAMED("cake"), { .support = SUPPORT_SOLID } },
    { BLOCKS(BLOCK_SMALL_AMETHYST_BUD, BLOCK_MEDIUM_AMETHYST_BUD, BLOCK_LARGE_AMETHYST_BUD,
             BLOCK_AMETHYST_CLUSTER),
      { PLACING_OUTWARDS, SUPPORT_FACE, .anchor = ANCHOR_BEHIND } },
    { BLOCKS(BLOCK_TURTLE_EGG), { .amount = "eggs" } },

    /* Furniture. */
    { BLOCKS(BLOCK_CRAFTING_TABLE), { .use = USE_CRAFTING_TABLE } },
    { NAMED("chest"), { PLACING_CHEST, .shaping = SHAPING_CHEST, .use = USE_CONTAINER } },
    { BLOCKS(BLOCK_BARREL), { PLACING_TOWARDS_EYE, .use = USE_CONTAINER } },
    { TAGGED(BEDS), { PLACING_AHEAD, .pairing = PAIRING_BED, .use = USE_CONSUMED } },
    { TAGGED(ANVIL), { PLACING_SIDEWAYS, .use = USE_CONSUMED } },
    { TAGGED(SHULKER_BOXES), { PLACING_OUTWARDS, .use = USE_CONSUMED } },
    { BLOCKS(BLOCK_GRINDSTONE), { PLACING_ATTACHED, .use = USE_CONSUMED } },
    { BLOCKS(BLOCK_BELL), { PLACING_BELL, .use = USE_CONSUMED } },
    { BLOCKS(BLOCK_DECORATED_POT), { PLACING_AHEAD, .use = USE_CONSUMED } },
    { TAGGED(FLOWER_POTS), { .use = USE_CONSUMED } },
    { TAGGED(WOODEN_SHELVES), { .use = USE_CONSUMED } },
    { TAGGED(COPPER_GOLEM_STATUES), { .use = USE_CONSUMED } },
    { BLOCKS(BLOCK_FURNACE, BLOCK_SMOKER, BLOCK_BLAST_FURNACE, BLOCK_ENDER_CHEST, BLOCK_ENCHANTING_TABLE,
             BLOCK_BREWING_STAND, BLOCK_BEACON, BLOCK_LOOM, BLOCK_STONECUTTER, BLOCK_CARTOGRAPHY_TABLE,
             BLOCK_SMITHING_TABLE, BLOCK_LECTERN, BLOCK_CHISELED_BOOKSHELF, BLOCK_NOTE_BLOCK,
             BLOCK_DAYLIGHT_DETECTOR, BLOCK_DRAGON_EGG),
      { .use = USE_CONSUMED } },

    /* Redstone. */
    { BLOCKS(BLOCK_LEVER), { ON_WALL(SUPPORT_FACE), .use = USE_TOGGLE } },
    { TAGGED(BUTTONS), { ON_WALL(SUPPORT_FACE), .use = USE_CONSUMED } },
    { TAGGED(PRESSURE_PLATES), { .support = SUPPORT_CENTRE_OR_RIM } },
    { TAGGED(RAILS), { PLACING_RAIL, .support = SUPPORT_RIM } },
    { BLOCKS(BLOCK_REDSTONE_WIRE), { PLACING_WIRE, SUPPORT_RIM, .use = USE_CONSUMED } },
    { BLOCKS(BLOCK_REPEATER, BLOCK_COMPARATOR), { .support = SUPPORT_RIM, .use = USE_CONSUMED } },
    { BLOCKS(BLOCK_PISTON, BLOCK_STICKY_PISTON), { .placing = PLACING_TOWARDS_EYE } },
    { BLOCKS(BLOCK_DISPENSER, BLOCK_DROPPER), { PLACING_TOWARDS_EYE, .use = USE_CONSUMED } },
    { BLOCKS(BLOCK_OBSERVER), { .placing = PLACING_FROM_EYE } },
    { BLOCKS(BLOCK_CALIBRATED_SCULK_SENSOR), { .placing = PLACING_AHEAD } },
    { BLOCKS(BLOCK_HOPPER), { PLACING_HOPPER, .use = USE_CONSUMED } },
    { BLOCKS(BLOCK_CRAFTER), { PLACING_CRAFTER, .use = USE_CONSUMED } },

    /* Plants on soil. */
    { TAGGED(SAPLINGS), { ON_SOIL(VEGETATION) } },
    { TAGGED(SMALL_FLOWERS), { ON_SOIL(VEGETATION) } },
    { BLOCKS(BLOCK_SHORT_GRASS, BLOCK_FERN, BLOCK_BUSH, BLOCK_FIREFLY_BUSH, BLOCK_SWEET_BERRY_BUSH),
      { ON_SOIL(VEGETATION) } },
    { BLOCKS(BLOCK_TALL_GRASS, BLOCK_LARGE_FERN, BLOCK_SUNFLOWER, BLOCK_LILAC, BLOCK_ROSE_BUSH, BLOCK_PEONY,
             BLOCK_PITCHER_PLANT),
      { ON_SOIL(VEGETATION), .pairing = PAIRING_TALL } },
    { BLOCKS(BLOCK_PINK_PETALS, BLOCK_WILDFLOWERS), { ON_SOIL(VEGETATION), .amount = "flower_amount" } },
    { BLOCKS(BLOCK_LEAF_LITTER), { .support = SUPPORT_FACE, .amount = "segment_amount" } },
    { BLOCKS(BLOCK_DEAD_BUSH, BLOCK_SHORT_DRY_GRASS, BLOCK_TALL_DRY_GRASS), { ON_SOIL(DRY_VEGETATION) } },
    { BLOCKS(BLOCK_AZALEA, BLOCK_FLOWERING_AZALEA), { ON_SOIL(AZALEA) } },
    { BLOCKS(BLOCK_MANGROVE_PROPAGULE), { ON_SOIL(MANGROVE_PROPAGULE) } },
    { BLOCKS(BLOCK_WITHER_ROSE), { ON_SOIL(WITHER_ROSE) } },
    { TAGGED(CROPS), { ON_SOIL(CROPS) } },
    { BLOCKS(BLOCK_NETHER_WART), { ON_SOIL(NETHER_WART) } },
    { BLOCKS(BLOCK_NETHER_SPROUTS), { ON_SOIL(NETHER_SPROUTS) } },
    { BLOCKS(BLOCK_CRIMSON_FUNGUS), { ON_SOIL(CRIMSON_FUNGUS) } },
    { BLOCKS(BLOCK_CRIMSON_ROOTS), { ON_SOIL(CRIMSON_ROOTS) } },
    { BLOCKS(BLOCK_WARPED_FUNGUS), { ON_SOIL(WARPED_FUNGUS) } },
    { BLOCKS(BLOCK_WARPED_ROOTS), { ON_SOIL(WARPED_ROOTS) } },
    { BLOCKS(BLOCK_SMALL_DRIPLEAF), { ON_SOIL(SMALL_DRIPLEAF), .pairing = PAIRING_TALL } },
    { BLOCKS(BLOCK_BAMBOO, BLOCK_BAMBOO_SAPLING), { PLACING_BAMBOO, ON_SOIL(BAMBOO) } },
    { BLOCKS(BLOCK_COCOA), { PLACING_ATTACHED, ON_SOIL(COCOA), .anchor = ANCHOR_AHEAD } },
    { BLOCKS(BLOCK_BROWN_MUSHROOM, BLOCK_RED_MUSHROOM), { .support = SUPPORT_MUSHROOM } },
    { BLOCKS(BLOCK_CACTUS), { .support = SUPPORT_CACTUS } },
    { BLOCKS(BLOCK_CACTUS_FLOWER), { .support = SUPPORT_CACTUS_FLOWER } },
    { BLOCKS(BLOCK_SUGAR_CANE), { .support = SUPPORT_SUGAR_CANE } },

    /* Plants that cling, hang or swim. */
    { BLOCKS(BLOCK_VINE, BLOCK_GLOW_LICHEN, BLOCK_SCULK_VEIN, BLOCK_RESIN_CLUMP),
      { PLACING_FACES, SUPPORT_SOME_FACE, .shaping = SHAPING_FACES } },
    { BLOCKS(BLOCK_TWISTING_VINES, BLOCK_TWISTING_VINES_PLANT), { STALK(BLOCK_TWISTING_VINES) } },
    { BLOCKS(BLOCK_WEEPING_VINES, BLOCK_WEEPING_VINES_PLANT),
      { STALK(BLOCK_WEEPING_VINES), .anchor = ANCHOR_ABOVE } },
    { TAGGED(CAVE_VINES), { STALK(BLOCK_CAVE_VINES), .anchor = ANCHOR_ABOVE } },
    { BLOCKS(BLOCK_HANGING_ROOTS), { .support = SUPPORT_FACE, .anchor = ANCHOR_ABOVE } },
    { BLOCKS(BLOCK_SPORE_BLOSSOM), { .support = SUPPORT_CENTRE, .anchor = ANCHOR_ABOVE } },
    { BLOCKS(BLOCK_KELP, BLOCK_KELP_PLANT), { PLACING_UNDER_WATER, STALK(BLOCK_KELP) } },
    { BLOCKS(BLOCK_SEAGRASS), { PLACING_UNDER_WATER, .support = SUPPORT_FACE } },
    { BLOCKS(BLOCK_TALL_SEAGRASS), { .support = SUPPORT_FACE, .pairing = PAIRING_TALL } },
    { BLOCKS(BLOCK_SEA_PICKLE), { .support = SUPPORT_CENTRE_OR_RIM, .amount = "pickles" } },
    { NAMED("_coral"), { .support = SUPPORT_FACE } },
    { NAMED("_coral_fan"), { .support = SUPPORT_FACE } },
    { NAMED("_coral_wall_fan"), { ON_WALL(SUPPORT_FACE) } },
    { BLOCKS(BLOCK_LILY_PAD), { .support = SUPPORT_FLOATING, .soil = BLOCK_TAG_SUPPORTS_LILY_PAD } },
    { BLOCKS(BLOCK_FROGSPAWN), { .support = SUPPORT_FLOATING, .soil = BLOCK_TAG_SUPPORTS_FROGSPAWN } },

    /* Operators' blocks, and the one whose placing would use up a bucket. */
    { BLOCKS(BLOCK_COMMAND_BLOCK, BLOCK_CHAIN_COMMAND_BLOCK, BLOCK_REPEATING_COMMAND_BLOCK,
             BLOCK_STRUCTURE_BLOCK, BLOCK_JIGSAW, BLOCK_TEST_BLOCK, BLOCK_TEST_INSTANCE_BLOCK,
             BLOCK_POWDER_SNOW),
      { .placing = PLACING_FORBIDDEN } },
};

static bool ends_with(const char *name, const char *suffix)
{
    size_t length = strlen(name), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(name + length - suffix_length, suffix) == 0;
}

static void assign(struct members members, const struct family *family)
{
    if (members.list) {
        for (const block_id *block = members.list; *block != BLOCK_AIR; block++)
            block_families[*block] = *family;
        return;
    }
    unsigned count = 0;
    for (unsigned block = 0; block < BLOCK_COUNT; block++) {
        if (members.suffix ? !ends_with(block_table[block].name, members.suffix)
                           : !block_has_tag(block, members.tag))
            continue;
        block_families[block] = *family;
        count++;
    }
    ASSERT(count > 0);
}

__attribute__((constructor)) static void assign_families(void)
{
    for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) assign(rows[i].members, &rows[i].family);
    for (unsigned block = 0; block < BLOCK_COUNT; block++)
        if (strstr(block_table[block].name, "wall_"))
            block_families[item_table[block_table[block].item].block].on_wall = block;
}
