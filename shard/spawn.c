#include "spawn.h"

enum { ATTEMPTS_MAX = 12, EMPTY_COLUMN_Y = 64 };

/* Sets `y` to just above the column's highest obstacle. False when that is no place to start. */
static bool find_surface(const struct chunk *chunk, struct block_pos *pos)
{
    for (pos->y = WORLD_MAX_Y; pos->y >= WORLD_MIN_Y; pos->y--) {
        if (!chunk->sections[(pos->y - WORLD_MIN_Y) >> 4]->non_air_count) pos->y &= ~15;
        block_state state = chunk_get(chunk, *pos);
        if (!state_info(state)->collision && !state_is(state, STATE_HAS_WATER | STATE_HAS_LAVA)) continue;
        pos->y++;
        return state_is(state, STATE_FULL_CUBE) && !block_has_tag(state_info(state)->block, BLOCK_TAG_LEAVES);
    }
    pos->y = EMPTY_COLUMN_Y;
    return false;
}

static struct vec3 standing_on(struct block_pos pos)
{
    return (struct vec3){ pos.x + 0.5, pos.y, pos.z + 0.5 };
}

struct vec3 spawn_find_centre(const struct generator *generator)
{
    struct chunk *chunk = generator_make(generator, (struct chunk_pos){ 0, 0 });
    struct block_pos pos = { 0 };
    find_surface(chunk, &pos);
    chunk_free(chunk);
    return standing_on(pos);
}

/* The last attempt is the spawn itself. */
static struct block_pos candidate(const struct realm *realm, const struct player *player)
{
    struct block_pos pos = block_pos_at(realm->spawn);
    int32_t radius = realm->config.spawn_radius;
    if (player->placing_attempts == ATTEMPTS_MAX) return pos;
    struct random random = { hash_bytes(hash_add(realm->config.seed, player->placing_attempts),
                                        player->profile.uuid, UUID_BYTES) };
    pos.x += (int32_t)random_below(&random, 2 * (uint32_t)radius) - radius;
    pos.z += (int32_t)random_below(&random, 2 * (uint32_t)radius) - radius;
    return pos;
}

bool spawn_place(struct realm *realm, struct player *player)
{
    for (;; player->placing_attempts++) {
        struct block_pos pos = candidate(realm, player);
        struct plot *plot = terrain_hold(realm, chunk_pos_of(pos));
        if (player->plot) terrain_release(realm, player->plot);
        player->plot = plot;
        if (!plot->blocks) {
            terrain_want(realm, (struct want){ .plot = plot });
            return false;
        }
        if (!find_surface(plot->blocks, &pos) && player->placing_attempts < ATTEMPTS_MAX) continue;
        player->avatar.position = standing_on(pos);
        terrain_release(realm, plot);
        player->plot = NULL;
        return true;
    }
}
