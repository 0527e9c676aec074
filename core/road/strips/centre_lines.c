/* Keeps the centre line in its place where a side edit inserts a lane inside the innermost one.
 *
 * A lane's line lies on its inner edge, so the centre line is the innermost lane's, and would move outward with that.
 * So the lines on the inner edges of those lanes go into strips of their own, which have no ground and stay inside all
 * the lanes. Of these the innermost lane's show, as far as that is wide enough to be lined. Each lane that then has a
 * neighbour inside it gets a lane line: a single dashed white one of its own, of the neighbour's, or of any other lane.
 */
#include "road/strips/centre_lines.h"

/* Metres from a section's inner edge within which a line lies on that. */
#define ON_THE_EDGE 0.5
/* Metres: a dash that is cut to less than this is left out. */
#define SCRAP 1.0
/* Paint is white if its blue has this share of its red. */
#define LEAST_BLUE 0.75

static bool is_lane(const wbm_road_strip *strip) {
    return wbm_part_has_lane(strip->parts, WBM_USE_CAR) &&
           wbm_part_has_lane(&strip->parts[strip->part_count - 1], WBM_USE_CAR);
}

static bool is_inserted(const wbm_road_strip *strip) { return strip->edit && strip->parts->number == WBM_NO_NUMBER; }

static wbm_uh *inner_point(const wbm_road_strip *strip, size_t part) {
    const wbm_line *line = &strip->parts[part].matched;
    return line->points + (strip->side < 0 ? line->count - 1 : 0);
}

/* Outward from the strip's inner edge. */
static double inset_of(const wbm_road_strip *strip, size_t part, size_t stripe) {
    return strip->side * (strip->fittings[part].stripes.items[stripe].offset - inner_point(strip, part)->u);
}

static bool is_on_inner_edge(const wbm_road_strip *strip, size_t stripe) {
    for (size_t k = 0; k < strip->part_count; k++) {
        if (strip->fittings[k].stripes.items[stripe].width > WBM_BROAD_PAINT ||
            inset_of(strip, k, stripe) > ON_THE_EDGE)
            return false;
    }
    return true;
}

/* The line on the inner edge of a lane's part, with its inset for an offset, if it is alone, dashed and white. Else it
 * has no marking. */
static wbm_stripe lane_line_of(const wbm_road_strip *strip, size_t part) {
    wbm_stripe found = {0};
    if (part >= strip->part_count) part = 0;
    for (size_t i = 0; strip->kind == WBM_STRIP_SECTION && is_lane(strip) && i < strip->fittings->stripes.count; i++) {
        const wbm_stripe *stripe = &strip->fittings[part].stripes.items[i];
        if (stripe->absent || !is_on_inner_edge(strip, i)) continue;
        const wbm_color color = wbm_material_get(stripe->slot->section->data->registry, stripe->slot->material)->color;
        if (found.marking || stripe->marking->gap == 0 || color.b < LEAST_BLUE * color.r) return (wbm_stripe){0};
        found = *stripe;
        found.offset = inset_of(strip, part, i);
        found.fitting.presence = NULL;
    }
    return found;
}

/* Where a strip's part has its lines. */
static const wbm_presence *lined(const wbm_road_strip *strip, size_t part) {
    return strip->parts[part].gaps[is_lane(strip) ? WBM_LANE_LINES : WBM_SOLID_LINES];
}

/* Gives `presence` with a gap wherever `other` has none. */
static const wbm_presence *apart_from(const wbm_strip_list *list, const wbm_presence *presence,
                                      const wbm_presence *other) {
    const wbm_runs runs = wbm_presence_runs(list->scratch, other, (wbm_range){-INFINITY, INFINITY});
    for (size_t i = 0; i < runs.count; i++)
        presence = wbm_presence_without(list->arena, presence, (wbm_gap){runs.items[i].range, {SCRAP, SCRAP}});
    return presence;
}

/* A strip for the lines of another's inner edge, with none yet. They are left out wherever `hidden` is present. */
static wbm_road_strip line_strip(const wbm_strip_list *list, const wbm_road_strip *owner, const wbm_presence *hidden) {
    wbm_road_strip made = {WBM_STRIP_EDGE_LINE, owner->side, .part_count = owner->part_count, .joint = owner->joint};
    for (size_t k = 0; k < owner->part_count; k++) {
        const wbm_line point = {inner_point(owner, k), .count = 1};
        const wbm_presence *gaps = apart_from(list, lined(owner, k), hidden);
        made.parts[k] = (wbm_strip_part){owner->parts[k].slot, owner->side, .own = point, .matched = point,
                                         .gaps = {[WBM_SOLID_LINES] = gaps, [WBM_LANE_LINES] = gaps}};
    }
    return made;
}

static void move_inner_lines(const wbm_strip_list *list, wbm_road_strip *from, wbm_road_strip *to) {
    wbm_cross_section kept[2] = {0};
    for (size_t i = 0; i < from->fittings->stripes.count; i++) {
        wbm_cross_section *goal = is_on_inner_edge(from, i) ? to->fittings : kept;
        for (size_t k = 0; k < from->part_count; k++)
            WBM_APPEND(list->scratch, &goal[k].stripes, from->fittings[k].stripes.items[i]);
    }
    for (size_t k = 0; k < from->part_count; k++) from->fittings[k].stripes = kept[k].stripes;
}

typedef WBM_ARRAY(wbm_road_strip *) strip_pointers;

/* The inserted lanes, and then the lane that was innermost, with any bare lines before it and any that replace it.
 * Empty unless there are both, and they run the same way. */
static strip_pointers find_lanes(const wbm_strip_list *list, int side) {
    strip_pointers found = {0};
    const wbm_road_strip *innermost = NULL;
    for (size_t place = 0, count = list->strips.count; place < count; place++) {
        wbm_road_strip *strip = &list->strips.items[side > 0 ? place : count - 1 - place];
        if (strip->kind != WBM_STRIP_SECTION || strip->side != side) continue;
        if (innermost && (!strip->edit || strip->parts->number != innermost->parts->number)) break;
        const bool has_ground = strip->parts[0].traits.width + strip->parts[1].traits.width > 0;
        if (!strip->edit && (found.count ? has_ground && !is_lane(strip) : is_lane(strip))) return (strip_pointers){0};
        if (is_lane(strip) || (found.count && !has_ground)) WBM_APPEND(list->scratch, &found, strip);
        if (is_lane(strip) && !strip->edit) innermost = strip;
    }
    if (!innermost || !is_inserted(found.items[0])) return (strip_pointers){0};
    const wbm_direction direction = innermost->parts->slot->section->data->lanes->desc.direction;
    for (size_t i = 0; i < found.count && is_inserted(found.items[i]); i++) {
        const wbm_section_data *data = found.items[i]->parts->slot->section->data;
        const wbm_direction own = data->lane_count ? data->lanes->desc.direction : direction;
        if (own != direction && own != WBM_DIRECTION_BY_SIDE) return (strip_pointers){0};
    }
    return found;
}

/* For a lane's part that has none of its own: that of the first of the lanes, or else of the list, that has one. */
static wbm_stripe spare_lane_line(const wbm_strip_list *list, strip_pointers lanes, size_t part) {
    wbm_stripe found = {0};
    for (size_t i = 0; !found.marking && i < lanes.count + list->strips.count; i++)
        found = lane_line_of(i < lanes.count ? lanes.items[i] : &list->strips.items[i - lanes.count], part);
    return found;
}

/* False if there is none to be had. */
static bool add_lane_line(const wbm_strip_list *list, const wbm_road_strip *lane, const wbm_stripe spares[2],
                          wbm_road_strip *to) {
    wbm_stripe lines[2] = {lane_line_of(lane, 0), lane_line_of(lane, 1)};
    for (size_t k = 0; k < 2; k++) {
        if (!lines[k].marking) lines[k] = spares[k].marking ? spares[k] : spares[!k];
    }
    for (size_t k = 0; k < lane->part_count && lines->marking; k++) {
        lines[k].offset = inner_point(lane, k)->u + lane->side * lines[k].offset;
        WBM_APPEND(list->scratch, &to->fittings[k].stripes, lines[k]);
    }
    return lines->marking != NULL;
}

/* A strip that is to go just inside the one at `index`. */
typedef struct addition {
    size_t index;
    wbm_road_strip strip;
} addition;

void wbm_strips_keep_centre_line(wbm_strip_list *list, int side) {
    const strip_pointers lanes = find_lanes(list, side);
    if (!lanes.count) return;
    const wbm_stripe spares[2] = {spare_lane_line(list, lanes, 0), spare_lane_line(list, lanes, 1)};
    /* An inserted lane's dashes are the centre line only if the lane beside it needs none. */
    const bool lends_dashes = !lane_line_of(lanes.items[lanes.count - 1], 0).marking;
    /* Where no lane so far is lined, and where none has a centre line. */
    const wbm_presence *no_lane = NULL, *no_line = NULL;
    WBM_ARRAY(addition) centre = {0}, between = {0};
    for (size_t i = 0; i < lanes.count; i++) {
        wbm_road_strip *lane = lanes.items[i], divider = line_strip(list, lane, no_lane);
        if (i > 0 && is_lane(lane) && add_lane_line(list, lane, spares, &divider))
            WBM_APPEND(list->scratch, &between, (addition){(size_t)(lane - list->strips.items), divider});
        const bool is_lent = is_inserted(lane) && lends_dashes && lane_line_of(lane, 0).marking;
        wbm_road_strip own = line_strip(list, lane, apart_from(list, NULL, no_line));
        move_inner_lines(list, lane, &own);
        const bool has_line = own.fittings->stripes.count && !is_lent;
        if (has_line)
            WBM_APPEND(list->scratch, &centre, (addition){(size_t)(lanes.items[0] - list->strips.items), own});
        if (!is_inserted(lane)) continue;
        if (is_lane(lane)) no_lane = apart_from(list, no_lane, lined(lane, 0));
        if (has_line) no_line = apart_from(list, no_line, lined(lane, 0));
    }
    for (size_t i = 0; i < between.count; i++) WBM_APPEND(list->scratch, &centre, between.items[i]);
    /* From the right of the list to its left, so that none moves the place of another. */
    for (size_t i = 0; i < centre.count; i++) {
        const addition *next = &centre.items[side > 0 ? centre.count - 1 - i : i];
        wbm_strips_insert(list, next->index + (side < 0), &next->strip);
    }
}
