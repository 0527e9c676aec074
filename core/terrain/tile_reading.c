/* Reading a finished tile: its triangles, what lies at a place, and where a ray meets it. */
#include "base/hash.h"
#include "registry/registry.h"
#include "terrain/landscape.h"

/* Metres. A ray that starts no deeper than this under the ground starts on it. */
#define ON_THE_GROUND 1e-6

const wbm_tile_data *wbm_tile_get(const wbm_registry *registry, wbm_tile tile) {
    return wbm_registry_get(registry, tile.id, WBM_RESOURCE_TILE);
}

void wbm_tile_indices(uint16_t indices[WBM_TILE_INDICES]) {
    static const int corners[6] = {0, WBM_TILE_SIDE, WBM_TILE_SIDE + 1, 0, WBM_TILE_SIDE + 1, 1};
    for (int b = 0; b < WBM_TILE_CELLS; b++) {
        for (int a = 0; a < WBM_TILE_CELLS; a++) {
            for (int k = 0; k < 6; k++) *indices++ = (uint16_t)(b * WBM_TILE_SIDE + a + corners[k]);
        }
    }
}

wbm_vec3 wbm_tile_normal(const wbm_tile_data *tile, size_t vertex) {
    const double x = tile->normals[2 * vertex] / (double)INT16_MAX,
                 z = tile->normals[2 * vertex + 1] / (double)INT16_MAX;
    return (wbm_vec3){x, sqrt(wbm_max(1 - x * x - z * z, 0)), z};
}

wbm_transform wbm_tile_copy_transform(const wbm_tile_data *tile, const wbm_tile_copy *copy) {
    const double cos = (double)copy->cos * copy->scale, sin = (double)copy->sin * copy->scale;
    return (wbm_transform){{cos, 0, -sin},
                           {0, copy->scale, 0},
                           {sin, 0, cos},
                           {tile->origin.x + copy->x, copy->y, tile->origin.z + copy->z}};
}

wbm_vec3 wbm_view_tile_vertex(const wbm_view_tile *tile, int a, int b) {
    const wbm_tile_data *data = tile->data;
    if (tile->coarser_edges & (a == 0 ? WBM_EDGE_WEST : a == WBM_TILE_CELLS ? WBM_EDGE_EAST : 0u)) b &= ~1;
    if (tile->coarser_edges & (b == 0 ? WBM_EDGE_NORTH : b == WBM_TILE_CELLS ? WBM_EDGE_SOUTH : 0u)) a &= ~1;
    const int column = a + WBM_TILE_CELLS * (data->place.i & 1), row = b + WBM_TILE_CELLS * (data->place.j & 1);
    const float *above = tile->parent_data->heights;
    const double parent = ((double)above[row / 2 * WBM_TILE_SIDE + column / 2] +
                           above[(row + 1) / 2 * WBM_TILE_SIDE + (column + 1) / 2]) /
                          2;
    const double u = (double)a / WBM_TILE_CELLS, v = (double)b / WBM_TILE_CELLS;
    const double morph =
        wbm_lerp(wbm_lerp(tile->morph[0], tile->morph[1], u), wbm_lerp(tile->morph[2], tile->morph[3], u), v);
    return (wbm_vec3){data->origin.x + a * data->spacing, wbm_lerp(data->heights[b * WBM_TILE_SIDE + a], parent, morph),
                      data->origin.z + b * data->spacing};
}

wbm_vec3 wbm_tile_point_normal(const wbm_tile_data *tile, const wbm_tile_point *point) {
    wbm_vec3 sum = {0};
    for (int k = 0; k < 3; k++) sum = wbm_along(sum, wbm_tile_normal(tile, point->corners[k]), point->shares[k]);
    return wbm_unit_or(sum, WBM_UP);
}

size_t wbm_tile_point_slot(const wbm_tile_data *tile, const wbm_tile_point *point) {
    size_t heaviest = 0;
    double most = 0;
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        if (!tile->weights[slot]) continue;
        double weight = 0;
        for (int k = 0; k < 3; k++) weight += tile->weights[slot][point->corners[k]] * point->shares[k];
        if (weight < most) continue;
        most = weight;
        heaviest = slot;
    }
    return heaviest;
}

wbm_line_crossings wbm_line_crossings_from(double start, double rate, double near) {
    if (fabs(rate) < 1e-100) return (wbm_line_crossings){INFINITY, 0};
    const double here = start + rate * near;
    return (wbm_line_crossings){((rate > 0 ? floor(here) + 1 : ceil(here) - 1) - start) / rate, 1 / fabs(rate)};
}

static double height_above(const wbm_tile_data *tile, wbm_vec3 p) {
    return p.y - wbm_tile_point_at(tile, wbm_xz_of(p)).height;
}

/* Walks the grid as a DDA does, over the three families of lines that the triangles' edges lie on. Between two lines
 * the ray's height over the ground changes evenly, so a change of sign finds every hit, and leaves no gap for the
 * ray to slip through. */
double wbm_tile_raycast(const wbm_tile_data *tile, wbm_vec3 from, wbm_vec3 direction, double near, double far) {
    const double first_y = from.y + direction.y * near, last_y = from.y + direction.y * far;
    if (wbm_min(first_y, last_y) > tile->high || wbm_max(first_y, last_y) < tile->low) return INFINITY;
    const wbm_xz start = wbm_xz_scale(wbm_xz_sub(wbm_xz_of(from), tile->origin), 1 / tile->spacing);
    const wbm_xz rate = wbm_xz_scale(wbm_xz_of(direction), 1 / tile->spacing);
    wbm_line_crossings lines[3] = {wbm_line_crossings_from(start.x, rate.x, near),
                                   wbm_line_crossings_from(start.z, rate.z, near),
                                   wbm_line_crossings_from(start.x - start.z, rate.x - rate.z, near)};
    double above = height_above(tile, wbm_along(from, direction, near));
    if (near == 0 && above > -ON_THE_GROUND) above = wbm_max(above, 0);
    do {
        const double next = wbm_pass_line(lines, 3, far);
        const double then = height_above(tile, wbm_along(from, direction, next));
        if ((above < 0) != (then < 0) || (then == 0 && above > 0)) {
            const size_t cell = wbm_tile_point_at(tile, wbm_xz_of(wbm_along(from, direction, (near + next) / 2))).cell;
            if (!tile->holes || !tile->holes[cell]) return wbm_lerp(near, next, above / (above - then));
        }
        near = next;
        above = then;
    } while (near < far);
    return INFINITY;
}

uint64_t wbm_tile_digest(const wbm_tile_data *tile) {
    uint64_t hash = wbm_hash_double(wbm_tile_place_hash(tile->place), tile->spacing);
    hash = wbm_hash_bytes(hash, tile->heights, WBM_TILE_VERTICES * sizeof *tile->heights);
    hash = wbm_hash_bytes(hash, tile->normals, 2 * sizeof *tile->normals * WBM_TILE_VERTICES);
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS; slot++) {
        if (tile->weights[slot]) hash = wbm_hash_bytes(hash + slot, tile->weights[slot], WBM_TILE_VERTICES);
    }
    if (tile->holes) hash = wbm_hash_bytes(hash, tile->holes, (size_t)WBM_TILE_CELLS * WBM_TILE_CELLS);
    return wbm_hash_bytes(hash, tile->copies, tile->copy_count * sizeof *tile->copies);
}
