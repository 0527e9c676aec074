/* Opens a file, and has it parsed. */
#include "io/input/input.h"
#include "io/opendrive/read/georeference.h"
#include "io/opendrive/read/parser.h"

static const char *const endings[] = {".xodr", NULL};
static const wbm_input_kind networks = {"OpenDRIVE file", endings, .limit = WBM_MAX_OPENDRIVE_BYTES};

static wbm_status read_content(void *parser, const wbm_input_file *input, wbm_error *error) {
    ((wbm_xodr_parser *)parser)->xml.error = error;
    return wbm_xodr_parse(parser, &input->stream);
}

static wbm_status keep_path(void *user, wbm_error *error) {
    (void)error;
    wbm_opendrive *file = user;
    file->path = wbm_arena_text(&file->arena, file->path);
    return WBM_OK;
}

static wbm_status load(wbm_context *context, const char *path, bool is_glance, wbm_opendrive **file, wbm_error *error) {
    if (!path) return wbm_fail(error, WBM_ERROR_INVALID, "file", "is missing");
    const wbm_allocator *allocator = wbm_context_allocator(context);
    wbm_opendrive *made = WBM_NEW(allocator, wbm_opendrive);
    if (!made) return wbm_fail_memory(error);
    *made = (wbm_opendrive){context, {allocator}, path};
    wbm_xodr_parser parser = {
        {path}, made, &made->arena, {is_glance ? NULL : context, path}, .stops_at_first_road = is_glance};
    wbm_status status = wbm_arena_run(&made->arena, keep_path, made, error);
    if (status == WBM_OK) status = wbm_read_input(context, path, &networks, read_content, &parser, error);
    if (status == WBM_OK) {
        wbm_xodr_end_warnings(&parser.warnings);
        *file = made;
    } else {
        if (error && !error->path[0]) wbm_error_prefix(error, "file", WBM_NO_INDEX);
        wbm_opendrive_destroy(made);
    }
    return status;
}

wbm_status wbm_opendrive_load(wbm_context *context, const char *path, wbm_opendrive **file, wbm_error *error) {
    return load(context, path, false, file, error);
}

wbm_status wbm_opendrive_read_header(wbm_context *context, const char *path, wbm_opendrive_header *header,
                                     wbm_error *error) {
    wbm_opendrive *file = NULL;
    WBM_TRY(load(context, path, true, &file, error));
    const wbm_xodr_road *first = file->roads.count ? file->roads.items[0] : NULL;
    *header = (wbm_opendrive_header){.drive_on = first ? first->drive_on : WBM_SIDE_RIGHT};
    wbm_xodr_find_place(&file->georeference, first && first->plan.count ? first->plan.items->start : (wbm_xz){0},
                        header);
    wbm_opendrive_destroy(file);
    return WBM_OK;
}

void wbm_opendrive_destroy(wbm_opendrive *file) {
    if (!file) return;
    const wbm_allocator *allocator = file->arena.allocator;
    wbm_map_free(&file->roads_by_id, allocator);
    wbm_map_free(&file->junctions_by_id, allocator);
    wbm_map_free(&file->controllers_by_id, allocator);
    wbm_arena_free(&file->arena);
    wbm_free(allocator, file);
}

size_t wbm_opendrive_part_count(const wbm_opendrive *file) { return file->parts.count; }

const wbm_opendrive_part *wbm_opendrive_get_part(const wbm_opendrive *file, size_t index) {
    return index < file->parts.count ? file->parts.items[index] : NULL;
}
