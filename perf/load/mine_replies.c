/* What the bots learn of the mine from the server's packets. */
#include "shardstone/gamedata.h"
#include "swarm.h"

enum { STATUS_PERMISSION_NONE = 24, STATUS_PERMISSION_COMMANDS = 26, STATUS_PERMISSION_ALL = 28 };
enum { INVENTORY_WINDOW = 0, FIRST_HOTBAR_SLOT = 36, SECTION_BLOCKS = 16 * 16 * 16 };

void mine_on_entity_status(struct bot *bot, struct reader *in)
{
    uint32_t entity = reader_u32(in), status = reader_u8(in);
    if (entity == bot->entity_id && status >= STATUS_PERMISSION_NONE && status <= STATUS_PERMISSION_ALL)
        bot->swarm->mine->foreman_is_operator = status >= STATUS_PERMISSION_COMMANDS;
}

/* The signed field of `bits` whose lowest bit is `shift`. */
static int32_t field(uint64_t packed, int shift, int bits)
{
    return (int32_t)((int64_t)(packed << (64 - shift - bits)) >> (64 - bits));
}

static void note_change(struct swarm *swarm, struct reader *in, struct block_pos block, uint64_t state)
{
    if (state >= STATE_COUNT) reader_fail(in);
    if (in->failed || swarm->mine->step == STEP_GATHERING) return;
    bool broken = pit_note_change(&swarm->mine->pit, block, state_is((block_state)state, STATE_IS_AIR));
    swarm->mine->broken += broken;
    swarm->tally.blocks_broken += broken;
}

void mine_on_block(struct bot *bot, struct reader *in)
{
    uint64_t packed = reader_u64(in);
    struct block_pos block = { field(packed, 38, 26), field(packed, 0, 12), field(packed, 12, 26) };
    note_change(bot->swarm, in, block, reader_varint(in));
}

void mine_on_blocks(struct bot *bot, struct reader *in)
{
    uint64_t section = reader_u64(in);
    struct block_pos corner = { field(section, 42, 22) * 16, field(section, 0, 20) * 16,
                                field(section, 20, 22) * 16 };
    for (uint32_t left = reader_varint(in); left > 0 && !in->failed; left--) {
        uint64_t change = reader_varlong(in);
        int32_t place = (int32_t)(change % SECTION_BLOCKS);
        struct block_pos block = { corner.x + (place >> 8), corner.y + (place & 15),
                                   corner.z + (place >> 4 & 15) };
        note_change(bot->swarm, in, block, change / SECTION_BLOCKS);
    }
}

void mine_on_slot(struct bot *bot, struct reader *in)
{
    uint32_t window = reader_varint(in);
    reader_varint(in); /* Revision. */
    uint32_t slot = reader_u16(in), count = reader_count(in, UINT8_MAX);
    uint32_t item = count ? reader_varint(in) : ITEM_AIR;
    if (in->failed || window != INVENTORY_WINDOW || slot >= INVENTORY_WINDOW_SLOTS) return;

    struct miner *miner = miner_of(bot);
    if (slot == FIRST_HOTBAR_SLOT) miner->has_tool = item == ITEM_NETHERITE_PICKAXE;
    uint8_t held = item == ITEM_COBBLESTONE ? (uint8_t)count : 0;
    if (held > miner->cobblestone[slot] && bot->swarm->mine->digs)
        bot->swarm->mine->cobblestone += held - miner->cobblestone[slot];
    miner->cobblestone[slot] = held;
}

/* The protocol marks no ticks. A later read or an acknowledgement, which comes once in a tick, stands in. */
static void note_effect(struct bot *bot)
{
    struct swarm *swarm = bot->swarm;
    struct miner *miner = miner_of(bot);
    if (miner->effects_ns != swarm->now_ns || miner->effects_acknowledged != bot->acknowledged)
        miner->effects_in_tick = 0;
    miner->effects_ns = swarm->now_ns;
    miner->effects_acknowledged = bot->acknowledged;
    miner->effects_in_tick++;
    swarm->tally.effects++;
    /* The foreman has no acknowledgements to tell ticks apart by. */
    if (bot->index == FOREMAN_INDEX) return;
    swarm->tally.most_effects_in_tick = MAX(swarm->tally.most_effects_in_tick, miner->effects_in_tick);
}

void mine_on_crack(struct bot *bot, struct reader *in)
{
    (void)in;
    note_effect(bot);
}

void mine_on_world_event(struct bot *bot, struct reader *in)
{
    if (reader_u32(in) == (uint32_t)bot->swarm->version->ids[JAVA_LEVEL_EVENT_PARTICLES_DESTROY_BLOCK])
        note_effect(bot);
}
