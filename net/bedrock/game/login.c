/* Network settings, the login, resource packs, and then the step into the realm. */
#include "self.h"
#include "session.h"

enum { COMPRESSION_THRESHOLD = 256, ALGORITHM_DEFLATE = 0 };
enum pack_response { PACKS_REFUSED, PACKS_WANTED, PACKS_HELD, PACKS_COMPLETED };

struct login_check {
    struct offload work;
    struct bedrock_session *session;
    struct authority *authority;
    uint8_t key_digest[KEY_DIGEST_BYTES];
    struct span identity, client_data; /* In `bytes`. */
    struct login_verdict verdict;
    char bytes[];
};

static bool accept_protocol(struct bedrock_session *session, int32_t protocol)
{
    const struct bedrock_version *version = session->play.version;
    if (protocol == version->protocol) return true;
    bool old = protocol < version->protocol;
    bedrock_write_play_status(&session->writer,
                              old ? BEDROCK_PLAY_STATUS_FAILED_CLIENT : BEDROCK_PLAY_STATUS_FAILED_SPAWN);
    connection_drop(session->connection, "Your game is too %s for this server: please use Minecraft %s",
                    old ? "old" : "new", version->name);
    return false;
}

void bedrock_on_settings_request(struct bedrock_session *session, struct bedrock_decoding *d)
{
    int32_t protocol = (int32_t)reader_u32(&d->in);
    if (!bedrock_packet_sound(d) || !accept_protocol(session, protocol)) return;
    struct buffer *out = bedrock_begin(&session->writer, BP_NETWORK_SETTINGS);
    bedrock_write_le(out, COMPRESSION_THRESHOLD, sizeof(uint16_t));
    bedrock_write_le(out, ALGORITHM_DEFLATE, sizeof(uint16_t));
    bedrock_write_zeros(out, 2 + sizeof(float)); /* The client need not throttle the players that it shows. */
    bedrock_end(&session->writer);
    connection_write(session->connection, out);
    /* The name comes with the skin, which may take long to send. */
    connection_identify(session->connection, "");
    session->step = AWAITS_LOGIN;
}

static void offer_no_packs(struct bedrock_session *session)
{
    bedrock_write_play_status(&session->writer, BEDROCK_PLAY_STATUS_LOGIN_SUCCESS);
    struct buffer *out = bedrock_begin(&session->writer, BP_RESOURCE_PACKS_INFO);
    bedrock_write_zeros(out,
                        4 + UUID_BYTES); /* Nothing is required or forbidden, and there is no template, */
    buffer_string(out, "0.0.0");         /* which must have a version nonetheless. */
    buffer_varint(out, 0);
    bedrock_end(&session->writer);
    connection_write(session->connection, out);
    session->step = AWAITS_PACKS;
}

static void run_check(struct offload *work)
{
    struct login_check *check = CONTAINER_OF(work, struct login_check, work);
    authority_check_login(check->authority, check->identity, check->client_data, check->key_digest,
                          &check->verdict);
}

static void finish_check(struct offload *work, bool abandoned)
{
    struct login_check *check = CONTAINER_OF(work, struct login_check, work);
    struct bedrock_session *session = check->session;
    session->profile = check->verdict.profile;
    if (!abandoned && check->verdict.refusal) {
        connection_drop(session->connection, "%s", check->verdict.refusal);
    } else if (!abandoned) {
        connection_identify(session->connection, session->profile.name);
        offer_no_packs(session);
    }
    mem_free(check);
}

static void begin_check(struct bedrock_session *session, struct span identity, struct span client_data)
{
    struct authority *authority = session->front->authority;
    struct login_check *check = mem_alloc(sizeof *check + identity.length + client_data.length);
    *check = (struct login_check){
        .work = { .run = run_check, .finish = finish_check, .may_block = authority_may_block(authority) },
        .session = session,
        .authority = authority,
        .identity = { check->bytes, identity.length },
        .client_data = { check->bytes + identity.length, client_data.length },
    };
    memcpy(check->key_digest, gate_invitation(session->connection)->key_digest, KEY_DIGEST_BYTES);
    memcpy(check->bytes, identity.bytes, identity.length);
    memcpy(check->bytes + identity.length, client_data.bytes, client_data.length);
    if (connection_offload(session->connection, &check->work)) return;
    mem_free(check);
    connection_drop(session->connection, "Too many players are joining; try again in a moment");
}

void bedrock_on_login(struct bedrock_session *session, struct bedrock_decoding *d)
{
    struct reader *in = &d->in;
    int32_t protocol = (int32_t)reader_u32(in);
    uint32_t length = reader_varint(in);
    if (length != reader_left(in)) bedrock_refuse(d, "its tokens do not fill it");
    struct span identity = reader_span(in, bedrock_read_le(in, sizeof(uint32_t)));
    struct span client_data = reader_span(in, bedrock_read_le(in, sizeof(uint32_t)));
    if (bedrock_packet_sound(d) && accept_protocol(session, protocol))
        begin_check(session, identity, client_data);
}

static void send_empty_stack(struct bedrock_session *session)
{
    struct buffer *out = bedrock_begin(&session->writer, BP_RESOURCE_PACK_STACK);
    bedrock_write_zeros(out, 2);                    /* Nothing is required, and there are no packs. */
    buffer_string(out, "*");                        /* For any version of the game. */
    bedrock_write_zeros(out, sizeof(uint32_t) + 2); /* Experiments, and the editor's packs. */
    bedrock_end(&session->writer);
    connection_write(session->connection, out);
    session->step = AWAITS_PACK_STACK;
}

static void join(struct bedrock_session *session)
{
    struct link *link = link_create();
    link->profile = session->profile;
    session->profile.skin = NULL;
    link->dialect = &session->front->dialect.dialect;
    if (!connection_join(session->connection, link)) return;
    session->link = link;
    session->step = AWAITS_PLAY;
}

void bedrock_on_pack_response(struct bedrock_session *session, struct bedrock_decoding *d)
{
    uint32_t response = reader_varint(&d->in);
    bedrock_read_bytes(&d->in); /* The same as a word. */
    if (response != PACKS_HELD && response != PACKS_COMPLETED)
        bedrock_refuse(d, "there are no packs to refuse or fetch");
    if (!bedrock_packet_sound(d)) return;
    if (session->step == AWAITS_PACKS)
        send_empty_stack(session);
    else
        join(session);
}
