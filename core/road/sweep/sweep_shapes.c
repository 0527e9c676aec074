/* Extrudes shapes along the runs in which they are present. Towards a free end a barrier ramps down, over stations of
 * its own, and a solid is capped wherever nothing carries it on. */
#include "base/error.h"
#include "road/sweep/sweep_state.h"

enum { STEPS_IN_A_RAMP = 6 };

typedef WBM_ARRAY(wbm_station) stations;

typedef struct shaper {
    const wbm_sweep_state *work;
    size_t index;
    const wbm_fitting *fitting;
    double ramp; /* The shorter of the two that the run in hand has room for. */
} shaper;

/* On the chord between two of the sweep's stations, as the ground under it is. */
static wbm_station station_between(const wbm_station *before, double s) {
    const double t = wbm_station_share(before, s);
    const wbm_road_frame *a = &before[0].frame, *b = &before[1].frame;
    const wbm_road_frame frame = {
        wbm_between(a->centre, b->centre, t),
        wbm_unit_or(wbm_between(a->forward, b->forward, t), a->forward),
        wbm_between(a->up, b->up, t),
        wbm_between(a->right, b->right, t),
        {wbm_lerp(a->squeeze[0], b->squeeze[0], t), wbm_lerp(a->squeeze[1], b->squeeze[1], t)}};
    return (wbm_station){s,
                         frame,
                         {wbm_lerp(before->blend.weight, before[1].blend.weight, t),
                          wbm_lerp(before->blend.rate, before[1].blend.rate, t)},
                         before->twist};
}

/* Adds those after the list's last, up to and with `next`, which lies no further than the station after `before`. */
static void add_stations(const shaper *job, const wbm_station *before, wbm_station next, stations *list) {
    const double from = list->items[list->count - 1].s, ramp = job->fitting->ending.ramp;
    const size_t steps = ramp > 0 ? (size_t)wbm_min(ceil((next.s - from) / (job->ramp / STEPS_IN_A_RAMP)),
                                                    floor((next.s - from) / WBM_SHORTEST_STEP))
                                  : 0;
    const double step = steps ? (next.s - from) / (double)steps : 0;
    for (size_t i = 1; i < steps; i++) {
        const double s = from + (double)i * step;
        const bool is_ramp = wbm_presence_sunk(job->fitting->presence, s - step, ramp) +
                                 wbm_presence_sunk(job->fitting->presence, s + step, ramp) >
                             0;
        if (is_ramp) WBM_APPEND(job->work->builder->arena, list, station_between(before, s));
    }
    WBM_APPEND(job->work->builder->arena, list, next);
}

/* An end that lies very near to one of the sweep's stations is that station. */
static wbm_station station_at(const wbm_sweep *sweep, double s) {
    const wbm_station *before =
        &sweep->stations[wbm_last_at_or_below(sweep->stations, sweep->count - 1, sizeof *before, s)];
    if (s - before->s < WBM_SHORTEST_STEP / 2) return before[0];
    return before[1].s - s < WBM_SHORTEST_STEP / 2 ? before[1] : station_between(before, s);
}

static stations stations_over(const shaper *job, wbm_range range) {
    const wbm_sweep *sweep = job->work->sweep;
    const wbm_station last = station_at(sweep, range.to);
    stations list = {0};
    WBM_APPEND(job->work->builder->arena, &list, station_at(sweep, range.from));
    for (const wbm_station *before = sweep->stations; before->s < last.s; before++) {
        if (before[1].s > list.items->s && last.s > list.items->s)
            add_stations(job, before, before[1].s < last.s ? before[1] : last, &list);
    }
    return list;
}

static bool is_capped(const wbm_sweep *sweep, size_t shape, size_t k, int end) {
    const wbm_shape *there = &sweep->morph->ends[end].shapes.items[shape];
    const wbm_sweep_end *beyond = &sweep->ends[end];
    const bool is_alone = there->absent || sweep->morph->ends[!end].shapes.items[shape].absent;
    if (k != (end ? sweep->count - 1 : 0) || beyond->is_free || (beyond->goes_on && !beyond->goes_on[shape]))
        return true;
    const double past_halfway = (sweep->stations[k].blend.weight - 0.5) * (end ? 1 : -1);
    return wbm_strips_hold(beyond->capped, there->strip) || (is_alone && past_halfway == 0) ||
           (there->absent && past_halfway > 0);
}

static void add_shape(const wbm_sweep_state *work, size_t index) {
    const wbm_cross_section *ends = work->sweep->morph->ends;
    const wbm_shape *shape = &ends[0].shapes.items[index];
    const wbm_lattice lattice = wbm_sweep_lattice(work, shape);
    const wbm_line *line = &shape->line;
    const bool rises = line->closed ? ends[0].strips.items[shape->strip].side >= 0
                                    : line->points[line->count - 1].h >= line->points[0].h;
    size_t reached[2] = {SIZE_MAX, 0};
    for (size_t k = 0; k < work->half_count; k++) {
        const wbm_half half = work->halves[k];
        if (ends[half.end].shapes.items[index].absent) continue;
        wbm_sweep_extrude_shape(work, &lattice, half, rises ? 1 : -1);
        reached[0] = reached[1] ? reached[0] : half.first;
        reached[1] = half.last;
    }
    for (int end = 0; line->closed && reached[1] && end < 2; end++) {
        if (is_capped(work->sweep, index, reached[end], end)) wbm_sweep_cap(work, &lattice, reached[end], end);
    }
}

static void add_run(shaper *job, const wbm_run *run) {
    const wbm_range range = run->range;
    job->ramp = job->fitting->ending.ramp;
    for (int end = 0; end < 2; end++) job->ramp = wbm_min(job->ramp, wbm_nonzero_or(run->room[end], INFINITY));
    const wbm_sweep *whole = job->work->sweep;
    const stations list = stations_over(job, range);
    if (list.count < 2) return;
    wbm_sweep sweep = *whole;
    sweep.stations = list.items;
    sweep.count = list.count;
    sweep.ends[0].is_free |= range.from > whole->stations->s - WBM_SHORTEST_STEP / 2;
    sweep.ends[1].is_free |= range.to < whole->stations[whole->count - 1].s + WBM_SHORTEST_STEP / 2;
    wbm_sweep_state part = {job->work->builder, &sweep, job->work->strips};
    wbm_sweep_list_halves(&part);
    add_shape(&part, job->index);
}

void wbm_sweep_shapes(const wbm_sweep_state *work) {
    const wbm_sweep *sweep = work->sweep;
    const wbm_cross_section *cross_section = &sweep->morph->ends[0];
    const wbm_range range = {sweep->stations->s, sweep->stations[sweep->count - 1].s};
    for (size_t i = 0; i < cross_section->shapes.count; i++) {
        shaper job = {work, i, &cross_section->shapes.items[i].fitting};
        if (!wbm_strips_hold(work->strips, cross_section->shapes.items[i].strip)) continue;
        if (!job.fitting->presence) {
            add_shape(work, i);
            continue;
        }
        const wbm_runs runs = wbm_presence_runs(work->builder->arena, job.fitting->presence, range);
        for (size_t k = 0; k < runs.count; k++) add_run(&job, &runs.items[k]);
    }
}
