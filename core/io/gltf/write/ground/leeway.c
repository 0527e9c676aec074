/* Scan-converts the pieces round a tile into limits on its vertices.
 *
 * Each triangle of a road is clipped to the cells that it covers. Within half a cell both it and the ground are flat,
 * so the least room between them is at a corner of the clipped polygon. The cell's four vertices may rise by half of
 * that, and a mean of those cannot rise by more, so nothing that showed is buried. In the same way the ground falls by
 * at most half of what covers a tunnel or the foot of a skirt, a wall or a pier, and it goes at most half way to the
 * level of any water.
 *
 * The clipping is done in the world's cells, and not from the tile's corner, so neighbours round alike. */
#include "io/gltf/write/ground/leeway.h"

#include "base/error.h"
#include "base/maths/vector.h"
#include "world/snapshot.h"

/* Metres that the ground may always rise, since its heights are rounded. */
#define LEAST_RISE 0.001
/* Metres that it may always move at a structure or a shore, and the most that it moves under a placed model. */
#define SMALL_MOVE 0.1

/* Each of five cuts adds a corner to a triangle. The rest is room for rounding. */
enum { MAX_CORNERS = 12 };

/* X and Z are in cells from the world's origin, and Y is in metres. */
typedef struct polygon {
    wbm_vec3 corners[MAX_CORNERS];
    size_t count;
} polygon;

typedef struct survey {
    const wbm_tile_data *tile;
    const wbm_registry *registry;
    wbm_leeway *leeway;
    wbm_xz corner; /* The tile's, in cells. */
} survey;

/* A triangle of a piece. */
typedef struct face {
    const wbm_mesh_part *part;
    wbm_bounds bounds;
} face;

double wbm_tile_height_in(const wbm_tile_data *tile, wbm_xz place) {
    const double a = wbm_clamp(floor(place.x), 0, WBM_TILE_CELLS - 1);
    const double b = wbm_clamp(floor(place.z), 0, WBM_TILE_CELLS - 1);
    const float *north = &tile->heights[(size_t)b * WBM_TILE_SIDE + (size_t)a], *south = north + WBM_TILE_SIDE;
    const double east = place.x - a, down = place.z - b, start = north[0], end = south[1];
    return east >= down ? start + (north[1] - start) * east + (end - north[1]) * down
                        : start + (south[0] - start) * down + (end - south[0]) * east;
}

/* The part where `normal` times a place is at least `least`. */
static polygon clipped(const polygon *whole, wbm_xz normal, double least) {
    polygon kept;
    kept.count = 0;
    for (size_t i = 0; i < whole->count && kept.count + 2 <= MAX_CORNERS; i++) {
        const wbm_vec3 p = whole->corners[i], q = whole->corners[i + 1 < whole->count ? i + 1 : 0];
        const double at_p = wbm_xz_dot(normal, wbm_xz_of(p)) - least, at_q = wbm_xz_dot(normal, wbm_xz_of(q)) - least;
        if (at_p >= 0) kept.corners[kept.count++] = p;
        if (at_p * at_q < 0) kept.corners[kept.count++] = wbm_between(p, q, at_p / (at_p - at_q));
    }
    return kept;
}

/* The part in one row or one column of cells. */
static polygon slice(const polygon *whole, wbm_xz axis, double start) {
    const polygon rest = clipped(whole, axis, start);
    return clipped(&rest, wbm_xz_scale(axis, -1), -(start + 1));
}

static wbm_bounds bounds_of(const polygon *shape) {
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (size_t i = 0; i < shape->count; i++) bounds = wbm_bounds_with(bounds, shape->corners[i]);
    return bounds;
}

static void limit(float *leeway, double most) { *leeway = (float)wbm_min(*leeway, most); }

/* The least height of a polygon over the ground of one cell; or infinity if all of it lies under, as in a tunnel. */
static double headroom(const survey *work, const polygon *in_cell, int a, int b) {
    const double diagonal = (work->corner.x + a) - (work->corner.z + b);
    double least = INFINITY, most = -INFINITY;
    for (int side = -1; side <= 1; side += 2) {
        const polygon half = clipped(in_cell, (wbm_xz){side, -side}, side * diagonal);
        for (const wbm_vec3 *p = half.corners; p < half.corners + half.count; p++) {
            const double room = p->y - wbm_tile_height_in(work->tile, wbm_xz_sub(wbm_xz_of(*p), work->corner));
            least = wbm_min(least, room);
            most = wbm_max(most, room);
        }
    }
    return most > 0 ? least : INFINITY;
}

static bool is_within(int a, int b, int count) { return a >= 0 && b >= 0 && a < count && b < count; }

/* The cell may lie just outside the tile. */
static void cover_cell(const survey *work, const face *own, const polygon *row, int a, int b) {
    const bool is_structure = own->part->kind == WBM_MESH_STRUCTURE;
    double room = INFINITY;
    if (!is_structure && is_within(a, b, WBM_TILE_CELLS)) {
        const polygon in_cell = slice(row, (wbm_xz){1, 0}, work->corner.x + a);
        room = headroom(work, &in_cell, a, b);
    }
    for (int k = 0; k < 4; k++) {
        if (!is_within(a + k % 2, b + k / 2, WBM_TILE_SIDE)) continue;
        const int vertex = (b + k / 2) * WBM_TILE_SIDE + a + k % 2;
        const double ground = work->tile->heights[vertex], low = own->bounds.low.y, high = own->bounds.high.y;
        if (!is_structure) {
            limit(&work->leeway->rise[vertex], wbm_max(room / 2, LEAST_RISE));
            limit(&work->leeway->seam_rise[vertex], LEAST_RISE);
        } else if (ground > low) {
            limit(&work->leeway->fall[vertex], wbm_max((ground - (ground > high ? high : low)) / 2, SMALL_MOVE));
        }
    }
}

/* The cell of the tile, or of the ring round it, in which a range starts or ends. None is left of one outside them. */
static int first_cell(double low, double corner) { return (int)wbm_clamp(floor(low) - corner, -1, WBM_TILE_SIDE); }
static int last_cell(double high, double corner) { return (int)wbm_clamp(floor(high) - corner, -2, WBM_TILE_CELLS); }

static void cover(const survey *work, const wbm_mesh_part *part, const polygon *triangle) {
    const face own = {part, bounds_of(triangle)};
    const wbm_xz corner = work->corner;
    if (first_cell(own.bounds.low.x, corner.x) > last_cell(own.bounds.high.x, corner.x)) return;
    for (int b = first_cell(own.bounds.low.z, corner.z); b <= last_cell(own.bounds.high.z, corner.z); b++) {
        const polygon row = slice(triangle, (wbm_xz){0, 1}, corner.z + b);
        const wbm_bounds span = bounds_of(&row);
        for (int a = first_cell(span.low.x, corner.x); a <= last_cell(span.high.x, corner.x); a++)
            cover_cell(work, &own, &row, a, b);
    }
}

static wbm_vec3 in_cells(const survey *work, wbm_vec3 p) {
    return (wbm_vec3){p.x / work->tile->spacing, p.y, p.z / work->tile->spacing};
}

static void hold_under(const survey *work, wbm_bounds bounds) {
    const wbm_vec3 low = in_cells(work, bounds.low), high = in_cells(work, bounds.high);
    for (int b = first_cell(low.z, work->corner.z); b <= last_cell(high.z, work->corner.z) + 1; b++) {
        for (int a = first_cell(low.x, work->corner.x); a <= last_cell(high.x, work->corner.x) + 1; a++) {
            if (!is_within(a, b, WBM_TILE_SIDE)) continue;
            limit(&work->leeway->rise[b * WBM_TILE_SIDE + a], SMALL_MOVE);
            limit(&work->leeway->seam_rise[b * WBM_TILE_SIDE + a], SMALL_MOVE);
            limit(&work->leeway->fall[b * WBM_TILE_SIDE + a], SMALL_MOVE);
        }
    }
}

static bool survey_piece(void *user, const wbm_piece *piece) {
    const survey *work = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(work->registry, piece->mesh);
    if (!mesh && piece->instance_count) hold_under(work, piece->bounds);
    for (size_t i = 0; mesh && i < mesh->part_count; i++) {
        const wbm_mesh_part *part = &mesh->parts[i];
        if (part->kind != WBM_MESH_SURFACE && part->kind != WBM_MESH_STRUCTURE) continue;
        polygon triangle = {.count = 3};
        for (uint32_t k = 0; k < part->index_count; k++) {
            const wbm_vertex *vertex = &mesh->vertices[mesh->indices[part->first_index + k]];
            triangle.corners[k % 3] = in_cells(work, wbm_add(mesh->origin, wbm_from_floats(vertex->position)));
            if (k % 3 == 2) cover(work, part, &triangle);
        }
    }
    return true;
}

static wbm_status keep_shores(const wbm_snapshot *snapshot, const wbm_tile_data *tile, wbm_leeway *leeway,
                              wbm_error *error) {
    for (size_t b = 0; b < WBM_TILE_SIDE; b++) {
        wbm_xz places[WBM_TILE_SIDE];
        double levels[WBM_TILE_SIDE];
        for (size_t a = 0; a < WBM_TILE_SIDE; a++)
            places[a] = wbm_xz_along(tile->origin, (wbm_xz){(double)a, (double)b}, tile->spacing);
        WBM_TRY(wbm_water_levels(&snapshot->land.landscape.plots->waters, places, WBM_TILE_SIDE, levels, error));
        for (size_t a = 0, i = b * WBM_TILE_SIDE; a < WBM_TILE_SIDE; a++, i++) {
            const double depth = levels[a] - tile->heights[i], most = wbm_max(fabs(depth) / 2, SMALL_MOVE);
            limit(depth > 0 ? &leeway->rise[i] : &leeway->fall[i], most);
            if (depth > 0) limit(&leeway->seam_rise[i], most);
        }
    }
    return WBM_OK;
}

uint64_t wbm_leeway_waters_hash(const wbm_snapshot *snapshot, wbm_area area) {
    return wbm_snapshot_water_count(snapshot) ? wbm_waters_hash(&snapshot->land.landscape.plots->waters, area) : 0;
}

wbm_status wbm_find_leeway(const wbm_snapshot *snapshot, const wbm_tile_data *tile, wbm_leeway *leeway,
                           wbm_error *error) {
    for (size_t i = 0; i < WBM_TILE_VERTICES; i++) leeway->rise[i] = leeway->fall[i] = leeway->seam_rise[i] = INFINITY;
    if (wbm_snapshot_water_count(snapshot)) WBM_TRY(keep_shores(snapshot, tile, leeway, error));
    survey work = {tile,
                   wbm_context_registry(wbm_snapshot_context(snapshot)),
                   leeway,
                   {(double)tile->place.i * WBM_TILE_CELLS, (double)tile->place.j * WBM_TILE_CELLS}};
    const double width = WBM_TILE_CELLS * tile->spacing;
    const wbm_area area = {tile->origin.x, tile->origin.z, tile->origin.x + width, tile->origin.z + width};
    return wbm_snapshot_visit_pieces_in(snapshot, wbm_area_grown(area, WBM_LEEWAY_CELLS * tile->spacing), survey_piece,
                                        &work, error);
}
