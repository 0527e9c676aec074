/* Two bare lanes: what a previewed section lies beside, and what a profile with no other to turn into becomes. */
#pragma once

#include "wayberm/profile.h"

/* `beside` goes on its right, and may be NULL. The caller owes a release. */
wbm_status plain_road_create(wbm_registry *registry, wbm_section *beside, wbm_profile **profile, wbm_error *error);
