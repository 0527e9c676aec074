/* A coarse piece has one simplified mesh, the instances that are large enough to see, and all the lights: a street's
 * lamps show from much further than their posts do. Its serial is a hash of what it is made from. */
#include "world/lod/coarse_piece.h"

#include "base/containers/map.h"
#include "base/hash.h"
#include "registry/context.h"

/* Metres: the least size of a copy at level 1, which doubles with each level. It is half a pixel where that level
 * begins, in a picture of 1080 rows. A copy's size is the side of a square with half of its surface. */
#define LEAST_SIZE 0.4

typedef struct piece_builder {
    wbm_context *context;
    const wbm_coarsening *from;
    int level;
    wbm_arena arena;
    wbm_map areas; /* Of the models' surfaces, by id. */
    WBM_ARRAY(wbm_instance) instances;
    WBM_ARRAY(wbm_light) lights; /* Those that none of the instances brings. */
    uint64_t key;
    wbm_bound_piece *made;
} piece_builder;

static void destroy_entry(void *object) {
    wbm_coarse_piece *dead = object;
    wbm_weak_map_forget(dead->cache, dead->key, dead);
    wbm_drop(dead->cache);
    wbm_drop(dead->piece);
    wbm_free(dead->allocator, dead);
}

static bool stands_in(wbm_area area, wbm_vec3 p) {
    return p.x >= area.x0 && p.x < area.x1 && p.z >= area.z0 && p.z < area.z1;
}

static bool is_large_enough(piece_builder *work, const wbm_instance *copy, const wbm_model_data *model) {
    double *area = wbm_map_get(&work->areas, copy->model.id);
    if (!area) {
        area = WBM_ARENA_NEW(&work->arena, double, 1);
        *area = wbm_mesh_surface_area(wbm_mesh_get(work->context->registry, model->mesh));
        wbm_arena_require(&work->arena, wbm_map_put(&work->areas, work->arena.allocator, copy->model.id, area));
    }
    const wbm_transform *t = &copy->transform;
    const double squared_scale = wbm_max(wbm_dot(t->x, t->x), wbm_max(wbm_dot(t->y, t->y), wbm_dot(t->z, t->z)));
    return sqrt(*area * squared_scale / 2) >= ldexp(LEAST_SIZE, work->level - 1);
}

/* A piece lists its own lights first, and then those of its instances. */
static void take_props(piece_builder *work, const wbm_piece *piece) {
    size_t own_lights = piece->light_count;
    for (const wbm_instance *copy = piece->instances; copy < piece->instances + piece->instance_count; copy++) {
        const wbm_model_data *model = wbm_model_get(work->context->registry, copy->model);
        own_lights -= model->light_count;
        if (!stands_in(work->from->props, copy->transform.position)) continue;
        if (is_large_enough(work, copy, model)) {
            WBM_APPEND(&work->arena, &work->instances, *copy);
            continue;
        }
        for (size_t k = 0; k < model->light_count; k++)
            WBM_APPEND(&work->arena, &work->lights, wbm_light_place(&model->lights[k], &copy->transform));
    }
    for (size_t i = 0; i < own_lights; i++) {
        if (stands_in(work->from->props, piece->lights[i].position))
            WBM_APPEND(&work->arena, &work->lights, piece->lights[i]);
    }
}

static wbm_status make_piece(void *user, wbm_error *error) {
    piece_builder *work = user;
    const wbm_coarsening *from = work->from;
    for (size_t i = 0; i < from->pieces.count; i++) take_props(work, &from->pieces.items[i]->piece);
    wbm_piece desc = {.serial = work->key,
                      .name = "",
                      .instances = work->instances.items,
                      .instance_count = work->instances.count,
                      .lights = work->lights.items,
                      .light_count = work->lights.count};
    const wbm_coarse_mesh mesh = from->has_mesh
                                     ? wbm_coarsen_meshes(&work->arena, from->pieces, from->neighbours, work->level)
                                     : (wbm_coarse_mesh){0};
    if (mesh.desc.index_count) {
        WBM_TRY(wbm_mesh_create(work->context->registry, &mesh.desc, &desc.mesh, error));
        desc.materials = mesh.materials.items;
        desc.material_count = mesh.materials.count;
    }
    if (!desc.mesh.id && !desc.instance_count && !desc.light_count) return WBM_OK;
    const wbm_status status = wbm_piece_create(work->context, &desc, &work->made, error);
    wbm_resource_release(work->context->registry, desc.mesh.id);
    return status;
}

static uint64_t hash_serials(uint64_t hash, wbm_piece_list pieces) {
    for (size_t i = 0; i < pieces.count; i++) hash = wbm_hash_u64(hash, pieces.items[i]->piece.serial);
    return wbm_hash_u64(hash, pieces.count);
}

wbm_status wbm_coarse_piece_get(wbm_context *context, const wbm_coarsening *from, const wbm_coarse_piece **piece,
                                wbm_error *error) {
    piece_builder work = {context, from, (int)wbm_min(from->level, WBM_COARSEST_MESH_LEVEL), {context->allocator}};
    uint64_t key = wbm_hash_bytes((uint64_t)work.level * 2 + from->has_mesh, &from->props, sizeof from->props);
    work.key = key = hash_serials(hash_serials(key, from->pieces), from->neighbours);
    wbm_weak_map *cache = wbm_context_weak_cache(context, WBM_CACHE_COARSE_PIECES);
    *piece = cache ? wbm_weak_map_find(cache, key) : NULL;
    if (*piece) return WBM_OK;

    wbm_coarse_piece *entry = cache ? WBM_NEW(context->allocator, wbm_coarse_piece) : NULL;
    if (!entry) return wbm_fail_memory(error);
    wbm_status status = wbm_arena_run(&work.arena, make_piece, &work, error);
    wbm_map_free(&work.areas, context->allocator);
    wbm_arena_free(&work.arena);
    *entry = (wbm_coarse_piece){.allocator = context->allocator, wbm_hold(cache), key, work.made};
    wbm_counted_init(&entry->counted, destroy_entry);
    if (status == WBM_OK && !wbm_weak_map_put(cache, key, entry)) status = wbm_fail_memory(error);
    if (status == WBM_OK) {
        *piece = entry;
    } else {
        wbm_drop(entry);
    }
    return status;
}
