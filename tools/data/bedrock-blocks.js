// Maps Java's block states to Bedrock's.
'use strict';

const assert = require('node:assert/strict');
const nbt = require('prismarine-nbt');
const { newerProperty } = require('./bedrock-corrections');
const { bare } = require('./names');

/** @import { BedrockSources } from './bedrock-sources' */
/** @import { Block } from './blocks' */
/** @typedef {{ name: string, states: Record<string, any> }} BedrockState The values are NBT tags. */

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
/** The one block whose id is not its hash. */
const UNKNOWN_BLOCK_ID = -2 >>> 0;

/** @type {<T>(values: Record<string, T>) => [string, T][]} */
const sortedEntries = (values) => Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1));

/** @type {(name: string, values: Record<string, unknown>) => string} */
const describe = (name, values) => `minecraft:${name}[${sortedEntries(values).map((pair) => pair.join('=')).join()}]`;

/**
 * A state's id on the wire, unsigned: FNV-1a of its little-endian NBT.
 * @param {BedrockState} state
 */
function stateHash({ name, states }) {
  if (name === 'unknown') return UNKNOWN_BLOCK_ID;
  const fields = { name: nbt.string(`minecraft:${name}`), states: nbt.comp(Object.fromEntries(sortedEntries(states))) };
  const bytes = nbt.writeUncompressed(/** @type {any} */ (nbt.comp(fields)), 'little');
  return bytes.reduce((hash, byte) => Math.imul(hash ^ byte, FNV_PRIME), FNV_OFFSET) >>> 0;
}

/** @param {BedrockState} state */
function describeBedrock({ name, states }) {
  const values = Object.entries(states).map(([key, { type, value }]) => [key, type === 'byte' ? value === 1 : value]);
  return describe(name, Object.fromEntries(values));
}

/**
 * @param {Block[]} blocks
 * @param {BedrockSources} bedrock
 * @returns {BedrockState[]} By Java's state id.
 */
function mapStates(blocks, bedrock) {
  const { blockStates, blocksByName } = bedrock.prismarine;
  const existing = new Map(blockStates.map((/** @type {BedrockState} */ state) => [describeBedrock(state), state]));
  return blocks.flatMap((block) => block.states.map(({ values }) => {
    const java = describe(block.name, values);
    assert(bedrock.javaStates[java], `${java} is not mapped to Bedrock`);
    const [name, ...pairs] = bare(bedrock.javaStates[java]).split(/[[,\]]/).filter(Boolean);
    const mapped = Object.fromEntries(pairs.map((pair) => pair.split('=')));
    for (const property of Object.keys(blockStates[blocksByName[name].defaultState].states)) {
      mapped[property] ??= newerProperty(property, values);
    }
    const state = existing.get(describe(name, mapped));
    assert(state, `${java} maps to ${describe(name, mapped)}, which does not exist`);
    return state;
  }));
}

module.exports = { mapStates, stateHash };
