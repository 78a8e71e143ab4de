/* A tool's options as one table, which gives parsing, ranges and --help. */
#pragma once

#include "shardstone/buffer.h"

enum { EXIT_BAD_USAGE = 2 };

enum cli_kind { CLI_NUMBER /* int64_t */, CLI_TEXT /* const char * */ };

struct cli_option {
    const char *name, *placeholder;
    enum cli_kind kind;
    size_t offset;       /* Into the tool's settings. */
    const char *initial; /* As the user would type it; NULL leaves the field alone. */
    int64_t min, max;
    const char *help;
};

struct cli {
    const char *program, *summary;
    const struct cli_option *options;
    size_t option_count;
};

enum cli_result { CLI_RUN, CLI_HELP, CLI_BAD };

/* Takes `--name value` and `--name=value`. CLI_BAD comes with a message in `error`. */
enum cli_result cli_parse(const struct cli *cli, int argc, char **argv, void *settings, struct buffer *error);
/* cli_parse for a main(): false, after printing the help or the complaint, means exit with `*status`. */
MUST_USE bool cli_read(const struct cli *cli, int argc, char **argv, void *settings, int *status);
/* Prints the complaint, and returns EXIT_BAD_USAGE. */
PRINTF_LIKE(2) int cli_refuse(const struct cli *cli, const char *format, ...);
