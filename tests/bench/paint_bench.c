/* What the stock library's paint adds to a commit, on streets that are already built. */
#include "base/maths/maths.h"
#include "bench/bench.h"

#include <lua.h>
#include <stdio.h>
#include <wayberm/lua.h>

enum { RUNS = 5 };

typedef struct subject {
    wbm_context *context;
    wbm_script *script;
    const char *function, *kind;
    wbm_snapshot *snapshot;
} subject;

typedef struct cost {
    double script, commit; /* Seconds. */
    size_t triangles;
} cost;

static void call(void *user) {
    const subject *scene = user;
    lua_State *L = wbm_script_lua(scene->script);
    lua_getglobal(L, scene->function);
    lua_pushstring(L, scene->kind);
    BENCH_CHECK(wbm_script_call(scene->script, 1, 0, &error));
}

static void commit(void *user) {
    subject *scene = user;
    scene->snapshot = bench_build(wbm_script_world(scene->script));
}

static void move_one(void *user) {
    call(user);
    commit(user);
}

/* `timer` is the commit's. */
static cost cost_of(subject *scene, const char *kind, double (*timer)(bench_work *work, void *user, int runs)) {
    cost least = {INFINITY, INFINITY};
    scene->kind = kind;
    for (int run = 0; run < RUNS; run++) {
        scene->function = "lay_streets";
        move_one(scene);
        const size_t bare = wbm_snapshot_stats(scene->snapshot).road_triangles;
        scene->function = "paint";
        least.script = wbm_min(least.script, bench_cpu_seconds(call, scene, 1));
        least.commit = wbm_min(least.commit, timer(commit, scene, 1));
        least.triangles = wbm_snapshot_stats(scene->snapshot).road_triangles - bare;
    }
    return least;
}

static subject open_scene(int workers) {
    subject scene = {0};
    BENCH_CHECK(wbm_context_create(&(wbm_context_desc){.workers = workers}, &scene.context, &error));
    BENCH_CHECK(wbm_script_create(scene.context,
                                  &(wbm_script_desc){"tests/bench/scenes/paint_streets.lua", .seconds = -1},
                                  &scene.script, &error));
    BENCH_CHECK(wbm_script_run(scene.script, &error));
    return scene;
}

static void close_scene(const subject *scene) {
    wbm_script_destroy(scene->script);
    wbm_context_destroy(scene->context);
}

int main(void) {
    bench_heading("Paint: 10,000 pieces on 100 km of street, six arrows to each word, rectangle and hatching");
    subject scene = open_scene(0);
    bench_at_most("the commit", 1000 * cost_of(&scene, "mixed", bench_seconds).commit, 50, "ms");
    close_scene(&scene);

    scene = open_scene(WBM_NO_WORKERS);
    const cost mixed = cost_of(&scene, "mixed", bench_cpu_seconds);
    bench_figure("the same on one core", 1000 * mixed.commit, "ms");
    bench_figure("triangles", (double)mixed.triangles / 1000, "thousand");
    bench_figure("the calls in Lua, before the commit", 1000 * mixed.script, "ms");
    scene.function = "move_one";
    bench_figure("turning one of them", 1000 * bench_cpu_seconds(move_one, &scene, RUNS), "ms");
    static const char *const kinds[] = {"arrows", "words", "rectangles", "hatchings"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        char what[64];
        snprintf(what, sizeof what, "10,000 %s, on one core", kinds[i]);
        bench_figure(what, 1000 * cost_of(&scene, kinds[i], bench_cpu_seconds).commit, "ms");
    }
    close_scene(&scene);
    return 0;
}
