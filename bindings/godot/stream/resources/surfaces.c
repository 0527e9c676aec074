/* The layout is version 2 of Godot's mesh format, in which it also saves meshes: all positions, then the normals and
 * tangents in octahedral encoding, and the other attributes in a buffer of their own. */
#include "stream/resources/surfaces.h"

#include "support/geometry.h"

#include <string.h>

/* Godot's ArrayFormat. */
enum {
    HAS_VERTEX = 1,
    HAS_NORMAL = 2,
    HAS_TANGENT = 4,
    HAS_COLOR = 8,
    HAS_UV = 16,
    HAS_UV2 = 32,
    HAS_CUSTOM0 = 64,
    HAS_INDEX = 4096,
    CUSTOM0_IS_FLOATS = 7 << 13
};
#define FORMAT_VERSION_2 (INT64_C(1) << 35)
enum { PRIMITIVE_TRIANGLES = 3, COLOR_CHANNELS = 4, MOST_VERTICES_FOR_SHORT_INDICES = 65536 };

static wbm_xz octahedral(wbm_vec3 direction) {
    const double sum = fabs(direction.x) + fabs(direction.y) + fabs(direction.z);
    const wbm_vec3 n = sum > 0 ? times(direction, 1 / sum) : (wbm_vec3){0, 1, 0};
    const wbm_xz folded =
        n.z >= 0 ? (wbm_xz){n.x, n.y} : (wbm_xz){copysign(1 - fabs(n.y), n.x), copysign(1 - fabs(n.x), n.y)};
    return (wbm_xz){folded.x / 2 + 0.5, folded.z / 2 + 0.5};
}

static uint32_t quantise(double share, uint32_t top) { return (uint32_t)(fmin(fmax(share, 0), 1) * top + 0.5); }
static uint32_t two_shorts(wbm_xz pair) { return quantise(pair.x, UINT16_MAX) | quantise(pair.z, UINT16_MAX) << 16; }

/* The second number has the bitangent's sign in its upper or lower half. Godot reads {0, 1} as no tangent, and {1, 1}
 * is the same direction. */
static uint32_t pack_tangent(const float tangent[4]) {
    wbm_xz pair = octahedral(from_floats(tangent));
    pair.z = 0.5 + copysign(fmax(pair.z, 1.0 / INT16_MAX) / 2, tangent[3]);
    const uint32_t packed = two_shorts(pair);
    return packed == 0xffff0000 ? 0xffffffff : packed;
}

static void add_floats(surface *made, double u, double v) {
    const float pair[] = {(float)u, (float)v};
    uint32_t words[2];
    memcpy(words, pair, sizeof words);
    PUSH(&made->attributes, words[0]);
    PUSH(&made->attributes, words[1]);
}

static uint32_t add_point(surface *made, wbm_vec3 position, wbm_vec3 normal, const float tangent[4]) {
    made->bounds = bounds_with(made->vertex_count ? made->bounds : NO_BOUNDS, position, 0);
    PUSH(&made->positions, (float)position.x);
    PUSH(&made->positions, (float)position.y);
    PUSH(&made->positions, (float)position.z);
    PUSH(&made->directions, two_shorts(octahedral(normal)));
    PUSH(&made->directions, pack_tangent(tangent));
    return (uint32_t)made->vertex_count++;
}

uint32_t surface_add_vertex(surface *made, const wbm_vertex *vertex) {
    const wbm_vec3 position = from_floats(vertex->position);
    PUSH(&made->attributes, quantise(vertex->blend, UINT8_MAX) << 24 | 0xffffff);
    add_floats(made, vertex->uv[0], vertex->uv[1]);
    add_floats(made, made->origin.x + position.x, made->origin.z + position.z);
    return add_point(made, position, from_floats(vertex->normal), vertex->tangent);
}

static bool has_many_layers(const surface *made) { return made->layer_count > COLOR_CHANNELS; }

/* The Compatibility renderer reads only one channel of a custom attribute that is bytes. A float holds three exactly.
 */
uint32_t surface_add_ground(surface *made, wbm_vec3 position, wbm_vec3 normal,
                            const uint8_t weights[WBM_MAX_TERRAIN_MATERIALS]) {
    uint32_t color;
    memcpy(&color, weights, sizeof color);
    PUSH(&made->attributes, color);
    add_floats(made, made->origin.x + position.x, made->origin.z + position.z);
    for (size_t i = COLOR_CHANNELS; has_many_layers(made) && i < WBM_MAX_TERRAIN_MATERIALS; i += 6) {
        const uint8_t *six = weights + i;
        add_floats(made, six[0] | six[1] << 8 | six[2] << 16, six[3] | six[4] << 8 | six[5] << 16);
    }
    return add_point(made, position, normal, (float[]){(float)normal.y, (float)-normal.x, 0, 1});
}

/* Godot's front faces are clockwise. */
void surface_add_triangle(surface *made, uint32_t a, uint32_t b, uint32_t c) {
    PUSH(&made->indices, a);
    PUSH(&made->indices, c);
    PUSH(&made->indices, b);
}

void surface_add_part(surface *made, const wbm_mesh_data *mesh, const wbm_mesh_part *part) {
    const uint32_t *indices = mesh->indices + part->first_index;
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < part->index_count; i++) {
        if (indices[i] < low) low = indices[i];
        if (indices[i] > high) high = indices[i];
    }
    if (low > high) return;
    uint32_t *copies = new_zeroed(high - low + 1, sizeof *copies); /* From 1. */
    for (size_t i = 0; i < part->index_count; i += 3) {
        uint32_t corners[3];
        for (size_t k = 0; k < 3; k++) {
            uint32_t *copy = &copies[indices[i + k] - low];
            if (!*copy) *copy = surface_add_vertex(made, &mesh->vertices[indices[i + k]]) + 1;
            corners[k] = *copy - 1;
        }
        surface_add_triangle(made, corners[0], corners[1], corners[2]);
    }
    free(copies);
}

/* Godot takes no level without a triangle. */
static void end_lod(surface *made) {
    if (made->lods.count && made->lods.items[made->lods.count - 1].first_index == made->indices.count)
        surface_add_triangle(made, 0, 0, 0);
}

void surface_begin_lod(surface *made, double error) {
    end_lod(made);
    PUSH(&made->lods, (surface_lod){made->indices.count, error});
}

/* Level 0 is the finest. */
static size_t start_of(const surface *made, size_t level) {
    return !level ? 0 : level <= made->lods.count ? made->lods.items[level - 1].first_index : made->indices.count;
}

static gd_value pack_indices(const surface *made, size_t level) {
    const uint32_t *indices = made->indices.items + start_of(made, level);
    const size_t count = start_of(made, level + 1) - start_of(made, level);
    if (made->vertex_count > MOST_VERTICES_FOR_SHORT_INDICES)
        return gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), indices, count * sizeof *indices);
    uint16_t *shorts = new_zeroed(count, sizeof *shorts);
    for (size_t i = 0; i < count; i++) shorts[i] = (uint16_t)indices[i];
    const gd_value packed = gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), shorts, count * sizeof *shorts);
    free(shorts);
    return packed;
}

static gd_value pack_lods(const surface *made) {
    const gd_value lods = gd_empty(GD_TYPE(ARRAY));
    for (size_t i = 0; i < made->lods.count; i++) {
        gd_value lod = gd_empty(GD_TYPE(DICTIONARY));
        SET(&lod, "edge_length", made->lods.items[i].error);
        SET(&lod, "index_data", pack_indices(made, i + 1));
        DO(&lods, "append", lod);
    }
    return lods;
}

void surface_finish(surface *made, recorder *to, handle *mesh) {
    end_lod(made);
    const int64_t own = made->kind == SURFACE_PLAIN ? HAS_UV2
                        : has_many_layers(made)     ? HAS_CUSTOM0 | CUSTOM0_IS_FLOATS
                                                    : 0;
    const gd_value vertices = gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), made->positions.items, 4 * made->positions.count);
    DO(&vertices, "append_array",
       gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), made->directions.items, 4 * made->directions.count));
    gd_value data = gd_empty(GD_TYPE(DICTIONARY));
    SET(&data, "primitive", PRIMITIVE_TRIANGLES);
    SET(&data, "format",
        FORMAT_VERSION_2 | HAS_VERTEX | HAS_NORMAL | HAS_TANGENT | HAS_COLOR | HAS_UV | HAS_INDEX | own);
    SET(&data, "vertex_count", (int64_t)made->vertex_count);
    SET(&data, "vertex_data", vertices);
    SET(&data, "attribute_data",
        gd_packed(GD_TYPE(PACKED_BYTE_ARRAY), made->attributes.items, 4 * made->attributes.count));
    SET(&data, "index_count", (int64_t)start_of(made, 1));
    SET(&data, "index_data", pack_indices(made, 0));
    SET(&data, "lods", pack_lods(made));
    SET(&data, "aabb", made->bounds);
    RECORD(&to->commands, mesh, "mesh_add_surface", data);
    FREE_LIST(&made->positions);
    FREE_LIST(&made->directions);
    FREE_LIST(&made->attributes);
    FREE_LIST(&made->indices);
    FREE_LIST(&made->lods);
}

handle *mesh_create(recorder *to) { return CREATE(&to->commands, HANDLE_RESOURCE, "mesh_create"); }
