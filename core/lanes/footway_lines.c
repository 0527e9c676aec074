/* Draws the footways of a junction.
 *
 * A corner's curve pushes a pavement aside. So each point is moved square to its road, away from the carriageway, until
 * it is well on ground of the lane's kind: by steps, and then by bisection. A crossing is the straight line between two
 * such points, and so is a short corner that stays on the ground. Any other is drawn as a turn is. */
#include "lanes/lane_lines.h"

#include "base/assert.h"

/* Metres. */
#define KERB_CLEARANCE 0.6
#define FURTHEST_PUSH 8.0
#define PUSH_STEP 0.4
#define SHORT_CORNER 6.0
enum { BISECTIONS = 4 };

typedef struct footway_builder {
    wbm_ground_reader ground;
    const wbm_landing *landing;
} footway_builder;

static wbm_vec3 position_at(const wbm_member *branch, double s, double offset) {
    const wbm_alignment *alignment = branch->road->alignment;
    return wbm_alignment_sample(alignment, wbm_alignment_wrap(alignment, s), wbm_flared_offset(branch, s, offset))
        .position;
}

/* A landing with no lane needs only to be off the carriageway. */
static bool is_good(const footway_builder *work, double s, double offset) {
    const wbm_xz place = wbm_xz_of(position_at(work->landing->branch, s, offset));
    if (!work->landing->has_lanes) return !wbm_is_roadway(&work->ground, place);
    const wbm_section *section = work->ground.world->sample(work->ground.ground, place).section;
    return section && wbm_section_has_kind(section, work->ground.kind);
}

static double pushed_aside(const footway_builder *work, double s, double offset) {
    const int side = work->landing->side;
    const double inner = offset - side * KERB_CLEARANCE;
    if (!side || is_good(work, s, inner)) return offset;
    for (int step = 1; step * PUSH_STEP <= FURTHEST_PUSH; step++) {
        double good = step * PUSH_STEP, bad = good - PUSH_STEP;
        if (!is_good(work, s, inner + side * good)) continue;
        for (int i = 0; i < BISECTIONS; i++) {
            const double middle = (good + bad) / 2;
            *(is_good(work, s, inner + side * middle) ? &good : &bad) = middle;
        }
        return offset + side * good;
    }
    return offset;
}

/* Adds the points, each heading from the one before it to the one after. */
static void add_polyline(wbm_route_line *line, const wbm_vec3 *points, size_t count, wbm_vec3 forward) {
    for (size_t i = 0; i < count; i++) {
        const wbm_vec3 step = wbm_sub(points[i + (i + 1 < count)], points[i - (i > 0)]);
        wbm_line_add(line,
                     (wbm_route_sample){.position = points[i], .forward = wbm_unit_or(step, forward), .up = WBM_UP});
    }
}

static size_t count_steps(double length) { return 1 + (size_t)(length / WBM_GROUND_STEP); }

static void draw_approach(wbm_route_line *line, const footway_builder *work, const wbm_lane *lane, wbm_vec3 forward) {
    const wbm_lane_end *ends = lane->ends;
    const size_t steps = count_steps(fabs(ends[1].s - ends[0].s)), mouth = lane->landings[0] ? steps : 0;
    wbm_vec3 *points = WBM_ARENA_NEW(line->arena, wbm_vec3, steps + 1);
    for (size_t i = 0; i <= steps; i++) {
        const double share = (double)i / (double)steps, s = wbm_lerp(ends[0].s, ends[1].s, share);
        const double offset = wbm_lerp(ends[0].offset, ends[1].offset, share);
        points[i] = position_at(work->landing->branch, s, i == mouth ? offset : pushed_aside(work, s, offset));
    }
    add_polyline(line, points, steps + 1, forward);
}

void wbm_draw_footway(wbm_route_line *line, const wbm_ground_reader *ground, const wbm_lane *lane) {
    const wbm_landing *landings[2];
    for (int end = 0; end < 2; end++) {
        WBM_ASSERT(lane->landings[end] || lane->landings[!end]);
        landings[end] =
            &lane->set->landings.items[(lane->landings[end] ? lane->landings[end] : lane->landings[!end]) - 1];
    }
    const wbm_vec3 forward = wbm_xz_at(wbm_member_point(landings[0]->branch, landings[0]->s, 1).direction, 0);
    if (lane->footway == WBM_FOOTWAY_APPROACH) {
        draw_approach(line, &(footway_builder){*ground, landings[0]}, lane, forward);
        return;
    }
    double offsets[2];
    wbm_vec3 ends[2];
    for (int end = 0; end < 2; end++) {
        offsets[end] =
            pushed_aside(&(footway_builder){*ground, landings[end]}, landings[end]->s, landings[end]->offset);
        ends[end] = position_at(landings[end]->branch, landings[end]->s, offsets[end]);
    }
    const double length = wbm_distance(ends[0], ends[1]);
    const wbm_xz middle = wbm_xz_of(wbm_between(ends[0], ends[1], 0.5));
    if (lane->movement.count &&
        (length > SHORT_CORNER || ground->world->sample(ground->ground, middle).height == -INFINITY)) {
        wbm_draw_movement(line, ground, lane, offsets);
        return;
    }
    const size_t steps = count_steps(length);
    wbm_vec3 *points = WBM_ARENA_NEW(line->arena, wbm_vec3, steps + 1);
    for (size_t i = 0; i <= steps; i++) points[i] = wbm_between(ends[0], ends[1], (double)i / (double)steps);
    add_polyline(line, points, steps + 1, forward);
}
