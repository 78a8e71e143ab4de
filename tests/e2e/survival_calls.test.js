// The calls that an operator's own mineflayer script makes. Each must resolve, and tell the truth.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { Vec3 } = require('vec3');
const { sharedServer } = require('./support/server');
const { Survivor } = require('./support/survivor');
const { times } = require('./support/wait');

const UP = new Vec3(0, 1, 0);

describe('a mineflayer script', { concurrency: 6 }, () => {
  const server = sharedServer({ 'shard-size': 1 });

  /** A test with a bot at a site of its own, which must agree with the server at the end. */
  const script = (name, play) => it(name, async (t) => {
    const ann = await Survivor.join(t, server, server.newSite());
    await ann.arrive(2);
    await play(ann, ann.bot, t);
    await ann.checkAgreement();
  });

  const setRow = (ann, block) => Promise.all(times(5, (index) => ann.setBlock(ann.beside(index - 2, 0, 2), block)));

  script('digs back to back, by hand and with a tool', async (ann, bot) => {
    for (const block of await setRow(ann, 'dirt')) await bot.dig(block, true);
    await ann.checkAgreement();
    await bot.equip(await ann.give('iron_pickaxe'), 'hand');
    for (const block of await setRow(ann, 'stone')) await bot.dig(block, true);
    await ann.until(() => bot.heldItem.durabilityUsed === 5);
  });

  script('digs blocks that break at once', async (ann, bot) => {
    for (const block of await setRow(ann, 'poppy')) await bot.dig(block, true);
    await ann.sync();
    assert.equal(ann.view.world.blockAt(ann.beside(2, 0, 2).position), 'air');
  });

  script('keeps a dig whose start and finish arrive together', async (ann, bot) => {
    const block = await ann.setBlock(ann.beside(2, 0, 0), 'dirt');
    ann.connection.socket.cork();
    await bot.dig(block, true);
    ann.connection.socket.uncork();
    await ann.sync();
    assert.equal(ann.view.world.blockAt(block.position), 'air');
  });

  script('digs with Haste', async (ann, bot) => {
    await bot.equip(await ann.give('golden_pickaxe'), 'hand');
    const row = await setRow(ann, 'stone');
    const unhurried = bot.digTime(row[0]);
    server.command(`effect give ${bot.username} haste 600 4`);
    await ann.until(() => bot.digTime(row[0]) < unhurried);
    for (const block of row) await bot.dig(block, true);
  });

  script('places blocks, and hears at once of a refusal', async (ann, bot, t) => {
    await bot.equip(await ann.give('cobblestone', 4), 'hand');
    for (const height of [-1, 0, 1]) await bot.placeBlock(ann.beside(2, height, 0), UP);
    await assert.rejects(bot.placeBlock(ann.beside(0, -1, 0), UP), /Server refused/);
    const bob = await server.join(t, { at: ann.position.offset(-2, 0, 0) });
    await assert.rejects(bot.placeBlock(ann.beside(-2, -1, 0), UP), /Server refused/);
    await bob.seeBlock(ann.beside(2, 2, 0).position, 'cobblestone');
    assert.equal(ann.count('cobblestone'), 1);
  });

  script('hears at once when a block takes the place of the one clicked', async (ann, bot) => {
    const grass = await ann.setBlock(ann.beside(2, 0, 0), 'short_grass');
    await bot.equip(await ann.give('cobblestone'), 'hand');
    await assert.rejects(bot.placeBlock(grass, UP), /still air/);
    assert.equal(bot.blockAt(grass.position).name, 'cobblestone');
  });

  script('equips and unequips', async (ann, bot, t) => {
    const outfit = { 'head': 'iron_helmet', 'torso': 'iron_chestplate', 'legs': 'iron_leggings', 'feet': 'iron_boots', 'off-hand': 'shield', 'hand': 'stick' };
    const bob = await Survivor.join(t, server, ann.position.offset(2, 0, 0));
    const shown = () => bob.bot.players[bot.username]?.entity?.equipment.filter(Boolean).map(({ name }) => name).sort().join();
    for (const [place, name] of Object.entries(outfit)) await bot.equip(await ann.give(name), place);
    await bob.until(() => shown() === Object.values(outfit).sort().join());
    await ann.checkAgreement();
    for (const place of Object.keys(outfit)) await bot.unequip(place);
    await bob.until(() => shown() === '');
    assert.equal(bot.inventory.items().length, 6);
  });

  script('tosses items, which others see and collect', async (ann, bot, t) => {
    const bob = await Survivor.join(t, server, ann.position.offset(0, 0, -6));
    const drops = () => Object.values(bob.bot.entities).map((entity) => entity.name === 'item' && entity.getDroppedItem()).filter(Boolean);
    const lying = (name) => drops().reduce((total, item) => total + (item.name === name ? item.count : 0), 0);
    await ann.give('dirt', 10);
    await bot.toss(ann.idOf('dirt'), null, 3);
    await bot.tossStack(await ann.give('stick', 5));
    await ann.teleport(ann.position.offset(8, 0, 0));
    await bob.until(() => lying('dirt') === 3 && lying('stick') === 5);
    assert.deepEqual([ann.count('dirt'), ann.count('stick')], [7, 0]);
    await bob.ticks(20);
    await bob.teleport(bob.bot.nearestEntity((entity) => entity.name === 'item' && entity.getDroppedItem().name === 'stick').position);
    await bob.until(() => bob.count('stick') === 5 && lying('stick') === 0);
  });

  script('moves items about its inventory', async (ann, bot) => {
    await bot.moveSlotItem((await ann.give('dirt', 64)).slot, 9);
    await bot.transfer({ itemType: ann.idOf('dirt'), metadata: null, count: 20, sourceStart: 9, sourceEnd: 10, destStart: 20, destEnd: 21 });
    await ann.sync();
    assert.deepEqual(bot.inventory.items().map(({ slot, count }) => [slot, count]), [[9, 44], [20, 20]]);
  });

  script('crafts in its own grid and at a table, several times over', async (ann, bot) => {
    await ann.give('oak_log', 8);
    await ann.craft('oak_planks', 8);
    await ann.craft('stick', 3);
    await ann.craft('crafting_table');
    await bot.equip(ann.item('crafting_table'), 'hand');
    await bot.placeBlock(ann.beside(2, -1, 0), UP);
    await ann.craft('wooden_pickaxe', 3, ann.beside(2, 0, 0));
    await ann.craft('chest', 1, ann.beside(2, 0, 0));
    await ann.sync();
    assert.deepEqual(['oak_log', 'oak_planks', 'stick', 'wooden_pickaxe', 'chest'].map((name) => ann.count(name)), [0, 5, 6, 3, 1]);
  });

  for (const [name, blocks, size] of [['chest', ['chest'], 27], ['barrel', ['barrel'], 27], ['double chest', ['chest', 'chest'], 54]]) {
    script(`stores items in a ${name}`, async (ann, bot) => {
      for (const [index, block] of blocks.entries()) {
        await bot.equip(await ann.give(block), 'hand');
        await bot.placeBlock(ann.beside(index, -1, 3), UP);
      }
      await ann.give('dirt', 100);
      const first = await bot.openContainer(ann.beside(0, 0, 3));
      assert.equal(first.inventoryStart, size);
      await first.deposit(ann.idOf('dirt'), null, 90);
      await first.close();
      await ann.checkAgreement();
      const second = await bot.openContainer(ann.beside(blocks.length - 1, 0, 3));
      await second.withdraw(ann.idOf('dirt'), null, 25);
      await ann.checkAgreement();
      assert.equal(second.containerCount(ann.idOf('dirt')), 65);
      await second.close();
      assert.equal(ann.count('dirt'), 35);
    });
  }

  script('takes and clears items in creative mode', async (ann, bot) => {
    const Item = (await ann.give('dirt')).constructor;
    await ann.setMode('creative');
    await bot.creative.setInventorySlot(37, new Item(ann.idOf('stone'), 64));
    await ann.checkAgreement();
    assert.equal(ann.count('stone'), 64);
    await bot.creative.clearInventory();
    await ann.checkAgreement();
    assert.deepEqual(bot.inventory.items(), []);
  });

  script('flies in creative mode', async (ann, bot, t) => {
    const bob = await server.join(t, { at: ann.position.offset(-2, 0, 0) });
    await ann.setMode('creative');
    for (const offset of [new Vec3(0, 10, 0), new Vec3(20, 0, 5), new Vec3(-10, -6, -10)]) await bot.creative.flyTo(ann.position.plus(offset));
    await bob.seeExactly({ name: bot.username, position: ann.position });
    bot.creative.stopFlying();
    await ann.until(() => ann.position.y === bob.position.y);
  });

  script('writes on a sign', async (ann, bot) => {
    await bot.equip(await ann.give('oak_sign'), 'hand');
    await bot.placeBlock(ann.beside(2, -1, 0), UP);
    bot.updateSign(ann.beside(2, 0, 0), 'Ann\nwas "here"');
    await ann.until(() => ann.beside(2, 0, 0).getSignText()[0].trim() === 'Ann\nwas "here"');
  });

  script('opens a door and walks through', async (ann, bot) => {
    await bot.equip(await ann.give('oak_door'), 'hand');
    await bot.placeBlock(ann.beside(2, -1, 0), UP);
    const door = ann.beside(2, 0, 0);
    await bot.activateBlock(door);
    await ann.until(() => [0, 1].every((height) => ann.beside(2, height, 0).getProperties().open));
    bot.setControlState('forward', true);
    await ann.until(() => ann.position.x > door.position.x + 2);
    bot.clearControlStates();
  });

  script('is hurt by a fall, dies of a longer one and respawns', async (ann, bot) => {
    const site = ann.position.clone();
    await ann.give('dirt', 5);
    await ann.teleport(site.offset(0, 10, 0));
    await ann.until(() => bot.health < 20);
    assert.equal(bot.health, 13);
    const events = [];
    for (const event of ['death', 'spawn', 'forcedMove']) bot.on(event, () => events.push(event));
    await ann.teleport(site.offset(0, 30, 0));
    await ann.until(() => events.includes('spawn') && events.lastIndexOf('forcedMove') > events.indexOf('death'));
    await ann.land();
    assert.deepEqual([bot.health, ann.count('dirt')], [20, 0]);
    await bot.dig(ann.beside(1, -1, 0));
  });

  script('runs and jumps with effects', async (ann, bot) => {
    const start = ann.position.clone();
    for (const effect of ['speed', 'jump_boost']) server.command(`effect give ${bot.username} ${effect} 600 1`);
    await ann.until(() => Object.values(bot.entity.effects).filter(({ amplifier }) => amplifier === 1).length === 2);
    for (const control of ['forward', 'sprint', 'jump']) bot.setControlState(control, true);
    await ann.until(() => ann.position.distanceTo(start) > 15);
    server.command(`effect clear ${bot.username}`);
    await ann.until(() => Object.keys(bot.entity.effects).length === 0 && ann.position.distanceTo(start) > 30);
    bot.clearControlStates();
  });

  script('knows the commands, the players and the time', async (ann, bot, t) => {
    assert.deepEqual((await bot.tabComplete('/li')).map(({ match }) => match), ['list']);
    const bob = await server.join(t, { at: ann.position.offset(3, 0, 0) });
    await ann.until(() => bot.players[bob.name]?.entity?.position.equals(bob.position));
    assert.equal(bot.player.username, bot.username);
    server.command('time set midnight');
    await ann.until(() => bot.time.timeOfDay >= 18_000 && !bot.time.isDay);
    const { age, timeOfDay } = bot.time;
    await ann.until(() => bot.time.age > age && bot.time.timeOfDay > timeOfDay);
  });
});
