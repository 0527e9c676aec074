/* Drapes a line over a node's ground, which may lie higher or lower than the roads did.
 *
 * Each point is moved plumb onto the ground, and a step is halved while the ground under its middle is off its
 * chord. So the line follows crowns and creases. */
#include "lanes/lane_lines.h"

/* Metres. */
#define MOUTH_INSET 0.05 /* From a mouth, to where the ground is surely the node's. */
#define HEIGHT_ERROR 0.015
#define SHORTEST_STEP 0.4

typedef struct drape_state {
    const wbm_route_line *drawn;
    const wbm_lane_world *world;
    const void *ground;
    WBM_ARRAY(wbm_route_sample) points; /* With the `s` and the direction that they were drawn with. */
    double lift;                        /* Of the last point that had ground, or before that of the first. */
    bool has_met_ground;
} drape_state;

static wbm_route_sample draped(drape_state *work, wbm_route_sample point, double inward) {
    wbm_vec3 place = point.position;
    wbm_ground_sample ground = work->world->sample(work->ground, wbm_xz_of(place));
    if (ground.height == -INFINITY && inward != 0) {
        place = wbm_along(place, point.forward, inward);
        ground = work->world->sample(work->ground, wbm_xz_of(place));
    }
    if (ground.height > -INFINITY) {
        work->lift = ground.height - place.y;
        work->has_met_ground = true;
        point.up = ground.normal;
    }
    point.position.y += work->lift;
    return point;
}

/* For a line that starts beside the ground, as a footway may where a corner leaves no pavement. */
static double first_lift(const drape_state *work) {
    for (size_t i = 1; i < work->drawn->points.count; i++) {
        const wbm_vec3 place = work->drawn->points.items[i].position;
        const double height = work->world->sample(work->ground, wbm_xz_of(place)).height;
        if (height > -INFINITY) return height - place.y;
    }
    return 0;
}

/* Adds a point, and before it as many as a crease in the ground needs. */
static void add_up_to(drape_state *work, wbm_route_sample to) {
    const wbm_route_sample *from = work->points.count ? &work->points.items[work->points.count - 1] : &to;
    if (to.s - from->s > SHORTEST_STEP) {
        const wbm_route_line *drawn = work->drawn;
        const wbm_route_sample middle =
            draped(work, wbm_points_at(drawn->points.items, drawn->points.count, (from->s + to.s) / 2), 0);
        if (fabs(middle.position.y - (from->position.y + to.position.y) / 2) > HEIGHT_ERROR) {
            add_up_to(work, middle);
            add_up_to(work, to);
            return;
        }
    }
    WBM_APPEND(work->drawn->arena, &work->points, to);
}

void wbm_lay_on_node(wbm_route_line *line, const wbm_route_line *drawn, const wbm_lane_world *world,
                     const wbm_road_node *node) {
    drape_state work = {drawn, world, wbm_arena_keep(line->arena, world->ground_of(world->user, node))};
    for (size_t i = 0; i < drawn->points.count; i++) {
        const double inward = i == 0 ? MOUTH_INSET : i + 1 == drawn->points.count ? -MOUTH_INSET : 0;
        wbm_route_sample point = draped(&work, drawn->points.items[i], inward);
        if (i == 0 && !work.has_met_ground) {
            work.lift = first_lift(&work);
            point.position.y += work.lift;
        }
        add_up_to(&work, point);
    }
    const wbm_route_sample *points = work.points.items;
    for (size_t i = 0; i < work.points.count; i++) {
        const wbm_route_sample *before = &points[i - (i > 0)], *after = &points[i + (i + 1 < work.points.count)];
        const double run = wbm_xz_distance(wbm_xz_of(before->position), wbm_xz_of(after->position));
        const double grade = (after->position.y - before->position.y) / wbm_max(run, WBM_LEAST_DIVISOR);
        wbm_route_sample point = points[i];
        point.forward = wbm_unit_or(wbm_xz_at(wbm_xz_unit(wbm_xz_of(point.forward)), grade), point.forward);
        wbm_line_add(line, point);
    }
}
