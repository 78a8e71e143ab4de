// Unmodified mineflayer bots play in the hills at once, and the server undoes nothing that they do.
// SOAK_SECONDS makes them play for longer, and SOAK_SEED in another world.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { Vec3 } = require('vec3');
const { blockOf } = require('./support/game');
const pastimes = require('./support/pastimes');
const { sharedServer } = require('./support/server');
const { Survivor } = require('./support/survivor');
const { PATIENCE_MS, times } = require('./support/wait');

const SECONDS = Number(process.env.SOAK_SECONDS ?? 20);
const SEED = process.env.SOAK_SEED ?? 1;
const RADIUS = 2;
const SEA_LEVEL = 62;
/** After a stall of this process, mineflayer would otherwise run at four times the speed until it had caught up. */
const BOT_OPTIONS = { maxCatchupTicks: 1 };
const [LOWEST, HIGHEST] = [32, 128];

/** The highest block of a column that is no air or plant. */
function top(world, x, z) {
  const position = new Vec3(x, HIGHEST, z);
  while (blockOf(world.stateAt(position)).boundingBox === 'empty' && world.blockAt(position) !== 'water') position.y--;
  return { position, name: world.blockAt(position) };
}

/** Each takes a column's top block, and says where to start if the place will do. */
const LANDMARKS = {
  meadow: (_, { position, name }) => name === 'grass_block' && position.y > SEA_LEVEL + 8 && { start: position },
  tree(world, { position, name }) {
    return name === 'grass_block' && times(3, (dy) => world.blockAt(position.offset(3, dy + 1, 0))).every((block) => block === 'oak_log') &&
      { start: position };
  },
  shore(world, { position, name }) {
    const water = [[10, 0], [-10, 0], [0, 10], [0, -10]].map(([dx, dz]) => position.offset(dx, 0, dz))
      .find((pos) => world.blockAt(pos.offset(0, -2, 0)) === 'water');
    return name === 'sand' && position.y === SEA_LEVEL && water && { start: position, water };
  },
};

/** Looks for landmarks on a spiral round the spawn, and takes at most one from each view so that bots stay apart. */
async function survey(scout, kinds) {
  const found = [];
  for (let step = 1; kinds.some((_, index) => !found[index]); step++) {
    assert(step < 200, `the world lacks one of: ${kinds}`);
    const centre = new Vec3(Math.cos(2.4 * step), 0, Math.sin(2.4 * step)).scaled(70 * Math.sqrt(step)).floored();
    await scout.teleport(centre.offset(0, HIGHEST, 0));
    const { world } = scout.view;
    await scout.until(() => world.holdsSquare(centre, RADIUS));
    const columns = times(41 * 41, (index) => top(world, centre.x - 20 + (index % 41), centre.z - 20 + Math.floor(index / 41)));
    kinds.some((kind, index) => !found[index] && columns.some((column) => (found[index] = LANDMARKS[kind](world, column))));
  }
  return found;
}

function differences({ bot }, observer) {
  const found = [];
  for (const chunk of observer.view.world.chunks.values()) {
    const column = bot.world.getColumn(chunk.x, chunk.z);
    for (let index = LOWEST * 256; index < HIGHEST * 256; index++) {
      const pos = { x: index & 15, y: index >> 8, z: (index >> 4) & 15 };
      if (column.getBlockStateId(pos) !== chunk.stateAt(pos)) found.push(`${chunk.x * 16 + pos.x} ${pos.y} ${chunk.z * 16 + pos.z}`);
    }
  }
  return found;
}

const PLAYS = [
  ['goes from a tree to a pickaxe, mines stone and builds', 'tree', pastimes.settle, { blocksDug: 5, blocksPlaced: 3 }],
  ['swims in a lake', 'shore', pastimes.swim, { travelled: 15 }],
  ['runs over hills with the pathfinder', 'meadow', pastimes.roam, { travelled: 50 }],
  ['sprint-jumps blindly', 'meadow', pastimes.bound, { travelled: 50 }],
  ['towers and bridges', 'meadow', pastimes.climb, { blocksPlaced: 4 }],
  ['digs through what is in its way', 'meadow', pastimes.burrow, { blocksDug: 15 }],
];

describe('a bot in the hills', { concurrency: true }, () => {
  const server = sharedServer({ 'generator': 'hills', 'seed': SEED, 'shard-size': 2, 'view-distance': RADIUS });
  let places;

  async function joinSpectator(t) {
    const spectator = await server.join(t);
    await spectator.setMode('spectator');
    return spectator;
  }

  PLAYS.forEach(([name, , pastime, least], index) => it(name, { timeout: SECONDS * 1000 + 10 * PATIENCE_MS }, async (t) => {
    places ??= joinSpectator(t).then((scout) => survey(scout, PLAYS.map(([, kind]) => kind)).finally(() => scout.close()));
    const { start, water } = (await places)[index];
    const survivor = await Survivor.join(t, server, start.offset(0, 1, 0), BOT_OPTIONS);
    await survivor.arrive(RADIUS);

    const end = performance.now() + SECONDS * 1000;
    await pastime(survivor, () => performance.now() < end, water);
    await survivor.until(() => survivor.bot.entity.onGround && survivor.bot.entity.velocity.xzDistanceTo(new Vec3(0, 0, 0)) === 0);
    t.diagnostic(`${Math.round(survivor.travelled)} blocks travelled, ${survivor.blocksDug} dug, ${survivor.blocksPlaced} placed`);
    await survivor.checkAgreement();
    for (const [measure, amount] of Object.entries(least)) assert(survivor[measure] >= amount, `${measure} is only ${survivor[measure]}`);

    const observer = await joinSpectator(t);
    await observer.teleport(survivor.position);
    await observer.seeExactly({ name: survivor.bot.username, position: survivor.position });
    await observer.until(() => observer.view.world.holdsSquare(survivor.position, RADIUS));
    await survivor.arrive(RADIUS);
    assert.deepEqual(differences(survivor, observer), []);
  }));
});
