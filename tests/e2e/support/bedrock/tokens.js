// What a client signs, and its check of what the server signs.
'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { VERSION } = require('./game');

const AUDIENCE = 'api://auth-minecraft-services/multiplayer';
const AUTHENTICATION = { full: 0, guest: 1, selfSigned: 2 };
const WINDOWS = 8;

const base64 = (value) => Buffer.from(value).toString('base64');
const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const parse = (text) => JSON.parse(Buffer.from(text, 'base64url'));
const raw = (key) => ({ key, dsaEncoding: 'ieee-p1363' });
const verifies = (text, signature, key) => crypto.verify('sha384', Buffer.from(text), raw(key), Buffer.from(signature, 'base64url'));

/** `cpk` is the public key as tokens carry it. */
function newKeys() {
  const keys = crypto.generateKeyPairSync('ec', { namedCurve: 'secp384r1' });
  return { ...keys, cpk: base64(keys.publicKey.export({ format: 'der', type: 'spki' })) };
}

/** ES384 or RS256, by the kind of key. */
function signToken(claims, privateKey, header = {}) {
  const [alg, digest] = privateKey.asymmetricKeyType === 'rsa' ? ['RS256', 'sha256'] : ['ES384', 'sha384'];
  const text = `${part({ alg, ...header })}.${part(claims)}`;
  return `${text}.${crypto.sign(digest, Buffer.from(text), raw(privateKey)).toString('base64url')}`;
}

function loginClaims(gamertag, { cpk }) {
  const now = Math.floor(Date.now() / 1000);
  return { aud: AUDIENCE, iss: 'self', iat: now, nbf: now, exp: now + 3600, cpk, xname: gamertag, xid: '' };
}

const selfSigned = (claims, keys) => signToken(claims, keys.privateKey, { x5u: keys.cpk });

/** The client data's fields for a classic skin of one colour. */
function plainSkin(rgba = [200, 120, 40, 255], width = 64, height = 64) {
  return {
    SkinId: `plain-${rgba.join('-')}`,
    SkinImageWidth: width,
    SkinImageHeight: height,
    SkinData: base64(Buffer.alloc(width * height * 4, Buffer.from(rgba))),
    SkinResourcePatch: base64('{"geometry":{"default":"geometry.humanoid.custom"}}'),
    SkinGeometryData: '',
    SkinGeometryDataEngineVersion: base64('0.0.0'),
    SkinAnimationData: '',
    SkinColor: '#0',
    ArmSize: 'wide',
    AnimatedImageData: [],
    CapeId: '',
    CapeData: '',
    CapeImageWidth: 0,
    CapeImageHeight: 0,
    PersonaSkin: false,
    PersonaPieces: [],
    PieceTintColors: [],
  };
}

function clientDataToken(gamertag, keys, changes) {
  const device = { DeviceOS: WINDOWS, DeviceId: crypto.randomUUID(), GameVersion: VERSION, LanguageCode: 'en_GB' };
  return selfSigned({ ...plainSkin(), ...device, SelfSignedId: crypto.randomUUID(), ThirdPartyName: gamertag, ...changes }, keys);
}

/** The first string of a Login packet. */
function loginIdentity(token) {
  const type = token.startsWith(part({ alg: 'RS256' }).slice(0, 16)) ? AUTHENTICATION.full : AUTHENTICATION.selfSigned;
  return JSON.stringify({ AuthenticationType: type, Token: token, Certificate: '' });
}

const fingerprintsOf = (sdp) => ({
  fingerprint: [...sdp.matchAll(/^a=fingerprint:(\S+) (\S+)/gm)].map(([, algorithm, digest]) => ({ algorithm, digest })),
});

function addIdentity(offer, token, keys) {
  const fingerprints = signToken(fingerprintsOf(offer), keys.privateKey).replace(/\..*\./, '..');
  const identity = { idp: { domain: 'self', protocol: 'default' }, assertion: JSON.stringify({ token, fingerprints }) };
  return offer.replace(/^m=/m, `a=identity:${base64(JSON.stringify(identity))}\r\nm=`);
}

/** Checks an answer's identity as the game does. Returns the server's key, as a JWK. */
function checkIdentity(answer) {
  const line = /^a=identity:(\S+)/m.exec(answer);
  assert(line && line.index < answer.search(/^m=/m), 'the answer has no identity before its media');
  const { idp, assertion } = JSON.parse(Buffer.from(line[1], 'base64'));
  assert.equal(idp.protocol, 'default');
  const { token, fingerprints } = JSON.parse(assertion);
  const [header, claims, signature] = token.split('.');
  const { cpk, exp = Infinity } = parse(claims);
  assert(cpk.kty === 'EC' && cpk.crv === 'P-384', 'the server\'s key is not a P-384 JWK');
  const key = crypto.createPublicKey({ key: cpk, format: 'jwk' });
  assert(parse(header).alg === 'ES384' && verifies(`${header}.${claims}`, signature, key), 'the identity is not signed by its key');
  assert(exp > Date.now() / 1000, 'the identity has expired');
  const [detachedHeader, payload, detachedSignature] = fingerprints.split('.');
  assert(payload === '' && verifies(`${detachedHeader}.${part(fingerprintsOf(answer))}`, detachedSignature, key), 'the fingerprint is not signed');
  return cpk;
}

module.exports = {
  newKeys, signToken, loginClaims, selfSigned, plainSkin, clientDataToken, loginIdentity, addIdentity, checkIdentity,
};
