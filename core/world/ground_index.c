/* A probe of a large world spends its time waiting for memory. So the index is one block, and it copies all that a
 * probe needs of two triangles into two lines of the cache. */
#include "world/ground_index.h"

#include "base/error.h"
#include "registry/context.h"

/* A cell's sides, as a share of the mean quad's extent. */
#define CELL_SHARE 0.7
#define MOST_CELLS_PER_QUAD 5.0
/* Metres by which a quad's cells reach past it: the rim's tolerance, and room for rounding. */
#define MARGIN (2 * WBM_RIM_TOLERANCE)

enum { ENTRIES_PER_LINE = 16 };

/* The triangles 0, 1, 2 and 0, 2, 3. Where there is only the first, corner 3 repeats corner 2. */
typedef struct quad {
    float x[4], z[4], y[4];
    wbm_vertex_place places[4];
    int16_t normals[4][3];
    uint32_t slot, padding;
} quad;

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
    double entries_per_cell;
    const quad *quads;
    const uint32_t *entries; /* Of quads, in a run for each cell. */
    uint32_t starts[];       /* Of each cell's run, and one more. */
};

typedef struct indexing {
    const wbm_bound_piece *piece;
    wbm_arena scratch;
    WBM_ARRAY(quad) quads;
    wbm_area *extents; /* Of each quad, along the axis and across it. */
    layout grid;
    wbm_ground_index *index;
} indexing;

static void set_corner(quad *made, int corner, const wbm_bound_piece *piece, uint32_t index) {
    const wbm_vertex *vertex = &piece->mesh->vertices[index];
    made->x[corner] = vertex->position[0];
    made->y[corner] = vertex->position[1];
    made->z[corner] = vertex->position[2];
    made->places[corner] = piece->patch->places[index];
    for (int i = 0; i < 3; i++)
        made->normals[corner][i] = (int16_t)wbm_nearest_whole(wbm_clamp(vertex->normal[i], -1, 1) * INT16_MAX);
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

static void list_quads(indexing *work, const wbm_mesh_part *part) {
    const wbm_mesh_data *mesh = work->piece->mesh;
    const uint32_t *next = mesh->indices + part->first_index, *end = next + part->index_count;
    for (; next < end; next += 3) {
        if (!faces_up(mesh, next)) continue;
        uint32_t corners[4] = {next[0], next[1], next[2], next[2]};
        if (next + 3 < end && faces_up(mesh, next + 3) && pair_up(next, next + 3, corners)) next += 3;
        quad made = {.slot = part->slot};
        for (int i = 0; i < 4; i++) set_corner(&made, i, work->piece, corners[i]);
        WBM_APPEND(&work->scratch, &work->quads, made);
    }
}

static wbm_xz along_axis(const layout *grid, wbm_xz local) {
    return (wbm_xz){wbm_xz_dot(grid->axis, local), wbm_xz_cross(grid->axis, local)};
}

static void size_grid(indexing *work) {
    const wbm_patch *patch = work->piece->patch;
    layout *grid = &work->grid;
    grid->axis = wbm_xz_unit(patch->ring_count
                                 ? wbm_xz_of(wbm_sub(patch->rings[patch->ring_count - 1].centre, patch->rings->centre))
                                 : (wbm_xz){0});
    work->extents = wbm_arena_alloc(&work->scratch, work->quads.count, sizeof(wbm_area));
    wbm_area whole = wbm_area_of(WBM_NO_BOUNDS);
    wbm_xz sum = {0};
    for (size_t i = 0; i < work->quads.count; i++) {
        const quad *own = &work->quads.items[i];
        wbm_bounds bounds = WBM_NO_BOUNDS;
        for (int k = 0; k < 4; k++)
            bounds = wbm_bounds_with(bounds, wbm_xz_at(along_axis(grid, (wbm_xz){own->x[k], own->z[k]}), 0));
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
static void enter_quads(const indexing *work, uint32_t *starts, uint32_t *entries) {
    const layout *grid = &work->grid;
    for (size_t i = work->quads.count; i-- > 0;) {
        const wbm_area extent = work->extents[i];
        const size_t last_column = cell_along(extent.x1 - grid->corner.x, grid->cells_per_metre.x, grid->columns);
        const size_t first_row = cell_along(extent.z0 - grid->corner.z, grid->cells_per_metre.z, grid->rows);
        const size_t last_row = cell_along(extent.z1 - grid->corner.z, grid->cells_per_metre.z, grid->rows);
        size_t column = cell_along(extent.x0 - grid->corner.x, grid->cells_per_metre.x, grid->columns);
        for (; column <= last_column; column++) {
            for (size_t cell = column * grid->rows + first_row; cell <= column * grid->rows + last_row; cell++) {
                if (entries) {
                    entries[--starts[cell]] = (uint32_t)i;
                } else {
                    starts[cell]++;
                }
            }
        }
    }
}

static void destroy_index(void *index) { wbm_free(((wbm_ground_index *)index)->allocator, index); }

static wbm_status make_index(void *user, wbm_error *error) {
    indexing *work = user;
    const wbm_mesh_data *mesh = work->piece->mesh;
    for (size_t i = 0; i < mesh->part_count; i++) {
        if (mesh->parts[i].kind == WBM_KIND_SURFACE) list_quads(work, &mesh->parts[i]);
    }
    size_grid(work);
    const size_t cells = (size_t)work->grid.columns * work->grid.rows;
    uint32_t *ends = WBM_ARENA_NEW(&work->scratch, uint32_t, cells + 1);
    enter_quads(work, ends, NULL);
    for (size_t i = 0; i < cells; i++) ends[i + 1] += ends[i];

    const size_t head = sizeof *work->index + (cells + 1 + ends[cells]) * sizeof *ends;
    char *block = wbm_alloc(work->scratch.allocator, 1, head + (work->quads.count + 1) * sizeof(quad));
    if (!block) return wbm_fail_memory(error);
    wbm_ground_index *index = work->index = (wbm_ground_index *)block;
    quad *quads = (quad *)(block + head + (0 - ((uintptr_t)block + head)) % sizeof(quad));
    *index = (wbm_ground_index){
        .allocator = work->scratch.allocator, .origin = mesh->origin, .grid = work->grid, .quads = quads};
    wbm_counted_init(&index->counted, destroy_index);
    index->entries = index->starts + cells + 1;
    index->entries_per_cell = ends[cells] / wbm_max((double)cells, 1);
    for (size_t i = 0; i <= cells; i++) index->starts[i] = ends[i];
    for (size_t i = 0; i < work->quads.count; i++) quads[i] = work->quads.items[i];
    enter_quads(work, index->starts, index->starts + cells + 1);
    return WBM_OK;
}

const wbm_ground_index *wbm_ground_index_build(const wbm_bound_piece *piece) {
    indexing work = {piece, {.allocator = piece->context->allocator}};
    wbm_arena_run(&work.scratch, make_index, &work, NULL);
    wbm_arena_free(&work.scratch);
    return work.index ? wbm_publish(&((wbm_bound_piece *)piece)->query_index, work.index) : NULL;
}

/* On a grid of 2^-24 m, taking away one mesh's origin or another's is exact, so neighbouring pieces see one point. */
static double snapped(double coordinate) {
    return fabs(coordinate) < 0x1p27 ? wbm_nearest_whole(coordinate * 0x1p24) * 0x1p-24 : coordinate;
}

typedef struct probing {
    wbm_xz local;
    double ceiling, height; /* From the mesh's origin. */
    wbm_mesh_point *point;
} probing;

/* `half` is 0 for the first triangle, and 1 for the second. Unless `grazing`, the place lies in it. */
__attribute__((always_inline)) static inline void probe_triangle(probing *probe, const quad *own, int half,
                                                                 bool grazing) {
    const int picks[3] = {0, 1 + half, 2 + half};
    wbm_vec3 corners[3], normals[3];
    wbm_vertex_place places[3];
    double weights[3];
    for (int i = 0; i < 3; i++)
        corners[i] = (wbm_vec3){own->x[picks[i]] - probe->local.x, 0, own->z[picks[i]] - probe->local.z};
    if (grazing) {
        if (!wbm_triangle_pierced(corners, true, weights)) return;
    } else {
        wbm_triangle_areas(corners, weights);
        const double whole = weights[0] + weights[1] + weights[2], share = 1 / whole;
        if (whole <= 0) return;
        for (int i = 0; i < 3; i++) weights[i] *= share;
    }
    for (int i = 0; i < 3; i++) {
        corners[i].y = own->y[picks[i]];
        normals[i] = (wbm_vec3){own->normals[picks[i]][0], own->normals[picks[i]][1], own->normals[picks[i]][2]};
        places[i] = own->places[picks[i]];
    }
    const double height = wbm_weighted(corners, weights).y;
    if (height > probe->ceiling || height <= probe->height) return;
    probe->height = height;
    *probe->point = wbm_mesh_point_between(own->slot, normals, places, weights);
}

/* Which of a quad's triangles a place lies in, or -1: the areas of wbm_triangle_areas, for both at once. */
static inline int half_under(const quad *own, wbm_xz local) {
    double x[4], z[4], areas[4];
    for (int i = 0; i < 4; i++) {
        x[i] = own->x[i] - local.x;
        z[i] = own->z[i] - local.z;
    }
    for (int i = 0; i < 4; i++) areas[i] = z[i] * x[(i + 1) % 4] - x[i] * z[(i + 1) % 4];
    const double diagonal = z[2] * x[0] - x[2] * z[0];
    const double first = wbm_min(wbm_min(areas[0], areas[1]), diagonal),
                 second = wbm_min(wbm_min(areas[2], areas[3]), -diagonal);
    return wbm_max(first, second) >= 0 ? first < 0 : -1;
}

double wbm_ground_index_find(const wbm_ground_index *index, wbm_xz place, double ceiling, wbm_mesh_point *point) {
    const layout *grid = &index->grid;
    const wbm_xz local = {snapped(place.x) - index->origin.x, snapped(place.z) - index->origin.z};
    const wbm_xz within = wbm_xz_sub(along_axis(grid, local), grid->corner);
    const double column = within.x * grid->cells_per_metre.x, row = within.z * grid->cells_per_metre.z;
    if (column < 0 || column >= grid->columns || row < 0 || row >= grid->rows) return -INFINITY;
    const size_t cell = (size_t)(uint32_t)column * grid->rows + (uint32_t)row;
    /* Runs are much alike, so the cell's own can be fetched while its start is. */
    const uint32_t *guess = index->entries + (size_t)((double)cell * index->entries_per_cell);
    for (int line = -1; line <= 1; line++) __builtin_prefetch(guess + line * ENTRIES_PER_LINE);
    const uint32_t *first = index->entries + index->starts[cell], *end = index->entries + index->starts[cell + 1];
    for (const uint32_t *entry = first; entry < end; entry++) {
        __builtin_prefetch(&index->quads[*entry]);
        __builtin_prefetch(&index->quads[*entry].slot);
    }
    probing probe = {local, ceiling - index->origin.y, -INFINITY, point};
    for (const uint32_t *entry = first; entry < end; entry++) {
        const quad *own = &index->quads[*entry];
        const int half = half_under(own, local);
        if (half >= 0) probe_triangle(&probe, own, half, false);
    }
    const bool is_missed = probe.height == -INFINITY;
    for (const uint32_t *entry = first; is_missed && entry < end; entry++) {
        for (int half = 0; half < 2; half++) probe_triangle(&probe, &index->quads[*entry], half, true);
    }
    return index->origin.y + probe.height;
}
