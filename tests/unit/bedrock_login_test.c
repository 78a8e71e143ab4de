#include "../../net/bedrock/signalling/base64.h"
#include "../../net/bedrock/signalling/jwt.h"
#include "../../net/bedrock/signalling/login.h"

#include "shardstone/clock.h"

#include <criterion/criterion.h>
#include <openssl/core_names.h>

#define ISSUER "http://issuer.invalid"
#define AUDIENCE "api://auth-minecraft-services/multiplayer"
#define MINUTE_NS (60 * NS_PER_SECOND)

static EVP_PKEY *client_key, *issuer_key;
static struct issuer *issuer;
static struct login_verdict verdict;

/* What the issuer serves. No request leaves the process. */
static struct {
    const char *keys_url, *advertised_url, *key_id;
    unsigned key_requests;
} service = { ISSUER "/keys", ISSUER "/keys", "first", 0 };

static json_t *serve_keys(void)
{
    BIGNUM *modulus = NULL;
    uint8_t bytes[256];
    cr_assert(EVP_PKEY_get_bn_param(issuer_key, OSSL_PKEY_PARAM_RSA_N, &modulus));
    struct buffer text = { 0 };
    base64_encode_url(&text, bytes, (size_t)BN_bn2bin(modulus, bytes));
    json_t *keys = json_pack("{s[i {ss ss ss ss}]}", "keys", 7, "kty", "RSA", "kid", service.key_id, "n",
                             text.bytes, "e", "AQAB");
    buffer_free(&text);
    BN_free(modulus);
    return keys;
}

static json_t *serve(const char *url)
{
    if (strcmp(url, ISSUER "/.well-known/openid-configuration") == 0)
        return json_pack("{ss}", "jwks_uri", service.advertised_url);
    service.key_requests++;
    return strcmp(url, service.keys_url) == 0 ? serve_keys() : NULL;
}

static void go_online(void)
{
    issuer_key = EVP_PKEY_Q_keygen(NULL, NULL, "RSA", (size_t)2048);
    issuer = issuer_create(ISSUER "/", serve);
}

static void set_up(void)
{
    client_key = key_generate();
}

static void clean_up(void)
{
    if (issuer) issuer_free(issuer);
    EVP_PKEY_free(client_key);
    EVP_PKEY_free(issuer_key);
    mem_free(verdict.profile.skin);
}

TestSuite(bedrock_login, .init = set_up, .fini = clean_up);

/* Returns the refusal, or "admitted". It frees `identity`. */
static const char *present(struct buffer *identity, EVP_PKEY *data_signer, EVP_PKEY *peer)
{
    struct buffer data = { 0 };
    uint8_t digest[KEY_DIGEST_BYTES];
    jwt_sign(&data, json_object(), data_signer, NULL);
    key_digest_of(peer, digest);
    login_check(issuer, span_of_buffer(identity), span_of_buffer(&data), digest, &verdict);
    buffer_free(&data);
    buffer_free(identity);
    return verdict.refusal ? verdict.refusal : "admitted";
}

/* With sound claims, but for `changes`, where null removes one. */
static const char *log_in(EVP_PKEY *signer, const char *changes)
{
    json_t *claims =
        json_pack("{so ss ss ss ss sI}", "cpk", key_to_string(client_key), "xname", "Ann Lee", "xid", "2535",
                  "iss", ISSUER "/", "aud", AUDIENCE, "exp", (json_int_t)time(NULL) + 600);
    json_t *changed = span_to_object(span_of_text(changes));
    cr_assert(changed);
    for (void *at = json_object_iter(changed); at; at = json_object_iter_next(changed, at)) {
        json_object_set(claims, json_object_iter_key(at), json_object_iter_value(at));
        if (json_is_null(json_object_iter_value(at))) json_object_del(claims, json_object_iter_key(at));
    }
    json_decref(changed);
    struct buffer token = { 0 }, identity = { 0 };
    jwt_sign(&token, claims, signer, "first");
    json_append_compact(&identity, json_pack("{ss}", "Token", token.bytes));
    buffer_free(&token);
    return present(&identity, client_key, client_key);
}

static void assert_says(const char *outcome, const char *part)
{
    cr_assert(strstr(outcome, part), "\"%s\" lacks \"%s\"", outcome, part);
}

Test(bedrock_login, offline_identity_comes_from_the_name_alone)
{
    assert_says(log_in(client_key, "{}"), "admitted");
    cr_assert_str_eq(verdict.profile.name, ".Ann_Lee");
    struct profile first = verdict.profile;
    assert_says(log_in(client_key, "{\"xid\":\"1\",\"leguuid\":\"00000000-0000-3000-8000-000000000001\"}"),
                "admitted");
    cr_assert_arr_eq(verdict.profile.uuid, first.uuid, UUID_BYTES);
    assert_says(log_in(client_key, "{\"xname\":\"Bob\"}"), "admitted");
    cr_assert_arr_neq(verdict.profile.uuid, first.uuid, UUID_BYTES);
}

Test(bedrock_login, one_key_must_sign_the_offer_the_token_and_the_data)
{
    EVP_PKEY *other = key_generate();
    struct buffer identity = { 0 };
    login_write_self_signed(&identity, client_key, "Ann");
    assert_says(present(&identity, client_key, client_key), "admitted");
    login_write_self_signed(&identity, client_key, "Ann");
    assert_says(present(&identity, client_key, other), "another connection");
    login_write_self_signed(&identity, client_key, "Ann");
    assert_says(present(&identity, other, client_key), "client data");
    assert_says(log_in(other, "{}"), "signature");
    assert_says(present(&identity, client_key, client_key), "malformed");
    EVP_PKEY_free(other);
}

Test(bedrock_login, online_checks_every_claim)
{
    static const char *const cases[][2] = {
        { "{\"aud\":[1,\"" AUDIENCE "\"]}", "admitted" },
        { "{\"aud\":\"api://other\"}", "not meant" },
        { "{\"aud\":null}", "not meant" },
        { "{\"iss\":\"" ISSUER ".other/\"}", "issuer" },
        { "{\"exp\":1}", "expired" },
        { "{\"exp\":null}", "expired" },
        { "{\"nbf\":1e12}", "not valid yet" },
        { "{\"xid\":\"\"}", "sign in" },
        { "{\"xname\":7}", "no name" },
        { "{\"cpk\":\"AAAA\"}", "no valid key" },
    };
    go_online();
    assert_says(log_in(client_key, "{}"), "sign in");
    cr_assert_eq(service.key_requests, 0);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        assert_says(log_in(issuer_key, cases[i][0]), cases[i][1]);
    EVP_PKEY *forger = EVP_PKEY_Q_keygen(NULL, NULL, "RSA", (size_t)2048);
    assert_says(log_in(forger, "{}"), "signature");
    EVP_PKEY_free(forger);
    cr_assert_eq(service.key_requests, 1);
}

Test(bedrock_login, an_issued_token_gives_no_account_offline)
{
    go_online();
    assert_says(log_in(issuer_key, "{}"), "admitted");
    struct profile online = verdict.profile;
    issuer_free(issuer);
    issuer = NULL;
    assert_says(log_in(issuer_key, "{}"), "admitted");
    cr_assert_arr_neq(verdict.profile.uuid, online.uuid, UUID_BYTES);
}

static bool finds(const char *key_id, int64_t minute)
{
    bool unreachable;
    EVP_PKEY *key = issuer_find_key(issuer, key_id, minute * MINUTE_NS, &unreachable);
    bool found = key != NULL;
    EVP_PKEY_free(key);
    return found;
}

Test(bedrock_login, keys_are_fetched_again_at_most_half_hourly)
{
    go_online();
    cr_assert(finds("first", 0));
    service.key_id = "second";
    cr_assert_not(finds("second", 29));
    cr_assert(finds("first", 40));
    cr_assert_eq(service.key_requests, 1);
    cr_assert(finds("second", 40));
    cr_assert_not(finds("first", 41));
    service.key_id = "third";
    cr_assert_not(finds("second", 25 * 60), "a withdrawn key outlived a day");
}

Test(bedrock_login, a_failed_fetch_keeps_the_keys_and_is_soon_retried)
{
    go_online();
    cr_assert(finds("first", 0));
    service.keys_url = "nowhere";
    service.key_id = "second";
    cr_assert_not(finds("second", 40));
    service.keys_url = ISSUER "/.well-known/keys";
    cr_assert_not(finds("second", 40));
    cr_assert(finds("first", 40));
    cr_assert(finds("second", 41));
}

Test(bedrock_login, discovery_cannot_lead_to_plain_http_elsewhere)
{
    go_online();
    service.keys_url = service.advertised_url = ISSUER ".other/keys";
    assert_says(log_in(issuer_key, "{}"), "cannot reach");
}

Test(bedrock_login, different_gamertags_get_different_safe_names)
{
    static const char *const gamertags[] = {
        "Ann Lee", "Ann_Lee", "Ann-Lee", "AnnLee",          "Ann§Lee",          "Ann\nLee",
        "名前",    "名",      "@a",      "Fifteen letters", "Fifteen letters1", "Fifteen letters2"
    };
    char names[ARRAY_LENGTH(gamertags) + 1][NAME_BYTES];
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        /* The last one poses as a name that has a hash. */
        name_from_gamertag(names[i], span_of_text(i < ARRAY_LENGTH(gamertags) ? gamertags[i] : names[1] + 1));
        cr_assert(names[i][0] == '.' && strlen(names[i]) <= 16 &&
                      span_is_word(span_of_text(names[i] + 1), "_-"),
                  "%s", names[i]);
        for (size_t j = 0; j < i; j++) cr_assert_neq(strcasecmp(names[i], names[j]), 0, "%s", names[i]);
    }
    cr_assert_str_eq(names[9], ".Fifteen_letters");
}

/* Each pixel's red and green are its coordinates. */
static bool wear(int width, int height, int rows, bool persona)
{
    struct buffer pixels = { 0 }, text = { 0 };
    for (int i = 0; i < width * rows; i++)
        buffer_append(&pixels, (uint8_t[]){ i % width, i / width, 0, 255 }, 4);
    base64_encode(&text, pixels.bytes, pixels.length);
    json_t *data = json_pack("{si si ss sb ss}", "SkinImageWidth", width, "SkinImageHeight", height,
                             "SkinData", text.bytes, "PersonaSkin", persona, "ArmSize", "slim");
    mem_free(verdict.profile.skin);
    bool sound = skin_from_client_data(data, &verdict.profile.skin);
    json_decref(data);
    buffer_free(&pixels);
    buffer_free(&text);
    return sound;
}

static bool shows(int x, int y, int source_x, int source_y)
{
    const uint8_t *pixel = verdict.profile.skin->pixels + (y * SKIN_SIDE + x) * 4;
    return pixel[0] == source_x && pixel[1] == source_y && pixel[3] == 255;
}

Test(bedrock_login, classic_skins_become_64_by_64)
{
    cr_assert(wear(64, 64, 64, false) && shows(63, 62, 63, 62) && verdict.profile.skin->slim);
    cr_assert(wear(128, 128, 128, false) && shows(63, 62, 126, 124));
    cr_assert(wear(64, 32, 32, false) && shows(63, 31, 63, 31));
    cr_assert(shows(20, 52, 7, 20), "the left leg's front");
    cr_assert(shows(16, 52, 11, 20), "its inner side");
    cr_assert(shows(44, 63, 55, 31), "the left arm's back");
    cr_assert(shows(36, 48, 47, 16), "its top");
}

Test(bedrock_login, other_skins_give_the_default_unless_their_size_is_false)
{
    cr_assert(wear(256, 256, 256, false) && !verdict.profile.skin);
    cr_assert(wear(64, 64, 64, true) && !verdict.profile.skin);
    cr_assert_not(wear(64, 64, 63, false));
    cr_assert_not(wear(64, 32, 64, true));
    cr_assert_not(wear(-64, -64, -64, false));
}
