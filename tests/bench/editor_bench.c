/* The editor with no window, in a town of 100 km whose file spells out each of its 1,012 streets. A hand drags the
 * middle point of one street about, and lets go now and then, always where it has not yet been. */
#include "bench.h"
#include "editor/editor.h"
#include "support/scratch.h"

#include <lauxlib.h>
#include <time.h>

enum { STREETS = 23, BLOCK = 100, DRAGS = 11, MOVES_PER_DRAG = 10 };

static const picture_size window = {1280, 720, 1};
/* The blocks around the street. */
static const wbm_area view_area = {1000, 1000, 1200, 1300};

typedef struct desk {
    viewer view;
    editor edit;
    input controls;
} desk;

typedef struct timings {
    LIST(double) waits;
    double work; /* CPU seconds on all threads. */
} timings;

/* Gives the line of the street that is dragged. */
static int write_town(void) {
    FILE *file = or_exit(fopen("town.lua", "wb"));
    fputs("local wb = require \"wayberm\"\n"
          "local world = wb.world {}\n"
          "world:terrain { height = wb.field.perlin { wavelength = 900, octaves = 4 } * 20 }\n",
          file);
    int line = 3, dragged = 0;
    for (int i = 0; i < STREETS; i++) {
        for (int j = 0; j + 1 < STREETS; j++, line += 2) {
            const int a = i * BLOCK, b = j * BLOCK, c = b + BLOCK;
            if (i == STREETS / 2 && j == STREETS / 2) dragged = line + 1;
            fprintf(file,
                    "world:road { profile = \"stock:street\", points = { { %d, %d }, { %d, %d }, { %d, %d } } }\n", a,
                    b, a, b + BLOCK / 2, a, c);
            fprintf(file, "world:road { profile = \"stock:street\", points = { { %d, %d }, { %d, %d } } }\n", b, a, c,
                    a);
        }
    }
    fclose(file);
    return dragged;
}

/* Runs Lua in the editor's own state, and gives its two results as a place in the window. */
static wbm_pixel ask(desk *at, const char *code) {
    lua_State *L = at->edit.L;
    if (luaL_loadstring(L, code) || lua_pcall(L, 0, 2, 0)) exit(complain("%s", lua_tostring(L, -1)));
    const wbm_pixel pixel = {lua_tonumber(L, -2), lua_tonumber(L, -1)};
    lua_pop(L, 2);
    return pixel;
}

static void add_time(timings *times, double start, clock_t work_before) {
    APPEND(&times->waits, wbm_clock_now() - start);
    times->work += (double)(clock() - work_before) / CLOCKS_PER_SEC;
}

/* One frame of the editor, and the meshes that a camera above the street then needs. `times` may be NULL. */
static void advance(desk *at, timings *times) {
    const clock_t work_before = clock();
    const double start = wbm_clock_now();
    editor_advance(&at->edit, window, &at->controls, 1.0 / 60);
    bench_build_area(at->view.shown->world, view_area);
    if (times) add_time(times, start, work_before);
    input_begin_frame(&at->controls);
}

static void drag(desk *at, int number, timings *moves, timings *releases, timings *searches) {
    at->controls.pointer = ask(at, "local road = require('editor.session').selection.thing.value\n"
                                   "return require('editor.marks').project(road:at(road:s_of(2)).position)");
    advance(at, NULL);
    input_add(&at->controls, (key_event){"mouse1", true});
    advance(at, NULL);
    for (int i = 0; i < MOVES_PER_DRAG; i++) {
        at->controls.pointer.x += number % 2 ? -6 : 6;
        at->controls.pointer.y += 0.7;
        advance(at, moves);
    }
    const size_t runs = at->edit.runs;
    input_add(&at->controls, (key_event){"mouse1", false});
    advance(at, releases);
    if (at->edit.runs != runs + 1 || at->edit.faults) exit(complain("the drag was not written"));
    /* A hand rests for a moment, and the problems are found meanwhile. */
    const double released = wbm_clock_now();
    const clock_t work_before = clock();
    while (chores_are_left(&at->edit.chores)) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        if (!at->edit.chores.is_busy || atomic_load(&at->edit.chores.is_done)) advance(at, NULL);
    }
    add_time(searches, released, work_before);
}

static void report(const char *what, timings *times, double goal) {
    const size_t count = times->waits.count;
    const double median = 1000 * bench_median(times->waits.items, count);
    if (goal > 0)
        bench_at_most(what, median, goal, "ms");
    else
        bench_figure(what, median, "ms");
    bench_figure("  CPU time on all threads, on average", 1000 * times->work / (double)count, "ms");
    free(times->waits.items);
}

int main(void) {
    if (scratch_enter(NULL)) return EXIT_FAULT;
    const int line = write_town();
    const options opts = {.operand = "town.lua"};
    application app;
    if (application_open(&app, &opts)) return EXIT_FAULT;
    app.tracks_provenance = true;
    scene_run *run = scene_run_load(&app, scene_run_commit);
    if (!run) return EXIT_FAULT;

    desk at = {0};
    viewer_open(&at.view, &app);
    editor_open(&at.edit, &at.view, NULL);
    editor_accept(&at.edit, run);
    editor_select_line(&at.edit, line, true);
    ask(&at, "require('editor.host').set_camera(1100, 130, 1190, 1100, 0, 1150)");
    advance(&at, NULL);
    timings moves = {0}, releases = {0}, searches = {0};
    for (int i = 0; i < DRAGS; i++) drag(&at, i, &moves, &releases, &searches);

    bench_heading("The editor in a town of 100 km (the median)");
    report("from a mouse move to new meshes", &moves, 5);
    report("from letting go to the written file and new meshes", &releases, 100);
    bench_figure("  of which the scene's run, the last time", 1000 * at.view.shown->total_seconds, "ms");
    report("from then until the problems are listed", &searches, 0);
    editor_close(&at.edit);
    viewer_close(&at.view);
    input_free(&at.controls);
    application_close(&app);
    return scratch_leave(NULL);
}
