/* Flattens a file's hierarchy: each copy of each mesh is transformed into the model's space, as in static batching.
 *
 * Copies are first only listed and counted, so a file that asks for too much is refused before its vertices are made.
 * They are then sorted by material, and each run becomes one part. A reflection reverses a triangle's winding, so its
 * corners are swapped back; a two-sided material gets a second, reversed copy, as a material has only one side. */
#include "io/model/import.h"

#include "base/assert.h"
#include "base/maths/vector.h"
#include "geometry/transform.h"

#include <string.h>

#define MAX_NODE_DEPTH 256
#define UNUSED UINT32_MAX
#define MAX_PART_TRIANGLES ((size_t)WBM_MAX_MESH_VERTICES / 3)

const uint32_t *wbm_model_compact(wbm_model_import *import, uint32_t *indices, size_t index_count, size_t vertex_count,
                                  size_t *used_count) {
    uint32_t *used =
        wbm_arena_alloc(&import->arena, index_count < vertex_count ? index_count : vertex_count, sizeof *used);
    if (vertex_count > import->remap.count) {
        WBM_ARENA_RESERVE(&import->arena, &import->remap, vertex_count - import->remap.count);
        while (import->remap.count < vertex_count) import->remap.items[import->remap.count++] = UNUSED;
    }
    uint32_t *numbers = import->remap.items, count = 0;
    for (size_t i = 0; i < index_count; i++) {
        WBM_ASSERT(indices[i] < vertex_count);
        if (numbers[indices[i]] == UNUSED) {
            numbers[indices[i]] = count;
            used[count++] = indices[i];
        }
        indices[i] = numbers[indices[i]];
    }
    for (uint32_t i = 0; i < count; i++) numbers[used[i]] = UNUSED;
    *used_count = count;
    return used;
}

wbm_vec3 wbm_transform_normal(const wbm_transform *transform, wbm_vec3 normal) {
    const wbm_transform cofactors = {wbm_cross(transform->y, transform->z), wbm_cross(transform->z, transform->x),
                                     wbm_cross(transform->x, transform->y)};
    const wbm_vec3 turned =
        wbm_scale(wbm_transform_direction(&cofactors, normal), wbm_transform_reflects(transform) ? -1 : 1);
    return isfinite(wbm_length(turned)) ? wbm_unit_or(turned, WBM_UP) : WBM_UP;
}

void wbm_model_map_uvs(const wbm_model_primitive *primitive) {
    const wbm_uv_mapping *mapping = &primitive->material->mapping;
    for (size_t i = 0; primitive->uvs && i < primitive->vertex_count; i++) {
        float *uv = &primitive->uvs[2 * i];
        const double u = uv[0], v = uv[1];
        for (int k = 0; k < 2; k++)
            uv[k] = (float)(mapping->matrix[k][0] * u + mapping->matrix[k][1] * v + mapping->matrix[k][2]);
    }
}

/* A texture's cut-outs are drawn from both sides as they are. */
static size_t sides_of(const wbm_model_import *import, const wbm_model_material *material) {
    const wbm_material_desc *desc = &material->desc;
    const wbm_texture_data *texture = wbm_texture_get(wbm_context_registry(import->context), desc->texture);
    const bool masked = desc->alpha_mode == WBM_ALPHA_AUTO
                            ? wbm_or(desc->opacity, 1) == 1
                            : desc->alpha_mode == WBM_ALPHA_MASK && wbm_or(desc->alpha_cutoff, 1) > 0;
    return material->two_sided && !(masked && texture && texture->has_alpha) ? 2 : 1;
}

void wbm_model_add_primitive(wbm_model_import *import, wbm_model_mesh *mesh, const wbm_model_primitive *primitive) {
    WBM_ASSERT(primitive->material->material.id && primitive->triangle_count > 0);
    const size_t sides = sides_of(import, primitive->material);
    /* Flat faces share no vertices. */
    mesh->vertex_count += sides * (primitive->normals ? primitive->vertex_count : 3 * primitive->triangle_count);
    mesh->triangle_count += sides * primitive->triangle_count;
    WBM_APPEND(&import->arena, &mesh->primitives, *primitive);
}

wbm_status wbm_model_check_size(const wbm_model_import *import, double vertices, double triangles, wbm_error *error) {
    const bool by_vertices = vertices > WBM_MAX_MESH_VERTICES;
    if (!by_vertices && triangles <= WBM_MAX_MODEL_TRIANGLES) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" has more %s than the limit of %d", import->path,
                    by_vertices ? "vertices" : "triangles",
                    by_vertices ? WBM_MAX_MESH_VERTICES : WBM_MAX_MODEL_TRIANGLES);
}

wbm_status wbm_model_check_depth(const wbm_model_import *import, int depth, wbm_error *error) {
    if (depth <= MAX_NODE_DEPTH) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" nests its nodes deeper than the limit of %d", import->path,
                    MAX_NODE_DEPTH);
}

wbm_status wbm_model_place(wbm_model_import *import, const wbm_model_mesh *mesh, const wbm_transform *transform,
                           wbm_error *error) {
    if (!mesh->primitives.count) return WBM_OK;
    import->vertex_count += mesh->vertex_count;
    import->triangle_count += mesh->triangle_count;
    WBM_TRY(wbm_model_check_size(import, (double)import->vertex_count, (double)import->triangle_count, error));
    const wbm_transform *kept = wbm_arena_copy(&import->arena, transform, 1, sizeof *transform);
    for (size_t i = 0; i < mesh->primitives.count; i++) {
        const wbm_model_primitive *primitive = &mesh->primitives.items[i];
        if (!primitive->material->rank) primitive->material->rank = ++import->material_count;
        for (size_t side = 0; side < sides_of(import, primitive->material); side++) {
            const bool reversed = wbm_transform_reflects(transform) != (side == 1);
            WBM_APPEND(&import->arena, &import->placements,
                       (wbm_model_placement){primitive, kept, (uint32_t)import->placements.count, reversed});
        }
    }
    return WBM_OK;
}

/* Placements with one key can share a part. */
static size_t batch_key(const wbm_model_placement *placement) {
    const wbm_model_primitive *primitive = placement->primitive;
    return 4 * primitive->material->rank + (primitive->normals ? 2 : 0) + (primitive->uvs ? 1 : 0);
}

static int compare_placements(const void *left, const void *right) {
    const wbm_model_placement *a = left, *b = right;
    return batch_key(a) != batch_key(b) ? WBM_COMPARE(batch_key(a), batch_key(b)) : WBM_COMPARE(a->order, b->order);
}

/* `batch` has room for the copy after its own vertices and triangles. */
static wbm_status append_copy(const wbm_model_import *import, const wbm_model_placement *placement,
                              wbm_model_primitive *batch, wbm_error *error) {
    const wbm_model_primitive *source = placement->primitive;
    const double side = placement->reversed == wbm_transform_reflects(placement->transform) ? 1 : -1;
    for (size_t i = 0, to = batch->vertex_count; i < source->vertex_count; i++, to++) {
        batch->positions[to] = wbm_transform_point(placement->transform, source->positions[i]);
        if (!isfinite(wbm_length(batch->positions[to]))) {
            return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is broken: a vertex lies nowhere", import->path);
        }
        if (batch->normals)
            batch->normals[to] = wbm_transform_normal(placement->transform, wbm_scale(source->normals[i], side));
    }
    if (batch->uvs) memcpy(&batch->uvs[2 * batch->vertex_count], source->uvs, 2 * source->vertex_count * sizeof(float));
    uint32_t *indices = &batch->indices[3 * batch->triangle_count];
    for (size_t i = 0; i < 3 * source->triangle_count; i++) {
        const size_t from = placement->reversed ? i + 2 - 2 * (i % 3) : i;
        WBM_ASSERT(source->indices[from] < source->vertex_count);
        indices[i] = (uint32_t)batch->vertex_count + source->indices[from];
    }
    batch->vertex_count += source->vertex_count;
    batch->triangle_count += source->triangle_count;
    return WBM_OK;
}

static wbm_status add_part(wbm_model_import *import, const wbm_model_placement *run, size_t count, wbm_error *error) {
    wbm_arena *arena = &import->arena;
    size_t vertices = 0, triangles = 0;
    for (size_t i = 0; i < count; i++) {
        vertices += run[i].primitive->vertex_count;
        triangles += run[i].primitive->triangle_count;
    }
    const wbm_model_primitive *first = run->primitive;
    wbm_model_primitive batch = {.positions = WBM_ARENA_NEW(arena, wbm_vec3, vertices),
                                 .normals = first->normals ? WBM_ARENA_NEW(arena, wbm_vec3, vertices) : NULL,
                                 .uvs = first->uvs ? WBM_ARENA_NEW(arena, float, 2 * vertices) : NULL,
                                 .indices = WBM_ARENA_NEW(arena, uint32_t, 3 * triangles)};
    for (size_t i = 0; i < count; i++) WBM_TRY(append_copy(import, &run[i], &batch, error));
    WBM_ASSERT(batch.vertex_count == vertices && batch.triangle_count == triangles);
    WBM_APPEND(arena, &import->parts,
               (wbm_part_desc){WBM_PART_TRIANGLES, first->material->material, .vertices = batch.positions,
                               .normals = batch.normals, .uvs = batch.uvs, .vertex_count = vertices,
                               .triangles = batch.indices, .triangle_count = triangles});
    return WBM_OK;
}

wbm_status wbm_model_flatten(wbm_model_import *import, wbm_error *error) {
    wbm_model_placement *all = import->placements.items;
    const size_t count = import->placements.count;
    wbm_sort(all, count, sizeof *all, compare_placements);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        size_t triangles = all[first].primitive->triangle_count;
        for (; end < count && batch_key(&all[end]) == batch_key(&all[first]); end++) {
            triangles += all[end].primitive->triangle_count;
            if (triangles > MAX_PART_TRIANGLES) break;
        }
        WBM_TRY(add_part(import, &all[first], end - first, error));
    }
    return WBM_OK;
}
