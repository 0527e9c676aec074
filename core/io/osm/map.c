/* The queries of a map that has been read. */
#include "io/osm/map.h"

#include "base/maths/maths.h"

#include <stdlib.h>
#include <string.h>

void wbm_osm_bounds_add(wbm_osm_bounds *bounds, double latitude, double longitude) {
    if (!bounds->is_set) *bounds = (wbm_osm_bounds){true, latitude, longitude, latitude, longitude};
    longitude = wbm_longitude_near(longitude, (bounds->west + bounds->east) / 2);
    *bounds = (wbm_osm_bounds){true, wbm_min(bounds->south, latitude), wbm_min(bounds->west, longitude),
                               wbm_max(bounds->north, latitude), wbm_max(bounds->east, longitude)};
}

void wbm_osm_destroy(wbm_osm_map *map) {
    if (!map) return;
    const wbm_allocator *allocator = wbm_context_allocator(map->context);
    for (size_t i = 0; i < map->text_blocks.count; i++) wbm_free(allocator, map->text_blocks.items[i]);
    for (int type = 0; type < WBM_OSM_TYPE_COUNT; type++) {
        wbm_osm_records *records = WBM_OSM_RECORDS(map, type);
        wbm_free(allocator, (void *)records->by_id);
        WBM_ARRAY_FREE(allocator, records);
    }
    WBM_ARRAY_FREE(allocator, &map->text_blocks);
    WBM_ARRAY_FREE(allocator, &map->nodes);
    WBM_ARRAY_FREE(allocator, &map->refs);
    WBM_ARRAY_FREE(allocator, &map->members);
    WBM_ARRAY_FREE(allocator, &map->tags);
    wbm_free(allocator, map);
}

size_t wbm_osm_count(const wbm_osm_map *map, wbm_osm_type type) { return WBM_OSM_RECORDS(map, type)->count; }

const wbm_osm_element *wbm_osm_get(const wbm_osm_map *map, wbm_osm_type type, size_t index) {
    return index < wbm_osm_count(map, type) ? &WBM_OSM_RECORDS(map, type)->items[index].element : NULL;
}

size_t wbm_osm_way_count(const wbm_osm_map *map) { return wbm_osm_count(map, WBM_OSM_WAY); }

const wbm_osm_way *wbm_osm_get_way(const wbm_osm_map *map, size_t index) {
    return wbm_osm_get(map, WBM_OSM_WAY, index);
}

static int compare_with_record(const void *id, const void *record) {
    return WBM_COMPARE(*(const int64_t *)id, (*(const wbm_osm_record *const *)record)->element.id);
}

size_t wbm_osm_find(const wbm_osm_map *map, wbm_osm_type type, int64_t id) {
    const wbm_osm_records *records = WBM_OSM_RECORDS(map, type);
    if (!records->count) return WBM_OSM_MISSING;
    const wbm_osm_record *const *found = (const wbm_osm_record *const *)bsearch(
        &id, (const void *)records->by_id, records->count, sizeof(wbm_osm_record *), compare_with_record);
    return found ? (size_t)(*found - records->items) : WBM_OSM_MISSING;
}

const int64_t *wbm_osm_way_nodes(const wbm_osm_map *map, size_t way, size_t *count) {
    *count = way < map->ways.count ? map->ways.items[way].ref_count : 0;
    return *count ? map->refs.items + map->ways.items[way].first_ref : NULL;
}

const wbm_osm_member *wbm_osm_members(const wbm_osm_map *map, size_t relation, size_t *count) {
    *count = relation < map->relations.count ? map->relations.items[relation].ref_count : 0;
    return *count ? map->members.items + map->relations.items[relation].first_ref : NULL;
}

const char *wbm_osm_tag_value(const wbm_osm_element *element, const char *key) {
    for (size_t i = element->tag_count; i-- > 0;) {
        if (strcmp(element->tags[i].key, key) == 0) return element->tags[i].value;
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
