/* The list of players, which is also where the client takes their skins from. */
#pragma once

#include "wire.h"

enum {
    /* The client quits on a platform that does not exist, so everyone is shown as on a PC. */
    BEDROCK_PLATFORM_WINDOWS = 8,
    /* What one entry may cost a viewer. A skin loses colours until it fits, or gives way to the default. */
    BEDROCK_LISTING_BYTES_MAX = 3072,
};

bedrock_encoder bedrock_encode_list_add, bedrock_encode_list_remove;
