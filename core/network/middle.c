/* Triangulates a junction's middle between its kerbs, mouths and islands. Should a rounded kerb cross anything, which
 * the triangulation finds exactly, it falls back to the union's own outline, which cannot. */
#include "network/junction.h"

/* Metres: points of a mouth are no nearer to each other, and those of a crease no nearer to an edge. */
#define CLOSEST_IN_MOUTH 0.02
#define CREASE_MARGIN 0.15
/* Metres by which a crease may miss the ground: that of a taper, or one within the second of a higher-ranking road. */
#define DEEPEST_GROOVE 0.02
#define GROOVE_RANGE 1.0
#define MOST_TRIES 12

typedef WBM_ARRAY(wbm_vertex_pair) pairs;

typedef struct filling {
    wbm_junction_work *work;
    bool is_bare;  /* It has nothing but the union's outline. */
    pairs borders; /* With the middle on their left. */
    pairs creases;
    wbm_buckets near_borders;
    wbm_area trouble;
} filling;

/* With no height yet, unless `y` is finite. */
static uint32_t add_vertex(const filling *fill, wbm_xz place, double y) {
    WBM_APPEND(fill->work->arena, &fill->work->vertices, wbm_xz_at(place, y));
    return (uint32_t)fill->work->vertices.count - 1;
}

static wbm_xz place_of(const filling *fill, uint32_t vertex) { return wbm_xz_of(fill->work->vertices.items[vertex]); }

static void add_border(filling *fill, uint32_t from, uint32_t to) {
    WBM_APPEND(fill->work->arena, &fill->borders, (wbm_vertex_pair){from, to});
}

static void add_kerb(filling *fill, const wbm_kerb *kerb) {
    for (size_t i = 0; i < kerb->points.count; i++) {
        wbm_kerb_point *point = &kerb->points.items[i];
        point->vertex = add_vertex(fill, point->place, NAN);
        if (i > 0) add_border(fill, point->vertex - 1, point->vertex);
    }
}

static wbm_xz rung_point(const wbm_rung *rung, size_t point) {
    return wbm_xz_of(wbm_frame_vertex(&rung->station.frame, rung->points[point]));
}

static double share_across(const wbm_rung *rung, size_t point) {
    return wbm_xz_project(rung->edges[0], rung->edges[1], rung_point(rung, point));
}

/* The next point after one that a mouth must have: an island's edge, or its own. */
static size_t next_fixed(const wbm_rung *rung, size_t point, bool is_divided) {
    const size_t last = rung->layout->lanes.edges[1];
    while (is_divided && point < last && !wbm_layout_divider(rung->layout, point)) point++;
    return is_divided ? point : last;
}

static void add_mouth(filling *fill, wbm_mouth *mouth) {
    const wbm_rung *rung = wbm_mouth_rung(mouth, false);
    const size_t first = rung->layout->lanes.edges[0], count = rung->layout->lanes.edges[1] - first + 1;
    const bool is_divided = wbm_mouth_has_islands(fill->work, mouth);
    uint32_t *vertices = mouth->vertices = wbm_arena_alloc(fill->work->arena, count, sizeof *vertices);
    const double width = wbm_xz_distance(mouth->corners[0], mouth->corners[1]);
    uint32_t last = vertices[0] = add_vertex(fill, mouth->corners[0], NAN);
    double reached = 0;
    for (size_t i = 1; i < count; i++) {
        const bool before = is_divided && wbm_layout_divider(rung->layout, first + i - 1);
        const bool after = is_divided && wbm_layout_divider(rung->layout, first + i);
        wbm_xz place = rung_point(rung, first + i);
        const double share = share_across(rung, first + i),
                     next = share_across(rung, next_fixed(rung, first + i, is_divided));
        if (!mouth->is_whole) place = wbm_xz_snapped(wbm_xz_between(mouth->corners[0], mouth->corners[1], share));
        const bool has_room = !fill->is_bare && wbm_min(share - reached, next - share) * width >= CLOSEST_IN_MOUTH;
        vertices[i] = before && after ? WBM_NO_VERTEX : last;
        if (before && after) continue;
        if (!before && !after && !has_room && i + 1 < count) continue;
        vertices[i] = add_vertex(fill, i + 1 < count ? place : mouth->corners[1], NAN);
        add_border(fill, mouth->end ? vertices[i] : last, mouth->end ? last : vertices[i]);
        last = vertices[i];
        reached = share;
    }
}

/* Its outline runs the other way round than the middle's, and cancels the mouth where it runs out. */
static void add_island(filling *fill, const wbm_island *island) {
    const wbm_range middle = wbm_ribbon_middle(island->ribbon);
    uint32_t left = WBM_NO_VERTEX;
    for (size_t i = 0; i < island->stations.count; i++) {
        const double s = island->stations.items[i].s;
        if (s < middle.from || s > middle.to) continue;
        wbm_vec3 edges[2];
        wbm_island_edges(fill->work->arena, island, i, edges);
        const uint32_t next = add_vertex(fill, wbm_xz_of(edges[0]), edges[0].y);
        add_vertex(fill, wbm_xz_of(edges[1]), edges[1].y);
        add_border(fill, left == WBM_NO_VERTEX ? next + 1 : left, next);
        if (left != WBM_NO_VERTEX) add_border(fill, next + 1, left + 1);
        left = next;
    }
    if (left != WBM_NO_VERTEX) add_border(fill, left, left + 1);
}

static double distance_to(const filling *fill, wbm_vertex_pair border, wbm_xz place) {
    return wbm_xz_distance(wbm_nearest_on_segment(place_of(fill, border.from), place_of(fill, border.to), place),
                           place);
}

/* A vertex for a crease: the border's own if it has one there, or WBM_NO_VERTEX if it would crowd the border. */
static uint32_t crease_vertex(const filling *fill, const wbm_ribbon *ribbon, wbm_xz place) {
    bool is_crowded = false;
    for (size_t k = wbm_buckets_find(&fill->near_borders, wbm_area_around(place, CREASE_MARGIN)); k-- > 0;) {
        const wbm_vertex_pair border = fill->borders.items[fill->near_borders.found[k]];
        const wbm_xz from = place_of(fill, border.from);
        if (from.x == place.x && from.z == place.z) return border.from;
        is_crowded |= distance_to(fill, border, place) < CREASE_MARGIN;
    }
    if (is_crowded) return WBM_NO_VERTEX;
    const bool is_covered = wbm_junction_covers(fill->work, ribbon, place, 2 * CREASE_MARGIN);
    return is_covered ? WBM_NO_VERTEX : add_vertex(fill, place, NAN);
}

/* A point of one of a ribbon's lines: its two edges, then those between. */
typedef struct mark {
    size_t rank, line;
    double s;
    uint32_t vertex;
} mark;

typedef WBM_ARRAY(mark) marks;

static int compare_marks(const void *first, const void *second) {
    const mark *a = first, *b = second;
    if (a->rank != b->rank) return WBM_COMPARE(a->rank, b->rank);
    if (a->line != b->line) return WBM_COMPARE(a->line, b->line);
    return a->s != b->s ? WBM_COMPARE(a->s, b->s) : WBM_COMPARE(a->vertex, b->vertex);
}

/* Adds a rung's points, as one layout has them. `lines` is the number of that layout's first line. */
static void mark_rung(const filling *fill, const wbm_ribbon *ribbon, const wbm_rung *rung, const wbm_layout *layout,
                      size_t lines, marks *list) {
    const wbm_morph *morph = layout->zone->morph;
    const wbm_uh *points = rung->points;
    if (layout != rung->layout) {
        wbm_uh *own = wbm_arena_alloc(fill->work->arena, morph->ends->ground.count, sizeof *own);
        wbm_morph_ground(morph, wbm_ribbon_station(ribbon, layout, rung->s).blend, own);
        points = own;
    }
    const size_t *edges = layout->lanes.edges;
    for (size_t i = edges[0]; i <= edges[1]; i++) {
        const bool is_edge = i == edges[0] || i == edges[1];
        if (!is_edge && wbm_layout_divider(layout, i - 1) && wbm_layout_divider(layout, i)) continue;
        const uint32_t vertex =
            crease_vertex(fill, ribbon, wbm_xz_of(wbm_frame_vertex(&rung->station.frame, points[i])));
        if (vertex != WBM_NO_VERTEX)
            WBM_APPEND(fill->work->arena, list,
                       (mark){ribbon->rank, is_edge ? i == edges[1] : lines + i, rung->s, vertex});
    }
}

static void mark_ribbon(const filling *fill, const wbm_ribbon *ribbon, marks *list) {
    size_t lines = 2;
    for (size_t i = ribbon->inner[0]; i <= ribbon->inner[1]; i++) {
        const wbm_rung *rung = &ribbon->rungs.items[i];
        if (i > ribbon->inner[0] && rung[-1].layout != rung->layout) {
            mark_rung(fill, ribbon, rung, rung[-1].layout, lines, list);
            lines += rung[-1].layout->zone->morph->ends->ground.count;
        }
        mark_rung(fill, ribbon, rung, rung->layout, lines, list);
    }
}

/* A new vertex at a place, or if that would crowd the border, the border's nearest. */
static uint32_t taper_vertex(const filling *fill, wbm_xz place) {
    uint32_t best = WBM_NO_VERTEX;
    double least = INFINITY;
    bool is_crowded = false;
    for (size_t k = wbm_buckets_find(&fill->near_borders, wbm_area_around(place, CREASE_MARGIN)); k-- > 0;) {
        const wbm_vertex_pair border = fill->borders.items[fill->near_borders.found[k]];
        is_crowded |= distance_to(fill, border, place) < CREASE_MARGIN;
        for (int end = 0; end < 2; end++) {
            const uint32_t vertex = end ? border.to : border.from;
            const double distance = wbm_xz_distance(place_of(fill, vertex), place);
            if (distance < least) best = vertex;
            least = wbm_min(least, distance);
        }
    }
    return is_crowded ? best : add_vertex(fill, place, NAN);
}

/* Whether a side of a taper is the one where it starts, which has the same road on both sides. */
static bool crosses_own_road(const filling *fill, const wbm_taper *taper, wbm_xz start, wbm_xz end) {
    const wbm_footing at = wbm_junction_footing_on(fill->work, taper->ribbon, wbm_xz_between(start, end, 0.5));
    const wbm_range middle = wbm_ribbon_middle(taper->ribbon);
    const double aside = wbm_min(at.offset - wbm_footing_edge(&at, 0), wbm_footing_edge(&at, 1) - at.offset);
    return aside > CREASE_MARGIN && wbm_min(at.s - middle.from, middle.to - at.s) > CREASE_MARGIN;
}

static wbm_xz halfway(const filling *fill, wbm_vertex_pair edge) {
    return wbm_xz_between(place_of(fill, edge.from), place_of(fill, edge.to), 0.5);
}

static bool cuts_groove(const filling *fill, wbm_vertex_pair edge) {
    const double chord = (wbm_junction_height(fill->work, place_of(fill, edge.from)) +
                          wbm_junction_height(fill->work, place_of(fill, edge.to))) /
                         2;
    return fabs(wbm_junction_height(fill->work, halfway(fill, edge)) - chord) > DEEPEST_GROOVE;
}

/* In short steps: one long edge would cut a groove through a crown or a crest. */
static void crease_taper(filling *fill, const wbm_taper *taper) {
    uint32_t from = WBM_NO_VERTEX;
    for (size_t k = 0; k < taper->count; k++) {
        const wbm_xz start = taper->corners[k ? k - 1 : 0], end = taper->corners[k];
        const double length = wbm_xz_distance(start, end);
        const bool is_creased = length > 1 && !crosses_own_road(fill, taper, start, end);
        const double steps = is_creased ? ceil(length / WBM_RUNG_SPACING) : 1;
        for (int i = 1; i <= steps; i++) {
            const wbm_xz place = i < steps ? wbm_xz_snapped(wbm_xz_between(start, end, i / steps)) : end;
            const bool is_covered = wbm_junction_covers(fill->work, taper->ribbon, place, 0);
            const uint32_t to = is_covered ? WBM_NO_VERTEX : taper_vertex(fill, place);
            if (is_creased && from != WBM_NO_VERTEX && to != WBM_NO_VERTEX && from != to &&
                !cuts_groove(fill, (wbm_vertex_pair){from, to}))
                WBM_APPEND(fill->work->arena, &fill->creases, (wbm_vertex_pair){from, to});
            from = to;
        }
    }
}

/* Crowns, and the lines where materials change, run on through the middle as far as no higher-ranking road is there. */
static void add_creases(filling *fill) {
    const wbm_junction_work *work = fill->work;
    wbm_area *areas = wbm_arena_alloc(work->arena, fill->borders.count, sizeof *areas);
    for (size_t i = 0; i < fill->borders.count; i++)
        areas[i] =
            wbm_area_between(place_of(fill, fill->borders.items[i].from), place_of(fill, fill->borders.items[i].to));
    fill->near_borders = wbm_buckets_make(work->arena, areas, fill->borders.count);
    for (size_t i = 0; i < work->tapers.count; i++) crease_taper(fill, &work->tapers.items[i]);
    marks list = {0};
    for (size_t i = 0; i < work->ribbon_count; i++) mark_ribbon(fill, &work->ribbons[i], &list);
    for (const wbm_kerb *kerb = work->kerbs.items; kerb < work->kerbs.items + work->kerbs.count; kerb++) {
        for (size_t i = 1; i + 1 < kerb->points.count; i++) {
            const wbm_kerb_point *point = &kerb->points.items[i];
            if (point[-1].source.is_loose == point->source.is_loose) continue;
            const wbm_edge_source *edge = point->source.is_loose ? &point[-1].source : &point->source;
            WBM_APPEND(work->arena, &list,
                       (mark){edge->ribbon->rank, (size_t)edge->side, edge->s[point->source.is_loose], point->vertex});
        }
    }
    wbm_sort(list.items, list.count, sizeof(mark), compare_marks);
    for (size_t i = 1; i < list.count; i++) {
        const mark *a = &list.items[i - 1], *b = a + 1;
        if (a->rank != b->rank || a->line != b->line || b->s - a->s >= 2.1 * WBM_RUNG_SPACING) continue;
        const wbm_vertex_pair edge = {a->vertex, b->vertex};
        if (!wbm_junction_covers(work, work->ranked[a->rank - 1], halfway(fill, edge), GROOVE_RANGE) ||
            !cuts_groove(fill, edge))
            WBM_APPEND(work->arena, &fill->creases, edge);
    }
}

static void list_edges(filling *fill) {
    wbm_junction_work *work = fill->work;
    work->vertices.count = work->pavers.count = fill->borders.count = fill->creases.count = 0;
    for (size_t i = 0; i < work->kerbs.count; i++) add_kerb(fill, &work->kerbs.items[i]);
    for (size_t i = 0; i < 2 * work->ribbon_count; i++) {
        if (work->mouths[i].is_open) add_mouth(fill, &work->mouths[i]);
    }
    for (size_t i = 0; i < work->islands.count; i++) add_island(fill, &work->islands.items[i]);
    if (!fill->is_bare) add_creases(fill);
}

/* Hands the islands' heights to the vertices that triangles use. False where two want the same one. */
static bool pin_heights(filling *fill, const wbm_triangulation *mesh) {
    wbm_vec3 *vertices = fill->work->vertices.items;
    for (size_t i = 0; i < fill->work->vertices.count; i++) {
        double *height = &vertices[mesh->vertex_of[i]].y;
        if (isnan(*height)) *height = vertices[i].y;
        if (isnan(vertices[i].y) || *height == vertices[i].y) continue;
        fill->trouble = wbm_area_around(wbm_xz_of(vertices[i]), 0);
        return false;
    }
    return true;
}

/* Gives the heights to the vertices that triangles use, and makes everything else name those. */
static void keep_triangles(const filling *fill, const wbm_triangulation *mesh, const int32_t *depths) {
    wbm_junction_work *work = fill->work;
    wbm_vec3 *vertices = work->vertices.items;

    for (size_t i = 0; i < work->vertices.count; i++) {
        if (mesh->vertex_of[i] != i || !isnan(vertices[i].y)) continue;
        vertices[i].y = wbm_junction_height(work, wbm_xz_of(vertices[i]));
        vertices[i] = wbm_snapped(vertices[i]);
    }
    for (size_t i = 0; i < work->vertices.count; i++) vertices[i] = vertices[mesh->vertex_of[i]];
    WBM_ARENA_RESERVE(work->arena, &work->pavers, mesh->edge_count / 3);
    for (size_t i = 0; i < mesh->edge_count; i += 3) {
        const wbm_half_edge *edges = &mesh->edges[i];
        if (depths[i / 3] > 0)
            work->pavers.items[work->pavers.count++] = (wbm_paver){{edges[0].from, edges[1].from, edges[2].from}};
    }
    for (size_t i = 0; i < 2 * work->ribbon_count; i++) {
        const wbm_mouth *mouth = &work->mouths[i];
        const size_t *edges = wbm_mouth_rung(mouth, false)->layout->lanes.edges;
        for (size_t k = 0; mouth->is_open && k <= edges[1] - edges[0]; k++) {
            if (mouth->vertices[k] != WBM_NO_VERTEX) mouth->vertices[k] = mesh->vertex_of[mouth->vertices[k]];
        }
    }
}

static bool try_filling(filling *fill) {
    wbm_junction_work *work = fill->work;
    list_edges(fill);
    wbm_dot_xz *dots = wbm_arena_alloc(work->arena, work->vertices.count, sizeof *dots);
    for (uint32_t i = 0; i < work->vertices.count; i++) dots[i] = wbm_dot_at(work->origin, place_of(fill, i));
    wbm_triangulation mesh = wbm_triangulate(work->arena, dots, work->vertices.count);
    for (const wbm_vertex_pair *edge = fill->borders.items; edge < fill->borders.items + fill->borders.count; edge++) {
        fill->trouble = wbm_area_between(place_of(fill, edge->from), place_of(fill, edge->to));
        if (!wbm_triangulation_fix(&mesh, (wbm_fixed_edge){edge->from, edge->to, .winding = 1})) return false;
    }
    for (size_t i = 0; i < fill->creases.count; i++) {
        const wbm_vertex_pair edge = fill->creases.items[i];
        wbm_triangulation_fix(&mesh, (wbm_fixed_edge){edge.from, edge.to, .may_split = true});
    }
    const int32_t *depths = wbm_triangulation_depths(&mesh);
    for (size_t i = 0; i < mesh.edge_count; i++) {
        if (depths[i / 3] == 0 || depths[i / 3] == 1) continue;
        fill->trouble = wbm_area_around(wbm_dot_place(work->origin, mesh.dots[mesh.edges[i].from]), WBM_RUNG_SPACING);
        return false;
    }
    if (!pin_heights(fill, &mesh)) return false;
    keep_triangles(fill, &mesh, depths);
    fill->trouble = wbm_area_of(WBM_NO_BOUNDS);
    return work->pavers.count > 0;
}

static bool touches_kerb(const wbm_kerb *kerb, wbm_area area) {
    for (size_t i = 1; i < kerb->points.count; i++) {
        if (wbm_areas_touch(wbm_area_between(kerb->points.items[i - 1].place, kerb->points.items[i].place), area))
            return true;
    }
    return false;
}

static bool touches_island(const wbm_junction_work *work, const wbm_island *island, wbm_area area) {
    wbm_area before = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < island->stations.count; i++) {
        wbm_vec3 edges[2];
        wbm_island_edges(work->arena, island, i, edges);
        const wbm_area own = wbm_area_between(wbm_xz_of(edges[0]), wbm_xz_of(edges[1]));
        if (wbm_areas_touch(wbm_area_union(before, own), area)) return true;
        before = own;
    }
    return false;
}

/* Takes away the islands of one ribbon that has any in an area, or else the rounding of the kerbs there. */
static bool give_up_near(wbm_junction_work *work, wbm_area area) {
    const wbm_ribbon *culprit = NULL;
    for (size_t i = 0; i < work->islands.count; i++) {
        const wbm_island *island = &work->islands.items[i];
        if ((!culprit || island->ribbon->rank > culprit->rank) && touches_island(work, island, area))
            culprit = island->ribbon;
    }
    size_t kept = 0;
    for (size_t i = 0; i < work->islands.count; i++) {
        if (work->islands.items[i].ribbon != culprit) work->islands.items[kept++] = work->islands.items[i];
    }
    work->islands.count = kept;
    bool has_changed = culprit != NULL;
    for (wbm_kerb *kerb = work->kerbs.items; !culprit && kerb < work->kerbs.items + work->kerbs.count; kerb++) {
        if (kerb->points.items == kerb->raw.items || !touches_kerb(kerb, area)) continue;
        kerb->points = kerb->raw;
        has_changed = true;
    }
    return has_changed;
}

bool wbm_junction_fill(wbm_junction_work *work) {
    filling fill = {work};
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        if (try_filling(&fill)) return true;
        if (!give_up_near(work, fill.trouble)) break;
    }
    for (size_t i = 0; i < work->kerbs.count; i++) work->kerbs.items[i].points = work->kerbs.items[i].raw;
    work->islands.count = 0;
    fill.is_bare = true;
    return try_filling(&fill);
}
