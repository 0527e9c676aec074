#include "world/ground_index.h"

#include "registry/context.h"

#include <string.h>

/* A cell's sides, as a share of the mean triangle's extent. */
#define CELL_SHARE 0.5
#define MOST_CELLS_PER_TRIANGLE 6.0
/* Metres by which a triangle's cells reach past it: the rim's tolerance, and room for rounding. */
#define MARGIN (2 * WBM_RIM_TOLERANCE)

/* It repeats what the mesh has, so that testing it reads one line of the cache. */
typedef struct ground_triangle {
    float x[3], z[3];
    uint32_t corners[3], part;
} ground_triangle;

/* The grid lies along the road, where its triangles are long, and is finer across it. */
struct wbm_ground_index {
    wbm_counted counted;
    const wbm_allocator *allocator;
    wbm_vec3 origin;
    const wbm_vertex *vertices;
    const wbm_mesh_part *parts;
    wbm_xz axis, corner, cells_per_metre;
    uint32_t columns, rows;
    uint32_t *starts; /* Of each cell's run of `entries`, and one more. */
    uint32_t *entries;
    ground_triangle *triangles;
    size_t triangle_count;
};

typedef struct cell_range {
    uint32_t column[2], row[2];
} cell_range;

static wbm_xz along_axis(const wbm_ground_index *index, wbm_xz local) {
    return (wbm_xz){wbm_xz_dot(index->axis, local), wbm_xz_cross(index->axis, local)};
}

static wbm_area extent_of(const wbm_ground_index *index, const ground_triangle *triangle) {
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (int i = 0; i < 3; i++)
        bounds = wbm_bounds_with(bounds, wbm_xz_at(along_axis(index, (wbm_xz){triangle->x[i], triangle->z[i]}), 0));
    return wbm_area_grown(wbm_area_of(bounds), MARGIN);
}

static cell_range cells_of(const wbm_ground_index *index, const ground_triangle *triangle) {
    const wbm_area extent = extent_of(index, triangle);
    cell_range range;
    for (int end = 0; end < 2; end++) {
        const double column = ((end ? extent.x1 : extent.x0) - index->corner.x) * index->cells_per_metre.x;
        const double row = ((end ? extent.z1 : extent.z0) - index->corner.z) * index->cells_per_metre.z;
        range.column[end] = (uint32_t)wbm_min(column, index->columns - 1);
        range.row[end] = (uint32_t)wbm_min(row, index->rows - 1);
    }
    return range;
}

static void corners_from(const ground_triangle *triangle, wbm_xz local, wbm_vec3 corners[3]) {
    for (int i = 0; i < 3; i++) corners[i] = (wbm_vec3){triangle->x[i] - local.x, 0, triangle->z[i] - local.z};
}

/* Counts the ground's triangles that can be seen from above, and lists them unless `list` is NULL. */
static size_t list_triangles(const wbm_mesh_data *mesh, ground_triangle *list) {
    size_t count = 0;
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        if (mesh->parts[part].kind != WBM_KIND_SURFACE) continue;
        const uint32_t *indices = mesh->indices + mesh->parts[part].first_index;
        for (uint32_t first = 0; first < mesh->parts[part].index_count; first += 3) {
            ground_triangle triangle = {.part = part};
            for (uint32_t i = 0; i < 3; i++) {
                triangle.corners[i] = indices[first + i];
                triangle.x[i] = mesh->vertices[indices[first + i]].position[0];
                triangle.z[i] = mesh->vertices[indices[first + i]].position[2];
            }
            wbm_vec3 corners[3];
            double areas[3];
            corners_from(&triangle, (wbm_xz){triangle.x[0], triangle.z[0]}, corners);
            wbm_triangle_areas(corners, areas);
            if (areas[0] <= 0) continue;
            if (list) list[count] = triangle;
            count++;
        }
    }
    return count;
}

static void size_grid(wbm_ground_index *index) {
    if (!index->triangle_count) return;
    wbm_bounds whole = WBM_NO_BOUNDS;
    wbm_xz sum = {0};
    for (size_t i = 0; i < index->triangle_count; i++) {
        const wbm_area extent = extent_of(index, &index->triangles[i]);
        whole = wbm_bounds_join(whole, (wbm_bounds){{extent.x0, 0, extent.z0}, {extent.x1, 0, extent.z1}});
        sum = wbm_xz_add(sum, (wbm_xz){extent.x1 - extent.x0, extent.z1 - extent.z0});
    }
    const double count = (double)index->triangle_count;
    const wbm_xz size = wbm_xz_of(wbm_sub(whole.high, whole.low));
    const double columns = size.x * count / (CELL_SHARE * sum.x), rows = size.z * count / (CELL_SHARE * sum.z);
    const double thinning = wbm_min(1, sqrt(MOST_CELLS_PER_TRIANGLE * count / (columns * rows)));
    index->columns = (uint32_t)ceil(columns * thinning);
    index->rows = (uint32_t)ceil(rows * thinning);
    index->corner = wbm_xz_of(whole.low);
    index->cells_per_metre = (wbm_xz){index->columns / size.x, index->rows / size.z};
}

/* Without `entries` it counts each cell's triangles; with them it fills each run backwards from its end. */
static void enter_triangles(const wbm_ground_index *index) {
    for (size_t i = index->triangle_count; i-- > 0;) {
        const cell_range range = cells_of(index, &index->triangles[i]);
        for (size_t column = range.column[0]; column <= range.column[1]; column++) {
            for (size_t row = range.row[0]; row <= range.row[1]; row++) {
                uint32_t *start = &index->starts[column * index->rows + row];
                if (index->entries) {
                    index->entries[--*start] = (uint32_t)i;
                } else {
                    ++*start;
                }
            }
        }
    }
}

static bool fill_index(wbm_ground_index *index, const wbm_mesh_data *mesh) {
    index->triangles = wbm_alloc(index->allocator, list_triangles(mesh, NULL), sizeof *index->triangles);
    if (!index->triangles) return false;
    index->triangle_count = list_triangles(mesh, index->triangles);
    size_grid(index);
    const size_t cells = (size_t)index->columns * index->rows;
    index->starts = wbm_alloc_zeroed(index->allocator, cells + 1, sizeof *index->starts);
    if (!index->starts) return false;
    enter_triangles(index);
    for (size_t i = 0; i < cells; i++) index->starts[i + 1] += index->starts[i];
    index->entries = wbm_alloc(index->allocator, index->starts[cells], sizeof *index->entries);
    if (index->entries) enter_triangles(index);
    return index->entries != NULL;
}

static void destroy_index(void *object) {
    wbm_ground_index *index = object;
    wbm_free(index->allocator, index->triangles);
    wbm_free(index->allocator, index->starts);
    wbm_free(index->allocator, index->entries);
    wbm_free(index->allocator, index);
}

const wbm_ground_index *wbm_ground_index_build(const wbm_bound_piece *piece) {
    wbm_ground_index *index = WBM_NEW(piece->context->allocator, wbm_ground_index);
    if (!index) return NULL;
    wbm_counted_init(&index->counted, destroy_index);
    index->allocator = piece->context->allocator;
    index->origin = piece->mesh->origin;
    index->vertices = piece->mesh->vertices;
    index->parts = piece->mesh->parts;
    const wbm_ring *rings = piece->patch->rings;
    const size_t ring_count = piece->patch->ring_count;
    index->axis =
        wbm_xz_unit(ring_count ? wbm_xz_of(wbm_sub(rings[ring_count - 1].centre, rings->centre)) : (wbm_xz){0});
    if (fill_index(index, piece->mesh)) return wbm_publish(&((wbm_bound_piece *)piece)->query_index, index);
    wbm_drop(index);
    return NULL;
}

/* On a grid of 2^-24 m, taking away one mesh's origin or another's is exact, so neighbouring pieces see one point. */
static double snapped(double coordinate) {
    return fabs(coordinate) < 0x1p27 ? wbm_nearest_whole(coordinate * 0x1p24) * 0x1p-24 : coordinate;
}

static bool covers(const wbm_vec3 corners[3], double weights[3]) {
    wbm_triangle_areas(corners, weights);
    if (wbm_min(wbm_min(weights[0], weights[1]), weights[2]) < 0) return false;
    const double whole = weights[0] + weights[1] + weights[2], share = 1 / whole;
    for (int i = 0; i < 3; i++) weights[i] *= share;
    return whole > 0;
}

static inline double topmost_in_cell(const wbm_ground_index *index, size_t cell, wbm_xz local, double ceiling,
                                     bool grazing, wbm_mesh_point *point) {
    double topmost = -INFINITY;
    for (uint32_t entry = index->starts[cell]; entry < index->starts[cell + 1]; entry++) {
        const ground_triangle *triangle = &index->triangles[index->entries[entry]];
        wbm_vec3 corners[3];
        double weights[3];
        corners_from(triangle, local, corners);
        if (!(grazing ? wbm_triangle_pierced(corners, true, weights) : covers(corners, weights))) continue;
        for (int i = 0; i < 3; i++) corners[i].y = index->vertices[triangle->corners[i]].position[1];
        const double height = index->origin.y + wbm_weighted(corners, weights).y;
        if (height > ceiling || height <= topmost) continue;
        topmost = height;
        point->part = &index->parts[triangle->part];
        memcpy(point->corners, triangle->corners, sizeof point->corners);
        memcpy(point->weights, weights, sizeof point->weights);
    }
    return topmost;
}

double wbm_ground_index_find(const wbm_ground_index *index, wbm_xz place, double ceiling, wbm_mesh_point *point) {
    const wbm_xz local = {snapped(place.x) - index->origin.x, snapped(place.z) - index->origin.z};
    const wbm_xz within = wbm_xz_sub(along_axis(index, local), index->corner);
    const double column = within.x * index->cells_per_metre.x, row = within.z * index->cells_per_metre.z;
    if (column < 0 || column >= index->columns || row < 0 || row >= index->rows) return -INFINITY;
    const size_t cell = (size_t)(uint32_t)column * index->rows + (uint32_t)row;
    const double height = topmost_in_cell(index, cell, local, ceiling, false, point);
    return height > -INFINITY ? height : topmost_in_cell(index, cell, local, ceiling, true, point);
}
