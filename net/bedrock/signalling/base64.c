#include "base64.h"

#include <ctype.h>
#include <openssl/evp.h>

void base64_encode(struct buffer *out, const void *bytes, size_t length)
{
    uint8_t *text = buffer_reserve(out, (length + 2) / 3 * 4 + 1);
    out->length += (size_t)EVP_EncodeBlock(text, bytes, (int)length);
}

void base64_encode_url(struct buffer *out, const void *bytes, size_t length)
{
    size_t start = out->length;
    base64_encode(out, bytes, length);
    while (out->length > start && out->bytes[out->length - 1] == '=') out->bytes[--out->length] = '\0';
    for (uint8_t *at = out->bytes + start; *at; at++) *at = *at == '+' ? '-' : *at == '/' ? '_' : *at;
}

/* OpenSSL wants whole groups of its own alphabet, and would overlook spaces and misplaced padding. */
static bool normalise(uint8_t *groups, size_t size, struct span digits)
{
    memset(groups + digits.length, 'A', size - digits.length);
    for (size_t i = 0; i < digits.length; i++) {
        uint8_t digit = digits.bytes[i] == '-'   ? '+'
                        : digits.bytes[i] == '_' ? '/'
                                                 : (uint8_t)digits.bytes[i];
        if (!isalnum(digit) && digit != '+' && digit != '/') return false;
        groups[i] = digit;
    }
    return true;
}

bool base64_decode(struct buffer *out, struct span text)
{
    for (int i = 0; i < 2 && text.length && text.bytes[text.length - 1] == '='; i++) text.length--;
    if (text.length % 4 == 1) return false;
    size_t size = (text.length + 3) / 4 * 4;
    uint8_t *groups = mem_alloc(size), *bytes = buffer_reserve(out, size);
    bool sound = normalise(groups, size, text) && (!size || EVP_DecodeBlock(bytes, groups, (int)size) >= 0);
    if (sound) out->length += text.length * 3 / 4;
    mem_free(groups);
    return sound;
}
