#include "base/files/output.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#endif

static void assert_holds(const char *path, const char *wanted) {
    char *text = scratch_read(path, NULL);
    assert_string_equal(text, wanted);
    free(text);
}

static void the_old_file_stands_until_the_commit(void **state) {
    (void)state;
    scratch_write("out", "old");
    wbm_output output;
    assert_ok(wbm_output_open(&output, "out", &error));
    wbm_output_write(&output, "newer", 5);
    assert_holds("out", "old");
    assert_ok(wbm_output_commit(&output, &error));
    assert_holds("out", "newer");
    assert_int_equal(scratch_count(), 1);
}

static void an_abandoned_output_leaves_nothing(void **state) {
    (void)state;
    wbm_output output;
    assert_ok(wbm_output_open(&output, "out", &error));
    wbm_output_write(&output, "half", 4);
    fclose(wbm_output_scratch(&output));
    wbm_output_abandon(&output);
    assert_int_equal(scratch_count(), 0);
}

static void a_name_is_utf8_on_every_system(void **state) {
    (void)state;
    assert_ok(wbm_disk_write("Straße 道", "one\r\ntwo\n", 9, &error));
    wbm_stream stream;
    assert_ok(wbm_disk_reader().open(NULL, "Straße 道", &stream, &error));
    char text[16] = "";
    size_t size = sizeof text;
    assert_ok(stream.read(stream.handle, text, &size, &error));
    stream.close(stream.handle);
    assert_int_equal(stream.size, 9);
    assert_string_equal(text, "one\r\ntwo\n");
    assert_fails(wbm_disk_reader().open(NULL, ".", &stream, &error), WBM_ERROR_FILE, "it is a folder");
#ifdef _WIN32
    assert_int_equal(_wunlink(L"Straße 道"), 0);
#endif
}

#ifndef _WIN32
static void a_replaced_file_keeps_its_mode(void **state) {
    (void)state;
    scratch_write("out", "old");
    assert_int_equal(chmod("out", 0640), 0);
    assert_ok(wbm_disk_write("out", "newer", 5, &error));
    struct stat facts;
    assert_int_equal(stat("out", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

static void a_write_that_fails_keeps_the_old_file(void **state) {
    (void)state;
    static const char large[100000];
    scratch_write("out", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    wbm_error failure;
    const wbm_status status = wbm_disk_write("out", large, sizeof large, &failure);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(status, WBM_ERROR_FILE);
    assert_string_equal(failure.message, "cannot write \"out\": File too large");
    assert_holds("out", "old");
    assert_int_equal(scratch_count(), 1);
}

static void a_pipe_is_written_to_and_not_replaced(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    assert_ok(wbm_disk_write("pipe", "through", 8, &error));
    char text[8];
    assert_int_equal(read(reader, text, sizeof text), 8);
    assert_string_equal(text, "through");
    close(reader);
    struct stat facts;
    assert_true(stat("pipe", &facts) == 0 && S_ISFIFO(facts.st_mode));
}

static void a_link_is_followed_even_to_a_file_that_is_yet_to_be(void **state) {
    (void)state;
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_int_equal(symlink("../real", "folder/link"), 0);
    assert_ok(wbm_disk_write("folder/link", "first", 5, &error));
    assert_ok(wbm_disk_write("folder/link", "second", 6, &error));
    assert_holds("real", "second");
}
#endif

static void a_path_that_cannot_be_written_is_named(void **state) {
    (void)state;
    assert_fails(wbm_disk_write("missing/out", "", 0, &error), WBM_ERROR_FILE, "\"missing/out\": No such file");
    assert_fails(wbm_disk_write(".", "", 0, &error), WBM_ERROR_FILE, "\".\": Is a directory");
    assert_fails(wbm_disk_write("", "", 0, &error), WBM_ERROR_FILE, "No such file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_old_file_stands_until_the_commit),
        scratch_test(an_abandoned_output_leaves_nothing),
        scratch_test(a_name_is_utf8_on_every_system),
#ifndef _WIN32
        scratch_test(a_replaced_file_keeps_its_mode),
        scratch_test(a_write_that_fails_keeps_the_old_file),
        scratch_test(a_pipe_is_written_to_and_not_replaced),
        scratch_test(a_link_is_followed_even_to_a_file_that_is_yet_to_be),
#endif
        scratch_test(a_path_that_cannot_be_written_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
