// Breaking from Bedrock Edition: frames, predictions, MineBlock requests, and what others see of it.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { AIR, idOf } = require('./support/bedrock/game');
const { wireOf } = require('./support/bedrock/inventory');
const { action, joinBedrock, meet } = require('./support/bedrock/player');
const { TICK_MS } = require('./support/game');
const { coordinates } = require('./support/player');
const { sharedServer } = require('./support/server');
const { times } = require('./support/wait');

const DIRT_TICKS = 15;
/** With a diamond pickaxe. */
const STONE_TICKS = 6;
const STONE_BY_HAND_TICKS = 150;
const PREDICTION_GRACE_FRAMES = 3;
const CREATIVE_PAUSE_MS = 250;
const UNKNOWN_STACK_ID = 987654;

/** How many ticks Bedrock Edition takes over each dig. Java Edition takes 45, 11 and 25 over the last three. */
const DIGS = [
  { block: 'dirt', ticks: DIRT_TICKS },
  { block: 'stone', tool: 'wooden_pickaxe', ticks: 23 },
  { block: 'obsidian', tool: 'diamond_pickaxe[enchantments={efficiency:5}]', ticks: 31 },
  { block: 'dirt', effect: ['haste', 1], ticks: 8 },
  { block: 'stone', tool: 'iron_pickaxe', effect: ['mining_fatigue', 0], ticks: 36 },
];

const frameOf = (...words) => ({ actions: [action(...words)] });
const idle = (count) => times(count, () => ({}));
const rateOf = (ticks) => Math.floor(65535 / ticks);
const isAbout = (rate, ticks) => rate >= rateOf(ticks) && rate <= rateOf(ticks - 1);

/** The blocks that the server has sent for a position since the mark. */
const updates = (player, mark, pos) => player.received('update_block', mark)
  .filter(({ position, layer }) => layer === 0 && pos.equals(position)).map(({ block_runtime_id: id }) => id | 0);
const eventsAt = (player, pos, pattern) => player.view.world.events.filter(({ event, position }) => pattern.test(event) && position.floored().equals(pos));
const cracksAt = (player, pos) => eventsAt(player, pos, /^block_/).map(({ event }) => event);
const slotUpdates = (player, mark) => player.received('inventory_slot', mark);
const soundsOf = (player, pattern) => player.view.world.sounds.filter(({ name }) => pattern.test(name));

/** Helpers for the tests of one server. Blocks are west of the miner, in another shard, and their drops stay on the ground. */
function quarry(server) {
  async function prepare(ann, block, tool) {
    if (tool) await ann.give(tool);
    const target = await ann.setBlock(ann.beside(-4, 0, 0), block);
    await ann.sync();
    return target;
  }

  async function miner(t, block, tool) {
    const ann = await joinBedrock(t, server, { at: server.newSite() });
    return [ann, await prepare(ann, block, tool)];
  }

  /** The Java player shows what the server's world holds, whatever the miner predicts. */
  async function watchedMiner(t, block, tool) {
    const [ann, bob] = await meet(t, server);
    const target = await prepare(ann, block, tool);
    await Promise.all([bob.seeBlock(target, block), bob.see(ann)]);
    return [ann, target, bob];
  }

  async function fill(ann, positions, block) {
    server.command(`fill ${coordinates(positions[0])} ${coordinates(positions.at(-1))} ${block}`);
    await Promise.all(positions.map((pos) => ann.seeBlock(pos, block)));
    return positions;
  }

  return { miner, watchedMiner, fill };
}

describe('breaking from Bedrock', { concurrency: true }, () => {
  describe('with the server in charge', { concurrency: 12 }, () => {
    const server = sharedServer({ 'bedrock-port': true, 'shard-size': 1 });
    const { miner, watchedMiner, fill } = quarry(server);

    for (const { block, tool, effect, ticks } of DIGS) {
      it(`takes ${ticks} frames over ${block} with ${tool ?? 'a hand'}${effect ? ` and ${effect[0]}` : ''}`, async (t) => {
        const [ann, target] = await miner(t, block, tool);
        if (effect) await ann.giveEffect(...effect);
        await ann.dig(target, Math.floor(ticks / 2));
        await ann.seeBlock(target, block);
        assert.ok(isAbout(eventsAt(ann, target, /start_break/)[0].data, ticks));
        await ann.dig(target, ticks);
        await ann.until(() => eventsAt(ann, target, /particle_destroy/).length === 1);
        assert.equal(ann.view.world.blockAt(target), 'air');
      });
    }

    it('predicted and broken: corrects nothing', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'dirt');
      const mark = ann.mark();
      await ann.dig(target, DIRT_TICKS);
      await Promise.all([bob.seeBlock(target, 'air'), bob.seeLying('dirt', 1)]);
      await ann.sync();
      assert.deepEqual(updates(ann, mark, target).filter((id) => id !== AIR), []);
    });

    it('works off the debt of an early prediction while it waits, and breaks the block', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'dirt');
      await ann.dig(target, DIRT_TICKS);
      await bob.seeBlock(target, 'air');
      const log = await ann.setBlock(target.offset(0, 0, 1), 'oak_log');
      await bob.seeBlock(log, 'oak_log');
      const mark = bob.mark();
      await ann.dig(log, 45);
      await bob.seeBlock(log, 'air');
      const stages = bob.received('block_break_animation', mark).map(({ destroyStage }) => destroyStage);
      assert.equal(Math.max(...stages), 8, 'of 60 ticks, all but the six that may be owed are worked');
    });

    it('predicted but not broken: sends the block, and its water', async (t) => {
      const [ann, bob] = await meet(t, server);
      const target = await ann.setBlock(ann.beside(-2, 0, 0), 'oak_slab[waterlogged=true]');
      await ann.seeBlock(target, 'water', 1);
      ann.view.world.set(target, AIR, 1);
      await ann.dig(target, 3);
      await Promise.all([ann.seeBlock(target, 'oak_slab'), ann.seeBlock(target, 'water', 1), bob.sync()]);
      assert.equal(bob.view.world.blockAt(target), 'oak_slab');
    });

    it('broken but not predicted: sends air, once three frames have brought no prediction', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'dirt');
      ann.habits.withholds = ['player_auth_input'];
      await ann.play(frameOf('start_break', target), ...idle(DIRT_TICKS + PREDICTION_GRACE_FRAMES - 2));
      await ann.sync();
      await bob.serverTicks(5);
      assert.equal(bob.view.world.blockAt(target), 'dirt', 'progress counts frames, not the server\'s ticks');
      await ann.ticks(1);
      await Promise.all([ann.seeBlock(target, 'air'), bob.seeBlock(target, 'air')]);
    });

    it('neither predicted nor broken: sends nothing, and keeps no progress after a release', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'dirt');
      const mark = ann.mark();
      const attempt = [frameOf('start_break', target), ...idle(DIRT_TICKS - 4), frameOf('abort_break', target, 255)];
      await ann.play(...attempt, ...attempt, ...idle(DIRT_TICKS));
      await ann.sync();
      await bob.sync();
      assert.deepEqual([updates(ann, mark, target), bob.view.world.blockAt(target)], [[], 'dirt']);
    });

    it('judges a prediction on its own frame, and not later', async (t) => {
      const [ann, target] = await miner(t, 'stone');
      ann.habits.withholds = ['player_auth_input'];
      await ann.play(...ann.digFrames(target, 5));
      await ann.seeBlock(target, 'stone');
    });

    it('allows the shared tolerance: a prediction at 80% holds', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'dirt');
      await ann.dig(target, 0.8 * DIRT_TICKS);
      await bob.seeBlock(target, 'air');
    });

    it('refuses a prediction without a dig, or for another block', async (t) => {
      const [ann, target] = await miner(t, 'dirt');
      const other = await ann.setBlock(target.offset(0, 0, 1), 'dirt');
      await ann.play({ ...ann.prediction(target), actions: [action('predict_break', target)] });
      await ann.seeBlock(target, 'dirt');
      await ann.play(frameOf('start_break', target), ...idle(DIRT_TICKS - 2), ann.prediction(other), frameOf('abort_break', other));
      await ann.seeBlock(other, 'dirt');
    });

    it('neither restarts nor counts twice for a repeated continue', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'dirt');
      const repeating = (ticks) => [frameOf('start_break', target), ...times(ticks - 2, () => frameOf('continue_break', target)), ann.prediction(target)];
      await ann.play(...repeating(7), frameOf('abort_break', target));
      await ann.seeBlock(target, 'dirt');
      await ann.play(...repeating(DIRT_TICKS));
      await bob.seeBlock(target, 'air');
    });

    it('breaks an instant block in the frame that starts it, and ignores what follows for it', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'torch');
      const { actions, sent } = ann.prediction(target);
      await ann.play({ actions: [action('start_break', target), ...actions], sent }, { actions }, frameOf('abort_break', target));
      await Promise.all([bob.seeBlock(target, 'air'), bob.seeLying('torch', 1), ann.sync()]);
      assert.deepEqual([ann.view.world.blockAt(target), eventsAt(ann, target, /particle_destroy/).length], ['air', 1]);
    });

    it('goes on through air to the next block while the button is held', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'dirt');
      const next = await ann.setBlock(target.offset(0, 0, 2), 'dirt');
      await ann.play(
        ...ann.digFrames(target, DIRT_TICKS),
        ...idle(5),
        frameOf('continue_break', target.offset(0, 0, 1)),
        ...idle(5),
        ...ann.digFrames(next, DIRT_TICKS, { first: 'continue_break' }),
      );
      await Promise.all([target, next].map((pos) => bob.seeBlock(pos, 'air')));
    });

    it('digs a block that appears where the held button points', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'dirt');
      await ann.play(...ann.digFrames(target, DIRT_TICKS), ...idle(5));
      await bob.seeBlock(target, 'air');
      await ann.setBlock(target, 'sand');
      await bob.seeBlock(target, 'sand');
      await ann.play(...idle(DIRT_TICKS), { ...ann.prediction(target), actions: [action('predict_break', target)] });
      await bob.seeBlock(target, 'air');
    });

    it('stops at a block that may not be broken', async (t) => {
      const [ann, target] = await miner(t, 'bedrock');
      await ann.play(frameOf('start_break', target), ...idle(3));
      await ann.sync();
      await ann.setBlock(target, 'dirt');
      await ann.ticks(DIRT_TICKS + PREDICTION_GRACE_FRAMES + 2);
      await ann.sync();
      assert.deepEqual([ann.view.world.blockAt(target), cracksAt(ann, target)], ['dirt', []]);
    });

    it('gains nothing from a flood of frames', async (t) => {
      const [ann, , bob] = await watchedMiner(t, 'dirt');
      const row = await fill(ann, times(5, (index) => ann.beside(-2, 0, index - 2)), 'dirt');
      await Promise.all(row.map((pos) => bob.seeBlock(pos, 'dirt')));
      const start = performance.now();
      ann.sendFrames(row.flatMap((pos) => ann.digFrames(pos, DIRT_TICKS)));
      await ann.sync();
      await bob.sync();
      const broken = row.filter((pos) => bob.view.world.blockAt(pos) === 'air').length;
      const elapsedTicks = (performance.now() - start) / TICK_MS;
      assert.ok(broken > 0 && (broken - 1) * DIRT_TICKS <= elapsedTicks, `${broken} blocks in ${elapsedTicks} ticks`);
      await ann.until(() => row.every((pos) => ann.view.world.blockAt(pos) === bob.view.world.blockAt(pos)));
    });

    it('checks distance, and not the line of sight', async (t) => {
      const [ann, , bob] = await watchedMiner(t, 'bedrock');
      const [hidden, far] = await Promise.all([-5, -10].map((dx) => ann.setBlock(ann.beside(dx, 0, 0), 'dirt')));
      await ann.dig(far, DIRT_TICKS);
      await ann.seeBlock(far, 'dirt');
      await ann.dig(hidden, DIRT_TICKS);
      await bob.seeBlock(hidden, 'air');
      assert.equal(bob.view.world.blockAt(far), 'dirt');
    });

    it('lets the client decide in creative, within reach', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'obsidian');
      const far = await ann.setBlock(ann.beside(-15, 0, 0), 'obsidian');
      await ann.setMode('creative');
      await ann.play(frameOf('start_break', target), ...idle(PREDICTION_GRACE_FRAMES + 2), frameOf('abort_break', target));
      await ann.sync();
      assert.equal(ann.view.world.blockAt(target), 'obsidian', 'nothing breaks without the client\'s word');
      for (const pos of [far, target]) {
        ann.act('creative_player_destroy_block', pos);
        await ann.play({ ...ann.prediction(pos), actions: [action('start_break', pos), action('predict_break', pos)] }, frameOf('abort_break', pos));
      }
      await Promise.all([ann.seeBlock(far, 'obsidian'), bob.seeBlock(target, 'air')]);
      assert.deepEqual([bob.view.world.blockAt(far), bob.drops()], ['obsidian', []]);
    });

    it('keeps a held button to its cadence in creative', async (t) => {
      const [ann, , bob] = await watchedMiner(t, 'stone');
      const row = await fill(ann, times(5, (index) => ann.beside(index - 5, 0, 0)), 'stone');
      await Promise.all([ann.setMode('creative'), ...row.map((pos) => bob.seeBlock(pos, 'stone'))]);
      const frames = [...row].reverse().map((pos) => ann.prediction(pos));
      frames[0].actions[0] = action('start_break', row.at(-1));
      const start = performance.now();
      ann.sendFrames(frames);
      await Promise.all(row.map((pos) => bob.seeBlock(pos, 'air')));
      assert.ok(performance.now() - start >= 0.8 * (row.length - 1) * CREATIVE_PAUSE_MS);
    });

    it('breaks nothing by a transaction', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'stone');
      ann.useItem('break_block', target);
      await ann.sync();
      await bob.serverTicks(2);
      assert.equal(bob.view.world.blockAt(target), 'stone');
    });

    describe('MineBlock', { concurrency: true }, () => {
      async function mine(ann, target, ticks, changes) {
        const request = ann.mineBlock(changes);
        await ann.dig(target, ticks, { request });
        return ann.response(request);
      }

      it('is accepted with the stack\'s id and wear, and no InventorySlot', async (t) => {
        const [ann, target] = await miner(t, 'stone', 'diamond_pickaxe');
        const mark = ann.mark();
        const { status, containers: [{ slot_type: container, slots: [slot] }] } = await mine(ann, target, STONE_TICKS);
        assert.deepEqual([status, container.container_id, slot.slot, slot.count, slot.durability_correction], ['ok', 'hotbar', 0, 1, 1]);
        assert.deepEqual(slotUpdates(ann, mark).filter((update) => update.slot === 0), []);
        await ann.setBlock(target, 'stone');
        assert.equal((await mine(ann, target, STONE_TICKS)).status, 'ok', 'the id in the response is the stack\'s');
        assert.equal(ann.view.inventory.held.damage, 2);
      });

      it('carries the true wear, whatever was predicted', async (t) => {
        const [ann, target] = await miner(t, 'stone', 'diamond_pickaxe');
        assert.equal((await mine(ann, target, STONE_TICKS, { predicted_durability: 0 })).status, 'ok');
        assert.equal(ann.view.inventory.held.damage, 1);
      });

      it('follows Unbreaking\'s dice', async (t) => {
        const [ann, , bob] = await watchedMiner(t, 'dirt', 'diamond_shovel[enchantments={unbreaking:3}]');
        const wall = await fill(ann, times(15, (index) => ann.beside(-3, Math.floor(index / 5), (index % 5) - 2)), 'dirt');
        for (const pos of wall) assert.equal((await mine(ann, pos, 2)).status, 'ok');
        const { damage } = ann.view.inventory.held;
        assert.ok(damage < wall.length);
        const mark = ann.mark();
        await mine(ann, wall[0], 2, { network_id: UNKNOWN_STACK_ID });
        await bob.sync();
        assert.deepEqual([slotUpdates(ann, mark).length > 0, ann.view.inventory.held.damage], [true, damage]);
      });

      it('is rejected when the block did not break, and the tool stays whole', async (t) => {
        const [ann, target] = await miner(t, 'obsidian', 'diamond_pickaxe');
        const mark = ann.mark();
        assert.notEqual((await mine(ann, target, STONE_TICKS)).status, 'ok');
        await ann.seeBlock(target, 'obsidian');
        assert.deepEqual(slotUpdates(ann, mark), []);
        await ann.setBlock(target, 'stone');
        await mine(ann, target, STONE_TICKS);
        assert.equal(ann.view.inventory.held.damage, 1);
      });

      it('is rejected without any block action', async (t) => {
        const [ann] = await miner(t, 'stone', 'diamond_pickaxe');
        const request = ann.mineBlock();
        await ann.play({ request });
        assert.notEqual((await ann.response(request)).status, 'ok');
      });

      for (const [block, outcome, damage] of [['stone', 'air', 1], ['obsidian', 'obsidian', 0]]) {
        it(`is rejected for an unknown stack id, with InventorySlot, when ${block} becomes ${outcome}`, async (t) => {
          const [ann, target] = await miner(t, block, 'diamond_pickaxe');
          const mark = ann.mark();
          assert.notEqual((await mine(ann, target, STONE_TICKS, { network_id: UNKNOWN_STACK_ID })).status, 'ok');
          await ann.until(() => slotUpdates(ann, mark).some(({ slot }) => slot === 0));
          assert.deepEqual([ann.view.world.blockAt(target), ann.view.inventory.held.damage], [outcome, damage]);
        });
      }

      it('may be left out: wear that was not predicted gets InventorySlot', async (t) => {
        const [ann, target] = await miner(t, 'stone', 'diamond_pickaxe');
        await ann.dig(target, STONE_TICKS);
        await ann.until(() => ann.view.inventory.held.damage === 1);
        await ann.setBlock(target, 'stone');
        await ann.play(frameOf('start_break', target));
        await ann.until(() => ann.view.inventory.held.damage === 2);
      });

      it('may name the result of an earlier request that is not yet answered', async (t) => {
        const [ann, target] = await miner(t, 'stone', 'diamond_pickaxe');
        const next = await ann.setBlock(target.offset(0, 0, 1), 'stone');
        const first = ann.mineBlock();
        const second = ann.mineBlock({ network_id: first.request_id, predicted_durability: 2 });
        ann.sendFrames([...ann.digFrames(target, STONE_TICKS, { request: first }), ...idle(5), ...ann.digFrames(next, STONE_TICKS, { request: second, first: 'continue_break' })]);
        const responses = await Promise.all([first, second].map((request) => ann.response(request)));
        assert.deepEqual([...responses.map(({ status }) => status), ann.view.inventory.held.damage], ['ok', 'ok', 2]);
      });

      it('takes its turn among other requests, each of which sees the one before', async (t) => {
        const [ann, target] = await miner(t, 'stone', 'diamond_pickaxe');
        const hotbar = (slot, id) => ({ slot_type: { container_id: 'hotbar' }, slot, stack_id: id });
        const move = (from, id, to) => ann.newRequest([{ type_id: 'place', legacy_type_id: 1, count: 1, source: hotbar(from, id), destination: hotbar(to, 0) }]);
        const send = (request) => ann.send('item_stack_request', { requests: [request] });
        const before = move(0, ann.view.inventory.held.id, 1);
        const during = ann.mineBlock({ hotbar_slot: 1, network_id: before.request_id });
        const after = move(1, during.request_id, 2);
        send(before);
        ann.select(1);
        ann.sendFrames(ann.digFrames(target, STONE_TICKS, { request: during }));
        send(after);
        await ann.response(after);
        const { responses, slots } = ann.view.inventory;
        assert.deepEqual([...responses.values()].slice(-3).map(({ request_id: id, status }) => [id, status]), [before, during, after].map(({ request_id: id }) => [id, 'ok']));
        assert.deepEqual([slots[2].name, slots[2].damage], ['diamond_pickaxe', 1]);
      });

      it('empties the slot of a tool that breaks', async (t) => {
        const [ann, target] = await miner(t, 'stone', 'diamond_pickaxe[damage=1560]');
        assert.equal((await mine(ann, target, STONE_TICKS)).status, 'ok');
        assert.equal(ann.view.inventory.held, null);
      });

      it('works while a screen is open or closing, and delays none', async (t) => {
        const [ann, target] = await miner(t, 'stone', 'diamond_pickaxe');
        await ann.openInventory();
        assert.equal((await mine(ann, target, STONE_TICKS)).status, 'ok');
        assert.ok(ann.view.inventory.open);
        await ann.setBlock(target, 'stone');
        const request = ann.mineBlock();
        const frames = ann.digFrames(target, STONE_TICKS, { request });
        frames.at(-2).sent = () => ann.closeWindow();
        await ann.play(...frames, frameOf('abort_break', target));
        assert.equal((await ann.response(request)).status, 'ok');
        await ann.sync();
        await ann.openInventory();
      });
    });

    describe('effects', { concurrency: true }, () => {
      it('reach the miner, a Bedrock viewer in another shard and a Java viewer, and nobody far away', async (t) => {
        const [ann, target, bob] = await watchedMiner(t, 'dirt');
        const [eve, far] = await Promise.all([ann.position.offset(0, 0, -4), server.newSite()].map((at) => joinBedrock(t, server, { at })));
        await eve.see(ann);
        const frames = ann.digFrames(target, DIRT_TICKS);
        frames[0] = frameOf('start_break', target, 'east');
        await ann.play(...frames, frameOf('abort_break', target));
        for (const viewer of [ann, eve]) {
          await viewer.until(() => eventsAt(viewer, target, /particle_destroy/).length > 0 && !viewer.view.world.crackAt(target));
          assert.deepEqual(cracksAt(viewer, target), ['block_start_break', 'block_stop_break']);
          assert.ok(isAbout(eventsAt(viewer, target, /start_break/)[0].data, DIRT_TICKS));
          const particles = new Set(eventsAt(viewer, target, /^particle_/).map(({ event, data }) => `${event} ${data}`));
          assert.deepEqual(particles, new Set([`particle_punch_block_east ${idOf('dirt')}`, `particle_destroy ${idOf('dirt')}`]));
          assert.equal(eventsAt(viewer, target, /particle_destroy/).length, 1);
          assert.ok(soundsOf(viewer, /^hit$/).some(({ data }) => data === idOf('dirt')));
        }
        await bob.until(() => bob.view.world.destroyed.some(({ block }) => block === 'dirt') && bob.view.world.cracks.size === 0);
        assert.ok(new Set(bob.received('block_break_animation').map(({ destroyStage }) => destroyStage)).size > 3);
        await far.sync();
        assert.deepEqual(far.view.world.events, []);
      });

      it('change the rate of cracks only when it changes, and stop on release', async (t) => {
        const [ann, target, bob] = await watchedMiner(t, 'stone', 'wooden_pickaxe');
        ann.select(1);
        await ann.play(frameOf('start_break', target), ...idle(20), { sent: () => ann.select(0) }, ...idle(6), frameOf('abort_break', target));
        await ann.until(() => cracksAt(ann, target).includes('block_stop_break'));
        const [start, change] = eventsAt(ann, target, /^block_/);
        assert.deepEqual(cracksAt(ann, target), ['block_start_break', 'block_break_speed', 'block_stop_break']);
        assert.ok(isAbout(start.data, STONE_BY_HAND_TICKS) && isAbout(change.data, 23));
        await bob.until(() => bob.received('block_break_animation').length > 0 && bob.view.world.cracks.size === 0);
      });

      it('move to the new target, and end when the miner leaves', async (t) => {
        const [ann, target] = await miner(t, 'stone');
        const next = await ann.setBlock(target.offset(0, 0, 1), 'stone');
        const eve = await joinBedrock(t, server, { at: ann.position.offset(0, 0, -4) });
        const cracked = () => [target, next].map((pos) => Boolean(eve.view.world.crackAt(pos))).join();
        await ann.play(frameOf('start_break', target));
        await eve.until(() => cracked() === 'true,false');
        await ann.play(frameOf('continue_break', next));
        await eve.until(() => cracked() === 'false,true');
        ann.close();
        await eve.until(() => cracked() === 'false,false');
      });

      it('show a Java player\'s dig', async (t) => {
        const [ann, bob] = await meet(t, server);
        const target = await bob.setBlock(bob.beside(2, 0, 0), 'dirt');
        await bob.dig(target, DIRT_TICKS);
        await ann.seeBlock(target, 'air');
        await ann.until(() => eventsAt(ann, target, /particle_destroy/).length === 1 && !ann.view.world.crackAt(target));
        assert.deepEqual(cracksAt(ann, target), ['block_start_break', 'block_stop_break']);
        assert.ok(isAbout(eventsAt(ann, target, /start_break/)[0].data, DIRT_TICKS));
        assert.ok(eventsAt(ann, target, /particle_punch/).length > 0);
      });

      it('show a change in a Java player\'s rate', async (t) => {
        const [ann, bob] = await meet(t, server);
        await bob.give('wooden_pickaxe');
        const target = await bob.setBlock(bob.beside(2, 0, 0), 'obsidian');
        bob.startDigging(target);
        const slow = await ann.until(() => ann.view.world.crackAt(target));
        await bob.giveEffect('haste', 4);
        await ann.until(() => ann.view.world.crackAt(target) > slow);
        bob.abortDigging(target);
        await ann.until(() => !ann.view.world.crackAt(target));
        assert.deepEqual(cracksAt(ann, target), ['block_start_break', 'block_break_speed', 'block_stop_break']);
      });

      it('sound a missed swing, which both editions see', async (t) => {
        const [ann, , bob] = await watchedMiner(t, 'dirt');
        const eve = await joinBedrock(t, server, { at: ann.position.offset(0, 0, -4) });
        await eve.see(ann);
        await ann.play({ flags: ['missed_swing'] });
        await Promise.all([ann, eve].map((viewer) => viewer.until(() => soundsOf(viewer, /nodamage/).length === 1)));
        await Promise.all([eve.until(() => eve.entityOf(ann).swings > 0), bob.receive('animation')]);
        await bob.until(() => bob.view.world.sounds.some(({ name }) => /nodamage/.test(name)));
      });

      it('sound a forbidden swing, which breaks nothing', async (t) => {
        const [ann, target, bob] = await watchedMiner(t, 'dirt');
        await ann.setMode('adventure');
        await ann.dig(target, DIRT_TICKS);
        await Promise.all([ann.seeBlock(target, 'dirt'), ann.until(() => soundsOf(ann, /nodamage|deny/).length > 0), bob.sync()]);
        assert.deepEqual([cracksAt(ann, target), bob.view.world.blockAt(target)], [[], 'dirt']);
      });
    });
  });

  describe('with the client in charge', { concurrency: true }, () => {
    const server = sharedServer({ 'bedrock-port': true, 'shard-size': 1, 'block-breaking': 'client' });
    const { watchedMiner } = quarry(server);
    const cracking = (pos, ticks) => [frameOf('start_break', pos), ...times(ticks - 1, () => frameOf('crack_break', pos))];

    function claim(ann, pos, changes) {
      ann.view.world.set(pos, AIR);
      ann.useItem('break_block', pos, 'up', changes);
    }

    it('says so, and shows the effects of block actions, which break nothing', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'stone', 'diamond_pickaxe');
      assert.equal(ann.view.session.start.server_authoritative_block_breaking, false);
      await ann.play(...cracking(target, 3 * STONE_TICKS), frameOf('predict_break', target), frameOf('abort_break', target));
      await ann.until(() => cracksAt(ann, target).at(-1) === 'block_stop_break');
      await bob.receive('block_break_animation');
      await bob.sync();
      assert.deepEqual([cracksAt(ann, target)[0], bob.view.world.blockAt(target)], ['block_start_break', 'stone']);
    });

    it('breaks the block and wears the tool by the transaction', async (t) => {
      const [ann, target, bob] = await watchedMiner(t, 'stone', 'diamond_pickaxe');
      await ann.play(...cracking(target, STONE_TICKS), frameOf('stop_break', target));
      claim(ann, target);
      await Promise.all([bob.seeBlock(target, 'air'), bob.seeLying('cobblestone', 1), ann.until(() => ann.view.inventory.held.damage === 1)]);
      await ann.until(() => eventsAt(ann, target, /particle_destroy/).length === 1);
    });

    const FALSE_CLAIMS = {
      'an item that is not held': (ann, target) => [target, { held_item: wireOf(null) }],
      'a block out of reach': (ann) => [ann.beside(-12, -1, 0)],
    };
    for (const [what, make] of Object.entries(FALSE_CLAIMS)) {
      it(`corrects a transaction with ${what}`, async (t) => {
        const [ann, near, bob] = await watchedMiner(t, 'stone', 'diamond_pickaxe');
        const [target, changes] = make(ann, near);
        const block = ann.view.world.blockAt(target);
        await ann.play(...cracking(target, STONE_TICKS), frameOf('stop_break', target));
        claim(ann, target, changes);
        await Promise.all([ann.seeBlock(target, block), ann.sync()]);
        await bob.sync();
        assert.deepEqual([bob.view.world.blockAt(target), ann.view.inventory.held.damage], [block, 0]);
      });
    }
  });
});
