/* A model's colliders as triangles, for physics engines and files that have no boxes or cylinders. */
#include "base/error.h"
#include "base/maths/vector.h"
#include "registry/parts.h"
#include "registry/registry.h"
#include "wayberm/models.h"

typedef struct collision_builder {
    wbm_registry *registry;
    const wbm_model_data *model;
    wbm_part_mesh triangles;
    WBM_ARRAY(wbm_mesh_part) parts;
    wbm_mesh *mesh;
} collision_builder;

static void turn_floats(const wbm_transform *pose, float direction[3]) {
    wbm_to_floats(wbm_transform_direction(pose, wbm_from_floats(direction)), direction);
}

static void add_collider(wbm_part_mesh *triangles, const wbm_collider *collider) {
    const wbm_transform *axes = &collider->transform;
    const wbm_vec3 half = {wbm_length(axes->x), wbm_length(axes->y), wbm_length(axes->z)};
    const wbm_transform pose = {wbm_unit_or(axes->x, (wbm_vec3){1, 0, 0}), wbm_unit_or(axes->y, WBM_UP),
                                wbm_unit_or(axes->z, (wbm_vec3){0, 0, 1}), wbm_sub(axes->position, axes->y)};
    const size_t first = triangles->vertices.count;
    wbm_part_add(triangles,
                 &(wbm_part_desc){collider->shape, .box = wbm_scale(half, 2), .radius = half.x, .height = 2 * half.y});
    for (size_t i = first; i < triangles->vertices.count; i++) {
        wbm_vertex *vertex = &triangles->vertices.items[i];
        wbm_to_floats(wbm_transform_point(&pose, wbm_from_floats(vertex->position)), vertex->position);
        turn_floats(&pose, vertex->normal);
        turn_floats(&pose, vertex->tangent);
    }
}

static void add_mesh(wbm_part_mesh *triangles, const wbm_mesh_data *mesh) {
    const uint32_t first = (uint32_t)triangles->vertices.count;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        WBM_APPEND(triangles->arena, &triangles->vertices, mesh->vertices[i]);
    for (size_t i = 0; i < mesh->index_count; i++)
        WBM_APPEND(triangles->arena, &triangles->indices, first + mesh->indices[i]);
}

static wbm_status build(void *user, wbm_error *error) {
    collision_builder *work = user;
    const wbm_model_data *model = work->model;
    wbm_part_mesh *triangles = &work->triangles;
    for (uint32_t slot = 0; slot < model->collider_count + model->solid; slot++) {
        const uint32_t first = (uint32_t)triangles->indices.count;
        if (slot < model->collider_count) {
            add_collider(triangles, &model->colliders[slot]);
        } else {
            add_mesh(triangles, wbm_mesh_get(work->registry, model->mesh));
        }
        WBM_APPEND(triangles->arena, &work->parts,
                   (wbm_mesh_part){first, (uint32_t)triangles->indices.count - first, slot, slot, WBM_MESH_MODEL});
    }
    const wbm_mesh_desc desc = {.name = model->name,
                                .vertices = triangles->vertices.items,
                                .vertex_count = triangles->vertices.count,
                                .indices = triangles->indices.items,
                                .index_count = triangles->indices.count,
                                .parts = work->parts.items,
                                .part_count = work->parts.count};
    return wbm_mesh_create(work->registry, &desc, work->mesh, error);
}

wbm_status wbm_model_make_collision_mesh(wbm_registry *registry, wbm_model model, wbm_mesh *mesh, wbm_error *error) {
    *mesh = (wbm_mesh){0};
    const wbm_model_data *data = wbm_model_get(registry, model);
    if (!data) return wbm_fail(error, WBM_ERROR_STALE, "model", "is not a living model");
    if (!data->collides) return WBM_OK;
    wbm_arena arena = {.allocator = wbm_registry_allocator(registry)};
    collision_builder work = {registry, data, .triangles.arena = &arena, .mesh = mesh};
    const wbm_status status = wbm_arena_run(&arena, build, &work, error);
    wbm_arena_free(&arena);
    return status;
}
