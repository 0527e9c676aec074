#include "road/section/strip_traits.h"

#include "road/section/carriageway.h"

/* Rise over run up to which ground only falls to shed rain. Steeper ground is a kerb, a ditch or a bank. */
#define GENTLE_SLOPE 0.15
/* Metres: the widest paint that is a line, and how far an edge line may lie from the carriageway's edge. */
#define WIDEST_LINE 0.35
#define EDGE_LINE_RANGE 0.7
/* Metres of a shape that still lie in a transition, so that its free end does too. */
#define BEFORE_A_TERMINAL 0.5
/* The mean of red and green from which a line is white or yellow paint, and not a rail or a groove. */
#define PAINT_BRIGHTNESS 0.6

const wbm_edge *wbm_widest_edge(const wbm_cross_section *cross_section, const wbm_strip *strip) {
    const wbm_line *ground = &cross_section->ground;
    const wbm_edge *found = NULL;
    double widest = -1;
    for (size_t i = strip->first; i < strip->last; i++) {
        const double width = ground->points[i + 1].u - ground->points[i].u;
        if (width > widest) found = &ground->edges[i];
        widest = wbm_max(widest, width);
    }
    return found;
}

wbm_strip_traits wbm_strip_measures(const wbm_cross_section *cross_section, size_t strip) {
    const wbm_strip *own = &cross_section->strips.items[strip];
    const wbm_uh *points = cross_section->ground.points;
    wbm_strip_traits traits = {.width = wbm_cross_section_strip_width(cross_section, strip)};
    /* A centre's crown is all relief. */
    for (size_t i = own->first; i < own->last && own->slot->side; i++) {
        const wbm_uh run = wbm_uh_sub(points[i + 1], points[i]);
        if (fabs(run.h) <= GENTLE_SLOPE * run.u) traits.fall += run.h;
    }
    /* It is measured from the inner edge, which stays put when the strip is flattened. */
    const wbm_uh inner = points[own->side < 0 ? own->last : own->first];
    for (size_t i = own->first; i <= own->last; i++) {
        const wbm_uh local = wbm_uh_sub(points[i], inner);
        traits.relief =
            wbm_max(traits.relief, fabs(local.h - (traits.width > 0 ? traits.fall * local.u / traits.width : 0)));
    }
    for (size_t i = 0; i < cross_section->shapes.count; i++) {
        const wbm_shape *shape = &cross_section->shapes.items[i];
        if (shape->strip == strip && !shape->absent)
            traits.barrier = wbm_max(
                traits.barrier,
                wbm_max(shape->fitting.ending.ramp, shape->terminal ? shape->terminal->length : 0) + BEFORE_A_TERMINAL);
    }
    const wbm_section_ends ends = own->slot->section->data->ends;
    traits.ending = ends == WBM_ENDS_SQUARE    ? WBM_ENDING_SQUARE
                    : ends == WBM_ENDS_HATCHED ? WBM_ENDING_HATCHED
                                               : WBM_ENDING_TAPER;
    return traits;
}

static bool has_step(const wbm_cross_section *cross_section, const wbm_strip *strip) {
    for (size_t i = strip->first; i < strip->last; i++) {
        const wbm_uh run = wbm_uh_sub(cross_section->ground.points[i + 1], cross_section->ground.points[i]);
        if (fabs(run.h) > wbm_max(run.u, WBM_FLUSH)) return true;
    }
    return false;
}

static bool is_flush_paving(const wbm_cross_section *cross_section, size_t strip) {
    const wbm_strip *own = &cross_section->strips.items[strip];
    const wbm_section_data *data = own->slot->section->data;
    const wbm_edge *edge = wbm_widest_edge(cross_section, own);
    if (!edge || edge->slot->is_loose || data->is_kerb || data->uses & WBM_USE_FOOT ||
        (data->shape_count && !data->lane_count))
        return false;
    return wbm_strip_measures(cross_section, strip).relief <= WBM_FLUSH;
}

static bool is_for_cars(const wbm_cross_section *cross_section, size_t strip) {
    return wbm_section_has_lane(cross_section->strips.items[strip].slot->section, WBM_USE_CAR);
}

static wbm_strips car_lanes_of(const wbm_cross_section *cross_section) {
    const wbm_strips lanes = wbm_carriageway_strips(cross_section);
    return lanes.end && is_for_cars(cross_section, lanes.first) ? lanes : (wbm_strips){0};
}

/* Between lanes, anything but more of the same surface. */
static bool is_island(const wbm_cross_section *cross_section, size_t strip, double relief) {
    const wbm_strip *own = &cross_section->strips.items[strip];
    const wbm_section_data *data = own->slot->section->data;
    const wbm_edge *edge = wbm_widest_edge(cross_section, own);
    const wbm_slot *road = wbm_find_road_surface(cross_section, own->side).slot;
    if (data->lane_count || !edge || !road) return false;
    return relief > WBM_FLUSH || data->shape_count || data->repeat_count ||
           edge->slot->material_hash != road->material_hash;
}

wbm_strip_traits wbm_traits_of(const wbm_cross_section *cross_section, size_t strip) {
    wbm_strip_traits traits = wbm_strip_measures(cross_section, strip);
    const wbm_strip *own = &cross_section->strips.items[strip];
    const wbm_section_data *data = own->slot->section->data;
    const wbm_strips lanes = car_lanes_of(cross_section);
    const bool is_between = wbm_strips_hold(lanes, strip);
    traits.is_carriageway = lanes.end > 0;
    for (size_t i = strip; traits.is_carriageway && !wbm_strips_hold(lanes, i); i += i < lanes.first ? 1 : SIZE_MAX)
        traits.is_carriageway = is_flush_paving(cross_section, i);
    const bool has_nose =
        is_between ? is_island(cross_section, strip, traits.relief)
                   : data->is_kerb || data->is_parking || (!data->lane_count && has_step(cross_section, own));
    if (traits.ending == WBM_ENDING_TAPER && has_nose && traits.width > 0 && data->min_width == 0)
        traits.ending = WBM_ENDING_NOSE;
    return traits;
}

static const wbm_material_data *material_of(const wbm_slot *slot) {
    return wbm_material_get(slot->section->data->registry, slot->material);
}

static int verge_score(const wbm_slot *slot) {
    if (!slot || slot->section->data->lane_count || slot->section->data->ends != WBM_ENDS_TAPER ||
        slot->section->data->min_width > 0)
        return 0;
    if (!slot->section->data->is_verge && !slot->is_loose) return 0;
    return 1 + 2 * (material_of(slot)->pattern == WBM_PATTERN_GRASS) + slot->section->data->is_verge;
}

const wbm_slot *wbm_find_verge(const wbm_cross_section *cross_section, const wbm_slot *best) {
    for (size_t i = 0; i + 1 < cross_section->ground.count; i++) {
        const wbm_slot *slot = cross_section->ground.edges[i].slot;
        /* Gravel that only lies under a barrier or beside a lane would look odd as a whole verge. */
        const bool is_broad = slot->section->data->is_verge || material_of(slot)->pattern != WBM_PATTERN_GRAVEL;
        if (is_broad && verge_score(slot) > verge_score(best)) best = slot;
    }
    return best;
}

/* White wins over yellow. 0 for what is no paint. */
static double paint_score(const wbm_slot *slot) {
    const wbm_material_data *material = slot ? material_of(slot) : NULL;
    if (!material || material->metallic > 0 || (material->color.r + material->color.g) / 2 < PAINT_BRIGHTNESS) return 0;
    return material->color.r + material->color.g + material->color.b;
}

const wbm_slot *wbm_find_paint(const wbm_cross_section *cross_section, const wbm_slot *best) {
    for (size_t i = 0; i < cross_section->stripes.count; i++) {
        const wbm_stripe *stripe = &cross_section->stripes.items[i];
        if (stripe->width <= WIDEST_LINE && paint_score(stripe->slot) > paint_score(best)) best = stripe->slot;
    }
    return best;
}

wbm_look wbm_find_road_surface(const wbm_cross_section *cross_section, int side) {
    const wbm_strips lanes = car_lanes_of(cross_section);
    const wbm_edge *edge =
        lanes.end ? wbm_widest_edge(cross_section, &cross_section->strips.items[side < 0 ? lanes.first : lanes.end - 1])
                  : NULL;
    if (!edge) return (wbm_look){0};
    const wbm_look look = wbm_edge_look(edge);
    const double middle = (look.u[0] + look.u[1]) / 2;
    return (wbm_look){look.slot, {middle, middle}};
}

bool wbm_find_edge_line(const wbm_cross_section *cross_section, int side, size_t *stripe, size_t *edge) {
    const wbm_strips lanes = car_lanes_of(cross_section);
    if (!lanes.end) return false;
    *edge = wbm_cross_section_border(cross_section, side < 0 ? lanes.first : lanes.end);
    double nearest = EDGE_LINE_RANGE;
    for (size_t i = 0; i < cross_section->stripes.count; i++) {
        const wbm_stripe *line = &cross_section->stripes.items[i];
        const double apart = fabs(line->offset - cross_section->ground.points[*edge].u);
        if (apart >= nearest || line->marking->gap > 0 || line->width > WIDEST_LINE || line->fitting.when) continue;
        nearest = apart;
        *stripe = i;
    }
    return nearest < EDGE_LINE_RANGE;
}
