#include "shardstone/java_data.h"

static int find_packet(const struct java_packet_names *packets, uint32_t wire_id)
{
    return wire_id < packets->count ? packets->by_wire_id[wire_id] : -1;
}

int java_serverbound_find(const struct java_version *version, enum java_state state, uint32_t wire_id)
{
    return find_packet(&version->serverbound_names[state], wire_id);
}

int java_clientbound_find(const struct java_version *version, enum java_state state, uint32_t wire_id)
{
    return find_packet(&version->clientbound_names[state], wire_id);
}
