/* What the server knows of keys: its own, and the issuer's. */
#pragma once

#include "signalling.h"

/* Appends the value of the answer's a=identity. Any thread but a net thread, since it may have to sign. */
void authority_write_identity(struct authority *authority, struct buffer *out,
                              const uint8_t fingerprint[FINGERPRINT_BYTES]);
