/* Finds where decor lies, from the finished roads and land.
 *
 * Paint gets a strip, which is a projector as decals have: a surface near the ground, from which the paint drops
 * straight down or up. A small shape has a flat one, since a real stencil is rigid. An area or a long shape has one
 * that bends with its road, by bisection until no edge strays from its chord. A model gets a transform.
 */
#include "world/decor/layout.h"

#include "base/assert.h"
#include "network/nearest.h"
#include "world/decor/pattern.h"
#include "world/decor/triangle_runs.h"
#include "world/query/hit.h"
#include "world/query/road_reads.h"

#include <string.h>

/* Metres: a shape that is no longer along its road is rigid, and no slab of one that bends is longer or shorter. */
#define LONGEST_SLAB 8.0
#define SHORTEST_SLAB 0.25
/* Metres by which the edge of a slab may stray from the curve. */
#define CHORD_ERROR 0.01
/* Metres: other ground is another storey if it is further above or below than this. */
#define STOREY 2.5
/* What a rigid strip's depth grows by for each metre from its middle, for crests and sags. */
#define DEPTH_PER_METRE 0.05
/* Metres: ground this far above a given height still counts as being at it. */
#define STEP_UP 1.0
/* Metres past a junction's mouth at which its arm's lanes are read. */
#define PAST_THE_MOUTH 0.5
/* Metres: an `s` this far past a road's end still counts as on it. */
#define END_TOLERANCE 0.001

typedef struct layout_job {
    const wbm_snapshot *snapshot;
    const wbm_decor_spec *spec;
    wbm_road_reader reader; /* At a position, it has no road until one is found there. */
    wbm_arena arena;
    wbm_decor_layout *made; /* With no ribs yet. */
    WBM_ARRAY(wbm_rib) ribs;
    wbm_transform transform;
} layout_job;

static void seek(layout_job *job, double s) { wbm_arena_require(&job->arena, wbm_reader_seek(&job->reader, s)); }

/* As wbm_reader_sample, at the height of a junction's ground where there is one. */
static wbm_road_sample sample_road(layout_job *job, double s, double offset) {
    seek(job, s);
    wbm_road_sample sample = wbm_reader_sample(&job->reader, offset), settled = sample;
    wbm_arena_require(&job->arena, wbm_settle_sample(job->snapshot, &job->reader, &settled, NULL) == WBM_OK);
    sample.position.y = settled.position.y;
    return sample;
}

static wbm_hit probe_roads(layout_job *job, wbm_xz place, double ceiling) {
    wbm_hit hit;

    wbm_arena_require(&job->arena, wbm_triangle_runs_probe(job->snapshot, place, ceiling, &hit));
    return hit;
}

/* Of the lane that a probe would find at a place of a road, or with none both ways. It reads no mesh: for most paint
 * that would be the greater part of its cost. */
static wbm_direction direction_at(const wbm_road_reader *reader, double offset, wbm_side drive_on) {
    const wbm_alignment *alignment = reader->road->aligned->alignment;
    const wbm_zone *zone = wbm_reader_zone(reader);
    const double s = reader->s;
    const double weight = wbm_zone_blend(zone, s).weight;
    const double u = offset / (1 - wbm_spline_at(&alignment->squeezes[offset > 0], s).value);
    const wbm_line *from = &zone->morph->ends[0].ground, *to = &zone->morph->ends[1].ground;
    for (size_t i = 0; i + 1 < from->count; i++) {
        const wbm_range edge = {wbm_lerp(from->points[i].u, to->points[i].u, weight),
                                wbm_lerp(from->points[i + 1].u, to->points[i + 1].u, weight)};
        if (!wbm_range_holds(edge, u)) continue;
        const wbm_look look = wbm_edge_look(&(zone->morph->has_halves && weight >= 0.5 ? to : from)->edges[i]);
        const wbm_section_lane *lane = wbm_section_lane_at(
            look.slot->section, wbm_lerp(look.u[0], look.u[1], (u - edge.from) / wbm_range_length(edge)));
        if (lane) return wbm_lane_runs(&lane->desc, look.slot->section, look.slot->side, drive_on);
    }
    return WBM_DIRECTION_BOTH;
}

/* 1 where the traffic runs towards rising `s`, else -1. A junction has the lanes of its nearest arm. With no lane, or
 * one that runs both ways, the side of the road tells. */
static double way_of_traffic(layout_job *job, double s, double offset) {
    seek(job, s);
    if (job->reader.member) {
        const wbm_member *member = job->reader.member;
        const double within = wbm_on_lap_of(member->road->alignment, member->range, s);
        const bool nearer = member->range.to - within < within - member->range.from;
        const bool end = member->has_arm[nearer] ? nearer : !nearer;
        seek(job, wbm_range_end(member->range, end) + (end ? PAST_THE_MOUTH : -PAST_THE_MOUTH));
    }
    const wbm_side drive_on = job->snapshot->settings.drive_on;
    const wbm_direction runs = direction_at(&job->reader, offset, drive_on);
    if (runs != WBM_DIRECTION_BOTH) return runs == WBM_DIRECTION_FORWARD ? 1 : -1;
    return (drive_on == WBM_SIDE_LEFT ? offset > 0 : offset < 0) ? -1 : 1;
}

static wbm_xz direction_of(double yaw) {
    const wbm_sincos turn = wbm_sincos_of_degrees(yaw);
    return (wbm_xz){turn.cos, -turn.sin};
}

static bool is_closed(const wbm_planned_road *road) { return wbm_aligned_desc(road->aligned)->closed; }

static bool is_past_end(const wbm_planned_road *road, double s) {
    return !is_closed(road) && (s < -END_TOLERANCE || s > wbm_aligned_length(road->aligned) + END_TOLERANCE);
}

/* A strip that follows a road: its origin lies at `s` and `offset`. */
static wbm_rib rib_at(layout_job *job, double s, double offset, double x) {
    const wbm_road_sample sample = sample_road(job, s + x, offset);
    return (wbm_rib){x, sample.position, sample.right};
}

static void add_ribs_up_to(layout_job *job, double s, double offset, wbm_rib last) {
    const wbm_rib first = job->ribs.items[job->ribs.count - 1];
    if (last.x - first.x >= 2 * SHORTEST_SLAB) {
        const wbm_rib middle = rib_at(job, s, offset, (first.x + last.x) / 2);
        const wbm_vec3 centre = wbm_sub(middle.centre, wbm_between(first.centre, last.centre, 0.5));
        const wbm_vec3 right = wbm_sub(middle.right, wbm_between(first.right, last.right, 0.5));
        if (wbm_xz_length(wbm_xz_of(centre)) + job->made->half_width * wbm_xz_length(wbm_xz_of(right)) > CHORD_ERROR) {
            add_ribs_up_to(job, s, offset, middle);
            add_ribs_up_to(job, s, offset, last);
            return;
        }
    }
    WBM_APPEND(&job->arena, &job->ribs, last);
}

/* From one x to another, as far as the road goes. */
static void bend_strip(layout_job *job, double s, double offset, wbm_range range) {
    if (!is_closed(job->reader.road))
        range =
            (wbm_range){wbm_max(range.from, -s), wbm_min(range.to, wbm_aligned_length(job->reader.road->aligned) - s)};
    if (range.to - range.from < END_TOLERANCE) return;
    const wbm_rib first = rib_at(job, s, offset, range.from);
    WBM_APPEND(&job->arena, &job->ribs, first);
    const int slabs = (int)ceil((range.to - range.from) / LONGEST_SLAB);
    for (int i = 1; i <= slabs; i++)
        add_ribs_up_to(job, s, offset, rib_at(job, s, offset, wbm_lerp(range.from, range.to, (double)i / slabs)));
}

/* Gives half the length of the strip that holds a shape, and sets its width. */
static double turn_shape(layout_job *job, wbm_xz facing) {
    const wbm_xz size = job->spec->shape.size;
    job->made->facing = facing;
    job->made->half_width = (fabs(facing.z) * size.x + fabs(facing.x) * size.z) / 2;
    return (fabs(facing.x) * size.x + fabs(facing.z) * size.z) / 2 + END_TOLERANCE;
}

static void lay_flat_strip(layout_job *job, const wbm_road_sample *frame, double half_length) {
    for (int end = -1; end <= 1; end += 2) {
        const double x = end * half_length;
        WBM_APPEND(&job->arena, &job->ribs, (wbm_rib){x, wbm_along(frame->position, frame->forward, x), frame->right});
    }
    job->made->depth += DEPTH_PER_METRE * wbm_max(half_length, job->made->half_width);
}

static void lay_shape_on_road(layout_job *job) {
    const wbm_location at = job->spec->at;
    const wbm_road_sample sample = sample_road(job, at.s, at.offset);
    job->made->position = sample.position;
    if (is_past_end(job->reader.road, at.s)) {
        job->made->fault = WBM_LAYOUT_PAST_END;
        return;
    }
    const double half = turn_shape(job, job->spec->rotation.set ? direction_of(job->spec->rotation.value)
                                                                : (wbm_xz){way_of_traffic(job, at.s, at.offset), 0});
    if (half <= LONGEST_SLAB / 2 + END_TOLERANCE) {
        lay_flat_strip(job, &sample, half);
    } else {
        bend_strip(job, at.s, at.offset, (wbm_range){-half, half});
    }
}

/* The place on a road that a hit belongs to: in a junction, on the nearest of its roads. */
static wbm_nearest place_of(const wbm_snapshot *snapshot, const wbm_hit *hit) {
    if (hit->road.id) return (wbm_nearest){hit->road, hit->s, hit->offset};
    const wbm_planned_node *node = wbm_table_get(&snapshot->network.identities, hit->junction.id);
    WBM_ASSERT(node);
    wbm_nearest best = {.distance = INFINITY}, nearest;
    const wbm_position position = {hit->position.x, hit->position.z, WBM_SOME(hit->position.y)};
    for (size_t i = 0; i < node->member_count; i++) {
        if (wbm_network_nearest(&snapshot->network, node->members[i].road->id, position, &nearest, NULL) == WBM_OK &&
            nearest.distance < best.distance)
            best = nearest;
    }
    return best;
}

static void lay_shape_at_position(layout_job *job) {
    const wbm_position at = job->spec->at.position;
    const wbm_hit hit = probe_roads(job, (wbm_xz){at.x, at.z}, wbm_or(at.y, INFINITY) + STEP_UP);
    const wbm_nearest place = hit.found ? place_of(job->snapshot, &hit) : (wbm_nearest){0};
    const wbm_planned_road *road = job->reader.road = wbm_network_road(&job->snapshot->network, place.road);
    wbm_road_sample frame = {.forward = {1, 0, 0}, .up = WBM_UP, .right = {0, 0, 1}};
    if (road) frame = sample_road(job, place.s, place.offset);
    frame.position = job->made->position = hit.found ? hit.position : (wbm_vec3){at.x, wbm_or(at.y, 0), at.z};
    /* Its middle is on no road, and has no height, so whatever its edges reach is meant. */
    if (!hit.found && !at.y.set) job->made->depth = INFINITY;
    double way = 1;
    if (job->spec->rotation.set) {
        const wbm_xz heading = direction_of(job->spec->rotation.value);
        const double rise = -wbm_xz_dot(heading, wbm_xz_of(frame.up)) / frame.up.y;
        frame.forward = wbm_unit_or(wbm_xz_at(heading, rise), frame.forward);
        frame.right = wbm_cross(frame.forward, frame.up);
    } else if (road) {
        way = way_of_traffic(job, place.s, place.offset);
    }
    lay_flat_strip(job, &frame, turn_shape(job, (wbm_xz){way, 0}));
}

static void lay_area(layout_job *job) {
    const wbm_paint_area *area = &job->spec->area;
    wbm_decor_layout *made = job->made;
    const double offset = wbm_paint_area_middle(area);
    made->length =
        wbm_paint_area_length(area, is_closed(job->reader.road) ? wbm_aligned_length(job->reader.road->aligned) : 0);
    const double s = area->from + made->length / 2;
    const wbm_road_sample middle = sample_road(job, s, offset);
    made->position = middle.position;
    if (wbm_paint_area_check_length(area, made->length, NULL) != WBM_OK) {
        made->fault = WBM_LAYOUT_BAD_RANGE;
        return;
    }
    made->half_width = wbm_max(area->between[1], area->taper[1]) - offset;
    made->facing = direction_of(wbm_or(job->spec->rotation, 0));
    if (!job->spec->rotation.set && area->fill.pattern == WBM_FILL_CHEVRONS)
        made->facing.x = way_of_traffic(job, s, offset);
    made->is_mirrored = job->snapshot->settings.drive_on == WBM_SIDE_LEFT;
    bend_strip(job, area->from, offset, (wbm_range){0, made->length});
    if (!job->ribs.count) made->fault = WBM_LAYOUT_PAST_END;
}

/* Beside its road, a model stands on the terrain, whatever other roads pass over or under that place. */
static wbm_status stand_by_road(layout_job *job, double *yaw, wbm_error *error) {
    const wbm_location at = job->spec->at;
    const wbm_road_sample sample = sample_road(job, at.s, at.offset);
    if (is_past_end(job->reader.road, at.s)) job->made->fault = WBM_LAYOUT_PAST_END;
    *yaw = wbm_yaw_along(sample.forward);
    wbm_hit hit = probe_roads(job, wbm_xz_of(sample.position), sample.position.y + STEP_UP);
    if (!hit.found || hit.position.y < sample.position.y - STOREY) {
        const bool is_beside = at.offset < -sample.left_width || at.offset > sample.right_width;
        hit.found = false;
        if (is_beside) WBM_TRY(wbm_land_probe(job->snapshot, wbm_xz_of(sample.position), &hit, error));
    }
    job->made->position = hit.found ? hit.position : sample.position;
    return WBM_OK;
}

static wbm_status stand_at_position(layout_job *job, wbm_error *error) {
    const wbm_position at = job->spec->at.position;
    wbm_hit hit = {0};
    if (!at.y.set) WBM_TRY(wbm_snapshot_probe(job->snapshot, at, &hit, error));
    job->made->position = (wbm_vec3){at.x, hit.found ? hit.position.y : wbm_or(at.y, 0), at.z};

    return WBM_OK;
}

static wbm_status lay_model(layout_job *job, wbm_error *error) {
    const wbm_model_spec *model = &job->spec->model;
    double yaw = 0;
    WBM_TRY(job->reader.road ? stand_by_road(job, &yaw, error) : stand_at_position(job, error));
    job->made->position.y += model->above;
    job->transform = wbm_model_transform(model, job->made->position, yaw);

    return WBM_OK;
}

static wbm_status run_job(void *user, wbm_error *error) {
    layout_job *job = user;
    if (job->spec->kind == WBM_DECOR_MODEL) return lay_model(job, error);
    (job->spec->kind == WBM_DECOR_AREA ? lay_area : job->reader.road ? lay_shape_on_road : lay_shape_at_position)(job);
    for (size_t i = 0; i + 1 < job->ribs.count; i++)
        job->made->located.area =
            wbm_area_union(job->made->located.area, wbm_slab_area(&job->ribs.items[i], job->made->half_width));
    if (job->ribs.count) job->made->area = wbm_pattern_area(job->made);
    return WBM_OK;
}

static void destroy_layout(void *object) {
    wbm_decor_layout *layout = object;
    const wbm_allocator *allocator = layout->spec->context->allocator;
    wbm_drop(layout->piece);
    wbm_drop(layout->spec);
    wbm_free(allocator, layout);
}

static wbm_status show_model(const layout_job *job, wbm_bound_piece **piece, wbm_error *error) {
    const wbm_model_spec *model = &job->spec->model;
    const wbm_light light = wbm_light_place(&model->light, &job->transform);
    const wbm_piece desc = {.serial = job->reader.road ? job->reader.road->aligned->identity : 0,
                            .name = job->spec->name,
                            .road = job->spec->at.road,
                            .instances = &(wbm_instance){model->model, job->transform},
                            .instance_count = model->model.id != 0,
                            .lights = &light,
                            .light_count = model->has_light};
    return wbm_piece_create(job->spec->context, &desc, piece, error);
}

static wbm_status pack_layout(const layout_job *job, const wbm_decor_layout **layout, wbm_error *error) {
    const size_t rib_bytes = job->ribs.count * sizeof(wbm_rib);
    wbm_decor_layout *made = wbm_alloc(job->arena.allocator, 1, sizeof *made + rib_bytes);
    if (!made) return wbm_fail_memory(error);
    memcpy(made, job->made, sizeof *made);
    memcpy(made->ribs, job->ribs.items, rib_bytes);
    made->rib_count = job->ribs.count;
    wbm_counted_init(&made->located.counted, destroy_layout);
    wbm_hold(made->spec);
    const wbm_status status = made->spec->kind == WBM_DECOR_MODEL ? show_model(job, &made->piece, error) : WBM_OK;
    if (status == WBM_OK) {
        *layout = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

wbm_status wbm_decor_lay_out(const wbm_snapshot *snapshot, const wbm_decor_spec *spec, const wbm_decor_layout **layout,
                             wbm_error *error) {
    wbm_decor_layout made = {.located.area = wbm_area_of(WBM_NO_BOUNDS), .spec = spec, .depth = STOREY};
    wbm_rib few[8]; /* Most paint has two, and then the arena stays empty. */
    layout_job job = {.snapshot = snapshot,
                      .spec = spec,
                      .reader = {&snapshot->network, wbm_network_road(&snapshot->network, spec->at.road)},
                      .arena.allocator = spec->context->allocator,
                      .made = &made,
                      .ribs = {few, 0, WBM_COUNT_OF(few)}};
    WBM_ASSERT(!job.reader.road == !spec->at.road.id);
    wbm_status status = wbm_arena_run(&job.arena, run_job, &job, error);
    if (status == WBM_OK) status = pack_layout(&job, layout, error);
    wbm_reader_close(&job.reader);
    wbm_arena_free(&job.arena);
    return status;
}
