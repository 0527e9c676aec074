/* Descriptions drawn from a fuzzer's input. Each gives NULL or a null handle where the core refuses what was drawn. */
#pragma once

#include "fuzz/fuzz.h"

wbm_profile *fuzz_profile(wbm_context *context, fuzz_input *input);

/* Commits, and requires every vertex to be finite and every query to answer. */
void fuzz_check_world(wbm_world *world, fuzz_input *input);
