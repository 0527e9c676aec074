/* Colours that are painted on a mesh's vertices. Our vertices have none, so triangles of about one colour share a
 * material. That is exact for the flat colours of low-polygon models, and coarse for gradients. */
#include "io/model/import.h"

#ifdef WBM_HAVE_ASSIMP

#include "base/error.h"

#include <assimp/mesh.h>

enum { MAX_COLORS = 128 };

typedef struct painted_triangle {
    uint32_t key; /* The bits of its channels, interleaved: like colours share their first bits. */
    uint32_t index;
    wbm_color color;
} painted_triangle;

static painted_triangle paint_triangle(const wbm_model_import *import, const struct aiColor4D *colors,
                                       const uint32_t corners[3], uint32_t index) {
    const struct aiColor4D a = colors[corners[0]], b = colors[corners[1]], c = colors[corners[2]];
    const wbm_color color = {wbm_model_channel(import, (a.r + b.r + c.r) / 3),
                             wbm_model_channel(import, (a.g + b.g + c.g) / 3),
                             wbm_model_channel(import, (a.b + b.b + c.b) / 3)};
    const uint32_t bytes[] = {(uint32_t)(color.r * UINT8_MAX), (uint32_t)(color.g * UINT8_MAX),
                              (uint32_t)(color.b * UINT8_MAX)};
    uint32_t key = 0;
    for (int bit = 0; bit < 24; bit++) key = key << 1 | (bytes[bit % 3] >> (7 - bit / 3) & 1);
    return (painted_triangle){key, index, color};
}

static int compare_triangles(const void *left, const void *right) {
    const painted_triangle *a = left, *b = right;
    return a->key != b->key ? WBM_COMPARE(a->key, b->key) : WBM_COMPARE(a->index, b->index);
}

/* How many of the keys' last bits must be ignored for few enough colours to be left. */
static int bits_to_ignore(const painted_triangle *sorted, size_t count) {
    for (int bits = 0;; bits++) {
        size_t colors = 1;
        for (size_t i = 1; i < count; i++) colors += sorted[i].key >> bits != sorted[i - 1].key >> bits;
        if (colors <= MAX_COLORS) return bits;
    }
}

static wbm_status tint_material(wbm_model_import *import, wbm_color tint, wbm_material *material, wbm_error *error) {
    wbm_registry *registry = wbm_context_registry(import->context);
    const wbm_material_data *plain = wbm_material_get(registry, *material);
    /* In glTF they tint the material; elsewhere that is a default grey, which they replace. */
    const wbm_color base = import->format == WBM_MODEL_GLTF ? plain->color : (wbm_color){1, 1, 1};
    const wbm_material_desc desc = {.name = plain->name,
                                    .color = WBM_SOME({base.r * tint.r, base.g * tint.g, base.b * tint.b}),
                                    .roughness = WBM_SOME(plain->roughness),
                                    .metallic = plain->metallic,
                                    .emissive = plain->emissive,
                                    .opacity = WBM_SOME(plain->opacity),
                                    .texture = plain->texture,
                                    .normal_map = plain->normal_map};
    WBM_ARENA_RESERVE(&import->arena, &import->tinted, 1);
    WBM_TRY(wbm_material_create(registry, &desc, material, error));
    import->tinted.items[import->tinted.count++] = *material;
    return WBM_OK;
}

/* Some triangles of `whole`, with vertices of their own. */
static wbm_status add_run(wbm_model_import *import, const wbm_part_desc *whole, const painted_triangle *run,
                          size_t count, wbm_error *error) {
    wbm_arena *arena = &import->arena;
    wbm_vec3 *vertices = WBM_ARENA_NEW(arena, wbm_vec3, 3 * count);
    wbm_vec3 *normals = whole->normals ? WBM_ARENA_NEW(arena, wbm_vec3, 3 * count) : NULL;
    float *uvs = whole->uvs ? WBM_ARENA_NEW(arena, float, 6 * count) : NULL;
    uint32_t *corners = WBM_ARENA_NEW(arena, uint32_t, 3 * count);
    for (size_t i = 0; i < 3 * count; i++) {
        const size_t from = whole->triangles[3 * (size_t)run[i / 3].index + i % 3];
        vertices[i] = whole->vertices[from];
        if (normals) normals[i] = whole->normals[from];
        for (size_t k = 0; uvs && k < 2; k++) uvs[2 * i + k] = whole->uvs[2 * from + k];
        corners[i] = (uint32_t)i;
    }
    wbm_part_desc part = {WBM_PART_TRIANGLES, whole->material,           .vertices = vertices, .normals = normals,
                          .uvs = uvs,         .vertex_count = 3 * count, .triangles = corners, .triangle_count = count};
    WBM_TRY(tint_material(import, run[count / 2].color, &part.material, error));
    WBM_APPEND(arena, &import->parts, part);
    return WBM_OK;
}

wbm_status wbm_model_add_painted(wbm_model_import *import, const wbm_part_desc *whole, const struct aiColor4D *colors,
                                 wbm_error *error) {
    const size_t count = whole->triangle_count;
    painted_triangle *sorted = WBM_ARENA_NEW(&import->arena, painted_triangle, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = paint_triangle(import, colors, &whole->triangles[3 * (size_t)i], i);
    wbm_sort(sorted, count, sizeof *sorted, compare_triangles);
    const int bits = bits_to_ignore(sorted, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && sorted[end].key >> bits == sorted[first].key >> bits) end++;
        WBM_TRY(add_run(import, whole, &sorted[first], end - first, error));
    }
    return WBM_OK;
}

#endif
