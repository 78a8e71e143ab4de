#include "shardstone/map.h"
#include "shardstone/nbt.h"
#include "shardstone/text.h"

#include <criterion/criterion.h>

Test(reader, varints_round_trip_at_every_width)
{
    for (int shift = 0; shift < 32; shift++) {
        struct buffer out = { 0 };
        buffer_varint(&out, 1U << shift);
        cr_assert_eq(out.length, (size_t)shift / 7 + 1);
        struct reader in = reader_over(out.bytes, out.length);
        cr_assert_eq(reader_varint(&in), 1U << shift);
        cr_assert(reader_finished(&in));
        buffer_free(&out);
    }
}

Test(reader, failure_is_remembered)
{
    struct reader endless = reader_over("\x80\x80\x80\x80\x80\x01", 6), cut = reader_over("\x01\x02\x03", 3);
    cr_assert_eq(reader_varint(&endless), 0);
    cr_assert(endless.failed);
    cr_assert_eq(reader_u32(&cut), 0);
    cr_assert_eq(reader_u8(&cut), 0);
    cr_assert_not(reader_finished(&cut));
}

Test(reader, strings_are_limited_in_utf16_units)
{
    struct reader fits = reader_over("\x04\xf0\x9f\x98\x80", 5), too_long = fits;
    cr_assert_eq(reader_string(&fits, 2).length, 4);
    reader_string(&too_long, 1);
    cr_assert(too_long.failed);
}

Test(text, malformed_utf8_is_refused)
{
    const char *bad[] = { "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\x80", "\xff" };
    for (size_t i = 0; i < ARRAY_LENGTH(bad); i++)
        cr_assert_eq(text_utf16_length(bad[i], strlen(bad[i])), TEXT_INVALID);
}

Test(text, escaping_keeps_text_and_defuses_controls)
{
    struct buffer out = { 0 };
    const char *text = "é\n\x1b[2J\xff";
    text_append_escaped(&out, text, strlen(text));
    buffer_u8(&out, 0);
    cr_assert_str_eq((char *)out.bytes, "é\\u000a\\u001b[2J\\xff");
    buffer_free(&out);
}

Test(text, copying_cuts_between_characters)
{
    char out[4];
    text_copy(out, sizeof out, "aé€");
    cr_assert_str_eq(out, "aé");
    text_copy(out, sizeof out, "ab€");
    cr_assert_str_eq(out, "ab");
}

Test(nbt, emoji_travel_as_surrogate_pairs)
{
    struct buffer out = { 0 }, back = { 0 };
    nbt_write_string(&out, "\xf0\x9f\x98\x80");
    cr_assert_eq(out.length, 8);
    cr_assert_arr_eq(out.bytes, "\x00\x06\xed\xa0\xbd\xed\xb8\x80", 8);
    struct reader in = reader_over(out.bytes, out.length);
    nbt_read_string(&in, &back);
    cr_assert_eq(back.length, 4);
    cr_assert_arr_eq(back.bytes, "\xf0\x9f\x98\x80", 4);
    buffer_free(&out);
    buffer_free(&back);
}

Test(nbt, depth_is_bounded)
{
    for (int depth = NBT_DEPTH_MAX; depth <= NBT_DEPTH_MAX + 1; depth++) {
        struct buffer out = { 0 };
        for (int i = 0; i < depth; i++) nbt_write_field(&out, NBT_COMPOUND, "a");
        for (int i = 0; i <= depth; i++) buffer_u8(&out, NBT_END);
        struct reader in = reader_over(out.bytes, out.length);
        nbt_skip(&in, NBT_COMPOUND);
        cr_assert_eq(reader_finished(&in), depth == NBT_DEPTH_MAX);
        buffer_free(&out);
    }
}

Test(map, agrees_with_an_array_under_random_edits)
{
    enum { KEYS = 300 };
    static char values[KEYS];
    bool present[KEYS] = { 0 };
    struct map map = { 0 };
    struct random random = { 1 };
    for (int step = 0; step < 20000; step++) {
        uint32_t key = random_below(&random, KEYS), probe = random_below(&random, KEYS);
        present[key] = random_below(&random, 2);
        if (present[key])
            map_put(&map, key, &values[key]);
        else
            map_remove(&map, key);
        if (map_get(&map, probe) != (present[probe] ? &values[probe] : NULL)) cr_assert_fail("step %d", step);
    }
    uint32_t cursor = 0, seen = 0;
    while (map_next(&map, &cursor)) seen++;
    cr_assert_eq(seen, map.count);
    map_free(&map);
}
