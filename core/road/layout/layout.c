/* Lays a road's zones. The road is cut into windows, in each of which one period, one pair of points' widths and one
 * set of side edits hold. A window with nothing but a profile is that profile's zone, and any other is written as
 * strips. */
#include "road/layout/layout.h"

#include "road/strips/assembly.h"

typedef struct layer {
    wbm_alignment *alignment;
    wbm_arena *scratch;
    wbm_road_edits edits;
    size_t next_edit;
    WBM_ARRAY(const wbm_road_edit *) active;
    size_t point; /* The last at or before the window's start, or the first. */
    const wbm_period *period;
    wbm_range window;
} layer;

static int compare_orders(const void *first, const void *second) {
    const wbm_placed_edit *a = *(const wbm_placed_edit *const *)first, *b = *(const wbm_placed_edit *const *)second;
    return a->order != b->order ? WBM_COMPARE(a->order, b->order) : WBM_COMPARE(a->range.from, b->range.from);
}

static size_t leg_count(const wbm_road_desc *desc) { return desc->point_count - !desc->closed; }

static double leg_end(const wbm_alignment *alignment, size_t leg) {
    return leg + 1 < alignment->spec->desc.point_count ? alignment->point_s[leg + 1] : alignment->path.length;
}

static bool leg_has_widths(const layer *work, size_t leg) {
    const bool *const *flags = (const bool *const *)work->edits.point_flags;
    return flags && (flags[leg] || flags[(leg + 1) % work->alignment->spec->desc.point_count]);
}

/* Those of the point before the window, and of each further one up to the first that lies past it. */
static void list_widths(const layer *work, wbm_arena *scratch, wbm_edits *edits) {
    const wbm_alignment *alignment = work->alignment;
    const wbm_road_desc *desc = &alignment->spec->desc;
    WBM_ARRAY(wbm_point_widths) widths = {0};
    bool has_any = false;
    for (size_t i = work->point; work->edits.point_flags && i <= leg_count(desc); i++) {
        const wbm_range ramp =
            i > work->point ? (wbm_range){alignment->point_s[i - 1], leg_end(alignment, i - 1)} : WBM_LONG_BEFORE;
        if (ramp.from >= work->window.to) break;

        bool *flags = work->edits.point_flags[i % desc->point_count];
        has_any |= flags != NULL;
        WBM_APPEND(scratch, &widths, (wbm_point_widths){&desc->points[i % desc->point_count], ramp, flags});
    }
    edits->widths = has_any ? widths.items : NULL;
    edits->width_count = has_any ? widths.count : 0;
}

static wbm_status check_width(const layer *work, const wbm_zone *zone, wbm_error *error) {
    double widest = 0;
    for (int end = 0; end < 2; end++)
        widest = wbm_max(widest, wbm_max(-wbm_cross_section_left(&zone->morph->ends[end]),
                                         wbm_cross_section_right(&zone->morph->ends[end])));
    if (zone->morph->is_steady && !work->period->shapings[0] &&
        wbm_cross_section_left(zone->morph->ends) == wbm_cross_section_right(zone->morph->ends) &&
        wbm_profile_width(work->period->profiles[0]) > 0) {
        wbm_problems_add(&work->alignment->problems, "no_ground",
                         wbm_path_at(&work->alignment->path, zone->from).position,
                         "edits leave the road no ground from s = %.1f to %.1f", zone->from, zone->to);
    }
    if (widest <= WBM_MAX_SIDE_WIDTH) return WBM_OK;
    const wbm_status status =
        wbm_fail(error, WBM_ERROR_LIMIT, "", "makes a side %.10g m wide at s = %.1f, past the limit of %g m", widest,
                 zone->from, WBM_MAX_SIDE_WIDTH);
    if (!work->active.count && work->period->shapings[0])
        return wbm_within(status, error, "lane_sections", WBM_NO_INDEX);
    if (!work->active.count) return wbm_within(status, error, "points", work->point);
    return wbm_within(status, error, "stretches", work->active.items[work->active.count - 1]->stretch);
}

static wbm_status lay_window(void *user, wbm_error *error) {

    const layer *work = user;
    wbm_alignment *alignment = work->alignment;
    wbm_arena *arena = &alignment->arena, *scratch = wbm_arena_scratch(arena);
    const wbm_period *period = work->period;
    wbm_edits edits = {
        .edit_count = work->active.count, .standalone = &alignment->spec->standalone, .range = work->window};
    list_widths(work, scratch, &edits);
    const bool is_edited = edits.edit_count || edits.width_count;
    const bool is_shaped = period->shapings[0] || period->shapings[1];
    if (!is_edited && !is_shaped && !period->staging) {
        WBM_APPEND(arena, &alignment->zones, wbm_zone_of_profile(period->profiles[0], work->window));
        return WBM_OK;
    }
    const wbm_placed_edit **stacked = wbm_arena_alloc(scratch, edits.edit_count, sizeof(void *));
    for (size_t i = 0; i < edits.edit_count; i++) stacked[i] = &work->active.items[i]->placed;
    wbm_sort((void *)stacked, edits.edit_count, sizeof(void *), compare_orders);
    edits.edits = stacked;
    wbm_strip_list list =
        period->staging ? wbm_staging_lay(scratch, period->staging, period->whole)
                        : wbm_strips_of(arena, scratch, &period->profiles[0]->cross_section, alignment->stand_ins);
    if (is_shaped) wbm_strips_shape(&list, period->shapings);
    wbm_strips_edit(&list, &edits);
    const size_t first = alignment->zones.count;
    wbm_strips_assemble(&list, work->window, &alignment->zones);
    for (wbm_zone *zone = alignment->zones.items + first; zone < alignment->zones.items + alignment->zones.count;
         zone++) {
        if (is_edited || is_shaped) WBM_TRY(check_width(work, zone, error));
        zone->profiles[0] = period->profiles[0];
        zone->profiles[1] = period->profiles[zone->to >= period->whole.to];
        zone->is_plain[0] = !is_edited && !period->shapings[0] && zone->from == period->whole.from;
        zone->is_plain[1] = !is_edited && !period->shapings[1] && zone->to == period->whole.to;
    }
    return WBM_OK;
}

/* Where the window that starts at `from` ends: at the next place where an edit or some widths come or go. */
static double window_end(layer *work, double from) {
    const wbm_road_desc *desc = &work->alignment->spec->desc;
    const double soonest = from + WBM_SHORTEST_REST;
    double to = work->period->range.to;
    while (work->edits.point_flags && work->point + 1 < desc->point_count &&
           work->alignment->point_s[work->point + 1] <= from)
        work->point++;
    for (size_t leg = work->point; work->edits.point_flags && leg + 1 < desc->point_count; leg++) {
        const double s = leg_end(work->alignment, leg);
        if (s >= soonest && (leg_has_widths(work, leg) || leg_has_widths(work, leg + 1))) to = wbm_min(to, s);
        if (s >= to) break;
    }
    for (size_t i = 0; i < work->active.count; i++) {
        if (work->active.items[i]->reach.to >= soonest) to = wbm_min(to, work->active.items[i]->reach.to);
    }
    for (size_t i = work->next_edit; i < work->edits.list.count && work->edits.list.items[i].reach.from < to; i++) {
        const wbm_range reach = work->edits.list.items[i].reach;
        if (reach.to >= soonest) to = wbm_min(to, reach.from >= soonest ? reach.from : reach.to);
    }
    return to > work->period->range.to - WBM_SHORTEST_REST ? work->period->range.to : to;
}

static wbm_status gather_edits(layer *work, wbm_error *error) {
    for (; work->next_edit < work->edits.list.count &&
           work->edits.list.items[work->next_edit].reach.from < work->window.to;
         work->next_edit++)
        WBM_APPEND(work->scratch, &work->active, &work->edits.list.items[work->next_edit]);
    size_t kept = 0, on_right = 0;
    for (size_t i = 0; i < work->active.count; i++) {
        const wbm_road_edit *edit = work->active.items[i];
        if (edit->reach.to <= work->window.from) continue;
        work->active.items[kept++] = edit;
        on_right += edit->placed.side > 0;
        if (on_right <= WBM_MAX_STACKED_EDITS && kept - on_right <= WBM_MAX_STACKED_EDITS) continue;
        return wbm_within(
            wbm_fail(error, WBM_ERROR_LIMIT, "",
                     "is past the limit of %d edits of one side at one place, with their transitions, at s = %.1f",
                     WBM_MAX_STACKED_EDITS, work->window.from),
            error, "stretches", edit->stretch);
    }
    work->active.count = kept;
    return WBM_OK;
}

wbm_status wbm_alignment_lay_zones(wbm_alignment *alignment, wbm_arena *scratch, const wbm_surroundings *surroundings,
                                   wbm_error *error) {
    const wbm_periods periods = wbm_schedule_profiles(alignment, scratch);
    layer work = {alignment, scratch, wbm_place_edits(alignment, scratch, &periods)};
    for (work.period = periods.items; work.period < periods.items + periods.count; work.period++) {
        work.window.to = work.period->range.from;
        while (work.window.to < work.period->range.to) {
            work.window = (wbm_range){work.window.to, window_end(&work, work.window.to)};
            WBM_TRY(gather_edits(&work, error));
            WBM_TRY(wbm_arena_run(&alignment->arena, lay_window, &work, error));
        }
    }
    wbm_check_selectors(alignment, &periods, &work.edits);
    WBM_TRY(wbm_apply_conditions(alignment, scratch, surroundings, error));
    wbm_zones_stitch(&alignment->arena, &alignment->zones, alignment->spec->desc.closed);
    return WBM_OK;
}
