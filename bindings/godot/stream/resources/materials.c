/* The shaders take a material as three vectors and four maps: see shaders/common.gdshaderinc. */
#include "stream/resources/materials.h"

#include "wayberm/patterns.h"

enum { FORMAT_RGBA8 = 5, LAYERED_2D_ARRAY = 0 };
/* Texels. The broad layer has nothing fine in it, and all of the terrain's layers take the size of the largest. */
enum { BROAD_SIZE = 128, LARGEST_TERRAIN_MAP = 1024 };
/* Paint is drawn before all else that is translucent, and its layers in their order. */
enum { PAINT_PRIORITY = -120, PAINT_LAYERS = 100, WATER_PRIORITY = -10 };
/* As in shaders/common.gdshaderinc. */
enum {
    LIES_IN_PLAN = 1,
    HAS_BROAD = 2,
    IS_LEAFY = 4,
    IS_CARD = 8,
    IS_BINARY = 16,
    IGNORES_ALPHA = 32,
    WRAP_U = 64,
    WRAP_V = 256
};

/* Valid while the material is held. */
typedef struct look {
    const wbm_material_data *source, *baked;
    wbm_texture broad;
} look;

static const look *look_of(resource_cache *cache, wbm_material material) {
    resource_entry *entry = resource_entry_of(cache, material.id);
    if (entry->details) return entry->details;
    recorder *to = cache->to;
    look *made = entry->details = NEW(look);
    made->source = made->baked = wbm_material_get(to->registry, material);
    wbm_material baked = {0};
    wbm_pattern_maps broad = {0};
    wbm_error error;
    wbm_status status = wbm_material_bake(to->context, material, 0, &baked, &error);
    /* An entry that held its own resource would never be swept. */
    if (status == WBM_OK && baked.id != material.id) {
        group_hold(to, &entry->copies, baked.id);
        made->baked = wbm_material_get(to->registry, baked);
        const wbm_pattern_desc desc = {made->source->pattern, WBM_PATTERN_LAYER_BROAD, BROAD_SIZE};
        if (desc.pattern < WBM_PATTERN_WINDOW) status = wbm_pattern_bake(to->context, &desc, &broad, &error);
        made->broad = broad.color;
        group_hold(to, &entry->copies, broad.color.id);
    }
    if (status != WBM_OK) gd_report("material", &error);
    wbm_resource_release(to->registry, baked.id);
    wbm_pattern_maps_release(to->registry, &broad);
    return made;
}

/* With mipmaps. A `side` of 0 keeps its size. */
static gd_value image_of(const wbm_texture_data *texture, uint32_t side) {
    const gd_value image = gd_new("Image");
    const size_t bytes = (size_t)texture->width * texture->height * 4;
    DO(&image, "set_data", texture->width, texture->height, false, FORMAT_RGBA8,
       gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), texture->pixels, bytes));
    if (side) DO(&image, "resize", side, side);
    DO(&image, "generate_mipmaps");
    return image;
}

static void set_map(resource_cache *cache, handle *material, const char *name, wbm_texture texture) {
    if (!texture.id) return;
    command_buffer *commands = &cache->to->commands;
    resource_entry *entry = resource_entry_of(cache, texture.id);
    handle *copy = resource_copy(entry, 0);
    if (!copy) {
        const gd_value image = image_of(wbm_texture_get(cache->to->registry, texture), 0);
        copy = resource_add_copy(entry, 0, CREATE(commands, HANDLE_RESOURCE, "texture_2d_create", image));
    }
    RECORD(commands, material, "material_set_param", name, copy);
}

static bool is_card(const look *seen) {
    return seen->source->pattern == WBM_PATTERN_LEAVES || seen->source->pattern == WBM_PATTERN_NEEDLES;
}

static wbm_alpha_mode alpha_mode_of(const wbm_registry *registry, const wbm_material_data *material) {
    const wbm_texture_data *texture = wbm_texture_get(registry, material->texture);
    const bool varies = texture && texture->has_alpha;
    switch (material->alpha_mode) {
    case WBM_ALPHA_AUTO: return material->opacity < 1 ? WBM_ALPHA_BLEND : varies ? WBM_ALPHA_MASK : WBM_ALPHA_OPAQUE;
    case WBM_ALPHA_MASK:
        return varies || material->opacity < material->alpha_cutoff ? WBM_ALPHA_MASK : WBM_ALPHA_OPAQUE;
    case WBM_ALPHA_BLEND: return varies || material->opacity < 1 ? WBM_ALPHA_BLEND : WBM_ALPHA_OPAQUE;
    default: return WBM_ALPHA_OPAQUE;
    }
}

static shader_kind shader_of(const wbm_registry *registry, const look *first, material_use use) {
    const wbm_pattern pattern = first->source->pattern;
    const bool is_sheet = use.kind == WBM_MESH_SHEET;
    if (use.kind == WBM_MESH_MARKING) return SHADER_MARKING;
    if (first->baked != first->source && (pattern == WBM_PATTERN_WINDOW || pattern == WBM_PATTERN_FACADE) && !is_sheet)
        return SHADER_PANES;
    switch (alpha_mode_of(registry, first->baked)) {
    case WBM_ALPHA_MASK: return SHADER_MASK;
    case WBM_ALPHA_BLEND: return is_sheet ? SHADER_TRANSLUCENT_TWO_SIDED : SHADER_TRANSLUCENT;
    default:
        return is_sheet                        ? SHADER_OPAQUE_TWO_SIDED
               : use.first.id != use.second.id ? SHADER_TWO_MATERIALS
                                               : SHADER_OPAQUE;
    }
}

static gd_value color_of(const look *seen) {
    const wbm_color color = seen->baked->color;
    return gd_vector4(color.r, color.g, color.b, seen->baked->opacity);
}

static gd_value factors_of(const look *seen) {
    const wbm_material_data *baked = seen->baked;
    return gd_vector4(1 / baked->tile, 1 / baked->tile_along, baked->roughness, baked->metallic);
}

/* What glows, and the flags. */
static gd_value glow_of(const look *seen, wbm_mesh_kind kind, bool keeps_source_glow) {
    const wbm_pattern pattern = seen->source->pattern;
    const wbm_material_data *baked = seen->baked;
    const wbm_color glow = keeps_source_glow ? seen->source->emissive : baked->emissive;
    const bool has_direction = pattern >= WBM_PATTERN_PAVING && pattern != WBM_PATTERN_FOLIAGE;
    const int flags = (seen->broad.id && !has_direction && kind != WBM_MESH_MODEL ? LIES_IN_PLAN : 0) |
                      (seen->broad.id ? HAS_BROAD : 0) | (is_card(seen) ? IS_CARD : 0) |
                      (is_card(seen) || pattern == WBM_PATTERN_FOLIAGE ? IS_LEAFY : 0) |
                      (baked->alpha_mode == WBM_ALPHA_MASK ? IS_BINARY : 0) |
                      (baked->alpha_mode == WBM_ALPHA_OPAQUE ? IGNORES_ALPHA : 0) | (int)baked->wrap[0] * WRAP_U |
                      (int)baked->wrap[1] * WRAP_V;
    return gd_vector4(glow.r, glow.g, glow.b, flags);
}

typedef struct uniform_names {
    const char *color, *factors, *glow, *color_map, *normal_map, *roughness_map, *broad_map;
} uniform_names;

static const uniform_names first_names = {"color",      "factors",       "glow",     "color_map",
                                          "normal_map", "roughness_map", "broad_map"};
static const uniform_names second_names = {
    "second_color", "second_factors", "second_glow", "second_color_map", "second_normal_map", NULL, "second_broad_map"};

static void set_look(resource_cache *cache, handle *material, const uniform_names *names, const look *seen,
                     gd_value glow) {
    command_buffer *commands = &cache->to->commands;
    RECORD(commands, material, "material_set_param", names->color, color_of(seen));
    RECORD(commands, material, "material_set_param", names->factors, factors_of(seen));
    RECORD(commands, material, "material_set_param", names->glow, glow);
    set_map(cache, material, names->color_map, seen->baked->texture);
    set_map(cache, material, names->normal_map, seen->baked->normal_map);
    if (names->roughness_map) set_map(cache, material, names->roughness_map, seen->baked->roughness_map);
    set_map(cache, material, names->broad_map, seen->broad);
}

static handle *create(resource_cache *cache, shader_kind shader) {
    handle *material = CREATE(&cache->to->commands, HANDLE_RESOURCE, "material_create");
    RECORD(&cache->to->commands, material, "material_set_shader", &cache->shaders->shaders[shader]);
    return material;
}

static handle *make_material(resource_cache *cache, material_use use) {
    command_buffer *commands = &cache->to->commands;
    const look *first = look_of(cache, use.first), *second = look_of(cache, use.second);
    const shader_kind shader = shader_of(cache->to->registry, first, use);
    handle *material = create(cache, shader);
    set_look(cache, material, &first_names, first, glow_of(first, use.kind, shader == SHADER_PANES));
    if (shader == SHADER_TWO_MATERIALS)
        set_look(cache, material, &second_names, second, glow_of(second, use.kind, false));
    if (shader == SHADER_MASK || shader == SHADER_MARKING)
        RECORD(commands, material, "material_set_param", "cutoff", first->baked->alpha_cutoff);
    if (shader == SHADER_MARKING)
        RECORD(commands, material, "material_set_render_priority",
               PAINT_PRIORITY + (int)(use.layer < PAINT_LAYERS ? use.layer : PAINT_LAYERS));
    return material;
}

material_use material_use_of(const wbm_mesh_part *part, const wbm_material *materials) {
    /* These three are drawn alike. */
    const bool is_plain = part->kind == WBM_MESH_SOLID || part->kind == WBM_MESH_STRUCTURE;
    return (material_use){materials[part->slot], materials[part->blend_slot], is_plain ? WBM_MESH_SURFACE : part->kind,
                          part->layer};
}

static handle *override_of(const resource_cache *cache, wbm_material material) {
    return shaders_override(cache->shaders, wbm_material_get(cache->to->registry, material)->name);
}

handle *material_for(resource_cache *cache, material_use use) {
    const uint64_t key = hash_word(hash_word(use.second.id, use.kind), use.layer);
    resource_entry *entry = resource_entry_of(cache, use.first.id);
    handle *material = resource_copy(entry, key);
    if (!material) material = override_of(cache, use.first);
    return material ? material : resource_add_copy(entry, key, make_material(cache, use));
}

handle *material_for_water(resource_cache *cache, wbm_material material) {
    resource_entry *entry = resource_entry_of(cache, material.id);
    handle *copy = resource_copy(entry, 0);
    if (!copy) copy = shaders_override(cache->shaders, "water");
    if (copy) return copy;
    const wbm_material_data *data = wbm_material_get(cache->to->registry, material);
    copy = resource_add_copy(entry, 0, create(cache, SHADER_WATER));
    RECORD(&cache->to->commands, copy, "material_set_param", "color", color_of(&(look){data, data}));
    RECORD(&cache->to->commands, copy, "material_set_render_priority", WATER_PRIORITY);
    return copy;
}

handle *material_for_tinting(resource_cache *cache, material_use use, group *owner) {
    return override_of(cache, use.first) ? NULL : group_add(owner, make_material(cache, use));
}

void material_set_tint(recorder *to, handle *material, wbm_optional_color tint) {
    const wbm_vec3 factor = tint.set ? (wbm_vec3){tint.value.r, tint.value.g, tint.value.b} : (wbm_vec3){1, 1, 1};
    RECORD(&to->commands, material, "material_set_param", "tint", factor);
}

/* A layer that has no such map gets one of a single colour. */
static void set_layers(recorder *to, handle *material, const char *name, const wbm_texture *layers, size_t count,
                       const uint8_t plain[4], group *owner) {
    uint32_t side = 1;
    for (size_t i = 0; i < count; i++) {
        const wbm_texture_data *texture = wbm_texture_get(to->registry, layers[i]);
        while (texture && side < LARGEST_TERRAIN_MAP && (side < texture->width || side < texture->height)) side *= 2;
    }
    const gd_value images = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < count; i++) {
        const wbm_texture_data *texture = wbm_texture_get(to->registry, layers[i]);
        DO(&images, "append", image_of(texture ? texture : &(wbm_texture_data){"", 1, 1, plain}, side));
    }
    handle *array =
        group_add(owner, CREATE(&to->commands, HANDLE_RESOURCE, "texture_2d_layered_create", images, LAYERED_2D_ARRAY));
    RECORD(&to->commands, material, "material_set_param", name, array);
}

handle *material_for_terrain(resource_cache *cache, const wbm_terrain_palette *palette, group *owner) {
    handle *material = shaders_override(cache->shaders, "terrain");
    if (material) return material;
    recorder *to = cache->to;
    material = group_add(owner, create(cache, SHADER_TERRAIN));
    wbm_texture maps[3][WBM_MAX_TERRAIN_MATERIALS] = {0};
    const gd_value colors = gd_empty(GD_TYPE(ARRAY)), factors = gd_empty(GD_TYPE(ARRAY)),
                   glows = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < palette->material_count; i++) {
        const look *seen = look_of(cache, palette->materials[i]);
        maps[0][i] = seen->baked->texture;
        maps[1][i] = seen->baked->normal_map;
        maps[2][i] = seen->broad;
        DO(&colors, "append", color_of(seen));
        DO(&factors, "append", factors_of(seen));
        DO(&glows, "append", glow_of(seen, WBM_MESH_SURFACE, false));
    }
    RECORD(&to->commands, material, "material_set_param", "colors", colors);
    RECORD(&to->commands, material, "material_set_param", "factors", factors);
    RECORD(&to->commands, material, "material_set_param", "glows", glows);
    RECORD(&to->commands, material, "material_set_param", "layer_count", (int64_t)palette->material_count);
    static const uint8_t white[] = {255, 255, 255, 255}, flat[] = {128, 128, 255, 255};
    set_layers(to, material, "color_maps", maps[0], palette->material_count, white, owner);
    set_layers(to, material, "normal_maps", maps[1], palette->material_count, flat, owner);
    set_layers(to, material, "broad_maps", maps[2], palette->material_count, white, owner);
    return material;
}
