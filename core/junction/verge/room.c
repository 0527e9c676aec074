/* How wide a verge may be. Each sample may reach as far as the radius of the largest circle that touches the kerb
 * there and crosses no other side of the outline: that is its distance from the medial axis, found by shrinking the
 * circle. Such radii never cross, whichever kerbs they start from, so neither do verges. */
#include "junction/verge/verge.h"

/* The share of that radius, or of the way to where two samples' lines cross, that a verge may fill. */
#define FILL 0.92
/* Metres that it keeps clear besides, for the chords between its samples. */
#define CLEARANCE 0.03
/* The share of a circle's radius by which chords may cut into it. */
#define CHORD_SLACK 0.025
/* The sine of the least angle between a sample's line and the kerb. */
#define LEAST_SQUARENESS 0.35
/* Metres: a verge that must be narrower than this is left out. */
#define NARROWEST 0.1
/* Metres that a narrowed verge's edge may move sideways for each metre along. */
#define STEEPEST_WIDENING 0.8

wbm_outline_index wbm_outline_index_make(const wbm_node_plan *plan, const wbm_junction_outline *outline) {
    wbm_outline_index made = {0};
    for (const wbm_kerb *kerb = outline->kerbs.items; kerb < outline->kerbs.items + outline->kerbs.count; kerb++) {
        for (size_t i = 1; i + 1 < 2 * kerb->points.count; i++)
            WBM_APPEND(plan->arena, &made.ends, kerb->points.items[i / 2].place);
    }
    for (const wbm_mouth *mouth = outline->mouths; mouth < outline->mouths + 2 * plan->ribbon_count; mouth++) {
        for (int i = 0; mouth->is_open && i < 4; i++)
            WBM_APPEND(plan->arena, &made.ends,
                       i % 2 ? wbm_mouth_slice(mouth, true)->edges[i / 2] : mouth->corners[i / 2]);
    }
    const size_t count = made.ends.count / 2;
    wbm_area *areas = wbm_arena_alloc(plan->arena, count, sizeof *areas);
    for (size_t i = 0; i < count; i++) areas[i] = wbm_area_between(made.ends.items[2 * i], made.ends.items[2 * i + 1]);
    made.near = wbm_buckets_make(plan->arena, areas, count);
    return made;
}

static bool is_at(wbm_xz a, wbm_xz b) { return a.x == b.x && a.z == b.z; }

static double largest_circle(const wbm_outline_index *outline_index, wbm_xz place, wbm_xz outward, double radius) {
    const wbm_area first = wbm_area_around(wbm_xz_along(place, outward, radius), radius);
    for (size_t k = wbm_buckets_find(&outline_index->near, first); k-- > 0;) {
        const wbm_xz *side = &outline_index->ends.items[2 * (size_t)outline_index->near.found[k]];
        if (is_at(side[0], place) || is_at(side[1], place)) continue;
        /* Each circle lies within the last, so a side that is clear stays clear. */
        for (int tries = 0; tries < 8; tries++) {
            const wbm_xz centre = wbm_xz_along(place, outward, radius),
                         nearest = wbm_nearest_on_segment(side[0], side[1], centre);
            if (wbm_xz_distance(nearest, centre) >= (1 - CHORD_SLACK) * radius) break;
            const wbm_xz apart = wbm_xz_sub(nearest, place);
            radius = wbm_xz_dot(apart, apart) / (2 * wbm_xz_dot(apart, outward));
        }
    }
    return radius;
}

static void limit(wbm_verge_sample *sample, double width) {
    if (!sample->ring && sample->width * sample->share > width) sample->share = width / sample->width;
}

static void keep_from_folding(wbm_verge_sample *from, wbm_verge_sample *to) {
    const wbm_xz a = wbm_xz_of(from->position), b = wbm_xz_of(to->position), forward = wbm_xz_unit(wbm_xz_sub(b, a));
    /* A collar's two lines lie side by side, however it runs between them. */
    if (from->ring || to->ring) return;
    if (wbm_xz_cross(forward, from->outward) < LEAST_SQUARENESS) from->share = 0;
    if (wbm_xz_cross(forward, to->outward) < LEAST_SQUARENESS) to->share = 0;
    const bool is_skewed = wbm_min(wbm_xz_cross(forward, from->outward), wbm_xz_cross(forward, to->outward)) <= 0;
    double reaches[2];
    if (is_skewed) {
        from->share = to->share = 0;
    } else if (wbm_lines_meet(a, wbm_xz_add(a, from->outward), b, wbm_xz_add(b, to->outward), reaches) &&
               reaches[0] > 0) {
        limit(from, FILL * reaches[0]);
        limit(to, FILL * wbm_max(reaches[1], 0));
    }
}

static void ease_from(const wbm_verge_sample *from, wbm_verge_sample *to) {
    const double length = fabs(to->distance - from->distance);
    if (!from->ring && from->share < 1)
        limit(to, from->width * from->share + wbm_max(0, to->width - from->width) + STEEPEST_WIDENING * length);
}

void wbm_verge_fit(const wbm_verge *verge, const wbm_outline_index *outline_index) {
    const wbm_verge_samples *samples = &verge->samples;
    const bool closed = verge->closed;
    wbm_verge_sample *list = samples->items, *last = &list[samples->count - 1];
    for (wbm_verge_sample *sample = list; sample <= last; sample++) {
        if (sample < last) keep_from_folding(sample, sample + 1);
        if (sample->ring || sample->width * sample->share <= 0) continue;
        const double wanted = (sample->width * sample->share + CLEARANCE) / FILL;
        const double radius = largest_circle(outline_index, wbm_xz_of(sample->position), sample->outward, wanted);
        if (radius < wanted) limit(sample, wbm_max(FILL * radius - CLEARANCE, 0));
    }
    for (int lap = 0; lap <= closed; lap++) {
        if (closed) list->share = last->share = wbm_min(list->share, last->share);
        for (wbm_verge_sample *sample = list; sample < last; sample++) ease_from(sample, sample + 1);
        for (wbm_verge_sample *sample = last; sample > list; sample--) ease_from(sample, sample - 1);
    }
    if (closed) list->share = last->share = wbm_min(list->share, last->share);
    for (wbm_verge_sample *sample = list; sample <= last; sample++) {
        if (!sample->ring && sample->share < 1 && sample->width * sample->share < NARROWEST) sample->share = 0;
    }
}
