/* The two strings of a Login packet, and the player that they describe. */
#pragma once

#include "issuer.h"
#include "signalling.h"

/* As authority_check_login. `issuer` is NULL when offline. A refused login has no skin to free. */
void login_check(struct issuer *issuer, struct span identity, struct span client_data,
                 const uint8_t key_digest[KEY_DIGEST_BYTES], struct login_verdict *verdict);
/* Appends the first string for a client that vouches for itself. The second is jwt_sign of its data. */
void login_write_self_signed(struct buffer *identity, EVP_PKEY *key, const char *gamertag);

/* A name that no Java player and no other gamertag has. */
void name_from_gamertag(char name[NAME_BYTES], struct span gamertag);
/* False when the pixels contradict the dimensions. `*skin` is NULL unless the skin is a classic one. */
MUST_USE bool skin_from_client_data(const json_t *client_data, struct skin **skin);
