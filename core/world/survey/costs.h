/* What a metre of road costs, which is the one measure that all of a survey's stages minimise.
 *
 * The prices stand in about the ratios of real ones: a bridge costs some five times as much as a road on the ground,
 * and a tunnel ten times. Bends cost what they take from drivers, so that a hairpin is worth about 150 m of road. */
#pragma once

#include "world/survey/land.h"

/* Metres: the heights of fill and depths of cut from which a road is by default built as a bridge and as a tunnel. */
#define WBM_SURVEY_BRIDGE_FROM 6.0
#define WBM_SURVEY_TUNNEL_FROM 15.0
/* Metres between two roads of which one passes over the other: headroom, a deck and some to spare. */
#define WBM_SURVEY_OVERPASS 6.5

/* Of a road on a brook, which keeps it from following the bed. */
#define WBM_SURVEY_CULVERT_RATE 1.5
/* What a point of the road must save to be kept. */
#define WBM_SURVEY_VERTEX_COST 30.0

static inline double wbm_survey_bridge_rate(const wbm_survey_task *task, double height) {
    return task->bridge * (4 + 0.12 * height);
}

static inline double wbm_survey_tunnel_rate(const wbm_survey_task *task) { return task->tunnel * 9; }

/* Of the earthworks or the structure that carry a road `above` metres over the ground. The section of a cut or a fill
 * grows with the square of its depth. The price passes into a structure's over 2 m, so that it has no step. */
static inline double wbm_survey_works_rate(const wbm_survey_task *task, double above) {
    const double depth = fabs(above), earth = task->earth * 0.22 * depth * (1 + depth * 0.6 / (task->reach + 1.5));
    const double into = (depth - (above > 0 ? WBM_SURVEY_BRIDGE_FROM : WBM_SURVEY_TUNNEL_FROM) + 1.5) / 2;
    if (into <= 0) return earth;
    const double structure = above > 0 ? wbm_survey_bridge_rate(task, depth) : wbm_survey_tunnel_rate(task);
    return structure < INFINITY ? wbm_lerp(earth, structure, wbm_min(into, 1)) : earth;
}

/* Of the bench on ground that slopes across the road. Its cut and fill reach ever further as the slope nears theirs. */
static inline double wbm_survey_bench_rate(const wbm_survey_task *task, double slope) {
    slope = wbm_min(slope, 3);
    return task->earth * 0.09 * task->reach * slope * (1 + 2 * slope * slope);
}

/* Of a bend through `turn` radians. */
static inline double wbm_survey_bend_cost(double turn, double radius) { return fabs(turn) * (4 + 190 / sqrt(radius)); }

/* What the land asks of a road that passes a place in some direction. */
typedef struct wbm_survey_spot {
    double ground, slope, side_slope, wet;
    double lowest;    /* To keep out of the water, or over it on a bridge. */
    double clearance; /* Negative where the road may not be. */
    double level;     /* Of a road or a pad that it meets here, or NaN. */
    bool may_meet, may_pass;
    double awkwardness; /* The rate for meeting that road here, and at this angle. */
    bool has_culvert;
} wbm_survey_spot;

wbm_survey_spot wbm_survey_spot_of(const wbm_survey_task *task, const wbm_survey_reading *reading, wbm_xz place,
                                   wbm_xz direction);

/* Where a road lies that needs no cut, and no more fill than the water asks for. */
static inline double wbm_survey_surface(const wbm_survey_spot *spot) { return wbm_max(spot->ground, spot->lowest); }

/* The nearest height to `height` that the water and any road or pad there allow. */
static inline double wbm_survey_allowed_height(const wbm_survey_spot *spot, double height) {
    if (isnan(spot->level)) return wbm_max(height, spot->lowest);
    const double above = height - spot->level;
    if (spot->may_meet && (!spot->may_pass || fabs(above) < WBM_SURVEY_OVERPASS / 2)) return spot->level;
    if (above < -WBM_SURVEY_OVERPASS / 2 && spot->level - WBM_SURVEY_OVERPASS >= spot->lowest)
        return wbm_clamp(height, spot->lowest, spot->level - WBM_SURVEY_OVERPASS);
    return wbm_max(wbm_max(height, spot->lowest), spot->level + WBM_SURVEY_OVERPASS);
}

/* Of a metre of road at an allowed height. */
static inline double wbm_survey_rate(const wbm_survey_task *task, const wbm_survey_spot *spot, double height) {
    const double above = height - spot->ground;
    double works = wbm_survey_works_rate(task, above);
    if (above > -WBM_SURVEY_TUNNEL_FROM) works += wbm_survey_bench_rate(task, spot->side_slope);
    /* A fill on a slope runs far down it, so there a road does better to lie a little in the hill. */
    if (above > 0) works += task->earth * 0.4 * wbm_min(above, WBM_SURVEY_BRIDGE_FROM) * wbm_min(spot->side_slope, 1);
    if (spot->wet > 0) works = wbm_lerp(works, wbm_survey_bridge_rate(task, wbm_max(above, 0)), spot->wet);
    if (spot->has_culvert) works += WBM_SURVEY_CULVERT_RATE;
    /* A skew bridge is dear too, but far less so than a skew junction. */
    return 1 + works + spot->awkwardness * (fabs(height - spot->level) < WBM_SURVEY_OVERPASS / 2 ? 1 : 0.1);
}

/* The same at any height, with a price for each metre by which it is not allowed. */
static inline double wbm_survey_penalised_rate(const wbm_survey_task *task, const wbm_survey_spot *spot,
                                               double height) {
    const double misfit = fabs(wbm_survey_allowed_height(spot, height) - height);
    return wbm_survey_rate(task, spot, height) + 10 * wbm_max(task->earth, 1) * misfit;
}
