/* Act: takes each player's inputs in order, no faster than an honest client makes them. What is not taken
 * stays queued, so sending faster gains nothing and a burst after lag loses nothing. */
#include "act.h"

enum {
    INPUTS_PER_TICK = 32,
    MOVES_PER_TICK = 4,
    MOVES_BANKED_MAX = 2 * TICKS_PER_SECOND,
    SPEECH_BANKED_MAX = 20,
    /* A client that never says that it has loaded is taken to have, as in the game. */
    LOADING_TICKS_MAX = 60,
    /* How long inputs that came before a disconnection are still worked off. */
    CLOSED_TICKS_MAX = 10,
};

/* A little over one, or a client whose clock runs fast would fall ever further behind. */
static const float moves_per_tick = 1.01F;
static const float speech_per_tick = 2.0F / TICKS_PER_SECOND;

static bool on_move(struct turn *turn, struct input *input)
{
    struct player *player = turn->player;
    struct allowance *allowance = &player->allowance;
    const struct move_input *move = &input->move;
    if (player->teleport != TELEPORT_NONE) return true;
    if (move->has_position && vec3_distance_squared(move->position, player->avatar.position) > 0) {
        if (allowance->moves < 1 || allowance->moves_this_tick >= MOVES_PER_TICK) return false;
        allowance->moves--;
        allowance->moves_this_tick++;
        player->avatar.position = move->position;
    }
    if (move->has_rotation) player->avatar.rotation = move->rotation;
    player->avatar.on_ground = move->on_ground;
    return true;
}

static bool on_confirm_teleport(struct turn *turn, struct input *input)
{
    struct player *player = turn->player;
    if (player->teleport == TELEPORT_AWAITS_CONFIRMATION && input->number == player->teleport_id)
        player->teleport = TELEPORT_NONE;
    return true;
}

static bool on_loaded(struct turn *turn, struct input *input)
{
    (void)input;
    turn->player->said_loaded = true;
    turn->player->acts |= turn->player->arrived_at != 0;
    return true;
}

static bool on_settings(struct turn *turn, struct input *input)
{
    turn->player->settings = input->settings;
    return true;
}

static bool on_chunks_received(struct turn *turn, struct input *input)
{
    view_chunks_received(&turn->player->view.chunks, input->chunks_per_tick);
    return true;
}

static bool on_sneak(struct turn *turn, struct input *input)
{
    turn->player->avatar.sneaking = input->on;
    return true;
}

static bool on_sprint(struct turn *turn, struct input *input)
{
    turn->player->avatar.sprinting = input->on;
    return true;
}

static bool on_fly(struct turn *turn, struct input *input)
{
    struct avatar *avatar = &turn->player->avatar;
    avatar->flying = input->on;
    avatar_set_mode(avatar, avatar->mode);
    if (avatar->flying != input->on) player_tell_abilities(turn->player);
    return true;
}

static bool on_swing(struct turn *turn, struct input *input)
{
    for (int tier = 0; tier < TIER_COUNT; tier++) turn->player->portrait.swings[tier] |= 1U << input->hand;
    return true;
}

static bool on_speech(struct turn *turn, struct input *input)
{
    struct player *player = turn->player;
    if (!player->acts) return true;
    if (player->speech.payload) return false;
    if (input->kind == INPUT_CHAT || (input->kind == INPUT_COMMAND && !player->is_operator)) {
        if (player->allowance.speech < 1) return false;
        player->allowance.speech--;
    }
    player->speech = *input;
    input->payload = NULL;
    return true;
}

static input_handler *const handlers[INPUT_KIND_COUNT] = {
    [INPUT_MOVE] = on_move,
    [INPUT_CONFIRM_TELEPORT] = on_confirm_teleport,
    [INPUT_LOADED] = on_loaded,
    [INPUT_SETTINGS] = on_settings,
    [INPUT_CHUNKS_RECEIVED] = on_chunks_received,
    [INPUT_SNEAK] = on_sneak,
    [INPUT_SPRINT] = on_sprint,
    [INPUT_FLY] = on_fly,
    [INPUT_SWING] = on_swing,
    [INPUT_SELECT_SLOT] = act_select_slot,
    [INPUT_DIG_START] = act_dig_start,
    [INPUT_DIG_ABORT] = act_dig_abort,
    [INPUT_DIG_FINISH] = act_dig_finish,
    [INPUT_USE_BLOCK] = act_use_block,
    [INPUT_USE_ITEM] = act_use_item,
    [INPUT_DROP_HELD] = act_undo_inventory,
    [INPUT_SWAP_HANDS] = act_swap_hands,
    [INPUT_CREATIVE_SLOT] = act_creative_slot,
    [INPUT_CLICK] = act_undo_inventory,
    [INPUT_CHAT] = on_speech,
    [INPUT_COMMAND] = on_speech,
    [INPUT_COMPLETE] = on_speech,
};

static void renew_allowance(const struct realm *realm, struct player *player)
{
    struct allowance *allowance = &player->allowance;
    if (!player->arrived_at) allowance->speech = SPEECH_BANKED_MAX;
    /* The client went on walking through the ticks that we gave up, so those are owed to it in full. */
    float refilled = fminf(allowance->moves + moves_per_tick, MOVES_BANKED_MAX);
    allowance->moves = fmaxf(allowance->moves, refilled) + (float)realm->skipped;
    allowance->speech = fminf(allowance->speech + speech_per_tick, SPEECH_BANKED_MAX);
    allowance->moves_this_tick = 0;
}

/* A command runs in the serial step, and what follows it must see what it did. */
static bool awaits_command(const struct player *player)
{
    return player->speech.payload && player->speech.kind == INPUT_COMMAND;
}

void act(struct turn *turn)
{
    struct player *player = turn->player;
    struct input_queue *queue = &player->link->inputs;
    bool closed = atomic_load_explicit(&player->link->closed, memory_order_acquire);
    player->mail_sequence = 0;
    if (player->arrived_at)
        player->acts |= player->said_loaded || turn->realm->tick - player->arrived_at >= LOADING_TICKS_MAX;
    renew_allowance(turn->realm, player);

    struct input *input;
    for (int taken = 0; taken < INPUTS_PER_TICK && !awaits_command(player) && (input = input_peek(queue));
         taken++) {
        if (!handlers[input->kind](turn, input)) break;
        input_pop(queue);
    }
    act_dig_on(turn);
    player_update_place(turn->realm, player);

    if (closed && (!input_peek(queue) || ++player->allowance.ticks_since_closed > CLOSED_TICKS_MAX))
        player_must_leave(player, "Disconnected");
}
