#include "stage.h"

#include "report.h"
#include "samples.h"
#include "showroom.h"

#include <string.h>

static void write_log(void *user, wbm_log_level level, const char *message) {
    (void)user;
    if (level != WBM_LOG_INFO) complain("%s%s", level == WBM_LOG_WARNING ? "warning: " : "", message);
}

static char *path_in(const char *folder, const char *name) {
    return text_of("%s%s%s", folder, !folder[0] || ends_with(folder, "/") ? "" : "/", name);
}

static bool holds(const char *folder, const char *name) {
    char *path = path_in(folder, name);
    const bool there = is_file(path);
    free(path);
    return there;
}

/* A scene in a mod's folder brings that mod. Where the mod itself is meant, its mod.lua stands in for a scene, since
 * init.lua must run only once. */
static void find_scene(studio *where, const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char *folder = wbm_disk_is_folder(path) ? text_of("%s", path) : text_of("%.*s", (int)(name - path), path);
    const bool in_mod = holds(folder, "mod.lua") && holds(folder, "init.lua");
    if (wbm_disk_is_folder(path)) name = in_mod && !holds(folder, "main.lua") ? "mod.lua" : "main.lua";
    if (in_mod) {
        where->own_mod = text_of("%s", folder[0] ? folder : ".");
        APPEND(&where->mods, where->own_mod);
        if (strcmp(name, "init.lua") == 0) name = "mod.lua";
    }
    where->scene = path_in(in_mod ? where->own_mod : folder, name);
    free(folder);
}

int studio_open(studio *where, const options *given) {
    *where = (studio){.given = given};
    char *why = NULL, *path = samples_resolve(given->operand, &why);
    if (!path) {
        complain("%s", why);
        if (given->json) report_failure_as_json(stdout, given->operand, why);
        free(why);
        return EXIT_FAULT;
    }
    find_scene(where, path);
    free(path);
    for (size_t i = 0; i < given->mods.count; i++) APPEND(&where->mods, given->mods.items[i]);
    const int threads = (int)given->threads.at[0];
    const wbm_context_desc desc = {.log = {write_log},
                                   .workers = given->threads.set && !threads ? WBM_NO_WORKERS : threads,
                                   .simd = (wbm_simd)given->simd};
    wbm_error error;
    return wbm_context_create(&desc, &where->context, &error) == WBM_OK ? 0 : complain_of(&error);
}

void studio_close(studio *where) {
    if (where->context) wbm_context_destroy(where->context);
    free(where->scene);
    free(where->own_mod);
    free((void *)where->mods.items);
}

static void fail(stage *run, const wbm_error *error) {
    char *cause = text_of_error(error);
    run->failure = text_of("%s: %s", run->where->scene, cause);
    free(cause);
}

stage *stage_open(const studio *where, wbm_file state) {
    const options *given = where->given;
    const double seconds = given->time_limit.at[0];
    const size_t memory = (size_t)given->memory_limit.at[0] << 20;
    const wbm_script_desc desc = {.path = where->scene,
                                  .mod_folders = where->mods.items,
                                  .mod_folder_count = where->mods.count,
                                  .trusted = given->trust,
                                  .seconds = given->time_limit.set && seconds == 0 ? -1 : seconds,
                                  .memory = given->memory_limit.set && memory == 0 ? SIZE_MAX : memory,
                                  .state = state};
    stage *run = NEW(stage);
    run->where = where;
    run->warned_of = UINT64_MAX;
    wbm_error error;
    if (wbm_script_create(where->context, &desc, &run->script, &error) != WBM_OK) fail(run, &error);
    return run;
}

wbm_status stage_commit(stage *run, wbm_error *error) {
    if (run->world) return wbm_world_commit(run->world, &run->snapshot, error);
    *error = (wbm_error){WBM_ERROR_INVALID, "",
                         "it makes no world; call wb.world {}, or see the profiles in it with \"wayberm preview\""};
    return error->status;
}

wbm_status stage_refresh(stage *run, wbm_error *error) {
    const wbm_status status = stage_commit(run, error);
    if (status != WBM_OK || wbm_snapshot_serial(run->snapshot) == run->warned_of) return status;
    run->warned_of = wbm_snapshot_serial(run->snapshot);
    return warnings_gather(&run->warnings, run->script, run->snapshot, (warning_search){!run->own_world, run->thorough},
                           error);
}

bool stage_build(stage *run, stage_step *step) {
    if (run->failure) return false;
    const double start = wbm_clock_now();
    wbm_error error;
    if (wbm_script_run(run->script, &error) != WBM_OK) {
        const char *report = wbm_script_report(run->script);
        run->failure = report[0] ? text_of("%s", report) : text_of_error(&error);
        return false;
    }
    run->script_seconds = wbm_clock_now() - start;
    run->world = wbm_script_world(run->script);
    wbm_status status = step(run, &error);
    if (status == WBM_OK) status = stage_refresh(run, &error);
    if (status != WBM_OK) fail(run, &error);
    run->total_seconds = wbm_clock_now() - start;
    return status == WBM_OK;
}

void stage_cancel(stage *run) {
    atomic_store(&run->cancelled, true);
    if (run->script) wbm_script_interrupt(run->script);
}

void stage_close(stage *run) {
    if (!run) return;
    showroom_free(run->showroom);
    if (run->own_world) wbm_world_destroy(run->own_world);
    wbm_script_destroy(run->script);
    warnings_free(&run->warnings);
    free(run->failure);
    free(run);
}

void stage_report(const stage *run) {
    if (run->failure) {
        fprintf(stderr, "%s\n", run->failure);
    } else {
        warnings_print(&run->warnings);
    }
}

stage *stage_load(const studio *where, stage_step *step) {
    stage *run = stage_open(where, (wbm_file){0});
    const bool built = stage_build(run, step);
    stage_report(run);
    if (built) return run;
    stage_close(run);
    return NULL;
}
