/* Puts up a junction's signals. Each approach has a pole beside its stop line, with a main head and one for each turn
 * that has a phase of its own. Its style may repeat them beyond the junction, and hang one over each lane from a mast.
 * Each end of a marked crossing has a head for walkers. Heads that are wanted near one another share a pole. */
#include "junction/style/posts.h"

/* Metres. */
#define SHARING_RANGE 2.5   /* Along an arm, within which one pole serves. */
#define FURTHEST_AHEAD 60.0 /* From a stop line to a signal beyond the junction. */
#define LONGEST_MAST 25.0
#define MAST_OVERHANG 0.4
/* The cosine of the greatest angle by which the road beyond a junction turns, and its signals can still be read. */
#define STRAIGHT_ON 0.85

#define ALL_TURNS (WBM_TURNS(WBM_TURN_BACK + 1) - WBM_TURNS(WBM_TURN_STRAIGHT))

typedef struct pole {
    wbm_approach arm;
    int side;
    wbm_post post;
} pole;

typedef struct signal_work {
    wbm_junction_ground *ground;
    const wbm_style_heads *style;
    WBM_ARRAY(pole) poles;
} signal_work;

/* Gives a pole that stands there already, or else puts up a model. */
static wbm_post pole_at(signal_work *work, const wbm_approach *arm, double s, int side, wbm_model model) {
    for (size_t i = 0; i < work->poles.count; i++) {
        const pole *known = &work->poles.items[i];
        const bool is_beside = known->arm.ribbon == arm->ribbon && known->arm.end == arm->end && known->side == side;
        if (is_beside && fabs(known->post.transect->s - s) <= SHARING_RANGE) return known->post;
    }
    const wbm_post post = wbm_find_post(arm, s, side);
    if (!post.transect) return post;
    WBM_APPEND(work->ground->plan->arena, &work->poles, (pole){*arm, side, post});
    wbm_place_furniture(arm, model, wbm_upright_at(post.foot, post.outward), WBM_NO_HEAD, 0);
    return post;
}

static void hang(const wbm_approach *arm, wbm_head_kind kind, wbm_turns turns, wbm_vec3 position, wbm_xz facing) {
    wbm_place_furniture(arm, wbm_head_style(arm->ground->plan->node->style, kind)->model,
                        wbm_upright_at(position, facing), kind, turns);
}

/* Those of an arm's protected turns that a head on the left or the right shows. A U-turn goes with the far turn. */
static wbm_turns turns_of_head(const wbm_approach *arm, wbm_head_kind kind) {
    const bool is_far = (kind == WBM_HEAD_LEFT) == (arm->ground->plan->world->settings.drive_on == WBM_SIDE_RIGHT);
    return wbm_approach_rules(arm)->protected_turns &
           (WBM_TURNS(kind == WBM_HEAD_LEFT ? WBM_TURN_LEFT : WBM_TURN_RIGHT) |
            (is_far ? WBM_TURNS(WBM_TURN_BACK) : 0));
}

static void hang_on_pole(const signal_work *work, const wbm_approach *arm, wbm_post post, wbm_xz facing) {
    if (!post.transect) return;
    const wbm_vec3 mount = wbm_along(post.foot, WBM_UP, work->style->height);
    const wbm_vec3 left = wbm_xz_at(wbm_xz_right(facing), 0);
    hang(arm, WBM_HEAD_CARS, ALL_TURNS & ~wbm_approach_rules(arm)->protected_turns, mount, facing);
    for (wbm_head_kind kind = WBM_HEAD_LEFT; kind <= WBM_HEAD_RIGHT; kind++) {
        const double aside = kind == WBM_HEAD_LEFT ? work->style->spacing : -work->style->spacing;
        if (turns_of_head(arm, kind)) hang(arm, kind, turns_of_head(arm, kind), wbm_along(mount, left, aside), facing);
    }
}

static const wbm_transect *stop_line_of(const wbm_approach *arm) {
    return wbm_transect_at(arm->ground, arm->ribbon, wbm_approach_rules(arm)->stop);
}

static wbm_xz outward_of(const wbm_approach *arm) {
    return wbm_xz_scale(stop_line_of(arm)->forward, arm->end ? 1 : -1);
}

/* The arm by which the road goes straight on. Its ribbon is NULL if there is none. */
static wbm_approach arm_beyond(const wbm_approach *arm) {
    const wbm_node_plan *plan = arm->ground->plan;
    const wbm_transect *own = stop_line_of(arm);
    const wbm_xz ahead = wbm_xz_scale(outward_of(arm), -1);
    wbm_approach best = {0};
    double least = wbm_range_length(own->carriageway);
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        const wbm_approach other = {arm->ground, &plan->ribbons[i / 2], (int)(i % 2)};
        if (!other.ribbon->member->has_arm[other.end] || wbm_xz_dot(outward_of(&other), ahead) < STRAIGHT_ON) continue;
        const wbm_xz away = wbm_xz_sub(stop_line_of(&other)->origin, own->origin);
        const double aside = fabs(wbm_xz_cross(ahead, away)), distance = wbm_xz_dot(ahead, away);
        if (aside >= least || distance <= 0 || distance > FURTHEST_AHEAD) continue;
        least = aside;
        best = other;
    }
    return best;
}

/* The head over an arm's lane, which counts from the driver's left. */
static void hang_over_lane(const wbm_approach *arm, size_t lane, size_t lane_count, wbm_vec3 position) {
    const wbm_arm_rules *rules = wbm_approach_rules(arm);
    const wbm_turns turns = rules->turn_count == lane_count && rules->turns[lane] ? rules->turns[lane] : ALL_TURNS;
    const wbm_head_kind kind = turns & ~rules->protected_turns             ? WBM_HEAD_CARS
                               : turns & turns_of_head(arm, WBM_HEAD_LEFT) ? WBM_HEAD_LEFT
                                                                           : WBM_HEAD_RIGHT;
    hang(arm, kind, kind == WBM_HEAD_CARS ? turns & ~rules->protected_turns : turns, position, outward_of(arm));
}

static void raise_mast(signal_work *work, const wbm_approach *arm) {
    const wbm_style_mast *style = &work->style->mast;
    const wbm_transect *stop = stop_line_of(arm);
    const wbm_lane_offsets lanes = wbm_car_lane_offsets(arm, stop, true);
    if (!style->pole.id || !lanes.count || lanes.count < (size_t)style->lanes) return;
    const wbm_approach beyond = style->far_side ? arm_beyond(arm) : (wbm_approach){0};
    const wbm_approach *site = beyond.ribbon ? &beyond : arm;
    const int side = beyond.ribbon ? !wbm_kerb_side(site) : wbm_kerb_side(site);
    const size_t pole_count = work->poles.count;
    const wbm_post post = pole_at(work, site, wbm_approach_rules(site)->stop, side, (wbm_model){0});
    if (!post.transect) return;

    /* The arm runs square to the approach, whichever way the road beyond does. */
    const double foot = wbm_transect_offset(stop, wbm_xz_of(post.foot));
    const wbm_xz right = wbm_xz_right(stop->forward);
    double reach = 0, road = post.foot.y;
    for (size_t i = 0; i < lanes.count; i++) {
        const wbm_xz place = wbm_xz_along(wbm_xz_of(post.foot), right, lanes.items[i] - foot);
        if (fabs(lanes.items[i] - foot) > LONGEST_MAST) continue;
        if (fabs(lanes.items[i] - foot) > fabs(reach)) reach = lanes.items[i] - foot;
        road = wbm_max(road, wbm_transect_height(post.transect, wbm_transect_offset(post.transect, place)));
    }
    const wbm_vec3 top = {post.foot.x, road + style->height, post.foot.z};
    wbm_transform upright = wbm_upright_at(post.foot, post.outward);
    upright.y.y = (top.y - post.foot.y) / style->height;
    if (work->poles.count > pole_count) wbm_place_furniture(site, style->pole, upright, WBM_NO_HEAD, 0);
    wbm_transform boom = wbm_upright_at(top, wbm_xz_scale(stop->forward, reach < 0 ? -1 : 1));
    boom.z = wbm_scale(boom.z, fabs(reach) + MAST_OVERHANG);
    wbm_place_furniture(arm, style->arm, boom, WBM_NO_HEAD, 0);
    for (size_t i = 0; i < lanes.count; i++) {
        if (fabs(lanes.items[i] - foot) <= LONGEST_MAST)
            hang_over_lane(arm, i, lanes.count, wbm_along(top, wbm_xz_at(right, 0), lanes.items[i] - foot));
    }
}

static void raise_poles(signal_work *work, const wbm_approach *arm) {
    const double stop = wbm_approach_rules(arm)->stop;
    if (!wbm_car_lane_offsets(arm, stop_line_of(arm), true).count) return;
    wbm_post post = pole_at(work, arm, stop, wbm_kerb_side(arm), work->style->pole);
    if (!post.transect) post = pole_at(work, arm, stop, !wbm_kerb_side(arm), work->style->pole);
    if (!post.transect) wbm_note_no_post(arm, stop);
    hang_on_pole(work, arm, post, outward_of(arm));
    const wbm_approach beyond = work->style->far_side ? arm_beyond(arm) : (wbm_approach){0};
    if (!beyond.ribbon) return;
    hang_on_pole(work, arm,
                 pole_at(work, &beyond, wbm_approach_rules(&beyond)->stop, wbm_kerb_side(&beyond), work->style->pole),
                 outward_of(arm));
}

static void signal_walkers(signal_work *work, const wbm_approach *arm) {
    for (int side = 0; side < 2; side++) {
        const wbm_post post = pole_at(work, arm, wbm_crossing_edge(arm), side, work->style->pole);
        if (!post.transect) {
            if (wbm_car_lane_offsets(arm, stop_line_of(arm), false).count)
                wbm_note_no_post(arm, wbm_crossing_edge(arm));
            continue;
        }
        hang(arm, WBM_HEAD_WALKERS, 0, wbm_along(post.foot, WBM_UP, work->style->height),
             wbm_xz_scale(wbm_xz_right(post.transect->forward), side ? -1 : 1));
    }
}

void wbm_place_signals(wbm_junction_ground *ground) {
    const wbm_node_plan *plan = ground->plan;
    signal_work work = {ground, &plan->node->style->desc.heads};
    /* Masts come first, since they can carry the other heads too. */
    for (int pass = 0; pass < 3; pass++) {
        for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
            const wbm_approach arm = {ground, &plan->ribbons[i / 2], (int)(i % 2)};
            const wbm_arm_rules *rules = wbm_approach_rules(&arm);
            if (!arm.ribbon->member->has_arm[arm.end]) continue;
            if (pass < 2 && work.style->cars.model.id) (pass ? raise_poles : raise_mast)(&work, &arm);
            if (pass == 2 && rules->has_crossing && work.style->walkers.model.id) signal_walkers(&work, &arm);
        }
    }
}
