/* A request must read alike whether it comes whole or in pieces. */
#include "../../net/bedrock/signalling/http.h"
#include "fuzz.h"

static struct http_request read_in_steps(const char *bytes, size_t length, size_t step)
{
    struct http_request request = { 0 };
    for (size_t used = 0, arrived = 0; arrived < length;) {
        arrived = MIN(arrived + step, length);
        used += http_read(&request, (struct span){ bytes + used, arrived - used });
        ASSERT(used <= arrived &&
               (request.step >= HTTP_COMPLETE || arrived - used <= HTTP_FRAMING_BYTES_MAX));
    }
    ASSERT(request.body.length <= HTTP_BODY_BYTES_MAX &&
           (request.step == HTTP_FAILED) == (request.problem != NULL));
    return request;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    struct http_request whole = read_in_steps((const char *)bytes, length, length);
    struct http_request split = read_in_steps((const char *)bytes, length, 1 + length % 7);
    ASSERT(whole.step == split.step && whole.status == split.status && strcmp(whole.path, split.path) == 0);
    ASSERT(whole.body.length == split.body.length);
    ASSERT(!whole.body.length || memcmp(whole.body.bytes, split.body.bytes, whole.body.length) == 0);
    buffer_free(&whole.body);
    buffer_free(&split.body);
    return 0;
}
