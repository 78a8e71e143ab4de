#include "login.h"

#include "jwt.h"

#include "shardstone/clock.h"

#include <openssl/err.h>

#define AUDIENCE "api://auth-minecraft-services/multiplayer"
#define ONLINE_NAMESPACE "pocket-auth-1-xuid:"
#define OFFLINE_NAMESPACE "OfflineBedrockPlayer:"
#define NOT_SIGNED_IN "This server needs you to sign in with a Microsoft account"
#define FORGED "Your login's signature is not valid"

enum {
    IDENTITY_BYTES_MAX = 64 * 1024,
    CLIENT_DATA_BYTES_MAX = 4 * 1024 * 1024,
    CLOCK_SKEW_SECONDS = 60,
    SELF_SIGNED_SECONDS = 60 * 60,
    AUTHENTICATION_SELF_SIGNED = 2,
};

struct login {
    struct issuer *issuer;
    json_t *identity;
    struct jwt token, client_data;
    EVP_PKEY *key; /* The client's. */
};

/* The checks return a refusal, or NULL. */

static const char *check_key(struct login *login, const uint8_t expected[KEY_DIGEST_BYTES])
{
    login->key = key_from_claim(json_object_get(login->token.claims, "cpk"));
    if (!login->key) return "Your login has no valid key";
    uint8_t digest[KEY_DIGEST_BYTES];
    key_digest_of(login->key, digest);
    return memcmp(digest, expected, sizeof digest) == 0 ? NULL : "Your login was made for another connection";
}

static const char *check_period(const json_t *claims, bool must_expire)
{
    const json_t *start = json_object_get(claims, "nbf"), *end = json_object_get(claims, "exp");
    double now = (double)time(NULL);
    if ((end || must_expire) && json_number_value(end) < now - CLOCK_SKEW_SECONDS)
        return "Your login has expired: restart the game, and check your clock";
    if (start && (!json_is_number(start) || json_number_value(start) > now + CLOCK_SKEW_SECONDS))
        return "Your login is not valid yet: check your clock";
    return NULL;
}

static bool is_for_multiplayer(const json_t *claims)
{
    const json_t *audiences = json_object_get(claims, "aud");
    for (size_t i = 0; i < json_array_size(audiences); i++) {
        const char *audience = json_string_value(json_array_get(audiences, i));
        if (audience && strcmp(audience, AUDIENCE) == 0) return true;
    }
    return span_equals(span_of_member(claims, "aud"), AUDIENCE);
}

static bool claims_an_issuer(const struct jwt *token)
{
    return span_equals(span_of_member(token->header, "alg"), "RS256");
}

static const char *check_issued(const struct jwt *token, struct issuer *issuer)
{
    if (!claims_an_issuer(token)) return NOT_SIGNED_IN;
    if (!issuer_is(issuer, span_of_member(token->claims, "iss")))
        return "Your login is from an issuer that this server does not trust";
    if (!is_for_multiplayer(token->claims)) return "Your login is not meant for game servers";
    bool unreachable;
    EVP_PKEY *key =
        issuer_find_key(issuer, span_of_member(token->header, "kid").bytes, clock_now_ns(), &unreachable);
    if (!key)
        return unreachable ? "The server cannot reach the login service: try again later"
                           : "Your login is signed with an unknown key";
    bool verified = jwt_verify(token, key);
    EVP_PKEY_free(key);
    return verified ? NULL : FORGED;
}

/* A player who is signed in brings the issuer's token to an offline server too. It goes unverified, and
 * counts for no more than a self-signed one: the client data still proves that the key is theirs. */
static const char *check_signer(const struct login *login)
{
    if (login->issuer) return check_issued(&login->token, login->issuer);
    return claims_an_issuer(&login->token) || jwt_verify(&login->token, login->key) ? NULL : FORGED;
}

/* A name-based UUID of version 3. */
static bool derive_uuid(uint8_t uuid[UUID_BYTES], const char *namespace, const char *name)
{
    struct buffer text = { 0 };
    buffer_printf(&text, "%s%s", namespace, name);
    bool derived = EVP_Digest(text.bytes, text.length, uuid, NULL, EVP_md5(), NULL);
    buffer_free(&text);
    uuid[6] = (uuid[6] & 0x0f) | 0x30;
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
    return derived;
}

static const char *read_profile(const struct login *login, struct profile *profile)
{
    struct span gamertag = span_of_member(login->token.claims, "xname"),
                account = span_of_member(login->token.claims, "xid");
    if (login->issuer && !account.length) return NOT_SIGNED_IN;
    if (!gamertag.length) return "Your login has no name";
    name_from_gamertag(profile->name, gamertag);
    bool derived = login->issuer ? derive_uuid(profile->uuid, ONLINE_NAMESPACE, account.bytes)
                                 : derive_uuid(profile->uuid, OFFLINE_NAMESPACE, profile->name);
    if (!derived) return "The server's OpenSSL lacks MD5, which logins need";
    return skin_from_client_data(login->client_data.claims, &profile->skin)
               ? NULL
               : "Your skin does not match its size";
}

static const char *check_token(struct login *login, struct span identity,
                               const uint8_t key_digest[KEY_DIGEST_BYTES])
{
    if (identity.length > IDENTITY_BYTES_MAX) return "Your login is too large";
    login->identity = span_to_object(identity);
    if (!jwt_parse(&login->token, span_of_member(login->identity, "Token"))) return "Your login is malformed";
    const char *refusal = check_key(login, key_digest);
    if (!refusal) refusal = check_period(login->token.claims, login->issuer != NULL);
    return refusal ? refusal : check_signer(login);
}

static const char *check_client_data(struct login *login, struct span client_data)
{
    if (client_data.length > CLIENT_DATA_BYTES_MAX) return "Your skin is too large";
    if (!jwt_parse(&login->client_data, client_data)) return "Your login's client data is malformed";
    return jwt_verify(&login->client_data, login->key)
               ? NULL
               : "Your login's client data is not signed with its key";
}

void login_check(struct issuer *issuer, struct span identity, struct span client_data,
                 const uint8_t key_digest[KEY_DIGEST_BYTES], struct login_verdict *verdict)
{
    struct login login = { .issuer = issuer };
    *verdict = (struct login_verdict){ .refusal = check_token(&login, identity, key_digest) };
    if (!verdict->refusal) verdict->refusal = check_client_data(&login, client_data);
    if (!verdict->refusal) verdict->refusal = read_profile(&login, &verdict->profile);
    EVP_PKEY_free(login.key);
    jwt_free(&login.client_data);
    jwt_free(&login.token);
    json_decref(login.identity);
    ERR_clear_error(); /* A handshake on this thread would take what is left for its own failure. */
}

void login_write_self_signed(struct buffer *identity, EVP_PKEY *key, const char *gamertag)
{
    struct buffer token = { 0 };
    json_int_t end = time(NULL) + SELF_SIGNED_SECONDS;
    jwt_sign(
        &token,
        json_pack("{so ss ss sI}", "cpk", key_to_string(key), "xname", gamertag, "aud", AUDIENCE, "exp", end),
        key, NULL);
    json_append_compact(identity, json_pack("{si ss ss}", "AuthenticationType", AUTHENTICATION_SELF_SIGNED,
                                            "Token", token.bytes, "Certificate", ""));
    buffer_free(&token);
}
