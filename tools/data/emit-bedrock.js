// Writes bedrock_ids.h, and one bedrock_version for each protocol.
'use strict';

const { readIds, readPackets } = require('./bedrock-protocol');
const c = require('./c-source');

/** The arrays of wire ids in a bedrock_version, each with the enum that indexes it. */
const TABLES = [
  { field: 'packets', tag: 'bedrock_packet', read: readPackets },
  { field: 'ids', tag: 'bedrock_id', read: readIds },
];

/**
 * The names that any version has.
 * @param {any[]} versions minecraft-data for each.
 * @param {typeof readIds} read
 */
const allNames = (versions, read) => [...new Set(versions.flatMap(read).map(([name]) => name))];

/** @param {any[]} versions */
function emitBedrockIds(versions) {
  return c.file([
    '#pragma once',
    ...TABLES.map(({ tag, read }) =>
      c.enumeration(tag, [...allNames(versions, read), `${tag.toUpperCase()}_COUNT`])),
  ]);
}

module.exports = { emitBedrockIds };
