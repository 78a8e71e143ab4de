// Defines the vanilla blocks that a Bedrock client has only if StartGame describes them. Java lacks them all, so
// the server never places one, but the item registry names them.
'use strict';

const { byte, comp, float, int, string } = require('prismarine-nbt');

/** @import { BedrockSources } from './bedrock-sources' */
/** @typedef {Record<string, any>} Fields NBT tags by name. */
/** @typedef {{ archetype: Fields, menu: Fields, data?: Fields, components?: Fields }} Shape */

const MOLANG_VERSION = 13;
const PARTICLE_COUNT = 48;
const TRANSLUCENCY_OF_WOOL = 0.8;

/** @type {(type: string, values: unknown[]) => object} */
const list = (type, values) => ({ type: 'list', value: { type, value: values } });

/** @type {(category: string, group?: string) => Fields} */
const menu = (category, group) => ({
  category: string(category),
  group: string(group ? `minecraft:itemGroup.name.${group}` : ''),
  is_hidden_in_commands: byte(Number(category === 'none')),
});

/** @param {boolean} conducts */
const redstone = (conducts) => ({
  'minecraft:redstone_conductivity': comp({ allowsWireToStepDown: byte(1), redstoneConductor: byte(Number(conducts)) }),
});

/** The components of a block that does not fill its cell. */
const PARTIAL = {
  ...redstone(false),
  'minecraft:destruction_particles':
    comp({ particle_count: int(PARTICLE_COUNT), texture: string(''), tint_method: string('none') }),
  'minecraft:liquid_detection': comp({
    detectionRules: list('compound', [{
      canContainLiquid: byte(1),
      liquidType: string('water'),
      onLiquidTouches: string('blocking'),
      stopsLiquidFromDirection: byte(0),
      use_liquid_clipping: byte(0),
    }]),
  }),
};

/** @type {(other: string, isDouble: boolean) => Fields} */
const slab = (other, isDouble) =>
  ({ type: string('slab_block'), double_slab_block: string(other), is_double: byte(Number(isDouble)) });

/** @type {Record<string, (base: string) => Shape>} */
const CUTS = {
  slab: (base) => ({ archetype: slab(`${base}_double_slab`, false), menu: menu('construction', 'slab'), components: PARTIAL }),
  double_slab: (base) => ({ archetype: slab(`${base}_slab`, true), menu: menu('none'), components: redstone(true) }),
  stairs: (base) => ({
    archetype: { type: string('stair_block'), base_block: string(base) },
    menu: menu('construction', 'stairs'),
    components: { ...PARTIAL, 'minecraft:support': comp({ shape: string('stair') }) },
  }),
};

/** @type {Record<string, { tool: string, data: Fields }>} */
const MATERIALS = {
  wool: { tool: 'shears', data: { can_dampen_vibrations: byte(1), can_occlude_vibrations: byte(1) } },
  concrete: { tool: 'pickaxe', data: { requires_correct_tool_for_drops: byte(1) } },
};

/** @type {Record<string, Shape>} These get their kind and no looks. */
const PLANTS = {
  red_shrub: { archetype: { type: string('bush_block') }, menu: menu('nature'), data: { material: string('plant') } },
  shelf_mushroom: {
    archetype: { type: string('wall_foliage_block'), size_count: int(2) },
    menu: menu('nature'),
    data: { material: string('solid_plant') },
  },
};

/** @type {(block: any, shape: Shape) => Fields} */
const definition = (block, shape) => ({
  components: comp({ 'minecraft:destructible_by_mining': comp({ value: float(block.hardness) }), ...shape.components }),
  menu_category: comp(shape.menu),
  molangVersion: int(MOLANG_VERSION),
  vanilla_block_data: comp({ block_archetype: comp(shape.archetype), block_id: int(block.id), ...shape.data }),
});

/**
 * @param {any} block One of minecraft-data's.
 * @returns {Fields | undefined}
 */
function define(block) {
  if (block.name in PLANTS) return definition(block, PLANTS[block.name]);
  const [, base, material, cut] = /^(\w+_(wool|concrete))_(slab|double_slab|stairs)$/.exec(block.name) ?? [];
  if (!base) return undefined;
  const translucent = material === 'wool' && cut !== 'double_slab';
  const data = {
    material: string('solid'),
    ...MATERIALS[material].data,
    ...(translucent && { translucency: float(TRANSLUCENCY_OF_WOOL) }),
  };
  const blockTags = list('string', [`minecraft:is_${MATERIALS[material].tool}_item_destructible`]);
  return { blockTags, ...definition(block, { ...CUTS[cut](`minecraft:${base}`), data }) };
}

/**
 * StartGame's block_properties.
 * @param {BedrockSources} bedrock
 */
const blockProperties = (bedrock) => bedrock.prismarine.blocksArray.flatMap((/** @type {any} */ block) => {
  const fields = define(block);
  return fields ? [{ name: `minecraft:${block.name}`, state: comp(fields) }] : [];
});

module.exports = { blockProperties };
