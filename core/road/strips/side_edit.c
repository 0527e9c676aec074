/* Applies widths and side edits. In a transition a strip has a part of each profile, and selectors name each part by
 * itself, so an edit follows whichever profile is in force. */
#include "road/strips/side_edit.h"

#include "road/section/transition.h"

#include <string.h>

/* Metres along in which two sections trade their room, for each metre of their width and of their difference in height.
 */
#define TRADE_PER_WIDTH 0.125
#define TRADE_PER_RISE 12.0
#define LONGEST_TRADE 6.0

enum { AFTER, REMOVE, FIRST_REPLACEMENT };

int wbm_selector_rank(const wbm_selector *which, const wbm_section *section, int number) {
    if (which->section) return which->section->data->hash == section->data->hash ? 3 : 0;
    if (which->name)
        return strcmp(which->name, section->data->name) == 0 ? 2 : strcmp(which->name, section->data->role) == 0;
    return which->number.set && which->number.value == number ? 4 : 0;
}

const wbm_selector *wbm_selector_at(const wbm_side_edit *edit, size_t index) {
    if (index < FIRST_REPLACEMENT) return index == AFTER ? &edit->after : &edit->remove;
    index -= FIRST_REPLACEMENT;
    return index < edit->replace_count ? &edit->replace[index].which
                                       : &edit->widths.items[index - edit->replace_count].which;
}

static bool is_innermost(const wbm_selector *after) {
    return !after->section && !after->name && after->number.set && after->number.value == 0;
}

/* Some selectors that stand `stride` bytes apart, and the flags that tell which have matched. */
typedef struct selectors {
    const void *items;
    size_t count, stride;
    bool *matched;
} selectors;

/* The item whose selector names a section most narrowly, and of equals the first. NULL for none. */
static const void *choose(selectors list, const wbm_section *section, int number) {
    const void *best = NULL;
    int highest = 0;
    for (size_t i = 0; i < list.count; i++) {
        const wbm_selector *which = (const void *)((const char *)list.items + i * list.stride);
        const int rank = wbm_selector_rank(which, section, number);
        if (rank && list.matched) list.matched[i] = true;
        if (rank <= highest) continue;
        highest = rank;
        best = which;
    }
    return best;
}

static selectors of_widths(wbm_widths widths, bool *matched) {
    return (selectors){widths.items, widths.count, sizeof *widths.items, matched};
}

/* Else the old one closes while the new one opens, as a lane must that gives way to parking. */
static bool may_trade(const wbm_section *old, const wbm_section *heir) {
    return wbm_sections_may_pair(old, heir) &&
           wbm_section_has_lane(old, WBM_USE_CAR) == wbm_section_has_lane(heir, WBM_USE_CAR);
}

/* What an edit does to one section. */
typedef struct verdict {
    bool removes;
    wbm_section *heir;
    const wbm_section_width_desc *width;
} verdict;

static verdict judge(const wbm_side_edit *edit, bool *matched, const wbm_section *section, int number) {
    const wbm_replacement *replacement = choose((selectors){edit->replace, edit->replace_count, sizeof *edit->replace,
                                                            matched ? matched + FIRST_REPLACEMENT : NULL},
                                                section, number);
    const bool removes = choose((selectors){&edit->remove, 1, 0, matched ? matched + REMOVE : NULL}, section, number);
    const bool changes = replacement && !removes && wbm_section_hash(replacement->section) != wbm_section_hash(section);
    return (verdict){removes, changes ? replacement->section : NULL,
                     choose(of_widths(edit->widths, matched ? matched + FIRST_REPLACEMENT + edit->replace_count : NULL),
                            section, number)};
}

/* `place` is 0 for the centre, else the side. */
static const wbm_cross_section *laid(const wbm_loose_sections *loose, const wbm_section *section, int place) {
    const wbm_loose_section *found = loose->items;
    while (found->section != section) found++;
    return &found->profiles[place + 1]->cross_section;
}

/* A section that goes in innermost is an island, unless it is more of the road's surface. */
static wbm_strip_traits traits_of_insert(const wbm_side_edit *edit, const wbm_cross_section *source) {
    wbm_strip_traits traits = wbm_strip_measures(source, 0);
    const wbm_section_data *data = edit->insert->data;
    const wbm_edge *edge = wbm_widest_edge(source, source->strips.items);
    const bool may_be = is_innermost(&edit->after) && traits.ending == WBM_ENDING_TAPER && traits.width > 0 &&
                        !data->lane_count && data->min_width == 0;
    if (may_be && (traits.relief > WBM_FLUSH || data->shape_count || data->repeat_count || edge->slot->is_loose))
        traits.ending = WBM_ENDING_NOSE;
    return traits;
}

/* An edit tapers a kerb or parking along with all else, and gives only an island a nose. */
static wbm_ending ending_in_edit(const wbm_strip_traits *traits, const wbm_section *section) {
    if (traits->ending == WBM_ENDING_ABUTTING) return WBM_ENDING_SQUARE;
    const bool is_island = traits->is_carriageway && !section->data->is_parking;
    return traits->ending == WBM_ENDING_NOSE && !is_island ? WBM_ENDING_TAPER : traits->ending;
}

static void add_travel(wbm_stage_needs *needs, double width, double rise, bool is_lane) {
    needs->travel = (wbm_uh){needs->travel.u + width, needs->travel.h + rise};
    if (is_lane) needs->swerve += width;
}

static void measure_strip(const wbm_placed_edit *placed, const wbm_loose_sections *loose,
                          const wbm_cross_section *cross_section, size_t strip, int number, wbm_stage_needs *needs) {
    const wbm_slot *slot = cross_section->strips.items[strip].slot;
    const verdict does = judge(placed->edit, NULL, slot->section, number);
    if (!does.removes && !does.heir && !does.width) return;
    wbm_strip_traits old = wbm_traits_of(cross_section, strip);
    old.ending = ending_in_edit(&old, slot->section);
    const wbm_section *next = does.heir ? does.heir : slot->section;
    const bool trades = does.heir && may_trade(slot->section, does.heir);
    const double width = does.removes ? 0
                         : does.width ? does.width->width
                                      : next->data->width,
                 share = slot->side ? 1 : 0.5;
    const double rise = fabs((does.removes ? 0 : wbm_section_rise(next)) - wbm_section_rise(slot->section));
    add_travel(needs, share * (does.heir && !trades ? wbm_max(width, old.width) : fabs(width - old.width)), rise,
               wbm_section_has_lane(slot->section, WBM_USE_CAR));
    if (does.removes || does.heir) wbm_stage_needs_add(needs, &old, 0);
    if (!does.heir) return;
    const wbm_strip_traits heir = wbm_strip_measures(laid(loose, does.heir, placed->side), 0);
    wbm_stage_needs_add(needs, &heir, 1);
    const double trade =
        wbm_max(TRADE_PER_WIDTH * wbm_max(width, 1), TRADE_PER_RISE * wbm_max(rise, fabs(heir.relief - old.relief)));
    if (trades) needs->noses[1] = wbm_max(needs->noses[1], wbm_min(trade, LONGEST_TRADE));
}

/* What is removed and what is inserted may move the edge by nothing together, but each must still taper. */
void wbm_side_edit_measure(const wbm_placed_edit *placed, const wbm_loose_sections *loose, const wbm_profile *profile,
                           wbm_stage_needs *needs) {
    const wbm_cross_section *cross_section = &profile->cross_section;
    const wbm_stage_needs known = *needs;
    needs->travel = (wbm_uh){0};
    needs->swerve = 0;
    int number = 0;
    for (size_t k = 0, count = cross_section->strips.count; k < count; k++) {
        const size_t i = placed->side < 0 ? count - 1 - k : k;
        const int side = cross_section->strips.items[i].side;
        number += side == placed->side;
        if (side != -placed->side) measure_strip(placed, loose, cross_section, i, number, needs);
    }
    /* If it names nothing of the profile's, it is meant for what other edits have brought. */
    const wbm_side_edit *edit = placed->edit;
    const bool names_any = wbm_selector_is_set(&edit->remove) || edit->replace_count || edit->widths.count;
    for (size_t i = 0; names_any && i < loose->count && needs->travel.u + needs->noses[1] == 0; i++) {
        if (loose->items[i].section != edit->insert)
            measure_strip(placed, loose, &loose->items[i].profiles[placed->side + 1]->cross_section, 0, WBM_NO_NUMBER,
                          needs);
    }
    if (edit->replace_count) needs->noses[1] = wbm_max(needs->noses[1], WBM_SHORTEST_CHANGE);
    if (edit->insert) {
        const wbm_strip_traits traits = traits_of_insert(edit, laid(loose, edit->insert, placed->side));
        const wbm_section_width_desc *width = judge(edit, NULL, edit->insert, WBM_NO_NUMBER).width;
        wbm_stage_needs_add(needs, &traits, 1);
        add_travel(needs, width ? width->width : traits.width, fabs(wbm_section_rise(edit->insert)),
                   wbm_section_has_lane(edit->insert, WBM_USE_CAR));
    }
    needs->travel = (wbm_uh){wbm_max(needs->travel.u, known.travel.u), wbm_max(needs->travel.h, known.travel.h)};
    needs->swerve = wbm_max(needs->swerve, known.swerve);
}

/* Those for the strip in hand, which go in once that is done with. */
typedef WBM_ARRAY(wbm_road_strip) waiting_infills;

typedef struct editor {
    wbm_strip_list *list;
    const wbm_edits *all;
    const wbm_placed_edit *placed;
    waiting_infills *infills;
    bool *matched; /* The edit's, if the list lies in its range. */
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
            choose(of_widths(point->widths, at->matched), part->slot->section, part->number);
        const wbm_section_width_desc *own =
            choose(of_widths(part->side > 0 ? point->right_widths : point->left_widths, own_flags), part->slot->section,
                   part->number);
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
    const wbm_cross_section *source =
        wbm_cross_section_halved(work->list->scratch, laid(work->all->loose, section, is_centre ? 0 : side));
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
    part->traits.ending = ending_in_edit(&part->traits, part->slot->section);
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

/* A strip that goes by another is only where that is. */
static void follow(const editor *work, wbm_strip_part *part, const wbm_strip_part *leader) {
    for (const wbm_scaling *scaling = leader->scalings; scaling; scaling = scaling->earlier) {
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

/* The old section eases to the new one's width, and then the two trade their room, under the old one's look. */
static void give_way(const editor *work, wbm_strip_part *old, const wbm_section *heir) {
    const wbm_stages *stages = work->placed->stages;
    const double own = old->slot->section->data->width;
    if (own > 0 && own != heir->data->width) ease_width(work, old, heir->data->width / own);
    wbm_fade fades[2];
    for (int i = 0; i < 2; i++)
        fades[i] = (wbm_fade){stages[i].marks[0], stages[i].marks[3], stages[i].marks[4], stages[i].marks[4]};
    trade(work, old, fades[0], fades[1]);
}

static void add_heir(const editor *work, size_t index, const wbm_road_strip *before, const wbm_section *heir,
                     const bool is_for[2]) {
    const wbm_strip_part *old = &before->parts[!is_for[0]];
    const wbm_stages *stages = work->placed->stages;
    wbm_road_strip made = bring(work, heir, !old->slot->side, index);
    made.parts->number = old->number;
    made.parts->traits.is_carriageway = old->traits.is_carriageway;
    made.side = before->side;
    for (int end = 0; end < 2; end++) made.parts->is_at[end] = before->part_count == 2 ? is_for[end] : old->is_at[end];
    index += work->placed->side > 0;
    wbm_strip_part *part = wbm_strips_insert(work->list, index, &made)->parts;
    apply_point_widths(work, part);
    if (before->edit)
        follow(work, part, old);
    else
        keep_to_its_end(work, index);
    if (!may_trade(old->slot->section, heir)) {
        confine(work, index);
        return;
    }
    const wbm_fade fades[2] = {wbm_fade_of(&stages[0], 1), wbm_fade_of(&stages[1], 1)};
    const wbm_edge *edge = wbm_part_widest_edge(old);
    for (int i = 0; edge && i < 2; i++)
        wbm_part_cover(work->list, part,
                       (wbm_cover){wbm_range_between(fades[i].room, fades[i].bare), wbm_edge_look(edge)});
    trade(work, part, wbm_fade_at(-INFINITY), fades[0]);
    trade(work, part, fades[1], wbm_fade_at(INFINITY));
}

static void edit_strip(const editor *work, size_t index) {
    wbm_road_strip *strip = &work->list->strips.items[index];
    const wbm_road_strip before = *strip;
    const wbm_stages *stages = work->placed->stages;
    wbm_section *heirs[2] = {0};
    for (size_t k = 0; k < strip->part_count; k++) {
        wbm_strip_part *part = &strip->parts[k];
        if (part->side != work->placed->side) continue;
        const verdict does = judge(work->placed->edit, work->matched, part->slot->section, part->number);
        const bool trades = does.heir && may_trade(part->slot->section, does.heir);
        if (strip->kind == WBM_STRIP_SECTION) heirs[k] = does.heir;
        if (does.removes || (does.heir && !trades))
            leave_out(work, index, part, wbm_fade_of(&stages[0], 0), wbm_fade_of(&stages[1], 0));
        if (trades) give_way(work, part, does.heir);
    }
    const size_t count = work->list->strips.count;
    add_infills(work, index);
    /* On the left, what goes in outside it moves it up the list. */
    if (work->placed->side < 0) index += work->list->strips.count - count;
    if (heirs[0]) add_heir(work, index, &before, heirs[0], (bool[]){true, heirs[1] == heirs[0]});
    if (heirs[1] && heirs[1] != heirs[0])
        add_heir(work, index + (heirs[0] && work->placed->side < 0), &before, heirs[1], (bool[]){false, true});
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

    if (strip->kind == WBM_STRIP_SPINE) return is_innermost(after) || !wbm_selector_is_set(after);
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
    made.parts->traits.ending = traits_of_insert(edit, laid(work->all->loose, edit->insert, work->placed->side)).ending;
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
    if (work->matched) work->matched[AFTER] = true;
    const bool serves_both = ends[!outer].is_found && ends[outer].first <= ends[!outer].last;
    anchorage both = ends[outer];
    if (serves_both && ends[!outer].last < both.last) both.last = ends[!outer].last;
    insert_after(work, both, (bool[]){serves_both || !outer, serves_both || outer});
    if (!serves_both && ends[!outer].is_found) insert_after(work, ends[!outer], (bool[]){outer, !outer});
}

static void apply_edit(const editor *work) {
    const wbm_side_edit *edit = work->placed->edit;
    /* From the outside in, so that heirs move nothing that is still to come. */
    for (size_t place = work->list->strips.count; place-- > 0;) edit_strip(work, index_of(work, place));
    if (edit->insert) insert(work);
    for (size_t i = 0; edit->widths.count && i < 2 * work->list->strips.count; i++) {
        wbm_road_strip *strip = &work->list->strips.items[i / 2];
        wbm_strip_part *part = &strip->parts[i % 2];
        if (i % 2 >= strip->part_count || part->side != work->placed->side) continue;
        bool *matched = work->matched ? work->matched + FIRST_REPLACEMENT + edit->replace_count : NULL;
        const wbm_section_width_desc *asked =
            choose(of_widths(edit->widths, matched), part->slot->section, part->number);
        if (asked) ease_width(work, part, share_for(part, asked));
    }
}

void wbm_strips_edit(wbm_strip_list *list, const wbm_edits *edits) {
    editor work = {list, edits, .infills = &(waiting_infills){0}};
    for (size_t i = 0; i < list->strips.count; i++) {
        wbm_road_strip *strip = &list->strips.items[i];
        for (size_t k = 0; k < strip->part_count; k++) apply_point_widths(&work, &strip->parts[k]);
    }
    for (size_t i = 0; i < edits->edit_count; i++) {
        work.placed = edits->edits[i];
        work.matched = wbm_ranges_overlap(work.placed->range, edits->range) ? work.placed->matched : NULL;
        apply_edit(&work);
    }
}
