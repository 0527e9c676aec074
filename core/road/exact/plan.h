/* A plan of segments, as the clothoids that every road is made of. */
#pragma once

#include "geometry/spline.h"
#include "road/alignment/clothoid.h"
#include "wayberm/exact.h"

/* A place, by the distance that the description gives it and by its true distance along the clothoids. */
typedef struct wbm_plan_mark {
    double stated, traced;
} wbm_plan_mark;

typedef struct wbm_traced_plan {
    wbm_clothoids clothoids;
    WBM_ARRAY(wbm_plan_mark) marks; /* Both distances rise, evenly between two of these. With none they are equal. */
    wbm_xz end;
    double turn; /* As WBM_MAX_PLAN_TURN counts it. Tracing stops once that is passed. */
} wbm_traced_plan;

/* `reach` is how far the road reaches to either side, for which its corners are rounded. */
wbm_traced_plan wbm_plan_trace(wbm_arena *arena, const wbm_exact_desc *exact, bool closed, double reach);

/* A stated distance as a traced one, with that one's change for each metre as the slope. */
wbm_knot wbm_plan_traced(const wbm_traced_plan *plan, double stated);
double wbm_plan_stated(const wbm_traced_plan *plan, double traced);

/* Where a segment ends that has its start and its heading. */
WBM_INTERNAL_API wbm_pose wbm_segment_end(const wbm_plan_segment *segment);
