/* Materials and their textures, each written once. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "wayberm/assets.h"

#define DEFAULT_CUTOFF 0.5

const char *wbm_gltf_texture_name(const wbm_texture_data *texture) {
    const char *slash = strrchr(texture->name, '/');
    return slash ? slash + 1 : texture->name;
}

static const wbm_gltf_shared *share_image(wbm_gltf_writer *gltf, const wbm_texture_data *texture) {
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_IMAGES, texture->hash);
    if (!shared || shared->index >= 0) return shared;
    wbm_file png;
    if (wbm_png_encode(gltf->context, texture->width, texture->height, texture->pixels, &png, &gltf->failure)) {
        return NULL;
    }
    const json_int_t view = wbm_gltf_add_view(gltf, png.bytes, png.size, 0);
    wbm_context_free_file(gltf->context, &png);

    shared->index =
        wbm_gltf_add(gltf, WBM_GLTF_IMAGES,
                     json_pack("{so ss sI}", "name", wbm_gltf_name(wbm_gltf_texture_name(texture), "texture"),
                               "mimeType", "image/png", "bufferView", view));
    shared->mean = wbm_mean_of_pixels(texture->pixels, (size_t)texture->width * texture->height).light;
    return shared;
}

static uint64_t key_of_wrap(const wbm_wrap wrap[2]) { return (uint64_t)wrap[0] * WBM_WRAP_COUNT + wrap[1]; }

/* A texture with no sampler repeats. */
static void set_sampler(wbm_gltf_writer *gltf, json_t *texture, const wbm_wrap wrap[2]) {
    static const int modes[WBM_WRAP_COUNT] = {WBM_GLTF_REPEAT, WBM_GLTF_CLAMP_TO_EDGE, WBM_GLTF_MIRRORED_REPEAT};
    if (wrap[0] == WBM_WRAP_REPEAT && wrap[1] == WBM_WRAP_REPEAT) return;
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_SAMPLERS, key_of_wrap(wrap));
    if (!shared) return;
    if (shared->index < 0) {
        shared->index = wbm_gltf_add(gltf, WBM_GLTF_SAMPLERS,
                                     json_pack("{si si}", "wrapS", modes[wrap[0]], "wrapT", modes[wrap[1]]));
    }
    wbm_gltf_set(gltf, texture, "sampler", json_integer(shared->index));
}

static void set_texture(wbm_gltf_writer *gltf, json_t *object, const char *key, const wbm_texture_data *texture,
                        const wbm_wrap wrap[2]) {
    const wbm_gltf_shared *image = texture ? share_image(gltf, texture) : NULL;
    wbm_gltf_shared *shared =
        image ? wbm_gltf_share(gltf, WBM_GLTF_TEXTURES, wbm_hash_u64(texture->hash, key_of_wrap(wrap))) : NULL;
    if (!shared) return;
    if (shared->index < 0) {
        json_t *item = json_pack("{sI}", "source", image->index);
        set_sampler(gltf, item, wrap);
        shared->index = wbm_gltf_add(gltf, WBM_GLTF_TEXTURES, item);
    }
    wbm_gltf_set(gltf, object, key, json_pack("{sI}", "index", shared->index));
}

/* glTF multiplies metalness by the same picture's blue, so all but the green is made white. */
static void set_roughness_map(wbm_gltf_writer *gltf, json_t *surface, const wbm_material_data *material) {
    const wbm_texture_data *given = wbm_texture_get(gltf->registry, material->roughness_map);
    if (!given) return;
    const size_t size = 4 * (size_t)given->width * given->height;
    uint8_t *pixels = wbm_alloc(gltf->allocator, size, 1);
    if (!wbm_gltf_require(gltf, pixels)) return;
    for (size_t i = 0; i < size; i++) pixels[i] = i % 4 == 1 ? given->pixels[i] : UINT8_MAX;
    const wbm_texture_data packed = {given->name, given->width, given->height,
                                     pixels,      false,        wbm_hash_text(given->hash, "roughness")};
    set_texture(gltf, surface, "metallicRoughnessTexture", &packed, material->wrap);
    wbm_free(gltf->allocator, pixels);
}

wbm_rgb wbm_gltf_texture_mean(wbm_gltf_writer *gltf, wbm_texture texture) {
    const wbm_texture_data *data = wbm_texture_get(gltf->registry, texture);
    const wbm_gltf_shared *shared = data ? share_image(gltf, data) : NULL;
    return shared ? shared->mean : (wbm_rgb){1, 1, 1};
}

wbm_rgb wbm_gltf_material_color(wbm_gltf_writer *gltf, wbm_material material) {
    const wbm_material_data *data = wbm_material_get(gltf->registry, material);
    return wbm_rgb_multiply(wbm_linear_of(data->color), wbm_gltf_texture_mean(gltf, data->texture));
}

static void set_alpha_mode(wbm_gltf_writer *gltf, json_t *item, const wbm_material_data *material, bool has_alpha,
                           bool two_sided) {
    wbm_alpha_mode mode = material->alpha_mode;
    if (mode == WBM_ALPHA_AUTO)
        mode = material->opacity < 1 ? WBM_ALPHA_BLEND : has_alpha ? WBM_ALPHA_MASK : WBM_ALPHA_OPAQUE;
    if (mode != WBM_ALPHA_OPAQUE)
        wbm_gltf_set(gltf, item, "alphaMode", json_string(mode == WBM_ALPHA_BLEND ? "BLEND" : "MASK"));
    if (mode == WBM_ALPHA_MASK && material->alpha_cutoff != DEFAULT_CUTOFF) {
        wbm_gltf_set(gltf, item, "alphaCutoff", json_real(material->alpha_cutoff));
    }
    /* The engine draws cut-outs from both sides. */
    const bool cut_out = has_alpha && (mode == WBM_ALPHA_MASK || material->alpha_mode == WBM_ALPHA_AUTO);
    if (two_sided || cut_out) wbm_gltf_set(gltf, item, "doubleSided", json_true());
}

static bool has_windows(const wbm_material_data *material) {
    return material->pattern == WBM_PATTERN_WINDOW || material->pattern == WBM_PATTERN_FACADE;
}

static json_t *describe(wbm_gltf_writer *gltf, const wbm_material_data *material, const wbm_texture_data *texture,
                        wbm_gltf_variant variant) {
    const wbm_rgb base = variant.blended ? (wbm_rgb){1, 1, 1} : wbm_linear_of(material->color);
    /* Windows glow only after dusk. */
    const wbm_rgb glow = wbm_linear_of(has_windows(material) ? (wbm_color){0} : material->emissive);
    json_t *surface = json_pack("{s[ffff] sf sf}", "baseColorFactor", base.r, base.g, base.b, material->opacity,
                                "metallicFactor", material->metallic, "roughnessFactor", material->roughness);
    set_texture(gltf, surface, "baseColorTexture", texture, material->wrap);
    set_roughness_map(gltf, surface, material);

    json_t *name = wbm_gltf_name(material->name, "material");
    json_t *item =
        !name ? NULL
              : json_pack("{ss+ sO s{sf}}", "name", json_string_value(name), variant.blended ? " (blended)" : "",
                          "pbrMetallicRoughness", surface, "extras", "grip", material->grip);
    json_decref(name);
    json_decref(surface);
    set_texture(gltf, item, "normalTexture", wbm_texture_get(gltf->registry, material->normal_map), material->wrap);
    if (glow.r + glow.g + glow.b > 0) {
        wbm_gltf_set(gltf, item, "emissiveFactor", json_pack("[fff]", glow.r, glow.g, glow.b));
    }
    set_alpha_mode(gltf, item, material, texture && texture->has_alpha, variant.two_sided);
    return item;
}

static json_t *describe_with_texture(wbm_gltf_writer *gltf, const wbm_material_data *material,
                                     wbm_gltf_variant variant) {
    if (material->texture.id || !wbm_gltf_has_card(material->pattern)) {
        return describe(gltf, material, wbm_texture_get(gltf->registry, material->texture), variant);
    }
    uint8_t *pixels = wbm_alloc(gltf->allocator, (size_t)WBM_GLTF_CARD_SIDE * WBM_GLTF_CARD_SIDE, 4);
    if (!pixels) return NULL;
    wbm_gltf_draw_card(material->pattern, pixels);
    const bool cut_out = !has_windows(material);
    const wbm_texture_data card = {"pattern", WBM_GLTF_CARD_SIDE, WBM_GLTF_CARD_SIDE, pixels,
                                   cut_out,   material->pattern};
    json_t *item = describe(gltf, material, &card, variant);
    wbm_free(gltf->allocator, pixels);
    return item;
}

json_int_t wbm_gltf_material(wbm_gltf_writer *gltf, wbm_gltf_variant variant) {
    const wbm_material_data *material = wbm_material_get(gltf->registry, variant.material);
    const uint64_t key =
        wbm_hash_text(wbm_hash_u64(material->hash, variant.two_sided + 2u * variant.blended), material->name);
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_MATERIALS, key);
    if (!shared) return 0;
    if (shared->index < 0)
        shared->index = wbm_gltf_add(gltf, WBM_GLTF_MATERIALS, describe_with_texture(gltf, material, variant));
    return shared->index;
}
