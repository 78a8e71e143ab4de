/* The DTLS 1.2 handshake, by OpenSSL, in either role. Each side knows the other by its certificate's
 * fingerprint. It has no socket, and one thread at a time may call it. Its steps take milliseconds. */
#pragma once

#include "record.h"

#include "shardstone/buffer.h"
#include "shardstone/reader.h"

enum { FINGERPRINT_BYTES = 32 };

enum dtls_role {
    DTLS_ACTIVE, /* Sends ClientHello, as the server does. */
    /* Sends the last flight. Keep that, and repeat it when record_open gives another RECORD_HANDSHAKE. */
    DTLS_PASSIVE,
};

enum dtls_state { DTLS_SHAKING, DTLS_AGREED, DTLS_FAILED };

/* A fresh key and its certificate, which any number of handshakes and threads may share. */
struct dtls_identity;

struct dtls_identity *dtls_identity_create(void);
void dtls_identity_free(struct dtls_identity *identity);
const uint8_t *dtls_identity_fingerprint(const struct dtls_identity *identity);

struct dtls;

struct dtls *dtls_create(const struct dtls_identity *identity, enum dtls_role role,
                         const uint8_t peer_fingerprint[FINGERPRINT_BYTES]);
void dtls_free(struct dtls *dtls);
/* Takes one datagram, or an empty one to begin and whenever dtls_wait_ns has passed. Adds what must be sent
 * to `flight`. */
enum dtls_state dtls_step(struct dtls *dtls, const void *datagram, size_t length, struct buffer *flight);
int64_t dtls_wait_ns(struct dtls *dtls);
/* Once failed. */
const char *dtls_failure(const struct dtls *dtls);
/* Once agreed, and only once. The handshake is then of no more use. */
void dtls_export(struct dtls *dtls, struct records *records);

/* A flight is a run of datagrams, each after its length. */
static inline void flight_add(struct buffer *flight, const void *datagram, size_t length)
{
    buffer_u16(flight, (uint16_t)length);
    buffer_append(flight, datagram, length);
}

/* `*at` is 0 at first. */
static inline bool flight_next(const struct buffer *flight, size_t *at, struct record_cursor *datagram)
{
    if (*at == flight->length) return false;
    struct reader in = reader_over(flight->bytes + *at, sizeof(uint16_t));
    *datagram = (struct record_cursor){ flight->bytes + *at + sizeof(uint16_t), reader_u16(&in) };
    *at += sizeof(uint16_t) + datagram->left;
    return true;
}
