#include "shardstone/reader.h"

#include "shardstone/text.h"

struct span reader_string(struct reader *in, size_t most_units)
{
    struct span text = reader_span(in, reader_count(in, (uint32_t)most_units * 3));
    long units = text_utf16_length(text.bytes, text.length);
    if (units != TEXT_INVALID && (size_t)units <= most_units) return text;
    reader_fail(in);
    return (struct span){ "", 0 };
}
