/* Timing, and the table that the benchmarks print. A missed goal is reported, and fails nothing. */
#pragma once

#include "wayberm/wayberm.h"

typedef void bench_work(void *user);

/* The shortest of several runs, in seconds. The shortest is the one that other programs disturbed least. */
double bench_seconds(bench_work *work, void *user, int runs);
/* The same on this thread's own CPU clock, for work that no other thread shares. */
double bench_cpu_seconds(bench_work *work, void *user, int runs);

/* It sorts them. */
double bench_median(double *values, size_t count);

/* Commits, and builds every mesh that is not there yet. */
wbm_snapshot *bench_build(wbm_world *world);
/* The same for those in an area. */
void bench_build_area(wbm_world *world, wbm_area area);

void bench_heading(const char *subject);
void bench_figure(const char *what, double value, const char *unit);
void bench_at_least(const char *what, double value, double goal, const char *unit);
void bench_at_most(const char *what, double value, double goal, const char *unit);

/* Runs a call that may name `&error`, and ends the program if it fails. */
#define BENCH_CHECK(call)                                                                                              \
    do {                                                                                                               \
        wbm_error error = {0};                                                                                         \
        bench_check(call, &error);                                                                                     \
    } while (0)

void bench_check(wbm_status status, const wbm_error *error);
