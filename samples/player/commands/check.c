/* wayberm check: builds a scene with no GPU, and reports on it to a person or as JSON. */
#include "base/process.h"
#include "commands/commands.h"
#include "reloader.h"
#include "report.h"

/* A library of sections makes no world, and is worth checking too. */
static wbm_status build_and_hash(scene_run *run, wbm_error *error) {
    wbm_status status = WBM_OK;
    if (!run->world) status = wbm_world_create(run->app->context, NULL, &run->own_world, error);
    if (run->own_world) run->world = run->own_world;
    if (status == WBM_OK) status = scene_run_commit(run, error);
    if (status != WBM_OK) return status;
    const wbm_progress progress = progress_begin(&run->progress, "building");
    status = wbm_snapshot_hash(run->snapshot, &progress, &run->hash, error);
    if (status == WBM_OK) status = wbm_snapshot_count_coverage(run->snapshot, &run->coverage, error);
    run->thorough = true;
    return status;
}

/* `json` is NULL for a report to people. Gives an exit status. */
static int judge(const scene_run *run, FILE *json) {
    const size_t count = run->warnings.count;
    const bool too_strict = !run->failure && run->app->opts->strict && count;
    scene_run_report(run);
    if (json && run->failure) report_failure_as_json(json, run->app->scene, run->failure);
    if (json && !run->failure) report_as_json(json, run, !too_strict);
    if (!json && !run->failure) report_for_people(run);
    if (json && ferror(json)) return complain("cannot write to standard output");
    if (too_strict) complain("%zu warning%s, and --strict allows none", count, count == 1 ? "" : "s");
    return run->failure || too_strict ? EXIT_FAULT : EXIT_SUCCESS;
}

/* Only a signal ends it, unless it cannot begin. */
static int watch(const application *app, FILE *json) {
    reloader *watcher = reloader_start(app, build_and_hash, NULL);
    if (!watcher) return EXIT_FAULT;
    for (scene_run *good = NULL;;) {
        scene_run *latest = reloader_take(watcher, true);
        judge(latest, json);
        fputs("Watching for a save; Ctrl-C stops.\n\n", stderr);
        scene_run *spent = latest->failure ? latest : good;
        if (!latest->failure) good = latest;
        scene_run_close(spent);
        wbm_registry_sweep(wbm_context_registry(app->context));
    }
}

int command_check(const application *app) {
    FILE *json = app->opts->json ? wbm_process_divert_output() : NULL;
    if (app->opts->json && !json) return complain("cannot write to standard output");
    int status;
    if (app->opts->watch) {
        status = watch(app, json);
    } else {
        scene_run *run = scene_run_open(app, (wbm_file){0});
        scene_run_build(run, build_and_hash);
        status = judge(run, json);
        scene_run_close(run);
    }
    if (json) fclose(json);
    return status;
}
