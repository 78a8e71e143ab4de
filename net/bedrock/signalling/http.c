#include "http.h"

#include "spans.h"

static enum http_step fail(struct http_request *request, enum http_status status, const char *problem)
{
    request->status = status;
    request->problem = problem;
    return HTTP_FAILED;
}

static enum http_step fail_as_malformed(struct http_request *request)
{
    return fail(request, HTTP_BAD_REQUEST, "The HTTP request is malformed");
}

static enum http_step fail_as_too_large(struct http_request *request)
{
    return fail(request, HTTP_TOO_LARGE, "The HTTP request is too large");
}

static enum http_step read_request_line(struct http_request *request, struct span line)
{
    struct span method = span_cut(&line, ' '), target = span_cut(&line, ' ');
    if (!span_equals(line, "HTTP/1.1") && !span_equals(line, "HTTP/1.0")) return fail_as_malformed(request);
    if (!span_copy(span_cut(&target, '?'), request->path, sizeof request->path))
        return fail_as_too_large(request);
    request->method = span_equals(method, "GET")    ? HTTP_GET
                      : span_equals(method, "POST") ? HTTP_POST
                                                    : HTTP_OTHER;
    return HTTP_HEADER;
}

static enum http_step begin_content(struct http_request *request)
{
    return request->content_left > HTTP_BODY_BYTES_MAX - request->body.length ? fail_as_too_large(request)
                                                                              : HTTP_CONTENT;
}

static enum http_step end_head(struct http_request *request)
{
    if (request->chunked && request->has_length) return fail_as_malformed(request);
    if (request->chunked) return HTTP_CHUNK_SIZE;
    return request->content_left ? begin_content(request) : HTTP_COMPLETE;
}

static enum http_step read_header(struct http_request *request, struct span line)
{
    if (!line.length) return end_head(request);
    struct span value = line, name = span_cut(&value, ':');
    if (name.length == line.length || !span_is_word(name, "!#$%&'*+-.^_`|~"))
        return fail_as_malformed(request);
    value = span_trim(value);
    if (span_equals_caseless(name, "Content-Length")) {
        uint32_t length;
        if (request->has_length || !span_to_number(value, 10, &length)) return fail_as_malformed(request);
        request->has_length = true;
        request->content_left = length;
    } else if (span_equals_caseless(name, "Transfer-Encoding")) {
        if (request->chunked || !span_equals_caseless(value, "chunked")) return fail_as_malformed(request);
        request->chunked = true;
    } else if (span_equals_caseless(name, "Host")) {
        span_copy(value, request->host, sizeof request->host);
    }
    return HTTP_HEADER;
}

static enum http_step read_chunk_size(struct http_request *request, struct span line)
{
    uint32_t size;
    if (!span_to_number(span_trim(span_cut(&line, ';')), 16, &size)) return fail_as_malformed(request);
    request->content_left = size;
    return size ? begin_content(request) : HTTP_TRAILER;
}

static enum http_step read_line(struct http_request *request, struct span line)
{
    if (line.length && line.bytes[line.length - 1] == '\r') line.length--;
    if (memchr(line.bytes, '\0', line.length) || memchr(line.bytes, '\r', line.length))
        return fail_as_malformed(request);
    switch (request->step) {
    case HTTP_REQUEST_LINE: return read_request_line(request, line);
    case HTTP_HEADER: return read_header(request, line);
    case HTTP_CHUNK_SIZE: return read_chunk_size(request, line);
    case HTTP_CHUNK_END: return line.length ? fail_as_malformed(request) : HTTP_CHUNK_SIZE;
    default: return line.length ? HTTP_TRAILER : HTTP_COMPLETE;
    }
}

static size_t take_line(struct http_request *request, struct span bytes)
{
    size_t room = HTTP_FRAMING_BYTES_MAX - request->framing_bytes;
    const char *end = memchr(bytes.bytes, '\n', MIN(bytes.length, room));
    if (request->step == HTTP_REQUEST_LINE && !isupper((uint8_t)*bytes.bytes)) {
        request->step = fail_as_malformed(request); /* Another protocol, whose line may never end. */
    } else if (end) {
        size_t length = (size_t)(end - bytes.bytes);
        request->framing_bytes += length + 1;
        request->step = read_line(request, (struct span){ bytes.bytes, length });
        return length + 1;
    } else if (bytes.length > room) {
        request->step = fail_as_too_large(request);
    }
    return 0;
}

static size_t take_content(struct http_request *request, struct span bytes)
{
    size_t length = MIN(bytes.length, request->content_left);
    buffer_append(&request->body, bytes.bytes, length);
    request->content_left -= length;
    if (!request->content_left) request->step = request->chunked ? HTTP_CHUNK_END : HTTP_COMPLETE;
    return length;
}

size_t http_read(struct http_request *request, struct span bytes)
{
    size_t used = 0;
    while (used < bytes.length && request->step < HTTP_COMPLETE) {
        struct span rest = { bytes.bytes + used, bytes.length - used };
        size_t taken = request->step == HTTP_CONTENT ? take_content(request, rest) : take_line(request, rest);
        if (!taken) break;
        used += taken;
    }
    return used;
}

static const char *phrase_of(enum http_status status)
{
    switch (status) {
    case HTTP_OK: return "OK";
    case HTTP_BAD_REQUEST: return "Bad Request";
    case HTTP_UNAUTHORIZED: return "Unauthorized";
    case HTTP_FORBIDDEN: return "Forbidden";
    case HTTP_NOT_FOUND: return "Not Found";
    case HTTP_TOO_LARGE: return "Content Too Large";
    case HTTP_UNAVAILABLE: return "Service Unavailable";
    }
    return "";
}

void http_write_response(struct buffer *out, enum http_status status, const char *type, struct span body)
{
    buffer_printf(out,
                  "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n",
                  status, phrase_of(status), type, body.length);
    buffer_append(out, body.bytes, body.length);
}
