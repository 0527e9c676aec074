/* What the selectors of side edits and widths name. A list of `matched` flags, which may be NULL, is set for each that
 * names a section. */
#pragma once

#include "road/strips/strips.h"

/* A section that an edit brings, laid as a profile of its own: on the left, in the centre and on the right. */
typedef struct wbm_standalone_section {
    const wbm_section *section;
    wbm_profile *profiles[3];
} wbm_standalone_section;

typedef WBM_ARRAY(wbm_standalone_section) wbm_standalone_sections;

static inline bool wbm_selector_is_set(const wbm_selector *which) {
    return which->section || which->name || which->number.set;
}

/* 0 for no match. A higher rank is a narrower way to name it. */
int wbm_selector_rank(const wbm_selector *which, const wbm_section *section, int number);

/* An edit's selectors, counted: `after`, `remove`, those of `replace`, and those of `widths`. */
enum { WBM_AFTER, WBM_REMOVE, WBM_FIRST_REPLACEMENT };

static inline size_t wbm_selector_count(const wbm_side_edit *edit) {
    return WBM_FIRST_REPLACEMENT + edit->replace_count + edit->widths.count;
}
const wbm_selector *wbm_selector_at(const wbm_side_edit *edit, size_t index);

/* NULL if none names the section. */
const wbm_section_width_desc *wbm_width_for(wbm_widths widths, bool *matched, const wbm_section *section, int number);

/* What an edit does to one section. */
typedef struct wbm_edit_effect {
    bool removes;
    wbm_section *successor;
    const wbm_section_width_desc *width;
} wbm_edit_effect;

wbm_edit_effect wbm_effect_on(const wbm_side_edit *edit, bool *matched, const wbm_section *section, int number);

/* `place` is 0 for the centre, else the side. */
const wbm_cross_section *wbm_standalone_cross_section(const wbm_standalone_sections *standalone,
                                                      const wbm_section *section, int place);

/* A section that goes in innermost is an island, unless it is more of the road's surface. */
wbm_strip_traits wbm_traits_of_insert(const wbm_side_edit *edit, const wbm_cross_section *source);

/* An edit tapers a kerb or parking along with all else, and gives only an island a nose. */
wbm_ending wbm_ending_in_edit(const wbm_strip_traits *traits, const wbm_section *section);

/* Whether a replacement takes over at a joint. Else the old one closes while the new one opens, as a lane must that
 * gives way to parking. */
bool wbm_may_trade(const wbm_profile_change *change, const wbm_section *old, const wbm_section *successor);

bool wbm_selector_is_innermost(const wbm_selector *after);
