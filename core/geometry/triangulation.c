/* An incremental Delaunay triangulation, with constraints added by edge flips.
 *
 * It starts from one triangle around everything. Each point is located by a walk, splits its triangle in three, and
 * Lawson's flips restore the Delaunay property. A constraint is made by flipping the edges that cross it, each once
 * its quadrilateral is convex (Sloan's method). Orientation is exact, and a flip is made only if both new triangles
 * have area, so the mesh is always valid. The in-circle test only decides how well shaped it is, and is done in
 * doubles with a margin. */
#include "geometry/triangulation.h"

#include "base/assert.h"
#include "base/hash.h"

/* The outer triangle's size: around every point, and small enough for wbm_orient2d. */
#define FAR (1 << 28)
/* Points are added in rounds, each this many times as dense, so that a long row of them costs few flips. */
#define ROUND_STEP 6

static uint32_t to_of(const wbm_triangulation *mesh, uint32_t edge) { return mesh->edges[wbm_next_edge(edge)].from; }
static uint32_t apex_of(const wbm_triangulation *mesh, uint32_t edge) {
    return mesh->edges[wbm_previous_edge(edge)].from;
}

static int64_t turn(const wbm_triangulation *mesh, uint32_t a, uint32_t b, uint32_t c) {
    return wbm_orient2d(mesh->points[a], mesh->points[b], mesh->points[c]);
}

static bool faces_up(const wbm_triangulation *mesh, uint32_t edge) {
    return turn(mesh, mesh->edges[edge].from, to_of(mesh, edge), apex_of(mesh, edge)) > 0;
}

/* Whether every triangle has area, and each half edge is its twin turned round. */
static bool is_valid(const wbm_triangulation *mesh) {
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) {
        const wbm_half_edge *own = &mesh->edges[edge];
        if (edge % 3 == 0 && !faces_up(mesh, edge)) return false;
        if (own->twin == WBM_NO_EDGE) continue;
        const wbm_half_edge *twin = &mesh->edges[own->twin];
        if (twin->twin != edge || twin->from != to_of(mesh, edge)) return false;
        if (twin->winding != -own->winding || twin->is_fixed != own->is_fixed) return false;
    }
    return true;
}

/* Moves a half edge to another slot, keeping its twin and its vertex informed. */
static void place(wbm_triangulation *mesh, uint32_t slot, wbm_half_edge edge) {
    mesh->edges[slot] = edge;
    mesh->leaving[edge.from] = slot;
    if (edge.twin != WBM_NO_EDGE) mesh->edges[edge.twin].twin = slot;
}

static void join(wbm_triangulation *mesh, uint32_t slot, uint32_t from, uint32_t twin, uint32_t to) {
    mesh->edges[slot] = (wbm_half_edge){.from = from, .twin = twin};
    mesh->edges[twin] = (wbm_half_edge){.from = to, .twin = slot};
    mesh->leaving[from] = slot;
    mesh->leaving[to] = twin;
}

/* Replaces an edge by the other diagonal. Its slot and its twin's then hold the two far sides, seen from its apex. */
static void flip(wbm_triangulation *mesh, uint32_t edge) {
    const uint32_t twin = mesh->edges[edge].twin, before = wbm_previous_edge(edge), beyond = wbm_previous_edge(twin);
    WBM_ASSERT(!mesh->edges[edge].is_fixed);
    const wbm_half_edge near_side = mesh->edges[before], far_side = mesh->edges[beyond];
    /* (a, b, p) and (b, a, q) become (q, b, p) and (p, a, q). */
    place(mesh, edge, far_side);
    place(mesh, twin, near_side);
    join(mesh, before, near_side.from, beyond, far_side.from);
    mesh->leaving[mesh->edges[wbm_next_edge(edge)].from] = wbm_next_edge(edge);
    mesh->leaving[mesh->edges[wbm_next_edge(twin)].from] = wbm_next_edge(twin);
    WBM_ASSERT(faces_up(mesh, edge) && faces_up(mesh, twin));
}

static wbm_int_point seen_from(wbm_int_point origin, wbm_int_point point) {
    return (wbm_int_point){point.x - origin.x, point.z - origin.z};
}

static double squared(wbm_int_point point) { return (double)point.x * point.x + (double)point.z * point.z; }

/* The in-circle test. It says yes only beyond its rounding error, so that flipping ends. An empty triangle always wants
 * it. */
static bool wants_flip(const wbm_triangulation *mesh, uint32_t edge) {
    const wbm_half_edge *own = &mesh->edges[edge];
    if (own->is_fixed || own->twin == WBM_NO_EDGE) return false;
    /* The three corners of its triangle, as seen from the one beyond it. */
    const wbm_int_point beyond = mesh->points[apex_of(mesh, own->twin)], zero = {0, 0};
    const wbm_int_point a = seen_from(beyond, mesh->points[own->from]),
                        b = seen_from(beyond, mesh->points[to_of(mesh, edge)]),
                        c = seen_from(beyond, mesh->points[apex_of(mesh, edge)]);
    const int64_t areas[3] = {wbm_orient2d(zero, b, c), wbm_orient2d(zero, c, a), wbm_orient2d(zero, a, b)};
    if (areas[0] <= 0 || areas[1] <= 0) return false;
    const double near = squared(a) * (double)areas[0] + squared(b) * (double)areas[1],
                 far = squared(c) * (double)areas[2];
    const double sum = near + far, size = near + fabs(far);
    return sum > 1e-13 * size || areas[0] + areas[1] + areas[2] == 0;
}

static void check_later(wbm_triangulation *mesh, uint32_t edge) { WBM_APPEND(mesh->arena, &mesh->unchecked, edge); }

/* After adding a point only the sides that face it can be wrong; `all` checks the other two as well. */
static void restore_delaunay(wbm_triangulation *mesh, bool all) {
    while (mesh->unchecked.count) {
        const uint32_t edge = mesh->unchecked.items[--mesh->unchecked.count], twin = mesh->edges[edge].twin;
        if (!wants_flip(mesh, edge)) continue;
        flip(mesh, edge);
        check_later(mesh, edge);
        check_later(mesh, wbm_next_edge(twin));
        if (!all) continue;
        check_later(mesh, twin);
        check_later(mesh, wbm_next_edge(edge));
    }
}

/* The first edge of a triangle that holds the point. A walk that picks its way at random cannot go round for ever. */
static uint32_t locate(const wbm_triangulation *mesh, uint32_t start, uint32_t point) {
    uint32_t triangle = start - start % 3;
    for (uint64_t step = 0;; step++) {
        const uint32_t first = step < 32 ? 0 : (uint32_t)(wbm_mix(step) % 3);
        uint32_t tried = 0, edge = triangle + first;
        for (; tried < 3 && turn(mesh, mesh->edges[edge].from, to_of(mesh, edge), point) >= 0; tried++)
            edge = wbm_next_edge(edge);
        if (tried == 3) return triangle;
        WBM_ASSERT(mesh->edges[edge].twin != WBM_NO_EDGE);
        triangle = mesh->edges[edge].twin - mesh->edges[edge].twin % 3;
    }
}

static void add_point(wbm_triangulation *mesh, uint32_t point, uint32_t near) {
    const uint32_t home = locate(mesh, mesh->leaving[near], point);
    const wbm_half_edge sides[3] = {mesh->edges[home], mesh->edges[home + 1], mesh->edges[home + 2]};
    for (int i = 0; i < 3; i++) {
        mesh->vertex_of[point] = sides[i].from;
        if (wbm_int_points_equal(mesh->points[point], mesh->points[sides[i].from])) return;
    }
    mesh->vertex_of[point] = point;
    const uint32_t firsts[3] = {home, (uint32_t)mesh->edge_count, (uint32_t)mesh->edge_count + 3};
    mesh->edge_count += 6;
    for (int i = 0; i < 3; i++) join(mesh, firsts[i] + 1, sides[(i + 1) % 3].from, firsts[(i + 1) % 3] + 2, point);
    for (int i = 0; i < 3; i++) place(mesh, firsts[i], sides[i]);
    /* A point on an edge leaves an empty triangle, which must go first. */
    int empty = 0;
    while (empty < 2 && turn(mesh, sides[empty].from, sides[empty + 1].from, point) != 0) empty++;
    for (int i = 1; i <= 3; i++) check_later(mesh, firsts[(empty + i) % 3]);
    restore_delaunay(mesh, false);
}

wbm_triangulation wbm_triangulate(wbm_arena *arena, const wbm_int_point *points, size_t count) {
    wbm_triangulation mesh = {.arena = arena, .point_count = count, .edge_count = 3};
    mesh.points = wbm_arena_alloc(arena, count + 3, sizeof *mesh.points);
    mesh.vertex_of = wbm_arena_alloc(arena, count, sizeof(uint32_t));
    mesh.leaving = wbm_arena_alloc(arena, count + 3, sizeof(uint32_t));
    mesh.edges = wbm_arena_alloc(arena, 3 + 6 * count, sizeof *mesh.edges);
    for (size_t i = 0; i < count; i++) mesh.points[i] = points[i];
    const wbm_int_point around[3] = {{0, -FAR}, {-FAR, FAR}, {FAR, FAR}};
    for (uint32_t i = 0; i < 3; i++) {
        mesh.points[count + i] = around[i];
        place(&mesh, i, (wbm_half_edge){.from = (uint32_t)count + i, .twin = WBM_NO_EDGE});
    }
    size_t coarsest = 1;
    while (coarsest * ROUND_STEP < count) coarsest *= ROUND_STEP;
    for (size_t step = coarsest; step > 0; step /= ROUND_STEP) {
        for (size_t i = 0; i < count; i += step) {
            if (step < coarsest && i % (step * ROUND_STEP) == 0) continue;
            add_point(&mesh, (uint32_t)i, i ? mesh.vertex_of[i - step] : (uint32_t)count);
        }
    }
    WBM_ASSERT(is_valid(&mesh));
    return mesh;
}

static uint32_t next_around(const wbm_triangulation *mesh, uint32_t edge) {
    return mesh->edges[wbm_previous_edge(edge)].twin;
}

/* The edge between two vertices, which must be there. Only a given point has triangles all round it. */
static uint32_t find_edge(const wbm_triangulation *mesh, wbm_vertex_pair pair) {
    if (pair.from >= mesh->point_count) return mesh->edges[find_edge(mesh, (wbm_vertex_pair){pair.to, pair.from})].twin;
    uint32_t edge = mesh->leaving[pair.from];
    while (to_of(mesh, edge) != pair.to) edge = next_around(mesh, edge);
    return edge;
}

/* Lists the edges that cross the way from one vertex towards another, up to the first vertex on it, which it gives.
 * WBM_NO_EDGE if one of them is fixed. */
static uint32_t list_crossed(wbm_triangulation *mesh, uint32_t from, uint32_t to) {
    mesh->crossed.count = 0;
    uint32_t edge = mesh->leaving[from];
    while (turn(mesh, from, to_of(mesh, edge), to) < 0 || turn(mesh, from, apex_of(mesh, edge), to) >= 0)
        edge = next_around(mesh, edge);
    if (turn(mesh, from, to_of(mesh, edge), to) == 0) return to_of(mesh, edge);
    for (edge = wbm_next_edge(edge);;) {
        if (mesh->edges[edge].is_fixed) return WBM_NO_EDGE;
        WBM_APPEND(mesh->arena, &mesh->crossed, (wbm_vertex_pair){mesh->edges[edge].from, to_of(mesh, edge)});
        const uint32_t twin = mesh->edges[edge].twin, apex = apex_of(mesh, twin);
        const int64_t side = turn(mesh, from, to, apex);
        if (side == 0) return apex;
        edge = side > 0 ? wbm_next_edge(twin) : wbm_previous_edge(twin);
    }
}

/* Flips the crossed edges out of the way. Those whose two triangles are not convex wait their turn. */
static void clear_way(wbm_triangulation *mesh, uint32_t from, uint32_t to) {
    wbm_vertex_pair *waiting = mesh->crossed.items;
    for (size_t count = mesh->crossed.count, i = 0; count > 0; i = i + 1 < count ? i + 1 : 0) {
        const uint32_t edge = find_edge(mesh, waiting[i]), twin = mesh->edges[edge].twin;
        const uint32_t near = apex_of(mesh, edge), far = apex_of(mesh, twin);
        if (turn(mesh, far, waiting[i].to, near) <= 0 || turn(mesh, far, near, waiting[i].from) <= 0) continue;
        flip(mesh, edge);
        for (uint32_t k = 0; k < 3; k++) {
            check_later(mesh, edge - edge % 3 + k);
            check_later(mesh, twin - twin % 3 + k);
        }
        const int64_t sides[2] = {turn(mesh, from, to, near), turn(mesh, from, to, far)};
        const bool still_crosses = (sides[0] > 0 && sides[1] < 0) || (sides[0] < 0 && sides[1] > 0);
        waiting[i] = still_crosses ? (wbm_vertex_pair){near, far} : waiting[--count];
    }
}

bool wbm_triangulation_fix(wbm_triangulation *mesh, wbm_fixed_edge edge) {
    const uint32_t to = mesh->vertex_of[edge.to];
    for (uint32_t from = mesh->vertex_of[edge.from], stop = 0; from != to; from = stop) {
        stop = list_crossed(mesh, from, to);
        if (stop == WBM_NO_EDGE || (stop != to && !edge.may_split)) return false;
        clear_way(mesh, from, stop);
        wbm_half_edge *own = &mesh->edges[find_edge(mesh, (wbm_vertex_pair){from, stop})];
        wbm_half_edge *twin = &mesh->edges[own->twin];
        own->is_fixed = twin->is_fixed = true;
        own->winding += edge.winding;
        twin->winding -= edge.winding;
        if (edge.tag > own->tag) own->tag = edge.tag;
        restore_delaunay(mesh, true);
    }
    return true;
}

int32_t *wbm_triangulation_depths(const wbm_triangulation *mesh) {
    WBM_ASSERT(is_valid(mesh));
    const size_t count = mesh->edge_count / 3;
    int32_t *depths = wbm_arena_alloc(mesh->arena, count, sizeof *depths);
    uint32_t *queue = wbm_arena_alloc(mesh->arena, count, sizeof *queue);
    for (size_t i = 0; i < count; i++) depths[i] = INT32_MIN;
    queue[0] = mesh->leaving[mesh->point_count] / 3;
    depths[queue[0]] = 0;
    for (size_t done = 0, queued = 1; done < queued; done++) {
        for (uint32_t edge = 3 * queue[done]; edge < 3 * queue[done] + 3; edge++) {
            const uint32_t twin = mesh->edges[edge].twin;
            if (twin == WBM_NO_EDGE || depths[twin / 3] != INT32_MIN) continue;
            depths[twin / 3] = depths[edge / 3] - mesh->edges[edge].winding;
            queue[queued++] = twin / 3;
        }
    }
    return depths;
}
