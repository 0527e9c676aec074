/* The commands. Each gives the program's exit status. */
#pragma once

#include "stage.h"

int command_run(const studio *where);
int command_shot(const studio *where);
int command_check(const studio *where);
int command_export(const studio *where);
int command_preview(const studio *where);
int command_preview_sheet(const studio *where);
int command_new(const options *given);
