#include "shardstone/log.h"

#include "shardstone/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void log_line(enum log_level level, const char *format, ...)
{
    static const char *const labels[] = {
        [LOG_INFO] = "INFO", [LOG_WARNING] = "WARN", [LOG_ERROR] = "ERROR"
    };
    char *message;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&message, format, arguments);
    va_end(arguments);
    if (length < 0) return;

    char stamp[32];
    struct tm utc;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));

    struct buffer line = { 0 };
    buffer_printf(&line, "%s %s ", stamp, labels[level]);
    text_append_escaped(&line, message, (size_t)length);
    buffer_u8(&line, '\n');
    fwrite(line.bytes, 1, line.length, stderr);
    buffer_free(&line);
    free(message);
}
