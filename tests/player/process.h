/* Runs the wayberm command as a person would, from the test's own folder. */
#pragma once

#include "support/scratch.h"
#include "support/testing.h"

#include <sys/types.h>

enum { MAX_SAID = 1 << 15 };

typedef struct outcome {
    int status; /* As a shell gives it: 128 more than the signal that ended it. */
    char out[MAX_SAID], err[MAX_SAID];
} outcome;

/* Whether the command under test is the one for Windows. WAYBERM_UNDER_WINE then names a script that starts it. */
bool process_is_under_wine(void);

/* `line` is for a shell, in which `wayberm` is the command under test. Its output goes to the files "out" and "err". */
pid_t process_start(const char *line);
/* The result is good until the next call of either. */
const outcome *process_finish(pid_t process);
const outcome *process_run(const char *line);

/* For cmocka: ends a process that a failed test left running, and leaves the scratch folder. */
int process_teardown(void **state);
#define process_test(function) cmocka_unit_test_setup_teardown(function, scratch_enter, process_teardown)

/* For loops that wait for something: sleeps a moment, and fails the test once `began` is long ago. */
void keep_waiting(double began, const char *what);
/* Until a file holds `words` at least so many times. */
void wait_for_words(const char *path, const char *words, int times);

#define assert_says(text, words) check_says(text, words, __FILE__, __LINE__)
/* Runs a line, and expects a status and some words on standard error. */
#define assert_run(line, status, words) check_run(line, status, words, __FILE__, __LINE__)

void check_says(const char *text, const char *words, const char *file, int line);
const outcome *check_run(const char *command, int status, const char *words, const char *file, int line);

/* A script's first lines, which make `world` and `plain`: a level road, 6 m wide, of `paint`. Its own start at 2. */
#define PRELUDE(paint) "local wb = require 'wayberm' local world = wb.world {} " PLAIN_PROFILE(paint)
#define PLAIN_PROFILE(paint)                                                                                           \
    "local half = wb.section { name = 'half', lanes = { { from = 0, to = 3 } }, surfaces = { { material = "            \
    "wb.material { color = '" paint "' }, points = { { 0, 0 }, { 3, 0 } } } } } "                                      \
    "local plain = wb.profile { name = 'plain', left = { half }, right = { half } }\n"
#define ROAD(paint) PRELUDE(paint) "world:road { profile = plain, points = { { 0, 0, 0 }, { 20, 0, 0 } } }\n"
/* Its bend is tighter than it is wide. */
#define TIGHT_ROAD "world:road { profile = plain, curve = 'arcs', radius = 1, points = { {0,50}, {30,50}, {30,80} } }\n"
