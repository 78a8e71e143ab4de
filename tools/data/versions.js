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

/** Bedrock Edition's, as minecraft-data names them. */
const BEDROCK_VERSIONS = ['1.26.60'];

module.exports = { BEDROCK_VERSIONS, VERSIONS };
