/* The road network as JSON, in the format of docs/network-json.md. */
#include "base/error.h"
#include "io/export_area.h"
#include "io/json/listing.h"
#include "io/json/writer.h"
#include "wayberm/earth.h"
#include "wayberm/road.h"
#include "world/query/lane_queries.h"

#include <inttypes.h>

/* Metres. A step of a centreline is halved until the road lies this near its chord, at both edges too. */
#define CHORD_ERROR 0.01
#define LONGEST_STEP 32.0
#define SHORTEST_STEP 0.25
enum { FORMAT_VERSION = 1, DECIMALS = 3, UNIT_DECIMALS = 5, FINE_DECIMALS = 9, TESTS_PER_STEP = 3 };

typedef struct station {
    double s;
    wbm_road_sample sample;
} station;

typedef WBM_ARRAY(station) stations;

typedef struct network_writer {
    wbm_network_listing listing;
    wbm_progress progress;
    wbm_json_writer json;
    size_t done;
    size_t index;    /* Of the item in hand. */
    wbm_arena arena; /* For that item. */
} network_writer;

static void put_number(network_writer *work, const char *key, double value) {
    wbm_json_put_number(&work->json, key, value, DECIMALS);
}

static void put_numbers(network_writer *work, const char *key, const double *values, size_t count, int decimals) {
    wbm_json_open(&work->json, key, '[');
    for (size_t i = 0; i < count; i++) wbm_json_put_number(&work->json, NULL, values[i], decimals);
    wbm_json_close(&work->json, ']');
}

static void put_point(network_writer *work, const char *key, wbm_vec3 p) {
    put_numbers(work, key, (double[]){p.x, p.y, p.z}, 3, DECIMALS);
}

/* As Lua prints it. It is text, since most readers keep only 53 bits of a number. */
static void put_id(network_writer *work, const char *key, uint64_t id) {
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, (int64_t)id);
    wbm_json_put_text(&work->json, key, text);
}

static void put_road_id(network_writer *work, wbm_road road) {
    put_id(work, "road", wbm_aligned_road_of(work->listing.snapshot, road)->identity);
}

static void put_lane_ids(network_writer *work, const char *key, const wbm_lane_list *lanes) {
    wbm_json_open(&work->json, key, '[');
    for (size_t i = 0; i < lanes->count; i++) put_id(work, NULL, lanes->items[i]->id);
    wbm_json_close(&work->json, ']');
}

static station station_at(network_writer *work, wbm_road road, double s) {
    station made = {s};
    wbm_arena_require(&work->arena,
                      wbm_snapshot_road_at(work->listing.snapshot, road, s, 0, &made.sample, NULL) == WBM_OK);
    return made;
}

/* -1 for the left edge, 0 for the centreline and 1 for the right edge, in the plane of the bank. */
static wbm_vec3 point_across(const station *at, int side) {
    const wbm_road_sample *sample = &at->sample;
    return wbm_along(sample->position, sample->right, side * (side < 0 ? sample->left_width : sample->right_width));
}

static bool is_straight(network_writer *work, wbm_road road, const station *from, const station *to) {
    for (int test = 1; test <= TESTS_PER_STEP; test++) {
        const double t = test / (TESTS_PER_STEP + 1.0);
        const station between = station_at(work, road, wbm_lerp(from->s, to->s, t));
        for (int side = -1; side <= 1; side++) {
            const wbm_vec3 on_chord = wbm_between(point_across(from, side), point_across(to, side), t);
            if (wbm_distance(on_chord, point_across(&between, side)) > CHORD_ERROR) return false;
        }
    }
    return true;
}

static void step_to(network_writer *work, wbm_road road, stations *line, station to) {
    const station from = line->items[line->count - 1];
    if (to.s - from.s <= SHORTEST_STEP || (to.s - from.s <= LONGEST_STEP && is_straight(work, road, &from, &to))) {
        WBM_APPEND(&work->arena, line, to);
        return;
    }
    step_to(work, road, line, station_at(work, road, (from.s + to.s) / 2));
    step_to(work, road, line, to);
}

static void put_centreline(network_writer *work, const wbm_aligned_road *road) {
    stations line = {0};
    WBM_APPEND(&work->arena, &line, station_at(work, road->id, 0));
    step_to(work, road->id, &line, station_at(work, road->id, wbm_aligned_length(road)));
    wbm_json_open(&work->json, "centreline", '[');
    for (const station *at = line.items; at < line.items + line.count; at++) {
        const wbm_vec3 right = at->sample.right;
        wbm_json_open(&work->json, NULL, '{');
        put_number(work, "s", at->s);
        put_point(work, "position", at->sample.position);
        put_numbers(work, "right", (double[]){right.x, right.y, right.z}, 3, UNIT_DECIMALS);
        put_numbers(work, "widths", (double[]){at->sample.left_width, at->sample.right_width}, 2, DECIMALS);
        wbm_json_close(&work->json, '}');
    }
    wbm_json_close(&work->json, ']');
}

static void put_structure(void *user, const wbm_structure *structure) {
    static const char *const kinds[] = {"bridge", "tunnel", "wall", "culvert"};
    network_writer *work = user;
    wbm_json_open(&work->json, NULL, '{');
    wbm_json_put_text(&work->json, "kind", kinds[structure->kind]);
    put_number(work, "from", structure->from);
    put_number(work, "to", structure->to);
    if (structure->side) wbm_json_put_text(&work->json, "side", structure->side < 0 ? "left" : "right");
    wbm_json_close(&work->json, '}');
}

static wbm_status put_road(void *user, wbm_error *error) {
    network_writer *work = user;
    const wbm_aligned_road *road = work->listing.roads.items[work->index];
    wbm_json_open(&work->json, NULL, '{');
    put_id(work, "id", road->identity);
    wbm_json_put_text(&work->json, "name", wbm_aligned_desc(road)->name);
    put_number(work, "length", wbm_aligned_length(road));
    wbm_json_put_bool(&work->json, "closed", wbm_aligned_desc(road)->closed);
    wbm_json_open(&work->json, "structures", '[');
    WBM_TRY(wbm_snapshot_visit_structures(work->listing.snapshot, road->id, put_structure, work, error));
    wbm_json_close(&work->json, ']');
    put_centreline(work, road);
    wbm_json_close(&work->json, '}');
    return WBM_OK;
}

static wbm_status put_junction(void *user, wbm_error *error) {
    (void)error;
    static const char *const controls[] = {"priority", "all_stop", "signals"};
    network_writer *work = user;
    const wbm_road_node *node = work->listing.junctions.items[work->index];
    wbm_json_open(&work->json, NULL, '{');
    put_id(work, "id", node->binding.junction.id);
    put_point(work, "position", node->position);
    wbm_json_put_text(&work->json, "control", controls[node->control]);
    wbm_json_open(&work->json, "arms", '[');
    for (const wbm_junction_arm *arm = node->arms.items; arm < node->arms.items + node->arms.count; arm++) {
        wbm_json_open(&work->json, NULL, '{');
        put_road_id(work, arm->road);
        put_number(work, "s", arm->s);
        wbm_json_put_text(&work->json, "direction", arm->leaves_forward ? "forward" : "backward");
        wbm_json_close(&work->json, '}');
    }
    wbm_json_close(&work->json, ']');
    wbm_json_close(&work->json, '}');
    return WBM_OK;
}

/* Ranges that follow each other at once are one. */
static void put_times(network_writer *work, const wbm_right_of_way *rules, size_t group, bool is_amber) {
    double open[2] = {0};
    wbm_json_open(&work->json, is_amber ? "amber" : "green", '[');
    for (size_t i = 0; i < rules->phases.count; i++) {
        const wbm_green green = wbm_green_in_phase(rules, group, i);
        const double from = is_amber ? green.end : green.start;
        if (from != open[1]) {
            if (open[1] > open[0]) put_numbers(work, NULL, open, 2, DECIMALS);
            open[0] = from;
        }
        open[1] = is_amber ? green.amber_end : green.end;
    }
    if (open[1] > open[0]) put_numbers(work, NULL, open, 2, DECIMALS);
    wbm_json_close(&work->json, ']');
}

static void put_signal(network_writer *work, const wbm_right_of_way *rules, size_t group) {
    wbm_json_open(&work->json, "signal", '{');
    wbm_json_put_number(&work->json, "cycle", rules->phases.items[rules->phases.count - 1].end, FINE_DECIMALS);
    put_number(work, "offset", rules->cycle_offset);
    put_times(work, rules, group, false);
    put_times(work, rules, group, true);
    wbm_json_close(&work->json, '}');
}

static void put_conflict(network_writer *work, const wbm_conflict *conflict) {
    wbm_json_open(&work->json, NULL, '{');
    put_id(work, "lane", conflict->lane->id);
    put_number(work, "s", conflict->s);
    put_number(work, "other_s", conflict->other_s);
    put_number(work, "from", conflict->from);
    put_number(work, "to", conflict->to);
    wbm_json_put_bool(&work->json, "yields", conflict->yields);
    wbm_json_put_bool(&work->json, "merges", conflict->merges);
    wbm_json_close(&work->json, '}');
}

static wbm_status put_turn(network_writer *work, const wbm_lane *lane, const wbm_lane_info *info, wbm_error *error) {
    static const char *const turns[] = {"straight", "straight", "left", "right", "back"};
    static const char *const controls[] = {"priority", "priority", "give_way", "stop", "signals"};
    const wbm_right_of_way *rules = NULL;
    WBM_TRY(wbm_lanes_right_of_way(&work->listing.world, lane->set->node, &rules, error));
    const wbm_ruled_turn *turn = wbm_ruled_turn_of(rules, lane);
    if (info->junction.id) put_id(work, "junction", info->junction.id);
    wbm_json_put_text(&work->json, "turn", turns[info->turn]);
    wbm_json_put_bool(&work->json, "changes_lane", info->changes_lane);
    wbm_json_put_text(&work->json, "control", controls[info->control]);
    put_number(work, "stop_s", turn->stop_s);
    put_point(work, "stop_line", turn->stop_line);
    if (info->control == WBM_CONTROL_SIGNALS) put_signal(work, rules, turn->group);
    wbm_json_open(&work->json, "conflicts", '[');
    for (size_t i = 0; i < turn->conflicts.count; i++) {
        if (wbm_is_listed(&work->listing, turn->conflicts.items[i].lane)) put_conflict(work, &turn->conflicts.items[i]);
    }
    wbm_json_close(&work->json, ']');
    return WBM_OK;
}

/* The line is smooth between its samples, and the file's is straight. */
static void put_points_between(network_writer *work, const wbm_route *line, double from, double to) {
    const wbm_vec3 start = wbm_route_at(line, from, 0).position, end = wbm_route_at(line, to, 0).position;
    bool is_near = true;
    for (int test = 1; test <= TESTS_PER_STEP && to - from > SHORTEST_STEP; test++) {
        const double t = test / (TESTS_PER_STEP + 1.0);
        const wbm_vec3 exact = wbm_route_at(line, wbm_lerp(from, to, t), 0).position;
        is_near &= wbm_distance(exact, wbm_between(start, end, t)) <= CHORD_ERROR;
    }
    if (is_near) {
        put_point(work, NULL, end);
        return;
    }
    put_points_between(work, line, from, (from + to) / 2);
    put_points_between(work, line, (from + to) / 2, to);
}

static void put_line(network_writer *work, const wbm_route *line) {
    size_t count;
    const wbm_route_sample *samples = wbm_route_samples(line, &count);
    wbm_json_open(&work->json, "points", '[');
    put_point(work, NULL, samples[0].position);
    for (size_t i = 1; i < count; i++) put_points_between(work, line, samples[i - 1].s, samples[i].s);
    wbm_json_close(&work->json, ']');
}

static wbm_status put_lane(void *user, wbm_error *error) {
    network_writer *work = user;
    const wbm_lane *lane = work->listing.lanes.items[work->index];
    const wbm_lane_info info = wbm_lane_describe(lane);
    const wbm_route *line = NULL;
    WBM_TRY(wbm_snapshot_lane_line(work->listing.snapshot, lane, &line, error));
    wbm_json_open(&work->json, NULL, '{');
    put_id(work, "id", info.id);
    wbm_json_put_text(&work->json, "kind", info.kind);
    put_number(work, "length", wbm_route_length(line));
    put_number(work, "width", info.width);
    if (info.speed_limit > 0) put_number(work, "speed_limit", info.speed_limit);
    if (info.road.id) {
        put_road_id(work, info.road);
        put_number(work, "from", info.from);
        put_number(work, "to", info.to);
        if (wbm_is_listed(&work->listing, info.left)) put_id(work, "left", info.left->id);
        if (wbm_is_listed(&work->listing, info.right)) put_id(work, "right", info.right->id);
    } else {
        WBM_TRY(put_turn(work, lane, &info, error));
    }
    const wbm_lane_list next = wbm_listed_next_lanes(&work->listing, &work->arena, lane);
    put_lane_ids(work, "next", &next);
    put_line(work, line);
    wbm_json_close(&work->json, '}');
    return WBM_OK;
}

static void put_sequence(void *work, const wbm_lane_list *lanes) { put_lane_ids(work, NULL, lanes); }

static wbm_status put_bans(void *user, wbm_error *error) {
    (void)error;
    network_writer *work = user;
    wbm_visit_banned_sequences(&work->listing, &work->arena, work->listing.lanes.items[work->index], put_sequence,
                               work);
    return WBM_OK;
}

static wbm_status put_list(network_writer *work, const char *key, size_t count,
                           wbm_status (*put_item)(void *user, wbm_error *error), wbm_error *error) {
    const size_t total = work->listing.roads.count + work->listing.junctions.count + 2 * work->listing.lanes.count;
    wbm_json_open(&work->json, key, '[');
    for (work->index = 0; work->index < count; work->index++) {
        const wbm_status status = wbm_arena_run(&work->arena, put_item, work, error);
        wbm_arena_free(&work->arena);
        WBM_TRY(status);
        WBM_TRY(wbm_output_check(work->json.output, error));
        if (work->progress.report && !work->progress.report(work->progress.user, ++work->done, total))
            return wbm_fail(error, WBM_ERROR_CANCELLED, "", "the export was cancelled");
    }
    wbm_json_close(&work->json, ']');
    return WBM_OK;
}

static wbm_status put_document(network_writer *work, wbm_error *error) {
    const wbm_network_listing *listing = &work->listing;
    wbm_json_open(&work->json, NULL, '{');
    wbm_json_put_text(&work->json, "format", "wayberm-network");
    put_number(work, "version", FORMAT_VERSION);
    wbm_json_put_text(&work->json, "generator", "Wayberm " WBM_VERSION);
    wbm_json_put_text(&work->json, "drive_on", listing->world.drive_on == WBM_SIDE_LEFT ? "left" : "right");
    wbm_map_projection projection;
    if (wbm_snapshot_projection(listing->snapshot, &projection)) {
        const wbm_coordinates origin = wbm_unproject(&projection, (wbm_xz){0});
        wbm_json_put_number(&work->json, "latitude", origin.latitude, FINE_DECIMALS);
        wbm_json_put_number(&work->json, "longitude", origin.longitude, FINE_DECIMALS);
    }
    WBM_TRY(put_list(work, "roads", listing->roads.count, put_road, error));
    WBM_TRY(put_list(work, "junctions", listing->junctions.count, put_junction, error));
    WBM_TRY(put_list(work, "lanes", listing->lanes.count, put_lane, error));
    WBM_TRY(put_list(work, "banned", listing->lanes.count, put_bans, error));
    wbm_json_close(&work->json, '}');
    return work->json.is_short_of_memory ? wbm_fail_memory(error) : wbm_output_commit(work->json.output, error);
}

wbm_status wbm_export_network(const wbm_snapshot *snapshot, const wbm_export_desc *desc, const char *path,
                              wbm_error *error) {
    wbm_export_desc resolved;
    WBM_TRY(wbm_export_resolve_desc(snapshot, desc, &resolved, error));
    wbm_output output;
    WBM_TRY(wbm_output_open(&output, path, error));
    network_writer work = {.progress = resolved.progress,
                           .json = {&output},
                           .arena = {wbm_context_allocator(wbm_snapshot_context(snapshot))}};
    wbm_status status = wbm_list_network(&work.listing, snapshot, wbm_export_area_of_roads(desc), error);
    if (status == WBM_OK) status = put_document(&work, error);
    wbm_output_abandon(&output);
    wbm_network_listing_free(&work.listing);
    return status;
}
