/* What differs between versions of Java Edition's protocol, as tables. `make data` generates them, and the
 * version-neutral names in generated/java_ids.h that index them. */
#pragma once

#include "shardstone/base.h"
#include "shardstone/generated/java_ids.h"

/* A packet's fields, without its id, ready to send. */
struct java_payload {
    const uint8_t *bytes;
    size_t length;
};

struct java_registry {
    struct java_payload names_only; /* For a client that has the core pack. */
    struct java_payload with_data;
};

/* The packets of one state and direction. */
struct java_packet_names {
    const int16_t *by_wire_id;
    size_t count;
};

struct java_version {
    int32_t protocol;
    const char *name;            /* "26.1" */
    const char *const *releases; /* Every release with this protocol; each is a core pack's version. */
    size_t release_count;

    /* Wire ids by name; -1 where this version lacks the thing. */
    int16_t clientbound[JAVA_CLIENTBOUND_COUNT];
    int16_t serverbound[JAVA_SERVERBOUND_COUNT];
    int16_t ids[JAVA_ID_COUNT];

    struct java_packet_names clientbound_names[JAVA_STATE_COUNT];
    struct java_packet_names serverbound_names[JAVA_STATE_COUNT];

    const struct java_registry *registries; /* In the order of sending. */
    size_t registry_count;
    struct java_payload tags;
    uint8_t direct_state_bits; /* Width of a block in a section without a palette. */
};

extern const struct java_version java_26_1;

/* The name of a wire id in that state, or -1. */
int java_serverbound_find(const struct java_version *version, enum java_state state, uint32_t wire_id);
int java_clientbound_find(const struct java_version *version, enum java_state state, uint32_t wire_id);
