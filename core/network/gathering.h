/* The two steps by which the meetings' stage makes one. */
#pragma once

#include "network/claims.h"

/* Sorts the claims, and gives a meeting of them with its id, members, ties and position. The update holds it. */
wbm_meeting *wbm_meeting_gather(wbm_update *update, wbm_claim **claims, size_t count);

/* Once it has its style. Any thread. */
wbm_status wbm_meeting_build(wbm_meeting *meeting, const wbm_surroundings *world, bool *was_built, wbm_error *error);

/* A profile whose one slot with a material is white paint. */
wbm_status wbm_paint_profile_create(wbm_registry *registry, wbm_profile **profile, wbm_error *error);
