/* A bounding volume hierarchy that needs no sorting: a box round each pair of triangles, and round each run of a few
 * pairs, as they lie in the mesh. A sweep emits neighbours in a row, so the boxes are tight. Decor asks a piece only a
 * few questions, and for so few the grid of a probe's index costs several times as much to build as it saves. */
#include "world/decor/triangle_runs.h"

#include "base/maths/short_vectors.h"
#include "world/chunks/walks.h"
#include "world/query/hit.h"

enum { LEAF_INDICES = 6, RUN_LEAVES = 6, RUN_INDICES = RUN_LEAVES * LEAF_INDICES };

/* From the mesh's origin: the least x and z, and the greatest negated. So two boxes join by one minimum. */
typedef wbm_float4 box;

typedef struct run {
    box bounds;
    uint32_t first_index, index_count, slot;
} run;

struct wbm_triangle_runs {
    wbm_counted counted;
    const wbm_allocator *allocator;
    const wbm_mesh_data *mesh;
    box (*leaves)[RUN_LEAVES]; /* By run. */
    size_t count;
    run runs[];
};

static void destroy_runs(void *index) { wbm_free(((wbm_triangle_runs *)index)->allocator, index); }

/* `area` has its greatest x and z first, and then its least negated. */
static inline bool touches(box own, wbm_float4 area) { return !wbm_mask_bits(own > area); }

static void measure(const wbm_mesh_data *mesh, run *own, box leaves[RUN_LEAVES]) {
    const box none = {INFINITY, INFINITY, INFINITY, INFINITY};
    const uint32_t *index = mesh->indices + own->first_index, *end = index + own->index_count;
    box bounds = none;
    for (size_t k = 0; k < RUN_LEAVES; k++) {
        wbm_float4 low = none, high = -none;
        for (int half = 0; half < 2 && index < end; half++) {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++) {
                const wbm_float4 position = wbm_float4_load(&mesh->vertices[*index++]);
                low = wbm_float4_min(low, position);
                high = wbm_float4_max(high, position);
            }
        }
        leaves[k] = (box){low[0], low[2], -high[0], -high[2]};
        bounds = wbm_float4_min(bounds, leaves[k]);
    }
    own->bounds = bounds;
}

const wbm_triangle_runs *wbm_triangle_runs_of(const wbm_bound_piece *piece) {
    _Atomic(void *) *slot = &((wbm_bound_piece *)piece)->paint_index;
    wbm_triangle_runs *index = atomic_load_explicit(slot, memory_order_acquire);
    if (index) return index;
    const wbm_mesh_data *mesh = piece->mesh;
    const wbm_mesh_part *const end = mesh->parts + mesh->part_count;
    size_t count = 0;
    for (const wbm_mesh_part *part = mesh->parts; part < end; part++)
        count += part->kind == WBM_MESH_SURFACE ? (part->index_count + RUN_INDICES - 1) / RUN_INDICES : 0;
    index = wbm_alloc(piece->context->allocator, 1, sizeof *index + count * (sizeof(run) + sizeof *index->leaves));
    if (!index) return NULL;
    *index = (wbm_triangle_runs){
        .allocator = piece->context->allocator, .mesh = mesh, .leaves = (box(*)[RUN_LEAVES])(index->runs + count)};
    wbm_counted_init(&index->counted, destroy_runs);
    for (const wbm_mesh_part *part = mesh->parts; part < end; part++) {
        for (uint32_t i = 0; part->kind == WBM_MESH_SURFACE && i < part->index_count; i += RUN_INDICES) {
            const uint32_t size = part->index_count - i < RUN_INDICES ? part->index_count - i : RUN_INDICES;
            index->runs[index->count] = (run){.first_index = part->first_index + i, size, part->slot};
            measure(mesh, &index->runs[index->count], index->leaves[index->count]);
            index->count++;
        }
    }
    return wbm_publish(slot, index);
}

void wbm_triangle_runs_visit(const wbm_triangle_runs *index, wbm_area area,
                             void (*visit)(void *user, const uint32_t *indices, uint32_t slot), void *user) {
    const wbm_vec3 origin = index->mesh->origin;
    /* Rounding is monotonic and the vertices are floats, so it takes none of them out of the area. */
    const wbm_float4 wanted = {(float)(area.x1 - origin.x), (float)(area.z1 - origin.z), (float)(origin.x - area.x0),
                               (float)(origin.z - area.z0)};
    for (const run *own = index->runs, *end = own + index->count; own < end; own++) {
        if (!touches(own->bounds, wanted)) continue;
        const box *leaves = index->leaves[own - index->runs];
        for (uint32_t k = 0; k < RUN_LEAVES; k++) {
            if (!touches(leaves[k], wanted)) continue;
            for (uint32_t i = k * LEAF_INDICES; i < (k + 1) * LEAF_INDICES && i < own->index_count; i += 3)
                visit(user, index->mesh->indices + own->first_index + i, own->slot);
        }
    }
}

typedef struct probe_query {
    wbm_xz place;
    double ceiling, height;
    const wbm_bound_piece *piece, *found;
    wbm_mesh_point point;
    const wbm_snapshot *snapshot;
    wbm_hit *hit;
} probe_query;

static void probe_triangle(void *user, const uint32_t *indices, uint32_t slot) {
    probe_query *probe = user;
    const wbm_bound_piece *piece = probe->piece;
    const wbm_vec3 shift = wbm_sub(piece->mesh->origin, wbm_xz_at(probe->place, 0));
    wbm_vec3 corners[3], normals[3];
    wbm_vertex_place places[3];
    double weights[3];
    for (int i = 0; i < 3; i++)
        corners[i] = wbm_add(shift, wbm_from_floats(piece->mesh->vertices[indices[i]].position));
    wbm_triangle_areas(corners, weights);
    const double whole = weights[0] + weights[1] + weights[2];
    if (whole <= 0 || wbm_min(wbm_min(weights[0], weights[1]), weights[2]) < 0) return;
    for (int i = 0; i < 3; i++) {
        weights[i] /= whole;
        normals[i] = wbm_from_floats(piece->mesh->vertices[indices[i]].normal);
        places[i] = piece->patch->places[indices[i]];
    }
    const double height = wbm_weighted(corners, weights).y;
    if (height > probe->ceiling || height < probe->height) return;
    if (height == probe->height && !wbm_piece_precedes(piece, probe->found)) return;
    probe->height = height;
    probe->found = piece;
    probe->point = wbm_mesh_point_between(slot, normals, places, weights);
}

static wbm_status probe_piece(void *user, const wbm_bound_piece *piece, wbm_error *error) {
    probe_query *probe = user;
    probe->piece = piece;
    if (!piece->patch) return WBM_OK;
    const wbm_triangle_runs *index = wbm_triangle_runs_of(piece);
    if (!index) return wbm_fail_memory(error);
    wbm_triangle_runs_visit(index, wbm_area_around(probe->place, 0), probe_triangle, probe);
    return WBM_OK;
}

static wbm_status probe_chunk(void *user, const wbm_chunk *chunk, wbm_error *error) {
    probe_query *probe = user;
    WBM_TRY(wbm_visit_chunk_pieces(chunk, wbm_area_around(probe->place, 0), probe_piece, probe, error));
    if (probe->found)
        wbm_hit_piece(probe->hit, probe->snapshot, probe->found, &probe->point, wbm_xz_at(probe->place, probe->height));
    return WBM_OK;
}

bool wbm_triangle_runs_probe(const wbm_snapshot *snapshot, wbm_xz place, double ceiling, wbm_hit *hit) {
    hit->found = false;
    probe_query probe = {place, ceiling, -INFINITY, .snapshot = snapshot, .hit = hit};
    return wbm_visit_chunks_in(snapshot, WBM_ROAD_LAYER, wbm_area_around(place, 0), probe_chunk, &probe, NULL) ==
           WBM_OK;
}
