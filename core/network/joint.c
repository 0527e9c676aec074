/* A joint: two roads whose ends touch are both pulled onto one mitred ring, and one of them takes the other's
 * profile on the way. The ring stands halfway between the ends, on the bisector of their directions, and is
 * stretched as the mitre of a stroked line is. Both corridors end on that same frame, so they share its vertices to
 * the bit. Each eases into it over a length that grows with how far its vertices must move; where there is too
 * little road for that, the node is left to be built as a bend. */
#include "network/declared.h"

/* Metres along over which a joint eases out each metre of gap, of height, and each unit of grade. */
#define REACH_PER_GAP 16.0
#define REACH_PER_RISE 20.0
#define REACH_PER_GRADE 150.0
#define LEAST_REACH 4.0
/* A mitre is eased over this many times as far as it moves any vertex along the road, or it would fold. */
#define REACH_PER_SHIFT 3.0
/* The share of a bend's radius that a mitred road may fill. */
#define MITRE_BEND_FILL 0.4
/* Metres. */
#define NO_SHIFT 0.005

/* One road's end, seen in the direction from the first road into the second. */
typedef struct road_end {
    wbm_member *member;
    int arm; /* Which way its road goes on from here: 0 back, 1 forward. */
    bool is_turned;
    bool keeps_line; /* Both roads are declared. */
    double s, room;
    wbm_road_frame frame;
    wbm_xz direction;
    double grade, bank;
    const wbm_zone *zone;
    const wbm_profile *profile; /* NULL if edits have altered it there. */
} road_end;

static road_end read_end(wbm_road_node *node, int which) {
    const wbm_tie *tie = node->ties.items;
    road_end end = {.member = &node->members.items[tie->members[which]], .s = tie->s[which]};
    const wbm_alignment *alignment = end.member->road->alignment;
    const wbm_regrade *regrade = &end.member->regrade;
    end.arm = end.s == 0;
    end.keeps_line = wbm_node_is_declared(node);
    end.is_turned = end.arm != which;
    end.room = end.member->room[end.arm] + (end.member->claim.to - end.member->claim.from);
    const wbm_road_frame frame = wbm_member_station(end.member, end.s).frame;
    const double way = end.is_turned ? -1 : 1;
    end.frame = end.is_turned ? wbm_frame_turned(&frame) : frame;
    end.direction = wbm_xz_scale(alignment->path.ends[!end.arm].direction, way);
    end.grade = (alignment->path.ends[!end.arm].grade + wbm_spline_at(&regrade->lift, end.s).slope) * way;
    end.bank = (wbm_spline_at(&alignment->bank, end.s).value + wbm_spline_at(&regrade->bank, end.s).value) * way;
    end.zone = wbm_alignment_end_zone(alignment, !end.arm);
    if (end.zone->is_plain[!end.arm]) end.profile = end.zone->profiles[!end.arm];
    return end;
}

static bool is_same_frame(const wbm_road_frame *a, const wbm_road_frame *b) {
    return wbm_frame_hash(0, a) == wbm_frame_hash(0, b);
}

static wbm_road_frame shared_frame(const road_end ends[2]) {
    const wbm_xz sum = wbm_xz_add(ends[0].direction, ends[1].direction), direction = wbm_xz_unit(sum);
    wbm_road_frame frame = wbm_frame_make(wbm_between(ends[0].frame.centre, ends[1].frame.centre, 0.5), direction,
                                          (ends[0].grade + ends[1].grade) / 2, (ends[0].bank + ends[1].bank) / 2);
    /* A mitre is longer than the road is wide. */
    const wbm_vec3 aside = wbm_xz_at(wbm_xz_right(direction), 0);
    const double stretch = 2 / wbm_xz_length(sum) - 1;
    frame.right = wbm_along(frame.right, aside, stretch * wbm_dot(frame.right, aside));
    frame.up = wbm_along(frame.up, aside, stretch * wbm_dot(frame.up, aside));
    for (int side = 0; side < 2; side++)
        frame.squeeze[side] = wbm_max(ends[0].frame.squeeze[side], ends[1].frame.squeeze[side]);
    return frame;
}

/* How far along its road an end eases into the shared frame, or 0 if it cannot do so without folding. */
static double reach_for(const road_end *end, const wbm_road_frame *shared, wbm_reach size) {
    const wbm_road_frame *own = &end->frame;
    const double width = wbm_max(size.side[0], size.side[1]);
    const wbm_vec3 gap = wbm_sub(shared->centre, own->centre);
    const wbm_vec3 swing = wbm_scale(wbm_sub(shared->right, own->right), width);
    const wbm_vec3 lean = wbm_scale(wbm_sub(shared->up, own->up), size.height);
    const double shift =
        fabs(wbm_dot(gap, own->forward)) + fabs(wbm_dot(swing, own->forward)) + fabs(wbm_dot(lean, own->forward));
    const double smooth =
        wbm_max(REACH_PER_GAP * wbm_xz_length(wbm_xz_of(gap)) + REACH_PER_RISE * (fabs(gap.y) + fabs(swing.y)),
                REACH_PER_GRADE * fabs(shared->forward.y - own->forward.y));
    const double eased = end->keeps_line ? LEAST_REACH : wbm_max(smooth, LEAST_REACH);
    const double reach = wbm_min(wbm_max(eased, 2 * REACH_PER_SHIFT * shift), end->room);
    if (shift < NO_SHIFT) return reach;
    const wbm_path_extremes most =
        wbm_path_extremes_between(&end->member->road->alignment->path, end->s - reach, end->s + reach);
    const bool is_straight_enough = wbm_max(most.curvature[0], most.curvature[1]) * width <= MITRE_BEND_FILL;
    return reach >= REACH_PER_SHIFT * shift && is_straight_enough ? reach : 0;
}

static bool is_symmetric(const wbm_profile *profile) {
    const wbm_section_place *places = profile->places.items;
    const wbm_line *ground = &profile->cross_section.ground;
    for (size_t i = 0, k = profile->places.count - 1; i < profile->places.count; i++, k--) {
        if (places[i].scale == places[k].scale ||
            wbm_section_hash(places[i].section) != wbm_section_hash(places[k].section))
            return false;
    }
    for (size_t i = 0, k = ground->count - 1; i < ground->count; i++, k--) {
        if (!wbm_uh_equal(ground->points[i], (wbm_uh){-ground->points[k].u, ground->points[k].h})) return false;
    }
    return true;
}

static wbm_reach reach_of(const road_end *end) {
    return (end->profile ? &end->profile->steady : end->zone->morph)->reach;
}

static bool pull_ends(const road_end ends[2], wbm_corridor_end goals[2]) {
    if (is_same_frame(&ends[0].frame, &ends[1].frame)) return true;
    const wbm_road_frame shared = shared_frame(ends);
    const wbm_reach a = reach_of(&ends[0]), b = reach_of(&ends[1]);
    const wbm_reach size = {{wbm_max(a.side[0], a.side[1]), wbm_max(b.side[0], b.side[1])},
                            wbm_max(a.height, b.height)};
    for (int i = 0; i < 2; i++) {
        wbm_road_frame frame = shared;
        const double run = wbm_xz_length(wbm_xz_of(shared.forward));
        frame.forward = wbm_xz_at(wbm_xz_scale(ends[i].direction, run), shared.forward.y);
        goals[i].frame = ends[i].is_turned ? wbm_frame_turned(&frame) : frame;
        goals[i].reach = reach_for(&ends[i], &shared, size);
        if (goals[i].reach <= 0) return false;
    }
    return true;
}

bool wbm_joint_lay(wbm_road_node *node) {
    const wbm_tie *tie = node->ties.items;
    if (node->members.count != 2 || node->ties.count != 1 || !tie->is_gentle || tie->members[0] == tie->members[1])
        return false;
    const road_end ends[2] = {read_end(node, 0), read_end(node, 1)};
    const wbm_aligned_road *const roads[2] = {ends[0].member->road, ends[1].member->road};
    if (ends->keeps_line && (!wbm_declared_ends_match(roads, tie) || ends[0].member->room[ends[0].arm] == 0 ||
                             ends[1].member->room[ends[1].arm] == 0))
        return false;
    wbm_corridor_end goals[2] = {{.s = ends[0].s}, {.s = ends[1].s}};
    if (!pull_ends(ends, goals)) return false;
    node->position.y = (ends[0].frame.centre.y + ends[1].frame.centre.y) / 2;
    const bool is_turned = ends[0].is_turned != ends[1].is_turned;
    const bool is_same_profile = ends[0].profile && ends[1].profile &&
                                 ends[0].profile->cross_section.hash == ends[1].profile->cross_section.hash;
    if (!ends->keeps_line && (!is_same_profile || (is_turned && !is_symmetric(ends[0].profile)))) {
        const int roomier = ends[1].room > ends[0].room;
        goals[roomier].becomes = ends[!roomier].member->road->alignment;
        goals[roomier].other_end = !ends[!roomier].arm;
        goals[roomier].is_turned = is_turned;
    }
    for (int i = 0; i < 2; i++) {
        if (!is_same_profile || is_turned || ends[i].profile->reads) goals[i].beyond.capped = (wbm_strips){0, SIZE_MAX};
        wbm_member *member = ends[i].member;
        member->range = (wbm_range){ends[i].s, ends[i].s};
        member->has_arm[ends[i].arm] = true;
        member->ends[ends[i].arm] = goals[i];
    }
    return true;
}
