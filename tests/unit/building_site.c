#include "building_site.h"

#include "shardstone/buffer.h"
#include "shardstone/chunk.h"

#include <criterion/criterion.h>

/* Positions wrap around it, and the tests stay within eight blocks of the origin. */
static struct chunk *chunk;

static bool get(const struct block_source *source, struct block_pos pos, block_state *state)
{
    (void)source;
    if (pos.x >= LOADED_X) return false;
    *state = chunk ? chunk_get(chunk, pos) : STATE_AIR;
    return true;
}

const struct block_source site_world = { .get = get };

void site_clear(void)
{
    chunk_free(chunk);
    chunk = chunk_create((struct chunk_pos){ 0, 0 });
    chunk_replace_section(chunk, (-1 - WORLD_MIN_Y) / 16, section_uniform(STATE_STONE));
}

block_state state_named(const char *text)
{
    char *copy = mem_string(text, strlen(text)), *rest;
    int block = block_find(strtok_r(copy, "[", &rest));
    cr_assert_neq(block, NOT_FOUND, "%s", text);
    block_state state = block_table[block].default_state;
    for (const char *property; (property = strtok_r(NULL, "=", &rest));)
        cr_assert(state_set(&state, property, strtok_r(NULL, ",]", &rest)), "%s", text);
    mem_free(copy);
    return state;
}

void expect_state(block_state state, const char *text, const char *context)
{
    const struct block_info *block = state_block(state);
    struct buffer actual = { 0 };
    buffer_printf(&actual, "%s", block->name);
    for (int i = 0; i < block->property_count; i++)
        buffer_printf(&actual, " %s=%s", block->properties[i]->name,
                      state_get(state, block->properties[i]->name));
    cr_expect_eq(state, state_named(text), "%s: expected %s, not %s", context, text, (char *)actual.bytes);
    buffer_free(&actual);
}

void site_put(struct block_pos pos, block_state state)
{
    chunk_set(chunk, pos, state);
}

void site_apply(struct plan plan)
{
    enum { EDITS_MAX = 500 };
    struct block_pos changed[EDITS_MAX];
    size_t count = 0;
    for (size_t looked = 0;; looked++) {
        for (const struct block_edit *edit = plan.edits; edit < plan.edits + plan.count; edit++) {
            if (chunk_set(chunk, edit->pos, edit->after) != edit->before) cr_assert_fail("a stale edit");
            if (count == EDITS_MAX) cr_assert_fail("reactions do not converge");
            changed[count++] = edit->pos;
        }
        if (looked == count * FACE_COUNT) return;
        struct block_pos pos = block_pos_beside(changed[looked / FACE_COUNT], looked % FACE_COUNT);
        plan =
            block_reacts(block_at(&site_world, pos)) ? plan_reaction(&site_world, pos) : (struct plan){ 0 };
    }
}
