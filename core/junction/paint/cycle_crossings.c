/* Marks the edges of a cycle lane or track where it runs over the mouth of another road, and need not give way to it.
 * The marks keep time along their own road, and each is painted if the other's carriageway is near it. They take
 * the place of the road's own lines along that edge. */
#include "base/assert.h"
#include "junction/paint/styled.h"
#include "network/rules/boxes.h"

/* Metres. */
#define MOUTH_FLARE 1.5 /* Beside the other carriageway, that is marked too. */
#define TOUCHING 0.3    /* Lanes that are no further apart are side by side. */
#define SOLID_STEP 1.0  /* A solid line is painted in lengths of this. */
#define SAME_EDGE 0.5   /* From the side of a mark to the middle of a line that it replaces. */

static bool is_over_a_mouth(const wbm_node_plan *plan, const wbm_projection *own) {
    const wbm_projection other = wbm_plan_nearest_other(plan, own->ribbon, wbm_projection_place(own));
    if (other.distance > MOUTH_FLARE || other.beyond != 0 || wbm_run_along(own, &other)) return false;
    const wbm_member *member = own->ribbon->member;
    return member->rules->control == WBM_CONTROL_SIGNALS || member->precedence > other.ribbon->member->precedence;
}

/* Whether one of some lanes lies at an offset, or touches it. */
static bool has_lane_at(wbm_zone_lanes lanes, const wbm_zone *zone, double s, double offset) {
    for (size_t i = 0; i < lanes.count; i++) {
        if (fabs(wbm_zone_lane_offset(&lanes.items[i], zone, s) - offset) < lanes.items[i].width / 2) return true;
    }
    return false;
}

typedef struct lane_kinds {
    const wbm_layout *layout;
    wbm_zone_lanes bicycles, cars;
} lane_kinds;

/* A mark lies just outside the track. `cars` are the lanes whose own line marks its edge. */
static void add_marks(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const lane_kinds *lanes, double s,
                      wbm_cycle_marks *marks) {
    const wbm_style_line *line = &plan->node->style->desc.cycle_crossing;
    const wbm_zone *zone = lanes->layout->zone;
    const double own_s = s - lanes->layout->lap;
    for (size_t i = 0; i < 2 * lanes->bicycles.count; i++) {
        const wbm_zone_lane *lane = &lanes->bicycles.items[i / 2];
        /* A lane that runs both ways is listed twice. */
        if (i >= 2 && lane[-1].offsets[0] == lane->offsets[0]) continue;
        const double outward = i % 2 ? 1 : -1,
                     edge = wbm_zone_lane_offset(lane, zone, own_s) + outward * lane->width / 2;
        const wbm_projection mark = wbm_projection_at(ribbon, s, edge + outward * line->width / 2);
        if (has_lane_at(lanes->bicycles, zone, own_s, edge + outward * TOUCHING) ||
            has_lane_at(lanes->cars, zone, own_s, edge + outward * TOUCHING) || !is_over_a_mouth(plan, &mark) ||
            !wbm_is_paved_at(zone, own_s, edge - outward * TOUCHING))
            continue;
        WBM_APPEND(plan->arena, marks, (wbm_cycle_mark){mark, outward});
    }
}

static double length_of(const wbm_style_line *line) { return line->paint > 0 ? line->paint : SOLID_STEP; }

static void mark_box(const wbm_node_plan *plan, const wbm_ribbon *ribbon, const wbm_junction_box *within,
                     wbm_cycle_marks *marks) {
    const wbm_range box = within->range;
    const wbm_style_line *line = &plan->node->style->desc.cycle_crossing;
    const double period = length_of(line) + line->gap;
    WBM_ASSERT(box.from <= box.to);
    const size_t count = (size_t)(wbm_range_length(box) / period);
    lane_kinds lanes = {0};
    for (size_t i = 0; i < count; i++) {
        const double s = (box.from + box.to) / 2 + ((double)i - (double)(count - 1) / 2) * period;
        const wbm_layout *layout = wbm_projection_at(ribbon, s, 0).slice->layout;
        if (i == 0 || layout != lanes.layout) {
            const wbm_side drive_on = plan->world->settings.drive_on;
            const wbm_morph *morph = layout->zone->morph;
            lanes = (lane_kinds){layout, wbm_zone_lanes_of(plan->arena, morph, (wbm_traffic){"bicycle", drive_on}),
                                 wbm_zone_lanes_of(plan->arena, morph, (wbm_traffic){WBM_DEFAULT_LANE_KIND, drive_on})};
            if (within->ends_lines) lanes.cars.count = 0;
        }
        add_marks(plan, ribbon, &lanes, s, marks);
    }
}

wbm_cycle_marks wbm_find_cycle_marks(const wbm_node_plan *plan) {
    wbm_cycle_marks marks = {0};
    for (size_t i = 0; i < plan->ribbon_count && plan->node->style->desc.cycle_crossing.width > 0; i++) {
        for (size_t k = 0; k < plan->boxes[i].count && plan->ribbons[i].goes_through; k++)
            mark_box(plan, &plan->ribbons[i], &plan->boxes[i].items[k], &marks);
    }
    return marks;
}

void wbm_paint_cycle_marks(wbm_junction_ground *ground, wbm_cycle_marks marks) {
    const wbm_style_line *line = &ground->plan->node->style->desc.cycle_crossing;
    for (size_t i = 0; i < marks.count; i++) {
        const wbm_projection *middle = &marks.items[i].middle;
        wbm_paint_dash(wbm_ground_draper(ground, false), line, wbm_projection_place(middle),
                       wbm_xz_scale(wbm_xz_right(wbm_projection_forward(middle)), -marks.items[i].outward),
                       length_of(line));
    }
}

bool wbm_cycle_marks_replace(const wbm_node_plan *plan, wbm_cycle_marks marks, const wbm_ribbon *ribbon, double s,
                             double offset) {
    const wbm_style_line *line = &plan->node->style->desc.cycle_crossing;
    for (size_t i = 0; i < marks.count; i++) {
        const wbm_projection *middle = &marks.items[i].middle;
        if (middle->ribbon == ribbon && fabs(middle->s - s) <= length_of(line) + line->gap + MOUTH_FLARE &&
            fabs(middle->offset - offset) <= line->width / 2 + SAME_EDGE)
            return true;
    }
    return false;
}
