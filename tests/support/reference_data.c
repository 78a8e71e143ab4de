#include "reference_data.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

json_t *reference_data_open(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "../shared/data/java/%s", name);
    if (access(path, F_OK) != 0) {
        fprintf(stderr, "skipping a check: the reference file %s is absent\n", path);
        return NULL;
    }
    json_error_t error;
    json_t *data = json_load_file(path, 0, &error);
    if (!data) {
        fprintf(stderr, "%s:%d: %s\n", path, error.line, error.text);
        abort();
    }
    return data;
}

const char *reference_name_at(const json_t *names, size_t index)
{
    const char *name = json_string_value(json_array_get(names, index));
    return name ? name : "";
}

int reference_index_of(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(reference_name_at(names, i), name) == 0) return (int)i;
    return -1;
}
