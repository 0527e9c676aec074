/* Finds a river's own way down.
 *
 * Each stride goes to the lowest point of a circle. That is steepest descent with no grid to favour any direction, and
 * it keeps to the floor of a valley. In a hollow it takes the way to lower ground that cuts least earth, which
 * Dijkstra's algorithm finds on a grid: the least-cost breaching of Lindsay and Dhun (2015). So the ground at its head
 * only ever falls, and it cannot go round in a circle. The line is then smoothed, and meanders where the valley leaves
 * room. */
#include "base/containers/map.h"
#include "base/containers/priority_queue.h"
#include "base/error.h"
#include "world/rivers/stages.h"

/* Metres. A stride is as long as the river is wide, within these. */
#define SHORTEST_STRIDE 8.0
#define LONGEST_STRIDE 64.0
/* Metres: it leaves no hollow whose rim is higher. */
#define DEEPEST_BREACH 60.0
/* A metre of cut is worth a detour of so many metres, for each metre of its length. */
#define CUT_PRICE 2.0
/* Smoothing shortens the line, so it is traced for so many times the river's length. */
#define LENGTH_MARGIN 1.25
/* In widths: how far a meander swings out, at most, and over what distance. */
#define MEANDER_SWING 2.0
#define MEANDER_WAVELENGTH 6.0
/* Metres that a meander may climb up the side of its valley. */
#define MEANDER_CLIMB 0.75
/* The share by which the width and the depth vary, and over how many widths. */
#define UNEVENNESS 0.18
#define UNEVEN_WAVELENGTH 3.5

enum { DIRECTIONS = 16, BLOCK_SIDE = 8, BLOCK_CELLS = BLOCK_SIDE * BLOCK_SIDE, SMOOTHING_PASSES = 3 };
/* Cells that one breach may try, and all of a river's together. */
enum { MOST_IN_BREACH = 1 << 16, MOST_IN_ALL = 1 << 20 };
/* Strides back within which a breach may double back on the way that led to it. */
enum { LOOP_STRIDES = 256 };

typedef struct cell {
    struct cell *parent;
    int32_t i, j;
    double height, cost;
    size_t breach; /* The one that `parent` and `cost` belong to. */
} cell;

typedef struct tracer {
    wbm_arena arena;
    const wbm_land_plan *plan;
    const wbm_river_spec *spec;
    double stride;
    wbm_xz heading;
    double height; /* At its head. */
    double length;
    WBM_ARRAY(wbm_xz) path;
    wbm_map blocks; /* Of cells. */
    WBM_ARRAY(cell *) reached;
    wbm_queue queue; /* Of places in that list. */
    size_t breaches, tried;
    wbm_arena *parent;
    wbm_descent *descent;
} tracer;

static wbm_xz head_of(const tracer *work) { return work->path.items[work->path.count - 1]; }

/* Of the ground, or of the water over it. `is_wet` may be NULL, and is of the first place. */
static wbm_status sample(tracer *work, const wbm_xz *places, size_t count, double *heights, bool *is_wet,
                         wbm_error *error) {
    float ground[BLOCK_CELLS];
    WBM_ASSERT(count > 0 && count <= BLOCK_CELLS);
    WBM_TRY(wbm_sample_river_land(work->plan, places, count, ground, heights, error));
    if (is_wet) *is_wet = heights[0] > ground[0];
    for (size_t i = 0; i < count; i++) heights[i] = wbm_max(heights[i], ground[i]);
    work->descent->read = wbm_area_union(work->descent->read, wbm_area_round(places, count));
    return WBM_OK;
}

static void go_to(tracer *work, wbm_xz place) {
    const wbm_xz step = wbm_xz_sub(place, head_of(work));
    work->heading = wbm_xz_unit(step);
    work->length += wbm_xz_length(step);
    WBM_APPEND(&work->arena, &work->path, place);
}

static wbm_xz stride_towards(const tracer *work, double direction) {
    const wbm_sincos turn = wbm_sincos_of_degrees(direction * (360.0 / DIRECTIONS));
    return wbm_xz_along(wbm_xz_along(head_of(work), work->heading, work->stride * turn.cos),
                        wbm_xz_right(work->heading), work->stride * turn.sin);
}

/* Over level ground it goes straight on. */
static wbm_status stride_down(tracer *work, bool *has_moved, wbm_error *error) {
    wbm_xz places[DIRECTIONS];
    double heights[DIRECTIONS];
    for (int k = 0; k < DIRECTIONS; k++) places[k] = stride_towards(work, k);
    WBM_TRY(sample(work, places, DIRECTIONS, heights, NULL, error));
    int best = 0;
    for (int k = 1; k < DIRECTIONS; k++) best = heights[k] < heights[best] ? k : best;
    *has_moved = heights[best] < work->height || (best == 0 && heights[0] == work->height);
    if (!*has_moved) return WBM_OK;
    /* The bottom of a parabola through the lowest and its neighbours may be lower still. */
    const double left = heights[(best + DIRECTIONS - 1) % DIRECTIONS], right = heights[(best + 1) % DIRECTIONS];
    const double bend = left + right - 2 * heights[best];
    const wbm_xz refined = stride_towards(work, best + (bend > 0 ? (left - right) / (2 * bend) : 0));
    double there = 0;
    WBM_TRY(sample(work, &refined, 1, &there, NULL, error));
    go_to(work, there < heights[best] ? refined : places[best]);
    work->height = wbm_min(there, heights[best]);
    return WBM_OK;
}

static wbm_xz place_of(const tracer *work, const cell *at) {
    return (wbm_xz){at->i * work->stride, at->j * work->stride};
}

static wbm_status cell_at(tracer *work, int32_t i, int32_t j, cell **found, wbm_error *error) {
    const int32_t column = (int32_t)((uint32_t)i % BLOCK_SIDE), row = (int32_t)((uint32_t)j % BLOCK_SIDE);
    const uint64_t key = wbm_grid_key(i - column, j - row);
    cell *block = wbm_map_get(&work->blocks, key);
    if (!block) {
        block = wbm_arena_alloc(&work->arena, BLOCK_CELLS, sizeof *block);
        wbm_xz places[BLOCK_CELLS];
        double heights[BLOCK_CELLS];
        for (int32_t k = 0; k < BLOCK_CELLS; k++) {
            block[k] = (cell){.i = i - column + k % BLOCK_SIDE, .j = j - row + k / BLOCK_SIDE};
            places[k] = place_of(work, &block[k]);
        }
        WBM_TRY(sample(work, places, BLOCK_CELLS, heights, NULL, error));
        for (int k = 0; k < BLOCK_CELLS; k++) block[k].height = heights[k];
        wbm_arena_require(&work->arena, wbm_map_put(&work->blocks, work->arena.allocator, key, block));
    }
    *found = &block[row * BLOCK_SIDE + column];
    return WBM_OK;
}

static void offer(tracer *work, cell *to, cell *from, double cost) {
    if (to->breach == work->breaches && to->cost <= cost) return;
    *to = (cell){from, to->i, to->j, to->height, cost, work->breaches};
    wbm_queue_push(&work->arena, &work->queue, (wbm_queued){cost, work->reached.count});
    WBM_APPEND(&work->arena, &work->reached, to);
}

static wbm_status offer_neighbours(tracer *work, cell *from, wbm_error *error) {
    for (int k = 0; k < 9; k++) {
        const int di = k % 3 - 1, dj = k / 3 - 1;
        cell *to = NULL;
        WBM_TRY(cell_at(work, from->i + di, from->j + dj, &to, error));
        const double cut = wbm_max(to->height - work->height, 0);
        if (cut <= DEEPEST_BREACH) offer(work, to, from, from->cost + sqrt(di * di + dj * dj) * (1 + CUT_PRICE * cut));
    }
    return WBM_OK;
}

/* Leaves the path where the breach first comes near it, so that it never doubles back. */
static void follow_breach(tracer *work, cell *outlet) {
    work->reached.count = 0;
    for (cell *at = outlet; at; at = at->parent) WBM_APPEND(&work->arena, &work->reached, at);
    size_t kept = work->path.count, next = work->reached.count;
    for (size_t i = kept > LOOP_STRIDES ? kept - LOOP_STRIDES : 0; i < kept; i++) {
        for (size_t k = 0; k < next; k++) {
            if (wbm_xz_distance(work->path.items[i], place_of(work, work->reached.items[k])) >= work->stride) continue;
            kept = i + 1;
            next = k;
        }
    }
    for (; work->path.count > kept; work->path.count--)
        work->length -= wbm_xz_distance(head_of(work), work->path.items[work->path.count - 2]);
    if (next == 0 && wbm_xz_distance(head_of(work), place_of(work, outlet)) > 0) next = 1;
    while (next-- > 0) go_to(work, place_of(work, work->reached.items[next]));
    work->height = outlet->height;
}

static wbm_status breach(tracer *work, bool *has_moved, wbm_error *error) {
    const wbm_xz start = wbm_xz_scale(head_of(work), 1 / work->stride);
    cell *at = NULL;
    WBM_TRY(cell_at(work, (int32_t)round(start.x), (int32_t)round(start.z), &at, error));
    work->breaches++;
    work->queue.count = work->reached.count = 0;
    offer(work, at, NULL, 0);
    for (size_t tried = 0; work->queue.count && tried < MOST_IN_BREACH && work->tried < MOST_IN_ALL;) {
        const wbm_queued next = wbm_queue_pop(&work->queue);
        at = work->reached.items[next.item];
        if (next.cost > at->cost) continue;
        tried++;
        work->tried++;
        *has_moved = at->height < work->height;
        if (*has_moved) break;
        WBM_TRY(offer_neighbours(work, at, error));
    }
    if (*has_moved) follow_breach(work, at);
    return WBM_OK;
}

static wbm_status descend(tracer *work, wbm_error *error) {
    WBM_APPEND(&work->arena, &work->path, work->spec->points[0].place);
    WBM_TRY(sample(work, work->path.items, 1, &work->height, NULL, error));
    const double source = work->height;
    while (work->length < LENGTH_MARGIN * work->spec->length) {
        bool has_moved = false, is_wet = false;
        WBM_TRY(stride_down(work, &has_moved, error));
        if (!has_moved) WBM_TRY(breach(work, &has_moved, error));
        work->descent->is_trapped = !has_moved;
        double surface = 0;
        WBM_TRY(sample(work, &work->path.items[work->path.count - 1], 1, &surface, &is_wet, error));
        /* A river may start in a lake. */
        if (!has_moved || (is_wet && surface < source)) break;
    }
    /* One stride more takes it past the shore, and gives a river that could not start a second point. */
    go_to(work, stride_towards(work, 0));
    return WBM_OK;
}

static void smooth_path(tracer *work) {
    const size_t count = work->path.count;
    double *x = wbm_arena_alloc(&work->arena, 2 * count, sizeof *x), *z = x + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = work->path.items[i].x;
        z[i] = work->path.items[i].z;
    }
    wbm_smooth_values(x, count, SMOOTHING_PASSES);
    wbm_smooth_values(z, count, SMOOTHING_PASSES);
    const wbm_river_point *sizes = work->spec->points;
    double s = 0;
    for (size_t i = 0; i < count; i++) {
        const wbm_xz place = {x[i], z[i]};
        if (i > 0) s += wbm_xz_distance(place, (wbm_xz){x[i - 1], z[i - 1]});
        const double t = wbm_min(s / wbm_min(work->spec->length, work->length), 1);
        const double swell = 1 + UNEVENNESS * wbm_river_noise(place, UNEVEN_WAVELENGTH * work->stride);
        const double width = wbm_lerp(sizes[0].width, sizes[1].width, t);
        /* A stream keeps to its side of the limit, or a road would cross it by chance on a bridge or a culvert. */
        const double uneven = width <= WBM_CULVERT_WIDTH ? wbm_min(width * swell, WBM_CULVERT_WIDTH)
                                                         : wbm_max(width * swell, (width + WBM_CULVERT_WIDTH) / 2);
        WBM_APPEND(work->parent, &work->descent->points,
                   (wbm_river_point){place, uneven, wbm_lerp(sizes[0].depth, sizes[1].depth, t)});
    }
}

static wbm_status meander(tracer *work, wbm_error *error) {
    wbm_river_point *points = work->descent->points.items;
    const size_t count = work->descent->points.count;
    const double width = work->spec->points[1].width, scale = wbm_max(width, SHORTEST_STRIDE / 2);
    wbm_xz *swings = WBM_ARENA_NEW(&work->arena, wbm_xz, count);
    double *shares = WBM_ARENA_NEW(&work->arena, double, count);
    for (size_t i = 1; i + 1 < count; i++) {
        const double swing = MEANDER_SWING * scale * wbm_river_noise(points[i].place, MEANDER_WAVELENGTH * scale);
        swings[i] = wbm_xz_scale(wbm_xz_right(wbm_river_tangent(points, count, i)), swing);
        double heights[2];
        WBM_TRY(
            sample(work, (wbm_xz[]){points[i].place, wbm_xz_add(points[i].place, swings[i])}, 2, heights, NULL, error));
        /* It sets in over as many strides as it swings out. */
        const double from_end = (double)(i < count - 1 - i ? i : count - 1 - i) * work->stride;
        shares[i] = wbm_ease(from_end / (MEANDER_WAVELENGTH * scale)) * MEANDER_CLIMB /
                    wbm_max(fabs(heights[1] - heights[0]), MEANDER_CLIMB);
    }
    wbm_smooth_values(shares, count, SMOOTHING_PASSES);
    for (size_t i = 0; i < count; i++) points[i].place = wbm_xz_along(points[i].place, swings[i], shares[i]);
    return WBM_OK;
}

static wbm_status trace(void *user, wbm_error *error) {
    tracer *work = user;
    WBM_TRY(descend(work, error));
    smooth_path(work);
    return meander(work, error);
}

wbm_status wbm_trace_descent(wbm_arena *arena, const wbm_land_plan *plan, const wbm_river_spec *spec,
                             wbm_descent *descent, wbm_error *error) {
    const double stride = wbm_clamp(spec->points[1].width, SHORTEST_STRIDE, LONGEST_STRIDE);
    tracer work = {{arena->allocator}, plan, spec, stride, {1, 0}, .parent = arena, .descent = descent};
    const wbm_status status = wbm_arena_run_child(arena, &work.arena, trace, &work, error);
    wbm_map_free(&work.blocks, arena->allocator);
    wbm_arena_free(&work.arena);
    return status;
}
