/* The service that signs online logins, and its public keys. Nothing is fetched until a login needs it. */
#pragma once

#include "shardstone/reader.h"

#include <jansson.h>
#include <openssl/evp.h>

/* Blocks for a few seconds at most. NULL after logging why there is no JSON object at the URL. */
json_t *fetch_object(const char *url);

struct issuer;

struct issuer *issuer_create(const char *url, json_t *(*fetch)(const char *url));
void issuer_free(struct issuer *issuer);

/* Whether an `iss` claim names it. A last slash makes no difference. */
bool issuer_is(const struct issuer *issuer, struct span name);
/* Any thread that may block. The caller frees the key. With NULL, `*unreachable` says whether the last try to
 * fetch the keys failed. */
EVP_PKEY *issuer_find_key(struct issuer *issuer, const char *key_id, int64_t now_ns, bool *unreachable);
