/* One Bedrock Edition connection, from its network settings to its end. */
#pragma once

#include "dialect.h"
#include "front.h"
#include "play.h"

/* What all sessions share. Constant once made. */
struct bedrock_front {
    struct protocol protocol;
    struct bedrock_dialect dialect;
    struct authority *authority;
};

/* What the server is waiting for. */
enum bedrock_step {
    AWAITS_SETTINGS_REQUEST,
    AWAITS_LOGIN,
    AWAITS_PACKS,
    AWAITS_PACK_STACK,
    AWAITS_PLAY,
};

struct bedrock_session {
    const struct bedrock_front *front;
    struct connection *connection;
    struct link *link; /* In play. The connection owns it. */
    enum bedrock_step step;
    struct bedrock_play play;

    struct bedrock_writer writer; /* Into `reply`. */
    struct buffer reply;

    struct profile profile; /* Until the link has it. */
    int64_t loading_deadline_ns;
    unsigned violations_logged;
};

/* A handler reads its packet's fields, and acts if bedrock_packet_sound agrees. */
typedef void bedrock_handler(struct bedrock_session *session, struct bedrock_decoding *d);

/* login.c */
bedrock_handler bedrock_on_settings_request, bedrock_on_login, bedrock_on_pack_response;
