#include "cli.h"

#include "shardstone/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static const struct cli_option *find_option(const struct cli *cli, const char *word)
{
    if (strncmp(word, "--", 2) != 0) return NULL;
    struct span name = { word + 2, strcspn(word + 2, "=") };
    for (size_t i = 0; i < cli->option_count; i++)
        if (span_equals(name, cli->options[i].name)) return &cli->options[i];
    return NULL;
}

static bool set_option(const struct cli_option *option, const char *value, void *settings,
                       struct buffer *error)
{
    void *field = (char *)settings + option->offset;
    if (option->kind == CLI_TEXT) {
        *(const char **)field = value;
        return true;
    }
    char *end;
    errno = 0;
    int64_t number = strtoll(value, &end, 10);
    if (errno || *end || number < option->min || number > option->max) {
        buffer_printf(error, "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                      option->name, option->min, option->max, value);
        return false;
    }
    *(int64_t *)field = number;
    return true;
}

enum cli_result cli_parse(const struct cli *cli, int argc, char **argv, void *settings, struct buffer *error)
{
    for (const struct cli_option *option = cli->options; option < cli->options + cli->option_count; option++)
        if (option->initial && !set_option(option, option->initial, settings, error)) return CLI_BAD;

    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) return CLI_HELP;
        const struct cli_option *option = find_option(cli, argv[i]);
        if (!option) {
            buffer_printf(error, "unknown option '%s'", argv[i]);
            return CLI_BAD;
        }
        const char *equals = strchr(argv[i], '=');
        const char *value = equals ? equals + 1 : ++i < argc ? argv[i] : "";
        if (!*value) {
            buffer_printf(error, "--%s needs a value", option->name);
            return CLI_BAD;
        }
        if (!set_option(option, value, settings, error)) return CLI_BAD;
    }
    return CLI_RUN;
}

static void print_help(const struct cli *cli)
{
    printf("Usage: %s [OPTION]...\n%s\n\n", cli->program, cli->summary);
    for (const struct cli_option *option = cli->options; option < cli->options + cli->option_count;
         option++) {
        printf("  --%s %s", option->name, option->placeholder);
        if (option->kind == CLI_NUMBER) printf("  (%" PRId64 " to %" PRId64 ")", option->min, option->max);
        printf("\n      %s", option->help);
        if (option->initial) printf(" Default: %s.", option->initial);
        printf("\n");
    }
}

int cli_refuse(const struct cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", cli->program);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, " (see --help)\n");
    va_end(arguments);
    return EXIT_BAD_USAGE;
}

bool cli_read(const struct cli *cli, int argc, char **argv, void *settings, int *status)
{
    struct buffer error = { 0 };
    enum cli_result result = cli_parse(cli, argc, argv, settings, &error);
    if (result == CLI_HELP) print_help(cli);
    *status = result == CLI_BAD ? cli_refuse(cli, "%s", (const char *)error.bytes) : EXIT_SUCCESS;
    buffer_free(&error);
    return result == CLI_RUN;
}
