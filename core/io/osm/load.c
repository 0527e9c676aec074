/* Opens a map's file, and has its reader fill the map. */
#include "base/error.h"
#include "io/osm/builder.h"

#include <string.h>

static wbm_status read_map(wbm_osm_map *map, const char *path, const wbm_stream *stream, wbm_error *error) {
    if (stream->size > WBM_MAX_OSM_BYTES) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "file",
                        "\"%s\" has %llu bytes, past the limit of %d; cut a smaller extract", path,
                        (unsigned long long)stream->size, WBM_MAX_OSM_BYTES);
    }
    wbm_osm_builder builder = {map};
    map->path = wbm_osm_intern(&builder, path, strlen(path));
    wbm_status status = map->path ? wbm_osm_read_xml(&builder, stream, error) : wbm_fail_memory(error);
    if (status == WBM_OK && !wbm_osm_finish(&builder)) status = wbm_fail_memory(error);
    wbm_osm_builder_free(&builder);
    return status;
}

wbm_status wbm_osm_load(wbm_context *context, const char *path, wbm_osm_map **map, wbm_error *error) {
    if (!path) return wbm_fail(error, WBM_ERROR_INVALID, "file", "is missing");
    wbm_stream stream;
    WBM_TRY(wbm_within(wbm_context_open_file(context, path, &stream, error), error, "file", WBM_NO_INDEX));
    wbm_osm_map *made = WBM_NEW(wbm_context_allocator(context), wbm_osm_map);
    if (made) made->context = context;
    const wbm_status status = made ? read_map(made, path, &stream, error) : wbm_fail_memory(error);
    stream.close(stream.handle);
    if (status == WBM_OK) {
        *map = made;
    } else {
        wbm_osm_destroy(made);
    }
    return status;
}
