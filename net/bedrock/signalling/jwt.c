#include "jwt.h"

#include "base64.h"

#include <openssl/ecdsa.h>

/* A token holds an ECDSA signature as its two numbers side by side, and OpenSSL wants DER. */
enum { NUMBER_BYTES = 48, ES384_BYTES = 2 * NUMBER_BYTES };

static bool is_rsa(const EVP_PKEY *key)
{
    return EVP_PKEY_is_a(key, "RSA");
}

static const char *algorithm_of(const EVP_PKEY *key)
{
    return is_rsa(key) ? "RS256" : "ES384";
}

static const EVP_MD *hash_of(const EVP_PKEY *key)
{
    return is_rsa(key) ? EVP_sha256() : EVP_sha384();
}

static bool convert_to_der(struct buffer *signature)
{
    if (signature->length != ES384_BYTES) return false;
    ECDSA_SIG *pair = ECDSA_SIG_new();
    ASSERT(pair && ECDSA_SIG_set0(pair, BN_bin2bn(signature->bytes, NUMBER_BYTES, NULL),
                                  BN_bin2bn(signature->bytes + NUMBER_BYTES, NUMBER_BYTES, NULL)));
    signature->length = 0;
    uint8_t *der = buffer_reserve(signature, (size_t)i2d_ECDSA_SIG(pair, NULL));
    signature->length = (size_t)i2d_ECDSA_SIG(pair, &der);
    ECDSA_SIG_free(pair);
    return true;
}

static void convert_from_der(struct buffer *signature)
{
    const uint8_t *der = signature->bytes;
    ECDSA_SIG *pair = d2i_ECDSA_SIG(NULL, &der, (long)signature->length);
    ASSERT(pair && signature->capacity >= ES384_BYTES);
    BN_bn2binpad(ECDSA_SIG_get0_r(pair), signature->bytes, NUMBER_BYTES);
    BN_bn2binpad(ECDSA_SIG_get0_s(pair), signature->bytes + NUMBER_BYTES, NUMBER_BYTES);
    signature->length = ES384_BYTES;
    ECDSA_SIG_free(pair);
}

static json_t *decode_object(struct span text)
{
    struct buffer bytes = { 0 };
    json_t *object = base64_decode(&bytes, text) ? span_to_object(span_of_buffer(&bytes)) : NULL;
    buffer_free(&bytes);
    return object;
}

bool jwt_parse(struct jwt *jwt, struct span token)
{
    struct span rest = token, header = span_cut(&rest, '.'), claims = span_cut(&rest, '.');
    *jwt = (struct jwt){ 0 };
    if (!rest.length) return false;
    *jwt = (struct jwt){
        .header = decode_object(header),
        .claims = decode_object(claims),
        .signed_text = { token.bytes, header.length + 1 + claims.length },
        .signature = rest,
    };
    return jwt->header && jwt->claims;
}

void jwt_free(struct jwt *jwt)
{
    json_decref(jwt->header);
    json_decref(jwt->claims);
    *jwt = (struct jwt){ 0 };
}

bool jwt_verify(const struct jwt *jwt, EVP_PKEY *key)
{
    struct buffer signature = { 0 };
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool verified = context && span_equals(span_of_member(jwt->header, "alg"), algorithm_of(key)) &&
                    base64_decode(&signature, jwt->signature) &&
                    (is_rsa(key) || convert_to_der(&signature)) &&
                    EVP_DigestVerifyInit(context, NULL, hash_of(key), NULL, key) == 1 &&
                    EVP_DigestVerify(context, signature.bytes, signature.length,
                                     (const uint8_t *)jwt->signed_text.bytes, jwt->signed_text.length) == 1;
    EVP_MD_CTX_free(context);
    buffer_free(&signature);
    return verified;
}

bool jwt_verify_detached(struct span detached, struct span payload, EVP_PKEY *key)
{
    struct span header = span_cut(&detached, '.');
    if (!span_skip(&detached, ".")) return false;
    struct buffer text = { 0 };
    buffer_append(&text, header.bytes, header.length);
    buffer_u8(&text, '.');
    base64_encode_url(&text, payload.bytes, payload.length);
    struct jwt jwt = { .header = decode_object(header),
                       .signed_text = span_of_buffer(&text),
                       .signature = detached };
    bool verified = jwt_verify(&jwt, key);
    jwt_free(&jwt);
    buffer_free(&text);
    return verified;
}

static int append_text(const char *text, size_t length, void *out)
{
    buffer_append(out, text, length);
    return 0;
}

void json_append_compact(struct buffer *out, json_t *value)
{
    ASSERT(json_dump_callback(value, append_text, out, JSON_COMPACT) == 0);
    *buffer_reserve(out, 1) = '\0';
    json_decref(value);
}

/* Returns how many of the appended bytes are the header and its dot. */
static size_t append_signed_text(struct buffer *out, struct span payload, const EVP_PKEY *key,
                                 const char *key_id)
{
    size_t start = out->length;
    struct buffer header = { 0 };
    json_append_compact(&header, json_pack("{ss ss*}", "alg", algorithm_of(key), "kid", key_id));
    base64_encode_url(out, header.bytes, header.length);
    buffer_free(&header);
    buffer_u8(out, '.');
    size_t header_length = out->length - start;
    base64_encode_url(out, payload.bytes, payload.length);
    return header_length;
}

static void append_token(struct buffer *out, struct span payload, EVP_PKEY *key, const char *key_id,
                         bool detached)
{
    size_t start = out->length, header_length = append_signed_text(out, payload, key, key_id);
    struct buffer signature = { 0 };
    buffer_reserve(&signature, (size_t)EVP_PKEY_get_size(key));
    signature.length = signature.capacity;
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    ASSERT(context && EVP_DigestSignInit(context, NULL, hash_of(key), NULL, key) == 1 &&
           EVP_DigestSign(context, signature.bytes, &signature.length, out->bytes + start,
                          out->length - start) == 1);
    EVP_MD_CTX_free(context);
    if (!is_rsa(key)) convert_from_der(&signature);

    if (detached) out->length = start + header_length;
    buffer_u8(out, '.');
    base64_encode_url(out, signature.bytes, signature.length);
    buffer_free(&signature);
}

void jwt_sign(struct buffer *out, json_t *claims, EVP_PKEY *key, const char *key_id)
{
    struct buffer payload = { 0 };
    json_append_compact(&payload, claims);
    append_token(out, span_of_buffer(&payload), key, key_id, false);
    buffer_free(&payload);
}

void jwt_sign_detached(struct buffer *out, struct span payload, EVP_PKEY *key)
{
    append_token(out, payload, key, NULL, true);
}
