// Facts about Bedrock Edition, taken from minecraft-data so that they owe nothing to the server's own tables.
'use strict';

const nbt = require('prismarine-nbt');

const VERSION = '1.26.60';
const data = require('minecraft-data')(`bedrock_${VERSION}`);

const PROTOCOL = data.version.version;
const EYE_HEIGHT = 1.62;
const WINDOW = { none: -1, inventory: 0, offhand: 119, armor: 120, ui: 124 };
const FACE = { down: 0, up: 1, north: 2, south: 3, west: 4, east: 5 };

const fnv1a = (bytes) => bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5 | 0);

function hashOf({ name, states }) {
  const sorted = Object.fromEntries(Object.keys(states).sort().map((key) => [key, states[key]]));
  return fnv1a(nbt.writeUncompressed(nbt.comp({ name: nbt.string(`minecraft:${name}`), states: nbt.comp(sorted) }), 'little'));
}

const BLOCKS = new Map(data.blockStates.map((state) => [hashOf(state), state]));

/** `{ id, name, states }`, or undefined. The id may be signed or unsigned. */
function blockOf(id) {
  const block = BLOCKS.get(id | 0);
  return block && { id: id | 0, name: block.name, states: nbt.simplify(nbt.comp(block.states)) };
}

const isBlock = (id) => BLOCKS.has(id | 0);
/** The id of a block's first state. */
const idOf = (name) => hashOf(data.blockStates.find((state) => state.name === name));
const AIR = idOf('air');

module.exports = { VERSION, PROTOCOL, EYE_HEIGHT, WINDOW, FACE, AIR, data, blockOf, isBlock, idOf };
