/* Makes one planar subdivision of a declared node's bands.
 *
 * The edges of all bands are snap rounded and triangulated together, but for those that lie within the lanes, which
 * are one surface. Each triangle goes to the band that shows at its centroid. The roads of a file seldom meet to the
 * millimetre, and their lanes leave gaps in the middle of a junction. So slits are closed, and holes are filled. */
#include "junction/declared/mosaic.h"

#include "geometry/polygon_union.h"

/* Metres to either side of an edge at which it is asked whether lanes lie there. */
#define BESIDE 0.05
/* Metres: a narrower gap between two roads is closed. */
#define WIDEST_SLIT 0.4
/* A hole is filled if it has fewer square metres than the first, or is on average fewer metres wide than the second.
 * One with no lane beside it is an island, and is filled only below the third. */
#define LARGEST_HOLE 150.0
#define WIDEST_HOLE 3.0
#define SMALLEST_ISLAND 2.0
/* Metres: carriageways whose heights differ by no more are level. */
#define LEVEL 0.01
/* Metres between the points that give a slope its shape. */
#define SHAPE_SPACING 1.5

typedef struct layer {
    const wbm_bands *bands;
    wbm_mosaic *mosaic;
    WBM_ARRAY(wbm_side_of_polygon) sides;
} layer;

static bool is_level(const wbm_node_plan *plan) {
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        for (const wbm_slice *slice = ribbon->slices.items; slice < ribbon->slices.items + ribbon->slices.count;
             slice++) {
            const bool has_cars = wbm_layout_has_cars(slice->layout);
            for (size_t i = 0; i < slice->deck_count; i++) {
                const double height = has_cars ? slice->deck[i].h : slice->station.frame.centre.y;
                if (fabs(height - plan->node->position.y) > LEVEL) return false;
            }
        }
    }
    return true;
}

wbm_ground_row wbm_mouth_row(const wbm_node_plan *plan, const wbm_ribbon *ribbon) {
    const int end = ribbon->member->has_arm[1];
    const wbm_slice *mouth = &ribbon->slices.items[ribbon->inner[end]];
    return wbm_ground_row_at(plan, ribbon, (end ? mouth + 1 : mouth - 1)->layout, mouth);
}

/* One with no length is a point of the triangulation. */
static void add_side(layer *work, wbm_xz from, wbm_xz to, uint32_t tag) {
    const wbm_node_plan *plan = work->mosaic->plan;
    const wbm_side_of_polygon side = {wbm_int_point_at(plan->origin, from), wbm_int_point_at(plan->origin, to), tag};
    WBM_APPEND(plan->arena, &work->sides, side);
}

static bool is_on_lane(const layer *work, wbm_xz place, uint64_t *material) {
    const wbm_band *band = wbm_band_at(work->bands, place, NULL).band;
    if (!band || !wbm_band_is_lane(band) || (*material && *material != band->look.slot->material_hash)) return false;
    *material = band->look.slot->material_hash;
    return true;
}

/* Whether lanes with one material lie on both sides of a band's edge, which has the band on its right. */
static bool is_hidden(const layer *work, const wbm_band *band, wbm_xz from, wbm_xz to) {
    const wbm_xz step = wbm_xz_sub(to, from), aside = wbm_xz_scale(wbm_xz_right(wbm_xz_unit(step)), BESIDE);
    const double inset = wbm_min(BESIDE / wbm_xz_length(step), 0.5), shares[] = {0.5, inset, 1 - inset};
    uint64_t material = wbm_band_is_lane(band) ? band->look.slot->material_hash : 0;
    for (size_t i = 0; i < WBM_COUNT_OF(shares); i++) {
        const wbm_xz place = wbm_xz_along(from, step, shares[i]);
        if (!is_on_lane(work, wbm_xz_sub(place, aside), &material)) return false;
        if (!wbm_band_is_lane(band) && !is_on_lane(work, wbm_xz_add(place, aside), &material)) return false;
    }
    return true;
}

/* Clockwise, from the left end of its first row. */
static wbm_xz outline_point(const wbm_band *band, size_t i) {
    i %= 2 * band->count;
    return i < band->count ? band->rows[i].places[0] : band->rows[2 * band->count - 1 - i].places[1];
}

/* Whether a band's left edge is the right edge of the one before it. */
static bool follows(const wbm_bands *bands, const wbm_band *band) {
    if (band == bands->list.items || band->kind == WBM_BAND_MASK || band[-1].count != band->count) return false;
    for (size_t i = 0; i < band->count; i++) {
        const wbm_xz own = band->rows[i].places[0], other = band[-1].rows[i].places[1];
        if (own.x != other.x || own.z != other.z) return false;
    }
    return true;
}

static void add_outline(layer *work, const wbm_band *band) {
    const int end = wbm_arm_end(band->ribbon->member);
    /* A mask starts on its mouth's own sides. */
    const size_t mouth = band->kind != WBM_BAND_MASK ? SIZE_MAX : end ? 2 * band->count - 1 : band->count - 1;
    const bool gives_shape = !work->mosaic->is_level && wbm_band_is_lane(band);
    bool is_open = false;
    wbm_xz last = {INFINITY, INFINITY};
    for (size_t i = follows(work->bands, band) ? band->count - 1 : 0; i < 2 * band->count; i++) {
        const wbm_xz from = outline_point(band, i), to = outline_point(band, i + 1);
        if (from.x == to.x && from.z == to.z) continue;
        const bool is_kept = i != mouth && (end >= 0 || !is_hidden(work, band, from, to));
        /* A chain needs its last point. On a slope the hidden ones give the ground its shape. */
        if (is_kept || is_open || (gives_shape && wbm_xz_distance(last, to) > SHAPE_SPACING))
            add_side(work, last = from, is_kept ? to : from, 0);
        is_open = is_kept;
    }
    if (is_open) add_side(work, outline_point(band, 0), outline_point(band, 0), 0);
}

static void add_mouth(layer *work, const wbm_ribbon *ribbon) {
    const wbm_node_plan *plan = work->mosaic->plan;
    const int end = ribbon->member->has_arm[1];
    const wbm_xz *places = wbm_mouth_row(plan, ribbon).places;
    const size_t last =
        ribbon->slices.items[end ? ribbon->slices.count - 1 : 0].layout->zone->morph->ends->ground.count - 1;
    for (size_t i = 0; i <= last; i++) {
        const size_t next = i < last ? i + 1 : i;
        add_side(work, places[end ? last - i : i], places[end ? last - next : next],
                 (uint32_t)(ribbon - plan->ribbons) + 1);
    }
}

static bool is_far(const wbm_triangulation *mesh, uint32_t triangle) {
    const wbm_half_edge *edges = &mesh->edges[3 * (size_t)triangle];
    return edges[0].from >= mesh->point_count || edges[1].from >= mesh->point_count ||
           edges[2].from >= mesh->point_count;
}

static void find_owners(const layer *work) {
    wbm_mosaic *mosaic = work->mosaic;
    const uint32_t count = (uint32_t)mosaic->mesh.edge_count / 3;
    mosaic->owners = WBM_ARENA_NEW(mosaic->plan->arena, wbm_band_step, count);
    for (uint32_t i = 0; i < count; i++) {
        if (is_far(&mosaic->mesh, i)) continue;
        const wbm_xz side = wbm_xz_between(wbm_mosaic_place(mosaic, 3 * i), wbm_mosaic_place(mosaic, 3 * i + 1), 0.5);
        mosaic->owners[i] =
            wbm_band_at(work->bands, wbm_xz_between(side, wbm_mosaic_place(mosaic, 3 * i + 2), 1.0 / 3), NULL);
    }
}

/* A mouth's sides are snapped, so the centroid of a sliver beside one may lie on its other side. */
static void settle_mouths(const layer *work) {
    const wbm_mosaic *mosaic = work->mosaic;
    for (uint32_t edge = 0; edge < mosaic->mesh.edge_count; edge++) {
        const uint32_t twin = mosaic->mesh.edges[edge].twin;
        if (!mosaic->mesh.edges[edge].tag ||
            (wbm_mosaic_has_ground(mosaic, edge) && !wbm_mosaic_has_ground(mosaic, twin)))
            continue;
        const wbm_xz from = wbm_mosaic_place(mosaic, edge), to = wbm_mosaic_place(mosaic, twin);
        const wbm_xz middle = wbm_xz_between(from, to, 0.5), right = wbm_xz_right(wbm_xz_unit(wbm_xz_sub(to, from)));
        mosaic->owners[edge / 3] = wbm_band_at(work->bands, wbm_xz_along(middle, right, -WBM_FINEST_DETAIL), NULL);
        mosaic->owners[twin / 3] = wbm_band_at(work->bands, wbm_xz_along(middle, right, WBM_FINEST_DETAIL), NULL);
    }
}

/* Whether the triangle of an edge has its third corner right beside that. */
static bool spans_slit(const wbm_mosaic *mosaic, uint32_t edge) {
    const wbm_xz from = wbm_mosaic_place(mosaic, edge);
    const wbm_xz step = wbm_xz_sub(wbm_mosaic_place(mosaic, wbm_next_edge(edge)), from),
                 apex = wbm_xz_sub(wbm_mosaic_place(mosaic, wbm_previous_edge(edge)), from);
    const double length = wbm_xz_length(step), along = wbm_xz_dot(apex, step) / length,
                 aside = fabs(wbm_xz_cross(step, apex)) / length;
    return aside < WIDEST_SLIT && along > -aside / 2 && along < length + aside / 2;
}

static void close_slits(const wbm_mosaic *mosaic) {
    const wbm_triangulation *mesh = &mosaic->mesh;
    wbm_band_step *closed = wbm_arena_copy(mesh->arena, mosaic->owners, mesh->edge_count / 3, sizeof *closed);
    for (uint32_t edge = 0; edge < mesh->edge_count; edge++) {
        const uint32_t twin = mesh->edges[edge].twin;
        if (closed[edge / 3].band || !wbm_mosaic_has_ground(mosaic, twin) || mesh->edges[twin].tag) continue;
        if (!is_far(mesh, edge / 3) && spans_slit(mosaic, edge)) closed[edge / 3] = mosaic->owners[twin / 3];
    }
    memcpy(mosaic->owners, closed, mesh->edge_count / 3 * sizeof *closed);
}

/* Triangles that no band has, as far as they adjoin. */
typedef struct gap {
    WBM_ARRAY(uint32_t) triangles;
    double area, perimeter;
    wbm_band_step beside; /* The foremost of those around it. */
    bool is_outside;
} gap;

static void spread(const wbm_mosaic *mosaic, gap *found, uint32_t edge, bool *is_seen) {
    const uint32_t twin = mosaic->mesh.edges[edge].twin;
    const wbm_band_step *other = twin == WBM_NO_EDGE ? NULL : &mosaic->owners[twin / 3];
    if (wbm_mosaic_has_ground(mosaic, twin)) {
        found->perimeter += wbm_xz_distance(wbm_mosaic_place(mosaic, edge), wbm_mosaic_place(mosaic, twin));
        if (!found->beside.band || other->band->kind < found->beside.band->kind) found->beside = *other;
    } else if (!other || other->band) {
        found->is_outside = true;
    } else if (!is_seen[twin / 3]) {
        is_seen[twin / 3] = true;
        WBM_APPEND(mosaic->mesh.arena, &found->triangles, twin / 3);
    }
}

static void fill_holes(const wbm_mosaic *mosaic) {
    const wbm_triangulation *mesh = &mosaic->mesh;
    bool *is_seen = WBM_ARENA_NEW(mesh->arena, bool, mesh->edge_count / 3);
    gap found = {0};
    for (uint32_t seed = 0; seed < mesh->edge_count / 3; seed++) {
        if (is_seen[seed] || mosaic->owners[seed].band) continue;
        found = (gap){{found.triangles.items, 0, found.triangles.capacity}};
        is_seen[seed] = true;
        WBM_APPEND(mesh->arena, &found.triangles, seed);
        for (size_t i = 0; i < found.triangles.count; i++) {
            const uint32_t first = 3 * found.triangles.items[i];
            const wbm_xz corners[] = {wbm_mosaic_place(mosaic, first), wbm_mosaic_place(mosaic, first + 1),
                                      wbm_mosaic_place(mosaic, first + 2)};
            found.area += wbm_convex_area(corners, 3);
            for (uint32_t k = 0; k < 3; k++) spread(mosaic, &found, first + k, is_seen);
        }
        if (found.is_outside || !found.beside.band) continue;
        const double width = 2 * found.area / found.perimeter;
        const bool is_filled = found.beside.band->kind <= WBM_BAND_FLUSH
                                   ? found.area < LARGEST_HOLE || width < WIDEST_HOLE
                                   : found.area < SMALLEST_ISLAND || width < WIDEST_SLIT;
        for (size_t i = 0; is_filled && i < found.triangles.count; i++)
            mosaic->owners[found.triangles.items[i]] = found.beside;
    }
}

bool wbm_mosaic_lay(const wbm_bands *bands, wbm_mosaic *mosaic) {
    const wbm_node_plan *plan = bands->plan;
    *mosaic = (wbm_mosaic){plan, is_level(plan)};
    layer work = {bands, mosaic};
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        if (wbm_arm_end(plan->ribbons[i].member) >= 0) add_mouth(&work, &plan->ribbons[i]);
    }
    for (size_t i = 0; i < bands->list.count; i++) add_outline(&work, &bands->list.items[i]);
    if (!work.sides.count || !wbm_arrangement_of(plan->arena, work.sides.items, work.sides.count, &mosaic->mesh))
        return false;
    find_owners(&work);
    settle_mouths(&work);
    close_slits(mosaic);
    fill_holes(mosaic);
    return true;
}
