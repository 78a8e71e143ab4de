/* The input is a message's attributes. It gets a true header and fingerprint, and is also read as it is. */
#include "../../net/bedrock/webrtc/stun.h"
#include "fuzz.h"

#include "shardstone/buffer.h"

#include <libdeflate.h>

static void answer(const uint8_t *bytes, size_t length)
{
    struct stun_message request, response;
    if (!stun_read(bytes, length, &request)) return;
    ASSERT(!stun_is_signed_by(&request, "secret"));
    ASSERT(request.username.length < request.signed_length);
    uint8_t out[STUN_BYTES_MAX];
    size_t written =
        stun_write_success(out, &request, &(union socket_address){ .v6.sin6_family = AF_INET6 }, "secret");
    ASSERT(stun_read(out, written, &response) && stun_is_signed_by(&response, "secret"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    answer(data, size);
    struct buffer message = { 0 };
    buffer_u16(&message, STUN_REQUEST);
    buffer_u16(&message, (uint16_t)(size + 8));
    buffer_append(&message, "\x21\x12\xa4\x42twelve bytes", 4 + STUN_TRANSACTION_BYTES);
    buffer_append(&message, data, size);
    uint32_t checksum = libdeflate_crc32(0, message.bytes, message.length) ^ 0x5354554e;
    buffer_append(&message, "\x80\x28\0\4", 4);
    buffer_u32(&message, checksum);
    uint8_t *exact = mem_copy(message.bytes, message.length);
    answer(exact, message.length);
    mem_free(exact);
    buffer_free(&message);
    return 0;
}
