// Framing and compression, as strictly as the strictest client or proxy takes them.
'use strict';

const assert = require('node:assert/strict');
const zlib = require('node:zlib');
const { UNCOMPRESSED, Reader } = require('../wire');

const LENGTH_BYTES_MAX = 3;
const INFLATED_BYTES_MAX = 8 * 1024 * 1024;

class Frames {
  threshold = UNCOMPRESSED;
  pending = Buffer.alloc(0);

  push(bytes) {
    this.pending = Buffer.concat([this.pending, bytes]);
  }

  /** The next whole packet, inflated, or null. */
  next() {
    const head = this.pending.subarray(0, LENGTH_BYTES_MAX);
    if (head.every((byte) => byte >= 0x80)) {
      assert(head.length < LENGTH_BYTES_MAX, 'a frame length of more than three bytes');
      return null;
    }
    const reader = new Reader(this.pending);
    const length = reader.varint();
    assert(length > 0, 'an empty frame');
    if (length > reader.remaining) return null;
    const body = reader.take(length);
    this.pending = reader.take(reader.remaining);
    return this.threshold === UNCOMPRESSED ? body : this.#inflate(new Reader(body));
  }

  #inflate(reader) {
    const declared = reader.varint();
    const rest = reader.take(reader.remaining);
    if (declared === 0) {
      assert(rest.length < this.threshold, `${rest.length} bytes are raw though the threshold is ${this.threshold}`);
      return rest;
    }
    assert(declared >= this.threshold, `${declared} bytes are compressed though the threshold is ${this.threshold}`);
    const { buffer, engine } = zlib.inflateSync(rest, { info: true, maxOutputLength: INFLATED_BYTES_MAX });
    assert(buffer.length === declared, `inflated size ${buffer.length} was declared as ${declared}`);
    assert(engine.bytesWritten === rest.length, 'leftover bytes after the zlib stream');
    return buffer;
  }
}

module.exports = { Frames };
