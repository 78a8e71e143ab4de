// Encodes the Bedrock packets that are the same for every client.
'use strict';

const { createSerializer } = require('bedrock-protocol/src/transforms/serializer');
const { blockProperties } = require('./bedrock-definitions');
const { stack } = require('./bedrock-items');
const { Pool } = require('./names');

/** @import { Item, creativeGroups } from './bedrock-items' */
/** @import { restateRecipes } from './bedrock-recipes' */
/** @import { BedrockSources } from './bedrock-sources' */
/** @typedef {{ items: Item[], groups: ReturnType<creativeGroups>, recipes: ReturnType<restateRecipes> }} Content */

/** Only a custom biome states its id. */
const VANILLA_BIOME = 0xffff;

/** @param {BedrockSources} bedrock */
const itemRegistry = (bedrock) => ({
  itemstates: bedrock.prismarine.itemsArray.map((/** @type {any} */ { name, id, componentBased, version, nbt }) =>
    ({ name: `minecraft:${name}`, runtime_id: id, component_based: componentBased, version, nbt })),
});

/** @param {BedrockSources} bedrock */
function biomeDefinitions(bedrock) {
  const strings = new Pool();
  const definitions = bedrock.serenity.BIOME_TYPES.map((biome) => ({
    name_index: strings.add(biome.identifier),
    biome_id: VANILLA_BIOME,
    temperature: biome.temperature,
    downfall: biome.downfall,
    snow_foliage: biome.snowFoilage,
    depth: biome.depth,
    scale: biome.scale,
    map_water_colour: biome.waterColor,
    rain: biome.canPrecipitate,
    tags: biome.tags.map((/** @type {string} */ tag) => strings.add(tag)),
  }));
  return { biome_definitions: definitions, string_list: strings.values };
}

/** @param {Content} content */
const creativeContent = ({ items: [air], groups }) => ({
  groups: groups.map(({ category, name, members }) =>
    ({ category, name, icon_item: name ? stack(members[0], 1) : stack(air, 0) })),
  items: groups.flatMap(({ members }, index) => members.map((item) => ({ item: stack(item, 1), group_index: index })))
    .map((entry, index) => ({ ...entry, entry_id: index + 1 })),
});

/** @param {Content} content */
const craftingData = ({ recipes }) => ({
  shaped_recipes: recipes.map(({ fields }) => fields).filter(({ width }) => width),
  shapeless_recipes: recipes.map(({ fields }) => fields).filter(({ width }) => !width),
  multi_recipes: [],
  shulker_box_recipes: [],
  shapeless_chemistry_recipes: [],
  shaped_chemistry_recipes: [],
  smithing_transform_recipes: [],
  smithing_trim_recipes: [],
  potion_type_recipes: [],
  potion_container_recipes: [],
  material_reducers: [],
  clear_recipes: true,
});

/**
 * @param {BedrockSources} bedrock
 * @param {Content} content
 * @returns {Record<string, Buffer>} By the fields of a bedrock_version.
 */
function encodeBedrockPayloads(bedrock, content) {
  const { proto } = createSerializer(bedrock.name);
  proto.setVariable('ShieldItemID', bedrock.prismarine.itemsByName.shield.id);
  return {
    item_registry: proto.createPacketBuffer('packet_item_registry', itemRegistry(bedrock)),
    biome_definitions: proto.createPacketBuffer('packet_biome_definition_list', biomeDefinitions(bedrock)),
    actor_identifiers: bedrock.actorIdentifiers,
    creative_content: proto.createPacketBuffer('packet_creative_content', creativeContent(content)),
    crafting_data: proto.createPacketBuffer('packet_crafting_data', craftingData(content)),
    block_properties: proto.createPacketBuffer('BlockProperties', blockProperties(bedrock)),
  };
}

module.exports = { encodeBedrockPayloads };
