// Opens the pinned packages of one Bedrock version.
'use strict';

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const minecraftData = require('minecraft-data');
const { DOWNLOADS, checkDigest } = require('./sources');

/** @import { BedrockVersion, Tarball } from './versions' */

/**
 * Fetches an npm package unless it is there, checks it, and returns its folder. These are not in package.json,
 * because they are large and only `make data` needs them.
 * @param {Tarball} tarball
 */
function unpack({ name, version, sha256 }) {
  const folder = path.join(DOWNLOADS, `${name.slice(1).replace('/', '-')}-${version}`);
  const archive = `${folder}.tgz`;
  fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(archive)) {
    execFileSync('npm', ['pack', '--silent', '--pack-destination', DOWNLOADS, `${name}@${version}`]);
  }
  checkDigest(archive, sha256);
  execFileSync('tar', ['-xzf', archive, '-C', folder], { stdio: 'inherit' });
  return path.join(folder, 'package');
}

/** @type {(name: string) => any} For the files that minecraft-data's interface leaves out. */
const prismarineFile = (name) => require(`minecraft-data/minecraft-data/data/${name}.json`);

class BedrockSources {
  /** @param {BedrockVersion} version */
  constructor(version) {
    this.name = version.name;
    /** @type {any} */
    this.prismarine = minecraftData(`bedrock_${version.name}`);
    const folder = prismarineFile('dataPaths').bedrock[version.name].blocksJ2B;
    /** @type {Record<string, string>} Java's states to Bedrock's, both as "name[property=value,...]". */
    this.javaStates = prismarineFile(`${folder}/blocksJ2B`);
    /** @type {Record<string, any[]>} */
    this.serenity = require(unpack(version.serenity));
    /** Varint NBT. */
    this.actorIdentifiers = fs.readFileSync(path.join(unpack(version.actors), 'resources/entity_identifiers.nbt'));
  }
}

module.exports = { BedrockSources };
