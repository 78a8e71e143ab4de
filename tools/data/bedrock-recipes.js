// Restates the server's recipes in Bedrock's terms, where an ingredient is one item or one tag.
'use strict';

const { createHash } = require('node:crypto');
const { stack } = require('./bedrock-items');
const { bare } = require('./names');

/** @import { Item } from './bedrock-items' */
/** @import { BedrockSources } from './bedrock-sources' */
/** @import { Recipe } from './recipes' */

const ANY_METADATA = 32767;
const GAP = { type: 'invalid', metadata: ANY_METADATA, count: 0 };

/** @param {Item} item */
const byName = ({ name, metadata = ANY_METADATA }) =>
  ({ type: 'valid', descriptor_type: 'name', name: `minecraft:${name}`, metadata, count: 1 });

/** @param {string} tag */
const byTag = (tag) => ({ type: 'valid', descriptor_type: 'item_tag', tag, metadata: ANY_METADATA, count: 1 });

/**
 * Bedrock's item tags, by the Java ids of their members, joined. Of equal tags, the shortest name is kept.
 * @param {Item[]} items
 * @param {BedrockSources} bedrock
 */
function tagsByMembers(items, bedrock) {
  const tagsOf = new Map(bedrock.serenity.ITEM_TYPES.map(({ identifier, tags }) => [bare(identifier), tags ?? []]));
  /** @type {string[]} */
  const tags = [...new Set([...tagsOf.values()].flat())].sort((a, b) => b.length - a.length);
  return new Map(tags.map((tag) =>
    [items.filter(({ name }) => tagsOf.get(name)?.includes(tag)).map(({ javaId }) => javaId).join(), tag]));
}

/**
 * The lists of ingredients that stand for a recipe. A choice that no tag matches is spelled out, with the
 * same item in all of its cells.
 * @param {number[][]} cells
 * @param {Item[]} items
 * @param {Map<string, string>} tags
 */
function spellOut(cells, items, tags) {
  /** @type {Record<string, object>[]} */
  let choices = [{ '': GAP }];
  for (const [key, members] of new Map(cells.filter((cell) => cell.length > 0).map((cell) => [cell.join(), cell]))) {
    const tag = members.length > 1 && tags.get(key);
    const options = tag ? [byTag(tag)] : members.map((member) => byName(items[member]));
    choices = choices.flatMap((choice) => options.map((option) => ({ ...choice, [key]: option })));
  }
  return choices.map((choice) => cells.map((cell) => choice[cell.join()]));
}

/** @param {string} name */
const uuidOf = (name) =>
  createHash('md5').update(name).digest('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

/**
 * @param {Recipe[]} recipes
 * @param {Item[]} items
 * @param {BedrockSources} bedrock
 * @returns {{ result: Item, fields: any }[]} In the order of their network ids, which start at 1.
 */
function restateRecipes(recipes, items, bedrock) {
  const tags = tagsByMembers(items, bedrock);
  const variants = recipes.flatMap((recipe) => spellOut(recipe.cells, items, tags).map((input) => ({ ...recipe, input })));
  return variants.map(({ result, count, width, input }, index) => {
    const name = `shardstone:${items[result].javaName}_${index + 1}`;
    const fields = {
      recipe_id: name,
      ...(width > 0 && { width, height: input.length / width, assume_symmetry: true }),
      input,
      output: [stack(items[result], count)],
      uuid: uuidOf(name),
      block: 'crafting_table',
      priority: 0,
      unlocking_requirement: { context: 'always_unlocked' },
      network_id: index + 1,
    };
    return { result: items[result], fields };
  });
}

module.exports = { restateRecipes };
