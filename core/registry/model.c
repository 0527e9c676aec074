/* Models: parts gathered into one mesh, with their materials, lights and colliders. */
#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "registry/prism.h"
#include "registry/registry.h"

typedef struct assembly {
    wbm_registry *registry;
    const wbm_model_desc *desc;
    wbm_part_mesh triangles;
    WBM_ARRAY(wbm_mesh_part) runs;
    WBM_ARRAY(wbm_material) materials; /* Each with a count. */
    wbm_material plain;                /* For parts that name none. */
    bool *tinted;                      /* By slot. */
    wbm_light *lights;
    wbm_collider *colliders;
    wbm_mesh mesh;
} assembly;

static wbm_status find_slot(assembly *work, const wbm_part_desc *part, uint32_t *slot, wbm_error *error) {
    const wbm_material material = part->material;
    const wbm_material wanted = material.id ? material : work->plain;
    for (*slot = 0; *slot < work->materials.count; ++*slot) {
        if (work->materials.items[*slot].id == wanted.id && work->tinted[*slot] == part->tinted) return WBM_OK;
    }
    WBM_ARENA_RESERVE(work->triangles.arena, &work->materials, 1);
    WBM_TRY(wbm_material_or_default(work->registry, wanted, &work->materials.items[*slot], error));
    work->tinted[*slot] = part->tinted;
    work->materials.count++;
    if (!material.id) work->plain = work->materials.items[*slot];
    return WBM_OK;
}

/* Parts of one material become one run of triangles, so that a model costs a draw per material. */
static wbm_status gather_parts(assembly *work, wbm_error *error) {
    const wbm_model_desc *desc = work->desc;
    uint32_t *slots = WBM_ARENA_NEW(work->triangles.arena, uint32_t, desc->part_count);
    work->tinted = WBM_ARENA_NEW(work->triangles.arena, bool, desc->part_count);
    wbm_part_desc *parts = wbm_arena_copy(work->triangles.arena, desc->parts, desc->part_count, sizeof *parts);
    bool is_any_tinted = false;
    for (size_t i = 0; i < desc->part_count; i++) {
        is_any_tinted |= desc->parts[i].tinted;
        if (parts[i].shape == WBM_PART_PRISM) {
            const wbm_status status = wbm_prism_triangles(work->triangles.arena, &desc->parts[i], &parts[i], error);
            WBM_TRY(wbm_within(wbm_within(status, error, "prism", WBM_NO_INDEX), error, "parts", i));
        }
        WBM_TRY(wbm_within(wbm_part_check(&parts[i], error), error, "parts", i));
        WBM_TRY(wbm_within(find_slot(work, &desc->parts[i], &slots[i], error), error, "parts", i));
    }
    for (uint32_t slot = 0; slot < work->materials.count; slot++) {
        work->tinted[slot] |= !is_any_tinted;
        const size_t first = work->triangles.indices.count;
        for (size_t i = 0; i < desc->part_count; i++) {
            if (slots[i] == slot) wbm_part_add(&work->triangles, &parts[i]);
        }
        const uint32_t count = (uint32_t)(work->triangles.indices.count - first);
        if (!count) continue;
        WBM_APPEND(work->triangles.arena, &work->runs,
                   (wbm_mesh_part){(uint32_t)first, count, slot, slot, WBM_MESH_MODEL});
    }
    return WBM_OK;
}

static wbm_status make_collider(const wbm_registry *registry, const wbm_part_desc *part, wbm_collider *collider,
                                wbm_error *error) {
    if (part->shape != WBM_PART_BOX && part->shape != WBM_PART_CYLINDER) {
        return wbm_fail(error, WBM_ERROR_INVALID, "",
                        "must be a box or a cylinder; for other shapes, make the model solid");
    }
    WBM_TRY(wbm_part_check(part, error));
    WBM_TRY(wbm_registry_check(registry, part->material.id, WBM_RESOURCE_MATERIAL, "material", error));
    const wbm_material_data *material = wbm_material_get(registry, part->material);
    const wbm_vec3 half = part->shape == WBM_PART_BOX ? wbm_scale(part->box, 0.5)
                                                      : (wbm_vec3){part->radius, part->height / 2, part->radius};
    *collider =
        (wbm_collider){part->shape, wbm_transform_make(part->at, part->rotation, half), material ? material->grip : 1};
    collider->transform.position = wbm_add(part->at, collider->transform.y);
    return WBM_OK;
}

static wbm_status assemble(void *user, wbm_error *error) {
    assembly *work = user;
    const wbm_model_desc *desc = work->desc;
    work->lights = WBM_ARENA_NEW(work->triangles.arena, wbm_light, desc->light_count);
    for (size_t i = 0; i < desc->light_count; i++) {
        WBM_TRY(wbm_within(wbm_light_make(&desc->lights[i], &work->lights[i], error), error, "lights", i));
    }
    work->colliders = WBM_ARENA_NEW(work->triangles.arena, wbm_collider, desc->collider_count);
    for (size_t i = 0; i < desc->collider_count; i++) {
        WBM_TRY(wbm_within(make_collider(work->registry, &desc->colliders[i], &work->colliders[i], error), error,
                           "collider", i));
    }
    WBM_TRY(gather_parts(work, error));
    const wbm_mesh_desc mesh = {.name = desc->name,
                                .vertices = work->triangles.vertices.items,
                                .vertex_count = work->triangles.vertices.count,
                                .indices = work->triangles.indices.items,
                                .index_count = work->triangles.indices.count,
                                .parts = work->runs.items,
                                .part_count = work->runs.count};
    return wbm_mesh_create(work->registry, &mesh, &work->mesh, error);
}

static void dispose_model(wbm_registry *registry, void *data) {
    const wbm_model_data *model = data;
    wbm_resource_release(registry, model->mesh.id);
    for (size_t i = 0; i < model->material_count; i++) wbm_resource_release(registry, model->materials[i].id);
}

static wbm_model_data *pack_model(wbm_packer *packer, const wbm_model_data *source) {
    wbm_model_data *data = wbm_pack(packer, NULL, 1, sizeof *data);
    wbm_model_data packed = *source;
    packed.name = wbm_pack_text(packer, source->name);
    packed.materials = wbm_pack(packer, source->materials, source->material_count, sizeof *source->materials);
    packed.lights = wbm_pack(packer, source->lights, source->light_count, sizeof *source->lights);
    packed.colliders = wbm_pack(packer, source->colliders, source->collider_count, sizeof *source->colliders);
    packed.tinted = wbm_pack(packer, source->tinted, source->material_count, sizeof *source->tinted);
    if (data) *data = packed;
    return data;
}

/* Adds the colliders to the model's hash, and works out what follows from them. */
static void measure_colliders(wbm_model_data *model) {
    model->collides = model->solid || model->collider_count;
    model->collision_bounds = model->collider_count && !model->solid ? WBM_NO_BOUNDS : model->bounds;
    for (size_t i = 0; i < model->collider_count; i++) {
        const wbm_collider *collider = &model->colliders[i];
        const wbm_transform *transform = &collider->transform;
        model->collision_bounds = wbm_bounds_join(
            model->collision_bounds, wbm_transform_bounds(transform, (wbm_bounds){{-1, -1, -1}, {1, 1, 1}}));
        model->hash = wbm_hash_double(wbm_hash_u64(model->hash, collider->shape), collider->grip);
        model->hash = wbm_hash_vec3(wbm_hash_vec3(model->hash, transform->x), transform->y);
        model->hash = wbm_hash_vec3(wbm_hash_vec3(model->hash, transform->z), transform->position);
    }
}

/* Takes over the counts that `source` holds, whether or not it succeeds. */
static wbm_status register_model(wbm_registry *registry, wbm_model_data *source, wbm_model *model, wbm_error *error) {
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, source->mesh);
    source->bounds = mesh->bounds;
    source->hash = wbm_hash_u64(wbm_mesh_hash(mesh), source->solid);
    for (size_t i = 0; i < source->material_count; i++) {
        source->hash = wbm_hash_u64(source->hash, wbm_material_get(registry, source->materials[i])->hash);
        if (!source->tinted[i]) source->hash = wbm_hash_u64(source->hash, i);
    }
    for (size_t i = 0; i < source->light_count; i++) source->hash = wbm_light_hash(source->hash, &source->lights[i]);
    measure_colliders(source);

    wbm_packer packer = {0};
    pack_model(&packer, source);
    if (!wbm_packer_allocate(&packer, wbm_registry_allocator(registry))) {
        dispose_model(registry, source);
        return wbm_fail_memory(error);
    }
    wbm_model_data *data = pack_model(&packer, source);
    const wbm_resource_desc resource = {WBM_RESOURCE_MODEL, data, packer.size, data->name, dispose_model};
    return wbm_registry_add(registry, &resource, &model->id, error);
}

wbm_status wbm_model_create(wbm_registry *registry, const wbm_model_desc *desc, wbm_model *model, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->parts, desc->part_count, WBM_MAX_MODEL_PARTS, "parts", error));
    WBM_TRY(wbm_check_list(desc->lights, desc->light_count, WBM_MAX_MODEL_LIGHTS, "lights", error));
    WBM_TRY(wbm_check_list(desc->colliders, desc->collider_count, WBM_MAX_MODEL_COLLIDERS, "collider", error));
    if (!desc->part_count && !desc->light_count && !desc->collider_count) {
        return wbm_fail(error, WBM_ERROR_INVALID, "parts", "a model needs at least one part or light, or a collider");
    }
    wbm_arena arena = {.allocator = wbm_registry_allocator(registry)};
    assembly work = {.registry = registry, .desc = desc, .triangles.arena = &arena};
    wbm_status status = wbm_arena_run(&arena, assemble, &work, error);
    wbm_model_data source = {.name = desc->name,
                             .mesh = work.mesh,
                             .materials = work.materials.items,
                             .material_count = work.materials.count,
                             .lights = work.lights,
                             .light_count = desc->light_count,
                             .solid = desc->solid,
                             .colliders = work.colliders,
                             .collider_count = desc->collider_count,
                             .tinted = work.tinted};
    if (status == WBM_OK) {
        status = register_model(registry, &source, model, error);
    } else {
        dispose_model(registry, &source);
    }
    wbm_arena_free(&arena);
    return status;
}

const wbm_model_data *wbm_model_get(const wbm_registry *registry, wbm_model model) {
    return wbm_registry_get(registry, model.id, WBM_RESOURCE_MODEL);
}
