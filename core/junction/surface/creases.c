/* Lists the breaklines (creases) of a junction's middle. They carry each road's crown, and the lines where its
 * materials change, on through the junction, as far as no higher-ranking road lies there. Without them a long triangle
 * would cut through a crown, or lie on two materials.
 *
 * Each line of each ribbon collects vertices: at slices, and where a kerb, an island or a side road meets it. Sorted
 * along their lines, each two neighbours make a crease. */
#include "junction/surface/triangulator.h"

/* Metres: a crease's points are no nearer to a border. */
#define CREASE_MARGIN 0.15
/* Metres by which a crease may miss the ground: that of a taper, or one within the second of a higher-ranking road. */
#define DEEPEST_GROOVE 0.02
#define GROOVE_RANGE 1.0
/* Metres: a line's points make a crease unless more than one between them was left out. */
#define LONGEST_CREASE (2.1 * WBM_SLICE_SPACING)

static double distance_to(const wbm_triangulator *work, wbm_vertex_pair border, wbm_xz place) {
    return wbm_xz_distance(
        wbm_nearest_on_segment(wbm_vertex_xz(work, border.from), wbm_vertex_xz(work, border.to), place), place);
}

/* A vertex for a crease: the border's own if it has one there, or WBM_NO_VERTEX if it would crowd the border. */
static uint32_t crease_vertex(const wbm_triangulator *work, const wbm_ribbon *ribbon, wbm_xz place) {
    bool is_crowded = false;
    for (size_t k = wbm_buckets_find(&work->near_borders, wbm_area_around(place, CREASE_MARGIN)); k-- > 0;) {
        const wbm_vertex_pair border = work->borders.items[work->near_borders.found[k]];
        const wbm_xz from = wbm_vertex_xz(work, border.from);
        if (from.x == place.x && from.z == place.z) return border.from;
        is_crowded |= distance_to(work, border, place) < CREASE_MARGIN;
    }
    if (is_crowded) return WBM_NO_VERTEX;
    const bool is_covered = wbm_plan_covers(work->plan, ribbon, place, 2 * CREASE_MARGIN);
    return is_covered ? WBM_NO_VERTEX : wbm_add_surface_vertex(work, place, NAN);
}

/* A vertex on one of a ribbon's lines. Lines 0 and 1 are its edges, and those between follow. Sorted, the neighbours on
 * a line come in a row. */
typedef struct line_vertex {
    size_t rank, line;
    double s;
    uint32_t vertex;
} line_vertex;

typedef WBM_ARRAY(line_vertex) line_vertices;

static int compare_line_vertices(const void *first, const void *second) {
    const line_vertex *a = first, *b = second;
    if (a->rank != b->rank) return WBM_COMPARE(a->rank, b->rank);
    if (a->line != b->line) return WBM_COMPARE(a->line, b->line);
    return a->s != b->s ? WBM_COMPARE(a->s, b->s) : WBM_COMPARE(a->vertex, b->vertex);
}

/* Given its line and its `s`. */
static void list_line_vertex(const wbm_triangulator *work, const wbm_ribbon *ribbon, line_vertex made,
                             wbm_vec3 position, line_vertices *list) {
    made.rank = ribbon->rank;
    made.vertex = crease_vertex(work, ribbon, wbm_xz_of(position));
    if (made.vertex != WBM_NO_VERTEX) WBM_APPEND(work->plan->arena, list, made);
}

/* Adds a slice's points, as one layout has them. `lines` is the number of that layout's first line. */
static void list_slice_vertices(const wbm_triangulator *work, const wbm_ribbon *ribbon, const wbm_slice *slice,
                                const wbm_layout *layout, size_t lines, line_vertices *list) {
    const wbm_morph *morph = layout->zone->morph;
    const wbm_uh *points = slice->points;
    if (layout != slice->layout) {
        wbm_uh *own = wbm_arena_alloc(work->plan->arena, morph->ends->ground.count, sizeof *own);
        wbm_morph_ground(morph, wbm_ribbon_station(ribbon, layout, slice->s).blend, own);
        points = own;
    }
    const size_t *edges = layout->lanes.edges;
    for (size_t i = edges[0]; i <= edges[1]; i++) {
        const bool is_edge = i == edges[0] || i == edges[1];
        if (!is_edge && wbm_layout_divider(layout, i - 1) && wbm_layout_divider(layout, i)) continue;
        list_line_vertex(work, ribbon, (line_vertex){.line = is_edge ? i == edges[1] : lines + i, slice->s},
                         wbm_frame_vertex(&slice->station.frame, points[i]), list);
    }
    for (size_t i = 0; i < layout->dividers.count; i++) {
        const wbm_strips divider = layout->dividers.items[i];
        const wbm_divider_place side = wbm_divider_place_of(layout, divider);
        if (side == WBM_IN_MEDIAN) continue;
        const wbm_uh top = wbm_ramp_top(layout, points, divider);
        const size_t outer = wbm_cross_section_border(morph->ends, side ? divider.end : divider.first);
        if (fabs(top.u - points[outer].u) < CREASE_MARGIN) continue;
        list_line_vertex(work, ribbon, (line_vertex){.line = lines + morph->ends->ground.count + outer, slice->s},
                         wbm_frame_vertex(&slice->station.frame, top), list);
    }
}

/* The edges of a verge's divider go on across its openings: the outer one from the tips of its noses, and the inner one
 * from where they start. */
static void list_island_vertices(const wbm_triangulator *work, const wbm_layout *layout, size_t lines,
                                 line_vertices *list) {
    for (size_t k = 0; k < work->islands->count; k++) {
        const wbm_island *island = &work->islands->items[k];
        const wbm_divider_place side = wbm_divider_place_of(island->layout, island->strips);
        if (island->layout != layout || side == WBM_IN_MEDIAN) continue;
        const wbm_range middle = wbm_ribbon_middle(island->ribbon);
        for (size_t i = 0; i < island->stations.count; i++) {
            const double s = island->stations.items[i].s;
            if (s < middle.from || s > middle.to) continue;
            const bool is_in_nose =
                s < island->body.from - WBM_SHORTEST_STEP || s > island->body.to + WBM_SHORTEST_STEP;
            wbm_vec3 edges[2];
            wbm_island_edges(work->plan->arena, island, i, edges);
            for (int edge = 0; edge < 2; edge++) {
                const size_t point = wbm_cross_section_border(layout->zone->morph->ends,
                                                              edge ? island->strips.end : island->strips.first);
                if (edge == (int)side || !is_in_nose)
                    list_line_vertex(work, island->ribbon, (line_vertex){.line = lines + point, s}, edges[edge], list);
            }
        }
    }
}

/* The lines of a crossover's arm run right up to its host's edge, from one slice to the next. */
static void list_threshold_vertices(const wbm_triangulator *work, const wbm_crossover *crossover,
                                    const wbm_slice *slice, size_t lines, line_vertices *list) {
    const size_t *edges = slice->layout->lanes.edges;
    for (size_t i = edges[0] + 1; slice[1].layout == slice->layout && i < edges[1]; i++) {
        if (wbm_layout_divider(slice->layout, i - 1) && wbm_layout_divider(slice->layout, i)) continue;
        const wbm_ribbon *host = crossover->host;
        for (const wbm_slice *step = host->slices.items + host->inner[0]; step < host->slices.items + host->inner[1];
             step++) {
            const wbm_xz from = step[0].edges[crossover->side], to = step[1].edges[crossover->side];
            double shares[2];
            if (!wbm_ranges_overlap((wbm_range){step[0].s, step[1].s}, crossover->range) ||
                !wbm_segments_meet(from, to, wbm_slice_point(slice, i), wbm_slice_point(slice + 1, i), shares))
                continue;
            const uint32_t vertex = crease_vertex(work, host, wbm_xz_snapped(wbm_xz_between(from, to, shares[0])));
            if (vertex == WBM_NO_VERTEX) continue;
            const line_vertex ends[2] = {
                {host->rank, (size_t)crossover->side, wbm_lerp(step[0].s, step[1].s, shares[0]), vertex},
                {crossover->arm->rank, lines + i, wbm_lerp(slice[0].s, slice[1].s, shares[1]), vertex}};
            for (int k = 0; k < 2; k++) WBM_APPEND(work->plan->arena, list, ends[k]);
        }
    }
}

static void list_ribbon_vertices(const wbm_triangulator *work, const wbm_ribbon *ribbon, line_vertices *list) {
    size_t lines = 2;
    for (size_t i = ribbon->inner[0]; i <= ribbon->inner[1]; i++) {
        const wbm_slice *slice = &ribbon->slices.items[i];
        const bool is_change = i > ribbon->inner[0] && slice[-1].layout != slice->layout;
        if (is_change) {
            list_slice_vertices(work, ribbon, slice, slice[-1].layout, lines, list);
            /* A line for each point of the ground, and one for the top of a ramp beside it. */
            lines += 2 * slice[-1].layout->zone->morph->ends->ground.count;
        }
        if (is_change || i == ribbon->inner[0]) list_island_vertices(work, slice->layout, lines, list);
        list_slice_vertices(work, ribbon, slice, slice->layout, lines, list);
        for (size_t k = 0; i < ribbon->inner[1] && k < work->plan->crossovers.count; k++) {
            const wbm_crossover *crossover = &work->plan->crossovers.items[k];
            if (crossover->arm == ribbon) list_threshold_vertices(work, crossover, slice, lines, list);
        }
    }
}

/* A new vertex at a place, or if that would crowd the border, the border's nearest. */
static uint32_t taper_vertex(const wbm_triangulator *work, wbm_xz place) {
    uint32_t best = WBM_NO_VERTEX;
    double least = INFINITY;
    bool is_crowded = false;
    for (size_t k = wbm_buckets_find(&work->near_borders, wbm_area_around(place, CREASE_MARGIN)); k-- > 0;) {
        const wbm_vertex_pair border = work->borders.items[work->near_borders.found[k]];
        is_crowded |= distance_to(work, border, place) < CREASE_MARGIN;
        for (int end = 0; end < 2; end++) {
            const uint32_t vertex = end ? border.to : border.from;
            const double distance = wbm_xz_distance(wbm_vertex_xz(work, vertex), place);
            if (distance < least) best = vertex;
            least = wbm_min(least, distance);
        }
    }
    return is_crowded ? best : wbm_add_surface_vertex(work, place, NAN);
}

/* Whether a side of a taper is the one where it starts, which has the same road on both sides. */
static bool crosses_own_road(const wbm_triangulator *work, const wbm_taper *taper, wbm_xz start, wbm_xz end) {
    const wbm_projection at = wbm_plan_project_onto(work->plan, taper->ribbon, wbm_xz_between(start, end, 0.5));
    const wbm_range middle = wbm_ribbon_middle(taper->ribbon);
    const double aside = wbm_min(at.offset - wbm_projection_edge(&at, 0), wbm_projection_edge(&at, 1) - at.offset);
    return aside > CREASE_MARGIN && wbm_min(at.s - middle.from, middle.to - at.s) > CREASE_MARGIN;
}

static wbm_xz halfway(const wbm_triangulator *work, wbm_vertex_pair edge) {
    return wbm_xz_between(wbm_vertex_xz(work, edge.from), wbm_vertex_xz(work, edge.to), 0.5);
}

static bool cuts_groove(const wbm_triangulator *work, wbm_vertex_pair edge) {
    const double chord = (wbm_plan_height(work->plan, wbm_vertex_xz(work, edge.from)) +
                          wbm_plan_height(work->plan, wbm_vertex_xz(work, edge.to))) /
                         2;
    return fabs(wbm_plan_height(work->plan, halfway(work, edge)) - chord) > DEEPEST_GROOVE;
}

/* In short steps: one long edge would cut a groove through a crown or a crest. */
static void crease_taper(wbm_triangulator *work, const wbm_taper *taper) {
    uint32_t from = WBM_NO_VERTEX;
    for (size_t k = 0; k < taper->count; k++) {
        const wbm_xz start = taper->corners[k ? k - 1 : 0], end = taper->corners[k];
        const double length = wbm_xz_distance(start, end);
        const bool is_creased = length > 1 && !crosses_own_road(work, taper, start, end);
        const double steps = is_creased ? ceil(length / WBM_SLICE_SPACING) : 1;
        for (int i = 1; i <= steps; i++) {
            const wbm_xz place = i < steps ? wbm_xz_snapped(wbm_xz_between(start, end, i / steps)) : end;
            const bool is_covered = wbm_plan_covers(work->plan, taper->ribbon, place, 0);
            const uint32_t to = is_covered ? WBM_NO_VERTEX : taper_vertex(work, place);
            if (is_creased && from != WBM_NO_VERTEX && to != WBM_NO_VERTEX && from != to &&
                !cuts_groove(work, (wbm_vertex_pair){from, to}))
                WBM_APPEND(work->plan->arena, &work->creases, (wbm_vertex_pair){from, to});
            from = to;
        }
    }
}

/* Crowns, and the lines where materials change, run on through the middle as far as no higher-ranking road is there. */
void wbm_add_creases(wbm_triangulator *work) {
    const wbm_node_plan *plan = work->plan;
    wbm_area *areas = wbm_arena_alloc(plan->arena, work->borders.count, sizeof *areas);
    for (size_t i = 0; i < work->borders.count; i++)
        areas[i] = wbm_area_between(wbm_vertex_xz(work, work->borders.items[i].from),
                                    wbm_vertex_xz(work, work->borders.items[i].to));
    work->near_borders = wbm_buckets_make(plan->arena, areas, work->borders.count);
    for (size_t i = 0; i < work->outline->tapers.count; i++) crease_taper(work, &work->outline->tapers.items[i]);
    line_vertices list = {0};
    for (size_t i = 0; i < plan->ribbon_count; i++) list_ribbon_vertices(work, &plan->ribbons[i], &list);
    /* Where a kerb leaves a road's edge for a fillet, that edge goes on as a crease. */
    for (size_t k = 0; k < work->outline->kerbs.count; k++) {
        const wbm_kerb *kerb = &work->outline->kerbs.items[k];
        for (size_t i = 1; i + 1 < kerb->points.count; i++) {
            const wbm_kerb_point *point = &kerb->points.items[i];
            if (point[-1].source.is_loose == point->source.is_loose) continue;
            const wbm_edge_source *edge = point->source.is_loose ? &point[-1].source : &point->source;
            WBM_APPEND(plan->arena, &list,
                       (line_vertex){edge->ribbon->rank, (size_t)edge->side, edge->s[point->source.is_loose],
                                     work->surface->kerb_starts[k] + (uint32_t)i});
        }
    }
    wbm_sort(list.items, list.count, sizeof(line_vertex), compare_line_vertices);
    for (size_t i = 1; i < list.count; i++) {
        const line_vertex *a = &list.items[i - 1], *b = a + 1;
        if (a->rank != b->rank || a->line != b->line || b->s - a->s >= LONGEST_CREASE || a->vertex == b->vertex)
            continue;
        const wbm_vertex_pair edge = {a->vertex, b->vertex};
        if (!wbm_plan_covers(plan, plan->ranked[a->rank - 1], halfway(work, edge), GROOVE_RANGE) ||
            !cuts_groove(work, edge))
            WBM_APPEND(plan->arena, &work->creases, edge);
    }
}
