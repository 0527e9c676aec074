/* Loads a map, and leaves one copy of each of its objects.
 *
 * Merged downloads and editors' files repeat objects and keep deleted ones. Nodes and ways are sorted by id, with the
 * copy that counts first, and the rest are dropped. Nodes stay sorted, for a binary search. */
#include "io/osm/map.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

void wbm_osm_bounds_add(wbm_osm_bounds *bounds, double latitude, double longitude) {
    if (!bounds->is_set) *bounds = (wbm_osm_bounds){true, latitude, longitude, latitude, longitude};
    longitude = wbm_longitude_near(longitude, (bounds->west + bounds->east) / 2);
    *bounds = (wbm_osm_bounds){true, wbm_min(bounds->south, latitude), wbm_min(bounds->west, longitude),
                               wbm_max(bounds->north, latitude), wbm_max(bounds->east, longitude)};
}

/* Of the copies of one object, the one that counts comes first. */
static int compare_nodes(const void *first, const void *second) {
    const wbm_osm_node *a = first, *b = second;
    if (a->id != b->id) return WBM_COMPARE(a->id, b->id);
    if (a->version != b->version) return WBM_COMPARE(b->version, a->version);
    if (a->is_deleted != b->is_deleted) return a->is_deleted ? -1 : 1;
    return a->latitude != b->latitude ? WBM_COMPARE(a->latitude, b->latitude) : WBM_COMPARE(a->longitude, b->longitude);
}

static int compare_way_order(const void *first, const void *second) {
    const wbm_osm_way_data *a = first, *b = second;
    return a->first_ref != b->first_ref ? WBM_COMPARE(a->first_ref, b->first_ref) : WBM_COMPARE(a->way.id, b->way.id);
}

/* Overpass repeats a way without its tags when a query reaches it twice. */
static int compare_ways(const void *first, const void *second) {
    const wbm_osm_way_data *a = first, *b = second;
    if (a->way.id != b->way.id) return WBM_COMPARE(a->way.id, b->way.id);
    if (a->version != b->version) return WBM_COMPARE(b->version, a->version);
    if (a->is_deleted != b->is_deleted) return a->is_deleted ? -1 : 1;
    return a->way.tag_count != b->way.tag_count ? WBM_COMPARE(b->way.tag_count, a->way.tag_count)
                                                : compare_way_order(a, b);
}

static void deduplicate_nodes(wbm_osm_map *map) {
    wbm_osm_node *nodes = map->nodes.items;
    wbm_sort(nodes, map->nodes.count, sizeof *nodes, compare_nodes);
    const bool has_bounds = map->bounds.is_set;
    size_t kept = 0;
    for (size_t i = 0; i < map->nodes.count; i++) {
        if ((i && nodes[i].id == nodes[i - 1].id) || nodes[i].is_deleted) continue;
        if (!has_bounds) wbm_osm_bounds_add(&map->bounds, nodes[i].latitude, nodes[i].longitude);
        nodes[kept++] = nodes[i];
    }
    map->nodes.count = kept;
}

static void deduplicate_ways(wbm_osm_map *map) {
    wbm_osm_way_data *ways = map->ways.items;
    wbm_sort(ways, map->ways.count, sizeof *ways, compare_ways);
    size_t kept = 0;
    for (size_t i = 0; i < map->ways.count; i++) {
        if ((i && ways[i].way.id == ways[i - 1].way.id) || ways[i].is_deleted) continue;
        ways[i].way.tags = map->tags + ways[i].first_tag;
        ways[kept++] = ways[i];
    }
    map->ways.count = kept;
    wbm_sort(ways, kept, sizeof *ways, compare_way_order);
}

static const char *text_after(const char *text) { return text + strlen(text) + 1; }

static wbm_status read_map(wbm_osm_map *map, const char *path, const wbm_stream *stream, wbm_error *error) {
    const wbm_allocator *allocator = wbm_context_allocator(map->context);
    if (stream->size > WBM_MAX_OSM_BYTES) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "file",
                        "\"%s\" has %llu bytes, past the limit of %d; cut a smaller extract", path,
                        (unsigned long long)stream->size, WBM_MAX_OSM_BYTES);
    }
    if (!WBM_RESERVE(allocator, &map->text, strlen(path) + 1)) return wbm_fail_memory(error);
    map->text.count = strlen(path) + 1;
    memcpy(map->text.items, path, map->text.count);
    WBM_TRY(wbm_osm_read_xml(map, stream, error));

    map->tags = wbm_alloc(allocator, map->tag_count, sizeof *map->tags);
    if (!map->tags) return wbm_fail_memory(error);
    const char *last = map->text.items;
    for (size_t i = 0; i < map->tag_count; i++) {
        map->tags[i].key = text_after(last);
        last = map->tags[i].value = text_after(map->tags[i].key);
    }
    WBM_ASSERT(text_after(last) == map->text.items + map->text.count);
    deduplicate_nodes(map);
    deduplicate_ways(map);
    return WBM_OK;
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

void wbm_osm_destroy(wbm_osm_map *map) {
    if (!map) return;
    const wbm_allocator *allocator = wbm_context_allocator(map->context);
    WBM_ARRAY_FREE(allocator, &map->text);
    WBM_ARRAY_FREE(allocator, &map->nodes);
    WBM_ARRAY_FREE(allocator, &map->ways);
    WBM_ARRAY_FREE(allocator, &map->refs);
    wbm_free(allocator, map->tags);
    wbm_free(allocator, map);
}

size_t wbm_osm_way_count(const wbm_osm_map *map) { return map->ways.count; }

const wbm_osm_way *wbm_osm_get_way(const wbm_osm_map *map, size_t index) {
    return index < map->ways.count ? &map->ways.items[index].way : NULL;
}

const char *wbm_osm_tag_value(const wbm_osm_way *way, const char *key) {
    for (size_t i = way->tag_count; i-- > 0;) {
        if (strcmp(way->tags[i].key, key) == 0) return way->tags[i].value;
    }
    return NULL;
}

static int compare_with_node(const void *id, const void *node) {
    return WBM_COMPARE(*(const int64_t *)id, ((const wbm_osm_node *)node)->id);
}

size_t wbm_osm_find_node(const wbm_osm_map *map, int64_t id) {
    if (!map->nodes.count) return WBM_OSM_MISSING;
    const wbm_osm_node *node = bsearch(&id, map->nodes.items, map->nodes.count, sizeof *node, compare_with_node);
    return node ? (size_t)(node - map->nodes.items) : WBM_OSM_MISSING;
}
