/* Fairs a triangulated surface by least squares, where it has a fold that a wheel would feel.
 *
 * The heights of a junction are blended from those of its roads. Where these twist against each other, as on a banked
 * bend, the blend changes quickly, and a thin triangle across it stands steep. Across each edge the slope changes by a
 * linear function of four heights. That may be as much as at a gutter for free; any more is weighed against how far
 * the vertices must move. So a fold is spread over its neighbours, and the rest of the surface stays as it is. A fold
 * that one road has in its own cross-section, such as a crown or a rut, may stay as sharp as it is. */
#include "junction/surface/fairing.h"

#include "geometry/solvers/least_squares.h"

/* Changes of slope across an edge: the most that is free, and the least that is worth the work. */
#define FREE_FOLD 0.05
#define SHARP_FOLD 0.1
/* Metres: a fold that is less deep than this is not felt, however sharp. */
#define FELT_DEPTH 0.015
/* For each square metre that moves by a metre, where a metre of edge that folds by a slope of 1 weighs 1. */
#define MOVE_WEIGHT 0.3
/* Metres: a thinner triangle counts as this wide, or the rounding of its heights would pass for a slope. */
#define THINNEST 0.05
/* Metres by which a vertex may miss a ribbon, and still be that ribbon's own. */
#define OWN_ERROR 0.005

/* Gives the factors of the slope at which the triangle of an edge rises away from that edge, and how wide the triangle
 * is. */
static double measure_slope(const wbm_triangulation *mesh, const wbm_vec3 *vertices, uint32_t edge, double factors[3]) {
    const wbm_xz from = wbm_xz_of(vertices[mesh->edges[edge].from]);
    const wbm_xz run = wbm_xz_sub(wbm_xz_of(vertices[mesh->edges[wbm_next_edge(edge)].from]), from);
    const wbm_xz away = wbm_xz_sub(wbm_xz_of(vertices[mesh->edges[wbm_previous_edge(edge)].from]), from);
    const double squared = wbm_xz_dot(run, run), share = wbm_xz_dot(run, away) / squared;
    const double width = fabs(wbm_xz_cross(run, away)) / sqrt(squared);
    factors[0] = (share - 1) / width;
    factors[1] = -share / width;
    factors[2] = 1 / width;
    return width;
}

typedef struct fold {
    uint32_t corners[4]; /* The ends of its edge, and the far corner on either side. */
    double factors[4];
    double length, width; /* Of the edge, and of the thinner triangle. */
    double sharpness;
} fold;

/* Whether an edge has the surface on both sides, and is the one that stands for its twin too. */
static bool is_inner(const wbm_triangulation *mesh, const int32_t *depths, uint32_t edge) {
    const uint32_t twin = mesh->edges[edge].twin;
    return depths[edge / 3] > 0 && twin > edge && depths[twin / 3] > 0;
}

static fold measure_fold(const wbm_triangulation *mesh, const wbm_vec3 *vertices, uint32_t edge) {
    const wbm_half_edge *edges = mesh->edges;
    const uint32_t twin = edges[edge].twin;
    double own[3], other[3];
    const double width = wbm_min(measure_slope(mesh, vertices, edge, own), measure_slope(mesh, vertices, twin, other));
    const double scale = wbm_min(1, width / THINNEST);
    fold found = {
        {edges[edge].from, edges[twin].from, edges[wbm_previous_edge(edge)].from, edges[wbm_previous_edge(twin)].from},
        {scale * (own[0] + other[1]), scale * (own[1] + other[0]), scale * own[2], scale * other[2]},
        wbm_xz_distance(wbm_xz_of(vertices[edges[edge].from]), wbm_xz_of(vertices[edges[twin].from])),
        wbm_max(width, THINNEST)};
    for (int i = 1; i < 4; i++)
        found.sharpness += found.factors[i] * (vertices[found.corners[i]].y - vertices[found.corners[0]].y);
    return found;
}

/* The ribbons whose own ground each vertex lies on, as bits. Each is found when it is first asked for. */
typedef struct owners {
    const wbm_node_plan *plan;
    const wbm_vec3 *vertices;
    uint64_t *bits;
} owners;

/* The lowest bit says that a vertex's are known. */
static uint64_t bit_of(const wbm_ribbon *ribbon) { return UINT64_C(2) << (ribbon->rank % 63); }

static uint64_t owners_of(const owners *all, uint32_t vertex) {
    uint64_t *bits = &all->bits[vertex];
    if (!*bits) {
        wbm_projections near;
        wbm_plan_project_close(all->plan, wbm_xz_of(all->vertices[vertex]), &near);
        *bits = 1;
        for (const wbm_projection *on = near.items; on < near.items + near.count && on->distance < THINNEST; on++) {
            if (fabs(wbm_projection_height(on) - all->vertices[vertex].y) < OWN_ERROR) *bits |= bit_of(on->ribbon);
        }
    }
    return *bits - 1;
}

static bool is_own(const owners *all, const fold *of) {
    uint64_t shared = UINT64_MAX;
    for (int i = 0; i < 4 && shared; i++) shared &= owners_of(all, of->corners[i]);
    return shared != 0;
}

/* A major road that keeps its line keeps its ground, and so does a road whose verge is carried across another. */
static uint64_t ribbons_that_stay(const wbm_node_plan *plan) {
    uint64_t bits = 0;
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        const bool is_kept = ribbon->rank == 1 && !ribbon->member->regrade.lift.count;
        if (is_kept || ribbon->has_crossovers[0] || ribbon->has_crossovers[1]) bits |= bit_of(ribbon);
    }
    return bits;
}

static wbm_xz gradient_of(const wbm_half_edge *edges, const wbm_vec3 *vertices) {
    const wbm_vec3 first = vertices[edges[0].from];
    const wbm_vec3 normal = wbm_cross(wbm_sub(vertices[edges[1].from], first), wbm_sub(vertices[edges[2].from], first));
    return wbm_xz_scale(wbm_xz_of(normal), -1 / normal.y);
}

/* Most surfaces have none, which the gradients of their triangles show at little cost. */
static bool has_felt_fold(const wbm_triangulation *mesh, const int32_t *depths, const owners *all) {
    wbm_xz *gradients = wbm_arena_alloc(mesh->arena, mesh->edge_count / 3, sizeof *gradients);
    for (size_t i = 0; i < mesh->edge_count / 3; i++) {
        if (depths[i] > 0) gradients[i] = gradient_of(&mesh->edges[3 * i], all->vertices);
    }
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) {
        if (!is_inner(mesh, depths, edge)) continue;
        const wbm_xz change = wbm_xz_sub(gradients[edge / 3], gradients[mesh->edges[edge].twin / 3]);
        if (wbm_xz_dot(change, change) <= SHARP_FOLD * SHARP_FOLD) continue;
        const fold found = measure_fold(mesh, all->vertices, edge);
        if (fabs(found.sharpness) > wbm_max(SHARP_FOLD, FELT_DEPTH / found.width) && !is_own(all, &found)) return true;
    }
    return false;
}

/* Each vertex is an unknown, which weighs a third of the area of its triangles. */
static wbm_residuals list_moves(const wbm_triangulation *mesh, const int32_t *depths) {
    const wbm_residuals list = {WBM_ARENA_NEW(mesh->arena, wbm_residual, mesh->point_count), mesh->point_count,
                                mesh->point_count};
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = (wbm_residual){MOVE_WEIGHT * THINNEST, .count = 1, .terms = {{i, 1}}};
    for (size_t i = 0; i < mesh->edge_count; i += 3) {
        if (depths[i / 3] <= 0) continue;
        const wbm_half_edge *edges = &mesh->edges[i];
        const double area = (double)wbm_orient2d(mesh->points[edges[0].from], mesh->points[edges[1].from],
                                                 mesh->points[edges[2].from]) /
                            (2 * WBM_GRID_STEPS_PER_METRE * WBM_GRID_STEPS_PER_METRE);
        for (int k = 0; k < 3; k++) list.items[edges[k].from].weight += MOVE_WEIGHT * area / 3;
    }
    return list;
}

void wbm_fair_surface(const wbm_node_plan *plan, const wbm_triangulation *mesh, const int32_t *depths,
                      const bool *is_held, wbm_vec3 *vertices) {
    const owners all = {plan, vertices, WBM_ARENA_NEW(plan->arena, uint64_t, mesh->point_count)};
    if (!has_felt_fold(mesh, depths, &all)) return;
    const uint64_t staying = ribbons_that_stay(plan);
    wbm_residuals residuals = list_moves(mesh, depths);
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) {
        if (!is_inner(mesh, depths, edge)) continue;
        const fold found = measure_fold(mesh, vertices, edge);
        wbm_residual residual = {found.length, found.sharpness, FREE_FOLD};
        if (fabs(found.sharpness) > FREE_FOLD && is_own(&all, &found)) residual.tolerance += fabs(found.sharpness);
        for (int i = 0; i < 4; i++) {
            if (!is_held[found.corners[i]] && !(owners_of(&all, found.corners[i]) & staying))
                residual.terms[residual.count++] = (wbm_term){found.corners[i], found.factors[i]};
        }
        if (residual.count) WBM_APPEND(mesh->arena, &residuals, residual);
    }
    const double *moves = wbm_least_squares(mesh->arena, &residuals, mesh->point_count);
    for (size_t i = 0; moves && i < mesh->point_count; i++) {
        if (moves[i] != 0) vertices[i].y = wbm_snapped((wbm_vec3){.y = vertices[i].y + moves[i]}).y;
    }
}
