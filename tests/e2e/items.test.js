// What changes the speed of digging, drops, and the player's own inventory.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const nbt = require('prismarine-nbt');
const { Vec3 } = require('vec3');
const { FLAT_SURFACE } = require('./support/game');
const { OUTSIDE, stack, click, clickRightly, closeWindow, setCreativeSlot, settle } = require('./support/screens');
const { sharedServer } = require('./support/server');
const { HOTBAR_START: HAND, MAIN_START, OFF_HAND_SLOT } = require('./support/strict/inventory');
const { plainText } = require('./support/strict/text');
const { varint } = require('./support/wire');

const [RESULT, GRID, HEAD] = [0, 1, 5];
const OFF_HAND_KEY = 40;
const DRAG = { start: 0, add: 1, end: 2 };

const attribute = (player, name) => player.view.entities.own.attributes[name]?.value;
const resting = (player, name) => player.until(() => player.drops(name).find(({ onGround }) => onGround), { what: `${name} to come to rest` });

/** Whether the server accepts a dig of that many of the client's ticks. They are sent at once, so that the count is exact. */
async function digs(player, block, ticks, midway = () => {}) {
  const target = await player.setBlock(player.beside(-2, 0, 0), block);
  let sequence;
  player.burst(() => {
    player.startDigging(target);
    player.endTick();
    midway();
    for (let tick = 1; tick < ticks; tick++) player.endTick();
    sequence = player.finishDigging(target);
  });
  await player.acknowledged(sequence);
  return player.view.world.blockAt(target) === 'air';
}

describe('dig speed', { concurrency: true }, () => {
  const server = sharedServer({ 'shard-size': 1 });

  it('follows Haste', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    assert.equal(await digs(ann, 'dirt', 8), false);
    await ann.giveEffect('haste', 4);
    assert.deepEqual(ann.view.entities.own.effects, { Haste: { amplifier: 4, duration: -1 } });
    assert.equal(await digs(ann, 'dirt', 8), true);
  });

  it('follows Mining Fatigue', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await ann.giveEffect('mining_fatigue');
    assert.equal(await digs(ann, 'dirt', 15), false);
    assert.equal(await digs(ann, 'dirt', 50), true);
  });

  it('follows a change of tool in the middle of a dig', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await ann.give('wooden_pickaxe');
    assert.equal(await digs(ann, 'stone', 23, () => ann.select(1)), false);
    assert.equal(await digs(ann, 'stone', 24, () => ann.select(0)), true);
  });

  it('tells the client of Aqua Affinity while the helmet is worn', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await ann.give('iron_helmet[enchantments={aqua_affinity:1}]');
    await click(ann, 'quickMove', HAND);
    assert.equal(attribute(ann, 'submerged_mining_speed'), 1);
    await click(ann, 'quickMove', HEAD);
    assert.equal(attribute(ann, 'submerged_mining_speed'), Math.fround(0.2));
  });

  it('tells the client of the longer reach in creative', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await ann.setMode('creative');
    assert.equal(attribute(ann, 'player.block_interaction_range'), 5);
    await ann.setMode('survival');
    assert.equal(attribute(ann, 'player.block_interaction_range'), 4.5);
  });
});

describe('drops', { concurrency: true }, () => {
  const server = sharedServer({ 'shard-size': 1 });
  const direct = sharedServer({ drops: 'inventory' });

  it('fall, are shown to a latecomer, and are picked up in sight of others', async (t) => {
    const [ann] = await server.gather(t, [4, 0]);
    await ann.dig(await ann.setBlock(ann.beside(-4, 3, 0), 'dirt'), 15);
    const drop = await resting(ann, 'dirt');
    assert.equal(drop.position.y, FLAT_SURFACE);
    const bob = await server.join(t, { at: ann.position.offset(3, 0, 0) });
    await Promise.all([bob.see(ann), bob.seeLying('dirt', 1)]);
    assert.deepEqual(bob.drops()[0].position, drop.position);

    await ann.teleport(new Vec3(drop.position.x, FLAT_SURFACE, drop.position.z));
    await ann.until(() => ann.view.inventory.count('dirt') === 1);
    for (const { view: { entities } } of [ann, bob]) {
      await ann.until(() => !entities.byId.has(drop.id));
      assert.deepEqual(entities.pickups, [{ name: 'dirt', count: 1, collector: ann.id }]);
    }
  });

  it('come from the drop keys, cross a border, and merge', async (t) => {
    const [ann, bob] = await server.gather(t, [0, -1], [6, 0]);
    await ann.give('stone', 10);
    ann.dropHeld();
    await bob.seeLying('stone', 1);
    assert.deepEqual(await ann.until(() => ann.view.inventory.held.count < 10 && ann.view.inventory.held), stack('stone', 9));
    ann.dropHeld({ all: true });
    await bob.until(() => bob.drops().length === 1 && bob.lying('stone') === 10);
    assert.ok((await resting(bob, 'stone')).position.z > ann.position.z + 1);
    await ann.sync();
    assert.equal(ann.view.inventory.held, null);
  });

  it('depend on the tool and on Silk Touch', async (t) => {
    const [ann] = await direct.gather(t, [0, 0]);
    const cases = [['diamond_pickaxe', '', 'stone', 'cobblestone'], ['diamond_pickaxe', ',silk_touch:1', 'stone', 'stone'], ['wooden_pickaxe', '', 'iron_ore']];
    for (const [tool, more, block, loot] of cases) {
      await ann.equip(`${tool}[enchantments={efficiency:20${more}}]`);
      await ann.acknowledged(ann.startDigging(await ann.setBlock(ann.beside(-2, 0, 0), block)));
      await ann.sync();
      assert.equal(ann.view.world.blockAt(ann.beside(-2, 0, 0)), 'air');
      assert.deepEqual(ann.view.inventory.slots.filter(Boolean).slice(1), loot ? [stack(loot)] : []);
    }
    assert.deepEqual(ann.drops(), []);
  });

  it('grow with Fortune', async (t) => {
    const [ann] = await direct.gather(t, [0, 0]);
    await ann.give('diamond_pickaxe[enchantments={efficiency:10,fortune:30}]');
    const ores = await Promise.all([-2, -1, 0, 1, 2].flatMap((dz) => [0, 1].map((dy) => ann.setBlock(ann.beside(-2, dy, dz), 'coal_ore'))));
    for (const ore of ores) await ann.acknowledged(ann.startDigging(ore));
    await ann.sync();
    assert.ok(ann.view.inventory.count('coal') > ores.length);
  });

  it('fall to the ground when the inventory is full, and are picked up as far as they fit', async (t) => {
    const [ann] = await direct.gather(t, [0, 0]);
    await ann.give('diamond_shovel[enchantments={efficiency:5}]');
    await ann.give('stone', 34 * 64);
    await ann.give('clay_ball', 63);
    await ann.acknowledged(ann.startDigging(await ann.setBlock(ann.beside(-4, 0, 0), 'clay')));
    await ann.seeLying('clay_ball', 3);
    assert.equal(ann.view.inventory.count('clay_ball'), 64);

    const { position } = await resting(ann, 'clay_ball');
    direct.command(`clear ${ann.name} clay_ball 2`);
    await ann.teleport(position);
    await ann.seeLying('clay_ball', 1);
    await ann.sync();
    assert.equal(ann.view.inventory.count('clay_ball'), 64);
  });
});

describe('the inventory', { concurrency: true }, () => {
  const server = sharedServer();

  it('holds a name, lore and custom data through a move', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await ann.give('stick[custom_name={text:"Wand",color:"red"},lore=["one","two"],custom_data={rank:3,owner:"ann"}]');
    await click(ann, 'quickMove', HAND);
    const wand = ann.view.inventory.slots[MAIN_START];
    assert.equal(plainText(nbt.simplify(wand.custom_name)), 'Wand');
    assert.deepEqual(wand.lore.map((line) => plainText(nbt.simplify(line))), ['one', 'two']);
    assert.deepEqual(nbt.simplify(wand.custom_data), { rank: 3, owner: 'ann' });
  });

  it('agrees in silence with a right prediction in every click mode', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const dirt = (count) => stack('dirt', count);
    await ann.setMode('creative');
    await ann.give('dirt', 20);
    await clickRightly(ann, 'pick', HAND, { button: 1, slots: { [HAND]: dirt(10) }, cursor: dirt(10) });
    await clickRightly(ann, 'drag', OUTSIDE, { button: DRAG.start });
    for (const slot of [10, 11, 12]) await clickRightly(ann, 'drag', slot, { button: DRAG.add });
    await clickRightly(ann, 'drag', OUTSIDE, { button: DRAG.end, slots: { 10: dirt(3), 11: dirt(3), 12: dirt(3) }, cursor: dirt(1) });
    await clickRightly(ann, 'collect', 20, { slots: { 10: null, 11: null, 12: null, [HAND]: null }, cursor: dirt(20) });
    await clickRightly(ann, 'pick', 20, { slots: { 20: dirt(20) }, cursor: null });
    await clickRightly(ann, 'throw', 20, { slots: { 20: dirt(19) } });
    await clickRightly(ann, 'quickMove', 20, { slots: { 20: null, [HAND]: dirt(19) } });
    await clickRightly(ann, 'swap', HAND, { button: OFF_HAND_KEY, slots: { [HAND]: null, [OFF_HAND_SLOT]: dirt(19) } });
    await clickRightly(ann, 'clone', OFF_HAND_SLOT, { button: 2, cursor: dirt(64) });
    await clickRightly(ann, 'pick', OUTSIDE, { cursor: null });
    await ann.seeLying('dirt', 65);
  });

  it('corrects a wrong, an incomplete and a stale prediction', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const { inventory } = ann.view;
    await ann.give('dirt', 20);
    await click(ann, 'pick', HAND, { slots: { [HAND]: null, 9: stack('diamond') }, cursor: stack('dirt', 64) });
    assert.deepEqual([inventory.cursor, inventory.count('diamond')], [stack('dirt', 20), 0]);
    await click(ann, 'pick', 10, { cursor: null });
    assert.deepEqual(inventory.at(10), stack('dirt', 20));
    const corrections = await click(ann, 'pick', 10, { slots: { 10: null }, cursor: stack('dirt', 20), stateId: inventory.stateId - 1 });
    assert.deepEqual(corrections.map(({ name }) => name), ['window_items']);
    assert.deepEqual([inventory.cursor, inventory.count('dirt')], [stack('dirt', 20), 0]);
  });

  it('crafts in its grid, and gives back the grid and the cursor on closing', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const { inventory } = ann.view;
    await ann.give('oak_log', 3);
    await click(ann, 'swap', GRID, { slots: { [HAND]: null, [GRID]: stack('oak_log', 3) } });
    assert.deepEqual(inventory.at(RESULT), stack('oak_planks', 4));
    await click(ann, 'pick', RESULT, { slots: { [RESULT]: null, [GRID]: stack('oak_log', 2) }, cursor: stack('oak_planks', 4) });
    assert.deepEqual(inventory.at(RESULT), stack('oak_planks', 4));
    await closeWindow(ann);
    assert.deepEqual(inventory.slots.slice(0, HAND).filter(Boolean), []);
    assert.deepEqual([inventory.count('oak_log'), inventory.count('oak_planks'), inventory.cursor], [2, 4, null]);
  });

  it('shows others the armour and the off hand', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [3, 0]);
    await ann.give('iron_helmet');
    await ann.give('torch');
    await click(ann, 'quickMove', HAND);
    await click(ann, 'swap', HAND + 1, { button: OFF_HAND_KEY });
    const { equipment } = await bob.see(ann);
    await bob.until(() => equipment.head?.name === 'iron_helmet' && equipment.offHand?.name === 'torch');
  });

  it('picks a block that it has, or any in creative', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const { inventory } = ann.view;
    const position = await ann.setBlock(ann.beside(2, 0, 0), 'gold_block');
    const pick = () => {
      ann.send('pick_item_from_block', { position, includeData: false });
      return settle(ann);
    };
    await ann.give('dirt');
    await pick();
    assert.equal(inventory.count('gold_block'), 0);
    await ann.setMode('creative');
    await pick();
    assert.deepEqual([inventory.selected, inventory.held], [1, stack('gold_block')]);
    await ann.setMode('survival');
    ann.select(0);
    await pick();
    assert.deepEqual([inventory.selected, inventory.count('gold_block')], [1, 1]);
  });

  it('takes creative stacks within bounds, and none in survival', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const { inventory } = ann.view;
    await setCreativeSlot(ann, HAND, stack('diamond', 5));
    await setCreativeSlot(ann, -1, stack('diamond', 5));
    assert.equal(inventory.held, null);

    await ann.setMode('creative');
    await setCreativeSlot(ann, HAND, stack('iron_pickaxe'), { damage: varint(7) });
    assert.deepEqual(inventory.held, { ...stack('iron_pickaxe'), damage: 7 });
    await setCreativeSlot(ann, HAND, stack('ender_pearl', 99));
    assert.deepEqual(inventory.held, stack('ender_pearl', 16));
    const longName = Buffer.concat([Buffer.of(8, 0x10, 0), Buffer.alloc(0x1000, 'a')]);
    await setCreativeSlot(ann, HAND, stack('stick'), { custom_name: longName });
    assert.deepEqual(inventory.held, stack('stick'));
    await setCreativeSlot(ann, -1, stack('emerald', 2));
    await ann.seeLying('emerald', 2);
    assert.equal(ann.lying('diamond'), 0);
  });
});
