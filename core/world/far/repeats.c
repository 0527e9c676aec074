/* Places the copies of a far line's repeats that are still seen: those that are large, and those that give light. The
 * real sweep places them, one repeat at a time, so each stands where it will when the camera comes near. Of lamps that
 * would be only a few pixels apart, one in so many shines for all. */
#include "world/far/builder.h"

/* In pixels: the least between two lamps of one row. */
#define LAMP_SPACING 8.0
/* Metres from another road's carriageway within which a junction has no copies. */
#define CORNER 4.0

static wbm_station locate(const void *user, double s) {
    const wbm_far_line *line = user;
    const wbm_far_station *step = wbm_far_step_at(line, s);
    const double t = (s - step->s) / (step[1].s - step->s), tilt = wbm_lerp(step->tilt, step[1].tilt, t);
    const wbm_xz right = wbm_xz_unit(wbm_xz_along(step->right, wbm_xz_sub(step[1].right, step->right), t));
    const double grade = (step[1].centre.y - step->centre.y) / (step[1].s - step->s);
    wbm_road_frame frame =
        wbm_frame_make(wbm_between(step->centre, step[1].centre, t), (wbm_xz){right.z, -right.x}, grade, 0);
    frame.right = wbm_unit_or(wbm_xz_at(right, tilt), frame.right);
    return (wbm_station){s, frame, wbm_zone_blend(wbm_zone_at(&line->road->alignment->zones, s), s)};
}

/* One repeat of one zone. */
typedef struct row {
    wbm_far_builder *builder;
    wbm_sweep sweep;
    wbm_builder placed;
    const wbm_repeat *repeat;
    wbm_far_band band;
    double stride; /* One copy in so many is placed. */
} row;

static bool is_left_out(const row *work, double s) {
    const wbm_far_ranges *gaps = &work->builder->gaps[work->band];
    const size_t gap = wbm_far_gap_after(gaps, s - CORNER);
    return (gap < gaps->count && gaps->items[gap].from < s + CORNER) ||
           wbm_far_step_at(&work->builder->line, s)->support == WBM_IN_TUNNEL;
}

static void place_copies(row *work, wbm_range range) {
    if (range.from >= range.to) return;
    const wbm_zone *zone = wbm_zone_at(&work->builder->line.road->alignment->zones, wbm_range_middle(range));
    /* They only say which copies are wanted, and which half of the morph has them. */
    const wbm_blend blend = wbm_zone_blend(zone, wbm_range_middle(range));
    const wbm_station ends[2] = {{range.from, .blend = blend}, {range.to, .blend = blend}};
    work->sweep.stations = ends;
    work->placed.placements.count = 0;
    wbm_sweep_run_repeats(&work->placed, &work->sweep);
    work->sweep.stations = NULL;
    const wbm_repeat *repeat = work->repeat;
    for (size_t i = 0; i < work->placed.placements.count; i++) {
        const wbm_placement *copy = &work->placed.placements.items[i];
        if (is_left_out(work, copy->s)) continue;
        const wbm_light light = repeat->has_light ? wbm_light_place(&repeat->light, &copy->transform) : (wbm_light){0};
        const wbm_model model = repeat->model_count ? repeat->models[copy->model] : (wbm_model){0};
        wbm_far_add_copy(work->builder, (wbm_instance){model, copy->transform}, repeat->has_light ? &light : NULL,
                         work->stride);
    }
}

/* 0 if nothing of it is seen. */
static double stride_of(wbm_far_builder *builder, const wbm_repeat *repeat) {
    const double scale = wbm_length(repeat->pose.y) * (1 + repeat->jitter.scale);
    bool shines = repeat->has_light;
    for (size_t i = 0; i < repeat->model_count; i++) {
        if (wbm_far_sees_model(builder, repeat->models[i], scale)) return 1;
        shines |= wbm_model_get(builder->line.snapshot->context->registry, repeat->models[i])->light_count > 0;
    }
    double stride = shines;
    while (shines && stride * repeat->every < LAMP_SPACING * builder->pixel) stride *= 2;
    return stride;
}

static void place_row(row *work, wbm_range range) {
    if (work->stride == 1) {
        place_copies(work, range);
        return;
    }
    const double every = work->repeat->every, pitch = work->stride * every;
    const double start = work->repeat->start - work->sweep.phasing.phase - every / 2;
    for (int64_t number = (int64_t)floor((range.from - start) / pitch);; number++) {
        const double s = start + (double)number * pitch;
        if (s >= range.to) return;
        place_copies(work, wbm_range_intersection(range, (wbm_range){s, s + every}));
    }
}

/* Over a range that lies in one half of a zone. */
static void add_rows(wbm_far_builder *builder, wbm_range range) {
    if (range.from >= range.to) return;
    const wbm_far_line *line = &builder->line;
    const wbm_alignment *alignment = line->road->alignment;
    const wbm_far_across across = wbm_far_across_at(builder, line->road, wbm_range_middle(range));
    const wbm_morph *whole = across.zone->morph;
    const wbm_cross_section *own =
        &whole->ends[whole->has_halves && wbm_zone_blend(across.zone, wbm_range_middle(range)).weight >= 0.5];
    const double left = wbm_cross_section_left(own), width = wbm_cross_section_right(own) - left;
    for (size_t i = 0; i < own->repeats.count; i++) {
        const wbm_placed_repeat *placed = &own->repeats.items[i];
        const double stride = placed->absent ? 0 : stride_of(builder, placed->repeat);
        if (stride == 0) continue;
        wbm_morph alone = *whole;
        for (int end = 0; end < 2; end++) {
            alone.ends[end].repeats.items += i;
            alone.ends[end].repeats.count = 1;
        }
        row work = {builder,
                    {.morph = &alone,
                     .count = 2,
                     .phasing = wbm_alignment_phasing(alignment, line->snapshot->settings.seed,
                                                      line->snapshot->settings.drive_on == WBM_SIDE_LEFT),
                     .locate = locate,
                     .user = line,
                     .whole = {across.zone->from, across.zone->to}},
                    wbm_builder_make(builder->arena, across.zone->palette, (wbm_vec3){0}),
                    placed->repeat,
                    wbm_far_band_at(across.section, width > 0 ? (placed->at.u - left) / width : 0),
                    stride};
        work.placed.placements.items = builder->placements.items;
        work.placed.placements.capacity = builder->placements.capacity;
        place_row(&work, range);
        builder->placements.items = work.placed.placements.items;
        builder->placements.capacity = work.placed.placements.capacity;
    }
}

void wbm_far_add_repeats(wbm_far_builder *builder) {
    const wbm_far_line *line = &builder->line;
    const wbm_zones *zones = &line->road->alignment->zones;
    const wbm_range own = {line->stations.items[line->first].s, line->stations.items[line->last].s};
    for (const wbm_zone *zone = wbm_zone_at(zones, own.from); zone < zones->items + zones->count && zone->from < own.to;
         zone++) {
        const wbm_range range = wbm_range_intersection(own, (wbm_range){zone->from, zone->to});
        const double middle = zone->morph->has_halves ? (zone->start + zone->end) / 2 : INFINITY;
        add_rows(builder, (wbm_range){range.from, wbm_min(middle, range.to)});
        add_rows(builder, (wbm_range){wbm_max(middle, range.from), range.to});
    }
}
