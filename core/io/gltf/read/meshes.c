/* A glTF mesh's primitives, as lists of triangles.
 *
 * Strips and fans are unrolled, and only the vertices that the triangles use are read, since many primitives often
 * share one long accessor. The specification's order follows: morph targets are added at their default weights, and
 * then the skin is applied. */
#include "io/gltf/read/reader.h"

#include "base/assert.h"
#include "io/gltf/constants.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Of those whose weight is not 0. */
#define MAX_MORPH_TARGETS 256

/* How a node deforms its mesh. */
typedef struct deformation {
    struct {
        size_t index;
        double weight;
    } targets[MAX_MORPH_TARGETS];
    size_t target_count;
    wbm_gltf_item skin;
    const wbm_transform *world;
} deformation;

const wbm_gltf_accessor *wbm_gltf_read_attribute(wbm_gltf_reader *reader, const json_t *attributes, const char *name,
                                                 size_t least, size_t most, size_t count) {
    const wbm_gltf_accessor *accessor = wbm_gltf_read_accessor(reader, attributes, name, least, most);
    if (!accessor || accessor->count >= count) return accessor;
    wbm_gltf_warn(reader, attributes, name, "is left out, since it has %zu elements for %zu vertices", accessor->count,
                  count);
    return NULL;
}

/* All that is read is placed at least once, so the model's own limits bound the work. */
static void count_work(wbm_gltf_reader *reader, size_t vertices, size_t triangles) {
    reader->vertices_read += vertices;
    reader->triangles_read += triangles;
    wbm_gltf_try(reader, wbm_model_check_size(reader->import, (double)reader->vertices_read,
                                              (double)reader->triangles_read, reader->error));
}

/* Which element of the primitive's sequence is a triangle's corner. Every other triangle of a strip is turned over. */
static size_t corner_in_sequence(size_t mode, size_t triangle, size_t corner) {
    if (mode == WBM_GLTF_TRIANGLE_STRIP) return triangle + (corner == 0 || triangle % 2 == 0 ? corner : 3 - corner);
    if (mode == WBM_GLTF_TRIANGLE_FAN) return corner == 2 ? 0 : triangle + corner + 1;
    return 3 * triangle + corner;
}

static void read_triangles(wbm_gltf_reader *reader, const json_t *json, size_t mode, size_t vertex_count,
                           wbm_model_primitive *primitive) {
    const wbm_gltf_accessor *indices = wbm_gltf_read_accessor(reader, json, "indices", 1, 1);
    const size_t length = indices ? indices->count : vertex_count;
    const size_t count = mode == WBM_GLTF_TRIANGLES ? length / 3 : length < 3 ? 0 : length - 2;
    if (mode == WBM_GLTF_TRIANGLES && length % 3) {
        wbm_gltf_warn(reader, json, NULL, "has %zu corners, and the last %zu make no triangle", length, length % 3);
    }
    count_work(reader, 0, count);
    primitive->indices = wbm_arena_alloc(reader->arena, count, 3 * sizeof(uint32_t));
    size_t strays = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t *corners = &primitive->indices[3 * primitive->triangle_count];
        bool in_range = true;
        for (size_t k = 0; k < 3; k++) {
            double vertex = (double)corner_in_sequence(mode, i, k);
            if (indices) wbm_gltf_read_element(indices, corner_in_sequence(mode, i, k), &vertex);
            in_range &= vertex >= 0 && vertex < (double)vertex_count;
            corners[k] = in_range ? (uint32_t)vertex : 0;
        }
        strays += !in_range;
        /* Strips are joined by triangles with a repeated corner. */
        primitive->triangle_count +=
            in_range && corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
    if (strays)
        wbm_gltf_warn(reader, json, "indices",
                      "names vertices beyond the %zu that there are, so %zu triangles are left out", vertex_count,
                      strays);
}

typedef struct primitive_reader {
    const json_t *json;
    const deformation *deformation;
    wbm_gltf_vertices vertices;
    size_t used_count;
} primitive_reader;

/* Gives `most` numbers for each used vertex, of which those that the file lacks are 1; or NULL. */
static double *read_values(wbm_gltf_reader *reader, const primitive_reader *source, const char *name, size_t least,
                           size_t most) {
    const wbm_gltf_vertices *vertices = &source->vertices;
    const wbm_gltf_accessor *found =
        wbm_gltf_read_attribute(reader, vertices->attributes, name, least, most, vertices->count);
    if (!found) return NULL;
    wbm_gltf_accessor base = *found;
    /* Whole numbers in a colour can only be meant as normalised, though some exporters do not say so. */
    base.normalized |= strcmp(name, "COLOR_0") == 0 && base.component_type != WBM_GLTF_FLOAT;
    double *values = wbm_arena_alloc(reader->arena, source->used_count, most * sizeof(double));
    for (size_t i = 0; i < source->used_count; i++) {
        values[most * i + most - 1] = 1;
        wbm_gltf_read_element(&base, vertices->used[i], &values[most * i]);
    }
    const json_t *targets = wbm_gltf_get_array(reader, source->json, "targets");
    for (size_t t = 0; t < source->deformation->target_count; t++) {
        const size_t index = source->deformation->targets[t].index;
        const json_t *target = index < json_array_size(targets) ? wbm_gltf_object_at(reader, targets, index) : NULL;
        const wbm_gltf_accessor *deltas = wbm_gltf_read_attribute(reader, target, name, least, most, vertices->count);
        for (size_t i = 0; deltas && i < source->used_count; i++) {
            double delta[4];
            wbm_gltf_read_element(deltas, vertices->used[i], delta);
            for (size_t k = 0; k < deltas->width; k++)
                values[most * i + k] += source->deformation->targets[t].weight * delta[k];
        }
    }
    return values;
}

static void read_uvs(wbm_gltf_reader *reader, const primitive_reader *source, wbm_model_primitive *primitive) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%zu", primitive->material->mapping.set);
    const double *values = read_values(reader, source, name, 2, 2);
    if (!values) {
        if (primitive->material->is_mapped)
            wbm_gltf_warn(reader, source->vertices.attributes, name, "is missing, so the pictures are projected");
        return;
    }
    primitive->uvs = WBM_ARENA_NEW(reader->arena, float, 2 * primitive->vertex_count);
    for (size_t i = 0; i < 2 * primitive->vertex_count; i++) primitive->uvs[i] = (float)values[i];
    wbm_model_map_uvs(primitive);
    for (size_t i = 0; i < 2 * primitive->vertex_count; i++) {
        if (isfinite(primitive->uvs[i])) continue;
        wbm_gltf_fail(reader, source->vertices.attributes, name, "gives %g for vertex %u", primitive->uvs[i],
                      source->vertices.used[i / 2]);
    }
}

/* Draco is used only where there is no plain copy of the data, which a file has when the extension is optional. */
static bool unpack_draco(wbm_gltf_reader *reader, const json_t *json, const json_t *attributes) {
    const json_t *draco = wbm_gltf_get_extension(reader, json, "KHR_draco_mesh_compression");
    const json_t *positions = wbm_gltf_follow(reader, WBM_GLTF_ACCESSOR, attributes, "POSITION").json;
    if (!draco || !positions || wbm_gltf_follow(reader, WBM_GLTF_BUFFER_VIEW, positions, "bufferView").json)
        return false;
    wbm_gltf_decode_draco(reader, json, draco);
    return true;
}

static void read_primitive(wbm_gltf_reader *reader, const json_t *json, const deformation *deformed,
                           wbm_model_mesh *mesh) {
    size_t mode = wbm_gltf_get_size(reader, json, "mode", WBM_GLTF_TRIANGLES);
    if (mode > WBM_GLTF_TRIANGLE_FAN) wbm_gltf_fail(reader, json, "mode", "is %zu, which is none of glTF's", mode);
    if (mode < WBM_GLTF_TRIANGLES) {
        wbm_model_warn(reader->import, "its points and lines are left out");
        return;
    }
    primitive_reader source = {json, deformed, {wbm_gltf_get_object(reader, json, "attributes")}};
    if (unpack_draco(reader, json, source.vertices.attributes)) mode = WBM_GLTF_TRIANGLES;
    const wbm_gltf_accessor *positions = wbm_gltf_read_accessor(reader, source.vertices.attributes, "POSITION", 3, 3);
    if (!positions) return;
    wbm_gltf_try(reader, wbm_model_check_size(reader->import, (double)positions->count, 0, reader->error));
    wbm_model_primitive primitive = {0};
    read_triangles(reader, json, mode, positions->count, &primitive);
    if (!primitive.triangle_count) return;

    source.vertices.count = positions->count;
    source.vertices.used = wbm_model_compact(reader->import, primitive.indices, 3 * primitive.triangle_count,
                                             positions->count, &source.used_count);
    count_work(reader, source.used_count, 0);
    primitive.vertex_count = source.used_count;
    primitive.material = wbm_gltf_read_material(reader, json);
    _Static_assert(sizeof(wbm_vec3) == 3 * sizeof(double), "a vector is three numbers in a row");
    primitive.positions = (wbm_vec3 *)read_values(reader, &source, "POSITION", 3, 3);
    primitive.normals = (wbm_vec3 *)read_values(reader, &source, "NORMAL", 3, 3);
    WBM_ASSERT(primitive.positions);
    read_uvs(reader, &source, &primitive);
    if (deformed->skin.json) wbm_gltf_apply_skin(reader, deformed->skin, &source.vertices, deformed->world, &primitive);

    const double *colors = read_values(reader, &source, "COLOR_0", 3, 4);
    if (colors) {
        wbm_gltf_try(reader, wbm_model_add_colored(reader->import, mesh, &primitive, colors, reader->error));
    } else {
        wbm_model_add_primitive(reader->import, mesh, &primitive);
    }
}

static void read_weights(wbm_gltf_reader *reader, const json_t *weights, deformation *deformed) {
    count_work(reader, 0, json_array_size(weights));
    for (size_t i = 0; i < json_array_size(weights); i++) {
        const double weight = wbm_gltf_number_at(reader, weights, i);
        if (weight == 0) continue;
        if (deformed->target_count == MAX_MORPH_TARGETS) {
            wbm_gltf_try(reader, wbm_fail(reader->error, WBM_ERROR_LIMIT, "",
                                          "\"%s\" blends more morph targets at once than the limit of %d",
                                          reader->import->path, MAX_MORPH_TARGETS));
        }
        deformed->targets[deformed->target_count].index = i;
        deformed->targets[deformed->target_count++].weight = weight;
    }
}

const wbm_model_mesh *wbm_gltf_read_mesh(wbm_gltf_reader *reader, wbm_gltf_item mesh, const json_t *node,
                                         const wbm_transform *world) {
    const json_t *own_weights = wbm_gltf_get_array(reader, node, "weights");
    const wbm_gltf_item skin = wbm_gltf_follow(reader, WBM_GLTF_SKIN, node, "skin");
    const bool is_shared = !own_weights && !skin.json;
    if (is_shared && *mesh.cache) return *mesh.cache;

    deformation deformed = {.skin = skin, .world = world};
    read_weights(reader, own_weights ? own_weights : wbm_gltf_get_array(reader, mesh.json, "weights"), &deformed);
    wbm_model_mesh *made = WBM_ARENA_NEW(reader->arena, wbm_model_mesh, 1);
    const json_t *primitives = wbm_gltf_get_array(reader, mesh.json, "primitives");
    /* A primitive or a weight that gives nothing still takes time, so each counts as a triangle. */
    count_work(reader, 0, json_array_size(primitives));
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        read_primitive(reader, wbm_gltf_object_at(reader, primitives, i), &deformed, made);
    }
    if (is_shared) *mesh.cache = made;
    return made;
}
