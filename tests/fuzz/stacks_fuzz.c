/* The first byte picks one of Bedrock's inventory decoders and a screen. Requests are then applied to it. */
#include "../../net/bedrock/game/item_codec.h"
#include "../support/screen.h"
#include "fuzz.h"

enum decoder { REQUESTS, FRAME_REQUEST, TRANSACTION, INTERACT, CLOSE, DECODER_COUNT };

static struct input decode(enum decoder decoder, struct reader *in)
{
    const struct bedrock_version *version = &bedrock_1_26_60;
    struct input input = { 0 };
    struct mine_request mine;
    if (decoder == REQUESTS) bedrock_read_stack_requests(version, in, &input);
    if (decoder == FRAME_REQUEST) bedrock_read_frame_request(version, in, &mine, &input);
    if (decoder == INTERACT) bedrock_read_interact(version, in, &input);
    if (decoder == CLOSE) bedrock_read_container_close(version, in, &input);
    if (decoder != TRANSACTION) return input;
    bedrock_skip_legacy_slots(in);
    return bedrock_read_transaction_actions(version, in);
}

/* Every stack answers to the id -1, which is easy to come upon. */
static void stock(const struct screen *screen, struct stack_memory *memory)
{
    static const item_id goods[] = { ITEM_OAK_LOG, ITEM_AIR, ITEM_IRON_BOOTS, ITEM_AIR, ITEM_HONEY_BOTTLE };
    for (unsigned place = SLOT_BACKPACK; place < PLACE_COUNT; place++) {
        struct item_stack *stack = screen_place(screen, place);
        item_id item = goods[place % ARRAY_LENGTH(goods)];
        if (!stack || item == ITEM_AIR) continue;
        *stack = (struct item_stack){ .item = item, .count = item_table[item].max_stack, .id = place };
        stack_memory_answer(memory, place, *stack, -1);
    }
}

static void apply(const struct stack_requests *requests, unsigned variant)
{
    struct bench bench = { .window.kind = variant / 2 % (WINDOW_BARREL + 1),
                           .avatar.mode = variant % 2 ? MODE_CREATIVE : MODE_SURVIVAL };
    struct screen screen = bench_screen(&bench);
    struct stack_memory memory = { 0 };
    struct stack_outcome outcome;
    stock(&screen, &memory);
    for (uint32_t i = 0; i < requests->count; i++)
        if (stack_request_apply(&screen, &memory, &requests->items[i], true, &outcome))
            stack_request_finish(&screen, &outcome);
    for (unsigned place = 0; place < PLACE_COUNT; place++) {
        const struct item_stack *stack = screen_place(&screen, place);
        ASSERT(!stack || !stack->count || stack->count <= item_table[stack->item].max_stack);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct reader in = reader_over(bytes, length);
    uint8_t choice = reader_u8(&in);
    struct input input = decode(choice % DECODER_COUNT, &in);
    ASSERT(input.kind != INPUT_DROP_STACK || input.drop.slot < INVENTORY_SLOTS);
    if (input.payload && !in.failed) apply(input.payload, choice / DECODER_COUNT);
    mem_free(input.payload);
    return 0;
}
