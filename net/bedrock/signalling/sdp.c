#include "sdp.h"

#include "spans.h"

#include <inttypes.h>
#include <time.h>

#define HASH_NAME "sha-256"
#define SCTP_PORT "5000"
#define FINGERPRINTS_OPENING "{\"fingerprint\":["
#define FINGERPRINT_ENTRY "{\"algorithm\":\"%.*s\",\"digest\":\"%.*s\"}"
#define FINGERPRINTS_CLOSING "]}"

enum {
    UFRAG_LENGTH_MIN = 4,
    PASSWORD_LENGTH_MIN = 22,
    MESSAGE_BYTES_MIN = 512,
    MESSAGE_BYTES_UNSTATED = 65536,
    DIGEST_LENGTH = FINGERPRINT_BYTES * 3 - 1,
};

struct parser {
    struct sdp *sdp;
    enum sdp_kind kind;
    struct buffer fingerprints;
    bool has_section, has_fingerprint;
};

static bool copy_word(struct span word, const char *marks, size_t length_min, char *out, size_t size)
{
    return word.length >= length_min && span_is_word(word, marks) && span_copy(word, out, size);
}

static bool read_ufrag(struct parser *parser, struct span value)
{
    return copy_word(value, "+/", UFRAG_LENGTH_MIN, parser->sdp->party.ufrag, ICE_TEXT_BYTES);
}

static bool read_password(struct parser *parser, struct span value)
{
    return copy_word(value, "+/", PASSWORD_LENGTH_MIN, parser->sdp->party.password, ICE_TEXT_BYTES);
}

static bool read_mid(struct parser *parser, struct span value)
{
    return copy_word(value, "-_", 1, parser->sdp->mid, SDP_MID_BYTES);
}

static bool read_digest(struct span text, uint8_t digest[FINGERPRINT_BYTES])
{
    if (text.length != DIGEST_LENGTH) return false;
    for (size_t i = 0; i < FINGERPRINT_BYTES; i++) {
        struct span pair = span_cut(&text, ':');
        uint32_t byte;
        if (pair.length != 2 || !span_to_number(pair, 16, &byte)) return false;
        digest[i] = (uint8_t)byte;
    }
    return true;
}

/* The identity signs every fingerprint just as it was written. */
static bool read_fingerprint(struct parser *parser, struct span value)
{
    struct span hash = span_cut(&value, ' ');
    if (!span_is_word(hash, "-") || !span_is_word(value, ":")) return false;
    buffer_printf(&parser->fingerprints, "%s" FINGERPRINT_ENTRY,
                  parser->fingerprints.length ? "," : FINGERPRINTS_OPENING, (int)hash.length, hash.bytes,
                  (int)value.length, value.bytes);
    if (parser->fingerprints.length + sizeof FINGERPRINTS_CLOSING > SDP_FINGERPRINTS_BYTES) return false;
    if (!span_equals_caseless(hash, HASH_NAME)) return true;
    parser->has_fingerprint = true;
    return read_digest(value, parser->sdp->party.fingerprint);
}

static bool read_setup(struct parser *parser, struct span value)
{
    if (parser->kind == SDP_ANSWER) return span_equals(value, "active");
    return span_equals(value, "actpass") || span_equals(value, "passive");
}

static bool read_sctp_port(struct parser *parser, struct span value)
{
    (void)parser;
    return span_equals(value, SCTP_PORT);
}

/* 0 means any size. */
static bool read_message_size(struct parser *parser, struct span value)
{
    uint32_t size;
    if (!span_to_number(value, 10, &size)) return false;
    parser->sdp->message_bytes_max = size ? MIN(size, SDP_MESSAGE_BYTES_MAX) : SDP_MESSAGE_BYTES_MAX;
    return parser->sdp->message_bytes_max >= MESSAGE_BYTES_MIN;
}

static bool read_identity(struct parser *parser, struct span value)
{
    bool is_first = !parser->sdp->identity.length;
    parser->sdp->identity = span_cut(&value, ' ');
    return is_first;
}

/* Candidates of other sorts are no fault. */
static bool read_candidate(struct parser *parser, struct span value)
{
    enum { FOUNDATION, COMPONENT, TRANSPORT, PRIORITY, HOST, PORT, FIELD_COUNT };
    struct span fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) fields[i] = span_cut(&value, ' ');
    struct net_endpoint *candidate = &parser->sdp->candidate;
    char host[INET6_ADDRSTRLEN];
    uint32_t port;
    if (!candidate->port && span_equals_caseless(fields[TRANSPORT], "udp") &&
        span_to_number(fields[PORT], 10, &port) && port <= UINT16_MAX &&
        span_copy(fields[HOST], host, sizeof host)) {
        bool is_numeric = net_endpoint_parse(host, candidate);
        candidate->port = is_numeric ? (uint16_t)port : 0;
    }
    return true;
}

static bool read_section(struct parser *parser, struct span value)
{
    struct span medium = span_cut(&value, ' ');
    span_cut(&value, ' '); /* The port means nothing with ICE. */
    bool is_first = !parser->has_section;
    parser->has_section = true;
    return is_first && span_equals(medium, "application") &&
           span_equals(value, "UDP/DTLS/SCTP webrtc-datachannel");
}

static const struct line_rule {
    const char *prefix;
    bool (*read)(struct parser *parser, struct span value);
    const char *problem;
} line_rules[] = {
    { "m=", read_section, "The description must have one section, for data channels" },
    { "a=ice-ufrag:", read_ufrag, "The description's ice-ufrag is malformed" },
    { "a=ice-pwd:", read_password, "The description's ice-pwd is malformed" },
    { "a=mid:", read_mid, "The description's mid is malformed" },
    { "a=fingerprint:", read_fingerprint, "The description's fingerprints are malformed, or too many" },
    { "a=setup:", read_setup, "The description's setup must let the server open the DTLS handshake" },
    { "a=sctp-port:", read_sctp_port, "The description's sctp-port must be " SCTP_PORT },
    { "a=max-message-size:", read_message_size,
      "The description's max-message-size is malformed, or too small" },
    { "a=identity:", read_identity, "The description has more than one identity" },
    { "a=candidate:", read_candidate, NULL },
};

static const char *read_lines(struct parser *parser, struct span text)
{
    if (!span_equals(span_trim(span_cut(&text, '\n')), "v=0")) return "This is not a session description";
    while (text.length) {
        struct span line = span_trim(span_cut(&text, '\n'));
        for (const struct line_rule *rule = line_rules; rule < line_rules + ARRAY_LENGTH(line_rules);
             rule++) {
            struct span value = line;
            if (span_skip(&value, rule->prefix) && !rule->read(parser, value)) return rule->problem;
        }
    }
    const struct ice_party *party = &parser->sdp->party;
    if (!parser->has_section) return "The description has no section for data channels";
    if (!*party->ufrag || !*party->password) return "The description lacks ice-ufrag or ice-pwd";
    return parser->has_fingerprint ? NULL : "The description has no " HASH_NAME " fingerprint";
}

const char *sdp_parse(struct sdp *sdp, enum sdp_kind kind, struct span text)
{
    *sdp = (struct sdp){ .mid = "0", .message_bytes_max = MESSAGE_BYTES_UNSTATED };
    struct parser parser = { .sdp = sdp, .kind = kind };
    const char *problem = read_lines(&parser, text);
    buffer_printf(&parser.fingerprints, FINGERPRINTS_CLOSING);
    ASSERT(problem ||
           span_copy(span_of_buffer(&parser.fingerprints), sdp->fingerprints, sizeof sdp->fingerprints));
    buffer_free(&parser.fingerprints);
    return problem;
}

bool sdp_is_candidate(struct span text)
{
    span_skip(&text, "a=");
    return span_skip(&text, "candidate:");
}

static void format_digest(char text[DIGEST_LENGTH + 2], const uint8_t digest[FINGERPRINT_BYTES])
{
    for (size_t i = 0; i < FINGERPRINT_BYTES; i++) snprintf(text + 3 * i, sizeof "00:", "%02X:", digest[i]);
    text[DIGEST_LENGTH] = '\0';
}

void sdp_write_fingerprints(struct buffer *out, const uint8_t fingerprint[FINGERPRINT_BYTES])
{
    char digest[DIGEST_LENGTH + 2];
    format_digest(digest, fingerprint);
    buffer_printf(out, FINGERPRINTS_OPENING FINGERPRINT_ENTRY FINGERPRINTS_CLOSING, (int)strlen(HASH_NAME),
                  HASH_NAME, DIGEST_LENGTH, digest);
}

void sdp_write(struct buffer *out, const struct sdp *sdp, enum sdp_kind kind)
{
    buffer_printf(out, "v=0\r\no=- %" PRId64 " 2 IN IP4 127.0.0.1\r\ns=-\r\nt=0 0\r\n", (int64_t)time(NULL));
    buffer_printf(out, "a=group:BUNDLE %s\r\n", sdp->mid);
    if (kind == SDP_ANSWER) buffer_printf(out, "a=ice-lite\r\n");
    buffer_printf(out, "a=identity:%.*s\r\n", (int)sdp->identity.length, sdp->identity.bytes);

    char digest[DIGEST_LENGTH + 2];
    format_digest(digest, sdp->party.fingerprint);
    buffer_printf(out, "m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\n");
    buffer_printf(out, "a=ice-ufrag:%s\r\na=ice-pwd:%s\r\n", sdp->party.ufrag, sdp->party.password);
    buffer_printf(out, "a=fingerprint:" HASH_NAME " %s\r\n", digest);
    buffer_printf(out, "a=setup:%s\r\na=mid:%s\r\n", kind == SDP_ANSWER ? "active" : "actpass", sdp->mid);
    buffer_printf(out, "a=sctp-port:" SCTP_PORT "\r\na=max-message-size:%zu\r\n", sdp->message_bytes_max);
    if (sdp->candidate.port)
        buffer_printf(out, "a=candidate:1 1 udp 2130706431 %s %u typ host\r\n", sdp->candidate.host,
                      sdp->candidate.port);
    buffer_printf(out, "a=end-of-candidates\r\n");
}
