/* StartGame, and the definitions that a client needs before and after it. */
#include "self.h"
#include "varint_nbt.h"

#define WORLD_NAME "Shardstone"
#define ANY_VERSION "*"

enum {
    GENERATOR_ID_INFINITE = 1,
    GENERATOR_ID_FLAT = 2,
    DIFFICULTY_NORMAL = 2,
    BROADCAST_PUBLIC = 4,
    PERMISSION_MEMBER = 1,
    TICK_RANGE_CHUNKS = 4,
    RULE_BOOLEAN = 1,
};

static const struct rule {
    const char *name;
    bool on;
} rules[] = {
    { "naturalregeneration", false }, /* Or the client heals itself. */
    { "recipesunlock", false },
    { "locatorbar", false },
    { "showcoordinates", true },
};

static void write_payload(struct bedrock_writer *writer, enum bedrock_packet name,
                          struct bedrock_payload payload)
{
    buffer_append(bedrock_begin(writer, name), payload.bytes, payload.length);
    bedrock_end(writer);
}

void bedrock_write_registries(struct bedrock_writer *writer)
{
    const struct bedrock_version *version = writer->version;
    size_t from = writer->out->length;
    write_payload(writer, BP_ITEM_REGISTRY, version->item_registry);
    write_payload(writer, BP_BIOME_DEFINITION_LIST, version->biome_definitions);
    write_payload(writer, BP_AVAILABLE_ENTITY_IDENTIFIERS, version->actor_identifiers);
    write_payload(writer, BP_CREATIVE_CONTENT, version->creative_content);
    write_payload(writer, BP_CRAFTING_DATA, version->crafting_data);
    bedrock_compress(writer, from);
}

/* The client quits without these two, empty as they are. */
static void write_no_structures(struct bedrock_writer *writer)
{
    static const char *const lists[] = { "processors", "template_pools", "jigsaws", "structure_sets" };
    struct buffer *out = bedrock_begin(writer, BP_JIGSAW_STRUCTURE_DATA);
    varint_nbt_field(out, NBT_COMPOUND, "");
    for (size_t i = 0; i < ARRAY_LENGTH(lists); i++) {
        varint_nbt_field(out, NBT_LIST, lists[i]);
        buffer_u8(out, NBT_COMPOUND);
        bedrock_write_zigzag(out, 0);
    }
    buffer_u8(out, NBT_END);
    bedrock_end(writer);

    bedrock_write_zeros(bedrock_begin(writer, BP_VOXEL_SHAPES), 2 + sizeof(uint16_t));
    bedrock_end(writer);
}

static void write_rules(struct buffer *out)
{
    buffer_varint(out, ARRAY_LENGTH(rules));
    for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
        buffer_string(out, rules[i].name);
        buffer_u8(out, false); /* Editable. */
        buffer_varint(out, RULE_BOOLEAN);
        buffer_u8(out, rules[i].on);
    }
}

static void write_level_settings(struct bedrock_writer *writer, const struct event *event)
{
    struct buffer *out = writer->out;
    bedrock_write_zeros(out, sizeof(uint64_t) + sizeof(uint16_t)); /* Seed and type of spawn biome. */
    buffer_string(out, "plains");
    bedrock_write_zigzag(out, 0); /* The overworld. */
    bedrock_write_zigzag(out, event->world.flat ? GENERATOR_ID_FLAT : GENERATOR_ID_INFINITE);
    bedrock_write_game_mode(writer, MODE_SURVIVAL);
    buffer_u8(out, false); /* Hardcore. */
    bedrock_write_zigzag(out, DIFFICULTY_NORMAL);
    bedrock_write_position(out, block_pos_at(event->world.position));
    buffer_u8(out, true);                        /* Achievements are off. */
    bedrock_write_zeros(out, 4);                 /* The editor's. */
    bedrock_write_zigzag(out, -1);               /* The day does not stop. */
    bedrock_write_zeros(out, 3);                 /* Education Edition's. */
    bedrock_write_zeros(out, 2 * sizeof(float)); /* Rain and lightning. */
    buffer_u8(out, false);                       /* Content locked to a platform. */
    buffer_u8(out, true);                        /* Multiplayer. */
    buffer_u8(out, true);                        /* Visible on the LAN. */
    buffer_varint(out, BROADCAST_PUBLIC);
    buffer_varint(out, BROADCAST_PUBLIC);
    buffer_u8(out, true);  /* Commands. */
    buffer_u8(out, false); /* Required packs. */
    write_rules(out);
    bedrock_write_zeros(out, sizeof(uint32_t) + 1); /* Experiments, now or ever. */
    bedrock_write_zeros(out, 2);                    /* Bonus chest and map. */
    buffer_u8(out, PERMISSION_MEMBER);
    bedrock_write_le(out, TICK_RANGE_CHUNKS, sizeof(uint32_t));
    bedrock_write_zeros(out, 10); /* Locks, templates, and limits on skins and emotes. */
    buffer_string(out, ANY_VERSION);
    bedrock_write_zeros(out, 2 * sizeof(uint32_t)); /* The size of a limited world. */
    buffer_u8(out, true);                           /* The new Nether. */
    bedrock_write_zeros(out, 7); /* Education's link, forced experiments, restrictions, and the editor's. */
}

static void write_start_game(struct bedrock_writer *writer, const struct bedrock_dialect *dialect,
                             const struct event *event)
{
    const struct bedrock_version *version = writer->version;
    struct buffer *out = bedrock_begin(writer, BP_START_GAME);
    bedrock_write_zigzag(out, event->entity);
    buffer_varint(out, event->entity);
    bedrock_write_game_mode(writer, event->world.mode);
    bedrock_write_eye(out, event->world.position);
    bedrock_write_f32(out, event->world.rotation.pitch);
    bedrock_write_f32(out, event->world.rotation.yaw);
    write_level_settings(writer, event);
    buffer_string(out, ""); /* The level's id. */
    buffer_string(out, WORLD_NAME);
    bedrock_write_zeros(out, 3); /* Template, trial, and ticks of movement to rewind. */
    buffer_u8(out, !dialect->client_breaks_blocks);
    bedrock_write_zeros(out, sizeof(uint64_t) + 1); /* Tick and enchanting seed. */
    buffer_append(out, version->block_properties.bytes, version->block_properties.length);
    buffer_string(out, ""); /* Correlation id. */
    buffer_u8(out, true);   /* The server rules the inventory. */
    buffer_string(out, version->name);
    varint_nbt_field(out, NBT_COMPOUND, ""); /* The player's properties. */
    buffer_u8(out, NBT_END);
    bedrock_write_zeros(out, sizeof(uint64_t) + UUID_BYTES); /* The palette's checksum, and a template. */
    buffer_u8(out, false);                                   /* The client makes no terrain. */
    buffer_u8(out, true);                                    /* Block ids are hashes. */
    buffer_u8(out, false);                                   /* The client makes its own sounds. */
    bedrock_write_zeros(out, 5);                             /* Telemetry. */
    bedrock_end(writer);
}

void bedrock_write_start(struct bedrock_writer *writer, const struct bedrock_dialect *dialect,
                         const struct event *event)
{
    write_no_structures(writer);
    write_start_game(writer, dialect, event);
    buffer_append(writer->out, dialect->registries.bytes, dialect->registries.length);
}
