/* PlayerAuthInput, which is one tick of the client, and the older PlayerAction. */
#include "item_codec.h"
#include "play.h"

#include <float.h>

enum { FLAG_BITS = 128, WALL_STEPS = 16, FLOOR_STEPS = 64 };

struct flags {
    const int32_t *ids;
    uint64_t bits[FLAG_BITS / 64];
};

static bool has(const struct flags *flags, enum bedrock_id name)
{
    return bits_test(flags->bits, (size_t)flags->ids[name]);
}

static struct flags read_flags(struct bedrock_decoding *d)
{
    struct flags flags = { .ids = d->play->version->ids };
    for (uint32_t left = reader_count(&d->in, FLAG_BITS); left > 0; left--) {
        int32_t flag = bedrock_read_zigzag(&d->in);
        if (flag >= 0 && flag < FLAG_BITS)
            bits_set(flags.bits, (size_t)flag);
        else
            bedrock_refuse(d, "a flag is out of range");
    }
    return flags;
}

/* The client computes in floats, so a body that rests against a block seems a hair inside it or short of it.
 * Blocks' faces lie on a grid, and an edge that is within a float's error of that is put onto it. */
static double way_to_grid(double edge, double steps_per_block)
{
    return round(edge * steps_per_block) / steps_per_block - edge;
}

static double read_horizontal(struct reader *in, double half_width)
{
    double at = bedrock_read_f32(in);
    double low = way_to_grid(at - half_width, WALL_STEPS), high = way_to_grid(at + half_width, WALL_STEPS);
    double way = fabs(low) < fabs(high) ? low : high;
    if (fabs(way) <= (fabs(at) + 1) * FLT_EPSILON) at += way;
    return CLAMP(at, -WORLD_RADIUS, WORLD_RADIUS);
}

static double read_height(struct reader *in)
{
    /* The game puts the eyes 0.00001 higher than it says. */
    static const double eye_error = 2e-5;
    double eye = bedrock_read_f32(in), at = eye - BEDROCK_EYE_HEIGHT, way = way_to_grid(at, FLOOR_STEPS);
    if (fabs(way) <= eye_error + fabs(eye) * FLT_EPSILON) at += way;
    return CLAMP(at, -WORLD_RADIUS, WORLD_RADIUS);
}

static struct vec3 read_feet(struct reader *in)
{
    double half_width = pose_box(POSE_STANDING, (struct vec3){ 0 }).max.x;
    double x = read_horizontal(in, half_width), y = read_height(in), z = read_horizontal(in, half_width);
    return (struct vec3){ x, y, z };
}

static struct rotation read_rotation(struct reader *in)
{
    float pitch = bedrock_read_f32(in), yaw = bedrock_read_f32(in);
    return (struct rotation){ remainderf(yaw, 360), CLAMP(pitch, -90.0F, 90.0F) };
}

static void post_switch(struct bedrock_decoding *d, enum input_kind kind, bool starts, bool stops)
{
    if (starts != stops) bedrock_post(d, (struct input){ .kind = kind, .on = starts });
}

static void post_stance(struct bedrock_decoding *d, const struct flags *flags)
{
    bool held = has(flags, BEDROCK_INPUT_SNEAKING), changed = held != d->play->sneak_held;
    bool starts = has(flags, BEDROCK_INPUT_START_SNEAKING), stops = has(flags, BEDROCK_INPUT_STOP_SNEAKING);
    d->play->sneak_held = held;
    if (changed && starts == stops)
        post_switch(d, INPUT_SNEAK, held, !held);
    else
        post_switch(d, INPUT_SNEAK, starts, stops);
    post_switch(d, INPUT_SPRINT, has(flags, BEDROCK_INPUT_START_SPRINTING),
                has(flags, BEDROCK_INPUT_STOP_SPRINTING));
    post_switch(d, INPUT_FLY, has(flags, BEDROCK_INPUT_START_FLYING), has(flags, BEDROCK_INPUT_STOP_FLYING));
}

/* False for an action that has nothing to do with breaking. */
static bool make_action(struct bedrock_decoding *d, int32_t id, struct block_pos pos, int32_t face,
                        struct frame_action *action)
{
    static const enum bedrock_id names[] = {
        [FRAME_START] = BEDROCK_ACTION_START_BREAK, [FRAME_CONTINUE] = BEDROCK_ACTION_CONTINUE_BREAK,
        [FRAME_ABORT] = BEDROCK_ACTION_ABORT_BREAK, [FRAME_PREDICT] = BEDROCK_ACTION_PREDICT_BREAK,
        [FRAME_CRACK] = BEDROCK_ACTION_CRACK_BREAK, [FRAME_STOP] = BEDROCK_ACTION_STOP_BREAK,
    };
    unsigned kind = 0;
    while (kind < ARRAY_LENGTH(names) && d->play->version->ids[names[kind]] != id) kind++;
    if (kind == ARRAY_LENGTH(names)) return false;
    /* Clients fill in anything where the face has no meaning. */
    bool is_face = face >= 0 && face < FACE_COUNT;
    if (!is_face && (kind == FRAME_START || kind == FRAME_CONTINUE))
        bedrock_refuse(d, "a block has no such face");
    *action = (struct frame_action){ kind, pos, is_face ? (uint8_t)face : 0 };
    return true;
}

static struct frame_input *make_payload(struct frame_input head, const struct frame_action *actions)
{
    if (!head.action_count && !head.missed_swing && !head.has_request) return NULL;
    struct frame_input *payload = mem_alloc(sizeof head + head.action_count * sizeof *actions);
    *payload = head;
    memcpy(payload->actions, actions, head.action_count * sizeof *actions);
    return payload;
}

static struct frame_input *read_actions(struct bedrock_decoding *d, struct frame_input head)
{
    struct reader *in = &d->in;
    struct frame_action actions[FRAME_ACTIONS_MAX];
    for (uint32_t left = reader_u8(in) ? reader_count(in, FRAME_ACTIONS_MAX) : 0; left > 0; left--) {
        int32_t id = bedrock_read_zigzag(in);
        struct block_pos pos = bedrock_read_position(in);
        head.action_count += make_action(d, id, pos, bedrock_read_zigzag(in), &actions[head.action_count]);
    }
    return make_payload(head, actions);
}

/* The part of the packet that says what the hands did. */
static void post_frame(struct bedrock_decoding *d, struct move_input move, bool missed_swing)
{
    const struct bedrock_version *version = d->play->version;
    struct reader *in = &d->in;
    struct bedrock_item_use use = { 0 };
    bool uses = reader_u8(in);
    if (uses) {
        bedrock_skip_legacy_slots(in);
        bedrock_read_transaction_actions(version, in);
        use = bedrock_read_item_use(d);
    }
    struct frame_input head = { .missed_swing = missed_swing };
    struct input request = { 0 };
    bool requests = reader_u8(in);
    if (requests) head.has_request = bedrock_read_frame_request(version, in, &head.request, &request);

    bedrock_post(d, (struct input){ .kind = INPUT_FRAME, .move = move, .payload = read_actions(d, head) });
    if (uses) bedrock_post_item_use(d, &use);
    if (requests && !head.has_request)
        bedrock_post(d, request);
    else
        mem_free(request.payload);
}

void bedrock_decode_frame(struct bedrock_decoding *d)
{
    struct bedrock_play *play = d->play;
    struct reader *in = &d->in;
    if (!play->loaded) {
        reader_span(in, reader_left(in));
        return;
    }
    struct move_input move = { .has_position = true, .has_rotation = true, .rotation = read_rotation(in) };
    move.position = read_feet(in);
    bedrock_skip_floats(in, 3); /* The stick, and the head's yaw. */
    struct flags flags = read_flags(d);
    for (int i = 0; i < 3; i++) reader_varint(in); /* The kinds of controls and of screen. */
    bedrock_skip_floats(in, 2);                    /* Where it aims. */
    reader_varlong(in);                            /* Its own count of ticks. */

    /* The speed is the one for the next tick, and points down after a ceiling just as after a floor. */
    move.on_ground = has(&flags, BEDROCK_INPUT_VERTICAL_COLLISION) && play->rising <= 0 &&
                     !has(&flags, BEDROCK_INPUT_START_JUMPING);
    bedrock_skip_floats(in, 1);
    play->rising = bedrock_read_f32(in);
    bedrock_skip_floats(in, 1);
    move.confirms_teleport = has(&flags, BEDROCK_INPUT_HANDLED_TELEPORT);
    play->frame++;

    post_stance(d, &flags);
    post_frame(d, move, has(&flags, BEDROCK_INPUT_MISSED_SWING));
    if (reader_u8(in)) bedrock_skip_floats(in, 2); /* A vehicle's rotation, */
    if (reader_u8(in)) reader_varlong(in);         /* and its id. */
    bedrock_skip_floats(in, 7);                    /* The stick twice more, and the camera. */
}

void bedrock_decode_action(struct bedrock_decoding *d)
{
    const int32_t *ids = d->play->version->ids;
    reader_varlong(&d->in); /* The sender's own entity. */
    int32_t id = bedrock_read_zigzag(&d->in);
    struct block_pos pos = bedrock_read_position(&d->in);
    bedrock_read_position(&d->in); /* Where a block would be placed. */
    int32_t face = bedrock_read_zigzag(&d->in);

    if (id == ids[BEDROCK_ACTION_RESPAWN]) bedrock_post(d, (struct input){ .kind = INPUT_RESPAWN });
    if (!d->play->client_breaks_blocks) return;
    struct frame_action action;
    if (id == ids[BEDROCK_ACTION_CREATIVE_PLAYER_DESTROY_BLOCK])
        bedrock_post(d, (struct input){ .kind = INPUT_BREAK,
                                        .block = { .pos = pos, .item.hotbar_slot = d->play->hotbar_slot } });
    else if (make_action(d, id, pos, face, &action))
        bedrock_post(
            d, (struct input){ .kind = INPUT_FRAME,
                               .payload = make_payload((struct frame_input){ .action_count = 1 }, &action) });
}
