// Reads one Bedrock version's wire ids, under the names of bedrock_ids.h.
'use strict';

const assert = require('node:assert/strict');
const { constant } = require('./names');
const { enumeration } = require('./protocol');

/** @import { Ids } from './protocol' */

/**
 * The first field of that name within a ProtoDef type.
 * @param {any} type
 * @param {string} name
 * @returns {any}
 */
function field(type, name) {
  if (typeof type !== 'object' || type === null) return undefined;
  return type.name === name ? type : Object.values(type).map((part) => field(part, name)).find(Boolean);
}

/**
 * The bit numbers of a set of flags. Names past the width of its integer belong to the next set.
 * @param {any} type
 * @param {any} [before] The set that this one follows.
 * @returns {Ids}
 */
function bits(type, before) {
  const names = [...(before?.[1].flags.slice(64) ?? []), ...type[1].flags];
  return names.slice(0, 64).map((name, bit) => [name, bit]);
}

/** @type {(prefix: string, ids: Ids) => Ids} */
function prefixed(prefix, ids) {
  /** @type {Ids} */
  const named = ids.map(([name, id]) => [constant(prefix, name.replace(/([a-z])([A-Z])/g, '$1_$2')), id]);
  assert.equal(new Map(named).size, named.length, `${prefix} repeats a name`);
  return named;
}

/** @param {any} data minecraft-data for one version. */
const readPackets = (data) => prefixed('BP', enumeration(data.protocol.types.mcpe_packet));

/**
 * @param {any} data minecraft-data for one version.
 * @returns {Ids} The values of `enum bedrock_id`.
 */
function readIds(data) {
  const { types } = data.protocol;
  /** @type {Record<string, Ids>} */
  const groups = {
    LEVEL_EVENT: enumeration(types.packet_level_event),
    ACTION: enumeration(types.Action),
    INPUT: enumeration(types.InputData),
    META: enumeration(types.MetadataDictionary),
    META_TYPE: enumeration(field(types.MetadataDictionary, 'type')),
    FLAG: bits(types.MetadataFlags1),
    EXTENDED_FLAG: bits(types.MetadataFlags2, types.MetadataFlags1),
    ENTITY_EVENT: enumeration(types.packet_entity_event),
    CONTAINER: enumeration(types.ContainerSlotType),
    WINDOW: enumeration(types.WindowID),
    WINDOW_TYPE: enumeration(types.WindowType),
    REQUEST: enumeration(field(types.ItemStackRequest, 'type_id')),
    ABILITY: bits(types.AbilitySet),
    ARGUMENT: enumeration(field(types.packet_available_commands, 'value_type')),
    MODE: enumeration(types.GameMode),
    PLAY_STATUS: enumeration(types.packet_play_status),
    ANIMATE: enumeration(types.packet_animate),
    ITEM: [['shield', data.itemsByName.shield.id]],
  };
  return Object.entries(groups).flatMap(([group, ids]) => prefixed(`BEDROCK_${group}`, ids));
}

module.exports = { readIds, readPackets };
