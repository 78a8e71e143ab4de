#include "shardstone/sign.h"

#include "chunk_signs.h"
#include "shardstone/random.h"
#include "shardstone/text.h"

#include <stdatomic.h>

/* Never changed once made, so snapshots share it. */
struct stored_sign {
    _Atomic uint32_t references;
    uint32_t place;
    struct sign sign;
};

static bool is_formatting_code(char letter)
{
    return letter && strchr("0123456789abcdefklmnorABCDEFKLMNOR", letter);
}

void sign_set_line(struct sign *sign, enum sign_side side, unsigned line, const char *text, size_t length)
{
    ASSERT(side < SIGN_SIDES && line < SIGN_LINES);
    char *out = memset(sign->lines[side][line], 0, SIGN_LINE_BYTES);
    unsigned units = 0;
    for (const char *end = text + length; text < end;) {
        const char *start = text;
        int32_t point = text_next(&text, end);
        if (point == TEXT_FORMATTING_MARK && text < end && is_formatting_code(*text)) text++;
        if (point == TEXT_FORMATTING_MARK || point == TEXT_INVALID || text_is_control(point)) continue;
        units += point > UINT16_MAX ? 2 : 1;
        if (units > SIGN_LINE_CHARACTERS) return;
        out = mempcpy(out, start, (size_t)(text - start));
    }
}

static bool is_blank(const struct sign *sign)
{
    for (int side = 0; side < SIGN_SIDES; side++)
        for (int line = 0; line < SIGN_LINES; line++)
            if (sign->lines[side][line][0]) return false;
    return true;
}

static uint32_t place_of(struct block_pos pos)
{
    return (uint32_t)(pos.y - WORLD_MIN_Y) * CHUNK_COLUMNS + section_index(pos.x, 0, pos.z);
}

/* The index of the first sign at `place` or after it. */
static uint32_t first_from(const struct chunk *chunk, uint32_t place)
{
    uint32_t low = 0, high = chunk->signs.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (chunk->signs.items[middle]->place < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void release(struct stored_sign *stored)
{
    /* The release puts this holder's reads before the last holder's free. */
    if (atomic_fetch_sub_explicit(&stored->references, 1, memory_order_acq_rel) == 1) mem_free(stored);
}

static void drop_places(struct chunk *chunk, uint32_t place, uint32_t count)
{
    uint32_t first = first_from(chunk, place), end = first_from(chunk, place + count);
    if (first == end) return;
    struct stored_sign **signs = chunk->signs.items;
    for (uint32_t i = first; i < end; i++) release(signs[i]);
    memmove(signs + first, signs + end, (chunk->signs.count - end) * sizeof *signs);
    chunk->signs.count -= end - first;
}

static void insert(struct chunk *chunk, struct stored_sign *stored)
{
    uint32_t index = first_from(chunk, stored->place);
    VEC_RESERVE(&chunk->signs, chunk->signs.count + 1);
    struct stored_sign **signs = chunk->signs.items;
    memmove(signs + index + 1, signs + index, (chunk->signs.count++ - index) * sizeof *signs);
    signs[index] = stored;
}

const struct sign *chunk_sign(const struct chunk *chunk, struct block_pos pos)
{
    uint32_t place = place_of(pos), index = first_from(chunk, place);
    if (index == chunk->signs.count || chunk->signs.items[index]->place != place) return NULL;
    return &chunk->signs.items[index]->sign;
}

bool chunk_set_sign(struct chunk *chunk, struct block_pos pos, const struct sign *sign)
{
    if (!state_is_sign(chunk_get(chunk, pos))) return false;
    if (!sign || is_blank(sign)) {
        chunk_signs_drop(chunk, pos);
        return true;
    }
    if (chunk->signs.count == CHUNK_SIGNS_MAX && !chunk_sign(chunk, pos)) return false;
    /* Copied first, as `sign` may be the text that it replaces. */
    struct stored_sign *stored = mem_alloc(sizeof *stored);
    atomic_init(&stored->references, 1);
    stored->place = place_of(pos);
    stored->sign = *sign;
    chunk_signs_drop(chunk, pos);
    insert(chunk, stored);
    return true;
}

void chunk_signs_share(struct chunk *copy)
{
    uint32_t count = copy->signs.capacity = copy->signs.count;
    copy->signs.items = count ? mem_copy(copy->signs.items, count * sizeof *copy->signs.items) : NULL;
    VEC_EACH (stored, &copy->signs)
        atomic_fetch_add_explicit(&(*stored)->references, 1, memory_order_relaxed);
}

void chunk_signs_free(struct chunk *chunk)
{
    VEC_EACH (stored, &chunk->signs) release(*stored);
    VEC_FREE(&chunk->signs);
}

void chunk_signs_drop(struct chunk *chunk, struct block_pos pos)
{
    drop_places(chunk, place_of(pos), 1);
}

void chunk_signs_drop_section(struct chunk *chunk, int index)
{
    drop_places(chunk, (uint32_t)index * SECTION_BLOCKS, SECTION_BLOCKS);
}

uint64_t chunk_signs_hash(uint64_t hash, const struct chunk *chunk)
{
    VEC_EACH (stored, &chunk->signs) {
        hash = hash_add(hash, (*stored)->place);
        for (int i = 0; i < SIGN_SIDES * SIGN_LINES; i++) {
            const char *line = (*stored)->sign.lines[i / SIGN_LINES][i % SIGN_LINES];
            hash = hash_bytes(hash, line, strlen(line) + 1);
        }
    }
    return hash;
}
