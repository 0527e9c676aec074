/* A span: a course between two meetings, with what those do to its ends, split into lengths that are a patch each.
 * Counted, and never changes. Making one builds no mesh. Any thread. */
#pragma once

#include "road/sweep.h"

typedef struct wbm_span_end {
    double s;             /* From wbm_course_snap. */
    wbm_sweep_end beyond; /* Its strips are those of the course's zone at the end, on the span's side of it. */

    /* Above 0: the span ends on `frame`, to the bit, and what that differs by from the course's own frame eases out
     * over this many metres, or over the whole span if that is shorter. So a meeting sets height, grade (by `forward`)
     * and bank, closes a gap, or shears a mitre. A mitre folds unless this is over twice as long as it moves any
     * vertex. */
    double reach;
    wbm_frame frame;

    /* Not NULL: the span ends with this profile, as seen from its road's other end if `is_turned`. */
    const wbm_profile *becomes;
    bool is_turned;
    double transition; /* Its length. Default: fitted to the change. It is cut to the room that there is. */
} wbm_span_end;

typedef struct wbm_span_desc {
    const wbm_course *course;
    /* At least WBM_SHORTEST_STEP apart. On a closed road the second may lie past the seam, up to a lap on; a whole ring
     * runs from 0 to its length with nothing else set. */
    wbm_span_end ends[2];
    uint64_t seed; /* The world's. */
} wbm_span_desc;

/* A zone as a span has it. */
typedef struct wbm_span_zone {
    wbm_zone zone;                  /* Its `s` are the road's own: never past the seam. */
    double lap;                     /* What the span's own count of `s` is ahead by. */
    const wbm_profile *profiles[3]; /* Its palette. */
} wbm_span_zone;

/* Part of one zone, no longer than a patch may be. */
typedef struct wbm_span_length {
    double from, to;
    const wbm_span_zone *zone;
} wbm_span_length;

typedef struct wbm_span {
    wbm_counted counted;
    wbm_arena arena;
    wbm_span_desc desc; /* Holds the course and the profiles. */
    wbm_frame pulls[2]; /* What each end's frame differs by from the course's. */
    double climbs[2];   /* The same for its rise per metre. */
    WBM_ARRAY(wbm_span_zone) zones;
    WBM_ARRAY(wbm_span_length) lengths;
} wbm_span;

/* Of content, so that an equal span need not be made again. */
uint64_t wbm_span_key(const wbm_span_desc *desc);

wbm_status wbm_span_create(const wbm_span_desc *desc, wbm_span **span, wbm_error *error);

/* These take the road's own `s`, and clamp it to the span. The station's blend is of that zone's morph. */
const wbm_span_zone *wbm_span_zone_at(const wbm_span *span, double s);
wbm_station wbm_span_station(const wbm_span *span, double s);
/* At an `s` of that zone, its ends included. */
wbm_station wbm_span_zone_station(const wbm_span *span, const wbm_span_zone *zone, double s);
/* As wbm_snapshot_road_at. */
wbm_road_sample wbm_span_sample(const wbm_span *span, double s, double offset);
/* The same where no span lies. */
wbm_road_sample wbm_course_sample(const wbm_course *course, double s, double offset);

/* These take an index of `lengths`. The patch is as wbm_patch_get's, and is bound with the palette. */
wbm_palette wbm_span_palette(const wbm_span *span, size_t length);
wbm_status wbm_span_patch(wbm_context *context, const wbm_span *span, size_t length, const wbm_patch **patch,
                          bool *was_built, wbm_error *error);
