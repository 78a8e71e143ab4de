#include "../../net/bedrock/game/play.h"
#include "../../net/bedrock/game/self.h"
#include "../../net/bedrock/game/varint_nbt.h"

#include "shardstone/clock.h"

#include <criterion/criterion.h>

#define FLAGS(...) .flags = { __VA_ARGS__ }

static struct bedrock_play play = { .version = &bedrock_1_26_60, .loaded = true };
static struct buffer fields;
static struct bedrock_decoding d;
static int64_t now_ns = NS_PER_SECOND;

struct frame {
    struct vec3 eye;
    float rising;
    enum bedrock_id flags[4]; /* 0 is no input flag, and ends them. */
    enum bedrock_id action;
    int32_t face;
};

static void release(void)
{
    buffer_free(&fields);
    while (d.count) mem_free(d.inputs[--d.count].payload);
}

TestSuite(bedrock_play, .fini = release);

/* Decodes and empties `fields`, and returns the number of inputs. */
static unsigned decode(enum bedrock_packet name)
{
    void *exact = mem_copy(fields.bytes, fields.length);
    struct reader in = reader_over(exact, fields.length);
    release();
    d = (struct bedrock_decoding){ .play = &play, .now_ns = now_ns, .in = in };
    bedrock_decode(&d, name);
    mem_free(exact);
    return d.count;
}

static void assert_refused(enum bedrock_packet name, const char *reason)
{
    cr_assert_eq(decode(name), 0);
    cr_assert(d.problem && strstr(d.problem, reason), "expected '%s', got '%s'", reason,
              d.problem ? d.problem : "none");
}

static void write_frame(struct frame frame)
{
    bedrock_write_zeros(&fields, 2 * sizeof(float));
    bedrock_write_vec3(&fields, frame.eye);
    bedrock_write_zeros(&fields, 3 * sizeof(float));
    uint32_t count = 0;
    while (count < ARRAY_LENGTH(frame.flags) && frame.flags[count]) count++;
    buffer_varint(&fields, count);
    for (uint32_t i = 0; i < count; i++) bedrock_write_zigzag(&fields, play.version->ids[frame.flags[i]]);
    bedrock_write_zeros(&fields, 3 + 2 * sizeof(float) + 1);
    bedrock_write_vec3(&fields, (struct vec3){ .y = frame.rising });
    bedrock_write_zeros(&fields, 2);
    buffer_u8(&fields, frame.action != 0);
    if (frame.action) {
        buffer_varint(&fields, 1);
        bedrock_write_zigzag(&fields, play.version->ids[frame.action]);
        bedrock_write_position(&fields, (struct block_pos){ 1, -2, 3 });
        bedrock_write_zigzag(&fields, frame.face);
    }
    bedrock_write_zeros(&fields, 2 + 7 * sizeof(float));
}

static const struct input *take_frame(struct frame frame)
{
    write_frame(frame);
    cr_assert_gt(decode(BP_PLAYER_AUTH_INPUT), 0);
    cr_assert_eq(d.inputs[d.count - 1].kind, INPUT_FRAME);
    return &d.inputs[d.count - 1];
}

Test(bedrock_play, feet_rest_exactly_on_every_floor)
{
    for (int sixteenths = -64 * 16; sixteenths <= 320 * 16; sixteenths++) {
        float floor = (float)sixteenths / 16;
        cr_assert_eq(take_frame((struct frame){ .eye.y = floor + 1.62F })->move.position.y, floor);
        cr_assert_eq(take_frame((struct frame){ .eye.y = floor + 1.62001F })->move.position.y, floor);
    }
    cr_assert_float_eq(take_frame((struct frame){ .eye.y = 65.621 })->move.position.y, 64.001, 1e-5);
}

Test(bedrock_play, a_body_against_a_wall_is_not_inside_it)
{
    for (int wall = -100000; wall <= 100000; wall += 997) {
        struct vec3 eye = { (float)wall - 0.3F, 65.62, (float)wall + 0.3F };
        struct box body = pose_box(POSE_STANDING, take_frame((struct frame){ .eye = eye })->move.position);
        cr_assert_float_eq(body.max.x, wall, 1e-9);
        cr_assert_float_eq(body.min.z, wall, 1e-9);
    }
}

Test(bedrock_play, a_ceiling_is_no_ground)
{
    struct frame collision = { .rising = -0.0784F, FLAGS(BEDROCK_INPUT_VERTICAL_COLLISION) };
    cr_assert_not(take_frame((struct frame){ .rising = 0.33F })->move.on_ground);
    cr_assert_not(take_frame(collision)->move.on_ground);
    cr_assert(take_frame(collision)->move.on_ground);
    collision.flags[1] = BEDROCK_INPUT_START_JUMPING;
    cr_assert_not(take_frame(collision)->move.on_ground);
}

Test(bedrock_play, frames_count_once_it_has_loaded)
{
    play.loaded = false;
    write_frame((struct frame){ FLAGS(BEDROCK_INPUT_HANDLED_TELEPORT) });
    cr_assert_eq(decode(BP_PLAYER_AUTH_INPUT), 0);
    cr_assert_null(d.problem);
    buffer_varint(&fields, 1);
    cr_assert_eq(decode(BP_SET_LOCAL_PLAYER_AS_INITIALIZED), 1);
    cr_assert_not(take_frame((struct frame){ 0 })->move.confirms_teleport);
    cr_assert(take_frame((struct frame){ FLAGS(BEDROCK_INPUT_HANDLED_TELEPORT) })->move.confirms_teleport);
    cr_assert_eq(d.inputs[0].frame, 2);
}

Test(bedrock_play, changes_of_stance_come_before_their_frame)
{
    take_frame((struct frame){ FLAGS(BEDROCK_INPUT_SNEAKING, BEDROCK_INPUT_START_SNEAKING,
                                     BEDROCK_INPUT_STOP_SPRINTING, BEDROCK_INPUT_START_FLYING) });
    cr_assert_eq(d.count, 4);
    cr_assert(d.inputs[0].kind == INPUT_SNEAK && d.inputs[0].on);
    cr_assert(d.inputs[1].kind == INPUT_SPRINT && !d.inputs[1].on);
    cr_assert(d.inputs[2].kind == INPUT_FLY && d.inputs[2].on);
    cr_assert_null(take_frame((struct frame){ FLAGS(BEDROCK_INPUT_SNEAKING) })->payload);
    cr_assert_eq(d.count, 1);
    take_frame((struct frame){ 0 });
    cr_assert(d.inputs[0].kind == INPUT_SNEAK && !d.inputs[0].on);
}

Test(bedrock_play, only_an_action_that_aims_needs_a_face)
{
    const struct frame_input *frame =
        take_frame((struct frame){ .action = BEDROCK_ACTION_ABORT_BREAK, .face = 77 })->payload;
    cr_assert(frame->action_count == 1 && frame->actions[0].kind == FRAME_ABORT);
    cr_assert(block_pos_equal(frame->actions[0].pos, (struct block_pos){ 1, -2, 3 }));
    write_frame((struct frame){ .action = BEDROCK_ACTION_START_BREAK, .face = FACE_COUNT });
    assert_refused(BP_PLAYER_AUTH_INPUT, "no such face");
}

Test(bedrock_play, a_malformed_frame_gives_nothing)
{
    write_frame((struct frame){ .eye.x = NAN });
    assert_refused(BP_PLAYER_AUTH_INPUT, "malformed");
    write_frame((struct frame){ .action = BEDROCK_ACTION_START_BREAK });
    buffer_u8(&fields, 0);
    assert_refused(BP_PLAYER_AUTH_INPUT, "left over");
}

static unsigned click(uint8_t face)
{
    enum { ITEM_USE = 2, EMPTY_STACK_BYTES = 8 };
    buffer_append(&fields, (uint8_t[]){ 0, false, ITEM_USE, 0, 0, 1, 2, 2, 2, face, 0, HAND_MAIN }, 12);
    bedrock_write_zeros(&fields, EMPTY_STACK_BYTES + 6 * sizeof(float) + 3);
    unsigned count = decode(BP_INVENTORY_TRANSACTION);
    cr_assert_null(d.problem);
    return count;
}

Test(bedrock_play, a_click_counts_again_after_time_or_frames)
{
    cr_assert_eq(click(FACE_UP), 1);
    cr_assert_eq(click(FACE_UP), 0);
    cr_assert_eq(click(FACE_DOWN), 1);
    now_ns += 100 * NS_PER_MS;
    cr_assert_eq(click(FACE_DOWN), 1);
    for (int i = 0; i < 3; i++) take_frame((struct frame){ 0 });
    cr_assert_eq(click(FACE_DOWN), 1);
    cr_assert_eq(d.inputs[0].kind, INPUT_USE_BLOCK);
}

static void write_chat(const char *text)
{
    buffer_append(&fields, (uint8_t[]){ false, 1, 1 }, 3);
    buffer_string(&fields, "Somebody else");
    buffer_string(&fields, text);
    bedrock_write_zeros(&fields, 3);
}

Test(bedrock_play, chat_keeps_only_what_may_be_typed)
{
    write_chat("§chot\n→");
    cr_assert(decode(BP_TEXT) == 1 && d.inputs[0].kind == INPUT_CHAT);
    cr_assert_str_eq(d.inputs[0].payload, "chot→");
    write_chat("/list");
    cr_assert(decode(BP_TEXT) == 1 && d.inputs[0].kind == INPUT_COMMAND);
    cr_assert_str_eq(d.inputs[0].payload, "list");
    write_chat("§");
    cr_assert(decode(BP_TEXT) == 0 && !d.problem);
    write_chat("\xff");
    assert_refused(BP_TEXT, "not UTF-8");
}

static void begin_sign(void)
{
    bedrock_write_position(&fields, (struct block_pos){ 1, 2, 3 });
    varint_nbt_field(&fields, NBT_COMPOUND, "");
}

static void write_side(const char *side, const char *text)
{
    varint_nbt_field(&fields, NBT_COMPOUND, side);
    varint_nbt_int(&fields, "SignTextColor", -1);
    varint_nbt_string(&fields, "Text", text);
    buffer_u8(&fields, NBT_END);
}

Test(bedrock_play, a_sign_gives_four_lines_of_each_side)
{
    static const char lines[] = "a\0\0b\0\0"
                                "w\0x\0y\0z";
    begin_sign();
    write_side("BackText", "w\nx\ny\nz\nlost");
    write_side("FrontText", "a\n\n§b");
    buffer_u8(&fields, NBT_END);
    cr_assert(decode(BP_BLOCK_ENTITY_DATA) == 1 && d.inputs[0].sign.both_sides);
    cr_assert_arr_eq(d.inputs[0].payload, lines, sizeof lines);
}

Test(bedrock_play, a_sign_may_not_nest_without_end)
{
    enum { DEPTH = 2 * NBT_DEPTH_MAX };
    begin_sign();
    for (int i = 0; i < DEPTH; i++) varint_nbt_field(&fields, NBT_COMPOUND, "");
    bedrock_write_zeros(&fields, DEPTH + 1);
    assert_refused(BP_BLOCK_ENTITY_DATA, "malformed");
}
