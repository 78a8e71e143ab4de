#include "stun.h"

#include <libdeflate.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

enum {
    HEADER_BYTES = 20,
    LENGTH_AT = 2,
    COOKIE_AT = 4,
    COOKIE = 0x2112a442,
    FINGERPRINT_MASK = 0x5354554e,
    ATTRIBUTE_HEADER_BYTES = 4,
    INTEGRITY_BYTES = ATTRIBUTE_HEADER_BYTES + SHA_DIGEST_LENGTH,
    CHECKSUM_BYTES = ATTRIBUTE_HEADER_BYTES + sizeof(uint32_t),
    MESSAGE_BYTES_MAX = 1500,
    FAMILY_V4 = 1,
    FAMILY_V6 = 2,
    PEER_REFLEXIVE_PRIORITY = 110 << 24 | 0xffff << 8 | 0xff,
};

enum attribute {
    USERNAME = 0x0006,
    MESSAGE_INTEGRITY = 0x0008,
    XOR_MAPPED_ADDRESS = 0x0020,
    PRIORITY = 0x0024,
    USE_CANDIDATE = 0x0025,
    FINGERPRINT = 0x8028,
    ICE_CONTROLLING = 0x802a,
};

static void put_u16(uint8_t *out, size_t value)
{
    out[0] = (uint8_t)(value >> 8);
    out[1] = (uint8_t)value;
}

static size_t padding(size_t length)
{
    return -length & 3;
}

static uint32_t checksum(const uint8_t *bytes, size_t length)
{
    return htonl(libdeflate_crc32(0, bytes, length) ^ FINGERPRINT_MASK);
}

/* The header is signed as if the message ended with the signature. */
static void sign(const uint8_t *bytes, size_t length, const char *password, uint8_t out[SHA_DIGEST_LENGTH])
{
    uint8_t copy[MESSAGE_BYTES_MAX];
    memcpy(copy, bytes, length);
    put_u16(copy + LENGTH_AT, length + INTEGRITY_BYTES - HEADER_BYTES);
    ASSERT(HMAC(EVP_sha1(), password, (int)strlen(password), copy, length, out, NULL));
}

bool stun_read(const uint8_t *bytes, size_t length, struct stun_message *message)
{
    struct reader in = reader_over(bytes, length);
    *message = (struct stun_message){ .type = reader_u16(&in), .bytes = bytes, .username = { "", 0 } };
    if (message->type != STUN_REQUEST && message->type != STUN_SUCCESS) return false;
    if (length > MESSAGE_BYTES_MAX || (size_t)reader_u16(&in) + HEADER_BYTES != length ||
        reader_u32(&in) != COOKIE)
        return false;
    message->transaction = (const uint8_t *)reader_span(&in, STUN_TRANSACTION_BYTES).bytes;

    while (reader_left(&in)) {
        size_t at = length - reader_left(&in);
        uint16_t attribute = reader_u16(&in);
        struct span value = reader_span(&in, reader_u16(&in));
        reader_span(&in, padding(value.length));
        if (attribute == FINGERPRINT) {
            uint32_t expected = checksum(bytes, at);
            return reader_finished(&in) && message->signed_length && value.length == sizeof expected &&
                   memcmp(value.bytes, &expected, sizeof expected) == 0;
        }
        if (message->signed_length) continue; /* Anyone could have added it. */
        if (attribute == USERNAME) message->username = value;
        if (attribute == USE_CANDIDATE) message->nominates = true;
        if (attribute == MESSAGE_INTEGRITY && value.length == SHA_DIGEST_LENGTH) message->signed_length = at;
    }
    return false;
}

bool stun_is_signed_by(const struct stun_message *message, const char *password)
{
    uint8_t expected[SHA_DIGEST_LENGTH];
    sign(message->bytes, message->signed_length, password, expected);
    return CRYPTO_memcmp(expected, message->bytes + message->signed_length + ATTRIBUTE_HEADER_BYTES,
                         sizeof expected) == 0;
}

/* These three take the message's length so far, and return the new one. */
static size_t begin(uint8_t *out, enum stun_type type, const uint8_t *transaction)
{
    put_u16(out, type);
    put_u16(out + LENGTH_AT, 0);
    memcpy(out + COOKIE_AT, &(uint32_t){ htonl(COOKIE) }, sizeof(uint32_t));
    memcpy(out + HEADER_BYTES - STUN_TRANSACTION_BYTES, transaction, STUN_TRANSACTION_BYTES);
    return HEADER_BYTES;
}

static size_t add(uint8_t *out, size_t at, enum attribute attribute, const void *value, size_t length)
{
    put_u16(out + at, attribute);
    put_u16(out + at + sizeof(uint16_t), length);
    at += ATTRIBUTE_HEADER_BYTES;
    memcpy(out + at, value, length);
    memset(out + at + length, 0, padding(length));
    return at + length + padding(length);
}

static size_t end(uint8_t *out, size_t at, const char *password)
{
    uint8_t signature[SHA_DIGEST_LENGTH];
    sign(out, at, password, signature);
    at = add(out, at, MESSAGE_INTEGRITY, signature, sizeof signature);
    put_u16(out + LENGTH_AT, at + CHECKSUM_BYTES - HEADER_BYTES);
    return add(out, at, FINGERPRINT, &(uint32_t){ checksum(out, at) }, sizeof(uint32_t));
}

size_t stun_write_request(uint8_t out[STUN_BYTES_MAX], const uint8_t transaction[STUN_TRANSACTION_BYTES],
                          const char *username, const char *password)
{
    ASSERT(strlen(username) <= STUN_USERNAME_BYTES_MAX);
    size_t at = begin(out, STUN_REQUEST, transaction);
    at = add(out, at, USERNAME, username, strlen(username));
    at = add(out, at, PRIORITY, &(uint32_t){ htonl(PEER_REFLEXIVE_PRIORITY) }, sizeof(uint32_t));
    at = add(out, at, ICE_CONTROLLING, &(uint64_t){ UINT64_MAX }, sizeof(uint64_t));
    at = add(out, at, USE_CANDIDATE, "", 0);
    return end(out, at, password);
}

size_t stun_write_success(uint8_t out[STUN_BYTES_MAX], const struct stun_message *request,
                          const union socket_address *sender, const char *password)
{
    enum { PORT_AT = 2, HOST_AT = 4 };
    size_t at = begin(out, STUN_SUCCESS, request->transaction);
    const uint8_t *host;
    size_t host_length = socket_host(sender, &host);
    uint8_t mapped[HOST_AT + sizeof(struct in6_addr)] = { 0, host_length == sizeof(struct in_addr)
                                                                 ? FAMILY_V4
                                                                 : FAMILY_V6 };
    put_u16(mapped + PORT_AT, ntohs(sender->v4.sin_port) ^ COOKIE >> 16);
    for (size_t i = 0; i < host_length; i++) mapped[HOST_AT + i] = host[i] ^ out[COOKIE_AT + i];
    return end(out, add(out, at, XOR_MAPPED_ADDRESS, mapped, HOST_AT + host_length), password);
}
