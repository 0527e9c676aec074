/* Fits a tile's triangles to the roads, whatever the size of its cells.
 *
 * Terrain and road are both flat between their edges, so they are furthest apart at a vertex of either, or where two of
 * their edges cross. Where the terrain is too high at such a point, the highest corners of its triangle come down to
 * one level, just far enough. None goes below the road, and a hillside keeps most of its shape. Raising is the same,
 * upside down. Each pass reads one plane and writes another, so the order of the roads never matters. */
#include "terrain/heightfield.h"

#include <string.h>

/* A corner that counts for less at a point is left alone. */
#define LEAST_SHARE 1e-5
/* Coarse triangles keep further under a road: bays only come near its shape, and morphing is not quite linear. */
#define COARSE_CLEARANCE 0.12
#define CLEARANCE_PER_CELL 0.02
#define MOST_CLEARANCE 2.0
/* How far a coarse level may lie under a road's edge before it is raised, in metres and in cells. */
#define GAP 1.0
#define GAP_PER_CELL 0.05

/* Places are in cells from the world's origin here, so they have the same bits in every tile. */
typedef struct triangle_fit {
    wbm_heightfield *ground;
    double per_cell;
    wbm_area cells; /* The heightfield's. */
    double sign;    /* 1 to lower the terrain, -1 to raise it. */
    double clearance;
    float *limits;
    bool is_finest;
} triangle_fit;

static wbm_vec3 in_cells(const triangle_fit *fit, wbm_vec3 p, double drop) {
    return (wbm_vec3){p.x * fit->per_cell, p.y - drop, p.z * fit->per_cell};
}

/* The greatest level such that the corners, cut off there, blend to `height` or less. */
static double level_for(const double corners[3], const double shares[3], double height) {
    double level = height;
    for (int k = 0; k < 3; k++) {
        double cut = 0, kept = 0;
        for (int other = 0; other < 3; other++) {
            if (corners[other] >= corners[k])
                cut += shares[other];
            else
                kept += shares[other] * corners[other];
        }
        if (cut > LEAST_SHARE) level = wbm_max(level, (height - kept) / cut);
    }
    return level;
}

/* Fits the triangle with these corners at one of its points. */
static void fit_corners(const triangle_fit *fit, const size_t at[3], const double shares[3], double height) {
    const float *heights = fit->ground->heights;
    const double corners[3] = {fit->sign * heights[at[0]], fit->sign * heights[at[1]], fit->sign * heights[at[2]]};
    if (corners[0] * shares[0] + corners[1] * shares[1] + corners[2] * shares[2] <= fit->sign * height) return;
    const double level = level_for(corners, shares, fit->sign * height);
    for (int k = 0; k < 3; k++) {
        if (shares[k] > LEAST_SHARE && level < fit->sign * fit->limits[at[k]])
            fit->limits[at[k]] = (float)(fit->sign * level);
    }
}

static int64_t whole_below(double value) {
    const int64_t whole = (int64_t)value;
    return whole - ((double)whole > value);
}

/* Gives false unless the heightfield has the cell whose north-west vertex this is. */
static bool find_cell(const triangle_fit *fit, int64_t column, int64_t row, size_t *first) {
    const uint64_t i = (uint64_t)(column - fit->ground->lattice.first_column),
                   j = (uint64_t)(row - fit->ground->lattice.first_row);
    *first = (size_t)(j * WBM_HEIGHTFIELD_STRIDE + i);
    return i < WBM_HEIGHTFIELD_ROWS - 1 && j < WBM_HEIGHTFIELD_ROWS - 1;
}

static void fit_point(const triangle_fit *fit, wbm_vec3 p) {
    const int64_t column = whole_below(p.x), row = whole_below(p.z);
    const double u = p.x - (double)column, v = p.z - (double)row;
    size_t first = 0;
    if (!find_cell(fit, column, row, &first)) return;
    fit_corners(fit,
                (size_t[]){first, first + (u > v ? 1 : WBM_HEIGHTFIELD_STRIDE), first + WBM_HEIGHTFIELD_STRIDE + 1},
                (double[]){1 - wbm_max(u, v), fabs(u - v), wbm_min(u, v)}, p.y);
}

/* The three directions of the terrain's edges, as steps through the heightfield. */
typedef enum lines { EASTWARD = 1, SOUTHWARD = WBM_HEIGHTFIELD_STRIDE, DIAGONAL = WBM_HEIGHTFIELD_STRIDE + 1 } lines;

/* Whole on those lines. */
static double across(lines family, double x, double z) {
    return family == EASTWARD ? z : family == SOUTHWARD ? x : x - z;
}

static inline void fit_crossings(const triangle_fit *fit, wbm_vec3 a, wbm_vec3 b, lines family) {
    const wbm_area cells = fit->cells;
    const double from = across(family, a.x, a.z), to = across(family, b.x, b.z);
    const double low =
        wbm_max(wbm_min(from, to), across(family, cells.x0, family == DIAGONAL ? cells.z1 : cells.z0) - 1);
    const double high = wbm_min(wbm_max(from, to), across(family, cells.x1, family == DIAGONAL ? cells.z0 : cells.z1));
    if (!(low < high)) return;
    const wbm_vec3 step = wbm_scale(wbm_sub(b, a), 1 / (to - from));
    const float *heights = fit->ground->heights;
    for (int64_t line = whole_below(low) + 1; (double)line <= high; line++) {
        const wbm_vec3 p = wbm_along(a, step, (double)line - from);
        const double along = family == SOUTHWARD ? p.z : p.x;
        const int64_t passed = whole_below(along);
        const double t = along - (double)passed;
        size_t first = 0;
        if (!find_cell(fit, family == SOUTHWARD ? line : passed,
                       family == SOUTHWARD  ? passed
                       : family == EASTWARD ? line
                                            : passed - line,
                       &first))
            continue;
        const size_t second = first + family;
        if (fit->sign * (heights[first] * (1 - t) + heights[second] * t - p.y) <= 0) continue;
        fit_corners(fit, (size_t[]){first, second, second}, (double[]){1 - t, t, 0}, p.y);
    }
}

static void fit_edge(const triangle_fit *fit, wbm_vec3 a, wbm_vec3 b) {
    fit_point(fit, a);
    fit_point(fit, b);
    fit_crossings(fit, a, b, EASTWARD);
    fit_crossings(fit, a, b, SOUTHWARD);
    fit_crossings(fit, a, b, DIAGONAL);
}

typedef enum inside_work { LOWER = 1, RAISE = 2, OPEN = 4, PAVE = 8 } inside_work;

/* Does the work to each vertex that lies within a triangle. */
static void rasterise(const triangle_fit *fit, const wbm_vec3 p[3], unsigned work) {
    wbm_heightfield *ground = fit->ground;
    const wbm_vec3 normal = wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0]));
    if (fabs(normal.y) < 1e-12) return;
    const double lowest = wbm_min(p[0].y, wbm_min(p[1].y, p[2].y)), highest = wbm_max(p[0].y, wbm_max(p[1].y, p[2].y));
    const double north = wbm_max(ceil(wbm_min(p[0].z, wbm_min(p[1].z, p[2].z))), fit->cells.z0);
    const double south = wbm_min(wbm_max(p[0].z, wbm_max(p[1].z, p[2].z)), fit->cells.z1);
    for (int64_t row = (int64_t)north; (double)row <= south; row++) {
        const double z = (double)row;
        double west = INFINITY, east = -INFINITY;
        for (int k = 0; k < 3; k++) {
            /* From north to south, so that both triangles of an edge find the same crossing. */
            const bool turned = p[k].z > p[(k + 1) % 3].z;
            const wbm_vec3 a = p[turned ? (k + 1) % 3 : k], b = p[turned ? k : (k + 1) % 3];
            if (z < a.z || z > b.z || a.z == b.z) continue;
            const double x = wbm_lerp(a.x, b.x, (z - a.z) / (b.z - a.z));
            west = wbm_min(west, x);
            east = wbm_max(east, x);
        }
        east = wbm_min(east, fit->cells.x1);
        if (west > east) continue;
        for (int64_t column = (int64_t)wbm_max(ceil(west), fit->cells.x0); (double)column <= east; column++) {
            const size_t at = (size_t)((row - ground->lattice.first_row) * WBM_HEIGHTFIELD_STRIDE + column -
                                       ground->lattice.first_column);
            const double rise = (normal.x * ((double)column - p[0].x) + normal.z * (z - p[0].z)) / normal.y;
            const float y = (float)wbm_clamp(p[0].y - rise, lowest, highest);
            if (work & LOWER && y < ground->ceiling[at]) ground->ceiling[at] = y;
            if (work & RAISE && y > ground->floor[at]) ground->floor[at] = y;
            if (work & OPEN) ground->opened[at] = 1;
            if (work & PAVE) ground->road_distance[at] = 0;
        }
    }
}

typedef enum pass { PASS_RAISE, PASS_INSIDE, PASS_EDGES } pass;

static bool is_near(const triangle_fit *fit, const wbm_vec3 *corners, int count) {
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (int k = 0; k < count; k++) bounds = wbm_bounds_with(bounds, corners[k]);
    return wbm_areas_touch(wbm_area_of(bounds), fit->cells);
}

typedef struct mesh_fit {
    const triangle_fit *fit;
    pass which;
    unsigned work;
} mesh_fit;

/* Edges ask for less than the vertices within have been given, so that flat ground is left as it is. */
static double clearance_in(const triangle_fit *fit, pass which) {
    return which == PASS_INSIDE ? fit->clearance : fit->clearance / 2;
}

static void fit_triangle(void *user, const wbm_vec3 corners[3]) {
    const mesh_fit *mesh = user;
    wbm_vec3 p[3];
    for (int k = 0; k < 3; k++) p[k] = in_cells(mesh->fit, corners[k], clearance_in(mesh->fit, mesh->which));
    if (!is_near(mesh->fit, p, 3)) return;
    if (mesh->which == PASS_INSIDE) rasterise(mesh->fit, p, mesh->work);
    /* An edge runs both ways, in its two triangles, unless it is on the rim. */
    for (int k = 0; k < 3 && mesh->which == PASS_EDGES; k++) {
        const wbm_vec3 from = corners[k], to = corners[(k + 1) % 3];
        if (from.x < to.x || (from.x == to.x && from.z < to.z)) fit_edge(mesh->fit, p[k], p[(k + 1) % 3]);
    }
}

static void fit_mesh(const triangle_fit *fit, const wbm_footprint *footprint, pass which) {
    /* A coarse triangle that rose to the road would reach past a wall. */
    const bool fills = footprint->fills_under_mesh && (fit->is_finest || !footprint->verge_count);
    const unsigned work = LOWER | PAVE | (fills ? RAISE : 0u);
    wbm_visit_ground(footprint->mesh, fit_triangle, &(mesh_fit){fit, which, work});
    for (size_t i = 0; i < footprint->rim_count && which == PASS_EDGES; i++) {
        const wbm_vec3 ends[2] = {in_cells(fit, footprint->rim[2 * i], clearance_in(fit, which)),
                                  in_cells(fit, footprint->rim[2 * i + 1], clearance_in(fit, which))};
        if (is_near(fit, ends, 2)) fit_edge(fit, ends[0], ends[1]);
    }
}

static void fit_bay(const triangle_fit *fit, const wbm_footprint *footprint, const wbm_bay *bay, pass which) {
    const double gap = wbm_min(GAP + GAP_PER_CELL * fit->ground->lattice.cell, 0.75 * footprint->skirt);
    const double sag = bay->sag + (fit->is_finest ? 0 : bay->shear);
    const double drop = which == PASS_RAISE ? gap : sag + clearance_in(fit, which);
    wbm_vec3 p[5];
    wbm_bay_corners(bay, footprint->origin, p);
    for (int k = 0; k < 4; k++) p[k] = in_cells(fit, p[k], drop);
    p[4] = p[0];
    if (!is_near(fit, p, 4)) return;
    if (which != PASS_INSIDE) {
        /* Sides 0 and 2 are its left and its right. */
        for (int k = 0; k < 4; k += which == PASS_RAISE ? 2 : 1) {
            const bool is_held_up = bay->roles & (k ? WBM_BAY_HOLDS_RIGHT_FILL : WBM_BAY_HOLDS_LEFT_FILL);
            if (which != PASS_RAISE || !is_held_up) fit_edge(fit, p[k], p[k + 1]);
        }
        return;
    }
    const unsigned work = LOWER | (bay->roles & WBM_BAY_OPENS ? OPEN : 0u);
    rasterise(fit, p, work);
    rasterise(fit, p + 2, work);
}

static void fit_verge(const triangle_fit *fit, const wbm_verge_quad *verge, pass which) {
    wbm_vec3 p[5];
    for (int k = 0; k < 5; k++) p[k] = in_cells(fit, verge->corners[k % 4], clearance_in(fit, which));
    if (!is_near(fit, p, 4)) return;
    for (int k = 0; k < 4 && which == PASS_EDGES; k++) fit_edge(fit, p[k], p[k + 1]);
    for (int k = 0; k < 4 && which == PASS_INSIDE; k += 2) rasterise(fit, p + k, LOWER);
}

static void run_pass(triangle_fit *fit, pass which) {
    const wbm_heightfield *ground = fit->ground;
    const double cell = ground->lattice.cell;
    const wbm_area area = {fit->cells.x0 * cell, fit->cells.z0 * cell, fit->cells.x1 * cell, fit->cells.z1 * cell};
    for (size_t i = 0; i < ground->footprints->count; i++) {
        const wbm_footprint *footprint = ground->footprints->items[i];
        if (!wbm_areas_touch(footprint->paved, area)) continue;
        for (size_t k = 0; k < footprint->verge_count && which != PASS_RAISE; k++)
            fit_verge(fit, &footprint->verges[k], which);
        if (which != PASS_RAISE && footprint->mesh &&
            cell <= wbm_max(footprint->mesh_spacing, ground->landscape->terrain->cell)) {
            fit_mesh(fit, footprint, which);
            continue;
        }
        for (const wbm_bay *bay = footprint->bays; bay < footprint->bays + footprint->bay_count; bay++) {
            if (bay->roles & (which == PASS_RAISE ? WBM_BAY_RESTS : WBM_BAY_CAPS)) fit_bay(fit, footprint, bay, which);
        }
    }
}

static void fit_edges(triangle_fit *fit, pass which) {
    wbm_heightfield *ground = fit->ground;
    fit->sign = which == PASS_RAISE ? -1 : 1;
    fit->limits = ground->cover;
    memcpy(fit->limits, ground->heights, sizeof ground->heights);
    run_pass(fit, which);
    memcpy(ground->heights, fit->limits, sizeof ground->heights);
}

bool wbm_heightfield_fit_to_roads(wbm_heightfield *ground, bool is_finest) {
    const wbm_field_lattice *lattice = &ground->lattice;
    const double west = (double)lattice->first_column, north = (double)lattice->first_row;
    triangle_fit fit = {
        ground, 1 / lattice->cell, {west, north, west + WBM_HEIGHTFIELD_ROWS - 1, north + WBM_HEIGHTFIELD_ROWS - 1}};
    fit.is_finest = is_finest;
    fit.clearance = WBM_ROAD_CLEARANCE +
                    (is_finest ? 0 : COARSE_CLEARANCE + wbm_min(CLEARANCE_PER_CELL * lattice->cell, MOST_CLEARANCE));
    if (!is_finest) fit_edges(&fit, PASS_RAISE);

    memset(ground->opened, 0, sizeof ground->opened);
    memcpy(ground->floor, ground->heights, sizeof ground->heights);
    for (size_t at = 0; at < WBM_HEIGHTFIELD_VALUES; at++) ground->ceiling[at] = INFINITY;
    run_pass(&fit, PASS_INSIDE);
    for (size_t at = 0; at < WBM_HEIGHTFIELD_VALUES; at++)
        ground->heights[at] = ground->floor[at] < ground->ceiling[at] ? ground->floor[at] : ground->ceiling[at];

    fit_edges(&fit, PASS_EDGES);
    if (is_finest) wbm_heightfield_open_bores(ground);
    return memchr(ground->opened, 1, sizeof ground->opened) != NULL;
}
