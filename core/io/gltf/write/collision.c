/* Meshes for a physics engine: positions alone, of all that cars hit. A road's are its own triangles less the paint, so
 * wheels roll on what is drawn.
 *
 * Few engines can stretch, shear or reflect a shape. A copy that is any of those has its pose worked into a mesh. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "base/maths/vector.h"
#include "geometry/transform.h"
#include "wayberm/models.h"

/* A pose that departs from a turn and one scale by a smaller share counts as that. */
#define SIMILAR 1e-6

/* With each triangle also, or only, the other way round. */
static void add_faces(wbm_gltf_writer *gltf, wbm_gltf_primitive primitive, bool fronts, bool backs,
                      json_t *primitives) {
    const uint32_t *given = primitive.indices;
    const size_t count = primitive.index_count;
    uint32_t *indices = wbm_alloc(gltf->allocator, 2 * count, sizeof *indices);
    if (!wbm_gltf_require(gltf, indices)) return;
    primitive.indices = indices;
    primitive.index_count = 0;
    for (size_t i = 0; fronts && i < count; i++) indices[primitive.index_count++] = given[i];
    for (size_t i = count; backs && i-- > 0;) indices[primitive.index_count++] = given[i];
    wbm_gltf_add_bare_primitive(gltf, &primitive, primitives);
    wbm_free(gltf->allocator, indices);
}

static wbm_gltf_primitive primitive_of(const wbm_mesh_data *mesh, const wbm_mesh_part *part) {
    return (wbm_gltf_primitive){mesh->vertices, NULL, mesh->vertex_count, mesh->indices + part->first_index,
                                part->index_count};
}

void wbm_gltf_add_piece_collision(wbm_gltf_writer *gltf, const char *name, const wbm_mesh_data *mesh,
                                  const wbm_material *materials) {
    json_t *primitives = json_array();
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        wbm_gltf_primitive primitive = primitive_of(mesh, part);
        primitive.variant.material = materials[part->slot];
        if (part->kind != WBM_MESH_MARKING) add_faces(gltf, primitive, true, part->kind == WBM_MESH_SHEET, primitives);
    }
    const wbm_gltf_label label =
        json_array_size(primitives) ? wbm_gltf_numbered(gltf, name, "collision") : (wbm_gltf_label){""};
    wbm_gltf_place(gltf, &(wbm_gltf_node){WBM_GROUP_COLLISION,
                                          wbm_gltf_label_of_collider(gltf, label, false),
                                          "collision",
                                          wbm_gltf_pose_at(mesh->origin),
                                          {{wbm_gltf_add_mesh(gltf, label.text, primitives)}},
                                          .shape = "mesh"});
}

static bool is_similarity(const wbm_transform *t) {
    const double size = wbm_length(t->x);
    return wbm_distance(wbm_cross(t->x, t->y), wbm_scale(t->z, size)) <= SIMILAR * size * size &&
           wbm_distance(wbm_cross(t->y, t->z), wbm_scale(t->x, size)) <= SIMILAR * size * size &&
           fabs(wbm_length(t->y) - size) <= SIMILAR * size;
}

static json_int_t add_shape(wbm_gltf_writer *gltf, const char *name, wbm_gltf_primitive primitive,
                            const wbm_transform *axes) {
    wbm_vertex *vertices = wbm_alloc(gltf->allocator, primitive.vertex_count, sizeof *vertices);
    if (!wbm_gltf_require(gltf, vertices)) return -1;
    for (size_t i = 0; i < primitive.vertex_count; i++)
        wbm_to_floats(wbm_transform_direction(axes, wbm_from_floats(primitive.vertices[i].position)),
                      vertices[i].position);
    primitive.vertices = vertices;
    const bool is_reflected = wbm_transform_reflects(axes);
    json_t *primitives = json_array();
    add_faces(gltf, primitive, !is_reflected, is_reflected, primitives);
    wbm_free(gltf->allocator, vertices);
    return wbm_gltf_add_mesh(gltf, name, primitives);
}

/* One for each collider, and then one of the model's own triangles if it is solid. */
static void write_shapes(wbm_gltf_writer *gltf, wbm_model model, const wbm_transform *axes, uint64_t key) {
    wbm_registry *registry = wbm_context_registry(gltf->context);
    wbm_mesh made;
    if (wbm_model_make_collision_mesh(registry, model, &made, &gltf->failure) != WBM_OK) return;
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, made);
    const wbm_gltf_label name =
        wbm_gltf_label_with(gltf, wbm_gltf_model_label(gltf, wbm_model_get(registry, model)->name), "collision");
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_MESHES, key + i);
        if (shared) shared->index = add_shape(gltf, name.text, primitive_of(mesh, &mesh->parts[i]), axes);
    }
    wbm_resource_release(registry, made.id);
}

void wbm_gltf_add_model_collision(wbm_gltf_writer *gltf, const wbm_instance *instance) {
    const wbm_model_data *model = wbm_model_get(gltf->registry, instance->model);
    const wbm_transform unturned = wbm_gltf_pose_at(instance->transform.position);
    const bool is_shared = is_similarity(&instance->transform);
    const wbm_transform *axes = is_shared ? &unturned : &instance->transform;
    const uint64_t key =
        wbm_hash_vec3(wbm_hash_vec3(wbm_hash_vec3(wbm_hash_text(model->hash, model->name), axes->x), axes->y), axes->z);
    for (size_t i = 0; i < model->collider_count + model->solid; i++) {
        const wbm_gltf_shared *shared = wbm_gltf_share(gltf, WBM_GLTF_MESHES, key + i);
        if (!shared) return;
        if (!i && shared->index < 0) write_shapes(gltf, instance->model, axes, key);
        const bool is_convex = i < model->collider_count;
        const wbm_gltf_label name = wbm_gltf_numbered(gltf, model->name, "collision");
        wbm_gltf_place(gltf, &(wbm_gltf_node){WBM_GROUP_COLLISION,
                                              wbm_gltf_label_of_collider(gltf, name, is_convex),
                                              "collision",
                                              is_shared ? instance->transform : unturned,
                                              {{shared->index}},
                                              .shape = is_convex ? "convex" : "mesh"});
    }
}
