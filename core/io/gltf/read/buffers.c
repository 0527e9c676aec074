/* Where a glTF's bytes come from: the GLB's own chunk, data URIs (RFC 2397) and other files; and views of those. */
#include "io/gltf/read/reader.h"

#include <string.h>
#include <strings.h>

/* For all of a model's buffers together, once they are decoded. */
#define MAX_UNPACKED_BYTES ((size_t)INT32_MAX + 1)

typedef struct buffer_view {
    wbm_gltf_bytes bytes;
    size_t stride;
} buffer_view;

static void count_bytes(wbm_gltf_reader *reader, double bytes) {
    if ((double)reader->unpacked_bytes + bytes > MAX_UNPACKED_BYTES) {
        wbm_gltf_try(reader,
                     wbm_fail(reader->error, WBM_ERROR_LIMIT, "", "\"%s\" unpacks to more bytes than the limit of %zu",
                              reader->import->path, MAX_UNPACKED_BYTES));
    }
    reader->unpacked_bytes += (size_t)bytes;
}

void *wbm_gltf_unpack(wbm_gltf_reader *reader, size_t count, size_t size) {
    count_bytes(reader, (double)count * (double)size);
    return wbm_arena_zeroed(reader->arena, count, size);
}

/* In either alphabet of RFC 4648; -1 for any other character. */
static int base64_digit(int c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

static wbm_gltf_bytes decode_data_uri(wbm_gltf_reader *reader, const json_t *parent, const char *uri) {
    static const char base64_mark[] = ";base64";
    const size_t header = strcspn(uri, ","), mark = strlen(base64_mark);
    if (!uri[header]) wbm_gltf_fail(reader, parent, "uri", "has no comma before its data");
    const bool is_base64 = header >= mark && strncasecmp(uri + header - mark, base64_mark, mark) == 0;
    uint8_t *bytes = wbm_gltf_unpack(reader, strlen(uri + header), 1);
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (const char *at = uri + header + 1; *at; at++) {
        const int escaped = wbm_percent_escape(at), c = escaped >= 0 ? escaped : (unsigned char)*at;
        if (escaped >= 0) at += 2;
        if (is_base64 && (c == '=' || c == ' ' || c == '\r' || c == '\n')) continue;
        const int value = is_base64 ? base64_digit(c) : c;
        if (value < 0) wbm_gltf_fail(reader, parent, "uri", "is not base64 at character %zu", (size_t)(at - uri) + 1);
        bits = bits << (is_base64 ? 6 : 8) | (uint32_t)value;
        bit_count += is_base64 ? 6 : 8;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes[size++] = (uint8_t)(bits >> bit_count);
    }
    return (wbm_gltf_bytes){bytes, size};
}

wbm_gltf_bytes wbm_gltf_read_uri(wbm_gltf_reader *reader, const json_t *parent, const char **reference) {
    const char *uri = wbm_gltf_get_string(reader, wbm_gltf_with(reader, parent, "uri"), "uri", "");
    if (strncasecmp(uri, "data:", strlen("data:")) == 0) return decode_data_uri(reader, parent, uri);
    char *path = wbm_arena_copy(reader->arena, uri, strlen(uri) + 1, 1);
    wbm_model_tidy_reference(reader->import, path);
    *reference = path;
    return (wbm_gltf_bytes){0};
}

static wbm_gltf_bytes load_buffer(wbm_gltf_reader *reader, wbm_gltf_item buffer) {
    if (buffer.index == 0 && reader->binary.data && !wbm_gltf_get_string(reader, buffer.json, "uri", NULL))
        return reader->binary;
    const char *reference = NULL;
    const wbm_gltf_bytes embedded = wbm_gltf_read_uri(reader, buffer.json, &reference);
    if (embedded.data) return embedded;

    wbm_model_import *import = reader->import;
    WBM_APPEND(reader->arena, &import->files, (wbm_file){0});
    wbm_file *file = &import->files.items[import->files.count - 1];
    wbm_error cause = {0};
    const wbm_status status = wbm_model_read_companion(import, reference, file, &cause);
    if (status != WBM_OK)
        wbm_gltf_try(reader, wbm_fail(reader->error, status, "", "\"%s\": %s", import->path, cause.message));
    count_bytes(reader, (double)file->size);
    return (wbm_gltf_bytes){(const uint8_t *)file->bytes, file->size};
}

/* The bytes that `range` names by its buffer, byteOffset and byteLength. */
static wbm_gltf_bytes read_range(wbm_gltf_reader *reader, const json_t *range) {
    const wbm_gltf_item item =
        wbm_gltf_follow(reader, WBM_GLTF_BUFFER, wbm_gltf_with(reader, range, "buffer"), "buffer");
    if (!*item.cache) {
        const wbm_gltf_bytes loaded = load_buffer(reader, item);
        *item.cache = wbm_arena_copy(reader->arena, &loaded, 1, sizeof loaded);
    }
    const wbm_gltf_bytes *buffer = *item.cache;
    const size_t offset = wbm_gltf_get_size(reader, range, "byteOffset", 0),
                 size = wbm_gltf_need_size(reader, range, "byteLength");
    if (offset > buffer->size || size > buffer->size - offset) {
        wbm_gltf_fail(reader, range, NULL, "needs %zu bytes from byte %zu, but buffers[%zu] has only %zu", size, offset,
                      item.index, buffer->size);
    }
    return (wbm_gltf_bytes){buffer->data + offset, size};
}

wbm_gltf_bytes wbm_gltf_read_view(wbm_gltf_reader *reader, const json_t *parent, size_t *stride) {
    const wbm_gltf_item item =
        wbm_gltf_follow(reader, WBM_GLTF_BUFFER_VIEW, wbm_gltf_with(reader, parent, "bufferView"), "bufferView");
    if (!*item.cache) {
        const json_t *meshopt = wbm_gltf_get_extension(reader, item.json, "EXT_meshopt_compression");
        const wbm_gltf_bytes stored = read_range(reader, meshopt ? meshopt : item.json);
        const buffer_view view = {meshopt ? wbm_gltf_decode_meshopt(reader, meshopt, stored) : stored,
                                  wbm_gltf_get_size(reader, item.json, "byteStride", 0)};
        *item.cache = wbm_arena_copy(reader->arena, &view, 1, sizeof view);
    }
    const buffer_view *view = *item.cache;
    if (stride) *stride = view->stride;
    return view->bytes;
}
