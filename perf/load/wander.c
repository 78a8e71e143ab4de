/* Walking about the area, and starting and aborting a dig once a second. The world never changes. */
#include "swarm.h"

enum { MEAN_TICKS_BETWEEN_TURNS = 40, DIG_TICKS = 3 };

static bool is_inside(const struct bot *bot, struct vec3 point)
{
    double half = (double)bot->swarm->settings.area / 2;
    return fabs(point.x) <= half && fabs(point.z) <= half;
}

static void turn_at_random(struct bot *bot)
{
    bot_face(bot, (float)(random_unit(&bot->random) * 360 - 180));
}

/* Random headings keep the bots evenly spread, where walking to random places would fill the middle. */
static void steer(struct bot *bot)
{
    if (!is_inside(bot, bot->position)) {
        bot_face(bot, (float)(atan2(bot->position.x, -bot->position.z) * 180 / M_PI));
        return;
    }
    if (bot->ticks == 0 || random_below(&bot->random, MEAN_TICKS_BETWEEN_TURNS) == 0) turn_at_random(bot);
    while (!is_inside(bot, bot_next_step(bot))) turn_at_random(bot);
}

static void dig(struct bot *bot)
{
    uint32_t beat = (bot->ticks + (uint32_t)(hash_mix(bot->index) >> 48)) % CLIENT_TICKS_PER_SECOND;
    if (beat == 0) {
        bot->digging = block_pos_beside(block_pos_at(bot->position), FACE_DOWN);
        bot_dig(bot, BOT_DIG_START, bot->digging);
        bot_swing(bot);
    } else if (beat == DIG_TICKS && bot->sequence > 0) {
        bot_dig(bot, BOT_DIG_ABORT, bot->digging);
    }
}

void wander_act(struct bot *bot)
{
    dig(bot);
    steer(bot);
    bot_walk(bot);
}
