/* Gives each triangle of a junction's middle the look of one road, adds the collars, and writes them into the patch. */
#include "network/junction.h"
#include "road/sweeping.h"

/* Metres: a corner's ground is the lesser road's, if that is no further away than this beyond the greater. */
#define APRON_REACH 12.0

/* On a carriageway, the highest-ranking one. In a corner, the lower-ranking of the nearest two. */
static const wbm_footing *owner_among(const wbm_footings *near) {
    const wbm_footing *best = near->items;
    for (size_t i = 1; i < near->count; i++) {
        const wbm_footing *other = &near->items[i];
        if (other->distance == 0 && (best->distance > 0 || other->ribbon->rank < best->ribbon->rank)) best = other;
    }
    if (best->distance == 0 || near->count == 1 || best[1].distance > best->distance + APRON_REACH) return best;
    return best[1].ribbon->rank > best->ribbon->rank && best[1].beyond == 0 ? best + 1 : best;
}

static double u_of(const wbm_rung *rung, double offset) {
    const wbm_frame *frame = &rung->station.frame;
    return offset / (wbm_xz_length(wbm_xz_of(frame->right)) * wbm_max(1 - frame->squeeze[offset > 0], 1e-3));
}

/* The nearest edge of the carriageway that has any width, and is no divider's. */
static size_t edge_near(const wbm_rung *rung, double u) {
    const size_t *edges = rung->layout->lanes.edges;
    size_t best = edges[0];
    double least = INFINITY;
    for (size_t i = edges[0]; i < edges[1] && least > 0; i++) {
        const double left = rung->points[i].u, right = rung->points[i + 1].u, away = wbm_max(left - u, u - right);
        if (left == right || away >= least || wbm_layout_divider(rung->layout, i)) continue;
        least = away;
        best = i;
    }
    return best;
}

/* A taper is its road's ground as much as the carriageway is. */
static void stand_on_tapers(const wbm_junction_work *work, wbm_xz place, wbm_footings *near) {
    for (size_t i = 0; i < near->count; i++) {
        for (size_t k = 0; near->items[i].distance > 0 && k < work->tapers.count; k++) {
            const wbm_taper *taper = &work->tapers.items[k];
            bool is_inside = taper->ribbon == near->items[i].ribbon;
            for (size_t c = 1; c < taper->count && is_inside; c++)
                is_inside = wbm_xz_cross(wbm_xz_sub(taper->corners[c], taper->corners[c - 1]),
                                         wbm_xz_sub(place, taper->corners[c])) <= 0;
            if (is_inside) near->items[i].distance = 0;
        }
    }
}

static void find_owner(const wbm_junction_work *work, wbm_paver *paver) {
    const wbm_vec3 *vertices = work->vertices.items;
    const wbm_vec3 side = wbm_between(vertices[paver->corners[0]], vertices[paver->corners[1]], 0.5);
    wbm_footings near;
    const wbm_xz middle = wbm_xz_of(wbm_between(side, vertices[paver->corners[2]], 1.0 / 3));
    wbm_junction_close_footings(work, middle, &near);
    if (near.items->distance > 0 || work->tapers.count) wbm_junction_footings(work, middle, &near);
    stand_on_tapers(work, middle, &near);
    const wbm_footing *owner = owner_among(&near);
    paver->ribbon = owner->ribbon;
    paver->rung = owner->rung + (owner->share > 0.5 && owner->rung[1].layout == owner->rung->layout);
    paver->edge = edge_near(paver->rung, u_of(paver->rung, owner->offset));
}

static void add_collar(wbm_junction_work *work, const wbm_mouth *mouth) {
    const wbm_rung *rung = wbm_mouth_rung(mouth, true);
    const size_t first = rung->layout->lanes.edges[0], count = rung->layout->lanes.edges[1] - first + 1;
    const uint32_t ring = (uint32_t)work->vertices.count;
    for (size_t i = 0; i < count; i++)
        WBM_APPEND(work->arena, &work->vertices, wbm_frame_vertex(&rung->station.frame, rung->points[first + i]));
    const bool is_divided = wbm_mouth_has_islands(work, mouth);
    for (uint32_t i = 0; i + 1 < count; i++) {
        if (is_divided && wbm_layout_divider(rung->layout, first + i)) continue;
        uint32_t rows[2][2];
        for (uint32_t side = 0; side < 2; side++) {
            rows[mouth->end][side] = ring + i + side;
            rows[!mouth->end][side] = mouth->vertices[i + side];
        }
        const wbm_paver halves[2] = {{{rows[0][0], rows[0][1], rows[1][1]}, mouth->ribbon, rung, first + i},
                                     {{rows[0][0], rows[1][1], rows[1][0]}, mouth->ribbon, rung, first + i}};
        for (int k = 0; k < 2; k++) WBM_APPEND(work->arena, &work->pavers, halves[k]);
    }
}

static void find_normals(wbm_junction_work *work) {
    wbm_vec3 *normals = work->normals = WBM_ARENA_NEW(work->arena, wbm_vec3, work->vertices.count);
    const wbm_vec3 *vertices = work->vertices.items;
    for (size_t i = 0; i < work->pavers.count; i++) {
        const uint32_t *corners = work->pavers.items[i].corners;
        const wbm_vec3 face = wbm_cross(wbm_sub(vertices[corners[1]], vertices[corners[0]]),
                                        wbm_sub(vertices[corners[2]], vertices[corners[0]]));
        const bool is_wall = 4 * face.y * face.y < wbm_dot(face, face);
        for (int k = 0; k < 3 && !is_wall; k++) normals[corners[k]] = wbm_add(normals[corners[k]], face);
    }
    for (size_t i = 0; i < work->vertices.count; i++) normals[i] = wbm_unit_or(normals[i], WBM_UP);
}

static const wbm_edge *edge_of(const wbm_paver *paver) {
    return &paver->rung->layout->zone->morph->ends[paver->rung->station.blend.weight >= 0.5].ground.edges[paver->edge];
}

/* Those that are equal in this share their vertices. */
static int compare_looks(const wbm_paver *a, const wbm_paver *b) {
    if (a->ribbon != b->ribbon) return WBM_COMPARE(a->ribbon, b->ribbon);
    if (a->rung->layout != b->rung->layout) return WBM_COMPARE(a->rung, b->rung);
    const int halves = WBM_COMPARE(a->rung->station.blend.weight >= 0.5, b->rung->station.blend.weight >= 0.5);
    return halves ? halves : WBM_COMPARE(a->edge, b->edge);
}

static int compare_pavers(const void *first, const void *second) {
    const wbm_paver *a = first, *b = second;
    int order = compare_looks(a, b);
    for (int i = 0; i < 3 && !order; i++) order = WBM_COMPARE(a->corners[i], b->corners[i]);
    return order;
}

typedef struct paving {
    const wbm_junction_work *work;
    wbm_builder *builder;
    wbm_footing *footings; /* For each vertex, on the last ribbon that asked. */
    uint32_t *written;     /* For each vertex, where it last went in the patch. */
    uint32_t first;        /* Of the patch's vertices with the present look. */
    wbm_ruler ruler;
} paving;

static uint32_t write_vertex(const paving *job, const wbm_paver *paver, uint32_t vertex) {
    if (job->written[vertex] != WBM_NO_VERTEX && job->written[vertex] >= job->first) return job->written[vertex];
    const wbm_junction_work *work = job->work;
    const wbm_vec3 position = work->vertices.items[vertex], normal = work->normals[vertex];
    wbm_footing *footing = &job->footings[vertex];
    if (footing->ribbon != paver->ribbon) *footing = wbm_junction_footing_on(work, paver->ribbon, wbm_xz_of(position));
    const wbm_vec3 right = wbm_xz_at(wbm_xz_right(wbm_footing_forward(footing)), 0);
    const wbm_edge *edge = edge_of(paver);
    const double u = u_of(footing->rung, footing->offset), past = u - paver->rung->points[paver->edge].u;
    const wbm_corner corner = {.position = position,
                               .normal = normal,
                               .tangent = wbm_unit_or(wbm_along(right, normal, -wbm_dot(right, normal)), right),
                               .uv = {u, -wbm_ruler_read(job->ruler, footing->s)},
                               .place = {paver->ribbon == work->host ? (float)footing->s : -1, (float)u,
                                         (float)(edge->u[0] + (edge->u[1] < edge->u[0] ? -past : past))}};
    return job->written[vertex] = wbm_builder_vertex(job->builder, &corner);
}

void wbm_junction_pave(wbm_junction_work *work, wbm_builder *builder) {
    for (size_t i = 0; i < work->pavers.count; i++) find_owner(work, &work->pavers.items[i]);
    for (size_t i = 0; i < 2 * work->ribbon_count; i++) {
        if (work->mouths[i].is_open) add_collar(work, &work->mouths[i]);
    }
    find_normals(work);
    wbm_sort(work->pavers.items, work->pavers.count, sizeof(wbm_paver), compare_pavers);
    const size_t count = work->vertices.count;
    paving job = {work, builder, WBM_ARENA_NEW(work->arena, wbm_footing, count),
                  wbm_arena_alloc(work->arena, count, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++) job.written[i] = WBM_NO_VERTEX;
    for (size_t i = 0; i < work->pavers.count; i++) {
        const wbm_paver *paver = &work->pavers.items[i];
        if (i == 0 || compare_looks(paver - 1, paver)) {
            const wbm_sweep along = {.stations = &paver->ribbon->rungs.items->station,
                                     .rhythm = wbm_ribbon_rhythm(paver->ribbon, 0)};
            job.ruler = wbm_sweep_ruler(&along, edge_of(paver)->slot);
            job.first = (uint32_t)builder->vertices.count;
            wbm_builder_begin(builder, WBM_MESH_SURFACE, edge_of(paver)->slot, NULL);
        }
        uint32_t corners[3];
        for (int k = 0; k < 3; k++) corners[k] = write_vertex(&job, paver, paver->corners[k]);
        wbm_builder_triangle(builder, corners[0], corners[1], corners[2]);
    }
}
