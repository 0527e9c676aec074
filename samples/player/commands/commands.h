/* The commands. Each gives the program's exit status. */
#pragma once

#include "scene_run.h"

int command_run(const application *app);
/* Comes before the scene is looked for: starts one that is not there yet, and refuses a map. */
int command_edit_prepare(const options *opts);
int command_edit(const application *app);
int command_shot(const application *app);
int command_check(const application *app);
int command_export(const application *app);
int command_preview(const application *app);
int command_preview_sheet(const application *app);
int command_new(const options *opts);
