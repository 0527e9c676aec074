/* Writes a node's rules as signs, traffic lights and crosswalks.
 *
 * A signal belongs to the end of the road that its traffic arrives by. The stop line lies within the junction, so the
 * signal is given a position beside that, and each connecting road refers to it from there. Lights that always show the
 * same share a controller, and the controllers are in the order of their phases. Signs have the numbers of the German
 * catalogue, and lights those of the format's own, which are what readers know. */
#include "io/opendrive/write/exporter.h"

/* Metres. */
#define BEFORE_THE_END 0.1 /* SUMO looks for a signal strictly inside a lane section. */
#define SETBACK 0.75       /* From the lanes to a post. */
#define POST_HEIGHT 2.2
enum { PROJECTION_ROUNDS = 16 };

static const wbm_odr_signal_type give_way = {"give way", "DE", "205", "-1", false, 0.9, 0.78},
                                 stop = {"stop", "DE", "206", "-1", false, 0.9, 0.9},
                                 light = {"traffic light", "OpenDRIVE", "1000001", "-1", true, 0.3, 0.9},
                                 left_light = {"left turn light", "OpenDRIVE", "1000011", "10", true, 0.3, 0.9},
                                 right_light = {"right turn light", "OpenDRIVE", "1000011", "20", true, 0.3, 0.9},
                                 cycle_light = {"cycle light", "OpenDRIVE", "1000013", "-1", true, 0.2, 0.4},
                                 walk_light = {"pedestrian light", "OpenDRIVE", "1000002", "-1", true, 0.3, 0.6};

/* A controller of the node in hand. */
typedef struct known_controller {
    const wbm_odr_junction *junction;
    size_t index;
    size_t group; /* One whose lights it switches. */
} known_controller;

typedef struct signaller {
    wbm_odr_exporter *exporter;
    const wbm_odr_node *node;
    WBM_ARRAY(known_controller) controllers;
} signaller;

static bool switch_together(const wbm_right_of_way *rules, size_t a, size_t b) {
    for (size_t i = 0; i < rules->phases.count; i++) {
        if (rules->phases.items[i].is_green[a] != rules->phases.items[i].is_green[b]) return false;
    }
    return (rules->groups.items[a].crossing_time > 0) == (rules->groups.items[b].crossing_time > 0);
}

static void control(signaller *work, wbm_odr_junction *junction, size_t group, wbm_odr_id signal) {
    const wbm_right_of_way *rules = work->node->rules;
    size_t i = 0;
    while (i < work->controllers.count && !(work->controllers.items[i].junction == junction &&
                                            switch_together(rules, work->controllers.items[i].group, group)))
        i++;
    if (i == work->controllers.count) {
        size_t phase = 0;
        while (phase + 1 < rules->phases.count && !rules->phases.items[phase].is_green[group]) phase++;
        WBM_APPEND(work->exporter->scratch, &work->controllers,
                   (known_controller){junction, junction->controllers.count, group});
        WBM_APPEND(work->exporter->arena, &junction->controllers,
                   (wbm_odr_controller){wbm_odr_next_id(work->exporter), phase});
    }
    WBM_APPEND(work->exporter->arena, &junction->controllers.items[work->controllers.items[i].index].signals, signal);
}

static bool is_roadway(wbm_odr_lane_type type) {
    return type != WBM_ODR_SIDEWALK && (type < WBM_ODR_MEDIAN || type > WBM_ODR_NONE);
}

/* The first and the last lane between an arm's kerbs. */
static void find_roadway(const wbm_odr_section *section, size_t lanes[2]) {
    lanes[0] = 0;
    lanes[1] = section->count - 1;
    while (lanes[0] < lanes[1] && !wbm_odr_is_for_cars(section->lanes[lanes[0]].type)) lanes[0]++;
    while (lanes[1] > lanes[0] && !wbm_odr_is_for_cars(section->lanes[lanes[1]].type)) lanes[1]--;
    while (lanes[0] > 0 && is_roadway(section->lanes[lanes[0] - 1].type)) lanes[0]--;
    while (lanes[1] + 1 < section->count && is_roadway(section->lanes[lanes[1] + 1].type)) lanes[1]++;
}

/* The `t` of the kerb on the road's left or right. */
static double kerb_of(const wbm_odr_arm *arm, bool is_left) {
    size_t lanes[2];
    find_roadway(wbm_odr_arm_section(arm), lanes);
    return wbm_range_end(wbm_odr_lane_extent(wbm_odr_arm_section(arm), lanes[!is_left], arm->end), is_left);
}

/* It stands at `s` of the world's road, and faces the traffic that arrives. */
static wbm_odr_signal post_at(wbm_odr_exporter *exporter, const wbm_odr_arm *arm, const wbm_odr_signal_type *type,
                              bool is_left, double s) {
    const double inset = wbm_min(BEFORE_THE_END, wbm_odr_arm_section(arm)->length / 2);
    const double t = kerb_of(arm, is_left) + (is_left ? SETBACK : -SETBACK);
    wbm_road_sample foot;
    wbm_odr_require(exporter,
                    wbm_snapshot_road_at(exporter->snapshot, arm->span->built->aligned->id, s, -t, &foot, NULL));
    return (wbm_odr_signal){.id = wbm_odr_next_id(exporter),
                            .type = type,
                            .s = arm->end ? arm->span->road->length - inset : inset,
                            .t = t,
                            .height = POST_HEIGHT,
                            .faces_forward = arm->end,
                            .position = wbm_along(foot.position, WBM_UP, POST_HEIGHT),
                            .facing = wbm_xz_scale(wbm_xz_of(foot.forward), arm->end ? -1 : 1)};
}

static bool share_a_signal(const wbm_right_of_way *rules, const wbm_odr_turn *a, const wbm_odr_turn *b) {
    const wbm_ruled_turn *p = wbm_odr_ruled(a), *q = wbm_odr_ruled(b);
    return a->arms[0] == b->arms[0] && b->part_count == 1 && p->is_vehicle == q->is_vehicle &&
           p->lane->control == q->lane->control &&
           (p->lane->control != WBM_CONTROL_SIGNALS || switch_together(rules, p->group, q->group));
}

/* A light shows an arrow if the arm's other turns have another. */
static const wbm_odr_signal_type *type_for(const wbm_odr_node *node, const wbm_odr_turn *first) {
    const wbm_ruled_turn *ruled = wbm_odr_ruled(first);
    if (ruled->lane->control != WBM_CONTROL_SIGNALS)
        return ruled->lane->control == WBM_CONTROL_STOP ? &stop : &give_way;
    if (!ruled->is_vehicle) return first->type == WBM_ODR_SIDEWALK ? &walk_light : &cycle_light;
    wbm_turns own = 0, others = 0;
    for (const wbm_odr_turn *turn = node->turns.items; turn < node->turns.items + node->turns.count; turn++) {
        if (turn->arms[0] == first->arms[0] && wbm_odr_ruled(turn)->is_vehicle)
            *(share_a_signal(node->rules, first, turn) ? &own : &others) |= WBM_TURNS(wbm_odr_ruled(turn)->lane->turn);
    }
    own &= ~WBM_TURNS(WBM_TURN_BACK);
    return others && own == WBM_TURNS(WBM_TURN_LEFT)    ? &left_light
           : others && own == WBM_TURNS(WBM_TURN_RIGHT) ? &right_light
                                                        : &light;
}

/* For a turn, and for all after it that share it. */
static void add_signal(signaller *work, size_t index, bool *is_done) {
    wbm_odr_exporter *exporter = work->exporter;
    const wbm_odr_node *node = work->node;
    const wbm_odr_turn *first = &node->turns.items[index];
    const wbm_odr_arm *arm = first->arms[0];
    const wbm_vec3 line = wbm_odr_ruled(first)->stop_line;
    wbm_nearest beside;
    wbm_odr_require(exporter, wbm_snapshot_nearest(exporter->snapshot, arm->span->built->aligned->id,
                                                   (wbm_position){line.x, line.z, WBM_SOME(line.y)}, &beside, NULL));
    const bool is_left = (arm->span->road->rule == WBM_SIDE_LEFT) == arm->end;
    wbm_odr_signal signal = post_at(exporter, arm, type_for(node, first), is_left, beside.s);
    for (size_t i = index; i < node->turns.count; i++) {
        const wbm_odr_turn *turn = &node->turns.items[i];
        if (!share_a_signal(node->rules, first, turn)) continue;
        const int lane = wbm_odr_lane_id(wbm_odr_arm_section(arm), turn->lanes[0]),
                  own = wbm_odr_lane_id(turn->road->sections.items, 0);
        if (i == index || lane < signal.lanes[0]) signal.lanes[0] = lane;
        if (i == index || lane > signal.lanes[1]) signal.lanes[1] = lane;
        WBM_APPEND(exporter->arena, &turn->road->signals,
                   (wbm_odr_signal){signal.id, .s = turn->stop, .faces_forward = true, .lanes = {own, own}});
        is_done[i] = true;
    }
    WBM_APPEND(exporter->arena, &arm->span->road->signals, signal);
    if (signal.type->is_dynamic) control(work, first->junction, wbm_odr_ruled(first)->group, signal.id);
}

/* A connecting road that starts or ends at the arm that leads on from one end of a member. NULL if there is none. */
static const wbm_odr_turn *turn_at(const wbm_odr_node *node, const wbm_member *member, int end, int *turn_end) {
    const double crossing = wbm_range_middle(member->rules[end].crossing);
    const wbm_odr_turn *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < 2 * node->turns.count; i++) {
        const wbm_odr_turn *turn = &node->turns.items[i / 2];
        const wbm_odr_arm *arm = turn->arms[i % 2];
        if (arm->span->built->aligned != member->road || arm->end == end) continue;
        const double s =
            wbm_on_lap_of(member->road->alignment, member->range, wbm_range_end(arm->span->range, arm->end));
        const double cost = fabs(s - crossing) + (turn->type != WBM_ODR_DRIVING) +
                            (wbm_odr_ruled(turn)->lane->turn != WBM_TURN_STRAIGHT) / 2.0;
        if (cost < least) best = turn, least = cost, *turn_end = (int)(i % 2);
    }
    return best;
}

/* The `s` of the place on a road, near one of its ends, that lies abreast of a point. */
static double s_beside(const wbm_odr_road *road, int end, wbm_xz place) {
    double s = end ? road->length : 0;
    for (int round = 0; round < PROJECTION_ROUNDS; round++) {
        const wbm_pose pose = wbm_odr_pose_at(road, s);
        const wbm_xz away = wbm_xz_sub(place, pose.place), forward = wbm_direction_of(pose.heading);
        const double stiffness = wbm_max(1 - pose.curvature * wbm_xz_cross(forward, away), 1);
        s = wbm_clamp(s + wbm_xz_dot(away, forward) / stiffness, 0, road->length);
    }
    return s;
}

static void add_crosswalk(wbm_odr_exporter *exporter, const wbm_odr_turn *turn, int turn_end, const wbm_member *member,
                          wbm_range along) {
    const wbm_odr_arm *arm = turn->arms[turn_end];
    const double s = wbm_range_middle(along);
    const wbm_range kerbs = {wbm_flared_offset(member, s, -kerb_of(arm, true)),
                             wbm_flared_offset(member, s, -kerb_of(arm, false))};
    wbm_road_sample sample;
    wbm_odr_require(exporter, wbm_snapshot_road_at(exporter->snapshot, member->road->id, s, wbm_range_middle(kerbs),
                                                   &sample, NULL));
    const wbm_vec3 middle = sample.position;
    const wbm_xz across = wbm_xz_scale(wbm_xz_right(wbm_xz_of(sample.forward)), -1);
    wbm_odr_crosswalk made = {wbm_odr_next_id(exporter), s_beside(turn->road, turn_end, wbm_xz_of(middle)),
                              .length = wbm_range_length(kerbs), .width = wbm_range_length(along)};
    const wbm_odr_frame frame = wbm_odr_frame_at(turn->road, made.s);
    const wbm_xz left = wbm_xz_of(frame.left);
    made.t = wbm_xz_dot(wbm_xz_of(wbm_sub(middle, frame.centre)), left) / wbm_xz_dot(left, left);
    made.height = middle.y - frame.centre.y - made.t * frame.left.y;
    made.heading = wbm_wrapped(frame.heading - wbm_heading_of(across));
    WBM_APPEND(exporter->arena, &turn->road->crosswalks, made);
}

/* One at each kerb, for the sidewalk beyond it. */
static void add_walk_lights(signaller *work, const wbm_odr_turn *turn, int turn_end, const wbm_member *member,
                            int end) {
    const wbm_right_of_way *rules = work->node->rules;
    const wbm_odr_arm *arm = turn->arms[turn_end];
    const wbm_odr_section *section = wbm_odr_arm_section(arm);
    size_t group = 0;
    for (; group < rules->groups.count; group++) {
        const wbm_turn_group *own = &rules->groups.items[group];
        if (own->member == member && own->end == end && own->first->lane->footway == WBM_FOOTWAY_CROSSING &&
            wbm_odr_type_of_kind(own->first->lane->set->traffic.kind) == WBM_ODR_SIDEWALK)
            break;
    }
    for (size_t i = 0; group < rules->groups.count && i < section->count; i++) {
        if (section->lanes[i].type != WBM_ODR_SIDEWALK || !section->lanes[i].ways) continue;
        const bool is_left = i < section->centre;
        wbm_odr_signal signal =
            post_at(work->exporter, arm, &walk_light, is_left, wbm_range_middle(member->rules[end].crossing));
        /* It looks over the road. */
        signal.facing = wbm_xz_scale(wbm_xz_right(signal.facing), is_left == arm->end ? -1 : 1);
        signal.lanes[0] = signal.lanes[1] = wbm_odr_lane_id(section, i);
        WBM_APPEND(work->exporter->arena, &arm->span->road->signals, signal);
        control(work, turn->junction, group, signal.id);
    }
}

void wbm_odr_add_signals(wbm_odr_exporter *exporter, const wbm_odr_node *node) {
    signaller work = {exporter, node};
    bool *is_done = WBM_ARENA_NEW(exporter->scratch, bool, node->turns.count);
    for (size_t i = 0; i < node->turns.count; i++) {
        const wbm_odr_turn *turn = &node->turns.items[i];
        const wbm_ruled_turn *ruled = wbm_odr_ruled(turn);
        const wbm_control least = ruled->is_vehicle ? WBM_CONTROL_GIVE_WAY : WBM_CONTROL_SIGNALS;
        if (!is_done[i] && turn->part_count == 1 && ruled->lane->control >= least) add_signal(&work, i, is_done);
    }
    const wbm_road_node *own = node->rules->node;
    for (size_t i = 0; i < 2 * own->members.count; i++) {
        const wbm_member *member = &own->members.items[i / 2];
        const int end = (int)(i % 2);
        int turn_end = 0;
        const wbm_odr_turn *turn =
            member->has_arm[end] && member->rules[end].has_crossing ? turn_at(node, member, end, &turn_end) : NULL;
        if (!turn) continue;
        add_crosswalk(exporter, turn, turn_end, member, member->rules[end].crossing);
        add_walk_lights(&work, turn, turn_end, member, end);
    }
    if (work.controllers.count)
        wbm_problems_add(&exporter->warnings, "signal_times", own->position,
                         "OpenDRIVE holds the order of a junction's phases but not their times; this cycle takes %g s",
                         node->rules->phases.items[node->rules->phases.count - 1].end);
}
