/* Finds the height of a piece's ground at a place, through a uniform grid over its triangles.
 *
 * Triangles are paired into quads, and a counting sort enters each quad in the cells that its bounds cover. A probe
 * tests the quads of one cell by the signs of their edge functions, which are equal and opposite across a shared
 * edge, so no place falls between two. Only if none holds the place are they tried again with the rim's tolerance.
 *
 * A probe of a large world spends its time waiting for memory. So the index is one small block, in which a probe
 * reads the head, one cell, and two lines of the cache for each pair of triangles that it tests. */
#include "world/query/ground_index.h"

#include "base/error.h"
#include "registry/context.h"

/* A cell's sides, as a share of the mean quad's extent. Finer cells save tests, but cost more in waiting. */
#define CELL_SHARE 1.1
#define MOST_CELLS_PER_QUAD 5.0
/* Metres by which a quad's cells reach past it: the rim's tolerance, and room for rounding. */
#define MARGIN (2 * WBM_RIM_TOLERANCE)

enum { NEAR_QUADS = 8, LISTED = UINT8_MAX };
/* The head and the cells of a plain stretch of road fit in this many lines of the cache. */
enum { FIRST_LINES = 12 };

/* Two corners, in one line of the cache. A quad lies between a slice and the next, and goes by the number of the first,
 * so the quads along a road share their slices as the gaps of a ladder do. Its triangles are its corners 0, 1, 2 and
 * 0, 2, 3. Where there is only the first, corner 3 repeats corner 2. */
typedef struct slice {
    float x[2], z[2], y[2];
    wbm_vertex_place places[2];
    int16_t normals[2][3];
    uint32_t slot : 31, turn : 1; /* Of the quad that starts here. Its corner 0 is this slice's end `turn`. */
} slice;

_Static_assert(sizeof(slice) == 64, "a slice is one line of the cache");

typedef struct corner {
    const slice *on;
    unsigned end;
} corner;

/* Most cells have a few quads whose numbers lie near each other: `first`, and those that are `steps` past it. If
 * `count` is LISTED, `first` is a place in the index's lists instead. */
typedef struct cell {
    uint32_t first;
    uint8_t steps[NEAR_QUADS - 1], count;
} cell;

typedef struct quad_run {
    const uint32_t *quads;
    uint32_t count;
} quad_run;

/* The grid lies along the road, where its quads are long, and is finer across it. */
typedef struct layout {
    wbm_xz axis, corner, cells_per_metre;
    uint32_t columns, rows;
} layout;

struct wbm_ground_index {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_vec3 origin;
    layout grid;
    const slice *slices;
    const uint32_t *lists; /* Each is a count, and then that many quads. */
    cell cells[];
};

typedef struct index_builder {
    const wbm_bound_piece *piece;
    wbm_arena scratch;
    WBM_ARRAY(slice) slices;
    WBM_ARRAY(uint32_t) quads, lists;
    wbm_area *extents; /* Of each quad, along the axis and across it. */
    layout grid;
    wbm_ground_index *index;
} index_builder;

/* The corners go round: along the first slice, and back along the second. */
static inline corner corner_of(const slice *quad, unsigned number) {
    const unsigned round = (number + quad->turn) % 4;
    return (corner){quad + round / 2, (round ^ round / 2) % 2};
}

static void add_slice(index_builder *work, const uint32_t ends[2]) {
    slice made = {0};
    for (int end = 0; end < 2; end++) {
        const wbm_vertex *vertex = &work->piece->mesh->vertices[ends[end]];
        made.x[end] = vertex->position[0];
        made.y[end] = vertex->position[1];
        made.z[end] = vertex->position[2];
        made.places[end] = work->piece->patch->places[ends[end]];
        for (int i = 0; i < 3; i++)
            made.normals[end][i] = (int16_t)wbm_nearest_whole(wbm_clamp(vertex->normal[i], -1, 1) * INT16_MAX);
    }
    WBM_APPEND(&work->scratch, &work->slices, made);
}

static bool faces_up(const wbm_mesh_data *mesh, const uint32_t *indices) {
    wbm_vec3 corners[3];
    for (int i = 0; i < 3; i++) corners[i] = wbm_from_floats(mesh->vertices[indices[i]].position);
    return wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0])).y > 0;
}

/* Lists the corners of two triangles as a quad has them, if they share an edge. */
static bool pair_up(const uint32_t *first, const uint32_t *second, uint32_t corners[4]) {
    for (int i = 0; i < 9; i++) {
        if (first[i / 3] != second[i % 3] || first[(i / 3 + 2) % 3] != second[(i + 1) % 3]) continue;
        for (int k = 0; k < 3; k++) corners[k] = first[(i / 3 + k) % 3];
        corners[3] = second[(i + 2) % 3];
        return true;
    }
    return false;
}

static void list_quads(index_builder *work, const wbm_mesh_part *part) {
    const wbm_mesh_data *mesh = work->piece->mesh;
    const uint32_t *next = mesh->indices + part->first_index, *end = next + part->index_count;
    uint32_t last[2] = {UINT32_MAX, UINT32_MAX};
    for (; next < end; next += 3) {
        if (!faces_up(mesh, next)) continue;
        uint32_t corners[4] = {next[0], next[1], next[2], next[2]};
        if (next + 3 < end && faces_up(mesh, next + 3) && pair_up(next, next + 3, corners)) next += 3;
        /* Any turn is right. This one lays the slices of a swept band across it, where its quads can share them. */
        const bool turn = corners[3] < corners[0];
        const uint32_t first[2] = {corners[turn ? 3 : 0], corners[turn ? 0 : 1]};
        if (first[0] != last[0] || first[1] != last[1]) add_slice(work, first);
        const uint32_t quad = (uint32_t)work->slices.count - 1;
        work->slices.items[quad].slot = part->slot & INT32_MAX;
        work->slices.items[quad].turn = turn;
        WBM_APPEND(&work->scratch, &work->quads, quad);
        last[0] = corners[turn ? 2 : 3];
        last[1] = corners[turn ? 1 : 2];
        add_slice(work, last);
    }
}

static wbm_xz along_axis(const layout *grid, wbm_xz local) {
    return (wbm_xz){wbm_xz_dot(grid->axis, local), wbm_xz_cross(grid->axis, local)};
}

static void size_grid(index_builder *work) {
    const wbm_patch *patch = work->piece->patch;
    layout *grid = &work->grid;
    grid->axis = wbm_xz_unit(patch->ring_count
                                 ? wbm_xz_of(wbm_sub(patch->rings[patch->ring_count - 1].centre, patch->rings->centre))
                                 : (wbm_xz){0});
    work->extents = wbm_arena_alloc(&work->scratch, work->quads.count, sizeof(wbm_area));
    wbm_area whole = wbm_area_of(WBM_NO_BOUNDS);
    wbm_xz sum = {0};
    for (size_t i = 0; i < work->quads.count; i++) {
        const slice *quad = &work->slices.items[work->quads.items[i]];
        wbm_bounds bounds = WBM_NO_BOUNDS;
        for (int k = 0; k < 4; k++) {
            const wbm_xz at = {quad[k / 2].x[k % 2], quad[k / 2].z[k % 2]};
            bounds = wbm_bounds_with(bounds, wbm_xz_at(along_axis(grid, at), 0));
        }
        const wbm_area extent = work->extents[i] = wbm_area_grown(wbm_area_of(bounds), MARGIN);
        whole = wbm_area_union(whole, extent);
        sum = wbm_xz_add(sum, (wbm_xz){extent.x1 - extent.x0, extent.z1 - extent.z0});
    }
    if (!work->quads.count) return;
    const double count = (double)work->quads.count;
    const wbm_xz size = {whole.x1 - whole.x0, whole.z1 - whole.z0};
    const double columns = size.x * count / (CELL_SHARE * sum.x), rows = size.z * count / (CELL_SHARE * sum.z);
    const double thinning = wbm_min(1, sqrt(MOST_CELLS_PER_QUAD * count / (columns * rows)));
    grid->columns = (uint32_t)ceil(columns * thinning);
    grid->rows = (uint32_t)ceil(rows * thinning);
    grid->corner = (wbm_xz){whole.x0, whole.z0};
    grid->cells_per_metre = (wbm_xz){grid->columns / size.x, grid->rows / size.z};
}

static size_t cell_along(double metres, double cells_per_metre, uint32_t count) {
    return (size_t)wbm_min(metres * cells_per_metre, count - 1);
}

/* Without `entries` it counts each cell's quads; with them it fills each run backwards from its end. */
static void enter_quads(const index_builder *work, uint32_t *starts, uint32_t *entries) {
    const layout *grid = &work->grid;
    for (size_t i = work->quads.count; i-- > 0;) {
        const wbm_area extent = work->extents[i];
        const size_t last_column = cell_along(extent.x1 - grid->corner.x, grid->cells_per_metre.x, grid->columns);
        const size_t first_row = cell_along(extent.z0 - grid->corner.z, grid->cells_per_metre.z, grid->rows);
        const size_t last_row = cell_along(extent.z1 - grid->corner.z, grid->cells_per_metre.z, grid->rows);
        size_t column = cell_along(extent.x0 - grid->corner.x, grid->cells_per_metre.x, grid->columns);
        for (; column <= last_column; column++) {
            for (size_t at = column * grid->rows + first_row; at <= column * grid->rows + last_row; at++) {
                if (entries) {
                    entries[--starts[at]] = work->quads.items[i];
                } else {
                    starts[at]++;
                }
            }
        }
    }
}

static cell pack_cell(index_builder *work, quad_run run) {
    if (!run.count) return (cell){0};
    if (run.count <= NEAR_QUADS && run.quads[run.count - 1] - run.quads[0] <= UINT8_MAX) {
        cell near = {run.quads[0], .count = (uint8_t)run.count};
        for (uint32_t i = 1; i < run.count; i++) near.steps[i - 1] = (uint8_t)(run.quads[i] - near.first);
        return near;
    }
    const cell listed = {(uint32_t)work->lists.count, .count = LISTED};
    WBM_APPEND(&work->scratch, &work->lists, run.count);
    for (uint32_t i = 0; i < run.count; i++) WBM_APPEND(&work->scratch, &work->lists, run.quads[i]);
    return listed;
}

static const cell *fill_cells(index_builder *work, size_t count) {
    uint32_t *starts = WBM_ARENA_NEW(&work->scratch, uint32_t, count + 1);
    enter_quads(work, starts, NULL);
    for (size_t i = 0; i < count; i++) starts[i + 1] += starts[i];
    uint32_t *entries = wbm_arena_alloc(&work->scratch, starts[count], sizeof *entries);
    enter_quads(work, starts, entries);
    cell *cells = wbm_arena_alloc(&work->scratch, count, sizeof *cells);
    for (size_t i = 0; i < count; i++)
        cells[i] = pack_cell(work, (quad_run){entries + starts[i], starts[i + 1] - starts[i]});
    return cells;
}

static void destroy_index(void *index) { wbm_free(((wbm_ground_index *)index)->allocator, index); }

static wbm_status make_index(void *user, wbm_error *error) {
    index_builder *work = user;
    const wbm_mesh_data *mesh = work->piece->mesh;
    for (size_t i = 0; i < mesh->part_count; i++) {
        if (mesh->parts[i].kind == WBM_MESH_SURFACE) list_quads(work, &mesh->parts[i]);
    }
    size_grid(work);
    const size_t cell_count = (size_t)work->grid.columns * work->grid.rows;
    const cell *cells = fill_cells(work, cell_count);

    const size_t head = sizeof *work->index + cell_count * sizeof(cell) + work->lists.count * sizeof(uint32_t);
    char *block = wbm_alloc(work->scratch.allocator, 1, head + (work->slices.count + 1) * sizeof(slice));
    if (!block) return wbm_fail_memory(error);
    wbm_ground_index *index = work->index = (wbm_ground_index *)block;
    uint32_t *lists = (uint32_t *)(index->cells + cell_count);
    slice *slices = (slice *)(block + head + (0 - ((uintptr_t)block + head)) % sizeof(slice));
    wbm_piece_charge(work->piece, head + work->slices.count * sizeof(slice));
    *index = (wbm_ground_index){.allocator = work->scratch.allocator,
                                .origin = mesh->origin,
                                .grid = work->grid,
                                .slices = slices,
                                .lists = lists};
    wbm_counted_init(&index->counted, destroy_index);
    for (size_t i = 0; i < cell_count; i++) index->cells[i] = cells[i];
    for (size_t i = 0; i < work->lists.count; i++) lists[i] = work->lists.items[i];
    for (size_t i = 0; i < work->slices.count; i++) slices[i] = work->slices.items[i];
    return WBM_OK;
}

const wbm_ground_index *wbm_ground_index_build(const wbm_bound_piece *piece) {
    index_builder work = {piece, {.allocator = piece->context->allocator}};
    wbm_arena_run(&work.scratch, make_index, &work, NULL);
    wbm_arena_free(&work.scratch);
    return work.index ? wbm_publish(&((wbm_bound_piece *)piece)->query_index, work.index) : NULL;
}

/* On a grid of 2^-24 m, taking away one mesh's origin or another's is exact, so neighbouring pieces see one point. */
static double snapped(double coordinate) {
    return fabs(coordinate) < 0x1p27 ? wbm_nearest_whole(coordinate * 0x1p24) * 0x1p-24 : coordinate;
}

typedef struct index_probe {
    wbm_xz local;
    double ceiling, height; /* From the mesh's origin. */
    wbm_mesh_point *point;
} index_probe;

static inline wbm_vec3 seen_from(corner own, wbm_xz local) {
    return (wbm_vec3){own.on->x[own.end] - local.x, 0, own.on->z[own.end] - local.z};
}

/* `half` is 0 for the first triangle, and 1 for the second. Unless `grazing`, the place lies in it. */
__attribute__((always_inline)) static inline void probe_triangle(index_probe *probe, const slice *quad, unsigned half,
                                                                 bool grazing) {
    const corner picks[3] = {corner_of(quad, 0), corner_of(quad, 1 + half), corner_of(quad, 2 + half)};
    wbm_vec3 corners[3], normals[3];
    wbm_vertex_place places[3];
    double weights[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) corners[i] = seen_from(picks[i], probe->local);
    if (grazing) {
        if (!wbm_triangle_pierced(corners, true, weights)) return;
    } else {
        wbm_triangle_areas(corners, weights);
        const double whole = weights[0] + weights[1] + weights[2], share = 1 / whole;
        if (whole <= 0) return;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) weights[i] *= share;
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const int16_t *normal = picks[i].on->normals[picks[i].end];
        corners[i].y = picks[i].on->y[picks[i].end];
        normals[i] = (wbm_vec3){normal[0], normal[1], normal[2]};
        places[i] = picks[i].on->places[picks[i].end];
    }
    const double height = wbm_weighted(corners, weights).y;
    if (height > probe->ceiling || height <= probe->height) return;
    probe->height = height;
    *probe->point = wbm_mesh_point_between(quad->slot, normals, places, weights);
}

static inline double area_to(wbm_vec3 from, wbm_vec3 to) { return from.z * to.x - from.x * to.z; }

/* Which of a quad's triangles a place lies in, or -1: the areas of wbm_triangle_areas, for both at once. */
static inline int half_under(const slice *quad, wbm_xz local) {
    const wbm_vec3 a = seen_from((corner){quad, 0}, local), b = seen_from((corner){quad, 1}, local),
                   c = seen_from((corner){quad + 1, 1}, local), d = seen_from((corner){quad + 1, 0}, local);
    const double sides[4] = {area_to(a, b), area_to(b, c), area_to(c, d), area_to(d, a)};
    const double diagonals[2] = {area_to(c, a), area_to(d, b)};
    const unsigned turn = quad->turn;
    const double first = wbm_min(wbm_min(sides[1], sides[2 * turn]), diagonals[turn]),
                 second = wbm_min(wbm_min(sides[3], sides[2 - 2 * turn]), -diagonals[turn]);
    return wbm_max(first, second) >= 0 ? first < 0 : -1;
}

static inline void fetch_quad(const slice *quad) {
    __builtin_prefetch(quad);
    __builtin_prefetch(quad + 1);
}

/* Sends for all of a cell's quads at once. The run may lie in `near`. */
static inline quad_run open_cell(const wbm_ground_index *index, const cell *own, uint32_t near[NEAR_QUADS]) {
    if (own->count == LISTED) {
        const quad_run run = {index->lists + own->first + 1, index->lists[own->first]};
        for (uint32_t i = 0; i < run.count; i++) fetch_quad(index->slices + run.quads[i]);
        return run;
    }
#pragma GCC unroll 8
    for (int i = 0; i < NEAR_QUADS; i++) {
        near[i] = own->first + (i ? own->steps[i - 1] : 0);
        fetch_quad(index->slices + near[i]);
    }
    return (quad_run){near, own->count};
}

double wbm_ground_index_find(const wbm_ground_index *index, wbm_xz place, double ceiling, wbm_mesh_point *point) {
    /* Which cell is wanted depends on the head, but the two can come together. */
#pragma GCC unroll 12
    for (size_t line = 1; line < FIRST_LINES; line++) __builtin_prefetch((const char *)index + line * sizeof(slice));
    const layout *grid = &index->grid;
    const wbm_xz local = {snapped(place.x) - index->origin.x, snapped(place.z) - index->origin.z};
    const wbm_xz within = wbm_xz_sub(along_axis(grid, local), grid->corner);
    const double column = within.x * grid->cells_per_metre.x, row = within.z * grid->cells_per_metre.z;
    if (column < 0 || column >= grid->columns || row < 0 || row >= grid->rows) return -INFINITY;
    uint32_t near[NEAR_QUADS];
    const quad_run run = open_cell(index, &index->cells[(size_t)(uint32_t)column * grid->rows + (uint32_t)row], near);
    index_probe probe = {local, ceiling - index->origin.y, -INFINITY, point};
    for (uint32_t i = 0; i < run.count; i++) {
        const slice *quad = index->slices + run.quads[i];
        const int half = half_under(quad, local);
        if (half >= 0) probe_triangle(&probe, quad, (unsigned)half, false);
    }
    const bool is_missed = probe.height == -INFINITY;
    for (uint32_t i = 0; is_missed && i < run.count; i++) {
        for (unsigned half = 0; half < 2; half++) probe_triangle(&probe, index->slices + run.quads[i], half, true);
    }
    return index->origin.y + probe.height;
}
