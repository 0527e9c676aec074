#include "stream/resources/models.h"

#include "stream/resources/materials.h"
#include "stream/resources/surfaces.h"
#include "support/geometry.h"
#include "wayberm/models.h"

enum { TRANSFORM_3D = 1, FLOATS_PER_COPY = 12, FADE_DISABLED = 0 };
/* A copy is drawn up to so many times its size away, where it is about two pixels wide in a picture of 1,080 rows. */
#define SIZES_IN_SIGHT 500.0

/* Its meshes are the entry's copies, by their number. Surface i of them all is the model's part i. */
typedef struct model_details {
    double size, radius;
    size_t mesh_count;
} model_details;

static const model_details *upload(resource_cache *cache, wbm_model model) {
    resource_entry *entry = resource_entry_of(cache, model.id);
    if (entry->details) return entry->details;
    recorder *to = cache->to;
    model_details *details = entry->details = NEW(model_details);
    const wbm_model_data *data = wbm_model_get(to->registry, model);
    const wbm_mesh_data *finest = wbm_mesh_get(to->registry, data->mesh);
    wbm_model_lods lods;
    wbm_error error;
    if (wbm_model_make_lods(to->registry, model, &lods, &error) != WBM_OK) gd_report("model", &error);
    details->size = lods.size;
    details->radius = reach_of(data->bounds);
    handle *mesh = NULL;
    for (size_t part = 0; lods.count && part < finest->part_count; part++) {
        if (part % MOST_SURFACES == 0) mesh = resource_add_copy(entry, details->mesh_count++, mesh_create(to));
        surface made = {SURFACE_PLAIN};
        for (size_t level = 0; level < lods.count; level++) {
            const wbm_mesh_data *source = wbm_mesh_get(to->registry, lods.levels[level].mesh);
            if (level) surface_begin_lod(&made, lods.levels[level].error);
            surface_add_part(&made, source, &source->parts[part]);
        }
        surface_finish(&made, to, mesh);
        handle *material = material_for(cache, material_use_of(&finest->parts[part], data->materials));
        RECORD(&to->commands, mesh, "mesh_surface_set_material", (int64_t)(part % MOST_SURFACES), material);
    }
    wbm_model_lods_release(to->registry, &lods);
    return details;
}

static void set_range(recorder *to, handle *instance, double range) {
    RECORD(&to->commands, instance, "instance_geometry_set_visibility_range", 0.0, range, 0.0, 0.0, FADE_DISABLED);
}

void model_add_copy(resource_cache *cache, const wbm_instance *copy, group *owner) {
    recorder *to = cache->to;
    group_hold(to, owner, copy->model.id);
    const model_details *details = upload(cache, copy->model);
    const wbm_model_data *data = wbm_model_get(to->registry, copy->model);
    const wbm_mesh_data *finest = wbm_mesh_get(to->registry, data->mesh);
    const resource_entry *entry = resource_entry_of(cache, copy->model.id);
    for (size_t i = 0; i < details->mesh_count; i++) {
        handle *instance = group_add_instance(to, owner, resource_copy(entry, i), copy->transform);
        set_range(to, instance, (details->size * SIZES_IN_SIGHT + details->radius) * largest_scale(&copy->transform));
        for (size_t k = 0; copy->tint.set && k < MOST_SURFACES && i * MOST_SURFACES + k < finest->part_count; k++) {
            const wbm_mesh_part *part = &finest->parts[i * MOST_SURFACES + k];
            handle *own = data->tinted[part->slot]
                              ? material_for_tinting(cache, material_use_of(part, data->materials), owner)
                              : NULL;
            if (own) RECORD(&to->commands, instance, "instance_set_surface_override_material", (int64_t)k, own);
        }
    }
    if (copy->tint.set) model_set_tint(to, owner, copy->tint);
}

void model_set_tint(recorder *to, const group *owner, wbm_optional_color tint) {
    for (size_t i = 0; i < owner->handles.count; i++) {
        if (owner->handles.items[i]->kind == HANDLE_RESOURCE) material_set_tint(to, owner->handles.items[i], tint);
    }
}

/* Godot turns faces round for a whole instance, and so reflected copies get a reflected one of their own. */
static void add_batch(resource_cache *cache, const wbm_instance *copies, size_t count, double range, group *owner) {
    recorder *to = cache->to;
    group_hold(to, owner, copies->model.id);
    const model_details *details = upload(cache, copies->model);
    wbm_transform pose = translation(copies->transform.position);
    const double flip = pose.z.z = is_reflected(&copies->transform) ? -1 : 1;
    wbm_bounds bounds = NO_BOUNDS;
    double scale = 0;
    float *buffer = new_zeroed(count, sizeof(float[FLOATS_PER_COPY]));
    for (size_t i = 0; i < count; i++) {
        const wbm_transform *t = &copies[i].transform;
        const wbm_vec3 at = minus(t->position, pose.position);
        const double rows[] = {t->x.x, t->y.x, t->z.x,        at.x,          t->x.y,        t->y.y,
                               t->z.y, at.y,   t->x.z * flip, t->y.z * flip, t->z.z * flip, at.z * flip};
        for (size_t k = 0; k < FLOATS_PER_COPY; k++) buffer[i * FLOATS_PER_COPY + k] = (float)rows[k];
        scale = fmax(scale, largest_scale(t));
        bounds = bounds_with(bounds, at, details->radius * largest_scale(t));
    }
    const gd_value packed = gd_packed(GD_TYPE(PACKED_FLOAT32_ARRAY), buffer, count * FLOATS_PER_COPY);
    free(buffer);
    /* Godot measures to the middle of the whole. */
    const double reach =
        (range > 0 ? range : details->size * scale * SIZES_IN_SIGHT) + length_of(minus(bounds.high, bounds.low)) / 2;
    for (size_t i = 0; i < details->mesh_count; i++) {
        handle *multimesh = group_add(owner, CREATE(&to->commands, HANDLE_RESOURCE, "multimesh_create"));
        RECORD(&to->commands, multimesh, "multimesh_allocate_data", (int64_t)count, TRANSFORM_3D);
        RECORD(&to->commands, multimesh, "multimesh_set_mesh",
               resource_copy(resource_entry_of(cache, copies->model.id), i));
        RECORD(&to->commands, multimesh, "multimesh_set_buffer", gd_copy(&packed));
        set_range(to, group_add_instance(to, owner, multimesh, pose), reach);
    }
    gd_free(packed);
}

static int compare_batches(const void *left, const void *right) {
    const wbm_instance *a = left, *b = right;
    if (a->model.id != b->model.id) return a->model.id < b->model.id ? -1 : 1;
    return is_reflected(&a->transform) - is_reflected(&b->transform);
}

void model_add_batches(resource_cache *cache, wbm_instance *copies, size_t count, double range, group *owner) {
    if (count) qsort(copies, count, sizeof *copies, compare_batches);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_batches(&copies[first], &copies[end]) == 0) end++;
        if (end - first == 1 && range == 0) {
            model_add_copy(cache, &(wbm_instance){copies[first].model, copies[first].transform}, owner);
        } else {
            add_batch(cache, copies + first, end - first, range, owner);
        }
    }
}
