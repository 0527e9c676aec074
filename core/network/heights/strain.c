/* Judges cheaply whether a junction can fit its roads by itself, as nearly all can on gentle land.
 *
 * A road that gives way takes up the gap and the change of grade at each coupling, and eases them out in a cubic over
 * its room. That cubic's steepest slope and sharpest bend are known in closed form. */
#include "network/heights/couplings.h"
#include "network/heights/group.h"
#include "network/heights/limits.h"

/* Metres: the ties of a shorter contact tell all about it. A longer one is sampled at about half of this. */
#define SHORT_CONTACT 32.0
/* Metres: the tightest vertical curve that passes without a closer look. */
#define TIGHTEST_CURVE 60.0
/* Rise over run that may be added even to a road at its limit. */
#define HARMLESS_GRADE 0.005
/* Metres of road that any junction has to ease out in. */
#define LEAST_ROOM 4.0

/* Whether a claim's road ends at one of its ties, with no road to carry on from there. */
static bool stops_at(const wbm_claim *claim, int end) {
    bool is_tied = false;
    for (size_t i = 0; i < claim->contacts.count; i++) {
        const wbm_contact_side own = claim->contacts.items[i];
        for (const wbm_tie *tie = own.contact->ties; tie < own.contact->ties + own.contact->tie_count; tie++) {
            if (!tie->is_end[own.side] || (tie->s[own.side] > 0) != end) continue;
            if (tie->is_gentle) return false;
            is_tied = true;
        }
    }
    return is_tied;
}

bool wbm_claim_goes_through(const wbm_claim *claim) { return !stops_at(claim, 0) && !stops_at(claim, 1); }

/* Of its two arms, where it has them. */
static double least_room(const wbm_claim *claim) {
    double least = WBM_LONGEST_EASE;
    for (int end = 0; end < 2; end++) {
        if (wbm_claim_has_arm(claim, end)) least = wbm_min(least, claim->room[end]);
    }
    return wbm_max(least, LEAST_ROOM);
}

/* A road does not give way to one that only ends on it. */
static bool gives_way(wbm_contact_side own) {
    const wbm_tie *tie = own.contact->ties;
    return own.contact->tie_count != 1 || tie->is_end[own.side] || !tie->is_end[!own.side];
}

bool wbm_claim_is_strained(wbm_arena *scratch, wbm_couplings *list, const wbm_claim *claim) {
    double gap = 0, turn = 0, taken = 0;
    for (size_t i = 0; i < claim->contacts.count; i++) {
        const wbm_contact_side own = claim->contacts.items[i];
        if (!gives_way(own) || own.contact->kind == WBM_CONTACT_DECLARED) continue;
        list->count = 0;
        wbm_couple_ties(scratch, own.contact, list);
        if (!list->count || wbm_range_length(own.contact->ranges[own.side]) > SHORT_CONTACT)
            wbm_couple_ground(scratch, own.contact, SHORT_CONTACT / 2, list);
        for (size_t k = 0; k < list->count; k++) {
            const wbm_coupled_place *here = &list->items[k].on[own.side], *there = &list->items[k].on[!own.side];
            const double grade = wbm_xz_dot(there->gradient, here->forward);
            gap = wbm_max(gap, fabs(there->height - here->height));
            turn = wbm_max(turn, fabs(grade - wbm_xz_dot(here->gradient, here->forward)));
            taken = wbm_max(taken, fabs(grade));
        }
    }
    /* The change of grade lasts to the claim's end, and so adds to the gap. */
    gap += turn * wbm_min(wbm_range_length(claim->range), SHORT_CONTACT) / 2;
    const double room = least_room(claim), added = 1.5 * gap / room + turn / 3;
    if (added < HARMLESS_GRADE) return false;
    if (6 * gap / (room * room) + 4 * turn / room > 1 / TIGHTEST_CURVE) return true;
    const wbm_alignment *alignment = claim->road->aligned->alignment;
    const wbm_range reach = wbm_range_grown(claim->range, room);
    const double own = wbm_path_extremes_between(&alignment->path, reach.from, reach.to).grade;
    return wbm_max(own + added, taken) > wbm_alignment_max_grade(alignment);
}
