/* The input is tried as a login's raw strings, and as claims that the client has properly signed. */
#include "../../net/bedrock/signalling/jwt.h"
#include "../../net/bedrock/signalling/login.h"
#include "fuzz.h"

enum { JAVA_NAME_LENGTH_MAX = 16 };

static EVP_PKEY *key;
static uint8_t digest[KEY_DIGEST_BYTES];

static void try_signed(json_t *claims)
{
    struct buffer token = { 0 }, identity = { 0 };
    json_object_set_new(claims, "cpk", key_to_jwk(key));
    jwt_sign(&token, claims, key, NULL);
    buffer_printf(&identity, "{\"Token\":\"%s\"}", (const char *)token.bytes);
    struct login_verdict verdict;
    login_check(NULL, span_of_buffer(&identity), span_of_buffer(&token), digest, &verdict);
    struct span name = span_of_text(verdict.profile.name);
    if (verdict.refusal)
        ASSERT(!verdict.profile.skin);
    else
        ASSERT(name.length <= JAVA_NAME_LENGTH_MAX && span_skip(&name, ".") && span_is_word(name, "_-"));
    mem_free(verdict.profile.skin);
    buffer_free(&token);
    buffer_free(&identity);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (!key) key_digest_of(key = key_generate(), digest);
    struct span input = { (const char *)bytes, length };
    struct login_verdict verdict;
    login_check(NULL, input, input, digest, &verdict);
    ASSERT(verdict.refusal);
    json_t *claims = span_to_object(input);
    if (claims) try_signed(claims);
    return 0;
}
