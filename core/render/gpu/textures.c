/* Keeps all textures in one array texture, each resampled to the size of its layers.
 *
 * The array is read through two views: sRGB for colours, and linear for data. Its depth doubles when it is full, and
 * the layers that it has are copied over on the GPU, so loading takes time in proportion to the number of textures.
 * Only a change of the layers' size uploads them again. */
#include "render/gpu/textures.h"

#include "base/assert.h"

#include <stb_image_resize.h>
#include <string.h>

#define MIN_LAYER_SIZE 64u
#define MAX_LAYER_SIZE 2048u
/* Past this the layers halve in size. */
#define ARRAY_BUDGET ((size_t)512 << 20)

static size_t array_bytes(uint32_t size, uint32_t capacity) { return (size_t)size * size * capacity * 4 * 4 / 3; }

static bool keys_equal(wbm_texture_key a, wbm_texture_key b) {
    return a.texture.id == b.texture.id && a.usage == b.usage && a.repeats[0] == b.repeats[0] &&
           a.repeats[1] == b.repeats[1];
}

uint32_t wbm_textures_layer(wbm_gpu *gpu, wbm_textures *textures, wbm_texture_key key) {
    if (!key.texture.id) return 0;
    size_t vacant = textures->layers.count;
    for (size_t i = textures->layers.count; i-- > 0;) {
        const wbm_texture_layer *layer = &textures->layers.items[i];
        if (keys_equal(layer->key, key)) return (uint32_t)i + 1;
        if (!layer->key.texture.id) vacant = i;
    }
    if (vacant == WBM_MAX_TEXTURE_LAYERS) {
        wbm_error_set(wbm_gpu_error(gpu), WBM_ERROR_LIMIT, "", "the scene has more textures than the limit of %d",
                      WBM_MAX_TEXTURE_LAYERS);
        return 0;
    }
    if (vacant == textures->layers.count && !WBM_GPU_PUSH(gpu, &textures->layers, (wbm_texture_layer){0})) return 0;
    textures->layers.items[vacant] = (wbm_texture_layer){key};
    textures->changed = true;
    return (uint32_t)vacant + 1;
}

static void delete_array(wbm_gpu *gpu, wbm_textures *textures) {
    gpu->gl.DeleteTextures(1, &textures->srgb_view);
    gpu->gl.DeleteTextures(1, &textures->array);
    gpu->bytes -= array_bytes(textures->size, textures->capacity);
    textures->array = textures->srgb_view = textures->size = textures->capacity = 0;
}

void wbm_textures_forget(wbm_gpu *gpu, wbm_textures *textures, wbm_texture texture) {
    wbm_texture_layer *layers = textures->layers.items;
    for (size_t i = 0; i < textures->layers.count; i++) {
        if (layers[i].key.texture.id == texture.id) layers[i] = (wbm_texture_layer){0};
    }
    while (textures->layers.count && !layers[textures->layers.count - 1].key.texture.id) textures->layers.count--;
    if (!textures->layers.count && textures->array) delete_array(gpu, textures);
}

/* Makes the array as large as its largest texture and as deep as their number need, within the budget. */
static void fit_array(wbm_gpu *gpu, wbm_textures *textures) {
    uint32_t size = textures->size ? textures->size : MIN_LAYER_SIZE, capacity = 1;
    while (capacity < textures->layers.count || capacity < textures->capacity) capacity *= 2;
    for (size_t i = 0; i < textures->layers.count; i++) {
        const wbm_texture texture = textures->layers.items[i].key.texture;
        if (wbm_resource_retain(gpu->registry, texture.id) != WBM_OK) continue;
        const wbm_texture_data *data = wbm_texture_get(gpu->registry, texture);
        while (data && size < MAX_LAYER_SIZE && (size < data->width || size < data->height)) size *= 2;
        wbm_resource_release(gpu->registry, texture.id);
    }
    while (array_bytes(size, capacity) > ARRAY_BUDGET) size /= 2;
    if (size == textures->size && capacity == textures->capacity) return;

    const GladGLContext *gl = &gpu->gl;
    const GLuint array = wbm_gpu_mipmapped_array(gpu, GL_RGBA8, size, capacity);
    if (size == textures->size) {
        for (GLint level = 0; size >> level; level++) {
            const GLsizei side = (GLsizei)(size >> level);
            gl->CopyImageSubData(textures->array, GL_TEXTURE_2D_ARRAY, level, 0, 0, 0, array, GL_TEXTURE_2D_ARRAY,
                                 level, 0, 0, 0, side, side, (GLsizei)textures->capacity);
        }
    } else {
        for (size_t i = 0; i < textures->layers.count; i++) textures->layers.items[i].is_uploaded = false;
    }
    delete_array(gpu, textures);
    textures->array = array;
    gl->GenTextures(1, &textures->srgb_view);
    gl->TextureView(textures->srgb_view, GL_TEXTURE_2D_ARRAY, textures->array, GL_SRGB8_ALPHA8, 0,
                    wbm_mipmap_levels(size), 0, capacity);
    wbm_gpu_set_surface_filter(gpu, textures->array);
    wbm_gpu_set_surface_filter(gpu, textures->srgb_view);
    textures->size = size;
    textures->capacity = capacity;
    gpu->bytes += array_bytes(size, capacity);
}

/* Filtering mixes in the colour of texels that are cut away, which is often black: so they get the mean of the rest. */
static void fill_clear_texels(uint8_t *pixels, size_t count) {
    uint64_t sums[3] = {0}, weight = 1;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++) sums[k] += (uint64_t)pixels[4 * i + k] * pixels[4 * i + 3];
        weight += pixels[4 * i + 3];
    }
    const uint8_t mean[3] = {(uint8_t)(sums[0] / weight), (uint8_t)(sums[1] / weight), (uint8_t)(sums[2] / weight)};
    for (size_t i = 0; i < count; i++) {
        if (!pixels[4 * i + 3]) memcpy(&pixels[4 * i], mean, sizeof mean);
    }
}

static bool resample(const wbm_texture_data *data, wbm_texture_key key, uint8_t *pixels, uint32_t size) {
    if (data->width == size && data->height == size) return memcpy(pixels, data->pixels, (size_t)size * size * 4);
    return stbir_resize(data->pixels, (int)data->width, (int)data->height, 0, pixels, (int)size, (int)size, 0,
                        STBIR_TYPE_UINT8, 4, key.usage == WBM_USAGE_COLOR_AND_ALPHA ? 3 : STBIR_ALPHA_CHANNEL_NONE, 0,
                        key.repeats[0] ? STBIR_EDGE_WRAP : STBIR_EDGE_CLAMP,
                        key.repeats[1] ? STBIR_EDGE_WRAP : STBIR_EDGE_CLAMP, STBIR_FILTER_TRIANGLE,
                        STBIR_FILTER_TRIANGLE,
                        key.usage == WBM_USAGE_DATA ? STBIR_COLORSPACE_LINEAR : STBIR_COLORSPACE_SRGB, NULL);
}

static void upload_layer(wbm_gpu *gpu, wbm_textures *textures, size_t index, const wbm_texture_data *data) {
    WBM_ASSERT(index < textures->capacity);
    wbm_texture_layer *layer = &textures->layers.items[index];
    const wbm_texture_usage usage = layer->key.usage;
    const uint32_t size = textures->size;
    uint8_t *pixels = wbm_alloc(gpu->allocator, (size_t)size * size, 4);
    layer->is_uploaded = wbm_gpu_require(gpu, pixels && resample(data, layer->key, pixels, size));
    textures->changed |= !layer->is_uploaded;
    if (layer->is_uploaded) {
        if (data->has_alpha && usage == WBM_USAGE_COLOR_AND_ALPHA) fill_clear_texels(pixels, (size_t)size * size);
        gpu->gl.TextureSubImage3D(textures->array, 0, 0, 0, (GLint)index, (GLsizei)size, (GLsizei)size, 1, GL_RGBA,
                                  GL_UNSIGNED_BYTE, pixels);
        wbm_gpu_make_mipmaps(gpu, textures->array, usage == WBM_USAGE_DATA ? GL_RGBA8 : GL_SRGB8_ALPHA8, size,
                             (GLuint)index);
        gpu->stats.uploaded_bytes += (size_t)size * size * 4;
    }
    wbm_free(gpu->allocator, pixels);
}

void wbm_textures_bind(wbm_gpu *gpu, wbm_textures *textures) {
    if (!textures->layers.count) return;
    if (textures->changed) {
        textures->changed = false;
        fit_array(gpu, textures);
        for (size_t i = 0; i < textures->layers.count; i++) {
            const wbm_texture_layer layer = textures->layers.items[i];
            if (layer.is_uploaded || wbm_resource_retain(gpu->registry, layer.key.texture.id) != WBM_OK) continue;
            const wbm_texture_data *data = wbm_texture_get(gpu->registry, layer.key.texture);
            if (data) upload_layer(gpu, textures, i, data);
            wbm_resource_release(gpu->registry, layer.key.texture.id);
        }
    }
    gpu->gl.BindTextureUnit(WBM_UNIT_COLORS, textures->srgb_view);
    gpu->gl.BindTextureUnit(WBM_UNIT_DATA, textures->array);
}

void wbm_textures_free(wbm_gpu *gpu, wbm_textures *textures) {
    delete_array(gpu, textures);
    WBM_ARRAY_FREE(gpu->allocator, &textures->layers);
}
