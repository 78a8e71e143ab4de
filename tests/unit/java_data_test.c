#include "../support/reference_data.h"
#include "shardstone/gamedata.h"
#include "shardstone/java_data.h"
#include "shardstone/nbt.h"

#include <criterion/criterion.h>

static const struct java_version *const version = &java_26_1;

Test(java_data, wire_ids_lead_back_to_their_names)
{
    int clientbound = 0, serverbound = 0;
    for (int state = 0; state < JAVA_STATE_COUNT; state++) {
        for (int id = 0, name; (name = java_clientbound_find(version, state, id)) >= 0; id++, clientbound++)
            cr_assert_eq(version->clientbound[name], id);
        for (int id = 0, name; (name = java_serverbound_find(version, state, id)) >= 0; id++, serverbound++)
            cr_assert_eq(version->serverbound[name], id);
        cr_assert_eq(java_serverbound_find(version, state, UINT32_MAX), -1);
    }
    cr_assert_eq(clientbound, JAVA_CLIENTBOUND_COUNT);
    cr_assert_eq(serverbound, JAVA_SERVERBOUND_COUNT);
    cr_assert_eq(java_serverbound_find(version, JAVA_HANDSHAKE, 0), SB_HANDSHAKE_SET_PROTOCOL);
}

/* An identifier without its namespace, as a JSON string. */
static json_t *read_name(struct reader *in)
{
    struct span name = reader_string(in, INT16_MAX);
    size_t prefix = strlen("minecraft:");
    cr_assert(name.length > prefix && memcmp(name.bytes, "minecraft:", prefix) == 0);
    return json_stringn(name.bytes + prefix, name.length - prefix);
}

/* Gives { registry: [name, ...] } for everything that is sent. */
static json_t *read_registries(bool with_data)
{
    json_t *registries = json_object();
    for (size_t i = 0; i < version->registry_count; i++) {
        const struct java_registry *registry = &version->registries[i];
        struct java_payload payload = with_data ? registry->with_data : registry->names_only;
        struct reader in = reader_over(payload.bytes, payload.length);
        json_t *id = read_name(&in), *names = json_array();
        for (uint32_t left = reader_varint(&in); left > 0; left--) {
            json_array_append_new(names, read_name(&in));
            cr_assert_eq(reader_u8(&in), with_data);
            if (with_data) nbt_skip(&in, reader_u8(&in));
        }
        cr_assert(reader_finished(&in));
        json_object_set_new(registries, json_string_value(id), names);
        json_decref(id);
    }
    return registries;
}

Test(java_data, registries_are_sent_in_the_order_of_the_generated_ids)
{
    json_t *plain = read_registries(false), *full = read_registries(true);
    cr_assert(json_equal(plain, full));
    for (int id = 0; id < BIOME_COUNT; id++)
        cr_assert_str_eq(reference_name_at(json_object_get(plain, "worldgen/biome"), id), biome_names[id]);
    for (int id = 0; id < ENCHANTMENT_COUNT; id++)
        cr_assert_str_eq(reference_name_at(json_object_get(plain, "enchantment"), id), enchantment_names[id]);
    cr_assert_eq(reference_index_of(json_object_get(plain, "damage_type"), "fall"),
                 version->ids[JAVA_DAMAGE_FALL]);
    json_decref(plain);
    json_decref(full);
}

/* Members are compared by name where `names` gives them, and by their number otherwise. */
static void check_tags(struct reader *in, const json_t *expected, const json_t *names)
{
    uint32_t tag_count = reader_varint(in);
    if (expected) cr_assert_eq(tag_count, json_object_size(expected));
    for (uint32_t tag = 0; tag < tag_count; tag++) {
        json_t *name = read_name(in);
        const char *text = json_string_value(name);
        const json_t *members = json_object_get(expected, text);
        uint32_t count = reader_varint(in);
        if (expected) cr_assert(members && count == json_array_size(members), "%s", text);
        for (uint32_t i = 0; i < count; i++) {
            const char *member = reference_name_at(names, reader_varint(in));
            if (names) cr_assert_geq(reference_index_of(members, member), 0, "%s in %s", member, text);
        }
        json_decref(name);
    }
}

Test(java_data, sent_tags_match_the_reference)
{
    json_t *expected = reference_data_open("tags-26.1.json");
    if (!expected) cr_skip_test("no reference");
    json_t *names = read_registries(false), *blocks = json_array(), *items = json_array();
    for (int id = 0; id < BLOCK_COUNT; id++) json_array_append_new(blocks, json_string(block_table[id].name));
    for (int id = 0; id < ITEM_COUNT; id++) json_array_append_new(items, json_string(item_table[id].name));
    json_object_set_new(names, "block", blocks);
    json_object_set_new(names, "item", items);

    struct reader in = reader_over(version->tags.bytes, version->tags.length);
    for (uint32_t left = reader_varint(&in); left > 0; left--) {
        json_t *id = read_name(&in);
        const char *registry = json_string_value(id);
        check_tags(&in, json_object_get(expected, registry), json_object_get(names, registry));
        json_object_del(expected, registry);
        json_decref(id);
    }
    cr_assert(reader_finished(&in));
    cr_assert_eq(json_object_size(expected), 0, "a registry's tags are not sent");
    json_decref(names);
    json_decref(expected);
}

#define MENU(name) [JAVA_MENU_##name] = #name

/* Menus come from a correction rather than a package, so every id is checked. 26.2 has the same ones. */
Test(java_data, menus_match_the_reference)
{
    static const char *const names[JAVA_ID_COUNT] = {
        MENU(GENERIC_9X1), MENU(GENERIC_9X2), MENU(GENERIC_9X3),   MENU(GENERIC_9X4),
        MENU(GENERIC_9X5), MENU(GENERIC_9X6), MENU(GENERIC_3X3),   MENU(CRAFTER_3X3),
        MENU(ANVIL),       MENU(BEACON),      MENU(BLAST_FURNACE), MENU(BREWING_STAND),
        MENU(CRAFTING),    MENU(ENCHANTMENT), MENU(FURNACE),       MENU(GRINDSTONE),
        MENU(HOPPER),      MENU(LECTERN),     MENU(LOOM),          MENU(MERCHANT),
        MENU(SHULKER_BOX), MENU(SMITHING),    MENU(SMOKER),        MENU(CARTOGRAPHY_TABLE),
        MENU(STONECUTTER),
    };
    json_t *ids = reference_data_open("ids-26.2.json");
    if (!ids) cr_skip_test("no reference");
    const json_t *menus = json_object_get(ids, "menu");
    size_t checked = 0;
    for (int id = 0; id < JAVA_ID_COUNT; id++) {
        if (!names[id]) continue;
        cr_assert_eq(strcasecmp(reference_name_at(menus, version->ids[id]), names[id]), 0, "%s", names[id]);
        checked++;
    }
    cr_assert_eq(checked, json_array_size(menus));
    json_decref(ids);
}
