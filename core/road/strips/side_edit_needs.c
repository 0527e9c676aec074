/* Works out how long the stages of a side edit would like to be. */
#include "road/strips/side_edit.h"

static void add_travel(wbm_stage_needs *needs, double width, double rise, bool is_lane) {
    needs->travel = (wbm_uh){needs->travel.u + width, needs->travel.h + rise};
    if (is_lane) needs->swerve += width;
}

static void measure_strip(const wbm_placed_edit *placed, const wbm_standalone_sections *standalone,
                          const wbm_cross_section *cross_section, size_t strip, int number, wbm_stage_needs *needs) {
    const wbm_slot *slot = cross_section->strips.items[strip].slot;
    const wbm_edit_effect does = wbm_effect_on(placed->edit, NULL, slot->section, number);
    if (!does.removes && !does.successor && !does.width) return;
    wbm_strip_traits old = wbm_traits_of(cross_section, strip);
    old.ending = wbm_ending_in_edit(&old, slot->section);
    const wbm_section *next = does.successor ? does.successor : slot->section;
    const bool trades = does.successor && wbm_may_trade(placed->change, slot->section, does.successor);
    const double width = does.removes ? 0
                         : does.width ? does.width->width
                                      : next->data->width,
                 share = slot->side ? 1 : 0.5;
    const double rise = fabs((does.removes ? 0 : wbm_section_rise(next)) - wbm_section_rise(slot->section));
    add_travel(needs, share * (does.successor && !trades ? wbm_max(width, old.width) : fabs(width - old.width)), rise,
               wbm_section_has_lane(slot->section, WBM_USE_CAR));
    if (does.removes || does.successor) wbm_stage_needs_add(needs, &old, 0);
    if (!does.successor) return;
    const wbm_strip_traits successor =
        wbm_strip_measures(wbm_standalone_cross_section(standalone, does.successor, placed->side), 0);
    wbm_stage_needs_add(needs, &successor, 1);
    needs->travel.h = wbm_max(needs->travel.h, 2 * fabs(successor.relief - old.relief));
}

/* What is removed and what is inserted may move the edge by nothing together, but each must still taper. */
void wbm_side_edit_measure(const wbm_placed_edit *placed, const wbm_standalone_sections *standalone,
                           const wbm_profile *profile, wbm_stage_needs *needs) {
    const wbm_cross_section *cross_section = &profile->cross_section;
    const wbm_stage_needs known = *needs;
    needs->travel = (wbm_uh){0};
    needs->swerve = 0;
    int number = 0;
    for (size_t k = 0, count = cross_section->strips.count; k < count; k++) {
        const size_t i = placed->side < 0 ? count - 1 - k : k;
        const int side = cross_section->strips.items[i].side;
        number += side == placed->side;
        if (side != -placed->side) measure_strip(placed, standalone, cross_section, i, number, needs);
    }
    /* If it names nothing of the profile's, it is meant for what other edits have brought. */
    const wbm_side_edit *edit = placed->edit;
    const bool names_any = wbm_selector_is_set(&edit->remove) || edit->replace_count || edit->widths.count;
    for (size_t i = 0; names_any && i < standalone->count && needs->travel.u + needs->travel.h == 0; i++) {
        if (standalone->items[i].section != edit->insert)
            measure_strip(placed, standalone, &standalone->items[i].profiles[placed->side + 1]->cross_section, 0,
                          WBM_NO_NUMBER, needs);
    }
    if (edit->insert) {
        const wbm_strip_traits traits =
            wbm_traits_of_insert(edit, wbm_standalone_cross_section(standalone, edit->insert, placed->side));
        const wbm_section_width_desc *width = wbm_effect_on(edit, NULL, edit->insert, WBM_NO_NUMBER).width;
        wbm_stage_needs_add(needs, &traits, 1);
        add_travel(needs, width ? width->width : traits.width, fabs(wbm_section_rise(edit->insert)),
                   wbm_section_has_lane(edit->insert, WBM_USE_CAR));
    }
    needs->travel = (wbm_uh){wbm_max(needs->travel.u, known.travel.u), wbm_max(needs->travel.h, known.travel.h)};
    needs->swerve = wbm_max(needs->swerve, known.swerve);
}
