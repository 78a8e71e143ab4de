// The generated Bedrock tables, as a client decodes them and against independent dumps of the game's data.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const minecraftData = require('minecraft-data');
const nbt = require('prismarine-nbt');
const { BedrockTables } = require('./support/bedrock_tables');

const REFERENCE = path.join(__dirname, '../../../shared/data/bedrock');
const withReference = { skip: !fs.existsSync(REFERENCE) && '../shared/data/bedrock is absent' };

/** @type {(file: string) => any} */
const referenceJson = (file) => JSON.parse(fs.readFileSync(path.join(REFERENCE, file), 'utf8'));
/** @type {(file: string, format: nbt.NBTFormat) => any} */
const referenceNbt = (file, format) => nbt.parseUncompressed(fs.readFileSync(path.join(REFERENCE, file)), format);

const java = minecraftData('26.1');
const tables = new BedrockTables('1.26.60');
const items = tables.table('items');
/** @type {Map<number, string>} */
const itemNames = new Map(tables.payload('item_registry', 'packet_item_registry').itemstates
  .map((/** @type {any} */ item) => [item.runtime_id, item.name]));
/** @type {{ groups: any[], items: any[] }} */
const creative = tables.payload('creative_content', 'packet_creative_content');
const crafting = tables.payload('crafting_data', 'packet_crafting_data');
/** @type {any[]} */
const recipes = [...crafting.shaped_recipes, ...crafting.shapeless_recipes];

/** @type {(stack: any) => number[]} */
const asTableRow = (stack) => [stack.network_id, stack.metadata, stack.block_runtime_id >>> 0];

/** @type {Map<number, any>} Bedrock's states by hash. Their properties are in order already. */
const states = new Map(tables.data.blockStates.map((/** @type {any} */ state) => {
  const tag = nbt.comp({ name: nbt.string(`minecraft:${state.name}`), states: nbt.comp(state.states) });
  let hash = 0x811c9dc5;
  for (const byte of nbt.writeUncompressed(/** @type {any} */ (tag), 'little')) hash = Math.imul(hash ^ byte, 0x01000193);
  return [state.name === 'unknown' ? 0xfffffffe : hash >>> 0, { name: state.name, ...nbt.simplify(nbt.comp(state.states)) }];
}));

test('every Java state has a Bedrock state that exists, with its connections', () => {
  const hashes = tables.table('block_hashes');
  assert.equal(hashes.length, java.blocksArray.at(-1)?.maxStateId + 1);
  assert.deepEqual(hashes.filter((hash) => !states.has(hash)), []);
  /** @type {(name: string) => number} */
  const distinct = (name) =>
    new Set(hashes.slice(java.blocksByName[name].minStateId, java.blocksByName[name].maxStateId + 1)).size;
  const expected = { oak_stairs: 40, oak_fence: 16, glass_pane: 16, chorus_plant: 64, redstone_wire: 1296 };
  for (const [name, count] of Object.entries(expected)) assert.equal(distinct(name), count, name);
});

test('every item is registered, and its block exists', () => {
  assert.equal(items.length, java.itemsArray.length);
  assert.equal(itemNames.size, tables.data.itemsArray.length);
  assert.deepEqual(items.slice(1).filter(([id, , hash]) => !itemNames.has(id) || (hash && !states.has(hash))), []);
});

test('each creative entry shows the item that picking it gives', () => {
  const picks = tables.table('creative_items');
  assert.equal(creative.items.length, picks.length - 1);
  for (const { entry_id: id, item, group_index: group } of creative.items) {
    assert.deepEqual(asTableRow(item), items[picks[id]]);
    assert(creative.groups[group]);
  }
  const offered = new Set(creative.items.map(({ item }) => asTableRow(item).join()));
  assert.equal(offered.size, creative.items.length);
  const missing = java.itemsArray.filter(({ id }) => !offered.has(items[id].join())).map(({ name }) => name);
  assert.deepEqual(missing, ['air', 'test_block', 'test_instance_block']);
});

test('each recipe shows the item that it gives, and names registered items', () => {
  const results = tables.table('recipe_results');
  const registered = new Set(itemNames.values());
  assert.equal(new Set(recipes.map((recipe) => recipe.network_id)).size, results.length - 1);
  for (const { network_id: id, input, output, width, height } of recipes) {
    assert.deepEqual(output.map(asTableRow), [items[results[id]]]);
    assert.equal(input.length, width ? width * height : Math.min(input.length, 9));
    for (const { name } of input) assert(name === undefined || registered.has(name), name);
  }
  assert.deepEqual(new Set(results.slice(1)), new Set(Object.keys(java.recipes).map(Number)));
});

test('kinds of planks mix through their tag', () => {
  const pickaxes = recipes.filter(({ output }) => itemNames.get(output[0].network_id) === 'minecraft:wooden_pickaxe');
  const [planks, stick] = ['minecraft:planks', 'minecraft:stick'];
  assert.deepEqual(pickaxes.map(({ input }) => input.map((/** @type {any} */ cell) => cell.tag ?? cell.name ?? '')),
    [[planks, planks, planks, '', stick, '', '', stick, '']]);
});

test('items have the names, and beds and banners the colours, of the reference', withReference, () => {
  const reference = referenceJson('items_java_to_bedrock.26_1.json');
  for (const { id, name } of java.itemsArray.slice(1)) {
    const { bedrock_identifier: expected, bedrock_data: metadata } = reference[`minecraft:${name}`];
    // The reference still has the name and the metadata from before blocks were split into one item each.
    assert.equal(itemNames.get(items[id][0]), name === 'light' ? `${expected}_15` : expected);
    assert.equal(items[id][1], /_(bed|banner)$/.test(name) ? metadata : 0, name);
  }
});

test('creative items have the category and block state of the reference', withReference, () => {
  const reference = nbt.simplify(referenceNbt('creative_items.26_50.nbt', 'littleVarint'));
  const expected = new Map(reference.items.map((/** @type {any} */ item) => [item.name, item]));
  const listed = creative.items.filter(({ item }) => expected.has(itemNames.get(item.network_id)));
  assert(listed.length > 1450);
  const different = listed.flatMap(({ item, group_index: group }) => {
    const { name, block_properties: properties, group_index: index = 0 } = expected.get(itemNames.get(item.network_id));
    const [state, block] = [states.get(item.block_runtime_id >>> 0), name.split(':')[1]];
    // The reference does not always tell a block without properties from an item that is no block.
    // Chorus plants gained theirs after it was made.
    if ((state || properties) && block !== 'chorus_plant') assert.deepEqual(state, { name: block, ...properties });
    const category = ['all', 'construction', 'nature', 'equipment', 'items'][reference.groups[index].category];
    return creative.groups[group].category === category ? [] : [name];
  });
  assert.deepEqual(different, []);
});

test('biomes have the ids and climates of the reference', withReference, () => {
  const ids = Object.values(referenceJson('biomes_java_to_bedrock.json')).map((biome) => biome.bedrock_id);
  assert.deepEqual(tables.table('biomes'), ids);
  const reference = referenceJson('stripped_biome_definitions.26_40.json');
  const { biome_definitions: biomes, string_list: strings } = tables.payload('biome_definitions', 'packet_biome_definition_list');
  const names = biomes.map((/** @type {any} */ biome) => strings[biome.name_index]);
  assert.deepEqual(Object.keys(reference).filter((name) => !names.includes(name)), ['minecraft:sulfur_caves']);
  for (const biome of biomes) {
    const { temperature, downfall, rain, mapWaterColor: { a, r, g, b } } = reference[strings[biome.name_index]];
    assert.deepEqual([biome.temperature, biome.downfall, biome.rain, biome.map_water_colour],
      [Math.fround(temperature), Math.fround(downfall), rain, (a << 24) | (r << 16) | (g << 8) | b]);
  }
});

test('actors have the ids of the reference', withReference, () => {
  /** @type {(tag: any) => Map<string, number>} */
  const idsOf = (tag) => new Map(nbt.simplify(tag).idlist.map((/** @type {any} */ { id, rid }) => [id, rid]));
  const reference = idsOf(referenceNbt('entity_identifiers.26_40.nbt', 'littleVarint'));
  const actors = idsOf(tables.payload('actor_identifiers', 'packet_available_entity_identifiers').nbt);
  assert(actors.has('minecraft:player') && actors.has('minecraft:item'));
  assert.deepEqual([...actors].filter(([name, id]) => reference.get(name) !== id), []);
});

test('slabs and stairs are defined exactly as in the reference, and plants by their kind', withReference, () => {
  const reference = referenceNbt('data_driven_blocks.26_50.nbt', 'little').value.blocks.value.value;
  const blocks = new Map(tables.payload('block_properties', 'BlockProperties')
    .map((/** @type {any} */ { name, state }) => [name, state.value]));
  assert.equal(blocks.size, reference.length);
  for (const { name: { value: name }, components: { value: expected } } of reference) {
    if (/_(slab|stairs)$/.test(name)) assert.deepEqual(blocks.get(name), expected, name);
    const [ours, theirs] = [blocks.get(name), expected].map((block) => nbt.simplify(block.vanilla_block_data));
    assert.deepEqual([ours.block_id, ours.block_archetype.type], [theirs.block_id, theirs.block_archetype.type]);
  }
});
