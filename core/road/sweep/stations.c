/* Places stations by adaptive subdivision. A chord of length L misses a curve whose second derivative is k by k * L
 * * L / 8. So the greatest second derivative of any vertex's path is estimated from the bend, the crest, the bank
 * and the morph, and gives the longest step. A length that needs many steps is halved, and each half judged alone. */
#include "road/sweep/stations.h"

/* Metres that the mesh may miss the true road by: sideways, and in height, which a wheel feels. */
#define ERROR_ASIDE 0.02
#define ERROR_ABOVE 0.01
/* Radians that one step may turn, so that small bends look round too. */
#define WIDEST_TURN 0.15
#define LONGEST_STEP 32.0
/* A morph with halves takes this many, for its blend of materials and the shapes that go down in it. */
#define STEPS_IN_A_BLEND 10
/* More steps than this are split in two, and each part judged again by its own shape. */
#define EVEN_STEPS 4

typedef struct station_placer {
    wbm_arena *arena;
    const wbm_corridor *corridor;
    const wbm_corridor_zone *zone;
    wbm_stations stations;
} station_placer;

/* The greatest second derivatives of any vertex's path, and how fast the widest quad warps, all per metre along. */
typedef struct second_derivatives {
    double aside, above, warp;
} second_derivatives;

/* Of a smoothstep that moves by 1 over `length`. */
static double bend_of_ease(double length) { return 6 / (length * length); }
static double slope_of_ease(double length) { return 1.5 / length; }

static void add_pulls(const station_placer *work, double from, double to, double reach, second_derivatives *total) {
    for (int end = 0; end < 2; end++) {
        const wbm_corridor_end *goal = &work->corridor->desc.ends[end];
        if (fabs((end ? to : from) + work->zone->lap - goal->s) >= goal->reach) continue;
        const wbm_road_frame *pull = &work->corridor->pulls[end];
        const double turn = wbm_xz_length(wbm_xz_of(pull->right)) + fabs(pull->squeeze[0]) + fabs(pull->squeeze[1]);
        total->aside += (wbm_xz_length(wbm_xz_of(pull->centre)) + turn * reach) * bend_of_ease(goal->reach);
        total->above += (fabs(pull->centre.y) + fabs(pull->right.y) * reach) * bend_of_ease(goal->reach) +
                        4 * fabs(work->corridor->climbs[end]) / goal->reach;
        total->warp += fabs(pull->right.y) * work->zone->zone.morph->widest_edge * slope_of_ease(goal->reach);
    }
}

static void add_regrade(const wbm_regrade *regrade, double from, double to, wbm_path_extremes *path,
                        wbm_spline_extremes *bank) {
    if (!regrade->lift.count) return;
    const wbm_spline_extremes added = wbm_spline_extremes_between(&regrade->bank, from, to);
    path->crest += wbm_spline_extremes_between(&regrade->lift, from, to).bend;
    bank->slope += added.slope;
    bank->bend += added.bend;
}

static double longest_step(const station_placer *work, double from, double to) {
    const wbm_alignment *alignment = work->corridor->desc.alignment;
    const wbm_zone *zone = &work->zone->zone;
    const wbm_morph *morph = zone->morph;
    const double reach = wbm_max(morph->reach.side[0], morph->reach.side[1]);
    wbm_path_extremes path = wbm_path_extremes_between(&alignment->path, from, to);
    wbm_spline_extremes bank = wbm_spline_extremes_between(&alignment->bank, from, to);
    add_regrade(&work->corridor->desc.regrade, from + work->zone->lap, to + work->zone->lap, &path, &bank);
    const double curvature = wbm_max(path.curvature[0], path.curvature[1]), twist = wbm_radians(bank.slope);
    /* A bend that climbs is a screw, and warps as a changing bank does. */
    second_derivatives total = {.above = path.crest + (wbm_radians(bank.bend) + twist * twist) * reach,
                                .warp = (twist + curvature * wbm_min(path.grade, 1)) * morph->widest_edge};
    for (int side = 0; side < 2; side++) {
        const double outer = path.curvature[!side] * (1 + path.curvature[!side] * morph->reach.side[side]);
        const double narrowing =
            wbm_spline_extremes_between(&alignment->squeezes[side], from, to).bend * morph->reach.side[side];
        total.aside = wbm_max(total.aside, outer + narrowing);
    }
    total.aside += wbm_radians(bank.bend) * morph->reach.height;
    add_pulls(work, from, to, reach, &total);
    double step = LONGEST_STEP;
    if (!morph->is_steady) {
        const wbm_blend_extremes blend = wbm_zone_blend_extremes(zone);
        total.aside += morph->travel.u * blend.bend;
        total.above += wbm_max(morph->travel.h, morph->fall) * blend.bend;
        total.warp += morph->travel.h * blend.slope;
        if (morph->has_halves) step = wbm_min(step, (zone->end - zone->start) / STEPS_IN_A_BLEND);
    }
    /* A chord misses its arc by an eighth of bend times length squared, and a quad's middle by a quarter of its warp.
     */
    const double bend = wbm_max(total.aside / ERROR_ASIDE, total.above / ERROR_ABOVE) / 8;
    const double per_metre = wbm_max(wbm_max(sqrt(bend), total.warp / (4 * ERROR_ASIDE)), curvature / WIDEST_TURN);
    return per_metre * step > 1 ? 1 / per_metre : step;
}

/* Adds those after `from`, up to and with `to`. */
static void place_between(station_placer *work, double from, double to) {
    const wbm_path *path = &work->corridor->desc.alignment->path;
    /* Seen from above, where rings must not meet: on a cliff that is far less than along the road. */
    const double run = wbm_path_distance(path, to) - wbm_path_distance(path, from);
    const double most = wbm_max(1, floor(run / WBM_SHORTEST_STEP));
    const size_t steps = (size_t)wbm_min(ceil((to - from) / longest_step(work, from, to) - 1e-9), most);
    if (steps > EVEN_STEPS) {
        const size_t before = steps / 2;
        const double middle = wbm_lerp(from, to, (double)before / (double)steps);
        place_between(work, from, middle);
        place_between(work, middle, to);
        return;
    }
    for (size_t i = 1; i <= steps; i++) {
        const double s = wbm_lerp(from, to, (double)i / (double)steps);
        WBM_APPEND(work->arena, &work->stations, wbm_corridor_zone_station(work->corridor, work->zone, s));
    }
}

wbm_stations wbm_stations_place(wbm_arena *arena, const wbm_corridor *corridor, const wbm_corridor_length *length) {
    station_placer work = {arena, corridor, length->zone};
    WBM_ARENA_RESERVE(arena, &work.stations, 48);
    WBM_APPEND(arena, &work.stations, wbm_corridor_zone_station(corridor, length->zone, length->from));
    place_between(&work, length->from, length->to);
    return work.stations;
}
