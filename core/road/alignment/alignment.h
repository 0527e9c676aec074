/* A road's own alignment: its centreline, bank and profiles along `s`, before any other road is considered.
 * Counted, and never changes. */
#pragma once

#include "road/alignment/frame.h"
#include "road/alignment/path.h"
#include "road/alignment/spec/spec.h"
#include "road/alignment/vertical.h"
#include "road/section/profile.h"

/* The heights of fill and depths of cut from which the road is a bridge and a tunnel. */
typedef struct wbm_thresholds {
    double bridge, tunnel;
} wbm_thresholds;

typedef struct wbm_threshold_step {
    double from;
    wbm_thresholds thresholds;
    const wbm_road_style *style; /* Held. May be NULL. */
} wbm_threshold_step;

/* A road's end, as the next road continues it. */
typedef struct wbm_anchor {
    wbm_profile *profile; /* NULL where there is no anchor. */
    wbm_path_point point;
    double bank;
    double phase;  /* The `s` from which dashes and repeats count, negated. */
    uint64_t seed; /* Of the repeats' chances. */
} wbm_anchor;

/* What a road is laid with, beyond its own description. */
typedef struct wbm_surroundings {
    wbm_terrain_sampler terrain;
    const wbm_profile *stand_ins;    /* From wbm_stand_ins_create. A lone road with one profile needs none. */
    const wbm_structure *structures; /* Its bridges and tunnels, by rising `s`, as far as they are known. */
    size_t structure_count;
} wbm_surroundings;

uint64_t wbm_structures_hash(const wbm_structure *structures, size_t count);

typedef struct wbm_alignment {
    wbm_counted counted;
    wbm_arena arena;
    const wbm_road_spec *spec;
    wbm_anchor anchor; /* Holds its profile. */
    uint64_t key;      /* A hash of all that it was laid from. */
    uint64_t graded;   /* That of its grade line's heights, if it has one. */
    uint64_t seed;
    const wbm_profile *stand_ins; /* Held. */
    unsigned reads;               /* Of the conditions of all its sections. */
    uint64_t structures; /* The hash of those that it was laid with. They move no ground, and are no part of `key`. */
    const wbm_error *bad_selector; /* The first that names nothing. */

    wbm_path path;
    const double *point_s; /* Of each of the spec's points. */
    wbm_zones zones;
    wbm_spline bank;        /* In degrees. */
    wbm_spline squeezes[2]; /* The share by which the left and the right side narrow in a bend too tight for them. */
    bool clears_bends;      /* Its lane sections are narrowed to do so, and need no squeezes. */
    WBM_ARRAY(wbm_threshold_step) steps; /* By rising `s`, from 0. */
    wbm_problems problems;
} wbm_alignment;

/* Any thread. */
wbm_status wbm_alignment_create(const wbm_road_spec *spec, const wbm_anchor *anchor,
                                const wbm_surroundings *surroundings, wbm_alignment **alignment, wbm_error *error);

/* Its profile is borrowed from the alignment. */
wbm_anchor wbm_alignment_end(const wbm_alignment *alignment);

/* The zone at its start (0) or at its end (1). */
static inline const wbm_zone *wbm_alignment_end_zone(const wbm_alignment *alignment, int end) {
    return &alignment->zones.items[end ? alignment->zones.count - 1 : 0];
}

/* Rise over run: the limit that it was given, or the default. */
double wbm_alignment_max_grade(const wbm_alignment *alignment);

/* Clamps `s` to the road, or on a closed one wraps it to below the length. */
double wbm_alignment_wrap(const wbm_alignment *alignment, double s);

/* Between `s` and the distance along the plan that exact geometry states. Both clamp to the road. */
double wbm_alignment_s_at(const wbm_alignment *alignment, double distance);
WBM_INTERNAL_API double wbm_alignment_distance_at(const wbm_alignment *alignment, double s);

/* The road at `s`, which is wrapped, as it is before any node alters it. The blend is that of wbm_zone_at's zone. */
wbm_station wbm_alignment_station(const wbm_alignment *alignment, double s);

/* Where to end a corridor that should end at `s`: rounded, and moved onto a zone's end if it is within a step of one.
 */
double wbm_alignment_snap(const wbm_alignment *alignment, double s);

/* The part of a stretch that lies on the road. On a closed road `to` may lie past the seam, up to a lap on. */
wbm_range wbm_alignment_stretch(const wbm_alignment *alignment, const wbm_stretch_desc *stretch);

/* The index of the step that is in force at `s`. */
size_t wbm_alignment_step_at(const wbm_alignment *alignment, double s);
wbm_thresholds wbm_alignment_thresholds(const wbm_alignment *alignment, double s);
/* The road's style with its stretches' laid over it, or NULL if none gives one. `s` is wrapped. */
const wbm_road_style *wbm_alignment_style(const wbm_alignment *alignment, double s);

/* The first step of wbm_alignment_create. Fills in the plan's points, and gives the one that stands for each of the
 * spec's; the plan's count, or more, stands for the end of a closed road. */
const size_t *wbm_alignment_list_waypoints(const wbm_alignment *alignment, wbm_horizontal_alignment *plan);

/* Its steps once the path is laid. */
wbm_status wbm_alignment_lay_zones(wbm_alignment *alignment, wbm_arena *scratch, const wbm_surroundings *surroundings,
                                   wbm_error *error);
void wbm_alignment_lay_bank(wbm_alignment *alignment, wbm_arena *scratch);
void wbm_alignment_lay_squeezes(wbm_alignment *alignment, wbm_arena *scratch);
void wbm_alignment_lay_thresholds(wbm_alignment *alignment);
