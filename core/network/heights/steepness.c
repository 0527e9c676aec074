/* Walks a road's centreline as it is built, wherever a node has altered it. */
#include "network/heights/steepness.h"

#include "network/heights/limits.h"

/* Metres: a grade is measured over two such steps. */
#define GRADE_STEP 2.0
/* Metres: steep places this near to each other are one. */
#define SAME_SLOPE 30.0

typedef struct steep_place {
    double s, grade;
    wbm_vec3 position;
} steep_place;

static bool is_altered(const wbm_member *member) {
    return member->regrade.lift.count || member->fit.lift.count || member->ends[0].reach + member->ends[1].reach > 0;
}

static steep_place steepest_around(const wbm_built_road *road, const wbm_member *member) {
    const wbm_alignment *alignment = road->aligned->alignment;
    const double from = member->claim.from - member->room[0], to = member->claim.to + member->room[1];
    steep_place steepest = {.grade = wbm_alignment_max_grade(alignment) + WBM_GRADE_SLACK, .s = NAN};
    wbm_vec3 last[3] = {0};
    for (int i = 0; from + (i - 2) * GRADE_STEP <= to; i++) {
        const double s = from + (i - 2) * GRADE_STEP;
        last[0] = last[1];
        last[1] = last[2];
        last[2] = wbm_built_road_centre(road, s + GRADE_STEP);
        const double run = wbm_xz_distance(wbm_xz_of(last[0]), wbm_xz_of(last[1])) +
                           wbm_xz_distance(wbm_xz_of(last[1]), wbm_xz_of(last[2]));
        const double grade = fabs(last[2].y - last[0].y) / wbm_max(run, WBM_SHORTEST_STEP);
        if (i < 2 || grade <= steepest.grade) continue;
        const double own = wbm_path_at(&alignment->path, wbm_alignment_wrap(alignment, s)).grade;
        if (grade > fabs(own) + WBM_GRADE_SLACK) steepest = (steep_place){s, grade, last[1]};
    }
    return steepest;
}

static void report(const wbm_built_road *road, steep_place place, void (*visit)(void *user, const wbm_problem *problem),
                   void *user) {
    char message[320];
    wbm_format(message, sizeof message,
               "%s takes a grade of about %.0f%% here to meet the others, past its max_grade of %g%%; give it more "
               "length to climb in, or a higher max_grade",
               wbm_member_title(road->incidences.items->member).text, 100 * place.grade,
               100 * wbm_alignment_max_grade(road->aligned->alignment));
    visit(user, &(wbm_problem){"steep_grade", message, place.position, road->aligned->id});
}

void wbm_report_steep_places(const wbm_built_road *road, void (*visit)(void *user, const wbm_problem *problem),
                             void *user) {
    /* One that lies level with another's grade line is there to fit that road. */
    if (wbm_aligned_desc(road->aligned)->grade_line && wbm_alignment_max_grade(road->aligned->alignment) == 0) return;
    steep_place pending = {.s = NAN};
    for (size_t i = 0; i < road->incidences.count; i++) {
        const wbm_member *member = road->incidences.items[i].member;
        if (!is_altered(member)) continue;
        const steep_place found = steepest_around(road, member);
        if (isnan(found.s)) continue;
        const bool is_apart = found.s - pending.s > SAME_SLOPE;
        if (is_apart) report(road, pending, visit, user);
        if (is_apart || found.grade > pending.grade) pending = found;
    }
    if (!isnan(pending.s)) report(road, pending, visit, user);
}
