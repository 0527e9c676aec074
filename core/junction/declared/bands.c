/* Lays the bands of a declared node: one for each edge of each ribbon's ground in each zone, with a row on each slice.
 * Their heights are kept as a relief over the carriageway, since the node has one surface for all its carriageways. */
#include "junction/declared/bands.h"

#include "road/section/strip_traits.h"

/* The share of a bend's radius that a band may reach into it. */
#define BEND_FILL 0.98
/* Metres: a corner of a connecting road that lies this near to one of an arm is moved onto that. */
#define SAME_CORNER 0.03
/* Metres that a mask reaches past its arm's ring, and that it has widened by then. */
#define MASK_LENGTH 2.0
#define MASK_FLARE 0.15

bool wbm_layout_has_cars(const wbm_layout *layout) {
    const wbm_cross_section *own = layout->zone->morph->ends;
    for (size_t i = 0; i < own->strips.count; i++) {
        if (wbm_section_has_lane(own->strips.items[i].slot->section, WBM_USE_CAR)) return true;
    }
    return false;
}

wbm_ground_row wbm_ground_row_at(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_layout *layout,
                                 const wbm_slice *slice) {
    const wbm_morph *morph = layout->zone->morph;
    const size_t count = morph->ends->ground.count;
    wbm_ground_row row = {slice->s, slice->points, wbm_arena_alloc(plan->arena, count, sizeof(wbm_xz)),
                          wbm_arena_alloc(plan->arena, count, sizeof(double))};
    if (slice->layout != layout) {
        wbm_uh *points = wbm_arena_alloc(plan->arena, count, sizeof *points);
        wbm_morph_ground(morph, wbm_zone_blend(layout->zone, slice->s), points);
        row.points = points;
    }
    const bool is_swept = wbm_arm_end(ribbon->member) >= 0, has_cars = wbm_layout_has_cars(layout);
    const double curvature = is_swept ? 0 : wbm_path_at(&ribbon->alignment->path, slice->s).curvature;
    const wbm_road_frame *frame = &slice->station.frame;
    const size_t *edges = layout->cars.edges;
    for (size_t i = 0; i < count; i++) {
        wbm_uh point = row.points[i];
        if (point.u * curvature > BEND_FILL) point.u = BEND_FILL / curvature;
        const bool is_step = i > 0 && row.points[i].u == row.points[i - 1].u;
        row.places[i] = is_step ? row.places[i - 1] : wbm_xz_of(wbm_frame_vertex(frame, point));
        /* Between the lanes for cars, the carriageway runs from the foot of a divider to its other foot. */
        const wbm_strips *divider = i > 0 && i + 1 < count ? wbm_layout_divider(layout, i) : NULL;
        const size_t level = i < edges[0]   ? edges[0]
                             : i > edges[1] ? edges[1]
                             : divider      ? wbm_cross_section_border(morph->ends, divider->first)
                                            : i;
        row.reliefs[i] = (point.h - (has_cars ? row.points[level].h : 0)) / frame->up.y;
    }
    return row;
}

/* The slot of the nearest step that leads up to an edge from the carriageway's side, or else the edge's own. */
static const wbm_slot *kerb_before(const wbm_layout *layout, size_t edge) {
    const wbm_line *ground = &layout->zone->morph->ends->ground;
    for (size_t i = 1; i < 2 * ground->count; i++) {
        const size_t other = i % 2 ? edge - (i + 1) / 2 : edge + i / 2;
        if (other < ground->count - 1 && wbm_is_high_step(ground, other))
            return wbm_edge_look(&ground->edges[other]).slot;
    }
    return wbm_edge_look(&ground->edges[edge]).slot;
}

wbm_band wbm_band_of_edge(const wbm_ribbon *ribbon, const wbm_layout *layout, size_t edge) {
    const wbm_cross_section *ends = layout->zone->morph->ends;
    /* In a morph with halves, an edge that opens has its look at the far end. */
    const wbm_uh *first = ends[0].ground.points + edge, *last = ends[1].ground.points + edge;
    const wbm_edge *own = &ends[last[1].u - last->u > first[1].u - first->u].ground.edges[edge];
    const wbm_section_lane *lane = wbm_section_lane_at(own->slot->section, (own->u[0] + own->u[1]) / 2);
    const bool is_arm = wbm_arm_end(ribbon->member) >= 0;
    const wbm_look look = wbm_edge_look(own);
    const wbm_band_kind kind = lane && lane->use == WBM_USE_CAR    ? (is_arm ? WBM_BAND_ARM_LANE : WBM_BAND_TURN)
                               : look.slot->is_loose               ? WBM_BAND_LOOSE
                               : lane && lane->use == WBM_USE_FOOT ? WBM_BAND_RAISED
                                                                   : WBM_BAND_FLUSH;
    return (wbm_band){kind, ribbon, is_arm, look, kind <= WBM_BAND_TURN ? look.slot : kerb_before(layout, edge)};
}

static void add_bands(wbm_bands *bands, const wbm_ribbon *ribbon, const wbm_layout *layout, const wbm_ground_row *rows,
                      size_t count) {
    wbm_arena *arena = bands->plan->arena;
    for (size_t edge = 0; edge + 1 < layout->zone->morph->ends->ground.count; edge++) {
        bool has_width = false;
        for (size_t i = 0; i < count; i++) has_width |= rows[i].points[edge].u != rows[i].points[edge + 1].u;
        if (!has_width) continue;
        wbm_band band = wbm_band_of_edge(ribbon, layout, edge);
        wbm_band_row *own = wbm_arena_alloc(arena, count, sizeof *own);
        for (size_t i = 0; i < count; i++) {
            const wbm_ground_row *row = &rows[i];
            own[i] = (wbm_band_row){{row->places[edge], row->places[edge + 1]},
                                    row->s,
                                    {row->points[edge].u, row->points[edge + 1].u},
                                    {row->reliefs[edge], row->reliefs[edge + 1]}};
            if (wbm_band_is_lane(&band)) own[i].reliefs[0] = own[i].reliefs[1] = 0;
            if (band.kind == WBM_BAND_FLUSH && own[i].reliefs[0] + own[i].reliefs[1] > 2 * WBM_FLUSH)
                band.kind = WBM_BAND_RAISED;
        }
        band.rows = own;
        band.count = count;
        WBM_APPEND(arena, &bands->list, band);
    }
}

typedef WBM_ARRAY(wbm_xz) corners;

static void weld(const wbm_ground_row *row, size_t count, const corners *known) {
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < known->count; k++) {
            const wbm_xz apart = wbm_xz_sub(known->items[k], row->places[i]);
            if (fabs(apart.x) > SAME_CORNER || fabs(apart.z) > SAME_CORNER) continue;
            row->places[i] = known->items[k];
            break;
        }
    }
}

/* The corners at the ends of roads are welded to those that are known, and an arm's become known. */
static void add_ribbon(wbm_bands *bands, const wbm_ribbon *ribbon, corners *known) {
    wbm_arena *arena = bands->plan->arena;
    const wbm_slice *slices = ribbon->slices.items;
    for (size_t first = ribbon->inner[0], last = first; first < ribbon->inner[1]; first = last) {
        const wbm_layout *layout = slices[first].layout;
        const size_t points = layout->zone->morph->ends->ground.count;
        while (last < ribbon->inner[1] && slices[last].layout == layout) last++;
        wbm_ground_row *rows = wbm_arena_alloc(arena, last - first + 1, sizeof *rows);
        for (size_t i = first; i <= last; i++) {
            rows[i - first] = wbm_ground_row_at(bands->plan, ribbon, layout, &slices[i]);
            const bool is_end = (i == 0 && !ribbon->member->has_arm[0]) ||
                                (i + 1 == ribbon->slices.count && !ribbon->member->has_arm[1]);
            if (is_end) weld(&rows[i - first], points, known);
            for (size_t k = 0; is_end && wbm_arm_end(ribbon->member) >= 0 && k < points; k++)
                WBM_APPEND(arena, known, rows[i - first].places[k]);
        }
        add_bands(bands, ribbon, layout, rows, last - first + 1);
    }
}

static void add_mask(wbm_bands *bands, const wbm_ribbon *ribbon) {
    const int end = ribbon->member->has_arm[1];
    const wbm_slice *mouth = &ribbon->slices.items[ribbon->inner[end]], *ring = end ? mouth + 1 : mouth - 1;
    const wbm_layout *layout = ring->layout;
    const size_t last = layout->zone->morph->ends->ground.count - 1;
    const wbm_ground_row near = wbm_ground_row_at(bands->plan, ribbon, layout, mouth),
                         far = wbm_ground_row_at(bands->plan, ribbon, layout, ring);
    const wbm_xz beyond = wbm_xz_scale(ring->forward, end ? MASK_LENGTH : -MASK_LENGTH),
                 flare = wbm_xz_scale(wbm_xz_right(ring->forward), MASK_FLARE);
    wbm_band_row *rows = WBM_ARENA_NEW(bands->plan->arena, wbm_band_row, 2);
    rows[!end] = (wbm_band_row){{near.places[0], near.places[last]}};
    rows[end] = (wbm_band_row){{wbm_xz_snapped(wbm_xz_add(wbm_xz_sub(far.places[0], flare), beyond)),
                                wbm_xz_snapped(wbm_xz_add(wbm_xz_add(far.places[last], flare), beyond))}};
    WBM_APPEND(bands->plan->arena, &bands->list, (wbm_band){WBM_BAND_MASK, ribbon, .rows = rows, .count = 2});
}

static void index_steps(wbm_bands *bands) {
    wbm_arena *arena = bands->plan->arena;
    size_t count = 0;
    for (size_t i = 0; i < bands->list.count; i++) count += bands->list.items[i].count - 1;
    bands->steps = wbm_arena_alloc(arena, count, sizeof *bands->steps);
    wbm_area *areas = wbm_arena_alloc(arena, count, sizeof *areas);
    count = 0;
    for (const wbm_band *band = bands->list.items; band < bands->list.items + bands->list.count; band++) {
        for (const wbm_band_row *row = band->rows; row + 1 < band->rows + band->count; row++) {
            bands->steps[count] = (wbm_band_step){band, row};
            areas[count++] = wbm_area_union(wbm_area_between(row[0].places[0], row[0].places[1]),
                                            wbm_area_between(row[1].places[0], row[1].places[1]));
        }
    }
    bands->near_steps = wbm_buckets_make(arena, areas, count);
}

wbm_bands wbm_bands_lay(const wbm_node_plan *plan) {
    wbm_bands bands = {plan};
    corners known = {0};
    /* The arms rank first. */
    for (size_t i = 0; i < plan->ribbon_count; i++) {
        const wbm_ribbon *ribbon = plan->ranked[i];
        add_ribbon(&bands, ribbon, &known);
        if (wbm_arm_end(ribbon->member) >= 0) add_mask(&bands, ribbon);
    }
    wbm_bands_add_corners(&bands);
    if (bands.list.count) index_steps(&bands);
    return bands;
}

/* Positive to the right of the line. */
static double aside_of(wbm_xz from, wbm_xz to, wbm_xz place) {
    return wbm_xz_cross(wbm_xz_sub(to, from), wbm_xz_sub(place, from));
}

/* Positive ahead of the row. */
static double ahead_of(const wbm_band_row *row, wbm_xz place) {
    return aside_of(row->places[1], row->places[0], place);
}

static bool holds(const wbm_band_row *row, wbm_xz place) {
    return aside_of(row[0].places[0], row[1].places[0], place) >= 0 &&
           aside_of(row[0].places[1], row[1].places[1], place) <= 0 && ahead_of(row, place) >= 0 &&
           ahead_of(row + 1, place) <= 0;
}

static bool hides(const wbm_band *mask, const wbm_band *band) {
    return !band->is_arm || (mask->ribbon->is_crowded && !band->ribbon->is_crowded);
}

static bool shows_over(const wbm_band *a, const wbm_band *b) {
    if (a->kind == WBM_BAND_MASK || b->kind == WBM_BAND_MASK)
        return a->kind == b->kind ? a < b : a->kind == WBM_BAND_MASK ? hides(a, b) : !hides(b, a);
    return a->kind != b->kind ? a->kind < b->kind : a < b;
}

wbm_band_step wbm_band_at(const wbm_bands *bands, wbm_xz place, const wbm_ribbon *except) {
    wbm_band_step best = {0};
    for (size_t i = wbm_buckets_find(&bands->near_steps, wbm_area_around(place, 0)); i-- > 0;) {
        const wbm_band_step *step = &bands->steps[bands->near_steps.found[i]];
        if (step->band->ribbon == except || (best.band && !shows_over(step->band, best.band))) continue;
        if (holds(step->row, place)) best = *step;
    }
    return best;
}

static wbm_xz middle_of(const wbm_band_row *row) { return wbm_xz_between(row->places[0], row->places[1], 0.5); }

wbm_band_place wbm_band_locate(wbm_band_step near, wbm_xz place) {
    const wbm_band_row *row = near.row, *first = near.band->rows, *last = first + near.band->count - 2;
    while (row > first && ahead_of(row, place) < 0) row--;
    while (row < last && ahead_of(row + 1, place) > 0) row++;
    /* By the ratio of its distances from the two rows, or where one has no width, along the middle. */
    const double widths[2] = {wbm_xz_distance(row[0].places[0], row[0].places[1]),
                              wbm_xz_distance(row[1].places[0], row[1].places[1])};
    const double past = widths[0] > 0 ? ahead_of(row, place) / widths[0] : 0,
                 short_of = widths[1] > 0 ? -ahead_of(row + 1, place) / widths[1] : 0;
    const bool has_ratio = widths[0] > 0 && widths[1] > 0 && past + short_of > WBM_FINEST_DETAIL;
    const double along =
        has_ratio ? past / (past + short_of) : wbm_xz_project(middle_of(row), middle_of(row + 1), place);
    const double share = wbm_clamp(along, 0, 1);
    const wbm_xz left = wbm_xz_between(row[0].places[0], row[1].places[0], share),
                 across = wbm_xz_sub(wbm_xz_between(row[0].places[1], row[1].places[1], share), left);
    const double width = wbm_xz_length(across);
    const bool has_width = width > WBM_FINEST_DETAIL;
    const wbm_xz right = has_width ? wbm_xz_scale(across, 1 / width)
                                   : wbm_xz_right(wbm_xz_unit(wbm_xz_sub(middle_of(row + 1), middle_of(row))));
    const double aside = wbm_xz_dot(wbm_xz_sub(place, left), right);
    const double inside = has_width ? wbm_clamp(aside / width, 0, 1) : 0.5;
    const double *u = near.band->look.u;
    return (wbm_band_place){wbm_lerp(row->s, row[1].s, along),
                            wbm_lerp(row->offsets[0], row[1].offsets[0], share) + aside, wbm_lerp(u[0], u[1], inside),
                            wbm_lerp(wbm_lerp(row[0].reliefs[0], row[0].reliefs[1], inside),
                                     wbm_lerp(row[1].reliefs[0], row[1].reliefs[1], inside), share),
                            right};
}
