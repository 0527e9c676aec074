/* Joins the decals on a piece of ground into one mesh. They go in by layer, then by material and place: an order in
 * which to draw them, and one in which the order of adding shows only through the layers. */
#include "world/decor/batch.h"

#include "base/error.h"
#include "base/hash.h"
#include "world/decor/decals.h"

#include <string.h>

/* Metres between two layers: four steps of the vertex grid. Past so many, only the order of drawing tells them apart.
 */
#define LAYER_HEIGHT (4 / WBM_GRID_STEPS_PER_METRE)
enum { RAISED_LAYERS = 8 };
/* Room for this many from the start spares most batches a copy. */
#define USUAL_VERTICES ((size_t)96)

typedef struct sorted_decal {
    const wbm_decal *decal;
    uint64_t material_hash;
    const wbm_vertex *vertices;
} sorted_decal;

typedef struct batch_job {
    wbm_layout_list layouts;
    const wbm_bound_piece *ground;

    wbm_arena arena;
    WBM_ARRAY(const wbm_decor_layout *) paints;
    WBM_ARRAY(wbm_mesh_part) parts;
    WBM_ARRAY(wbm_material) materials;
    wbm_paint_batch *made;
} batch_job;

static int compare_paints(const void *a, const void *b) {
    const wbm_decor_layout *first = *(const void *const *)a, *second = *(const void *const *)b;
    if (first->spec->id != second->spec->id) return WBM_COMPARE(first->spec->id, second->spec->id);
    const wbm_vec3 p = first->position, q = second->position;
    return p.x != q.x   ? WBM_COMPARE(p.x, q.x)
           : p.z != q.z ? WBM_COMPARE(p.z, q.z)
                        : WBM_COMPARE(first->facing.x, second->facing.x);
}

static int compare_decals(const void *first, const void *second) {
    const sorted_decal *a = first, *b = second;
    if (a->decal->layer != b->decal->layer) return WBM_COMPARE(a->decal->layer, b->decal->layer);
    if (a->material_hash != b->material_hash) return WBM_COMPARE(a->material_hash, b->material_hash);
    /* Two of one layer do not overlap, so they differ within their first triangles. */
    for (size_t i = 0; i < 3 * (size_t)wbm_min(a->decal->vertex_count, b->decal->vertex_count); i++) {
        const float p = a->vertices[i / 3].position[i % 3], q = b->vertices[i / 3].position[i % 3];
        if (p != q) return WBM_COMPARE(p, q);
    }
    return WBM_COMPARE(a->decal->paint->spec->id, b->decal->paint->spec->id);
}

static const sorted_decal *sort_decals(batch_job *job, const wbm_decals *decals) {
    sorted_decal *sorted = wbm_arena_alloc(&job->arena, decals->list.count, sizeof *sorted);
    for (size_t i = 0; i < decals->list.count; i++) {
        const wbm_decal *decal = &decals->list.items[i];
        const wbm_material material = decal->paint->spec->material;
        sorted[i] = (sorted_decal){decal, wbm_material_get(job->ground->context->registry, material)->hash,
                                   decals->vertices.items + decal->first_vertex};
    }
    wbm_sort(sorted, decals->list.count, sizeof *sorted, compare_decals);
    return sorted;
}

static void add_to_parts(batch_job *job, const wbm_decal *decal, uint32_t first_index) {
    const wbm_material material = decal->paint->spec->material;
    uint32_t slot = 0;
    while (slot < job->materials.count && job->materials.items[slot].id != material.id) slot++;
    if (slot == job->materials.count) WBM_APPEND(&job->arena, &job->materials, material);
    const size_t last = job->parts.count - 1;
    if (!job->parts.count || job->parts.items[last].slot != slot || job->parts.items[last].layer != decal->layer)
        WBM_APPEND(&job->arena, &job->parts,
                   (wbm_mesh_part){first_index, 0, slot, slot, WBM_MESH_MARKING, decal->layer});
    job->parts.items[job->parts.count - 1].index_count += decal->index_count;
}

static wbm_mesh_desc join_decals(batch_job *job, const wbm_decals *decals) {
    const sorted_decal *sorted = sort_decals(job, decals);
    wbm_vertex *vertices = wbm_arena_alloc(&job->arena, decals->vertices.count, sizeof *vertices);
    uint32_t *indices = wbm_arena_alloc(&job->arena, decals->indices.count, sizeof *indices);
    uint32_t vertex_count = 0, index_count = 0;
    for (size_t k = 0; k < decals->list.count; k++) {
        const wbm_decal *decal = sorted[k].decal;
        add_to_parts(job, decal, index_count);
        const uint32_t *own = decals->indices.items + decal->first_index;
        for (const uint32_t *const end = own + decal->index_count; own < end; own += 3, index_count += 3)
            memcpy(indices + index_count,
                   (uint32_t[]){vertex_count + own[0], vertex_count + own[1], vertex_count + own[2]},
                   3 * sizeof *indices);
        memcpy(vertices + vertex_count, sorted[k].vertices, decal->vertex_count * sizeof *vertices);
        const float raise = (float)(LAYER_HEIGHT * wbm_min(decal->layer - 1, RAISED_LAYERS));
        for (size_t i = 0; raise > 0 && i < decal->vertex_count; i++) vertices[vertex_count + i].position[1] += raise;
        vertex_count += decal->vertex_count;
    }
    return (wbm_mesh_desc){"paint", decals->origin, vertices,         vertex_count,
                           indices, index_count,    job->parts.items, job->parts.count};
}

static wbm_status make_piece(const batch_job *job, const wbm_mesh_desc *mesh, wbm_bound_piece **piece,
                             wbm_error *error) {
    wbm_context *context = job->ground->context;
    wbm_piece desc = {.name = job->ground->piece.name,
                      .road = job->ground->piece.road,
                      .junction = job->ground->piece.junction,
                      .materials = job->materials.items,
                      .material_count = job->materials.count};
    WBM_TRY(wbm_mesh_create(context->registry, mesh, &desc.mesh, error));
    desc.serial =
        wbm_hash_u64(job->ground->binding.identity, wbm_mesh_hash(wbm_mesh_get(context->registry, desc.mesh)));
    for (size_t i = 0; i < mesh->part_count; i++)
        desc.serial = wbm_hash_u64(desc.serial, (uint64_t)mesh->parts[i].layer << 32 | mesh->parts[i].slot);
    const wbm_status status = wbm_piece_create(context, &desc, piece, error);
    wbm_resource_release(context->registry, desc.mesh.id);
    return status;
}

static void destroy_batch(void *object) {
    wbm_paint_batch *batch = object;
    const wbm_allocator *allocator = batch->piece->context->allocator;
    wbm_drop(batch->piece);
    wbm_free(allocator, batch);
}

static wbm_status run_job(void *user, wbm_error *error) {
    batch_job *job = user;
    for (size_t i = 0; i < job->layouts.count; i++) {
        const wbm_decor_layout *layout = job->layouts.items[i];
        if (layout->rib_count && wbm_areas_touch(layout->located.area, wbm_area_of(job->ground->mesh->bounds)))
            WBM_APPEND(&job->arena, &job->paints, layout);
    }
    if (!job->paints.count) return WBM_OK;
    wbm_sort((void *)job->paints.items, job->paints.count, sizeof *job->paints.items, compare_paints);
    wbm_decals decals = wbm_decals_make(&job->arena, job->ground);
    WBM_ARENA_RESERVE(&job->arena, &decals.vertices, USUAL_VERTICES * job->paints.count);
    WBM_ARENA_RESERVE(&job->arena, &decals.indices, 2 * USUAL_VERTICES * job->paints.count);
    for (size_t i = 0; i < job->paints.count; i++) wbm_decals_add(&decals, job->paints.items[i]);
    if (!decals.list.count) return WBM_OK;
    wbm_decals_stack(&decals);
    const wbm_mesh_desc mesh = join_decals(job, &decals);

    wbm_bound_piece *piece = NULL;
    WBM_TRY(make_piece(job, &mesh, &piece, error));
    wbm_paint_batch *made = wbm_alloc(job->arena.allocator, 1, sizeof *made + decals.list.count * sizeof *made->shares);
    if (!made) {
        wbm_drop(piece);
        return wbm_fail_memory(error);
    }
    wbm_counted_init(&made->counted, destroy_batch);
    made->piece = piece;
    made->count = decals.list.count;
    for (size_t i = 0; i < made->count; i++)
        made->shares[i] = (wbm_paint_share){decals.list.items[i].paint->spec->id, decals.list.items[i].area};
    job->made = made;
    return WBM_OK;
}

wbm_status wbm_paint_batch_create(wbm_layout_list layouts, const wbm_bound_piece *ground, const wbm_paint_batch **batch,
                                  wbm_error *error) {
    batch_job job = {layouts, ground, {.allocator = ground->context->allocator}};
    const wbm_status status = wbm_arena_run(&job.arena, run_job, &job, error);
    wbm_arena_free(&job.arena);
    *batch = job.made;
    return status;
}
