// NetherNet, on loopback only: the offer over HTTP, then batches in segments over a data channel.
'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { EventEmitter } = require('node:events');
const { after } = require('node:test');
const datachannel = require('node-datachannel');
const { addIdentity, checkIdentity } = require('./tokens');

const LOOPBACK = '127.0.0.1';
const MESSAGE_BYTES_MAX = 262144;
/** Small, so that every login needs reassembly. */
const SEGMENT_BYTES = 500;
const SEGMENTS_MAX = 255;
const CANDIDATE = /^(a=candidate:\S+ 1 udp \d+) (\S+) (\d+)/im;

// Its threads would keep the process alive.
after(() => datachannel.cleanup());

/** Joins segments. Each leads with the number still to come. */
class Segments {
  #parts = [];

  /** The batch that this message completes, or null. */
  add(message) {
    assert(message.length >= 2 && message.length <= MESSAGE_BYTES_MAX, `a message of ${message.length} bytes`);
    assert(this.#parts.length === 0 || message[0] === this.#parts.at(-1)[0] - 1, 'a segment out of order');
    this.#parts.push(message);
    return message[0] === 0 ? Buffer.concat(this.#parts.splice(0).map((part) => part.subarray(1))) : null;
  }
}

/** A WebRTC stack with the game's two channels. Emits 'open', 'message' and 'close'. */
class LibraryPeer extends EventEmitter {
  constructor() {
    super();
    this.connection = new datachannel.PeerConnection('client', { iceServers: [], bindAddress: LOOPBACK, maxMessageSize: MESSAGE_BYTES_MAX });
    this.gathered = new Promise((resolve) => this.connection.onGatheringStateChange((state) => state === 'complete' && resolve()));
    this.reliable = this.connection.createDataChannel('ReliableDataChannel');
    this.unreliable = this.connection.createDataChannel('UnreliableDataChannel', { unordered: true, maxRetransmits: 0 });
    this.reliable.onOpen(() => this.emit('open'));
    this.reliable.onMessage((message) => this.emit('message', Buffer.from(message)));
    this.reliable.onClosed(() => this.emit('close'));
    this.connection.onStateChange((state) => state === 'failed' && this.emit('close'));
  }

  async offer() {
    await this.gathered;
    return this.connection.localDescription().sdp;
  }

  accept(answer) {
    this.connection.setRemoteDescription(answer, 'answer');
  }

  send(bytes) {
    try {
      this.reliable.sendMessageBinary(bytes);
    } catch (error) {
      // The channel closes on another thread, before its callback runs here.
      if (this.reliable.isOpen() && !/errno|closed|not open/i.test(error.message)) throw error;
    }
  }

  close() {
    this.connection.close();
  }
}

/** Emits what its peer does. */
class Link extends EventEmitter {
  closed = false;
  /** The server's identity key, as a JWK. */
  serverKey = null;

  constructor(peer = new LibraryPeer()) {
    super();
    this.peer = peer;
    peer.on('open', () => this.emit('open'));
    peer.on('message', (message) => this.emit('message', message));
    peer.on('close', () => this.close());
  }

  /** `reroute` maps the port of the answer's candidate to the one to use, such as a relay's. */
  async dial(port, { token, keys, reroute }) {
    const body = addIdentity(await this.peer.offer(), token, keys);
    const url = `http://${LOOPBACK}:${port}/v1/join/${crypto.randomBytes(8).readBigUInt64LE()}`;
    const reply = await fetch(url, { method: 'POST', headers: { 'content-type': 'application/sdp' }, body });
    const answer = await reply.text();
    if (!reply.ok) {
      this.refusal = `HTTP ${reply.status}`;
      return this.close();
    }
    this.serverKey = checkIdentity(answer);
    const [, , host, candidatePort] = CANDIDATE.exec(answer);
    assert.equal(host, LOOPBACK, 'the candidate is not on loopback');
    const rerouted = answer.replace(CANDIDATE, `$1 $2 ${await reroute(Number(candidatePort))}`);
    if (!this.closed) await this.peer.accept(rerouted.replace(/^a=identity:.*\r\n/m, ''));
  }

  sendMessage(bytes) {
    if (!this.closed) this.peer.send(bytes);
  }

  sendBatch(batch) {
    const size = Math.max(SEGMENT_BYTES, Math.ceil(batch.length / SEGMENTS_MAX));
    for (let at = 0, left = Math.ceil(batch.length / size); left-- > 0; at += size) {
      this.sendMessage(Buffer.concat([Buffer.of(left), batch.subarray(at, at + size)]));
    }
  }

  close() {
    if (this.closed) return;
    this.closed = true;
    this.peer.close();
    this.emit('close');
  }
}

module.exports = { LibraryPeer, Link, Segments };
