/* Makes pieces: by binding a shared patch to one world's materials and models, or by copying a description. */
#include "world/piece.h"

#include "base/assert.h"
#include "geometry/hull.h"

#include "base/hash.h"
#include "registry/context.h"

typedef struct piece_source {
    wbm_bound_piece *piece;
    const wbm_piece *desc;
    const wbm_patch_binding *binding;
    const wbm_patch *patch;
    const bool *left_out;
} piece_source;

static void destroy_piece(void *object) {
    wbm_bound_piece *dead = object;
    const wbm_piece *piece = &dead->piece;
    wbm_registry *registry = dead->context->registry;
    wbm_weak_map *cache = atomic_load(&dead->context->caches[WBM_CACHE_PIECES]);
    if (dead->key) wbm_weak_map_forget(cache, dead->key, dead);
    if (atomic_load(&dead->is_lent)) wbm_weak_map_forget(cache, piece->serial, dead);
    atomic_fetch_sub_explicit(&dead->context->road_bytes, atomic_load(&dead->bytes), memory_order_relaxed);
    wbm_drop(atomic_load(&dead->earlier));
    wbm_drop(atomic_load(&dead->query_index));
    wbm_drop(atomic_load(&dead->paint_index));
    if (piece->mesh.id) wbm_resource_release(registry, piece->mesh.id);
    for (size_t i = 0; i < piece->material_count; i++) {
        if (piece->materials[i].id) wbm_resource_release(registry, piece->materials[i].id);
    }
    /* The models of a road's or a junction's piece are held by its profiles. */
    for (size_t i = 0; !dead->patch && i < piece->instance_count; i++)
        wbm_resource_release(registry, piece->instances[i].model.id);
    for (size_t i = 0; i < dead->binding.palette.count; i++) wbm_drop(dead->binding.palette.profiles[i]);
    wbm_drop(dead->binding.style);
    wbm_drop(dead->patch);
    wbm_arena_free(&dead->arena);
    wbm_free(dead->arena.allocator, dead);
}

static wbm_bounds bounds_of_copy(const wbm_registry *registry, wbm_model model, const wbm_transform *transform) {
    const wbm_model_data *data = wbm_model_get(registry, model);
    return data ? wbm_transform_bounds(transform, data->bounds)
                : (wbm_bounds){transform->position, transform->position};
}

/* Gives the piece its lights, which are `own` and those of its instances' models, and then its bounds. */
static void set_lights_and_bounds(wbm_bound_piece *made, const wbm_light *own, size_t own_count) {
    wbm_piece *piece = &made->piece;
    const wbm_registry *registry = made->context->registry;
    WBM_ARRAY(wbm_light) lights = {0};
    WBM_ARENA_RESERVE(&made->arena, &lights, own_count);
    for (size_t i = 0; i < own_count; i++) WBM_APPEND(&made->arena, &lights, own[i]);
    piece->bounds = made->mesh && made->mesh->vertex_count ? made->mesh->bounds : WBM_NO_BOUNDS;
    wbm_area colliders = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < piece->instance_count; i++) {
        const wbm_instance *instance = &piece->instances[i];
        const wbm_model_data *model = wbm_model_get(registry, instance->model);
        WBM_ASSERT(model);
        piece->bounds = wbm_bounds_join(piece->bounds, bounds_of_copy(registry, instance->model, &instance->transform));
        for (size_t k = 0; k < model->light_count; k++)
            WBM_APPEND(&made->arena, &lights, wbm_light_place(&model->lights[k], &instance->transform));
        if (!model->collides) continue;
        const wbm_area area = wbm_area_of(wbm_transform_bounds(&instance->transform, model->collision_bounds));
        made->collision_reach =
            wbm_max(made->collision_reach, wbm_area_reach(area, wbm_xz_of(instance->transform.position)));
        colliders = wbm_area_union(colliders, area);
    }
    for (size_t i = 0; i < own_count; i++) piece->bounds = wbm_bounds_with(piece->bounds, own[i].position);
    if (piece->bounds.low.x > piece->bounds.high.x) {
        const wbm_vec3 origin = made->mesh ? made->mesh->origin : (wbm_vec3){0};
        piece->bounds = (wbm_bounds){origin, origin};
    }
    piece->lights = lights.items;
    piece->light_count = lights.count;
    made->located.area = wbm_area_union(wbm_area_of(piece->bounds), colliders);
}

static wbm_status hold_mesh(wbm_bound_piece *made, wbm_mesh mesh, const wbm_material *materials, size_t count,
                            wbm_error *error) {
    wbm_registry *registry = made->context->registry;
    wbm_piece *piece = &made->piece;
    WBM_TRY(wbm_registry_check(registry, mesh.id, WBM_RESOURCE_MESH, "mesh", error));
    if (mesh.id) wbm_resource_retain(registry, mesh.id);
    piece->mesh = mesh;
    made->mesh = wbm_mesh_get(registry, mesh);
    piece->materials = materials;
    for (; piece->material_count < count; piece->material_count++) {
        const uint64_t id = materials[piece->material_count].id;
        WBM_TRY(wbm_registry_check(registry, id, WBM_RESOURCE_MATERIAL, "materials", error));
        if (id) wbm_resource_retain(registry, id);
    }
    return WBM_OK;
}

static wbm_status copy_piece(void *user, wbm_error *error) {
    wbm_bound_piece *made = ((piece_source *)user)->piece;
    const wbm_piece *desc = ((piece_source *)user)->desc;
    wbm_piece *piece = &made->piece;
    piece->name = wbm_arena_text(&made->arena, desc->name);
    piece->road = desc->road;
    piece->junction = desc->junction;
    const wbm_material *materials =
        wbm_arena_copy(&made->arena, desc->materials, desc->material_count, sizeof *materials);
    WBM_TRY(hold_mesh(made, desc->mesh, materials, desc->material_count, error));
    piece->instances = wbm_arena_copy(&made->arena, desc->instances, desc->instance_count, sizeof *desc->instances);
    for (; piece->instance_count < desc->instance_count; piece->instance_count++) {
        if (wbm_resource_retain(made->context->registry, desc->instances[piece->instance_count].model.id) != WBM_OK)
            return wbm_fail(error, WBM_ERROR_STALE, "instances", "names a model that is gone");
    }
    set_lights_and_bounds(made, desc->lights, desc->light_count);
    return WBM_OK;
}

static void bind_props(wbm_bound_piece *made) {
    const wbm_patch *patch = made->patch;
    wbm_prop *props = wbm_arena_alloc(&made->arena, patch->placement_count, sizeof *props);
    wbm_instance *instances = wbm_arena_alloc(&made->arena, patch->placement_count, sizeof *instances);
    WBM_ARRAY(wbm_light) lights = {0};
    for (size_t i = 0; i < patch->placement_count; i++) {
        if (made->left_out && made->left_out[i]) continue;
        const wbm_prop prop = wbm_patch_prop(patch, made->binding.palette, i);
        if (!patch->placements[i].tag) props[made->prop_count++] = prop;

        if (prop.model.id) instances[made->piece.instance_count++] = (wbm_instance){prop.model, prop.transform};
        if (prop.has_light) WBM_APPEND(&made->arena, &lights, prop.light);
    }
    made->props = props;
    made->piece.instances = instances;
    set_lights_and_bounds(made, lights.items, lights.count);
    /* So that it is found again when what a copy stood on goes away. */
    for (size_t i = 0; i < patch->placement_count; i++) {
        const wbm_vec3 at = patch->placements[i].transform.position;
        made->located.area = wbm_area_union(made->located.area, (wbm_area){at.x, at.z, at.x, at.z});
    }
}

static wbm_status bind_patch(void *user, wbm_error *error) {
    const piece_source *work = user;
    wbm_bound_piece *made = work->piece;
    wbm_arena *arena = &made->arena;
    const wbm_patch *patch = work->patch;
    wbm_patch_binding binding = *work->binding;
    made->piece.name = binding.name = wbm_arena_text(arena, binding.name);
    made->piece.road = binding.road;
    made->piece.junction = binding.junction;
    binding.palette.profiles = wbm_arena_copy(arena, binding.palette.profiles, binding.palette.count, sizeof(void *));
    if (binding.members)
        binding.members = wbm_arena_copy(arena, binding.members, binding.member_count, sizeof(wbm_road));
    /* Only after the last allocation, whose failure would leave them held. */
    for (size_t i = 0; i < binding.palette.count; i++) wbm_hold(binding.palette.profiles[i]);
    wbm_hold(binding.style);
    made->binding = binding;
    if (work->left_out) made->left_out = wbm_arena_copy(arena, work->left_out, patch->placement_count, sizeof(bool));

    wbm_material *materials = WBM_ARENA_NEW(arena, wbm_material, patch->slot_count);
    for (size_t i = 0; i < patch->slot_count; i++) {
        const wbm_slot *slot = wbm_patch_slot(patch, binding.palette, i);
        materials[i] = slot->material;
        made->sources[i] = (wbm_slot_source){slot->section, slot->material, slot->side};
    }
    made->from = patch->from;
    WBM_ASSERT(patch->from <= patch->to);
    WBM_TRY(hold_mesh(made, patch->mesh, materials, patch->slot_count, error));
    bind_props(made);
    return WBM_OK;
}

/* By content and never by handles, so that it outlasts eviction and a reload. */
static uint64_t serial_of(const wbm_registry *registry, const wbm_piece *piece, uint64_t hash) {
    hash = wbm_hash_text(wbm_hash_u64(hash, piece->junction.id), piece->name);
    for (size_t i = 0; i < piece->material_count; i++) {
        const wbm_material_data *material = wbm_material_get(registry, piece->materials[i]);
        hash = material ? wbm_hash_text(hash + material->hash, material->name) : wbm_mix(hash);
    }
    for (const wbm_instance *copy = piece->instances; copy && copy < piece->instances + piece->instance_count; copy++) {
        const wbm_model_data *model = wbm_model_get(registry, copy->model);
        hash = wbm_hash_bytes(wbm_hash_text(hash + model->hash, model->name), &copy->transform, sizeof copy->transform);
    }
    for (size_t i = 0; i < piece->light_count; i++) hash = wbm_light_hash(hash, &piece->lights[i]);
    return hash + !hash;
}

/* Roughly. One that leaves props out shares its mesh with the piece that has them all. */
static size_t size_of(const wbm_bound_piece *made) {
    const wbm_mesh_data *mesh = made->left_out ? NULL : made->mesh;
    const wbm_patch *patch = mesh ? made->patch : NULL;
    return 4 * sizeof *made + made->piece.instance_count * (sizeof(wbm_instance) + sizeof(wbm_prop)) +
           (mesh ? mesh->vertex_count * sizeof *mesh->vertices + mesh->index_count * sizeof *mesh->indices : 0) +
           (patch ? mesh->vertex_count * sizeof *patch->places + patch->ring_count * sizeof *patch->rings +
                        patch->rim_count * sizeof *patch->rim
                  : 0);
}

static wbm_status make_piece(wbm_context *context, wbm_status (*fill)(void *user, wbm_error *error), piece_source work,
                             wbm_bound_piece **piece, wbm_error *error) {
    const size_t slots = work.binding ? work.patch->slot_count : 0;
    wbm_bound_piece *made = work.piece =
        wbm_alloc_zeroed(context->allocator, 1, sizeof *made + slots * sizeof made->sources[0]);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->located.counted, destroy_piece);
    made->context = context;
    made->arena.allocator = context->allocator;
    made->patch = wbm_hold(work.patch);
    const wbm_status status = wbm_arena_run(&made->arena, fill, &work, error);
    if (status == WBM_OK) {
        const uint64_t seed = work.binding ? wbm_hash_u64(work.binding->identity, work.patch->key) : work.desc->serial;
        made->piece.serial = serial_of(context->registry, &made->piece, seed);
        wbm_piece_charge(made, size_of(made));
        *piece = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

wbm_status wbm_piece_create(wbm_context *context, const wbm_piece *desc, wbm_bound_piece **piece, wbm_error *error) {
    return make_piece(context, copy_piece, (piece_source){.desc = desc}, piece, error);
}

wbm_status wbm_piece_bind(wbm_context *context, const wbm_patch_binding *binding, const wbm_patch *patch,
                          const bool *left_out, wbm_bound_piece **piece, wbm_error *error) {
    WBM_ASSERT(patch->key == binding->patch_key);
    return make_piece(context, bind_patch, (piece_source){.binding = binding, patch, left_out}, piece, error);
}

void wbm_piece_charge(const wbm_bound_piece *piece, size_t bytes) {
    atomic_fetch_add_explicit(&((wbm_bound_piece *)piece)->bytes, bytes, memory_order_relaxed);
    atomic_fetch_add_explicit(&piece->context->road_bytes, bytes, memory_order_relaxed);
}

bool wbm_piece_note_lent(const wbm_bound_piece *piece) {
    wbm_bound_piece *own = (wbm_bound_piece *)piece;
    wbm_weak_map *cache = wbm_context_weak_cache(piece->context, WBM_CACHE_PIECES);
    if (!cache) return false;
    if (atomic_exchange(&own->is_lent, true)) return true;
    wbm_bound_piece *twin = wbm_weak_map_find(cache, piece->piece.serial);
    if (twin) {
        void *first = atomic_load(&twin->earlier);
        wbm_publish(&own->earlier, wbm_hold(first ? first : twin));
        wbm_drop(twin);
    }
    return wbm_weak_map_put(cache, piece->piece.serial, piece);
}

const wbm_piece *wbm_piece_retain(const wbm_piece *piece) {
    if (piece) wbm_hold(wbm_bound_piece_of(piece));
    return piece;
}

void wbm_piece_release(const wbm_piece *piece) {
    if (piece) wbm_drop(wbm_bound_piece_of(piece));
}
