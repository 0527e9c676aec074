/* Triangles: the engine's meshes as glTF primitives. Positions are written as they are, and a mesh's origin goes to its
 * node, so that vertices which agree in the engine agree in the file. */
#include "io/gltf/write/writer.h"

#include "base/assert.h"
#include "base/maths/vector.h"

#include <string.h>

enum { UNUSED = -1, WIDEST_ATTRIBUTE = 4 };

/* Keeps the vertices that the triangles use, in the order of first use, and numbers the corners to match. */
static bool compact(wbm_gltf_writer *gltf, const wbm_gltf_primitive *primitive) {
    gltf->used.count = gltf->indices.count = gltf->values.count = 0;
    const size_t known = gltf->remap.count, count = primitive->vertex_count;
    if (count > known) {
        if (!WBM_RESERVE(gltf->allocator, &gltf->remap, count - known)) return false;
        memset(gltf->remap.items + known, UNUSED, (count - known) * sizeof(uint32_t));
        gltf->remap.count = count;
    }
    if (!WBM_RESERVE(gltf->allocator, &gltf->used, count) ||
        !WBM_RESERVE(gltf->allocator, &gltf->indices, primitive->index_count)) {
        return false;
    }
    uint32_t *numbers = gltf->remap.items, *kept = gltf->used.items, kept_count = 0;
    for (size_t i = 0; i < primitive->index_count; i++) {
        const uint32_t vertex = primitive->indices[i];
        WBM_ASSERT(vertex < count);
        if (numbers[vertex] == (uint32_t)UNUSED) {
            numbers[vertex] = kept_count;
            kept[kept_count++] = vertex;
        }
        gltf->indices.items[i] = numbers[vertex];
    }
    for (uint32_t i = 0; i < kept_count; i++) numbers[kept[i]] = (uint32_t)UNUSED;
    gltf->used.count = kept_count;
    return WBM_RESERVE(gltf->allocator, &gltf->values, WIDEST_ATTRIBUTE * (size_t)kept_count);
}

static json_t *accessor_of(json_int_t view, int component, size_t count, const char *type) {
    return json_pack("{sI si sI ss}", "bufferView", view, "componentType", component, "count", (json_int_t)count,
                     "type", type);
}

/* Of the scratch values, `width` for each used vertex. */
static json_t *vertex_accessor(wbm_gltf_writer *gltf, size_t width) {
    const size_t count = gltf->used.count;
    const json_int_t view =
        wbm_gltf_add_view(gltf, gltf->values.items, count * width * sizeof(float), WBM_GLTF_ARRAY_BUFFER);
    return accessor_of(view, WBM_GLTF_FLOAT, count, width == 2 ? "VEC2" : width == 3 ? "VEC3" : "VEC4");
}

static json_t *positions_of(wbm_gltf_writer *gltf, const wbm_vertex *vertices) {
    wbm_bounds box = WBM_NO_BOUNDS;
    for (size_t i = 0; i < gltf->used.count; i++) {
        const float *position = vertices[gltf->used.items[i]].position;
        memcpy(&gltf->values.items[3 * i], position, 3 * sizeof(float));
        box = wbm_bounds_with(box, wbm_from_floats(position));
    }
    json_t *accessor = vertex_accessor(gltf, 3);
    wbm_gltf_set(gltf, accessor, "min", json_pack("[fff]", box.low.x, box.low.y, box.low.z));
    wbm_gltf_set(gltf, accessor, "max", json_pack("[fff]", box.high.x, box.high.y, box.high.z));
    return accessor;
}

static json_t *normals_of(wbm_gltf_writer *gltf, const wbm_vertex *vertices) {
    for (size_t i = 0; i < gltf->used.count; i++) {
        const wbm_vec3 normal = wbm_from_floats(vertices[gltf->used.items[i]].normal);
        wbm_to_floats(wbm_unit_or(normal, WBM_UP), &gltf->values.items[3 * i]);
    }
    return vertex_accessor(gltf, 3);
}

static json_t *tangents_of(wbm_gltf_writer *gltf, const wbm_gltf_primitive *primitive) {
    for (size_t i = 0; i < gltf->used.count; i++) {
        const wbm_vertex *vertex = &primitive->vertices[gltf->used.items[i]];
        const wbm_vec3 eastward = {vertex->normal[1], -vertex->normal[0], 0};
        const wbm_vec3 tangent = primitive->ground_origin ? eastward : wbm_from_floats(vertex->tangent);
        wbm_to_floats(wbm_unit_or(tangent, (wbm_vec3){1, 0, 0}), &gltf->values.items[4 * i]);
        gltf->values.items[4 * i + 3] = vertex->tangent[3] < 0 ? -1.0f : 1.0f;
    }
    return vertex_accessor(gltf, 4);
}

/* Whole periods are left out of an origin, so that floats stay exact far from home. */
static double within_period(double origin, double tile, wbm_wrap wrap) {
    return wrap == WBM_WRAP_CLAMP ? origin : fmod(origin, wrap == WBM_WRAP_MIRROR ? 2 * tile : tile);
}

static json_t *uvs_of(wbm_gltf_writer *gltf, const wbm_gltf_primitive *primitive, const wbm_material_data *material) {
    const wbm_vec3 *origin = primitive->ground_origin;
    const wbm_xz shift = origin ? (wbm_xz){within_period(origin->x, material->tile, material->wrap[0]),
                                           within_period(origin->z, material->tile_along, material->wrap[1])}
                                : (wbm_xz){0};
    for (size_t i = 0; i < gltf->used.count; i++) {
        const wbm_vertex *vertex = &primitive->vertices[gltf->used.items[i]];
        gltf->values.items[2 * i] = (float)((origin ? shift.x + vertex->position[0] : vertex->uv[0]) / material->tile);
        gltf->values.items[2 * i + 1] =
            (float)((origin ? shift.z + vertex->position[2] : vertex->uv[1]) / material->tile_along);
    }
    return vertex_accessor(gltf, 2);
}

static float tint(float wanted, float texture) { return wanted < texture ? wanted / texture : 1; }

/* A viewer multiplies them by the texture, so its mean colour is divided out. Godot's Compatibility renderer takes them
 * for sRGB whatever they are, and the material's name tells its other renderers to do the same. */
static json_t *colors_of(wbm_gltf_writer *gltf, const wbm_rgb *colors, wbm_rgb texture) {
    for (size_t i = 0; i < gltf->used.count; i++) {
        const wbm_rgb wanted = colors[gltf->used.items[i]];
        const wbm_rgb linear = {tint(wanted.r, texture.r), tint(wanted.g, texture.g), tint(wanted.b, texture.b)};
        const wbm_color color =
            gltf->desc->preset == WBM_PRESET_GODOT ? wbm_srgb_of(linear) : (wbm_color){linear.r, linear.g, linear.b};
        memcpy(&gltf->values.items[3 * i], (float[]){color.r, color.g, color.b}, 3 * sizeof(float));
    }
    return vertex_accessor(gltf, 3);
}

static json_t *indices_of(wbm_gltf_writer *gltf, size_t count) {
    /* The highest value of either type is reserved, for restarting a strip. */
    const bool narrow = gltf->used.count <= UINT16_MAX;
    char *bytes = (char *)gltf->indices.items;
    for (size_t i = 0; narrow && i < count; i++) memmove(bytes + 2 * i, bytes + 4 * i, 2);
    const json_int_t view = wbm_gltf_add_view(gltf, bytes, count * (narrow ? 2 : 4), WBM_GLTF_ELEMENT_ARRAY_BUFFER);
    return accessor_of(view, narrow ? WBM_GLTF_UNSIGNED_SHORT : WBM_GLTF_UNSIGNED_INT, count, "SCALAR");
}

static void set_accessor(wbm_gltf_writer *gltf, json_t *object, const char *key, json_t *accessor) {
    wbm_gltf_set(gltf, object, key, json_integer(wbm_gltf_add(gltf, WBM_GLTF_ACCESSORS, accessor)));
}

void wbm_gltf_add_primitive(wbm_gltf_writer *gltf, const wbm_gltf_primitive *primitive, json_t *primitives) {
    WBM_ASSERT(primitive->index_count % 3 == 0);
    if (!primitive->index_count || !wbm_gltf_require(gltf, compact(gltf, primitive))) return;
    const wbm_material_data *material = wbm_gltf_material_data(gltf, primitive->variant.material);
    json_t *attributes = json_object();
    set_accessor(gltf, attributes, "POSITION", positions_of(gltf, primitive->vertices));
    set_accessor(gltf, attributes, "NORMAL", normals_of(gltf, primitive->vertices));
    if (material->normal_map.id) set_accessor(gltf, attributes, "TANGENT", tangents_of(gltf, primitive));
    set_accessor(gltf, attributes, "TEXCOORD_0", uvs_of(gltf, primitive, material));
    if (primitive->colors && primitive->variant.blended) {
        const wbm_rgb mean = wbm_gltf_texture_mean(gltf, material->texture);
        set_accessor(gltf, attributes, "COLOR_0", colors_of(gltf, primitive->colors, mean));
    }
    json_t *item =
        json_pack("{so sI}", "attributes", attributes, "material", wbm_gltf_material(gltf, primitive->variant));
    set_accessor(gltf, item, "indices", indices_of(gltf, primitive->index_count));
    wbm_gltf_require(gltf, json_array_append_new(primitives, item) == 0);
}

void wbm_gltf_add_bare_primitive(wbm_gltf_writer *gltf, const wbm_gltf_primitive *primitive, json_t *primitives) {
    if (!primitive->index_count || !wbm_gltf_require(gltf, compact(gltf, primitive))) return;
    json_t *attributes = json_object();
    set_accessor(gltf, attributes, "POSITION", positions_of(gltf, primitive->vertices));
    json_t *item = json_pack("{so}", "attributes", attributes);
    set_accessor(gltf, item, "indices", indices_of(gltf, primitive->index_count));
    const wbm_material_data *material = wbm_material_get(gltf->registry, primitive->variant.material);
    if (material) {
        wbm_gltf_set(
            gltf, item, "extras",
            json_pack("{so sf}", "material", wbm_gltf_name(material->name, "material"), "grip", material->grip));
    }
    wbm_gltf_require(gltf, json_array_append_new(primitives, item) == 0);
}

json_int_t wbm_gltf_add_mesh(wbm_gltf_writer *gltf, const char *name, json_t *primitives) {
    if (json_array_size(primitives))
        return wbm_gltf_add(gltf, WBM_GLTF_MESHES, json_pack("{ss so}", "name", name, "primitives", primitives));
    json_decref(primitives);
    return -1;
}

/* Each triangle takes the material that shows most on it, and the vertices carry the mixed colour. */
static void add_blended_part(wbm_gltf_writer *gltf, wbm_gltf_primitive whole, const wbm_material pair[2],
                             json_t *primitives) {
    wbm_rgb *colors = wbm_alloc(gltf->allocator, whole.vertex_count, sizeof *colors);
    uint32_t *chosen = wbm_alloc(gltf->allocator, whole.index_count, sizeof *chosen);
    if (wbm_gltf_require(gltf, colors && chosen)) {
        const wbm_rgb a = wbm_gltf_material_color(gltf, pair[0]), b = wbm_gltf_material_color(gltf, pair[1]);
        for (size_t i = 0; i < whole.index_count; i++) {
            const float t = (float)wbm_clamp(whole.vertices[whole.indices[i]].blend, 0, 1);
            colors[whole.indices[i]] = (wbm_rgb){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t};
        }
        for (int side = 0; side < 2; side++) {
            wbm_gltf_primitive half = {whole.vertices, colors, whole.vertex_count, chosen};
            half.variant = (wbm_gltf_variant){pair[side], whole.variant.two_sided, .blended = true};
            for (const uint32_t *corner = whole.indices; corner < whole.indices + whole.index_count; corner += 3) {
                const wbm_vertex *v = whole.vertices;
                if ((v[corner[0]].blend + v[corner[1]].blend + v[corner[2]].blend > 1.5f) != side) continue;
                memcpy(&chosen[half.index_count], corner, 3 * sizeof *corner);
                half.index_count += 3;
            }
            wbm_gltf_add_primitive(gltf, &half, primitives);
        }
    }
    wbm_free(gltf->allocator, colors);
    wbm_free(gltf->allocator, chosen);
}

json_t *wbm_gltf_primitives_of(wbm_gltf_writer *gltf, const wbm_mesh_data *mesh, const wbm_material *materials,
                               wbm_mesh_kind kind) {
    json_t *primitives = json_array();
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (part->kind != kind) continue;
        const wbm_material pair[] = {materials[part->slot], materials[part->blend_slot]};
        const wbm_gltf_primitive primitive = {.vertices = mesh->vertices,
                                              .vertex_count = mesh->vertex_count,
                                              .indices = mesh->indices + part->first_index,
                                              .index_count = part->index_count,
                                              .variant = {pair[0], .two_sided = kind == WBM_MESH_SHEET}};
        if (pair[0].id == pair[1].id) {
            wbm_gltf_add_primitive(gltf, &primitive, primitives);
        } else {
            add_blended_part(gltf, primitive, pair, primitives);
        }
    }
    return primitives;
}
