/* Finds which sections a side edit names, and what it does to each. */
#include "road/strips/selector.h"

#include "road/section/transitions/transition.h"

#include <string.h>

int wbm_selector_rank(const wbm_selector *which, const wbm_section *section, int number) {
    if (which->section) return which->section->data->hash == section->data->hash ? 3 : 0;
    if (which->name)
        return strcmp(which->name, section->data->name) == 0 ? 2 : strcmp(which->name, section->data->role) == 0;
    return which->number.set && which->number.value == number ? 4 : 0;
}

const wbm_selector *wbm_selector_at(const wbm_side_edit *edit, size_t index) {
    if (index < WBM_FIRST_REPLACEMENT) return index == WBM_AFTER ? &edit->after : &edit->remove;
    index -= WBM_FIRST_REPLACEMENT;
    return index < edit->replace_count ? &edit->replace[index].which
                                       : &edit->widths.items[index - edit->replace_count].which;
}

bool wbm_selector_is_innermost(const wbm_selector *after) {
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

const wbm_section_width_desc *wbm_width_for(wbm_widths widths, bool *matched, const wbm_section *section, int number) {
    return choose((selectors){widths.items, widths.count, sizeof *widths.items, matched}, section, number);
}

bool wbm_may_trade(const wbm_profile_change *change, const wbm_section *old, const wbm_section *successor) {
    if (wbm_pairs_hold(change->pairs, change->pair_count, old, successor)) return true;
    return wbm_sections_may_pair(old, successor) &&
           wbm_section_has_lane(old, WBM_USE_CAR) == wbm_section_has_lane(successor, WBM_USE_CAR);
}

wbm_edit_effect wbm_effect_on(const wbm_side_edit *edit, bool *matched, const wbm_section *section, int number) {
    const wbm_replacement *replacement = choose((selectors){edit->replace, edit->replace_count, sizeof *edit->replace,
                                                            matched ? matched + WBM_FIRST_REPLACEMENT : NULL},
                                                section, number);
    const bool removes =
        choose((selectors){&edit->remove, 1, 0, matched ? matched + WBM_REMOVE : NULL}, section, number);
    const bool changes = replacement && !removes && wbm_section_hash(replacement->section) != wbm_section_hash(section);
    return (wbm_edit_effect){removes, changes ? replacement->section : NULL,
                             wbm_width_for(edit->widths,
                                           matched ? matched + WBM_FIRST_REPLACEMENT + edit->replace_count : NULL,
                                           section, number)};
}

const wbm_cross_section *wbm_standalone_cross_section(const wbm_standalone_sections *standalone,
                                                      const wbm_section *section, int place) {
    const wbm_standalone_section *found = standalone->items;
    while (found->section != section) found++;
    return &found->profiles[place + 1]->cross_section;
}

wbm_strip_traits wbm_traits_of_insert(const wbm_side_edit *edit, const wbm_cross_section *source) {
    wbm_strip_traits traits = wbm_strip_measures(source, 0);
    const wbm_section_data *data = edit->insert->data;
    const wbm_edge *edge = wbm_widest_edge(source, source->strips.items);
    const bool may_be = wbm_selector_is_innermost(&edit->after) && traits.ending == WBM_ENDING_TAPER &&
                        traits.width > 0 && !data->lane_count && data->min_width == 0;
    if (may_be && (traits.relief > WBM_FLUSH || data->shape_count || data->repeat_count || edge->slot->is_loose))
        traits.ending = WBM_ENDING_NOSE;
    return traits;
}

wbm_ending wbm_ending_in_edit(const wbm_strip_traits *traits, const wbm_section *section) {
    if (traits->ending == WBM_ENDING_ABUTTING) return WBM_ENDING_SQUARE;
    const bool is_island = traits->is_carriageway && !section->data->is_parking;
    return traits->ending == WBM_ENDING_NOSE && !is_island ? WBM_ENDING_TAPER : traits->ending;
}
