/* The session descriptions of NetherNet: one data channel section, in an offer or an answer. */
#pragma once

#include "../webrtc/gate.h"

#include "shardstone/net.h"
#include "shardstone/reader.h"

enum { SDP_MESSAGE_BYTES_MAX = 262144, SDP_MID_BYTES = 33, SDP_FINGERPRINTS_BYTES = 1024 };

enum sdp_kind { SDP_OFFER, SDP_ANSWER };

struct sdp {
    struct ice_party party;
    char mid[SDP_MID_BYTES];
    size_t message_bytes_max;
    struct net_endpoint candidate; /* The first numeric one on UDP. Its port is 0 when there is none. */
    struct span identity;          /* Borrowed; empty when there is none. */
    char fingerprints[SDP_FINGERPRINTS_BYTES]; /* Set by parsing: the text that the identity must sign. */
};

/* Returns what is wrong, or NULL. */
const char *sdp_parse(struct sdp *sdp, enum sdp_kind kind, struct span text);
/* An answer is that of an ICE-lite server which opens the DTLS handshake. */
void sdp_write(struct buffer *out, const struct sdp *sdp, enum sdp_kind kind);
/* Appends the text that an identity signs for a description with this one fingerprint. */
void sdp_write_fingerprints(struct buffer *out, const uint8_t fingerprint[FINGERPRINT_BYTES]);
/* Whether it is a single ICE candidate, sent apart from any description. */
bool sdp_is_candidate(struct span text);
