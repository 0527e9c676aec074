/* Moves ways apart that are mapped closer than their carriageways are wide, so that each keeps its lanes and its kerb.
 *
 * This is cartographic displacement, as a least squares problem (Harrie and Sarjakoski 2002). The unknowns are how far
 * the corners near a conflict move. Each pays for its own displacement and for differing from the next, so a way moves
 * as a whole and eases back into its line, and a greater road moves less. Each conflict is a limit across the two ways.
 * The arms of a fork need less and less room towards its node. Long legs get more corners first, so that the rest of
 * them stays where it is mapped. */
#include "geometry/convex.h"
#include "geometry/solvers/quadratic_program.h"
#include "io/osm/neighbours.h"
#include "io/osm/widths.h"

/* The cosine of the widest angle at which two ways run side by side. */
#define PARALLEL_COSINE 0.9
/* Metres: the widest kerb or barrier that room is made for, and what is added for the sake of rounded corners. */
#define WIDEST_KERB 1.5
#define SPARE 0.15
/* Metres from a fork's node within which its arms need no room. Beyond that they part by so much for each metre: where
 * they run the same way, and where they are opposed. */
#define FORK_NOSE 8.0
#define MERGING_RATE 0.08
#define OPPOSED_RATE 0.25
/* Metres: a way eases back over about so far sideways and lengthwise, and gets a corner so often. */
#define EASING 30.0
#define STRETCHING 3.0
#define CORNER_STEP 22.0
/* Metres: two that lie nearer have no sides. A corner that was added is taken out again if it lies so near its line. */
#define ON_TOP 0.1
#define IN_LINE 0.04
/* How much less a roundabout moves than its rank says. */
#define RING_WEIGHT 30.0
/* For each conflict. It moves a way by up to about 15 m. */
#define CONFLICT_PRICE 80.0
#define STRAY_PRICE 15.0
/* For a leg shorter than so many metres that loses over half its length. */
#define SHORT_LEG 20.0
#define LEG_PRICE 5000.0
#define TOLERANCE 0.005
/* Samples from a conflict within which corners may move. */
enum { REACH = 12 };
/* Corners are rounded anew once they have moved, which may take some of the room again. */
enum { ROUNDS = 2 };

#define HELD SIZE_MAX

typedef struct conflict {
    size_t sample;
    wbm_osm_neighbour near;
    double lacking; /* Metres. Negative where there is a little to spare, which must not be used up. */
} conflict;

typedef struct separator {
    wbm_osm_graph *graph;
    wbm_osm_sample *samples;
    WBM_ARRAY(conflict) conflicts;
    uint8_t *nearness; /* Of each sample: REACH at a conflict, and one less with each step away. */
    size_t *unknowns;  /* Of each corner, the first of its two. */
    wbm_quadratic_program program;
} separator;

static double kerb_width(const wbm_profile *profile, int side) {
    const double lanes = wbm_osm_least_width(profile, side);
    return wbm_osm_width_with(profile, side, wbm_osm_sections_within(profile, side, lanes + WIDEST_KERB)) - lanes;
}

static void judge(separator *work, wbm_osm_walker *walker, size_t sample, wbm_osm_neighbour near) {
    const wbm_osm_sample *own = &work->samples[sample], *other = &work->samples[near.segment];
    if (fabs(near.cosine) < PARALLEL_COSINE || !wbm_osm_are_in_the_way(work->graph, sample, &near)) return;
    if (own->style->is_roundabout || other->style->is_roundabout) return;
    const wbm_profile *mine = own->style->profile, *theirs = other->style->profile;
    if (near.distance < ON_TOP) {
        /* Opposed carriageways face each other with their narrower sides. */
        if (near.cosine > 0) return;
        near.side = near.facing = wbm_osm_full_width(mine, 1) < wbm_osm_full_width(mine, 0);
        near.towards = wbm_xz_scale(wbm_xz_right(wbm_osm_direction(work->graph, sample)), near.side ? 1 : -1);
    }
    double needed = wbm_osm_least_width(mine, near.side) + wbm_osm_least_width(theirs, near.facing) +
                    2 * wbm_max(kerb_width(mine, near.side), kerb_width(theirs, near.facing)) + WBM_OSM_LEAST_GAP +
                    SPARE;
    const double from_nose = wbm_osm_fork_distance(walker, sample, &near) - FORK_NOSE;
    needed = wbm_min(needed, from_nose * (near.cosine > 0 ? MERGING_RATE : OPPOSED_RATE));
    if (needed <= 0) return;
    WBM_APPEND(work->graph->arena, &work->conflicts, (conflict){sample, near, needed - near.distance});
    if (needed - near.distance > SPARE / 2) work->nearness[sample] = work->nearness[near.segment] = REACH;
}

/* False if there is no conflict. */
static bool spread_nearness(const separator *work) {
    const size_t count = work->graph->samples.count;
    /* A neighbour with a little room to spare makes way too, or the others would have to move all the further. */
    for (size_t i = 0; i < work->conflicts.count; i++) {
        const conflict *at = &work->conflicts.items[i];
        if (work->nearness[at->sample] == REACH && !work->nearness[at->near.segment])
            work->nearness[at->near.segment] = REACH - 1;
    }
    WBM_ARRAY(size_t) queue = {0};
    for (size_t i = 0; i < count; i++) {
        if (work->nearness[i]) WBM_APPEND(work->graph->arena, &queue, i);
    }
    for (size_t k = 0; k < queue.count; k++) {
        const size_t i = queue.items[k];
        const size_t next[] = {work->samples[i].next_at_node, i + wbm_osm_has_next(work->graph, i),
                               i - (work->samples[i].station > 0)};
        for (size_t n = 0; n < WBM_COUNT_OF(next); n++) {
            if (work->nearness[next[n]] >= work->nearness[i] - (n > 0)) continue;
            work->nearness[next[n]] = (uint8_t)(work->nearness[i] - (n > 0));
            WBM_APPEND(work->graph->arena, &queue, next[n]);
        }
    }
    return queue.count > 0;
}

/* The nearest corner from a sample, forward (1) or back (-1). */
static size_t corner_from(const separator *work, size_t sample, int way) {
    while (!work->samples[sample].is_corner) sample += (size_t)way;
    return sample;
}

/* A corner that is added at the edge of the reach stays where it is, and so holds the rest of its leg. */
static void choose_corners(separator *work) {
    wbm_osm_sample *samples = work->samples;
    for (size_t i = 0, last = 0, next = 0; i < work->graph->samples.count; i++) {
        if (next < i) next = corner_from(work, i, 1);
        if (!samples[i].is_corner && !samples[i].is_in_corner && (work->nearness[i - 1] || work->nearness[i + 1])) {
            const double room =
                wbm_min(samples[i].station - samples[last].station, 2 * (samples[next].station - samples[i].station));
            samples[i].is_corner = room >= (work->nearness[i] ? CORNER_STEP : CORNER_STEP / 2);
        }
        work->unknowns[i] = HELD;
        if (!samples[i].is_corner) continue;
        last = i;
        if (samples[i].next_at_node < i) {
            work->unknowns[i] = work->unknowns[samples[i].next_at_node];
        } else if (work->nearness[i]) {
            work->unknowns[i] = work->program.unknown_count;
            work->program.unknown_count += 2;
        }
    }
}

static void add_move(const separator *work, wbm_linear_sum *sum, size_t corner, wbm_xz direction) {
    if (work->unknowns[corner] == HELD) return;
    if (direction.x != 0) sum->terms[sum->count++] = (wbm_term){work->unknowns[corner], direction.x};
    if (direction.z != 0) sum->terms[sum->count++] = (wbm_term){work->unknowns[corner] + 1, direction.z};
}

/* The same for a place on a segment, which moves as the corners on either side of it do. */
static void add_move_at(const separator *work, wbm_linear_sum *sum, size_t segment, double share, wbm_xz direction) {
    const wbm_osm_sample *samples = work->samples;
    const size_t next = segment + (share > 0), from = corner_from(work, segment, -1), to = corner_from(work, next, 1);
    const double along = wbm_lerp(samples[segment].station, samples[next].station, share) - samples[from].station;
    const double far = to > from ? along / (samples[to].station - samples[from].station) : 0;
    add_move(work, sum, from, wbm_xz_scale(direction, 1 - far));
    add_move(work, sum, to, wbm_xz_scale(direction, far));
}

static double weight_of(const wbm_osm_sample *sample) {
    /* Half as steep as for heights: beside a motorway a lane should not be thrown into the houses. */
    return sqrt((double)(1 << sample->style->kind.rank)) * (sample->style->is_roundabout ? RING_WEIGHT : 1);
}

/* A leg turns reluctantly but stretches easily, as a street between two carriageways must. */
static void add_leg(separator *work, size_t from, size_t to) {
    const wbm_osm_sample *samples = work->samples;
    const double length = samples[to].station - samples[from].station, weight = weight_of(&samples[from]);
    const wbm_xz along = wbm_xz_unit(wbm_xz_sub(samples[to].corner, samples[from].corner));
    for (int is_across = 0; is_across < 2; is_across++) {
        const wbm_xz direction = is_across ? wbm_xz_right(along) : along;
        const double easing = is_across ? EASING : STRETCHING;
        wbm_linear_sum change = {0};
        for (int end = 0; end < 2; end++) {
            wbm_linear_sum move = {0};
            add_move(work, &move, end ? to : from, direction);
            wbm_program_add_square(&work->program, &move, weight * length / 2);
            add_move(work, &change, end ? to : from, wbm_xz_scale(direction, end ? 1 : -1));
        }
        wbm_program_add_square(&work->program, &change, weight * easing * easing / length);
        /* It may not shrink to nothing, or turn inside out. */
        if (!is_across && length < SHORT_LEG)
            wbm_program_add_limits(&work->program, &change, -length / 2, INFINITY, (wbm_penalty){LEG_PRICE * weight});
    }
}

/* A way's mapped line should stay between its own kerbs, so that a place on the map still means that road. */
static void hold_to_line(separator *work, const conflict *at, double weight) {
    const wbm_profile *profile = work->samples[at->sample].style->profile;
    wbm_linear_sum retreat = {0};
    add_move_at(work, &retreat, at->sample, 0, wbm_xz_scale(at->near.towards, -1));
    const double furthest = wbm_osm_least_width(profile, at->near.side) + kerb_width(profile, at->near.side);
    wbm_program_add_limits(&work->program, &retreat, -INFINITY, furthest,
                           (wbm_penalty){STRAY_PRICE * weight, STRAY_PRICE * weight});
}

static const double *solve_moves(separator *work) {
    for (size_t i = 0; i < work->graph->samples.count; i++) {
        if (work->samples[i].is_corner && wbm_osm_has_next(work->graph, i))
            add_leg(work, i, corner_from(work, i + 1, 1));
    }
    for (const conflict *at = work->conflicts.items; at < work->conflicts.items + work->conflicts.count; at++) {
        wbm_linear_sum gain = {0};
        add_move_at(work, &gain, at->near.segment, at->near.share, at->near.towards);
        add_move_at(work, &gain, at->sample, 0, wbm_xz_scale(at->near.towards, -1));
        const double weight =
            wbm_min(weight_of(&work->samples[at->sample]), weight_of(&work->samples[at->near.segment]));
        wbm_program_add_limits(&work->program, &gain, at->lacking, INFINITY, (wbm_penalty){CONFLICT_PRICE * weight});
        hold_to_line(work, at, weight);
    }
    return wbm_program_solve(&work->program, TOLERANCE);
}

/* Leaves out the added corners that are still in line. */
static size_t drop_idle_corners(wbm_osm_sample *corners, size_t count) {
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        const wbm_xz here = corners[i].position;
        if (corners[i].node != WBM_OSM_MISSING ||
            wbm_xz_distance(here, wbm_nearest_on_segment(corners[kept - 1].position, corners[i + 1].position, here)) >
                IN_LINE)
            corners[kept++] = corners[i];
    }
    return kept;
}

static void lay_anew(const separator *work, const double *moves) {
    wbm_osm_graph *graph = work->graph;
    wbm_osm_samples corners = {0};
    for (size_t i = 0; i < graph->samples.count; i++) {
        wbm_osm_sample corner = work->samples[i];
        const size_t unknown = work->unknowns[i];
        corner.position = unknown == HELD || !moves
                              ? corner.corner
                              : wbm_xz_add(corner.corner, (wbm_xz){moves[unknown], moves[unknown + 1]});
        if (corner.is_corner) WBM_APPEND(graph->arena, &corners, corner);
    }
    graph->samples.count = graph->polylines.count = 0;
    for (size_t first = 0, end = 0; first < corners.count; first = end) {
        const size_t polyline = corners.items[first].polyline;
        while (end < corners.count && corners.items[end].polyline == polyline) end++;
        wbm_osm_add_polyline(graph, corners.items + first, drop_idle_corners(corners.items + first, end - first),
                             graph->polylines.items[polyline].is_closed);
    }
    wbm_osm_index_samples(graph);
    wbm_osm_survey_tunnels(graph);
}

/* False if there was no conflict. */
static bool separate(wbm_osm_graph *graph) {
    const size_t count = graph->samples.count;
    separator work = {graph, graph->samples.items, .nearness = WBM_ARENA_NEW(graph->arena, uint8_t, count),
                      .program = {graph->arena}};
    wbm_osm_walker walker = {graph};
    for (size_t i = 0; i < count; i++) {
        wbm_osm_neighbours near;
        wbm_osm_find_neighbours(graph, i, 0, WBM_OSM_ALONE_GAP, &near);
        work.samples[i].is_alone = !near.count;
        for (size_t k = 0; k < near.count; k++) judge(&work, &walker, i, near.items[k]);
    }
    if (!spread_nearness(&work)) return false;
    work.unknowns = WBM_ARENA_NEW(graph->arena, size_t, count);
    choose_corners(&work);
    const double *moves = solve_moves(&work);
    lay_anew(&work, moves);
    return moves;
}

void wbm_osm_separate_ways(wbm_osm_graph *graph) {
    for (int round = 0; round < ROUNDS && separate(graph);) round++;
}
