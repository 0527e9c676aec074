#include "scenes.h"

#include "wayberm/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void note_line(void *user, wbm_log_level level, const char *line) {
    (void)level;
    stage *on = user;
    const size_t length = strlen(on->printed);
    snprintf(on->printed + length, sizeof on->printed - length, "%s|", line);
}

int stage_setup(void **state) {
    stage *on = calloc(1, sizeof *on);
    if (!on) return 1;
    test_context_open(&on->test, 2);
    on->desc = (wbm_script_desc){.path = "main.lua", .print = {note_line, on}};
    *state = on;
    return scratch_enter(&on->scratch);
}

void stage_end_script(stage *on) {
    wbm_script_destroy(on->script);
    on->script = NULL;
}

int stage_teardown(void **state) {
    stage *on = *state;
    stage_end_script(on);
    test_context_close(&on->test);
    const int failed = scratch_leave(&on->scratch);
    free(on);
    return failed;
}

void write_file(const char *path, const char *text) {
    assert_ok(wbm_disk_make_folders_for(path, false, &error));
    scratch_write(path, text);
}

wbm_status stage_run(stage *on, const char *text) {
    static const char *const mods[] = {"mods"};
    wbm_script_desc desc = on->desc;
    if (text) write_file(desc.path, text);
    if (!desc.mod_folders && wbm_disk_is_folder(mods[0])) {
        desc.mod_folders = mods;
        desc.mod_folder_count = 1;
    }
    stage_end_script(on);
    on->printed[0] = '\0';
    assert_ok(wbm_script_create(on->test.context, &desc, &on->script, &error));
    return wbm_script_run(on->script, NULL);
}

void check_run(stage *on, const char *text, const char *const *parts, const char *file, int line) {
    const wbm_status status = stage_run(on, text);
    const char *report = wbm_script_report(on->script);
    const char *fault = status != (parts[0] ? WBM_ERROR_SCRIPT : WBM_OK) ? wbm_status_name(status) : NULL;
    for (; !fault && *parts; parts++) {
        const bool is_unwanted = **parts == '!';
        if ((strstr(report, *parts + is_unwanted) != NULL) == is_unwanted) fault = *parts;
    }
    if (!fault) return;
    print_error("not as expected: %s\nthe scene:\n%s\nthe report:\n%s\n", fault, text ? text : on->desc.path, report);
    _fail(file, line);
}
