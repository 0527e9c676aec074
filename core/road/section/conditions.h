/* Reads the `when` of a section's part. */
#pragma once

#include "road/section/section.h"

/* Checks and copies them into the section, whose hash and `reads` they join. Inside its arena's work. */
wbm_status wbm_conditions_read(wbm_section_data *data, wbm_when when, wbm_conditions *conditions, wbm_error *error);
