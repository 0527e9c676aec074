/* Roads, junctions, structures and paint: a node for each kind of part that a piece has.
 *
 * A piece's coarser levels keep the vertices that it shares with its neighbours. Each is lifted by as much as it may
 * have sagged, since a game may show it over any level of the ground. */
#include "io/gltf/write/writer.h"

#include "base/error.h"
#include "world/lod/coarse_mesh.h"

_Static_assert(WBM_MAX_EXPORT_LEVELS <= WBM_COARSEST_MESH_LEVEL, "each level has a mesh");

typedef struct piece_writer {
    wbm_gltf_writer *gltf;
    const wbm_piece *piece;
    const char *name;
    wbm_arena arena;
    wbm_piece_list neighbours; /* Retained, and on the heap. */
} piece_writer;

static bool has_kind(const wbm_mesh_data *mesh, wbm_mesh_kind kind) {
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        if (mesh->parts[i].kind == kind && mesh->parts[i].index_count) return true;
    }
    return false;
}

/* A skirt shares every vertex along a road's edge, so structures keep only what they share with each other. */
static bool take_neighbour(void *user, const wbm_piece *piece) {
    piece_writer *work = user;
    const wbm_bound_piece *own = wbm_bound_piece_of(work->piece), *other = wbm_bound_piece_of(piece);
    if (piece->serial == work->piece->serial ||
        has_kind(other->mesh, WBM_MESH_SURFACE) != has_kind(own->mesh, WBM_MESH_SURFACE))
        return true;
    return wbm_gltf_require(work->gltf, WBM_PUSH(work->arena.allocator, &work->neighbours, other)) &&
           wbm_piece_retain(piece);
}

/* The lift is on the vertex grid, so that seams still agree to the bit. */
static wbm_gltf_level add_coarse(wbm_gltf_writer *gltf, const wbm_coarse_mesh *coarse, wbm_mesh_kind kind,
                                 wbm_gltf_label name) {
    const wbm_mesh_desc *made = &coarse->desc;
    const wbm_mesh_data mesh = {made->name,    made->origin,      made->vertices, made->vertex_count,
                                made->indices, made->index_count, made->parts,    made->part_count};
    return (wbm_gltf_level){
        wbm_gltf_add_mesh(gltf, name.text, wbm_gltf_primitives_of(gltf, &mesh, coarse->materials.items, kind)),
        .lift = wbm_snapped(wbm_scale(WBM_UP, coarse->sag)).y};
}

static wbm_status add_nodes(void *user, wbm_error *error) {
    (void)error;
    static const char *const kinds[WBM_MESH_COUNT] = {"surface", "solid", "sheet", "marking", "structure", "model"};
    piece_writer *work = user;
    wbm_gltf_writer *gltf = work->gltf;
    const wbm_bound_piece *own = wbm_bound_piece_of(work->piece);
    const size_t levels = (size_t)gltf->desc->levels;
    wbm_coarse_mesh coarse[WBM_MAX_EXPORT_LEVELS];
    for (size_t i = 0; i < levels; i++)
        coarse[i] = wbm_coarsen_meshes(&work->arena, (wbm_piece_list){&own, 1}, work->neighbours, (int)i + 1);
    for (wbm_mesh_kind kind = 0; kind < WBM_MESH_COUNT; kind++) {
        if (!has_kind(own->mesh, kind)) continue;
        wbm_gltf_node node = {WBM_GROUP_ROADS, wbm_gltf_numbered(gltf, work->name, kinds[kind]), kinds[kind],
                              wbm_gltf_pose_at(own->mesh->origin), .coarser_levels = levels};
        node.levels[0].mesh = wbm_gltf_add_mesh(gltf, node.name.text,
                                                wbm_gltf_primitives_of(gltf, own->mesh, own->piece.materials, kind));
        for (size_t level = 1; level <= levels; level++) {
            node.levels[level] = add_coarse(gltf, &coarse[level - 1], kind, wbm_gltf_label_at_level(node.name, level));
            node.levels[level].error = ldexp(WBM_GLTF_FIRST_LEVEL_ERROR, (int)level - 1);
        }
        wbm_gltf_place(gltf, &node);
    }
    if (gltf->desc->collision) wbm_gltf_add_piece_collision(gltf, work->name, own->mesh, own->piece.materials);
    return WBM_OK;
}

static wbm_status add_mesh(piece_writer *work, const wbm_snapshot *snapshot, wbm_error *error) {
    wbm_status status = WBM_OK;
    if (work->gltf->desc->levels)
        status = wbm_snapshot_visit_pieces_in(snapshot, wbm_area_of(work->piece->bounds), take_neighbour, work, error);
    if (status == WBM_OK) status = wbm_arena_run(&work->arena, add_nodes, work, error);
    wbm_arena_free(&work->arena);
    for (size_t i = 0; i < work->neighbours.count; i++) wbm_piece_release(&work->neighbours.items[i]->piece);
    WBM_ARRAY_FREE(work->gltf->allocator, &work->neighbours);
    return status;
}

wbm_status wbm_gltf_add_piece(wbm_gltf_writer *gltf, const wbm_snapshot *snapshot, const wbm_listed_piece *listed,
                              wbm_error *error) {
    const wbm_piece *piece = listed->piece;
    piece_writer work = {gltf, piece, listed->name, {gltf->allocator}};
    if (piece->mesh.id) WBM_TRY(add_mesh(&work, snapshot, error));
    for (size_t i = 0; i < piece->instance_count; i++)
        wbm_gltf_add_instance(gltf, WBM_GROUP_PROPS, &piece->instances[i]);
    for (size_t i = 0; i < piece->light_count; i++) wbm_gltf_add_light(gltf, work.name, &piece->lights[i]);
    return WBM_OK;
}
