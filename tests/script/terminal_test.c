/* What a script writes to a terminal, seen from the other end of a pseudoterminal. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for posix_openpt */

#include "scenes.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Runs a scene with one of its standard streams on a terminal, and gives what arrives up to a full stop. */
static const char *shown_by(stage *on, int stream, const char *scene) {
    static char shown[256];
    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(screen >= 0 && grantpt(screen) == 0 && unlockpt(screen) == 0);
    fflush(NULL);
    const int terminal = open(ptsname(screen), O_WRONLY | O_NOCTTY), saved = dup(stream);
    dup2(terminal, stream);
    on->desc.print = (wbm_log){0};
    const wbm_status status = stage_run(on, scene);
    dup2(saved, stream);
    close(saved);
    close(terminal);
    assert_int_equal(status, WBM_OK);
    size_t size = 0;
    while (size + 1 < sizeof shown && read(screen, &shown[size], 1) == 1 && shown[size] != '.') size++;
    shown[size] = '\0';
    close(screen);
    return shown;
}

static void the_sandbox_cannot_steer_a_terminal(void **state) {
    assert_string_equal(shown_by(*state, STDOUT_FILENO, "print('\\27[2J', 'é\\7.')"), "\\x1b[2J\té\\x07");
    assert_string_equal(shown_by(*state, STDOUT_FILENO, "io.write('\\27'):write('\\u{9b}.')"), "\\x1b\\xc2\\x9b");
    assert_string_equal(shown_by(*state, STDERR_FILENO, "io.stderr:write '\\27]0;title.'"), "\\x1b]0;title");
}

static void a_trusted_script_prints_in_colour(void **state) {
    stage *on = *state;
    on->desc.trusted = true;
    assert_string_equal(shown_by(on, STDOUT_FILENO, "print '\\27[31mred.'"), "\x1b[31mred");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(the_sandbox_cannot_steer_a_terminal),
        stage_test(a_trusted_script_prints_in_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
