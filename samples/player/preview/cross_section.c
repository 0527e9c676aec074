/* Slices a road's triangles with an upright plane, which gives the edges of its cross-section.
 *
 * Each triangle that crosses the plane leaves one edge, and its winding says whether that faces up. Closed shapes are
 * filled by slab decomposition: between two neighbouring ends of edges no edge begins or ends, so the inside is a stack
 * of trapezoids. Models are projected onto the plane and drawn back to front (the painter's algorithm). */
#include "preview/cross_section.h"

#include "space.h"
#include "wayberm/query.h"

/* Metres along the road: past the caps, within the shortest dash, and off the grid that vertices lie on. */
#define SLICE_AT 0.0051
#define LANE_STEP 0.01
enum { MAX_MODEL_TRIANGLES = 20000, TEXTURE_SAMPLES = 256 };

typedef struct slicer {
    const wbm_registry *registry;
    wbm_road road;
    wbm_vec3 start;
    double depth;
    cross_section *slice;
    LIST(wbm_instance) models;
} slicer;

/* With the mean of its texture, if it has one. */
static wbm_color color_of(const wbm_registry *registry, wbm_material material) {
    const wbm_material_data *data = wbm_material_get(registry, material);
    const wbm_texture_data *texture = wbm_texture_get(registry, data->texture);
    if (!texture) return data->color;
    float sums[3] = {0};
    for (size_t i = 0; i < TEXTURE_SAMPLES; i++) {
        const size_t x = i * 97 % TEXTURE_SAMPLES * texture->width / TEXTURE_SAMPLES;
        const size_t y = i * texture->height / TEXTURE_SAMPLES;
        for (size_t k = 0; k < 3; k++) sums[k] += (float)texture->pixels[4 * (y * texture->width + x) + k];
    }
    const float whole = TEXTURE_SAMPLES * UINT8_MAX;
    return (wbm_color){data->color.r * sums[0] / whole, data->color.g * sums[1] / whole,
                       data->color.b * sums[2] / whole};
}

/* From the road's start. */
static wbm_vec3 corner_of(const slicer *work, const wbm_mesh_data *mesh, size_t index, const wbm_transform *pose) {
    const float *offset = mesh->vertices[mesh->indices[index]].position;
    const wbm_vec3 own = moved(mesh->origin, (wbm_vec3){offset[0], offset[1], offset[2]}, 1);
    if (!pose) return way_to(work->start, own);
    return way_to(work->start, moved(moved(moved(pose->position, pose->x, own.x), pose->y, own.y), pose->z, own.z));
}

static void slice_triangle(slicer *work, const wbm_vec3 corners[3], section_edge edge) {
    /* Going round a triangle that faces up, the plane is crossed northwards on the right and southwards on the left. */
    wbm_uh ends[2];
    int crossings = 0;
    for (int i = 0; i < 3; i++) {
        const wbm_vec3 from = corners[i], to = corners[(i + 1) % 3];
        const bool northwards = to.z < -SLICE_AT;
        if ((from.z < -SLICE_AT) == northwards) continue;
        const wbm_vec3 at = moved(from, way_to(from, to), (-SLICE_AT - from.z) / (to.z - from.z));
        ends[northwards] = (wbm_uh){at.x, at.y};
        crossings++;
    }
    if (crossings < 2) return;
    edge.faces_up = ends[0].u <= ends[1].u;
    edge.a = ends[!edge.faces_up];
    edge.b = ends[edge.faces_up];
    cross_section *slice = work->slice;
    APPEND(&slice->edges, edge);
    slice->low = (wbm_uh){fmin(slice->low.u, edge.a.u), fmin(slice->low.h, fmin(edge.a.h, edge.b.h))};
    slice->high = (wbm_uh){fmax(slice->high.u, edge.b.u), fmax(slice->high.h, fmax(edge.a.h, edge.b.h))};
}

static bool slice_piece(void *user, const wbm_piece *piece) {
    slicer *work = user;
    if (piece->road.id != work->road.id) return true;
    const wbm_mesh_data *mesh = wbm_mesh_get(work->registry, piece->mesh);
    for (size_t k = 0; mesh && k < mesh->part_count; k++) {
        const wbm_mesh_part *part = &mesh->parts[k];
        if (part->kind == WBM_MESH_STRUCTURE) continue;
        const section_edge edge = {.kind = part->kind, .color = color_of(work->registry, piece->materials[part->slot])};
        for (size_t i = part->first_index; i < part->first_index + part->index_count; i += 3) {
            const wbm_vec3 corners[] = {corner_of(work, mesh, i, NULL), corner_of(work, mesh, i + 1, NULL),
                                        corner_of(work, mesh, i + 2, NULL)};
            slice_triangle(work, corners, edge);
        }
    }
    for (size_t i = 0; i < piece->instance_count; i++) {
        const wbm_instance *copy = &piece->instances[i];
        if (work->start.z - copy->transform.position.z <= work->depth) APPEND(&work->models, *copy);
    }
    return true;
}

static int compare_numbers(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static wbm_uh edge_at(const section_edge *edge, double u) {
    return (wbm_uh){u, edge->a.h + (edge->b.h - edge->a.h) * (u - edge->a.u) / (edge->b.u - edge->a.u)};
}

/* Fills from each top down to the nearest underside, in a slab that no edge ends within. */
static void fill_slab(cross_section *slice, double left, double right) {
    const double middle = (left + right) / 2;
    LIST(const section_edge *) crossing = {0};
    for (size_t i = 0; i < slice->edges.count; i++) {
        const section_edge *edge = &slice->edges.items[i];
        if (edge->kind == WBM_MESH_SOLID && edge->a.u < middle && edge->b.u > middle) APPEND(&crossing, edge);
    }
    for (size_t i = 0; i < crossing.count; i++) {
        const section_edge *top = crossing.items[i], *under = NULL;
        for (size_t k = 0; top->faces_up && k < crossing.count; k++) {
            const double h = edge_at(crossing.items[k], middle).h;
            if (crossing.items[k]->faces_up || h >= edge_at(top, middle).h - 1e-4) continue;
            if (!under || h > edge_at(under, middle).h) under = crossing.items[k];
        }
        if (!under) continue;
        APPEND(&slice->solids,
               (section_triangle){{edge_at(top, left), edge_at(top, right), edge_at(under, left)}, top->color});
        APPEND(&slice->solids,
               (section_triangle){{edge_at(under, left), edge_at(top, right), edge_at(under, right)}, top->color});
    }
    free((void *)crossing.items);
}

static void fill_solids(cross_section *slice) {
    LIST(double) ends = {0};
    for (size_t i = 0; i < slice->edges.count; i++) {
        if (slice->edges.items[i].kind != WBM_MESH_SOLID) continue;
        APPEND(&ends, slice->edges.items[i].a.u);
        APPEND(&ends, slice->edges.items[i].b.u);
    }
    if (ends.count) qsort(ends.items, ends.count, sizeof *ends.items, compare_numbers);
    for (size_t i = 1; i < ends.count; i++) {
        if (ends.items[i] - ends.items[i - 1] > 1e-4) fill_slab(slice, ends.items[i - 1], ends.items[i]);
    }
    free(ends.items);
}

static int compare_furthest_first(const void *left, const void *right) {
    const wbm_vec3 a = ((const wbm_instance *)left)->transform.position,
                   b = ((const wbm_instance *)right)->transform.position;
    return a.z != b.z ? compare_numbers(&a.z, &b.z) : compare_numbers(&a.x, &b.x);
}

static void flatten_model(slicer *work, const wbm_instance *copy) {
    const wbm_model_data *model = wbm_model_get(work->registry, copy->model);
    const wbm_mesh_data *mesh = wbm_mesh_get(work->registry, model->mesh);
    if (!mesh || work->slice->models.count + mesh->index_count / 3 > MAX_MODEL_TRIANGLES) return;
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        /* Leaves are cards, whose true outline only the renderer knows. */
        const wbm_pattern pattern = wbm_material_get(work->registry, model->materials[part->slot])->pattern;
        if (pattern == WBM_PATTERN_LEAVES || pattern == WBM_PATTERN_NEEDLES) continue;
        section_triangle triangle = {.color = color_of(work->registry, model->materials[part->slot])};
        for (size_t i = 0; i < part->index_count; i++) {
            const wbm_vec3 corner = corner_of(work, mesh, part->first_index + i, &copy->transform);
            triangle.corners[i % 3] = (wbm_uh){corner.x, corner.y};
            work->slice->top = fmax(work->slice->top, corner.y);
            if (i % 3 == 2) APPEND(&work->slice->models, triangle);
        }
    }
}

/* Of copies that stand in a row, only the nearest is drawn. */
static void flatten_models(slicer *work) {
    const wbm_instance *copies = work->models.items;
    if (work->models.count) qsort(work->models.items, work->models.count, sizeof *copies, compare_furthest_first);
    for (size_t i = 0; i < work->models.count; i++) {
        bool hidden = false;
        for (size_t k = i + 1; k < work->models.count && !hidden; k++) {
            hidden = copies[k].model.id == copies[i].model.id &&
                     fabs(copies[k].transform.position.x - copies[i].transform.position.x) < 1;
        }
        if (!hidden) flatten_model(work, &copies[i]);
    }
}

static void find_lanes(cross_section *slice, const wbm_snapshot *snapshot, wbm_vec3 start) {
    for (double u = slice->low.u + LANE_STEP / 2; u < slice->high.u;) {
        wbm_hit hit;
        const wbm_position above = {start.x + u, start.z - 1, WBM_SOME(start.y + slice->high.h + 1)};
        if (wbm_snapshot_probe(snapshot, above, &hit, NULL) != WBM_OK) return;
        const double width = hit.lane ? hit.lane->to - hit.lane->from : 0;
        if (hit.lane) {
            APPEND(&slice->lanes,
                   (section_lane){u, u + width, hit.position.y - start.y, hit.lane_direction, hit.lane->kind});
        }
        u += width + LANE_STEP;
    }
}

cross_section cross_section_edges(const wbm_snapshot *snapshot, wbm_road road, wbm_vec3 start) {
    cross_section slice = {0};
    slicer work = {wbm_context_registry(wbm_snapshot_context(snapshot)), road, start, -INFINITY, &slice};
    wbm_snapshot_visit_pieces(snapshot, slice_piece, &work);
    return slice;
}

cross_section cross_section_slice(const wbm_snapshot *snapshot, wbm_road road, wbm_vec3 start, double depth) {
    cross_section slice = {0};
    slicer work = {wbm_context_registry(wbm_snapshot_context(snapshot)), road, start, depth, &slice};
    wbm_snapshot_visit_pieces(snapshot, slice_piece, &work);
    fill_solids(&slice);
    flatten_models(&work);
    find_lanes(&slice, snapshot, start);
    free(work.models.items);
    return slice;
}

void cross_section_free(cross_section *slice) {
    free(slice->edges.items);
    free(slice->solids.items);
    free(slice->models.items);
    free(slice->lanes.items);
}
