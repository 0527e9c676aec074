/* What `check` prints. JSON is one line, and valid whatever bytes a script or a path holds. */
#pragma once

#include "stage.h"

/* These two take a sound stage that has been hashed. */
void report_for_people(const stage *run);
void report_as_json(FILE *out, const stage *run, bool passed);

void report_failure_as_json(FILE *out, const char *scene, const char *failure);
