#include "registry/parts.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/maths/vector.h"

/* Round parts get more sides as they grow: a lamp post needs few, a silo many. */
#define THIN_RADIUS 0.25
#define WIDE_RADIUS 3.0

typedef struct builder {
    wbm_part_mesh *mesh;
    wbm_transform pose;
} builder;

static wbm_status check_triangles(const wbm_part_desc *part, wbm_error *error) {
    WBM_TRY(wbm_check_list(part->vertices, part->vertex_count, WBM_MAX_MESH_VERTICES, "vertices", error));
    WBM_TRY(wbm_check_list(part->triangles, part->triangle_count, WBM_MAX_MESH_VERTICES / 3, "triangles", error));
    if (!part->triangle_count) return wbm_fail(error, WBM_ERROR_INVALID, "triangles", "needs at least one triangle");
    for (size_t i = 0; i < part->vertex_count; i++) {
        WBM_TRY(wbm_within(wbm_check_vec3(part->vertices[i], WBM_MAX_PART_SIZE, "", error), error, "vertices", i));
        if (part->normals) WBM_TRY(wbm_within(wbm_check_vec3(part->normals[i], 1e30, "", error), error, "normals", i));
        if (!part->uvs) continue;
        WBM_TRY(wbm_within(wbm_check_finite(part->uvs[2 * i] + part->uvs[2 * i + 1], "", error), error, "uvs", i));
    }
    for (size_t i = 0; i < part->triangle_count * 3; i++) {
        if (part->triangles[i] < part->vertex_count) continue;
        return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "names vertex %llu, but there are only %zu",
                                   part->triangles[i] + 1ull, part->vertex_count),
                          error, "triangles", i / 3);
    }
    return WBM_OK;
}

wbm_status wbm_part_check(const wbm_part_desc *part, wbm_error *error) {
    WBM_TRY(wbm_check_vec3(part->at, WBM_MAX_PART_SIZE, "at", error));
    WBM_TRY(wbm_check_vec3(part->rotation, WBM_MAX_COORDINATE, "rotation", error));
    const char *round_key = part->shape == WBM_PART_CONE ? "cone" : "cylinder";
    switch (part->shape) {
    case WBM_PART_BOX:
        WBM_TRY(wbm_within(wbm_check_positive(part->box.x, WBM_MAX_PART_SIZE, "", error), error, "box", 0));
        WBM_TRY(wbm_within(wbm_check_positive(part->box.y, WBM_MAX_PART_SIZE, "", error), error, "box", 1));
        return wbm_within(wbm_check_positive(part->box.z, WBM_MAX_PART_SIZE, "", error), error, "box", 2);
    case WBM_PART_CYLINDER:
    case WBM_PART_CONE:
        WBM_TRY(wbm_within(wbm_check_positive(part->radius, WBM_MAX_PART_SIZE, "", error), error, round_key, 0));
        return wbm_within(wbm_check_positive(part->height, WBM_MAX_PART_SIZE, "", error), error, round_key, 1);
    case WBM_PART_SPHERE: return wbm_check_positive(part->radius, WBM_MAX_PART_SIZE, "sphere", error);
    case WBM_PART_TRIANGLES: return check_triangles(part, error);
    case WBM_PART_PRISM: break;
    }
    return wbm_fail(error, WBM_ERROR_INVALID, "shape", "%d is no shape", (int)part->shape);
}

/* Level, and to the right for whoever faces the surface: so a texture reads the right way round on a wall. */
static wbm_vec3 level_tangent(wbm_vec3 normal) { return wbm_unit_or(wbm_cross(WBM_UP, normal), (wbm_vec3){1, 0, 0}); }

static uint32_t add_vertex(builder *build, wbm_vec3 position, wbm_vec3 normal, double u, double v) {
    wbm_vertex vertex = {.tangent[3] = 1, .uv = {(float)u, (float)v}};
    wbm_to_floats(wbm_transform_point(&build->pose, position), vertex.position);
    wbm_to_floats(wbm_transform_direction(&build->pose, normal), vertex.normal);
    wbm_to_floats(wbm_transform_direction(&build->pose, level_tangent(normal)), vertex.tangent);
    WBM_APPEND(build->mesh->arena, &build->mesh->vertices, vertex);
    return (uint32_t)build->mesh->vertices.count - 1;
}

static uint32_t add_projected_vertex(builder *build, wbm_vec3 position, wbm_vec3 normal) {
    const wbm_vec3 tangent = level_tangent(normal);
    return add_vertex(build, position, normal, wbm_dot(position, tangent),
                      wbm_dot(position, wbm_cross(tangent, normal)));
}

static wbm_vec3 face_of(const wbm_vertex *vertices, uint32_t a, uint32_t b, uint32_t c) {
    const wbm_vec3 origin = wbm_from_floats(vertices[a].position);
    return wbm_cross(wbm_sub(wbm_from_floats(vertices[b].position), origin),
                     wbm_sub(wbm_from_floats(vertices[c].position), origin));
}

static void add_triangle(builder *build, uint32_t a, uint32_t b, uint32_t c) {
    if (wbm_vec3_equal(face_of(build->mesh->vertices.items, a, b, c), (wbm_vec3){0})) return;
    const uint32_t corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) WBM_APPEND(build->mesh->arena, &build->mesh->indices, corners[i]);
}

static void add_box(builder *build, wbm_vec3 size) {
    static const wbm_vec3 normals[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t face = 0; face < WBM_COUNT_OF(normals); face++) {
        const wbm_vec3 normal = normals[face], across = level_tangent(normal), up = wbm_cross(normal, across);
        uint32_t corners[4];
        for (int i = 0; i < 4; i++) {
            const wbm_vec3 unit = wbm_along(wbm_along(normal, across, i == 1 || i == 2 ? 1 : -1), up, i < 2 ? -1 : 1);
            const wbm_vec3 corner = {unit.x * size.x / 2, (unit.y + 1) * size.y / 2, unit.z * size.z / 2};
            corners[i] = add_projected_vertex(build, corner, normal);
        }
        add_triangle(build, corners[0], corners[1], corners[2]);
        add_triangle(build, corners[0], corners[2], corners[3]);
    }
}

/* A point of the outline of a surface of revolution about Y, with its normal. */
typedef struct lathe_point {
    double radius, y, outward, upward;
} lathe_point;

static uint32_t sides_for(double radius) { return radius <= THIN_RADIUS ? 8 : radius <= WIDE_RADIUS ? 16 : 32; }

/* Revolves an outline that runs from bottom to top. */
static void add_lathed(builder *build, const lathe_point *outline, uint32_t count, double radius) {
    const uint32_t sides = sides_for(radius), first = (uint32_t)build->mesh->vertices.count;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t side = 0; side <= sides; side++) {
            const wbm_sincos turn = wbm_sincos_of_degrees(360.0 * side / sides);
            const wbm_vec3 out = {turn.cos, 0, -turn.sin};
            const wbm_vec3 position = wbm_along((wbm_vec3){0, outline[i].y, 0}, out, outline[i].radius);
            const wbm_vec3 normal =
                wbm_unit_or(wbm_along(wbm_scale(out, outline[i].outward), WBM_UP, outline[i].upward), out);
            if (outline[i].outward == 0 && count == 2) {
                add_projected_vertex(build, position, normal);
            } else {
                add_vertex(build, position, normal, 2 * WBM_PI * radius * side / sides, -position.y);
            }
            if (i == 0 || side == 0) continue;
            const uint32_t above = first + i * (sides + 1) + side, below = above - sides - 1;
            add_triangle(build, below - 1, below, above);
            add_triangle(build, below - 1, above, above - 1);
        }
    }
}

static void add_column(builder *build, double radius, double top_radius, double height) {
    const double lean = radius - top_radius;
    add_lathed(build, (lathe_point[]){{0, 0, 0, -1}, {radius, 0, 0, -1}}, 2, radius);
    add_lathed(build, (lathe_point[]){{radius, 0, height, lean}, {top_radius, height, height, lean}}, 2, radius);
    if (top_radius > 0) add_lathed(build, (lathe_point[]){{top_radius, height, 0, 1}, {0, height, 0, 1}}, 2, radius);
}

static void add_sphere(builder *build, double radius) {
    lathe_point outline[17];
    const uint32_t bands = sides_for(radius) / 2;
    WBM_ASSERT(bands < WBM_COUNT_OF(outline));
    for (uint32_t i = 0; i <= bands; i++) {
        const wbm_sincos turn = wbm_sincos_of_degrees(180.0 * i / bands);
        outline[i] = (lathe_point){radius * turn.sin, radius * (1 - turn.cos), turn.sin, -turn.cos};
    }
    add_lathed(build, outline, bands + 1, radius);
}

static uint32_t add_given_vertex(builder *build, const wbm_part_desc *part, uint32_t index, wbm_vec3 normal) {
    if (!part->uvs) return add_projected_vertex(build, part->vertices[index], normal);
    return add_vertex(build, part->vertices[index], normal, part->uvs[2 * (size_t)index],
                      part->uvs[2 * (size_t)index + 1]);
}

/* Points the corners' tangents the way that the given texture coordinates run. */
static void follow_uvs(wbm_vertex *vertices, const uint32_t corners[3]) {
    const wbm_vertex *a = &vertices[corners[0]], *b = &vertices[corners[1]], *c = &vertices[corners[2]];
    const wbm_vec3 ab = wbm_sub(wbm_from_floats(b->position), wbm_from_floats(a->position));
    const wbm_vec3 ac = wbm_sub(wbm_from_floats(c->position), wbm_from_floats(a->position));
    const double bu = b->uv[0] - a->uv[0], bv = b->uv[1] - a->uv[1], cu = c->uv[0] - a->uv[0], cv = c->uv[1] - a->uv[1];
    const double area = bu * cv - cu * bv;
    if (area == 0) return;
    const wbm_vec3 along = wbm_scale(wbm_along(wbm_scale(ab, cv), ac, -bv), copysign(1, area));
    for (int i = 0; i < 3; i++) {
        wbm_vertex *vertex = &vertices[corners[i]];
        const wbm_vec3 normal = wbm_from_floats(vertex->normal);
        const wbm_vec3 flat = wbm_along(along, normal, -wbm_dot(along, normal));
        if (wbm_length(flat) <= 1e-3 * wbm_length(along)) continue;
        wbm_to_floats(wbm_unit_or(flat, wbm_from_floats(vertex->tangent)), vertex->tangent);
        vertex->tangent[3] = area < 0 ? 1.0f : -1.0f; /* A texture's v runs down, and its bitangent up. */
    }
}

static void add_given(builder *build, const wbm_part_desc *part) {
    const uint32_t first = (uint32_t)build->mesh->vertices.count;
    for (uint32_t i = 0; part->normals && i < part->vertex_count; i++) {
        add_given_vertex(build, part, i, wbm_unit_or(part->normals[i], WBM_UP));
    }
    for (size_t i = 0; i < part->triangle_count; i++) {
        const uint32_t *given = &part->triangles[3 * i];
        const wbm_vec3 a = part->vertices[given[0]], b = part->vertices[given[1]], c = part->vertices[given[2]];
        const wbm_vec3 flat = wbm_unit_or(wbm_cross(wbm_sub(b, a), wbm_sub(c, a)), WBM_UP);
        uint32_t corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = part->normals ? first + given[k] : add_given_vertex(build, part, given[k], flat);
        if (part->uvs) follow_uvs(build->mesh->vertices.items, corners);
        add_triangle(build, corners[0], corners[1], corners[2]);
    }
}

void wbm_part_add(wbm_part_mesh *mesh, const wbm_part_desc *part) {
    builder build = {mesh, wbm_transform_make(part->at, part->rotation, (wbm_vec3){1, 1, 1})};
    switch (part->shape) {
    case WBM_PART_BOX: add_box(&build, part->box); break;
    case WBM_PART_CYLINDER: add_column(&build, part->radius, part->radius, part->height); break;
    case WBM_PART_CONE: add_column(&build, part->radius, 0, part->height); break;
    case WBM_PART_SPHERE: add_sphere(&build, part->radius); break;
    default: add_given(&build, part);
    }
}
