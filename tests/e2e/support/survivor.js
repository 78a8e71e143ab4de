// An unmodified mineflayer bot, with a record of whatever the server undid.
'use strict';

const assert = require('node:assert/strict');
const { isDeepStrictEqual } = require('node:util');
const { joinBot } = require('./bots');
const { coordinates } = require('./player');

const describeSlots = (window) => window.slots.map((item) => item && `${item.count} ${item.name}, used ${item.durabilityUsed ?? 0}`);

class Survivor {
  /** A line for each setback and for each dug block that came back. */
  undone = [];
  travelled = 0;
  blocksDug = 0;
  blocksPlaced = 0;
  #last;
  #ticks = 0;
  #teleportsDue = 0;
  /** Blocks that the bot shows as dug, on which the server has not spoken yet. */
  #unconfirmed = new Map();

  static async join(t, server, at, options) {
    const survivor = new Survivor(server, await joinBot(t, server, server.newName(), options));
    if (at) await survivor.teleport(at);
    return survivor;
  }

  constructor(server, { bot, connection }) {
    Object.assign(this, { server, bot, connection, view: connection.view });
    this.#last = this.position.clone();
    bot.on('physicsTick', () => {
      this.#ticks++;
      this.travelled += this.position.xzDistanceTo(this.#last);
      this.#last = this.position.clone();
    });
    bot.on('forcedMove', () => { this.#last = this.position.clone(); });
    bot.on('respawn', () => this.#teleportsDue++);
    bot.on('blockPlaced', () => this.blocksPlaced++);
    bot._client.prependListener('position', ({ x, y, z }) => {
      if (this.#teleportsDue > 0) this.#teleportsDue--;
      else this.undone.push(`set back from ${bot.entity.position} to (${x}, ${y}, ${z})`);
    });
    // The pathfinder removes every listener for the end of a dig, so this watches the bot's world instead.
    bot.on('blockUpdate', (before, after) => this.#noteBlock(before, after));
  }

  get position() {
    return this.bot.entity.position;
  }

  /** The block at an offset from the one that the feet are in. */
  beside(dx, dy, dz) {
    return this.bot.blockAt(this.position.floored().offset(dx, dy, dz));
  }

  item(name) {
    return this.bot.inventory.items().find((item) => item.name === name);
  }

  idOf(name) {
    return this.bot.registry.itemsByName[name].id;
  }

  count(name) {
    return this.bot.inventory.count(this.idOf(name));
  }

  until(probe, options) {
    return this.connection.until(probe, options);
  }

  /** Unlike the bot's own wait, this one is patient with a busy machine. */
  ticks(count) {
    const end = this.#ticks + count;
    return this.until(() => this.#ticks >= end);
  }

  async land() {
    await this.until(() => this.bot.entity.onGround);
    await this.sync();
  }

  /** Waits for the ground, and for every chunk in view. */
  async arrive(radius) {
    await this.until(() => this.view.world.holdsSquare(this.position, radius));
    await this.land();
  }

  /** A barrier. A completion waits its turn among the inputs, and the second follows all that their tick sent. */
  async sync() {
    for (let round = 0; round < 2; round++) {
      // The bot's own timeout would keep the process alive until it ran out.
      await Promise.all([this.connection.receive('tab_complete', this.connection.mark()), this.bot.tabComplete('/he', false, false, 0)]);
    }
  }

  async craft(name, times = 1, table = null) {
    const [recipe] = this.bot.recipesFor(this.idOf(name), null, 1, table);
    assert(recipe, `nothing to make ${name} from in ${describeSlots(this.bot.inventory).filter(Boolean)}`);
    await this.bot.craft(recipe, times, table);
  }

  /** Nothing was undone, and the bot's inventory is the one that the server sends when asked for all of it. */
  async checkAgreement() {
    await this.sync();
    assert.deepEqual(this.undone, []);
    assert.deepEqual([...this.#unconfirmed.keys()], [], 'dug blocks that the server kept');
    const window = this.bot.currentWindow ?? this.bot.inventory;
    for (;;) {
      const [believed, mark] = [describeSlots(window), this.connection.mark()];
      await this.bot._syncWindow(window);
      const agrees = isDeepStrictEqual(believed, describeSlots(window));
      // Something picked up in between is no disagreement.
      if (agrees || this.connection.received('collect', mark).length === 0) return assert.deepEqual(believed, describeSlots(window));
    }
  }

  // From the console. Each resolves when the bot has seen the effect.

  async teleport(target) {
    this.#teleportsDue++;
    this.server.command(`tp ${this.bot.username} ${coordinates(target)}`);
    await this.until(() => this.#teleportsDue === 0);
  }

  async give(item, count = 1) {
    const name = item.replace(/\[.*/, '');
    const expected = this.count(name) + count;
    this.server.command(`give ${this.bot.username} ${item} ${count}`);
    await this.until(() => this.count(name) === expected, { what: `the bot to get ${item}` });
    return this.item(name);
  }

  async setMode(mode) {
    this.server.command(`gamemode ${mode} ${this.bot.username}`);
    await this.until(() => this.bot.game.gameMode === mode);
  }

  async setBlock({ position }, block) {
    this.server.command(`setblock ${coordinates(position)} ${block}`);
    await this.until(() => this.bot.blockAt(position).name === block.replace(/\[.*/, ''), { what: `the bot to see ${block}` });
    return this.bot.blockAt(position);
  }

  #noteBlock(before, after) {
    const key = String(after.position);
    if (this.#unconfirmed.delete(key)) {
      if (after.name !== 'air' && after.name !== 'water') this.undone.push(`${after.name} came back at ${key}`);
    } else if (after.stateId !== this.view.world.stateAt(after.position) && after.name === 'air' && before.name !== 'air') {
      this.#unconfirmed.set(key, before.name);
      this.blocksDug++;
    }
  }
}

module.exports = { Survivor };
