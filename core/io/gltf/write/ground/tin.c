/* Greedy insertion into a Delaunay triangulation (Garland and Heckbert 1995, "Fast polygonal approximation of terrains
 * and height fields"): start from two triangles, and add the vertex with the greatest error until none is too great.
 *
 * The usual method tests only the samples. Here the bound holds between them too: two surfaces of triangles are
 * furthest apart at a vertex of either or where their edges cross, and all those places are tested. Distance is
 * measured as if the grid were sheared a little, so that the Delaunay triangulation of all the vertices is the tile's
 * own. Any of its edges then appears as soon as both ends do. So wherever there is an error, a vertex is still missing,
 * and the method always ends within the bound.
 *
 * The tile's edges are simplified first and alone, by Douglas and Peucker's method. A vertex that is added there later
 * takes its height from that line, so a neighbour can split a triangle at it and not move. */
#include "io/gltf/write/ground/tin.h"

#include "base/assert.h"
#include "base/containers/priority_queue.h"
#include "geometry/triangulation.h"

#include <stdlib.h>
#include <string.h>

/* Of a height, and of the tolerance: what is held back for rounding to floats. */
#define ROUNDING 0x1p-21
/* The squared length of {x, z} is SQUARENESS * (x * x + z * z) - x * z. */
enum { SQUARENESS = 16, MAX_TRIANGLES = WBM_TILE_INDICES / 3, WHOLE_WEIGHT = 255, NO_VERTEX = UINT16_MAX };

/* The vertex that would mend a triangle's worst place, and by how many metres that is out of bounds. */
typedef struct fault {
    double excess;
    uint16_t vertex;
} fault;

/* An edge of the hole that an insertion digs, with the half-edge beyond it. */
typedef struct rim_edge {
    uint16_t from, to;
    uint32_t twin;
} rim_edge;

typedef struct builder {
    wbm_arena *arena;
    const wbm_tin_input *input;
    wbm_tin_tolerance tolerance;
    const uint8_t *layers[WBM_MAX_TERRAIN_MATERIALS];
    size_t layer_count;
    float rise[WBM_TILE_VERTICES], fall[WBM_TILE_VERTICES];
    bool is_inserted[WBM_TILE_VERTICES];
    uint32_t spokes[WBM_TILE_VERTICES]; /* During an insertion: the half-edge from a vertex to the new one. */

    /* Half-edges 3t, 3t + 1 and 3t + 2 go round triangle t. */
    uint16_t starts[WBM_TILE_INDICES];
    uint32_t twins[WBM_TILE_INDICES];
    fault faults[MAX_TRIANGLES];
    bool is_dug[MAX_TRIANGLES];
    uint32_t count;

    WBM_ARRAY(uint32_t) cavity;
    WBM_ARRAY(rim_edge) rim;
    wbm_queue queue; /* Triangles, the worst first. An entry is stale unless its cost is still the triangle's. */
} builder;

static wbm_int_point point_of(uint32_t vertex) {
    return (wbm_int_point){(int32_t)(vertex % WBM_TILE_SIDE), (int32_t)(vertex / WBM_TILE_SIDE)};
}

static double within(double tolerance, double leeway, double height) {
    return wbm_max(wbm_min(tolerance, leeway) - (fabs(height) + tolerance) * ROUNDING, 0);
}

static double excess_of(double error, double rise, double fall) { return wbm_max(error - rise, -error - fall); }

/* Between two vertices of an edge, whose neighbours are `step` apart. */
static void simplify_seam(wbm_tin_input *input, int first, int last, int step, double tolerance) {
    const float *exact = input->tile->heights;
    input->is_required[first] = input->is_required[last] = true;
    input->heights[first] = exact[first];
    input->heights[last] = exact[last];
    fault worst = {0, NO_VERTEX};
    for (int i = first + step; i < last; i += step) {
        input->heights[i] = (float)wbm_lerp(exact[first], exact[last], (double)(i - first) / (last - first));
        const double excess =
            excess_of((double)input->heights[i] - exact[i], within(tolerance, input->leeway->seam_rise[i], exact[i]),
                      within(tolerance, input->leeway->fall[i], exact[i]));
        if (excess > worst.excess || tolerance == 0) worst = (fault){excess, (uint16_t)i};
    }
    if (worst.vertex == NO_VERTEX) return;
    simplify_seam(input, first, worst.vertex, step, tolerance);
    simplify_seam(input, worst.vertex, last, step, tolerance);
}

void wbm_simplify_seams(wbm_tin_input *input, double tolerance) {
    enum { LAST_ROW = WBM_TILE_CELLS * WBM_TILE_SIDE };
    memcpy(input->heights, input->tile->heights, sizeof input->heights);
    memset(input->is_required, 0, sizeof input->is_required);
    for (int side = 0; side < 2; side++) {
        simplify_seam(input, side * LAST_ROW, side * LAST_ROW + WBM_TILE_CELLS, 1, tolerance);
        simplify_seam(input, side * WBM_TILE_CELLS, side * WBM_TILE_CELLS + LAST_ROW, WBM_TILE_SIDE, tolerance);
    }
    for (int cell = 0; input->tile->holes && cell < WBM_TILE_CELLS * WBM_TILE_CELLS; cell++) {
        bool *north_west = &input->is_required[cell + cell / WBM_TILE_CELLS];
        for (int k = 0; k < 4 && input->tile->holes[cell]; k++) north_west[k / 2 * WBM_TILE_SIDE + k % 2] = true;
    }
}

/* As metres, so that the two kinds of error take their turns. */
static double excess_of_weights(const builder *work, const uint16_t corners[3], double u, double v, uint32_t vertex) {
    double most = 0;
    for (size_t i = 0; i < work->layer_count; i++) {
        const uint8_t *weights = work->layers[i];
        const double first = weights[corners[0]];
        const double mixed = first + (weights[corners[1]] - first) * u + (weights[corners[2]] - first) * v;
        most = wbm_max(most, fabs(mixed - weights[vertex]));
    }
    return (most / WHOLE_WEIGHT - work->tolerance.weight) * work->tolerance.height;
}

static fault worst_vertex(const builder *work, const uint16_t corners[3]) {
    const wbm_int_point a = point_of(corners[0]), b = point_of(corners[1]), c = point_of(corners[2]);
    const float *heights = work->input->heights;
    const double first = heights[corners[0]], per_area = 1.0 / (double)wbm_orient2d(a, b, c);
    const int32_t west = (int32_t)wbm_min(a.x, wbm_min(b.x, c.x)), east = (int32_t)wbm_max(a.x, wbm_max(b.x, c.x));
    const int32_t north = (int32_t)wbm_min(a.z, wbm_min(b.z, c.z)), south = (int32_t)wbm_max(a.z, wbm_max(b.z, c.z));
    fault worst = {0, NO_VERTEX};
    for (wbm_int_point p = {0, north}; p.z <= south; p.z++) {
        for (p.x = west; p.x <= east; p.x++) {
            const int64_t of_a = wbm_orient2d(b, c, p), of_b = wbm_orient2d(c, a, p), of_c = wbm_orient2d(a, b, p);
            const uint16_t vertex = (uint16_t)(p.z * WBM_TILE_SIDE + p.x);
            if ((of_a | of_b | of_c) < 0 || work->is_inserted[vertex]) continue;
            const double u = (double)of_b * per_area, v = (double)of_c * per_area;
            const double height = first + (heights[corners[1]] - first) * u + (heights[corners[2]] - first) * v;
            double excess =
                excess_of(height - work->input->tile->heights[vertex], work->rise[vertex], work->fall[vertex]);
            if (work->layer_count) excess = wbm_max(excess, excess_of_weights(work, corners, u, v, vertex));
            if (excess > worst.excess) worst = (fault){excess, vertex};
        }
    }
    return worst;
}

/* Tests the places where an edge crosses the tile's own that run in one direction: east, south or south-east. */
static void test_crossings(const builder *work, uint16_t from, uint16_t to, wbm_int_point direction, fault *worst) {
    const wbm_int_point a = point_of(from), b = point_of(to);
    const float *exact = work->input->tile->heights;
    const int lines = abs((b.x - a.x) * direction.z - (b.z - a.z) * direction.x);
    for (int line = 1; line < lines; line++) {
        /* The crossing, in `lines` parts of a cell. */
        const int x = a.x * lines + (b.x - a.x) * line, z = a.z * lines + (b.z - a.z) * line;
        const double share = (double)((direction.x ? x : z) % lines) / lines;
        if (share == 0) continue;
        const int start = z / lines * WBM_TILE_SIDE + x / lines,
                  end = start + direction.z * WBM_TILE_SIDE + direction.x;
        const double height = wbm_lerp(work->input->heights[from], work->input->heights[to], (double)line / lines);
        const double excess = excess_of(height - wbm_lerp(exact[start], exact[end], share),
                                        wbm_lerp(work->rise[start], work->rise[end], share),
                                        wbm_lerp(work->fall[start], work->fall[end], share));
        WBM_ASSERT(!work->is_inserted[start] || !work->is_inserted[end]);
        const bool takes_end = work->is_inserted[start] || (share > 0.5 && !work->is_inserted[end]);
        if (excess > worst->excess) *worst = (fault){excess, (uint16_t)(takes_end ? end : start)};
    }
}

static void judge(builder *work, uint32_t triangle) {
    static const wbm_int_point directions[] = {{1, 0}, {0, 1}, {1, 1}};
    const uint16_t *corners = &work->starts[3 * triangle];
    fault worst = worst_vertex(work, corners);
    const bool are_vertices_sound = worst.vertex == NO_VERTEX;
    for (int k = 0; k < 9 && are_vertices_sound; k++)
        test_crossings(work, corners[k / 3], corners[(k / 3 + 1) % 3], directions[k % 3], &worst);
    work->faults[triangle] = worst;
    if (worst.vertex != NO_VERTEX) wbm_queue_push(work->arena, &work->queue, (wbm_queued){-worst.excess, triangle});
}

/* Walks towards the point, which in a Delaunay triangulation never goes round in circles. */
static uint32_t locate(const builder *work, uint32_t triangle, wbm_int_point p) {
    for (uint32_t k = 0; k < 3;) {
        const uint32_t edge = 3 * triangle + k++;
        if (wbm_orient2d(point_of(work->starts[edge]), point_of(work->starts[wbm_next_edge(edge)]), p) >= 0) continue;
        triangle = work->twins[edge] / 3;
        k = 0;
    }
    return triangle;
}

static bool is_in_circumcircle(const builder *work, uint32_t triangle, wbm_int_point p) {
    int64_t determinant = 0;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        const wbm_int_point corner = point_of(work->starts[wbm_previous_edge(edge)]);
        const int64_t x = corner.x - p.x, z = corner.z - p.z;
        determinant += (SQUARENESS * (x * x + z * z) - x * z) *
                       wbm_orient2d(p, point_of(work->starts[edge]), point_of(work->starts[wbm_next_edge(edge)]));
    }
    return determinant > 0;
}

/* Finds the triangles whose circles hold the point (Bowyer and Watson), and the edges round them. */
static void dig_cavity(builder *work, uint32_t first, wbm_int_point p) {
    work->cavity.count = work->rim.count = 0;
    WBM_APPEND(work->arena, &work->cavity, first);
    work->is_dug[first] = true;
    for (size_t i = 0; i < 3 * work->cavity.count; i++) {
        const uint32_t edge = 3 * work->cavity.items[i / 3] + (uint32_t)(i % 3), twin = work->twins[edge];
        const rim_edge own = {work->starts[edge], work->starts[wbm_next_edge(edge)], twin};
        if (twin != WBM_NO_EDGE && work->is_dug[twin / 3]) continue;
        if (twin != WBM_NO_EDGE && is_in_circumcircle(work, twin / 3, p)) {
            WBM_APPEND(work->arena, &work->cavity, twin / 3);
            work->is_dug[twin / 3] = true;
        } else if (wbm_orient2d(point_of(own.from), point_of(own.to), p) > 0) {
            WBM_APPEND(work->arena, &work->rim, own);
        }
    }
}

static void join(builder *work, uint32_t edge, uint32_t twin) {
    work->twins[edge] = twin;
    if (twin != WBM_NO_EDGE) work->twins[twin] = edge;
}

/* Afterwards `cavity` lists the new triangles. */
static void insert(builder *work, uint32_t near, uint16_t vertex) {
    dig_cavity(work, locate(work, near, point_of(vertex)), point_of(vertex));
    work->is_inserted[vertex] = true;
    WBM_ASSERT(work->rim.count > work->cavity.count);
    while (work->cavity.count < work->rim.count) WBM_APPEND(work->arena, &work->cavity, work->count++);
    for (size_t i = 0; i < work->rim.count; i++) work->spokes[work->rim.items[i].from] = WBM_NO_EDGE;
    for (size_t i = 0; i < work->rim.count; i++) {
        const rim_edge own = work->rim.items[i];
        const uint32_t edge = 3 * work->cavity.items[i];
        memcpy(&work->starts[edge], (uint16_t[]){own.from, own.to, vertex}, 3 * sizeof *work->starts);
        join(work, edge, own.twin);
        work->twins[edge + 1] = WBM_NO_EDGE;
        work->spokes[own.to] = edge + 1;
        work->is_dug[edge / 3] = false;
    }
    for (size_t i = 0; i < work->rim.count; i++)
        join(work, 3 * work->cavity.items[i] + 2, work->spokes[work->rim.items[i].from]);
}

static void begin(builder *work) {
    enum { NORTH_EAST = WBM_TILE_CELLS, SOUTH_EAST = WBM_TILE_VERTICES - 1, SOUTH_WEST = SOUTH_EAST - NORTH_EAST };
    static const uint16_t starts[] = {0, SOUTH_WEST, SOUTH_EAST, 0, SOUTH_EAST, NORTH_EAST};
    const wbm_tin_input *input = work->input;
    for (size_t slot = 0; slot < WBM_MAX_TERRAIN_MATERIALS && work->tolerance.weight < 1; slot++) {
        if (input->tile->weights[slot]) work->layers[work->layer_count++] = input->tile->weights[slot];
    }
    for (size_t i = 0; i < WBM_TILE_VERTICES; i++) {
        work->rise[i] = (float)within(work->tolerance.height, input->leeway->rise[i], input->tile->heights[i]);
        work->fall[i] = (float)within(work->tolerance.height, input->leeway->fall[i], input->tile->heights[i]);
    }
    for (size_t edge = 0; edge < WBM_COUNT_OF(starts); edge++) {
        work->starts[edge] = starts[edge];
        work->twins[edge] = WBM_NO_EDGE;
        work->is_inserted[starts[edge]] = true;
    }
    join(work, 2, 3);
    work->count = 2;
    for (uint32_t vertex = 0; vertex < WBM_TILE_VERTICES; vertex++) {
        if (input->is_required[vertex] && !work->is_inserted[vertex]) insert(work, work->count - 1, (uint16_t)vertex);
    }
}

static void refine(builder *work) {
    for (uint32_t triangle = 0; triangle < work->count; triangle++) judge(work, triangle);
    while (work->queue.count) {
        const wbm_queued next = wbm_queue_pop(&work->queue);
        const uint32_t triangle = (uint32_t)next.item;
        const fault worst = work->faults[triangle];
        if (next.cost != -worst.excess) continue;
        bool is_replaced = false;
        if (!work->is_inserted[worst.vertex]) {
            insert(work, triangle, worst.vertex);
            for (size_t i = 0; i < work->cavity.count; i++) {
                judge(work, work->cavity.items[i]);
                is_replaced |= work->cavity.items[i] == triangle;
            }
        }
        /* A vertex that mends a crossing may lie outside the triangle, and leave it as it was. */
        if (!is_replaced) judge(work, triangle);
    }
}

/* All four corners of a hole are inserted, so a triangle with its middle there is one half of it. */
static bool is_hole(const wbm_tile_data *tile, const uint16_t corners[3]) {
    const wbm_int_point a = point_of(corners[0]), b = point_of(corners[1]), c = point_of(corners[2]);
    return tile->holes && tile->holes[(a.z + b.z + c.z) / 3 * WBM_TILE_CELLS + (a.x + b.x + c.x) / 3];
}

wbm_tin wbm_make_tin(wbm_arena *arena, const wbm_tin_input *input, wbm_tin_tolerance tolerance) {
    builder *work = WBM_ARENA_NEW(arena, builder, 1);
    work->arena = arena;
    work->input = input;
    work->tolerance = tolerance;
    begin(work);
    refine(work);
    wbm_tin made = {0};
    WBM_ARENA_RESERVE(arena, &made, work->count);
    for (const uint16_t *corners = work->starts; corners < work->starts + 3 * work->count; corners += 3) {
        if (!is_hole(input->tile, corners))
            WBM_APPEND(arena, &made, (wbm_tin_triangle){{corners[0], corners[1], corners[2]}});
    }
    return made;
}
