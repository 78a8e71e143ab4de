// Item stacks and the player's own inventory.
'use strict';

const assert = require('node:assert/strict');
const { data } = require('../game');

const PLAYER_WINDOW = 0;
const PLAYER_SLOTS = 46;
const HOTBAR_START = 36;
const HOTBAR_SLOTS = 9;
const OFF_HAND_SLOT = 45;

/** Null, or `{ name, count }` with a field for each component. Enchantments are levels by name. */
function readStack(slot, registries) {
  if (slot.itemCount === 0) return null;
  const item = data.items[slot.itemId] ?? assert.fail(`item id ${slot.itemId} is outside the registry`);
  assert(slot.itemCount > 0 && slot.itemCount <= item.stackSize, `a stack of ${slot.itemCount} ${item.name}`);
  const stack = { name: item.name, count: slot.itemCount };
  for (const { type, data: value } of slot.components) {
    assert(typeof type === 'string' && !(type in stack), `an unknown or repeated component ${type}`);
    stack[type] = value;
  }
  if (stack.enchantments) {
    stack.enchantments = Object.fromEntries(stack.enchantments.enchantments.map(({ id, level }) => {
      assert(level >= 1 && level <= 255, `enchantment level ${level}`);
      return [registries.entry('enchantment', id).name.replace('minecraft:', ''), level];
    }));
  }
  return stack;
}

class Inventory {
  slots = Array(PLAYER_SLOTS).fill(null);
  cursor = null;
  selected = 0;
  #registries;

  constructor(registries) {
    this.#registries = registries;
  }

  rules = {
    window_items: ({ windowId, items, carriedItem }) => {
      assert(items.length === this.#window(windowId).length, `${items.length} slots for window ${windowId}`);
      items.forEach((item, slot) => this.#set(windowId, slot, item));
      this.cursor = readStack(carriedItem, this.#registries);
    },
    set_slot: ({ windowId, slot, item }) => this.#set(windowId, slot, item),
    set_cursor_item: ({ contents }) => { this.cursor = readStack(contents, this.#registries); },
    held_item_slot: ({ slot }) => {
      assert(slot >= 0 && slot < HOTBAR_SLOTS, `hotbar slot ${slot}`);
      this.selected = slot;
    },
  };

  get held() {
    return this.slots[HOTBAR_START + this.selected];
  }

  count(name) {
    return this.slots.reduce((total, stack) => total + (stack?.name === name ? stack.count : 0), 0);
  }

  #window(id) {
    assert(id === PLAYER_WINDOW, `window ${id} is not open`);
    return this.slots;
  }

  #set(windowId, slot, item) {
    const slots = this.#window(windowId);
    assert(slot >= 0 && slot < slots.length, `slot ${slot} is outside window ${windowId}`);
    slots[slot] = readStack(item, this.#registries);
  }
}

module.exports = { HOTBAR_START, OFF_HAND_SLOT, Inventory, readStack };
