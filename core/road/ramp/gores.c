/* Gives a ramp the points that lead it out of a parallel lane, or into one.
 *
 * They lie on an offset curve of the other road. The gap between the two carriageways grows from nothing along a cubic
 * that starts tangent to the road, so the ramp shares the road's bends, grade and bank for as long as the two touch.
 * The cubic ends with no curvature, for the ramp's own points to carry on from; or parallel to the road, for a ramp
 * that has none and rejoins it. Each point pins the heading and the grade of that curve. */
#include "road/ramp/terminal.h"

/* Metres between the points, and over which their heading and grade are measured. */
#define POINT_SPACING 15.0
#define SLOPE_STEP 0.05
/* Metres: the least road for the two gores of a ramp that rejoins it. */
#define SHORTEST_BYPASS 40.0
/* The share of that road which its two gores may take. */
#define MOST_GORE_SHARE 0.8

typedef struct gore_job {
    wbm_arena arena;
    const wbm_road_spec *ramp;
    const wbm_alignment *const *roads;
    wbm_side drive_on;
    const wbm_vec3 *start;
    wbm_road_spec **spec;
    wbm_error *misfit;
    wbm_terminal_site sites[2];
    double bypass; /* Not 0: the ramp runs beside one road for so far, from the first site to the second. */
    WBM_ARRAY(wbm_road_point) points;
} gore_job;

/* At a distance from the tip of a site's gore. */
static double gap_at(const gore_job *work, const wbm_terminal_site *site, double distance) {
    const double t = distance / site->gore;
    if (work->bypass == 0) return site->gap * t * t * (3 - t) / 2;
    const wbm_terminal_site *other = &work->sites[!site->end];
    const double between = (distance - site->gore) / (work->bypass - site->gore - other->gore);
    return t < 1 ? site->gap * t * t * (3 - 2 * t) : wbm_lerp(site->gap, other->gap, wbm_ease(between));
}

/* Of the ramp's centreline, which lies in the plane of the road's bank. */
static wbm_vec3 place_at(gore_job *work, const wbm_terminal_site *site, double distance) {
    const double s = site->s + site->outward * distance;
    const wbm_uh edge = wbm_terminal_edge(&work->arena, site, s);
    const wbm_road_frame frame = wbm_alignment_station(site->road, s).frame;
    const wbm_vec3 at_edge = wbm_frame_place(&frame, edge);
    return wbm_along(at_edge, frame.right, site->side * (gap_at(work, site, distance) + site->centreline));
}

static void add_point(gore_job *work, const wbm_terminal_site *site, double distance) {
    const double ahead = site->end ? -SLOPE_STEP : SLOPE_STEP;
    const wbm_vec3 place = place_at(work, site, distance);
    const wbm_vec3 run = wbm_sub(place_at(work, site, distance + ahead), place_at(work, site, distance - ahead));
    const double s = wbm_alignment_wrap(site->road, site->s + site->outward * distance);
    const wbm_road_point point = {{place.x, place.z, WBM_SOME(place.y)},
                                  .bank = WBM_SOME(site->way * wbm_spline_at(&site->road->bank, s).value),
                                  .heading = WBM_SOME(0 - wbm_degrees(wbm_heading_of(wbm_xz_of(run)))),
                                  .grade = WBM_SOME(100 * run.y / wbm_max(wbm_xz_length(wbm_xz_of(run)), SLOPE_STEP))};
    WBM_APPEND(&work->arena, &work->points, point);
}

/* Evenly from one distance to another, with or without the two ends. */
static void add_points(gore_job *work, const wbm_terminal_site *site, double from, double to, bool has_ends) {
    const size_t steps = (size_t)ceil(fabs(to - from) / POINT_SPACING);
    for (size_t i = !has_ends; i < steps + has_ends; i++)
        add_point(work, site, wbm_lerp(from, to, (double)i / (double)steps));
}

static void measure_bypass(gore_job *work) {
    wbm_terminal_site *from = &work->sites[0], *to = &work->sites[1];
    const wbm_road_desc *desc = &work->ramp->desc;
    if (desc->point_count || desc->leaves.road.id != desc->joins.road.id || from->side != to->side) return;
    double length = (to->s - from->s) * from->way;
    if (from->road->spec->desc.closed) length = wbm_alignment_wrap(from->road, length);
    if (length < SHORTEST_BYPASS) {
        if (work->misfit->status) return;
        wbm_error_set(
            work->misfit, WBM_ERROR_INVALID, "joins.s",
            "with no points, a ramp must join its road at least %g m after it leaves it at %.10g, and traffic "
            "there runs %s; got %.10g",
            SHORTEST_BYPASS, from->s, from->way > 0 ? "forward" : "backward", to->s);
        return;
    }
    work->bypass = length;
    const double share = wbm_min(1, MOST_GORE_SHARE * length / (from->gore + to->gore));
    from->gore *= share;
    to->gore *= share;
}

static wbm_status add_gores(void *user, wbm_error *error) {
    gore_job *work = user;
    wbm_road_desc desc = work->ramp->desc;
    const wbm_terminal_site *sites = work->sites;
    for (int end = 0; end < 2; end++) {
        if (work->roads[end])
            work->sites[end] = wbm_terminal_site_of(&work->arena, &desc, end, work->roads[end], work->drive_on);
        if (!work->misfit->status) *work->misfit = sites[end].misfit;
    }
    measure_bypass(work);
    if (work->roads[0]) add_points(work, &sites[0], 0, sites[0].gore, true);
    const size_t lead_in = work->points.count;
    for (size_t i = 0; i < desc.point_count; i++) WBM_APPEND(&work->arena, &work->points, desc.points[i]);
    if (work->bypass > 0) add_points(work, &sites[0], sites[0].gore, work->bypass - sites[1].gore, false);
    if (work->roads[1]) add_points(work, &sites[1], sites[1].gore, 0, true);
    desc.points = work->points.items;
    desc.point_count = work->points.count;
    desc.leaves = desc.joins = (wbm_ramp_terminal){0};
    WBM_TRY(wbm_spec_create(work->arena.allocator, &desc, work->start, work->spec, error));
    (*work->spec)->lead_in = lead_in;
    (*work->spec)->given_count = work->ramp->desc.point_count;
    return WBM_OK;
}

wbm_status wbm_spec_with_gores(const wbm_road_spec *ramp, const wbm_alignment *const roads[2], wbm_side drive_on,
                               const wbm_vec3 *start, wbm_road_spec **spec, wbm_error *misfit, wbm_error *error) {
    gore_job work = {{ramp->arena.allocator}, ramp, roads, drive_on, start, spec, misfit};
    misfit->status = WBM_OK;
    const wbm_status status = wbm_arena_run(&work.arena, add_gores, &work, error);
    wbm_arena_free(&work.arena);
    return status;
}
