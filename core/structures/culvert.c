/* Culverts: where a stream passes under a road that lies on the ground.
 *
 * The road's fill spares the channel beyond its verge, which leaves a step in the terrain there. A headwall hides that:
 * a block from the road's edge to past the step, with wings that splay back to the verge, and an arched barrel. */
#include "structures/builder.h"
#include "terrain/landforms/channel.h"

#include <string.h>

/* All in metres. */
#define WIDEST_SPAN 24.0   /* Along the road. A wider river ends against a causeway. */
#define WIDEST_BARREL 5.0  /* A wider span has several. */
#define LEAST_HEADROOM 0.6 /* From the water to the road's edge. With less it is a ford. */
#define ARCH_RISE 0.9      /* Over the water, where there is room. */
#define CROWN 0.25         /* Of concrete over the arch. */
#define JAMB 0.6           /* Of the face, beside the barrels. */
#define FACE_PROUD 0.3     /* Of the step in the terrain. */
#define UNDER_EDGE 0.02    /* The top lies so far under the road's edge, just clear of the verge. */
#define FOOTING 2.0        /* Under the bed. */
#define PARAPET_HEIGHT 0.35
#define PARAPET_WIDTH 0.35
/* The sine of the least angle between the road and the stream. */
#define LEAST_SKEW 0.3
/* The share of its part of the span that a barrel takes. */
#define BARREL_SHARE 0.8

enum { ARCH_STEPS = 8, BARREL_POINTS = ARCH_STEPS + 3, MOST_BARRELS = 5 };

bool wbm_find_culvert_mouth(const wbm_plot_index *waters, wbm_vec3 from, wbm_vec3 to, wbm_culvert_mouth *mouth) {
    wbm_channel_point stream;
    double t = 0;
    if (!wbm_channels_cross(waters, wbm_xz_of(from), wbm_xz_of(to), &t, &stream)) return false;
    const wbm_vec3 step = wbm_sub(to, from);
    const wbm_vec3 along = wbm_scale(step, 1 / wbm_xz_length(wbm_xz_of(step)));
    const double sine = wbm_xz_cross(wbm_xz_of(along), stream.forward);
    if (fabs(sine) < LEAST_SKEW) return false;
    *mouth = (wbm_culvert_mouth){.edge = wbm_between(from, to, t),
                                 .along = along,
                                 .outward = wbm_scale(wbm_xz_at(stream.forward, -stream.fall), 1 / sine),
                                 .level = stream.level,
                                 .half_span = stream.half_width / fabs(sine),
                                 .depth = stream.depth};
    return 2 * mouth->half_span <= WIDEST_SPAN && mouth->edge.y - stream.level >= LEAST_HEADROOM;
}

typedef struct headwall {
    wbm_structure_builder *structure;
    const wbm_culvert_mouth *mouth;
    double face; /* From the road's edge. */
    double foot; /* The height of its underside. */
} headwall;

/* On its top: `x` along the road from the middle of the stream, and `out` from the road's edge. */
static wbm_vec3 top_at(const headwall *wall, double x, double out) {
    const wbm_culvert_mouth *mouth = wall->mouth;
    const wbm_xz shift = wbm_xz_scale(wbm_xz_of(mouth->outward), out);
    const double rise = mouth->along.y * wbm_xz_dot(shift, wbm_xz_of(mouth->along));
    return wbm_add(wbm_along(mouth->edge, mouth->along, x), wbm_xz_at(shift, rise - UNDER_EDGE));
}

static wbm_vec3 at_height(wbm_vec3 point, double height) { return wbm_xz_at(wbm_xz_of(point), height); }

/* From its foot at the lower `x`, over the arch. */
static void trace_barrel(const headwall *wall, double middle, double half_width, double out, wbm_vec3 *points) {
    const wbm_culvert_mouth *mouth = wall->mouth;
    const double lowest_top = top_at(wall, middle, out).y - fabs(mouth->along.y) * half_width;
    const double crown = wbm_min(mouth->level + mouth->outward.y * out + ARCH_RISE, lowest_top - CROWN);
    const double rise = wbm_min(half_width, ARCH_RISE);
    for (int k = 0; k <= ARCH_STEPS; k++) {
        const wbm_sincos turn = wbm_sincos_of_degrees(180.0 * k / ARCH_STEPS);
        points[k + 1] = at_height(top_at(wall, middle - half_width * turn.cos, out), crown + rise * (turn.sin - 1));
    }
    points[0] = at_height(points[1], wall->foot);
    points[BARREL_POINTS - 1] = at_height(points[BARREL_POINTS - 2], wall->foot);
}

static void build_face(const headwall *wall, double half_length) {
    const double half_span = wall->mouth->half_span;
    const int barrels = (int)ceil(2 * half_span / WIDEST_BARREL);
    WBM_ASSERT(barrels <= MOST_BARRELS);
    wbm_vec3 face[4 + MOST_BARRELS * BARREL_POINTS];
    size_t count = 0;
    const wbm_vec3 ends[2] = {top_at(wall, -half_length, wall->face), top_at(wall, half_length, wall->face)};
    face[count++] = wbm_along(ends[0], WBM_UP, PARAPET_HEIGHT);
    face[count++] = at_height(ends[0], wall->foot);
    for (int k = 0; k < barrels; k++, count += BARREL_POINTS) {
        const double share = half_span / barrels, middle = (2 * k + 1) * share - half_span;
        wbm_vec3 rows[2 * BARREL_POINTS];
        trace_barrel(wall, middle, BARREL_SHARE * share, 0, rows);
        trace_barrel(wall, middle, BARREL_SHARE * share, wall->face, rows + BARREL_POINTS);
        wbm_structure_loft(wall->structure, rows, 2, BARREL_POINTS, 0);
        memcpy(face + count, rows + BARREL_POINTS, BARREL_POINTS * sizeof *face);
    }
    face[count++] = at_height(ends[1], wall->foot);
    face[count++] = wbm_along(ends[1], WBM_UP, PARAPET_HEIGHT);
    wbm_structure_face(wall->structure, face, count, wbm_xz_at(wbm_xz_right(wbm_xz_of(wall->mouth->along)), 0));
}

/* Its outer side is part of the face. */
static void build_parapet(const headwall *wall, double half_length) {
    const double inner = wall->face - PARAPET_WIDTH;
    const wbm_vec3 lift = {0, PARAPET_HEIGHT, 0};
    const wbm_vec3 top[4] = {
        wbm_add(top_at(wall, half_length, wall->face), lift), wbm_add(top_at(wall, half_length, inner), lift),
        wbm_add(top_at(wall, -half_length, inner), lift), wbm_add(top_at(wall, -half_length, wall->face), lift)};
    wbm_structure_face(wall->structure, top, 4, WBM_UP);
    for (int k = 0; k < 3; k++) wbm_structure_curtain(wall->structure, top[k], top[k + 1], PARAPET_HEIGHT);
}

void wbm_build_culvert(wbm_structure_builder *structure, const wbm_culvert_mouth *mouth) {
    const wbm_design *design = structure->design;
    const double verge = design->slopes.verge, face = verge + WBM_TRIANGLE_REACH * design->cell + FACE_PROUD;
    const double lowest = mouth->level + wbm_min(mouth->outward.y * face, 0) - mouth->depth;
    const headwall wall = {structure, mouth, face, lowest - FOOTING};
    const double skew = wbm_xz_length(wbm_xz_of(mouth->outward));
    const double near = mouth->half_span + JAMB, far = mouth->half_span + WBM_LEAST_SPARED * skew;
    const wbm_vec3 top[] = {top_at(&wall, -far, 0),    top_at(&wall, -far, verge), top_at(&wall, -near, face),
                            top_at(&wall, near, face), top_at(&wall, far, verge),  top_at(&wall, far, 0)};
    wbm_structure_use(structure, WBM_SLOT_BRIDGE);
    wbm_structure_face(structure, top, WBM_COUNT_OF(top), WBM_UP);
    for (size_t k = 0; k + 1 < WBM_COUNT_OF(top); k++) {
        if (k != 2) wbm_structure_curtain(structure, top[k], top[k + 1], wbm_max(top[k].y, top[k + 1].y) - wall.foot);
    }
    build_face(&wall, near);
    build_parapet(&wall, near);
}
