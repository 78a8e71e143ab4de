#include "sctp_packet.h"

#ifdef __x86_64__
#include <nmmintrin.h>
#endif

bool sctp_next_item(struct reader *in, struct sctp_item *item)
{
    if (reader_left(in) == 0) return false;
    item->kind = reader_u16(in);
    size_t length = reader_u16(in);
    if (length < SCTP_CHUNK_HEADER_BYTES) reader_fail(in);
    if (in->failed) return false;
    struct span value = reader_span(in, length - SCTP_CHUNK_HEADER_BYTES);
    item->value = reader_over(value.bytes, value.length);
    /* The last parameter's padding lies outside its chunk. */
    in->next += MIN(sctp_padded(length) - length, reader_left(in));
    return !in->failed;
}

uint8_t *sctp_append_item(struct buffer *out, uint16_t kind, size_t value_length)
{
    size_t length = sctp_padded(SCTP_CHUNK_HEADER_BYTES + value_length);
    uint8_t *item = buffer_reserve(out, length);
    out->length += length;
    return sctp_put_item(item, kind, value_length);
}

#define CRC_BIT(crc) ((crc) >> 1 ^ ((crc)&1) * UINT32_C(0x82f63b78))
#define CRC_NIBBLE(n) CRC_BIT(CRC_BIT(CRC_BIT(CRC_BIT(n))))
#define CRC_ROW(n) CRC_NIBBLE(n), CRC_NIBBLE((n) + 1), CRC_NIBBLE((n) + 2), CRC_NIBBLE((n) + 3)

uint32_t sctp_crc_portable(uint32_t crc, const uint8_t *bytes, size_t length)
{
    static const uint32_t table[16] = { CRC_ROW(0U), CRC_ROW(4U), CRC_ROW(8U), CRC_ROW(12U) };
    for (size_t i = 0; i < length; i++) {
        crc ^= bytes[i];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return crc;
}

#ifdef __x86_64__
__attribute__((target("sse4.2"))) static uint32_t crc_sse42(uint32_t crc, const uint8_t *bytes, size_t length)
{
    uint64_t wide = crc, word;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        wide = _mm_crc32_u64(wide, word);
    }
    crc = (uint32_t)wide;
    for (size_t i = 0; i < length; i++) crc = _mm_crc32_u8(crc, bytes[i]);
    return crc;
}
#endif

uint32_t sctp_crc(uint32_t crc, const uint8_t *bytes, size_t length)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("sse4.2")) return crc_sse42(crc, bytes, length);
#endif
    return sctp_crc_portable(crc, bytes, length);
}

/* In the wire's byte order. The checksum's own field counts as zeros. */
static uint32_t checksum_of(const uint8_t *packet, size_t length)
{
    uint8_t header[SCTP_HEADER_BYTES] = { 0 };
    memcpy(header, packet, SCTP_CHECKSUM_OFFSET);
    uint32_t crc = sctp_crc(UINT32_MAX, header, sizeof header);
    return htole32(~sctp_crc(crc, packet + sizeof header, length - sizeof header));
}

void sctp_seal(uint8_t *packet, size_t length)
{
    uint32_t checksum = checksum_of(packet, length);
    memcpy(packet + SCTP_CHECKSUM_OFFSET, &checksum, sizeof checksum);
}

bool sctp_is_sealed(const uint8_t *packet, size_t length)
{
    uint32_t checksum = checksum_of(packet, length);
    return memcmp(packet + SCTP_CHECKSUM_OFFSET, &checksum, sizeof checksum) == 0;
}

uint8_t *sctp_writer_take(struct sctp_writer *out, size_t length)
{
    ASSERT(length <= SCTP_CHUNK_BYTES_MAX);
    if (length > sctp_writer_room(out)) sctp_writer_transmit(out);
    uint8_t *room = out->packet + SCTP_HEADER_BYTES + out->length;
    out->length += length;
    return room;
}

uint8_t *sctp_writer_chunk(struct sctp_writer *out, enum sctp_chunk_type type, size_t value_length)
{
    uint8_t *chunk = sctp_writer_take(out, sctp_padded(SCTP_CHUNK_HEADER_BYTES + value_length));
    return sctp_put_item(chunk, sctp_kind(type, 0), value_length);
}

void sctp_writer_transmit(struct sctp_writer *out)
{
    if (out->length == 0) return;
    size_t length = SCTP_HEADER_BYTES + out->length;
    sctp_put32(sctp_put16(sctp_put16(out->packet, out->port), out->peer_port), out->tag);
    sctp_seal(out->packet, length);
    out->length = 0;
    out->has_data = false;
    out->config->transmit(out->config->context, out->packet, length);
}
