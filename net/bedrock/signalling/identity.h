/* The identity in a session description: a token with a key, and that key's signature of the DTLS
 * fingerprints. It makes the key speak for the DTLS peer. */
#pragma once

#include "sdp.h"

#include <openssl/evp.h>

/* Appends the value of a=identity, with a self-signed token that lasts a day. */
void identity_write(struct buffer *out, EVP_PKEY *key, const uint8_t fingerprint[FINGERPRINT_BYTES],
                    enum sdp_kind kind);
/* Gives the digest of the key that signed. Whose key it is, the token's other claims cannot say yet: the
 * login proves that. */
MUST_USE bool identity_verify(const struct sdp *sdp, uint8_t key_digest[KEY_DIGEST_BYTES]);
