/* Grid towns on hills that are far larger than the budget for roads. Each is measured in a process of its own, so that
 * the system can say how much memory it took at most. */
#include "bench/bench.h"
#include "support/scratch.h"
#include "wayberm/lua.h"

#include <lua.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each way, for 10,000 km and 100,000 km. */
enum { STREETS = 200, STREETS_OF_TEN_TIMES = 632 };
#define BLOCK 125.0
/* Where the block that is edited begins. */
#define CORNER (10 * BLOCK)

static const char scene[] = "local wb = require 'wayberm'\n"
                            "local world = wb.world { area = { 0, 0, 256, 256 } }\n"
                            "world:terrain { height = wb.field.perlin { wavelength = 900, octaves = 3 } * 15 }\n"
                            "local side = (streets - 1) * 125\n"
                            "for at = 0, side, 125 do\n"
                            "  world:road { profile = 'stock:street', points = { { -30, at }, { side + 30, at } } }\n"
                            "  world:road { profile = 'stock:street', points = { { at, -30 }, { at, side + 30 } } }\n"
                            "end\n"
                            "local x, moved = 1300, nil\n"
                            "function move()\n"
                            "  x = x + 0.5\n"
                            "  local desc = { profile = 'stock:street', points = { { x, 1250 }, { x, 1375 } } }\n"
                            "  if moved then moved:update(desc) else moved = world:road(desc) end\n"
                            "end\n";

static double most_megabytes(void) {
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    return (double)used.ru_maxrss * 1024 / 1e6;
}

static wbm_snapshot *commit(wbm_script *script) {
    wbm_snapshot *snapshot = NULL;
    BENCH_CHECK(wbm_world_commit(wbm_script_world(script), &snapshot, &error));
    return snapshot;
}

/* The process ends without closing it. */
static wbm_script *open_town(int streets, double times) {
    char text[sizeof scene + 32];
    snprintf(text, sizeof text, "local streets = %d\n%s", streets, scene);
    scratch_save("town.lua", text);
    const double start = wbm_clock_now();
    wbm_context *context = NULL;
    wbm_script *script = NULL;
    BENCH_CHECK(wbm_context_create(NULL, &context, &error));
    BENCH_CHECK(wbm_script_create(context, &(wbm_script_desc){"town.lua", .memory = SIZE_MAX}, &script, &error));
    BENCH_CHECK(wbm_script_run(script, &error));
    BENCH_CHECK(wbm_snapshot_probe(commit(script), (wbm_position){CORNER, CORNER}, &(wbm_hit){0}, &error));
    bench_at_most("from the script to the first probe", wbm_clock_now() - start, 2 * times, "s");
    bench_at_most("  its memory", most_megabytes(), 400 * times, "MB");
    return script;
}

static void move_street(void *script) {
    lua_getglobal(wbm_script_lua(script), "move");
    BENCH_CHECK(wbm_script_call(script, 0, 0, &error));
    commit(script);
}

static void move_and_build(void *script) {
    move_street(script);
    bench_build_area(wbm_script_world(script), (wbm_area){CORNER, CORNER, CORNER + BLOCK, CORNER + BLOCK});
}

static void ignore_problem(void *user, const wbm_problem *problem) { (void)user, (void)problem; }

/* What `wayberm check` asks for. */
static void check(void *script) {
    const wbm_snapshot *snapshot = commit(script);
    BENCH_CHECK(wbm_snapshot_hash(snapshot, NULL, &(uint64_t){0}, &error));
    BENCH_CHECK(wbm_snapshot_visit_problems(snapshot, ignore_problem, NULL, &error));
    bench_build(wbm_script_world(script));
}

static void measure_town(void) {
    bench_heading("A grid town of 10,000 km on hills");
    wbm_script *script = open_town(STREETS, 1);
    bench_at_most("moving one street", bench_seconds(move_street, script, 40) * 1e3, 1.5, "ms");
    bench_figure("the same with its meshes and props", bench_seconds(move_and_build, script, 40) * 1e3, "ms");
    bench_figure("checking all of it", bench_seconds(check, script, 1), "s");
    bench_at_most("  its memory", most_megabytes(), 800, "MB");
}

static void measure_ten_times(void) {
    bench_heading("The same of 100,000 km");
    wbm_script *script = open_town(STREETS_OF_TEN_TIMES, 10);
    bench_figure("moving one street", bench_seconds(move_street, script, 40) * 1e3, "ms");
}

static bool run_apart(void (*measure)(void)) {
    const pid_t child = fork();
    if (child == 0) {
        measure();
        _exit(fflush(stdout));
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(void) {
    if (scratch_enter(NULL)) return EXIT_FAILURE;
    const bool is_done = run_apart(measure_town) && run_apart(measure_ten_times);
    return scratch_leave(NULL) || !is_done;
}
