/* A glTF file as a whole: the GLB container, the JSON, and whether its version and extensions can be read. */
#include "io/gltf/constants.h"
#include "io/gltf/read/read.h"
#include "io/gltf/read/reader.h"
#include "wayberm/utf8.h"

#include <string.h>

/* Parsed, a value takes some tens of times the bytes of its text. */
#define MAX_JSON_VALUES 16777216

static const char *const supported_extensions[] = {
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression",         "KHR_draco_mesh_compression",
    "KHR_lights_punctual",     "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",   "KHR_texture_transform",           NULL,
};

/* These only refine the shading, so without them the model still has its shape and its colours. */
static const char *const shading_extensions[] = {
    "KHR_materials_anisotropy",  "KHR_materials_clearcoat",
    "KHR_materials_dispersion",  "KHR_materials_ior",
    "KHR_materials_iridescence", "KHR_materials_sheen",
    "KHR_materials_specular",    "KHR_materials_transmission",
    "KHR_materials_unlit",       "KHR_materials_variants",
    "KHR_materials_volume",      "KHR_technique_webgl",
    "KHR_techniques_webgl",      NULL,
};

static uint32_t word_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static wbm_status check_length(const wbm_model_import *import, uint64_t needed, wbm_error *error) {
    if (needed <= import->file.size) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is cut short: it has %zu bytes, but needs at least %llu",
                    import->path, import->file.size, (unsigned long long)needed);
}

/* The first chunk is the JSON, and the second, if it is of that type, the buffer. Any others are extensions'. */
static wbm_status split_glb(const wbm_model_import *import, wbm_gltf_bytes *json, wbm_gltf_bytes *binary,
                            wbm_error *error) {
    const wbm_file file = import->file;
    size_t at = WBM_GLB_HEADER_BYTES;
    WBM_TRY(check_length(import, at + WBM_GLB_CHUNK_HEADER_BYTES, error));
    if (word_at(file.bytes + 4) != 2 || memcmp(file.bytes + at + 4, "JSON", 4) != 0) {
        return wbm_fail(error, WBM_ERROR_FORMAT, "",
                        "\"%s\" is broken: it is a GLB of version %u, and must be one of 2 that starts with JSON",
                        import->path, word_at(file.bytes + 4));
    }
    for (int chunk = 0; chunk < 2 && at + WBM_GLB_CHUNK_HEADER_BYTES <= file.size; chunk++) {
        if (chunk == 1 && memcmp(file.bytes + at + 4, "BIN", 4) != 0) break;
        const size_t size = word_at(file.bytes + at);
        at += WBM_GLB_CHUNK_HEADER_BYTES;
        WBM_TRY(check_length(import, (uint64_t)at + size, error));
        *(chunk == 0 ? json : binary) = (wbm_gltf_bytes){(const uint8_t *)file.bytes + at, size};
        at += size + -size % 4;
    }
    return WBM_OK;
}

static wbm_status parse_json(wbm_model_import *import, const char *text, wbm_error *error) {
    size_t values = 0;
    for (const char *at = strpbrk(text, ",[{"); at; at = strpbrk(at + 1, ",[{")) values++;
    if (values > MAX_JSON_VALUES) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" has %zu values in its JSON, past the limit of %d",
                        import->path, values, MAX_JSON_VALUES);
    }
    json_error_t cause;
    import->json = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &cause);
    if (json_is_object(import->json)) return WBM_OK;
    if (!import->json && json_error_code(&cause) == json_error_out_of_memory) return wbm_fail_memory(error);
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is broken at line %d, column %d of its JSON: %s", import->path,
                    import->json ? 1 : cause.line, import->json ? 1 : cause.column,
                    import->json ? "it is no object" : cause.text);
}

/* The JSON is copied, since it needs a final zero and may need mending. Zeros that pad it then end it too. */
static wbm_status parse_glb(wbm_model_import *import, wbm_gltf_bytes *binary, wbm_error *error) {
    wbm_gltf_bytes json = {0};
    WBM_TRY(split_glb(import, &json, binary, error));
    wbm_file text = {wbm_alloc_zeroed(import->arena.allocator, json.size + 1, 1), json.size};
    if (!text.bytes) return wbm_fail_memory(error);
    if (json.size) memcpy(text.bytes, json.data, json.size);
    wbm_status status = wbm_utf8_decode(import->arena.allocator, &text, error);
    if (status == WBM_OK) status = parse_json(import, text.bytes, error);
    wbm_context_free_file(import->context, &text);
    return status;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0) names++;
    return *names != NULL;
}

static void check_requirements(wbm_gltf_reader *reader) {
    const char *path = reader->import->path;
    const json_t *asset = wbm_gltf_get_object(reader, reader->root, "asset");
    /* Later minor versions only add what may be ignored, unless the file names one as its least. */
    const char *least = wbm_gltf_get_string(reader, asset, "minVersion", NULL);
    const char *version = least ? least : json_string_value(json_object_get(asset, "version"));
    if (version && (least ? strcmp(version, "2.0") != 0 : version[0] != '2' || strcspn(version, ".") != 1)) {
        wbm_gltf_try(reader, wbm_fail(reader->error, WBM_ERROR_FORMAT, "",
                                      "\"%s\" needs glTF %.20s, and Wayberm reads 2.0", path, version));
    }
    const json_t *required = wbm_gltf_get_array(reader, reader->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (!name) wbm_gltf_fail(reader, required, NULL, "holds something that is not a string");
        if (is_among(name, shading_extensions)) {
            wbm_model_warn(reader->import, "its extension %s is left out, so it is shaded more plainly", name);
        } else if (!is_among(name, supported_extensions)) {
            wbm_gltf_try(
                reader, wbm_fail(reader->error, WBM_ERROR_FORMAT, "",
                                 "\"%s\" requires the extension %.100s, which Wayberm does not read; export it without",
                                 path, name));
        }
    }
}

static wbm_status read_document(wbm_gltf_reader *reader) {
    if (setjmp(reader->escape)) return reader->status;
    check_requirements(reader);
    wbm_gltf_find_lists(reader);
    wbm_gltf_read_scene(reader);
    return WBM_OK;
}

/* glTF 1.0 keeps its objects by name, where 2.0 has arrays. */
static bool is_of_version_1(const json_t *root) {
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    return json_is_object(json_object_get(root, "meshes")) && !(version && version[0] == '2');
}

wbm_status wbm_gltf_read(wbm_model_import *import, bool *is_version_1, wbm_error *error) {
    wbm_gltf_reader reader = {import, &import->arena, .error = error};
    const wbm_file file = import->file;
    const bool is_glb = strncmp(file.bytes, "glTF", 4) == 0;
    *is_version_1 = is_glb && file.size >= WBM_GLB_HEADER_BYTES && word_at(file.bytes + 4) == 1;
    if (*is_version_1) return WBM_OK;
    WBM_TRY(is_glb ? parse_glb(import, &reader.binary, error) : parse_json(import, file.bytes, error));
    reader.root = import->json;
    *is_version_1 = is_of_version_1(reader.root);
    return *is_version_1 ? WBM_OK : read_document(&reader);
}
