/* Simplifies a tile of heights into a right-triangulated irregular network (RTIN).
 *
 * A triangle is split at the middle of its hypotenuse while leaving that vertex out would lose more than the tolerance.
 * Errors are carried up from the finest level, so a vertex's is at least that of each vertex that needs it. The
 * two triangles on a hypotenuse therefore always split together, and the mesh has no T-junctions within the tile. */
#include "render/gpu/tile_mesh.h"

#include "base/assert.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = WBM_TILE_CELLS, SIDE = WBM_TILE_SIDE };

/* How much of a material's weight, of 255, and of a normal, of 32767, is as bad to lose as a cell of height. */
#define WEIGHT_PER_CELL 800.0f
#define NORMAL_PER_CELL 60000.0f

static void add_triangle(wbm_tile_mesh *mesh, int a, int b, int c) {
    WBM_ASSERT(mesh->count + 3 <= WBM_MAX_TILE_INDICES);
    mesh->indices[mesh->count++] = (uint16_t)a;
    mesh->indices[mesh->count++] = (uint16_t)b;
    mesh->indices[mesh->count++] = (uint16_t)c;
}

static bool runs_along_border(int from, int to) {
    const int column = from % SIDE, row = from / SIDE;
    return (column == to % SIDE && column % CELLS == 0) || (row == to / SIDE && row % CELLS == 0);
}

static void add_skirt(wbm_tile_mesh *mesh) {
    mesh->count_without_skirt = mesh->count;
    for (uint32_t i = 0; i < mesh->count_without_skirt; i++) {
        const int from = mesh->indices[i], to = mesh->indices[i % 3 == 2 ? i - 2 : i + 1];
        if (!runs_along_border(from, to)) continue;
        add_triangle(mesh, to, from, from + WBM_TILE_VERTICES);
        add_triangle(mesh, to, from + WBM_TILE_VERTICES, to + WBM_TILE_VERTICES);
    }
}

void wbm_tile_mesh_whole(wbm_tile_mesh *mesh, const uint8_t *holes) {
    wbm_tile_indices(mesh->indices);
    mesh->count = 0;
    for (size_t cell = 0; cell < (size_t)CELLS * CELLS; cell++) {
        if (holes && holes[cell]) continue;
        memmove(&mesh->indices[mesh->count], &mesh->indices[6 * cell], 6 * sizeof *mesh->indices);
        mesh->count += 6;
    }
    add_skirt(mesh);
}

typedef struct measuring {
    const wbm_tile_data *tile;
    const uint8_t *weights[WBM_MAX_TERRAIN_MATERIALS];
    int weight_count;
    float per_metre;
} measuring;

static float larger(float a, float b) { return a > b ? a : b; }

/* What is lost if a vertex gives way to the line between those `step` before and after it. In cells. */
static float error_at(const measuring *work, int at, int step) {
    const float *heights = &work->tile->heights[at];
    const int16_t *normals = &work->tile->normals[2 * at];
    const int bend = abs(normals[-2 * step] + normals[2 * step] - 2 * normals[0]) +
                     abs(normals[1 - 2 * step] + normals[1 + 2 * step] - 2 * normals[1]);
    float error = larger(fabsf((heights[-step] + heights[step]) / 2 - heights[0]) * work->per_metre,
                         (float)bend * (0.5f / NORMAL_PER_CELL));
    for (int i = 0; i < work->weight_count; i++) {
        const uint8_t *weights = &work->weights[i][at];
        error = larger(error, (float)abs(weights[-step] + weights[step] - 2 * weights[0]) * (0.5f / WEIGHT_PER_CELL));
    }
    return error;
}

static float error_if_inside(const float *errors, int column, int row) {
    return column >= 0 && column <= CELLS && row >= 0 && row <= CELLS ? errors[row * SIDE + column] : 0;
}

/* A vertex's error includes those of the finer vertices that need it, so that neighbours always split together. */
static void measure_errors(const measuring *work, float *errors) {
    for (int half = 1; half < CELLS; half *= 2) {
        const int quarter = half / 2;
        for (int row = 0; row <= CELLS; row += half) {
            const bool along_row = row / half % 2 == 0;
            for (int column = along_row ? half : 0; column <= CELLS; column += 2 * half) {
                float error = error_at(work, row * SIDE + column, along_row ? half : half * SIDE);
                for (int i = 0; quarter && i < 4; i++) {
                    error = larger(error, error_if_inside(errors, column + (i & 1 ? quarter : -quarter),
                                                          row + (i & 2 ? quarter : -quarter)));
                }
                errors[row * SIDE + column] = error;
            }
        }
        for (int row = half; row < CELLS; row += 2 * half) {
            for (int column = half; column < CELLS; column += 2 * half) {
                const int at = row * SIDE + column;
                const bool falling = (row / half / 2 + column / half / 2) % 2 == 0;
                const float sides = larger(larger(errors[at - half], errors[at + half]),
                                           larger(errors[at - half * SIDE], errors[at + half * SIDE]));
                errors[at] = larger(sides, error_at(work, at, half * (falling ? SIDE + 1 : SIDE - 1)));
            }
        }
    }
}

/* The long side runs from `a` to `b`. Twelve halvings reach a single cell. */
static void split(wbm_tile_mesh *mesh, int a, int b, int corner, int halvings_left) {
    const int middle = (a + b) / 2;
    if (halvings_left && mesh->errors[middle] > mesh->tolerance) {
        split(mesh, corner, a, middle, halvings_left - 1);
        split(mesh, b, corner, middle, halvings_left - 1);
    } else {
        add_triangle(mesh, a, b, corner);
    }
}

void wbm_tile_mesh_measure(wbm_tile_mesh *mesh, const wbm_tile_data *tile) {
    measuring work = {.tile = tile, .per_metre = (float)(1 / tile->spacing)};
    for (int i = 0; i < WBM_MAX_TERRAIN_MATERIALS; i++) {
        if (tile->weights[i]) work.weights[work.weight_count++] = tile->weights[i];
    }
    measure_errors(&work, mesh->errors);
}

void wbm_tile_mesh_simplify(wbm_tile_mesh *mesh, float tolerance) {
    mesh->tolerance = tolerance;
    const int north_west = 0, north_east = CELLS, south_west = CELLS * SIDE, south_east = WBM_TILE_VERTICES - 1;
    mesh->count = 0;
    split(mesh, north_west, south_east, north_east, 12);
    split(mesh, south_east, north_west, south_west, 12);
    add_skirt(mesh);
}
