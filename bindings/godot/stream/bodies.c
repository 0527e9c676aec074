#include "stream/bodies.h"

#include "support/geometry.h"

enum { MODE_STATIC = 0, MODE_KINEMATIC = 1 };
enum { TRIANGLES_PER_BODY = 192, SHAPES_PER_BODY = 32 };
/* Square metres, doubled. A smaller triangle has no normal in floats, and Jolt refuses a mesh of only such. */
#define LEAST_TRIANGLE 1e-5

static handle *add_shape(body_builder *build, const char *maker, gd_value data) {
    handle *shape = group_add(build->owner, CREATE(&build->to->commands, HANDLE_SHAPE, maker));
    RECORD(&build->to->commands, shape, "shape_set_data", data);
    return shape;
}

static handle *add_body(body_builder *build) {
    handle *body = group_add(build->owner, CREATE(&build->to->commands, HANDLE_BODY, "body_create"));
    body->pose = build->pose;
    RECORD(&build->to->commands, body, "body_set_mode", MODE_STATIC);
    RECORD(&build->to->commands, body, "body_set_collision_mask", 0);
    return body;
}

static wbm_transform within_body(const body_builder *build, const wbm_transform *transform) {
    const wbm_transform back = inverted(&build->pose);
    return composed(&back, transform);
}

static void add_alone(body_builder *build, const char *maker, gd_value data, wbm_transform placed) {
    handle *shape = add_shape(build, maker, data), *body = add_body(build);
    RECORD(&build->to->commands, body, "body_add_shape", shape, placed);
}

static void flush_triangles(body_builder *build) {
    if (!build->corners.count) return;
    gd_value data = gd_empty(GD_TYPE(DICTIONARY));
    SET(&data, "faces", gd_packed(GD_TYPE(PACKED_VECTOR3_ARRAY), build->corners.items, build->corners.count / 3));
    SET(&data, "backface_collision", gd_bool(true));
    build->corners.count = 0;
    add_alone(build, "concave_polygon_shape_create", data, translation((wbm_vec3){0}));
}

/* Counter-clockwise, within the body. */
static void add_triangle(body_builder *build, wbm_vec3 a, wbm_vec3 b, wbm_vec3 c) {
    if (length_of(cross(minus(b, a), minus(c, a))) < LEAST_TRIANGLE) return;
    const double numbers[] = {a.x, a.y, a.z, c.x, c.y, c.z, b.x, b.y, b.z};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) PUSH(&build->corners, (float)numbers[i]);
    if (build->corners.count == TRIANGLES_PER_BODY * COUNT_OF(numbers)) flush_triangles(build);
}

void bodies_add_mesh(body_builder *build, const wbm_mesh_data *mesh, const wbm_transform *transform) {
    const wbm_transform own = translation(mesh->origin), local = within_body(build, transform ? transform : &own);
    const int second = is_reflected(&local) ? 2 : 1;
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (size_t i = 0; part->kind != WBM_MESH_MARKING && i < part->index_count; i += 3) {
            wbm_vec3 at[3];
            for (size_t k = 0; k < 3; k++)
                at[k] = moved(&local, from_floats(mesh->vertices[mesh->indices[part->first_index + i + k]].position));
            add_triangle(build, at[0], at[second], at[3 - second]);
        }
    }
}

/* Physics takes no scale, so that goes into the shape's size. */
static void add_collider(body_builder *build, wbm_part_shape kind, const wbm_transform *axes) {
    const wbm_vec3 half = {length_of(axes->x), length_of(axes->y), length_of(axes->z)};
    gd_value data = kind == WBM_PART_BOX ? gd_vector3(half) : gd_empty(GD_TYPE(DICTIONARY));
    if (kind != WBM_PART_BOX) {
        SET(&data, "radius", fmax(half.x, half.z));
        SET(&data, "height", 2 * half.y);
    }
    handle *shape = add_shape(build, kind == WBM_PART_BOX ? "box_shape_create" : "cylinder_shape_create", data);
    if (build->shape_count++ % SHAPES_PER_BODY == 0) build->body = add_body(build);
    RECORD(&build->to->commands, build->body, "body_add_shape", shape, rigid_part(axes));
}

void bodies_add_model(body_builder *build, wbm_model model, const wbm_transform *transform) {
    const wbm_model_data *data = wbm_model_get(build->to->registry, model);
    if (!data->collides) return;
    if (data->solid) bodies_add_mesh(build, wbm_mesh_get(build->to->registry, data->mesh), transform);
    const wbm_transform local = within_body(build, transform);
    for (size_t i = 0; i < data->collider_count; i++) {
        const wbm_transform axes = composed(&local, &data->colliders[i].transform);
        add_collider(build, data->colliders[i].shape, &axes);
    }
}

static void add_holed_tile(body_builder *build, const wbm_tile_data *tile, const wbm_transform *local) {
    for (int cell = 0; cell < WBM_TILE_CELLS * WBM_TILE_CELLS; cell++) {
        if (tile->holes[cell]) continue;
        wbm_vec3 at[4];
        for (int k = 0; k < 4; k++) {
            const int a = cell % WBM_TILE_CELLS + k % 2, b = cell / WBM_TILE_CELLS + k / 2;
            at[k] =
                moved(local, (wbm_vec3){a * tile->spacing, tile->heights[b * WBM_TILE_SIDE + a], b * tile->spacing});
        }
        add_triangle(build, at[0], at[2], at[3]);
        add_triangle(build, at[0], at[3], at[1]);
    }
}

/* Godot's height map has cells of size 1 about its middle, and splits them along the other diagonal. Turned by a
 * quarter, it has the tile's own triangles. */
static void add_height_map(body_builder *build, const wbm_tile_data *tile, const wbm_transform *local) {
    const double size = tile->spacing, middle = size * WBM_TILE_CELLS / 2, base = ((double)tile->low + tile->high) / 2;
    float *heights = new_zeroed(WBM_TILE_VERTICES, sizeof *heights);
    for (int i = 0; i < WBM_TILE_VERTICES; i++) {
        const int a = WBM_TILE_CELLS - i / WBM_TILE_SIDE, b = i % WBM_TILE_SIDE;
        heights[i] = (float)((tile->heights[b * WBM_TILE_SIDE + a] - base) / size);
    }
    gd_value data = gd_empty(GD_TYPE(DICTIONARY));
    SET(&data, "width", WBM_TILE_SIDE);
    SET(&data, "depth", WBM_TILE_SIDE);
    SET(&data, "heights", gd_packed(GD_TYPE(PACKED_FLOAT32_ARRAY), heights, WBM_TILE_VERTICES));
    /* Rays miss a map whose box has no height. */
    SET(&data, "min_height", (tile->low - base) / size - 1);
    SET(&data, "max_height", (tile->high - base) / size + 1);
    free(heights);
    const wbm_transform quarter = {{0, 0, size}, {0, size, 0}, {-size, 0, 0}, {middle, base, middle}};
    add_alone(build, "heightmap_shape_create", data, composed(local, &quarter));
}

void bodies_add_tile(body_builder *build, const wbm_tile_data *tile) {
    const wbm_transform own = translation((wbm_vec3){tile->origin.x, 0, tile->origin.z}),
                        local = within_body(build, &own);
    (tile->holes ? add_holed_tile : add_height_map)(build, tile, &local);
}

void bodies_finish(body_builder *build) {
    flush_triangles(build);
    FREE_LIST(&build->corners);
}

void bodies_make_kinematic(recorder *to, const group *owner) {
    for (size_t i = 0; i < owner->handles.count; i++) {
        if (owner->handles.items[i]->kind == HANDLE_BODY)
            RECORD(&to->commands, owner->handles.items[i], "body_set_mode", MODE_KINEMATIC);
    }
}
