/* One run of a scene's script, with the world that came of it; and the application, which all runs share. */
#pragma once

#include "options.h"
#include "progress.h"
#include "warnings.h"
#include "wayberm/provenance.h"
#include "wayberm/tiles.h"

#include <stdatomic.h>

typedef struct application {
    const options *opts;
    wbm_context *context;
    char *scene;   /* The path of its script. */
    char *save;    /* The path of its save slot, or NULL. */
    char *own_mod; /* The folder of the mod that the scene belongs to, or NULL. */
    word_list mods;
    bool tracks_provenance; /* Its runs do, as the editor needs. */
} application;

/* Gives 0, or complains and gives an exit status. Either way, end with application_close. */
int application_open(application *app, const options *opts);
void application_close(application *app);

typedef struct scene_run {
    const application *app;
    wbm_script *script;
    wbm_world *world;       /* What is shown: the script's first, or `own_world`. */
    wbm_world *own_world;   /* For a script that makes none, and for a preview. */
    wbm_snapshot *snapshot; /* Borrowed from `world`. */
    warning_list warnings;
    uint64_t warnings_serial; /* The serial of the snapshot that they are of. */
    bool is_unsearched;       /* Its world is large, so they are only the script's own. */
    bool puts_off_search;     /* So they are if whoever shows it will search it on another thread. */
    char *failure;            /* For a person. NULL while all is well. */
    atomic_bool cancelled;
    progress_line progress;
    double script_seconds, total_seconds;

    /* What a command's own step leaves. */
    bool thorough; /* The terrain is to be searched for problems too. */
    uint64_t hash;
    wbm_coverage coverage;
    struct preview *preview;
} scene_run;

/* What a command does once the script has run. It ends with scene_run_commit or has called it. */
typedef wbm_status scene_step(scene_run *run, wbm_error *error);

/* Runs nothing yet. `state` is the last run's world.state, or empty. */
scene_run *scene_run_open(const application *app, wbm_file state);
/* Has it track provenance, and run these texts in place of their files. */
void scene_run_take_drafts(scene_run *run, const wbm_script_draft *drafts, size_t count);
/* Runs the script and then `step`, and says whether both went well. */
bool scene_run_build(scene_run *run, scene_step *step);
/* Makes scene_run_build end soon. Any thread. */
void scene_run_cancel(scene_run *run);
/* NULL is fine. */
void scene_run_close(scene_run *run);

/* Brings `snapshot` up to date. As a step, it fails for a script that made no world. */
wbm_status scene_run_commit(scene_run *run, wbm_error *error);

/* The same for a sound run that has been edited since, and its warnings too. */
wbm_status scene_run_refresh(scene_run *run, wbm_error *error);

/* Writes the failure, or else the warnings, to standard error. */
void scene_run_report(const scene_run *run);

/* Opens, builds and reports a run, for a command that needs just one. NULL if that failed. */
scene_run *scene_run_load(const application *app, scene_step *step);
