#include "keys.h"

#include "base64.h"
#include "spans.h"

#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/x509.h>

enum {
    COORDINATE_BYTES = 48,
    POINT_BYTES = 1 + 2 * COORDINATE_BYTES,
    /* With the curve named. A longer key would spell out a curve of the sender's choosing. */
    SPKI_BYTES = 120,
    RSA_BITS_MIN = 2048,
    RSA_BITS_MAX = 8192,
};

EVP_PKEY *key_generate(void)
{
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "EC", SN_secp384r1);
    ASSERT(key);
    return key;
}

bool key_is_p384(const EVP_PKEY *key)
{
    char group[sizeof SN_secp384r1];
    return EVP_PKEY_get_group_name(key, group, sizeof group, NULL) && strcmp(group, SN_secp384r1) == 0;
}

static bool read_coordinate(const EVP_PKEY *key, const char *name, uint8_t out[COORDINATE_BYTES])
{
    BIGNUM *number = NULL;
    bool read = EVP_PKEY_get_bn_param(key, name, &number) && BN_bn2binpad(number, out, COORDINATE_BYTES) > 0;
    BN_free(number);
    return read;
}

static bool read_point(const EVP_PKEY *key, uint8_t point[2][COORDINATE_BYTES])
{
    return read_coordinate(key, OSSL_PKEY_PARAM_EC_PUB_X, point[0]) &&
           read_coordinate(key, OSSL_PKEY_PARAM_EC_PUB_Y, point[1]);
}

void key_digest_of(const EVP_PKEY *key, uint8_t digest[KEY_DIGEST_BYTES])
{
    uint8_t point[2][COORDINATE_BYTES];
    ASSERT(read_point(key, point) && EVP_Digest(point, sizeof point, digest, NULL, EVP_sha256(), NULL));
}

static json_t *take_string(struct buffer *text)
{
    json_t *string = json_string((const char *)text->bytes);
    buffer_free(text);
    return string;
}

json_t *key_to_string(const EVP_PKEY *key)
{
    uint8_t *der = NULL;
    int length = i2d_PUBKEY(key, &der);
    ASSERT(length > 0);
    struct buffer text = { 0 };
    base64_encode(&text, der, (size_t)length);
    OPENSSL_free(der);
    return take_string(&text);
}

json_t *key_to_jwk(const EVP_PKEY *key)
{
    uint8_t point[2][COORDINATE_BYTES];
    ASSERT(read_point(key, point));
    struct buffer x = { 0 }, y = { 0 };
    base64_encode_url(&x, point[0], COORDINATE_BYTES);
    base64_encode_url(&y, point[1], COORDINATE_BYTES);
    return json_pack("{ss ss so so}", "kty", "EC", "crv", "P-384", "x", take_string(&x), "y",
                     take_string(&y));
}

static EVP_PKEY *from_parameters(const char *type, OSSL_PARAM *parameters)
{
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    if (context && EVP_PKEY_fromdata_init(context) > 0)
        EVP_PKEY_fromdata(context, &key, EVP_PKEY_PUBLIC_KEY, parameters);
    EVP_PKEY_CTX_free(context);
    return key;
}

static EVP_PKEY *from_jwk(const json_t *jwk, struct buffer *point)
{
    buffer_u8(point, POINT_CONVERSION_UNCOMPRESSED);
    bool sound = span_equals(span_of_member(jwk, "kty"), "EC") &&
                 span_equals(span_of_member(jwk, "crv"), "P-384") &&
                 base64_decode(point, span_of_member(jwk, "x")) && point->length == 1 + COORDINATE_BYTES &&
                 base64_decode(point, span_of_member(jwk, "y")) && point->length == POINT_BYTES;
    if (!sound) return NULL;
    char group[] = SN_secp384r1;
    OSSL_PARAM parameters[] = {
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, group, sizeof group - 1),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, point->bytes, point->length),
        OSSL_PARAM_END,
    };
    return from_parameters("EC", parameters);
}

static EVP_PKEY *from_string(const json_t *string, struct buffer *der)
{
    if (!base64_decode(der, span_of_text(json_string_value(string))) || der->length != SPKI_BYTES)
        return NULL;
    const uint8_t *next = der->bytes;
    return d2i_PUBKEY(NULL, &next, SPKI_BYTES);
}

EVP_PKEY *key_from_claim(const json_t *claim)
{
    struct buffer scratch = { 0 };
    EVP_PKEY *key = json_is_string(claim) ? from_string(claim, &scratch) : from_jwk(claim, &scratch);
    buffer_free(&scratch);
    /* The point at infinity has no coordinates. */
    uint8_t point[2][COORDINATE_BYTES];
    if (key && key_is_p384(key) && read_point(key, point)) return key;
    EVP_PKEY_free(key);
    return NULL;
}

static BIGNUM *read_number(const json_t *jwk, const char *name)
{
    struct buffer bytes = { 0 };
    BIGNUM *number = base64_decode(&bytes, span_of_member(jwk, name))
                         ? BN_bin2bn(bytes.bytes, (int)bytes.length, NULL)
                         : NULL;
    buffer_free(&bytes);
    return number;
}

EVP_PKEY *key_from_rsa_jwk(const json_t *jwk)
{
    BIGNUM *modulus = read_number(jwk, "n"), *exponent = read_number(jwk, "e");
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    bool sound = builder && modulus && exponent && span_equals(span_of_member(jwk, "kty"), "RSA") &&
                 BN_num_bits(modulus) >= RSA_BITS_MIN && BN_num_bits(modulus) <= RSA_BITS_MAX &&
                 BN_num_bits(exponent) > 1 &&
                 OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_N, modulus) &&
                 OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_E, exponent);
    OSSL_PARAM *parameters = sound ? OSSL_PARAM_BLD_to_param(builder) : NULL;
    EVP_PKEY *key = parameters ? from_parameters("RSA", parameters) : NULL;
    OSSL_PARAM_free(parameters);
    OSSL_PARAM_BLD_free(builder);
    BN_free(modulus);
    BN_free(exponent);
    return key;
}
