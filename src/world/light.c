/* A chunk's finished light. light_sources.c and light_flood.c compute it. */
#include "shardstone/light.h"

struct chunk_light *light_copy(const struct chunk_light *light)
{
    struct chunk_light *copy = mem_copy(light, sizeof *light);
    for (int kind = 0; kind < LIGHT_KINDS; kind++) {
        for (int i = 0; i < LIGHT_SECTIONS; i++) {
            struct light_section *section = &copy->sections[kind][i];
            if (section->levels) section->levels = mem_copy(section->levels, LIGHT_SECTION_BYTES);
        }
    }
    return copy;
}

void light_free(struct chunk_light *light)
{
    if (!light) return;
    for (int kind = 0; kind < LIGHT_KINDS; kind++)
        for (int i = 0; i < LIGHT_SECTIONS; i++) mem_free(light->sections[kind][i].levels);
    mem_free(light);
}

uint8_t light_get(const struct chunk_light *light, enum light_kind kind, struct block_pos pos)
{
    int index = (pos.y >> 4) - WORLD_MIN_Y / 16 + 1;
    if (index < 0) return 0;
    if (index >= LIGHT_SECTIONS) return kind == LIGHT_SKY ? LIGHT_MAX : 0;
    const struct light_section *section = &light->sections[kind][index];
    if (!section->levels) return section->uniform;
    uint32_t block = section_index(pos.x, pos.y, pos.z);
    return section->levels[block / 2] >> block % 2 * 4 & 0xf;
}

static bool sections_equal(const struct light_section *a, const struct light_section *b)
{
    if (a->levels && b->levels) return memcmp(a->levels, b->levels, LIGHT_SECTION_BYTES) == 0;
    return !a->levels && !b->levels && a->uniform == b->uniform;
}

uint32_t light_difference(const struct chunk_light *a, const struct chunk_light *b, enum light_kind kind)
{
    uint32_t mask = 0;
    for (int i = 0; i < LIGHT_SECTIONS; i++)
        if (!sections_equal(&a->sections[kind][i], &b->sections[kind][i])) mask |= 1U << i;
    return mask;
}

bool light_affected(block_state before, block_state after)
{
    const struct state_info *a = state_info(before), *b = state_info(after);
    return a->light_emission != b->light_emission || a->light_opacity != b->light_opacity ||
           memcmp(a->light_cover, b->light_cover, sizeof a->light_cover) != 0;
}
