/* Lays out the paint of a junction's approaches, as if a script had asked for each piece of it.
 *
 * It comes in rows, one to each lane that arrives: first the symbols of the arm's control, and then the arrows. The
 * rows go on up the arm until the style has no more, the link ends, or the lanes are no longer those at the junction,
 * as where a pocket closes. */
#include "world/decor/approaches.h"

#include "junction/style/style.h"
#include "network/road_reader.h"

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

typedef struct approach_job {
    const wbm_snapshot *snapshot;
    const wbm_road_node *node;
    wbm_layout_list *layouts;
    wbm_arena *scratch;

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
    const wbm_zone_lanes lanes =
        wbm_member_lanes(job->scratch, job->member, s, outward, -outward,
                         (wbm_traffic){WBM_DEFAULT_LANE_KIND, job->snapshot->settings.drive_on});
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
    const void **held = wbm_arena_slots(job->scratch, 1);
    wbm_decor_spec *spec = NULL;
    /* Only a stencil or a lane that is too small to see is refused. */
    const wbm_status checked = wbm_paint_spec_create(job->snapshot->context, &desc, &spec, error);
    if (checked != WBM_OK) return checked == WBM_ERROR_MEMORY ? checked : WBM_OK;
    const wbm_decor_layout *layout = NULL;
    const wbm_status status = wbm_decor_lay_out(job->snapshot, spec, &layout, error);
    wbm_drop(spec);
    *held = layout;
    if (layout) WBM_APPEND(job->scratch, job->layouts, layout);
    return status;
}

static wbm_status paint_arrows(approach_job *job, double first, wbm_error *error) {
    const wbm_style_arrows *style = &job->node->style->desc.arrows;
    wbm_stencil *const *shapes = style->shapes[job->snapshot->settings.drive_on];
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

/* 0 where the next node leaves no room for one. */
static double link_length(const approach_job *job, double mouth) {
    const wbm_network *network = &job->snapshot->network;
    wbm_road_reader reader = {network, wbm_network_road(network, job->member->road->id)};
    const bool is_read = wbm_reader_seek(&reader, mouth + (job->end ? PAST_THE_MOUTH : -PAST_THE_MOUTH));
    const double length = is_read && reader.link ? wbm_range_length(reader.link->range) : 0;
    wbm_reader_close(&reader);
    wbm_arena_require(job->scratch, is_read);
    return length;
}

static wbm_status paint_arm(approach_job *job, wbm_error *error) {
    const wbm_member *member = job->member;
    const wbm_arm_rules *rules = &member->rules[job->end];

    const double mouth = wbm_range_end(member->range, job->end);
    job->room = fabs(mouth - rules->stop) + wbm_clamp(link_length(job, mouth) - ROW_GAP, 0, WBM_LONGEST_APPROACH);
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

wbm_status wbm_paint_approach(wbm_arena *arena, const wbm_snapshot *snapshot, const wbm_road_node *node,
                              const wbm_member *member, int end, wbm_layout_list *layouts, wbm_error *error) {
    if (!node->style || !node->binding.patch_key || node->kind != WBM_NODE_JUNCTION || !has_paint(node, member, end))
        return WBM_OK;
    return paint_arm(&(approach_job){snapshot, node, layouts, arena, member, end}, error);
}
