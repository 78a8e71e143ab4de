// The generators other than `flat`, as a client receives them.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { Vec3 } = require('vec3');
const { joinBot } = require('./support/bots');
const { MIN_Y, blockOf } = require('./support/game');
const { sharedServer, startServer } = require('./support/server');
const { times } = require('./support/wait');

const HILLS = { 'generator': 'hills', 'seed': 7, 'view-distance': 3, 'spawn-radius': 0 };
const GROUND = /^(grass_block|dirt|stone|sand|gravel|snow_block)$/;

async function loadedWorld(t, server) {
  const player = await server.join(t);
  await player.until(() => player.view.world.holdsSquare(player.position, HILLS['view-distance']));
  return player.view.world;
}

/** The names in a chunk's first column, from the top down. */
const column = (world, { x, z }) => times(384, (depth) => world.blockAt({ x: x * 16, y: 319 - depth, z: z * 16 }));
const originBlocks = (world) => world.chunkAt({ x: 0, z: 0 }).sections;

describe('terrain', { concurrency: true }, () => {
  const server = sharedServer(HILLS);

  it('has hills with ores, caves and trees', async (t) => {
    const world = await loadedWorld(t, server);
    const chunks = [...world.chunks.values()];
    const names = [...new Set(chunks.flatMap((chunk) => [...chunk.states()]))].map((state) => blockOf(state).name);
    for (const wanted of [/coal_ore/, /iron_ore/, /_log$/, /_leaves$/]) assert.ok(names.some((name) => wanted.test(name)), `${wanted}`);

    const columns = chunks.map((chunk) => column(world, chunk));
    const surface = (blocks) => blocks.findIndex((name) => GROUND.test(name));
    assert.ok(new Set(columns.map(surface)).size > 3, 'the ground is not level');
    assert.ok(columns.some((blocks) => blocks.slice(surface(blocks) + 8).some((name) => /air$/.test(name))), 'there are caves');
    assert.ok(columns.every((blocks) => blocks.at(-1) === 'bedrock'));
  });

  it('makes the same hills from the same seed, and others from another', async (t) => {
    const others = await Promise.all([startServer(t, { ...HILLS, 'workers': 3, 'shard-size': 1 }), startServer(t, { ...HILLS, seed: 8 })]);
    const [first, same, different] = await Promise.all([server, ...others].map((each) => loadedWorld(t, each)));
    for (const [key, chunk] of first.chunks) assert.deepEqual(same.chunks.get(key).sections, chunk.sections);
    assert.notDeepEqual(originBlocks(different), originBlocks(first));
  });

  it('spawns players on the surface of the hills', async (t) => {
    const wide = await startServer(t, { ...HILLS, 'view-distance': 2, 'spawn-radius': 200 });
    for (const { position, view: { world } } of await Promise.all(times(5, () => wide.join(t)))) {
      const at = (dy) => blockOf(world.stateAt(position.offset(0, dy, 0)));
      assert.ok(at(-1).boundingBox === 'block' || at(-1).name === 'water', `${at(-1).name} is under ${position}`);
      assert.deepEqual([at(0).boundingBox, at(1).boundingBox], ['empty', 'empty']);
    }
  });

  it('shows mineflayer the same blocks as the strict parser', async (t) => {
    const { bot, connection } = await joinBot(t, server, server.newName());
    const { x, z } = bot.entity.position.floored();
    for (let y = MIN_Y; y < 160; y++) {
      for (const pos of times(16, (step) => new Vec3(x + step - 8, y, z + 8 - step))) {
        assert.equal(bot.blockAt(pos).stateId, connection.view.world.stateAt(pos));
      }
    }
  });

  it('has nothing in the void', async (t) => {
    const empty = await startServer(t, { 'generator': 'void', 'gamemode': 'spectator', 'spawn-radius': 0 });
    const player = await empty.join(t, { at: empty.newSite() });
    const { world } = player.view;
    await player.until(() => world.holdsSquare(player.position, 2));
    const states = new Set([...world.chunks.values()].flatMap((chunk) => [...chunk.states()]));
    assert.deepEqual([...states].map((state) => blockOf(state).name), ['air']);
  });
});
