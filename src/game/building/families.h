/* How each block behaves for a builder, as four independent traits. families.c assigns them. */
#pragma once

#include "site.h"

/* How a click decides the state. */
enum placing {
    PLACING_PLAIN, /* Along the clicked axis, or facing the player, where the block has such a property. */
    PLACING_FORBIDDEN,
    PLACING_AHEAD, /* Facing where the player does. */
    PLACING_SIDEWAYS,
    PLACING_TOWARDS_EYE, /* Up and down too. */
    PLACING_FROM_EYE,
    PLACING_OUTWARDS, /* Away from the clicked block. */
    PLACING_ATTACHED, /* To the first neighbour in the line of sight that holds it. */
    PLACING_FACES,    /* As vines: one more face with each click. */
    PLACING_STAIRS,
    PLACING_SLAB,
    PLACING_DOOR,
    PLACING_TRAPDOOR,
    PLACING_CHEST,
    PLACING_HOPPER,
    PLACING_CRAFTER,
    PLACING_BELL,
    PLACING_RAIL,
    PLACING_WIRE,
    PLACING_LEAVES,
    PLACING_MUSHROOM_BLOCK,
    PLACING_BAMBOO,
    PLACING_UNDER_WATER,
    PLACING_HEAD,
    PLACING_WALL_HEAD,
    PLACING_HANGING_SIGN,
    PLACING_WALL_HANGING_SIGN,
};

/* What the block asks of the neighbour that holds it. */
enum support {
    SUPPORT_NONE,
    SUPPORT_ANYTHING,
    SUPPORT_SOLID,
    SUPPORT_FACE,
    SUPPORT_CENTRE,
    SUPPORT_RIM,
    SUPPORT_CENTRE_OR_RIM,
    SUPPORT_SOIL,
    SUPPORT_STALK, /* A whole face, or more of the same plant. */
    SUPPORT_SNOW,
    SUPPORT_MUSHROOM,
    SUPPORT_CACTUS,
    SUPPORT_CACTUS_FLOWER,
    SUPPORT_SUGAR_CANE,
    SUPPORT_FLOATING,
    SUPPORT_SOME_FACE, /* The block's shaping has left it a face. */
};

/* Where that neighbour is. A block with a `face` or `hanging` property says so itself. */
enum anchor { ANCHOR_BELOW, ANCHOR_ABOVE, ANCHOR_BEHIND, ANCHOR_AHEAD };

/* How the state follows its neighbours. */
enum shaping {
    SHAPING_NONE,
    SHAPING_STAIRS,
    SHAPING_FENCE,
    SHAPING_PANE,
    SHAPING_WALL,
    SHAPING_GATE,
    SHAPING_CHEST,
    SHAPING_SNOWY,
    SHAPING_FACES,
    SHAPING_STALK,
};

enum pairing { PAIRING_NONE, PAIRING_TALL, PAIRING_BED };

struct family {
    enum placing placing;
    enum support support;
    enum anchor anchor;
    enum block_tag soil; /* For SUPPORT_SOIL and SUPPORT_FLOATING. */
    enum shaping shaping;
    enum pairing pairing;
    enum use_kind use;
    const char *amount; /* The property that counts how many are piled in one block, or NULL. */
    block_id on_wall;   /* What the same item places on a wall; BLOCK_AIR when nothing. */
    block_id tip, stem; /* For SHAPING_STALK. */
};

/* Filled in before main. */
extern struct family block_families[BLOCK_COUNT];

static inline const struct family *family_of(block_state state)
{
    return &block_families[block_of(state)];
}
