/* Independent copies of the game's data, to check the generated tables against. Their licences keep them out
 * of the repository, so they are looked for in ../shared/data/java, and tests skip without them. */
#pragma once

#include <jansson.h>

/* The parsed file, for the caller to json_decref. When it is absent, this says so on stderr and returns
 * NULL. A file that is there but does not parse aborts. */
json_t *reference_data_open(const char *name);

/* For arrays of names. These give "" and -1 when there is no such element. */
const char *reference_name_at(const json_t *names, size_t index);
int reference_index_of(const json_t *names, const char *name);
