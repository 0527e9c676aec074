/* Accessors: typed arrays in a buffer view, of any component type and stride.
 *
 * An accessor's whole extent is checked against its view once, and its elements are then read where they lie. Only a
 * sparse one is copied, so that its replacements can be written over the copy. Any type is taken for any attribute,
 * which is all that KHR_mesh_quantization asks for: the scale is in the nodes and in the textures' transforms. */
#include "io/gltf/read/reader.h"

#include "base/assert.h"
#include "base/maths/maths.h"
#include "io/gltf/constants.h"

#include <string.h>

/* 0 for what is no type. */
static size_t component_bytes(size_t type) {
    if (type == WBM_GLTF_BYTE || type == WBM_GLTF_UNSIGNED_BYTE) return 1;
    if (type == WBM_GLTF_SHORT || type == WBM_GLTF_UNSIGNED_SHORT) return 2;
    return type == WBM_GLTF_UNSIGNED_INT || type == WBM_GLTF_FLOAT ? 4 : 0;
}

static bool is_signed(size_t type) { return type == WBM_GLTF_BYTE || type == WBM_GLTF_SHORT; }

double wbm_gltf_full_scale(size_t component_type) {
    if (component_type == WBM_GLTF_FLOAT) return 1;
    return (double)(((uint64_t)1 << (8 * component_bytes(component_type) - is_signed(component_type))) - 1);
}

static double read_component(const uint8_t *bytes, size_t type) {
    if (type == WBM_GLTF_FLOAT) {
        float value;
        memcpy(&value, bytes, sizeof value);
        return value;
    }
    uint32_t word = 0;
    for (size_t i = component_bytes(type); i-- > 0;) word = word << 8 | bytes[i];
    return type == WBM_GLTF_BYTE ? (int8_t)word : type == WBM_GLTF_SHORT ? (int16_t)word : (double)word;
}

void wbm_gltf_read_element(const wbm_gltf_accessor *accessor, size_t index, double *components) {
    WBM_ASSERT(index < accessor->count);
    const size_t type = accessor->component_type;
    const uint8_t *element = accessor->data + index * accessor->stride;
    for (size_t i = 0; i < accessor->width; i++) {
        const double value = read_component(element + i * component_bytes(type), type);
        /* A signed type has one value more below 0 than above, which also stands for -1. */
        components[i] = accessor->normalized ? wbm_max(value / wbm_gltf_full_scale(type), -1) : value;
    }
}

static size_t get_component_type(wbm_gltf_reader *reader, const json_t *parent) {
    const size_t type = wbm_gltf_need_size(reader, parent, "componentType");
    if (!component_bytes(type)) wbm_gltf_fail(reader, parent, "componentType", "is %zu, which is none of glTF's", type);
    return type;
}

wbm_gltf_accessor wbm_gltf_describe_accessor(wbm_gltf_reader *reader, const json_t *json) {
    /* MAT2 and MAT3 are valid, but nothing in a model may be of those types. */
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const size_t widths[] = {1, 2, 3, 4, 16};
    wbm_gltf_accessor accessor = {json, .count = wbm_gltf_need_size(reader, json, "count")};
    accessor.width = widths[wbm_gltf_get_word(reader, wbm_gltf_with(reader, json, "type"), "type", types)];
    accessor.component_type = get_component_type(reader, json);
    accessor.normalized = wbm_gltf_get_boolean(reader, json, "normalized") && accessor.component_type != WBM_GLTF_FLOAT;
    return accessor;
}

static size_t element_bytes(const wbm_gltf_accessor *accessor) {
    return accessor->width * component_bytes(accessor->component_type);
}

/* Points an accessor at the view and the offset that its JSON names. */
static void locate(wbm_gltf_reader *reader, wbm_gltf_accessor *accessor) {
    const wbm_gltf_bytes view = wbm_gltf_read_view(reader, accessor->json, &accessor->stride);
    const size_t offset = wbm_gltf_get_size(reader, accessor->json, "byteOffset", 0), size = element_bytes(accessor);
    if (!accessor->stride) accessor->stride = size;
    if (accessor->stride < size) {
        wbm_gltf_fail(reader, accessor->json, NULL, "has elements of %zu bytes, in a view with a stride of %zu", size,
                      accessor->stride);
    }
    const uint64_t end = offset + (accessor->count ? (uint64_t)(accessor->count - 1) * accessor->stride + size : 0);
    if (end > view.size) {
        wbm_gltf_fail(reader, accessor->json, NULL, "needs %llu bytes for its %zu elements, but its view has only %zu",
                      (unsigned long long)end, accessor->count, view.size);
    }
    accessor->data = view.data + offset;
}

static void apply_sparse(wbm_gltf_reader *reader, const json_t *sparse, wbm_gltf_accessor *accessor) {
    const size_t count = wbm_gltf_need_size(reader, sparse, "count"), size = element_bytes(accessor);
    if (count > accessor->count)
        wbm_gltf_fail(reader, sparse, "count", "is %zu, of only %zu elements", count, accessor->count);
    wbm_gltf_accessor indices = {wbm_gltf_get_object(reader, wbm_gltf_with(reader, sparse, "indices"), "indices"),
                                 .count = count, .width = 1};
    indices.component_type = get_component_type(reader, indices.json);
    wbm_gltf_accessor values = {wbm_gltf_get_object(reader, wbm_gltf_with(reader, sparse, "values"), "values"),
                                .count = count, .width = accessor->width, .component_type = accessor->component_type};
    locate(reader, &indices);
    locate(reader, &values);

    uint8_t *dense = wbm_gltf_unpack(reader, accessor->count, size);
    for (size_t i = 0; accessor->stride && i < accessor->count; i++)
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    for (size_t i = 0; i < count; i++) {
        double index = 0;
        wbm_gltf_read_element(&indices, i, &index);
        if (!(index >= 0 && index < (double)accessor->count)) {
            wbm_gltf_fail(reader, sparse, "indices", "names element %.0f, of only %zu", index, accessor->count);
        }
        memcpy(dense + (size_t)index * size, values.data + i * values.stride, size);
    }
    accessor->data = dense;
    accessor->stride = size;
}

static wbm_gltf_accessor load_accessor(wbm_gltf_reader *reader, const json_t *json) {
    /* Without a view, every element is this one. */
    static const uint8_t zeros[16 * sizeof(float)];
    wbm_gltf_accessor accessor = wbm_gltf_describe_accessor(reader, json);
    accessor.data = zeros;
    if (wbm_gltf_follow(reader, WBM_GLTF_BUFFER_VIEW, json, "bufferView").json) locate(reader, &accessor);
    const json_t *sparse = wbm_gltf_get_object(reader, json, "sparse");
    if (sparse) apply_sparse(reader, sparse, &accessor);
    return accessor;
}

const wbm_gltf_accessor *wbm_gltf_read_accessor(wbm_gltf_reader *reader, const json_t *parent, const char *key,
                                                size_t least, size_t most) {
    const wbm_gltf_item item = wbm_gltf_follow(reader, WBM_GLTF_ACCESSOR, parent, key);
    if (!item.json) return NULL;
    if (!*item.cache) {
        const wbm_gltf_accessor loaded = load_accessor(reader, item.json);
        *item.cache = wbm_arena_copy(reader->arena, &loaded, 1, sizeof loaded);
    }
    const wbm_gltf_accessor *accessor = *item.cache;
    if (accessor->width < least || accessor->width > most) {
        wbm_gltf_fail(reader, parent, key, "needs elements of %zu numbers, but those of accessors[%zu] have %zu", least,
                      item.index, accessor->width);
    }
    return accessor;
}
