// What neither package says, or says otherwise than the game. docs/game-data.md lists these.
'use strict';

/** The game's names for things that minecraft-data calls something else. @type {Record<string, string>} */
const RENAMED = { bad_luck: 'unluck', nbt: 'nbt_compound_tag' };

/** The menu registry, in the order of its ids. */
const MENUS = [
  ...[1, 2, 3, 4, 5, 6].map((rows) => `generic_9x${rows}`),
  'generic_3x3', 'crafter_3x3', 'anvil', 'beacon', 'blast_furnace', 'brewing_stand', 'crafting', 'enchantment',
  'furnace', 'grindstone', 'hopper', 'lectern', 'loom', 'merchant', 'shulker_box', 'smithing', 'smoker',
  'cartography_table', 'stonecutter',
];

/** Blocks that hold water without a "waterlogged" property. */
const ALWAYS_WET = new Set(['water', 'bubble_column', 'kelp', 'kelp_plant', 'seagrass', 'tall_seagrass']);

const SHADING_BLOCKS = new Set([
  'calibrated_sculk_sensor', 'daylight_detector', 'dirt_path', 'enchanting_table', 'end_portal_frame',
  'farmland', 'lectern', 'piston', 'piston_head', 'sculk_sensor', 'sculk_shrieker', 'snow', 'sticky_piston',
  'stonecutter',
]);

/**
 * Whether the game lets the block's shape stop light. A fence or a carpet has such a shape, but it is unused.
 * @param {string} block
 */
const shadesByShape = (block) => SHADING_BLOCKS.has(block) || /_(slab|stairs|shelf)$/.test(block);

/**
 * Which shape other blocks attach to.
 * @param {string} block
 * @returns {'collisionShape' | 'shape' | null} Null when nothing attaches.
 */
function supportShape(block) {
  if (block.endsWith('_leaves') || block === 'chorus_flower') return null;
  return ['mud', 'snow', 'soul_sand'].includes(block) ? 'shape' : 'collisionShape';
}

/** What picking a block gives when no item places it. The first match wins. @type {[RegExp, string][]} */
const PICKED_ITEMS = [
  [/^potted_(.*azalea)_bush$/, '$1'],
  [/^potted_(.*)$/, '$1'],
  [/^.*candle_cake$/, 'cake'],
  [/^attached_(.*)_stem$/, '$1_seeds'],
  [/^cave_vines_plant$/, 'glow_berries'],
  [/^(.*)_plant$/, '$1'],
  [/^tall_seagrass$/, 'seagrass'],
  [/^bamboo_sapling$/, 'bamboo'],
  [/^piston_head$/, 'piston'],
];

/** @param {string} block One that has no item of its own. */
function pickedItem(block) {
  const rule = PICKED_ITEMS.find(([pattern]) => pattern.test(block));
  return rule ? block.replace(rule[0], rule[1]) : 'air';
}

/** Blocks that have no loot table although their hardness lets them break. */
const WITHOUT_LOOT = new Set([
  'air', 'bubble_column', 'cave_air', 'lava', 'piston_head', 'structure_void', 'void_air', 'water',
]);

/**
 * What a loot table leaves to the block entity, for a plain one.
 * @type {Record<string, { item: string, count: number } | undefined>}
 */
const DYNAMIC_DROPS = { sherds: { item: 'brick', count: 4 } };

/** Tags in shapeless recipes, by "ingredient > result". The first match wins. @type {[RegExp, string][]} */
const SHAPELESS_TAGS = [
  [/^(\w+_(log|stem)|bamboo_block) > \w+_planks$/, '$1s'],
  [/^\w+_wool > \w+_wool$/, 'wool'],
  [/^\w+_carpet > \w+_carpet$/, 'wool_carpets'],
  [/^\w+_bed > \w+_bed$/, 'beds'],
  [/^\w+_harness > \w+_harness$/, 'harnesses'],
  [/^coal > fire_charge$/, 'coals'],
  [/^\w*egg > pumpkin_pie$/, 'eggs'],
];

/**
 * The item tag that an ingredient stands for, if any.
 * @param {string} ingredient
 * @param {string} result
 */
function shapelessTag(ingredient, result) {
  const use = `${ingredient} > ${result}`;
  const rule = SHAPELESS_TAGS.find(([pattern]) => pattern.test(use));
  return rule && use.replace(rule[0], rule[1]);
}

module.exports = {
  ALWAYS_WET, DYNAMIC_DROPS, MENUS, RENAMED, WITHOUT_LOOT, pickedItem, shadesByShape, shapelessTag, supportShape,
};
