// Bad segments, batches, packets, tokens and skins drop their sender, and nobody else.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const zlib = require('node:zlib');
const { DEFLATE, UNCOMPRESSED, encode } = require('./support/bedrock/codec');
const { PROTOCOL } = require('./support/bedrock/game');
const { action, connectBedrock, joinBedrock } = require('./support/bedrock/player');
const { clientDataToken, loginClaims, loginIdentity, newKeys, plainSkin, selfSigned } = require('./support/bedrock/tokens');
const { sharedServer } = require('./support/server');
const { times } = require('./support/wait');
const { prefixed, varint } = require('./support/wire');

const HARMLESS = encode('client_cache_status', { enabled: false });
const RADIUS = encode('request_chunk_radius', { chunk_radius: 2, max_radius: 2 });
const SEGMENT_BYTES = 200_000;

const plain = (...parts) => Buffer.concat([Buffer.of(UNCOMPRESSED), ...parts]);
const deflated = (bytes) => Buffer.concat([Buffer.of(DEFLATE), zlib.deflateRawSync(bytes)]);
const messages = (...each) => (player) => each.forEach((bytes) => player.link.sendMessage(Buffer.from(bytes)));
const batch = (bytes) => (player) => player.link.sendBatch(bytes);
const packet = (bytes) => (player) => player.sendPackets([bytes]);

const IN_PLAY = {
  'a segment without a payload': messages([0]),
  'segments that skip a number': messages([3, UNCOMPRESSED], [1, 1]),
  'segments of more than any batch may hold': messages(...times(25, (index) => Buffer.alloc(SEGMENT_BYTES, 254 - index))),
  'an unknown compression': batch(Buffer.of(7, 1, 1)),
  'a batch that is not deflate': batch(Buffer.of(DEFLATE, 0xff, 0xff, 0xff)),
  'a deflated batch that is cut short': batch(deflated(prefixed(RADIUS)).subarray(0, -2)),
  'a batch that inflates to 20 MiB': batch(deflated(prefixed(Buffer.alloc(20 << 20, 9)))),
  'a packet longer than its batch': batch(plain(varint(100), HARMLESS)),
  'an empty packet': batch(plain(varint(0))),
  'a thousand packets in a batch': batch(plain(...times(1000, () => prefixed(HARMLESS)))),
  'a packet that is cut short': packet(RADIUS.subarray(0, -1)),
  'a packet with bytes left over': packet(Buffer.concat([RADIUS, Buffer.of(0)])),
  'a second login': (player) => player.send('login', { protocol_version: PROTOCOL, tokens: { identity: '{}', client: 'x' } }),
  'a position that is not a number': (player) => player.sendFrames([{ position: player.position.offset(NaN, 0, 0) }]),
  'a thousand block actions in a frame': (player) => player.sendFrames([{ actions: times(1000, () => action('start_break', player.beside(0, -1, 0))) }]),
  'a hotbar slot that does not exist': (player) => player.select(40),
  'a face that does not exist': (player) => player.useItem('click_block', player.beside(1, -1, 0), 9),
  'a chat message of 20,000 characters': (player) => player.chat('a'.repeat(20_000)),
};

const withToken = (make) => ({ login: (tokens) => ({ ...tokens, identity: loginIdentity(make(JSON.parse(tokens.identity).Token)) }) });
const withClaims = (changes) => ({ token: (claims, keys) => selfSigned({ ...claims, ...changes }, keys) });
const unsigned = (token) => `${Buffer.from('{"alg":"none"}').toString('base64url')}.${token.split('.')[1]}.`;
const stranger = newKeys();
const strangersSignature = selfSigned(loginClaims('Stranger', stranger), stranger).split('.')[2];

const AT_LOGIN = {
  'an identity that is not JSON': [{ login: (tokens) => ({ ...tokens, identity: '{' }) }, /malformed/],
  'JSON nested 30,000 deep': [{ login: (tokens) => ({ ...tokens, identity: '['.repeat(30_000) }) }, /malformed/],
  'a token of two parts': [withToken((token) => token.replace(/\.[^.]*$/, '')), /malformed/],
  'an unsigned token': [withToken(unsigned), /signature|malformed/],
  'a token with another\'s signature': [withToken((token) => token.replace(/[^.]*$/, strangersSignature)), /signature/],
  'an expired token': [withClaims({ exp: 1 }), /expired|HTTP 401/],
  'a token without a name': [withClaims({ xname: 7 }), /name/],
  'client data under another key': [{ login: (tokens) => ({ ...tokens, client: clientDataToken('Stranger', stranger) }) }, /not signed/],
  'a skin smaller than it says': [{ clientData: { ...plainSkin(), SkinImageHeight: 128 } }, /skin/],
  'a skin whose size overflows': [{ clientData: { SkinImageWidth: 2 ** 32, SkinImageHeight: 2 ** 32, SkinData: '' } }, /skin/],
  'a skin that is not base64': [{ clientData: { SkinData: '*'.repeat(21_848) } }, /skin/],
};

describe('bad input from Bedrock', { concurrency: true }, () => {
  const server = sharedServer({ 'bedrock-port': true, 'max-players': 200 });

  /** Runs each case as a subtest, while a player of each edition stays and is still served afterwards. */
  async function withBystanders(t, cases, run) {
    const [ann, bob] = await Promise.all([joinBedrock(t, server), server.join(t)]);
    await Promise.all(Object.entries(cases).map(([what, each]) => t.test(what, (sub) => run(sub, each))));
    ann.chat('still here');
    await Promise.all([ann, bob].map((player) => player.hear(`<${ann.name}> still here`)));
  }

  it('drops a player that sends', { concurrency: 4 }, (t) => withBystanders(t, IN_PLAY, async (sub, send) => {
    const player = await joinBedrock(sub, server, { withholds: ['player_auth_input'] });
    send(player);
    await player.dropped();
    await server.logged(new RegExp(`Dropped \\${player.name} .*(Bad batch|Bad packet|segment|batch too long)`));
    await server.logged(new RegExp(`\\${player.name} left`));
  }));

  it('refuses a login with', { concurrency: 4 }, (t) => withBystanders(t, AT_LOGIN, async (sub, [habits, reason]) => {
    const player = connectBedrock(sub, server, habits);
    assert.match(await player.dropped(), reason);
    assert.equal(player.view.session.start, null);
  }));

  it('drops a client that plays before it logs in', async (t) => {
    const player = connectBedrock(t, server, { withholds: ['login'] });
    await player.receive('network_settings');
    player.chat('too early');
    await player.dropped();
    assert.doesNotMatch(server.log, /too early/);
  });

  it('passes over packets that it has no use for', async (t) => {
    const player = await joinBedrock(t, server);
    player.send('emote_list', { player_id: player.runtimeId, emote_pieces: [] });
    await player.sync();
  });
});
