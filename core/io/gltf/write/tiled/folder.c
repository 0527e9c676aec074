/* Brings a folder up to date with a tiled export, or one shard's share of it.
 *
 * Shards need no lock, because none reads what another writes. Each file carries the key of its own contents and takes
 * its name whole, so it is either finished or is written again. The index is a function of the plan alone, so every
 * shard writes the same one. */
#include "base/error.h"
#include "io/gltf/write/tiled/tiling.h"
#include "io/gltf/write/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 48 };
/* These bits of a key count the images of weights that belong to the file. */
#define LAYER_BITS UINT64_C(0x1f)

typedef struct folder_update {
    wbm_tiling tiling;
    const char *folder;
    char path[WBM_MAX_PATH]; /* Of the file in hand. */
    size_t layers;           /* That have images of their weights. */
    wbm_tiled_report report;
    wbm_gltf_pictures pictures;
    WBM_ARRAY(char) index;
} folder_update;

static void name_square(wbm_square square, char name[NAME_BYTES]) {
    snprintf(name, NAME_BYTES, "tile_%" PRId32 "_%" PRId32 ".glb", square.i, square.j);
}

/* False for any name that name_square does not give. */
static bool square_named(const char *name, wbm_square *square) {
    static const char start[] = "tile_";
    if (strncmp(name, start, sizeof start - 1) != 0) return false;
    char *end, again[NAME_BYTES];
    square->i = (int32_t)strtol(name + sizeof start - 1, &end, 10);
    square->j = *end ? (int32_t)strtol(end + 1, NULL, 10) : 0;
    name_square(*square, again);
    return strcmp(name, again) == 0;
}

static const char *path_of(folder_update *work, const char *name) {
    snprintf(work->path, sizeof work->path, "%s/%s", work->folder, name);
    return work->path;
}

/* Progress is counted in files, and a long file asks in between whether to go on. */
static bool report_files(void *user, size_t done, size_t total) {
    (void)done;
    (void)total;
    const folder_update *work = user;
    const wbm_progress progress = work->tiling.desc.progress;
    return !progress.report ||
           progress.report(progress.user, work->report.written + work->report.skipped, work->report.share);
}

static bool has_weights(const folder_update *work, const char *tile) {
    for (size_t slot = 0; slot < work->layers; slot++) {
        char path[WBM_MAX_PATH];
        if (!wbm_export_weights_path(tile, slot, path, sizeof path)) return false;
        if (wbm_disk_inspect(path, NULL).kind != WBM_DISK_FILE) return false;
    }
    return true;
}

/* A tile that had weights takes its images with it. They go last, so a tile never stands beside another's. */
static wbm_status remove_tile(const char *tile, wbm_gltf_stamp stamp, wbm_error *error) {
    WBM_TRY(wbm_disk_remove(tile, error));
    char path[WBM_MAX_PATH];
    for (size_t slot = 0; slot < (stamp.key & LAYER_BITS); slot++) {
        if (wbm_export_weights_path(tile, slot, path, sizeof path)) WBM_TRY(wbm_disk_remove(path, error));
    }
    return WBM_OK;
}

/* The images go first, so the tile's key vouches for them too. */
static wbm_status write_weights(folder_update *work, const wbm_gltf_contents *contents, const char *tile,
                                wbm_error *error) {
    const wbm_export_desc desc = {contents->area, contents->desc->lod, .progress = {report_files, work}};
    return work->layers ? wbm_export_weights(contents->snapshot, &desc, tile, NULL, error) : WBM_OK;
}

static wbm_status update_file(folder_update *work, wbm_square square, const wbm_gltf_contents *contents,
                              wbm_error *error) {
    char name[NAME_BYTES];
    name_square(square, name);
    const char *path = path_of(work, name);
    uint64_t key = 0;
    WBM_TRY(wbm_gltf_contents_key(contents, &key, error));
    key = (key & ~LAYER_BITS) | work->layers;
    const wbm_gltf_stamp stamp = wbm_gltf_read_stamp(path);
    if (stamp.is_whole && stamp.key == key && has_weights(work, path)) {
        work->report.skipped++;
    } else {
        if (stamp.key & LAYER_BITS) WBM_TRY(remove_tile(path, stamp, error));
        WBM_TRY(write_weights(work, contents, path, error));
        WBM_TRY(wbm_gltf_write(contents, &key, path, &(wbm_progress){report_files, work}, error));
        work->report.written++;
    }
    return report_files(work, 0, 0) ? WBM_OK : wbm_fail(error, WBM_ERROR_CANCELLED, "", "the export was cancelled");
}

/* A share is a run of neighbours, so that shards build little twice. */
static wbm_status update_share(folder_update *work, uint64_t shard, uint64_t shards, wbm_error *error) {
    const size_t count = work->tiling.squares.count;
    const size_t first = (size_t)((shard - 1) * count / shards), end = (size_t)(shard * count / shards);
    work->report.files = count;
    work->report.share = end - first;
    for (size_t i = first; i < end; i++) {
        const wbm_square square = work->tiling.squares.items[i];
        wbm_gltf_contents contents;
        wbm_status status = wbm_tiling_contents(&work->tiling, square, &contents, error);
        contents.pictures = &work->pictures;
        if (status == WBM_OK) status = update_file(work, square, &contents, error);
        wbm_gltf_contents_free(&contents);
        WBM_TRY(status);
    }
    return WBM_OK;
}

static int add_to_index(const char *text, size_t size, void *user) {
    folder_update *work = user;
    if (!WBM_RESERVE(work->tiling.arena.allocator, &work->index, size)) return -1;
    memcpy(work->index.items + work->index.count, text, size);
    work->index.count += size;
    return 0;
}

/* Takes over `value`, and writes it after `before`. False when out of memory. */
static bool put(folder_update *work, const char *before, json_t *value) {
    const bool is_put = value && add_to_index(before, strlen(before), work) == 0 &&
                        json_dump_callback(value, add_to_index, work, JSON_ENCODE_ANY) == 0;
    json_decref(value);
    return is_put;
}

/* Adding zero leaves no zero negative. */
static json_t *json_of_area(wbm_area area) {
    return json_pack("[ffff]", area.x0 + 0.0, area.z0 + 0.0, area.x1 + 0.0, area.z1 + 0.0);
}

static json_t *json_of_layers(const folder_update *work) {
    const wbm_snapshot *snapshot = work->tiling.snapshot;
    json_t *names = json_array();
    for (size_t slot = 0; names && slot < work->layers; slot++) {
        const wbm_material_data *material = wbm_material_get(wbm_context_registry(wbm_snapshot_context(snapshot)),
                                                             wbm_snapshot_palette(snapshot).materials[slot]);
        if (json_array_append_new(names, wbm_json_text(material->name)) == 0) continue;
        json_decref(names);
        names = NULL;
    }
    return names;
}

/* A line for each file. */
static bool lay_out_index(folder_update *work) {
    static const char files[] = ",\n  \"files\": [", end[] = "\n  ]\n}\n";
    const wbm_tiling *tiling = &work->tiling;
    bool is_whole = put(work, "{\n  \"generator\": ", json_string("Wayberm " WBM_VERSION)) &&
                    put(work, ",\n  \"tiles\": ", json_real(tiling->width)) &&
                    put(work, ",\n  \"lod\": ", json_integer(tiling->desc.lod)) &&
                    put(work, ",\n  \"area\": ", json_of_area(tiling->desc.area)) &&
                    (!work->layers || put(work, ",\n  \"layers\": ", json_of_layers(work))) &&
                    add_to_index(files, sizeof files - 1, work) == 0;
    for (size_t k = 0; is_whole && k < tiling->squares.count; k++) {
        const wbm_square square = tiling->squares.items[k];
        char name[NAME_BYTES];
        name_square(square, name);
        is_whole = put(work, k ? ",\n    " : "\n    ",
                       json_pack("{ss si si so}", "file", name, "i", (int)square.i, "j", (int)square.j, "area",
                                 json_of_area(wbm_tiling_area(tiling, square))));
    }
    return is_whole && add_to_index(end, sizeof end - 1, work) == 0;
}

static wbm_status update_index(folder_update *work, wbm_error *error) {
    if (!lay_out_index(work)) return wbm_fail_memory(error);
    const char *path = path_of(work, WBM_EXPORT_INDEX);
    if (wbm_disk_holds(path, (wbm_file){work->index.items, work->index.count})) return WBM_OK;
    return wbm_disk_write(path, work->index.items, work->index.count, error);
}

/* Only what a tiled export wrote: a file with no key is the user's, whatever its name. */
static wbm_status remove_if_unlisted(void *user, const char *name, wbm_error *error) {
    folder_update *work = user;
    wbm_square square;
    if (!square_named(name, &square) || wbm_tiling_has(&work->tiling, square)) return WBM_OK;
    const wbm_gltf_stamp stamp = wbm_gltf_read_stamp(path_of(work, name));
    if (!stamp.has_key) return WBM_OK;
    work->report.removed++;
    return remove_tile(work->path, stamp, error);
}

static wbm_status make_folder(folder_update *work, wbm_error *error) {
    wbm_disk_make_folders_for(path_of(work, WBM_EXPORT_INDEX), false, NULL);
    if (wbm_disk_is_folder(work->folder)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FILE, "",
                    "cannot make the folder \"%s\": a file is in its way, or it may not be written", work->folder);
}

static wbm_status check_folder_name(const char *folder, wbm_error *error) {
    if (!folder[0] || strlen(folder) >= WBM_MAX_PATH - NAME_BYTES - 1)
        return wbm_fail(error, WBM_ERROR_INVALID, "file", "the folder's name is %s", folder[0] ? "too long" : "empty");
    const wbm_export_format format = wbm_export_format_of(folder);
    if (!wbm_export_ending_of(folder)[0] || format == WBM_EXPORT_UNKNOWN || format == WBM_EXPORT_NETWORK) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "file",
                    "\"%s\" is named like a file, but tiles go into a folder of .glb files", folder);
}

wbm_status wbm_export_check_tiles(const wbm_tiled_desc *tiled, const char *folder, wbm_error *error) {
    WBM_TRY(wbm_check_range(tiled->tiles, WBM_MIN_EXPORT_TILE, WBM_MAX_EXPORT_TILE, "tiles", error));
    if ((tiled->shard || tiled->shards) && (tiled->shard < 1 || tiled->shard > tiled->shards)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "shard", "there is no shard %d of %d: K runs from 1 to N",
                        tiled->shard, tiled->shards);
    }
    return check_folder_name(folder, error);
}

/* The index goes before the removals, so that it never lists a file that has gone. */
static wbm_status update_folder(folder_update *work, const wbm_tiled_desc *tiled, wbm_error *error) {
    WBM_TRY(make_folder(work, error));
    WBM_TRY(tiled->shards ? update_share(work, (uint64_t)tiled->shard, (uint64_t)tiled->shards, error)
                          : update_share(work, 1, 1, error));
    WBM_TRY(update_index(work, error));
    return wbm_disk_visit_folder(work->folder, remove_if_unlisted, work, error);
}

wbm_status wbm_export_tiles(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const wbm_tiled_desc *tiled,
                            const char *folder, wbm_tiled_report *report, wbm_error *error) {
    if (report) *report = (wbm_tiled_report){0};
    WBM_TRY(wbm_export_check_tiles(tiled, folder, error));
    folder_update work = {.folder = folder,
                          .layers = tiled->weights ? wbm_snapshot_palette(snapshot).material_count : 0};
    wbm_status status = wbm_tiling_plan(&work.tiling, snapshot, desc, tiled->tiles, error);
    work.pictures = wbm_gltf_pictures_of(wbm_snapshot_context(snapshot), &work.tiling.desc);
    if (status == WBM_OK) status = update_folder(&work, tiled, error);
    wbm_gltf_pictures_free(&work.pictures);
    if (report) *report = work.report;
    WBM_ARRAY_FREE(work.tiling.arena.allocator, &work.index);
    wbm_arena_free(&work.tiling.arena);
    return status;
}
