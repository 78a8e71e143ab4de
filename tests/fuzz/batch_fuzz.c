/* The input is a batch. What it unpacks to must survive being packed and unpacked again. */
#include "../../net/bedrock/webrtc/batch.h"
#include "fuzz.h"

enum { MOST = 32 * 1024 };

static size_t repack(struct span stream)
{
    static struct buffer deflated, inflated, whole;
    struct batch batch;
    size_t used = batch_pack(stream, false, &deflated, &batch);
    whole.length = 0;
    buffer_append(&whole, &batch.head, batch.head_length);
    buffer_append(&whole, batch.body, batch.body_length);
    struct span packets;
    ASSERT(!batch_unpack((struct span){ (const char *)whole.bytes, whole.length }, false, MOST, &inflated,
                         &packets));
    ASSERT(packets.length == used && memcmp(packets.bytes, stream.bytes, used) == 0);
    return used;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct buffer room;
    for (int bare = 0; bare <= 1; bare++) {
        struct span packets;
        if (batch_unpack((struct span){ (const char *)data, size }, bare, MOST, &room, &packets)) continue;
        ASSERT(packets.length <= MOST);
        for (size_t at = 0; at < packets.length;)
            at += repack((struct span){ packets.bytes + at, packets.length - at });
    }
    return 0;
}
