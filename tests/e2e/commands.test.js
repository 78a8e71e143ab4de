// Chat, and commands from the console and from players.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const { Vec3 } = require('vec3');
const { joinBot } = require('./support/bots');
const { data, propertiesOf } = require('./support/game');
const { coordinates } = require('./support/player');
const { sharedServer } = require('./support/server');
const { times } = require('./support/wait');

const OPERATOR_COMMANDS = ['tp', 'give', 'setblock', 'fill', 'gamemode', 'op', 'kick', 'say', 'stop'];

const linesOf = (listener, speaker) => listener.view.session.messages.filter((text) => text.startsWith(`<${speaker.name}> `));

/** Runs a command that must fail, and resolves with the error, which is shown in red. */
async function refusal(player, command) {
  const mark = player.mark();
  player.command(command);
  const { content } = await player.until(() => player.received('system_chat', mark).find((line) => line.content.value.color?.value === 'red'));
  return content.value.text.value;
}

describe('chat', { concurrency: true }, () => {
  const server = sharedServer();

  it('goes to every ready player, however far, and to the log', async (t) => {
    const [ann, far] = await Promise.all([server.join(t), server.join(t, { at: server.newSite() })]);
    const loading = server.connect(t, { withholds: ['player_loaded'] });
    await loading.until(() => loading.position);
    ann.chat('hello there');
    const line = `<${ann.name}> hello there`;
    await Promise.all([ann.hear(line), far.hear(line), server.logged(new RegExp(line))]);
    await loading.sync();
    assert.deepEqual(linesOf(loading, ann), []);
  });

  it('keeps text as text', async (t) => {
    const ann = await server.join(t);
    for (const text of ['{"text":"x","color":"red"}', '%s %n %1$s \\ "', 'héllo 世界 😀', '😀'.repeat(128), '語'.repeat(256)]) {
      ann.chat(text);
      await ann.hear(`<${ann.name}> ${text}`);
    }
  });

  it('holds a flood back, and loses none of it', async (t) => {
    const ann = await server.join(t);
    const start = performance.now();
    const lines = times(26, (index) => `line ${index}`);
    ann.burst(() => lines.forEach((line) => ann.chat(line)));
    await ann.until(() => linesOf(ann, ann).length === lines.length);
    assert.deepEqual(linesOf(ann, ann), lines.map((line) => `<${ann.name}> ${line}`));
    assert.ok(performance.now() - start > 2000, 'after 20 lines only two pass in a second');
  });

  it('takes a leading slash as a command, whichever packet brings it', async (t) => {
    const ann = await server.join(t);
    await ann.makeOperator();
    ann.chat('/say by chat');
    ann.command('say by command');
    const unsigned = { timestamp: 0n, salt: 0n, argumentSignatures: [], messageCount: 0, acknowledged: Buffer.alloc(3), checksum: 1 };
    ann.send('chat_command_signed', { command: 'say by signed command', ...unsigned });
    for (const text of ['by chat', 'by command', 'by signed command']) await ann.hear(`[${ann.name}] ${text}`);
    assert.deepEqual(linesOf(ann, ann), []);
  });

  it('works for mineflayer', async (t) => {
    const [ann, { bot, connection }] = await Promise.all([server.join(t), joinBot(t, server, server.newName())]);
    const heard = [];
    bot.on('chat', (name, text) => heard.push(`${name}: ${text}`));
    bot.chat('from a bot');
    await ann.hear(`<${bot.username}> from a bot`);
    ann.chat('to a bot');
    await connection.until(() => heard.includes(`${ann.name}: to a bot`));
  });
});

describe('commands', { concurrency: true }, () => {
  const server = sharedServer();

  async function operator(t) {
    const player = await server.join(t, { at: server.newSite() });
    await player.makeOperator();
    return player;
  }

  it('are described and allowed to operators only', async (t) => {
    const ann = await server.join(t);
    const offered = () => OPERATOR_COMMANDS.filter((name) => ann.view.commands.names().includes(name));
    assert.deepEqual(offered(), []);
    assert.ok(ann.view.commands.names().includes('list'));
    for (const command of [`op ${ann.name}`, 'gamemode creative', `give ${ann.name} diamond`, 'stop']) await refusal(ann, command);
    assert.equal(ann.view.session.mode, 'survival');
    assert.equal(ann.view.inventory.count('diamond'), 0);

    await ann.makeOperator();
    assert.deepEqual(offered(), OPERATOR_COMMANDS);
    await ann.until(() => ann.view.entities.own.statuses.at(-1) === 28);
    ann.command('gamemode creative');
    await ann.until(() => ann.view.session.mode === 'creative');
  });

  it('come from the console with or without a slash', async (t) => {
    const ann = await server.join(t);
    server.command('say without a slash');
    server.command('/say with a slash');
    await Promise.all([ann.hear('[Server] without a slash'), ann.hear('[Server] with a slash')]);
  });

  it('list names those online', async (t) => {
    const [ann, bob] = await Promise.all([server.join(t), server.join(t)]);
    const both = new RegExp(`^(?=.*${ann.name})(?=.*${bob.name})`);
    ann.command('list');
    server.command('list');
    await Promise.all([ann.hear(both), server.logged(both)]);
  });

  it('tp takes absolute and relative coordinates, a rotation, and another player', async (t) => {
    const [ann, bob] = await Promise.all([operator(t), server.join(t)]);
    const site = ann.position;
    const arrives = (player, target) => player.until(() => player.position.equals(target), { what: `${player.name} at ${target}` });
    ann.command(`tp ${ann.name} ${coordinates(ann.beside(10, 0, -3))}`);
    await arrives(ann, site.offset(10, 0, -3));
    ann.command('tp @s ~-2.25 ~ ~1 90 45');
    await arrives(ann, site.offset(7.75, 0, -2));
    assert.deepEqual([ann.yaw, ann.pitch], [90, 45]);
    ann.command(`tp ${bob.name} ${ann.name}`);
    await arrives(bob, ann.position);
  });

  it('give fills stacks, and takes components', async (t) => {
    const ann = await server.join(t);
    await ann.give('diamond_pickaxe[enchantments={efficiency:5}]');
    await ann.give('cobblestone', 100);
    assert.deepEqual(ann.view.inventory.slots.filter(Boolean), [
      { name: 'diamond_pickaxe', count: 1, enchantments: { efficiency: 5 } },
      { name: 'cobblestone', count: 64 },
      { name: 'cobblestone', count: 36 },
    ]);
  });

  it('setblock takes properties, and reaches chunks that nobody holds', async (t) => {
    const ann = await operator(t);
    const slab = ann.beside(2, 0, 0);
    ann.command('setblock ~2 ~ ~ minecraft:oak_slab[type=top,waterlogged=true]');
    await ann.seeBlock(slab, 'oak_slab');
    assert.deepEqual(propertiesOf(ann.view.world.stateAt(slab)), { type: 'top', waterlogged: true });

    const elsewhere = server.newSite().floored();
    ann.command(`setblock ${coordinates(elsewhere)} gold_block`);
    await ann.teleport(elsewhere.offset(3.5, 0, 0.5));
    await ann.seeBlock(elsewhere, 'gold_block');
  });

  it('fill changes a box across four shards, for those present and those who come later', async (t) => {
    const ann = await operator(t);
    const [min, max] = [ann.beside(-12, 5, -12), ann.beside(11, 28, 11)];
    const census = ({ view: { world } }) => {
      const counts = {};
      for (let x = min.x - 1; x <= max.x + 1; x++) {
        for (let y = min.y - 1; y <= max.y + 1; y++) {
          for (let z = min.z - 1; z <= max.z + 1; z++) {
            const name = world.blockAt(new Vec3(x, y, z));
            counts[name] = (counts[name] ?? 0) + 1;
          }
        }
      }
      return counts;
    };
    for (const [ending, corner] of [['glass hollow', 'glass'], ['water keep', 'glass'], ['stone replace glass', 'stone']]) {
      ann.command(`fill ${coordinates(max)} ${coordinates(min)} ${ending}`);
      await ann.seeBlock(min, corner);
    }
    const expected = { air: 26 ** 3 - 24 ** 3, stone: 24 ** 3 - 22 ** 3, water: 22 ** 3 };
    await ann.until(() => census(ann).stone === expected.stone);
    assert.deepEqual(census(ann), expected);
    assert.deepEqual(census(await server.join(t, { at: ann.position })), expected);
  });

  it('setblock can give a section more states than a palette holds', async (t) => {
    const ann = await server.join(t, { at: server.newSite() });
    const states = times(300, (index) => data.blocksByName.note_block.minStateId + index);
    const places = states.map((_, index) => ann.beside(index & 15, 16 + (index >> 8), (index >> 4) & 15));
    states.forEach((state, index) => {
      const properties = Object.entries(propertiesOf(state)).map((pair) => pair.join('='));
      server.command(`setblock ${coordinates(places[index])} note_block[${properties}]`);
    });
    await ann.seeBlock(places.at(-1), 'note_block');
    const { world } = (await server.join(t, { at: ann.position })).view;
    assert.deepEqual(places.map((pos) => world.stateAt(pos)), states);
  });

  it('gamemode changes abilities and the list', async (t) => {
    const [ann, bob] = await Promise.all([server.join(t), server.join(t)]);
    await ann.setMode('creative');
    assert.deepEqual(ann.view.session.abilities, { flying: false, mayFly: true, instantBreak: true });
    for (const viewer of [ann, bob]) await viewer.until(() => viewer.view.tabList.find(ann.name)?.mode === 'creative');
    await ann.setMode('survival');
    assert.deepEqual(ann.view.session.abilities, { flying: false, mayFly: false, instantBreak: false });
  });

  it('op and kick work for an operator', async (t) => {
    const [ann, bob] = await Promise.all([operator(t), server.join(t)]);
    ann.command(`op ${bob.name}`);
    await bob.until(() => bob.view.commands.names().includes('kick'));
    bob.command(`kick ${ann.name} Time for bed`);
    assert.equal(await ann.dropped(), 'Time for bed');
    await bob.until(() => !bob.view.tabList.find(ann.name));
  });

  it('name what is wrong with them', async (t) => {
    const ann = await operator(t);
    const mistakes = {
      'frobnicate': /frobnicate/,
      'give Nobody stone': /Nobody/,
      'give @s unobtainium': /unobtainium/,
      'setblock ~ ~ ~ oak_slab[type=sideways]': /sideways/,
      'gamemode godlike': /godlike/,
      'tp @s NaN 64 0': /NaN/,
      'tp @s 99999999999 64 0': /./,
      'setblock 0 9999 0 stone': /./,
      'fill -9999 0 -9999 9999 100 9999 stone': /./,
    };
    const mark = ann.mark();
    for (const [command, expected] of Object.entries(mistakes)) assert.match(await refusal(ann, command), expected);
    assert.deepEqual(ann.received('position', mark), []);
  });

  it('are completed', async (t) => {
    const [ann, guest] = await Promise.all([operator(t), server.join(t, { name: 'Zebedee' })]);
    const completed = async (player, text) => {
      const { start, length, matches } = await player.complete(text);
      return matches.map(({ match }) => text.slice(0, start) + match + text.slice(start + length));
    };
    assert.deepEqual(await completed(ann, '/gamem'), ['/gamemode']);
    assert.deepEqual(await completed(ann, '/gamemode cr'), ['/gamemode creative']);
    assert.deepEqual(await completed(ann, '/kick Zeb'), ['/kick Zebedee']);
    assert.deepEqual(await completed(guest, '/gamem'), []);
  });
});
