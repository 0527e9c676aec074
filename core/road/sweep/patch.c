/* Finds a patch in the cache, or builds it and packs it into one allocation and a mesh. */
#include "base/error.h"
#include "base/hash.h"
#include "base/weak.h"
#include "geometry/transform.h"
#include "registry/context.h"
#include "road/sweep/builder.h"

static void destroy_patch(void *object) {
    wbm_patch *patch = object;
    wbm_registry *registry = patch->registry;
    wbm_weak_map_forget(patch->cache, patch->key, patch);
    wbm_drop(patch->cache);
    wbm_resource_release(registry, patch->mesh.id);
    wbm_free(wbm_registry_allocator(registry), patch);
    wbm_registry_release(registry);
}

#define PACK_LIST(packer, list) wbm_pack(packer, (list).items, (list).count, sizeof *(list).items)

static wbm_patch *pack(wbm_packer *packer, const wbm_builder *builder) {
    wbm_patch *patch = wbm_pack(packer, NULL, 1, sizeof *patch);
    wbm_patch packed = {.slot_count = builder->slots.count,
                        .roadway_slots = builder->roadway_slots,
                        .from = builder->from,
                        .to = builder->to,
                        .ring_count = builder->rings.count,
                        .span_count = builder->spans.count,
                        .bridge = builder->bridge,
                        .tunnel = builder->tunnel,
                        .rim_count = builder->rim.count,
                        .open_end_count = builder->open_ends.count,
                        .placement_count = builder->placements.count,
                        .note_count = builder->notes.count};
    packed.slots = PACK_LIST(packer, builder->slots);
    packed.places = PACK_LIST(packer, builder->places);
    packed.rings = PACK_LIST(packer, builder->rings);
    packed.spans = PACK_LIST(packer, builder->spans);
    packed.rim = PACK_LIST(packer, builder->rim);
    packed.open_ends = PACK_LIST(packer, builder->open_ends);
    packed.placements = PACK_LIST(packer, builder->placements);
    packed.notes = PACK_LIST(packer, builder->notes);
    if (patch) memcpy(patch, &packed, sizeof packed);
    return patch;
}

static int compare_placements(const void *first, const void *second) {
    const wbm_placement *a = first, *b = second;
    const double keys[][2] = {{a->s, b->s},
                              {a->slot, b->slot},
                              {a->repeat, b->repeat},
                              {a->transform.position.x, b->transform.position.x},
                              {a->transform.position.z, b->transform.position.z},
                              {a->transform.x.x, b->transform.x.x},
                              {a->transform.y.y, b->transform.y.y},
                              {a->model, b->model}};
    size_t i = 0;
    while (i + 1 < WBM_COUNT_OF(keys) && keys[i][0] == keys[i][1]) i++;
    return WBM_COMPARE(keys[i][0], keys[i][1]);
}

wbm_status wbm_patch_create(wbm_context *context, uint64_t key, wbm_builder *builder, const wbm_patch **patch,
                            wbm_error *error) {
    wbm_weak_map *cache = wbm_context_weak_cache(context, WBM_CACHE_PATCHES);
    if (!cache) return wbm_fail_memory(error);
    builder->parts.count -= builder->parts.count && !builder->parts.items[builder->parts.count - 1].index_count;
    wbm_sort(builder->placements.items, builder->placements.count, sizeof(wbm_placement), compare_placements);
    wbm_packer packer = {0};
    pack(&packer, builder);
    if (!wbm_packer_allocate(&packer, builder->arena->allocator)) return wbm_fail_memory(error);
    wbm_patch *made = pack(&packer, builder);
    wbm_counted_init(&made->counted, destroy_patch);
    made->cache = wbm_hold(cache);
    made->registry = wbm_registry_retain(context->registry);
    made->key = key;
    const wbm_mesh_desc mesh = {.origin = builder->origin,
                                .vertices = builder->vertices.items,
                                .vertex_count = builder->vertices.count,
                                .indices = builder->indices.items,
                                .index_count = builder->indices.count,
                                .parts = builder->parts.items,
                                .part_count = builder->parts.count};
    wbm_status status = wbm_mesh_create(context->registry, &mesh, &made->mesh, error);
    if (status == WBM_OK && !wbm_weak_map_put(cache, key, made)) status = wbm_fail_memory(error);
    if (status == WBM_OK) {
        *patch = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

/* Slots are named by the first place of their profile, so which places hold one profile is part of the content. */
uint64_t wbm_patch_key(uint64_t inputs, wbm_palette palette) {
    uint64_t hash = inputs;
    for (size_t i = 0; i < palette.count; i++) {
        size_t first = 0;
        while (palette.profiles[first] != palette.profiles[i]) first++;
        hash = wbm_hash_u64(hash + first, palette.profiles[i]->cross_section.hash);
    }
    return hash;
}

wbm_status wbm_patch_find(wbm_context *context, uint64_t key, const wbm_patch **patch, wbm_error *error) {
    wbm_weak_map *cache = wbm_context_weak_cache(context, WBM_CACHE_PATCHES);
    if (!cache) return wbm_fail_memory(error);
    *patch = wbm_weak_map_find(cache, key);
    return WBM_OK;
}

wbm_prop wbm_patch_prop(const wbm_patch *patch, wbm_palette palette, size_t placement) {
    const wbm_placement *copy = &patch->placements[placement];
    const wbm_repeat *repeat = &wbm_patch_slot(patch, palette, copy->slot)->section->data->repeats[copy->repeat];
    const wbm_transform *transform = &copy->transform;
    return (wbm_prop){.model = repeat->model_count ? repeat->models[copy->model] : (wbm_model){0},
                      .has_light = repeat->has_light,
                      .light = repeat->has_light ? wbm_light_place(&repeat->light, transform) : (wbm_light){0},
                      .transform = *transform,
                      .rotation = wbm_rotation_towards(transform->x, transform->y),
                      .reflected = wbm_transform_reflects(transform),
                      .s = copy->s,
                      .is_panel = repeat->span,
                      .from = copy->from,
                      .to = copy->to};
}
