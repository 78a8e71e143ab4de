// Sky light and block light, as the client holds them. Every chunk is a shard here.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { IS_AIR, MIN_Y } = require('./support/game');
const { coordinates } = require('./support/player');
const { sharedServer, startServer } = require('./support/server');

const FULL = 15;
const SIDES = [[0, 1, 0], [0, -1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]];
const HILLS_TOP = 160;

/** A section that the server left out is taken for open sky. */
const lightAt = ({ view: { world } }, kind, pos) => world.chunkAt(pos).lightAt(kind, pos) ?? (kind === 'sky' ? FULL : 0);

/** Air is one darker than its brightest neighbour, except that full sky light comes down undimmed. Only true light obeys this everywhere. */
function lightDue(player, kind, { x, y, z }) {
  const around = SIDES.map(([dx, dy, dz]) => lightAt(player, kind, { x: x + dx, y: y + dy, z: z + dz }));
  return kind === 'sky' && around[0] === FULL ? FULL : Math.max(1, ...around) - 1;
}

function* box(low, high) {
  for (let x = low.x; x <= high.x; x++) {
    for (let z = low.z; z <= high.z; z++) for (let y = low.y; y <= high.y; y++) yield { x, y, z };
  }
}

/** The levels that occur in the box's air. */
function checkLight(player, kind, low, high) {
  const levels = new Set();
  for (const pos of box(low, high)) {
    if (!IS_AIR[player.view.world.stateAt(pos)]) continue;
    const [level, due] = [lightAt(player, kind, pos), lightDue(player, kind, pos)];
    if (level !== due) assert.fail(`${kind} light ${level} instead of ${due} at ${coordinates(pos)}`);
    levels.add(level);
  }
  return levels;
}

const holdsView = (player) => player.until(() => player.view.world.holdsSquare(player.position, 2));

describe('light', { concurrency: true }, () => {
  const server = sharedServer({ 'shard-size': 1 });

  /** Waits until four blocks around the corner have a level, one in each shard, and checks all the light near. */
  async function seeLight(player, kind, corner, levels) {
    const probes = [[0, 0], [-1, 0], [0, -1], [-1, -1]].map(([dx, dz]) => corner.offset(dx, 0, dz));
    await holdsView(player);
    await player.until(() => probes.every((pos, index) => lightAt(player, kind, pos) === levels[index]), { what: `${kind} light of ${levels}` });
    await player.sync();
    checkLight(player, kind, corner.offset(-16, 0, -16), corner.offset(15, 16, 15));
  }

  it('is right in generated hills, across their borders', async (t) => {
    const hills = await startServer(t, { 'generator': 'hills', 'seed': 7, 'shard-size': 1, 'spawn-radius': 0 });
    const ann = await hills.join(t);
    await holdsView(ann);
    const { x, z } = ann.position.floored();
    const [low, high] = [{ x: x - 20, y: MIN_Y + 1, z: z - 20 }, { x: x + 20, y: HILLS_TOP, z: z + 20 }];
    const sky = checkLight(ann, 'sky', low, high);
    assert.ok([0, FULL - 1, FULL].every((level) => sky.has(level)), 'there is darkness, shade and daylight');
    checkLight(ann, 'block', low, high);
  });

  it('spreads from a torch into four shards, and goes with it', async (t) => {
    const [ann] = await server.gather(t, [2, 0]);
    const corner = ann.beside(-2, 0, 0);
    await holdsView(ann);
    await ann.give('torch');
    const mark = ann.mark();
    await ann.use(corner.offset(0, -1, 0));
    await seeLight(ann, 'block', corner, [14, 13, 13, 12]);
    assert.deepEqual(ann.received('map_chunk', mark), []);
    const bob = await server.join(t, { at: ann.position.offset(1, 0, 0) });
    await seeLight(bob, 'block', corner, [14, 13, 13, 12]);
    ann.startDigging(corner);
    for (const player of [ann, bob]) await seeLight(player, 'block', corner, [0, 0, 0, 0]);
  });

  it('fades under a roof over four shards, and comes through a hole in it', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const corner = ann.beside(0, 0, 0);
    await holdsView(ann);
    server.command(`fill ${coordinates(corner.offset(-6, 3, -6))} ${coordinates(corner.offset(5, 3, 5))} stone`);
    await seeLight(ann, 'sky', corner, [9, 9, 9, 9]);
    const bob = await server.join(t, { at: ann.position.offset(1, 0, 0) });
    await seeLight(bob, 'sky', corner, [9, 9, 9, 9]);
    await ann.setBlock(corner.offset(0, 3, 0), 'air');
    for (const player of [ann, bob]) await seeLight(player, 'sky', corner, [15, 14, 14, 13]);
  });
});
