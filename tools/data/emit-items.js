// Writes the table of items, with their tools.
'use strict';

const assert = require('node:assert/strict');
const c = require('./c-source');
const { Pool, bare, constant, idOf } = require('./names');
const { readTags } = require('./tags');

/** @import { Sources } from './sources' */

/**
 * @typedef {object} Tool The game's "tool" component.
 * @property {{ blocks: string | string[], speed?: number, correct_for_drops?: boolean }[]} rules
 * @property {number} [damage_per_block]
 * @property {boolean} [can_destroy_blocks_in_creative]
 * @property {number} [default_mining_speed]
 */

/** The slots that a player has; the others are for animals. @type {Record<string, string | undefined>} */
const WORN_SLOTS = {
  offhand: 'EQUIPMENT_OFF_HAND',
  feet: 'EQUIPMENT_FEET',
  legs: 'EQUIPMENT_LEGS',
  chest: 'EQUIPMENT_CHEST',
  head: 'EQUIPMENT_HEAD',
};

/**
 * @param {Tool} tool
 * @param {(blocks: string | string[]) => string} blockSet Gives the C for a rule's blocks.
 */
function toolInfo(tool, blockSet) {
  const rules = tool.rules.map((rule) =>
    c.braces([blockSet(rule.blocks), c.float(rule.speed ?? 0), Number(rule.correct_for_drops ?? -1)]));
  return c.braces([
    rules.length > 0 ? `(const struct tool_rule[])${c.rows(rules)}` : 'NULL',
    rules.length,
    tool.damage_per_block ?? 1,
    tool.can_destroy_blocks_in_creative ?? true,
    c.float(tool.default_mining_speed ?? 1),
  ]);
}

/**
 * @param {{ name: string, correspondingBlock?: string, components: Record<string, any> }} item
 * @param {string} tool The C for its pointer.
 */
function itemRow({ name, correspondingBlock, components }, tool) {
  const equippable = components['minecraft:equippable'];
  const slot = WORN_SLOTS[equippable?.slot];
  return c.braces([
    c.string(name),
    tool,
    components['minecraft:max_damage'] ?? 0,
    constant('BLOCK', correspondingBlock ?? 'air'),
    components['minecraft:max_stack_size'],
    slot ?? 'EQUIPMENT_MAIN_HAND',
    slot !== undefined && (equippable.swappable ?? true),
  ]);
}

/** @param {Sources} sources */
function emitItems(sources) {
  const blockNames = sources.names('block');
  const blockTags = readTags(sources, 'block');
  const sets = new Pool();
  const tools = new Pool();

  /** @param {string | string[]} blocks A "#tag", a name, or a list of names. */
  function blockSet(blocks) {
    if (typeof blocks === 'string' && blocks.startsWith('#')) {
      assert(blockTags.has(bare(blocks.slice(1))), `a tool names the unknown tag ${blocks}`);
      return `block_tag_members[${constant('BLOCK_TAG', blocks.slice(1))}]`;
    }
    return `blocks_${sets.add(c.bitSet([blocks].flat().map((name) => idOf(blockNames, name))))}`;
  }

  const rows = sources.builtIn('item').map((item) => {
    const tool = item.components['minecraft:tool'];
    return itemRow(item, tool ? `&tool_${tools.add(toolInfo(tool, blockSet))}` : 'NULL');
  });
  return c.file([
    '#include "../game_tables.h"',
    sets.values.map((text, id) => `static const uint64_t blocks_${id}[BLOCK_SET_WORDS] = ${text};`).join('\n'),
    tools.values.map((text, id) => `static const struct tool_info tool_${id} = ${text};`).join('\n'),
    `const struct item_info item_table[ITEM_COUNT] = ${c.rows(rows)};`,
  ]);
}

module.exports = { emitItems };
