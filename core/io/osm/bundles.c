/* Makes ways that run side by side lie level with each other on any terrain, by having them read it in one place: the
 * middle of their bundle. Each stop's shift to there is found as if springs held it to its neighbours' and, weakly, to
 * none, so it eases in and out along every way that leads to a bundle. */
#include "geometry/convex.h"
#include "io/osm/draft.h"

/* Metres between two ways' edges up to which they are one bundle. */
#define WIDEST_GAP 3.0
/* The cosine of the widest angle at which two ways run side by side. */
#define ALONGSIDE 0.85
/* Metres: beyond a bundle, a shift falls to a third over this length. */
#define FADE 60.0
/* How much harder a stop is held to the way beside it, and to one above or below, than to the next of its own. */
#define ACROSS 30.0
#define OVERHEAD 0.1
/* Metres: a shorter shift is none, and a longer one is cut, so that a whole crowded district does not lie level. */
#define LEAST_SHIFT 0.2
#define LONGEST_SHIFT 40.0
/* These limit the work: metres to look for a neighbour, ways that one stop is held to, and steps of settling. */
#define FURTHEST_LOOK 64.0
#define MOST_NEIGHBOURS 8
#define MOST_STEPS 400
/* Metres: the springs are at rest when their pulls together would move a stop by less. */
#define AT_REST 1e-3

/* It holds the shift of `stop` to `rest` more than that of a place on a leg. Stops at one node count as the first. */
typedef struct spring {
    size_t stop, leg[2];
    double share, stiffness;
    wbm_xz rest;
} spring;

/* The stop that lies abreast on the nearest way of the same layer to one side, and its own side that faces on. */
typedef struct beside {
    wbm_osm_stop *stop;
    int onward;
    double distance;
} beside;

typedef struct bundling {
    wbm_osm_draft *draft;
    wbm_osm_stop *stops;
    size_t *firsts; /* For each stop, the first at its node. */
    beside (*besides)[2];
    WBM_ARRAY(spring) springs;
    size_t current, neighbours;
} bundling;

static void add_spring(bundling *work, size_t stop, size_t leg, double share, double stiffness, wbm_xz rest) {
    WBM_APPEND(work->draft->arena, &work->springs,
               (spring){work->firsts[stop], {work->firsts[leg], work->firsts[leg + 1]}, share, stiffness, rest});
}

/* Before crowding, which may leave a wider gap than it needs. */
static double width_at(const wbm_osm_stop *leg, int side) { return wbm_osm_full_width(leg->style->profile, side); }

static bool are_on_one_level(const wbm_osm_stop *a, const wbm_osm_stop *b) {
    return fabs(a->lift - b->lift) < WBM_OSM_LAYER_HEIGHT / 2;
}

/* Pins the stop that is nearest to a place on a leg, of the two that the road passes. */
static void pin_near(wbm_osm_stop *leg, double share) {
    wbm_osm_stop *stop = leg + (leg->is_in_corner || (share > 0.5 && !leg[1].is_in_corner));
    stop->is_pinned = !stop->is_in_corner;
}

/* A bridge keeps its headroom over a bundle only if it reads the terrain about where that does. */
static void tie_crossing(bundling *work, size_t other) {
    wbm_osm_stop *own = &work->stops[work->current], *near = &work->stops[other];
    double shares[2];
    if (!wbm_osm_goes_on(work->draft, work->current) ||
        !wbm_segments_meet(own->place, own[1].place, near->place, near[1].place, shares))
        return;
    for (size_t i = 0; i < 4; i++) {
        if (work->firsts[work->current + i / 2] == work->firsts[other + i % 2]) return;
    }
    work->neighbours++;
    const bool is_level = are_on_one_level(own, near);
    if (is_level) pin_near(own, shares[0]);
    add_spring(work, work->current + (shares[0] > 0.5), other, shares[1], is_level ? ACROSS : OVERHEAD, (wbm_xz){0});
}

/* A way that ends on another, with no node to join them, is pinned there together with it. */
static void tie_dead_end(bundling *work, size_t other) {
    wbm_osm_stop *own = &work->stops[work->current], *near = &work->stops[other];
    if (own->twin != work->current || (own->along > 0 && wbm_osm_goes_on(work->draft, work->current))) return;
    const wbm_xz leg = wbm_xz_sub(near[1].place, near->place), apart = wbm_xz_sub(own->place, near->place);
    const double share = wbm_xz_dot(apart, leg) / wbm_xz_dot(leg, leg);
    const wbm_xz across = wbm_xz_sub(wbm_xz_scale(leg, share), apart);
    if (share < 0 || share > 1 || !are_on_one_level(own, near) ||
        wbm_xz_length(across) > width_at(near, wbm_xz_cross(leg, apart) > 0))
        return;
    work->neighbours++;
    own->is_pinned = true;
    pin_near(near, share);
    add_spring(work, work->current, other, share, ACROSS, across);
}

static void tie_if_near(void *user, size_t other) {
    bundling *work = user;
    const wbm_osm_stop *own = &work->stops[work->current], *near = &work->stops[other];
    if (own->strand == near->strand || work->neighbours >= MOST_NEIGHBOURS) return;
    const wbm_osm_stop *own_leg = own - !wbm_osm_goes_on(work->draft, work->current);
    const wbm_xz direction = wbm_xz_unit(wbm_xz_sub(own_leg[1].place, own_leg->place));
    const wbm_xz leg = wbm_xz_sub(near[1].place, near->place);
    const double alike = wbm_xz_dot(direction, wbm_xz_unit(leg));
    if (fabs(alike) < ALONGSIDE) {
        tie_crossing(work, other);
        tie_dead_end(work, other);
        return;
    }
    /* Square to the line between the two, so that each finds the other abreast. */
    const wbm_xz between = wbm_xz_along(direction, wbm_xz_unit(leg), copysign(1, alike));
    const double share = wbm_xz_dot(wbm_xz_sub(own->place, near->place), between) / wbm_xz_dot(leg, between);
    if (share < 0 || share > 1) return;
    const wbm_xz across = wbm_xz_sub(wbm_xz_along(near->place, leg, share), own->place);
    const int side = wbm_xz_cross(direction, across) > 0;
    const double gap = wbm_xz_length(across) - width_at(own_leg, side) - width_at(near, alike > 0 ? !side : side);
    const bool is_level = are_on_one_level(own, near);
    if (gap > (is_level ? WIDEST_GAP : 0)) return;
    work->neighbours++;
    add_spring(work, work->current, other, share, is_level ? ACROSS : OVERHEAD, across);
    beside *nearest = &work->besides[work->current][side];
    if (own->style->layer == near->style->layer && (!nearest->stop || wbm_xz_length(across) < nearest->distance))
        *nearest = (beside){&work->stops[other + (share > 0.5)], alike > 0 ? side : !side, wbm_xz_length(across)};
}

static inline void pull(const spring *link, wbm_xz stretch, wbm_xz *pulls) {
    pulls[link->stop] = wbm_xz_along(pulls[link->stop], stretch, link->stiffness);
    pulls[link->leg[0]] = wbm_xz_along(pulls[link->leg[0]], stretch, -link->stiffness * (1 - link->share));
    pulls[link->leg[1]] = wbm_xz_along(pulls[link->leg[1]], stretch, -link->stiffness * link->share);
}

/* What it takes to hold the stops at these shifts, were all springs at rest with none. */
static void resist(const bundling *work, const wbm_xz *shifts, wbm_xz *pulls) {
    const double fading = WBM_OSM_STOP_STEP * WBM_OSM_STOP_STEP / (FADE * FADE);
    for (size_t i = 0; i < work->draft->stops.count; i++) pulls[i] = wbm_xz_scale(shifts[i], fading);
    for (const spring *link = work->springs.items; link < work->springs.items + work->springs.count; link++) {
        const wbm_xz there = wbm_xz_between(shifts[link->leg[0]], shifts[link->leg[1]], link->share);
        pull(link, wbm_xz_sub(shifts[link->stop], there), pulls);
    }
}

static double dot_all(const wbm_xz *a, const wbm_xz *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += wbm_xz_dot(a[i], b[i]);
    return sum;
}

/* By conjugate gradients. */
static const wbm_xz *settle(const bundling *work) {
    wbm_arena *arena = work->draft->arena;
    const size_t count = work->draft->stops.count;
    wbm_xz *shifts = WBM_ARENA_NEW(arena, wbm_xz, count), *left = WBM_ARENA_NEW(arena, wbm_xz, count);
    for (size_t i = 0; i < work->springs.count; i++) pull(&work->springs.items[i], work->springs.items[i].rest, left);
    wbm_xz *way = wbm_arena_copy(arena, left, count, sizeof *left), *pulls = WBM_ARENA_NEW(arena, wbm_xz, count);
    double unrest = dot_all(left, left, count);
    for (int step = 0; step < MOST_STEPS && unrest > AT_REST * AT_REST; step++) {
        resist(work, way, pulls);
        const double length = unrest / dot_all(way, pulls, count), before = unrest;
        for (size_t i = 0; i < count; i++) {
            shifts[i] = wbm_xz_along(shifts[i], way[i], length);
            left[i] = wbm_xz_along(left[i], pulls[i], -length);
        }
        unrest = dot_all(left, left, count);
        for (size_t i = 0; i < count; i++) way[i] = wbm_xz_along(left[i], way[i], unrest / before);
    }
    return shifts;
}

/* A bridge or a tunnel runs freely from each of its points to the next, so those beside it need the same points. */
static void pin_abreast(const bundling *work, size_t pinned) {
    for (int side = 0; side < 2; side++) {
        beside next = work->besides[pinned][side];
        for (int ways = 0; next.stop && ways < MOST_NEIGHBOURS; ways++) {
            next.stop->is_pinned = !next.stop->is_in_corner;
            next = work->besides[next.stop - work->stops][next.onward];
        }
    }
}

void wbm_osm_level_bundles(wbm_osm_draft *draft) {
    const size_t count = draft->stops.count;
    wbm_osm_stop *stops = draft->stops.items;
    bundling work = {draft, stops, WBM_ARENA_NEW(draft->arena, size_t, count),
                     wbm_arena_alloc(draft->arena, count, sizeof *work.besides)};
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        widest = wbm_max(widest, wbm_profile_width(stops[i].style->profile));
        /* Twins lead from the first to the last, and from there back one by one. */
        work.firsts[i] = stops[i].twin < i ? work.firsts[stops[i].twin] : i;
    }
    for (; work.current < count; work.current++) {
        work.neighbours = 0;
        for (int side = 0; side < 2; side++) work.besides[work.current][side] = (beside){0};
        wbm_osm_visit_near(draft, stops[work.current].place,
                           wbm_min(widest + WIDEST_GAP + 2 * WBM_OSM_STOP_STEP, FURTHEST_LOOK), tie_if_near, &work);
    }
    if (!work.springs.count) return;
    for (size_t i = 0; i < count; i++) {
        if (stops[i].style->layer && (stops[i].node != WBM_OSM_MISSING || wbm_osm_needs_point(&stops[i])))
            pin_abreast(&work, i);
        if (!wbm_osm_goes_on(draft, i)) continue;
        const double length = wbm_max(stops[i + 1].along - stops[i].along, WBM_OSM_STOP_STEP / 4);
        add_spring(&work, i, i, 1, WBM_OSM_STOP_STEP / length, (wbm_xz){0});
    }
    const wbm_xz *shifts = settle(&work);
    for (size_t i = 0; i < count; i++) {
        const wbm_xz shift = shifts[work.firsts[i]];
        const double length = wbm_xz_length(shift);
        if (length >= LEAST_SHIFT) stops[i].shift = wbm_xz_scale(shift, wbm_min(1, LONGEST_SHIFT / length));
    }
}
