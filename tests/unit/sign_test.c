#include "../../net/java/chunk_codec.h"
#include "shardstone/sign.h"

#include <criterion/criterion.h>

static const struct block_pos post = { -3, -60, 21 };
static struct chunk *chunk;
static struct sign hello;

static void set_up(void)
{
    chunk = chunk_create(chunk_pos_of(post));
    chunk_set(chunk, post, STATE_OAK_SIGN);
    strcpy(hello.lines[SIGN_BACK][1], "hello");
}

static void tear_down(void)
{
    chunk_free(chunk);
}

TestSuite(sign, .init = set_up, .fini = tear_down);

static const char *cleaned(const char *text)
{
    sign_set_line(&hello, SIGN_FRONT, 0, text, strlen(text));
    return hello.lines[SIGN_FRONT][0];
}

Test(sign, lines_are_plain_and_bounded)
{
    cr_expect_str_eq(cleaned("§cred\n\xff {\"text\":1} é§"), "red {\"text\":1} é");
    char text[1000] = "";
    for (int i = 0; i < 200; i++) memcpy(text + i * 3, "€", sizeof "€");
    cr_expect_eq(strlen(cleaned(text)), 90 * 3);
    for (int i = 0; i < 200; i++) memcpy(text + i * 4, "😀", sizeof "😀");
    cr_expect_eq(strlen(cleaned(text)), 45 * 4);
}

Test(sign, text_lasts_as_long_as_its_block)
{
    cr_expect_not(chunk_set_sign(chunk, block_pos_beside(post, FACE_UP), &hello));
    cr_assert(chunk_set_sign(chunk, post, &hello));
    block_state wet = STATE_OAK_SIGN;
    cr_assert(state_set(&wet, "waterlogged", "true"));
    chunk_set(chunk, post, wet);
    cr_assert_not_null(chunk_sign(chunk, post));
    chunk_set(chunk, post, STATE_BIRCH_SIGN);
    cr_expect_null(chunk_sign(chunk, post));

    cr_assert(chunk_set_sign(chunk, post, &hello));
    chunk_replace_section(chunk, 1, section_uniform(STATE_STONE));
    cr_expect_not_null(chunk_sign(chunk, post));
    chunk_replace_section(chunk, 0, section_uniform(STATE_STONE));
    cr_expect_null(chunk_sign(chunk, post));
}

Test(sign, a_snapshot_keeps_its_text_and_its_hash)
{
    uint64_t blank = chunk_hash(chunk);
    cr_assert(chunk_set_sign(chunk, post, &hello));
    struct chunk *snapshot = chunk_snapshot(chunk);
    uint64_t written = chunk_hash(chunk);
    hello.lines[SIGN_BACK][1][0] = 'j';
    cr_assert(chunk_set_sign(chunk, post, &hello));
    cr_expect_neq(chunk_hash(chunk), written);
    cr_assert(chunk_set_sign(chunk, post, &(struct sign){ 0 }));
    cr_expect_eq(chunk_hash(chunk), blank);
    cr_expect_eq(chunk_hash(snapshot), written);
    cr_expect_str_eq(chunk_sign(snapshot, post)->lines[SIGN_BACK][1], "hello");
    chunk_free(snapshot);
}

Test(sign, a_full_chunk_still_takes_edits)
{
    for (int i = 0; i <= CHUNK_SIGNS_MAX; i++) {
        struct block_pos pos = { i % 7, 300 - i, i % 5 };
        chunk_set(chunk, pos, STATE_OAK_HANGING_SIGN);
        cr_assert_eq(chunk_set_sign(chunk, pos, &hello), i < CHUNK_SIGNS_MAX);
    }
    const struct block_pos first = { 0, 300, 0 };
    cr_expect(chunk_set_sign(chunk, first, chunk_sign(chunk, first)));
    cr_expect_not(chunk_set_sign(chunk, post, &hello));
    cr_expect(chunk_set_sign(chunk, first, NULL));
    cr_expect(chunk_set_sign(chunk, post, &hello));
}

Test(sign, java_gets_the_text_in_updates_and_in_chunks)
{
    // clang-format off
#define SIDE(second_line) \
    "\x09\0\x08" "messages" "\x08\0\0\0\x04" "\0\0" second_line "\0\0" "\0\0" \
    "\x08\0\x05" "color" "\0\x05" "black" "\x01\0\x10" "has_glowing_text" "\0" "\0"
    static const char data[] = "\x0a" "\x0a\0\x0a" "front_text" SIDE("\0\0")
                               "\x0a\0\x09" "back_text" SIDE("\0\x05" "hello") "\x01\0\x08" "is_waxed" "\0";
    // clang-format on
    cr_assert(chunk_set_sign(chunk, post, &hello));
    struct buffer out = { 0 };
    java_write_block_entity(&out, &java_26_1, chunk, post);
    cr_assert_eq(out.length, 9 + sizeof data);
    cr_expect_arr_eq(out.bytes, "\xff\xff\xff\x40\x00\x01\x5f\xc4", 8);
    cr_expect_eq(out.bytes[8], BLOCK_ENTITY_SIGN);
    cr_expect_arr_eq(out.bytes + 9, data, sizeof data);

    out.length = 0;
    struct chunk_light *light = light_compute(
        (const struct chunk *[]){ chunk, chunk, chunk, chunk, chunk, chunk, chunk, chunk, chunk });
    java_write_chunk(&out, &java_26_1, chunk, light);
    cr_expect_not_null(memmem(out.bytes, out.length, data, sizeof data));
    light_free(light);
    buffer_free(&out);
}
