// Bedrock Edition's inventory: stack requests, crafting, and containers.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { WINDOW, data } = require('./support/bedrock/game');
const { stackOf, wireOf } = require('./support/bedrock/inventory');
const { joinBedrock, meet } = require('./support/bedrock/player');
const { clickRightly, openWindow, stack } = require('./support/screens');
const { sharedServer } = require('./support/server');

const CURSOR = ['cursor', 0];
const CREATED = ['creative_output', 50];
const [SMALL_GRID, LARGE_GRID] = [28, 32];
const hotbar = (slot) => ['hotbar', slot];
const grid = (slot) => ['crafting_input', slot];

/** A place is `[container, slot]`, with the stack id after them when it is not the one that the client has. */
function claim(player, [container, slot, id]) {
  return { slot_type: { container_id: container }, slot, stack_id: id ?? player.view.inventory.at(container, slot)?.id ?? 0 };
}

/** The server does not read the legacy type. */
const act = (type, fields) => ({ type_id: type, legacy_type_id: 0, ...fields });
const move = (player, count, from, to) => act('place', { count, source: claim(player, from), destination: claim(player, to) });
const spend = (player, type, count, from) => act(type, { count, source: claim(player, from), randomly: false });
const swap = (player, from, to) => act('swap', { source: claim(player, from), destination: claim(player, to) });
const summary = (held) => held && `${held.count} ${held.name}`;
const at = (player, place) => summary(player.view.inventory.at(...place));
const resent = (player, mark) => [...player.received('inventory_slot', mark), ...player.received('inventory_content', mark)];

async function accept(player, actions, created) {
  const response = await player.request(actions, created);
  assert.equal(response.status, 'ok');
  return response;
}

/** The whole inventory follows, as it was. */
async function reject(player, actions) {
  const contents = () => [...player.view.inventory.windows.values()].map((stacks) => stacks.map((held) => [summary(held), held?.id]));
  const [mark, before] = [player.mark(), contents()];
  assert.equal((await player.request(actions)).status, 'error');
  await player.sync();
  assert(player.received('inventory_content', mark).some(({ window_id: id }) => id === WINDOW.inventory));
  assert.deepEqual(contents(), before);
}

/** The actions that begin a craft of the named item, and the stack that it makes. */
function recipeFor(player, name, type, times) {
  const [{ shaped_recipes: shaped, shapeless_recipes: shapeless }] = player.received('crafting_data');
  const recipe = [...shaped, ...shapeless].find(({ output }) => output[0].network_id === data.itemsByName[name].id);
  const made = stackOf(recipe.output[0]);
  const ingredients = [{ type: 'item_tag', legacy_type: 3, tag: 'minecraft:planks', count: 1 }];
  const extra = { has_nbt: false, can_place_on: [], can_destroy: [] };
  const result = { type: 'name', legacy_type: 1, name: `minecraft:${name}`, metadata: 0, count: made.count, block_runtime_id: 0, extra };
  const craft = act(type, { recipe_network_id: recipe.network_id, times_crafted: times, ingredients });
  return [[craft, act('results_deprecated', { result_items: [result], times_crafted: times })], made];
}

async function open(player, pos) {
  await player.use(pos);
  return player.until(() => player.view.inventory.open);
}

function transact(player, type, actions) {
  player.send('inventory_transaction', { transaction: { legacy: { legacy_request_id: 0 }, transaction_type: type, actions } });
  return player.sync();
}

describe("Bedrock Edition's inventory", { concurrency: 3 }, () => {
  const server = sharedServer({ 'bedrock-port': true });
  const join = (t) => joinBedrock(t, server, { at: server.newSite() });

  it('splits, merges and swaps stacks, and sends nothing but the answers', async (t) => {
    const ann = await join(t);
    await ann.give('dirt', 10);
    await ann.give('shield');
    await ann.openInventory();
    const [mark, firstId] = [ann.mark(), ann.view.inventory.held.id];
    await accept(ann, [move(ann, 4, hotbar(0), CURSOR)]);
    assert.deepEqual([at(ann, hotbar(0)), at(ann, CURSOR)], ['6 dirt', '4 dirt']);
    assert.equal(new Set([firstId, ann.view.inventory.held.id, ann.view.inventory.cursor.id]).size, 3);
    await accept(ann, [move(ann, 3, CURSOR, ['inventory', 35]), move(ann, 1, CURSOR, hotbar(0))]);
    await accept(ann, [swap(ann, hotbar(1), ['offhand', 1])]);
    await ann.sync();
    assert.deepEqual(resent(ann, mark), []);

    await transact(ann, 'inventory_mismatch', []);
    assert.notDeepEqual(resent(ann, mark), []);
    const places = [hotbar(0), hotbar(1), ['inventory', 35], ['offhand', 0], CURSOR];
    assert.deepEqual(places.map((place) => at(ann, place)), ['7 dirt', null, '3 dirt', '1 shield', null]);
  });

  it('shows wear, enchantments, name and lore, and keeps them through a move', async (t) => {
    const ann = await join(t);
    await ann.give('iron_pickaxe[damage=7,enchantments={efficiency:3},custom_name="Pické",lore=["one","two"]]');
    assert.deepEqual(ann.view.inventory.held.tag, { Damage: 7, display: { Name: 'Pické', Lore: ['one', 'two'] }, ench: [{ id: 15, lvl: 3 }] });
    const { containers } = await accept(ann, [move(ann, 1, hotbar(0), CURSOR)]);
    const [moved] = containers.find(({ slot_type: type }) => type.container_id === 'cursor').slots;
    assert.deepEqual([moved.custom_name, moved.durability_correction], ['Pické', 7]);
  });

  it('drops by request and with the drop key', async (t) => {
    const [ann, bob] = await meet(t, server);
    await ann.give('dirt', 10);
    await accept(ann, [spend(ann, 'drop', 3, hotbar(0))]);
    const dropKey = (held, count) => transact(ann, 'normal', [
      { source_type: 'world_interaction', flags: 0, slot: 0, old_item: wireOf(null), new_item: wireOf({ ...held, count }) },
      { source_type: 'container', window_id: 0, slot: 0, old_item: wireOf(held), new_item: wireOf({ ...held, count: 1 }) },
    ]);
    await dropKey(ann.view.inventory.held, 8);
    assert.equal(at(ann, hotbar(0)), '7 dirt');
    await dropKey(ann.view.inventory.held, 1);
    assert.equal(at(ann, hotbar(0)), '6 dirt');
    await ann.teleport(ann.position.offset(-8, 0, 0));
    const drop = await bob.until(() => bob.drops('dirt').find(({ onGround }) => onGround));
    await bob.teleport(drop.position);
    await bob.until(() => bob.view.inventory.count('dirt') === 4);
  });

  it('wears armour in its own slot only', async (t) => {
    const ann = await join(t);
    await ann.give('iron_boots');
    await reject(ann, [move(ann, 1, hotbar(0), ['armor', 0])]);
    await accept(ann, [move(ann, 1, hotbar(0), ['armor', 3])]);
    await transact(ann, 'inventory_mismatch', []);
    assert.deepEqual([at(ann, hotbar(0)), at(ann, ['armor', 3])], [null, '1 iron_boots']);
  });

  it('conjures and destroys in creative mode only', async (t) => {
    const ann = await join(t);
    const { entryId } = ann.view.inventory.creative.find(({ name }) => name === 'diamond');
    const conjure = (id) => [act('craft_creative', { item_id: id, times_crafted: 1 }), move(ann, 64, CREATED, hotbar(2))];
    await reject(ann, conjure(entryId));
    await ann.setMode('creative');
    await reject(ann, conjure(1e6));
    await accept(ann, conjure(entryId));
    await accept(ann, [spend(ann, 'destroy', 60, hotbar(2))]);
    await ann.setMode('survival');
    await reject(ann, [spend(ann, 'destroy', 4, hotbar(2))]);
    assert.equal(at(ann, hotbar(2)), '4 diamond');
  });

  it('crafts in the small grid, and gets back what is left on closing', async (t) => {
    const ann = await join(t);
    await ann.give('oak_log', 3);
    await ann.openInventory();
    await accept(ann, [move(ann, 3, hotbar(0), grid(SMALL_GRID + 3))]);
    const [craft, planks] = recipeFor(ann, 'oak_planks', 'craft_recipe', 2);
    await reject(ann, [...craft, spend(ann, 'consume', 1, grid(SMALL_GRID + 3)), move(ann, 8, CREATED, CURSOR)]);
    await accept(ann, [...craft, spend(ann, 'consume', 2, grid(SMALL_GRID + 3)), move(ann, 8, CREATED, CURSOR)], planks);
    ann.closeWindow();
    await ann.sync();
    const { inventory } = ann.view;
    assert.deepEqual([inventory.count('oak_planks'), inventory.count('oak_log'), inventory.cursor, at(ann, grid(SMALL_GRID + 3))], [8, 1, null, null]);
  });

  it('crafts at a table, by hand and from the recipe book', async (t) => {
    const ann = await join(t);
    await ann.give('oak_planks', 16);
    const [auto, chest] = recipeFor(ann, 'chest', 'craft_recipe_auto', 1);
    const fromBook = () => [...auto, spend(ann, 'consume', 8, hotbar(0)), move(ann, 1, CREATED, hotbar(1))];
    await reject(ann, fromBook());
    const pos = await ann.setBlock(ann.beside(2, 0, 0), 'crafting_table');
    const { window_type: type, coordinates } = await open(ann, pos);
    assert.deepEqual([type, coordinates], ['workbench', { ...pos }]);
    await accept(ann, fromBook(), chest);
    const ring = [0, 1, 2, 3, 5, 6, 7, 8].map((cell) => grid(LARGE_GRID + cell));
    await accept(ann, ring.map((place) => move(ann, 1, hotbar(0), place)));
    const [craft] = recipeFor(ann, 'chest', 'craft_recipe', 1);
    await accept(ann, [...craft, ...ring.map((place) => spend(ann, 'consume', 1, place)), move(ann, 1, CREATED, hotbar(1))], chest);
    await transact(ann, 'inventory_mismatch', []);
    assert.deepEqual([hotbar(0), hotbar(1), ring[7]].map((place) => at(ann, place)), [null, '2 chest', null]);
  });

  it('shares a chest with a Java player, until it is broken', async (t) => {
    const [ann, bob] = await meet(t, server);
    const pos = await bob.setBlock(ann.beside(1, 0, 2), 'chest');
    await ann.give('dirt', 10);
    const window = await openWindow(bob, pos);
    await open(ann, pos);
    await accept(ann, [move(ann, 10, hotbar(0), ['container', 26])]);
    await bob.until(() => window.slots[26]?.count === 10);
    const tooLate = move(ann, 10, ['container', 26], CURSOR);
    await clickRightly(bob, 'pick', 26, { button: 1, slots: { 26: stack('dirt', 5) }, cursor: stack('dirt', 5) });
    await ann.until(() => at(ann, ['container', 26]) === '5 dirt');
    await reject(ann, [tooLate]);
    await reject(ann, [move(ann, 1, ['container', 26], ['container', 27, 0])]);
    await accept(ann, [move(ann, 5, ['container', 26], CURSOR)]);
    await bob.until(() => !window.slots[26]);

    await bob.setBlock(pos, 'air');
    await ann.until(() => !ann.view.inventory.open && ann.view.inventory.count('dirt') === 5);
    await ann.sync();
    await ann.openInventory();
  });

  it('follows a chain of unanswered requests, which fails from its first bad link', async (t) => {
    const ann = await join(t);
    await ann.give('dirt', 10);
    const requests = [ann.newRequest([move(ann, 10, hotbar(0), CURSOR)])];
    const add = (count, from, link, to) => requests.push(ann.newRequest([move(ann, count, [...from, requests[link].request_id], to)]));
    add(6, CURSOR, 0, hotbar(1));
    add(2, hotbar(1), 1, hotbar(2));
    add(5, CURSOR, 1, hotbar(3));
    add(1, hotbar(3), 3, hotbar(4));
    ann.send('item_stack_request', { requests });
    await ann.sync();
    const answers = requests.map(({ request_id: id }) => ann.view.inventory.responses.get(id).status);
    assert.deepEqual(answers, ['ok', 'ok', 'ok', 'error', 'error']);
    assert.deepEqual([CURSOR, hotbar(1), hotbar(2), hotbar(3)].map((place) => at(ann, place)), ['4 dirt', '4 dirt', '2 dirt', null]);
  });

  it('takes the id that a stack had before the server changed it', async (t) => {
    const ann = await join(t);
    await ann.give('dirt', 10);
    const inFlight = move(ann, 5, hotbar(0), CURSOR);
    await ann.use(ann.beside(2, -1, 0));
    await ann.give('dirt', 3);
    assert.notEqual(ann.view.inventory.held.id, inFlight.source.stack_id);
    await accept(ann, [inFlight]);
    assert.equal(at(ann, hotbar(0)), '7 dirt');
    await reject(ann, [inFlight]);
  });

  it('answers a request that comes inside a frame', async (t) => {
    const ann = await join(t);
    await ann.give('dirt', 2);
    const request = ann.newRequest([move(ann, 1, hotbar(0), hotbar(1))]);
    await ann.play({ request });
    assert.equal((await ann.response(request)).status, 'ok');
  });

  it('rejects bad requests and keeps the player, but drops one that is malformed', async (t) => {
    const ann = await join(t);
    await ann.give('dirt', 10);
    for (const actions of [
      [move(ann, 1, ['hotbar', 0, 12345], CURSOR)],
      [move(ann, 1, ['hotbar', 0, -99], CURSOR)],
      [move(ann, 1, hotbar(0), ['inventory', 36, 0])],
      [move(ann, 1, hotbar(0), ['anvil_input', 1, 0])],
      [move(ann, 1, hotbar(0), ['container', 0, 0])],
      [move(ann, 5, hotbar(0), CURSOR), move(ann, 6, hotbar(0), hotbar(1))],
      [act('beacon_payment', { primary_effect: 1, secondary_effect: 300 })],
      [act('craft_loom_request', { pattern: 'bo', times_crafted: 1 }), act('lab_table_combine')],
      [act('craft_grindstone_request', { recipe_network_id: 1, times_crafted: 1, cost: 0 })],
      [act('optional', { recipe_network_id: 1, filtered_string_index: 0 }), act('craft_reserved', { reserved_id: 'a', times_crafted: 1 })],
    ]) await reject(ann, actions);
    ann.closeWindow();
    await ann.sync();

    ann.send('item_stack_request', { requests: Array(129).fill({ request_id: -1, actions: [], custom_names: [], cause: -1 }) });
    await ann.dropped();
  });
});
