// The Bedrock client's checks can fail: a real session is replayed to it with one flaw at a time.
'use strict';

const assert = require('node:assert/strict');
const { it } = require('node:test');
const { encode, packBatch } = require('./support/bedrock/codec');
const { AIR } = require('./support/bedrock/game');
const { meet } = require('./support/bedrock/player');
const { View } = require('./support/bedrock/view');
const { startServer } = require('./support/server');

/** Larger packets are deflated, to fit one segment. */
const SEGMENT_BYTES = 260_000;

const message = (batch) => Buffer.concat([Buffer.of(0), batch]);

const without = (name) => (packets) => packets.filter((packet) => packet.name !== name);
const adding = (name, fields) => (packets) => [...packets, { bytes: encode(name, fields) }];
const rewriting = (name, rewrite) => (packets) => packets.map((packet) => (packet.name === name ? { bytes: rewrite(packet) } : packet));
const changing = (name, change) => rewriting(name, ({ data }) => encode(name, { ...data, ...change(data) }));
const changingEntries = (change) => changing('player_list', ({ records }) => ({ records: records.map((entry) => ({ ...entry, ...change(entry) })) }));
const changingPayload = (change) => changing('level_chunk', ({ payload }) => ({ payload: change(Buffer.from(payload)) }));

const FLAWS = {
  'leftover bytes': [rewriting('start_game', ({ bytes }) => Buffer.concat([bytes, Buffer.of(0)])), /leftover/],
  'a value outside its enum': [adding('set_player_game_type', { gamemode: 9 }), /9 is not in the enum/],
  'no jigsaw data': [without('jigsaw_structure_data'), /where jigsaw_structure_data belongs/],
  'no biomes': [without('biome_definition_list'), /spawned without biome_definition_list/],
  'block ids that are not hashes': [changing('start_game', () => ({ block_network_ids_are_hashes: false })), /hashes/],
  'no attributes': [changing('update_attributes', () => ({ attributes: [] })), /lacks the attribute/],
  'a layer of seven bits': [changingPayload((payload) => payload.fill((7 << 1) | 1, 3, 4)), /a layer with the header/],
  'a chunk that is cut short': [changingPayload((payload) => payload.subarray(0, -2)), /strict mode/],
  'a chunk outside the published radius': [changing('level_chunk', ({ x }) => ({ x: x + 20 })), /outside the published radius/],
  'a block that does not exist': [(packets, ann) => adding('update_block', { position: ann.beside(0, 0, 0), block_runtime_id: AIR + 1, flags: { _value: 3 }, layer: 0 })(packets), /does not exist/],
  'a player before its list entry': [changing('player_list', () => ({ records: [] })), /before its list entry/],
  'no build platform': [changingEntries(() => ({ build_platform: 0 })), /build platform/],
  'a skin without geometry': [changingEntries(({ skin_data: skin }) => ({ skin_data: { ...skin, geometry_data: '' } })), /without geometry/],
  'an unknown entity': [adding('remove_entity', { entity_id_self: 987654n }), /unknown entity/],
  'a stack without an id': [changing('inventory_slot', ({ item }) => ({ item: { ...item, stack_id: 0 } })), /stack id 0/],
  'a response to no request': [adding('item_stack_response', { responses: [{ status: 'error', request_id: -99 }] }), /never made/],
  'a ContainerClose that answers nothing': [adding('container_close', { window_id: 1, window_type: 'none', server: false }), /was not sent/],
};

function replay(packets) {
  const view = new View();
  for (const { bytes } of packets) view.feed(message(packBatch([bytes], view.session.threshold && SEGMENT_BYTES)));
  return view;
}

it('Bedrock\'s strict mode', async (t) => {
  const server = await startServer(t, { 'bedrock-port': true });
  const [ann, bob] = await meet(t, server);
  await Promise.all([ann.see(bob), ann.give('stone')]);
  const session = without('item_stack_response')(ann.view.packets);
  ann.close();
  bob.close();

  await t.test('passes the session as it was', () => replay(session).check());
  for (const [what, [spoil, complaint]] of Object.entries(FLAWS)) {
    await t.test(`rejects ${what}`, () => assert.throws(() => replay(spoil(session, ann)).check(), complaint));
  }

  await t.test('rejects a batch of too many packets, and segments out of order', () => {
    const [crowded, shuffled] = [replay(session.slice(0, 1)), new View()];
    crowded.feed(message(packBatch(Array(813).fill(session[1].bytes), 1)));
    assert.throws(() => crowded.check(), /813 packets/);
    for (const left of [2, 0]) shuffled.feed(Buffer.of(left, 1));
    assert.throws(() => shuffled.check(), /out of order/);
  });
});
