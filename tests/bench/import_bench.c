/* The import of a generated town, against SUMO's netconvert. Each run is a process of its own, on one thread, and is
 * measured from its start to its end. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for wait4 */

#include "base/hash.h"
#include "bench/bench.h"

#include <lua.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wayberm/lua.h>

/* Metres. A street bends at three nodes between its junctions, and each node is moved a little at random. */
#define BLOCK 150.0
#define JUNCTION_JITTER 15.0
#define BEND_JITTER 3.0
enum { STEPS = 4, RUNS = 3, NOT_INSTALLED = 127 };

typedef struct cost {
    double seconds, megabytes;
} cost;

static double jitter(int i, int j, int axis) {
    const uint64_t bits = wbm_hash_u64(wbm_hash_u64((uint64_t)axis, (uint64_t)i), (uint64_t)j);
    return (double)(bits % 2001) / 1000 - 1;
}

/* Along one axis. `i` and `j` count steps, and one of them is at a junction. */
static double metres_of(int i, int j, int axis) {
    const int i0 = i - i % STEPS, j0 = j - j % STEPS;
    const double share = (double)(i % STEPS + j % STEPS) / STEPS;
    const double next = jitter(i0 + (i > i0) * STEPS, j0 + (j > j0) * STEPS, axis);
    return (axis ? j : i) * BLOCK / STEPS + JUNCTION_JITTER * ((1 - share) * jitter(i0, j0, axis) + share * next) +
           (share > 0 ? BEND_JITTER * jitter(i, j, axis) : 0);
}

/* Every eighth street is a main road of four lanes with signals, every fourth a collector, and a few are one-way. A way
 * is three blocks long. */
static void write_street(FILE *file, int street, int runs_north, int last, int *ways) {
    for (int first = 0; first < last; first += 3 * STEPS) {
        fprintf(file, "<way id='%d'>", ++*ways);
        for (int k = first; k <= first + 3 * STEPS && k <= last; k++)
            fprintf(file, "<nd ref='%d'/>",
                    1 + (runs_north ? k * (last + 1) + street * STEPS : street * STEPS * (last + 1) + k));
        fprintf(file, "<tag k='name' v='%s %d'/><tag k='highway' v=%s/></way>\n", runs_north ? "Avenue" : "Street",
                street,
                street % 8 == 4   ? "'primary'/><tag k='lanes' v='4'"
                : street % 4 == 0 ? "'tertiary'"
                : street % 8 == 2 ? "'residential'/><tag k='oneway' v='yes'"
                                  : "'residential'/><tag k='maxspeed' v='30'");
    }
}

/* A square of so many blocks has 2 * blocks * (blocks + 1) lengths of street. */
static void write_town(const char *path, int blocks) {
    FILE *file = fopen(path, "w");
    if (!file) exit(EXIT_FAILURE);
    const int last = blocks * STEPS;
    fputs("<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n", file);
    for (int j = 0; j <= last; j++) {
        for (int i = 0; i <= last; i += j % STEPS ? STEPS : 1) {
            const bool has_signals = i % (4 * STEPS) == 0 && j % (4 * STEPS) == 0 && (i | j) & 4 * STEPS;
            fprintf(file, "<node id='%d' lat='%.7f' lon='%.7f'%s>\n", 1 + j * (last + 1) + i,
                    48 + metres_of(i, j, 1) / 111190, 11 + metres_of(i, j, 0) / 74625,
                    has_signals ? "><tag k='highway' v='traffic_signals'/></node" : "/");
        }
    }
    for (int k = 0, ways = 0; k < 2 * (blocks + 1); k++) write_street(file, k / 2, k % 2, last, &ways);
    fputs("</osm>\n", file);
    fclose(file);
}

static void count_lane(void *count, const wbm_lane *lane) { *(size_t *)count += lane != NULL; }

static void import(const char *map) {
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = WBM_NO_WORKERS}, &context, &error));
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){"tests/bench/scenes/import.lua", .trusted = true},
                                  &script, &error));
    BENCH_CHECK(wbm_script_run(script, &error));
    lua_getglobal(wbm_script_lua(script), "import");
    lua_pushstring(wbm_script_lua(script), map);
    BENCH_CHECK(wbm_script_call(script, 1, 0, &error));
    wbm_snapshot *snapshot = NULL;
    size_t lanes = 0;
    BENCH_CHECK(wbm_world_commit(wbm_script_world(script), &snapshot, &error));
    BENCH_CHECK(wbm_snapshot_visit_lanes(snapshot, NULL, NULL, count_lane, &lanes, &error));
    _exit(lanes ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void convert(const char *map) {
    if (freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr))
        execlp("netconvert", "netconvert", "--xml-validation", "never", "--osm-files", map, "-o", "/dev/null", NULL);
    _exit(NOT_INSTALLED);
}

/* The least CPU time and peak memory of several runs, or zeros if the program is not installed. */
static cost measure(void (*work)(const char *map), const char *map) {
    cost least = {INFINITY, INFINITY};
    fflush(stdout);
    for (int run = 0; run < RUNS; run++) {
        const pid_t child = fork();
        if (child == 0) work(map);
        int status = 0;
        struct rusage used;
        if (child < 0 || wait4(child, &status, 0, &used) != child) exit(EXIT_FAILURE);
        if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_INSTALLED) return (cost){0};
        if (status != 0) exit(EXIT_FAILURE);
        least.seconds = fmin(least.seconds, (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                                                (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6);
        least.megabytes = fmin(least.megabytes, (double)used.ru_maxrss / 1024);
    }
    return least;
}

int main(void) {
    const char *const map = "build/bench_town.osm";
    write_town(map, 99);
    const cost large = measure(import, map);
    write_town(map, 31);
    const cost town = measure(import, map), peer = measure(convert, map);

    bench_heading("A map of 300 km, imported with its lanes");
    bench_figure("time", town.seconds * 1e3, "ms");
    bench_figure("peak memory", town.megabytes, "MB");
    if (peer.seconds > 0) {
        bench_at_most("time, against netconvert's", town.seconds / peer.seconds, 0.5, "times");
        bench_at_most("memory, against netconvert's", town.megabytes / peer.megabytes, 1, "times");
    }
    bench_at_most("time at ten times the size", large.seconds / town.seconds, 12, "times");
    bench_at_most("memory at ten times the size", large.megabytes / town.megabytes, 12, "times");
    return 0;
}
