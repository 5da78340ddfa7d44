/* Buffers, lists, the cursor, UTF-8, globs and errors. */
#include "suite.h"

#include "support/cursor.h"
#include "support/glob.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>

static void printf_gives_every_length(void **state UNUSED)
{
    for (int width = 1; width < 600; width++) {
        byte_buffer text = {0};

        buffer_printf(&text, "<%*d>", width, 7);
        assert_int_equal(text.size, width + 2);
        assert_string_equal(text.data + width, "7>");
        buffer_free(&text);
    }
}

static void arrays_zero_reused_items(void **state UNUSED)
{
    ARRAY_OF(int) numbers = {0};

    for (int i = 0; i < 1000; i++)
        *ARRAY_PUSH(&numbers) = i;
    assert_int_equal(numbers.items[999], 999);
    numbers.count = 5;
    assert_int_equal(*ARRAY_PUSH(&numbers), 0);
    ARRAY_FREE(&numbers);
}

static void string_lists_end_with_null(void **state UNUSED)
{
    string_list list = {0};

    strings_split(&list, "b,,a", ',');
    strings_sort(&list);
    assert_int_equal(list.count, 3);
    assert_string_equal(list.items[0], "");
    assert_string_equal(list.items[2], "b");
    assert_null(list.items[3]);
    strings_split(&list, "a,b,b", ',');
    strings_sort_unique(&list);
    assert_int_equal(list.count, 3);
    assert_string_equal(list.items[2], "b");
    assert_null(list.items[3]);
    strings_free(&list);
}

static void a_cursor_stays_failed(void **state UNUSED)
{
    byte_cursor cursor = cursor_make("\x01\x02\x03\x04\x05", 5);

    assert_int_equal(cursor_u32(&cursor), 0x04030201);
    assert_int_equal(cursor_u16(&cursor), 0);
    assert_int_equal(cursor_u8(&cursor), 0);
    assert_false(cursor_seek(&cursor, 0));
    assert_true(cursor_slice(&cursor, 0).failed);

    cursor = cursor_make("ab\0cd", 5);
    assert_string_equal(cursor_string(&cursor), "ab");
    assert_null(cursor_string(&cursor));
}

static void every_character_round_trips(void **state UNUSED)
{
    byte_buffer text = {0};

    for (uint32_t c = 0; c < UTF8_INVALID; c++) {
        uint32_t back;

        buffer_truncate(&text, 0);
        utf8_append(&text, c);
        assert_int_equal(utf8_decode(text.data, text.size, &back), text.size);
        assert_int_equal(back, c >= 0xd800 && c <= 0xdfff ? UTF8_REPLACEMENT : c);
    }
    buffer_free(&text);
}

static void malformed_utf8_is_invalid(void **state UNUSED)
{
    static const char *const bad[] = {
        "\x80", "\xc0\x80", "\xe0\x9f\xbf", "\xe2\x82", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xff"};

    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(utf8_is_valid(bad[i], strlen(bad[i])));
}

static char *file_text(const char *bytes, size_t size)
{
    byte_buffer text = {0};

    utf8_append_file_text(&text, bytes, size);
    return buffer_take(&text);
}

static void text_files_are_read_as_saved(void **state UNUSED)
{
    assert_owned_text(file_text("\xef\xbb\xbfü", 5), "ü");
    assert_owned_text(file_text("\xff\xfe\xfc\0\x3d\xd8\0\xde", 8), "ü😀");
    assert_owned_text(file_text("\xfe\xff\0\xfc\xd8\x3d", 6), "ü\uFFFD");
    assert_owned_text(file_text("M\xfcller \x80", 8), "M\uFFFDller \uFFFD");
    assert_owned_text(file_text("\xff\xfe\0\xdc\xfc\0x", 7), "\uFFFDü\uFFFD");
    assert_owned_text(file_text("\xff\xfe", 2), "");
}

static void old_traces_text_is_read_as_windows_does(void **state UNUSED)
{
    byte_buffer text = {0};

    utf8_append_converted(&text, "M\xfc\x81\x80", 4, ENCODING_WINDOWS_1252);
    assert_owned_text(buffer_take(&text), "Mü\xc2\x81€");
}

static void printable_text_cannot_steer_a_terminal(void **state UNUSED)
{
    assert_owned_text(utf8_printable("é\x1b[2J\n\xff\xc2\x9b"), "é\\x1b[2J\\x0a\\xff\\u009b");
}

static void globs_match_whole_texts(void **state UNUSED)
{
    assert_true(glob_match("lua*_get?", "luaH_getñ"));
    assert_true(glob_match("*::operator[]", "a::operator[]"));
    assert_true(glob_match("**", ""));
    assert_false(glob_match("lua", "luaH"));
    assert_false(glob_match("LUA*", "luaH"));
    assert_false(
        glob_match("*a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
    assert_true(glob_match_path("*\\SRC/*.c", "c:/app/src\\main.C"));
}

static void a_long_error_keeps_its_cause(void **state UNUSED)
{
    error_info error = {0};

    assert_false(error_misuse(&error, "cannot open %9000s: denied", "x"));
    error_prefix(&error, "line %d", 3);
    assert_true(text_starts_with(error.message, "line 3: cannot open"));
    assert_true(text_ends_with(error.message, "x: denied"));
    assert_int_equal(error.exit_code, EXIT_MISUSE);
}

int test_text(void)
{
    const struct CMUnitTest text[] = {
        cmocka_unit_test(printf_gives_every_length),
        cmocka_unit_test(arrays_zero_reused_items),
        cmocka_unit_test(string_lists_end_with_null),
        cmocka_unit_test(a_cursor_stays_failed),
        cmocka_unit_test(every_character_round_trips),
        cmocka_unit_test(malformed_utf8_is_invalid),
        cmocka_unit_test(text_files_are_read_as_saved),
        cmocka_unit_test(old_traces_text_is_read_as_windows_does),
        cmocka_unit_test(printable_text_cannot_steer_a_terminal),
        cmocka_unit_test(globs_match_whole_texts),
        cmocka_unit_test(a_long_error_keeps_its_cause),
    };

    return cmocka_run_group_tests(text, NULL, NULL);
}
