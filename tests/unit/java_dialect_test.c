#include "../../net/java/dialect.h"
#include "../../net/java/fields.h"
#include "../../net/java/framing.h"

#include "shardstone/nbt.h"
#include "shardstone/random.h"

#include <criterion/criterion.h>

static struct buffer out;
static size_t consumed;

static void release(void)
{
    buffer_free(&out);
}

TestSuite(java_dialect, .fini = release);

static void encode(struct event event)
{
    struct java_dialect java = java_dialect_make(0, &java_26_1, 256);
    cr_assert_eq(consumed, out.length, "the last event gave more packets than expected");
    out.length = consumed = 0;
    java.dialect.encode(&java.dialect, &out, &event);
}

static int next_packet(struct reader *fields)
{
    struct java_frame frame;
    cr_assert_null(java_read_frame(out.bytes + consumed, out.length - consumed, true, 1 << 19, &frame));
    cr_assert_gt(frame.length, 0);
    consumed += frame.length;
    *fields = frame.packet;
    return java_clientbound_find(&java_26_1, JAVA_PLAY, reader_varint(fields));
}

static struct reader expect(enum java_clientbound name)
{
    struct reader fields;
    cr_assert_eq(next_packet(&fields), (int)name);
    return fields;
}

struct seen_player {
    struct placement placement;
    uint8_t head;
};

static void apply_move(struct seen_player *seen, int name, struct reader *in)
{
    struct placement *at = &seen->placement;
    int64_t *axes[] = { &at->x, &at->y, &at->z };
    if (name == CB_PLAY_ENTITY_HEAD_ROTATION) {
        seen->head = reader_u8(in);
        return;
    }
    if (name == CB_PLAY_SYNC_ENTITY_POSITION) {
        for (int i = 0; i < 3; i++) *axes[i] = llround(reader_f64(in) * 4096);
        reader_span(in, 3 * sizeof(double));
        at->yaw = (uint8_t)lroundf(reader_f32(in) * 256 / 360);
        at->pitch = (uint8_t)lroundf(reader_f32(in) * 256 / 360);
    }
    if (name == CB_PLAY_REL_ENTITY_MOVE || name == CB_PLAY_ENTITY_MOVE_LOOK)
        for (int i = 0; i < 3; i++) *axes[i] += (int16_t)reader_u16(in);
    if (name == CB_PLAY_ENTITY_LOOK || name == CB_PLAY_ENTITY_MOVE_LOOK) {
        at->yaw = reader_u8(in);
        at->pitch = reader_u8(in);
    }
    at->on_ground = reader_u8(in);
}

Test(java_dialect, a_viewer_follows_moves_exactly)
{
    static const int64_t steps[] = { 0, 0, 0, 0, 0, 0, 0, 1, -900, 32767, -32768, 32768, -32769, 1 << 28 };
    struct random random = { 3 };
    struct placement from = { 0 };
    struct seen_player seen = { 0 };
    for (int i = 0; i < 5000; i++) {
        struct placement to = from;
        to.x += steps[random_below(&random, ARRAY_LENGTH(steps))];
        to.y += steps[random_below(&random, ARRAY_LENGTH(steps))];
        to.z -= steps[random_below(&random, ARRAY_LENGTH(steps))];
        to.yaw += 37 * random_below(&random, 2);
        to.pitch += 11 * random_below(&random, 2);
        to.on_ground = !from.on_ground;
        encode((struct event){ EVENT_MOVE, 300, .move = { &from, &to } });
        while (consumed < out.length) {
            struct reader in;
            int name = next_packet(&in);
            cr_assert_eq(reader_varint(&in), 300);
            apply_move(&seen, name, &in);
            cr_assert(reader_finished(&in));
        }
        from = seen.placement;
        cr_assert(from.x == to.x && from.y == to.y && from.z == to.z && from.on_ground == to.on_ground);
        cr_assert(from.yaw == to.yaw && from.pitch == to.pitch && seen.head == to.yaw);
    }
}

Test(java_dialect, block_changes_are_grouped_by_section)
{
    const struct block_change changes[] = { { { -1, -64, 18 }, STATE_STONE },
                                            { { -16, -49, 31 }, STATE_AIR },
                                            { { -1, -48, 18 }, STATE_BEDROCK } };
    encode((struct event){ EVENT_BLOCKS, .blocks = { .changes = changes, .count = ARRAY_LENGTH(changes) } });
    struct reader in = expect(CB_PLAY_MULTI_BLOCK_CHANGE);
    cr_assert_eq(reader_u64(&in), UINT64_C(0xfffffc00001ffffc));
    cr_assert_eq(reader_varint(&in), 2);
    cr_assert_eq(reader_varlong(&in), STATE_STONE << 12 | 0xf20);
    cr_assert_eq(reader_varlong(&in), STATE_AIR << 12 | 0x0ff);
    cr_assert(reader_finished(&in));
    in = expect(CB_PLAY_BLOCK_CHANGE);
    cr_assert(block_pos_equal(java_read_position(&in), changes[2].pos));
    cr_assert_eq(reader_varint(&in), STATE_BEDROCK);
    cr_assert_eq(consumed, out.length);
}

Test(java_dialect, the_longest_tab_list_is_split)
{
    enum { PLAYERS = 100000 };
    static struct list_entry entries[PLAYERS];
    static const struct profile profile = { .name = "SixteenLettersXY" };
    for (size_t i = 0; i < PLAYERS; i++) entries[i] = (struct list_entry){ &profile, .mode = MODE_CREATIVE };
    encode((struct event){ EVENT_LIST_ADD, .list = { entries, PLAYERS } });
    uint32_t listed = 0;
    while (consumed < out.length) {
        struct reader in = expect(CB_PLAY_PLAYER_INFO);
        cr_assert_eq(reader_u8(&in), 0x8d);
        uint32_t count = reader_varint(&in);
        cr_assert_eq(reader_left(&in), count * (size_t)(UUID_BYTES + 17 + 4));
        listed += count;
    }
    cr_assert_eq(listed, PLAYERS);
}

Test(java_dialect, completions_count_in_utf16_units)
{
    const char *const matches[] = { "Ann" };
    encode(
        (struct event){ EVENT_COMPLETIONS, .completions = { 9, "/say 😀 é", strlen("/say 😀 "), matches, 1 } });
    struct reader in = expect(CB_PLAY_TAB_COMPLETE);
    cr_assert_eq(reader_varint(&in), 9);
    cr_assert_eq(reader_varint(&in), 8);
    cr_assert_eq(reader_varint(&in), 1);
}

Test(java_dialect, messages_carry_no_markup)
{
    encode((struct event){ EVENT_MESSAGE, .message = { "§c{\"text\":1}", TONE_PLAIN } });
    struct reader in = expect(CB_PLAY_SYSTEM_CHAT);
    cr_assert_eq(reader_u8(&in), NBT_COMPOUND);
    cr_assert_eq(reader_u8(&in), NBT_STRING);
    nbt_read_string(&in, NULL);
    cr_assert(span_equals(reader_span(&in, reader_u16(&in)), "\uFFFDc{\"text\":1}"));
}

static uint32_t count_command_nodes(const struct syntax_node *commands, bool is_operator)
{
    encode((struct event){ EVENT_COMMANDS, 1, .commands = { commands, is_operator } });
    struct reader in = expect(CB_PLAY_ENTITY_STATUS);
    cr_assert_eq(reader_u32(&in), 1);
    cr_assert_eq(reader_u8(&in), is_operator ? 28 : 24);
    in = expect(CB_PLAY_DECLARE_COMMANDS);
    return reader_varint(&in);
}

Test(java_dialect, commands_share_nodes_and_hide_those_of_operators)
{
    static const struct syntax_node target[] = { { .kind = SYNTAX_PROFILE, .name = "target" }, { 0 } };
    static const struct syntax_node commands[] = {
        { .name = "op", .operators_only = true, .children = target },
        { .name = "list" },
        { .name = "deop", .operators_only = true, .children = target },
        { 0 }
    };
    cr_assert_eq(count_command_nodes(commands, true), 5);
    cr_assert_not_null(memmem(out.bytes, out.length, "ask_server", strlen("ask_server")));
    cr_assert_eq(count_command_nodes(commands, false), 2);
    cr_assert_null(memmem(out.bytes, out.length, "deop", strlen("deop")));
}

Test(java_dialect, equipment_marks_all_but_its_last_slot)
{
    struct item_stack stacks[EQUIPMENT_COUNT] = { { .item = ITEM_IRON_PICKAXE, .count = 1, .damage = 3 } };
    encode((struct event){ EVENT_EQUIPMENT, 5,
                           .equipment = { stacks, 1 << EQUIPMENT_MAIN_HAND | 1 << EQUIPMENT_HEAD } });
    struct reader in = expect(CB_PLAY_ENTITY_EQUIPMENT);
    cr_assert_eq(reader_varint(&in), 5);
    cr_assert_eq(reader_u8(&in), 0x80);
    const int32_t rest[] = { 1, ITEM_IRON_PICKAXE, 1, 0, java_26_1.ids[JAVA_COMPONENT_DAMAGE],
                             3, EQUIPMENT_HEAD,    0 };
    for (size_t i = 0; i < ARRAY_LENGTH(rest); i++) cr_assert_eq(reader_varint(&in), (uint32_t)rest[i]);
    cr_assert(reader_finished(&in));
}
