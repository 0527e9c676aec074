/* The placed models of a far piece. */
#include "base/hash.h"
#include "world/decor/layout.h"
#include "world/far/builder.h"

typedef WBM_ARRAY(const wbm_decor_layout *) layout_list;

typedef struct model_search {
    wbm_arena *arena;
    layout_list found;
} model_search;

static uint64_t hash_model(const wbm_decor_layout *layout) {
    const wbm_piece *piece = &layout->piece->piece;
    uint64_t hash = 0;
    for (size_t i = 0; i < piece->light_count; i++)
        hash = wbm_hash_double(wbm_hash_vec3(hash, piece->lights[i].position), piece->lights[i].intensity);
    if (!piece->instance_count) return hash;
    hash = wbm_hash_u64(hash, wbm_model_get(layout->spec->context->registry, piece->instances->model)->hash);
    return wbm_hash_bytes(hash, &piece->instances->transform, sizeof(wbm_transform));
}

static bool list_model(void *user, void *object) {
    model_search *search = user;
    const wbm_decor_layout *layout = object;
    if (layout->piece) WBM_APPEND(search->arena, &search->found, layout);
    return true;
}

static int compare_models(const void *a, const void *b) {
    return WBM_COMPARE(hash_model(*(const void *const *)a), hash_model(*(const void *const *)b));
}

wbm_status wbm_far_add_placed_models(wbm_far_builder *builder, wbm_error *error) {
    (void)error;
    model_search search = {builder->arena};
    wbm_grid_visit(&builder->line.snapshot->decor.grid, builder->cell, list_model, &search);
    wbm_sort((void *)search.found.items, search.found.count, sizeof *search.found.items, compare_models);
    for (size_t i = 0; i < search.found.count; i++) {
        const wbm_decor_layout *layout = search.found.items[i];
        const wbm_piece *piece = &layout->piece->piece;
        const wbm_instance bare = {.transform = {.position = layout->position}};
        wbm_far_add_copy(builder, piece->instance_count ? *piece->instances : bare,
                         layout->spec->model.has_light ? piece->lights : NULL, 1);
    }
    return WBM_OK;
}

static bool add_hash(void *sum, void *object) {
    const wbm_decor_layout *layout = object;
    if (layout->piece) *(uint64_t *)sum += hash_model(layout);
    return true;
}

uint64_t wbm_far_placed_models_hash(const wbm_snapshot *snapshot, wbm_area area) {
    uint64_t sum = 0;
    wbm_grid_visit(&snapshot->decor.grid, area, add_hash, &sum);
    return sum;
}
