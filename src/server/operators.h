/* The names that may use every command, whatever their letter case. All zeros is empty. */
#pragma once

#include "shardstone/base.h"

enum { OPERATORS_MAX = 1024 };

struct operators {
    VEC(char *) names;
};

bool operators_contain(const struct operators *operators, const char *name);
/* False when it is not there and there is no room. */
MUST_USE bool operators_add(struct operators *operators, const char *name);
void operators_remove(struct operators *operators, const char *name);
void operators_free(struct operators *operators);
