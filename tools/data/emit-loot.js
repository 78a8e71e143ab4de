// Writes the loot tables, and which of them each state uses.
'use strict';

const assert = require('node:assert/strict');
const c = require('./c-source');
const { readLoot } = require('./loot');
const { Pool, constant } = require('./names');

/** @import { Block } from './blocks' */
/** @import { Entry, Step } from './loot' */
/** @import { Sources } from './sources' */

/** @param {Step} step */
function stepRow({ operation, low = 0, high = 0, chance = 0 }) {
  assert(Number.isInteger(low) && Number.isInteger(high) && low <= high, `${operation} from ${low} to ${high}`);
  return c.braces([constant('COUNT', operation), low, high, c.float(chance)]);
}

/**
 * Designators for the runs of equal values, leaving out zeros.
 * @param {number[]} values
 */
function runs(values) {
  const starts = [...values.keys()].filter((index) => values[index] !== values[index - 1]);
  return starts.flatMap((first, run) => {
    const last = (starts[run + 1] ?? values.length) - 1;
    return values[first] === 0 ? [] : `[${first === last ? first : `${first} ... ${last}`}] = ${values[first]}`;
  });
}

/**
 * @param {Sources} sources
 * @param {Block[]} blocks
 */
function emitLoot(sources, blocks) {
  const chanceLists = new Pool();
  const stepLists = new Pool();
  const tables = new Pool();

  /** @type {(entry: Entry, indexInPool: number) => string} */
  const entryRow = ({ item, tools, chances, steps }, indexInPool) => c.braces([
    constant('ITEM', item),
    indexInPool === 0,
    `0x${tools.toString(16)}`,
    chances.length,
    steps.length,
    chances.length > 0 ? `chances_${chanceLists.add(c.braces(chances.map(c.float)))}` : 'NULL',
    steps.length > 0 ? `steps_${stepLists.add(c.packed(steps.map(stepRow)))}` : 'NULL',
  ]);

  /** @param {Entry[][]} pools */
  function addTable(pools) {
    const rows = pools.flatMap((pool) => pool.map(entryRow));
    const list = rows.length > 1 ? c.rows(rows) : c.braces(rows);
    return tables.add(c.braces([rows.length > 0 ? `(const struct loot_entry[])${list}` : 'NULL', rows.length]));
  }

  const tableOfState = blocks.flatMap((block) => readLoot(sources, block).map(addTable));
  return c.file([
    '#include "../loot_tables.h"',
    chanceLists.values.map((text, id) => `static const float chances_${id}[] = ${text};`).join('\n'),
    stepLists.values.map((text, id) => `static const struct count_step steps_${id}[] = ${text};`).join('\n'),
    `const struct loot_table loot_tables[] = ${c.rows(tables.values)};`,
    `const uint16_t loot_table_of_state[STATE_COUNT] = ${c.packed(runs(tableOfState))};`,
  ]);
}

module.exports = { emitLoot };
