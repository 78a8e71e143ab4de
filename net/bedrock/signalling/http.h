/* As much of HTTP/1.1 as signalling needs: one request on each connection, and its response. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/reader.h"

enum {
    HTTP_BODY_BYTES_MAX = 64 * 1024,
    HTTP_FRAMING_BYTES_MAX = 8 * 1024, /* The head, and the lines around chunks. */
    HTTP_PATH_BYTES = 256,
    HTTP_HOST_BYTES = 64,
};

enum http_status {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TOO_LARGE = 413,
    HTTP_UNAVAILABLE = 503,
};

enum http_method { HTTP_OTHER, HTTP_GET, HTTP_POST };

enum http_step {
    HTTP_REQUEST_LINE,
    HTTP_HEADER,
    HTTP_CHUNK_SIZE,
    HTTP_CHUNK_END,
    HTTP_TRAILER,
    HTTP_CONTENT,
    HTTP_COMPLETE,
    HTTP_FAILED,
};

/* All zeros is one that has not begun. Free `body`. */
struct http_request {
    enum http_step step;
    enum http_method method;
    char path[HTTP_PATH_BYTES]; /* Without the query. */
    char host[HTTP_HOST_BYTES]; /* Empty when absent or too long. */
    struct buffer body;

    /* With HTTP_FAILED. */
    enum http_status status;
    const char *problem;

    bool chunked, has_length;
    size_t content_left, framing_bytes;
};

/* Returns how many bytes it used. The rest must come again, until the request is complete or has failed. */
size_t http_read(struct http_request *request, struct span bytes);
void http_write_response(struct buffer *out, enum http_status status, const char *type, struct span body);
