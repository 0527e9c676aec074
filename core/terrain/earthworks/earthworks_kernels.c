/* The vector loops of cut and fill, built once for each instruction set.
 *
 * A slope rises with the distance from a bay's rectangle, less the verge. On a hillside as steep as itself it would
 * never meet the ground, so that distance is divided by 1 - (distance / reach)^4: near the road this changes
 * nothing, and at the bay's reach the slope is vertical. The ground is clamped with a polynomial smooth minimum,
 * which rounds off the top of a cut and the toe of a fill. */
#include "field/lanes.h"
#include "terrain/kernels.h"

/* Metres of height over which the top of a cut and the toe of a fill are rounded off. */
#define ROUNDING 1.5f
/* Metres by which the fill behind a wall keeps within its bay, which is wider than the road where that tapers. */
#define FILL_INSET 0.5f

/* Where samples lie, offset from a bay. */
typedef struct bay_offset {
    vfloat along, across, distance;
    vfloat right, past; /* From its middle line, and beyond its ends. */
} bay_offset;

WBM_INLINE bay_offset offset_from(const wbm_heightfield *ground, const wbm_bay *bay, const wbm_bay_work *work, size_t i,
                                  size_t j) {
    vfloat x = vf_load(work->x + i) - bay->x, z = vf_all(work->z[j] - bay->z);
    if (ground->places) {
        x += vf_load(ground->shift_x + j * ground->stride + i);
        z += vf_load(ground->shift_z + j * ground->stride + i);
    }
    const vfloat along = x * bay->along_x + z * bay->along_z, right = z * bay->along_x - x * bay->along_z;
    const vfloat across = vf_clamp(right, -bay->half_width, bay->half_width);
    const vfloat past = along - vf_clamp(along, 0, bay->length), beside = right - across;
    return (bay_offset){along, across, vf_sqrt(past * past + beside * beside), right, past};
}

WBM_INLINE void raise_to(float *plane, vint mask, vfloat value) {
    const vfloat old = vf_load(plane);
    vf_store(plane, vf_select(mask, vf_max(old, value), old));
}

WBM_INLINE void lower_to(float *plane, vint mask, vfloat value) {
    const vfloat old = vf_load(plane);
    vf_store(plane, vf_select(mask, vf_min(old, value), old));
}

/* The samples beyond each side of a bay that has no wall. */
WBM_INLINE vint beyond_open_sides(const wbm_bay *bay, const bay_offset *offset, unsigned holds_left) {
    vint beyond = {0};
    if (!(bay->roles & holds_left)) beyond |= offset->right < -bay->half_width;
    if (!(bay->roles & holds_left << 1)) beyond |= offset->right > bay->half_width;
    return beyond;
}

/* A bay with a wall fills only under itself, and no further towards the wall than `limit`. */
WBM_INLINE vint filled_behind_walls(const wbm_bay *bay, const bay_offset *offset, float limit) {
    vint under = offset->past == 0;
    if (bay->roles & WBM_BAY_HOLDS_LEFT_FILL) under &= offset->right >= -limit;
    if (bay->roles & WBM_BAY_HOLDS_RIGHT_FILL) under &= offset->right <= limit;
    return under | beyond_open_sides(bay, offset, WBM_BAY_HOLDS_LEFT_FILL);
}

static void shape(wbm_heightfield *ground, const wbm_bay_work *work) {
    const wbm_terrain *terrain = ground->landscape->terrain;
    const wbm_slopes *slopes = &work->footprint->slopes;
    const wbm_bay bay = *work->bay;
    const float verge = (float)slopes->verge, cut = (float)slopes->cut;
    const float fill = (float)slopes->fill, shoulder = (float)(WBM_TRIANGLE_REACH * terrain->cell);
    /* The triangles that fall from the last filled vertices must end behind the wall, at any level. */
    const float triangle = ground->places ? shoulder : (float)(WBM_TRIANGLE_REACH * ground->lattice.cell);
    const float fill_limit = bay.half_width + fminf(verge - triangle, 0) - FILL_INSET;
    const float per_metre = 1 / bay.length, grade = (bay.y[1] - bay.y[0]) * per_metre;
    for (size_t j = work->window.j0; j < work->window.j1; j++) {
        for (size_t i = work->window.i0 / WBM_LANES * WBM_LANES; i < work->window.i1; i += WBM_LANES) {
            const size_t at = j * ground->stride + i;
            const bay_offset offset = offset_from(ground, &bay, work, i, j);
            const vfloat t = vf_clamp(offset.along * per_metre, 0, 1);
            /* The grade runs on over the verge, or the next bay down a hill would dig into this one's. */
            const vfloat y = bay.y[0] - (float)WBM_ROAD_CLEARANCE +
                             grade * vf_clamp(offset.along, -verge, bay.length + verge) +
                             offset.across * (bay.tilt[0] + (bay.tilt[1] - bay.tilt[0]) * t);
            const vfloat out = vf_max(offset.distance - verge, vf_all(0));
            const vfloat share = out / (bay.reach[0] + (bay.reach[1] - bay.reach[0]) * t);
            const vint within = share < 0.999f;
            const vfloat run = out / vf_max(1.0f - share * share * (share * share), vf_all(1e-3f));
            vint cuts = within, fills = within;
            if (bay.roles & (WBM_BAY_HOLDS_LEFT_CUT | WBM_BAY_HOLDS_RIGHT_CUT))
                cuts &= (out == 0) | beyond_open_sides(&bay, &offset, WBM_BAY_HOLDS_LEFT_CUT);
            if (bay.roles & (WBM_BAY_HOLDS_LEFT_FILL | WBM_BAY_HOLDS_RIGHT_FILL))
                fills &= filled_behind_walls(&bay, &offset, fill_limit);
            if (bay.roles & WBM_BAY_CUTS) lower_to(ground->ceiling + at, cuts, y + run * cut);
            if (bay.roles & WBM_BAY_FILLS) raise_to(ground->floor + at, fills, y - run * fill);
            if (bay.roles & WBM_BAY_COVERS) {
                raise_to(ground->cover + at, within, y - vf_max(offset.distance - shoulder, run) * WBM_COVER_SLOPE);
            }
        }
    }
}

static void measure(wbm_heightfield *ground, const wbm_bay_work *work) {
    const wbm_bay bay = *work->bay;
    const float reach = (float)ground->distance_reach;
    for (size_t j = work->window.j0; j < work->window.j1; j++) {
        for (size_t i = work->window.i0 / WBM_LANES * WBM_LANES; i < work->window.i1; i += WBM_LANES) {
            const vfloat distance = offset_from(ground, &bay, work, i, j).distance - work->nearer;
            lower_to(ground->road_distance + j * ground->stride + i, distance < reach, distance);
        }
    }
}

/* The lesser, and a little less where the two are within `width` of each other. */
WBM_INLINE vfloat smooth_min(vfloat a, vfloat b, vfloat width) {
    const vfloat overlap = vf_max(width - vf_abs(a - b), vf_all(0));
    return vf_min(a, b) - overlap * overlap / (4.0f * width);
}

static void settle(wbm_heightfield *ground) {
    for (size_t at = 0; at < ground->lattice.rows * ground->stride; at += WBM_LANES) {
        const vfloat raw = vf_load(ground->heights + at);
        const vfloat least = vf_load(ground->floor + at), most = vf_load(ground->ceiling + at);
        /* On the verge floor and ceiling are one, and nothing is rounded. Elsewhere each rounding takes about a third
         * of the room between them, so that the two never meet. */
        const vfloat width = vf_clamp((most - least) * 0.35f, 1e-6f, ROUNDING);
        const vfloat filled = -smooth_min(-raw, -least, width);
        vfloat shaped = vf_max(smooth_min(filled, most, width), vf_load(ground->cover + at));
        if (ground->has_shares) {
            const vfloat share =
                vf_select(shaped < raw, vf_load(ground->cut_share + at), vf_load(ground->fill_share + at));
            shaped = vf_select(share < 1.0f, raw + share * (shaped - raw), shaped);
        }
        vf_store(ground->heights + at, shaped);
        vf_store(ground->moved + at, vf_abs(shaped - raw));
    }
}

const wbm_earthworks_kernel_table WBM_KERNEL(wbm_earthworks_kernels) = {shape, measure, settle};
