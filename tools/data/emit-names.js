// Writes game_ids.h, the tables of names with their sorted indexes, and the members of tags.
'use strict';

const c = require('./c-source');
const { constant } = require('./names');
const { readTags } = require('./tags');

/** @import { Block } from './blocks' */
/** @import { Sources } from './sources' */

const INCLUDE = '#include "../game_tables.h"';
const TAGGED = ['block', 'item'];

/**
 * Each kind of thing, with its names in the order of their ids.
 * @param {Sources} sources
 * @returns {Record<string, string[]>}
 */
function readNames(sources) {
  return {
    block: sources.names('block'),
    item: sources.names('item'),
    block_tag: [...readTags(sources, 'block').keys()],
    item_tag: [...readTags(sources, 'item').keys()],
    enchantment: sources.names('enchantment'),
    effect: sources.names('potion_effect'),
    biome: sources.names('worldgen/biome'),
    block_entity: sources.names('block_entity_types'),
  };
}

/** @param {string} kind */
const countOf = (kind) => constant(kind.toUpperCase(), 'count');

/**
 * @param {Sources} sources
 * @param {Block[]} blocks
 */
function emitGameIds(sources, blocks) {
  const enums = Object.entries(readNames(sources)).map(([kind, names]) => {
    const constants = names.map((name) => constant(kind.toUpperCase(), name));
    return c.enumeration(kind.endsWith('_tag') ? kind : '', [...constants, countOf(kind)]);
  });
  const states = blocks.map((block) => `${constant('STATE', block.name)} = ${block.defaultStateId}`);
  states.push(`STATE_COUNT = ${blocks.flatMap((block) => block.states).length}`);
  return c.file(['#pragma once', ...enums, `/* Each block's default state. */\n${c.enumeration('', states)}`]);
}

/** @param {Sources} sources */
function emitNames(sources) {
  const names = readNames(sources);
  // The names of blocks and items are in their own tables.
  const lists = Object.keys(names).filter((kind) => kind !== 'block' && kind !== 'item').map((kind) =>
    `const char *const ${kind}_names[${countOf(kind)}] = ${c.packed(names[kind].map(c.string))};`);
  const indexes = ['block', 'item', 'enchantment', 'effect'].map((kind) => {
    const ids = [...names[kind]].sort().map((name) => names[kind].indexOf(name));
    return `const uint16_t ${kind}s_by_name[${countOf(kind)}] = ${c.packed(ids)};`;
  });
  return c.file([INCLUDE, ...lists, ...indexes]);
}

/** @param {Sources} sources */
function emitTags(sources) {
  const tables = TAGGED.map((registry) => {
    const prefix = registry.toUpperCase();
    const rows = [...readTags(sources, registry)].map(([tag, members]) =>
      `[${constant(`${prefix}_TAG`, tag)}] = ${c.bitSet(members)}`);
    return `const uint64_t ${registry}_tag_members[${prefix}_TAG_COUNT][${prefix}_SET_WORDS] = ${c.rows(rows)};`;
  });
  return c.file([INCLUDE, ...tables]);
}

module.exports = { emitGameIds, emitNames, emitTags };
