/* Opens a map's file, and has the reader that suits its content fill the map. */
#include "io/osm/builder.h"

#include <string.h>

static const char *const endings[] = {".osm", ".pbf", ".xml", NULL};
static const wbm_input_kind maps = {"map", endings, .limit = WBM_MAX_OSM_BYTES, .advice = "; cut a smaller extract"};

static bool is_pbf(const wbm_input_file *input) {
    static const char first_block[] = "\n\tOSMHeader";
    return input->head_size >= sizeof(uint32_t) + strlen(first_block) &&
           memcmp(input->head + sizeof(uint32_t), first_block, strlen(first_block)) == 0;
}

static wbm_status read_content(void *builder, const wbm_input_file *input, wbm_error *error) {
    return is_pbf(input) ? wbm_osm_read_pbf(builder, input, error) : wbm_osm_read_xml(builder, &input->stream, error);
}

static wbm_status read_map(wbm_osm_builder *builder, const char *path, wbm_error *error) {
    builder->map->path = wbm_osm_intern(builder, path, strlen(path));
    if (!builder->map->path) return wbm_fail_memory(error);
    const wbm_status status = wbm_read_input(builder->map->context, path, &maps, read_content, builder, error);
    if (status != WBM_OK && error && !error->path[0]) wbm_error_prefix(error, "file", WBM_NO_INDEX);
    WBM_TRY(status);
    return wbm_osm_finish(builder) ? WBM_OK : wbm_fail_memory(error);
}

wbm_status wbm_osm_load(wbm_context *context, const char *path, wbm_osm_map **map, wbm_error *error) {
    if (!path) return wbm_fail(error, WBM_ERROR_INVALID, "file", "is missing");
    wbm_osm_builder builder = {WBM_NEW(wbm_context_allocator(context), wbm_osm_map)};
    if (!builder.map) return wbm_fail_memory(error);
    builder.map->context = context;
    const wbm_status status = read_map(&builder, path, error);
    wbm_osm_builder_free(&builder);
    if (status == WBM_OK) {
        *map = builder.map;
    } else {
        wbm_osm_destroy(builder.map);
    }
    return status;
}
