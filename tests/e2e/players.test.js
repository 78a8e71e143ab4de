// Game modes, health, death, the commands that act on players, and the checks of movement.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { FLAT_SURFACE } = require('./support/game');
const { coordinates } = require('./support/player');
const { stack, click, openWindow } = require('./support/screens');
const { sharedServer, startServer } = require('./support/server');
const { HOTBAR_START } = require('./support/strict/inventory');

const WALKING_SPEED = Math.fround(0.1);
const VOID_Y = -200;
const NEW_BLOCK_TICKS = 40;

const walkingSpeed = (player) => player.view.entities.own.attributes['generic.movement_speed']?.value ?? WALKING_SPEED;
const healths = (player, mark) => player.received('update_health', mark).map(({ health }) => health);

async function fall(player, height) {
  await player.teleport(player.position.offset(0, height, 0));
  await player.fallTo(FLAT_SURFACE);
  await player.sync();
}

/** Makes the same move in each of some ticks. Resolves with whether the server objected. */
async function isSetBack(player, [dx, dy, dz], ticks) {
  const mark = player.mark();
  for (let tick = 0; tick < ticks && !player.received('position', mark).length; tick++) {
    player.position = player.position.offset(dx, dy, dz);
    await player.ticks(1);
  }
  await player.serverTicks(2);
  return player.received('position', mark).length > 0;
}

/** Waits out the time in which the server allows that a client may not know of a new block. */
async function buildWall(player) {
  await Promise.all([0, 1].map((dy) => player.setBlock(player.beside(1, dy, 0), 'stone')));
  await player.serverTicks(NEW_BLOCK_TICKS);
}

const CHEATS = [
  { what: 'speed', step: [2, 0, 0], ticks: 8 },
  { what: 'flight', step: [0, 0.3, 0], ticks: 20 },
  { what: 'passing through a wall', step: [0.2, 0, 0], ticks: 12, prepare: buildWall },
];

describe('players', { concurrency: true }, () => {
  const server = sharedServer({ 'shard-size': 1 });

  for (const [mode, placed, left] of [['survival', true, 0], ['creative', true, 1], ['adventure', false, 1], ['spectator', false, 1]]) {
    it(`${placed ? 'build' : 'do not build'} in ${mode}, with ${left} of one block left`, async (t) => {
      const [ann] = await server.gather(t, [0, 0]);
      await ann.give('stone');
      await ann.setMode(mode);
      await ann.use(ann.beside(2, -1, 0));
      assert.deepEqual([ann.view.world.blockAt(ann.beside(2, 0, 0)), ann.view.inventory.count('stone')], [placed ? 'stone' : 'air', left]);
    });
  }

  it('are hidden as spectators, and pass through walls', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [-3, 0]);
    await Promise.all([bob.see(ann), buildWall(ann)]);
    await ann.setMode('spectator');
    await bob.until(() => !bob.entityOf(ann));
    assert.equal(await isSetBack(ann, [0.2, 0, 0], 12), false);
    await ann.setMode('survival');
    await bob.seeExactly(ann);
  });

  it('are hurt by a fall of more than three blocks, in sight of others', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [3, 0]);
    const mark = ann.mark();
    await fall(ann, 3);
    await fall(ann, 8);
    assert.equal(healths(ann, mark)[0], 15);
    assert.deepEqual(ann.view.entities.own.hurts, ['fall']);
    await bob.until(() => bob.entityOf(ann)?.hurts.includes('fall'));
  });

  it('are not hurt by a fall in creative, or into water', async (t) => {
    const players = await server.gather(t, [0, 0], [3, 0]);
    const [ann, bob] = players;
    await Promise.all([ann.setMode('creative'), bob.setBlock(bob.beside(0, 0, 0), 'water')]);
    await Promise.all(players.map((player) => fall(player, 8)));
    for (const player of players) assert.deepEqual(healths(player), [20]);
  });

  it('die in the void, even in creative', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await ann.setMode('creative');
    await ann.teleport({ ...ann.position, y: VOID_Y });
    assert.equal(await ann.until(() => ann.view.session.deathMessage), `${ann.name} fell out of the world`);
    await ann.sync();
    assert.deepEqual(healths(ann), [20, 16, 12, 8, 4, 0]);
    await ann.respawn();
    assert.deepEqual([ann.position.y, ann.view.session.mode, ann.view.session.abilities.mayFly], [FLAT_SURFACE, 'creative', true]);
  });

  it('drop everything on dying, and return whole at their spawn point', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [6, 0]);
    const home = ann.beside(-8, 0, 0);
    server.command(`spawnpoint ${ann.name} ${coordinates(home)}`);
    await ann.give('dirt', 70);
    await click(ann, 'pick', HOTBAR_START);
    await openWindow(ann, await ann.setBlock(ann.beside(0, 0, 2), 'chest'));
    const body = await bob.see(ann);
    await ann.kill();
    await Promise.all([bob.hear(`${ann.name} was killed`), bob.seeLying('dirt', 70), bob.until(() => body.metadata.health === 0)]);

    await ann.respawn();
    assert.deepEqual(ann.position, home.offset(0.5, 0, 0.5));
    assert.deepEqual([ann.view.session.health, ann.view.inventory.count('dirt'), ann.lying('dirt')], [20, 0, 70]);
    await bob.seeExactly(ann);
    assert.notEqual(bob.entityOf(ann).metadata.health, 0);
    assert.ok(ann.showsExactly(bob));
    assert.equal(await isSetBack(ann, [-0.2, 0, 0], 5), false);
    await bob.seeExactly(ann);
  });

  it('do nothing while dead', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const torch = await ann.setBlock(ann.beside(2, 0, 0), 'torch');
    await ann.give('dirt');
    await ann.kill();
    await ann.acknowledged(ann.startDigging(torch));
    await ann.serverTicks(15);
    assert.deepEqual([ann.view.world.blockAt(torch), ann.lying('dirt')], ['torch', 1]);
  });

  it('keep neither effects nor attributes from their last life', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await ann.give('iron_pickaxe[enchantments={efficiency:5}]');
    await ann.giveEffect('speed', 4);
    await ann.kill();
    await ann.respawn();
    const { effects, attributes } = ann.view.entities.own;
    assert.deepEqual([effects, attributes.mining_efficiency.value, walkingSpeed(ann)], [{}, 0, WALKING_SPEED]);
  });

  it('get effects, which end or are cleared', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const { effects } = ann.view.entities.own;
    await ann.giveEffect('speed', 4);
    assert.equal(walkingSpeed(ann), 2 * WALKING_SPEED);
    server.command(`effect give ${ann.name} haste 1`);
    await ann.until(() => ann.received('remove_entity_effect').length);
    assert.deepEqual(Object.keys(effects), ['Speed']);
    server.command(`effect clear ${ann.name}`);
    await ann.until(() => !effects.Speed && walkingSpeed(ann) === WALKING_SPEED);
  });

  it('lose to clear what it names', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    await ann.give('dirt', 10);
    await ann.give('sand', 2);
    server.command(`clear ${ann.name} dirt 4`);
    await ann.until(() => ann.view.inventory.count('dirt') < 10);
    assert.deepEqual(ann.view.inventory.slots.filter(Boolean), [stack('dirt', 6), stack('sand', 2)]);
  });

  it('learn of a new time and a new world spawn, and start there', async (t) => {
    const own = await startServer(t, { 'spawn-radius': 0 });
    const ann = await own.join(t);
    const spawn = own.newSite();
    const isNight = (player) => player.received('update_time').some(({ clockUpdates: [clock] }) => clock.totalTicks >= 18000);
    own.command('time set midnight');
    own.command(`setworldspawn ${coordinates(spawn.floored())}`);
    await ann.until(() => isNight(ann) && spawn.floored().equals(ann.received('spawn_position').at(-1).globalPos.location));
    const bob = await own.join(t);
    await ann.kill();
    await ann.respawn();
    assert.deepEqual([isNight(bob), bob.position, ann.position], [true, spawn, spawn]);
  });
});

describe('the movement check', { concurrency: true }, () => {
  const server = sharedServer({ 'shard-size': 1 });
  const trusting = sharedServer({ 'movement-check': 'off' });

  for (const { what, step, ticks, prepare } of CHEATS) {
    it(`sets back ${what}`, async (t) => {
      const [ann] = await server.gather(t, [-1, 0]);
      const start = ann.position;
      await prepare?.(ann);
      assert.ok(await isSetBack(ann, step, ticks));
      assert.ok(ann.position.distanceTo(start) < Math.hypot(...step) * ticks / 2);
    });

    it(`allows ${what} when it is off`, async (t) => {
      const [ann, bob] = await trusting.gather(t, [-1, 0], [0, 3]);
      await prepare?.(ann);
      assert.equal(await isSetBack(ann, step, ticks), false);
      await bob.seeExactly(ann);
    });
  }

  it('allows flight in creative only', async (t) => {
    const [ann] = await server.gather(t, [0, 0]);
    const mark = ann.mark();
    ann.send('abilities', { flags: 2 });
    await ann.receive('abilities', mark);
    assert.equal(ann.view.session.abilities.flying, false);
    await ann.setMode('creative');
    ann.send('abilities', { flags: 2 });
    assert.equal(await isSetBack(ann, [0.5, 0.3, 0], 20), false);
  });
});
