/* Stitches each tile to its neighbours.
 *
 * A tile is simplified alone, and may add vertices to the straightened seams round it. It then takes those that its
 * neighbours and its other levels have added, by splitting the triangles there, which moves nothing. So every level has
 * the same vertices on a seam as every level beyond it. A tile's mesh is thus a function of the nine tiles round it,
 * and of nothing that an export chooses, which is why separate files and processes agree. */
#include "io/gltf/write/ground/simplifier.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/maths/vector.h"

/* No tile lies wholly beyond this. */
#define WORLD_REACH (1.5 * WBM_MAX_COORDINATE)
enum { RIM_VERTICES = 4 * WBM_TILE_CELLS, ROWS = 3, INSIDE = -1 };

typedef struct rim_vertex {
    float height;
    bool is_used;    /* By any level. */
    wbm_vec3 normal; /* The sum of those of the finest triangles that touch it, each as long as twice its area. */
} rim_vertex;

struct wbm_simplified_tile {
    wbm_tile_place place;
    rim_vertex rim[RIM_VERTICES];
    size_t ends[WBM_MAX_EXPORT_LEVELS + 1]; /* Of each level's triangles. */
    wbm_tin_triangle triangles[];
};

typedef struct tile_job {
    const wbm_ground_simplifier *simplifier;
    const wbm_tile_data *tile;
    wbm_arena arena;
    wbm_simplified_tile *made;
} tile_job;

static const wbm_allocator *allocator_of(const wbm_ground_simplifier *simplifier) {
    return wbm_context_allocator(wbm_snapshot_context(simplifier->snapshot));
}

/* INSIDE for a vertex that is on no edge. */
static int rim_index(int vertex) {
    const int a = vertex % WBM_TILE_SIDE, b = vertex / WBM_TILE_SIDE;
    if (b == 0 || a == WBM_TILE_CELLS) return a + b;
    return a == 0 || b == WBM_TILE_CELLS ? RIM_VERTICES - a - b : INSIDE;
}

/* From one vertex to the next along an edge that lies on the rim, or 0 for any other edge. */
static int step_on_rim(int from, int to) {
    const int a = from % WBM_TILE_SIDE, b = from / WBM_TILE_SIDE, way = to > from ? 1 : -1;
    if (b == to / WBM_TILE_SIDE && b % WBM_TILE_CELLS == 0) return way;
    return a == to % WBM_TILE_SIDE && a % WBM_TILE_CELLS == 0 ? way * WBM_TILE_SIDE : 0;
}

static wbm_vec3 face_normal(const float *heights, double spacing, const wbm_tin_triangle *triangle) {
    wbm_vec3 points[3];
    for (int k = 0; k < 3; k++) {
        const int a = triangle->corners[k] % WBM_TILE_SIDE, b = triangle->corners[k] / WBM_TILE_SIDE;
        points[k] = (wbm_vec3){a * spacing, heights[triangle->corners[k]], b * spacing};
    }
    return wbm_cross(wbm_sub(points[1], points[0]), wbm_sub(points[2], points[0]));
}

static void note_on_rim(rim_vertex *rim, const wbm_tin_triangle *triangle, wbm_vec3 normal) {
    for (int k = 0; k < 3; k++) {
        const int from = triangle->corners[k], to = triangle->corners[(k + 1) % 3], step = step_on_rim(from, to);
        if (rim_index(from) == INSIDE) continue;
        rim[rim_index(from)].is_used = true;
        for (int vertex = from; vertex != to; vertex = step ? vertex + step : to)
            rim[rim_index(vertex)].normal = wbm_add(rim[rim_index(vertex)].normal, normal);
    }
}

static wbm_status simplify_alone(void *user, wbm_error *error) {
    tile_job *job = user;
    const wbm_ground_simplifier *simplifier = job->simplifier;
    wbm_leeway *leeway = wbm_arena_alloc(&job->arena, 1, sizeof *leeway);
    WBM_TRY(wbm_find_leeway(simplifier->snapshot, job->tile, leeway, error));
    wbm_tin_input *input = wbm_arena_alloc(&job->arena, 1, sizeof *input);
    input->tile = job->tile;
    input->leeway = leeway;
    wbm_simplify_seams(input, simplifier->seam_tolerance);
    wbm_tin tins[WBM_MAX_EXPORT_LEVELS + 1];
    size_t count = 0;
    for (size_t level = 0; level < simplifier->level_count; level++) {
        tins[level] = wbm_make_tin(&job->arena, input, simplifier->levels[level]);
        count += tins[level].count;
    }

    wbm_simplified_tile *made = job->made =
        wbm_alloc_zeroed(job->arena.allocator, 1, sizeof *made + count * sizeof *made->triangles);
    if (!made) return wbm_fail_memory(error);
    made->place = job->tile->place;
    for (int vertex = 0; vertex < WBM_TILE_VERTICES; vertex++) {
        if (rim_index(vertex) != INSIDE) made->rim[rim_index(vertex)].height = input->heights[vertex];
    }
    for (size_t level = 0, end = 0; level < simplifier->level_count; made->ends[level++] = end) {
        for (size_t i = 0; i < tins[level].count; i++) {
            const wbm_tin_triangle *triangle = &tins[level].items[i];
            made->triangles[end++] = *triangle;
            note_on_rim(made->rim, triangle,
                        level ? (wbm_vec3){0} : face_normal(input->heights, job->tile->spacing, triangle));
        }
    }
    return WBM_OK;
}

static size_t wrapped(int32_t index, size_t count) {
    return (size_t)((index % (int64_t)count + (int64_t)count) % (int64_t)count);
}

/* Lends it until a tile in a later row takes its place. */
static wbm_status obtain(wbm_ground_simplifier *simplifier, wbm_tile_place place, const wbm_simplified_tile **found,
                         wbm_error *error) {
    const size_t columns = simplifier->columns + 2;
    wbm_simplified_tile **slot = &simplifier->window[wrapped(place.j, ROWS) * columns + wrapped(place.i, columns)];
    if (!*slot || (*slot)->place.i != place.i || (*slot)->place.j != place.j) {
        wbm_registry *registry = wbm_context_registry(wbm_snapshot_context(simplifier->snapshot));
        wbm_tile tile;
        WBM_TRY(wbm_snapshot_tile(simplifier->snapshot, place, &tile, error));
        tile_job job = {simplifier, wbm_tile_get(registry, tile), {allocator_of(simplifier)}};
        const wbm_status status = wbm_arena_run(&job.arena, simplify_alone, &job, error);
        wbm_arena_free(&job.arena);
        wbm_resource_release(registry, tile.id);
        WBM_TRY(status);
        wbm_free(job.arena.allocator, *slot);
        *slot = job.made;
    }
    *found = *slot;
    return WBM_OK;
}

/* Adds what a tile that lies {east, south} tiles away has on the vertices that the two share. */
static void take_shared(rim_vertex *rim, const wbm_simplified_tile *other, int east, int south) {
    for (int b = south > 0 ? WBM_TILE_CELLS : 0; b <= (south < 0 ? 0 : WBM_TILE_CELLS); b++) {
        for (int a = east > 0 ? WBM_TILE_CELLS : 0; a <= (east < 0 ? 0 : WBM_TILE_CELLS); a++) {
            const int vertex = b * WBM_TILE_SIDE + a;
            if (rim_index(vertex) == INSIDE) continue;
            rim_vertex *own = &rim[rim_index(vertex)];
            const rim_vertex *same = &other->rim[rim_index(vertex - (south * WBM_TILE_SIDE + east) * WBM_TILE_CELLS)];
            WBM_ASSERT(own->height == same->height);
            own->is_used |= same->is_used;
            own->normal = wbm_add(own->normal, same->normal);
        }
    }
}

static void add_split(wbm_arena *arena, wbm_ground_mesh *mesh, const rim_vertex *rim, const int corners[3]) {
    for (int k = 0; k < 3; k++) {
        const int from = corners[k], to = corners[(k + 1) % 3], apex = corners[(k + 2) % 3];
        const int step = step_on_rim(from, to);
        for (int vertex = from + step; step && vertex != to; vertex += step) {
            if (!rim[rim_index(vertex)].is_used) continue;
            add_split(arena, mesh, rim, (int[]){from, vertex, apex});
            add_split(arena, mesh, rim, (int[]){vertex, to, apex});
            return;
        }
    }
    for (int k = 0; k < 3; k++) WBM_APPEND(arena, &mesh->indices, (uint32_t)corners[k]);
}

/* A sample's own normal would be smeared over a large triangle, so the normals come from the triangles. */
static wbm_ground_mesh stitch(wbm_arena *arena, const wbm_tile_data *tile, const rim_vertex *rim,
                              const wbm_tin_triangle *first, const wbm_tin_triangle *end) {
    wbm_ground_mesh mesh = wbm_ground_vertices(arena, tile);
    float *heights = wbm_arena_copy(arena, tile->heights, WBM_TILE_VERTICES, sizeof *heights);
    wbm_vec3 *normals = WBM_ARENA_NEW(arena, wbm_vec3, WBM_TILE_VERTICES);
    for (int vertex = 0; vertex < WBM_TILE_VERTICES; vertex++) {
        if (rim_index(vertex) != INSIDE) heights[vertex] = rim[rim_index(vertex)].height;
    }
    for (const wbm_tin_triangle *triangle = first; triangle < end; triangle++) {
        const uint16_t *corners = triangle->corners;
        const wbm_vec3 normal = face_normal(heights, tile->spacing, triangle);
        for (int k = 0; k < 3; k++) normals[corners[k]] = wbm_add(normals[corners[k]], normal);
        add_split(arena, &mesh, rim, (int[]){corners[0], corners[1], corners[2]});
    }
    for (int vertex = 0; vertex < WBM_TILE_VERTICES; vertex++) {
        const wbm_vec3 sum = rim_index(vertex) == INSIDE ? normals[vertex] : rim[rim_index(vertex)].normal;
        mesh.vertices.items[vertex].position[1] = heights[vertex];
        wbm_to_floats(wbm_unit_or(sum, WBM_UP), mesh.vertices.items[vertex].normal);
    }
    return mesh;
}

static wbm_area whole_world(void) { return wbm_area_around((wbm_xz){0}, WORLD_REACH); }

wbm_status wbm_simplify_ground(wbm_ground_simplifier *simplifier, wbm_arena *arena, const wbm_tile_data *tile,
                               wbm_ground_mesh *meshes, wbm_error *error) {
    if (!simplifier->window)
        simplifier->window = wbm_alloc_zeroed(arena->allocator, ROWS * (simplifier->columns + 2), sizeof(void *));
    if (!simplifier->window) return wbm_fail_memory(error);
    const wbm_simplified_tile *own = NULL, *other = NULL;
    WBM_TRY(obtain(simplifier, tile->place, &own, error));
    rim_vertex *rim = WBM_ARENA_NEW(arena, rim_vertex, RIM_VERTICES);
    for (size_t i = 0; i < RIM_VERTICES; i++) rim[i].height = own->rim[i].height;
    /* Every tile sums a vertex's normals in this order. */
    const double width = WBM_TILE_CELLS * tile->spacing;
    for (int k = 0; k < ROWS * ROWS; k++) {
        const int east = k % ROWS - 1, south = k / ROWS - 1;
        const wbm_tile_place place = {tile->place.level, tile->place.i + east, tile->place.j + south};
        const wbm_xz middle = {(place.i + 0.5) * width, (place.j + 0.5) * width};
        if (!wbm_areas_touch(wbm_area_around(middle, width / 2), whole_world())) continue;
        WBM_TRY(obtain(simplifier, place, &other, error));
        take_shared(rim, other, east, south);
    }
    for (size_t level = 0; level < simplifier->level_count; level++) {
        meshes[level] = stitch(arena, tile, rim, own->triangles + (level ? own->ends[level - 1] : 0),
                               own->triangles + own->ends[level]);
    }
    return WBM_OK;
}

void wbm_ground_simplifier_free(wbm_ground_simplifier *simplifier) {
    if (!simplifier->window) return;
    for (size_t i = 0; i < ROWS * (simplifier->columns + 2); i++)
        wbm_free(allocator_of(simplifier), simplifier->window[i]);
    wbm_free(allocator_of(simplifier), (void *)simplifier->window);
}

wbm_area wbm_simplified_reach(wbm_area area, double spacing) {
    const double width = WBM_TILE_CELLS * spacing;
    const wbm_grid_range tiles = wbm_grid_range_of(area, width);
    const wbm_area own = {(double)tiles.i0 * width, (double)tiles.j0 * width, (double)tiles.i1 * width,
                          (double)tiles.j1 * width};
    return wbm_area_overlap(wbm_area_grown(own, width), whole_world());
}
