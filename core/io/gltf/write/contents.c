/* Writes what a file holds, in an order that depends on the content alone. */
#include "io/gltf/write/contents.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "io/gltf/write/writer.h"
#include "registry/registry.h"
#include "world/query/lane_queries.h"

void wbm_gltf_contents_free(wbm_gltf_contents *contents) {
    const wbm_allocator *allocator = wbm_context_allocator(wbm_snapshot_context(contents->snapshot));
    WBM_ARRAY_FREE(allocator, &contents->instances);
    WBM_ARRAY_FREE(allocator, &contents->lights);
    WBM_ARRAY_FREE(allocator, &contents->waters);
    for (size_t i = 0; i < contents->pieces.count; i++) wbm_piece_release(contents->pieces.items[i].piece);
    WBM_ARRAY_FREE(allocator, &contents->pieces);
}

static wbm_status check_vectors(const wbm_vec3 *vectors, size_t count, wbm_error *error) {
    for (size_t i = 0; i < count; i++) WBM_TRY(wbm_check_vec3(vectors[i], WBM_MAX_COORDINATE, "", error));
    return WBM_OK;
}

wbm_status wbm_gltf_check_objects(const wbm_export_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->instances, desc->instance_count, SIZE_MAX, "instances", error));
    WBM_TRY(wbm_check_list(desc->lights, desc->light_count, SIZE_MAX, "lights", error));
    for (size_t i = 0; i < desc->instance_count; i++) {
        const wbm_transform *t = &desc->instances[i].transform;
        WBM_TRY(
            wbm_within(check_vectors((wbm_vec3[]){t->x, t->y, t->z, t->position}, 4, error), error, "instances", i));
    }
    for (size_t i = 0; i < desc->light_count; i++) {
        const wbm_light *light = &desc->lights[i];
        WBM_TRY(
            wbm_within(check_vectors((wbm_vec3[]){light->position, light->direction}, 2, error), error, "lights", i));
    }
    return WBM_OK;
}

/* Of the names of a junction's roads, the first in the order of bytes that comes after `after`; or "". */
static const char *next_name(const wbm_snapshot *snapshot, const wbm_junction_info *junction, const char *after) {
    const char *next = "";
    for (size_t i = 0; i < junction->arm_count; i++) {
        const char *name = wbm_aligned_desc(wbm_aligned_road_of(snapshot, junction->arms[i].road))->name;
        if (strcmp(name, after) > 0 && (!next[0] || strcmp(name, next) < 0)) next = name;
    }
    return next;
}

/* False when out of memory. */
static bool name_piece(const wbm_snapshot *snapshot, wbm_listed_piece *listed) {
    const wbm_piece *piece = listed->piece;
    if (!piece->junction.id) {
        const char *fallback = piece->mesh.id ? "road" : "";
        snprintf(listed->name, sizeof listed->name, "%s", piece->name && piece->name[0] ? piece->name : fallback);
        return true;
    }
    wbm_junction_info junction = {0};
    if (wbm_snapshot_junction(snapshot, piece->junction, &junction, NULL) == WBM_ERROR_MEMORY) return false;
    const char *first = next_name(snapshot, &junction, ""), *second = next_name(snapshot, &junction, first);
    snprintf(listed->name, sizeof listed->name, "%s%s%s%sjunction", first, second[0] ? " and " : "", second,
             first[0] ? " " : "");
    return true;
}

uint64_t wbm_gltf_piece_geometry(const wbm_registry *registry, const wbm_piece *piece) {
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, piece->mesh);
    uint64_t hash = mesh ? wbm_mesh_hash(mesh) : 0;
    for (size_t i = 0; i < piece->material_count; i++) {
        const wbm_material_data *material = wbm_material_get(registry, piece->materials[i]);
        if (material) hash = wbm_hash_u64(hash, material->hash);
    }
    for (size_t i = 0; i < piece->instance_count; i++)
        hash = wbm_hash_vec3(hash, piece->instances[i].transform.position);
    for (size_t i = 0; i < piece->light_count; i++) hash = wbm_light_hash(hash, &piece->lights[i]);
    return hash;
}

bool wbm_gltf_list_piece(wbm_gltf_contents *contents, const wbm_piece *piece, uint64_t key) {
    wbm_context *context = wbm_snapshot_context(contents->snapshot);
    wbm_listed_piece listed = {piece, wbm_gltf_piece_geometry(wbm_context_registry(context), piece), key};
    return name_piece(contents->snapshot, &listed) &&
           WBM_PUSH(wbm_context_allocator(context), &contents->pieces, listed) && wbm_piece_retain(piece);
}

static int compare_pieces(const void *left, const void *right) {
    const wbm_listed_piece *a = left, *b = right;
    const int by_name = strcmp(a->name, b->name);
    const int by_place = WBM_COMPARE(a->piece->bounds.low.x, b->piece->bounds.low.x);
    if (by_name || by_place) return by_name ? by_name : by_place;
    return a->geometry != b->geometry ? WBM_COMPARE(a->geometry, b->geometry) : WBM_COMPARE(a->key, b->key);
}

void wbm_gltf_sort_pieces(wbm_gltf_contents *contents) {
    wbm_sort(contents->pieces.items, contents->pieces.count, sizeof *contents->pieces.items, compare_pieces);
}

static wbm_status add_all(wbm_gltf_writer *gltf, const wbm_gltf_contents *contents, const wbm_progress *progress,
                          wbm_error *error) {
    for (size_t i = 0; i < contents->instances.count; i++)
        wbm_gltf_add_lit_instance(gltf, WBM_GROUP_OBJECTS, contents->instances.items[i]);
    for (size_t i = 0; i < contents->lights.count; i++) wbm_gltf_add_light(gltf, "", contents->lights.items[i]);
    for (size_t i = 0; i < contents->waters.count; i++)
        wbm_gltf_add_water(gltf, contents->waters.items[i], contents->sea);
    WBM_TRY(wbm_gltf_add_terrain(gltf, contents, progress, error));
    for (size_t i = 0; i < contents->pieces.count; i++) {
        WBM_TRY(wbm_gltf_add_piece(gltf, contents->snapshot, &contents->pieces.items[i], error));
        WBM_TRY(wbm_gltf_check(gltf, error));
        if (progress->report && !progress->report(progress->user, i + 1, contents->pieces.count))
            return wbm_fail(error, WBM_ERROR_CANCELLED, "", "the export was cancelled");
    }
    return WBM_OK;
}

wbm_status wbm_gltf_write(const wbm_gltf_contents *contents, const uint64_t *key, const char *path,
                          const wbm_progress *progress, wbm_error *error) {
    wbm_gltf_writer *gltf;
    WBM_TRY(wbm_gltf_open(wbm_snapshot_context(contents->snapshot), path, &gltf, error));
    gltf->key = key;
    gltf->pictures = contents->pictures;
    gltf->desc = contents->desc;
    return wbm_gltf_close(gltf, add_all(gltf, contents, progress, error), error);
}
