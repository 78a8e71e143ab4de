/* One encoder for each kind of event. Each appends whole packets. */
#pragma once

#include "fields.h"
#include "framing.h"

typedef void java_encoder(struct java_writer *writer, const struct event *event);

/* encode_self.c */
java_encoder java_encode_enter_world, java_encode_abilities, java_encode_game_mode, java_encode_spawn_point,
    java_encode_time, java_encode_await_chunks, java_encode_teleport, java_encode_health,
    java_encode_dig_speed, java_encode_acknowledge, java_encode_message, java_encode_kick,
    java_encode_selected_slot, java_encode_window, java_encode_slot;

/* encode_commands.c */
java_encoder java_encode_commands, java_encode_completions;

/* encode_world.c */
java_encoder java_encode_view_centre, java_encode_batch_start, java_encode_batch_end, java_encode_chunk,
    java_encode_light, java_encode_unload_chunk, java_encode_blocks, java_encode_crack, java_encode_destroyed;

/* encode_players.c */
java_encoder java_encode_list_add, java_encode_list_mode, java_encode_list_remove, java_encode_player_appear,
    java_encode_vanish, java_encode_move, java_encode_appearance, java_encode_equipment, java_encode_swing,
    java_encode_item_broke;

enum java_entity_status {
    JAVA_STATUS_ORDINARY_PLAYER = 24,
    JAVA_STATUS_OPERATOR = 28,
    JAVA_STATUS_MAIN_HAND_BROKE = 47,
    JAVA_STATUS_OFF_HAND_BROKE,
    JAVA_STATUS_HEAD_BROKE,
    JAVA_STATUS_CHEST_BROKE,
    JAVA_STATUS_LEGS_BROKE,
    JAVA_STATUS_FEET_BROKE,
};

void java_write_entity_status(struct java_writer *writer, uint32_t entity, enum java_entity_status status);

static inline uint32_t java_id(const struct java_writer *writer, enum java_id name)
{
    ASSERT(writer->version->ids[name] >= 0);
    return (uint32_t)writer->version->ids[name];
}
