/* What `check` prints. JSON is one line, and valid whatever bytes a script or a path holds. */
#pragma once

#include "scene_run.h"

/* These two take a sound run that has been hashed. */
void report_for_people(const scene_run *run);
void report_as_json(FILE *out, const scene_run *run, bool passed);

void report_failure_as_json(FILE *out, const char *scene, const char *failure);
