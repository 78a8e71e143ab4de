// Writes bedrock_ids.h, and one bedrock_version for each protocol.
'use strict';

const { mapStates, stateHash } = require('./bedrock-blocks');
const { BIOME_RENAMES, EFFECTS_AFTER_SATURATION, NEWER_ENCHANTMENTS } = require('./bedrock-corrections');
const { creativeGroups, mapItems } = require('./bedrock-items');
const { encodeBedrockPayloads } = require('./bedrock-payloads');
const { readIds, readPackets } = require('./bedrock-protocol');
const { restateRecipes } = require('./bedrock-recipes');
const c = require('./c-source');
const { bare, idOf } = require('./names');
const { readRecipes } = require('./recipes');

/** @import { BedrockSources } from './bedrock-sources' */
/** @import { Block } from './blocks' */
/** @import { Sources } from './sources' */

/** The arrays of wire ids in a bedrock_version, each with the enum that indexes it. */
const TABLES = [
  { field: 'packets', tag: 'bedrock_packet', read: readPackets },
  { field: 'ids', tag: 'bedrock_id', read: readIds },
];

/** @param {BedrockSources} bedrock */
const bedrockSymbol = (bedrock) => `bedrock_${bedrock.name.replaceAll('.', '_')}`;

/**
 * The names that any version has.
 * @param {BedrockSources[]} versions
 * @param {typeof readIds} read
 */
const allNames = (versions, read) =>
  [...new Set(versions.flatMap(({ prismarine }) => read(prismarine)).map(([name]) => name))];

/** @param {BedrockSources[]} versions */
function emitBedrockIds(versions) {
  return c.file([
    '#pragma once',
    ...TABLES.map(({ tag, read }) =>
      c.enumeration(tag, [...allNames(versions, read), `${tag.toUpperCase()}_COUNT`])),
  ]);
}

/** @type {(bedrock: BedrockSources, versions: BedrockSources[]) => string[]} */
const idFields = (bedrock, versions) => TABLES.map(({ field, read }) => {
  const ids = new Map(read(bedrock.prismarine));
  return `.${field} = ${c.rows(allNames(versions, read).map((name) => `[${name}] = ${ids.get(name) ?? -1}`))}`;
});

/** @type {(java: Sources, bedrock: BedrockSources) => number[]} */
function biomeIds(java, { serenity: { BIOME_TYPES } }) {
  const names = BIOME_TYPES.map(({ identifier }) => bare(identifier));
  return java.names('worldgen/biome').map((name) => BIOME_TYPES[idOf(names, BIOME_RENAMES.get(name) ?? name)].networkId);
}

/** @type {(java: Sources, bedrock: BedrockSources) => number[]} */
function enchantmentIds(java, bedrock) {
  const older = Object.values(bedrock.prismarine.enchantments).map(({ name }) => name);
  return java.names('enchantment').map((name) => [...older, ...NEWER_ENCHANTMENTS].indexOf(name));
}

/** @param {Sources} java */
function effectIds(java) {
  const names = java.names('potion_effect');
  const order = ['', ...names.slice(0, idOf(names, 'saturation') + 1), ...EFFECTS_AFTER_SATURATION];
  return names.map((name) => order.indexOf(name));
}

/** @param {number} value */
const hex = (value) => (value === 0 ? '0' : `0x${value.toString(16)}`);

/**
 * @param {Sources} java
 * @param {Block[]} blocks
 * @param {BedrockSources} bedrock
 * @param {BedrockSources[]} versions
 */
function emitBedrockVersion(java, blocks, bedrock, versions) {
  const states = mapStates(blocks, bedrock);
  const items = mapItems(java, bedrock, states);
  const groups = creativeGroups(items, bedrock);
  const recipes = restateRecipes(readRecipes(java), items, bedrock);
  const creativeItems = [0, ...groups.flatMap(({ members }) => members).map(({ javaId }) => javaId)];
  const payloads = Object.entries(encodeBedrockPayloads(bedrock, { items, groups, recipes }));

  /** @type {[type: string, name: string, values: (string | number)[]][]} */
  const arrays = [
    ['uint32_t', 'block_hashes', states.map(stateHash).map(hex)],
    ['struct bedrock_item', 'items', items.map((item) => c.braces([item.networkId, item.metadata ?? 0, hex(item.blockHash)]))],
    ['uint16_t', 'biomes', biomeIds(java, bedrock)],
    ['int16_t', 'enchantments', enchantmentIds(java, bedrock)],
    ['int16_t', 'effects', effectIds(java)],
    ['item_id', 'creative_items', creativeItems],
    ['item_id', 'recipe_results', [0, ...recipes.map(({ result }) => result.javaId)]],
  ];
  const fields = [
    `.protocol = ${bedrock.prismarine.version.version}`,
    `.name = ${c.string(bedrock.name)}`,
    ...idFields(bedrock, versions),
    ...arrays.map(([, name]) => `.${name} = table_${name}`),
    `.creative_item_count = ${creativeItems.length}`,
    `.recipe_count = ${recipes.length + 1}`,
    ...payloads.map(([name, data]) => `.${name} = ${c.braces([name, data.length])}`),
  ];
  return c.file([
    '#include "shardstone/bedrock_data.h"',
    ...arrays.map(([type, name, values]) => `static const ${type} table_${name}[] = ${c.packed(values)};`),
    ...payloads.map(([name, data]) => `static const uint8_t ${name}[] =\n${c.bytes(data)};`),
    `const struct bedrock_version ${bedrockSymbol(bedrock)} = ${c.rows(fields)};`,
  ]);
}

module.exports = { bedrockSymbol, emitBedrockIds, emitBedrockVersion };
