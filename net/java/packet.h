/* A serverbound packet that is being read. It remembers the first thing wrong with it, so a decoder reads
 * straight through, and asks once before it acts. */
#pragma once

#include "shardstone/input.h"
#include "shardstone/java_data.h"
#include "shardstone/reader.h"

struct java_packet {
    enum java_serverbound name;
    struct reader in;
    const char *problem;
};

void java_refuse(struct java_packet *packet, const char *problem);

/* Call it after the last field. When false, `problem` says why. */
static inline bool java_packet_sound(struct java_packet *packet)
{
    if (packet->problem) return false;
    if (!reader_finished(&packet->in)) java_refuse(packet, "it has bytes left over");
    return !packet->problem;
}

/* A VarInt below `count`. */
uint32_t java_read_enum(struct java_packet *packet, uint32_t count);
float java_read_finite_f32(struct java_packet *packet);
double java_read_finite_f64(struct java_packet *packet);
struct span java_read_string(struct java_packet *packet, size_t most_units);
struct client_settings java_read_settings(struct java_packet *packet);

/* Reads a packet that the server has no use for. False when it is not one of those. */
bool java_skip_ignored(struct java_packet *packet);
