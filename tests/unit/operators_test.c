#include "../../src/server/operators.h"

#include <criterion/criterion.h>
#include <stdio.h>

Test(operators, the_set_ignores_case_and_is_bounded)
{
    struct operators operators = { 0 };
    for (int i = 0; i < OPERATORS_MAX; i++) {
        char name[16];
        snprintf(name, sizeof name, "Ann%d", i);
        cr_assert(operators_add(&operators, name));
    }
    cr_assert(operators_add(&operators, "ANN7"));
    cr_assert_not(operators_add(&operators, "Bob"));
    operators_remove(&operators, "ann7");
    cr_assert_not(operators_contain(&operators, "Ann7"));
    cr_assert(operators_add(&operators, "Bob"));
    cr_assert(operators_contain(&operators, "bob"));
    operators_free(&operators);
}
