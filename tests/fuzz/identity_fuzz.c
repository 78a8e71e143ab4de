/* The input is a token's claims, a line break, and a detached signature. The layers of base64 and JSON around
 * them are added here, since the fuzzer would not get through them. Nobody has signed the fingerprint. */
#include "../../net/bedrock/signalling/base64.h"
#include "../../net/bedrock/signalling/identity.h"
#include "../../net/bedrock/signalling/jwt.h"
#include "fuzz.h"

static void assert_refused(struct span identity)
{
    uint8_t digest[KEY_DIGEST_BYTES];
    ASSERT(!identity_verify(&(struct sdp){ .identity = identity, .fingerprints = "unsigned" }, digest));
}

static void wrap(struct buffer *identity, struct span claims, struct span signature)
{
    struct buffer envelope = { 0 };
    buffer_printf(&envelope, "{\"assertion\":\"{\\\"token\\\":\\\"e30.");
    base64_encode_url(&envelope, claims.bytes, claims.length);
    buffer_printf(&envelope, ".AA\\\",\\\"fingerprints\\\":\\\"");
    buffer_append(&envelope, signature.bytes, signature.length);
    buffer_printf(&envelope, "\\\"}\"}");
    base64_encode(identity, envelope.bytes, envelope.length);
    buffer_free(&envelope);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct span input = { (const char *)bytes, length }, signature = input,
                claims = span_cut(&signature, '\n');
    struct buffer identity = { 0 };
    wrap(&identity, claims, signature);
    assert_refused(span_of_buffer(&identity));
    assert_refused(input);
    buffer_free(&identity);

    json_t *jwk = span_to_object(claims);
    EVP_PKEY_free(key_from_rsa_jwk(jwk));
    json_decref(jwk);
    return 0;
}
