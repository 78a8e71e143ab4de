// Digging, wear and placing.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { joinBot } = require('./support/bots');
const { TICK_MS, data, stateOf } = require('./support/game');
const { coordinates } = require('./support/player');
const { sharedServer } = require('./support/server');
const { times } = require('./support/wait');

const MAIN_HAND_BROKE = 47;

/** How many ticks the game takes over each dig. */
const DIGS = [
  { block: 'dirt', ticks: 15 },
  { block: 'oak_log', tool: 'wooden_axe', ticks: 30 },
  { block: 'oak_log', tool: 'diamond_pickaxe', ticks: 60 },
  { block: 'stone', tool: 'wooden_pickaxe', ticks: 23 },
  { block: 'iron_ore', tool: 'stone_pickaxe', ticks: 23 },
  { block: 'iron_ore', tool: 'wooden_pickaxe', ticks: 150 },
  { block: 'obsidian', tool: 'diamond_pickaxe[enchantments={efficiency:5}]', ticks: 45 },
  { block: 'dirt', ticks: 75, posture: 'under water', assume: (player) => player.setBlock(player.beside(0, 1, 0), 'water') },
  { block: 'dirt', ticks: 75, posture: 'off the ground', assume: hangOnLadder },
];

async function hangOnLadder(player) {
  await player.setBlock(player.beside(0, 0, 1), 'stone');
  await player.setBlock(player.beside(0, 0, 0), 'ladder[facing=north]');
  player.position = player.position.offset(0, 0.1, 0);
  await player.ticks(1);
  await player.sync();
}

/** Sends a whole dig at once, with the ticks that the client claims to have run. Returns the last sequence. */
function digInBurst(player, target, ticks) {
  let sequence;
  player.burst(() => {
    player.startDigging(target);
    times(ticks, () => player.endTick());
    sequence = player.finishDigging(target);
  });
  return sequence;
}

/** Waits for the verdict on a sequence, and asserts that the block's state was sent before the acknowledgement. */
async function assertVerdict(player, mark, sequence, target, block) {
  await player.acknowledged(sequence);
  const packets = player.view.packets.slice(mark);
  const verdict = packets.findIndex(({ name, data: fields }) => name === 'acknowledge_player_digging' && fields.sequenceId >= sequence);
  const updates = packets.slice(0, verdict).filter(({ name, data: fields }) => name === 'block_change' && target.equals(fields.location));
  assert.equal(updates.at(-1)?.data.type, stateOf(block), `${block} is sent before the acknowledgement`);
  assert.equal(player.view.world.blockAt(target), block);
}

const stagesSeen = (viewer, digger) => viewer.received('block_break_animation')
  .filter(({ entityId }) => entityId === digger.id).map(({ destroyStage }) => destroyStage);
const crackOf = (viewer, digger) => viewer.view.world.cracks.get(digger.id);

describe('mining', { concurrency: 10 }, () => {
  const server = sharedServer({ 'view-distance': 5, 'workers': 2 });
  const join = (t, at = server.newSite(), viewDistance = 2) => server.join(t, { at, settings: { viewDistance } });

  /** A player with a tool in hand, and a block beside it that belongs to another shard. */
  async function digger(t, block, tool) {
    const player = await join(t);
    if (tool) await player.give(tool);
    return [player, await player.setBlock(player.beside(-2, 0, 0), block)];
  }

  async function viewerOf(t, target, dz, viewDistance) {
    const viewer = await join(t, target.offset(0.5, 0, dz + 0.5), viewDistance);
    await viewer.until(() => viewer.view.world.chunkAt(target));
    return viewer;
  }

  for (const { block, tool, ticks, posture = 'on the ground', assume } of DIGS) {
    it(`takes ${ticks} ticks over ${block} with ${tool ?? 'a hand'}, ${posture}`, async (t) => {
      const [ann, target] = await digger(t, block, tool);
      await assume?.(ann);
      await assertVerdict(ann, ann.mark(), digInBurst(ann, target, Math.floor(0.7 * ticks) - 2), target, block);

      const start = performance.now();
      await ann.sync();
      await assertVerdict(ann, ann.mark(), digInBurst(ann, target, Math.ceil(0.7 * ticks)), target, 'air');
      assert.ok(performance.now() - start >= 0.6 * ticks * TICK_MS, 'a dig that came in a burst is held until its time has passed');
    });
  }

  it('tells the client of Efficiency', async (t) => {
    const [ann] = await digger(t, 'stone', 'diamond_pickaxe[enchantments={efficiency:3}]');
    const efficiency = () => {
      const { value, modifiers } = ann.view.entities.own.attributes.mining_efficiency ?? { modifiers: [] };
      return modifiers.reduce((sum, { amount }) => sum + amount, value);
    };
    await ann.until(() => efficiency() === 10);
    ann.select(1);
    await ann.until(() => efficiency() === 0);
  });

  it('goes by its own ticks for a client that reports none: too early at 40%, accepted at 70%', async (t) => {
    const [ann, target] = await digger(t, 'stone');
    const viewer = await viewerOf(t, target, 3);
    ann.habits.withholds = ['tick_end'];
    for (const [stage, outcome] of [[4, 'stone'], [7, 'air']]) {
      ann.startDigging(target);
      await viewer.until(() => crackOf(viewer, ann)?.stage >= stage);
      await assertVerdict(ann, ann.mark(), ann.finishDigging(target), target, outcome);
      await viewer.until(() => !crackOf(viewer, ann));
    }
  });

  it('lets nobody out-mine an honest player by more than 5% in ten seconds', async (t) => {
    const ann = await join(t);
    await ann.give('iron_pickaxe');
    const honestTicks = 8;
    const wall = times(27, (index) => ann.beside(1 + (index % 3), Math.floor(index / 9), (Math.floor(index / 3) % 3) - 1));
    server.command(`fill ${coordinates(wall[0])} ${coordinates(wall.at(-1))} stone`);
    await Promise.all(wall.map((pos) => ann.seeBlock(pos, 'stone')));

    const start = performance.now();
    await ann.sync();
    await ann.acknowledged(wall.map((pos) => digInBurst(ann, pos, honestTicks - 3)).at(-1));
    const elapsedTicks = (performance.now() - start) / TICK_MS;
    assert.deepEqual(wall.map((pos) => ann.view.world.blockAt(pos)), wall.map(() => 'air'));
    assert.ok(wall.length <= 1.05 * (elapsedTicks / honestTicks), `${wall.length} blocks in ${elapsedTicks} ticks`);
  });

  it('loses none of the digs in a lag burst', async (t) => {
    const [ann] = await digger(t, 'stone', 'iron_shovel');
    const row = times(5, (index) => ann.beside(index - 2, -1, 2));
    await ann.acknowledged(row.map((pos) => digInBurst(ann, pos, 3)).at(-1));
    assert.deepEqual(row.map((pos) => ann.view.world.blockAt(pos)), row.map(() => 'air'));
    await ann.until(() => ann.view.inventory.held.damage === row.length);
  });

  it('refuses a finish without a start, after an abort, or for another block', async (t) => {
    const [ann, target] = await digger(t, 'dirt');
    const other = await ann.setBlock(target.offset(0, 0, 1), 'dirt');
    await assertVerdict(ann, ann.mark(), ann.finishDigging(target), target, 'dirt');
    ann.startDigging(target);
    await ann.ticks(16);
    ann.abortDigging(target);
    await assertVerdict(ann, ann.mark(), ann.finishDigging(target), target, 'dirt');
    ann.startDigging(target);
    await ann.ticks(16);
    await assertVerdict(ann, ann.mark(), ann.finishDigging(other), other, 'dirt');
  });

  it('refuses a block that is out of reach, at the start or at the finish', async (t) => {
    const [ann, near] = await digger(t, 'dirt');
    const far = await ann.setBlock(ann.beside(7, 0, 0), 'dirt');
    await assertVerdict(ann, ann.mark(), digInBurst(ann, far, 15), far, 'dirt');
    ann.startDigging(near);
    await ann.walk(5.5, 0);
    await assertVerdict(ann, ann.mark(), ann.finishDigging(near), near, 'dirt');
    await ann.dig(far, 15);
    assert.equal(ann.view.world.blockAt(far), 'air');
  });

  it('reveals nothing about a far-away position', async (t) => {
    const ann = await join(t);
    await ann.give('stone');
    await ann.until(() => ann.view.world.holdsSquare(ann.position, 2));
    const loadedForAnother = (await join(t)).beside(0, -1, 0);
    const mark = ann.mark();
    for (const pos of [loadedForAnother, ann.beside(500_000, -1, 0), { x: -(2 ** 25), y: -2048, z: 2 ** 25 - 1 }, ann.beside(0, 1000, 0)]) {
      ann.startDigging(pos);
      ann.finishDigging(pos);
      await ann.acknowledged(ann.place(pos));
    }
    await ann.serverTicks(3);
    for (const name of ['block_change', 'multi_block_change', 'map_chunk']) assert.deepEqual(ann.received(name, mark), []);
    assert.equal(ann.view.inventory.count('stone'), 1);
  });

  it('never breaks bedrock in survival, nor anything in adventure', async (t) => {
    const [ann, bedrock] = await digger(t, 'bedrock', 'netherite_pickaxe');
    await assertVerdict(ann, ann.mark(), digInBurst(ann, bedrock, 100), bedrock, 'bedrock');
    const stone = await ann.setBlock(bedrock, 'stone');
    await ann.setMode('adventure');
    await assertVerdict(ann, ann.mark(), digInBurst(ann, stone, 20), stone, 'stone');
  });

  it('breaks a block at the start in creative, or when one tick is enough', async (t) => {
    const [ann, target] = await digger(t, 'slime_block', 'iron_pickaxe');
    await assertVerdict(ann, ann.mark(), ann.startDigging(target), target, 'air');
    await ann.setBlock(target, 'obsidian');
    await ann.setMode('creative');
    await assertVerdict(ann, ann.mark(), ann.startDigging(target), target, 'air');
    await ann.sync();
    assert.deepEqual(ann.view.inventory.held, { name: 'iron_pickaxe', count: 1 });
  });

  it('shows cracks within 32 blocks, the breaking within 64, and the change to all who hold the chunk', async (t) => {
    const [ann, target] = await digger(t, 'oak_log');
    const [near, middle, far] = await Promise.all([-28, 40, -70].map((dz) => viewerOf(t, target, dz, 5)));
    await ann.dig(target, 60);
    for (const viewer of [ann, near, middle, far]) {
      await viewer.seeBlock(target, 'air');
      await viewer.sync();
    }
    const stages = stagesSeen(near, ann).filter((stage) => stage >= 0);
    assert.deepEqual(stages.slice(0, 7), [0, 1, 2, 3, 4, 5, 6]);
    assert.ok(near.received('block_break_animation').every(({ location }) => target.equals(location)));
    assert.equal(crackOf(near, ann), undefined);
    assert.deepEqual([ann, middle, far].map((viewer) => stagesSeen(viewer, ann)), [[], [], []]);
    const breaking = [{ location: { ...target }, block: 'oak_log' }];
    assert.deepEqual([ann, near, middle, far].map(({ view }) => view.world.destroyed), [[], breaking, breaking, []]);
  });

  it('clears the crack when the digger gives up or quits', async (t) => {
    const [ann, target] = await digger(t, 'stone');
    const viewer = await viewerOf(t, target, -3);
    for (const end of [() => ann.abortDigging(target), () => ann.close()]) {
      ann.startDigging(target);
      await viewer.until(() => crackOf(viewer, ann));
      end();
      await viewer.until(() => !crackOf(viewer, ann));
    }
    assert.equal(viewer.view.world.blockAt(target), 'stone');
  });

  it('gives a block that two players race for to one of them', async (t) => {
    const [ann, target] = await digger(t, 'stone', 'wooden_pickaxe');
    const bob = await viewerOf(t, target, -2);
    await bob.give('wooden_pickaxe');
    await Promise.all([ann, bob].map((player) => player.dig(target, 23).then(() => player.sync())));
    assert.deepEqual([ann, bob].map(({ view }) => view.world.blockAt(target)), ['air', 'air']);
    assert.deepEqual([ann, bob].map(({ view }) => view.inventory.held.damage ?? 0).sort(), [0, 1]);
  });

  it('wears a tool by one, a sword by two, and breaks a worn-out tool', async (t) => {
    const [ann, target] = await digger(t, 'dirt', 'iron_shovel');
    await ann.give('iron_sword');
    await ann.give(`golden_shovel[damage=${data.itemsByName.golden_shovel.maxDurability - 1}]`);
    const { inventory, entities } = ann.view;
    for (const [slot, damage] of [[0, 1], [1, 2], [2, undefined]]) {
      ann.select(slot);
      await ann.setBlock(target, 'dirt');
      await ann.dig(target, 15);
      await ann.sync();
      assert.equal(inventory.held?.damage, damage);
    }
    assert.equal(inventory.held, null);
    assert.ok(entities.own.statuses.includes(MAIN_HAND_BROKE));
  });

  it('places blocks from the hotbar until the stack is spent', async (t) => {
    const [ann, base] = await digger(t, 'stone', 'dirt');
    const viewer = await viewerOf(t, base, -4);
    await ann.give('bricks', 2);
    ann.select(1);
    for (const [face, pos] of [['up', base.offset(0, 1, 0)], ['north', base.offset(0, 0, -1)]]) {
      await assertVerdict(ann, ann.mark(), ann.place(base, face), pos, 'bricks');
      await viewer.seeBlock(pos, 'bricks');
      await ann.ticks(4);
    }
    await ann.acknowledged(ann.place(base, 'south'));
    await ann.sync();
    assert.equal(ann.view.world.blockAt(base.offset(0, 0, 1)), 'air');
    assert.deepEqual(['bricks', 'dirt'].map((item) => ann.view.inventory.count(item)), [0, 1]);
  });

  it('refuses to place out of reach or inside a player, and takes no item for it', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [-2, 0]);
    await ann.give('bricks', 5);
    for (const ground of [ann.beside(8, -1, 0), ann.beside(0, -1, 0), bob.beside(0, -1, 0)]) {
      await assertVerdict(ann, ann.mark(), ann.place(ground), ground.offset(0, 1, 0), 'air');
      await ann.ticks(4);
    }
    await ann.sync();
    assert.equal(ann.view.inventory.count('bricks'), 5);
  });

  it('lets mineflayer dig and place', async (t) => {
    const ann = await join(t);
    const { bot, connection } = await joinBot(t, server, server.newName());
    const stand = ann.position.offset(-3, 0, 0);
    server.command(`tp ${bot.username} ${coordinates(stand)}`);
    server.command(`give ${bot.username} bricks 2`);
    await connection.until(() => bot.entity.position.equals(stand) && bot.entity.onGround && bot.heldItem);
    const target = stand.floored().offset(0, -1, 2);
    await bot.dig(bot.blockAt(target));
    await ann.seeBlock(target, 'air');
    await bot.placeBlock(bot.blockAt(target.offset(0, -1, 0)), { x: 0, y: 1, z: 0 });
    await ann.seeBlock(target, 'bricks');
    await connection.until(() => connection.view.inventory.count('bricks') === 1);
  });
});
