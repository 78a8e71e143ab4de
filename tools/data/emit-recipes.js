// Writes the crafting recipes, and the index from each item to the recipes that use it.
'use strict';

const c = require('./c-source');
const { Pool, constant } = require('./names');
const { readRecipes } = require('./recipes');

/** @import { Sources } from './sources' */

/** @param {Sources} sources */
function emitRecipes(sources) {
  const items = sources.names('item').map((name) => constant('ITEM', name));
  const recipes = readRecipes(sources);
  const sets = new Pool();

  /** @param {number[]} cell */
  const ingredient = (cell) => (cell.length > 1 ? `ANY_OF(${sets.add(c.bitSet(cell))})` : items[cell[0]] ?? 'ITEM_AIR');

  const rows = recipes.map(({ result, count, width, cells }) =>
    c.braces([items[result], count, width, cells.length, c.braces(cells.map(ingredient))]));
  const index = items.flatMap((item, id) => {
    const users = [...recipes.keys()].filter((recipe) => recipes[recipe].cells.some((cell) => cell.includes(id)));
    return users.length > 0 ? `[${item}] = ${c.braces([`(const uint16_t[])${c.braces(users)}`, users.length])}` : [];
  });
  return c.file([
    '#include "../recipe_tables.h"',
    `const uint64_t ingredient_sets[][INGREDIENT_SET_WORDS] = ${c.rows(sets.values)};`,
    `const struct recipe recipe_table[] = ${c.rows(rows)};`,
    `const struct recipe_list recipes_using[ITEM_COUNT] = ${c.rows(index)};`,
  ]);
}

module.exports = { emitRecipes };
