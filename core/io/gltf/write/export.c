/* A snapshot as one glTF file, which holds all that touches the area. */
#include "base/error.h"
#include "base/maths/vector.h"
#include "io/export_area.h"
#include "io/gltf/write/writer.h"

typedef struct listing {
    wbm_gltf_contents contents;
    bool is_whole; /* False once memory has run out. */
} listing;

static bool list_piece(void *user, const wbm_piece *piece) {
    listing *list = user;
    return list->is_whole = wbm_gltf_list_piece(&list->contents, piece, 0);
}

static wbm_status list_all(listing *list, const wbm_export_desc *desc, wbm_error *error) {
    wbm_gltf_contents *contents = &list->contents;
    const wbm_allocator *allocator = wbm_context_allocator(wbm_snapshot_context(contents->snapshot));
    for (size_t i = 0; i < desc->instance_count; i++) {
        if (wbm_export_covers(desc->area, desc->instances[i].transform.position) &&
            !WBM_PUSH(allocator, &contents->instances, &desc->instances[i]))
            return wbm_fail_memory(error);
    }
    for (size_t i = 0; i < desc->light_count; i++) {
        if (wbm_export_covers(desc->area, desc->lights[i].position) &&
            !WBM_PUSH(allocator, &contents->lights, &desc->lights[i]))
            return wbm_fail_memory(error);
    }
    for (size_t i = 0; i < wbm_snapshot_water_count(contents->snapshot); i++) {
        const wbm_water_surface *water = wbm_snapshot_water(contents->snapshot, i);
        if (wbm_areas_touch(wbm_gltf_water_area(water), desc->area) && !WBM_PUSH(allocator, &contents->waters, water))
            return wbm_fail_memory(error);
    }
    WBM_TRY(wbm_snapshot_visit_pieces_in(contents->snapshot, desc->area, list_piece, list, error));
    wbm_gltf_sort_pieces(contents);
    return list->is_whole ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_export_gltf(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                           wbm_error *error) {
    wbm_export_desc resolved;
    if (wbm_export_format_of(path) != WBM_EXPORT_GLB)
        return wbm_fail(error, WBM_ERROR_INVALID, "file", "\"%s\" should end in .glb: it is binary glTF", path);
    WBM_TRY(wbm_export_resolve_desc(snapshot, desc, &resolved, error));
    WBM_TRY(wbm_gltf_check_objects(&resolved, error));
    listing list = {{snapshot, &resolved, resolved.area, resolved.area}, true};
    wbm_gltf_pictures pictures = wbm_gltf_pictures_of(wbm_snapshot_context(snapshot), &resolved);
    list.contents.pictures = &pictures;
    wbm_status status = list_all(&list, &resolved, error);
    if (status == WBM_OK) status = wbm_gltf_write(&list.contents, NULL, path, &resolved.progress, error);
    wbm_gltf_contents_free(&list.contents);
    wbm_gltf_pictures_free(&pictures);
    return status;
}
