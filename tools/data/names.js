// Names, and the ids that they stand for.
'use strict';

/** @param {string} name */
const bare = (name) => name.replace(/^minecraft:/, '');

/**
 * The C constant for a name: ("BLOCK_TAG", "minecraft:mineable/axe") gives BLOCK_TAG_MINEABLE_AXE.
 * @param {string} prefix
 * @param {string} name
 */
const constant = (prefix, name) => `${prefix}_${name.replace(/^\w+:/, '').replace(/\W/g, '_').toUpperCase()}`;

/**
 * @param {string[]} names In the order of their ids.
 * @param {string} name
 */
function idOf(names, name) {
  const id = names.indexOf(bare(name));
  if (id < 0) throw new Error(`${name} is not among ${names.slice(0, 3).join(', ')}...`);
  return id;
}

/** Numbers distinct values in the order in which they are first seen. */
class Pool {
  /** @type {Map<string, number>} */
  #indexes = new Map();

  /** @param {string} value */
  add(value) {
    const index = this.#indexes.get(value) ?? this.#indexes.size;
    this.#indexes.set(value, index);
    return index;
  }

  get values() {
    return [...this.#indexes.keys()];
  }
}

module.exports = { Pool, bare, constant, idOf };
