/* Finds room for a post on a transect. From the outermost car lane it goes outward, over shoulders and cycle lanes, to
 * the first ground that no wheels run on and that is wide enough. Where a corner's curve has taken that far from the
 * road, or something stands there already, it tries again further up the arm. */
#include "junction/style/posts.h"

#include "junction/fallbacks.h"

/* Metres. */
#define FURTHEST_ASIDE 12.0 /* From the middle of the outermost car lane. */
#define LEAST_BEHIND 0.4    /* From a post to a cycle track behind it. */
#define POST_SPACING 0.9    /* To any other post or prop. */
#define WALKERS_WAY 1.1     /* To the middle of a crossing. */
#define CROSSOVER_SWEEP 3.0 /* To a road whose turns run over the pavement. */
#define RETRY_STEP 1.0
#define NARROWEST_ISLAND 1.0
#define ISLAND_STEP 0.75
#define WITHIN_MOUTH 0.1 /* A transect on the mouth itself might miss the ground. */
/* Of the metres that a post stands aside, how many it is worth to move it one further up the arm. */
#define RETRY_COST 0.8
/* A setback is square to the kerb, unless that turns away from the road by more than 60 degrees. */
#define LEAST_KERB_COSINE 0.5
enum { MOST_RETRIES = 4, MOST_ISLAND_STEPS = 40 };

wbm_lane_offsets wbm_car_lane_offsets(const wbm_approach *arm, const wbm_transect *transect, bool only_arriving) {
    const wbm_node_plan *plan = arm->ground->plan;
    const wbm_layout *layout = wbm_projection_at(arm->ribbon, transect->s, 0).slice->layout;
    const wbm_zone_lanes lanes = wbm_zone_lanes_of(plan->arena, layout->zone->morph, wbm_plan_cars(plan));
    wbm_lane_offsets offsets = {0};
    for (size_t i = 0; i < lanes.count; i++) {
        const wbm_zone_lane *lane = &lanes.items[arm->end ? lanes.count - 1 - i : i];
        if (only_arriving && lane->way != (arm->end ? -1 : 1)) continue;
        const double offset =
            wbm_transect_offset_of(transect, wbm_zone_lane_offset(lane, layout->zone, transect->s - layout->lap));
        if (!offsets.count || fabs(offset - offsets.items[offsets.count - 1]) > lane->width / 2)
            WBM_APPEND(plan->arena, &offsets, offset);
    }
    return offsets;
}

/* From the leftmost to the rightmost. It runs backwards if there are none. */
static wbm_range car_lanes_at(const wbm_approach *arm, const wbm_transect *transect) {
    const wbm_lane_offsets lanes = wbm_car_lane_offsets(arm, transect, false);
    if (!lanes.count) return (wbm_range){INFINITY, -INFINITY};
    const double first = lanes.items[0], last = lanes.items[lanes.count - 1];
    return (wbm_range){wbm_min(first, last), wbm_max(first, last)};
}

/* A row, such as a hedge or the posts of a rail, cannot be avoided. */
static bool is_taken(const wbm_builder *builder, wbm_xz place) {
    for (size_t i = 0; i < builder->placements.count; i++) {
        const wbm_placement *copy = &builder->placements.items[i];
        if (wbm_xz_distance(wbm_xz_of(copy->transform.position), place) >= POST_SPACING) continue;
        const wbm_slot_name name = builder->slots.items[copy->slot];
        const wbm_section *section = builder->palette.profiles[name.profile]->slots[name.slot].section;
        if (section->data->repeats[copy->repeat].every > MOST_RETRIES * RETRY_STEP) return true;
    }
    return false;
}

static wbm_post post_at(const wbm_approach *arm, const wbm_transect *transect, double offset) {
    return (wbm_post){transect, wbm_xz_at(wbm_transect_place(transect, offset), wbm_transect_height(transect, offset)),
                      wbm_xz_scale(transect->forward, arm->end ? 1 : -1)};
}

/* How far out from a lane a post clears the roadway, with offsets that are multiplied by `outward`. */
static double clear_of_roadway(const wbm_transect *transect, double lane, double outward, double setback) {
    const size_t count = transect->roadways.count;
    double reached = outward * lane + setback;
    for (size_t i = 0; i < count; i++) {
        const wbm_range roadway = transect->roadways.items[outward > 0 ? i : count - 1 - i];
        if (outward * wbm_range_end(roadway, outward < 0) >= reached + wbm_min(LEAST_BEHIND, setback)) break;
        const double edge = wbm_range_end(roadway, outward > 0);
        const double cosine = wbm_max(wbm_transect_edge_cosine(transect, edge), LEAST_KERB_COSINE);
        reached = wbm_max(reached, outward * edge + setback / cosine);
    }
    return reached - outward * lane;
}

wbm_post wbm_find_post(const wbm_approach *arm, double s, int side) {
    const wbm_node_plan *plan = arm->ground->plan;
    const double setback = plan->node->style->desc.setback, outward = side ? 1 : -1;
    const wbm_range within = wbm_range_grown(arm->ribbon->member->range, -WITHIN_MOUTH);
    const wbm_range crossing = wbm_approach_rules(arm)->crossing;
    const double from_others = arm->ribbon->has_crossovers[side] ? wbm_max(setback, CROSSOVER_SWEEP) : setback;
    wbm_post best = {0};
    double least = FURTHEST_ASIDE + setback;
    for (int i = 0; i <= MOST_RETRIES; i++) {
        const double back = i * RETRY_STEP, tried = wbm_clamp(s + (arm->end ? back : -back), within.from, within.to);
        if (fabs(tried - (crossing.from + crossing.to) / 2) < WALKERS_WAY) continue;
        const wbm_transect *transect = wbm_transect_at(arm->ground, arm->ribbon, tried);
        const wbm_range lanes = car_lanes_at(arm, transect);
        if (lanes.from > lanes.to) break;
        const double lane = wbm_range_end(lanes, side), aside = clear_of_roadway(transect, lane, outward, setback);
        const wbm_post post = post_at(arm, transect, lane + outward * aside);
        const wbm_xz place = wbm_xz_of(post.foot);
        if (is_taken(arm->ground->builder, place) ||
            wbm_plan_nearest_other(plan, arm->ribbon, place).distance < from_others)
            continue;
        if (aside + RETRY_COST * back >= least) {
            if (best.transect) break;
            continue;
        }
        best = post;
        least = aside + RETRY_COST * back;
        /* No step back can gain more than the flare. */
        if (outward * (wbm_range_end(transect->kerbs, side) - wbm_range_end(transect->carriageway, side)) <
            2 * RETRY_STEP)
            break;
    }
    return best;
}

void wbm_note_no_post(const wbm_approach *arm, double s) {
    const wbm_projection at = wbm_projection_at(arm->ribbon, s, 0);
    wbm_builder *builder = arm->ground->builder;
    WBM_APPEND(
        builder->arena, &builder->notes,
        (wbm_patch_note){WBM_FALLBACK_NO_POST, wbm_xz_at(wbm_projection_place(&at), wbm_projection_height(&at))});
}

wbm_post wbm_find_island_post(const wbm_approach *arm, double from, double to) {
    const wbm_range within = wbm_range_grown(arm->ribbon->member->range, -WITHIN_MOUTH);
    const wbm_range crossing = wbm_range_grown(wbm_approach_rules(arm)->crossing, LEAST_BEHIND);
    for (int i = 0; i < MOST_ISLAND_STEPS && i * ISLAND_STEP <= fabs(to - from); i++) {
        const double s = wbm_clamp(from + copysign(i * ISLAND_STEP, to - from), within.from, within.to);
        if (wbm_range_holds(crossing, s)) continue;
        const wbm_transect *transect = wbm_transect_at(arm->ground, arm->ribbon, s);
        const wbm_range lanes = car_lanes_at(arm, transect);
        for (size_t k = 1; k < transect->roadways.count; k++) {
            const wbm_range island = {transect->roadways.items[k - 1].to, transect->roadways.items[k].from};
            if (island.from < lanes.from || island.to > lanes.to || wbm_range_length(island) < NARROWEST_ISLAND)
                continue;
            const wbm_post post = post_at(arm, transect, (island.from + island.to) / 2);
            if (!is_taken(arm->ground->builder, wbm_xz_of(post.foot))) return post;
        }
    }
    return (wbm_post){0};
}

void wbm_place_furniture(const wbm_approach *arm, wbm_model model, wbm_transform transform, wbm_head_kind kind,
                         wbm_turns turns) {
    if (!model.id) return;
    const wbm_node_plan *plan = arm->ground->plan;
    const wbm_junction_style *style = plan->node->style;
    wbm_builder *builder = arm->ground->builder;
    const wbm_furniture_tag tag = {kind, turns, 2 * (size_t)(arm->ribbon - plan->ribbons) + (size_t)arm->end};
    const wbm_placement copy = {wbm_builder_slot(builder, style->profile->slots), wbm_style_repeat(style, model),
                                .s = wbm_approach_rules(arm)->stop, .transform = transform, .tag = wbm_tag_pack(tag)};
    WBM_APPEND(builder->arena, &builder->placements, copy);
}
