// What a person does with the Bedrock client, and what an operator does to that person from the console.
'use strict';

const assert = require('node:assert/strict');
const { WALKING_BLOCKS_PER_TICK, coordinates, exactCoordinates } = require('../player');
const { times } = require('../wait');
const { BedrockClient, RESPAWN } = require('./client');
const { encode } = require('./codec');
const { AIR, FACE } = require('./game');
const { wireOf } = require('./inventory');

/** Positions travel as 32-bit floats, and sites lie far out. */
const POSITION_TOLERANCE = 0.02;
const MINE_BLOCK_LEGACY_TYPE = 11;
const NO_LEGACY_REQUEST = { legacy_request_id: 0 };

const isNear = (a, b) => a.distanceTo(b) <= POSITION_TOLERANCE;
/** A block action, for a frame's `actions`. */
const action = (name, position, face = 'up') => ({ action: name, position, face: FACE[face] ?? face });

class BedrockPlayer extends BedrockClient {
  /** Resolves once the server has this player ready, standing where it was put. */
  async ready() {
    await this.until(() => this.view.session.spawned, { what: `${this.name} to spawn` });
    await this.sync();
    return this;
  }

  /**
   * A barrier: the server has handled all that this player sent, and what it had to say until then has arrived.
   * A request without actions does nothing, but is answered in its turn.
   */
  async sync() {
    if (!this.habits.withholds.includes('player_auth_input')) await this.ticks(1);
    await this.request([]);
    const { pending } = this.view.inventory;
    const owed = [...pending.keys()];
    await this.until(() => owed.every((id) => !pending.has(id)) && this.view.inventory.closing === 0, { what: 'every answer that is owed' });
  }

  /** Sends a stack request, and resolves with its response. */
  request(actions, created) {
    const request = this.newRequest(actions, created);
    this.send('item_stack_request', { requests: [request] });
    return this.response(request);
  }

  response({ request_id: id }) {
    return this.until(() => this.view.inventory.responses.get(id), { what: `the response to the request ${id}` });
  }

  /** The entity that shows another player, of either edition, or undefined. */
  entityOf(other) {
    return this.view.entities.ofType('player').find(({ name }) => name === other.name);
  }

  see(other) {
    return this.until(() => this.entityOf(other), { what: `${this.name} to see ${other.name}` });
  }

  seeExactly(other) {
    const shown = () => this.entityOf(other) && isNear(this.entityOf(other).position, other.position);
    return this.until(shown, { what: `${this.name} to see ${other.name} at ${other.position}` });
  }

  /** Takes Bedrock's name of the block. */
  seeBlock(pos, name, layer = 0) {
    return this.until(() => this.view.world.blockAt(pos, layer) === name, { what: `${this.name} to see ${name} at ${coordinates(pos)}` });
  }

  /** Waits for a message that equals a string or matches a pattern. */
  hear(expected) {
    const matches = (text) => (expected instanceof RegExp ? expected.test(text) : text === expected);
    return this.until(() => this.view.session.messages.find(matches), { what: `${this.name} to hear ${expected}` });
  }

  /** The position of a block, relative to the one that the feet are in. */
  beside(dx, dy, dz) {
    return this.position.offset(0, POSITION_TOLERANCE, 0).floored().offset(dx, dy, dz);
  }

  /** Walks in a straight line at walking speed. The way must be level and clear. */
  walk(dx, dz) {
    const steps = Math.ceil(Math.hypot(dx, dz) / WALKING_BLOCKS_PER_TICK);
    return this.play(...times(steps, (step) => ({ position: this.position.offset((dx * (step + 1)) / steps, 0, (dz * (step + 1)) / steps) })));
  }

  chat(message) {
    const author = { source_name: this.gamertag, xuid: '', platform_chat_id: '' };
    this.send('text', { needs_translation: false, category: 'authored', type: 'chat', message, ...author, has_filtered_message: false });
  }

  command(line) {
    const origin = { type: 'player', uuid: crypto.randomUUID(), request_id: '', player_entity_id: 0n };
    this.send('command_request', { command: `/${line}`, origin, internal: false, version: 'latest' });
  }

  select(slot) {
    const { inventory } = this.view;
    inventory.selected = slot;
    this.send('mob_equipment', { runtime_entity_id: this.runtimeId, item: wireOf(inventory.held), slot, selected_slot: slot, window_id: 0 });
  }

  async openInventory() {
    this.send('interact', { action_id: 'open_inventory', target_entity_id: this.runtimeId, has_position: false });
    await this.until(() => this.view.inventory.open);
  }

  async respawn() {
    this.send('respawn', { position: { x: 0, y: 0, z: 0 }, state: RESPAWN.clientReady, runtime_entity_id: this.runtimeId });
    await this.until(() => this.health > 0);
    await this.sync();
  }

  get health() {
    return this.view.entities.own.attributes['minecraft:health'];
  }

  /** An item-use transaction: 'click_block', 'click_air' or 'break_block'. */
  encodeUse(type, pos, face = 'up', changes = {}) {
    const { inventory, world } = this.view;
    const use = {
      action_type: type,
      trigger_type: 'player_input',
      block_position: pos,
      face: FACE[face] ?? face,
      hotbar_slot: inventory.selected,
      hand: 'main_hand',
      held_item: wireOf(inventory.held),
      player_pos: this.eyes,
      click_pos: { x: 0.5, y: 0.5, z: 0.5 },
      block_runtime_id: world.stateAt(pos)?.id ?? 0,
      client_prediction: 'success',
      client_cooldown_state: 'off',
      ...changes,
    };
    return encode('inventory_transaction', { transaction: { legacy: NO_LEGACY_REQUEST, transaction_type: 'item_use', actions: [], transaction_data: use } });
  }

  useItem(type, pos, face, changes) {
    this.sendPackets([this.encodeUse(type, pos, face, changes)]);
  }

  /** Right-clicks a block, and waits for the verdict. */
  async use(pos, face) {
    this.useItem('click_block', pos, face);
    await this.sync();
  }

  /** The request that goes with a predicted break, for the held tool. */
  mineBlock(changes = {}) {
    const { held, selected } = this.view.inventory;
    const prediction = { hotbar_slot: selected, predicted_durability: held.damage + 1, network_id: held.id };
    return this.newRequest([{ type_id: 'mine_block', legacy_type_id: MINE_BLOCK_LEGACY_TYPE, ...prediction, ...changes }]);
  }

  /** The frame in which the client removes a block from its own world. */
  prediction(pos, request) {
    return { actions: [action('continue_break', pos), action('predict_break', pos)], request, sent: () => this.view.world.set(pos, AIR) };
  }

  /** The frames of a dig that the client ends in its `ticks`th, which is at least its second. */
  digFrames(pos, ticks, { request, first = 'start_break' } = {}) {
    assert(ticks >= 2);
    return [{ actions: [action(first, pos)] }, ...Array(ticks - 2).fill({}), this.prediction(pos, request)];
  }

  /** Holds the button for that many ticks, predicts the break, lets go, and waits for the verdict. */
  async dig(pos, ticks, options) {
    await this.play(...this.digFrames(pos, ticks, options), { actions: [action('abort_break', pos)] });
    await this.sync();
  }

  // From the console. Each resolves when this player has seen the effect.

  async teleport(target) {
    const before = this.teleports;
    this.server.command(`tp ${this.name} ${exactCoordinates(target)}`);
    await this.until(() => this.teleports > before && isNear(this.position, target), { what: `${this.name} to arrive at ${target}` });
    const around = [[-8, -8], [-8, 8], [8, -8], [8, 8]].map(([dx, dz]) => target.offset(dx, 0, dz));
    await this.until(() => around.every((pos) => this.view.world.holds(pos)), { what: `the chunks around ${target}` });
    await this.sync();
  }

  /** Takes Java's name of the item. */
  async give(item, count = 1) {
    const total = () => this.view.inventory.slots.reduce((sum, stack) => sum + (stack?.count ?? 0), 0);
    const expected = total() + count;
    this.server.command(`give ${this.name} ${item} ${count}`);
    await this.until(() => total() === expected, { what: `${this.name} to get ${item}` });
  }

  async giveEffect(effect, amplifier = 0) {
    const mark = this.mark();
    this.server.command(`effect give ${this.name} ${effect} infinite ${amplifier}`);
    await this.receive('mob_effect', mark);
  }

  async setMode(mode) {
    this.server.command(`gamemode ${mode} ${this.name}`);
    await this.until(() => this.view.session.mode === mode, { what: `${this.name} to be in ${mode} mode` });
    await this.sync();
  }

  /** Takes Java's name of the block, and Bedrock's where that differs. */
  async setBlock(pos, block, shownAs = block.replace(/\[.*/, '')) {
    this.server.command(`setblock ${coordinates(pos)} ${block}`);
    await this.seeBlock(pos, shownAs);
    return pos;
  }
}

/** A player that has begun to log in. `habits` are those of BedrockClient. */
const connectBedrock = (t, server, { gamertag = server.newName(), ...habits } = {}) => new BedrockPlayer(t, server, gamertag, habits);

/** A player that is ready, and stands `at` a position if one is given. */
async function joinBedrock(t, server, { at, ...options } = {}) {
  const player = await connectBedrock(t, server, options).ready();
  if (at) await player.teleport(at);
  return player;
}

/** A Bedrock player and, three blocks east of it, a Java player, at a new site. */
function meet(t, server, options) {
  const site = server.newSite();
  return Promise.all([joinBedrock(t, server, { at: site, ...options }), server.join(t, { at: site.offset(3, 0, 0) })]);
}

module.exports = { BedrockPlayer, action, isNear, connectBedrock, joinBedrock, meet };
