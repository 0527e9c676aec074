/* The key of a file in a tiled export: a hash of everything that its bytes are made from, as in a build system.
 *
 * The registry's hashes are of content alone, so the names that the file carries are added here. The terrain enters by
 * the keys of its tiles, which cost far less than the tiles. Whatever the writer learns to write must be added too. */
#include "io/gltf/write/contents.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "io/gltf/write/ground/simplifier.h"
#include "io/gltf/write/writer.h"
#include "registry/registry.h"

static uint64_t with_material(uint64_t key, const wbm_registry *registry, wbm_material material) {
    const wbm_material_data *data = wbm_material_get(registry, material);
    if (!data) return wbm_hash_u64(key, 0);
    key = wbm_hash_text(wbm_hash_u64(key, data->hash), data->name);
    const wbm_texture maps[] = {data->texture, data->normal_map, data->roughness_map};
    for (size_t i = 0; i < WBM_COUNT_OF(maps); i++) {
        const wbm_texture_data *texture = wbm_texture_get(registry, maps[i]);
        if (texture) key = wbm_hash_text(key, wbm_gltf_texture_name(texture));
    }
    return key;
}

/* By part, as the numbers of the slots are not written. */
static uint64_t with_parts(uint64_t key, const wbm_registry *registry, const wbm_mesh_data *mesh,
                           const wbm_material *materials) {
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        const wbm_material own = materials[mesh->parts[i].slot], blended = materials[mesh->parts[i].blend_slot];
        key = with_material(key, registry, own);
        if (blended.id != own.id) key = with_material(key + 1, registry, blended);
    }
    return key;
}

static uint64_t with_model(uint64_t key, const wbm_registry *registry, wbm_model model) {
    const wbm_model_data *data = wbm_model_get(registry, model);
    if (!data) return wbm_hash_u64(key, 0);
    key = wbm_hash_text(wbm_hash_u64(key, data->hash), data->name);
    return with_parts(key, registry, wbm_mesh_get(registry, data->mesh), data->materials);
}

static uint64_t with_instance(uint64_t key, const wbm_registry *registry, const wbm_instance *instance) {
    const wbm_transform *t = &instance->transform;
    key = wbm_hash_vec3(wbm_hash_vec3(wbm_hash_vec3(wbm_hash_vec3(key, t->x), t->y), t->z), t->position);
    return with_model(wbm_gltf_with_tint(key, instance->tint), registry, instance->model);
}

static uint64_t with_area(uint64_t key, wbm_area area) {
    return wbm_hash_double(wbm_hash_vec3(key, (wbm_vec3){area.x0, area.z0, area.x1}), area.z1);
}

static uint64_t with_water(uint64_t key, const wbm_registry *registry, const wbm_water_surface *water) {
    key = with_material(wbm_hash_double(key, water->level), registry, water->material);
    for (size_t i = 0; i < water->outline_count; i++) key = wbm_hash_vec3(key, wbm_water_position(water, i));
    return key;
}

uint64_t wbm_gltf_piece_key(const wbm_registry *registry, const wbm_piece *piece) {
    uint64_t key = with_parts(0, registry, wbm_mesh_get(registry, piece->mesh), piece->materials);
    for (size_t i = 0; i < piece->instance_count; i++) key = with_instance(key, registry, &piece->instances[i]);
    return key;
}

typedef struct piece_sum {
    const wbm_registry *registry;
    uint64_t sum;
} piece_sum;

static bool add_to_sum(void *user, const wbm_piece *piece) {
    piece_sum *pieces = user;
    pieces->sum += with_area(wbm_gltf_piece_geometry(pieces->registry, piece), wbm_area_of(piece->bounds));
    return true;
}

/* Simplified ground reads the tiles, the pieces and the water round it, and a piece's coarser levels read its
 * neighbours. */
static wbm_status hash_surroundings(const wbm_gltf_contents *contents, uint64_t *hash, wbm_error *error) {
    const wbm_export_desc *desc = contents->desc;
    if (desc->simplify == 0 && !desc->levels && !desc->collision)
        return wbm_snapshot_tiles_key(contents->snapshot, contents->area, desc->lod, hash, error);
    const double spacing = ldexp(wbm_snapshot_palette(contents->snapshot).cell, desc->lod);
    wbm_area reach = spacing > 0 ? wbm_simplified_reach(contents->area, spacing) : contents->area;
    WBM_TRY(wbm_snapshot_tiles_key(contents->snapshot, reach, desc->lod, hash, error));
    reach = wbm_area_grown(reach, WBM_LEEWAY_CELLS * spacing);
    for (size_t i = 0; desc->levels && i < contents->pieces.count; i++)
        reach = wbm_area_union(reach, wbm_area_of(contents->pieces.items[i].piece->bounds));
    piece_sum pieces = {wbm_context_registry(wbm_snapshot_context(contents->snapshot))};
    WBM_TRY(wbm_snapshot_visit_pieces_in(contents->snapshot, reach, add_to_sum, &pieces, error));
    *hash = wbm_hash_u64(wbm_hash_u64(*hash, pieces.sum), wbm_leeway_waters_hash(contents->snapshot, reach));
    return WBM_OK;
}

static uint64_t with_options(uint64_t key, const wbm_export_desc *desc) {
    key = wbm_hash_u64(wbm_hash_double(key, desc->simplify), (uint64_t)desc->levels);
    return wbm_hash_u64(wbm_hash_u64(wbm_hash_u64(key, desc->collision), desc->no_lights), desc->preset);
}

wbm_status wbm_gltf_contents_key(const wbm_gltf_contents *contents, uint64_t *key, wbm_error *error) {
    const wbm_registry *registry = wbm_context_registry(wbm_snapshot_context(contents->snapshot));
    uint64_t hash = 0;
    WBM_TRY(hash_surroundings(contents, &hash, error));
    hash = with_options(wbm_hash_text(hash, WBM_VERSION), contents->desc);
    hash = wbm_hash_u64(hash, contents->pictures->pattern_size);

    const wbm_terrain_palette palette = wbm_snapshot_palette(contents->snapshot);
    if (palette.cell != 0) hash = with_area(hash, contents->area);
    for (size_t i = 0; i < palette.material_count; i++) hash = with_material(hash, registry, palette.materials[i]);
    for (size_t i = 0; i < palette.model_count; i++) hash = with_model(hash, registry, palette.models[i].model);

    for (size_t i = 0; i < contents->waters.count; i++) {
        const wbm_water_surface *water = contents->waters.items[i];
        hash = with_water(water->outline_count ? hash : with_area(hash, contents->sea), registry, water);
    }
    for (size_t i = 0; i < contents->instances.count; i++)
        hash = with_instance(hash, registry, contents->instances.items[i]);
    for (size_t i = 0; i < contents->lights.count; i++) hash = wbm_light_hash(hash, contents->lights.items[i]);
    for (size_t i = 0; i < contents->pieces.count; i++) {
        const wbm_listed_piece *listed = &contents->pieces.items[i];
        hash = wbm_hash_text(wbm_hash_u64(wbm_hash_u64(hash, listed->geometry), listed->key), listed->name);
    }
    *key = hash;
    return WBM_OK;
}
