/* A stage is one run of a scene's script, and the world that came of it. A studio is what all of them share. */
#pragma once

#include "options.h"
#include "warnings.h"
#include "wayberm/lua.h"

#include <stdatomic.h>

typedef struct studio {
    const options *given;
    wbm_context *context;
    char *scene;   /* The path of its script. */
    char *own_mod; /* The folder of the mod that the scene belongs to, or NULL. */
    word_list mods;
} studio;

/* Gives 0, or complains and gives an exit status. Either way, end with studio_close. */
int studio_open(studio *where, const options *given);
void studio_close(studio *where);

typedef struct stage {
    const studio *where;
    wbm_script *script;
    wbm_world *world;       /* What is shown: the script's first, or `own_world`. */
    wbm_world *own_world;   /* For a script that makes none, and for a preview. */
    wbm_snapshot *snapshot; /* Borrowed from `world`. */
    warning_list warnings;
    uint64_t warned_of; /* The serial of the snapshot that they are of. */
    char *failure;      /* For a person. NULL while all is well. */
    atomic_bool cancelled;
    double script_seconds, total_seconds;

    /* What a command's own step leaves. */
    bool thorough; /* The terrain is to be searched for problems too. */
    uint64_t hash;
    size_t scatter; /* How many copies. */
    struct showroom *showroom;
} stage;

/* What a command does once the script has run. It ends with stage_commit or has called it. */
typedef wbm_status stage_step(stage *run, wbm_error *error);

/* Runs nothing yet. `state` is the last stage's world.state, or empty. */
stage *stage_open(const studio *where, wbm_file state);
/* Runs the script and then `step`, and says whether both went well. */
bool stage_build(stage *run, stage_step *step);
/* Makes stage_build end soon. Any thread. */
void stage_cancel(stage *run);
/* NULL is fine. */
void stage_close(stage *run);

/* Brings `snapshot` up to date. As a step, it fails for a script that made no world. */
wbm_status stage_commit(stage *run, wbm_error *error);

/* The same for a sound stage that has been edited since, and its warnings too. */
wbm_status stage_refresh(stage *run, wbm_error *error);

/* Writes the failure, or else the warnings, to standard error. */
void stage_report(const stage *run);

/* Opens, builds and reports a stage, for a command that needs just one. NULL if that failed. */
stage *stage_load(const studio *where, stage_step *step);
