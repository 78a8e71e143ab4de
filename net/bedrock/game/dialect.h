/* One version of Bedrock Edition's protocol as a dialect of the realm. */
#pragma once

#include "wire.h"

/* Constant once made. */
struct bedrock_dialect {
    struct dialect dialect;
    const struct bedrock_version *version;
    bool client_breaks_blocks;
    struct buffer registries; /* What follows StartGame is the same for everyone, so it is compressed once. */
};

struct bedrock_dialect bedrock_dialect_make(unsigned index, const struct bedrock_version *version,
                                            bool client_breaks_blocks);
void bedrock_dialect_free(struct bedrock_dialect *dialect);
