#include "swarm.h"

static const double STRIDE = 4.317 / CLIENT_TICKS_PER_SECOND, PLAYER_HALF_WIDTH = 0.3;

static size_t chunk_bit(struct chunk_pos chunk)
{
    return (uint32_t)chunk.x % BOT_CHUNK_GRID * BOT_CHUNK_GRID + (uint32_t)chunk.z % BOT_CHUNK_GRID;
}

bool bot_has_chunk_at(const struct bot *bot, struct vec3 point)
{
    return bits_test(bot->chunks, chunk_bit(chunk_pos_of(block_pos_at(point))));
}

void bot_set_chunk(struct bot *bot, struct chunk_pos chunk, bool held)
{
    if (held)
        bits_set(bot->chunks, chunk_bit(chunk));
    else
        bits_clear(bot->chunks, chunk_bit(chunk));
}

void bot_face(struct bot *bot, float yaw)
{
    bot->turned |= yaw != bot->yaw;
    bot->yaw = yaw;
}

struct vec3 bot_next_step(const struct bot *bot)
{
    double radians = bot->yaw * M_PI / 180;
    struct vec3 from = bot->position;
    return (struct vec3){ from.x - sin(radians) * STRIDE, from.y, from.z + cos(radians) * STRIDE };
}

static bool has_chunks_under(const struct bot *bot, struct vec3 feet)
{
    for (int corner = 0; corner < 4; corner++) {
        struct vec3 point = { feet.x + (corner & 1 ? PLAYER_HALF_WIDTH : -PLAYER_HALF_WIDTH), feet.y,
                              feet.z + (corner & 2 ? PLAYER_HALF_WIDTH : -PLAYER_HALF_WIDTH) };
        if (!bot_has_chunk_at(bot, point)) return false;
    }
    return true;
}

static void step_to(struct bot *bot, struct vec3 next)
{
    bot->walking = true;
    if (has_chunks_under(bot, next))
        bot->position = next;
    else
        bot->swarm->tally.ticks_without_chunk++;
}

void bot_walk(struct bot *bot)
{
    step_to(bot, bot_next_step(bot));
}

bool bot_walk_towards(struct bot *bot, struct vec3 goal)
{
    struct vec3 from = bot->position;
    double share = STRIDE / fmax(hypot(goal.x - from.x, goal.z - from.z), STRIDE);
    step_to(bot,
            (struct vec3){ from.x + (goal.x - from.x) * share, from.y, from.z + (goal.z - from.z) * share });
    return share == 1 && has_chunks_under(bot, goal);
}

void bot_look(struct bot *bot, struct vec3 eye, struct vec3 target)
{
    double x = target.x - eye.x, z = target.z - eye.z;
    bot->yaw = (float)(atan2(-x, z) * 180 / M_PI);
    bot->pitch = (float)(atan2(eye.y - target.y, hypot(x, z)) * 180 / M_PI);
    bot->turned = true;
}

void bot_swing(struct bot *bot)
{
    bot->edition->swing(bot);
}

void bot_dig(struct bot *bot, enum bot_dig action, struct block_pos block)
{
    bot->sequence++;
    bot->edition->dig(bot, action, block);

    struct swarm *swarm = bot->swarm;
    bot->action_sent_ns[bot->sequence % BOT_PENDING_ACTIONS] = swarm->now_ns;
    if (bot->sequence - bot->acknowledged > BOT_PENDING_ACTIONS) bot->acknowledged++;
    swarm->window.actions += swarm_window_holds(swarm, swarm->now_ns);
}

void bot_acknowledge(struct bot *bot, uint32_t sequence)
{
    if (sequence > bot->sequence) {
        bot_lose(bot, "the server acknowledged an action that was never sent");
        return;
    }
    struct swarm *swarm = bot->swarm;
    while (bot->acknowledged < sequence) {
        int64_t sent_ns = bot->action_sent_ns[++bot->acknowledged % BOT_PENDING_ACTIONS];
        if (swarm_window_holds(swarm, sent_ns))
            delays_add(&swarm->window.acknowledgement, swarm->now_ns - sent_ns);
    }
}

void bot_hear_time(struct bot *bot, uint64_t age)
{
    struct swarm *swarm = bot->swarm;
    if (bot->world_age_ns > swarm->window.start_ns) {
        swarm->tally.world_ticks += (int32_t)(age - bot->world_age);
        swarm->tally.world_ns += swarm->now_ns - bot->world_age_ns;
    }
    bot->world_age = age;
    bot->world_age_ns = swarm->now_ns;
}
