/* Works out how long the stages of a side edit would like to be, alone and beside another. */
#include "road/strips/side_edit.h"

static void add_travel(wbm_stage_needs *needs, double width, double rise, bool is_lane) {
    needs->travel = (wbm_uh){needs->travel.u + width, needs->travel.h + rise};
    if (is_lane) needs->swerve += width;
}

static double width_after(wbm_edit_effect does, const wbm_section *section) {
    return does.removes ? 0 : does.width ? does.width->width : (does.successor ? does.successor : section)->data->width;
}

static double width_of_insert(const wbm_side_edit *edit) {
    const wbm_edit_effect does = wbm_effect_on(edit, NULL, edit->insert, WBM_NO_NUMBER);
    return does.width ? does.width->width : edit->insert->data->width;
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
    const double width = width_after(does, slot->section), share = slot->side ? 1 : 0.5;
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
        wbm_stage_needs_add(needs, &traits, 1);
        add_travel(needs, width_of_insert(edit), fabs(wbm_section_rise(edit->insert)),
                   wbm_section_has_lane(edit->insert, WBM_USE_CAR));
    }
    needs->travel = (wbm_uh){wbm_max(needs->travel.u, known.travel.u), wbm_max(needs->travel.h, known.travel.h)};
    needs->swerve = wbm_max(needs->swerve, known.swerve);
}

bool wbm_side_edits_compete(const wbm_placed_edit *const pair[2], const wbm_profile *profile, double *travel) {
    const wbm_cross_section *cross_section = &profile->cross_section;
    const wbm_side_edit *edits[2] = {pair[0]->edit, pair[1]->edit};
    const int side = pair[0]->side;
    /* The number of the section that each insert goes after. */
    int anchors[2] = {wbm_selector_is_innermost(&edits[0]->after) - 1, wbm_selector_is_innermost(&edits[1]->after) - 1};
    bool competes = false;
    double moved = 0;
    int number = 0;
    *travel = 0;
    for (size_t k = 0, count = cross_section->strips.count; k < count; k++) {
        const wbm_strip *strip = &cross_section->strips.items[side < 0 ? count - 1 - k : k];
        if (strip->side == -side) continue;
        number += strip->side == side;
        const wbm_section *section = strip->slot->section;
        wbm_edit_effect does[2];
        bool alter_both = true;
        for (int i = 0; i < 2; i++) {
            does[i] = wbm_effect_on(edits[i], NULL, section, number);
            alter_both &= does[i].removes || does[i].successor || does[i].width;
            if (!wbm_selector_is_set(&edits[i]->after) || wbm_selector_rank(&edits[i]->after, section, number))
                anchors[i] = number;
        }
        const double change = width_after(does[1], section) - width_after(does[0], section);
        competes |= alter_both && (change != 0 || does[0].successor != does[1].successor);
        moved += change * (strip->side ? 1 : 0.5);
        *travel = wbm_max(*travel, fabs(moved));
    }
    for (int i = 0; i < 2; i++) moved += edits[i]->insert ? (i ? 1 : -1) * width_of_insert(edits[i]) : 0;
    *travel = wbm_max(*travel, fabs(moved));
    return competes || (edits[0]->insert && edits[1]->insert && anchors[0] == anchors[1] && anchors[0] >= 0);
}
