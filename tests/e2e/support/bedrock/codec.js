// Bytes: packets by bedrock-protocol's layouts, with its leniencies taken out, and batches.
// Only its data types are loaded, since its entry point loads a native RakNet module.
'use strict';

const assert = require('node:assert/strict');
const { createRequire } = require('node:module');
const zlib = require('node:zlib');
const { Reader, prefixed } = require('../wire');
const { data } = require('./game');

const library = createRequire(require.resolve('bedrock-protocol'));
const { ProtoDefCompiler } = library('protodef').Compiler;
const { Read, Write, SizeOf } = library('./src/datatypes/compiler-minecraft');

const DEFLATE = 0;
const UNCOMPRESSED = 0xff;
const BATCH_PACKETS_MAX = 812;
const BATCH_BYTES_MAX = 16 << 20;

/** The schema names a few of their values, but any number is legal. */
const OPEN_TYPES = { WindowID: 'i8', WindowIDVarint: 'varint', LegacyEntityType: 'li32' };
const OPEN_FIELDS = { value_type: 'lu16' };

function tighten(node) {
  if (Array.isArray(node)) {
    if (node[0] === 'optionalOnRemaining') return node[1].type;
    if (node[0] === 'maybeIncompleteArray') return ['array', node[1]];
    return node.map(tighten);
  }
  if (typeof node !== 'object' || node === null) return node;
  if (Object.hasOwn(OPEN_FIELDS, node.name) && node.type[0] === 'mapper') return { ...node, type: OPEN_FIELDS[node.name] };
  return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, tighten(value)]));
}

const swapHalves = (bytes) => Buffer.from(bytes).swap64();
const uuidText = (bytes) => bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

const STRICT_READ = {
  mapper: ['parametrizable', (compiler, { type, mappings }) => compiler.wrapCode(`
    const { value, size } = ${compiler.callType(type)}
    const name = ${JSON.stringify(mappings)}[value]
    if (name === undefined) throw new Error(value + ' is not in the enum of ${Object.values(mappings).slice(0, 3).join(', ')}')
    return { value: name === 'true' || (name !== 'false' && name), size }`)],
  encapsulated: ['parametrizable', (compiler, { lengthType, type }) => compiler.wrapCode(`
    const length = ${compiler.callType(lengthType)}
    if (length.value === 0) return { value: undefined, size: length.size }
    const { value, size } = ctx.${type}(buffer, offset + length.size)
    if (size !== length.value) throw new Error('a false length before ${type}')
    return { value, size: length.size + size }`)],
  uuid: ['native', (buffer, offset) => ({ value: uuidText(swapHalves(buffer.subarray(offset, offset + 16))), size: 16 })],
};
const writeUuid = (text, buffer, offset) => offset + swapHalves(Buffer.from(text.replaceAll('-', ''), 'hex')).copy(buffer, offset);

const compiler = new ProtoDefCompiler();
compiler.addTypesToCompile({ ...tighten(data.protocol.types), ...OPEN_TYPES });
compiler.addTypes({ Read: { ...Read, ...STRICT_READ }, Write: { ...Write, uuid: ['native', writeUuid] }, SizeOf });
const protocol = compiler.compileProtoDefSync();
protocol.setVariable('ShieldItemID', data.itemsByName.shield.id);

const PACKET_NAMES = data.protocol.types.mcpe_packet[1][0].type[1].mappings;

const encode = (name, params = {}) => protocol.createPacketBuffer('mcpe_packet', { name, params });

/** Large, and alike for every client, so parsed once. */
const CONSTANT_PACKETS = new Set(['item_registry', 'biome_definition_list', 'available_entity_identifiers', 'creative_content', 'crafting_data']);
const recent = new Map();

/** `{ name, data }`. Throws on leftover bytes and on a value outside its enum. */
function decode(bytes) {
  const name = PACKET_NAMES[new Reader(bytes).varint()];
  if (!CONSTANT_PACKETS.has(name)) return parse(name, bytes);
  if (!recent.get(name)?.bytes.equals(bytes)) recent.set(name, { bytes, packet: parse(name, bytes) });
  return recent.get(name).packet;
}

function parse(name, bytes) {
  try {
    const { value, size } = protocol.read(bytes, 0, 'mcpe_packet');
    assert(size === bytes.length, `${bytes.length - size} leftover bytes`);
    return { name, data: value.params };
  } catch (cause) {
    throw new Error(`${cause.message} in ${name ?? 'an unknown packet'}`, { cause });
  }
}

/** `{ value, size }` of one of the schema's types. */
const readType = (type, bytes, offset) => protocol.read(bytes, offset, type);

/** `threshold` is null until NetworkSettings has come. */
function packBatch(packets, threshold) {
  const body = Buffer.concat(packets.map((packet) => prefixed(packet)));
  if (threshold === null) return body;
  return Buffer.concat(body.length < threshold ? [Buffer.of(UNCOMPRESSED), body] : [Buffer.of(DEFLATE), zlib.deflateRawSync(body)]);
}

function batchBody(batch) {
  if (batch[0] === UNCOMPRESSED) return batch.subarray(1);
  assert(batch[0] === DEFLATE, `a batch with compression ${batch[0]}`);
  const { buffer, engine } = zlib.inflateRawSync(batch.subarray(1), { info: true, maxOutputLength: BATCH_BYTES_MAX });
  assert(engine.bytesWritten === batch.length - 1, 'bytes after the end of a deflated batch');
  return buffer;
}

function unpackBatch(batch, threshold) {
  const reader = new Reader(threshold === null ? batch : batchBody(batch));
  assert(reader.remaining <= BATCH_BYTES_MAX, `a batch of ${reader.remaining} bytes`);
  const packets = [];
  while (reader.remaining > 0) packets.push(reader.take(reader.varint()));
  assert(packets.length > 0 && packets.length <= BATCH_PACKETS_MAX, `a batch of ${packets.length} packets`);
  return packets;
}

module.exports = { DEFLATE, UNCOMPRESSED, encode, decode, readType, packBatch, unpackBatch };
