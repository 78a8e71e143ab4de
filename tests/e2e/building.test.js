// The states that placing gives, and what neighbours do about it. Every chunk is a shard here.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { sharedServer } = require('./support/server');

const YAW = { south: 0, west: 90, north: 180, east: -90 };
const BLANK = ['', '', '', ''];

/** The player looks south at a stone block and clicks its north face, or the ground before it. */
const PLACEMENTS = [
  { item: 'oak_stairs', on: 'ground', state: { facing: 'south', half: 'bottom', shape: 'straight' } },
  { item: 'oak_stairs', height: 0.8, state: { facing: 'south', half: 'top' } },
  { item: 'stone_slab', height: 0.2, state: { type: 'bottom' } },
  { item: 'stone_slab', height: 0.8, state: { type: 'top' } },
  { item: 'oak_log', on: 'ground', state: { axis: 'y' } },
  { item: 'oak_log', state: { axis: 'z' } },
  { item: 'oak_trapdoor', height: 0.8, state: { facing: 'north', half: 'top', open: false } },
  { item: 'oak_fence', state: { south: true, north: false } },
  { item: 'glass_pane', state: { south: true, east: false } },
  { item: 'cobblestone_wall', state: { south: 'low', west: 'none', up: true } },
  { item: 'torch', on: 'ground', state: {} },
  { item: 'torch', block: 'wall_torch', state: { facing: 'north' } },
  { item: 'oak_sign', on: 'ground', state: { rotation: '8' } },
  { item: 'oak_sign', block: 'oak_wall_sign', state: { facing: 'north' } },
  { item: 'oak_stairs', into: 'water', state: { waterlogged: true } },
];

const below = (pos) => pos.offset(0, -1, 0);
const signAt = (player, pos) => player.view.world.chunkAt(pos)?.signAt(pos);

function write(player, location, isFrontText, [text1, text2, text3, text4]) {
  player.send('update_sign', { location, isFrontText, text1, text2, text3, text4 });
  return player.sync();
}

describe('building', { concurrency: true }, () => {
  const server = sharedServer({ 'shard-size': 1 });

  it('gives each family its state', async (t) => {
    const [ann] = await server.gather(t, [0, -3]);
    const [wall, pos] = [await ann.setBlock(ann.beside(0, 0, 3), 'stone'), ann.beside(0, 0, 2)];
    for (const { item, block = item, on, height, into = 'air', state } of PLACEMENTS) {
      await Promise.all([ann.equip(item), ann.setBlock(pos, into)]);
      await (on === 'ground' ? ann.use(below(pos), 'up', 1) : ann.use(wall, 'north', height));
      await ann.seeState(pos, block, state);
    }
  });

  it('doubles a slab, and leaves the water of a waterlogged one behind', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const [dry, wet] = [ann.beside(2, 0, 0), await ann.setBlock(ann.beside(-2, 0, 0), 'water')];
    await ann.give('stone_slab', 3);
    await ann.use(below(dry), 'up', 1);
    await ann.use(dry);
    await ann.seeState(dry, 'stone_slab', { type: 'double' });
    await ann.use(below(wet), 'up', 1);
    await ann.seeState(wet, 'stone_slab', { waterlogged: true });
    await ann.setMode('creative');
    ann.startDigging(wet);
    await ann.seeBlock(wet, 'water');
  });

  it('lays a bed across a border, and breaks it as one', async (t) => {
    const [ann, bob] = await server.gather(t, [-4, 0], [4, 0]);
    const [foot, head] = [ann.beside(3, 0, 0), ann.beside(4, 0, 0)];
    await ann.turn(YAW.east);
    await ann.give('red_bed');
    await ann.use(below(foot));
    await bob.seeState(foot, 'red_bed', { part: 'foot', facing: 'east' });
    await bob.seeState(head, 'red_bed', { part: 'head', facing: 'east' });
    await ann.dig(foot, 6);
    await Promise.all([bob.seeBlock(foot, 'air'), bob.seeBlock(head, 'air'), bob.seeLying('red_bed', 1)]);
    await bob.serverTicks(3);
    assert.equal(bob.lying('red_bed'), 1);
  });

  it('refuses a bed whose head is blocked beyond the border, and takes no item', async (t) => {
    const [ann] = await server.gather(t, [-4, 0]);
    await ann.setBlock(ann.beside(4, 0, 0), 'stone');
    await ann.turn(YAW.east);
    await ann.give('red_bed');
    await ann.use(ann.beside(3, -1, 0));
    assert.deepEqual([ann.view.world.blockAt(ann.beside(3, 0, 0)), ann.view.inventory.count('red_bed')], ['air', 1]);
  });

  it('pairs doors across a border, opens both halves, and breaks them as one', async (t) => {
    const [ann, bob] = await server.gather(t, [0, -4], [0, 4]);
    const [first, second] = [ann.beside(0, 0, 4), ann.beside(-1, 0, 4)];
    const seeDoor = (pos, state) => Promise.all(['lower', 'upper'].map((half, dy) => bob.seeState(pos.offset(0, dy, 0), 'oak_door', { half, ...state })));
    await ann.give('oak_door', 2);
    for (const pos of [first, second]) await ann.use(below(pos));
    await seeDoor(first, { facing: 'south', hinge: 'left', open: false });
    await seeDoor(second, { hinge: 'right' });
    await bob.use(first.offset(0, 1, 0), 'south');
    await seeDoor(first, { open: true });

    await bob.give('diamond_axe[enchantments={efficiency:10}]');
    await bob.acknowledged(bob.startDigging(first.offset(0, 1, 0)));
    await Promise.all([ann.seeBlock(first, 'air'), ann.seeLying('oak_door', 1)]);
    await ann.serverTicks(3);
    assert.equal(ann.lying('oak_door'), 1);
  });

  it('pops a torch whose support goes beyond the border', async (t) => {
    const [ann] = await server.gather(t, [0, -4]);
    const support = await ann.setBlock(ann.beside(0, 0, 4), 'dirt');
    const torch = support.offset(-1, 0, 0);
    await ann.give('torch');
    await ann.use(support, 'west');
    await ann.seeState(torch, 'wall_torch', { facing: 'west' });
    await ann.dig(support, 15);
    await Promise.all([ann.seeBlock(torch, 'air'), ann.seeLying('torch', 1)]);
  });

  it('connects fences and bends stairs across a border, and undoes both', async (t) => {
    const [ann] = await server.gather(t, [0, -3]);
    const [east, west] = [ann.beside(0, 0, 3), ann.beside(-1, 0, 3)];
    await ann.give('oak_fence', 2);
    for (const pos of [east, west]) await ann.use(below(pos));
    await ann.seeState(east, 'oak_fence', { west: true });
    await ann.seeState(west, 'oak_fence', { east: true });
    await ann.setBlock(west, 'air');
    await ann.seeState(east, 'oak_fence', { west: false });

    await Promise.all([ann.setBlock(east, 'air'), ann.equip('oak_stairs', 2), ann.turn(YAW.west)]);
    await ann.use(below(east), 'up', 1);
    await ann.turn(YAW.south);
    await ann.use(below(west), 'up', 1);
    await ann.seeState(east, 'oak_stairs', { facing: 'west', shape: 'outer_left' });
    await ann.setBlock(west, 'air');
    await ann.seeState(east, 'oak_stairs', { shape: 'straight' });
  });

  it('lets both sides of a sign be written, for those present and those who come later', async (t) => {
    const [ann, bob] = await server.gather(t, [0, -3], [0, 3]);
    const pos = ann.beside(0, 0, 3);
    const text = { front: ['Mine', '', '{"text":"ü"}', 'end'], back: ['Back', '', '', ''] };
    await ann.give('oak_sign');
    await ann.use(below(pos));
    assert.equal((await ann.receive('open_sign_entity')).isFrontText, true);
    await write(ann, pos, true, text.front);
    await bob.until(() => signAt(bob, pos)?.front[0]);
    assert.deepEqual(signAt(bob, pos), { ...text, back: BLANK });

    await write(bob, pos, true, ['Not invited', '', '', '']);
    await bob.use(pos, 'south');
    assert.equal((await bob.receive('open_sign_entity')).isFrontText, false);
    await write(bob, pos, false, text.back);
    const cat = await server.join(t, { at: bob.position.offset(2, 0, 0) });
    for (const player of [ann, cat]) assert.deepEqual(await player.until(() => signAt(player, pos)?.back[0] && signAt(player, pos)), text);
  });

  it('places nothing solid inside a player beyond the border, unless it is a spectator', async (t) => {
    const [ann, bob] = await server.gather(t, [2, 0], [-1, 0]);
    const pos = bob.beside(0, 0, 0);
    for (const [item, result] of [['oak_fence', 'air'], ['stone_slab', 'air'], ['torch', 'torch']]) {
      await ann.equip(item);
      await ann.use(below(pos));
      assert.deepEqual([ann.view.world.blockAt(pos), ann.view.inventory.count(item)], [result, result === 'air' ? 1 : 0]);
    }
    await Promise.all([ann.setBlock(pos, 'air'), ann.equip('stone'), bob.setMode('spectator')]);
    await ann.use(below(pos));
    await bob.seeBlock(pos, 'stone');
  });
});
