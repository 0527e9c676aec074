/* Drawables: a mesh with its materials, split into submeshes by pipeline; and for a model, its levels of detail. */
#include "render/gpu/cache.h"

#include "base/assert.h"
#include "base/maths/vector.h"
#include "pattern/layers.h"
#include "registry/model_lod.h"
#include "registry/registry.h"

wbm_gpu_material wbm_gpu_cache_material(wbm_gpu_cache *cache, wbm_material material) {
    const wbm_material_data *data = wbm_material_get(cache->gpu->registry, material);
    /* Panes are worked out as they are drawn. */
    if (!wbm_pattern_has_panes(data->pattern)) cache->patterns.wanted |= 1u << data->pattern;
    return wbm_gpu_material_pack(cache->gpu, &cache->textures, data);
}

static unsigned style_of(const wbm_registry *registry, const wbm_material_data *material) {
    if (wbm_pattern_has_panes(material->pattern)) return WBM_PIPELINE_PANES;
    if (wbm_pattern_is_card(material->pattern)) return WBM_PIPELINE_LEAF_CARDS;
    switch (wbm_material_traits_of(registry, material).alpha) {
    case WBM_ALPHA_CLASS_CUTOUT: return WBM_PIPELINE_CUTOUT;
    case WBM_ALPHA_CLASS_TRANSLUCENT: return WBM_PIPELINE_TRANSLUCENT;
    default: return WBM_PIPELINE_OPAQUE;
    }
}

static bool is_cut_out(unsigned style) { return style == WBM_PIPELINE_LEAF_CARDS || style == WBM_PIPELINE_CUTOUT; }

/* Submeshes that differ only in how they are shaded are one to a shadow map. */
static unsigned caster_of(unsigned style, wbm_material_traits traits) {
    switch (style) {
    case WBM_PIPELINE_PANES: return WBM_PIPELINE_OPAQUE;
    case WBM_PIPELINE_MARKING: return WBM_CASTS_NO_SHADOW;
    case WBM_PIPELINE_TRANSLUCENT: return traits.casts_shadow ? WBM_PIPELINE_CUTOUT : WBM_CASTS_NO_SHADOW;
    default: return style;
    }
}

static wbm_submesh submesh_of(const wbm_registry *registry, const wbm_gpu_mesh *mesh, size_t index,
                              const wbm_material *materials) {
    const wbm_mesh_part *part = &mesh->parts[index].part;
    const wbm_material_data *first = wbm_material_get(registry, materials[part->slot]);
    const wbm_material_data *second = wbm_material_get(registry, materials[part->blend_slot]);
    const wbm_material_traits traits = wbm_material_traits_of(registry, first);
    const bool is_marking = part->kind == WBM_MESH_MARKING;
    const unsigned style = is_marking ? WBM_PIPELINE_MARKING : style_of(registry, first);
    unsigned pipeline = style;
    if (part->kind == WBM_MESH_SHEET || is_cut_out(style)) pipeline |= WBM_PIPELINE_TWO_SIDED;
    if (style != WBM_PIPELINE_LEAF_CARDS && style != WBM_PIPELINE_PANES) {
        if (traits.is_textured || wbm_material_traits_of(registry, second).is_textured)
            pipeline |= WBM_PIPELINE_TEXTURED;
        if (first != second && !is_marking) pipeline |= WBM_PIPELINE_BLEND;
    }
    /* Paint writes no depth, so all layers go in one list, which keeps their order. */
    if (is_marking && part->layer) pipeline = WBM_PIPELINE_DECAL | WBM_PIPELINE_TEXTURED;
    return (wbm_submesh){.first_index = part->first_index,
                         .index_count = part->index_count,
                         .first_vertex = mesh->vertices.first,
                         .pipeline = (uint8_t)pipeline,
                         .caster = (uint8_t)caster_of(style, traits),
                         .has_prepass = style == WBM_PIPELINE_TRANSLUCENT && traits.has_solid_parts,
                         .centre = mesh->parts[index].centre};
}

static bool upload_materials(wbm_gpu_cache *cache, const wbm_material *materials, const bool *tinted, size_t count,
                             wbm_heap_range *range) {
    wbm_gpu *gpu = cache->gpu;
    wbm_gpu_material *packed = wbm_alloc(gpu->allocator, count, sizeof *packed);
    if (!wbm_gpu_require(gpu, packed)) return false;
    for (size_t i = 0; i < count; i++) {
        packed[i] = materials[i].id ? wbm_gpu_cache_material(cache, materials[i]) : (wbm_gpu_material){0};
        if (tinted && tinted[i]) packed[i].pattern_metallic_and_flags |= WBM_GPU_MATERIAL_TINTED;
    }
    /* After a failure a material may have lost its texture, and must not be kept so. */
    const bool uploaded = gpu->failure.status == WBM_OK && wbm_heap_alloc(gpu, &cache->materials, packed, count, range);
    wbm_free(gpu->allocator, packed);
    return uploaded;
}

static wbm_drawable *list_submeshes(wbm_gpu *gpu, wbm_gpu_mesh *mesh, const wbm_material *materials) {
    wbm_drawable *made = wbm_alloc_zeroed(gpu->allocator, 1, sizeof *made + mesh->part_count * sizeof(wbm_submesh));
    if (!wbm_gpu_require(gpu, made)) return NULL;
    made->mesh = mesh;
    for (size_t i = 0; i < mesh->part_count; i++) {
        const wbm_submesh submesh = submesh_of(gpu->registry, mesh, i, materials);
        const bool is_translucent = submesh.pipeline >= WBM_PIPELINE_TRANSLUCENT;
        wbm_submesh *last = made->submesh_count ? &made->submeshes[made->submesh_count - 1] : NULL;
        WBM_ASSERT(!last || last->first_index + last->index_count == submesh.first_index);
        if (last && last->pipeline == submesh.pipeline && !is_translucent) {
            last->index_count += submesh.index_count;
        } else {
            made->submeshes[made->submesh_count++] = submesh;
        }
        made->is_translucent |= is_translucent;
    }
    return made;
}

wbm_drawable *wbm_drawable_create(wbm_gpu_cache *cache, wbm_mesh mesh, const wbm_material *materials,
                                  const bool *tinted, size_t count) {
    wbm_gpu_mesh *cached = wbm_gpu_cache_mesh(cache, mesh);
    wbm_drawable *made = cached ? list_submeshes(cache->gpu, cached, materials) : NULL;
    if (made && upload_materials(cache, materials, tinted, count, &made->materials)) return made;
    wbm_free(cache->gpu->allocator, made);
    return NULL;
}

void wbm_drawable_destroy(wbm_gpu_cache *cache, wbm_drawable *drawable) {
    if (!drawable) return;
    for (wbm_drawable *coarse = drawable->next_lod, *next; coarse; coarse = next) {
        next = coarse->next_lod;
        wbm_gpu_mesh_destroy(cache, coarse->mesh);
        wbm_free(cache->gpu->allocator, coarse);
    }
    wbm_heap_release(cache->gpu, &cache->materials, &drawable->materials);
    wbm_free(cache->gpu->allocator, drawable);
}

typedef struct lod_chain {
    wbm_gpu_cache *cache;
    const wbm_model_data *model;
    wbm_drawable *last;
} lod_chain;

static wbm_status add_lod(void *user, const wbm_mesh_data *mesh, float cells, wbm_error *error) {
    (void)error;
    lod_chain *chain = user;
    wbm_gpu_mesh *cached = wbm_gpu_mesh_create(chain->cache, mesh);
    wbm_drawable *made = cached ? list_submeshes(chain->cache->gpu, cached, chain->model->materials) : NULL;
    if (cached && !made) wbm_gpu_mesh_destroy(chain->cache, cached);
    if (!made) return WBM_ERROR_MEMORY;
    made->cells = cells;
    chain->last->next_lod = made;
    chain->last = made;
    return WBM_OK;
}

static wbm_drawable *upload_model(wbm_gpu_cache *cache, const wbm_model_data *model) {
    wbm_drawable *made =
        wbm_drawable_create(cache, model->mesh, model->materials, model->tinted, model->material_count);
    if (!made) return NULL;
    made->model = model;
    if (!made->submesh_count) return made;
    made->radius = wbm_model_radius(model);
    made->coverage = (float)wbm_min(
        sqrt(wbm_mesh_surface_area(wbm_mesh_get(cache->gpu->registry, model->mesh)) / 2) / made->radius, 1);
    lod_chain chain = {cache, model, made};
    if (wbm_model_visit_lods(cache->gpu->registry, model, add_lod, &chain, wbm_gpu_error(cache->gpu)) == WBM_OK)
        return made;
    wbm_drawable_destroy(cache, made);
    return NULL;
}

wbm_drawable *wbm_gpu_cache_model(wbm_gpu_cache *cache, wbm_model model) {
    const size_t index = wbm_resource_index(model.id);
    const wbm_gpu_cache_entry *known = index < cache->by_index.count ? &cache->by_index.items[index] : NULL;
    if (known && known->copy && known->id == model.id && known->type == WBM_RESOURCE_MODEL) return known->copy;

    /* Another thread may release it at any time, but only this one sweeps: so its data lasts as long as its copy. */
    wbm_registry *registry = cache->gpu->registry;
    if (wbm_resource_retain(registry, model.id) != WBM_OK) return NULL;
    const wbm_model_data *data = wbm_model_get(registry, model);
    wbm_drawable *made =
        data && wbm_gpu_cache_find(cache, model.id, WBM_RESOURCE_MODEL) ? upload_model(cache, data) : NULL;
    if (made) cache->by_index.items[index].copy = made;
    wbm_resource_release(registry, model.id);
    return made;
}
