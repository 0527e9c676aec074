/* Rounds the vertices to the points of a road, gives its bends spirals, fits its heights, and verifies it.
 *
 * The earlier stages read rasters and their own geometry. Here the road is laid by the code that will lay it in the
 * world, and is held against the exact land, so what is verified is what will be built. */
#include "world/survey/design.h"

#include "world/snapshot.h"

/* Metres between sections. */
#define SECTION_STEP 3.0
/* A spiral takes the square root of the radius times this, which is how the design manuals' lengths grow. It takes at
 * most this share of its bend's turn. A bend that is wider, or turns less, needs none. */
#define SPIRAL_FACTOR 2.6
#define SPIRAL_SHARE 0.45
#define SHORTEST_SPIRAL 4.0
#define WIDEST_SPIRALLED 500.0
/* Metres by which spirals may move an arc inward. */
#define GREATEST_SHIFT 0.3
/* Metres: what two arcs on one tangent leave of it, and how near two bends to one side must be to count as one. */
#define TANGENT_MARGIN 0.002
#define COMPOUND_WITHIN 6.0
/* The cosine of 30 degrees: roads that meet more sharply merge, and make no junction. */
#define MERGING 0.866
/* Metres: roads further apart in height do not join, and roads less far apart have no headroom. */
#define JOINS_WITHIN 1.5
#define PASSES_FROM 5.8

static bool is_compound(const wbm_survey_vertex *from) {
    return from->turn * from[1].turn > 0 && wbm_survey_straight_after(from) < COMPOUND_WITHIN;
}

/* Spirals move an arc in by a 24th of their square over its radius, and start half their length earlier. */
static double spiral_of(const wbm_survey_vertex *vertex) {
    const double radius = vertex->radius, secant = sqrt(1 + vertex->tangent * vertex->tangent);
    if (radius > WIDEST_SPIRALLED || vertex->stop || is_compound(vertex - 1) || is_compound(vertex)) return 0;
    const double room = wbm_min(wbm_survey_straight_after(vertex - 1), wbm_survey_straight_after(vertex)) / 2;
    double spiral = wbm_min(SPIRAL_FACTOR * sqrt(radius), SPIRAL_SHARE * radius * fabs(vertex->turn));
    spiral = wbm_min(spiral, sqrt(24 * radius * GREATEST_SHIFT / secant));
    spiral = floor(wbm_min(spiral, 2 * (room - GREATEST_SHIFT - TANGENT_MARGIN)));
    return spiral >= SHORTEST_SPIRAL ? spiral : 0;
}

static wbm_road_point *round_plan(const wbm_survey_task *task, wbm_survey_vertices *vertices) {
    wbm_survey_vertex *all = vertices->items;
    const size_t count = vertices->count;
    for (size_t i = 1; i + 1 < count; i++)
        all[i].place = (wbm_xz){wbm_survey_rounded(all[i].place.x), wbm_survey_rounded(all[i].place.z)};
    wbm_survey_measure(all, count, 0, count - 1);
    wbm_survey_fit_arcs(all, count, 0, count - 1, task->radius);
    for (size_t i = 1; i + 1 < count; i++) {
        /* Whole metres read better, where they move the arc by next to nothing. */
        const double whole = floor(all[i].radius),
                     moved = (all[i].radius - whole) * all[i].tangent * all[i].tangent / 2;
        all[i].radius = wbm_max(moved < GREATEST_SHIFT / 2 ? whole : floor(all[i].radius * 10) / 10, task->radius);
    }
    wbm_road_point *points = WBM_ARENA_NEW(task->arena, wbm_road_point, count);
    for (size_t i = 0; i < count; i++) {
        const bool is_end = i == 0 || i + 1 == count;
        const double spiral = is_end ? 0 : spiral_of(&all[i]);
        points[i] = (wbm_road_point){
            {all[i].place.x, all[i].place.z}, .radius = is_end ? 0 : all[i].radius, .spiral = {spiral > 0, spiral}};
    }
    return points;
}

static wbm_status lay(const wbm_survey_task *task, wbm_road_desc desc, const wbm_alignment **alignment,
                      wbm_error *error) {
    desc.profile = task->desc->profile;
    wbm_road_spec *spec = NULL;
    wbm_alignment *laid = NULL;
    WBM_TRY(wbm_spec_create(task->arena->allocator, &desc, NULL, &spec, error));
    wbm_arena_keep(task->arena, spec);
    WBM_TRY(wbm_alignment_create(spec, &(wbm_anchor){0}, &(wbm_surroundings){0}, &laid, error));
    *alignment = wbm_arena_keep(task->arena, laid);
    return WBM_OK;
}

/* `plan` is level, so its `s` is the distance along the plan. */
static wbm_survey_profile read_profile(wbm_survey_task *task, const wbm_path *plan) {
    enum { BATCH = 64 };
    const size_t count = 1 + (size_t)(plan->length / SECTION_STEP);
    const wbm_survey_profile land = {WBM_ARENA_NEW(task->arena, wbm_survey_section, count), count,
                                     plan->length / (double)count};
    for (size_t first = 0; first < count; first += BATCH) {
        const size_t size = count - first < BATCH ? count - first : BATCH;
        wbm_survey_section *sections = land.sections + first;
        wbm_xz places[BATCH];
        wbm_survey_post posts[BATCH];
        for (size_t k = 0; k < size; k++) {
            sections[k].distance = ((double)(first + k) + 0.5) * land.step;
            const wbm_path_point point = wbm_path_at(plan, sections[k].distance);
            sections[k].place = places[k] = wbm_xz_of(point.position);
            sections[k].direction = point.direction;
        }
        wbm_survey_read_posts(task, places, size, 0, posts);
        for (size_t k = 0; k < size; k++) {
            const wbm_survey_reading reading = {posts[k], .wet = wbm_survey_needs_bridge(&posts[k])};
            sections[k].post = posts[k];
            sections[k].spot = wbm_survey_spot_of(task, &reading, places[k], sections[k].direction);
        }
    }
    return land;
}

/* What is wrong with the road at a section, as the end of a sentence, or NULL. */
static const char *fault_at(const wbm_survey_task *task, const wbm_survey_section *section) {
    const double height = section->height;
    const wbm_survey_post *post = &section->post;
    const wbm_survey_spot *spot = &section->spot;
    if (post->distance < task->reach) return "runs into what it must avoid";
    if (height < post->water - 0.1) return "runs under water";
    if (wbm_survey_needs_bridge(post) && task->bridge == INFINITY) return "needs a bridge";
    const bool is_on_road = post->road && wbm_survey_off_chord(post->road, section->place) < 0;
    if (!is_on_road || fabs(height - spot->level) > PASSES_FROM) return NULL;
    if (!spot->may_meet || fabs(height - spot->level) > JOINS_WITHIN)
        return "can neither join another road nor clear it";
    const double along = wbm_survey_along_chord(post->road, section->place), end = post->road->half_width + task->reach;
    const bool is_near_end = along + post->road->to_ends[0] < end || post->road->to_ends[1] - along < end;
    return !is_near_end && fabs(wbm_xz_dot(section->direction, post->road->direction)) > MERGING
               ? "runs along another road"
               : NULL;
}

static bool refuse(wbm_survey_task *task, const char *fault, wbm_xz place) {
    return wbm_survey_give_up(task, "the best way within a grade of %g%% and a radius of %g m %s near {%.0f, %.0f}",
                              100 * task->grade, task->radius, fault, place.x, place.z);
}

static bool verify(wbm_survey_task *task, const wbm_alignment *road, const wbm_survey_profile *land) {
    const size_t count = road->spec->desc.point_count;
    for (size_t i = 0; i + 1 < count; i++) {
        const wbm_path_extremes most = wbm_path_extremes_between(&road->path, road->point_s[i], road->point_s[i + 1]);
        const wbm_xz place = wbm_xz_of(wbm_path_at(&road->path, road->point_s[i]).position);
        if (most.grade > task->grade * (1 + 1e-3)) return refuse(task, "has no room to climb", place);
        if (wbm_max(most.curvature[0], most.curvature[1]) * task->radius > 1 + 1e-6)
            return refuse(task, "has no room to turn", place);
    }
    if (road->problems.list.count)
        return refuse(task, "has no room to turn", wbm_xz_of(road->problems.list.items->position));
    wbm_survey_stations stations = {0};
    for (const wbm_survey_section *section = land->sections; section < land->sections + land->count; section++) {
        const char *fault = fault_at(task, section);
        if (fault) return refuse(task, fault, section->place);
        WBM_APPEND(task->arena, &stations, (wbm_survey_station){section->place, .length = land->step, section->height});
    }
    const wbm_survey_station *crowded =
        wbm_survey_find_crowding(&stations, 0, stations.count, land->step, 2 * task->reach + 1);
    return !crowded || refuse(task, "runs into itself", crowded->place);
}

static double cost_of(const wbm_survey_task *task, const wbm_survey_vertices *vertices,
                      const wbm_survey_profile *land) {
    double cost = 0;
    for (size_t i = 0; i < vertices->count; i++)
        cost += WBM_SURVEY_VERTEX_COST + wbm_survey_bend_cost(vertices->items[i].turn, vertices->items[i].radius);
    for (size_t i = 0; i < land->count; i++)
        cost += land->step * wbm_survey_penalised_rate(task, &land->sections[i].spot, land->sections[i].height);
    return cost;
}

wbm_status wbm_survey_design(wbm_survey_task *task, wbm_survey_vertices *vertices, wbm_survey *survey, double *cost,
                             wbm_error *error) {
    wbm_road_point *points = round_plan(task, vertices);
    const wbm_road_desc desc = {.points = points,
                                .point_count = vertices->count,
                                .curve = WBM_CURVE_ARCS,
                                .max_grade = WBM_SOME(wbm_survey_grade_asked(task->desc)),
                                .bridge = {task->bridge == INFINITY, WBM_NEVER},
                                .tunnel = {task->tunnel == INFINITY, WBM_NEVER}};
    const wbm_alignment *plan = NULL, *road = NULL;
    WBM_TRY(lay(task, desc, &plan, error));
    const wbm_survey_profile land = read_profile(task, &plan->path);
    wbm_survey_fit_heights(task, vertices, plan->point_s, &land, points);
    WBM_TRY(lay(task, desc, &road, error));
    for (wbm_survey_section *section = land.sections; section < land.sections + land.count; section++)
        section->height = wbm_path_at(&road->path, wbm_path_s_of(&road->path, section->distance)).position.y;
    if (!verify(task, road, &land)) return WBM_OK;
    *survey = (wbm_survey){.road = desc, .length = road->path.length};
    *cost = cost_of(task, vertices, &land);
    return WBM_OK;
}
