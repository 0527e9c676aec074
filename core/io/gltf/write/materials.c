/* Materials and their textures, each written once. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "pattern/layers.h"

#define DEFAULT_CUTOFF 0.5

const char *wbm_gltf_texture_name(const wbm_texture_data *texture) { return wbm_path_name(texture->name); }

/* Where to write a failure: NULL if there has been one already. */
static wbm_error *failure_of(wbm_gltf_writer *gltf) { return gltf->failure.status == WBM_OK ? &gltf->failure : NULL; }

const wbm_material_data *wbm_gltf_material_data(wbm_gltf_writer *gltf, wbm_material material) {
    const wbm_material_data *data = wbm_material_get(gltf->registry, material);
    if (failure_of(gltf)) (void)wbm_gltf_pictures_bake(gltf->pictures, material, &data, &gltf->failure);
    return data;
}

static const wbm_gltf_shared *share_image(wbm_gltf_writer *gltf, wbm_gltf_picture picture) {
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_IMAGES, wbm_gltf_picture_key(picture));
    if (!shared || shared->index >= 0) return shared;
    wbm_file png;
    if (wbm_gltf_pictures_encode(gltf->pictures, picture, &png, failure_of(gltf)) != WBM_OK) return NULL;
    const json_int_t view = wbm_gltf_add_view(gltf, png.bytes, png.size, 0);
    shared->index =
        wbm_gltf_add(gltf, WBM_GLTF_IMAGES,
                     json_pack("{so ss sI}", "name", wbm_gltf_name(wbm_gltf_texture_name(picture.texture), "texture"),
                               "mimeType", "image/png", "bufferView", view));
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

static void set_texture(wbm_gltf_writer *gltf, json_t *object, const char *key, wbm_gltf_picture picture,
                        const wbm_wrap wrap[2]) {
    const wbm_gltf_shared *image = picture.texture ? share_image(gltf, picture) : NULL;
    wbm_gltf_shared *shared =
        image ? wbm_gltf_share(gltf, WBM_GLTF_TEXTURES, wbm_hash_u64((uint64_t)image->index, key_of_wrap(wrap))) : NULL;
    if (!shared) return;
    if (shared->index < 0) {
        json_t *item = json_pack("{sI}", "source", image->index);
        set_sampler(gltf, item, wrap);
        shared->index = wbm_gltf_add(gltf, WBM_GLTF_TEXTURES, item);
    }
    wbm_gltf_set(gltf, object, key, json_pack("{sI}", "index", shared->index));
}

wbm_rgb wbm_gltf_texture_mean(wbm_gltf_writer *gltf, wbm_texture texture) {
    const wbm_texture_data *data = wbm_texture_get(gltf->registry, texture);
    wbm_rgb mean = {1, 1, 1};
    if (data) (void)wbm_gltf_pictures_mean(gltf->pictures, data, &mean, failure_of(gltf));
    return mean;
}

wbm_rgb wbm_gltf_material_color(wbm_gltf_writer *gltf, wbm_material material) {
    const wbm_material_data *data = wbm_gltf_material_data(gltf, material);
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

static json_t *describe(wbm_gltf_writer *gltf, wbm_gltf_variant variant) {
    const wbm_material_data *material = wbm_gltf_material_data(gltf, variant.material);
    const bool is_baked = material->texture.id != wbm_material_get(gltf->registry, variant.material)->texture.id;
    const wbm_gltf_picture color = {wbm_texture_get(gltf->registry, material->texture), false, is_baked};
    const wbm_gltf_picture normal = {wbm_texture_get(gltf->registry, material->normal_map), false, is_baked};
    const wbm_gltf_picture roughness = {wbm_texture_get(gltf->registry, material->roughness_map), true, is_baked};
    const wbm_rgb white = {1, 1, 1}, tint = variant.tint.set ? wbm_linear_of(variant.tint.value) : white;
    const wbm_rgb base = variant.blended ? white : wbm_rgb_multiply(wbm_linear_of(material->color), tint);
    /* Windows glow only after dusk. */
    const wbm_rgb glow = wbm_rgb_multiply(
        wbm_linear_of(wbm_pattern_has_panes(material->pattern) ? (wbm_color){0} : material->emissive), tint);
    json_t *surface = json_pack("{s[ffff] sf sf}", "baseColorFactor", base.r, base.g, base.b, material->opacity,
                                "metallicFactor", material->metallic, "roughnessFactor", material->roughness);
    set_texture(gltf, surface, "baseColorTexture", color, material->wrap);
    set_texture(gltf, surface, "metallicRoughnessTexture", roughness, material->wrap);

    json_t *name = wbm_gltf_name(material->name, "material");
    const char *blended = gltf->desc->preset == WBM_PRESET_GODOT ? " (blended)-vcol" : " (blended)";
    const char *suffix = variant.blended ? blended : variant.tint.set ? " (tinted)" : "";
    json_t *item = !name ? NULL
                         : json_pack("{ss+ sO s{sf}}", "name", json_string_value(name), suffix, "pbrMetallicRoughness",
                                     surface, "extras", "grip", material->grip);
    json_decref(name);
    json_decref(surface);
    set_texture(gltf, item, "normalTexture", normal, material->wrap);
    if (glow.r + glow.g + glow.b > 0) {
        wbm_gltf_set(gltf, item, "emissiveFactor", json_pack("[fff]", glow.r, glow.g, glow.b));
    }
    set_alpha_mode(gltf, item, material, color.texture && color.texture->has_alpha, variant.two_sided);
    return item;
}

uint64_t wbm_gltf_with_tint(uint64_t key, wbm_optional_color tint) {
    return tint.set ? wbm_hash_vec3(key, (wbm_vec3){tint.value.r, tint.value.g, tint.value.b}) : key;
}

json_int_t wbm_gltf_material(wbm_gltf_writer *gltf, wbm_gltf_variant variant) {
    const wbm_material_data *material = wbm_material_get(gltf->registry, variant.material);
    const uint64_t key =
        wbm_hash_text(wbm_hash_u64(material->hash, variant.two_sided + 2u * variant.blended), material->name);
    wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_MATERIALS, wbm_gltf_with_tint(key, variant.tint));
    if (!shared) return 0;
    if (shared->index < 0) shared->index = wbm_gltf_add(gltf, WBM_GLTF_MATERIALS, describe(gltf, variant));
    return shared->index;
}
