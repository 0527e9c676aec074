/* The GLB container: its lists, its buffer, and how they are joined into a file. */
#include "io/gltf/write/writer.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>

/* A key comes first in the JSON, so that it is found at a fixed place whatever the version. */
#define BEFORE_KEY "{\"asset\":{\"extras\":{\"key\":\""

enum { KEY_DIGITS = 16 };

wbm_status wbm_gltf_open(wbm_context *context, const char *path, wbm_gltf_writer **opened, wbm_error *error) {
    const wbm_allocator *allocator = wbm_context_allocator(context);
    wbm_gltf_writer *gltf = WBM_NEW(allocator, wbm_gltf_writer);
    if (!gltf) return wbm_fail_memory(error);
    const wbm_status status = wbm_output_open(&gltf->output, path, error);
    if (status != WBM_OK) {
        wbm_free(allocator, gltf);
        return status;
    }
    gltf->context = context;
    gltf->allocator = allocator;
    gltf->registry = wbm_context_registry(context);
    gltf->binary = (wbm_spool){allocator, &gltf->output};
    for (int i = 0; i < WBM_GLTF_LIST_COUNT; i++) gltf->lists[i] = gltf->binary;
    for (int i = 0; i < WBM_GROUP_COUNT; i++) gltf->groups[i] = gltf->binary;
    *opened = gltf;
    return WBM_OK;
}

bool wbm_gltf_require(wbm_gltf_writer *gltf, bool allocated) {
    if (!allocated && gltf->failure.status == WBM_OK) (void)wbm_fail_memory(&gltf->failure);
    return allocated;
}

static wbm_status check_size(const wbm_gltf_writer *gltf, uint64_t size, wbm_error *error) {
    if ((double)size <= WBM_GLTF_MAX_BYTES) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "",
                    "\"%s\" would pass the limit of 4 GB for a .glb file; choose a smaller area or a higher lod",
                    gltf->output.path);
}

wbm_status wbm_gltf_check(const wbm_gltf_writer *gltf, wbm_error *error) {
    if (gltf->failure.status != WBM_OK) {
        if (error) *error = gltf->failure;
        return gltf->failure.status;
    }
    uint64_t size = gltf->binary.size;
    for (int i = 0; i < WBM_GLTF_LIST_COUNT; i++) size += gltf->lists[i].size;
    WBM_TRY(check_size(gltf, size, error));
    return wbm_output_check(&gltf->output, error);
}

static int spool_json(const char *text, size_t size, void *spool) {
    wbm_spool_add(spool, text, size);
    return 0;
}

json_int_t wbm_gltf_add(wbm_gltf_writer *gltf, wbm_gltf_list list, json_t *item) {
    wbm_spool *spool = &gltf->lists[list];
    if (spool->size) wbm_spool_add(spool, ",", 1);
    wbm_gltf_require(gltf, item && json_dump_callback(item, spool_json, spool, JSON_COMPACT) == 0);
    json_decref(item);
    return gltf->counts[list]++;
}

json_int_t wbm_gltf_add_node(wbm_gltf_writer *gltf, wbm_gltf_group group, json_t *item) {
    wbm_spool *children = &gltf->groups[group];
    const json_int_t index = wbm_gltf_add(gltf, WBM_GLTF_NODES, item);
    char text[32];
    const int length = snprintf(text, sizeof text, "%s%lld", children->size ? "," : "", index);
    wbm_spool_add(children, text, (size_t)length);
    return index;
}

void wbm_gltf_set(wbm_gltf_writer *gltf, json_t *object, const char *key, json_t *value) {
    wbm_gltf_require(gltf, json_object_set_new(object, key, value) == 0);
}

static size_t padding_after(uint64_t size) { return (size_t)(-size % 4); }

json_int_t wbm_gltf_add_view(wbm_gltf_writer *gltf, const void *bytes, size_t size, int target) {
    WBM_ASSERT(gltf->binary.size % 4 == 0);
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)gltf->binary.size, "byteLength",
                             (json_int_t)size);
    if (target) wbm_gltf_set(gltf, view, "target", json_integer(target));
    wbm_spool_add(&gltf->binary, bytes, size);
    wbm_spool_add(&gltf->binary, "\0\0\0", padding_after(size));
    return wbm_gltf_add(gltf, WBM_GLTF_VIEWS, view);
}

wbm_gltf_shared *wbm_gltf_share(wbm_gltf_writer *gltf, wbm_gltf_list list, uint64_t key) {
    key = wbm_hash_u64(key, list);
    wbm_gltf_shared *shared = wbm_map_get(&gltf->shared, key);
    if (shared) return shared;
    shared = WBM_NEW(gltf->allocator, wbm_gltf_shared);
    if (!wbm_gltf_require(gltf, shared && wbm_map_put(&gltf->shared, gltf->allocator, key, shared))) {
        wbm_free(gltf->allocator, shared);
        return NULL;
    }
    shared->index = -1;
    return shared;
}

/* The JSON is laid out twice: once with no output to measure it, and once to write it. */
typedef struct layout {
    wbm_output *output;
    uint64_t size;
} layout;

WBM_PRINTF(2) static void put(layout *json, const char *format, ...) {
    char text[256];
    va_list values;
    va_start(values, format);
    const size_t length = (size_t)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    WBM_ASSERT(length < sizeof text);
    json->size += length;
    if (json->output) wbm_output_write(json->output, text, length);
}

static void put_spool(layout *json, wbm_spool *spool) {
    json->size += spool->size;
    if (json->output) wbm_spool_drain(spool);
}

static void put_list(layout *json, wbm_spool *list, const char *before, const char *after) {
    if (!list->size) return;
    put(json, "%s", before);
    put_spool(json, list);
    put(json, "%s", after);
}

/* A viewer shows one scene, so what it should not draw has scenes of its own. The presets' programs take all nodes for
 * one scene, and are told to hide those groups. Godot makes the colliders' meshes into shapes. */
static bool has_own_scene(const wbm_gltf_writer *gltf, wbm_gltf_group group) {
    return group >= WBM_GROUP_COLLISION && gltf->desc->preset == WBM_PRESET_GLTF;
}

static bool is_hidden(const wbm_gltf_writer *gltf, wbm_gltf_group group) {
    return gltf->groups[group].size && !has_own_scene(gltf, group) &&
           group >= (gltf->desc->preset == WBM_PRESET_GODOT ? WBM_GROUP_FIRST_LEVEL : WBM_GROUP_COLLISION);
}

/* The groups follow all other nodes, since only now are their children known. */
static void put_scenes(layout *json, wbm_gltf_writer *gltf) {
    json_int_t nodes[WBM_GROUP_COUNT] = {0}, end = gltf->counts[WBM_GLTF_NODES];
    put_list(json, &gltf->lists[WBM_GLTF_NODES], ",\"nodes\":[", "");
    for (wbm_gltf_group i = 0; i < WBM_GROUP_COUNT; i++) {
        if (!gltf->groups[i].size) continue;
        put(json, ",{\"name\":\"%.32s\"", wbm_gltf_group_label(gltf, i).text);
        if (is_hidden(gltf, i)) put(json, ",\"extensions\":{\"KHR_node_visibility\":{\"visible\":false}}");
        put_list(json, &gltf->groups[i], ",\"children\":[", "]}");
        nodes[i] = end++;
    }
    put(json, "%s,\"scene\":0,\"scenes\":[{\"name\":\"world\"", end ? "]" : "");
    size_t count = 0;
    for (wbm_gltf_group i = 0; i < WBM_GROUP_COUNT; i++) {
        if (nodes[i] && !has_own_scene(gltf, i)) put(json, "%s%lld", count++ ? "," : ",\"nodes\":[", nodes[i]);
    }
    put(json, "%s}", count ? "]" : "");
    for (wbm_gltf_group i = 0; i < WBM_GROUP_COUNT; i++) {
        if (nodes[i] && has_own_scene(gltf, i))
            put(json, ",{\"name\":\"%.32s\",\"nodes\":[%lld]}", wbm_gltf_group_label(gltf, i).text, nodes[i]);
    }
    put(json, "]");
}

static void put_extensions(layout *json, wbm_gltf_writer *gltf) {
    static const char *const names[] = {"KHR_lights_punctual", "MSFT_lod", "KHR_node_visibility"};
    bool is_used[] = {gltf->counts[WBM_GLTF_LIGHTS] > 0, gltf->groups[WBM_GROUP_FIRST_LEVEL].size > 0, false};
    for (wbm_gltf_group i = 0; i < WBM_GROUP_COUNT; i++) is_used[2] |= is_hidden(gltf, i);
    size_t count = 0;
    for (size_t i = 0; i < WBM_COUNT_OF(names); i++) {
        if (is_used[i]) put(json, "%s\"%s\"", count++ ? "," : ",\"extensionsUsed\":[", names[i]);
    }
    if (count) put(json, "]");
    put_list(json, &gltf->lists[WBM_GLTF_LIGHTS], ",\"extensions\":{\"KHR_lights_punctual\":{\"lights\":[", "]}}");
}

static void put_document(layout *json, wbm_gltf_writer *gltf) {
    if (gltf->key) {
        put(json, BEFORE_KEY "%0*llx\"},", KEY_DIGITS, (unsigned long long)*gltf->key);
    } else {
        put(json, "{\"asset\":{");
    }
    put(json, "\"version\":\"2.0\",\"generator\":\"Wayberm %s\"}", WBM_VERSION);
    put_scenes(json, gltf);
    put_list(json, &gltf->lists[WBM_GLTF_MESHES], ",\"meshes\":[", "]");
    put_list(json, &gltf->lists[WBM_GLTF_MATERIALS], ",\"materials\":[", "]");
    put_list(json, &gltf->lists[WBM_GLTF_TEXTURES], ",\"textures\":[", "]");
    put_list(json, &gltf->lists[WBM_GLTF_SAMPLERS], ",\"samplers\":[", "]");
    put_list(json, &gltf->lists[WBM_GLTF_IMAGES], ",\"images\":[", "]");
    put_list(json, &gltf->lists[WBM_GLTF_ACCESSORS], ",\"accessors\":[", "]");
    put_list(json, &gltf->lists[WBM_GLTF_VIEWS], ",\"bufferViews\":[", "]");
    put_extensions(json, gltf);
    if (gltf->binary.size) put(json, ",\"buffers\":[{\"byteLength\":%llu}]", (unsigned long long)gltf->binary.size);
    put(json, "}");
    put(json, "%.*s", (int)padding_after(json->size), "   ");
}

static void write_chunk_header(wbm_output *output, uint64_t size, const char type[4]) {
    wbm_output_write(output, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    wbm_output_write(output, type, 4);
}

static wbm_status write_file(wbm_gltf_writer *gltf, wbm_error *error) {
    WBM_TRY(wbm_gltf_check(gltf, error));
    layout measured = {0};
    put_document(&measured, gltf);
    const uint64_t binary = gltf->binary.size;
    const uint64_t total = WBM_GLB_HEADER_BYTES + WBM_GLB_CHUNK_HEADER_BYTES + measured.size +
                           (binary ? WBM_GLB_CHUNK_HEADER_BYTES + binary : 0);
    WBM_ASSERT(total % 4 == 0);
    WBM_TRY(check_size(gltf, total, error));

    wbm_output *output = &gltf->output;
    wbm_output_write(output, "glTF", 4);
    wbm_output_write(output, (uint32_t[]){2, (uint32_t)total}, 2 * sizeof(uint32_t));
    write_chunk_header(output, measured.size, "JSON");
    put_document(&(layout){output}, gltf);
    if (binary) write_chunk_header(output, binary, "BIN");
    wbm_spool_drain(&gltf->binary);
    return wbm_output_commit(output, error);
}

wbm_status wbm_gltf_close(wbm_gltf_writer *gltf, wbm_status status, wbm_error *error) {
    if (status == WBM_OK) status = write_file(gltf, error);
    wbm_output_abandon(&gltf->output);

    const wbm_allocator *allocator = gltf->allocator;
    wbm_spool_free(&gltf->binary);
    for (int i = 0; i < WBM_GLTF_LIST_COUNT; i++) wbm_spool_free(&gltf->lists[i]);
    for (int i = 0; i < WBM_GROUP_COUNT; i++) wbm_spool_free(&gltf->groups[i]);
    for (size_t i = 0; i < gltf->shared.capacity; i++) {
        wbm_gltf_shared *shared = gltf->shared.entries[i].value;
        if (shared) json_decref(shared->primitives);
        if (shared) json_decref(shared->slots);
        wbm_free(allocator, shared);
    }
    wbm_map_free(&gltf->shared, allocator);
    WBM_ARRAY_FREE(allocator, &gltf->remap);
    WBM_ARRAY_FREE(allocator, &gltf->used);
    WBM_ARRAY_FREE(allocator, &gltf->indices);
    WBM_ARRAY_FREE(allocator, &gltf->values);
    wbm_free(allocator, gltf);
    return status;
}

wbm_gltf_stamp wbm_gltf_read_stamp(const char *path) {
    enum { JSON_AT = WBM_GLB_HEADER_BYTES + WBM_GLB_CHUNK_HEADER_BYTES, KEY_AT = JSON_AT + sizeof BEFORE_KEY - 1 };
    wbm_stream stream;
    if (wbm_disk_reader().open(NULL, path, &stream, NULL) != WBM_OK) return (wbm_gltf_stamp){0};
    char head[KEY_AT + KEY_DIGITS + 1] = "";
    const wbm_status status = stream.read(stream.handle, head, &(size_t){sizeof head - 1}, NULL);
    stream.close(stream.handle);
    if (status != WBM_OK || memcmp(head, "glTF", 4) != 0 || memcmp(head + JSON_AT, BEFORE_KEY, KEY_AT - JSON_AT) != 0)
        return (wbm_gltf_stamp){0};
    uint32_t length;
    memcpy(&length, head + WBM_GLB_HEADER_BYTES - sizeof length, sizeof length);
    return (wbm_gltf_stamp){true, length == stream.size, strtoull(head + KEY_AT, NULL, 16)};
}
