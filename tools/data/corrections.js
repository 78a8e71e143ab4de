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

module.exports = { ALWAYS_WET, MENUS, RENAMED, pickedItem, shadesByShape, supportShape };
