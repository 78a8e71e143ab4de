/* How often a player may break and place. A held button is kept to the Bedrock client's own pace. Fresh
 * presses, and clients that never say which is which, draw on a budget that no hand exhausts. */
#pragma once

#include "shardstone/avatar.h"

enum { CADENCE_TARGETS_MAX = 16 };

/* All zeros is a rested player. */
struct cadence {
    float last_travelled;
    float breaks_spent, placements_spent; /* Of the budgets. */

    float break_credit; /* In blocks, for a button held in creative. */
    uint32_t ticks_since_break;
    uint8_t ticks_waited;
    bool waits, moved_since_break;
    struct block_pos last_broken;
    struct rotation aim; /* At the last break. */

    float build_credit_ms;
    bool builds_slowly;

    uint8_t target_count; /* In this tick. */
    struct cadence_target {
        struct block_pos pos;
        bool placed;
    } targets[CADENCE_TARGETS_MAX];
};

struct cadence_action {
    struct block_pos target; /* The block that goes, or the place that is filled. */
    bool held;
    float travelled;             /* So far in this tick, in blocks. */
    float rate;                  /* Breaking: from mining_rate. */
    bool interactive, snappable; /* Placing: the block reacts to a click; the client lines it up in rows. */
};

enum cadence_answer {
    CADENCE_GO,     /* Counted as done. */
    CADENCE_WAIT,   /* Ask again next tick. */
    CADENCE_REPEAT, /* Done already in this tick: acknowledge it and do nothing. */
};

/* Ask when the block would break. In creative this is the only limit; in survival the dig must end too. */
enum cadence_answer cadence_break(struct cadence *cadence, const struct avatar *avatar,
                                  const struct cadence_action *action);
enum cadence_answer cadence_place(struct cadence *cadence, const struct avatar *avatar,
                                  const struct cadence_action *action);
/* Once in every tick, after its inputs, with the length of its accepted moves. */
void cadence_end_tick(struct cadence *cadence, float travelled);
