#include "swarm.h"

enum { MEAN_TICKS_BETWEEN_TURNS = 80 };

/* A little over ten, so that a thousand bots reach 10,000 although the foreman does not dig. */
static const float DIGS_PER_SECOND = 10.3F;
static const double EYE_HEIGHT = 1.62;

struct mine *mine_create(uint32_t players, int32_t side)
{
    struct mine *mine = mem_zeroed(1, sizeof *mine);
    mine->miners = mem_zeroed(players, sizeof *mine->miners);
    pit_open(&mine->pit, side);
    return mine;
}

void mine_destroy(struct mine *mine)
{
    pit_close(&mine->pit);
    mem_free(mine->miners);
    mem_free(mine);
}

struct miner *miner_of(const struct bot *bot)
{
    return &bot->swarm->mine->miners[bot->index];
}

bool mine_is_settled(const struct mine *mine)
{
    return mine->broken >= mine->digs && mine->cobblestone >= mine->broken;
}

/* No digging starts until all have arrived, so the ground on the way is whole. */
static void go_to_post(struct bot *bot, struct miner *miner)
{
    struct vec3 post = pit_nearest_walkway(&bot->swarm->mine->pit, bot->position);
    miner->at_post = bot_walk_towards(bot, post);
    miner->heading = random_below(&bot->random, 2) ? 1 : -1;
    miner->digs_due = (float)random_unit(&bot->random); /* So that they do not all dig in the same tick. */
}

static void pace(struct bot *bot, struct miner *miner)
{
    const struct pit *pit = &bot->swarm->mine->pit;
    struct vec3 end = bot->position;
    end.x = (miner->heading > 0 ? pit->high : pit->low) + 0.5;
    if (bot_walk_towards(bot, end) || random_below(&bot->random, MEAN_TICKS_BETWEEN_TURNS) == 0)
        miner->heading = (int8_t)-miner->heading;
}

/* The tool breaks stone at once, so the start of a dig is all that a client sends. */
static void dig(struct bot *bot, struct miner *miner)
{
    struct swarm *swarm = bot->swarm;
    miner->digs_due = fminf(miner->digs_due + DIGS_PER_SECOND / CLIENT_TICKS_PER_SECOND, 2);
    if (miner->digs_due < 1) return;
    struct vec3 eye = { bot->position.x, bot->position.y + EYE_HEIGHT, bot->position.z };
    if (!pit_claim(&swarm->mine->pit, eye, &bot->random, swarm->now_ns, &bot->digging)) {
        swarm->tally.ticks_without_stone++;
        return;
    }
    bot_look(bot, eye, pit_aim(bot->digging));
    bot_dig(bot, BOT_DIG_START, bot->digging);
    bot_swing(bot);
    miner->digs_due--;
    swarm->mine->digs++;
}

void mine_act(struct bot *bot)
{
    struct swarm *swarm = bot->swarm;
    struct miner *miner = miner_of(bot);
    if (!miner->at_post) {
        go_to_post(bot, miner);
    } else if (bot->index == FOREMAN_INDEX) {
        foreman_act(bot);
    } else {
        if (swarm->mine->step == STEP_DIGGING && swarm->stage != STAGE_FINISHING) dig(bot, miner);
        pace(bot, miner);
    }
}
