/* Triangulates a junction's middle, by a constrained Delaunay triangulation on the vertex grid.
 *
 * Two kinds of edge are constrained. Borders are the kerbs, the mouths and the islands' edges. Each has the middle
 * on its left, so a triangle belongs to the middle if its winding number is 1. Breaklines come from creases.c.
 *
 * The predicates are exact, so this is also the proof that the outline is sound: it fails if two borders cross, or
 * if any winding number is neither 0 nor 1. A crease that would cross something is only left out. Vertices get their
 * heights last, from the graded ribbons, but for an island's, which keep their road's; then any sharp fold is
 * faired. */
#include "base/assert.h"
#include "junction/surface/fairing.h"
#include "junction/surface/triangulator.h"

/* Metres: points of a mouth are no nearer to each other. */
#define CLOSEST_IN_MOUTH 0.02

static void add_border(wbm_triangulator *work, uint32_t from, uint32_t to) {
    WBM_APPEND(work->plan->arena, &work->borders, (wbm_vertex_pair){from, to});
}

/* Gives its first vertex. */
static uint32_t add_kerb(wbm_triangulator *work, const wbm_kerb *kerb) {
    const uint32_t first = (uint32_t)work->surface->vertices.count;
    for (size_t i = 0; i < kerb->points.count; i++) {
        const uint32_t vertex = wbm_add_surface_vertex(work, kerb->points.items[i].place, NAN);
        if (i > 0) add_border(work, vertex - 1, vertex);
    }
    return first;
}

static double share_across(const wbm_slice *slice, size_t point) {
    return wbm_xz_project(slice->edges[0], slice->edges[1], wbm_slice_point(slice, point));
}

/* The next point after one that a mouth must have: an island's edge, or its own. */
static size_t next_fixed(const wbm_triangulator *work, const wbm_mouth *mouth, size_t point) {
    const size_t last = wbm_mouth_slice(mouth, false)->layout->lanes.edges[1];
    while (point < last && !wbm_mouth_has_island(work->islands, mouth, point)) point++;
    return point;
}

/* Gives the vertex of each of the carriageway's points: that of the point before where it has no room for its own, and
 * WBM_NO_VERTEX within an island that runs out here. */
static uint32_t *add_mouth(wbm_triangulator *work, const wbm_mouth *mouth) {
    const wbm_slice *slice = wbm_mouth_slice(mouth, false);
    const size_t first = slice->layout->lanes.edges[0], count = slice->layout->lanes.edges[1] - first + 1;
    uint32_t *vertices = wbm_arena_alloc(work->plan->arena, count, sizeof *vertices);
    const double width = wbm_xz_distance(mouth->corners[0], mouth->corners[1]);
    uint32_t last = vertices[0] = wbm_add_surface_vertex(work, mouth->corners[0], NAN);
    double reached = 0;
    for (size_t i = 1; i < count; i++) {
        const bool before = wbm_mouth_has_island(work->islands, mouth, first + i - 1);
        const bool after = wbm_mouth_has_island(work->islands, mouth, first + i);
        wbm_xz place = wbm_slice_point(slice, first + i);
        const double share = share_across(slice, first + i),
                     next = share_across(slice, next_fixed(work, mouth, first + i));
        if (!mouth->is_whole) place = wbm_xz_snapped(wbm_xz_between(mouth->corners[0], mouth->corners[1], share));
        const bool has_room = !work->is_bare && wbm_min(share - reached, next - share) * width >= CLOSEST_IN_MOUTH;
        vertices[i] = before && after ? WBM_NO_VERTEX : last;
        if (before && after) continue;
        if (!before && !after && !has_room && i + 1 < count) continue;
        vertices[i] = wbm_add_surface_vertex(work, i + 1 < count ? place : mouth->corners[1], NAN);
        add_border(work, mouth->end ? vertices[i] : last, mouth->end ? last : vertices[i]);
        last = vertices[i];
        reached = share;
    }
    return vertices;
}

/* Its outline runs the other way round than the middle's, and cancels the mouth where it runs out. */
static void add_island(wbm_triangulator *work, const wbm_island *island) {
    const wbm_range middle = wbm_ribbon_middle(island->ribbon);
    uint32_t left = WBM_NO_VERTEX;
    for (size_t i = 0; i < island->stations.count; i++) {
        const double s = island->stations.items[i].s;
        if (s < middle.from || s > middle.to) continue;
        wbm_vec3 edges[2];
        wbm_island_edges(work->plan->arena, island, i, edges);
        const uint32_t next = wbm_add_surface_vertex(work, wbm_xz_of(edges[0]), edges[0].y);
        wbm_add_surface_vertex(work, wbm_xz_of(edges[1]), edges[1].y);
        add_border(work, left == WBM_NO_VERTEX ? next + 1 : left, next);
        if (left != WBM_NO_VERTEX) add_border(work, next + 1, left + 1);
        left = next;
    }
    if (left != WBM_NO_VERTEX) add_border(work, left, left + 1);
}

static void list_edges(wbm_triangulator *work) {
    const wbm_junction_outline *outline = work->outline;
    const size_t mouth_count = 2 * work->plan->ribbon_count;
    wbm_junction_surface *surface = work->surface;
    *surface = (wbm_junction_surface){.kerb_starts = WBM_ARENA_NEW(work->plan->arena, uint32_t, outline->kerbs.count),
                                      .mouth_vertices = WBM_ARENA_NEW(work->plan->arena, uint32_t *, mouth_count)};
    for (size_t i = 0; i < outline->kerbs.count; i++)
        surface->kerb_starts[i] = add_kerb(work, &outline->kerbs.items[i]);
    for (size_t i = 0; i < mouth_count; i++) {
        if (outline->mouths[i].is_open) surface->mouth_vertices[i] = add_mouth(work, &outline->mouths[i]);
    }
    for (size_t i = 0; i < work->islands->count; i++) add_island(work, &work->islands->items[i]);
    if (!work->is_bare) wbm_add_creases(work);
}

/* Hands the islands' heights to the vertices that triangles use. False where two want the same one. */
static bool pin_heights(wbm_triangulator *work, const wbm_triangulation *mesh) {
    wbm_vec3 *vertices = work->surface->vertices.items;
    for (size_t i = 0; i < work->surface->vertices.count; i++) {
        double *height = &vertices[mesh->vertex_of[i]].y;
        if (isnan(*height)) *height = vertices[i].y;
        if (isnan(vertices[i].y) || *height == vertices[i].y) continue;
        work->trouble = wbm_area_around(wbm_xz_of(vertices[i]), 0);
        return false;
    }
    return true;
}

/* The vertices of islands and mouths, whose heights are their roads' own. */
static const bool *find_held(const wbm_triangulator *work, const wbm_triangulation *mesh) {
    const wbm_junction_surface *surface = work->surface;
    bool *is_held = wbm_arena_alloc(work->plan->arena, surface->vertices.count, sizeof *is_held);
    for (size_t i = 0; i < surface->vertices.count; i++) is_held[i] = !isnan(surface->vertices.items[i].y);
    for (size_t i = 0; i < 2 * work->plan->ribbon_count; i++) {
        const wbm_mouth *mouth = &work->outline->mouths[i];
        const size_t *edges = wbm_mouth_slice(mouth, false)->layout->lanes.edges;
        for (size_t k = 0; mouth->is_open && k <= edges[1] - edges[0]; k++) {
            const uint32_t vertex = surface->mouth_vertices[i][k];
            if (vertex != WBM_NO_VERTEX) is_held[mesh->vertex_of[vertex]] = true;
        }
    }
    return is_held;
}

/* Gives the heights to the vertices that triangles use, and makes everything else name those. */
static void keep_triangles(const wbm_triangulator *work, const wbm_triangulation *mesh, const int32_t *depths) {
    const wbm_node_plan *plan = work->plan;
    wbm_vec3 *vertices = work->surface->vertices.items;
    const bool *is_held = find_held(work, mesh);
    for (size_t i = 0; i < work->surface->vertices.count; i++) {
        if (mesh->vertex_of[i] != i || !isnan(vertices[i].y)) continue;
        vertices[i].y = wbm_plan_height(plan, wbm_xz_of(vertices[i]));
        vertices[i] = wbm_snapped(vertices[i]);
        WBM_ASSERT(isfinite(vertices[i].y));
    }
    wbm_fair_surface(plan, mesh, depths, is_held, vertices);
    for (size_t i = 0; i < work->surface->vertices.count; i++) vertices[i] = vertices[mesh->vertex_of[i]];
    WBM_ARENA_RESERVE(plan->arena, &work->surface->triangles, mesh->edge_count / 3);
    for (size_t i = 0; i < mesh->edge_count; i += 3) {
        const wbm_half_edge *edges = &mesh->edges[i];
        if (depths[i / 3] > 0)
            work->surface->triangles.items[work->surface->triangles.count++] =
                (wbm_surface_triangle){{edges[0].from, edges[1].from, edges[2].from}};
    }
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_mouth *mouth = &work->outline->mouths[i];
        uint32_t *own = work->surface->mouth_vertices[i];
        const size_t *edges = wbm_mouth_slice(mouth, false)->layout->lanes.edges;
        for (size_t k = 0; mouth->is_open && k <= edges[1] - edges[0]; k++) {
            if (own[k] != WBM_NO_VERTEX) own[k] = mesh->vertex_of[own[k]];
        }
    }
}

static bool triangulate(wbm_triangulator *work) {
    const wbm_node_plan *plan = work->plan;
    list_edges(work);
    wbm_int_point *points = wbm_arena_alloc(plan->arena, work->surface->vertices.count, sizeof *points);
    for (uint32_t i = 0; i < work->surface->vertices.count; i++)
        points[i] = wbm_int_point_at(plan->origin, wbm_vertex_xz(work, i));
    wbm_triangulation mesh = wbm_triangulate(plan->arena, points, work->surface->vertices.count);
    for (const wbm_vertex_pair *edge = work->borders.items; edge < work->borders.items + work->borders.count; edge++) {
        work->trouble = wbm_area_between(wbm_vertex_xz(work, edge->from), wbm_vertex_xz(work, edge->to));
        if (!wbm_triangulation_fix(&mesh, (wbm_fixed_edge){edge->from, edge->to, .winding = 1})) return false;
    }
    for (size_t i = 0; i < work->creases.count; i++) {
        const wbm_vertex_pair edge = work->creases.items[i];
        wbm_triangulation_fix(&mesh, (wbm_fixed_edge){edge.from, edge.to, .may_split = true});
    }
    const int32_t *depths = wbm_triangulation_depths(&mesh);
    for (size_t i = 0; i < mesh.edge_count; i++) {
        if (depths[i / 3] == 0 || depths[i / 3] == 1) continue;
        work->trouble =
            wbm_area_around(wbm_int_point_place(plan->origin, mesh.points[mesh.edges[i].from]), WBM_SLICE_SPACING);
        return false;
    }
    if (!pin_heights(work, &mesh)) return false;
    keep_triangles(work, &mesh, depths);
    work->trouble = wbm_area_of(WBM_NO_BOUNDS);
    return work->surface->triangles.count > 0;
}

bool wbm_surface_triangulate(const wbm_node_plan *plan, const wbm_junction_outline *outline, const wbm_islands *islands,
                             wbm_surface_detail detail, wbm_junction_surface *surface, wbm_area *trouble) {
    wbm_triangulator work = {plan, outline, islands, detail == WBM_SURFACE_BARE, surface};
    const bool is_sound = triangulate(&work);
    *trouble = work.trouble;
    return is_sound;
}
