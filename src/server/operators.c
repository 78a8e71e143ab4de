#include "operators.h"

/* The count when it is not there. */
static uint32_t index_of(const struct operators *operators, const char *name)
{
    uint32_t index = 0;
    while (index < operators->names.count && strcasecmp(operators->names.items[index], name) != 0) index++;
    return index;
}

bool operators_contain(const struct operators *operators, const char *name)
{
    return index_of(operators, name) < operators->names.count;
}

bool operators_add(struct operators *operators, const char *name)
{
    if (operators_contain(operators, name)) return true;
    if (operators->names.count == OPERATORS_MAX) return false;
    VEC_PUSH(&operators->names, mem_string(name, strlen(name)));
    return true;
}

void operators_remove(struct operators *operators, const char *name)
{
    uint32_t index = index_of(operators, name);
    if (index == operators->names.count) return;
    mem_free(operators->names.items[index]);
    VEC_SWAP_REMOVE(&operators->names, index);
}

void operators_free(struct operators *operators)
{
    VEC_EACH (name, &operators->names) mem_free(*name);
    VEC_FREE(&operators->names);
}
