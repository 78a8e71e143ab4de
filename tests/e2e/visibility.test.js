// What players see of each other.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { joinBot } = require('./support/bots');
const { WALKING_BLOCKS_PER_TICK } = require('./support/player');
const { sharedServer, startServer } = require('./support/server');
const { times } = require('./support/wait');

const MOVES = ['rel_entity_move', 'entity_move_look', 'sync_entity_position'];
const SNEAKING_FLAG = 0x02;
const CROUCHING_POSE = 5;
const SWING = { mainHand: 0, offHand: 3 };
/** A viewer is promised an exact picture after a second. */
const SETTLING_TICKS = 25;

const movesOf = (viewer, other, mark) => viewer.view.packets.slice(mark)
  .filter(({ name, data }) => MOVES.includes(name) && data.entityId === other.id).map(({ name }) => name);
const namesOf = (players) => players.map(({ name }) => name).sort();
const shownTo = (viewer) => namesOf(viewer.view.entities.ofType('player'));
const sameNames = (a, b) => a.join() === b.join();

/** Walks east, asking for an acknowledgement with each step. Resolves with the server ticks that took steps. */
async function walkCountingTicks(walker, steps) {
  const mark = walker.mark();
  let sequence;
  for (let step = 0; step < steps; step++) {
    walker.position = walker.position.offset(step % 20 < 10 ? 0.05 : -0.04, 0, 0);
    await walker.ticks(1);
    sequence = walker.useItem();
  }
  await walker.acknowledged(sequence);
  return walker.received('acknowledge_player_digging', mark).length;
}

describe('visibility', { concurrency: true }, () => {
  const server = sharedServer();

  it('lists and then spawns two players for each other, and removes both on quit', async (t) => {
    const [ann, bob] = await server.gather(t, [-2, 0], [2, 0]);
    for (const [viewer, other] of [[ann, bob], [bob, ann]]) {
      await viewer.seeExactly(other);
      assert.deepEqual(viewer.view.tabList.find(other.name), { uuid: other.uuid, name: other.name, mode: 'survival', listed: true });
      assert.equal(viewer.view.tabList.find(viewer.name).listed, true);
      assert.equal(viewer.entityOf(other).id, other.id);
    }
    bob.close();
    await ann.until(() => !ann.entityOf(bob) && !ann.view.tabList.find(bob.name));
  });

  it('keeps a player that leaves the view in the list, and shows it again on its return', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [3, 0]);
    await ann.seeExactly(bob);
    await bob.teleport(server.newSite());
    await ann.until(() => !ann.entityOf(bob) && !bob.entityOf(ann));
    assert.equal(ann.view.tabList.find(bob.name).listed, true);
    await bob.teleport(ann.position.offset(-5, 0, 1));
    await Promise.all([ann.seeExactly(bob), bob.seeExactly(ann)]);
  });

  it('sends a walk as deltas that never drift, across shards and for a late viewer too', async (t) => {
    const [ann, bob] = await server.gather(t, [4, 4], [-1.3, -1.7]);
    await ann.seeExactly(bob);
    await ann.serverTicks(SETTLING_TICKS);
    const mark = ann.mark();
    // Each step is 0.4 of a unit more than a whole number of them, so rounded differences would add up.
    const pace = async (steps) => {
      for (let step = 0; step < steps; step++) {
        bob.position = bob.position.offset(100.2 / 4096, 0, 120.2 / 4096);
        await bob.ticks(1);
      }
    };
    await pace(50);
    const [late] = await Promise.all([server.join(t, { at: ann.position.offset(1, 0, 0) }), pace(100)]);
    await Promise.all([ann.seeExactly(bob), late.seeExactly(bob)]);
    const moves = movesOf(ann, bob, mark);
    assert.ok(moves.filter((name) => name === 'sync_entity_position').length * 10 < moves.length, `${moves}`);
    assert.equal(ann.entityOf(bob).onGround, true);
  });

  it('sends an absolute position when a delta does not fit', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [-6, 0]);
    await ann.seeExactly(bob);
    const mark = ann.mark();
    await bob.teleport(bob.position.offset(12.25, 0, 0));
    await ann.seeExactly(bob);
    assert.ok(movesOf(ann, bob, mark).includes('sync_entity_position'));
  });

  it('shows where a player looks, with body and head', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [3, 0]);
    await ann.seeExactly(bob);
    const shown = ann.entityOf(bob);
    for (const [yaw, pitch, expectedYaw] of [[90, 45, 90], [-135, -90, -135], [360 * 5 + 22.5, 0, 22.5]]) {
      Object.assign(bob, { yaw, pitch });
      await ann.until(() => shown.yaw === expectedYaw && shown.headYaw === expectedYaw && shown.pitch === pitch);
    }
  });

  it('shows swings to others and not to the swinger', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [-3, 0]);
    await ann.seeExactly(bob);
    const { animations } = ann.entityOf(bob);
    bob.swing('main_hand');
    await ann.until(() => animations.length === 1);
    await bob.ticks(6);
    bob.swing('off_hand');
    await ann.until(() => animations.length === 2);
    assert.deepEqual(animations, [SWING.mainHand, SWING.offHand]);
    await bob.sync();
    assert.deepEqual(bob.view.entities.own.animations, []);
  });

  it('shows sneaking, the held item and the skin, also to a viewer that comes later', async (t) => {
    const site = server.newSite();
    const [ann, bob] = await Promise.all([
      server.join(t, { at: site }),
      server.join(t, { at: site.offset(-3, 0, 0), settings: { skinParts: 0x15, mainHand: 0 } }),
    ]);
    await ann.seeExactly(bob);
    await bob.give('stone');
    await bob.give('iron_pickaxe');
    await ann.until(() => ann.entityOf(bob).equipment.mainHand?.name === 'stone');
    bob.select(1);
    bob.sneak(true);
    const late = await server.join(t, { at: site.offset(0, 0, 3) });
    for (const viewer of [ann, late]) {
      await viewer.seeExactly(bob);
      const { metadata, equipment } = viewer.entityOf(bob);
      await viewer.until(() => equipment.mainHand?.name === 'iron_pickaxe' && metadata.pose === CROUCHING_POSE);
      assert.equal(metadata.shared_flags & SNEAKING_FLAG, SNEAKING_FLAG);
      assert.deepEqual([metadata.player_mode_customisation, metadata.player_main_hand], [0x15, 'left']);
    }
    bob.sneak(false);
    bob.swapHands();
    const { metadata, equipment } = ann.entityOf(bob);
    await ann.until(() => metadata.pose === 0 && metadata.shared_flags === 0);
    await ann.until(() => equipment.mainHand === null && equipment.offHand?.name === 'iron_pickaxe');
  });

  it('ignores moves until the latest teleport is confirmed', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 0], [3, 0]);
    bob.habits.withholds = ['teleport_confirm'];
    await bob.teleport(bob.position.offset(1, 0, 0));
    await bob.teleport(bob.position.offset(1, 0, 0));
    const [older, latest] = bob.view.session.teleports.slice(-2);
    const arrival = bob.position;
    await ann.seeExactly(bob);

    bob.send('teleport_confirm', { teleportId: older.teleportId });
    await bob.walk(0, 0.2);
    await bob.serverTicks(4);
    await ann.sync();
    assert.deepEqual(ann.entityOf(bob).position, { ...arrival });

    bob.habits.withholds = [];
    bob.send('teleport_confirm', { teleportId: latest.teleportId });
    await bob.walk(0, 0.2);
    await ann.seeExactly(bob);
  });

  it('takes a burst of moves at the tick rate, after a small allowance, and loses none', async (t) => {
    const [ann, bob] = await server.gather(t, [0, 3], [-10, 0]);
    const [steps, bank, mostInOneTick] = [100, 40, 4];
    const mark = bob.mark();
    const sequences = [bob.view.session.acknowledged];
    bob.burst(() => times(steps, () => {
      bob.position = bob.position.offset(WALKING_BLOCKS_PER_TICK, 0, 0);
      bob.endTick();
      sequences.push(bob.useItem());
    }));
    await bob.acknowledged(sequences.at(-1));
    // One acknowledgement comes for each tick, and says how many moves have been taken.
    const taken = bob.received('acknowledge_player_digging', mark).map(({ sequenceId }) => sequenceId - sequences[0]);
    taken.forEach((count, tick) => assert.ok(count - (taken[tick - 1] ?? 0) <= mostInOneTick, `moves by tick: ${taken}`));
    assert.ok(taken.length >= (steps - bank) * 0.75, `moves by tick: ${taken}`);
    await ann.seeExactly(bob);
    assert.deepEqual(bob.received('position', mark), []);
  });

  it('lets mineflayer walk, and see another walk', async (t) => {
    const ann = await server.join(t, { at: server.newSite() });
    const { bot, connection } = await joinBot(t, server, server.newName());
    const start = ann.position.offset(2, 0, 2);
    server.command(`tp ${bot.username} ${start.x} ${start.y} ${start.z}`);
    await connection.until(() => bot.entity.position.equals(start) && bot.entity.onGround);
    const mark = connection.mark();
    bot.setControlState('forward', true);
    await Promise.all([ann.walk(-3, 0), connection.until(() => bot.entity.position.distanceTo(start) > 4)]);
    bot.clearControlStates();
    await ann.until(() => ann.showsExactly({ name: bot.username, position: bot.entity.position }));
    await connection.until(() => bot.players[ann.name]?.entity?.position.distanceTo(ann.position) < 0.001);
    assert.deepEqual(connection.received('position', mark), []);
  });

  it('shows only the nearest --max-visible players, and follows changes', async (t) => {
    const limited = await startServer(t, { 'max-visible': 3 });
    const [viewer, ...others] = await limited.gather(t, [0, 0], [2, 0], [0, -4], [-6, 0], [0, 20], [24, 0]);
    await viewer.until(() => sameNames(shownTo(viewer), namesOf(others.slice(0, 3))));
    await others[4].teleport(viewer.position.offset(1, 0, 0));
    await viewer.until(() => sameNames(shownTo(viewer), namesOf([others[4], others[0], others[1]])));
    others[0].close();
    await viewer.until(() => sameNames(shownTo(viewer), namesOf([others[4], others[1], others[2]])));
    assert.equal(viewer.view.tabList.listed().length, 5);

    let shown = 0;
    for (const { name, data } of viewer.view.packets) {
      if (name === 'spawn_entity') assert.ok(++shown <= 3, 'more than three were shown at one time');
      if (name === 'entity_destroy') shown -= data.entityIds.length;
    }
  });

  it('lists only those in view above --tab-limit, and all again below it', async (t) => {
    const limited = await startServer(t, { 'tab-limit': 3 });
    const lists = (viewer, players) => viewer.until(() => sameNames(viewer.view.tabList.listed(), namesOf(players)));
    const [ann, bob] = await limited.gather(t, [0, 0], [2, 0]);
    const [cat] = await limited.gather(t, [0, 0]);
    await Promise.all([lists(ann, [ann, bob, cat]), lists(cat, [ann, bob, cat])]);

    const [dan] = await limited.gather(t, [0, 0]);
    await Promise.all([lists(ann, [ann, bob]), lists(cat, [cat]), lists(dan, [dan])]);
    await bob.teleport(cat.position.offset(2, 0, 0));
    await Promise.all([lists(ann, [ann]), lists(bob, [bob, cat]), lists(cat, [bob, cat])]);

    dan.close();
    await Promise.all([ann, bob, cat].map((viewer) => lists(viewer, [ann, bob, cat])));
  });

  it('updates the nearest 32 every other tick, and the rest less often', async (t) => {
    const crowded = await startServer(t);
    const ring = times(34, (index) => [6 * Math.cos(index), 6 * Math.sin(index)]);
    const [viewer, near, far] = await crowded.gather(t, [0, 0], [2, 0], [0, 24], ...ring);
    await viewer.until(() => shownTo(viewer).length === ring.length + 2);
    await viewer.serverTicks(SETTLING_TICKS);

    const mark = viewer.mark();
    const [nearTicks, farTicks] = await Promise.all([near, far].map((walker) => walkCountingTicks(walker, 80)));
    await Promise.all([viewer.seeExactly(near), viewer.seeExactly(far)]);
    const [nearUpdates, farUpdates] = [near, far].map((walker) => movesOf(viewer, walker, mark).length);
    const counts = `${nearUpdates} updates in ${nearTicks} ticks when near, ${farUpdates} in ${farTicks} when far`;
    assert.ok(nearUpdates >= 0.9 * (nearTicks / 2), counts);
    assert.ok(farUpdates >= 0.9 * (farTicks / 10), counts);
    assert.ok(farUpdates < nearUpdates / 2, counts);

    await far.teleport(viewer.position.offset(0, 0, 1));
    await far.walk(1, 0);
    await viewer.seeExactly(far);
  });
});
