/* SCTP's wire format (RFC 9260): a common header, then chunks padded to four bytes. */
#pragma once

#include "channel.h"
#include "shardstone/buffer.h"
#include "shardstone/reader.h"

enum {
    SCTP_PORT = 5000,
    SCTP_TAG_OFFSET = 4,
    SCTP_CHECKSUM_OFFSET = 8,
    SCTP_HEADER_BYTES = 12,
    SCTP_CHUNK_HEADER_BYTES = 4,
    SCTP_DATA_HEADER_BYTES = 16,
    SCTP_SACK_HEADER_BYTES = 16,
    SCTP_CHUNK_BYTES_MAX = CHANNEL_PACKET_BYTES - SCTP_HEADER_BYTES,
};

enum sctp_chunk_type {
    SCTP_DATA = 0,
    SCTP_INIT = 1,
    SCTP_INIT_ACK = 2,
    SCTP_SACK = 3,
    SCTP_HEARTBEAT = 4,
    SCTP_HEARTBEAT_ACK = 5,
    SCTP_ABORT = 6,
    SCTP_SHUTDOWN = 7,
    SCTP_SHUTDOWN_ACK = 8,
    SCTP_ERROR = 9,
    SCTP_COOKIE_ECHO = 10,
    SCTP_COOKIE_ACK = 11,
    SCTP_SHUTDOWN_COMPLETE = 14,
    SCTP_RECONFIG = 130,
    SCTP_FORWARD_TSN = 192,
};

/* The top bits of a type say what to do when it is unknown. */
enum { SCTP_UNKNOWN_REPORT = 0x40, SCTP_UNKNOWN_SKIP = 0x80 };
enum { SCTP_DATA_LAST = 1, SCTP_DATA_FIRST = 2, SCTP_DATA_ACK_NOW = 8 };
enum { SCTP_TAG_REFLECTED = 1 };
enum { SCTP_CAUSE_UNKNOWN_CHUNK = 6, SCTP_CAUSE_USER_ABORT = 12, SCTP_CAUSE_VIOLATION = 13 };

enum sctp_parameter {
    SCTP_PARAMETER_COOKIE = 7,
    SCTP_PARAMETER_RESET_OUTGOING = 13,
    SCTP_PARAMETER_RESET_RESPONSE = 16,
    SCTP_PARAMETER_EXTENSIONS = 0x8008,
    SCTP_PARAMETER_FORWARD_TSN = 0xc000,
};

/* Chunks, parameters and error causes share this shape. A chunk's kind is its type and then its flags. */
struct sctp_item {
    uint16_t kind;
    struct reader value;
};

/* Gathers chunks, and transmits whenever the next would not fit. */
struct sctp_writer {
    const struct channel_config *config;
    uint16_t port, peer_port;
    uint32_t tag;
    size_t length; /* Of the chunks. */
    uint8_t *packet;
    bool has_data;
};

static inline uint16_t sctp_kind(enum sctp_chunk_type type, uint8_t flags)
{
    return (uint16_t)(type << 8 | flags);
}

static inline size_t sctp_padded(size_t length)
{
    return (length + 3) & ~(size_t)3;
}

/* Sequence numbers wrap. */
static inline bool sctp_after(uint32_t a, uint32_t b)
{
    return (int32_t)(a - b) > 0;
}

static inline uint8_t *sctp_put16(uint8_t *out, uint16_t value)
{
    value = htobe16(value);
    return mempcpy(out, &value, sizeof value);
}

static inline uint8_t *sctp_put32(uint8_t *out, uint32_t value)
{
    value = htobe32(value);
    return mempcpy(out, &value, sizeof value);
}

/* Writes an item's header and padding, and returns where its value goes. */
static inline uint8_t *sctp_put_item(uint8_t *out, uint16_t kind, size_t value_length)
{
    size_t length = SCTP_CHUNK_HEADER_BYTES + value_length;
    sctp_put32(out + sctp_padded(length) - 4, 0);
    return sctp_put16(sctp_put16(out, kind), (uint16_t)length);
}

/* False at the end, and at a malformed item, which fails `in`. */
bool sctp_next_item(struct reader *in, struct sctp_item *item);

/* Appends an item and returns where its value goes. */
uint8_t *sctp_append_item(struct buffer *out, uint16_t kind, size_t value_length);

/* These continue a CRC32c, without the inversions at its start and end. */
uint32_t sctp_crc(uint32_t crc, const uint8_t *bytes, size_t length);
uint32_t sctp_crc_portable(uint32_t crc, const uint8_t *bytes, size_t length);
/* The packet has at least its common header. */
void sctp_seal(uint8_t *packet, size_t length);
bool sctp_is_sealed(const uint8_t *packet, size_t length);

static inline size_t sctp_writer_room(const struct sctp_writer *out)
{
    return SCTP_CHUNK_BYTES_MAX - out->length;
}

/* Room for whole padded chunks. */
uint8_t *sctp_writer_take(struct sctp_writer *out, size_t length);
/* Returns where the chunk's value goes. */
uint8_t *sctp_writer_chunk(struct sctp_writer *out, enum sctp_chunk_type type, size_t value_length);
/* Ends the packet, if one was begun. */
void sctp_writer_transmit(struct sctp_writer *out);
