/* wayberm check: builds a scene with no GPU, and reports on it to a person or as JSON. */
#include "commands.h"
#include "progress.h"
#include "reloader.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

/* A library of sections makes no world, and is worth checking too. */
static wbm_status build_and_hash(stage *run, wbm_error *error) {
    wbm_status status = WBM_OK;
    if (!run->world) status = wbm_world_create(run->where->context, NULL, &run->own_world, error);
    if (run->own_world) run->world = run->own_world;
    if (status == WBM_OK) status = stage_commit(run, error);
    if (status != WBM_OK) return status;
    progress_bar bar;
    const wbm_progress progress = progress_begin(&bar, "building", run);
    status = wbm_snapshot_hash(run->snapshot, &progress, &run->hash, error);
    progress_end(&bar);
    return status;
}

static void print_for_people(const stage *run) {
    const wbm_stats stats = wbm_snapshot_stats(run->snapshot);
    const wbm_area area = wbm_snapshot_area(run->snapshot);
    printf("scene: %s%s\n", run->where->scene, run->own_world ? " (it makes no world)" : "");
    printf("area: %.10g,%.10g,%.10g,%.10g\n", area.x0, area.z0, area.x1, area.z1);
    printf("roads: %zu (%.0f m, %zu triangles)\n", stats.roads, stats.road_metres, stats.road_triangles);
    printf("junctions: %zu\nprops: %zu\nlights: %zu\n", stats.junctions, stats.props, stats.lights);
    printf("tiles: %zu (%zu triangles)\n", stats.tiles, stats.terrain_triangles);
    printf("time: %.0f ms (script %.0f ms, roads %.0f ms)\n", 1000 * run->total_seconds, 1000 * run->script_seconds,
           1000 * stats.road_seconds);
    printf("problems: %zu\nhash: %016" PRIx64 "\n", run->warnings.count, run->hash);
}

/* JSON is UTF-8 and a script's text may be any bytes: each that is no part of a character becomes U+FFFD. */
static json_t *json_of_text(const char *text) {
    json_t *whole = json_string(text);
    if (whole) return whole;
    LIST(char) mended = {0};
    while (*text) {
        const unsigned char lead = (unsigned char)*text;
        const size_t length = strnlen(text, lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
        json_t *sound = json_stringn(text, length);
        for (const char *byte = sound ? json_string_value(sound) : "\xef\xbf\xbd"; *byte; byte++)
            APPEND(&mended, *byte);
        text += sound ? length : 1;
        json_decref(sound);
    }
    whole = json_stringn(mended.items, mended.count);
    free(mended.items);
    return whole;
}

static json_t *json_of_warning(const warning *each) {
    const wbm_vec3 at = each->position;
    return json_pack("{so so so? so? so?}", "code", json_of_text(each->code), "message", json_of_text(each->message),
                     "file", each->file[0] ? json_of_text(each->file) : NULL, "line",
                     each->file[0] ? json_integer(each->line) : NULL, "position",
                     each->placed ? json_pack("[fff]", at.x, at.y, at.z) : NULL);
}

static json_t *json_of_stats(wbm_stats stats) {
    return json_pack("{sI sf sI sI sI sI sI sI}", "roads", (json_int_t)stats.roads, "road_metres", stats.road_metres,
                     "road_triangles", (json_int_t)stats.road_triangles, "junctions", (json_int_t)stats.junctions,
                     "props", (json_int_t)stats.props, "lights", (json_int_t)stats.lights, "tiles",
                     (json_int_t)stats.tiles, "terrain_triangles", (json_int_t)stats.terrain_triangles);
}

static json_t *json_of_stage(const stage *run, bool passed) {
    json_t *scene = json_of_text(run->where->scene), *problems = json_array();
    if (run->failure) {
        return json_pack("{sb so so so}", "ok", false, "scene", scene, "error", json_of_text(run->failure), "problems",
                         problems);
    }
    for (size_t i = 0; i < run->warnings.count; i++) {
        json_array_append_new(problems, needed(json_of_warning(&run->warnings.items[i])));
    }
    const wbm_stats stats = wbm_snapshot_stats(run->snapshot);
    const wbm_area area = wbm_snapshot_area(run->snapshot);
    return json_pack("{sb so so s[ffff] so s{sf sf sf} so}", "ok", passed, "scene", scene, "hash",
                     json_sprintf("%016" PRIx64, run->hash), "area", area.x0, area.z0, area.x1, area.z1, "stats",
                     json_of_stats(stats), "seconds", "total", run->total_seconds, "script", run->script_seconds,
                     "roads", stats.road_seconds, "problems", problems);
}

/* `json` is NULL for a report to people. Gives an exit status. */
static int report(const stage *run, FILE *json) {
    const size_t count = run->warnings.count;
    const bool too_strict = !run->failure && run->where->given->strict && count;
    stage_report(run);
    if (json) {
        json_t *document = needed(json_of_stage(run, !too_strict));
        const bool written =
            json_dumpf(document, json, JSON_REAL_PRECISION(15)) == 0 && fputc('\n', json) != EOF && fflush(json) == 0;
        json_decref(document);
        if (!written) return complain("cannot write to standard output");
    } else if (!run->failure) {
        print_for_people(run);
    }
    if (too_strict) complain("%zu warning%s, and --strict allows none", count, count == 1 ? "" : "s");
    return run->failure || too_strict ? EXIT_FAULT : EXIT_SUCCESS;
}

/* Only a signal ends it, unless it cannot begin. */
static int watch(const studio *where, FILE *json) {
    reloader *watcher = reloader_start(where, build_and_hash, NULL);
    if (!watcher) return EXIT_FAULT;
    for (stage *good = NULL;;) {
        stage *news = reloader_take(watcher, true);
        report(news, json);
        fputs("Watching for a save; Ctrl-C stops.\n\n", stderr);
        stage *spent = news->failure ? news : good;
        if (!news->failure) good = news;
        stage_close(spent);
        wbm_registry_sweep(wbm_context_registry(where->context));
    }
}

/* Takes standard output for itself, and sends whatever scripts print there to standard error. */
static FILE *claim_output(void) {
    const int descriptor = dup(STDOUT_FILENO);
    return descriptor < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ? NULL : fdopen(descriptor, "w");
}

int command_check(const studio *where) {
    FILE *json = where->given->json ? claim_output() : NULL;
    if (where->given->json && !json) return complain("cannot write to standard output");
    int status;
    if (where->given->watch) {
        status = watch(where, json);
    } else {
        stage *run = stage_open(where, (wbm_file){0});
        stage_build(run, build_and_hash);
        status = report(run, json);
        stage_close(run);
    }
    if (json) fclose(json);
    return status;
}
