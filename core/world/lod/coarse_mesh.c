/* Merges meshes, welds their vertices by position, and simplifies the whole.
 *
 * Pieces that meet share their vertices to the bit. So welding closes the seams within the merged mesh, and finding its
 * points among the neighbours' vertices gives the seams that must stay: then it meets them at any level of theirs.
 *
 * Heights have a tighter bound than the plan, or a road would sink into the terrain. Paint is simplified on its own,
 * since it would lose its width at the ground's tolerance, and is then lifted by what the two may have moved. */
#include "world/lod/coarse_mesh.h"

#include "base/assert.h"
#include "base/hash.h"
#include "geometry/simplify.h"

/* Metres. */
typedef struct tolerance {
    double across, up;
} tolerance;

/* By level, from 1. A level is seen from 1.125 times its cell's width at the nearest, where the terrain keeps 0.16,
 * 0.24 and 0.4 m under a road. The ground's stop at 1 m, so that no path loses its width. At level 3 lines vanish. */
static const struct {
    tolerance ground, paint;
} tolerances[WBM_COARSEST_MESH_LEVEL] = {
    {{0.5, 0.2}, {0.02, 0.05}},
    {{0.9, 0.3}, {0.04, 0.1}},
    {{1.0, 0.4}, {0.3, 0.2}},
};

/* Numbers the distinct positions, by open addressing. */
typedef struct welder {
    WBM_ARRAY(wbm_vec3) points; /* From the origin. */
    uint32_t *table;            /* Counting from 1. */
    size_t mask;
} welder;

typedef struct merger {
    wbm_arena *arena;
    wbm_coarse_mesh made;
    WBM_ARRAY(wbm_mesh_part) parts; /* One for each way in which triangles are drawn. */
    WBM_ARRAY(wbm_vertex) vertices;
    WBM_ARRAY(wbm_simple_triangle) triangles; /* Their wedges are in `vertices`, and their groups in `parts`. */
} merger;

/* What one simplification works on. */
typedef struct sheet {
    welder welded;
    WBM_ARRAY(const wbm_vertex *) wedges;
    WBM_ARRAY(wbm_simple_triangle) triangles;
} sheet;

static uint32_t *place_of(const welder *welded, wbm_vec3 point) {
    const wbm_vec3 steps = wbm_scale(point, WBM_GRID_STEPS_PER_METRE);
    const uint64_t key =
        (uint64_t)(int64_t)steps.x ^ (uint64_t)(int64_t)steps.y << 21 ^ (uint64_t)(int64_t)steps.z << 42;
    size_t at = (size_t)wbm_mix(key) & welded->mask;
    while (welded->table[at] && !wbm_vec3_equal(welded->points.items[welded->table[at] - 1], point))
        at = (at + 1) & welded->mask;
    return &welded->table[at];
}

static wbm_vec3 position_in(const merger *work, const wbm_mesh_data *mesh, size_t vertex) {
    return wbm_add(wbm_sub(mesh->origin, work->made.desc.origin), wbm_from_floats(mesh->vertices[vertex].position));
}

static uint32_t slot_of(merger *work, wbm_material material) {
    uint32_t slot = 0;
    while (slot < work->made.materials.count && work->made.materials.items[slot].id != material.id) slot++;
    if (slot == work->made.materials.count) WBM_APPEND(work->arena, &work->made.materials, material);
    return slot;
}

static int compare_parts(const void *first, const void *second) {
    const wbm_mesh_part *a = first, *b = second;
    if (a->kind != b->kind) return WBM_COMPARE(a->kind, b->kind);
    if (a->layer != b->layer) return WBM_COMPARE(a->layer, b->layer);
    return a->slot != b->slot ? WBM_COMPARE(a->slot, b->slot) : WBM_COMPARE(a->blend_slot, b->blend_slot);
}

static uint32_t group_of(merger *work, const wbm_piece *piece, const wbm_mesh_part *part) {
    const uint32_t slot = slot_of(work, piece->materials[part->slot]);
    const wbm_mesh_part wanted = {0,          0,          slot, slot_of(work, piece->materials[part->blend_slot]),
                                  part->kind, part->layer};
    uint32_t group = 0;
    while (group < work->parts.count && compare_parts(&work->parts.items[group], &wanted)) group++;
    if (group == work->parts.count) WBM_APPEND(work->arena, &work->parts, wanted);
    return group;
}

static void add_piece(merger *work, sheet *whole, const wbm_bound_piece *piece, bool is_paint) {
    const wbm_mesh_data *mesh = piece->mesh;
    const uint32_t first_wedge = (uint32_t)whole->wedges.count;
    for (size_t i = 0; i < mesh->vertex_count; i++) WBM_APPEND(work->arena, &whole->wedges, &mesh->vertices[i]);
    uint32_t *points = WBM_ARENA_NEW(work->arena, uint32_t, mesh->vertex_count); /* Counting from 1. */
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (!part->index_count || (part->kind == WBM_MESH_MARKING) != is_paint) continue;
        wbm_simple_triangle triangle = {.group = group_of(work, &piece->piece, part)};
        for (uint32_t i = 0; i < part->index_count; i++) {
            const uint32_t vertex = mesh->indices[part->first_index + i];
            if (!points[vertex]) {
                const wbm_vec3 position = position_in(work, mesh, vertex);
                uint32_t *place = place_of(&whole->welded, position);
                if (!*place) {
                    WBM_APPEND(work->arena, &whole->welded.points, position);
                    *place = (uint32_t)whole->welded.points.count;
                }
                points[vertex] = *place;
            }
            triangle.points[i % 3] = points[vertex] - 1;
            triangle.wedges[i % 3] = first_wedge + vertex;
            if (i % 3 == 2) WBM_APPEND(work->arena, &whole->triangles, triangle);
        }
    }
}

static sheet weld(merger *work, wbm_piece_list pieces, bool is_paint) {
    size_t vertices = 0, size = 1;
    for (size_t i = 0; i < pieces.count; i++)
        vertices += pieces.items[i]->mesh ? pieces.items[i]->mesh->vertex_count : 0;
    while (size <= vertices + vertices / 2) size *= 2;
    sheet whole = {.welded = {.table = WBM_ARENA_NEW(work->arena, uint32_t, size), .mask = size - 1}};
    whole.welded.points.items = wbm_arena_alloc(work->arena, vertices, sizeof *whole.welded.points.items);
    whole.wedges.items = wbm_arena_alloc(work->arena, vertices, sizeof *whole.wedges.items);
    whole.welded.points.capacity = whole.wedges.capacity = vertices;
    for (size_t i = 0; i < pieces.count; i++) {
        if (pieces.items[i]->mesh) add_piece(work, &whole, pieces.items[i], is_paint);
    }
    return whole;
}

static const bool *find_seams(merger *work, const welder *welded, wbm_piece_list neighbours) {
    bool *locked = WBM_ARENA_NEW(work->arena, bool, welded->points.count);
    for (size_t i = 0; i < neighbours.count; i++) {
        const wbm_mesh_data *mesh = neighbours.items[i]->mesh;
        for (size_t k = 0; mesh && k < mesh->vertex_count; k++) {
            const uint32_t point = *place_of(welded, position_in(work, mesh, k));
            if (point) locked[point - 1] = true;
        }
    }
    return locked;
}

/* A wedge gives one vertex for each point that it has ended up at, which is nearly always one. */
static void keep_triangles(merger *work, const sheet *whole, double lift) {
    struct {
        uint32_t point, vertex; /* Counting from 1. */
    } *latest = wbm_arena_zeroed(work->arena, whole->wedges.count, sizeof *latest);
    for (size_t i = 0; i < whole->triangles.count; i++) {
        wbm_simple_triangle triangle = whole->triangles.items[i];
        for (int k = 0; k < 3; k++) {
            const uint32_t wedge = triangle.wedges[k], point = triangle.points[k];
            if (latest[wedge].point != point + 1) {
                wbm_vertex vertex = *whole->wedges.items[wedge];
                wbm_to_floats(wbm_snapped(wbm_along(whole->welded.points.items[point], WBM_UP, lift)), vertex.position);
                WBM_APPEND(work->arena, &work->vertices, vertex);
                latest[wedge].point = point + 1;
                latest[wedge].vertex = (uint32_t)work->vertices.count;
            }
            triangle.wedges[k] = latest[wedge].vertex - 1;
        }
        WBM_APPEND(work->arena, &work->triangles, triangle);
    }
}

static void simplify(merger *work, sheet whole, wbm_piece_list neighbours, tolerance within, double lift) {
    if (!whole.triangles.items) return;
    const size_t count = whole.welded.points.count;
    wbm_vec3 *stretched = wbm_arena_copy(work->arena, whole.welded.points.items, count, sizeof *stretched);
    for (size_t i = 0; i < count; i++) stretched[i].y *= within.across / within.up;
    const wbm_simplification mesh = {
        stretched,    find_seams(work, &whole.welded, neighbours), count, whole.triangles.items, whole.triangles.count,
        within.across};
    whole.triangles.count = wbm_simplify(work->arena, &mesh);
    keep_triangles(work, &whole, lift);
}

/* A counting sort of the triangles by their parts. Those go in order, so that later paint still covers earlier. */
static void list_parts(merger *work) {
    wbm_mesh_part *groups = work->parts.items;
    uint32_t *indices = wbm_arena_alloc(work->arena, 3 * work->triangles.count, sizeof *indices), end = 0;
    for (size_t i = 0; i < work->triangles.count; i++) groups[work->triangles.items[i].group].index_count += 3;
    for (size_t i = 0; i < work->parts.count; i++) groups[i].first_index = end += groups[i].index_count;
    for (size_t i = work->triangles.count; i-- > 0;) {
        const wbm_simple_triangle *triangle = &work->triangles.items[i];
        memcpy(&indices[groups[triangle->group].first_index -= 3], triangle->wedges, sizeof triangle->wedges);
    }
    wbm_mesh_desc *desc = &work->made.desc;
    for (size_t i = 0; i < work->parts.count; i++) {
        if (groups[i].index_count) groups[desc->part_count++] = groups[i];
    }
    wbm_sort(groups, desc->part_count, sizeof *groups, compare_parts);
    *desc = (wbm_mesh_desc){"coarse roads", desc->origin,    work->vertices.items, work->vertices.count, indices, end,
                            groups,         desc->part_count};
}

wbm_coarse_mesh wbm_coarsen_meshes(wbm_arena *arena, wbm_piece_list pieces, wbm_piece_list neighbours, int level) {
    WBM_ASSERT(level >= 1 && level <= WBM_COARSEST_MESH_LEVEL);
    merger work = {arena};
    for (size_t i = 0; i < pieces.count; i++) {
        if (pieces.items[i]->mesh) work.made.desc.origin = pieces.items[i]->mesh->origin;
    }
    const tolerance ground = tolerances[level - 1].ground, paint = tolerances[level - 1].paint;
    simplify(&work, weld(&work, pieces, false), neighbours, ground, 0);
    simplify(&work, weld(&work, pieces, true), (wbm_piece_list){0}, paint, ground.up + paint.up);
    list_parts(&work);
    work.made.sag = ground.up;
    return work.made;
}
