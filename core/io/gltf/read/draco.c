/* KHR_draco_mesh_compression. Draco's decoder has no C interface, but assimp has it built in.
 *
 * So each compressed primitive is wrapped in a GLB of its own, with nothing else in it, for assimp to decode. assimp
 * changes or drops many kinds of attribute, so all are asked for as floats, under the two names whose values it hands
 * on: pairs as texture coordinates, and wider ones as colours. The results then stand in for the accessors. */
#include "io/gltf/read/reader.h"

#ifdef WBM_HAVE_ASSIMP

#include "base/assert.h"
#include "base/maths/maths.h"
#include "io/gltf/constants.h"
#include "io/model/assimp/assimp.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <string.h>

/* assimp holds so many sets of each of the two. */
enum { MAX_SETS = 8, MAX_ATTRIBUTES = 1 + 2 * MAX_SETS, MAX_JSON_BYTES = 4096 };

typedef struct attribute {
    wbm_gltf_item item;
    wbm_gltf_accessor accessor;
    size_t draco_id;
    enum { POSITION, TEXCOORD, COLOR } carrier;
    size_t set;
} attribute;

typedef struct json_text {
    char bytes[MAX_JSON_BYTES];
    size_t size;
} json_text;

WBM_PRINTF(2) static void put(json_text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text->size += (size_t)vsnprintf(text->bytes + text->size, sizeof text->bytes - text->size, format, values);
    va_end(values);
    WBM_ASSERT(text->size < sizeof text->bytes);
}

static size_t list_attributes(wbm_gltf_reader *reader, const json_t *primitive, const json_t *extension,
                              attribute list[MAX_ATTRIBUTES]) {
    json_t *ids = (json_t *)wbm_gltf_get_object(reader, wbm_gltf_with(reader, extension, "attributes"), "attributes");
    const json_t *attributes = wbm_gltf_get_object(reader, primitive, "attributes");
    size_t count = 0, sets[3] = {0};
    for (void *member = json_object_iter(ids); member; member = json_object_iter_next(ids, member)) {
        const char *name = json_object_iter_key(member);
        attribute each = {wbm_gltf_follow(reader, WBM_GLTF_ACCESSOR, attributes, name)};
        if (!each.item.json || name[0] == '_' || strcmp(name, "TANGENT") == 0) continue;
        each.accessor = wbm_gltf_describe_accessor(reader, each.item.json);
        each.draco_id = wbm_gltf_need_size(reader, ids, name);
        each.carrier = strcmp(name, "POSITION") == 0 ? POSITION : each.accessor.width == 2 ? TEXCOORD : COLOR;
        each.set = sets[each.carrier]++;
        if (each.set >= MAX_SETS || each.accessor.width < 2 ||
            each.accessor.width > (each.carrier == POSITION ? 3 : 4)) {
            wbm_gltf_fail(reader, ids, name, "is one attribute too many, or of the wrong type");
        }
        wbm_gltf_try(reader, wbm_model_check_size(reader->import, (double)each.accessor.count, 0, reader->error));
        list[count++] = each;
    }
    if (!sets[POSITION]) wbm_gltf_fail(reader, ids, "POSITION", "is missing");
    return count;
}

static void put_attributes(json_text *text, const attribute *list, size_t count, bool by_draco_id) {
    put(text, "\"attributes\":");
    for (size_t i = 0; i < count; i++) {
        put(text, "%c\"%s", i ? ',' : '{',
            list[i].carrier == POSITION ? "POSITION"
            : list[i].carrier == COLOR  ? "COLOR"
                                        : "TEXCOORD");
        if (list[i].carrier != POSITION) put(text, "_%zu", list[i].set);
        put(text, "\":%zu", by_draco_id ? list[i].draco_id : i + 1);
    }
    put(text, "}");
}

static wbm_gltf_bytes wrap_in_glb(wbm_gltf_reader *reader, const attribute *list, size_t count, size_t index_count,
                                  wbm_gltf_bytes compressed) {
    /* assimp 5.2 loses indices of 32 bits, so those are asked for only where nothing less will do. */
    const int index_type = list[0].accessor.count <= UINT16_MAX + 1 ? WBM_GLTF_UNSIGNED_SHORT : WBM_GLTF_UNSIGNED_INT;
    json_text text = {0};
    put(&text, "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_draco_mesh_compression\"],\"scene\":0,");
    put(&text, "\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[{\"indices\":0,");
    put_attributes(&text, list, count, false);
    put(&text, ",\"extensions\":{\"KHR_draco_mesh_compression\":{\"bufferView\":0,");
    put_attributes(&text, list, count, true);
    put(&text, "}}}]}],\"accessors\":[{\"type\":\"SCALAR\",\"componentType\":%d,\"count\":%zu}", index_type,
        index_count);
    for (size_t i = 0; i < count; i++) {
        put(&text, ",{\"type\":\"VEC%zu\",\"componentType\":%d,\"count\":%zu}", list[i].accessor.width, WBM_GLTF_FLOAT,
            list[i].accessor.count);
    }
    put(&text, "],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"buffers\":[{\"byteLength\":%zu}]}",
        compressed.size, compressed.size);
    put(&text, "%.*s", (int)(-text.size % 4), "   ");

    const size_t json_at = WBM_GLB_HEADER_BYTES + WBM_GLB_CHUNK_HEADER_BYTES,
                 padded = compressed.size + -compressed.size % 4;
    const size_t binary_at = json_at + text.size + WBM_GLB_CHUNK_HEADER_BYTES, size = binary_at + padded;
    /* The words that look like noise spell "glTF", "JSON" and "BIN". */
    const uint32_t head[] = {0x46546c67, 2, (uint32_t)size, (uint32_t)text.size, 0x4e4f534a},
                   middle[] = {(uint32_t)padded, 0x004e4942};
    uint8_t *glb = wbm_gltf_unpack(reader, size, 1);
    memcpy(glb, head, sizeof head);
    memcpy(glb + json_at, text.bytes, text.size);
    memcpy(glb + json_at + text.size, middle, sizeof middle);
    memcpy(glb + binary_at, compressed.data, compressed.size);
    return (wbm_gltf_bytes){glb, size};
}

static bool is_decoded(const struct aiMesh *mesh, const attribute *each) {
    if (each->carrier == POSITION) return mesh->mVertices != NULL;
    return each->carrier == TEXCOORD ? mesh->mTextureCoords[each->set] != NULL : mesh->mColors[each->set] != NULL;
}

static void read_decoded(const struct aiMesh *mesh, const attribute *each, size_t vertex, float values[4]) {
    if (each->carrier == COLOR) {
        const struct aiColor4D c = mesh->mColors[each->set][vertex];
        memcpy(values, (float[]){c.r, c.g, c.b, c.a}, 4 * sizeof *values);
        return;
    }
    /* assimp turns v over. */
    const struct aiVector3D v = (each->carrier == POSITION ? mesh->mVertices : mesh->mTextureCoords[each->set])[vertex];
    memcpy(values, (float[]){v.x, each->carrier == POSITION ? v.y : 1 - v.y, v.z, 0}, 4 * sizeof *values);
}

static void keep_attribute(wbm_gltf_reader *reader, const struct aiMesh *mesh, const attribute *each) {
    const size_t count = mesh->mNumVertices, width = each->accessor.width;
    float *floats = wbm_gltf_unpack(reader, count, width * sizeof(float));
    double greatest = 0;
    for (size_t i = 0; i < count; i++) {
        float values[4];
        read_decoded(mesh, each, i, values);
        memcpy(&floats[i * width], values, width * sizeof(float));
        for (size_t k = 0; k < width; k++) greatest = wbm_max(greatest, fabsf(values[k]));
    }
    /* Draco scales normalised integers itself only if their encoder marked them so, and not all do. */
    const float scale =
        each->accessor.normalized && greatest >= 2 ? (float)wbm_gltf_full_scale(each->accessor.component_type) : 1;
    for (size_t i = 0; i < count * width; i++) floats[i] /= scale;
    const wbm_gltf_accessor decoded = {each->item.json, (const uint8_t *)floats, count, width * sizeof(float),
                                       width,           WBM_GLTF_FLOAT};
    *each->item.cache = wbm_arena_copy(reader->arena, &decoded, 1, sizeof decoded);
}

static void keep_indices(wbm_gltf_reader *reader, const struct aiMesh *mesh, wbm_gltf_item item) {
    uint32_t *indices = wbm_gltf_unpack(reader, mesh->mNumFaces, 3 * sizeof(uint32_t));
    size_t count = 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        for (size_t k = 0; face->mNumIndices == 3 && k < 3; k++) indices[count++] = face->mIndices[k];
    }
    const wbm_gltf_accessor decoded = {item.json, (const uint8_t *)indices, count, sizeof(uint32_t),
                                       1,         WBM_GLTF_UNSIGNED_INT};
    *item.cache = wbm_arena_copy(reader->arena, &decoded, 1, sizeof decoded);
}

void wbm_gltf_decode_draco(wbm_gltf_reader *reader, const json_t *primitive, const json_t *extension) {
    attribute list[MAX_ATTRIBUTES];
    const size_t count = list_attributes(reader, primitive, extension, list);
    const wbm_gltf_item indices =
        wbm_gltf_follow(reader, WBM_GLTF_ACCESSOR, wbm_gltf_with(reader, primitive, "indices"), "indices");
    const size_t index_count = wbm_gltf_need_size(reader, indices.json, "count");
    wbm_gltf_try(reader, wbm_model_check_size(reader->import, 0, (double)index_count / 3, reader->error));
    const wbm_gltf_bytes glb =
        wrap_in_glb(reader, list, count, index_count, wbm_gltf_read_view(reader, extension, NULL));

    const struct aiScene *scene = aiImportFileFromMemory((const char *)glb.data, (unsigned)glb.size, 0, "glb");
    reader->import->scene = scene;
    if (!scene || scene->mNumMeshes != 1)
        wbm_gltf_fail(reader, extension, NULL, "is more than assimp can decode (%.200s); export it without Draco",
                      aiGetErrorString());
    for (size_t i = 0; i < count; i++) {
        if (!is_decoded(scene->mMeshes[0], &list[i]))
            wbm_gltf_fail(reader, list[i].item.json, NULL, "does not match its compressed mesh");
        keep_attribute(reader, scene->mMeshes[0], &list[i]);
    }
    keep_indices(reader, scene->mMeshes[0], indices);
    wbm_assimp_release(reader->import);
}

#else

void wbm_gltf_decode_draco(wbm_gltf_reader *reader, const json_t *primitive, const json_t *extension) {
    (void)primitive, (void)extension;
    wbm_gltf_try(
        reader,
        wbm_fail(reader->error, WBM_ERROR_FORMAT, "",
                 "\"%s\" requires the extension KHR_draco_mesh_compression, and this build of Wayberm has no assimp",
                 reader->import->path));
}

#endif
