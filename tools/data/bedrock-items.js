// Maps Java's items to Bedrock's, and arranges them as the creative inventory.
'use strict';

const assert = require('node:assert/strict');
const { stateHash } = require('./bedrock-blocks');
const { ITEM_RENAMES, ITEM_STAND_INS } = require('./bedrock-corrections');
const { bare } = require('./names');

/** @import { BedrockState } from './bedrock-blocks' */
/** @import { BedrockSources } from './bedrock-sources' */
/** @import { Sources } from './sources' */

/**
 * @typedef {object} Item
 * @property {number} javaId
 * @property {string} javaName
 * @property {string} name
 * @property {number} networkId
 * @property {number} [metadata] Only where it tells Java's items apart.
 * @property {number} blockHash
 * @property {boolean} standIn
 */

/** Higher ids belong to items that are not drawn as a block, even if they place one. */
const LAST_BLOCK_ITEM = 255;
const CATEGORIES = ['all', 'construction', 'nature', 'equipment', 'items'];

/**
 * Beds and banners are one item each, whose metadata counts the colours in opposite directions.
 * @param {string} javaName
 * @param {string[]} colours
 */
function coloured(javaName, colours) {
  const [, colour, name] = /^(\w+)_(bed|banner)$/.exec(javaName) ?? [];
  const index = colours.indexOf(colour);
  return index < 0 ? undefined : { name, metadata: name === 'bed' ? index : colours.length - 1 - index };
}

/**
 * minecraft-data gives a state to the items that have one in the creative inventory, where doors have none.
 * @type {(item: any, bedrock: BedrockSources) => number}
 */
function blockHash(item, { prismarine: { blockStates, blocksByName }, serenity }) {
  const unlisted = item.id <= LAST_BLOCK_ITEM && !serenity.CREATIVE_CONTENT.some(({ type }) => bare(type) === item.name);
  const state = item.blockStateId ?? (unlisted ? blocksByName[item.name]?.defaultState : undefined);
  return state === undefined ? 0 : stateHash(blockStates[state]);
}

/**
 * @param {Sources} java
 * @param {BedrockSources} bedrock
 * @param {BedrockState[]} states By Java's state id.
 * @returns {Item[]} By Java's id. Air is the empty stack.
 */
function mapItems(java, bedrock, states) {
  const { itemsByName } = bedrock.prismarine;
  const colours = Object.values(java.minestom('dye_colors')).map(({ name }) => name.toLowerCase());
  /** @param {string} name */
  const sameOrByBlock = (name) =>
    (itemsByName[name] ? name : states[java.minestom('block')[`minecraft:${name}`]?.defaultStateId]?.name);

  return java.names('item').map((javaName, javaId) => {
    const variant = coloured(javaName, colours);
    const name = variant?.name ?? ITEM_RENAMES.get(javaName) ?? ITEM_STAND_INS.get(javaName) ?? sameOrByBlock(javaName);
    const item = itemsByName[name];
    assert(item, `Bedrock has no item for ${javaName}`);
    const wire = name === 'air' ? { networkId: 0, blockHash: 0 }
      : { networkId: item.id, blockHash: blockHash(item, bedrock) };
    return { javaId, javaName, name, ...wire, metadata: variant?.metadata, standIn: ITEM_STAND_INS.has(javaName) };
  });
}

/**
 * Bedrock's own groups and order. What Bedrock does not list comes last, as Java offers it too.
 * @param {Item[]} items
 * @param {BedrockSources} bedrock
 * @returns {{ category: string, name: string, members: Item[] }[]} A group without a name does not fold.
 */
function creativeGroups(items, bedrock) {
  const { CREATIVE_CONTENT, CREATIVE_GROUPS } = bedrock.serenity;
  const left = new Set(items.filter(({ standIn, networkId }) => !standIn && networkId !== 0));
  const groups = CREATIVE_GROUPS.map(({ category, name }, index) => ({
    category: CATEGORIES[category],
    name,
    members: CREATIVE_CONTENT.filter(({ groupIndex }) => groupIndex === index)
      .flatMap(({ type }) => items.filter((item) => item.name === bare(type) && left.delete(item))),
  }));
  return [...groups, { category: 'items', name: '', members: [...left] }].filter(({ members }) => members.length > 0);
}

/**
 * An ItemLegacy of the protocol.
 * @param {Item} item
 * @param {number} count
 */
const stack = (item, count) => ({
  network_id: item.networkId,
  count,
  metadata: item.metadata ?? 0,
  block_runtime_id: item.blockHash | 0,
  extra: item.networkId === 0 ? undefined : { has_nbt: 'false', can_place_on: [], can_destroy: [], blocking_tick: 0n },
});

module.exports = { creativeGroups, mapItems, stack };
