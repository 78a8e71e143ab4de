/* NetherNet's HTTP signalling, and the tokens that say who a client is. */
#pragma once

#include "../../offload.h"
#include "../webrtc/gate.h"

#include "shardstone/net.h"
#include "shardstone/reader.h"

struct authority;

/* Loads or makes the server's identity key. NULL after logging what went wrong, with its flag or file. */
struct authority *authority_create(const struct net_config *config);
void authority_free(struct authority *authority);

struct protocol *signalling_create(const struct net_config *config, struct realm *realm,
                                   struct authority *authority, struct gate *gate);
void signalling_free(struct protocol *protocol);

struct login_verdict {
    const char *refusal; /* For the player; NULL when it is admitted. */
    /* The name cannot be a Java player's. With a skin, when the client's was sound. */
    struct profile profile;
};

/* Checks a Login packet's two strings, and that their key is the one that the invitation names. It takes
 * milliseconds, so it is for an offload, with `may_block` as authority_may_block says. Any thread. */
void authority_check_login(struct authority *authority, struct span identity, struct span client_data,
                           const uint8_t key_digest[KEY_DIGEST_BYTES], struct login_verdict *verdict);
/* Whether a check may have to fetch the issuer's keys. */
bool authority_may_block(const struct authority *authority);
