/* Lays out the paint of a junction's approaches, as if a script had asked for each piece of it.
 *
 * It comes in rows, one to each lane that arrives: first the symbols of the arm's control, and then the arrows. The
 * rows go on up the arm until the style has no more, the link ends, or the lanes are no longer those at the junction,
 * as where a pocket closes. */
#include "world/decor/approaches.h"

#include "base/hash.h"
#include "junction/style/style.h"

/* Metres between two rows, and between the last and the link's other end. */
#define ROW_GAP 2.0
/* A lane is open where its middle is so far from the next one's, as a share of what that is at the junction. */
#define OPEN_SHARE 0.9
/* Of a lane's width: a wider symbol is narrowed to this. */
#define WIDEST_SHARE 0.8
/* Metres along: which side of a mouth a place is on. */
#define PAST_THE_MOUTH 0.01

static const wbm_style_approach *approach_of(const wbm_road_node *node, const wbm_arm_rules *rules) {
    static const wbm_style_approach none = {0};
    return rules->has_stop_line ? wbm_approach_style(node, rules->control) : &none;
}

static bool has_paint(const wbm_road_node *node, const wbm_member *member, int end) {
    const wbm_arm_rules *rules = &member->rules[end];
    return member->has_arm[end] &&
           ((rules->turn_count && node->style->desc.arrows.count) || approach_of(node, rules)->symbol_count);
}

/* NULL where the next node leaves no room for one. */
static const wbm_road_link *link_of(const wbm_network *network, const wbm_member *member, int end) {
    const wbm_incidence *incidence = NULL;
    const double s = wbm_range_end(member->range, end) + (end ? PAST_THE_MOUTH : -PAST_THE_MOUTH);
    return wbm_built_road_find(wbm_table_get(&network->roads, member->road->id.id), s, &incidence);
}

uint64_t wbm_approach_paint_key(const wbm_network *network, const wbm_road_node *node) {
    if (!node->style || !node->binding.patch || node->kind != WBM_NODE_JUNCTION) return 0;
    uint64_t key = 0;
    for (size_t i = 0; i < 2 * node->members.count; i++) {
        const wbm_member *member = &node->members.items[i / 2];
        if (!has_paint(node, member, (int)(i % 2))) continue;
        const wbm_road_link *link = link_of(network, member, (int)(i % 2));
        key = wbm_hash_u64(key + node->key, link ? link->mesh->key : 0) | 1;
    }
    return key;
}

typedef struct approach_job {
    const wbm_snapshot *draft;
    const wbm_road_node *node;
    wbm_approach_paint *made;
    wbm_arena *scratch;
    /* Of the arm in hand. */
    const wbm_member *member;
    int end;
    double room;          /* Metres from its stop line. */
    wbm_zone_lanes lanes; /* At its mouth. */
} approach_job;

/* So many metres before the stop line. */
static double s_at(const approach_job *job, double distance) {
    return job->member->rules[job->end].stop + (job->end ? distance : -distance);
}

static wbm_zone_lanes lanes_at(const approach_job *job, double s) {
    const int outward = job->end ? 1 : -1;
    const wbm_zone_lanes lanes = wbm_member_lanes(job->scratch, job->member, s, outward, -outward,
                                                  (wbm_traffic){WBM_DEFAULT_LANE_KIND, job->draft->settings.drive_on});
    for (size_t i = 0; i < lanes.count; i++)
        lanes.items[i].offsets[0] = wbm_flared_offset(job->member, s, lanes.items[i].offsets[0]);
    return lanes;
}

static double spacing_before(const wbm_zone_lanes *lanes, size_t i) {
    return fabs(lanes->items[i].offsets[0] - lanes->items[i - 1].offsets[0]);
}

static bool has_all_lanes_at(const approach_job *job, double distance) {
    const wbm_zone_lanes lanes = lanes_at(job, s_at(job, distance));
    if (distance > job->room || lanes.count != job->lanes.count) return false;
    for (size_t i = 1; i < lanes.count; i++) {
        if (spacing_before(&lanes, i) < OPEN_SHARE * spacing_before(&job->lanes, i)) return false;
    }
    return true;
}

static double length_of(const wbm_stencil *stencil) { return stencil ? stencil->bounds.x1 - stencil->bounds.x0 : 0; }

/* With its front so far before the stop line. */
static wbm_status paint_in_lane(approach_job *job, wbm_stencil *stencil, size_t lane, double distance,
                                wbm_error *error) {
    const wbm_alignment *alignment = job->member->road->alignment;
    const double middle = s_at(job, distance + length_of(stencil) / 2), s = wbm_alignment_wrap(alignment, middle);
    const wbm_zone_lanes lanes = lanes_at(job, middle);
    if (!stencil || lane >= lanes.count) return WBM_OK;
    const double offset = lanes.items[lane].offsets[0], widest = WIDEST_SHARE * job->lanes.items[lane].width;
    if (!wbm_is_paved_at(wbm_zone_at(&alignment->zones, s), s, offset)) return WBM_OK;
    const wbm_paint_desc desc = {.material = job->node->style->desc.material,
                                 .at = {job->member->road->id, s, offset},
                                 .rotation = {true, job->end ? 180 : 0},
                                 .stencil = stencil,
                                 .across = wbm_min(stencil->bounds.z1 - stencil->bounds.z0, widest)};
    WBM_ARENA_RESERVE(&job->made->arena, &job->made->layouts, 1);
    wbm_decor_spec *spec = NULL;
    /* Only a stencil or a lane that is too small to see is refused. */
    const wbm_status checked = wbm_paint_spec_create(job->draft->context, &desc, &spec, error);
    if (checked != WBM_OK) return checked == WBM_ERROR_MEMORY ? checked : WBM_OK;
    const wbm_status status =
        wbm_decor_lay_out(job->draft, spec, NULL, &job->made->layouts.items[job->made->layouts.count], error);
    job->made->layouts.count += status == WBM_OK;
    wbm_drop(spec);
    return status;
}

static wbm_status paint_arrows(approach_job *job, double first, wbm_error *error) {
    const wbm_style_arrows *style = &job->node->style->desc.arrows;
    wbm_stencil *const *shapes = style->shapes[job->draft->settings.drive_on];
    const wbm_arm_rules *rules = &job->member->rules[job->end];
    double longest = 0;
    for (size_t i = 0; i < rules->turn_count; i++) longest = wbm_max(longest, length_of(shapes[rules->turns[i]]));
    for (int row = 0; row < style->count && longest > 0; row++) {
        const double distance = first + row * wbm_max(style->every, longest + ROW_GAP);
        if (!has_all_lanes_at(job, distance + longest)) break;
        for (size_t i = 0; i < rules->turn_count && i < job->lanes.count; i++)
            WBM_TRY(paint_in_lane(job, shapes[rules->turns[i]], i, distance, error));
    }
    return WBM_OK;
}

static wbm_status paint_arm(approach_job *job, wbm_error *error) {
    const wbm_member *member = job->member;
    const wbm_arm_rules *rules = &member->rules[job->end];
    const wbm_road_link *link = link_of(&job->draft->network, member, job->end);
    const double mouth = wbm_range_end(member->range, job->end);
    job->room = fabs(mouth - rules->stop) + (link ? wbm_max(wbm_range_length(link->range) - ROW_GAP, 0) : 0);
    job->lanes = lanes_at(job, mouth);
    const wbm_style_approach *style = approach_of(job->node, rules);
    double clear = job->node->style->desc.arrows.distance;
    for (const wbm_style_symbol *symbol = style->symbols; symbol && symbol < style->symbols + style->symbol_count;
         symbol++) {
        const double tail = symbol->distance + length_of(symbol->stencil);
        if (!has_all_lanes_at(job, tail)) continue;
        for (size_t i = 0; i < job->lanes.count; i++)
            WBM_TRY(paint_in_lane(job, symbol->stencil, i, symbol->distance, error));
        clear = wbm_max(clear, tail + ROW_GAP);
    }
    return paint_arrows(job, clear, error);
}

static wbm_status paint_arms(void *user, wbm_error *error) {
    approach_job *job = user;
    job->scratch = wbm_arena_scratch(&job->made->arena);
    for (size_t i = 0; i < 2 * job->node->members.count; i++) {
        job->member = &job->node->members.items[i / 2];
        job->end = (int)(i % 2);
        if (has_paint(job->node, job->member, job->end)) WBM_TRY(paint_arm(job, error));
    }
    return WBM_OK;
}

static void destroy_paint(void *object) {
    wbm_approach_paint *paint = object;
    for (size_t i = 0; i < paint->layouts.count; i++) wbm_drop(paint->layouts.items[i]);
    wbm_arena_free(&paint->arena);
    wbm_free(paint->arena.allocator, paint);
}

wbm_status wbm_approach_paint_create(const wbm_snapshot *draft, const wbm_road_node *node,
                                     const wbm_approach_paint **paint, wbm_error *error) {
    wbm_approach_paint *made = WBM_NEW(draft->context->allocator, wbm_approach_paint);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_paint);
    made->arena.allocator = draft->context->allocator;
    made->key = wbm_approach_paint_key(&draft->network, node);
    const wbm_status status = wbm_arena_run(&made->arena, paint_arms, &(approach_job){draft, node, made}, error);
    if (status == WBM_OK)
        *paint = made;
    else
        wbm_drop(made);
    return status;
}
