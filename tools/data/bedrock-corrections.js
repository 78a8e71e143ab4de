// What the packages lack about Bedrock Edition. docs/game-data.md lists these.
'use strict';

/** Java's items whose name means another item in Bedrock, or none, and that their block does not lead to. */
const ITEM_RENAMES = new Map(Object.entries({
  glow_item_frame: 'glow_frame',
  item_frame: 'frame',
  map: 'empty_map',
  nether_brick: 'netherbrick',
  shulker_box: 'undyed_shulker_box',
  snow: 'snow_layer',
  stone_stairs: 'normal_stone_stairs',
  stonecutter: 'stonecutter_block',
  zombified_piglin_spawn_egg: 'zombie_pigman_spawn_egg',
}));

/** What is shown for the items that Bedrock lacks. */
const ITEM_STAND_INS = new Map(Object.entries({
  debug_stick: 'stick',
  furnace_minecart: 'hopper_minecart',
  knowledge_book: 'book',
  spectral_arrow: 'arrow',
  test_block: 'unknown',
  test_instance_block: 'unknown',
  tipped_arrow: 'arrow',
}));

/** Bedrock keeps the names that Java had before 1.13, and has one biome for the whole End. */
const BIOME_RENAMES = new Map(Object.entries({
  badlands: 'mesa',
  dark_forest: 'roofed_forest',
  end_barrens: 'the_end',
  end_highlands: 'the_end',
  end_midlands: 'the_end',
  eroded_badlands: 'mesa_bryce',
  ice_spikes: 'ice_plains_spikes',
  mushroom_fields: 'mushroom_island',
  nether_wastes: 'hell',
  old_growth_birch_forest: 'birch_forest_mutated',
  old_growth_pine_taiga: 'mega_taiga',
  old_growth_spruce_taiga: 'redwood_taiga_mutated',
  small_end_islands: 'the_end',
  snowy_beach: 'cold_beach',
  snowy_plains: 'ice_plains',
  snowy_taiga: 'cold_taiga',
  soul_sand_valley: 'soulsand_valley',
  sparse_jungle: 'jungle_edge',
  stony_shore: 'stone_beach',
  swamp: 'swampland',
  the_void: 'river',
  windswept_forest: 'extreme_hills_plus_trees',
  windswept_gravelly_hills: 'extreme_hills_mutated',
  windswept_hills: 'extreme_hills',
  windswept_savanna: 'savanna_mutated',
  wooded_badlands: 'mesa_plateau_stone',
}));

/** Their ids follow the last one in minecraft-data. */
const NEWER_ENCHANTMENTS = ['wind_burst', 'density', 'breach', 'lunge'];

/** Effects count from 1 in Java's order as far as saturation, and go on like this. */
const EFFECTS_AFTER_SATURATION = [
  'levitation', 'fatal_poison', 'conduit_power', 'slow_falling', 'bad_omen', 'hero_of_the_village', 'darkness',
  'trial_omen', 'wind_charged', 'weaving', 'oozing', 'infested', 'raid_omen', 'breath_of_the_nautilus',
];

/**
 * The value of a property that Bedrock gained after minecraft-data's mapping of states was made.
 * @param {string} property Bedrock's.
 * @param {Record<string, string>} java The values of Java's state.
 * @returns {string | undefined}
 */
function newerProperty(property, java) {
  if (property === 'minecraft:corner') return java.shape === 'straight' ? 'none' : java.shape;
  const [, side] = /^(?:minecraft:connection|redstone)_(\w+)$/.exec(property) ?? [];
  // Soul fire clings to nothing in Java.
  return java[side] ?? (side && Object.keys(java).length === 0 ? 'false' : undefined);
}

module.exports = {
  BIOME_RENAMES, EFFECTS_AFTER_SATURATION, ITEM_RENAMES, ITEM_STAND_INS, NEWER_ENCHANTMENTS, newerProperty,
};
