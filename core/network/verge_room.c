/* How wide a verge may be. Each post may reach as far as the largest circle that touches the kerb there and crosses no
 * other side of the outline: such circles' radii never cross, whichever kerbs they start from. */
#include "network/verge.h"

/* The share of that radius, or of the way to where two posts' lines cross, that a verge may fill. */
#define FILL 0.92
/* Metres that it keeps clear besides, for the chords between its posts. */
#define CLEARANCE 0.03
/* The share of a circle's radius by which chords may cut into it. */
#define CHORD_SLACK 0.025
/* The sine of the least angle between a post's line and the kerb. */
#define LEAST_SQUARENESS 0.35
/* Metres: a verge that must be narrower than this is left out. */
#define NARROWEST 0.1
/* Metres that a narrowed verge's edge may move sideways for each metre along. */
#define STEEPEST_WIDENING 0.8

wbm_surrounds wbm_surrounds_of(const wbm_junction_work *work) {
    wbm_surrounds made = {0};
    for (const wbm_kerb *kerb = work->kerbs.items; kerb < work->kerbs.items + work->kerbs.count; kerb++) {
        for (size_t i = 1; i + 1 < 2 * kerb->points.count; i++)
            WBM_APPEND(work->arena, &made.ends, kerb->points.items[i / 2].place);
    }
    for (const wbm_mouth *mouth = work->mouths; mouth < work->mouths + 2 * work->ribbon_count; mouth++) {
        for (int i = 0; mouth->is_open && i < 4; i++)
            WBM_APPEND(work->arena, &made.ends,
                       i % 2 ? wbm_mouth_rung(mouth, true)->edges[i / 2] : mouth->corners[i / 2]);
    }
    const size_t count = made.ends.count / 2;
    wbm_area *areas = wbm_arena_alloc(work->arena, count, sizeof *areas);
    for (size_t i = 0; i < count; i++) areas[i] = wbm_area_between(made.ends.items[2 * i], made.ends.items[2 * i + 1]);
    made.near = wbm_buckets_make(work->arena, areas, count);
    return made;
}

static bool is_at(wbm_xz a, wbm_xz b) { return a.x == b.x && a.z == b.z; }

static double largest_circle(const wbm_surrounds *surrounds, wbm_xz place, wbm_xz outward, double radius) {
    const wbm_area first = wbm_area_around(wbm_xz_along(place, outward, radius), radius);
    for (size_t k = wbm_buckets_find(&surrounds->near, first); k-- > 0;) {
        const wbm_xz *side = &surrounds->ends.items[2 * (size_t)surrounds->near.found[k]];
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

static void limit(wbm_post *post, double width) {
    if (!post->ring && post->width * post->share > width) post->share = width / post->width;
}

static void keep_from_folding(wbm_post *from, wbm_post *to) {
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

static void ease_from(const wbm_post *from, wbm_post *to) {
    const double length = fabs(to->distance - from->distance);
    if (!from->ring && from->share < 1)
        limit(to, from->width * from->share + wbm_max(0, to->width - from->width) + STEEPEST_WIDENING * length);
}

void wbm_verge_narrow(const wbm_surrounds *surrounds, const wbm_posts *posts, bool closed) {
    wbm_post *list = posts->items, *last = &list[posts->count - 1];
    for (wbm_post *post = list; post <= last; post++) {
        if (post < last) keep_from_folding(post, post + 1);
        if (post->ring || post->width * post->share <= 0) continue;
        const double wanted = (post->width * post->share + CLEARANCE) / FILL;
        const double radius = largest_circle(surrounds, wbm_xz_of(post->position), post->outward, wanted);
        if (radius < wanted) limit(post, wbm_max(FILL * radius - CLEARANCE, 0));
    }
    for (int lap = 0; lap <= closed; lap++) {
        if (closed) list->share = last->share = wbm_min(list->share, last->share);
        for (wbm_post *post = list; post < last; post++) ease_from(post, post + 1);
        for (wbm_post *post = last; post > list; post--) ease_from(post, post - 1);
    }
    if (closed) list->share = last->share = wbm_min(list->share, last->share);
    for (wbm_post *post = list; post <= last; post++) {
        if (!post->ring && post->share < 1 && post->width * post->share < NARROWEST) post->share = 0;
    }
}
