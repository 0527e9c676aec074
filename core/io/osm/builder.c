/* Collects a map's objects, and leaves one copy of each.
 *
 * Merged downloads and editors' files repeat objects and keep deleted ones. Each type is sorted by id, with the copy
 * that counts first, and the rest are dropped. Nodes stay sorted, for a binary search; elements keep the file's order,
 * and have a sorted index. Tags repeat a few texts very often, so texts are interned. */
#include "io/osm/builder.h"

#include "base/assert.h"
#include "base/hash.h"

#include <string.h>

enum { TEXT_BLOCK_BYTES = 1 << 16 };

static const wbm_allocator *allocator_of(const wbm_osm_builder *builder) {
    return wbm_context_allocator(builder->map->context);
}

static char *new_text(wbm_osm_builder *builder, size_t size) {
    if (size > builder->free_text_size) {
        const size_t block_size = size > TEXT_BLOCK_BYTES ? size : TEXT_BLOCK_BYTES;
        if (!WBM_RESERVE(allocator_of(builder), &builder->map->text_blocks, 1)) return NULL;
        char *block = wbm_alloc(allocator_of(builder), block_size, 1);
        if (!block) return NULL;
        builder->free_text = builder->map->text_blocks.items[builder->map->text_blocks.count++] = block;
        builder->free_text_size = block_size;
    }
    builder->free_text += size;
    builder->free_text_size -= size;
    return builder->free_text - size;
}

const char *wbm_osm_intern(wbm_osm_builder *builder, const char *text, size_t length) {
    const char *zero = memchr(text, '\0', length);
    if (zero) length = (size_t)(zero - text);
    for (; length && *text == ' '; length--) text++;
    while (length && text[length - 1] == ' ') length--;
    const uint64_t hash = wbm_hash_bytes(0, text, length);
    const char *known = wbm_map_get(&builder->texts, hash);
    if (known && strncmp(known, text, length) == 0 && !known[length]) return known;
    char *copy = new_text(builder, length + 1);
    if (!copy) return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';
    return wbm_map_put(&builder->texts, allocator_of(builder), hash, copy) ? copy : NULL;
}

void wbm_osm_add_bounds(wbm_osm_builder *builder, wbm_osm_bounds bounds) {
    /* The bounds of the whole planet, which some tools pass on, say nothing of where an extract lies. */
    if (bounds.east - bounds.west >= 180) return;
    wbm_osm_bounds_add(&builder->map->bounds, bounds.south, bounds.west);
    wbm_osm_bounds_add(&builder->map->bounds, bounds.north, bounds.east);
}

bool wbm_osm_add_node(wbm_osm_builder *builder, wbm_osm_node node) {
    WBM_ASSERT(node.id);
    return WBM_PUSH(allocator_of(builder), &builder->map->nodes, node);
}

bool wbm_osm_begin(wbm_osm_builder *builder, wbm_osm_type type, wbm_osm_record record) {
    wbm_osm_map *map = builder->map;
    record.element = (wbm_osm_element){record.element.id};
    record.first_tag = map->tags.count;
    record.first_ref = type == WBM_OSM_RELATION ? map->members.count : map->refs.count;
    record.ref_count = 0;
    builder->type = type;
    builder->node = record;
    builder->is_node_waiting = type == WBM_OSM_NODE;
    return builder->is_node_waiting || WBM_PUSH(allocator_of(builder), WBM_OSM_RECORDS(map, type), record);
}

static wbm_osm_record *current(const wbm_osm_builder *builder) {
    const wbm_osm_records *records = WBM_OSM_RECORDS(builder->map, builder->type);
    WBM_ASSERT(records->count);
    return &records->items[records->count - 1];
}

bool wbm_osm_add_tag(wbm_osm_builder *builder, wbm_osm_tag tag) {
    if (builder->is_node_waiting && !WBM_PUSH(allocator_of(builder), &builder->map->tagged_nodes, builder->node))
        return false;
    builder->is_node_waiting = false;
    if (!WBM_PUSH(allocator_of(builder), &builder->map->tags, tag)) return false;
    current(builder)->element.tag_count++;
    return true;
}

bool wbm_osm_add_ref(wbm_osm_builder *builder, int64_t node) {
    WBM_ASSERT(builder->type == WBM_OSM_WAY);
    if (!WBM_PUSH(allocator_of(builder), &builder->map->refs, node)) return false;
    current(builder)->ref_count++;
    return true;
}

bool wbm_osm_add_member(wbm_osm_builder *builder, wbm_osm_member member) {
    WBM_ASSERT(builder->type == WBM_OSM_RELATION);
    if (!WBM_PUSH(allocator_of(builder), &builder->map->members, member)) return false;
    current(builder)->ref_count++;
    return true;
}

/* Of the copies of one object, the one that counts comes first. */
static int compare_nodes(const void *first, const void *second) {
    const wbm_osm_node *a = first, *b = second;
    if (a->id != b->id) return WBM_COMPARE(a->id, b->id);
    if (a->version != b->version) return WBM_COMPARE(b->version, a->version);
    if (a->is_deleted != b->is_deleted) return a->is_deleted ? -1 : 1;
    return a->latitude != b->latitude ? WBM_COMPARE(a->latitude, b->latitude) : WBM_COMPARE(a->longitude, b->longitude);
}

static void deduplicate_nodes(wbm_osm_map *map) {
    wbm_osm_node *nodes = map->nodes.items;
    bool is_sorted = true;
    for (size_t i = 1; i < map->nodes.count; i++) is_sorted &= nodes[i - 1].id < nodes[i].id;
    if (!is_sorted) wbm_sort(nodes, map->nodes.count, sizeof *nodes, compare_nodes);
    const bool has_bounds = map->bounds.is_set;
    size_t kept = 0;
    for (size_t i = 0; i < map->nodes.count; i++) {
        if ((i && nodes[i].id == nodes[i - 1].id) || nodes[i].is_deleted) continue;
        if (!has_bounds) wbm_osm_bounds_add(&map->bounds, nodes[i].latitude, nodes[i].longitude);
        nodes[kept++] = nodes[i];
    }
    map->nodes.count = kept;
}

/* Overpass repeats an element without its tags when a query reaches it twice. */
static int compare_records(const void *first, const void *second) {
    const wbm_osm_record *a = *(const wbm_osm_record *const *)first, *b = *(const wbm_osm_record *const *)second;
    if (a->element.id != b->element.id) return WBM_COMPARE(a->element.id, b->element.id);
    if (a->version != b->version) return WBM_COMPARE(b->version, a->version);
    if (a->is_deleted != b->is_deleted) return a->is_deleted ? -1 : 1;
    if (a->element.tag_count != b->element.tag_count) return WBM_COMPARE(b->element.tag_count, a->element.tag_count);
    return WBM_COMPARE(a, b);
}

/* Most files are in order already. */
static void index_records(wbm_osm_records *records) {
    bool is_sorted = true;
    for (size_t i = 0; i < records->count; i++) {
        records->by_id[i] = &records->items[i];
        is_sorted &= !i || records->items[i - 1].element.id < records->items[i].element.id;
    }
    if (!is_sorted) wbm_sort((void *)records->by_id, records->count, sizeof(wbm_osm_record *), compare_records);
}

/* A node's newest version may have lost the tags of an older one. */
static bool is_outdated_node(const wbm_osm_map *map, const wbm_osm_record *record) {
    const size_t node = wbm_osm_find_node(map, record->element.id);
    return node == WBM_OSM_MISSING || (record->version && record->version < map->nodes.items[node].version);
}

static bool deduplicate_records(const wbm_osm_builder *builder, wbm_osm_type type) {
    wbm_osm_map *map = builder->map;
    wbm_osm_records *records = WBM_OSM_RECORDS(map, type);
    if (!records->count) return true;
    records->by_id =
        (const wbm_osm_record **)wbm_alloc(allocator_of(builder), records->count, sizeof(wbm_osm_record *));
    if (!records->by_id) return false;
    index_records(records);
    for (size_t i = 1; i < records->count; i++) {
        if (records->by_id[i]->element.id == records->by_id[i - 1]->element.id)
            records->items[records->by_id[i] - records->items].is_deleted = true;
    }
    size_t kept = 0;
    for (size_t i = 0; i < records->count; i++) {
        wbm_osm_record *record = &records->items[i];
        if (record->is_deleted || (type == WBM_OSM_NODE && is_outdated_node(map, record))) continue;
        if (record->element.tag_count) record->element.tags = map->tags.items + record->first_tag;
        records->items[kept++] = *record;
    }
    records->count = kept;
    index_records(records);
    return true;
}

bool wbm_osm_finish(wbm_osm_builder *builder) {
    deduplicate_nodes(builder->map);
    return deduplicate_records(builder, WBM_OSM_NODE) && deduplicate_records(builder, WBM_OSM_WAY) &&
           deduplicate_records(builder, WBM_OSM_RELATION) && wbm_osm_join_at_antimeridian(builder->map);
}

void wbm_osm_builder_free(wbm_osm_builder *builder) { wbm_map_free(&builder->texts, allocator_of(builder)); }
