// Chests, barrels and the crafting table.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { stack, sendClick, click, clickRightly, settle, openWindow, closeWindow } = require('./support/screens');
const { sharedServer } = require('./support/server');

const RESULT = 0;
const MAIN_SLOTS = 27;

/** The window's number for the first slot of the hotbar. */
const handSlot = (window) => window.slots.length + MAIN_SLOTS;
const soundsOf = (player) => player.view.world.sounds.map(({ name }) => name);
const closed = (player) => player.until(() => !player.view.inventory.window, { what: `the window of ${player.name} to close` });

/** Gives a stack, opens a container, and moves the stack into a slot of it. */
async function store(player, pos, held, slot = 0) {
  await player.give(held.name, held.count);
  const window = await openWindow(player, pos);
  await clickRightly(player, 'swap', slot, { slots: { [slot]: held, [handSlot(window)]: null } });
  return window;
}

describe('containers', { concurrency: true }, () => {
  const server = sharedServer({ 'shard-size': 1 });

  for (const block of ['chest', 'barrel']) {
    it(`share a ${block} between two viewers, and keep its contents`, async (t) => {
      const [ann, bob] = await server.gather(t, [2, 0], [-2, -1]);
      const pos = await ann.setBlock(ann.beside(-2, 0, 0), block);
      const window = await openWindow(bob, pos);
      assert.deepEqual([window.menu, window.title], ['generic_9x3', `container.${block}`]);
      await store(ann, pos, stack('dirt', 10), 4);
      await bob.until(() => window.slots[4]?.count === 10);
      await clickRightly(bob, 'pick', 4, { button: 1, slots: { 4: stack('dirt', 5) }, cursor: stack('dirt', 5) });
      await ann.until(() => ann.view.inventory.at(4).count === 5);

      await closeWindow(bob);
      assert.deepEqual([bob.view.inventory.count('dirt'), bob.view.inventory.cursor], [5, null]);
      assert.deepEqual(soundsOf(bob), [`block.${block}.open`]);
      await closeWindow(ann);
      await bob.until(() => soundsOf(bob).at(-1) === `block.${block}.close`);
      if (block === 'chest') assert.deepEqual(bob.view.world.lids.map(({ open }) => open), [true, false]);
      assert.deepEqual((await openWindow(bob, pos)).slots[4], stack('dirt', 5));
      if (block === 'barrel') await ann.seeState(pos, 'barrel', { open: true });
    });
  }

  it('join two chests across a border, and spill only the half that is broken', async (t) => {
    const [ann, bob] = await server.gather(t, [0, -4], [0, 4]);
    const [east, west] = [ann.beside(0, 0, 4), ann.beside(-1, 0, 4)];
    await ann.give('chest', 2);
    for (const pos of [east, west]) await ann.use(pos.offset(0, -1, 0));
    await bob.seeState(east, 'chest', { facing: 'north', type: 'right' });
    await bob.seeState(west, 'chest', { facing: 'north', type: 'left' });

    const window = await store(ann, east, stack('dirt', 3), 53);
    assert.deepEqual([window.menu, window.title], ['generic_9x6', 'container.chestDouble']);
    await store(bob, west, stack('sand', 2), 0);
    await ann.until(() => window.slots[0]);
    assert.deepEqual(bob.view.inventory.window.slots, window.slots);

    await ann.setBlock(west, 'air');
    await Promise.all([closed(ann), closed(bob), ann.seeLying('dirt', 3), bob.seeState(east, 'chest', { type: 'single' })]);
    assert.deepEqual((await openWindow(bob, east)).slots.filter(Boolean), [stack('sand', 2)]);
  });

  it('give a stack that two grab at once to one of them', async (t) => {
    const players = await server.gather(t, [2, 0], [-2, -1]);
    const [ann, bob] = players;
    const pos = await ann.setBlock(ann.beside(-2, 0, 0), 'chest');
    await store(ann, pos, stack('diamond', 7));
    await openWindow(bob, pos);
    for (const player of players) sendClick(player, 'pick', 0, { slots: { 0: null }, cursor: stack('diamond', 7) });
    await Promise.all(players.map(settle));
    assert.deepEqual(players.map(({ view }) => view.inventory.cursor).filter(Boolean), [stack('diamond', 7)]);
  });

  it('close and spill when another player breaks them, and the cursor is kept', async (t) => {
    const [ann, bob] = await server.gather(t, [4, 0], [-4, 0]);
    const pos = await ann.setBlock(ann.beside(-4, 0, 0), 'chest');
    await store(ann, pos, stack('dirt', 10));
    await clickRightly(ann, 'pick', 0, { button: 1, slots: { 0: stack('dirt', 5) }, cursor: stack('dirt', 5) });
    await bob.give('diamond_axe[enchantments={efficiency:10}]');
    bob.startDigging(pos);
    await Promise.all([closed(ann), bob.seeLying('dirt', 5), bob.seeLying('chest', 1)]);
    await ann.sync();
    assert.deepEqual([ann.view.inventory.count('dirt'), ann.view.inventory.cursor], [5, null]);
  });

  it('close for a viewer who is taken away', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await openWindow(ann, await ann.setBlock(ann.beside(2, 0, 0), 'chest'));
    await ann.teleport(ann.position.offset(-12, 0, 0));
    await closed(ann);
  });

  it('close their lid when the viewer quits, and the cursor is neither lost nor doubled', async (t) => {
    const [ann, bob] = await server.gather(t, [2, 0], [-3, 0]);
    const pos = await ann.setBlock(ann.beside(-2, 0, 0), 'chest');
    await store(ann, pos, stack('dirt', 10));
    await clickRightly(ann, 'pick', 0, { slots: { 0: null }, cursor: stack('dirt', 10) });
    ann.close();
    await bob.until(() => bob.view.world.lids.at(-1)?.open === false && !bob.entityOf(ann));
    assert.deepEqual((await openWindow(bob, pos)).slots.filter(Boolean), []);
    const again = await server.join(t, { name: ann.name });
    assert.equal(again.view.inventory.count('dirt') + bob.lying('dirt'), 10);
  });

  it('craft at a table, which gives back what is left on it', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const { inventory } = ann.view;
    await ann.give('cobblestone', 17);
    const window = await openWindow(ann, await ann.setBlock(ann.beside(2, 0, 0), 'crafting_table'));
    assert.equal(window.menu, 'crafting');
    await click(ann, 'pick', handSlot(window));
    const ring = [1, 2, 3, 4, 6, 7, 8, 9];
    for (const slot of [...ring, ...ring, 1]) sendClick(ann, 'pick', slot, { button: 1 });
    await settle(ann);
    assert.deepEqual(inventory.at(RESULT), stack('furnace'));
    await click(ann, 'quickMove', RESULT);
    assert.deepEqual(window.slots.filter(Boolean), [stack('cobblestone')]);
    await closeWindow(ann);
    assert.deepEqual([inventory.count('furnace'), inventory.count('cobblestone')], [2, 1]);
  });
});
