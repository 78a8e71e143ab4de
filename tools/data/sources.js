// Opens the two pinned packages of one version.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const minecraftData = require('minecraft-data');
const { bare } = require('./names');

/** @import { Version } from './versions' */
/** @typedef {{ id: string, entries: { key: string, value: import('prismarine-nbt').NBT }[] }} Registry */

const ROOT = path.join(__dirname, '../..');
const DOWNLOADS = path.join(ROOT, 'build/data');

/** @type {(file: string, sha256: string) => void} */
function checkDigest(file, sha256) {
  const digest = createHash('sha256').update(fs.readFileSync(file)).digest('hex');
  assert.equal(digest, sha256, `${file} does not have the pinned SHA-256; delete it to fetch it again`);
}

/**
 * Fetches Minestom's jar unless it is there, checks it, and returns the folder of its JSON files.
 * @param {Version} version
 */
function unpackMinestom(version) {
  const jar = path.join(DOWNLOADS, `data-${version.minestom}.jar`);
  if (!fs.existsSync(jar)) {
    const artifact = `-Dartifact=net.minestom:data:${version.minestom}`;
    execFileSync('mvn', ['-q', '-B', 'dependency:copy', artifact, `-DoutputDirectory=${DOWNLOADS}`], {
      stdio: 'inherit',
    });
  }
  checkDigest(jar, version.sha256);
  const folder = path.join(DOWNLOADS, version.minestom);
  execFileSync('unzip', ['-q', '-o', jar, '-d', folder], { stdio: 'inherit' });
  return path.join(folder, 'net/minestom/data');
}

class Sources {
  #folder;
  /** @type {Map<string, any>} */
  #files = new Map();

  /** @param {Version} version */
  constructor(version) {
    this.version = version;
    this.prismarine = minecraftData(version.name);
    /** @type {Registry[]} Those that the server sends, in the order of sending. */
    this.registries = Object.values(/** @type {any} */ (this.prismarine.loginPacket).dimensionCodec);
    this.#folder = unpackMinestom(version);
  }

  /** @param {string} file One of Minestom's, without ".json". */
  has(file) {
    return fs.existsSync(path.join(this.#folder, `${file}.json`));
  }

  /**
   * @param {string} file One of Minestom's, without ".json".
   * @returns {any}
   */
  minestom(file) {
    if (!this.#files.has(file)) {
      this.#files.set(file, JSON.parse(fs.readFileSync(path.join(this.#folder, `${file}.json`), 'utf8')));
    }
    return this.#files.get(file);
  }

  /**
   * The entries of a registry that is built into the game, in the order of their ids.
   * @param {string} file
   * @returns {any[]}
   */
  builtIn(file) {
    const entries = Object.entries(this.minestom(file)).map(([name, entry]) => ({ ...entry, name: bare(name) }));
    entries.sort((a, b) => a.id - b.id);
    assert(entries.every((entry, id) => entry.id === id), `the ids of ${file} have gaps`);
    return entries;
  }

  /**
   * A registry's names in the order of their wire ids, whether it is sent or built in.
   * @param {string} registry
   * @returns {string[]}
   */
  names(registry) {
    const sent = this.registries.find(({ id }) => bare(id) === registry);
    return sent ? sent.entries.map(({ key }) => bare(key)) : this.builtIn(registry).map(({ name }) => name);
  }
}

module.exports = { DOWNLOADS, ROOT, Sources, checkDigest };
