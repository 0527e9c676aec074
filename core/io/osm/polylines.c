/* From a chain of nodes to sampled polylines: straight where the map is straight, with rounded corners.
 *
 * One pass of simplification drops each node that lies close to the chord between its neighbours and is either in line
 * or too near them for a corner. The chain is split where it turns sharply at a junction. Each other corner gets a
 * circular fillet, whose tangent length is its setback: as wide as keeps the road near the node, within the corner's
 * share of its two segments, and never so tight that the lanes fold. Samples lie on the road so rounded, and are
 * indexed in a uniform grid, kept as a sorted list of cells. */
#include "base/assert.h"
#include "io/osm/graph.h"
#include "io/osm/widths.h"
#include "road/alignment/horizontal.h"

/* Metres by which a road may miss a node: one that is all but in line, an ordinary one, and one that it shares. */
#define IN_LINE 0.05
#define MISS_NODE 1.0
#define MISS_JUNCTION 0.25
#define LONGEST_SETBACK 60.0
/* Radians. At a junction a road that turns more than this ends, and another starts. */
#define SHARPEST_AT_JUNCTION 0.5
#define MIN_TURN 1e-4
/* How much wider than the tightest that does not fold a corner is made, where it can be. */
#define EASY_CORNER 1.25
/* Metres: a roundabout passes through its nodes, and would wobble through ones that lie nearer. */
#define ROUNDABOUT_STEP 2.5
/* A corner keeps this factor clear of the radius at which its lanes would fold. */
#define FOLDING_MARGIN 1.001
/* Metres: the radius that a car needs, however narrow its road. */
#define TURNING_CIRCLE 5.0
#define CELL 32.0

struct wbm_osm_cell {
    uint64_t key;
    wbm_xz position; /* The sample's, which is rarely worth fetching. */
    size_t sample;
};

static double folding_radius(double width) { return wbm_max(width / WBM_BEND_FILL, 0.5); }

static double least_radius(const wbm_osm_sample *node, double turn) {
    return wbm_max(EASY_CORNER * folding_radius(node->style->profile->steady.reach.side[turn > 0]), TURNING_CIRCLE);
}

static bool is_dispensable(const wbm_osm_sample *before, const wbm_osm_sample *here, const wbm_osm_sample *after) {
    if (here->is_junction || here->style->profile != before->style->profile) return false;
    const wbm_xz chord = wbm_xz_sub(after->position, before->position);
    const double share = wbm_xz_project(before->position, after->position, here->position);
    const double aside = wbm_xz_distance(here->position, wbm_xz_along(before->position, chord, share));
    const double segment =
        wbm_min(wbm_xz_distance(before->position, here->position), wbm_xz_distance(here->position, after->position));
    if (aside > MISS_NODE || wbm_xz_length(chord) < ROUNDABOUT_STEP / 2) return false;
    if (here->style->is_roundabout) return segment < ROUNDABOUT_STEP;
    const double turn = wbm_osm_turn(before->position, here->position, after->position);
    return aside < IN_LINE || 2 * least_radius(here, turn) * wbm_tan(fabs(turn) / 2) > segment;
}

static size_t simplify(wbm_osm_sample *nodes, size_t count) {
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        if (i + 1 == count || !is_dispensable(&nodes[kept - 1], &nodes[i], &nodes[i + 1])) nodes[kept++] = nodes[i];
    }
    return kept;
}

static double turn_at(const wbm_osm_sample *nodes, size_t count, bool is_closed, size_t i) {
    if (!is_closed && (i == 0 || i + 1 == count)) return 0;
    return wbm_osm_turn(nodes[i ? i - 1 : count - 2].position, nodes[i].position,
                        nodes[i + 1 < count ? i + 1 : 1].position);
}

/* Each corner gets what it needs, and then half of what is left of each of its segments. */
static void round_corners(wbm_arena *arena, wbm_osm_sample *nodes, size_t count, bool is_closed) {
    double *needed = WBM_ARENA_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const double turn = turn_at(nodes, count, is_closed, i);
        needed[i] = least_radius(&nodes[i], turn) * wbm_tan(fabs(turn) / 2);
    }
    for (size_t i = 0; i < count; i++) {
        const double signed_turn = turn_at(nodes, count, is_closed, i), turn = fabs(signed_turn);
        nodes[i].radius = 1 / MIN_TURN;
        nodes[i].setback = 0;
        nodes[i].turns_right = signed_turn > 0;
        if (turn == 0) continue;
        const double wanted = (nodes[i].is_junction ? MISS_JUNCTION : MISS_NODE) / wbm_tan(turn / 4);
        double setback = wbm_max(wbm_min(wanted, LONGEST_SETBACK), needed[i]);
        for (int side = 0; side < 2; side++) {
            const size_t other = side ? (i + 1 < count ? i + 1 : 1) : (i ? i - 1 : count - 2);
            const double segment = wbm_xz_distance(nodes[i].position, nodes[other].position),
                         both = needed[i] + needed[other];
            setback = wbm_min(setback, both < segment ? needed[i] + 0.49 * (segment - both)
                                                      : 0.999 * segment * needed[i] / both);
        }
        /* What lies beyond the lanes gives way to a hairpin, in crowding.c. */
        const double lanes = wbm_osm_least_width(nodes[i].style->profile, signed_turn > 0);
        nodes[i].setback = wbm_max(setback, FOLDING_MARGIN * folding_radius(lanes) * wbm_tan(turn / 2));
        nodes[i].radius = wbm_min(nodes[i].setback / wbm_tan(turn / 2), 1 / MIN_TURN);
    }
}

/* Half of a corner's arc, as seen from one of its legs. */
typedef struct half_arc {
    wbm_xz start, towards; /* Where it leaves the leg, and the direction from there to the corner. */
    double radius;         /* Negative if it turns left. */
    double length;
} half_arc;

/* `end` is 1 for the leg that arrives at the corner, and 0 for the one that leaves. */
static half_arc half_arc_of(const wbm_osm_sample *corner, double turn, wbm_xz leg, int end) {
    const wbm_xz towards = wbm_xz_scale(wbm_xz_unit(leg), end ? 1 : -1);
    /* A corner that is too sharp for its legs is swung through. */
    const double setback = corner->radius * wbm_tan(fabs(turn) / 2);
    if (corner->radius == 0 || !(setback <= wbm_xz_length(leg))) return (half_arc){corner->position, towards, 1};
    return (half_arc){wbm_xz_along(corner->position, towards, -setback), towards,
                      copysign(corner->radius, end ? turn : -turn), corner->radius * fabs(turn) / 2};
}

static wbm_xz place_on(const half_arc *arc, double distance) {
    if (distance == 0) return arc->start;
    const wbm_sincos angle = wbm_sincos_of(distance / arc->radius);
    return wbm_xz_along(wbm_xz_along(arc->start, arc->towards, arc->radius * angle.sin), wbm_xz_right(arc->towards),
                        arc->radius * (1 - angle.cos));
}

void wbm_osm_add_polyline(wbm_osm_graph *graph, wbm_osm_sample *corners, size_t count, bool is_closed) {
    WBM_ASSERT(count >= 2 && (!is_closed || corners[0].node == corners[count - 1].node));
    if (!corners->style->is_roundabout) round_corners(graph->arena, corners, count, is_closed);
    const size_t first = graph->samples.count;
    double along = 0;
    for (size_t i = 0; i < count; i++) {
        wbm_osm_sample sample = corners[i];
        sample.is_corner = true;
        sample.is_alone = false;
        sample.corner = sample.position;
        sample.polyline = graph->polylines.count;
        sample.station = along;
        if (i + 1 == count) {
            sample.style = corners[i - 1].style;
            if (is_closed) sample.position = graph->samples.items[first].position;
            WBM_APPEND(graph->arena, &graph->samples, sample);
            break;
        }
        const wbm_xz leg = wbm_xz_sub(corners[i + 1].position, sample.position);
        const half_arc out = half_arc_of(&corners[i], turn_at(corners, count, is_closed, i), leg, 0);
        const half_arc in = half_arc_of(&corners[i + 1], turn_at(corners, count, is_closed, i + 1), leg, 1);
        const double straight = wbm_max(wbm_xz_dot(wbm_xz_sub(in.start, out.start), in.towards), 0);
        const double length = wbm_max(out.length + straight + in.length, IN_LINE);
        const double steps = ceil(length / WBM_OSM_SAMPLE_STEP);
        sample.position = place_on(&out, out.length);
        WBM_APPEND(graph->arena, &graph->samples, sample);
        for (int k = 1; k < steps; k++) {
            const double past = length * k / steps - out.length;
            const wbm_xz position = past < 0          ? place_on(&out, -past)
                                    : past > straight ? place_on(&in, past - straight)
                                                      : wbm_xz_along(out.start, in.towards, past);
            const bool is_in_corner = sample.style->is_roundabout || past < IN_LINE || past > straight - IN_LINE;
            WBM_APPEND(graph->arena, &graph->samples,
                       (wbm_osm_sample){position, sample.style, WBM_OSM_MISSING, .is_in_corner = is_in_corner,
                                        .corner = position, .polyline = sample.polyline,
                                        .station = along + length * k / steps});
        }
        along += length;
    }
    WBM_APPEND(graph->arena, &graph->polylines, (wbm_osm_polyline){first, graph->samples.count - first, is_closed});
}

static bool ends_at(const wbm_osm_sample *nodes, size_t count, bool is_closed, size_t i) {
    return nodes[i].is_junction && !nodes[i].style->is_roundabout &&
           fabs(turn_at(nodes, count, is_closed, i)) > SHARPEST_AT_JUNCTION;
}

void wbm_osm_add_chain(wbm_osm_graph *graph, wbm_osm_sample *nodes, size_t count) {
    WBM_ASSERT(count >= 2);
    count = simplify(nodes, count);
    bool is_closed = nodes[0].node == nodes[count - 1].node;
    if (is_closed) nodes[count - 1] = nodes[0];
    for (size_t start = 0; is_closed && start + 1 < count; start++) {
        if (!ends_at(nodes, count, true, start)) continue;
        const wbm_osm_sample *ring = wbm_arena_copy(graph->arena, nodes, count, sizeof *nodes);
        for (size_t i = 0; i < count; i++) nodes[i] = ring[(start + i) % (count - 1)];
        is_closed = false;
    }
    for (size_t from = 0, to = 1; to < count; to++) {
        if (to + 1 < count && !ends_at(nodes, count, is_closed, to)) continue;
        wbm_osm_add_polyline(graph, nodes + from, to - from + 1, is_closed);
        from = to;
    }
}

static uint64_t cell_of(double coordinate) { return (uint64_t)(coordinate / CELL + 0x1p30); }

static int compare_cells(const void *first, const void *second) {
    const struct wbm_osm_cell *a = first, *b = second;
    return a->key != b->key ? WBM_COMPARE(a->key, b->key) : WBM_COMPARE(a->sample, b->sample);
}

void wbm_osm_index_samples(wbm_osm_graph *graph) {
    wbm_osm_sample *samples = graph->samples.items;
    wbm_osm_sample **first_at = WBM_ARENA_NEW(graph->arena, wbm_osm_sample *, graph->map->nodes.count);
    graph->cells.count = 0;
    WBM_ARENA_RESERVE(graph->arena, &graph->cells, graph->samples.count);
    for (size_t i = 0; i < graph->samples.count; i++) {
        const wbm_reach reach = samples[i].style->profile->steady.reach;
        graph->widest = wbm_max(graph->widest, wbm_max(reach.side[0], reach.side[1]));
        samples[i].next_at_node = i;
        if (wbm_osm_has_next(graph, i)) {
            WBM_APPEND(graph->arena, &graph->cells,
                       (struct wbm_osm_cell){cell_of(samples[i].position.x) << 32 | cell_of(samples[i].position.z),
                                             samples[i].position, i});
        }
        if (samples[i].node == WBM_OSM_MISSING) continue;
        wbm_osm_sample **first = &first_at[samples[i].node];
        if (!*first) *first = &samples[i];
        samples[i].next_at_node = (*first)->next_at_node;
        (*first)->next_at_node = i;
    }
    wbm_sort(graph->cells.items, graph->cells.count, sizeof *graph->cells.items, compare_cells);
}

void wbm_osm_visit_near(const wbm_osm_graph *graph, wbm_xz place, double reach,
                        void (*visit)(void *user, size_t sample), void *user) {
    const struct wbm_osm_cell *cell = graph->cells.items, *end = cell + graph->cells.count;
    const uint64_t rows[2] = {cell_of(place.z - reach), cell_of(place.z + reach)}, last = cell_of(place.x + reach);
    for (uint64_t column = cell_of(place.x - reach); column <= last && cell < end; column++) {
        for (size_t left = (size_t)(end - cell); left > 1; left -= left / 2)
            cell += cell[left / 2 - 1].key < (column << 32 | rows[0]) ? left / 2 : 0;
        for (; cell < end && cell->key <= (column << 32 | rows[1]); cell++) {
            const wbm_xz apart = wbm_xz_sub(cell->position, place);
            if (wbm_xz_dot(apart, apart) <= reach * reach && cell->key >> 32 == column) visit(user, cell->sample);
        }
    }
}
