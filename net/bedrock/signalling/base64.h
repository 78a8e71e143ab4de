/* Base64, in both of its alphabets. */
#pragma once

#include "shardstone/buffer.h"
#include "shardstone/reader.h"

/* These append text, and a NUL outside the buffer's length. The URL form has no padding. */
void base64_encode(struct buffer *out, const void *bytes, size_t length);
void base64_encode_url(struct buffer *out, const void *bytes, size_t length);
/* Appends the bytes. Takes either alphabet, with or without padding. */
MUST_USE bool base64_decode(struct buffer *out, struct span text);
