#include "shardstone/generator.h"

#include "hills.h"

enum { FLAT_DIRT_Y = 61, FLAT_GRASS_Y = 63, PLATFORM_Y = 63, PLATFORM_RADIUS = 8 };

struct generator {
    enum generator_kind kind;
    uint64_t seed;
    struct chunk *flat; /* Every flat chunk shares this one's sections. */
};

static struct chunk *make_flat_template(void)
{
    enum { AIR, BEDROCK, STONE, DIRT, GRASS };
    static const block_state palette[] = { [AIR] = STATE_AIR,
                                           [BEDROCK] = STATE_BEDROCK,
                                           [STONE] = STATE_STONE,
                                           [DIRT] = STATE_DIRT,
                                           [GRASS] = STATE_GRASS_BLOCK };
    struct chunk *chunk = chunk_create((struct chunk_pos){ 0, 0 });
    for (int section = 0; section < CHUNK_SECTIONS; section++) {
        uint8_t layers[16][CHUNK_COLUMNS];
        for (int layer = 0; layer < 16; layer++) {
            int y = WORLD_MIN_Y + section * 16 + layer;
            int entry = y == WORLD_MIN_Y    ? BEDROCK
                        : y < FLAT_DIRT_Y   ? STONE
                        : y < FLAT_GRASS_Y  ? DIRT
                        : y == FLAT_GRASS_Y ? GRASS
                                            : AIR;
            memset(layers[layer], entry, CHUNK_COLUMNS);
        }
        chunk_replace_section(chunk, section,
                              section_from_indices(palette, ARRAY_LENGTH(palette), (const uint8_t *)layers));
    }
    return chunk;
}

static struct chunk *make_flat(const struct generator *generator, struct chunk_pos pos)
{
    struct chunk *chunk = chunk_snapshot(generator->flat);
    chunk->pos = pos;
    return chunk;
}

static struct chunk *make_void(struct chunk_pos pos)
{
    struct chunk *chunk = chunk_create(pos);
    chunk->biome = BIOME_THE_VOID;
    for (int32_t z = MAX(pos.z * 16, -PLATFORM_RADIUS); z <= MIN(pos.z * 16 + 15, PLATFORM_RADIUS); z++)
        for (int32_t x = MAX(pos.x * 16, -PLATFORM_RADIUS); x <= MIN(pos.x * 16 + 15, PLATFORM_RADIUS); x++)
            chunk_set(chunk, (struct block_pos){ x, PLATFORM_Y, z }, STATE_STONE);
    return chunk;
}

struct generator *generator_create(enum generator_kind kind, uint64_t seed)
{
    ASSERT(kind < GENERATOR_COUNT);
    struct generator generator = { kind, seed, kind == GENERATOR_FLAT ? make_flat_template() : NULL };
    return mem_copy(&generator, sizeof generator);
}

void generator_free(struct generator *generator)
{
    if (!generator) return;
    chunk_free(generator->flat);
    mem_free(generator);
}

struct chunk *generator_make(const struct generator *generator, struct chunk_pos pos)
{
    switch (generator->kind) {
    case GENERATOR_FLAT: return make_flat(generator, pos);
    case GENERATOR_VOID: return make_void(pos);
    default: return hills_make(generator->seed, pos);
    }
}
