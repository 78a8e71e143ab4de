#include "packet.h"

#include "fields.h"

enum { LOCALE_UNITS_MAX = 16, CHAT_MODES = 3, ARMS = 2, PARTICLE_MODES = 3 };

/* A failed read gives zeros, which may look wrong in turn: the failure itself is the better reason. */
void java_refuse(struct java_packet *packet, const char *problem)
{
    if (packet->problem) return;
    packet->problem = packet->in.failed ? "it is too short, or a field is malformed" : problem;
}

uint32_t java_read_enum(struct java_packet *packet, uint32_t count)
{
    uint32_t value = reader_varint(&packet->in);
    if (value < count) return value;
    java_refuse(packet, "a value is out of range");
    return 0;
}

static double finite_or_refuse(struct java_packet *packet, double value)
{
    if (isfinite(value)) return value;
    java_refuse(packet, "a number is not finite");
    return 0;
}

float java_read_finite_f32(struct java_packet *packet)
{
    return (float)finite_or_refuse(packet, reader_f32(&packet->in));
}

double java_read_finite_f64(struct java_packet *packet)
{
    return finite_or_refuse(packet, reader_f64(&packet->in));
}

struct span java_read_string(struct java_packet *packet, size_t most_units)
{
    struct reader whole = packet->in;
    reader_span(&whole, reader_varint(&whole));
    struct span text = reader_string(&packet->in, most_units);
    if (packet->in.failed && !whole.failed && !packet->problem)
        packet->problem = "a string is too long or not UTF-8";
    return text;
}

struct client_settings java_read_settings(struct java_packet *packet)
{
    struct reader *in = &packet->in;
    struct client_settings settings;
    java_read_string(packet, LOCALE_UNITS_MAX);
    uint8_t distance = reader_u8(in);
    settings.view_distance = distance <= INT8_MAX ? distance : 0;
    java_read_enum(packet, CHAT_MODES);
    reader_u8(in); /* Chat colours. */
    settings.skin_parts = reader_u8(in);
    settings.left_handed = java_read_enum(packet, ARMS) == JAVA_ARM_LEFT;
    reader_u8(in); /* Text filtering. */
    reader_u8(in); /* Showing in the server list. */
    java_read_enum(packet, PARTICLE_MODES);
    return settings;
}
