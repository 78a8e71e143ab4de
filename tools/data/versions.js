// The releases that tables are generated for. Another protocol version is one more row.
'use strict';

/**
 * @typedef {object} Version
 * @property {string} name The version in minecraft-data, which also names the C table.
 * @property {string[]} releases Every release that speaks this protocol.
 * @property {string} minestom The version of net.minestom:data.
 * @property {string} sha256 Of that package's jar.
 */

/** @type {Version[]} The first row also defines the server's own block, state and item ids. */
const VERSIONS = [
  {
    name: '26.1',
    releases: ['26.1', '26.1.1', '26.1.2'],
    minestom: '26.1.2-rv1',
    sha256: '107b0e64ecb852af12de6664416bf478efa4e12efa6afa7cd7781fa8c14a7eb0',
  },
];

/** @typedef {{ name: string, version: string, sha256: string }} Tarball A scoped package on npm. */

/**
 * @typedef {object} BedrockVersion
 * @property {string} name The version in minecraft-data, which also names the C table.
 * @property {Tarball} serenity Gives biomes, the creative inventory's order and item tags.
 * @property {Tarball} actors Gives the actor identifiers.
 */

/** @type {BedrockVersion[]} */
const BEDROCK_VERSIONS = [
  {
    name: '1.26.60',
    serenity: {
      name: '@serenityjs/data',
      version: '0.8.21',
      sha256: 'c495acfe1b93b341048c2571b4a85f51a6c3f37bbe50f77acdb749441f7c7f56',
    },
    actors: {
      name: '@jsprismarine/bedrock-data',
      version: '1.20.70',
      sha256: '8810142ca224f5b504daea77c7aaa7eb3532f2ac3f86c77b04bcda5cdce8bd36',
    },
  },
];

module.exports = { BEDROCK_VERSIONS, VERSIONS };
