/* Item stacks on Bedrock Edition's wire, and what clients ask about them. Malformed bytes fail the reader.
 * An input that these give may have a payload even then, which the caller frees. */
#pragma once

#include "wire.h"

/* A stack without an id, such as one that is only seen, is written without one. */
void bedrock_write_stack(struct buffer *out, const struct bedrock_version *version, struct item_stack stack);

/* Its own name as a string, which is empty when it has none. */
void bedrock_write_stack_name(struct buffer *out, struct item_stack stack);

/* All that is taken from a client's description of a stack. */
struct bedrock_stack {
    int16_t network_id;
    uint16_t count;
};

struct bedrock_stack bedrock_read_stack(struct reader *in);

/* Each reads a whole packet's fields. False when the packet asks for nothing. */
bool bedrock_read_stack_requests(const struct bedrock_version *version, struct reader *in,
                                 struct input *input);
bool bedrock_read_interact(const struct bedrock_version *version, struct reader *in, struct input *input);
bool bedrock_read_container_close(const struct bedrock_version *version, struct reader *in,
                                  struct input *input);

/* The one request inside PlayerAuthInput. True when it is a MineBlock, which fills `mine`. Any other fills
 * `input`, to be posted beside the frame. */
bool bedrock_read_frame_request(const struct bedrock_version *version, struct reader *in,
                                struct mine_request *mine, struct input *input);

/* The request id and the slots that begin every transaction. */
void bedrock_skip_legacy_slots(struct reader *in);
/* A transaction's list of actions. The result, which has no payload, is what a normal or a mismatch
 * transaction asks for: to drop items, or else to be sent the inventory again. Other types ignore it. */
struct input bedrock_read_transaction_actions(const struct bedrock_version *version, struct reader *in);
