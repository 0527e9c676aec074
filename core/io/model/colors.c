/* Vertex colours. The engine's vertices have none, so a primitive is split into groups of triangles of about one
 * colour, each with a tinted copy of its material. That is exact for the flat colours of low-polygon models, and coarse
 * for gradients.
 *
 * The groups come from octree quantisation: triangles are sorted by the Morton code of their mean colour, in which like
 * colours share their first bits, and the last bits are ignored until few enough groups are left. */
#include "io/model/import.h"

#include "base/assert.h"
#include "base/hash.h"
#include "base/maths/maths.h"

enum { MAX_COLORS = 128, CHANNELS = 4 };

typedef struct colored_triangle {
    uint32_t code, index;
    wbm_color color;
    float alpha;
} colored_triangle;

static colored_triangle color_triangle(const wbm_model_import *import, const wbm_model_primitive *whole,
                                       const double *colors, uint32_t index) {
    const uint32_t *corners = &whole->indices[3 * (size_t)index];
    float mean[CHANNELS];
    for (size_t k = 0; k < CHANNELS; k++) {
        double sum = 0;
        for (size_t i = 0; i < 3; i++) sum += colors[CHANNELS * (size_t)corners[i] + k];
        mean[k] = (float)wbm_clamp(sum / 3, 0, 1);
    }
    const wbm_alpha_mode mode = whole->material->desc.alpha_mode;
    colored_triangle triangle = {
        0, index, {mean[0], mean[1], mean[2]}, mode == WBM_ALPHA_MASK || mode == WBM_ALPHA_BLEND ? mean[3] : 1};
    if (import->format == WBM_MODEL_GLTF) triangle.color = wbm_srgb_of((wbm_rgb){mean[0], mean[1], mean[2]});
    const float channels[] = {triangle.color.r, triangle.color.g, triangle.color.b, triangle.alpha};
    for (int bit = 0; bit < 8 * CHANNELS; bit++) {
        const uint32_t byte = (uint32_t)(channels[bit % CHANNELS] * UINT8_MAX + 0.5);
        triangle.code = triangle.code << 1 | (byte >> (7 - bit / CHANNELS) & 1);
    }
    return triangle;
}

static int compare_triangles(const void *left, const void *right) {
    const colored_triangle *a = left, *b = right;
    return a->code != b->code ? WBM_COMPARE(a->code, b->code) : WBM_COMPARE(a->index, b->index);
}

/* How many of the codes' last bits must be ignored for few enough colours to be left. */
static int bits_to_ignore(const colored_triangle *sorted, size_t count) {
    for (int bits = 0;; bits++) {
        WBM_ASSERT(bits < 8 * CHANNELS);
        size_t colors = 1;
        for (size_t i = 1; i < count; i++) colors += sorted[i].code >> bits != sorted[i - 1].code >> bits;
        if (colors <= MAX_COLORS) return bits;
    }
}

static wbm_status tint_material(wbm_model_import *import, const colored_triangle *tint, wbm_model_material **material,
                                wbm_error *error) {
    const wbm_model_material *plain = *material;
    const uint64_t key = wbm_hash_u64(plain->material.id, tint->code);
    *material = wbm_map_get(&import->tinted_materials, key);
    if (*material) return WBM_OK;

    wbm_model_material *made = *material = WBM_ARENA_NEW(&import->arena, wbm_model_material, 1);
    *made = (wbm_model_material){plain->desc, plain->mapping, plain->is_mapped, plain->two_sided};
    /* In glTF they tint the material; elsewhere that is a default grey, which they replace. */
    made->desc.color = (wbm_optional_color)WBM_SOME(tint->color);
    if (import->format == WBM_MODEL_GLTF && plain->desc.color.set) {
        made->desc.color.value =
            wbm_srgb_of(wbm_rgb_multiply(wbm_linear_of(plain->desc.color.value), wbm_linear_of(tint->color)));
    }
    made->desc.opacity = (wbm_optional)WBM_SOME(wbm_or(plain->desc.opacity, 1) * tint->alpha);
    wbm_arena_require(&import->arena, wbm_map_put(&import->tinted_materials, import->arena.allocator, key, made));
    return wbm_model_create_material(import, made, error);
}

/* Some triangles of `whole`, with just the vertices that they use. */
static wbm_model_primitive extract(wbm_model_import *import, const wbm_model_primitive *whole,
                                   const colored_triangle *group, size_t count) {
    wbm_arena *arena = &import->arena;
    wbm_model_primitive part = {whole->material, .indices = WBM_ARENA_NEW(arena, uint32_t, 3 * count),
                                .triangle_count = count};
    for (size_t i = 0; i < 3 * count; i++) part.indices[i] = whole->indices[3 * (size_t)group[i / 3].index + i % 3];
    const uint32_t *used = wbm_model_compact(import, part.indices, 3 * count, whole->vertex_count, &part.vertex_count);
    part.positions = WBM_ARENA_NEW(arena, wbm_vec3, part.vertex_count);
    part.normals = whole->normals ? WBM_ARENA_NEW(arena, wbm_vec3, part.vertex_count) : NULL;
    part.uvs = whole->uvs ? WBM_ARENA_NEW(arena, float, 2 * part.vertex_count) : NULL;
    for (size_t i = 0; i < part.vertex_count; i++) {
        part.positions[i] = whole->positions[used[i]];
        if (whole->normals) part.normals[i] = whole->normals[used[i]];
        if (whole->uvs) memcpy(&part.uvs[2 * i], &whole->uvs[2 * (size_t)used[i]], 2 * sizeof(float));
    }
    return part;
}

wbm_status wbm_model_add_colored(wbm_model_import *import, wbm_model_mesh *mesh, const wbm_model_primitive *whole,
                                 const double *colors, wbm_error *error) {
    const size_t count = whole->triangle_count;
    colored_triangle *sorted = WBM_ARENA_NEW(&import->arena, colored_triangle, count);
    for (uint32_t i = 0; i < count; i++) sorted[i] = color_triangle(import, whole, colors, i);
    wbm_sort(sorted, count, sizeof *sorted, compare_triangles);
    const int bits = bits_to_ignore(sorted, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && sorted[end].code >> bits == sorted[first].code >> bits) end++;
        wbm_model_primitive part = extract(import, whole, &sorted[first], end - first);
        WBM_TRY(tint_material(import, &sorted[(first + end) / 2], &part.material, error));
        wbm_model_add_primitive(import, mesh, &part);
    }
    return WBM_OK;
}
