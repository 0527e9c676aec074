/* A road that was given by exact geometry, as an imported one is, gets its own numbers back to the bit. Each list is
 * taken over only if it says what has been fitted to the road as it is built. */
#include "io/opendrive/write/exporter.h"
#include "road/exact/plan.h"

/* Metres and radians. */
#define SAME_LENGTH 0.001
#define SAME_HEADING 0.001
#define SAME_HEIGHT 0.001
#define SAME_ROLL 0.0002

static bool says_the_plan(const wbm_exact_desc *exact, const wbm_odr_road *road) {
    double s = 0;
    for (const wbm_plan_segment *segment = exact->plan; segment < exact->plan + exact->plan_count; segment++) {
        if (!segment->has_start || !segment->hdg.set || segment->length <= 0) return false;
        s += segment->length;
        const wbm_pose end = wbm_segment_end(segment);
        const wbm_plan_segment *next = segment + 1 < exact->plan + exact->plan_count ? segment + 1 : NULL;
        const wbm_pose goal = next ? (wbm_pose){next->start, -next->hdg.value} : wbm_odr_pose_at(road, road->length);
        if (wbm_xz_distance(end.place, goal.place) > SAME_LENGTH ||
            fabs(wbm_wrapped(end.heading - goal.heading)) > SAME_HEADING)
            return false;
    }
    return fabs(s - road->length) < SAME_LENGTH;
}

/* Whether the second list is near the first at four places of each of its records. */
static bool follows(const wbm_odr_records *first, const wbm_odr_records *second, double length, double tolerance) {
    for (size_t i = 0; i < 4 * second->count; i++) {
        const wbm_odr_record *own = &second->items[i / 4];
        const double along = ((i / 4 + 1 < second->count ? own[1].s : length) - own->s) * (double)(i % 4) / 3;
        if (fabs(wbm_cubic_from(own->cubic, along).value - wbm_odr_records_at(first, own->s + along).value) > tolerance)
            return false;
    }
    return true;
}

static void restore_records(wbm_arena *arena, wbm_odr_records *fitted, wbm_polynomials list, double length,
                            double tolerance) {
    wbm_odr_records stated = {0};
    for (size_t i = 0; i < list.count && list.items[i].distance < length; i++) {
        const wbm_polynomial *own = &list.items[i];
        WBM_APPEND(arena, &stated, (wbm_odr_record){own->distance, {own->a, own->b, own->c, own->d}});
    }
    if (stated.count && stated.items->s == 0 && follows(fitted, &stated, length, tolerance) &&
        follows(&stated, fitted, length, tolerance))
        *fitted = stated;
}

void wbm_odr_restore_stated(wbm_arena *arena, const wbm_odr_span *span) {
    const wbm_exact_desc *exact = &wbm_aligned_desc(span->built->aligned)->exact;
    wbm_odr_road *road = span->road;
    if (!exact->plan_count || wbm_nonzero_or(exact->scale, 1) != 1 || !says_the_plan(exact, road)) return;
    road->stated_plan = exact->plan;
    road->stated_count = exact->plan_count;
    road->length = 0;
    for (size_t i = 0; i < exact->plan_count; i++) road->length += exact->plan[i].length;
    restore_records(arena, &road->elevation, exact->elevation, road->length, SAME_HEIGHT);
    restore_records(arena, &road->superelevation, exact->superelevation, road->length, SAME_ROLL);
}

/* The constant width that is nearest to `width`, of some sections, if that is nearer than `best`. */
static double nearest_width(const wbm_section_sizing *sizings, size_t count, double width, double best) {
    for (size_t i = 0; i < count; i++) {
        const wbm_polynomial *own = sizings[i].width.items;
        const bool is_constant = sizings[i].width.count == 1 && own->b == 0 && own->c == 0 && own->d == 0;
        if (is_constant && fabs(own->a - width) < fabs(best - width)) best = own->a;
    }
    return best;
}

double wbm_odr_stated_width(const wbm_odr_span *span, double s, double width) {
    const wbm_exact_desc *exact = &wbm_aligned_desc(span->built->aligned)->exact;
    if (!exact->lane_section_count) return width;
    const wbm_lane_section_desc *own =
        &exact->lane_sections[wbm_last_at_or_below(exact->lane_sections, exact->lane_section_count, sizeof *own,
                                                   wbm_alignment_distance_at(wbm_odr_alignment(span), s))];
    const double best =
        nearest_width(own->right, own->right_count, width, nearest_width(own->left, own->left_count, width, INFINITY));
    return fabs(best - width) < SAME_LENGTH ? best : width;
}
