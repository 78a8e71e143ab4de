// Rebuilds the crafting recipes. minecraft-data repeats a shaped recipe for each member of a tag, and keeps
// only one member in a shapeless recipe.
'use strict';

const assert = require('node:assert/strict');
const { shapelessTag } = require('./corrections');
const { readTags } = require('./tags');

/** @import { Sources } from './sources' */

/**
 * @typedef {object} Recipe
 * @property {number} result
 * @property {number} count
 * @property {number} width 0 when shapeless.
 * @property {number[][]} cells The items that each accepts, in order of id; none for a gap.
 */

/** @param {number[]} items */
const sortedSet = (items) => [...new Set(items)].sort((a, b) => a - b);

/**
 * Joins the variants of a result that have one outline, so that their ingredients mix.
 * @param {{ inShape: (number | null)[][], result: { id: number, count: number } }[]} variants
 */
function mergeShaped(variants) {
  /** @type {Map<string, Recipe>} */
  const recipes = new Map();
  for (const { inShape, result } of variants) {
    const width = inShape[0].length;
    assert(inShape.every((row) => row.length === width), `a recipe for item ${result.id} is ragged`);
    const key = JSON.stringify([result, inShape.map((row) => row.map((item) => item === null))]);
    const earlier = recipes.get(key)?.cells;
    const cells = inShape.flat().map((item, cell) => (item === null ? [] : sortedSet([item, ...earlier?.[cell] ?? []])));
    recipes.set(key, { result: result.id, count: result.count, width, cells });
  }
  return [...recipes.values()];
}

/**
 * The server pairs items with ingredients greedily, which is exact only under this condition.
 * @param {number[][]} cells
 */
const equalOrDisjoint = (cells) =>
  cells.every((a) => cells.every((b) => a.join() === b.join() || !a.some((item) => b.includes(item))));

/**
 * @param {Sources} sources
 * @returns {Recipe[]}
 */
function readRecipes(sources) {
  const names = sources.names('item');
  const tags = readTags(sources, 'item');

  /** @type {(ingredient: number, result: number) => number[]} */
  function widen(ingredient, result) {
    const tag = shapelessTag(names[ingredient], names[result]);
    if (!tag) return [ingredient];
    const members = tags.get(tag) ?? [];
    assert(members.includes(ingredient), `${names[ingredient]} is not in the tag ${tag}`);
    // Nothing is dyed to the colour that it has.
    return sortedSet(members.filter((item) => item !== result));
  }

  /** @type {any[]} */
  const variants = Object.values(sources.prismarine.recipes).flat();
  const shapeless = variants.filter(({ inShape }) => !inShape).map(({ ingredients, result }) => {
    const cells = [...ingredients].map((ingredient) => widen(ingredient, result.id));
    assert(equalOrDisjoint(cells), `the ingredients of ${names[result.id]} overlap`);
    return { result: result.id, count: result.count, width: 0, cells };
  });
  return [...mergeShaped(variants.filter(({ inShape }) => inShape)), ...shapeless];
}

module.exports = { readRecipes };
