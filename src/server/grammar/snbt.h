/* The text form of NBT, as commands write it: {name:"text",levels:[1b,2b]}. */
#pragma once

#include "scanner.h"

#include "shardstone/nbt.h"

struct snbt {
    enum nbt_type type;
    const char *source; /* Where it, or its key, starts in the scanner's text. */
    char *key;          /* For a compound's field. */
    int64_t integer;    /* For whole numbers. true and false are bytes. */
    double real;
    char *text;
    VEC(struct snbt) children; /* For compounds, lists and arrays. A repeated key is kept twice. */
};

/* Free `value` whether or not it succeeds. */
MUST_USE bool snbt_read(struct scanner *in, struct snbt *value);
void snbt_free(struct snbt *value);
/* The compound's last field of that name, or NULL. */
const struct snbt *snbt_field(const struct snbt *compound, const char *key);

static inline bool snbt_is_integer(const struct snbt *value)
{
    return value->type >= NBT_BYTE && value->type <= NBT_LONG;
}
