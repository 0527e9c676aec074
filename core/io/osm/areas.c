/* Regions from a map's ways: a closed way, a multipolygon, and the sea beside its coastlines.
 *
 * Ways are merged end to end into lines, by the ids of their nodes. A multipolygon is what lies within an odd number of
 * its rings, which needs no roles. Where a member is missing that could turn a courtyard inside out, so its inner rings
 * are then taken from its outer ones.
 *
 * A coastline has the sea on its right. An extract cuts it off, so each loose end is led straight away from the middle
 * of the map to a far circle, and round that to the next loose start. */
#include "base/error.h"
#include "geometry/region/region.h"
#include "io/osm/map.h"

#include <string.h>

/* Metres: a coastline that breaks off is joined to one that starts within this. */
#define COAST_GAP 150.0
/* Radians between the corners of the far circle. */
#define CIRCLE_STEP 0.2

/* Part of a way that has all its nodes. */
typedef struct way_run {
    int64_t ends[2];
    wbm_contour line;
    bool is_inner, is_used;
} way_run;

typedef struct run_end {
    int64_t node;
    way_run *run;
    int end;
} run_end;

typedef struct merger {
    wbm_arena *arena;
    const wbm_osm_map *map;
    const wbm_osm_layout_desc *desc;
    WBM_ARRAY(way_run) runs;
    run_end *ends; /* By node. */
    size_t broken;
} merger;

typedef struct area_job {
    const wbm_osm_map *map;
    const wbm_osm_layout_desc *desc;
    wbm_osm_type type;
    size_t index;
    size_t *broken;
    const wbm_osm_sea_desc *sea;
} area_job;

static void add_way(merger *work, size_t way, bool is_inner) {
    size_t count = 0;
    const int64_t *nodes = wbm_osm_way_nodes(work->map, way, &count);
    wbm_xz *points = wbm_arena_alloc(work->arena, count, sizeof *points);
    bool is_whole = false;
    for (size_t first = 0, end = 0; first < count; first = ++end) {
        while (end < count && wbm_osm_locate(work->map, work->desc, nodes[end], &points[end])) end++;
        if (end - first < 2) continue;
        WBM_APPEND(work->arena, &work->runs,
                   (way_run){{nodes[first], nodes[end - 1]}, {points + first, end - first}, is_inner});
        is_whole = end - first == count;
    }
    work->broken += !is_whole;
}

static int compare_ends(const void *first, const void *second) {
    const run_end *a = first, *b = second;
    if (a->node != b->node) return WBM_COMPARE(a->node, b->node);
    return a->run != b->run ? WBM_COMPARE(a->run, b->run) : WBM_COMPARE(a->end, b->end);
}

static void index_ends(merger *work) {
    work->ends = wbm_arena_alloc(work->arena, 2 * work->runs.count, sizeof *work->ends);
    for (size_t i = 0; i < 2 * work->runs.count; i++)
        work->ends[i] = (run_end){work->runs.items[i / 2].ends[i % 2], &work->runs.items[i / 2], (int)(i % 2)};
    wbm_sort(work->ends, 2 * work->runs.count, sizeof *work->ends, compare_ends);
}

/* An unused run that ends at a node: with that end of it, or for a negative `end`, either. */
static const run_end *unused_at(const merger *work, int64_t node, int end) {
    size_t low = 0;
    for (size_t high = 2 * work->runs.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (work->ends[middle].node < node) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < 2 * work->runs.count && work->ends[low].node == node; low++) {
        if (!work->ends[low].run->is_used && (end < 0 || work->ends[low].end == end)) return &work->ends[low];
    }
    return NULL;
}

/* The line that starts with a run, and goes on until it closes or breaks off. */
static way_run merge_from(const merger *work, way_run *first, bool keeps_direction) {
    way_run merged = *first;
    wbm_polyline points = {0};
    for (const run_end *next = &(run_end){.run = first}; next;) {
        const wbm_contour line = next->end ? wbm_contour_reversed(work->arena, next->run->line) : next->run->line;
        for (size_t i = points.count > 0; i < line.point_count; i++) WBM_APPEND(work->arena, &points, line.points[i]);
        next->run->is_used = true;
        merged.ends[1] = next->run->ends[!next->end];
        next = merged.ends[1] == merged.ends[0] ? NULL : unused_at(work, merged.ends[1], keeps_direction ? 0 : -1);
    }
    merged.line = (wbm_contour){points.items, points.count};
    return merged;
}

static int compare_indices(const void *a, const void *b) { return WBM_COMPARE(*(const size_t *)a, *(const size_t *)b); }

static void add_members(merger *work, size_t relation) {
    size_t count = 0;
    const wbm_osm_member *members = wbm_osm_members(work->map, relation, &count);
    WBM_ARRAY(size_t) ways = {0}; /* Each is twice the index, and 1 more for an inner one. */
    for (const wbm_osm_member *member = members; count && member < members + count; member++) {
        const bool is_inner = strcmp(member->role, "inner") == 0;
        if (member->type != WBM_OSM_WAY || (*member->role && !is_inner && strcmp(member->role, "outer") != 0)) continue;
        const size_t way = wbm_osm_find(work->map, WBM_OSM_WAY, member->id);
        work->broken += way == WBM_OSM_MISSING;
        if (way != WBM_OSM_MISSING) WBM_APPEND(work->arena, &ways, 2 * way + is_inner);
    }
    wbm_sort(ways.items, ways.count, sizeof *ways.items, compare_indices);
    for (size_t i = 0; i < ways.count; i++) {
        if (!i || ways.items[i] / 2 != ways.items[i - 1] / 2) add_way(work, ways.items[i] / 2, ways.items[i] % 2);
    }
}

static wbm_status assemble_area(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error) {
    const area_job *job = user;
    merger work = {arena, job->map, job->desc};
    if (job->type == WBM_OSM_WAY) add_way(&work, job->index, false);
    if (job->type == WBM_OSM_RELATION) add_members(&work, job->index);
    index_ends(&work);
    wbm_contours inner = {0};
    size_t open = 0;
    for (size_t i = 0; i < work.runs.count; i++) {
        if (work.runs.items[i].is_used) continue;
        const way_run ring = merge_from(&work, &work.runs.items[i], false);
        open += ring.ends[0] != ring.ends[1];
        if (ring.ends[0] == ring.ends[1]) WBM_APPEND(arena, ring.is_inner ? &inner : rings, ring.line);
    }
    *job->broken = work.broken ? work.broken : open;
    if (*job->broken) {
        WBM_TRY(wbm_contours_resolve(arena, rings, WBM_WINDING_ODD, error));
        WBM_TRY(wbm_contours_resolve(arena, &inner, WBM_WINDING_ODD, error));
    }
    for (size_t i = 0; i < inner.count; i++) WBM_APPEND(arena, rings, wbm_contour_reversed(arena, inner.items[i]));
    return *job->broken ? wbm_contours_resolve(arena, rings, WBM_WINDING_POSITIVE, error) : WBM_OK;
}

wbm_status wbm_osm_region(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, wbm_osm_type type, size_t index,
                          wbm_region **region, size_t *broken, wbm_error *error) {
    size_t ignored = 0;
    return wbm_region_make(wbm_context_allocator(map->context), assemble_area,
                           &(area_job){map, desc, type, index, broken ? broken : &ignored}, WBM_WINDING_ODD, region,
                           error);
}

typedef struct far_circle {
    wbm_xz middle;
    double radius;
} far_circle;

/* Clockwise from above, which keeps the inside of the circle on the right. */
static double bearing_of(far_circle circle, wbm_xz place) {
    return wbm_atan2(place.z - circle.middle.z, place.x - circle.middle.x);
}

static double turn_between(far_circle circle, wbm_xz from, wbm_xz to) {
    const double turn = bearing_of(circle, to) - bearing_of(circle, from);
    return turn < 0 ? turn + 2 * WBM_PI : turn;
}

static void add_arc(wbm_arena *arena, wbm_polyline *ring, far_circle circle, double from, double turn) {
    const int steps = 1 + (int)(turn / CIRCLE_STEP);
    for (int i = 0; i <= steps; i++) {
        const wbm_sincos at = wbm_sincos_of_degrees(wbm_degrees(from + turn * i / steps));
        WBM_APPEND(arena, ring, wbm_xz_along(circle.middle, (wbm_xz){at.cos, at.sin}, circle.radius));
    }
}

/* The coast that follows a loose end: over a gap, or else round the circle. Of those in use, only `first` counts. */
static way_run *coast_after(wbm_arena *arena, wbm_polyline *ring, far_circle circle, const way_run *last,
                            way_run *first, const way_run *end) {
    const wbm_xz from = last->line.points[last->line.point_count - 1];
    way_run *nearest = first, *next = first;
    for (way_run *coast = first; coast < end; coast++) {
        if (coast->is_used) continue;
        const wbm_xz start = coast->line.points[0];
        if (wbm_xz_distance(from, start) < wbm_xz_distance(from, nearest->line.points[0])) nearest = coast;
        if (turn_between(circle, from, start) < turn_between(circle, from, next->line.points[0])) next = coast;
    }
    /* A short coast's own two ends are near each other, and are no gap. */
    const double gap = wbm_xz_distance(from, nearest->line.points[0]);
    double length = 0;
    for (size_t i = 1; i < ring->count; i++) length += wbm_xz_distance(ring->items[i - 1], ring->items[i]);
    if (gap <= (nearest == first ? wbm_min(COAST_GAP, length / 10) : COAST_GAP)) return nearest;
    add_arc(arena, ring, circle, bearing_of(circle, from), turn_between(circle, from, next->line.points[0]));
    return next;
}

static wbm_status assemble_sea(const void *user, wbm_arena *arena, wbm_contours *rings, wbm_error *error) {
    (void)error;
    const area_job *job = user;
    merger work = {arena, job->map, job->desc};
    for (size_t i = 0; i < job->sea->coast_count; i++) add_way(&work, job->sea->coasts[i], false);
    index_ends(&work);
    far_circle circle = {job->sea->middle};
    for (const way_run *run = work.runs.items; work.runs.count && run < work.runs.items + work.runs.count; run++) {
        for (size_t i = 0; i < run->line.point_count; i++)
            circle.radius =
                wbm_max(circle.radius, wbm_xz_distance(circle.middle, run->line.points[i]) + job->sea->reach);
    }
    /* First the lines that have a loose start, and then the rings. */
    WBM_ARRAY(way_run) coasts = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < work.runs.count; i++) {
            way_run *run = &work.runs.items[i];
            if (run->is_used || (!pass && unused_at(&work, run->ends[0], 1))) continue;
            const way_run coast = merge_from(&work, run, true);
            if (coast.ends[0] == coast.ends[1]) WBM_APPEND(arena, rings, wbm_contour_reversed(arena, coast.line));
            if (coast.ends[0] != coast.ends[1]) WBM_APPEND(arena, &coasts, coast);
        }
    }
    for (size_t i = 0; i < coasts.count; i++) {
        wbm_polyline ring = {0};
        for (way_run *coast = &coasts.items[i]; !coast->is_used;) {
            coast->is_used = true;
            for (size_t k = 0; k < coast->line.point_count; k++) WBM_APPEND(arena, &ring, coast->line.points[k]);
            coast = coast_after(arena, &ring, circle, coast, &coasts.items[i], coasts.items + coasts.count);
        }
        if (ring.count) WBM_APPEND(arena, rings, wbm_contour_reversed(arena, (wbm_contour){ring.items, ring.count}));
    }
    double area = 0;
    for (size_t i = 0; i < rings->count; i++) area += wbm_contour_area(rings->items[i]);
    if (area < 0) { /* There are only islands. */
        wbm_polyline all = {0};
        add_arc(arena, &all, circle, 0, 2 * WBM_PI);
        WBM_APPEND(arena, rings, wbm_contour_reversed(arena, (wbm_contour){all.items, all.count}));
    }
    return WBM_OK;
}

wbm_status wbm_osm_sea(const wbm_osm_map *map, const wbm_osm_layout_desc *desc, const wbm_osm_sea_desc *sea,
                       wbm_region **region, wbm_error *error) {
    WBM_TRY(wbm_check_list(sea->coasts, sea->coast_count, map->ways.count, "coasts", error));
    WBM_TRY(wbm_check_vec3(wbm_xz_at(sea->middle, 0), WBM_MAX_COORDINATE, "middle", error));
    WBM_TRY(wbm_check_positive(sea->reach, WBM_MAX_REGION_OFFSET, "reach", error));
    return wbm_region_make(wbm_context_allocator(map->context), assemble_sea, &(area_job){map, desc, .sea = sea},
                           WBM_WINDING_POSITIVE, region, error);
}
