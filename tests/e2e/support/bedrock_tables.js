// Reads the committed tables of a Bedrock version out of their C source, and decodes its payloads.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { createDeserializer } = require('bedrock-protocol/src/transforms/serializer');
const minecraftData = require('minecraft-data');

const ROOT = path.join(__dirname, '../../..');

class BedrockTables {
  #source;
  #proto;

  /** @param {string} version */
  constructor(version) {
    const file = `net/bedrock/game/generated/bedrock_${version.replaceAll('.', '_')}.c`;
    this.#source = fs.readFileSync(path.join(ROOT, file), 'utf8');
    /** @type {any} */
    this.data = minecraftData(`bedrock_${version}`);
    this.#proto = createDeserializer(version).proto;
    this.#proto.setVariable('ShieldItemID', this.data.itemsByName.shield.id);
  }

  /** @param {string} name */
  #initializer(name) {
    const [, text] = new RegExp(` ${name}\\[\\] =([^]*?["}]);\\n`).exec(this.#source) ?? [];
    assert(text, `there is no array ${name}`);
    return text;
  }

  /**
   * @param {string} field
   * @returns {any[]} Numbers, or a list of them for each struct.
   */
  table(field) {
    const json = this.#initializer(`table_${field}`).replace(/0x\w+/g, (hex) => String(Number(hex)));
    return JSON.parse(json.replaceAll('{', '[').replace(/,?\s*}/g, ']'));
  }

  /**
   * @param {string} field
   * @param {string} type Its name in the protocol.
   * @returns {any}
   */
  payload(field, type) {
    const text = this.#initializer(field).replace(/^\s*"|"$\n?/gm, '');
    const bytes = Buffer.from(text.replace(/\\(\d{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8))), 'latin1');
    const { data, metadata } = this.#proto.parsePacketBuffer(type, bytes);
    assert.equal(metadata.size, bytes.length, `${field} has bytes left over`);
    return data;
  }
}

module.exports = { BedrockTables };
