/* Applies widths and side edits. In a transition a strip has a part of each profile, and selectors name each part by
 * itself, so an edit follows whichever profile is in force. */
#include "road/strips/side_edit.h"

#include "road/section/transitions/transition.h"
#include "road/strips/centre_lines.h"

#include <string.h>

/* Metres along in which two sections trade their room, for each metre of their width. */
#define TRADE_PER_WIDTH 0.125
/* Metres: two sections whose heights differ by more are flat where they do. */
#define LIKE_RELIEF 0.02

/* Those for the strip in hand, which go in once that is done with. */
typedef WBM_ARRAY(wbm_road_strip) waiting_infills;

typedef struct editor {
    wbm_strip_list *list;
    const wbm_edits *all;
    const wbm_placed_edit *placed;
    waiting_infills *infills;
    bool *matched;                           /* The edit's, if the list lies in its range. */
    WBM_ARRAY(const wbm_scaling *) unedited; /* The last scaling that each part had before any edit. */
} editor;

static double share_for(const wbm_strip_part *part, const wbm_section_width_desc *asked) {
    const double own = part->slot->section->data->width;
    return asked && own > 0 ? asked->width / own : 1;
}

static void apply_point_widths(const editor *work, wbm_strip_part *part) {
    double last = 1;
    for (const wbm_point_widths *at = work->all->widths; at && at < work->all->widths + work->all->width_count; at++) {
        const wbm_road_point *point = at->point;
        const size_t before = point->widths.count + (part->side > 0 ? point->left_widths.count : 0);
        bool *own_flags = at->matched ? at->matched + before : NULL;
        const wbm_section_width_desc *both =
            wbm_width_for(point->widths, at->matched, part->slot->section, part->number);
        const wbm_section_width_desc *own = wbm_width_for(part->side > 0 ? point->right_widths : point->left_widths,
                                                          own_flags, part->slot->section, part->number);
        const double share = share_for(part, own ? own : both);
        if (share != last)
            wbm_part_scale(work->list, part, (wbm_scaling){WBM_SCALED_WIDTH, share, at->ramp, WBM_LONG_AFTER});
        last = share;
    }
}

static void ease_width(const editor *work, wbm_strip_part *part, double share) {
    const wbm_stages *stages = work->placed->stages;
    wbm_part_scale(work->list, part,
                   (wbm_scaling){WBM_SCALED_WIDTH, share, wbm_stages_shift(&stages[0]), wbm_stages_shift(&stages[1])});
}

/* A strip for a section that the edit brings, to lie beside the strip at `index`. */
static wbm_road_strip bring(const editor *work, const wbm_section *section, bool is_centre, size_t index) {
    const int side = work->placed->side;
    const wbm_cross_section *source = wbm_cross_section_halved(
        work->list->scratch, wbm_standalone_cross_section(work->all->standalone, section, is_centre ? 0 : side));
    const size_t own = is_centre && side > 0;
    wbm_road_strip strip = wbm_road_strip_of(work->list->scratch, source, own);
    wbm_strip_part *part = strip.parts;
    const wbm_road_strip *inside = &work->list->strips.items[index];
    const wbm_edge *edge = wbm_widest_edge(source, &source->strips.items[own]);
    part->traits = wbm_strip_measures(source, own);
    const bool is_flush =
        edge && !edge->slot->is_loose && part->traits.relief <= WBM_FLUSH && !wbm_part_has_lane(part, WBM_USE_FOOT);
    const bool touches_road =
        inside->kind == WBM_STRIP_SPINE || inside->parts[inside->part_count - 1].traits.is_carriageway;
    part->traits.is_carriageway =
        wbm_part_has_lane(part, WBM_USE_CAR) || (touches_road && is_flush) || inside->kind == WBM_STRIP_SPINE;
    part->number = WBM_NO_NUMBER;
    strip.edit = work->placed->order;
    return strip;
}

static void leave_out(const editor *work, size_t index, wbm_strip_part *part, wbm_fade closing, wbm_fade opening) {
    const wbm_strip_list *list = work->list;
    const bool is_paved = wbm_room_is_paved(list, index, part->is_at[1]);
    const wbm_road_strip *strip = &list->strips.items[index];
    const wbm_ending own = part->traits.ending;
    /* A nose needs room for its stage, which an edit has only for what it expected to meet. */
    const bool has_stage = (!isfinite(closing.room) || closing.bare < closing.room) &&
                           (!isfinite(opening.room) || opening.room < opening.bare);
    part->traits.ending = wbm_ending_in_edit(&part->traits, part->slot->section);
    if (part->traits.ending == WBM_ENDING_NOSE &&
        (!has_stage || strip->part_count == 2 || strip->kind != WBM_STRIP_SECTION))
        part->traits.ending = WBM_ENDING_TAPER;
    if (part->traits.ending == WBM_ENDING_NOSE) {
        wbm_road_strip infill = wbm_infill_strip(list, part, strip->side, closing, opening);
        wbm_part_fill_in(list, infill.parts, (wbm_range){-INFINITY, INFINITY}, is_paved);
        infill.edit = work->placed->order;
        WBM_APPEND(list->scratch, work->infills, infill);
    }
    wbm_part_leave_out(list, part, closing, opening, is_paved);
    part->traits.ending = own;
}

/* They go just outside the strip at `index`. */
static void add_infills(const editor *work, size_t index) {
    for (; work->infills->count; work->infills->count--)
        wbm_strips_insert(work->list, index + (work->placed->side > 0),
                          &work->infills->items[work->infills->count - 1]);
}

/* Leaves a new strip out of all but the edit's range. */
static void confine(const editor *work, size_t index) {
    const wbm_stages *stages = work->placed->stages;
    wbm_strip_part *part = work->list->strips.items[index].parts;
    leave_out(work, index, part, wbm_fade_at(-INFINITY), wbm_fade_of(&stages[0], 1));
    leave_out(work, index, part, wbm_fade_of(&stages[1], 1), wbm_fade_at(INFINITY));
}

/* Leaves it out of the end of the list's transition that it is not at. */
static void keep_to_its_end(const editor *work, size_t index) {
    const wbm_strip_list *list = work->list;
    wbm_strip_part *part = list->strips.items[index].parts;
    if (part->is_at[0] == part->is_at[1]) return;
    const int end = part->is_at[1];
    const wbm_fade fade = wbm_fade_of(&list->stages, end);
    leave_out(work, index, part, end ? wbm_fade_at(-INFINITY) : fade, end ? fade : wbm_fade_at(INFINITY));
}

static bool is_an_edits(const editor *work, const wbm_scaling *scaling) {
    size_t i = 0;
    while (i < work->unedited.count && work->unedited.items[i] != scaling) i++;
    return scaling && i == work->unedited.count;
}

/* A strip that goes by another is left out wherever edits leave that out. */
static void follow(const editor *work, wbm_strip_part *part, const wbm_strip_part *leader) {
    for (const wbm_scaling *scaling = leader->scalings; is_an_edits(work, scaling); scaling = scaling->earlier) {
        if (scaling->what != WBM_SCALED_SIZE) continue;
        const wbm_range rise = scaling->rise, fall = scaling->fall;
        if (part->traits.ending == WBM_ENDING_NOSE) part->traits.ending = WBM_ENDING_TAPER;
        wbm_part_leave_out(work->list, part, (wbm_fade){rise.from, rise.from, rise.from, rise.to},
                           (wbm_fade){fall.to, fall.to, fall.to, fall.from}, false);
    }
}

/* Leaves a part out at once, with nothing to keep its room. */
static void trade(const editor *work, wbm_strip_part *part, wbm_fade closing, wbm_fade opening) {
    const wbm_ending own = part->traits.ending;
    part->traits.ending = WBM_ENDING_ABUTTING;
    wbm_part_leave_out(work->list, part, closing, opening, false);
    part->traits.ending = own;
}

/* The two places, halfway through the shift, between which a section and its successor trade their room. */
static wbm_range trade_in(const wbm_stages *stages, const wbm_section *successor) {
    const double from = stages->marks[2], to = stages->marks[3];
    if (!isfinite(from)) return (wbm_range){from, to};
    const double length =
        wbm_min(wbm_max(TRADE_PER_WIDTH * successor->data->width, WBM_SHORTEST_CHANGE), fabs(to - from) / 2);
    const double middle = wbm_path_round((from + to) / 2), half = wbm_path_round(length / 2) * (to > from ? 1 : -1);
    return (wbm_range){middle - half, middle + half};
}

/* Scales a part over the edit's range, or with `is_outside` everywhere else. */
static void scale_over(const editor *work, wbm_strip_part *part, wbm_scaling scaling, bool is_outside) {
    if (!is_outside) wbm_part_scale(work->list, part, scaling);
    if (is_outside)
        wbm_part_scale(work->list, part, (wbm_scaling){scaling.what, scaling.target, WBM_LONG_BEFORE, scaling.rise});
    if (is_outside)
        wbm_part_scale(work->list, part, (wbm_scaling){scaling.what, scaling.target, scaling.fall, WBM_LONG_AFTER});
}

static double step_of(const wbm_strip_part *part) {
    return part->own.points[part->own.count - 1].h - part->own.points[0].h - part->traits.fall;
}

/* One side of a replacement. Both sections ease from the old one's width and crossfall to the new one's, so that they
 * are alike where they trade their room. If they are not shaped alike, each is flat by then. */
static void hand_over(const editor *work, wbm_strip_part *part, const wbm_strip_part *other, bool is_new) {
    const wbm_stages *stages = work->placed->stages;
    const wbm_range shifts[2] = {wbm_stages_shift(&stages[0]), wbm_stages_shift(&stages[1])};
    const double widening = part->traits.width > 0 ? other->traits.width / part->traits.width : 1;
    const double rise = other->traits.fall - widening * part->traits.fall;
    if (widening != 1) scale_over(work, part, (wbm_scaling){WBM_SCALED_WIDTH, widening, shifts[0], shifts[1]}, is_new);
    if (rise != 0) scale_over(work, part, (wbm_scaling){WBM_SCALED_FALL, rise, shifts[0], shifts[1]}, is_new);
    wbm_fade fades[2];
    wbm_range ramps[2];
    for (int i = 0; i < 2; i++) {
        const wbm_range room = trade_in(&stages[i], (is_new ? part : other)->slot->section);
        const double whole = wbm_range_end(room, is_new), gone = wbm_range_end(room, !is_new);
        fades[i] = (wbm_fade){stages[i].marks[is_new ? 5 : 0], whole, gone, gone};
        ramps[i] = wbm_range_between(stages[i].marks[is_new ? 3 : 2], whole);
        if (is_new && other->own.count > 1)
            wbm_part_cover(work->list, part,
                           (wbm_cover){wbm_range_between(whole, gone), wbm_edge_look(wbm_part_widest_edge(other))});
    }
    if (wbm_max(fabs(part->traits.relief - other->traits.relief), fabs(step_of(part) - step_of(other))) > LIKE_RELIEF)
        scale_over(work, part, (wbm_scaling){WBM_SCALED_RELIEF, 0, ramps[0], ramps[1]}, is_new);
    if (!is_new) trade(work, part, fades[0], fades[1]);
    if (is_new) trade(work, part, wbm_fade_at(-INFINITY), fades[0]);
    if (is_new) trade(work, part, fades[1], wbm_fade_at(INFINITY));
}

static void add_successor(const editor *work, size_t index, const wbm_road_strip *before, const wbm_section *successor,
                          const bool is_for[2]) {
    const wbm_strip_part *old = &before->parts[!is_for[0]];
    wbm_road_strip made = bring(work, successor, !old->slot->side, index);
    made.parts->number = old->number;
    made.parts->traits.is_carriageway = old->traits.is_carriageway;
    made.side = before->side;
    for (int end = 0; end < 2; end++) made.parts->is_at[end] = before->part_count == 2 ? is_for[end] : old->is_at[end];
    index += work->placed->side > 0;
    wbm_strip_part *part = wbm_strips_insert(work->list, index, &made)->parts;
    apply_point_widths(work, part);
    follow(work, part, old);
    if (!before->edit) keep_to_its_end(work, index);
    if (wbm_may_trade(work->placed->change, old->slot->section, successor))
        hand_over(work, part, old, true);
    else
        confine(work, index);
}

static void edit_strip(const editor *work, size_t index) {
    wbm_road_strip *strip = &work->list->strips.items[index];
    const wbm_road_strip before = *strip;
    const wbm_stages *stages = work->placed->stages;
    wbm_section *successors[2] = {0};
    for (size_t k = 0; k < strip->part_count; k++) {
        wbm_strip_part *part = &strip->parts[k];
        if (part->side != work->placed->side) continue;
        const wbm_edit_effect does =
            wbm_effect_on(work->placed->edit, work->matched, part->slot->section, part->number);
        const bool trades = does.successor && wbm_may_trade(work->placed->change, part->slot->section, does.successor);
        if (strip->kind == WBM_STRIP_SECTION) successors[k] = does.successor;
        if (does.removes || (does.successor && !trades))
            leave_out(work, index, part, wbm_fade_of(&stages[0], 0), wbm_fade_of(&stages[1], 0));
        if (!trades) continue;
        const wbm_road_strip next = bring(work, does.successor, !part->slot->side, index);
        hand_over(work, part, next.parts, false);
    }
    const size_t count = work->list->strips.count;
    add_infills(work, index);
    /* On the left, what goes in outside it moves it up the list. */
    if (work->placed->side < 0) index += work->list->strips.count - count;
    if (successors[0])
        add_successor(work, index, &before, successors[0], (bool[]){true, successors[1] == successors[0]});
    if (successors[1] && successors[1] != successors[0])
        add_successor(work, index + (successors[0] && work->placed->side < 0), &before, successors[1],
                      (bool[]){false, true});
}

/* Strips are counted outward on the edit's side from here on. */
static size_t index_of(const editor *work, size_t place) {
    return work->placed->side > 0 ? place : work->list->strips.count - 1 - place;
}
static wbm_road_strip *outward(const editor *work, size_t place) {
    return &work->list->strips.items[index_of(work, place)];
}

static bool is_anchor(const editor *work, const wbm_road_strip *strip, int end) {
    const wbm_selector *after = &work->placed->edit->after;
    if (!wbm_strip_is_at(strip, end) || strip->kind == WBM_STRIP_INFILL) return false;

    if (strip->kind == WBM_STRIP_SPINE) return wbm_selector_is_innermost(after) || !wbm_selector_is_set(after);
    const wbm_strip_part *part = &strip->parts[strip->part_count == 2 && end];
    return part->side == work->placed->side &&
           (!wbm_selector_is_set(after) || wbm_selector_rank(after, part->slot->section, part->number));
}

/* Whether a strip is there all along the edit's range. */
static bool lasts(const editor *work, const wbm_road_strip *strip) {
    for (size_t i = 0; strip->edit && i < work->all->edit_count; i++) {
        const wbm_placed_edit *maker = work->all->edits[i];
        if (maker->order == strip->edit && maker->range.from <= work->placed->range.from &&
            maker->range.to >= work->placed->range.to)
            return true;
    }
    return !strip->edit;
}

/* Where an insert goes at one end of the list: after the strip at `first`, or after any up to the one at `last`. */
typedef struct anchorage {
    bool is_found, lasts;
    size_t first, last;
} anchorage;

/* A match that comes and goes counts only beside one that lasts, or where none does. Else the insert would jump. */
static anchorage find_anchorage(const editor *work, int end) {
    anchorage found = {0};
    bool is_beside = false;
    const size_t count = work->list->strips.count;
    for (size_t place = 0; place < count; place++) {
        const wbm_road_strip *strip = outward(work, place);
        const bool matches = is_anchor(work, strip, end), is_lasting = lasts(work, strip);
        if (matches && (is_lasting || is_beside || !found.lasts))
            found = (anchorage){true, found.lasts || is_lasting, place};
        if (is_lasting && wbm_strip_is_at(strip, end) && strip->kind != WBM_STRIP_INFILL) is_beside = matches;
    }
    for (found.last = found.first; found.last + 1 < count; found.last++) {
        const wbm_road_strip *next = outward(work, found.last + 1);
        if (wbm_strip_is_at(next, end) && next->kind != WBM_STRIP_INFILL && next->kind != WBM_STRIP_SPINE) break;
    }
    return found;
}

static void insert_after(const editor *work, anchorage where, const bool is_at[2]) {
    const wbm_side_edit *edit = work->placed->edit;
    wbm_road_strip made = bring(work, edit->insert, false, index_of(work, where.first));
    made.parts->traits.ending =
        wbm_traits_of_insert(edit,
                             wbm_standalone_cross_section(work->all->standalone, edit->insert, work->placed->side))
            .ending;
    apply_point_widths(work, made.parts);
    memcpy(made.parts->is_at, is_at, sizeof made.parts->is_at);
    /* The two ends' spines stay together. */
    while (where.first < where.last && outward(work, where.first + 1)->kind == WBM_STRIP_SPINE) where.first++;
    const wbm_road_strip *anchor = outward(work, where.first);
    if (anchor->kind != WBM_STRIP_SPINE) made.side = anchor->side;
    if (!where.lasts) follow(work, made.parts, anchor->parts);
    const size_t index = index_of(work, where.first) + (work->placed->side > 0);
    wbm_strips_insert(work->list, index, &made);
    keep_to_its_end(work, index);
    confine(work, index);
    add_infills(work, index);
}

/* One strip serves both ends of a transition if it can, and else each has its own. */
static void insert(const editor *work) {
    const anchorage ends[2] = {find_anchorage(work, 0), find_anchorage(work, 1)};
    const int outer = ends[1].is_found && (!ends[0].is_found || ends[1].first > ends[0].first);
    if (!ends[outer].is_found) return;
    if (work->matched) work->matched[WBM_AFTER] = true;
    const bool serves_both = ends[!outer].is_found && ends[outer].first <= ends[!outer].last;
    anchorage both = ends[outer];
    if (serves_both && ends[!outer].last < both.last) both.last = ends[!outer].last;
    insert_after(work, both, (bool[]){serves_both || !outer, serves_both || outer});
    if (!serves_both && ends[!outer].is_found) insert_after(work, ends[!outer], (bool[]){outer, !outer});
}

static void apply_edit(const editor *work) {
    const wbm_side_edit *edit = work->placed->edit;
    /* From the outside in, so that successors move nothing that is still to come. */
    for (size_t place = work->list->strips.count; place-- > 0;) edit_strip(work, index_of(work, place));
    if (edit->insert) insert(work);
    for (size_t i = 0; edit->widths.count && i < 2 * work->list->strips.count; i++) {
        wbm_road_strip *strip = &work->list->strips.items[i / 2];
        wbm_strip_part *part = &strip->parts[i % 2];
        if (i % 2 >= strip->part_count || part->side != work->placed->side) continue;
        bool *matched = work->matched ? work->matched + WBM_FIRST_REPLACEMENT + edit->replace_count : NULL;
        const wbm_section_width_desc *asked = wbm_width_for(edit->widths, matched, part->slot->section, part->number);
        if (asked) ease_width(work, part, share_for(part, asked));
    }
}

void wbm_strips_edit(wbm_strip_list *list, const wbm_edits *edits) {
    editor work = {list, edits, .infills = &(waiting_infills){0}};
    for (size_t i = 0; i < list->strips.count; i++) {
        wbm_road_strip *strip = &list->strips.items[i];
        for (wbm_strip_part *part = strip->parts; part < strip->parts + strip->part_count; part++) {
            if (part->scalings) WBM_APPEND(list->scratch, &work.unedited, part->scalings);
            apply_point_widths(&work, part);
        }
    }
    for (size_t i = 0; i < edits->edit_count; i++) {
        work.placed = edits->edits[i];
        work.matched = wbm_ranges_overlap(work.placed->range, edits->range) ? work.placed->matched : NULL;
        apply_edit(&work);
    }
    for (int side = -1; side <= 1 && edits->edit_count; side += 2) wbm_strips_keep_centre_line(list, side);
}
