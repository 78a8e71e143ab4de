// Stacks, windows, and the answers that the server owes.
'use strict';

const assert = require('node:assert/strict');
const nbt = require('prismarine-nbt');
const { WINDOW, data, isBlock } = require('./game');

const SIZES = { [WINDOW.inventory]: [36], [WINDOW.offhand]: [1], [WINDOW.armor]: [4, 5], [WINDOW.ui]: [54] };
const WINDOW_OF_CONTAINER = {
  hotbar: WINDOW.inventory,
  inventory: WINDOW.inventory,
  hotbar_and_inventory: WINDOW.inventory,
  offhand: WINDOW.offhand,
  armor: WINDOW.armor,
  cursor: WINDOW.ui,
  crafting_input: WINDOW.ui,
  creative_output: WINDOW.ui,
};
const NO_ITEM = { network_id: 0, count: 0, metadata: 0, has_stack_id: false, block_runtime_id: 0 };

/** `{ name, count, id, damage, tag, wire }`, or null for an empty one. */
function stackOf(wire) {
  const { network_id: item, count, block_runtime_id: block, extra } = wire;
  if (item === 0) {
    assert(count === 0 && block === 0 && !wire.has_stack_id && !extra, 'an empty stack that is not all zeros');
    return null;
  }
  assert(data.items[item] && count > 0 && extra, `a stack of ${count} of the item ${item}`);
  assert(block === 0 || isBlock(block), `the item ${data.items[item].name} is a block that does not exist`);
  const tag = extra.nbt ? nbt.simplify(extra.nbt.nbt) : {};
  return { name: data.items[item].name, count, id: wire.stack_id, damage: tag.Damage ?? 0, tag, wire };
}

/** A stack as the client sends it. */
const wireOf = (stack) => (stack ? { ...stack.wire, count: stack.count, stack_id: stack.id } : NO_ITEM);

function ownedStackOf(wire) {
  const stack = stackOf(wire);
  assert(!stack || stack.id > 0, `${stack?.name} has the stack id ${stack?.id}`);
  return stack;
}

class Inventory {
  /** Arrays of stacks by window id. */
  windows = new Map(Object.entries(SIZES).map(([id, [size]]) => [Number(id), Array(size).fill(null)]));
  selected = 0;
  /** The ContainerOpen in force, or null. */
  open = null;
  /** CreativeContent's entries, as `{ entryId, ...stack }`. */
  creative = [];
  /** Responses by request id. */
  responses = new Map();
  /** Requests that await their response, by id. */
  pending = new Map();
  /** How many of the client's ContainerClose packets await their answer. */
  closing = 0;

  get slots() {
    return this.windows.get(WINDOW.inventory);
  }

  get held() {
    return this.slots[this.selected];
  }

  get cursor() {
    return this.windows.get(WINDOW.ui)[0];
  }

  count(name) {
    return this.slots.reduce((total, stack) => total + (stack?.name === name ? stack.count : 0), 0);
  }

  /** The stack in a slot as requests name it. */
  at(container, slot) {
    const [stacks, index] = this.#locate(container, slot);
    return stacks[index];
  }

  #locate(container, slot) {
    const stacks = this.#window(WINDOW_OF_CONTAINER[container] ?? this.open?.window_id);
    const index = container === 'offhand' ? 0 : slot;
    assert(index in stacks, `${container} has no slot ${slot}`);
    return [stacks, index];
  }

  #window(id) {
    assert(this.windows.has(id), `the window ${id} is not open`);
    return this.windows.get(id);
  }

  /** A response names no items: the client knows them from what it asked for. */
  #predict({ actions, created }) {
    const put = ({ slot_type: { container_id: container }, slot }, stack) => {
      const [stacks, index] = this.#locate(container, slot);
      stacks[index] = stack && { ...stack };
    };
    const get = ({ slot_type: { container_id: container }, slot }) => (container === 'creative_output' ? created : this.at(container, slot));
    for (const { type_id: type, source, destination, item_id: entryId } of actions) {
      if (type === 'craft_creative') created ??= this.creative.find((entry) => entry.entryId === entryId);
      if (!destination) continue;
      const [moved, displaced] = [get(source), get(destination)];
      put(destination, moved);
      if (type === 'swap') put(source, displaced);
    }
  }

  #respond(response) {
    const { request_id: id, status, containers } = response;
    const request = this.pending.get(id);
    assert(request, `the request ${id} was ${this.responses.has(id) ? 'answered twice' : 'never made'}`);
    this.pending.delete(id);
    this.responses.set(id, response);
    if (status !== 'ok') return assert(!containers?.length, 'a rejection with item data');
    this.#predict(request);
    for (const { slot_type: { container_id: container }, slots } of containers ?? []) {
      for (const slot of slots) this.#confirm(container, slot);
    }
  }

  #confirm(container, { slot, count, item_stack_id: id, durability_correction: damage }) {
    const [stacks, index] = this.#locate(container, slot);
    assert(count === 0 || id > 0, `a response gives a stack the id ${id}`);
    assert(count === 0 || stacks[index], `a response fills ${container} ${slot} with an item that the client cannot know`);
    stacks[index] = count === 0 ? null : { ...stacks[index], count, id, damage };
  }

  rules = {
    creative_content: ({ groups, items }) => {
      assert(items.every(({ group_index: group }) => group in groups), 'a creative item outside every group');
      this.creative = items.map(({ entry_id: entryId, item }) => ({ entryId, ...stackOf(item) }));
      assert.equal(new Set(this.creative.map(({ entryId }) => entryId)).size, items.length, 'two creative items share an id');
    },
    inventory_content: ({ window_id: id, input }) => {
      this.#window(id);
      assert(SIZES[id]?.includes(input.length) ?? true, `${input.length} slots in the window ${id}`);
      this.windows.set(id, input.map(ownedStackOf));
    },
    inventory_slot: ({ window_id: id, slot, item }) => {
      assert(slot in this.#window(id), `the window ${id} has no slot ${slot}`);
      this.#window(id)[slot] = ownedStackOf(item);
    },
    player_hotbar: ({ selected_slot: slot, select_slot: selects }) => {
      assert(slot < 9, `the hotbar has no slot ${slot}`);
      if (selects) this.selected = slot;
    },
    item_stack_response: ({ responses }) => responses.forEach((response) => this.#respond(response)),
    container_open: (packet) => {
      assert(!this.open, 'a window opened before the last one had closed');
      this.open = packet;
      if (!(packet.window_id in SIZES)) this.windows.set(packet.window_id, []);
    },
    container_close: ({ window_id: id, server }) => {
      if (server) assert(this.open?.window_id === id, `closing the window ${id}, which is not open`);
      else assert(this.closing-- > 0, 'an answer to a ContainerClose that was not sent');
      if (this.open && !(this.open.window_id in SIZES)) this.windows.delete(this.open.window_id);
      this.open = null;
    },
  };
}

module.exports = { Inventory, stackOf, wireOf };
