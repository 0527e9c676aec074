/* What the machine has. */
#pragma once

#include "wayberm/context.h"

/* The cores that this process may use. */
int wbm_system_cores(void);
wbm_simd wbm_system_best_simd(void);
