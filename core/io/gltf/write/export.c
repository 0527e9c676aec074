/* A snapshot as glTF: what goes in, and in which order. */
#include "base/error.h"
#include "base/hash.h"
#include "base/vector.h"
#include "io/export_area.h"
#include "io/gltf/write/writer.h"
#include "registry/registry.h"

typedef struct listed_piece {
    const wbm_piece *piece;
    uint64_t content;
} listed_piece;

typedef struct piece_list {
    wbm_gltf_writer *gltf;
    wbm_area area;
    WBM_ARRAY(listed_piece) pieces;
} piece_list;

static const char *name_of(const wbm_piece *piece) {
    return piece->name && piece->name[0] ? piece->name : piece->junction.id ? "junction" : "road";
}

static uint64_t content_of(const wbm_registry *registry, const wbm_piece *piece) {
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

static bool list_piece(void *user, const wbm_piece *piece) {
    piece_list *list = user;
    if (!wbm_areas_touch(wbm_area_of(piece->bounds), list->area)) return true;
    const listed_piece listed = {piece, content_of(list->gltf->registry, piece)};
    return wbm_gltf_require(list->gltf, WBM_PUSH(list->gltf->allocator, &list->pieces, listed));
}

/* By content, so that the order in which roads were added leaves no trace. */
static int compare_pieces(const void *left, const void *right) {
    const listed_piece *a = left, *b = right;
    const int by_name = strcmp(name_of(a->piece), name_of(b->piece));
    const int by_place = WBM_COMPARE(a->piece->bounds.low.x, b->piece->bounds.low.x);
    return by_name ? by_name : by_place ? by_place : WBM_COMPARE(a->content, b->content);
}

static void add_piece(wbm_gltf_writer *gltf, const wbm_piece *piece) {
    const wbm_mesh_data *mesh = wbm_mesh_get(gltf->registry, piece->mesh);
    if (mesh) wbm_gltf_add_mesh(gltf, WBM_GROUP_ROADS, name_of(piece), mesh, piece->materials);
    for (size_t i = 0; i < piece->instance_count; i++)
        wbm_gltf_add_instance(gltf, WBM_GROUP_PROPS, &piece->instances[i]);
    for (size_t i = 0; i < piece->light_count; i++) wbm_gltf_add_light(gltf, &piece->lights[i]);
}

static wbm_status add_pieces(wbm_gltf_writer *gltf, const wbm_snapshot *snapshot, const wbm_export_desc *desc,
                             wbm_error *error) {
    piece_list list = {gltf, desc->area};
    wbm_snapshot_visit_pieces(snapshot, list_piece, &list);
    wbm_sort(list.pieces.items, list.pieces.count, sizeof *list.pieces.items, compare_pieces);
    wbm_status status = WBM_OK;
    for (size_t i = 0; i < list.pieces.count && status == WBM_OK; i++) {
        add_piece(gltf, list.pieces.items[i].piece);
        status = wbm_gltf_check(gltf, error);
        if (desc->progress.report && !desc->progress.report(desc->progress.user, i + 1, list.pieces.count)) {
            status = wbm_fail(error, WBM_ERROR_CANCELLED, "", "the export was cancelled");
        }
    }
    WBM_ARRAY_FREE(gltf->allocator, &list.pieces);
    return status;
}

static wbm_status check_vectors(const wbm_vec3 *vectors, size_t count, wbm_error *error) {
    for (size_t i = 0; i < count; i++) WBM_TRY(wbm_check_vec3(vectors[i], WBM_MAX_COORDINATE, "", error));
    return WBM_OK;
}

static wbm_status add_objects(wbm_gltf_writer *gltf, const wbm_export_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->instances, desc->instance_count, SIZE_MAX, "instances", error));
    WBM_TRY(wbm_check_list(desc->lights, desc->light_count, SIZE_MAX, "lights", error));
    for (size_t i = 0; i < desc->instance_count; i++) {
        const wbm_transform *t = &desc->instances[i].transform;
        WBM_TRY(
            wbm_within(check_vectors((wbm_vec3[]){t->x, t->y, t->z, t->position}, 4, error), error, "instances", i));
        if (wbm_export_covers(desc->area, t->position)) {
            wbm_gltf_add_lit_instance(gltf, WBM_GROUP_OBJECTS, &desc->instances[i]);
        }
    }
    for (size_t i = 0; i < desc->light_count; i++) {
        const wbm_light *light = &desc->lights[i];
        WBM_TRY(
            wbm_within(check_vectors((wbm_vec3[]){light->position, light->direction}, 2, error), error, "lights", i));
        if (wbm_export_covers(desc->area, light->position)) wbm_gltf_add_light(gltf, light);
    }
    return WBM_OK;
}

wbm_status wbm_export_gltf(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                           wbm_error *error) {
    wbm_export_desc resolved;
    wbm_gltf_writer *gltf;
    if (wbm_export_format_of(path) != WBM_EXPORT_GLB)
        return wbm_fail(error, WBM_ERROR_INVALID, "file", "\"%s\" should end in .glb: it is binary glTF", path);
    WBM_TRY(wbm_export_resolve_desc(snapshot, desc, &resolved, error));
    WBM_TRY(wbm_gltf_open(wbm_snapshot_context(snapshot), path, &gltf, error));
    wbm_status status = add_objects(gltf, &resolved, error);
    const wbm_progress *progress = resolved.progress.report ? &resolved.progress : NULL;
    if (status == WBM_OK) status = wbm_gltf_add_terrain(gltf, snapshot, resolved.area, resolved.lod, progress, error);
    if (status == WBM_OK) status = add_pieces(gltf, snapshot, &resolved, error);
    return wbm_gltf_close(gltf, status, error);
}
