/* Reads OpenStreetMap's PBF format, through protobuf-c and zlib.
 *
 * A file is a row of blocks, each compressed on its own and with its own table of texts. One block at a time is
 * unpacked into an arena, handed to the builder, and dropped. See pbf.proto for the messages. */
#include "io/osm/builder.h"

#ifdef WBM_HAVE_PROTOBUF_C

#include "base/arena.h"
#include "base/system.h"
#include "pbf.pb-c.h"

#include <string.h>
#include <zlib.h>

/* The format's own limits, in bytes. */
enum { MAX_HEADER = 1 << 16, MAX_BLOCK = 1 << 25 };
/* Bytes of messages that one block may become. Real blocks need under a tenth of it. */
enum { MAX_DECODED = 1 << 29 };
#define NANODEGREES 1e9

typedef struct pbf_reader {
    wbm_osm_builder *builder;
    const wbm_input_file *input;
    wbm_arena arena;
    size_t decoded;         /* Bytes that protobuf-c has taken for this block. */
    uint64_t start, offset; /* In the file: of this block, and of the next byte. */
    bool has_ended;
    const WbmPbf__Block *block;
    const char **texts; /* The block's, each interned when it is first used. */
    wbm_error *error;
} pbf_reader;

WBM_PRINTF(2) static wbm_status refuse(const pbf_reader *work, const char *format, ...) {
    char fault[256];
    va_list arguments;
    va_start(arguments, format);
    wbm_system_format(fault, sizeof fault, format, arguments);
    va_end(arguments);
    return wbm_fail(work->error, WBM_ERROR_FORMAT, "", "\"%s\", in the block at byte %llu: %s", work->input->path,
                    (unsigned long long)work->start, fault);
}

static void require(pbf_reader *work, bool allocated) { wbm_arena_require(&work->arena, allocated); }

/* The arena may leave by a jump, which loses nothing: the libraries hold no memory but this. */
static void *allocate_message(void *user, size_t size) {
    pbf_reader *work = user;
    work->decoded += size;
    return work->decoded <= MAX_DECODED ? wbm_arena_alloc(&work->arena, size, 1) : NULL;
}

static void *allocate_for_zlib(void *arena, uInt count, uInt size) { return wbm_arena_alloc(arena, count, size); }

static void leave_to_arena(void *user, void *memory) {
    (void)user;
    (void)memory;
}

/* NULL if the bytes are no such message. */
static const void *decode(pbf_reader *work, const ProtobufCMessageDescriptor *type, ProtobufCBinaryData bytes) {
    return protobuf_c_message_unpack(type, &(ProtobufCAllocator){allocate_message, leave_to_arena, work}, bytes.len,
                                     bytes.data);
}

static bool says(ProtobufCBinaryData bytes, const char *word) {
    return bytes.len == strlen(word) && memcmp(bytes.data, word, bytes.len) == 0;
}

/* A damaged file's differences may overflow. */
static int64_t plus(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }

static wbm_status find_text(pbf_reader *work, uint32_t index, const char **text) {
    const WbmPbf__Strings *strings = work->block->strings;
    if (index >= strings->n_texts) return refuse(work, "it names text %u, but has %zu", index, strings->n_texts);
    if (!work->texts[index]) {
        const ProtobufCBinaryData bytes = strings->texts[index];
        work->texts[index] = wbm_osm_intern(work->builder, bytes.len ? (const char *)bytes.data : "", bytes.len);
        require(work, work->texts[index]);
    }
    *text = work->texts[index];
    return WBM_OK;
}

static wbm_status add_tag(pbf_reader *work, uint32_t key, uint32_t value) {
    wbm_osm_tag tag = {0};
    WBM_TRY(find_text(work, key, &tag.key));
    WBM_TRY(find_text(work, value, &tag.value));
    require(work, wbm_osm_add_tag(work->builder, tag));
    return WBM_OK;
}

static wbm_osm_record record_of(int64_t id, const WbmPbf__Info *info) {
    return (wbm_osm_record){
        {id}, .version = info && info->version > 0 ? (uint32_t)info->version : 0, .is_deleted = info && !info->visible};
}

static wbm_status begin(pbf_reader *work, wbm_osm_type type, wbm_osm_record record, const uint32_t *keys,
                        size_t key_count, const uint32_t *values, size_t value_count) {
    if (key_count != value_count) {
        return refuse(work, "element %lld has %zu keys and %zu values", (long long)record.element.id, key_count,
                      value_count);
    }
    require(work, wbm_osm_begin(work->builder, type, record));
    for (size_t i = 0; i < key_count; i++) WBM_TRY(add_tag(work, keys[i], values[i]));
    return WBM_OK;
}

#define BEGIN(work, type, id, message)                                                                                 \
    begin(work, type, record_of(id, (message)->info), (message)->keys, (message)->n_keys, (message)->values,           \
          (message)->n_values)

/* One division of exact whole numbers, which rounds as the same digits in XML do. */
static wbm_osm_node node_at(const pbf_reader *work, wbm_osm_record record, int64_t latitude, int64_t longitude) {
    const WbmPbf__Block *block = work->block;
    return (wbm_osm_node){
        record.element.id,
        ((double)block->latitude_offset + (double)block->granularity * (double)latitude) / NANODEGREES,
        ((double)block->longitude_offset + (double)block->granularity * (double)longitude) / NANODEGREES,
        record.version, record.is_deleted};
}

static bool is_on_earth(const wbm_osm_node *node) { return fabs(node->latitude) <= 90 && fabs(node->longitude) <= 180; }

static wbm_status add_node(pbf_reader *work, wbm_osm_node node) {
    if (!node.is_deleted && !is_on_earth(&node)) {
        return refuse(work, "node %lld has the latitude %.10g and the longitude %.10g", (long long)node.id,
                      node.latitude, node.longitude);
    }
    require(work, wbm_osm_add_node(work->builder, node));
    return WBM_OK;
}

static wbm_status read_node(pbf_reader *work, const WbmPbf__Node *node) {
    const int64_t id = wbm_osm_node_id(node->id);
    WBM_TRY(add_node(work, node_at(work, record_of(id, node->info), node->latitude, node->longitude)));
    return BEGIN(work, WBM_OSM_NODE, id, node);
}

static wbm_status read_dense_nodes(pbf_reader *work, const WbmPbf__DenseNodes *dense) {
    if (dense->n_latitudes != dense->n_ids || dense->n_longitudes != dense->n_ids) {
        return refuse(work, "%zu nodes have %zu latitudes and %zu longitudes", dense->n_ids, dense->n_latitudes,
                      dense->n_longitudes);
    }
    int64_t id = 0, latitude = 0, longitude = 0;
    for (size_t i = 0, tag = 0; i < dense->n_ids; i++, tag++) {
        id = plus(id, dense->ids[i]);
        latitude = plus(latitude, dense->latitudes[i]);
        longitude = plus(longitude, dense->longitudes[i]);
        const WbmPbf__DenseInfo *all = dense->info;
        const WbmPbf__Info info = {.version = all && i < all->n_versions ? all->versions[i] : 0,
                                   .visible = !all || i >= all->n_visible || all->visible[i]};
        const wbm_osm_record record = record_of(wbm_osm_node_id(id), &info);
        WBM_TRY(add_node(work, node_at(work, record, latitude, longitude)));
        require(work, wbm_osm_begin(work->builder, WBM_OSM_NODE, record));
        for (; tag < dense->n_tags && dense->tags[tag]; tag += 2) {
            if (tag + 1 == dense->n_tags) return refuse(work, "node %lld has a key with no value", (long long)id);
            WBM_TRY(add_tag(work, dense->tags[tag], dense->tags[tag + 1]));
        }
    }
    return WBM_OK;
}

static wbm_status read_way(pbf_reader *work, const WbmPbf__Way *way) {
    WBM_TRY(BEGIN(work, WBM_OSM_WAY, way->id, way));
    const bool has_places = way->n_latitudes == way->n_refs && way->n_longitudes == way->n_refs;
    int64_t ref = 0, latitude = 0, longitude = 0;
    for (size_t i = 0; i < way->n_refs; i++) {
        ref = plus(ref, way->refs[i]);
        require(work, wbm_osm_add_ref(work->builder, wbm_osm_node_id(ref)));
        if (!has_places) continue;
        latitude = plus(latitude, way->latitudes[i]);
        longitude = plus(longitude, way->longitudes[i]);
        /* Osmium puts a node that it lacks off the Earth. */
        const wbm_osm_node node = node_at(work, record_of(wbm_osm_node_id(ref), NULL), latitude, longitude);
        if (is_on_earth(&node)) WBM_TRY(add_node(work, node));
    }
    return WBM_OK;
}

static wbm_status read_relation(pbf_reader *work, const WbmPbf__Relation *relation) {
    static const wbm_osm_type types[] = {WBM_OSM_NODE, WBM_OSM_WAY, WBM_OSM_RELATION};
    WBM_TRY(BEGIN(work, WBM_OSM_RELATION, relation->id, relation));
    int64_t id = 0;
    for (size_t i = 0; i < relation->n_ids; i++) {
        if (i >= relation->n_roles || i >= relation->n_types || relation->types[i] >= WBM_COUNT_OF(types))
            return refuse(work, "member %zu of relation %lld lacks a role or a type", i + 1, (long long)relation->id);
        id = plus(id, relation->ids[i]);
        wbm_osm_member member = {.type = types[relation->types[i]]};
        member.id = member.type == WBM_OSM_NODE ? wbm_osm_node_id(id) : id;
        WBM_TRY(find_text(work, relation->roles[i], &member.role));
        require(work, wbm_osm_add_member(work->builder, member));
    }
    return WBM_OK;
}

static wbm_status read_data(pbf_reader *work, ProtobufCBinaryData bytes) {
    const WbmPbf__Block *block = work->block = decode(work, &wbm_pbf__block__descriptor, bytes);
    if (!block) return refuse(work, "its elements are damaged");
    if (block->granularity <= 0) return refuse(work, "its granularity is %d", block->granularity);
    work->texts = WBM_ARENA_NEW(&work->arena, const char *, block->strings->n_texts);
    for (size_t k = 0; k < block->n_groups; k++) {
        const WbmPbf__Group *group = block->groups[k];
        for (size_t i = 0; i < group->n_nodes; i++) WBM_TRY(read_node(work, group->nodes[i]));
        if (group->dense) WBM_TRY(read_dense_nodes(work, group->dense));
        for (size_t i = 0; i < group->n_ways; i++) WBM_TRY(read_way(work, group->ways[i]));
        for (size_t i = 0; i < group->n_relations; i++) WBM_TRY(read_relation(work, group->relations[i]));
    }
    return WBM_OK;
}

static wbm_status read_header(pbf_reader *work, ProtobufCBinaryData bytes) {
    const WbmPbf__HeaderBlock *header = decode(work, &wbm_pbf__header_block__descriptor, bytes);
    if (!header) return refuse(work, "the file's header is damaged");
    for (size_t i = 0; i < header->n_required_features; i++) {
        const ProtobufCBinaryData feature = header->required_features[i];
        if (says(feature, "OsmSchema-V0.6") || says(feature, "DenseNodes") || says(feature, "HistoricalInformation") ||
            says(feature, "LocationsOnWays") || !feature.len)
            continue;
        return refuse(work, "it needs the feature \"%.*s\", which is unknown", feature.len < 60 ? (int)feature.len : 60,
                      (const char *)feature.data);
    }
    if (!header->box) return WBM_OK;
    const wbm_osm_bounds box = {true, (double)header->box->south / NANODEGREES, (double)header->box->west / NANODEGREES,
                                (double)header->box->north / NANODEGREES, (double)header->box->east / NANODEGREES};
    if (wbm_max(fabs(box.south), fabs(box.north)) <= 90 && wbm_max(fabs(box.west), fabs(box.east)) <= 180)
        wbm_osm_add_bounds(work->builder, box);
    return WBM_OK;
}

static wbm_status inflate_blob(pbf_reader *work, const WbmPbf__Blob *blob, ProtobufCBinaryData *bytes) {
    *bytes = blob->raw;
    if (blob->has_raw) return WBM_OK;
    if (!blob->has_zlib) {
        return refuse(work, "it is compressed with %s; convert the file with `osmium cat IN.osm.pbf -o OUT.osm.pbf`",
                      blob->has_lz4    ? "LZ4"
                      : blob->has_zstd ? "Zstandard"
                                       : "something other than zlib");
    }
    if (blob->raw_size < 0 || blob->raw_size > MAX_BLOCK)
        return refuse(work, "it claims to unpack to %d bytes, and the format allows %d", blob->raw_size, MAX_BLOCK);
    *bytes =
        (ProtobufCBinaryData){(size_t)blob->raw_size, wbm_arena_alloc(&work->arena, (size_t)blob->raw_size + 1, 1)};
    z_stream z = {blob->zlib.data,
                  (uInt)blob->zlib.len,
                  .next_out = bytes->data,
                  .avail_out = (uInt)bytes->len,
                  .zalloc = allocate_for_zlib,
                  .zfree = leave_to_arena,
                  .opaque = &work->arena};
    if (inflateInit(&z) == Z_OK && inflate(&z, Z_FINISH) == Z_STREAM_END && !z.avail_out) return WBM_OK;
    return refuse(work, "its compressed data is damaged");
}

static wbm_status read_bytes(pbf_reader *work, size_t size, ProtobufCBinaryData *bytes) {
    *bytes = (ProtobufCBinaryData){size, wbm_arena_alloc(&work->arena, size + 1, 1)};
    WBM_TRY(wbm_input_fill(work->input, bytes->data, &bytes->len, work->error));
    work->offset += bytes->len;
    work->has_ended = work->offset == work->start && size;
    if (bytes->len == size || work->has_ended) return WBM_OK;
    return refuse(work, "the file ends too soon; was its download cut short?");
}

static wbm_status read_block(void *user, wbm_error *error) {
    (void)error;
    pbf_reader *work = user;
    ProtobufCBinaryData bytes;
    WBM_TRY(read_bytes(work, sizeof(uint32_t), &bytes));
    if (work->has_ended) return WBM_OK;
    size_t size = 0;
    for (size_t i = 0; i < bytes.len; i++) size = size << 8 | bytes.data[i];
    if (size > MAX_HEADER)
        return refuse(work, "its header claims %zu bytes, and the format allows %d", size, MAX_HEADER);
    WBM_TRY(read_bytes(work, size, &bytes));
    const WbmPbf__BlobHeader *header = decode(work, &wbm_pbf__blob_header__descriptor, bytes);
    if (!header) return refuse(work, "its header is damaged");
    if (header->data_size < 0 || header->data_size > MAX_BLOCK)
        return refuse(work, "it claims %d bytes, and the format allows %d", header->data_size, MAX_BLOCK);
    WBM_TRY(read_bytes(work, (size_t)header->data_size, &bytes));
    /* The format lets a reader skip other kinds, but none is in use, and one wrong bit here would lose a block. */
    const bool is_data = says(header->type, "OSMData");
    if (!is_data && !says(header->type, "OSMHeader")) return refuse(work, "it is neither OSMHeader nor OSMData");
    const WbmPbf__Blob *blob = decode(work, &wbm_pbf__blob__descriptor, bytes);
    if (!blob) return refuse(work, "its data is damaged");
    WBM_TRY(inflate_blob(work, blob, &bytes));
    return is_data ? read_data(work, bytes) : read_header(work, bytes);
}

wbm_status wbm_osm_read_pbf(wbm_osm_builder *builder, const wbm_input_file *input, wbm_error *error) {
    pbf_reader work = {builder, input, .error = error};
    for (uint64_t decoded = 0; !work.has_ended; decoded += work.decoded) {
        work.start = work.offset;
        if (decoded > WBM_MAX_OSM_BYTES) {
            return wbm_fail(error, WBM_ERROR_LIMIT, "",
                            "\"%s\" unpacks to more than the limit of %d bytes; cut a smaller extract", input->path,
                            WBM_MAX_OSM_BYTES);
        }
        work.arena = (wbm_arena){wbm_context_allocator(builder->map->context)};
        work.decoded = 0;
        const wbm_status status = wbm_arena_run(&work.arena, read_block, &work, error);
        wbm_arena_free(&work.arena);
        WBM_TRY(status);
    }
    return WBM_OK;
}

#else

wbm_status wbm_osm_read_pbf(wbm_osm_builder *builder, const wbm_input_file *input, wbm_error *error) {
    (void)builder;
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "\"%s\" is a PBF file, and this build lacks protobuf-c; convert it to XML with "
                    "`osmium cat map.osm.pbf -o map.osm`",
                    input->path);
}

#endif
