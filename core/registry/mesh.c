/* Meshes as resources of the registry. */
#include "base/counted.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/maths/short_vectors.h"
#include "base/maths/vector.h"
#include "base/memory.h"
#include "registry/registry.h"

typedef struct stored_mesh {
    wbm_mesh_data data;
    _Atomic(void *) tree;
} stored_mesh;

_Atomic(void *) *wbm_mesh_tree_slot(const wbm_mesh_data *mesh) { return &((stored_mesh *)mesh)->tree; }

static void dispose_mesh(wbm_registry *registry, void *data) {
    (void)registry;
    wbm_drop(atomic_load(wbm_mesh_tree_slot(data)));
}

static bool are_below(const uint32_t *indices, size_t count, uint32_t limit) {
    /* In blocks, which compilers turn into vector instructions. */
    enum { BLOCK = 8 };
    uint32_t past[BLOCK] = {0}, any = 0;
    size_t i = 0;
    for (; i + BLOCK <= count; i += BLOCK) {
        for (size_t k = 0; k < BLOCK; k++) past[k] |= indices[i + k] >= limit;
    }
    for (; i < count; i++) any |= indices[i] >= limit;
    for (size_t k = 0; k < BLOCK; k++) any |= past[k];
    return !any;
}

static wbm_status check_mesh(const wbm_mesh_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_vec3(desc->origin, 2 * WBM_MAX_COORDINATE, "origin", error));
    WBM_TRY(wbm_check_list(desc->vertices, desc->vertex_count, WBM_MAX_MESH_VERTICES, "vertices", error));
    WBM_TRY(wbm_check_list(desc->indices, desc->index_count, (size_t)WBM_MAX_MESH_VERTICES * 6, "indices", error));
    WBM_TRY(wbm_check_list(desc->parts, desc->part_count, WBM_MAX_MESH_VERTICES, "parts", error));
    const bool is_in_range = are_below(desc->indices, desc->index_count, (uint32_t)desc->vertex_count);
    for (size_t i = 0; !is_in_range && i < desc->index_count; i++) {
        if (desc->indices[i] < desc->vertex_count) continue;
        return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "is %u, but there are only %zu vertices",
                                   (unsigned)desc->indices[i], desc->vertex_count),
                          error, "indices", i);
    }
    for (size_t i = 0; i < desc->part_count; i++) {
        const wbm_mesh_part *part = &desc->parts[i];
        const bool fits = (uint64_t)part->first_index + part->index_count <= desc->index_count;
        if (fits && part->index_count % 3 == 0 && (unsigned)part->kind < WBM_MESH_COUNT) continue;
        return wbm_within(
            wbm_fail(error, WBM_ERROR_INVALID, "", "must be whole triangles of this mesh, of a known kind"), error,
            "parts", i);
    }
    return WBM_OK;
}

static wbm_status measure(const wbm_mesh_desc *desc, wbm_bounds *bounds, wbm_error *error) {
    const wbm_float4 zero = {0}, first = desc->vertex_count ? wbm_float4_load(desc->vertices) : zero;
    /* A product with 0 is 0, unless the number is infinite or none. The fourth lane is not a position's. */
    wbm_float4 low = first, high = first, doubt = zero;
    for (size_t i = 0; i < desc->vertex_count; i++) {
        const wbm_float4 position = wbm_float4_load(&desc->vertices[i]);
        low = wbm_float4_min(low, position);
        high = wbm_float4_max(high, position);
        doubt += position * zero;
    }
    for (size_t i = 0; doubt[0] + doubt[1] + doubt[2] != 0 && i < desc->vertex_count; i++) {
        const wbm_vec3 position = wbm_from_floats(desc->vertices[i].position);
        WBM_TRY(wbm_within(wbm_check_finite(position.x + position.y + position.z, "position", error), error, "vertices",
                           i));
    }
    const wbm_bounds local = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    *bounds = (wbm_bounds){wbm_add(desc->origin, local.low), wbm_add(desc->origin, local.high)};
    return WBM_OK;
}

static wbm_mesh_data *pack_mesh(wbm_packer *packer, const wbm_mesh_desc *desc) {
    wbm_mesh_data *data = wbm_pack(packer, NULL, 1, sizeof(stored_mesh));
    wbm_mesh_data packed = {.origin = desc->origin,
                            .vertex_count = desc->vertex_count,
                            .index_count = desc->index_count,
                            .part_count = desc->part_count};
    packed.name = wbm_pack_text(packer, desc->name);
    packed.parts = wbm_pack(packer, desc->parts, desc->part_count, sizeof *desc->parts);
    packed.vertices = wbm_pack(packer, desc->vertices, desc->vertex_count, sizeof *desc->vertices);
    packed.indices = wbm_pack(packer, desc->indices, desc->index_count, sizeof *desc->indices);
    if (data) *data = packed;
    return data;
}

wbm_status wbm_mesh_create(wbm_registry *registry, const wbm_mesh_desc *desc, wbm_mesh *mesh, wbm_error *error) {
    wbm_bounds bounds = WBM_NO_BOUNDS;
    WBM_TRY(check_mesh(desc, error));
    WBM_TRY(measure(desc, &bounds, error));
    wbm_packer packer = {0};
    pack_mesh(&packer, desc);
    if (!wbm_packer_allocate(&packer, wbm_registry_allocator(registry))) return wbm_fail_memory(error);
    wbm_mesh_data *data = pack_mesh(&packer, desc);
    data->bounds = bounds;
    atomic_init(wbm_mesh_tree_slot(data), NULL);
    return wbm_registry_add(registry,
                            &(wbm_resource_desc){WBM_RESOURCE_MESH, data, packer.size, data->name, dispose_mesh},
                            &mesh->id, error);
}

const wbm_mesh_data *wbm_mesh_get(const wbm_registry *registry, wbm_mesh mesh) {
    return wbm_registry_get(registry, mesh.id, WBM_RESOURCE_MESH);
}

uint64_t wbm_mesh_hash(const wbm_mesh_data *mesh) {
    uint64_t hash = wbm_hash_vec3(0, mesh->origin);
    hash = wbm_hash_bytes(hash, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    hash = wbm_hash_bytes(hash, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    for (size_t i = 0; i < mesh->part_count; i++) {
        hash = wbm_hash_u64(hash, (uint64_t)mesh->parts[i].kind << 32 | mesh->parts[i].index_count);
    }
    return hash;
}

double wbm_mesh_surface_area(const wbm_mesh_data *mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        wbm_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) corners[k] = wbm_from_floats(mesh->vertices[mesh->indices[i + k]].position);
        area += wbm_length(wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0]))) / 2;
    }
    return area;
}
