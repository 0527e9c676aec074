/* A moving box against a convex body, by the separating axis test with time (Eberly, "Dynamic collision detection using
 * oriented bounding boxes").
 *
 * On each axis both bodies are intervals, which overlap during one span of the motion. The bodies touch where all the
 * spans do: the latest start gives the moment and the normal, so no speed is too high. If all hold from the start, the
 * axis with the least overlap is the shortest way out. The axes are both bodies' face normals, and the cross products
 * of their edges. A cylinder has no end of those: it gets the ones towards the box's corners, which are exact for a box
 * that stays near, and a fan for a box that goes far. */
#include "geometry/hull.h"

#include "base/assert.h"

/* The sine of the angle under which two edges count as parallel, and so give no axis. */
#define PARALLEL 1e-6
/* Metres. Corners this near to the foremost share in a touch, so that a box which is nearly square on lands flat. */
#define TOUCH_SLACK 0.08

enum { CYLINDER_FAN = 8 };

typedef struct interval {
    double low, high;
} interval;

typedef struct sweep {
    const wbm_hull *hull;
    const wbm_transform *box;
    wbm_vec3 motion;
    double enters, leaves, depth;
    wbm_vec3 entry_normal, way_out;
} sweep;

static double box_reach(const wbm_transform *box, wbm_vec3 axis) {
    return fabs(wbm_dot(box->x, axis)) + fabs(wbm_dot(box->y, axis)) + fabs(wbm_dot(box->z, axis));
}

static interval project(const wbm_hull *hull, wbm_vec3 origin, wbm_vec3 axis) {
    if (hull->kind == WBM_HULL_TRIANGLE) {
        const double a = wbm_dot(wbm_sub(hull->corners[0], origin), axis),
                     b = wbm_dot(wbm_sub(hull->corners[1], origin), axis),
                     c = wbm_dot(wbm_sub(hull->corners[2], origin), axis);
        return (interval){wbm_min(a, wbm_min(b, c)), wbm_max(a, wbm_max(b, c))};
    }
    const wbm_transform *frame = &hull->frame;
    const double middle = wbm_dot(wbm_sub(frame->position, origin), axis);
    const wbm_xz rim = {wbm_dot(frame->x, axis), wbm_dot(frame->z, axis)};
    const double reach =
        hull->kind == WBM_HULL_BOX ? box_reach(frame, axis) : fabs(wbm_dot(frame->y, axis)) + wbm_xz_length(rim);
    return (interval){middle - reach, middle + reach};
}

/* False if the axis that is square to `a` and `b` keeps the bodies apart all the way. */
static bool test_axis(sweep *work, wbm_vec3 a, wbm_vec3 b) {
    wbm_vec3 axis = wbm_cross(a, b);
    const double squared = wbm_dot(axis, axis);
    if (squared <= PARALLEL * PARALLEL * wbm_dot(a, a) * wbm_dot(b, b)) return true;
    axis = wbm_scale(axis, 1 / sqrt(squared));
    /* The box's middle is in contact while it has moved from `low` to `high`. */
    const interval body = project(work->hull, work->box->position, axis);
    const double reach = box_reach(work->box, axis), low = body.low - reach, high = body.high + reach;
    const double speed = wbm_dot(work->motion, axis);
    if (wbm_min(speed, 0) >= high || wbm_max(speed, 0) <= low) return false;
    const double depth = wbm_min(-low, high);
    const wbm_vec3 outward = wbm_scale(axis, high < -low ? 1 : -1);
    if (depth < work->depth) work->depth = depth, work->way_out = outward;
    if (speed == 0) return true;
    const double enters = (speed > 0 ? low : high) / speed;
    if (enters > work->enters) work->enters = enters, work->entry_normal = outward;
    work->leaves = wbm_min(work->leaves, (speed > 0 ? high : low) / speed);
    return work->enters <= work->leaves;
}

static bool test_faces(sweep *work, const wbm_transform *box) {
    return test_axis(work, box->x, box->y) && test_axis(work, box->y, box->z) && test_axis(work, box->z, box->x);
}

static bool test_edge(sweep *work, wbm_vec3 edge) {
    return test_axis(work, edge, work->box->x) && test_axis(work, edge, work->box->y) &&
           test_axis(work, edge, work->box->z);
}

static wbm_vec3 box_corner(const wbm_transform *box, int index) {
    return wbm_transform_point(box, (wbm_vec3){index & 1 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : -1});
}

static bool test_cylinder(sweep *work, const wbm_transform *frame) {
    bool may_touch =
        test_axis(work, frame->z, frame->x) && test_edge(work, frame->y) && test_axis(work, frame->y, work->motion);
    for (int i = 0; may_touch && i < 8; i++) {
        may_touch = test_axis(work, frame->y, wbm_cross(frame->y, wbm_sub(box_corner(work->box, i), frame->position)));
    }
    for (int i = 0; may_touch && i < CYLINDER_FAN; i++) {
        const wbm_sincos turn = wbm_sincos_of_degrees(180.0 * i / CYLINDER_FAN);
        may_touch = test_axis(work, frame->y, wbm_transform_direction(frame, (wbm_vec3){turn.cos, 0, turn.sin}));
    }
    return may_touch;
}

static bool test_hull(sweep *work) {
    const wbm_hull *hull = work->hull;
    if (hull->kind == WBM_HULL_CYLINDER) return test_cylinder(work, &hull->frame);
    if (hull->kind == WBM_HULL_BOX) {
        const wbm_transform *frame = &hull->frame;
        return test_faces(work, frame) && test_edge(work, frame->x) && test_edge(work, frame->y) &&
               test_edge(work, frame->z);
    }
    const wbm_vec3 *p = hull->corners, edges[] = {wbm_sub(p[1], p[0]), wbm_sub(p[2], p[1]), wbm_sub(p[0], p[2])};
    return test_axis(work, edges[0], edges[1]) && test_edge(work, edges[0]) && test_edge(work, edges[1]) &&
           test_edge(work, edges[2]);
}

/* A cylinder's corners are the ends of the line along its side that lies furthest `towards`. */
static int list_corners(const wbm_hull *hull, wbm_vec3 towards, wbm_vec3 corners[8]) {
    const wbm_transform *frame = &hull->frame;
    if (hull->kind == WBM_HULL_TRIANGLE) {
        for (int i = 0; i < 3; i++) corners[i] = hull->corners[i];
        return 3;
    }
    const wbm_xz rim = {wbm_dot(frame->x, towards), wbm_dot(frame->z, towards)};
    if (hull->kind == WBM_HULL_CYLINDER && wbm_xz_length(rim) > PARALLEL) {
        for (int i = 0; i < 2; i++) corners[i] = wbm_transform_point(frame, wbm_xz_at(wbm_xz_unit(rim), 2 * i - 1));
        return 2;
    }
    for (int i = 0; i < 8; i++) corners[i] = box_corner(frame, i);
    return 8;
}

/* The bounds, along the axes of `basis`, of the corners that lie foremost along `side` times its Y. */
static wbm_bounds foremost(const wbm_hull *hull, const wbm_transform *basis, double side) {
    wbm_vec3 corners[8];
    const int count = list_corners(hull, wbm_scale(basis->y, side), corners);
    double front = -INFINITY;
    for (int i = 0; i < count; i++) {
        const wbm_vec3 p = wbm_sub(corners[i], basis->position);
        corners[i] = (wbm_vec3){wbm_dot(p, basis->x), wbm_dot(p, basis->y), wbm_dot(p, basis->z)};
        front = wbm_max(front, side * corners[i].y);
    }
    wbm_bounds bounds = WBM_NO_BOUNDS;
    for (int i = 0; i < count; i++) {
        if (side * corners[i].y >= front - TOUCH_SLACK) bounds = wbm_bounds_with(bounds, corners[i]);
    }
    return bounds;
}

/* What the two bodies' foremost corners have in common, seen along the normal. */
static wbm_bounds touch_patch(const wbm_hull *hull, const wbm_transform *box, wbm_vec3 normal) {
    const wbm_vec3 across = wbm_unit_or(wbm_cross(normal, WBM_UP), (wbm_vec3){1, 0, 0});
    const wbm_transform basis = {across, normal, wbm_cross(across, normal), box->position};
    const wbm_bounds a = foremost(hull, &basis, 1), b = foremost(&(wbm_hull){WBM_HULL_BOX, .frame = *box}, &basis, -1);
    const wbm_vec3 low =
        wbm_transform_point(&basis, (wbm_vec3){wbm_max(a.low.x, b.low.x), a.high.y, wbm_max(a.low.z, b.low.z)});
    const wbm_vec3 high =
        wbm_transform_point(&basis, (wbm_vec3){wbm_min(a.high.x, b.high.x), a.high.y, wbm_min(a.high.z, b.high.z)});
    return wbm_bounds_with((wbm_bounds){low, low}, high);
}

bool wbm_hull_sweep(const wbm_hull *hull, const wbm_transform *box, wbm_vec3 motion, wbm_hull_touch *touch) {
    sweep work = {hull, box, motion, .enters = -INFINITY, .leaves = 1, .depth = INFINITY};
    if (!test_faces(&work, box) || !test_hull(&work) || work.depth == INFINITY) return false;
    *touch = work.depth > 0 ? (wbm_hull_touch){0, work.depth, work.way_out}
                            : (wbm_hull_touch){wbm_max(work.enters, 0), 0, work.entry_normal};
    WBM_ASSERT(touch->share <= 1);
    wbm_transform moved = *box;
    moved.position = wbm_along(box->position, motion, touch->share);
    touch->patch = touch_patch(hull, &moved, touch->normal);
    return true;
}

bool wbm_transform_inverse_rows(const wbm_transform *frame, wbm_vec3 rows[3]) {
    const double volume = wbm_dot(frame->x, wbm_cross(frame->y, frame->z));
    if (fabs(volume) < WBM_LEAST_LENGTH) return false;
    rows[0] = wbm_scale(wbm_cross(frame->y, frame->z), 1 / volume);
    rows[1] = wbm_scale(wbm_cross(frame->z, frame->x), 1 / volume);
    rows[2] = wbm_scale(wbm_cross(frame->x, frame->y), 1 / volume);
    return true;
}

/* The heights between which a vertical line lies within a body, and the normal at the upper one. */
typedef struct plumb_line {
    interval heights;
    wbm_vec3 normal;
} plumb_line;

/* Keeps the part at which `offset + row.y * height` is from -1 to 1. */
static void clip_to_slab(plumb_line *line, wbm_vec3 row, double offset) {
    if (fabs(row.y) <= PARALLEL * wbm_length(row)) {
        if (fabs(offset) > 1) line->heights.low = INFINITY;
        return;
    }
    const double side = copysign(1, row.y), top = (side - offset) / row.y;
    line->heights.low = wbm_max(line->heights.low, (-side - offset) / row.y);
    if (top < line->heights.high) line->heights.high = top, line->normal = wbm_scale(row, side);
}

/* The same for the unit circle in two such coordinates. */
static void clip_to_tube(plumb_line *line, wbm_vec3 row_x, wbm_vec3 row_z, wbm_xz offset) {
    const wbm_xz rate = {row_x.y, row_z.y};
    const double a = wbm_xz_dot(rate, rate), b = wbm_xz_dot(rate, offset), c = wbm_xz_dot(offset, offset) - 1;
    const bool is_upright = a <= PARALLEL * PARALLEL * wbm_dot(row_x, row_x);
    if (is_upright ? c > 0 : b * b < a * c) line->heights.low = INFINITY;
    if (is_upright || b * b < a * c) return;
    const double root = sqrt(b * b - a * c), top = (root - b) / a;
    line->heights.low = wbm_max(line->heights.low, (-root - b) / a);
    if (top >= line->heights.high) return;
    const wbm_xz rim = wbm_xz_along(offset, rate, top);
    line->heights.high = top;
    line->normal = wbm_along(wbm_scale(row_x, rim.x), row_z, rim.z);
}

bool wbm_hull_top(const wbm_hull *hull, wbm_xz place, double *height, wbm_vec3 *normal) {
    WBM_ASSERT(hull->kind != WBM_HULL_TRIANGLE);
    wbm_vec3 rows[3];
    if (!wbm_transform_inverse_rows(&hull->frame, rows)) return false;
    const wbm_vec3 from = wbm_xz_at(wbm_xz_sub(place, wbm_xz_of(hull->frame.position)), 0);
    const wbm_xz offset = {wbm_dot(rows[0], from), wbm_dot(rows[2], from)};
    plumb_line line = {{-INFINITY, INFINITY}};
    clip_to_slab(&line, rows[1], wbm_dot(rows[1], from));
    if (hull->kind == WBM_HULL_BOX) {
        clip_to_slab(&line, rows[0], offset.x);
        clip_to_slab(&line, rows[2], offset.z);
    } else {
        clip_to_tube(&line, rows[0], rows[2], offset);
    }
    *height = hull->frame.position.y + line.heights.high;
    *normal = wbm_unit_or(line.normal, WBM_UP);
    return line.heights.low <= line.heights.high && line.heights.high < INFINITY;
}
