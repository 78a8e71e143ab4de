// What a Bedrock client is told about itself, and the rarer things that it sends.
'use strict';

const assert = require('node:assert/strict');
const { describe, it } = require('node:test');
const nbt = require('prismarine-nbt');
const { connectBedrock, joinBedrock } = require('./support/bedrock/player');
const { sharedServer } = require('./support/server');

const SECONDS_BEYOND_JAVAS_LOADING = 5;

describe('a Bedrock session', { concurrency: true }, () => {
  const server = sharedServer({ 'bedrock-port': true });
  const join = (t) => joinBedrock(t, server, { at: server.newSite() });

  it('sends no terrain until it is asked for', async (t) => {
    const ann = connectBedrock(t, server, { withholds: ['request_chunk_radius'] });
    await ann.until(() => ann.received('set_time').length >= 3);
    assert.deepEqual(ann.received('level_chunk'), []);
    ann.send('request_chunk_radius', { chunk_radius: 2, max_radius: 2 });
    await ann.ready();
  });

  it('stays unseen however long it loads', async (t) => {
    const bob = await joinBedrock(t, server);
    const ann = connectBedrock(t, server, { withholds: ['set_local_player_as_initialized'] });
    await ann.until(() => ann.view.session.spawned);
    const mark = ann.mark();
    await ann.until(() => ann.received('set_time', mark).length >= SECONDS_BEYOND_JAVAS_LOADING);
    assert.equal(bob.entityOf(ann), undefined);
    ann.send('set_local_player_as_initialized', { runtime_entity_id: ann.runtimeId });
    await bob.see(ann);
  });

  it('lists every form of a command', async (t) => {
    const ann = await join(t);
    const mark = ann.mark();
    server.command(`op ${ann.name}`);
    const { command_data: commands } = await ann.receive('available_commands', mark);
    const forms = commands.find(({ name }) => name === 'tp').overloads
      .map(({ parameters }) => parameters.map(({ parameter_name: name }) => name).join(' '));
    assert.deepEqual(forms, ['x y z', 'destination', 'targets x y z', 'targets x y z yaw pitch', 'targets destination']);
    assert.equal((await ann.receive('update_abilities', mark)).permission_level, 'operator');
  });

  it('writes only on the side of a sign that was opened', async (t) => {
    const ann = await join(t);
    const sign = ann.beside(2, 0, 0);
    await ann.give('oak_sign');
    await ann.use(sign.offset(0, -1, 0));
    assert.equal((await ann.receive('open_sign')).is_front, true);
    const side = (text) => nbt.comp({ Text: nbt.string(text) });
    ann.send('block_entity_data', { position: sign, nbt: nbt.comp({ FrontText: side('Hello\n\nwörld'), BackText: side('Unasked') }) });
    await ann.until(() => ann.view.world.blockEntityAt(sign)?.FrontText.Text.trimEnd() === 'Hello\n\nwörld');
    assert.equal(ann.view.world.blockEntityAt(sign).BackText.Text.trim(), '');
  });

  it('picks a block in creative', async (t) => {
    const ann = await join(t);
    await ann.setMode('creative');
    const { x, y, z } = await ann.setBlock(ann.beside(1, 0, 0), 'stone');
    ann.send('block_pick_request', { x, y, z, add_user_data: false, selected_slot: 0 });
    await ann.until(() => ann.view.inventory.held?.name === 'stone');
  });

  it('walks faster with an effect, which death ends', async (t) => {
    const ann = await join(t);
    const walksAt = (speed) => ann.until(() => Math.abs(ann.view.entities.own.attributes['minecraft:movement'] - speed) < 1e-6);
    await ann.giveEffect('speed');
    await walksAt(0.12);
    const mark = ann.mark();
    server.command(`kill ${ann.name}`);
    await ann.until(() => ann.health === 0);
    await ann.respawn();
    await walksAt(0.1);
    assert.equal(ann.received('mob_effect', mark).at(-1).event_id, 'remove');
  });

  it('logs what the client objects to', async (t) => {
    const ann = await join(t);
    ann.send('packet_violation_warning', { violation_type: 'malformed', severity: 'warning', packet_id: 12, reason: 'bad skin' });
    await server.logged(/rejected packet 12: bad skin/);
  });
});
