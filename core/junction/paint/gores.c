/* Hatches the gore between a road's edge and that of a higher-ranking one, where the two part. Each bar starts beside
 * the lesser road, and is as long as the gap is wide there. */
#include "junction/paint/styled.h"
#include "network/rules/boxes.h"

/* Metres. */
#define INSET 0.45 /* From each carriageway, which leaves room for its edge line. */
#define WIDEST_GORE 8.0
#define CLEAR_OF_BOXES 4.0
/* How far along the road a bar runs for each metre across it. */
#define BAR_SLANT 0.7
#define CHEVRON_SLANT 1.0

/* The way of the car lane on one side of a place, or 0 if that runs both ways or there is none. */
static wbm_xz traffic_beside(const wbm_node_plan *plan, const wbm_projection *at, int side) {
    const wbm_zone_lanes lanes = wbm_zone_lanes_of(plan->arena, at->slice->layout->zone->morph, wbm_plan_cars(plan));
    int way = 0;
    for (size_t i = 0; i < lanes.count; i++) {
        if (lanes.items[i].offsets[0] == lanes.items[side ? lanes.count - 1 : 0].offsets[0]) way += lanes.items[i].way;
    }
    return wbm_xz_scale(wbm_projection_forward(at), way);
}

/* From `start`, `across` the gore and `along` it. */
static void paint_bar(wbm_junction_ground *ground, wbm_xz start, wbm_xz across, wbm_xz along, double slant) {
    const wbm_junction_style *style = ground->plan->node->style;
    const wbm_xz end = wbm_xz_along(wbm_xz_add(start, across), along, slant * wbm_xz_length(across));
    const wbm_xz step = wbm_xz_scale(along, copysign(style->desc.gore.width, wbm_xz_cross(across, along)));
    const wbm_xz back = wbm_xz_scale(step, -0.5);
    const wbm_xz from = wbm_xz_add(start, back), to = wbm_xz_add(end, back);
    wbm_drape(wbm_ground_draper(ground, false), wbm_style_slot(style, style->desc.gore.material),
              (wbm_xz[]){from, wbm_xz_add(from, step)}, (wbm_xz[]){to, wbm_xz_add(to, step)}, WBM_STYLE_COAT);
}

static void paint_gore(wbm_junction_ground *ground, const wbm_ribbon *ribbon, double s, int side) {
    const wbm_node_plan *plan = ground->plan;
    wbm_projection own = wbm_projection_at(ribbon, s, 0);
    if (!own.slice->layout->zone->morph->ends->stripes.count) return;
    own.offset = wbm_projection_edge(&own, side) + (side ? INSET : -INSET);
    const wbm_xz start = wbm_projection_place(&own), forward = wbm_projection_forward(&own);
    const wbm_projection other = wbm_plan_nearest_other(plan, ribbon, start);
    const double gap = other.distance - INSET;
    if (gap < INSET || gap > WIDEST_GORE || other.beyond != 0 || other.ribbon->rank > ribbon->rank) return;
    const wbm_xz outward = wbm_xz_scale(wbm_xz_right(forward), side ? 1 : -1);
    const wbm_xz apart =
        wbm_xz_sub(wbm_projection_place(&(wbm_projection){other.ribbon, other.slice, other.share}), start);
    if (!wbm_run_along(&own, &other) || wbm_xz_dot(apart, outward) <= 0) return;
    const wbm_xz traffic = traffic_beside(plan, &own, side), along = wbm_projection_forward(&other);
    if (plan->node->style->desc.gore.chevrons &&
        wbm_xz_dot(traffic, traffic_beside(plan, &other, other.offset > 0)) > 0) {
        /* Each half runs from the point in the middle. */
        const wbm_xz half = wbm_xz_scale(outward, gap / 2);
        const wbm_xz point = wbm_xz_along(wbm_xz_add(start, half), traffic, -CHEVRON_SLANT * gap / 2);
        paint_bar(ground, point, half, traffic, CHEVRON_SLANT);
        paint_bar(ground, point, wbm_xz_scale(half, -1), traffic, CHEVRON_SLANT);
        return;
    }
    /* It leans towards where the gore is wider. */
    const double parting = wbm_xz_dot(along, outward) * wbm_xz_dot(along, forward);
    paint_bar(ground, start, wbm_xz_scale(outward, gap), forward, copysign(BAR_SLANT, parting));
}

static bool is_near_a_box(const wbm_boxes *boxes, double s) {
    for (size_t i = 0; i < boxes->count; i++) {
        if (wbm_range_holds(wbm_range_grown(boxes->items[i].range, CLEAR_OF_BOXES), s)) return true;
    }
    return false;
}

void wbm_paint_gores(wbm_junction_ground *ground) {
    const wbm_node_plan *plan = ground->plan;
    const wbm_style_gore *style = &plan->node->style->desc.gore;
    for (size_t i = 0; i < plan->ribbon_count && style->width > 0; i++) {
        const wbm_ribbon *ribbon = &plan->ribbons[i];
        const wbm_range middle = wbm_ribbon_middle(ribbon);
        if (ribbon->rank == 1) continue;
        for (int64_t n = (int64_t)ceil(middle.from / style->every); (double)n * style->every < middle.to; n++) {
            const double s = (double)n * style->every;
            for (int side = 0; side < 2 && !is_near_a_box(&plan->boxes[i], s); side++)
                paint_gore(ground, ribbon, s, side);
        }
    }
}
