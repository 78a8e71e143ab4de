// A stand-in on loopback for the service that signs online logins.
'use strict';

const crypto = require('node:crypto');
const { once } = require('node:events');
const http = require('node:http');
const { defer } = require('../wait');
const { signToken } = require('./tokens');

const KEY_ID = 'first';

class Issuer {
  /** The paths that were asked for. */
  requests = [];
  #keys = crypto.generateKeyPairSync('rsa', { modulusLength: 2048 });
  keySet = { keys: [{ ...this.#keys.publicKey.export({ format: 'jwk' }), kid: KEY_ID, use: 'sig' }] };

  async listen(t) {
    const listener = http.createServer(({ url }, response) => {
      this.requests.push(url);
      const document = this.documents[url];
      if (document !== null) response.writeHead(document ? 200 : 404).end(JSON.stringify(document));
    }).listen(0, '127.0.0.1');
    await once(listener, 'listening');
    defer(t, () => listener.close().closeAllConnections());
    this.url = `http://127.0.0.1:${listener.address().port}/`;
    /** By path; tests may change them. A request for one that is null is never answered. */
    this.documents = { '/.well-known/openid-configuration': { jwks_uri: `${this.url}keys` }, '/keys': this.keySet };
    return this;
  }

  /** For a client's `token` habit. */
  signer(changes = {}, header = {}) {
    return (claims) => signToken({ ...claims, iss: this.url, xid: '2535', ...changes }, this.#keys.privateKey, { kid: KEY_ID, ...header });
  }
}

const startIssuer = (t) => new Issuer().listen(t);

module.exports = { startIssuer };
