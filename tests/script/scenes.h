/* Scenes that a test writes into its scratch folder and runs. */
#pragma once

#include "support/scratch.h"
#include "support/testing.h"
#include "wayberm/lua.h"

#define WB "local wb = require 'wayberm' "

typedef struct stage {
    test_context test;
    wbm_script_desc desc; /* For the next run. Its path starts as "main.lua". */
    wbm_script *script;   /* Of the last run. */
    char printed[1024];   /* Each line of it, with a "|" after it. */
    void *scratch;
} stage;

int stage_setup(void **state);
int stage_teardown(void **state);
#define stage_test(function) cmocka_unit_test_setup_teardown(function, stage_setup, stage_teardown)

/* Makes the folders too. */
void write_file(const char *path, const char *text);
/* Writes `text` to the stage's path unless it is NULL, and runs that in a new script, with mods/ if there is one. */
wbm_status stage_run(stage *on, const char *text);
void stage_end_script(stage *on);

#define assert_runs(on, text) check_run(on, text, (const char *[]){NULL}, __FILE__, __LINE__)
/* The scene must fail, with each of the texts in its report; or not in it, for one that starts with "!". */
#define assert_reports(on, text, ...) check_run(on, text, (const char *[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)

void check_run(stage *on, const char *text, const char *const *parts, const char *file, int line);
