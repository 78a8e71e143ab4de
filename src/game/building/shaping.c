#include "shaping.h"

#include "support.h"

static bool stairs_match(block_state stairs, block_state other)
{
    return family_of(other)->shaping == SHAPING_STAIRS &&
           state_has(other, "half", "top") == state_has(stairs, "half", "top");
}

/* The way that the stairs on `side` face, if these turn a corner to meet them; otherwise FACE_COUNT. */
static enum face corner_towards(struct site site, block_state stairs, enum face side)
{
    block_state other = site_neighbour(site, side);
    enum face facing = state_facing(stairs), turn = state_facing(other);
    if (!stairs_match(stairs, other) || face_same_axis(facing, turn)) return FACE_COUNT;
    block_state flank = site_neighbour(site, side == facing ? face_opposite(turn) : turn);
    bool in_a_row = stairs_match(stairs, flank) && state_facing(flank) == facing;
    return in_a_row ? FACE_COUNT : turn;
}

static block_state shape_stairs(struct site site, block_state stairs)
{
    enum face facing = state_facing(stairs), left = face_anticlockwise(facing);
    enum face turn = corner_towards(site, stairs, facing);
    if (turn != FACE_COUNT) return state_with(stairs, "shape", turn == left ? "outer_left" : "outer_right");
    turn = corner_towards(site, stairs, face_opposite(facing));
    if (turn != FACE_COUNT) return state_with(stairs, "shape", turn == left ? "inner_left" : "inner_right");
    return state_with(stairs, "shape", "straight");
}

static bool shuns_connections(block_state state)
{
    block_id block = block_of(state);
    return block == BLOCK_BARRIER || block == BLOCK_PUMPKIN || block == BLOCK_CARVED_PUMPKIN ||
           block == BLOCK_JACK_O_LANTERN || block == BLOCK_MELON ||
           block_has_tag(block, BLOCK_TAG_SHULKER_BOXES);
}

/* For fences, panes and walls. */
static bool connects(struct site site, block_state state, enum face side)
{
    block_state other = site_neighbour(site, side);
    enum shaping own = family_of(state)->shaping;
    switch (family_of(other)->shaping) {
    case SHAPING_FENCE:
        return own == SHAPING_FENCE &&
               state_tagged(state, BLOCK_TAG_WOODEN_FENCES) == state_tagged(other, BLOCK_TAG_WOODEN_FENCES);
    case SHAPING_PANE:
    case SHAPING_WALL: return own != SHAPING_FENCE;
    case SHAPING_GATE: return own != SHAPING_PANE && !face_same_axis(state_facing(other), side);
    default: return state_is_sturdy(other, face_opposite(side)) && !shuns_connections(other);
    }
}

static block_state shape_fence(struct site site, block_state state)
{
    for (enum face side = FACE_NORTH; side < FACE_COUNT; side++)
        state = state_with_flag(state, face_names[side], connects(site, state, side));
    return state;
}

enum wall_height { WALL_NONE, WALL_LOW, WALL_TALL };

static bool wall_has_post(const enum wall_height heights[FACE_COUNT], block_state above)
{
    if (family_of(above)->shaping == SHAPING_WALL && state_flag(above, "up")) return true;
    enum wall_height north = heights[FACE_NORTH], south = heights[FACE_SOUTH];
    enum wall_height west = heights[FACE_WEST], east = heights[FACE_EAST];
    bool runs_through = !north == !south && !west == !east && (north || west);
    if (!runs_through) return true;
    if (MIN(north, south) == WALL_TALL || MIN(west, east) == WALL_TALL) return false;
    return state_tagged(above, BLOCK_TAG_WALL_POST_OVERRIDE) || state_covers(above, FACE_DOWN, centre_patch);
}

static block_state shape_wall(struct site site, block_state wall)
{
    static const char *const names[] = { "none", "low", "tall" };
    static const struct patch arms[FACE_COUNT] = {
        [FACE_NORTH] = { 7, 0, 9, 9 },
        [FACE_SOUTH] = { 7, 7, 9, 16 },
        [FACE_WEST] = { 0, 7, 9, 9 },
        [FACE_EAST] = { 7, 7, 16, 9 },
    };
    block_state above = site_neighbour(site, FACE_UP);
    enum wall_height heights[FACE_COUNT] = { WALL_NONE };
    for (enum face side = FACE_NORTH; side < FACE_COUNT; side++) {
        if (connects(site, wall, side))
            heights[side] = state_covers(above, FACE_DOWN, arms[side]) ? WALL_TALL : WALL_LOW;
        wall = state_with(wall, face_names[side], names[heights[side]]);
    }
    return state_with_flag(wall, "up", wall_has_post(heights, above));
}

static block_state shape_gate(struct site site, block_state gate)
{
    enum face side = face_clockwise(state_facing(gate));
    return state_with_flag(gate, "in_wall",
                           state_tagged(site_neighbour(site, side), BLOCK_TAG_WALLS) ||
                               state_tagged(site_neighbour(site, face_opposite(side)), BLOCK_TAG_WALLS));
}

static block_state shape_faces(struct site site, block_state state)
{
    for (enum face side = 0; side < FACE_COUNT; side++)
        if (state_flag(state, face_names[side]) && !can_cling(site, state, side))
            state = state_with_flag(state, face_names[side], false);
    return state;
}

static block_state shape_stalk(struct site site, block_state state)
{
    const struct family *family = family_of(state);
    bool goes_on = family_of(site_neighbour(site, face_opposite(anchor_side(state))))->tip == family->tip;
    block_id block = goes_on ? family->stem : family->tip;
    if (block == block_of(state)) return state;
    return state_with_flag(block_table[block].default_state, "berries", state_flag(state, "berries"));
}

static bool chest_partner_side(block_state state, enum face *side)
{
    if (family_of(state)->shaping != SHAPING_CHEST || state_has(state, "type", "single")) return false;
    enum face facing = state_facing(state);
    *side = state_has(state, "type", "left") ? face_clockwise(facing) : face_anticlockwise(facing);
    return true;
}

bool chest_partner(block_state state, struct block_pos pos, struct block_pos *partner)
{
    enum face side;
    if (!chest_partner_side(state, &side)) return false;
    *partner = block_pos_beside(pos, side);
    return true;
}

bool chest_is_upper_half(block_state state)
{
    return state_has(state, "type", "right");
}

block_state chest_joined(block_state chest, enum face side)
{
    return state_with(chest, "type", side == face_clockwise(state_facing(chest)) ? "left" : "right");
}

bool find_chest_partner(struct site site, block_state state, struct site *found)
{
    enum face side, side_back;
    if (!chest_partner_side(state, &side)) return false;
    *found = site_beside(site, side);
    block_state there = site_block(*found);
    return block_of(there) == block_of(state) && state_facing(there) == state_facing(state) &&
           chest_partner_side(there, &side_back) && side_back == face_opposite(side);
}

block_state reshaped(struct site site, block_state state)
{
    struct site partner;
    switch (family_of(state)->shaping) {
    case SHAPING_STAIRS: return shape_stairs(site, state);
    case SHAPING_FENCE:
    case SHAPING_PANE: return shape_fence(site, state);
    case SHAPING_WALL: return shape_wall(site, state);
    case SHAPING_GATE: return shape_gate(site, state);
    case SHAPING_CHEST:
        return find_chest_partner(site, state, &partner) ? state : state_with(state, "type", "single");
    case SHAPING_SNOWY:
        return state_with_flag(state, "snowy", state_tagged(site_neighbour(site, FACE_UP), BLOCK_TAG_SNOW));
    case SHAPING_FACES: return shape_faces(site, state);
    case SHAPING_STALK: return shape_stalk(site, state);
    default: return state;
    }
}
