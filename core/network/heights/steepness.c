/* Walks a road's centreline as it is built, wherever a node has altered it. */
#include "network/heights/steepness.h"

#include "network/heights/limits.h"
#include "network/road_reader.h"
#include "road/alignment/centreline.h"

/* Metres: a grade is measured over two such steps. */
#define GRADE_STEP 2.0
/* Metres: steep places this near to each other are one. */
#define SAME_SLOPE 30.0

static wbm_range room_of(const wbm_member *member) {
    return (wbm_range){member->claim.from - member->room[0], member->claim.to + member->room[1]};
}

/* A bound on the slope that a junction's fit adds. Beyond a mouth the fit is eased out over the link's reach, and an
 * ease is at most 1.5 times as steep as a straight ramp. */
static double slope_of_fit(const wbm_member *member, wbm_range room) {
    const wbm_spline_extremes fit = wbm_spline_extremes_between(&member->fit.lift, room.from, room.to);
    double easing = 0;
    for (int end = 0; end < 2; end++) {
        if (member->ends[end].reach > 0) easing = wbm_max(easing, 1.5 * fit.value / member->ends[end].reach);
    }
    return fit.slope + easing;
}

/* Most roads need no walk, since their own grade and what is added to it cannot reach their limit. */
static bool may_be_steep(const wbm_road_node *node, const wbm_member *member) {
    if (node->kind == WBM_NODE_JOINT && member->ends[0].reach + member->ends[1].reach > 0) return true;
    if (!member->regrade.lift.count && !member->fit.lift.count) return false;
    const wbm_alignment *alignment = member->road->alignment;
    const wbm_range room = room_of(member), own = alignment->spec->desc.closed ? (wbm_range){0, INFINITY} : room;
    const double added =
        wbm_spline_extremes_between(&member->regrade.lift, room.from, room.to).slope + slope_of_fit(member, room);
    return wbm_path_extremes_between(&alignment->path, own.from, own.to).grade + added >
           wbm_alignment_max_grade(alignment);
}

static bool walk(wbm_road_reader *reader, const wbm_member *member, wbm_steep_place *steepest) {
    const wbm_alignment *alignment = member->road->alignment;
    const wbm_range room = room_of(member);
    wbm_vec3 last[3] = {0};
    for (int i = 0; room.from + (i - 2) * GRADE_STEP <= room.to; i++) {
        const double s = room.from + (i - 2) * GRADE_STEP;
        last[0] = last[1];
        last[1] = last[2];
        if (!wbm_reader_seek(reader, s + GRADE_STEP)) return false;
        last[2] = wbm_reader_station(reader).frame.centre;
        const double run = wbm_xz_distance(wbm_xz_of(last[0]), wbm_xz_of(last[1])) +
                           wbm_xz_distance(wbm_xz_of(last[1]), wbm_xz_of(last[2]));
        const double grade = fabs(last[2].y - last[0].y) / wbm_max(run, WBM_SHORTEST_STEP);
        if (i < 2 || grade <= steepest->grade) continue;
        const double own = wbm_centreline_at(alignment, s).grade;
        if (grade > fabs(own) + WBM_GRADE_SLACK) *steepest = (wbm_steep_place){member->road, s, grade, last[1]};
    }
    return true;
}

bool wbm_find_steep_place(const wbm_network *network, const wbm_road_node *node, const wbm_member *member,
                          wbm_steep_place *place) {
    *place = (wbm_steep_place){.grade = wbm_alignment_max_grade(member->road->alignment) + WBM_GRADE_SLACK};
    /* One that lies level with another's grade line is there to fit that road. */
    const bool only_fits =
        wbm_aligned_desc(member->road)->grade_line && wbm_alignment_max_grade(member->road->alignment) == 0;
    if (only_fits || !may_be_steep(node, member)) return true;
    wbm_road_reader reader = {network, wbm_network_road(network, member->road->id)};
    const bool is_whole = walk(&reader, member, place);
    wbm_reader_close(&reader);
    return is_whole;
}

static void report(wbm_steep_place place, void (*visit)(void *user, const wbm_problem *problem), void *user) {
    char message[320];
    wbm_format(message, sizeof message,
               "%s takes a grade of about %.0f%% here to meet the others, past its max_grade of %g%%; give it more "
               "length to climb in, or a higher max_grade",
               wbm_member_title(&(wbm_member){place.road}).text, 100 * place.grade,
               100 * wbm_alignment_max_grade(place.road->alignment));
    visit(user, &(wbm_problem){"steep_grade", message, place.position, place.road->id});
}

void wbm_report_steep_places(const wbm_steep_place *places, size_t count,
                             void (*visit)(void *user, const wbm_problem *problem), void *user) {
    const wbm_steep_place *pending = places;
    for (size_t i = 1; i < count; i++) {
        const bool is_apart = places[i].s - pending->s > SAME_SLOPE;
        if (is_apart) report(*pending, visit, user);
        if (is_apart || places[i].grade > pending->grade) pending = &places[i];
    }
    if (count) report(*pending, visit, user);
}
