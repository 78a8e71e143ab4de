/* A gamertag of letters, digits and spaces that fits is kept, with underscores for its spaces. Any other is
 * cut and gets a hash of the whole, after a hyphen that no kept one can have. */
#include "login.h"
#include "spans.h"

enum {
    KEPT_LENGTH_MAX = 15, /* With the mark, as much as Java clients take. */
    HASH_LENGTH = 8,
    STEM_LENGTH_MAX = KEPT_LENGTH_MAX - 1 - HASH_LENGTH,
};

/* In one letter case, since names are compared without it. */
static void write_hash(char *out, struct span gamertag)
{
    static const char digits[] = "abcdefghijklmnopqrstuvwxyz234567";
    uint8_t digest[EVP_MAX_MD_SIZE];
    ASSERT(EVP_Digest(gamertag.bytes, gamertag.length, digest, NULL, EVP_sha256(), NULL));
    *out++ = '-';
    for (size_t i = 0; i < HASH_LENGTH; i++) out[i] = digits[digest[i] % (sizeof digits - 1)];
}

void name_from_gamertag(char name[NAME_BYTES], struct span gamertag)
{
    bool kept = gamertag.length <= KEPT_LENGTH_MAX && span_is_word(gamertag, " ");
    size_t length = 0, length_max = kept ? KEPT_LENGTH_MAX : STEM_LENGTH_MAX;
    memset(name, 0, NAME_BYTES);
    *name++ = BEDROCK_NAME_MARK;
    for (size_t i = 0; i < gamertag.length && length < length_max; i++) {
        char letter = gamertag.bytes[i] == ' ' ? '_' : gamertag.bytes[i];
        if (letter == '_' || isalnum((uint8_t)letter)) name[length++] = letter;
    }
    if (!kept) write_hash(name + length, gamertag);
}
