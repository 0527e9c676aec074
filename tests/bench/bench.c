#include "bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double thread_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double shortest(double (*now)(void), bench_work *work, void *user, int runs) {
    double best = INFINITY;
    for (int i = 0; i < runs; i++) {
        const double start = now();
        work(user);
        best = fmin(best, now() - start);
    }
    return best;
}

double bench_seconds(bench_work *work, void *user, int runs) { return shortest(wbm_clock_now, work, user, runs); }
double bench_cpu_seconds(bench_work *work, void *user, int runs) { return shortest(thread_clock, work, user, runs); }

static bool go_on(void *user, const wbm_piece *piece) {
    (void)user, (void)piece;
    return true;
}

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_times);
    return values[count / 2];
}

wbm_snapshot *bench_build(wbm_world *world) {
    wbm_snapshot *snapshot = NULL;
    BENCH_CHECK(wbm_world_commit(world, &snapshot, &error));
    BENCH_CHECK(wbm_snapshot_count_stats(snapshot, &(wbm_stats){0}, &error));
    return snapshot;
}

void bench_build_area(wbm_world *world, wbm_area area) {
    wbm_snapshot *snapshot = NULL;
    BENCH_CHECK(wbm_world_commit(world, &snapshot, &error));
    BENCH_CHECK(wbm_snapshot_visit_pieces_in(snapshot, area, go_on, NULL, &error));
}

void bench_heading(const char *subject) { printf("\n%s\n", subject); }

void bench_figure(const char *what, double value, const char *unit) {
    printf("  %-58s %10.2f %s\n", what, value, unit);
}

static void print_with_goal(const char *what, double value, const char *unit, const char *bound, double goal,
                            bool met) {
    printf("  %-58s %10.2f %-14s %s %g: %s\n", what, value, unit, bound, goal, met ? "met" : "MISSED");
}

void bench_at_least(const char *what, double value, double goal, const char *unit) {
    print_with_goal(what, value, unit, "at least", goal, value >= goal);
}

void bench_at_most(const char *what, double value, double goal, const char *unit) {
    print_with_goal(what, value, unit, "at most", goal, value <= goal);
}

void bench_check(wbm_status status, const wbm_error *error) {
    if (status == WBM_OK) return;
    fprintf(stderr, "%s: %s: %s\n", wbm_status_name(status), error->path, error->message);
    exit(1);
}
