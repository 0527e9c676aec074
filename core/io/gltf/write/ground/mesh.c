/* A file may end in the middle of a tile. The whole tile is meshed all the same, and then clipped by Sutherland and
 * Hodgman's method, so the ground does not depend on where it is cut. Each new vertex is worked out from the whole
 * numbers of the two lines that meet there, and never from an earlier cut, so the files on both sides get the same
 * bits. */
#include "io/gltf/write/ground/mesh.h"

#include "base/assert.h"
#include "geometry/buckets.h"
#include "geometry/triangle.h"
#include "io/gltf/write/ground/leeway.h"

#include <string.h>

/* A triangle and four cuts. */
enum { MAX_CORNERS = 7, X = 0, Z = 1, CUT = 3 };

/* A corner of a clipped triangle: a mean of the triangle's own, with whole weights. */
typedef struct corner {
    int64_t shares[3], total;
    int edge; /* That leaves it: the triangle's from that corner to the next, or CUT. */
} corner;

typedef struct clipper {
    uint32_t vertices[3];
    int64_t cells[2][3]; /* Their X and their Z. */
    corner corners[MAX_CORNERS];
    size_t count;
} clipper;

wbm_ground_mesh wbm_ground_vertices(wbm_arena *arena, const wbm_tile_data *tile) {
    wbm_ground_mesh mesh = {tile};
    WBM_ARENA_RESERVE(arena, &mesh.vertices, WBM_TILE_VERTICES);
    for (size_t b = 0, i = 0; b < WBM_TILE_SIDE; b++) {
        for (size_t a = 0; a < WBM_TILE_SIDE; a++, i++) {
            wbm_ground_vertex *vertex = &mesh.vertices.items[mesh.vertices.count++];
            wbm_to_floats((wbm_vec3){(double)a * tile->spacing, tile->heights[i], (double)b * tile->spacing},
                          vertex->position);
            wbm_to_floats(wbm_tile_normal(tile, i), vertex->normal);
            for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++)
                vertex->weights[slot] = tile->weights[slot] ? tile->weights[slot][i] : 0;
        }
    }
    return mesh;
}

wbm_ground_mesh wbm_ground_grid(wbm_arena *arena, const wbm_tile_data *tile) {
    wbm_ground_mesh mesh = wbm_ground_vertices(arena, tile);
    uint16_t *grid = wbm_arena_alloc(arena, WBM_TILE_INDICES, sizeof *grid);
    wbm_tile_indices(grid);
    WBM_ARENA_RESERVE(arena, &mesh.indices, WBM_TILE_INDICES);
    for (size_t i = 0; i < WBM_TILE_INDICES; i++) {
        if (!tile->holes || !tile->holes[i / 6]) mesh.indices.items[mesh.indices.count++] = grid[i];
    }
    return mesh;
}

static void corners_of(const wbm_ground_mesh *mesh, size_t first_index, wbm_vec3 points[3]) {
    for (size_t k = 0; k < 3; k++)
        points[k] = wbm_from_floats(mesh->vertices.items[mesh->indices.items[first_index + k]].position);
}

static bool is_lit_from_behind(const wbm_ground_mesh *mesh, size_t first_index) {
    wbm_vec3 points[3], normals = {0};
    corners_of(mesh, first_index, points);
    for (size_t k = 0; k < 3; k++)
        normals = wbm_add(normals, wbm_from_floats(mesh->vertices.items[mesh->indices.items[first_index + k]].normal));
    const wbm_vec3 face = wbm_cross(wbm_sub(points[1], points[0]), wbm_sub(points[2], points[0]));
    /* A margin against rounding, which three normals that point up always clear. */
    return wbm_dot(face, normals) <= face.y / 2;
}

/* On a knife edge beside a cliff, smooth normals can point against a triangle, which viewers then draw black. All
 * triangles face upward, so normals that point straight up never do, and each pass leaves more of those. */
static void mend_normals(wbm_ground_mesh *mesh) {
    static const float up[] = {0, 1, 0};
    for (bool mended = true; mended;) {
        mended = false;
        for (size_t i = 0; i < mesh->indices.count; i += 3) {
            if (!is_lit_from_behind(mesh, i)) continue;
            for (size_t k = 0; k < 3; k++)
                memcpy(mesh->vertices.items[mesh->indices.items[i + k]].normal, up, sizeof up);
            mended = true;
        }
    }
}

/* Times the corner's `total`. */
static int64_t coordinate_of(const clipper *work, const corner *at, int axis) {
    const int64_t *cells = work->cells[axis];
    return at->shares[0] * cells[0] + at->shares[1] * cells[1] + at->shares[2] * cells[2];
}

/* Where the edge that leaves a corner meets a line of the grid. */
static corner crossing(const clipper *work, const corner *from, int axis, int64_t line) {
    const int64_t *own = work->cells[axis], *other = work->cells[!axis];
    corner met = {0};
    if (from->edge != CUT) {
        met.shares[from->edge] = own[(from->edge + 1) % 3] - line;
        met.shares[(from->edge + 1) % 3] = line - own[from->edge];
    }
    const int64_t earlier_cut = coordinate_of(work, from, !axis) / from->total;
    for (int k = 0; k < 3 && from->edge == CUT; k++) {
        const int p = (k + 1) % 3, q = (k + 2) % 3;
        met.shares[k] = (own[p] - line) * (other[q] - earlier_cut) - (own[q] - line) * (other[p] - earlier_cut);
    }
    const int64_t sign = met.shares[0] + met.shares[1] + met.shares[2] < 0 ? -1 : 1;
    for (int k = 0; k < 3; k++) met.total += met.shares[k] *= sign;
    return met;
}

/* Keeps what lies after the line if `side` is 1, and before it if that is -1. */
static void cut(clipper *work, int axis, int64_t line, int side) {
    const clipper whole = *work;
    work->count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        const corner *p = &whole.corners[i], *q = &whole.corners[(i + 1) % whole.count];
        const int at_p = side * WBM_COMPARE(coordinate_of(work, p, axis), line * p->total);
        const int at_q = side * WBM_COMPARE(coordinate_of(work, q, axis), line * q->total);
        if (at_p >= 0) work->corners[work->count++] = *p;
        if (at_p * at_q < 0) work->corners[work->count++] = crossing(work, p, axis, line);
        if (at_p >= 0 && at_q < 0) work->corners[work->count - 1].edge = CUT;
        if (at_p < 0 && at_q > 0) work->corners[work->count - 1].edge = p->edge;
    }
    WBM_ASSERT(work->count <= MAX_CORNERS);
    if (work->count < 3) work->count = 0;
}

/* Few triangles cross a line, so the whole triangle's own corners settle most cases with no cut. */
static void keep_between(clipper *work, int axis, int64_t from, int64_t to) {
    const int64_t *cells = work->cells[axis];
    int64_t low = cells[0], high = cells[0];
    for (int k = 1; k < 3; k++) {
        if (cells[k] < low) low = cells[k];
        if (cells[k] > high) high = cells[k];
    }
    if (high <= from || low >= to) work->count = 0;
    if (work->count && low < from) cut(work, axis, from, 1);
    if (work->count && high > to) cut(work, axis, to, -1);
}

/* Each share is one division and a sum of two terms has no order, so an edge gives the same from both its triangles. */
static uint32_t vertex_at(wbm_arena *arena, wbm_ground_mesh *mesh, const clipper *work, const corner *at) {
    wbm_vec3 position = {0}, normal = {0};
    double weights[WBM_MAX_TERRAIN_MATERIALS] = {0};
    for (int k = 0; k < 3; k++) {
        if (at->shares[k] == at->total) return work->vertices[k];
        const wbm_ground_vertex *own = &mesh->vertices.items[work->vertices[k]];
        const double share = (double)at->shares[k] / (double)at->total;
        position = wbm_along(position, wbm_from_floats(own->position), share);
        normal = wbm_along(normal, wbm_from_floats(own->normal), share);
        for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) weights[slot] += own->weights[slot] * share;
    }
    wbm_ground_vertex made;
    wbm_to_floats(position, made.position);
    wbm_to_floats(normal, made.normal);
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++)
        made.weights[slot] = (uint8_t)wbm_nearest_whole(weights[slot]);
    WBM_APPEND(arena, &mesh->vertices, made);
    return (uint32_t)mesh->vertices.count - 1;
}

static void add_clipped(wbm_arena *arena, wbm_ground_mesh *mesh, const uint32_t vertices[3], wbm_grid_range range) {
    clipper work;
    work.count = 3;
    for (int k = 0; k < 3; k++) {
        work.vertices[k] = vertices[k];
        work.cells[X][k] = vertices[k] % WBM_TILE_SIDE;
        work.cells[Z][k] = vertices[k] / WBM_TILE_SIDE;
        work.corners[k] = (corner){{k == 0, k == 1, k == 2}, 1, k};
    }
    keep_between(&work, X, range.i0, range.i1);
    keep_between(&work, Z, range.j0, range.j1);
    uint32_t fan[3] = {0};
    for (size_t i = 0; i < work.count; i++) {
        fan[1] = fan[2];
        fan[i ? 2 : 0] = vertex_at(arena, mesh, &work, &work.corners[i]);
        for (size_t k = 0; k < 3 && i >= 2; k++) WBM_APPEND(arena, &mesh->indices, fan[k]);
    }
}

void wbm_ground_finish(wbm_arena *arena, wbm_ground_mesh *mesh, wbm_grid_range range) {
    mend_normals(mesh);
    if (range.i1 - range.i0 == WBM_TILE_CELLS && range.j1 - range.j0 == WBM_TILE_CELLS) return;
    const wbm_ground_mesh whole = *mesh;
    memset(&mesh->indices, 0, sizeof mesh->indices);
    for (size_t i = 0; i < whole.indices.count && range.i0 < range.i1 && range.j0 < range.j1; i += 3)
        add_clipped(arena, mesh, &whole.indices.items[i], range);
}

const double *wbm_ground_lifts(wbm_arena *arena, const wbm_ground_mesh *mesh) {
    const wbm_tile_data *tile = mesh->tile;
    const size_t count = mesh->indices.count / 3;
    double *lifts = WBM_ARENA_NEW(arena, double, tile->copy_count);
    if (!count || !tile->copy_count) return lifts;
    wbm_area *areas = wbm_arena_alloc(arena, count, sizeof *areas);
    wbm_vec3 points[3];
    for (size_t i = 0; i < count; i++) {
        corners_of(mesh, 3 * i, points);
        areas[i] =
            wbm_area_of(wbm_bounds_with(wbm_bounds_with((wbm_bounds){points[0], points[0]}, points[1]), points[2]));
    }
    const wbm_buckets buckets = wbm_buckets_make(arena, areas, count);
    for (size_t i = 0; i < tile->copy_count; i++) {
        const wbm_xz place = {tile->copies[i].x, tile->copies[i].z};
        const double ground = wbm_tile_height_in(tile, wbm_xz_scale(place, 1 / tile->spacing));
        for (size_t found = wbm_buckets_find(&buckets, wbm_area_around(place, 0)); found--;) {
            double shares[3];
            corners_of(mesh, 3 * (size_t)buckets.found[found], points);
            for (int k = 0; k < 3; k++) points[k] = wbm_sub(points[k], wbm_xz_at(place, ground));
            wbm_triangle_areas(points, shares);
            if (shares[0] < 0 || shares[1] < 0 || shares[2] < 0) continue;
            lifts[i] = (shares[0] * points[0].y + shares[1] * points[1].y + shares[2] * points[2].y) /
                       (shares[0] + shares[1] + shares[2]);
        }
    }
    return lifts;
}
