/* The expected bytes are those of the Unicode Standard, chapter 3, and of the Windows-1252 code page. */
#include "support/testing.h"
#include "wayberm/utf8.h"

#include <string.h>

/* "a", U+00DF, U+9053 and U+1F697: one character of each length. */
#define SAMPLE "a\xc3\x9f\xe9\x81\x93\xf0\x9f\x9a\x97"
#define BROKEN "\xef\xbf\xbd"

static void check_decoded(const char *bytes, size_t size, const char *wanted) {
    test_context test;
    test_context_open(&test, WBM_NO_WORKERS);
    const wbm_allocator *allocator = wbm_context_allocator(test.context);
    wbm_file file = {memcpy(allocator->reallocate(allocator->user, NULL, size + 1), bytes, size + 1), size};
    assert_ok(wbm_utf8_decode(allocator, &file, &error));
    assert_string_equal(file.bytes, wanted);
    assert_int_equal(file.size, strlen(wanted));
    wbm_context_free_file(test.context, &file);
    test_context_close(&test);
}

#define assert_decodes(bytes, wanted) check_decoded(bytes, sizeof(bytes) - 1, wanted)

static void each_marked_encoding_gives_the_same_text(void **state) {
    (void)state;
    assert_decodes(SAMPLE, SAMPLE);
    assert_decodes("\xef\xbb\xbf" SAMPLE, SAMPLE);
    assert_decodes("\xff\xfe\x61\0\xdf\0\x53\x90\x3d\xd8\x97\xde", SAMPLE);
    assert_decodes("\xfe\xff\0\x61\0\xdf\x90\x53\xd8\x3d\xde\x97", SAMPLE);
    assert_decodes("\xff\xfe\0\0\x61\0\0\0\xdf\0\0\0\x53\x90\0\0\x97\xf6\1\0", SAMPLE);
    assert_decodes("\0\0\xfe\xff\0\0\0\x61\0\0\0\xdf\0\0\x90\x53\0\1\xf6\x97", SAMPLE);
}

static void marks_alone_are_no_text(void **state) {
    (void)state;
    assert_decodes("", "");
    assert_decodes("\xff\xfe", "");
    assert_decodes("\xef\xbb\xbf\xef\xbb\xbfx", "x");
}

static void bytes_outside_utf8_are_windows_1252(void **state) {
    (void)state;
    assert_decodes("\xdf \x80 \xc3\x9f", "\xc3\x9f \xe2\x82\xac \xc3\x9f");
    assert_decodes("\xef\xbb\xbf\xdf", "\xc3\x9f");
}

static void a_broken_unit_is_replaced_and_the_rest_is_kept(void **state) {
    (void)state;
    assert_decodes("\xff\xfe\x3d\xd8x\0", BROKEN "x");
    assert_decodes("\xff\xfe\x97\xdex\0\x3d\xd8", BROKEN "x" BROKEN);
    assert_decodes("\xff\xfex\0y", "x" BROKEN);
    assert_decodes("\0\0\xfe\xff\0\x11\0\0\0\0\0x", BROKEN "x");
}

static void control_characters_and_broken_bytes_are_escaped_once(void **state) {
    (void)state;
    static const char text[] = SAMPLE "\x1b[\n\t\0\x7f\xc2\x9b\x9b\\";
    char once[64], twice[64];
    assert_int_equal(wbm_utf8_escape(text, sizeof text - 1, "\t", once, sizeof once), sizeof text - 1);
    assert_string_equal(once, SAMPLE "\\x1b[\\n\t\\x00\\x7f\\xc2\\x9b\\x9b\\");
    wbm_utf8_escape(once, strlen(once), "\t", twice, sizeof twice);
    assert_string_equal(twice, once);
}

static void escaping_cuts_no_character_in_two(void **state) {
    (void)state;
    char out[6];
    assert_int_equal(wbm_utf8_escape(SAMPLE, strlen(SAMPLE), "", out, sizeof out), 3);
    assert_string_equal(out, "a\xc3\x9f");
    assert_int_equal(wbm_utf8_escape("ab\x1b", 3, "", out, sizeof out), 2);
    assert_string_equal(out, "ab");
}

static void an_error_quotes_a_name_on_one_line(void **state) {
    (void)state;
    wbm_stream stream;
    assert_fails(wbm_disk_reader().open(NULL, "a\n\x1b[2J", &stream, &error), WBM_ERROR_FILE, "\"a\\n\\x1b[2J\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_marked_encoding_gives_the_same_text),
        cmocka_unit_test(marks_alone_are_no_text),
        cmocka_unit_test(bytes_outside_utf8_are_windows_1252),
        cmocka_unit_test(a_broken_unit_is_replaced_and_the_rest_is_kept),
        cmocka_unit_test(control_characters_and_broken_bytes_are_escaped_once),
        cmocka_unit_test(escaping_cuts_no_character_in_two),
        cmocka_unit_test(an_error_quotes_a_name_on_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
