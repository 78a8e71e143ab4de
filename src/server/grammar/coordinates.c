#include "coordinates.h"

enum form { FORM_POSITION, FORM_BLOCK, FORM_ROTATION };

static bool scan_coordinate(struct scanner *in, enum form form, int axis, struct coordinates *out)
{
    const char *start = in->next;
    bool local = form != FORM_ROTATION && scan_take(in, '^');
    if (axis == 0) out->local = local;
    if (local != out->local) return scan_fail(in, start, "Either all coordinates start with ^, or none");
    out->relative[axis] = local || scan_take(in, '~');
    if (out->relative[axis] && scan_at_word_end(in)) return true;
    if (!scan_decimal(in, &out->values[axis])) return false;
    if (!scan_at_word_end(in)) return scan_fail(in, start, "Expected a number in plain digits");
    if (out->relative[axis]) return true;

    bool whole = !memchr(start, '.', (size_t)(in->next - start));
    if (form == FORM_POSITION && whole && axis != 1) out->values[axis] += 0.5;
    return whole || form != FORM_BLOCK || scan_fail(in, start, "Expected a whole number");
}

/* A name may stand where coordinates do. Claiming the words that look like numbers makes this failure the
 * one to be reported when they were meant as coordinates. */
static void claim_numbers(struct scanner *in, const char *start, int count)
{
    struct scanner ahead = { .next = start };
    for (int i = 0; i < count; i++) {
        scan_spaces(&ahead);
        struct span word = scan_word(&ahead);
        if (word.length == 0) return;
        char *stopped;
        (void)strtod(word.bytes, &stopped);
        if (stopped == ahead.next || strchr("~^", *word.bytes)) in->next = MAX(in->next, ahead.next);
    }
}

static bool scan_coordinates(struct scanner *in, enum form form, struct coordinates *out)
{
    const char *start = in->next;
    int count = form == FORM_ROTATION ? 2 : 3;
    *out = (struct coordinates){ 0 };
    for (int axis = 0; axis < count; axis++) {
        scan_spaces(in);
        if (!*in->next)
            return scan_fail(in, in->next, "Expected %s",
                             count == 2 ? "a yaw and a pitch" : "three coordinates");
        if (scan_coordinate(in, form, axis, out)) continue;
        claim_numbers(in, start, count);
        return false;
    }
    return true;
}

bool scan_position(struct scanner *in, struct coordinates *coordinates)
{
    return scan_coordinates(in, FORM_POSITION, coordinates);
}

bool scan_block_position(struct scanner *in, struct coordinates *coordinates)
{
    return scan_coordinates(in, FORM_BLOCK, coordinates);
}

bool scan_rotation(struct scanner *in, struct coordinates *coordinates)
{
    return scan_coordinates(in, FORM_ROTATION, coordinates);
}

static struct vec3 local_offset(const double values[3], struct rotation rotation)
{
    double yaw = rotation.yaw * M_PI / 180, pitch = rotation.pitch * M_PI / 180;
    double left = values[0], up = values[1], forward = values[2];
    double level = forward * cos(pitch) + up * sin(pitch);
    return (struct vec3){ left * cos(yaw) - level * sin(yaw), up * cos(pitch) - forward * sin(pitch),
                          left * sin(yaw) + level * cos(yaw) };
}

bool coordinates_position(const struct coordinates *coordinates, struct origin origin, struct vec3 *position)
{
    const double *values = coordinates->values;
    *position = coordinates->local ? local_offset(values, origin.rotation)
                                   : (struct vec3){ values[0], values[1], values[2] };
    if (coordinates->relative[0]) position->x += origin.position.x;
    if (coordinates->relative[1]) position->y += origin.position.y;
    if (coordinates->relative[2]) position->z += origin.position.z;
    return fabs(position->x) <= WORLD_RADIUS && fabs(position->y) <= WORLD_RADIUS &&
           fabs(position->z) <= WORLD_RADIUS;
}

bool coordinates_block(const struct coordinates *coordinates, struct origin origin, struct block_pos *pos)
{
    struct vec3 position;
    if (!coordinates_position(coordinates, origin, &position)) return false;
    *pos = block_pos_at(position);
    return block_pos_in_world(*pos);
}

struct rotation coordinates_rotation(const struct coordinates *coordinates, struct origin origin)
{
    double yaw = coordinates->values[0] + (coordinates->relative[0] ? origin.rotation.yaw : 0);
    double pitch = coordinates->values[1] + (coordinates->relative[1] ? origin.rotation.pitch : 0);
    return (struct rotation){ (float)remainder(yaw, 360), (float)CLAMP(pitch, -90, 90) };
}
