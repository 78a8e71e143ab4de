#include "dtls.h"

#include "shardstone/clock.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/kdf.h>
#include <openssl/ssl.h>

enum {
    MTU = 1200,
    CERTIFICATE_BYTES_MAX = 16 * 1024,
    CERTIFICATE_SECONDS = 365 * 24 * 60 * 60,
    FIRST_TIMEOUT_US = 200 * 1000,
    LAST_TIMEOUT_US = 2 * 1000 * 1000,
};

/* Both protect records as record.h does. */
#define CIPHERS "ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES128-GCM-SHA256"
/* Never used, but some WebRTC stacks refuse a handshake that agrees on none. */
#define SRTP_PROFILES "SRTP_AEAD_AES_128_GCM:SRTP_AES128_CM_SHA1_80"

struct dtls_identity {
    SSL_CTX *context;
    BIO_METHOD *method;
    uint8_t fingerprint[FINGERPRINT_BYTES];
};

struct dtls {
    SSL *ssl;
    enum dtls_state state;
    const char *failure;
    uint8_t peer_fingerprint[FINGERPRINT_BYTES];
    uint64_t last_number; /* Of the records sent. */
    /* During a step. */
    struct span arrived;
    struct buffer *flight;
};

static int bio_write(BIO *bio, const char *bytes, int length)
{
    struct dtls *dtls = BIO_get_data(bio);
    flight_add(dtls->flight, bytes, (size_t)length);
    struct record_cursor cursor = { dtls->flight->bytes + dtls->flight->length - length, (size_t)length };
    for (struct record record; record_split(&cursor, &record);)
        dtls->last_number = MAX(dtls->last_number, record.number);
    return length;
}

static int bio_read(BIO *bio, char *out, int size)
{
    struct dtls *dtls = BIO_get_data(bio);
    size_t length = MIN(dtls->arrived.length, (size_t)size);
    BIO_clear_retry_flags(bio);
    if (length == 0) {
        BIO_set_retry_read(bio);
        return -1;
    }
    memcpy(out, dtls->arrived.bytes, length);
    dtls->arrived.length = 0;
    return (int)length;
}

static long bio_control(BIO *bio, int command, long number, void *pointer)
{
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static int verify(X509_STORE_CTX *store, void *unused)
{
    (void)unused;
    struct dtls *dtls =
        SSL_get_app_data(X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx()));
    uint8_t fingerprint[FINGERPRINT_BYTES];
    if (X509_digest(X509_STORE_CTX_get0_cert(store), EVP_sha256(), fingerprint, NULL) &&
        memcmp(fingerprint, dtls->peer_fingerprint, sizeof fingerprint) == 0)
        return 1;
    dtls->failure = "its certificate does not have the fingerprint that it announced";
    X509_STORE_CTX_set_error(store, X509_V_ERR_CERT_REJECTED);
    return 0;
}

static unsigned next_timeout_us(SSL *ssl, unsigned last_us)
{
    (void)ssl;
    return CLAMP(2 * last_us, FIRST_TIMEOUT_US, LAST_TIMEOUT_US);
}

static void certify(struct dtls_identity *identity)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    ASSERT(key && certificate);
    X509_NAME *name = X509_get_subject_name(certificate);
    ASSERT(X509_set_version(certificate, X509_VERSION_3) &&
           ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
           X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"WebRTC", -1, -1, 0) &&
           X509_set_issuer_name(certificate, name) &&
           X509_gmtime_adj(X509_getm_notBefore(certificate), -CERTIFICATE_SECONDS) &&
           X509_gmtime_adj(X509_getm_notAfter(certificate), CERTIFICATE_SECONDS) &&
           X509_set_pubkey(certificate, key) && X509_sign(certificate, key, EVP_sha256()));
    ASSERT(X509_digest(certificate, EVP_sha256(), identity->fingerprint, NULL) &&
           SSL_CTX_use_certificate(identity->context, certificate) &&
           SSL_CTX_use_PrivateKey(identity->context, key));
    X509_free(certificate);
    EVP_PKEY_free(key);
}

static SSL_CTX *create_context(void)
{
    SSL_CTX *context = SSL_CTX_new(DTLS_method());
    ASSERT(context && SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) &&
           SSL_CTX_set_max_proto_version(context, DTLS1_2_VERSION) &&
           SSL_CTX_set_cipher_list(context, CIPHERS) &&
           SSL_CTX_set_tlsext_use_srtp(context, SRTP_PROFILES) == 0);
    SSL_CTX_set_options(context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(context, SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_max_cert_list(context, CERTIFICATE_BYTES_MAX);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, NULL);
    SSL_CTX_set_cert_verify_callback(context, verify, NULL);
    return context;
}

struct dtls_identity *dtls_identity_create(void)
{
    struct dtls_identity *identity = mem_alloc(sizeof *identity);
    identity->context = create_context();
    certify(identity);
    BIO_METHOD *method = identity->method = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "datagrams");
    ASSERT(method && BIO_meth_set_write(method, bio_write) && BIO_meth_set_read(method, bio_read) &&
           BIO_meth_set_ctrl(method, bio_control));
    return identity;
}

void dtls_identity_free(struct dtls_identity *identity)
{
    SSL_CTX_free(identity->context);
    BIO_meth_free(identity->method);
    mem_free(identity);
}

const uint8_t *dtls_identity_fingerprint(const struct dtls_identity *identity)
{
    return identity->fingerprint;
}

struct dtls *dtls_create(const struct dtls_identity *identity, enum dtls_role role,
                         const uint8_t peer_fingerprint[FINGERPRINT_BYTES])
{
    struct dtls *dtls = mem_zeroed(1, sizeof *dtls);
    memcpy(dtls->peer_fingerprint, peer_fingerprint, FINGERPRINT_BYTES);
    SSL *ssl = dtls->ssl = SSL_new(identity->context);
    BIO *bio = BIO_new(identity->method);
    ASSERT(ssl && bio && SSL_set_app_data(ssl, dtls));
    BIO_set_data(bio, dtls);
    SSL_set_bio(ssl, bio, bio);
    SSL_set_mtu(ssl, MTU);
    DTLS_set_timer_cb(ssl, next_timeout_us);
    (role == DTLS_ACTIVE ? SSL_set_connect_state : SSL_set_accept_state)(ssl);
    return dtls;
}

void dtls_free(struct dtls *dtls)
{
    if (dtls) SSL_free(dtls->ssl);
    mem_free(dtls);
}

/* OpenSSL retransmits by itself when it tries to read after its timer has run out. */
enum dtls_state dtls_step(struct dtls *dtls, const void *datagram, size_t length, struct buffer *flight)
{
    if (dtls->state != DTLS_SHAKING) return dtls->state;
    dtls->arrived = (struct span){ datagram, length };
    dtls->flight = flight;
    ERR_clear_error();
    int result = SSL_do_handshake(dtls->ssl);
    if (result == 1) {
        dtls->state = DTLS_AGREED;
    } else if (SSL_get_error(dtls->ssl, result) != SSL_ERROR_WANT_READ) {
        dtls->state = DTLS_FAILED;
        if (!dtls->failure) dtls->failure = ERR_reason_error_string(ERR_peek_error());
    }
    ERR_clear_error();
    return dtls->state;
}

int64_t dtls_wait_ns(struct dtls *dtls)
{
    struct timeval left = { .tv_usec = LAST_TIMEOUT_US };
    DTLSv1_get_timeout(dtls->ssl, &left);
    return left.tv_sec * NS_PER_SECOND + left.tv_usec * 1000;
}

const char *dtls_failure(const struct dtls *dtls)
{
    return dtls->failure ? dtls->failure : "it was broken off";
}

/* RFC 5246, section 6.3. */
static void expand_keys(const SSL *ssl, void *block, size_t size)
{
    static const char label[] = "key expansion";
    uint8_t secret[SSL_MAX_MASTER_KEY_LENGTH], seed[sizeof label - 1 + 2 * SSL3_RANDOM_SIZE];
    size_t secret_length = SSL_SESSION_get_master_key(SSL_get_session(ssl), secret, sizeof secret);
    uint8_t *randoms = mempcpy(seed, label, sizeof label - 1);
    SSL_get_server_random(ssl, randoms, SSL3_RANDOM_SIZE);
    SSL_get_client_random(ssl, randoms + SSL3_RANDOM_SIZE, SSL3_RANDOM_SIZE);
    OSSL_PARAM parameters[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, SN_sha256, 0),
        OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_SECRET, secret, secret_length),
        OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_SEED, seed, sizeof seed),
        OSSL_PARAM_construct_end(),
    };
    EVP_KDF *function = EVP_KDF_fetch(NULL, OSSL_KDF_NAME_TLS1_PRF, NULL);
    EVP_KDF_CTX *context = EVP_KDF_CTX_new(function);
    ASSERT(context && EVP_KDF_derive(context, block, size, parameters) > 0);
    EVP_KDF_CTX_free(context);
    EVP_KDF_free(function);
    OPENSSL_cleanse(secret, sizeof secret);
}

void dtls_export(struct dtls *dtls, struct records *records)
{
    ASSERT(dtls->state == DTLS_AGREED && dtls->last_number);
    /* By enum dtls_role. */
    struct {
        uint8_t keys[2][RECORD_KEY_BYTES], salts[2][RECORD_SALT_BYTES];
    } block;
    struct record_key keys[2];
    expand_keys(dtls->ssl, &block, sizeof block);
    for (size_t role = 0; role < ARRAY_LENGTH(keys); role++) {
        memcpy(keys[role].key, block.keys[role], RECORD_KEY_BYTES);
        memcpy(keys[role].salt, block.salts[role], RECORD_SALT_BYTES);
    }
    bool passive = SSL_is_server(dtls->ssl);
    records_init(records, &keys[passive], &keys[!passive], dtls->last_number);
    dtls->last_number = 0; /* A second set of records would repeat the nonces. */
    OPENSSL_cleanse(&block, sizeof block);
    OPENSSL_cleanse(keys, sizeof keys);
}
