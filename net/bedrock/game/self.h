/* The packets about a client's own player that more than one file writes. */
#pragma once

#include "dialect.h"

/* encode_start.c */
void bedrock_write_registries(struct bedrock_writer *writer);
/* For EVENT_ENTER_WORLD: StartGame, and what must surround it. */
void bedrock_write_start(struct bedrock_writer *writer, const struct bedrock_dialect *dialect,
                         const struct event *event);

/* encode_commands.c */
bedrock_encoder bedrock_encode_commands;

/* encode_self.c */
void bedrock_write_play_status(struct bedrock_writer *writer, enum bedrock_id status);
void bedrock_write_disconnect(struct bedrock_writer *writer, const char *reason);

static inline void bedrock_write_eye(struct buffer *out, struct vec3 feet)
{
    bedrock_write_vec3(out, (struct vec3){ feet.x, feet.y + BEDROCK_EYE_HEIGHT, feet.z });
}

/* For a run of fields that are all false, zero or empty. */
static inline void bedrock_write_zeros(struct buffer *out, size_t count)
{
    memset(buffer_reserve(out, count), 0, count);
    out->length += count;
}
