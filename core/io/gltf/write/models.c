/* Copies of models. Those with one tint share a mesh, and all share its triangles. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "base/maths/vector.h"
#include "geometry/transform.h"
#include "wayberm/models.h"

static uint64_t key_of(const wbm_gltf_writer *gltf, const wbm_model_data *model) {
    uint64_t key = wbm_hash_text(model->hash, model->name);
    for (size_t i = 0; i < model->material_count; i++)
        key = wbm_hash_text(key, wbm_material_get(gltf->registry, model->materials[i])->name);
    return key;
}

/* A level's triangles, which the meshes of all its tints share. */
static wbm_gltf_shared *geometry_of(wbm_gltf_writer *gltf, uint64_t key, size_t level) {
    return wbm_gltf_share(gltf, WBM_GLTF_ACCESSORS, key + level);
}

static void write_level(wbm_gltf_writer *gltf, const wbm_model_data *model, const wbm_model_lod *level,
                        wbm_gltf_shared *geometry) {
    const wbm_mesh_data *mesh = wbm_mesh_get(gltf->registry, level->mesh);
    geometry->error = level->error;
    geometry->primitives = wbm_gltf_primitives_of(gltf, mesh, model->materials, WBM_MESH_MODEL);
    geometry->slots = json_array();
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (part->index_count)
            wbm_gltf_require(gltf, json_array_append_new(geometry->slots, json_integer(part->slot)) == 0);
    }
}

static void write_levels(wbm_gltf_writer *gltf, wbm_model handle, uint64_t key) {
    const wbm_model_data *model = wbm_model_get(gltf->registry, handle);
    wbm_registry *registry = wbm_context_registry(gltf->context);
    wbm_model_lods lods = {{{model->mesh}}, 1};
    if (gltf->desc->levels && wbm_model_make_lods(registry, handle, &lods, &gltf->failure) != WBM_OK) return;
    for (size_t level = 0; level < lods.count && level <= (size_t)gltf->desc->levels; level++) {
        wbm_gltf_shared *geometry = geometry_of(gltf, key, level);
        if (geometry) write_level(gltf, model, &lods.levels[level], geometry);
    }
    if (gltf->desc->levels) wbm_model_lods_release(registry, &lods);
}

static json_t *tinted_primitives(wbm_gltf_writer *gltf, const wbm_model_data *model, const wbm_gltf_shared *geometry,
                                 wbm_optional_color tint) {
    json_t *primitives = json_deep_copy(geometry->primitives);
    wbm_gltf_require(gltf, primitives);
    for (size_t i = 0; tint.set && i < json_array_size(primitives); i++) {
        const json_int_t slot = json_integer_value(json_array_get(geometry->slots, i));
        if (!model->tinted[slot]) continue;
        wbm_gltf_set(gltf, json_array_get(primitives, i), "material",
                     json_integer(wbm_gltf_material(gltf, (wbm_gltf_variant){model->materials[slot], .tint = tint})));
    }
    return primitives;
}

static void add_drawn(wbm_gltf_writer *gltf, wbm_gltf_group group, const wbm_instance *instance,
                      const wbm_model_data *model) {
    const wbm_mesh_data *triangles = wbm_mesh_get(gltf->registry, model->mesh);
    if (!triangles || !triangles->index_count) return;
    const wbm_transform *pose = &instance->transform;
    const double scale = wbm_max(wbm_length(pose->x), wbm_max(wbm_length(pose->y), wbm_length(pose->z)));
    const uint64_t key = key_of(gltf, model);
    wbm_gltf_node node = {group, wbm_gltf_numbered(gltf, model->name, ""), "model", *pose, {{-1}}};
    for (size_t level = 0; level <= (size_t)gltf->desc->levels; level++) {
        const wbm_gltf_shared *geometry = geometry_of(gltf, key, level);
        if (geometry && !level && !geometry->primitives) write_levels(gltf, instance->model, key);
        wbm_gltf_shared *mesh = wbm_gltf_share(gltf, WBM_GLTF_MESHES, wbm_gltf_with_tint(key + level, instance->tint));
        if (!geometry || !geometry->primitives || !mesh) break;
        if (mesh->index < 0) {
            mesh->index =
                wbm_gltf_add_mesh(gltf, wbm_gltf_label_at_level(wbm_gltf_model_label(gltf, model->name), level).text,
                                  tinted_primitives(gltf, model, geometry, instance->tint));
        }
        node.levels[level] = (wbm_gltf_level){mesh->index, geometry->error * scale};
        node.coarser_levels = level;
    }
    wbm_gltf_place(gltf, &node);
}

void wbm_gltf_add_instance(wbm_gltf_writer *gltf, wbm_gltf_group group, const wbm_instance *instance) {
    const wbm_model_data *model = wbm_model_get(gltf->registry, instance->model);
    const wbm_transform *pose = &instance->transform;
    if (!model || wbm_transform_determinant(pose) == 0) return;
    add_drawn(gltf, group, instance, model);
    if (gltf->desc->collision && model->collides) wbm_gltf_add_model_collision(gltf, instance);
}

void wbm_gltf_add_lit_instance(wbm_gltf_writer *gltf, wbm_gltf_group group, const wbm_instance *instance) {
    wbm_gltf_add_instance(gltf, group, instance);
    const wbm_model_data *model = wbm_model_get(gltf->registry, instance->model);
    for (size_t i = 0; model && i < model->light_count; i++) {
        const wbm_light light = wbm_light_place(&model->lights[i], &instance->transform);
        wbm_gltf_add_light(gltf, model->name, &light);
    }
}
