/* The server's only outgoing requests. Redirects are not followed. */
#include "issuer.h"
#include "spans.h"

#include "shardstone/log.h"

#include <curl/curl.h>

enum { REPLY_BYTES_MAX = 256 * 1024, FETCH_SECONDS = 4 };

static size_t collect(char *bytes, size_t size, size_t count, void *context)
{
    struct buffer *reply = context;
    size_t length = size * count;
    if (length > REPLY_BYTES_MAX - reply->length) return 0;
    buffer_append(reply, bytes, length);
    return length;
}

/* Returns what went wrong, or NULL. */
static const char *download(const char *url, struct buffer *reply)
{
    CURL *curl = curl_easy_init();
    if (!curl) return "libcurl did not start";
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Shardstone");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)FETCH_SECONDS);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, reply);
    /* Plain HTTP is for a local issuer, and a proxy from the environment could change its keys. */
    if (strncmp(url, "http:", strlen("http:")) == 0) curl_easy_setopt(curl, CURLOPT_PROXY, "");
    CURLcode result = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    if (result == CURLE_WRITE_ERROR) return "the reply is too large";
    return result == CURLE_OK ? NULL : curl_easy_strerror(result);
}

json_t *fetch_object(const char *url)
{
    struct buffer reply = { 0 };
    const char *problem = download(url, &reply);
    json_t *object = problem ? NULL : span_to_object(span_of_buffer(&reply));
    buffer_free(&reply);
    if (!object)
        log_warning("Cannot fetch %.200s: %s", url, problem ? problem : "the reply is not a JSON object");
    return object;
}
