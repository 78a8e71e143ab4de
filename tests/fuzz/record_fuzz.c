/* The input is first a forged datagram, of which nothing may open. Then each byte picks one of 256 true
 * records, which must open exactly when it is new and inside the window. */
#include "../../net/bedrock/webrtc/record.h"
#include "fuzz.h"

enum { WINDOW = 64 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint64_t first = UINT64_C(1) << 48;
    struct record_key key = { { 1 }, { 2 } };
    struct records records;
    struct record record;
    records_init(&records, &key, &key, first);
    uint8_t *forged = mem_copy(data, size);
    ASSERT(!record_open(&records, &(struct record_cursor){ forged, size }, &record));
    mem_free(forged);

    bool seen[UINT8_MAX + 1] = { 0 };
    int newest = 0;
    for (size_t i = 0; i < MIN(size, ARRAY_LENGTH(seen)); i++) {
        uint8_t sealed[1 + RECORD_OVERHEAD_BYTES];
        records.next_number = first + data[i];
        struct record_cursor cursor = { sealed, record_seal(&records, RECORD_DATA, &data[i], 1, sealed) };
        bool opened = record_open(&records, &cursor, &record);
        ASSERT(opened == (!seen[data[i]] && data[i] > newest - WINDOW));
        ASSERT(!opened || (record.length == 1 && record.bytes[0] == data[i]));
        seen[data[i]] = true;
        newest = MAX(newest, data[i]);
    }
    records_free(&records);
    return 0;
}
