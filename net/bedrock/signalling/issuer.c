#include "issuer.h"

#include "keys.h"
#include "spans.h"

#include "shardstone/clock.h"
#include "shardstone/log.h"

#include <pthread.h>

enum {
    KEYS_MAX = 64,
    KEY_ID_BYTES = 128,
    REFETCH_SECONDS = 30 * 60,
    /* The wait after a failure doubles from the first to the second. */
    RETRY_SECONDS_MIN = 2,
    RETRY_SECONDS_MAX = 2 * 60,
    /* So that a key which the issuer withdraws does not stay good for ever. */
    STALE_SECONDS = 24 * 60 * 60,
};

struct key_set {
    struct {
        char id[KEY_ID_BYTES];
        EVP_PKEY *key;
    } entries[KEYS_MAX];
    size_t count;
};

struct issuer {
    char *url; /* Without a last slash. */
    json_t *(*fetch)(const char *url);

    pthread_mutex_t lock; /* For the rest. It is held through a fetch, so that there is one at a time. */
    struct key_set keys;
    int64_t stale_ns, next_fetch_ns;
    int retry_seconds; /* 0 unless the last fetch failed. */
};

static struct span without_slash(struct span url)
{
    if (url.length && url.bytes[url.length - 1] == '/') url.length--;
    return url;
}

struct issuer *issuer_create(const char *url, json_t *(*fetch)(const char *url))
{
    struct issuer *issuer = mem_zeroed(1, sizeof *issuer);
    issuer->url = mem_string(url, without_slash(span_of_text(url)).length);
    issuer->fetch = fetch;
    pthread_mutex_init(&issuer->lock, NULL);
    return issuer;
}

static void clear_keys(struct key_set *keys)
{
    while (keys->count) EVP_PKEY_free(keys->entries[--keys->count].key);
}

void issuer_free(struct issuer *issuer)
{
    clear_keys(&issuer->keys);
    pthread_mutex_destroy(&issuer->lock);
    mem_free(issuer->url);
    mem_free(issuer);
}

bool issuer_is(const struct issuer *issuer, struct span name)
{
    return span_equals(without_slash(name), issuer->url);
}

/* Takes the reference to `document`, which may be NULL. The old keys stay unless it has a usable one. */
static bool adopt_keys(struct issuer *issuer, json_t *document)
{
    struct key_set keys = { 0 };
    const json_t *list = json_object_get(document, "keys");
    for (size_t i = 0; i < json_array_size(list) && keys.count < KEYS_MAX; i++) {
        const json_t *jwk = json_array_get(list, i);
        struct span id = span_of_member(jwk, "kid"), use = span_of_member(jwk, "use");
        if (!id.length || (use.length && !span_equals(use, "sig"))) continue;
        if (!span_copy(id, keys.entries[keys.count].id, KEY_ID_BYTES)) continue;
        keys.entries[keys.count].key = key_from_rsa_jwk(jwk);
        keys.count += keys.entries[keys.count].key != NULL;
    }
    json_decref(document);
    if (!keys.count) return false;
    clear_keys(&issuer->keys);
    issuer->keys = keys;
    return true;
}

static json_t *fetch_well_known(const struct issuer *issuer, const char *name)
{
    struct buffer url = { 0 };
    buffer_printf(&url, "%s/.well-known/%s", issuer->url, name);
    json_t *document = issuer->fetch((const char *)url.bytes);
    buffer_free(&url);
    return document;
}

/* Keys come over TLS, or from below the URL that the operator chose. */
static bool may_hold_keys(const struct issuer *issuer, struct span url)
{
    return span_skip(&url, "https://") || (span_skip(&url, issuer->url) && span_skip(&url, "/"));
}

static bool fetch_keys(struct issuer *issuer)
{
    json_t *discovery = fetch_well_known(issuer, "openid-configuration");
    struct span url = span_of_member(discovery, "jwks_uri");
    bool fetched = may_hold_keys(issuer, url) && adopt_keys(issuer, issuer->fetch(url.bytes));
    json_decref(discovery);
    return fetched || adopt_keys(issuer, fetch_well_known(issuer, "keys"));
}

static void refresh(struct issuer *issuer, int64_t now_ns)
{
    int64_t began_ns = clock_now_ns();
    bool fetched = fetch_keys(issuer);
    now_ns += clock_now_ns() - began_ns; /* Or each login that waited for a timeout would start another. */
    if (fetched) {
        issuer->retry_seconds = 0;
        issuer->stale_ns = now_ns + STALE_SECONDS * NS_PER_SECOND;
    } else {
        issuer->retry_seconds = CLAMP(issuer->retry_seconds * 2, RETRY_SECONDS_MIN, RETRY_SECONDS_MAX);
        log_warning("--bedrock-issuer %s gave no keys; a login may try again in %d s", issuer->url,
                    issuer->retry_seconds);
    }
    issuer->next_fetch_ns = now_ns + (fetched ? REFETCH_SECONDS : issuer->retry_seconds) * NS_PER_SECOND;
}

static EVP_PKEY *look_up(const struct key_set *keys, const char *id)
{
    for (size_t i = 0; i < keys->count; i++)
        if (strcmp(keys->entries[i].id, id) == 0) return keys->entries[i].key;
    return NULL;
}

EVP_PKEY *issuer_find_key(struct issuer *issuer, const char *key_id, int64_t now_ns, bool *unreachable)
{
    pthread_mutex_lock(&issuer->lock);
    bool wanted = !look_up(&issuer->keys, key_id) || now_ns >= issuer->stale_ns;
    if (wanted && now_ns >= issuer->next_fetch_ns) refresh(issuer, now_ns);
    EVP_PKEY *key = look_up(&issuer->keys, key_id);
    if (key) EVP_PKEY_up_ref(key);
    *unreachable = issuer->retry_seconds > 0;
    pthread_mutex_unlock(&issuer->lock);
    return key;
}
