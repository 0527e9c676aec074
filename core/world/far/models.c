/* The placed models of a far piece. One stands on its road's own line where it is on that road, and else on the bare
 * ground, which earthworks seldom move by as much as a pixel. */
#include "base/error.h"
#include "base/hash.h"
#include "world/decor/layout.h"
#include "world/far/builder.h"

typedef struct found_model {
    uint64_t hash;
    const wbm_planned_decor *planned;
    const wbm_alignment *road; /* May be NULL. */
} found_model;

typedef struct model_search {
    const wbm_snapshot *snapshot;
    wbm_area cell;
    wbm_arena *arena; /* NULL to list none. */
    WBM_ARRAY(found_model) found;
    uint64_t sum;
    wbm_area read; /* Of the ground. */
} model_search;

static uint64_t hash_model(const wbm_decor_spec *spec, const wbm_alignment *road) {
    const wbm_model_spec *model = &spec->model;
    const wbm_model_data *data = wbm_model_get(spec->context->registry, model->model);
    const wbm_location *at = &spec->at;
    uint64_t hash = wbm_hash_u64(data ? data->hash : 0, road ? road->key : 0);
    hash = road ? wbm_hash_vec3(hash, (wbm_vec3){at->s, model->above, at->offset})
                : wbm_hash_optional(wbm_hash_vec3(hash, (wbm_vec3){at->position.x, model->above, at->position.z}),
                                    at->position.y);
    hash = wbm_hash_vec3(wbm_hash_vec3(hash, model->rotation), model->scale);
    return model->has_light ? wbm_light_hash(hash, &model->light) : hash;
}

static bool note_model(void *user, void *object) {
    model_search *search = user;
    const wbm_planned_decor *planned = object;
    if (planned->spec->kind != WBM_DECOR_MODEL || !wbm_far_cell_holds(search->cell, wbm_xz_at(planned->anchor, 0)))
        return true;
    const wbm_road id = planned->spec->at.road;
    const wbm_alignment *road = id.id ? wbm_network_road(&search->snapshot->network, id)->aligned->alignment : NULL;
    const found_model found = {hash_model(planned->spec, road), planned, road};
    search->sum += found.hash;
    search->read = wbm_area_union(search->read, wbm_area_around(planned->anchor, 0));
    if (search->arena) WBM_APPEND(search->arena, &search->found, found);
    return true;
}

static model_search find_models(const wbm_snapshot *snapshot, wbm_area cell, wbm_arena *arena) {
    model_search search = {snapshot, cell, arena, .read = wbm_area_of(WBM_NO_BOUNDS)};
    if (snapshot->decor.models.count) wbm_grid_visit(&snapshot->decor.grid, cell, note_model, &search);
    return search;
}

static int compare_models(const void *a, const void *b) {
    return WBM_COMPARE(((const found_model *)a)->hash, ((const found_model *)b)->hash);
}

/* `ground` is NULL in a world with no terrain. */
static void add_model(wbm_far_builder *builder, found_model found, const float *ground) {
    const wbm_decor_spec *spec = found.planned->spec;
    double height = wbm_or(spec->at.position.y, ground ? *ground : 0), yaw = 0;
    if (found.road) {
        const wbm_road_sample sample = wbm_alignment_sample(found.road, spec->at.s, spec->at.offset);
        const bool is_beside = spec->at.offset < -sample.left_width || spec->at.offset > sample.right_width;
        height = is_beside && ground ? *ground : sample.position.y;
        yaw = wbm_yaw_along(sample.forward);
    }
    const wbm_transform transform =
        wbm_model_transform(&spec->model, wbm_xz_at(found.planned->anchor, height + spec->model.above), yaw);
    const wbm_light light = wbm_light_place(&spec->model.light, &transform);
    wbm_far_add_copy(builder, (wbm_instance){spec->model.model, transform}, spec->model.has_light ? &light : NULL, 1);
}

wbm_status wbm_far_add_placed_models(wbm_far_builder *builder, wbm_error *error) {
    const wbm_landscape *landscape = &builder->line.snapshot->land.landscape;
    const model_search search = find_models(builder->line.snapshot, builder->cell, builder->arena);
    const size_t count = search.found.count;
    if (!count) return WBM_OK;
    /* The grid has them in the order of adding. */
    wbm_sort(search.found.items, count, sizeof *search.found.items, compare_models);
    wbm_xz *places = wbm_arena_alloc(builder->arena, count, sizeof *places);
    float *ground = wbm_arena_alloc(builder->arena, count, sizeof *ground);
    for (size_t i = 0; i < count; i++) places[i] = search.found.items[i].planned->anchor;
    if (landscape->terrain) WBM_TRY(wbm_landscape_heights(landscape, places, count, ground, error));
    for (size_t i = 0; i < count; i++)
        add_model(builder, search.found.items[i], landscape->terrain ? &ground[i] : NULL);
    return WBM_OK;
}

wbm_status wbm_far_placed_models_hash(const wbm_snapshot *snapshot, wbm_area cell, uint64_t *hash, wbm_error *error) {
    const wbm_landscape *landscape = &snapshot->land.landscape;
    const model_search search = find_models(snapshot, cell, NULL);
    *hash = search.sum;
    if (!search.sum || !landscape->terrain) return WBM_OK;
    uint64_t reshaping = 0;
    WBM_TRY(wbm_reshaping_hash(landscape, search.read, &reshaping, error));
    *hash = wbm_hash_u64(wbm_hash_u64(search.sum, reshaping), wbm_field_hash(landscape->terrain->height)) | 1;
    return WBM_OK;
}
