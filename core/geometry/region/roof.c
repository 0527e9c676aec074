/* Roofs on polygons.
 *
 * A hipped roof is the straight skeleton, scaled to its height. A gabled one is the same, with the apex of each
 * triangular hip moved out over its wall. A roof with one straight ridge, or one plane, is a function of the distance
 * across the polygon, on which the polygon's triangles are lifted; that suits any polygon, so it is also the fallback.
 * A pyramid and a dome shrink the outline towards its middle. */
#include "base/error.h"
#include "geometry/convex.h"
#include "geometry/polygon.h"
#include "geometry/region/region.h"
#include "geometry/region/skeleton.h"

/* The cosine of 25 degrees: walls that are nearer to parallel than that have a gable between them. */
#define PARALLEL_WALLS 0.9
enum { DOME_BANDS = 6 };

typedef struct roof_triangle {
    wbm_vec3 corners[3];
    bool is_gable;
} roof_triangle;

typedef struct roof_job {
    wbm_arena arena;
    const wbm_region_data *region;
    const wbm_roof_desc *desc;
    wbm_xz origin; /* Of the polygon's rings, which are moved near to 0 to keep their precision. */
    WBM_ARRAY(roof_triangle) triangles;
} roof_job;

static void add_triangle(roof_job *job, wbm_vec3 a, wbm_vec3 b, wbm_vec3 c, bool is_gable) {
    if (wbm_length(wbm_cross(wbm_sub(b, a), wbm_sub(c, a))) < WBM_FINEST_DETAIL * WBM_FINEST_DETAIL) return;
    const wbm_vec3 origin = wbm_xz_at(job->origin, 0);
    WBM_APPEND(&job->arena, &job->triangles,
               (roof_triangle){{wbm_add(origin, a), wbm_add(origin, b), wbm_add(origin, c)}, is_gable});
}

/* One plane that falls from a line, or two. */
typedef struct ridge {
    wbm_xz downhill;
    double at, run; /* Along `downhill`: where the top is, and how far from there the eaves are. */
    double height;
} ridge;

static double past_ridge(const ridge *top, wbm_xz place) { return wbm_xz_dot(top->downhill, place) - top->at; }

static wbm_vec3 on_slope(const ridge *top, wbm_xz place) {
    return wbm_xz_at(place, top->height * wbm_max(0, 1 - fabs(past_ridge(top, place)) / top->run));
}

static ridge ridge_of(const roof_job *job, const wbm_contours *rings) {
    const wbm_sincos yaw = wbm_sincos_of_degrees(wbm_or(job->desc->direction, 0));
    const wbm_xz downhill = job->desc->direction.set ? (wbm_xz){yaw.cos, -yaw.sin}
                                                     : wbm_xz_right(wbm_contours_box(rings->items, 1).forward);
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < rings->items->point_count; i++) {
        low = wbm_min(low, wbm_xz_dot(downhill, rings->items->points[i]));
        high = wbm_max(high, wbm_xz_dot(downhill, rings->items->points[i]));
    }
    const double at = job->desc->shape == WBM_ROOF_SKILLION ? low : (low + high) / 2;
    return (ridge){downhill, at, high - at, job->desc->height};
}

static void add_gable(roof_job *job, const ridge *top, wbm_xz from, wbm_xz to) {
    add_triangle(job, wbm_xz_at(from, 0), wbm_xz_at(to, 0), on_slope(top, to), true);
    add_triangle(job, wbm_xz_at(from, 0), on_slope(top, to), on_slope(top, from), true);
}

static void add_ridged(roof_job *job, const wbm_contours *rings) {
    const ridge top = ridge_of(job, rings);
    const wbm_polyline corners = wbm_contours_triangulate(&job->arena, rings);
    for (size_t first = 0; first < corners.count; first += 3) {
        for (int side = -1; side <= 1; side += 2) {
            wbm_convex part = {{corners.items[first], corners.items[first + 1], corners.items[first + 2]}, 3};
            double past[3];
            for (int i = 0; i < 3; i++) past[i] = side * past_ridge(&top, part.corners[i]);
            wbm_convex_keep(&part, past);
            for (size_t i = 2; i < part.count; i++) {
                add_triangle(job, on_slope(&top, part.corners[0]), on_slope(&top, part.corners[i - 1]),
                             on_slope(&top, part.corners[i]), false);
            }
        }
    }
    for (const wbm_contour *ring = rings->items; ring < rings->items + rings->count; ring++) {
        for (size_t i = 0; i < ring->point_count; i++) {
            const wbm_xz from = ring->points[i], to = wbm_contour_point(*ring, i + 1);
            const double before = past_ridge(&top, from), after = past_ridge(&top, to);
            const wbm_xz split = before * after < 0 ? wbm_xz_between(from, to, before / (before - after)) : to;
            add_gable(job, &top, from, split);
            add_gable(job, &top, split, to);
        }
    }
}

/* With z for `h`, a cross-section's clockwise is counter-clockwise from above. */
static wbm_uh *plan_of(wbm_arena *arena, const wbm_vec3 *nodes, const wbm_skeleton_face *face) {
    wbm_uh *plan = wbm_arena_alloc(arena, face->count, sizeof *plan);
    for (size_t i = 0; i < face->count; i++) plan[i] = (wbm_uh){nodes[face->items[i]].x, nodes[face->items[i]].z};
    return plan;
}

static bool is_sound(wbm_arena *arena, const wbm_vec3 *nodes, const wbm_skeleton_face *face) {
    const wbm_uh *plan = plan_of(arena, nodes, face);
    size_t crossing = 0;
    return wbm_polygon_area(plan, face->count) > 0 && wbm_polygon_is_simple(plan, face->count, &crossing);
}

static wbm_xz eaves_of(const wbm_vec3 *nodes, const wbm_skeleton_face *face) {
    return wbm_xz_unit(wbm_xz_of(wbm_sub(nodes[face->items[1]], nodes[face->items[0]])));
}

/* If a face is the hip between two parallel walls, and shares its apex with only theirs, it stands it upright. */
static bool make_gable(wbm_arena *arena, const wbm_skeleton *skeleton, const wbm_skeleton_face *hip) {
    if (hip->count != 3) return false;
    wbm_vec3 *nodes = skeleton->nodes.items, *apex = &nodes[hip->items[2]];
    const wbm_skeleton_face *before = hip, *after = hip;
    size_t sharing = 0;
    for (const wbm_skeleton_face *face = skeleton->faces; face < skeleton->faces + skeleton->face_count; face++) {
        for (size_t i = 2; i < face->count; i++) sharing += face->items[i] == hip->items[2];
        if (face->items[1] == hip->items[0]) before = face;
        if (face->items[0] == hip->items[1]) after = face;
    }
    if (sharing != 3 || wbm_xz_dot(eaves_of(nodes, before), eaves_of(nodes, after)) > -PARALLEL_WALLS) return false;
    const wbm_vec3 hipped = *apex;
    *apex = wbm_xz_at(wbm_xz_of(wbm_between(nodes[hip->items[0]], nodes[hip->items[1]], 0.5)), hipped.y);
    if (is_sound(arena, nodes, before) && is_sound(arena, nodes, after)) return true;
    *apex = hipped;
    return false;
}

static void add_face(roof_job *job, const wbm_vec3 *nodes, const wbm_skeleton_face *face, bool is_gable) {
    const wbm_uh *plan = plan_of(&job->arena, nodes, face);
    uint16_t(*triangles)[3] = wbm_arena_alloc(&job->arena, face->count - 2, sizeof *triangles);
    wbm_polygon_triangulate(plan, face->count, triangles);
    for (size_t i = 0; i + 2 < face->count; i++) {
        add_triangle(job, nodes[face->items[triangles[i][0]]], nodes[face->items[triangles[i][1]]],
                     nodes[face->items[triangles[i][2]]], is_gable);
    }
}

static bool try_hips(roof_job *job, const wbm_contours *rings, size_t corner_count) {
    wbm_skeleton skeleton;
    if (corner_count > WBM_MAX_HIPPED_CORNERS || !wbm_skeleton_of(&job->arena, rings, &skeleton)) return false;
    double top = WBM_FINEST_DETAIL;
    for (size_t i = 0; i < skeleton.nodes.count; i++) top = wbm_max(top, skeleton.nodes.items[i].y);
    for (size_t i = 0; i < skeleton.nodes.count; i++) skeleton.nodes.items[i].y *= job->desc->height / top;
    bool *is_gable = WBM_ARENA_NEW(&job->arena, bool, skeleton.face_count);
    for (size_t i = 0; job->desc->shape == WBM_ROOF_GABLED && i < skeleton.face_count; i++)
        is_gable[i] = make_gable(&job->arena, &skeleton, &skeleton.faces[i]);
    for (size_t i = 0; i < skeleton.face_count; i++)
        add_face(job, skeleton.nodes.items, &skeleton.faces[i], is_gable[i]);
    return true;
}

static bool try_peak(roof_job *job, wbm_contour outline) {
    const wbm_xz middle = wbm_contours_box(&outline, 1).center;
    for (size_t i = 0; i < outline.point_count; i++) {
        if (wbm_convex_area((wbm_xz[]){outline.points[i], wbm_contour_point(outline, i + 1), middle}, 3) <= 0)
            return false;
    }
    const int bands = job->desc->shape == WBM_ROOF_DOME ? DOME_BANDS : 1;
    for (size_t i = 0; i < outline.point_count; i++) {
        wbm_vec3 below[2] = {wbm_xz_at(outline.points[i], 0), wbm_xz_at(wbm_contour_point(outline, i + 1), 0)},
                 above[2];
        for (int band = 1; band <= bands; band++) {
            const wbm_sincos rise = wbm_sincos_of_degrees(90.0 * band / bands);
            for (size_t k = 0; k < 2; k++)
                above[k] = wbm_xz_at(wbm_xz_between(middle, wbm_contour_point(outline, i + k), rise.cos),
                                     job->desc->height * rise.sin);
            add_triangle(job, below[0], below[1], above[1], false);
            add_triangle(job, below[0], above[1], above[0], false);
            below[0] = above[0];
            below[1] = above[1];
        }
    }
    return true;
}

static void add_roof(roof_job *job, const wbm_polygon *polygon) {
    wbm_contours rings = wbm_polygon_contours(&job->arena, polygon);
    job->origin = (wbm_xz){floor(polygon->outline.points->x), floor(polygon->outline.points->z)};
    size_t corner_count = 0;
    for (wbm_contour *ring = rings.items; ring < rings.items + rings.count; ring++) {
        wbm_xz *points = wbm_arena_alloc(&job->arena, ring->point_count, sizeof *points);
        for (size_t i = 0; i < ring->point_count; i++) points[i] = wbm_xz_sub(ring->points[i], job->origin);
        ring->points = points;
        corner_count += ring->point_count;
    }
    const wbm_roof_shape shape = job->desc->shape;
    if ((shape == WBM_ROOF_PYRAMIDAL || shape == WBM_ROOF_DOME) && rings.count == 1 && try_peak(job, rings.items[0]))
        return;
    const bool is_straight =
        shape == WBM_ROOF_SKILLION || (shape == WBM_ROOF_GABLED && (job->desc->direction.set || corner_count <= 4));
    if (is_straight || !try_hips(job, &rings, corner_count)) add_ridged(job, &rings);
}

static wbm_status add_roofs(void *user, wbm_error *error) {
    (void)error;
    roof_job *job = user;
    for (size_t i = 0; i < job->region->polygon_count; i++) add_roof(job, &job->region->polygons[i]);
    return WBM_OK;
}

wbm_status wbm_region_roof(const wbm_region *region, const wbm_roof_desc *desc,
                           void (*visit)(void *user, const wbm_vec3 corners[3], bool is_gable), void *user,
                           wbm_error *error) {
    WBM_TRY(wbm_check_range(desc->shape, 0, WBM_ROOF_DOME, "shape", error));
    WBM_TRY(wbm_check_positive(desc->height, WBM_MAX_REGION_OFFSET, "height", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(desc->direction, 0), WBM_MAX_COORDINATE, "direction", error));
    roof_job job = {{wbm_region_allocator(region)}, wbm_region_get(region), desc};
    const wbm_status status = wbm_arena_run(&job.arena, add_roofs, &job, error);
    for (size_t i = 0; status == WBM_OK && i < job.triangles.count; i++)
        visit(user, job.triangles.items[i].corners, job.triangles.items[i].is_gable);
    wbm_arena_free(&job.arena);
    return status;
}
