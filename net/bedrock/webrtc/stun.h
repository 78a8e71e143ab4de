/* STUN Binding messages as ICE uses them (RFC 8489, RFC 8445), for either role. */
#pragma once

#include "../../socket.h"

#include "shardstone/reader.h"

enum { STUN_TRANSACTION_BYTES = 12, STUN_USERNAME_BYTES_MAX = 513, STUN_BYTES_MAX = 640 };

enum stun_type { STUN_REQUEST = 0x0001, STUN_SUCCESS = 0x0101 };

/* It points into the datagram. */
struct stun_message {
    enum stun_type type;
    const uint8_t *bytes, *transaction;
    size_t signed_length;
    struct span username; /* The receiver's ufrag, a colon and the sender's. Empty in a response. */
    bool nominates;
};

/* STUN and DTLS share a port, and differ in the first byte (RFC 7983). */
static inline bool stun_is(const uint8_t *bytes, size_t length)
{
    return length > 0 && bytes[0] < 4;
}

/* False unless it is one of the two types, with an integrity attribute and a true fingerprint. */
MUST_USE bool stun_read(const uint8_t *bytes, size_t length, struct stun_message *message);
/* A request and its response are both signed with the password of the party that answers. */
MUST_USE bool stun_is_signed_by(const struct stun_message *message, const char *password);

/* These return the length. */

/* A controlling agent's check, which nominates its pair. */
size_t stun_write_request(uint8_t out[STUN_BYTES_MAX], const uint8_t transaction[STUN_TRANSACTION_BYTES],
                          const char *username, const char *password);
size_t stun_write_success(uint8_t out[STUN_BYTES_MAX], const struct stun_message *request,
                          const union socket_address *sender, const char *password);
