/* Uploading a mesh. Each vertex carries its part's slots, so that parts of many materials make one draw. */
#include "render/gpu/cache.h"

#include "base/arena.h"
#include "base/maths/short_vectors.h"
#include "base/maths/vector.h"

/* A face that looks down by more than the sine of this angle shelters what is under it. */
#define ROOF_SLANT 0.5
/* An edge that is longer than so many of a line's widths does not cross it. */
#define MOST_SKEW 2.0
/* Indices. A worker wrote the mesh, so none of it is in this thread's cache. */
enum { LOOK_AHEAD = 48 };

typedef struct packing {
    wbm_arena arena;
    const wbm_mesh_data *mesh;
    wbm_gpu_mesh *cached;
    WBM_ARRAY(wbm_gpu_vertex) vertices;
    WBM_ARRAY(uint32_t) indices;
    uint32_t *packed_as; /* For each vertex of the mesh, its latest copy counting from 1. */
} packing;

static inline uint32_t pack_axis(float part) {
    const float low = part > -1 ? part : -1, within = low < 1 ? low : 1;
    /* Positive, so that the cast rounds down. */
    return ((uint32_t)(int32_t)(within * 511 + 512.5f) - 512) & 1023;
}

static inline uint32_t pack_direction(const float v[3], float sign) {
    return (sign < 0 ? 3u << 30 : 1u << 30) | pack_axis(v[0]) | pack_axis(v[1]) << 10 | pack_axis(v[2]) << 20;
}

static wbm_gpu_vertex pack_vertex(const wbm_vertex *vertex, const wbm_mesh_part *part) {
    const double blend = part->kind == WBM_MESH_MARKING ? 0 : wbm_clamp(vertex->blend, 0, 1);
    return (wbm_gpu_vertex){.position = {vertex->position[0], vertex->position[1], vertex->position[2]},
                            .normal = pack_direction(vertex->normal, 1),
                            .tangent = pack_direction(vertex->tangent, vertex->tangent[3]),
                            .uv = {vertex->uv[0], vertex->uv[1]},
                            .slot = (uint16_t)part->slot,
                            .blend_slot = (uint16_t)part->blend_slot,
                            .amount = (uint16_t)(blend * UINT16_MAX),
                            .kind = (uint16_t)part->kind};
}

static void widen_from(wbm_gpu_vertex *vertex, wbm_vec3 outward, double width) {
    const uint16_t half_width = (uint16_t)wbm_min(width * 500, UINT16_MAX);
    if (vertex->amount >= half_width) return;
    float direction[3];
    wbm_to_floats(wbm_unit_or(outward, (wbm_vec3){0}), direction);
    vertex->amount = half_width;
    vertex->tangent = pack_direction(direction, 1);
}

/* The shader widens paint that would be thinner than a pixel. In a strip, the edge of a triangle that crosses the line
 * is its shortest, except where stations crowd: so a vertex takes the longest of its triangles' shortest edges. A
 * simplified line's two sides have their vertices at different places, and there a triangle's height is its width. */
static void measure_paint(wbm_gpu_vertex *vertices, const uint32_t corners[3]) {
    int shortest = 0, longest = 0;
    wbm_vec3 edges[3];
    for (int i = 0; i < 3; i++) {
        edges[i] = wbm_sub(wbm_from_floats(vertices[corners[(i + 1) % 3]].position),
                           wbm_from_floats(vertices[corners[i]].position));
        if (wbm_dot(edges[i], edges[i]) < wbm_dot(edges[shortest], edges[shortest])) shortest = i;
        if (wbm_dot(edges[i], edges[i]) > wbm_dot(edges[longest], edges[longest])) longest = i;
    }
    const wbm_vec3 base = wbm_unit_or(edges[longest], (wbm_vec3){0}), side = edges[(longest + 1) % 3];
    const wbm_vec3 height = wbm_along(side, base, -wbm_dot(side, base));
    const double length = wbm_length(edges[shortest]), width = wbm_length(height);
    if (length > MOST_SKEW * width) {
        for (int k = 0; k < 3; k++)
            widen_from(&vertices[corners[(longest + k) % 3]], wbm_scale(height, k == 2 ? 1 : -1), width);
        return;
    }
    for (int end = 0; end < 2; end++)
        widen_from(&vertices[corners[(shortest + end) % 3]], wbm_scale(edges[shortest], end ? 1 : -1), length);
}

static void pack_part(packing *work, const wbm_mesh_part *part) {
    WBM_ARENA_RESERVE(&work->arena, &work->indices, part->index_count);
    const size_t first_vertex = work->vertices.count, first_index = work->indices.count;
    const uint32_t *indices = &work->mesh->indices[part->first_index];
    uint32_t *packed_indices = &work->indices.items[first_index];
    work->indices.count += part->index_count;
    wbm_float4 low = (wbm_float4){0} + INFINITY, high = -low; /* The fourth lane is not a position's. */
    for (size_t i = 0; i < part->index_count; i++) {
        if (i + LOOK_AHEAD < part->index_count) __builtin_prefetch(work->mesh->vertices[indices[i + LOOK_AHEAD]].uv);
        const uint32_t index = indices[i];
        const wbm_vertex *vertex = &work->mesh->vertices[index];
        if (work->packed_as[index] <= first_vertex) {
            WBM_APPEND(&work->arena, &work->vertices, pack_vertex(vertex, part));
            work->packed_as[index] = (uint32_t)work->vertices.count;
            low = wbm_float4_min(low, wbm_float4_load(vertex));
            high = wbm_float4_max(high, wbm_float4_load(vertex));
            if (part->kind == WBM_MESH_STRUCTURE && vertex->normal[1] < -ROOF_SLANT) {
                const wbm_vec3 position = wbm_add(work->mesh->origin, wbm_from_floats(vertex->position));
                work->cached->roof = wbm_bounds_with(work->cached->roof, position);
            }
        }
        packed_indices[i] = work->packed_as[index] - 1;
    }
    /* Paint that has a layer is made of fragments, not of strips, and is never widened. */
    for (size_t i = 0; part->kind == WBM_MESH_MARKING && !part->layer && i < part->index_count; i += 3) {
        measure_paint(work->vertices.items, &work->indices.items[first_index + i]);
    }
    wbm_gpu_part *packed = &work->cached->parts[work->cached->part_count++];
    packed->part = *part;
    packed->part.first_index = (uint32_t)first_index;
    for (int i = 0; i < 3; i++) packed->centre[i] = (low[i] + high[i]) / 2;
}

static wbm_status pack_mesh(void *user, wbm_error *error) {
    (void)error;
    static const wbm_mesh_kind order[] = {WBM_MESH_SURFACE,   WBM_MESH_SOLID, WBM_MESH_MODEL,
                                          WBM_MESH_STRUCTURE, WBM_MESH_SHEET, WBM_MESH_MARKING};
    packing *work = user;
    const wbm_mesh_data *mesh = work->mesh;
    work->packed_as = WBM_ARENA_NEW(&work->arena, uint32_t, mesh->vertex_count);
    WBM_ARENA_RESERVE(&work->arena, &work->vertices, mesh->vertex_count);
    WBM_ARENA_RESERVE(&work->arena, &work->indices, mesh->index_count);
    for (size_t k = 0; k < WBM_COUNT_OF(order); k++) {
        for (size_t i = 0; i < mesh->part_count; i++) {
            if (mesh->parts[i].kind == order[k] && mesh->parts[i].index_count) pack_part(work, &mesh->parts[i]);
        }
    }
    return WBM_OK;
}

wbm_gpu_mesh *wbm_gpu_mesh_create(wbm_gpu_cache *cache, const wbm_mesh_data *mesh) {
    wbm_gpu *gpu = cache->gpu;
    wbm_gpu_mesh *made = wbm_alloc_zeroed(gpu->allocator, 1, sizeof *made + mesh->part_count * sizeof *made->parts);
    if (!wbm_gpu_require(gpu, made)) return NULL;
    made->roof = WBM_NO_BOUNDS;
    packing work = {.arena.allocator = gpu->allocator, .mesh = mesh, .cached = made};
    const bool uploaded =
        wbm_arena_run(&work.arena, pack_mesh, &work, wbm_gpu_error(gpu)) == WBM_OK &&
        wbm_heap_alloc(gpu, &cache->vertices, work.vertices.items, work.vertices.count, &made->vertices) &&
        wbm_heap_alloc(gpu, &cache->indices, work.indices.items, work.indices.count, &made->indices);
    wbm_arena_free(&work.arena);
    if (!uploaded) {
        wbm_gpu_mesh_destroy(cache, made);
        return NULL;
    }
    for (size_t i = 0; i < made->part_count; i++) made->parts[i].part.first_index += made->indices.first;
    return made;
}

wbm_gpu_mesh *wbm_gpu_cache_mesh(wbm_gpu_cache *cache, wbm_mesh mesh) {
    wbm_gpu_cache_entry *entry = wbm_gpu_cache_find(cache, mesh.id, WBM_RESOURCE_MESH);
    if (entry && !entry->copy) entry->copy = wbm_gpu_mesh_create(cache, wbm_mesh_get(cache->gpu->registry, mesh));
    return entry ? entry->copy : NULL;
}

void wbm_gpu_mesh_destroy(wbm_gpu_cache *cache, wbm_gpu_mesh *mesh) {
    wbm_heap_release(cache->gpu, &cache->vertices, &mesh->vertices);
    wbm_heap_release(cache->gpu, &cache->indices, &mesh->indices);
    wbm_free(cache->gpu->allocator, mesh);
}
