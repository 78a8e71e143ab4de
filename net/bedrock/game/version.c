#include "shardstone/bedrock_data.h"

int bedrock_packet_find(const struct bedrock_version *version, uint32_t wire_id)
{
    /* Names are in the order of the first version's ids, which have gaps: a name is at most its id there. */
    int start = (int)MIN(wire_id, BEDROCK_PACKET_COUNT - 1U);
    for (int step = 0; step < BEDROCK_PACKET_COUNT; step++) {
        int name = step <= start ? start - step : step;
        if (version->packets[name] == (int64_t)wire_id) return name;
    }
    return -1;
}
