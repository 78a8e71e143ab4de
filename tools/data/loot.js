// Reduces the game's loot tables, state by state, to what depends on the tool and on chance.
// Anything that the server's evaluator could not follow exactly is an error.
'use strict';

const assert = require('node:assert/strict');
const { isDeepStrictEqual } = require('node:util');
const { DYNAMIC_DROPS, WITHOUT_LOOT } = require('./corrections');
const { bare } = require('./names');

/** @import { Block, State } from './blocks' */
/** @import { Sources } from './sources' */
/** @typedef {{ tools: number, chances: number[] }} Test `tools` has a bit per combination of traits. */
/** @typedef {{ operation: string, low?: number, high?: number, chance?: number }} Step */
/** @typedef {Test & { item: string, steps: Step[] }} Entry */

/** The predicates of match_tool, in the order of enum tool_trait. */
const TRAITS = [
  { predicates: { 'minecraft:enchantments': [{ enchantments: 'minecraft:silk_touch', levels: { min: 1 } }] } },
  { items: 'minecraft:shears' },
  { items: '#minecraft:cluster_max_harvestables' },
];
const COMBINATIONS = [...Array(1 << TRAITS.length).keys()];
const ANY_TOOL = (1 << COMBINATIONS.length) - 1;
const NO_LIMIT = 0x7fff;

/** Nothing explodes, and drops carry nothing of their block. */
const SKIPPED_FUNCTIONS = new Set(['explosion_decay', 'copy_components', 'copy_state']);

/** @type {(value: unknown) => never} */
const unknown = (value) => assert.fail(`a loot table has the unsupported ${JSON.stringify(value)}`);

/** @type {(tools: number) => Test} */
const certain = (tools) => ({ tools, chances: [] });

/** @param {Test} test */
function toolsOf({ tools, chances }) {
  assert.equal(chances.length, 0, 'chance is used where only the tool and the state may decide');
  return tools;
}

/** @param {any} predicate */
function toolsMatching(predicate) {
  const trait = TRAITS.findIndex((known) => isDeepStrictEqual(known, predicate));
  if (trait < 0) unknown(predicate);
  return COMBINATIONS.reduce((tools, traits) => tools | ((traits >> trait & 1) << traits), 0);
}

/** @type {(condition: any, state: State) => Test} */
function readCondition(condition, state) {
  /** @param {any} term */
  const toolsOfTerm = (term) => toolsOf(readCondition(term, state));
  switch (bare(condition.condition)) {
    case 'survives_explosion': return certain(ANY_TOOL);
    case 'entity_properties': // Only ever asks whether somebody broke the block.
      return isDeepStrictEqual(condition.predicate, {}) ? certain(ANY_TOOL) : unknown(condition);
    case 'location_check': // Only ever asks for a plant's other half.
      return condition.predicate.block?.state?.half ? certain(ANY_TOOL) : unknown(condition);
    case 'block_state_property': {
      const wanted = Object.entries(condition.properties);
      if (!wanted.every(([name, value]) => name in state.values && typeof value === 'string')) unknown(condition);
      return certain(wanted.every(([name, value]) => state.values[name] === value) ? ANY_TOOL : 0);
    }
    case 'match_tool': return certain(toolsMatching(condition.predicate));
    case 'inverted': return certain(ANY_TOOL ^ toolsOfTerm(condition.term));
    case 'any_of': return certain([...condition.terms].reduce((tools, term) => tools | toolsOfTerm(term), 0));
    case 'random_chance':
      return typeof condition.chance === 'number' ? { tools: ANY_TOOL, chances: [condition.chance] } : unknown(condition);
    case 'table_bonus':
      return bare(condition.enchantment) === 'fortune' ? { tools: ANY_TOOL, chances: condition.chances } : unknown(condition);
    default: return unknown(condition);
  }
}

/**
 * @param {any[]} conditions All must hold.
 * @param {State} state
 * @returns {Test}
 */
function readConditions(conditions, state) {
  const tests = conditions.map((condition) => readCondition(condition, state));
  const [random, second] = tests.filter(({ chances }) => chances.length > 0);
  if (second) unknown(conditions);
  return { tools: tests.reduce((all, { tools }) => all & tools, ANY_TOOL), chances: random?.chances ?? [] };
}

/** @type {(setCount: any) => Step} */
function readSetCount({ count, add }) {
  const operation = add ? 'add' : 'set';
  if (typeof count === 'number') return { operation, low: count, high: count };
  if (bare(count.type) === 'uniform') return { operation, low: count.min, high: count.max };
  if (bare(count.type) === 'binomial' && !add) return { operation: 'set_binomial', high: count.n, chance: count.p };
  return unknown(count);
}

/** @type {(applyBonus: any) => Step} */
function readBonus({ enchantment, formula, parameters }) {
  if (bare(enchantment) !== 'fortune') unknown(enchantment);
  switch (bare(formula)) {
    case 'ore_drops': return { operation: 'bonus_ore' };
    case 'uniform_bonus_count': return { operation: 'bonus_uniform', high: parameters.bonusMultiplier };
    case 'binomial_with_bonus_count':
      return { operation: 'bonus_binomial', high: parameters.extra, chance: parameters.probability };
    default: return unknown(formula);
  }
}

/** @type {(call: any, state: State) => Step[]} */
function readFunction(call, state) {
  const name = bare(call.function);
  const tools = toolsOf(readConditions(call.conditions ?? [], state));
  if (tools === 0 || SKIPPED_FUNCTIONS.has(name)) return [];
  if (tools !== ANY_TOOL) unknown(call);
  if (name === 'set_count') return [readSetCount(call)];
  if (name === 'apply_bonus') return [readBonus(call)];
  if (name !== 'limit_count' || typeof call.limit !== 'object') unknown(call);
  return [{ operation: 'limit', low: call.limit.min ?? 0, high: call.limit.max ?? NO_LIMIT }];
}

/**
 * Flattens alternatives.
 * @param {any} entry
 * @param {{ conditions: any[], functions: any[] }} outer What the enclosing entries, pool and table add.
 * @param {State} state
 * @returns {Entry[]}
 */
function readEntry(entry, outer, state) {
  const conditions = [...outer.conditions, ...entry.conditions ?? []];
  const functions = [...entry.functions ?? [], ...outer.functions];
  const test = readConditions(conditions, state);
  const steps = functions.flatMap((call) => readFunction(call, state));
  switch (bare(entry.type)) {
    case 'item': return [{ ...test, item: entry.name, steps }];
    case 'dynamic': {
      const { item, count } = DYNAMIC_DROPS[bare(entry.name)] ?? unknown(entry);
      return [{ ...test, item, steps: [readSetCount({ count }), ...steps] }];
    }
    case 'alternatives':
      toolsOf(test); // Each child would roll a shared chance anew.
      return [...entry.children].flatMap((child) => readEntry(child, { conditions, functions }, state));
    default: return unknown(entry);
  }
}

/**
 * The pools of one state, each as its alternatives.
 * @param {any} table
 * @param {State} state
 * @returns {Entry[][]}
 */
function readPools(table, state) {
  // The game lets the broken half of some plants yield. Here both halves are rolled, so one must not.
  if (state.values.half === 'upper') return [];
  return [...table.pools ?? []].map((pool) => {
    if (pool.rolls !== 1 || pool.bonus_rolls || pool.entries.length !== 1) unknown(pool);
    const functions = [...pool.functions ?? [], ...table.functions ?? []];
    const entries = readEntry(pool.entries[0], { conditions: pool.conditions ?? [], functions }, state);
    return entries.filter(({ tools }) => tools !== 0);
  });
}

/**
 * @param {Sources} sources
 * @param {Block} block
 * @returns {Entry[][][]} The pools of each of its states.
 */
function readLoot(sources, block) {
  const tables = sources.minestom('loot_tables/block_loot_tables');
  const standing = /(^|_)wall_/.test(block.name) ? block.correspondingItem : undefined;
  const table = tables[standing ?? `minecraft:${block.name}`];
  assert(table || block.hardness < 0 || WITHOUT_LOOT.has(block.name), `${block.name} has no loot table`);
  return block.states.map((state) => readPools(table ?? {}, state));
}

module.exports = { readLoot };
