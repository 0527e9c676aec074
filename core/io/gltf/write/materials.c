/* Materials and their textures, each written once. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "wayberm/assets.h"

enum { FIFTH_ROOT_STEPS = 12 };

/* The sRGB curve. Its power of 2.4 is x² times the fifth root of x², which needs no libm and so has the same bits. */
static float decode_srgb(double value) {
    if (value <= 0.04045) return (float)(value / 12.92);
    const double base = (value + 0.055) / 1.055, squared = base * base;
    double root = 1;
    for (int i = 0; i < FIFTH_ROOT_STEPS; i++) root = (4 * root + squared / (root * root * root * root)) / 5;
    return (float)(squared * root);
}

wbm_rgb wbm_gltf_linear(wbm_color color) {
    return (wbm_rgb){decode_srgb(color.r), decode_srgb(color.g), decode_srgb(color.b)};
}

static wbm_rgb mean_of(const wbm_texture_data *texture) {
    double linear[256], sums[3] = {0};
    for (int i = 0; i < 256; i++) linear[i] = decode_srgb(i / 255.0);
    const size_t count = (size_t)texture->width * texture->height;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++) sums[k] += linear[texture->pixels[4 * i + k]];
    }
    const double share = 1 / (double)count;
    return (wbm_rgb){(float)(sums[0] * share), (float)(sums[1] * share), (float)(sums[2] * share)};
}

static const wbm_gltf_shared *share_texture(wbm_gltf *gltf, const wbm_texture_data *texture) {
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_TEXTURES, texture->hash);
    if (!shared || shared->index >= 0) return shared;
    wbm_file png;
    if (wbm_png_encode(gltf->context, texture->width, texture->height, texture->pixels, &png, &gltf->failure)) {
        return NULL;
    }
    const json_int_t view = wbm_gltf_add_view(gltf, png.bytes, png.size, 0);
    wbm_context_free_file(gltf->context, &png);

    /* A texture is named by its path, and the folders would make the bytes depend on where the scene lies. */
    const char *slash = strrchr(texture->name, '/');
    const json_int_t image =
        wbm_gltf_add(gltf, WBM_GLTF_IMAGES,
                     json_pack("{so ss sI}", "name", wbm_gltf_name(slash ? slash + 1 : texture->name, "texture"),
                               "mimeType", "image/png", "bufferView", view));
    shared->index = wbm_gltf_add(gltf, WBM_GLTF_TEXTURES, json_pack("{sI}", "source", image));
    shared->mean = mean_of(texture);
    return shared;
}

wbm_rgb wbm_gltf_texture_mean(wbm_gltf *gltf, wbm_texture texture) {
    const wbm_texture_data *data = wbm_texture_get(gltf->registry, texture);
    const wbm_gltf_shared *shared = data ? share_texture(gltf, data) : NULL;
    return shared ? shared->mean : (wbm_rgb){1, 1, 1};
}

wbm_rgb wbm_gltf_material_color(wbm_gltf *gltf, wbm_material material) {
    const wbm_material_data *data = wbm_material_get(gltf->registry, material);
    const wbm_rgb color = wbm_gltf_linear(data->color), mean = wbm_gltf_texture_mean(gltf, data->texture);
    return (wbm_rgb){color.r * mean.r, color.g * mean.g, color.b * mean.b};
}

static void set_texture(wbm_gltf *gltf, json_t *object, const char *key, const wbm_texture_data *texture) {
    const wbm_gltf_shared *shared = texture ? share_texture(gltf, texture) : NULL;
    if (shared) wbm_gltf_set(gltf, object, key, json_pack("{sI}", "index", shared->index));
}

static json_t *describe(wbm_gltf *gltf, const wbm_material_data *material, const wbm_texture_data *texture,
                        wbm_gltf_finish finish) {
    const wbm_rgb base = finish.blended ? (wbm_rgb){1, 1, 1} : wbm_gltf_linear(material->color);
    /* Windows glow only after dusk. */
    const wbm_rgb glow = wbm_gltf_linear(material->pattern == WBM_PATTERN_WINDOW ? (wbm_color){0} : material->emissive);
    json_t *surface = json_pack("{s[ffff] sf sf}", "baseColorFactor", base.r, base.g, base.b, material->opacity,
                                "metallicFactor", material->metallic, "roughnessFactor", material->roughness);
    set_texture(gltf, surface, "baseColorTexture", texture);

    json_t *name = wbm_gltf_name(material->name, "material");
    json_t *item =
        !name ? NULL
              : json_pack("{ss+ sO s{sf}}", "name", json_string_value(name), finish.blended ? " (blended)" : "",
                          "pbrMetallicRoughness", surface, "extras", "grip", material->grip);
    json_decref(name);
    json_decref(surface);
    set_texture(gltf, item, "normalTexture", wbm_texture_get(gltf->registry, material->normal_map));
    if (glow.r + glow.g + glow.b > 0) {
        wbm_gltf_set(gltf, item, "emissiveFactor", json_pack("[fff]", glow.r, glow.g, glow.b));
    }
    const bool cut_out = texture && texture->has_alpha;
    if (material->opacity < 1 || cut_out) {
        wbm_gltf_set(gltf, item, "alphaMode", json_string(material->opacity < 1 ? "BLEND" : "MASK"));
    }
    if (finish.two_sided || cut_out) wbm_gltf_set(gltf, item, "doubleSided", json_true());
    return item;
}

static json_t *describe_with_texture(wbm_gltf *gltf, const wbm_material_data *material, wbm_gltf_finish finish) {
    if (material->texture.id || !wbm_gltf_has_card(material->pattern)) {
        return describe(gltf, material, wbm_texture_get(gltf->registry, material->texture), finish);
    }
    uint8_t *pixels = wbm_alloc(gltf->allocator, (size_t)WBM_GLTF_CARD_SIDE * WBM_GLTF_CARD_SIDE, 4);
    if (!pixels) return NULL;
    wbm_gltf_draw_card(material->pattern, pixels);
    const bool cut_out = material->pattern != WBM_PATTERN_WINDOW;
    const wbm_texture_data card = {"pattern", WBM_GLTF_CARD_SIDE, WBM_GLTF_CARD_SIDE, pixels,
                                   cut_out,   material->pattern};
    json_t *item = describe(gltf, material, &card, finish);
    wbm_free(gltf->allocator, pixels);
    return item;
}

json_int_t wbm_gltf_material(wbm_gltf *gltf, wbm_gltf_finish finish) {
    const wbm_material_data *material = wbm_material_get(gltf->registry, finish.material);
    const uint64_t key =
        wbm_hash_text(wbm_hash_u64(material->hash, finish.two_sided + 2u * finish.blended), material->name);
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_MATERIALS, key);
    if (!shared) return 0;
    if (shared->index < 0)
        shared->index = wbm_gltf_add(gltf, WBM_GLTF_MATERIALS, describe_with_texture(gltf, material, finish));
    return shared->index;
}
