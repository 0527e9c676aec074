/* Estimates what its nodes will do to a far line, without settling them.
 *
 * A group's regrade is in the plan, and is added as it is. The fit that a node adds to that is not, so it is imitated
 * (see network/heights/grading.c): at each tie the roads that stand highest share one plane, and the others are draped
 * on it. Each eases back to its own line within its room. The real node may rank its roads otherwise, so a station also
 * notes how much lower it would then lie, and the terrain keeps clear of that too. */
#include "world/far/nodes.h"

#include "network/heights/limits.h"

/* Metres along a member within which ties are one place. */
#define SAME_PLACE 4.0
/* Metres: a road is draped on no more of another's plane than this to either side of a tie. */
#define LONGEST_DRAPE 10.0
/* As a node eases a fit out: the radius of the vertical curves, the metres for each unit of grade, and the least. */
#define EASING_RADIUS 500.0
#define EASE_PER_GRADE 600.0
#define SHORTEST_EASE 12.0
/* A cubic that starts with a slope of 1, and ends level, strays by this share of its length. */
#define HERMITE_BULGE (4.0 / 27)
/* Rise over run: the most that a road is banked by an equal that crosses it, and by any road. */
#define STEEPEST_SHARED 0.12
#define STEEPEST_TWIST 0.3
/* The sine of the least angle at which two roads cross, and do not run along each other. */
#define CROSSING_SINE 0.5
/* A road that is narrower than this share of another is not its equal. */
#define EQUAL_WIDTH 0.6
/* The tangent of half the sharpest turn that a mitre closes wholly. */
#define LONGEST_MITRE 1.5

/* What is added to a road round one tie. */
typedef struct wbm_far_fit {
    double s, drape; /* It is whole to either side of `s` for that far, */
    double ease[2];  /* and then fades over these. */
    double lift, slope, twist;
    double doubt, doubt_ease[2]; /* The same for the worst that the node may do instead. */
} far_fit;

/* A member at a tie, with its regrade. */
typedef struct tangent_plane {
    wbm_vec3 centre;
    wbm_xz forward;
    double grade, tilt;
    double width;
    bool goes_through;
} tangent_plane;

static tangent_plane plane_of(const wbm_planned_node *node, const wbm_tie *tie, int side) {
    const wbm_planned_member *member = &node->members[tie->members[side]];
    const wbm_alignment *alignment = member->road->alignment;
    const double s = wbm_alignment_wrap(alignment, tie->s[side]);
    const wbm_path_point point = wbm_path_at(&alignment->path, s);
    const wbm_cross_section *across = wbm_zone_at(&alignment->zones, s)->morph->ends;
    tangent_plane plane = {point.position,
                           point.direction,
                           point.grade,
                           wbm_own_tilt(alignment, s),
                           wbm_cross_section_right(across) - wbm_cross_section_left(across),
                           !tie->is_end[side]};
    if (!member->regrade || !member->regrade->lift.count) return plane;
    const wbm_cubic lift = wbm_spline_at(&member->regrade->lift, tie->s[side]);
    plane.centre.y += lift.value;
    plane.grade += lift.slope;
    plane.tilt -= wbm_radians(wbm_spline_at(&member->regrade->bank, tie->s[side]).value);
    return plane;
}

static double rise_along(const tangent_plane *plane, wbm_xz step) {
    return plane->grade * wbm_xz_dot(plane->forward, step) + plane->tilt * wbm_xz_cross(plane->forward, step);
}

static bool outranks(const tangent_plane *a, const tangent_plane *b) {
    return a->goes_through != b->goes_through ? a->goes_through : b->width < EQUAL_WIDTH * a->width;
}

/* Which side of a tie a member is on, if the tie lies at `s`; else -1. */
static int side_at(const wbm_tie *tie, size_t member, double s) {
    for (int side = 0; side < 2; side++) {
        if (tie->members[side] == member && fabs(tie->s[side] - s) < SAME_PLACE) return side;
    }
    return -1;
}

static double ease_of(double lift, double slope) {
    return wbm_clamp(sqrt(6 * EASING_RADIUS * lift) + EASE_PER_GRADE * fabs(slope), SHORTEST_EASE, WBM_LONGEST_EASE);
}

/* The fit of one side of a tie to all the roads that are tied to it there. */
static far_fit fit_at(const wbm_planned_node *node, const wbm_tie *at, int own_side) {
    const wbm_planned_member *member = &node->members[at->members[own_side]];
    const tangent_plane own = plane_of(node, at, own_side);
    const wbm_xz right = wbm_xz_right(own.forward);
    far_fit fit = {at->s[own_side]};
    tangent_plane major = own;
    double lowest = 0, kink = 0, equals = 1;
    for (const wbm_tie *tie = node->ties; tie < node->ties + node->tie_count; tie++) {
        const int side = side_at(tie, at->members[own_side], fit.s);
        if (side < 0) continue;
        const tangent_plane other = plane_of(node, tie, !side);
        const double gap =
            other.centre.y + rise_along(&other, wbm_xz_of(wbm_sub(own.centre, other.centre))) - own.centre.y;
        const double sine = wbm_xz_cross(own.forward, other.forward);
        lowest = wbm_min(lowest, gap);
        fit.drape = wbm_max(fit.drape, wbm_min(other.width / 2 / wbm_max(fabs(sine), CROSSING_SINE), LONGEST_DRAPE));
        if (outranks(&other, &major)) {
            major = other;
            equals = 1;
            fit.lift = gap;
            fit.slope = rise_along(&other, own.forward) - own.grade;
            fit.twist = rise_along(&other, right) - own.tilt;
        } else if (!outranks(&major, &other)) {
            fit.lift += (gap - fit.lift) / ++equals;
            if (outranks(&major, &own) || fabs(sine) < CROSSING_SINE) continue;
            const double tilt = (other.grade - own.grade * wbm_xz_dot(own.forward, other.forward)) / sine;
            fit.twist = wbm_clamp(tilt, -STEEPEST_SHARED, STEEPEST_SHARED) - own.tilt;
        }
        kink = wbm_max(kink, fabs(rise_along(&other, own.forward) - own.grade));
    }
    fit.twist = wbm_clamp(fit.twist, -STEEPEST_TWIST, STEEPEST_TWIST);
    const double edge = fabs(fit.twist) * own.width / 2;
    const double own_ease = ease_of(fabs(fit.lift) + edge, fit.slope), worst_ease = ease_of(edge - lowest, kink);
    fit.doubt = wbm_max(fit.lift - lowest, 0) + edge + kink * (fit.drape + HERMITE_BULGE * worst_ease);
    for (int end = 0; end < 2; end++) {
        const double room =
            wbm_max(fabs(wbm_range_end(member->claim, end) - fit.s) + member->room[end] - fit.drape, WBM_SHORTEST_STEP);
        fit.ease[end] = wbm_min(own_ease, room);
        fit.doubt_ease[end] = wbm_min(wbm_max(own_ease, worst_ease), room);
    }
    return fit;
}

static void list_fits(wbm_far_line *line, wbm_far_incidence at) {
    const size_t member = (size_t)(at.member - at.node->members);
    line->fits.count = 0;
    for (size_t i = 0; i < 2 * at.node->tie_count; i++) {
        const wbm_tie *tie = &at.node->ties[i / 2];
        bool is_new = tie->members[i % 2] == member;
        for (size_t k = 0; k < line->fits.count && is_new; k++)
            is_new = fabs(line->fits.items[k].s - tie->s[i % 2]) >= SAME_PLACE;
        if (is_new) WBM_APPEND(line->arena, &line->fits, fit_at(at.node, tie, (int)(i % 2)));
    }
}

/* Where several fits reach a station it takes their weighted mean. */
static void fit_station(const wbm_far_line *line, const wbm_planned_member *member, double s,
                        wbm_far_station *station) {
    double lift = 0, twist = 0, weights = 0;
    for (const far_fit *fit = line->fits.items; fit < line->fits.items + line->fits.count; fit++) {
        const double past = fabs(s - fit->s) - fit->drape, weight = 1 - wbm_ease(past / fit->ease[s > fit->s]);
        lift += weight * (fit->lift + fit->slope * wbm_clamp(s - fit->s, -fit->drape, fit->drape));
        twist += weight * fit->twist;
        weights += weight;
        /* The real drape may be longer, and the deepest place may lie between two stations. */
        const double worst = 1 - wbm_ease((past - fit->drape - WBM_FAR_STEP) / fit->doubt_ease[s > fit->s]);
        station->doubt = wbm_max(station->doubt, fit->doubt * worst + wbm_max(-fit->lift, 0) * (worst - weight));
    }
    station->centre.y += lift / wbm_max(weights, 1);
    station->tilt += twist / wbm_max(weights, 1);
    if (!member->regrade || !member->regrade->lift.count) return;
    station->centre.y += wbm_spline_at(&member->regrade->lift, s).value;
    station->tilt -= wbm_radians(wbm_spline_at(&member->regrade->bank, s).value);
}

/* What a member may alter: its claim and its room. Those of one road do not overlap. */
static wbm_range reach_of(const wbm_planned_member *member) {
    return (wbm_range){member->claim.from - member->room[0], member->claim.to + member->room[1]};
}

static void fit_stations(wbm_far_line *line, const wbm_planned_member *member) {
    const wbm_far_station *end = line->stations.items + line->stations.count;
    const double length = wbm_aligned_length(line->road);
    const int laps = wbm_aligned_desc(line->road)->closed;
    for (int lap = -laps; lap <= laps; lap++) {
        wbm_range reach = wbm_range_moved(reach_of(member), lap * length);
        if (!laps && reach.to > length - WBM_SHORTEST_STEP) reach.to = INFINITY;
        if (!laps && reach.from < WBM_SHORTEST_STEP) reach.from = 0;
        wbm_far_station *station = (wbm_far_station *)wbm_far_step_at(line, reach.from);
        for (; station < end && station->s < reach.to; station++) {
            if (station->s >= reach.from) fit_station(line, member, station->s - lap * length, station);
        }
    }
}

static wbm_xz away_from_end(const wbm_planned_node *node, const wbm_tie *tie, int side) {
    const wbm_path *path = &node->members[tie->members[side]].road->alignment->path;
    const bool is_last = 2 * tie->s[side] > path->length;
    return wbm_xz_scale(path->ends[is_last].direction, is_last ? -1 : 1);
}

/* Shears the line's ends onto the bisector, where another road carries on from them. */
static void mitre(wbm_far_line *line, wbm_far_incidence at) {
    const wbm_planned_node *node = at.node;
    bool is_done[2] = {false, false};
    for (size_t i = 0; i < 2 * node->tie_count; i++) {
        const wbm_tie *tie = &node->ties[i / 2];
        const int side = (int)(i % 2), end = 2 * tie->s[side] > wbm_aligned_length(line->road);
        wbm_far_station *station = &line->stations.items[end ? line->stations.count - 1 : 0];
        if (&node->members[tie->members[side]] != at.member || is_done[end]) continue;
        if (!tie->is_gentle && !wbm_far_is_mitred(node)) continue;
        if (station->proxy != (end ? line->road->proxies.count : 0)) continue;
        const wbm_xz own = away_from_end(node, tie, side), other = away_from_end(node, tie, !side);
        const double shear = wbm_xz_cross(own, other) / wbm_max(1 - wbm_xz_dot(own, other), 1e-9);
        station->right =
            wbm_xz_along(station->right, own, (end ? -1 : 1) * wbm_clamp(shear, -LONGEST_MITRE, LONGEST_MITRE));
        is_done[end] = true;
    }
}

static wbm_far_incidence incidence_of(const wbm_planned_road *road, size_t index) {
    const wbm_planned_incidence *at = &road->incidences[index];
    return (wbm_far_incidence){at->node, &at->node->members[at->member]};
}

void wbm_far_list_incidences(wbm_far_line *line, wbm_range range) {
    const wbm_planned_road *road = wbm_network_road(&line->snapshot->network, line->road->id);
    line->incidences.count = 0;
    if (!road->count) return;
    size_t first = wbm_last_at_or_below(road->incidences, road->count, sizeof *road->incidences, range.from);
    first += reach_of(incidence_of(road, first).member).to < range.from;
    size_t end = first;
    while (end < road->count && reach_of(incidence_of(road, end).member).from <= range.to) end++;
    const bool wraps = wbm_aligned_desc(line->road)->closed;
    if (wraps && first > 0) WBM_APPEND(line->arena, &line->incidences, incidence_of(road, 0));
    for (size_t i = first; i < end; i++) WBM_APPEND(line->arena, &line->incidences, incidence_of(road, i));
    if (wraps && end < road->count) WBM_APPEND(line->arena, &line->incidences, incidence_of(road, road->count - 1));
}

void wbm_far_line_fit_nodes(wbm_far_line *line) {
    wbm_far_list_incidences(line,
                            (wbm_range){line->stations.items->s, line->stations.items[line->stations.count - 1].s});
    for (size_t i = 0; i < line->incidences.count; i++) {
        const wbm_far_incidence at = line->incidences.items[i];
        list_fits(line, at);
        fit_stations(line, at.member);
        mitre(line, at);
    }
}

bool wbm_far_line_joins(const wbm_far_line *line, double s, const wbm_aligned_road *other) {
    for (size_t i = 0; i < line->incidences.count; i++) {
        const wbm_far_incidence at = line->incidences.items[i];
        const wbm_range claim = wbm_range_grown(at.member->claim, WBM_FAR_STEP);
        if (!wbm_range_holds(claim, wbm_on_lap_of(line->road->alignment, claim, s))) continue;
        for (const wbm_planned_member *member = at.node->members; member < at.node->members + at.node->member_count;
             member++) {
            if (member != at.member && member->road == other) return true;
        }
    }
    return false;
}
