/* One line per call on standard error, from any thread. Control characters are escaped,
 * so a player's text cannot forge a line or drive the terminal. */
#pragma once

#include "shardstone/base.h"

enum log_level { LOG_INFO, LOG_WARNING, LOG_ERROR };

PRINTF_LIKE(2) void log_line(enum log_level level, const char *format, ...);

#define log_info(...) log_line(LOG_INFO, __VA_ARGS__)
#define log_warning(...) log_line(LOG_WARNING, __VA_ARGS__)
#define log_error(...) log_line(LOG_ERROR, __VA_ARGS__)
