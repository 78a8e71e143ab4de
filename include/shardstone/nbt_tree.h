/* A small NBT value in memory, read from binary tags or from their text form. */
#pragma once

#include "shardstone/nbt.h"

struct nbt_tree {
    enum nbt_type type;
    const char *source; /* In the text form: where it, or its key, starts. */
    char *key;          /* For a compound's field. */
    int64_t integer;    /* For whole numbers. true and false are bytes. */
    double real;
    char *text;
    /* For compounds, lists and arrays. A list may mix types, and a repeated key is kept twice. */
    VEC(struct nbt_tree) children;
};

/* Reads a type and its payload. False when they are malformed, which fails the reader, or nested too deeply,
 * which does not. Any byte may become a node, so bound the input. Free `tree` either way. */
MUST_USE bool nbt_tree_read(struct reader *in, struct nbt_tree *tree);
/* Appends the type and payload. Values that the game holds equal give the same bytes. */
void nbt_tree_write(struct buffer *out, const struct nbt_tree *tree);
void nbt_tree_free(struct nbt_tree *tree);
/* The compound's last field of that name, or NULL. */
const struct nbt_tree *nbt_tree_field(const struct nbt_tree *compound, const char *key);

static inline bool nbt_tree_is_integer(const struct nbt_tree *tree)
{
    return tree->type >= NBT_BYTE && tree->type <= NBT_LONG;
}
