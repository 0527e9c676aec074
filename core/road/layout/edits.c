/* Places a road's side edits: each side by itself, with like edits that lie close together as one, and with their
 * transitions fitted outside their ranges. Two that compete for the same ground, and follow each other too closely for
 * that, share one transition. A closed road has each on the lap before and the lap after too. */
#include "road/layout/layout.h"

/* Metres: a transition that the road's end would crush to less is left out, as it would only be a needle. */
#define LEAST_ROOM 1.0
/* Metres of its two edits' own ranges that a shared transition may take unreported. */
#define SLIGHT_OVERLAP 1.0

typedef struct draft {
    wbm_road_edit edit;
    uint64_t kind; /* Equal for edits that make the same change. */
    wbm_stage_needs needs[2];
    wbm_optional asked[2];
    double lengths[2]; /* Of its transitions. */
    bool is_staged[2]; /* It has a neighbour at that end, which has settled its stages there. */
} draft;

typedef struct placer {
    wbm_alignment *alignment;
    wbm_arena *scratch;
    const wbm_periods *periods;
    WBM_ARRAY(draft) drafts;
} placer;

static const wbm_period *period_at(const placer *work, double s) {
    const wbm_periods *periods = work->periods;
    return &periods->items[wbm_last_at_or_below(periods->items, periods->count, sizeof(wbm_period),
                                                wbm_alignment_wrap(work->alignment, s))];
}

/* What the edit needs where one of its transitions starts, which may be between two profiles. */
static wbm_stage_needs needs_at(const placer *work, const wbm_placed_edit *placed, double s) {
    const wbm_period *period = period_at(work, s);
    wbm_stage_needs needs = {0};
    for (int end = 0; end < 1 + (period->staging != NULL); end++)
        wbm_side_edit_measure(placed, &work->alignment->spec->standalone, period->profiles[end], &needs);
    return needs;
}

/* On a road with one profile, a selector that names one section of it is as good as that section's number. So is one
 * that names several, if only the outermost counts. */
static wbm_selector by_number(const placer *work, int side, wbm_selector which, bool takes_outermost) {
    const wbm_cross_section *cross_section = &work->periods->items->profiles[0]->cross_section;
    int number = 0, found = 0, matches = 0;
    for (size_t k = 0, count = cross_section->strips.count; work->periods->count == 1 && k < count; k++) {
        const wbm_slot *slot = cross_section->strips.items[side < 0 ? count - 1 - k : k].slot;
        number += slot->side == side;
        if (slot->side != side || !wbm_selector_rank(&which, slot->section, number)) continue;
        found = number;
        matches++;
    }
    return matches == 1 || (matches && takes_outermost) ? (wbm_selector){.number = {true, found}} : which;
}

static uint64_t kind_of(const placer *work, const wbm_placed_edit *placed) {
    wbm_side_edit edit = *placed->edit;
    wbm_replacement *replace = wbm_arena_copy(work->scratch, edit.replace, edit.replace_count, sizeof *replace);
    wbm_section_width_desc *widths =
        wbm_arena_copy(work->scratch, edit.widths.items, edit.widths.count, sizeof *widths);
    for (size_t i = 0; i < edit.replace_count; i++)
        replace[i].which = by_number(work, placed->side, replace[i].which, false);
    for (size_t i = 0; i < edit.widths.count; i++)
        widths[i].which = by_number(work, placed->side, widths[i].which, false);
    edit.after = by_number(work, placed->side, edit.after, true);
    edit.remove = by_number(work, placed->side, edit.remove, false);
    edit.replace = replace;
    edit.widths.items = widths;
    return wbm_side_edit_hash(placed->side > 0, &edit);
}

static void add_drafts(placer *work, wbm_road_edit edit) {
    const wbm_road_desc *desc = &work->alignment->spec->desc;
    const wbm_range range = edit.placed.range;
    const double lap = work->alignment->path.length;
    draft made = {edit, kind_of(work, &edit.placed)};
    for (int end = 0; end < 2; end++) {
        made.needs[end] = needs_at(work, &edit.placed, end ? range.to : range.from - WBM_FINEST_DETAIL);
        made.asked[end] = desc->stretches[edit.stretch].change.transition;
        const double length = wbm_max(wbm_or(made.asked[end], wbm_stages_default_length(&made.needs[end])),
                                      wbm_stages_least_length(&made.needs[end]));
        made.lengths[end] = wbm_path_round(desc->closed ? wbm_min(length, lap / 2) : length);
    }
    /* One that lies over the seam reaches a lap further back. */
    for (int laps = -2 * desc->closed; laps <= desc->closed; laps++) {
        made.edit.placed.range = wbm_range_moved(range, laps * lap);
        WBM_APPEND(work->scratch, &work->drafts, made);
    }
}

static void list_drafts(placer *work, wbm_road_edits *edits) {
    const wbm_road_desc *desc = &work->alignment->spec->desc;
    edits->stretch_flags =
        (bool **)wbm_arena_zeroed(work->scratch, WBM_STRETCH_EDITS * desc->stretch_count, sizeof(bool *));
    for (size_t i = 0; i < WBM_STRETCH_EDITS * desc->stretch_count; i++) {
        const size_t index = i / WBM_STRETCH_EDITS, which = i % WBM_STRETCH_EDITS;
        const wbm_side_edit *edit = wbm_stretch_edit(&desc->stretches[index], which);
        const wbm_range range = wbm_alignment_stretch(work->alignment, &desc->stretches[index]);
        if (wbm_side_edit_is_empty(edit)) continue;
        edits->stretch_flags[i] = WBM_ARENA_NEW(work->scratch, bool, wbm_selector_count(edit));
        for (int side = -1; side <= 1 && range.to > range.from; side += 2) {
            if (which && (which == 1) != (side < 0)) continue;
            add_drafts(work,
                       (wbm_road_edit){.placed = {edit, side, &desc->stretches[index].change, 2 * i + 1 + (side > 0),
                                                  range, .matched = edits->stretch_flags[i]},
                                       .stretch = index});
        }
    }
}

static int compare_drafts(const void *first, const void *second) {
    const draft *a = first, *b = second;
    if (a->kind != b->kind) return WBM_COMPARE(a->kind, b->kind);
    const wbm_placed_edit *x = &a->edit.placed, *y = &b->edit.placed;
    return x->range.from != y->range.from ? WBM_COMPARE(x->range.from, y->range.from) : WBM_COMPARE(x->order, y->order);
}

static void merge_drafts(placer *work, const wbm_road_edits *edits) {
    wbm_sort(work->drafts.items, work->drafts.count, sizeof(draft), compare_drafts);
    size_t kept = 0;
    for (const draft *next = work->drafts.items; next && next < work->drafts.items + work->drafts.count; next++) {
        draft *last = kept ? &work->drafts.items[kept - 1] : NULL;
        const wbm_placed_edit *placed = &next->edit.placed;
        if (!last || last->kind != next->kind ||
            placed->range.from - last->edit.placed.range.to >= last->lengths[1] + next->lengths[0]) {
            work->drafts.items[kept++] = *next;
            continue;
        }
        /* What names something for one names it for both. */
        if (placed->matched != last->edit.placed.matched) edits->stretch_flags[(placed->order - 1) / 2] = NULL;
        if (placed->order < last->edit.placed.order) last->edit.placed.order = placed->order;
        if (placed->range.to <= last->edit.placed.range.to) continue;
        last->edit.placed.range.to = placed->range.to;
        last->needs[1] = next->needs[1];
        last->asked[1] = next->asked[1];
        last->lengths[1] = next->lengths[1];
    }
    work->drafts.count = kept;
}

/* Those of a change straight from one edit to the next: what ends with the first, and what starts with the second. */
static wbm_stage_needs needs_between(const draft *first, const draft *second, double travel) {
    const wbm_stage_needs *going = &first->needs[1], *coming = &second->needs[0];
    wbm_stage_needs needs = {.travel.u = travel, .swerve = going->swerve + coming->swerve > 0 ? travel : 0};
    for (int end = 0; end < 2; end++) {
        needs.terminals[end] = wbm_max(going->terminals[!end], coming->terminals[end]);
        needs.noses[end] = wbm_max(going->noses[!end], coming->noses[end]);
    }
    return needs;
}

/* Of a closed road's laps, only one reports. */
static bool is_on_road(const placer *work, double s) { return s >= 0 && s < work->alignment->path.length; }

/* The transition fills the gap between the two. If it needs more, it takes as much from each. */
static void share_transition(const placer *work, draft *first, draft *second, double travel) {
    const wbm_range gap = {first->edit.placed.range.to, second->edit.placed.range.from};
    const wbm_stage_needs needs = needs_between(first, second, travel);
    const double asked = wbm_min(wbm_or(first->asked[1], INFINITY), wbm_or(second->asked[0], INFINITY));
    const wbm_stage_needs widest = {.travel.u = wbm_max(first->needs[1].travel.u, second->needs[0].travel.u)};
    const double wanted = wbm_max(isfinite(asked) ? asked : wbm_stages_needed_length(&needs),
                                  wbm_max(wbm_stages_least_length(&needs), wbm_stages_least_length(&widest)));
    const double room =
        wbm_min(wbm_range_length(first->edit.placed.range), wbm_range_length(second->edit.placed.range));
    const double overlap = wbm_clamp(wanted - wbm_range_length(gap), 0, room), middle = wbm_range_middle(gap);
    const wbm_range range = wbm_range_grown(gap, wbm_path_round(overlap / 2));
    const wbm_stages stages = second->edit.placed.stages[0] = wbm_stages_between(&needs, range.from, range.to);
    for (size_t i = 0, count = WBM_COUNT_OF(stages.marks); i < count; i++)
        first->edit.placed.stages[1].marks[i] = stages.marks[count - 1 - i];
    first->is_staged[1] = second->is_staged[0] = true;
    if (overlap <= SLIGHT_OVERLAP || !is_on_road(work, middle)) return;
    wbm_problems_add(&work->alignment->problems, "no_room", wbm_path_at(&work->alignment->path, middle).position,
                     "the edits of the %s side that end at s = %.1f and start at %.1f leave no room for the transition "
                     "between them; it takes %.3g m from each",
                     first->edit.placed.side < 0 ? "left" : "right", gap.from, gap.to, overlap / 2);
}

/* Keeps each one's transition out of the other's range, as far as that can be done. */
static void part_neighbours(const placer *work, draft *first, draft *second, double travel) {
    const double gap = second->edit.placed.range.from - first->edit.placed.range.to;
    const int longer = second->lengths[0] > first->lengths[1];
    draft *own = longer ? second : first;
    const int end = !longer;
    /* One that is short on purpose keeps its place. */
    const bool is_abrupt =
        (longer ? first->asked[1] : second->asked[0]).set && wbm_min(first->lengths[1], second->lengths[0]) <= gap;
    if (!is_abrupt || gap < wbm_stages_least_length(&own->needs[end])) {
        share_transition(work, first, second, travel);
        return;
    }
    const double s = wbm_range_end(own->edit.placed.range, end);
    own->edit.placed.stages[end] = wbm_stages_between(&own->needs[end], end ? s + gap : s - gap, s);
    own->is_staged[end] = true;
    if (is_on_road(work, s)) wbm_report_crushed(work->alignment, s, own->asked[end], own->lengths[end], gap);
}

static int compare_starts(const void *first, const void *second) {
    const wbm_placed_edit *a = &(*(draft *const *)first)->edit.placed, *b = &(*(draft *const *)second)->edit.placed;
    return a->range.from != b->range.from ? WBM_COMPARE(a->range.from, b->range.from) : WBM_COMPARE(a->order, b->order);
}

/* Pairs each edit with the first after it that competes with it, if a transition of either reaches into the other. */
static void find_neighbours(const placer *work) {
    const size_t count = work->drafts.count;
    draft **sorted = (draft **)wbm_arena_alloc(work->scratch, count, sizeof *sorted);
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &work->drafts.items[i];
        longest = wbm_max(longest, wbm_max(sorted[i]->lengths[0], sorted[i]->lengths[1]));
    }
    wbm_sort((void *)sorted, count, sizeof *sorted, compare_starts);
    for (size_t i = count; i-- > 0;) {
        const wbm_placed_edit *own = &sorted[i]->edit.placed;
        for (size_t k = i + 1; k < count && sorted[k]->edit.placed.range.from < own->range.to + longest; k++) {
            const wbm_placed_edit *next = &sorted[k]->edit.placed;
            const double gap = next->range.from - own->range.to;
            double travel = 0;
            if (gap < 0 || next->side != own->side || sorted[k]->is_staged[0] || sorted[k]->kind == sorted[i]->kind ||
                !wbm_side_edits_compete((const wbm_placed_edit *[]){own, next},
                                        period_at(work, own->range.to)->profiles[0], &travel))
                continue;
            if (gap < wbm_max(sorted[i]->lengths[1], sorted[k]->lengths[0]))
                part_neighbours(work, sorted[i], sorted[k], travel);
            break;
        }
    }
}

static wbm_road_edit staged(const placer *work, const draft *own) {
    wbm_road_edit edit = own->edit;
    const double road = work->alignment->path.length;
    for (int end = 0; end < 2; end++) {
        if (own->is_staged[end]) continue;
        const double s = wbm_range_end(edit.placed.range, end), way = end ? 1 : -1;
        const double room = work->alignment->spec->desc.closed ? INFINITY : end ? road - s : s;
        const double length = wbm_min(own->lengths[end], room);
        edit.placed.stages[end] = wbm_stages_between(&own->needs[end], s + way * length, s);
        /* With no room at all, the road starts or ends as edited. */
        const bool is_open =
            room < wbm_max(wbm_stages_least_length(&own->needs[end]), wbm_min(LEAST_ROOM, own->lengths[end]));
        for (size_t i = 0; is_open && i < WBM_COUNT_OF(edit.placed.stages->marks); i++)
            edit.placed.stages[end].marks[i] = way * INFINITY;
        if (!is_open) wbm_report_crushed(work->alignment, s, own->asked[end], own->lengths[end], length);
    }
    edit.reach = (wbm_range){edit.placed.stages[0].marks[0], edit.placed.stages[1].marks[0]};
    return edit;
}

/* An insert that goes after an earlier one keeps that in the list for all of its own reach. */
static void keep_anchors(wbm_road_edits *edits) {
    wbm_road_edit *list = edits->list.items, *end = list + edits->list.count;
    for (const wbm_road_edit *edit = list; edit < end; edit++) {
        const wbm_placed_edit *placed = &edit->placed;
        for (wbm_road_edit *other = list; placed->edit->insert && other < end; other++) {
            const wbm_placed_edit *anchor = &other->placed;
            if (anchor->range.from > placed->range.from || anchor->range.to < placed->range.to) continue;
            if (anchor->side == placed->side && anchor->order < placed->order)
                other->reach = wbm_range_union(other->reach, edit->reach);
        }
    }
}

static int compare_reaches(const void *first, const void *second) {
    const wbm_road_edit *a = first, *b = second;
    return a->reach.from != b->reach.from ? WBM_COMPARE(a->reach.from, b->reach.from)
                                          : WBM_COMPARE(a->placed.order, b->placed.order);
}

wbm_road_edits wbm_place_edits(wbm_alignment *alignment, wbm_arena *scratch, const wbm_periods *periods) {
    const wbm_road_desc *desc = &alignment->spec->desc;
    wbm_road_edits edits = {0};
    if (!alignment->spec->has_edits) return edits;
    for (size_t i = 0; i < desc->point_count; i++) {
        const size_t count =
            desc->points[i].widths.count + desc->points[i].left_widths.count + desc->points[i].right_widths.count;
        if (count && !edits.point_flags)
            edits.point_flags = (bool **)wbm_arena_zeroed(scratch, desc->point_count, sizeof(bool *));
        if (count) edits.point_flags[i] = WBM_ARENA_NEW(scratch, bool, count);
    }
    placer work = {alignment, scratch, periods};
    list_drafts(&work, &edits);
    merge_drafts(&work, &edits);
    find_neighbours(&work);
    for (size_t i = 0; i < work.drafts.count; i++) {
        const wbm_road_edit edit = staged(&work, &work.drafts.items[i]);
        if (wbm_ranges_overlap(edit.reach, (wbm_range){0, alignment->path.length}))
            WBM_APPEND(scratch, &edits.list, edit);
    }
    if (edits.list.count) keep_anchors(&edits);
    wbm_sort(edits.list.items, edits.list.count, sizeof(wbm_road_edit), compare_reaches);
    return edits;
}
