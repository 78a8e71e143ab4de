// Bad input drops its sender with a reason, and nobody else. Each backend reads sockets in its own way.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const zlib = require('node:zlib');
const { Connection, status } = require('./support/connection');
const { sharedServer } = require('./support/server');
const { times, until } = require('./support/wait');
const { frame, prefixed, varint } = require('./support/wire');

const UNKNOWN_PACKET = varint(0x7e);
const flags = { onGround: true };

const withExtraByte = (packet) => Buffer.concat([packet, Buffer.alloc(1)]);
const compressed = (declaredSize, packet) => prefixed(varint(declaredSize), zlib.deflateSync(packet));
const pluginMessage = (player, size) => player.encode('custom_payload', { channel: 'example:unknown', data: Buffer.alloc(size, 7) });
const move = (player) => player.encode('position', { ...player.position, flags });

const IN_PLAY = {
  'an empty frame': (player) => player.sendBytes(varint(0)),
  'a frame length of five bytes': (player) => player.sendBytes(varint(-1)),
  'a frame longer than any packet': (player) => player.sendBytes(varint(2 ** 21)),
  'a packet that is too short': (player) => player.sendPacket(move(player).subarray(0, -1)),
  'a packet that is too long': (player) => player.sendPacket(withExtraByte(move(player))),
  'a string longer than its packet': (player) => player.sendPacket(player.encode('chat_command', { command: 'list' }).subarray(0, -2)),
  'an unknown packet id': (player) => player.sendPacket(UNKNOWN_PACKET),
  'a negative packet id': (player) => player.sendPacket(varint(-1)),
  'a position of NaN': (player) => player.send('position', { ...player.position, x: NaN, flags }),
  'an infinite position': (player) => player.send('position', { ...player.position, y: Infinity, flags }),
  'a rotation of NaN': (player) => player.send('look', { yaw: NaN, pitch: 0, flags }),
  'an infinite rotation': (player) => player.send('position_look', { ...player.position, yaw: 0, pitch: -Infinity, flags }),
  'a hotbar slot that does not exist': (player) => player.send('held_item_slot', { slotId: 9 }),
  'an unknown dig action': (player) => player.send('block_dig', { status: 99, location: player.beside(0, -1, 0), face: 1, sequence: 1 }),
  'chat of 257 characters': (player) => player.chat('x'.repeat(257)),
  'chat with a formatting code': (player) => player.chat('§cred'),
  'chat with a line break': (player) => player.chat('one\ntwo'),
  'an inflated size that is too small': (player) => player.sendBytes(compressed(300, pluginMessage(player, 400))),
  'an inflated size that is too large': (player) => player.sendBytes(compressed(500, pluginMessage(player, 400))),
  'a huge inflated size': (player) => player.sendBytes(compressed(2 ** 31 - 1, pluginMessage(player, 400))),
  'a true inflated size beyond the limit': (player) => player.sendPacket(pluginMessage(player, 9 * 2 ** 20)),
  'compressed data that is not zlib': (player) => player.sendBytes(prefixed(varint(300), Buffer.alloc(40, 0xff))),
};

const BEFORE_HANDSHAKE = {
  'an HTTP request': Buffer.from(`GET / HTTP/1.1\r\nHost: localhost\r\nAccept: ${'*/*,'.repeat(20)}\r\n\r\n`),
  'an unknown packet id': prefixed(UNKNOWN_PACKET),
  'an endless VarInt': Buffer.alloc(8, 0x80),
};

for (const io of ['auto', 'epoll']) {
  describe(`bad input, with --io ${io}`, { concurrency: 6 }, () => {
    const server = sharedServer({ io, 'spawn-radius': 2 });

    for (const [what, offend] of Object.entries(IN_PLAY)) {
      it(`drops a player that sends ${what}`, async (t) => {
        const [bystander, culprit] = await Promise.all([server.join(t), server.join(t)]);
        await bystander.until(() => bystander.view.tabList.find(culprit.name));
        offend(culprit);
        const reason = await culprit.dropped();
        assert.ok(reason, 'the sender is told why');
        assert.doesNotMatch(reason, /timed out/i);
        await bystander.until(() => !bystander.view.tabList.find(culprit.name) && !bystander.entityOf(culprit));
        await bystander.sync();
      });
    }

    it('drops a client that sends an unknown packet id in configuration', async (t) => {
      const culprit = server.connect(t, { withholds: ['select_known_packs'] });
      await culprit.receive('select_known_packs');
      culprit.sendPacket(UNKNOWN_PACKET);
      assert.match(await culprit.dropped(), /packet/i);
    });

    it('drops a client that finishes configuration unasked', async (t) => {
      const culprit = server.connect(t, { withholds: ['select_known_packs'] });
      await culprit.receive('select_known_packs');
      culprit.send('finish_configuration');
      await culprit.dropped();
      assert.deepEqual(culprit.received('login'), []);
    });

    for (const name of ['', 'SeventeenLetters1', 'two words', 'line\nbreak', '§cRed', '.Bedrock']) {
      it(`turns away the name ${JSON.stringify(name)}`, async (t) => {
        const culprit = server.connect(t, { name });
        assert.ok(await culprit.dropped(), 'the sender is told why');
        assert.equal(culprit.view.session.profile, null);
      });
    }

    for (const [what, bytes] of Object.entries(BEFORE_HANDSHAKE)) {
      it(`closes a connection that opens with ${what}`, async (t) => {
        const culprit = new Connection(t, server);
        culprit.sendBytes(bytes);
        await culprit.dropped();
        assert.ok((await status(t, server)).version);
      });
    }

    it('tolerates what it has no use for, and packets that come a byte at a time', async (t) => {
      const ann = await server.join(t, { withholds: ['tick_end'] });
      ann.sendPacket(pluginMessage(ann, 30_000));
      ann.send('player_input', { inputs: { forward: true, jump: true } });
      ann.send('chat_session_update', { sessionUUID: ann.uuid, expireTime: 0n, publicKey: Buffer.alloc(162), signature: Buffer.alloc(512) });
      ann.send('recipe_book', { bookId: 0, bookOpen: true, filterActive: false });
      ann.send('close_window', { windowId: 0 });
      ann.position = null;
      for (const byte of frame(ann.encode('chat_command', { command: 'list' }), ann.view.frames.threshold)) {
        ann.sendBytes(Buffer.of(byte));
        await ann.ticks(1);
      }
      await ann.hear(/online/);
    });

    it('survives connections that are cut at any stage', async (t) => {
      const bystander = await server.join(t);
      const leavers = ['compress', 'success', 'select_known_packs', 'tags', 'login', 'map_chunk', 'position'].map((last) => {
        const leaver = server.connect(t);
        leaver.view.on('packet', ({ name }) => name === last && !leaver.socket.destroyed && leaver.socket.resetAndDestroy());
        return leaver;
      });
      await until(() => leavers.every(({ closed }) => closed));
      await bystander.serverTicks(3);
      await bystander.until(() => leavers.every(({ name }) => !bystander.view.tabList.find(name)));
    });

    it('replaces a player whose name logs in again', async (t) => {
      const [watcher, first] = await Promise.all([server.join(t), server.join(t)]);
      await watcher.see(first);
      const second = await server.join(t, { name: first.name });
      assert.match(await first.dropped(), /another|elsewhere/);
      await watcher.until(() => watcher.entityOf(second)?.id === second.id);
      assert.equal(watcher.view.tabList.find(second.name).listed, true);
    });

    it('keeps exactly one of several logins of a name that race', async (t) => {
      const name = server.newName();
      const rivals = times(5, () => server.connect(t, { name }));
      await until(() => rivals.filter(({ closed }) => closed).length >= rivals.length - 1);
      await rivals.find(({ closed }) => !closed).ready();
    });
  });
}
