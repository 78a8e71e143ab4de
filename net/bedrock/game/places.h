/* Where Bedrock Edition has each place: in a window when the server speaks, in a container in requests. */
#pragma once

#include "shardstone/bedrock_data.h"
#include "shardstone/stack_request.h"

enum { PLACE_NONE = -1 };

/* The place that a request means by a container's wire id and a slot, or PLACE_NONE. */
int bedrock_find_place(const struct bedrock_version *version, int32_t container, uint32_t slot);

struct bedrock_slot {
    enum bedrock_id window; /* BEDROCK_WINDOW_FIRST stands for the open container's. */
    enum bedrock_id container;
    uint8_t slot;
};

struct bedrock_slot bedrock_locate_place(unsigned place);
/* The reverse, or PLACE_NONE. */
int bedrock_place_in_window(enum bedrock_id window, uint32_t slot);
