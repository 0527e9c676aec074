/* Makes ways that run side by side lie level with each other on any terrain, by having them read it in one place: the
 * middle of their bundle. The result is each sample's shift to there.
 *
 * The shifts are a linear least-squares fit, written as springs. Stiff ones make samples that lie abreast read one
 * place, softer ones hold each shift to the next along its way, and a weak one holds it to none: so it decays
 * exponentially along every way that leads off. That last spring makes the system positive definite, so it has one
 * solution, which conjugate gradients find. */
#include "base/assert.h"
#include "geometry/convex.h"
#include "io/osm/graph.h"

/* Metres between two ways' edges up to which they are one bundle. */
#define WIDEST_GAP 3.0
/* The cosine of the widest angle at which two ways run side by side. */
#define PARALLEL_COSINE 0.85
/* Metres: beyond a bundle, a shift falls to a third over this length. */
#define FADE 60.0
/* How much harder a sample is held to the way beside it, and to one above or below, than to the next of its own. */
#define ACROSS_STIFFNESS 30.0
#define OVERHEAD_STIFFNESS 0.1
/* Metres: a shorter shift is none, and a longer one is cut, so that a whole crowded district does not lie level. */
#define MIN_SHIFT 0.2
#define LONGEST_SHIFT 40.0
/* These limit the work: metres to look for a neighbour, ways that one sample is held to, and iterations. */
#define MAX_SEARCH_RADIUS 64.0
#define MAX_NEIGHBOURS 8
#define MAX_ITERATIONS 400
/* Metres: the springs are at rest when their forces together would move a sample by less. */
#define MAX_RESIDUAL 1e-3

/* It holds the shift of `sample` to `rest` more than that of a place on a segment. Samples at one node count as the
 * first. */
typedef struct spring {
    size_t sample, segment[2];
    double share, stiffness;
    wbm_xz rest;
} spring;

/* The sample that lies abreast on the nearest way of the same layer to one side, and its own side that faces on. */
typedef struct neighbour {
    wbm_osm_sample *sample;
    int onward;
    double distance;
} neighbour;

typedef struct bundle_solver {
    wbm_osm_graph *graph;
    wbm_osm_sample *samples;
    size_t *firsts; /* For each sample, the first at its node. */
    neighbour (*abreast)[2];
    WBM_ARRAY(spring) springs;
    size_t current, neighbours;
} bundle_solver;

static void add_spring(bundle_solver *work, size_t sample, size_t segment, double share, double stiffness,
                       wbm_xz rest) {
    WBM_ASSERT(stiffness > 0 && wbm_osm_has_next(work->graph, segment));
    WBM_APPEND(
        work->graph->arena, &work->springs,
        (spring){work->firsts[sample], {work->firsts[segment], work->firsts[segment + 1]}, share, stiffness, rest});
}

/* Before crowding, which may leave a wider gap than it needs. */
static double width_at(const wbm_osm_sample *segment, int side) {
    return wbm_osm_full_width(segment->style->profile, side);
}

static bool are_on_one_level(const wbm_osm_sample *a, const wbm_osm_sample *b) {
    return fabs(a->lift - b->lift) < WBM_OSM_LAYER_HEIGHT / 2;
}

/* Pins the sample that is nearest to a place on a segment, of the two that the road passes. */
static void pin_near(wbm_osm_sample *segment, double share) {
    wbm_osm_sample *sample = segment + (segment->is_in_corner || (share > 0.5 && !segment[1].is_in_corner));
    sample->is_pinned = !sample->is_in_corner;
}

/* A bridge keeps its headroom over a bundle only if it reads the terrain about where that does. */
static void tie_crossing(bundle_solver *work, size_t other) {
    wbm_osm_sample *own = &work->samples[work->current], *near = &work->samples[other];
    double shares[2];
    if (!wbm_osm_has_next(work->graph, work->current) ||
        !wbm_segments_meet(own->position, own[1].position, near->position, near[1].position, shares))
        return;
    for (size_t i = 0; i < 4; i++) {
        if (work->firsts[work->current + i / 2] == work->firsts[other + i % 2]) return;
    }
    work->neighbours++;
    const bool is_level = are_on_one_level(own, near);
    if (is_level) pin_near(own, shares[0]);
    add_spring(work, work->current + (shares[0] > 0.5), other, shares[1],
               is_level ? ACROSS_STIFFNESS : OVERHEAD_STIFFNESS, (wbm_xz){0});
}

/* A way that ends on another, with no node to join them, is pinned there together with it. */
static void tie_dead_end(bundle_solver *work, size_t other) {
    wbm_osm_sample *own = &work->samples[work->current], *near = &work->samples[other];
    if (own->next_at_node != work->current || (own->station > 0 && wbm_osm_has_next(work->graph, work->current)))
        return;
    const wbm_xz segment = wbm_xz_sub(near[1].position, near->position),
                 apart = wbm_xz_sub(own->position, near->position);
    const double share = wbm_xz_dot(apart, segment) / wbm_xz_dot(segment, segment);
    const wbm_xz across = wbm_xz_sub(wbm_xz_scale(segment, share), apart);
    if (share < 0 || share > 1 || !are_on_one_level(own, near) ||
        wbm_xz_length(across) > width_at(near, wbm_xz_cross(segment, apart) > 0))
        return;
    work->neighbours++;
    own->is_pinned = true;
    pin_near(near, share);
    add_spring(work, work->current, other, share, ACROSS_STIFFNESS, across);
}

static void tie_if_near(void *user, size_t other) {
    bundle_solver *work = user;
    const wbm_osm_sample *own = &work->samples[work->current], *near = &work->samples[other];
    if (own->polyline == near->polyline || work->neighbours >= MAX_NEIGHBOURS) return;
    const wbm_osm_sample *own_segment = own - !wbm_osm_has_next(work->graph, work->current);
    const wbm_xz direction = wbm_xz_unit(wbm_xz_sub(own_segment[1].position, own_segment->position));
    const wbm_xz segment = wbm_xz_sub(near[1].position, near->position);
    const double cosine = wbm_xz_dot(direction, wbm_xz_unit(segment));
    if (fabs(cosine) < PARALLEL_COSINE) {
        tie_crossing(work, other);
        tie_dead_end(work, other);
        return;
    }
    /* Square to the line between the two, so that each finds the other abreast. */
    const wbm_xz between = wbm_xz_along(direction, wbm_xz_unit(segment), copysign(1, cosine));
    const double share = wbm_xz_dot(wbm_xz_sub(own->position, near->position), between) / wbm_xz_dot(segment, between);
    if (share < 0 || share > 1) return;
    const wbm_xz across = wbm_xz_sub(wbm_xz_along(near->position, segment, share), own->position);
    const int side = wbm_xz_cross(direction, across) > 0;
    const double gap = wbm_xz_length(across) - width_at(own_segment, side) - width_at(near, cosine > 0 ? !side : side);
    const bool is_level = are_on_one_level(own, near);
    if (gap > (is_level ? WIDEST_GAP : 0)) return;
    work->neighbours++;
    add_spring(work, work->current, other, share, is_level ? ACROSS_STIFFNESS : OVERHEAD_STIFFNESS, across);
    neighbour *nearest = &work->abreast[work->current][side];
    if (own->style->layer == near->style->layer && (!nearest->sample || wbm_xz_length(across) < nearest->distance))
        *nearest = (neighbour){&work->samples[other + (share > 0.5)], cosine > 0 ? side : !side, wbm_xz_length(across)};
}

static inline void add_force(const spring *link, wbm_xz stretch, wbm_xz *forces) {
    forces[link->sample] = wbm_xz_along(forces[link->sample], stretch, link->stiffness);
    forces[link->segment[0]] = wbm_xz_along(forces[link->segment[0]], stretch, -link->stiffness * (1 - link->share));
    forces[link->segment[1]] = wbm_xz_along(forces[link->segment[1]], stretch, -link->stiffness * link->share);
}

/* What it takes to hold the samples at these shifts, were all springs at rest with none. */
static void multiply_by_stiffness(const bundle_solver *work, const wbm_xz *shifts, wbm_xz *forces) {
    const double fading = WBM_OSM_SAMPLE_STEP * WBM_OSM_SAMPLE_STEP / (FADE * FADE);
    for (size_t i = 0; i < work->graph->samples.count; i++) forces[i] = wbm_xz_scale(shifts[i], fading);
    for (const spring *link = work->springs.items; link < work->springs.items + work->springs.count; link++) {
        const wbm_xz there = wbm_xz_between(shifts[link->segment[0]], shifts[link->segment[1]], link->share);
        add_force(link, wbm_xz_sub(shifts[link->sample], there), forces);
    }
}

static double dot_all(const wbm_xz *a, const wbm_xz *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += wbm_xz_dot(a[i], b[i]);
    return sum;
}

static const wbm_xz *solve_shifts(const bundle_solver *work) {
    wbm_arena *arena = work->graph->arena;
    const size_t count = work->graph->samples.count;
    wbm_xz *shifts = WBM_ARENA_NEW(arena, wbm_xz, count), *residual = WBM_ARENA_NEW(arena, wbm_xz, count);
    for (size_t i = 0; i < work->springs.count; i++)
        add_force(&work->springs.items[i], work->springs.items[i].rest, residual);
    wbm_xz *direction = wbm_arena_copy(arena, residual, count, sizeof *residual),
           *forces = WBM_ARENA_NEW(arena, wbm_xz, count);
    double squared_residual = dot_all(residual, residual, count);
    for (int step = 0; step < MAX_ITERATIONS && squared_residual > MAX_RESIDUAL * MAX_RESIDUAL; step++) {
        multiply_by_stiffness(work, direction, forces);
        const double length = squared_residual / dot_all(direction, forces, count), before = squared_residual;
        for (size_t i = 0; i < count; i++) {
            shifts[i] = wbm_xz_along(shifts[i], direction[i], length);
            residual[i] = wbm_xz_along(residual[i], forces[i], -length);
        }
        squared_residual = dot_all(residual, residual, count);
        for (size_t i = 0; i < count; i++)
            direction[i] = wbm_xz_along(residual[i], direction[i], squared_residual / before);
    }
    return shifts;
}

/* A bridge or a tunnel runs freely from each of its points to the next, so those beside it need the same points. */
static void pin_abreast(const bundle_solver *work, size_t pinned) {
    for (int side = 0; side < 2; side++) {
        neighbour next = work->abreast[pinned][side];
        for (int ways = 0; next.sample && ways < MAX_NEIGHBOURS; ways++) {
            next.sample->is_pinned = !next.sample->is_in_corner;
            next = work->abreast[next.sample - work->samples][next.onward];
        }
    }
}

void wbm_osm_level_bundles(wbm_osm_graph *graph) {
    const size_t count = graph->samples.count;
    wbm_osm_sample *samples = graph->samples.items;
    bundle_solver work = {graph, samples, WBM_ARENA_NEW(graph->arena, size_t, count),
                          wbm_arena_alloc(graph->arena, count, sizeof *work.abreast)};
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        widest = wbm_max(widest, wbm_profile_width(samples[i].style->profile));
        /* Links lead from the first to the last, and from there back one by one. */
        work.firsts[i] = samples[i].next_at_node < i ? work.firsts[samples[i].next_at_node] : i;
    }
    for (; work.current < count; work.current++) {
        work.neighbours = 0;
        for (int side = 0; side < 2; side++) work.abreast[work.current][side] = (neighbour){0};
        wbm_osm_visit_near(graph, samples[work.current].position,
                           wbm_min(widest + WIDEST_GAP + 2 * WBM_OSM_SAMPLE_STEP, MAX_SEARCH_RADIUS), tie_if_near,
                           &work);
    }
    if (!work.springs.count) return;
    for (size_t i = 0; i < count; i++) {
        if (samples[i].style->layer && (samples[i].node != WBM_OSM_MISSING || wbm_osm_needs_point(&samples[i])))
            pin_abreast(&work, i);
        if (!wbm_osm_has_next(graph, i)) continue;
        const double length = wbm_max(samples[i + 1].station - samples[i].station, WBM_OSM_SAMPLE_STEP / 4);
        add_spring(&work, i, i, 1, WBM_OSM_SAMPLE_STEP / length, (wbm_xz){0});
    }
    const wbm_xz *shifts = solve_shifts(&work);
    for (size_t i = 0; i < count; i++) {
        const wbm_xz shift = shifts[work.firsts[i]];
        const double length = wbm_xz_length(shift);
        if (length >= MIN_SHIFT) samples[i].shift = wbm_xz_scale(shift, wbm_min(1, LONGEST_SHIFT / length));
    }
}
