/* JSON Web Tokens. The key decides the algorithm: ES384 for P-384, and RS256 for RSA. */
#pragma once

#include "keys.h"
#include "spans.h"

/* It borrows the token's text. Nothing in it can be trusted before jwt_verify. */
struct jwt {
    json_t *header, *claims;
    struct span signed_text, signature;
};

/* Call jwt_free either way. */
MUST_USE bool jwt_parse(struct jwt *jwt, struct span token);
void jwt_free(struct jwt *jwt);
/* False too when the header names another algorithm than the key's. */
MUST_USE bool jwt_verify(const struct jwt *jwt, EVP_PKEY *key);
/* Appends a token and a NUL. It takes the reference to `claims`. `key_id` may be NULL. */
void jwt_sign(struct buffer *out, json_t *claims, EVP_PKEY *key, const char *key_id);

/* A detached signature is a token with its payload left out. */
void jwt_sign_detached(struct buffer *out, struct span payload, EVP_PKEY *key);
MUST_USE bool jwt_verify_detached(struct span detached, struct span payload, EVP_PKEY *key);

/* Appends compact JSON and a NUL. It takes the reference to `value`. */
void json_append_compact(struct buffer *out, json_t *value);
