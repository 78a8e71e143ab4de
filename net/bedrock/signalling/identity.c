#include "identity.h"

#include "base64.h"
#include "jwt.h"

#include <openssl/err.h>
#include <time.h>

enum { TOKEN_SECONDS = 24 * 60 * 60 };

static json_t *make_assertion(EVP_PKEY *key, const uint8_t fingerprint[FINGERPRINT_BYTES], enum sdp_kind kind)
{
    struct buffer token = { 0 }, payload = { 0 }, signature = { 0 };
    json_int_t now = time(NULL);
    json_t *claim = kind == SDP_ANSWER ? key_to_jwk(key) : key_to_string(key);
    jwt_sign(&token, json_pack("{so sI sI}", "cpk", claim, "iat", now, "exp", now + TOKEN_SECONDS), key,
             NULL);
    sdp_write_fingerprints(&payload, fingerprint);
    jwt_sign_detached(&signature, span_of_buffer(&payload), key);
    json_t *assertion = json_pack("{ss ss}", "token", token.bytes, "fingerprints", signature.bytes);
    buffer_free(&token);
    buffer_free(&payload);
    buffer_free(&signature);
    return assertion;
}

void identity_write(struct buffer *out, EVP_PKEY *key, const uint8_t fingerprint[FINGERPRINT_BYTES],
                    enum sdp_kind kind)
{
    struct buffer assertion = { 0 }, envelope = { 0 };
    json_append_compact(&assertion, make_assertion(key, fingerprint, kind));
    json_append_compact(&envelope, json_pack("{s{ss ss} ss}", "idp", "domain", "self", "protocol", "default",
                                             "assertion", assertion.bytes));
    base64_encode(out, envelope.bytes, envelope.length);
    buffer_free(&assertion);
    buffer_free(&envelope);
}

/* The assertion is JSON inside a string of the envelope. */
static json_t *read_assertion(struct span identity)
{
    struct buffer text = { 0 };
    json_t *envelope = base64_decode(&text, identity) ? span_to_object(span_of_buffer(&text)) : NULL;
    json_t *assertion = span_to_object(span_of_member(envelope, "assertion"));
    json_decref(envelope);
    buffer_free(&text);
    return assertion;
}

bool identity_verify(const struct sdp *sdp, uint8_t key_digest[KEY_DIGEST_BYTES])
{
    json_t *assertion = read_assertion(sdp->identity);
    struct jwt token;
    EVP_PKEY *key = jwt_parse(&token, span_of_member(assertion, "token"))
                        ? key_from_claim(json_object_get(token.claims, "cpk"))
                        : NULL;
    bool verified = key && jwt_verify_detached(span_of_member(assertion, "fingerprints"),
                                               span_of_text(sdp->fingerprints), key);
    if (verified) key_digest_of(key, key_digest);
    EVP_PKEY_free(key);
    jwt_free(&token);
    json_decref(assertion);
    ERR_clear_error(); /* A handshake on this thread would take what is left for its own failure. */
    return verified;
}
