#include "scene_run.h"

#include "preview/preview.h"
#include "report.h"
#include "samples.h"
#include "wayberm/road_view.h"
#include "wayberm/utf8.h"

#include <string.h>

/* Bytes of a game's name that leave room for the rest of a file's name. */
#define MAX_SAVE_NAME 128

static void write_log(void *user, wbm_log_level level, const char *message) {
    (void)user;
    if (level != WBM_LOG_INFO) complain("%s%s", level == WBM_LOG_WARNING ? "warning: " : "", message);
}

/* A scene in a mod's folder brings that mod. Where the mod itself is meant, its mod.lua stands in for a scene, since
 * init.lua must run only once. */
static void find_scene(application *app, const char *path) {
    const char *name = wbm_path_name(path);
    char *folder = wbm_disk_is_folder(path) ? text_of("%s", path) : text_of("%.*s", (int)(name - path), path);
    const bool in_mod = !wbm_script_is_map(name) && folder_holds(folder, "mod.lua") && folder_holds(folder, "init.lua");
    if (wbm_disk_is_folder(path)) name = in_mod && !folder_holds(folder, "main.lua") ? "mod.lua" : "main.lua";
    if (in_mod) {
        app->own_mod = text_of("%s", folder[0] ? folder : ".");
        APPEND(&app->mods, app->own_mod);
        if (strcmp(name, "init.lua") == 0) name = "mod.lua";
    }
    app->scene = path_in(in_mod ? app->own_mod : folder, name);
    free(folder);
}

/* NULL for a user with no home. */
static char *default_saves_folder(void) {
    char data[WBM_MAX_PATH];
    return wbm_disk_user_data_folder(data) ? path_in(data, "wayberm/saves") : NULL;
}

/* A game is known by where its scene really lies: by a name for people, and by the path's FNV-1a hash. */
static char *save_name(const char *scene) {
    char path[WBM_MAX_PATH];
    if (wbm_disk_resolve(scene, path, NULL) != WBM_OK) snprintf(path, sizeof path, "%s", scene);
    uint64_t hash = 0xcbf29ce484222325u;
    for (const char *at = path; *at; at++) hash = (hash ^ (uint8_t)*at) * 0x100000001b3u;
    if (ends_with(path, ".lua"))
        path[strlen(path) - strlen(ends_with(path, "/main.lua") ? "/main.lua" : ".lua")] = '\0';
    const char *name = wbm_path_name(path);
    return text_of("%s-%016llx.save", strlen(name) <= MAX_SAVE_NAME ? name : "game", (unsigned long long)hash);
}

/* Only a game that a person plays saves to the user's folder, so that a test never touches a best score. */
static void find_save(application *app) {
    const options *opts = app->opts;
    char *folder = opts->saves ? text_of("%s", opts->saves) : opts->command == FOR_RUN ? default_saves_folder() : NULL;
    if (!folder) return;
    char *name = save_name(app->scene);
    app->save = path_in(folder, name);
    free(name);
    free(folder);
}

int application_open(application *app, const options *opts) {
    *app = (application){.opts = opts, .tracks_provenance = opts->command == FOR_EDIT};
    char *why = NULL, *path = samples_resolve(opts->operand, &why);
    if (!path) {
        complain("%s", why);
        if (opts->json) report_failure_as_json(stdout, opts->operand, why);
        free(why);
        return EXIT_FAULT;
    }
    find_scene(app, path);
    find_save(app);
    free(path);
    for (size_t i = 0; i < opts->mods.count; i++) APPEND(&app->mods, opts->mods.items[i]);
    const int threads = (int)opts->threads.at[0];
    const wbm_context_desc desc = {.log = {write_log},
                                   .workers = opts->threads.set && !threads ? WBM_NO_WORKERS : threads,
                                   .simd = (wbm_simd)opts->simd};
    wbm_error error;
    return wbm_context_create(&desc, &app->context, &error) == WBM_OK ? 0 : complain_of(&error);
}

void application_close(application *app) {
    if (app->context) wbm_context_destroy(app->context);
    free(app->scene);
    free(app->save);
    free(app->own_mod);
    free((void *)app->mods.items);
}

static void fail(scene_run *run, const wbm_error *error) {
    char *cause = text_of_error(error);
    char scene[WBM_MAX_PATH];
    wbm_utf8_escape(run->app->scene, strlen(run->app->scene), "", scene, sizeof scene);
    run->failure = text_of("%s: %s", scene, cause);
    free(cause);
}

scene_run *scene_run_open(const application *app, wbm_file state) {
    const options *opts = app->opts;
    const double seconds = opts->time_limit.at[0];
    const size_t memory = (size_t)opts->memory_limit.at[0] << 20;
    /* The limits are for scripts that run away. A map takes what its size takes. */
    const bool is_map = wbm_script_is_map(app->scene);
    scene_run *run = NEW(scene_run);
    progress_open(&run->progress, &run->cancelled);
    const wbm_script_desc desc = {
        .path = app->scene,
        .mod_folders = app->mods.items,
        .mod_folder_count = app->mods.count,
        .trusted = opts->trust,
        .seconds = (opts->time_limit.set || is_map) && seconds == 0 ? -1 : seconds,
        .memory = (opts->memory_limit.set || is_map) && memory == 0 ? SIZE_MAX : memory,
        .state = state,
        .save_path = app->save,
        .map = {opts->heights.items, opts->heights.count, (wbm_map_side)opts->drive_on, opts->command == FOR_RUN},
        .progress = progress_of_script(&run->progress)};
    run->app = app;
    run->warnings_serial = UINT64_MAX;
    wbm_error error;
    if (wbm_script_create(app->context, &desc, &run->script, &error) != WBM_OK) fail(run, &error);
    if (app->tracks_provenance) scene_run_take_drafts(run, NULL, 0);
    return run;
}

void scene_run_take_drafts(scene_run *run, const wbm_script_draft *drafts, size_t count) {
    wbm_error error;
    if (!run->failure && wbm_script_track_provenance(run->script, drafts, count, &error) != WBM_OK) fail(run, &error);
}

wbm_status scene_run_commit(scene_run *run, wbm_error *error) {
    if (run->world) return wbm_world_commit(run->world, &run->snapshot, error);
    *error = (wbm_error){WBM_ERROR_INVALID, "",
                         "it makes no world; call wb.world {}, or see the profiles in it with \"wayberm preview\""};
    return error->status;
}

wbm_status scene_run_refresh(scene_run *run, wbm_error *error) {
    const wbm_status status = scene_run_commit(run, error);
    if (status != WBM_OK || wbm_snapshot_serial(run->snapshot) == run->warnings_serial) return status;
    run->warnings_serial = wbm_snapshot_serial(run->snapshot);
    /* The search builds every road, which nobody who wants a picture should wait for. */
    run->is_unsearched = !run->thorough && !run->app->opts->problems && wbm_snapshot_is_large(run->snapshot);
    const warning_search search = {!run->own_world, run->thorough, run->is_unsearched || run->puts_off_search};
    return warnings_gather(&run->warnings, run->script, run->snapshot, search, error);
}

/* Somebody who named a map wrote no script, and has no use for the line and the call at which it failed. */
static const char *without_map_script(const char *report) {
    int length = 0;
    sscanf(report, "wayberm/map_scene.lua:%*[0-9]: %*[a-z_.:] %n", &length);
    return report + length;
}

bool scene_run_build(scene_run *run, scene_step *step) {
    if (run->failure) return false;
    const double start = wbm_clock_now();
    wbm_error error;
    if (wbm_script_run(run->script, &error) != WBM_OK) {
        progress_end(&run->progress);
        const char *report = wbm_script_report(run->script);
        if (wbm_script_is_map(run->app->scene)) report = without_map_script(report);
        run->failure = report[0] ? text_of("%s", report) : text_of_error(&error);
        return false;
    }
    run->script_seconds = wbm_clock_now() - start;
    run->world = wbm_script_world(run->script);
    progress_begin(&run->progress, "building");
    wbm_status status = step(run, &error);
    progress_begin(&run->progress, "looking for problems");
    if (status == WBM_OK) status = scene_run_refresh(run, &error);
    progress_end(&run->progress);
    if (status != WBM_OK) fail(run, &error);
    run->total_seconds = wbm_clock_now() - start;
    return status == WBM_OK;
}

void scene_run_cancel(scene_run *run) {
    atomic_store(&run->cancelled, true);
    if (run->script) wbm_script_interrupt(run->script);
}

void scene_run_close(scene_run *run) {
    if (!run) return;
    preview_free(run->preview);
    if (run->own_world) wbm_world_destroy(run->own_world);
    wbm_script_destroy(run->script);
    progress_close(&run->progress);
    warnings_free(&run->warnings);
    free(run->failure);
    free(run);
}

void scene_run_report(const scene_run *run) {
    if (run->failure) {
        fprintf(stderr, "%s\n", run->failure);
    } else if (wbm_script_is_map(run->app->scene) && run->app->opts->command != FOR_CHECK) {
        warnings_print_briefly(&run->warnings);
    } else {
        warnings_print(&run->warnings);
    }
    if (!run->failure && run->is_unsearched && run->app->opts->command != FOR_EXPORT)
        print_line(stderr, "note: this world is large, so its problems are not listed; \"wayberm check\" does that");
}

scene_run *scene_run_load(const application *app, scene_step *step) {
    scene_run *run = scene_run_open(app, (wbm_file){0});
    const bool built = scene_run_build(run, step);
    scene_run_report(run);
    if (built) return run;
    scene_run_close(run);
    return NULL;
}
