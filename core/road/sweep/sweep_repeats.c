/* Places the copies of repeats. What is random about a copy is a hash of its number, so no patch needs another. */
#include "base/hash.h"
#include "road/sweep/sweep_state.h"

/* Metres: a copy that jitter would push past the end stands this far before it. */
#define BEFORE_THE_END 0x1p-10
/* The share of a closing strip's width that a tree or a parked car needs. */
#define SHY_WIDTH 0.8
/* The share of its height below which a post is left out. */
#define LOWEST_POST 0.2
/* Metres: no other mast stands this near to the one at the end of a wire. */
#define BESIDE_AN_END_MAST 5.0

typedef struct repeat_placer {
    const wbm_sweep_state *work;
    const wbm_placed_repeat *ends[2], *own;
    wbm_range here;  /* This sweep places the copies that come to stand in here. */
    wbm_range whole; /* Over which the repeat keeps one phasing. */
    double start, every;
    bool has_first; /* No copy comes before number 0. */
    uint64_t seed;
    wbm_runs wires; /* That it carries. */
} repeat_placer;

typedef enum draw { DRAW_CHANCE, DRAW_MODEL, DRAW_S, DRAW_U, DRAW_YAW, DRAW_SCALE } draw;

static double unit_draw(const repeat_placer *job, int64_t number, draw what) {
    return wbm_hash_to_unit(wbm_hash_u64(wbm_hash_u64(job->seed, (uint64_t)number), what));
}

static double stray(const repeat_placer *job, int64_t number, draw what, double range) {
    return range > 0 ? range * (2 * unit_draw(job, number, what) - 1) : 0;
}

static double s_of(const repeat_placer *job, double number) {
    return job->start + number * job->every - job->work->sweep->phasing.phase;
}

typedef struct stand {
    wbm_vec3 position, forward, up;
    double height; /* The share of it that the copy keeps. */
} stand;

/* Lowers a copy that has no partner with the shape that carries it, and gives the share of its height that it keeps. */
static double take_leave(const repeat_placer *job, wbm_blend blend, wbm_uh *at) {
    const int far = job->ends[1]->absent;
    const wbm_placed_repeat *absent = job->ends[far];
    if (!absent->carrier) return absent->is_shy && fabs(blend.weight - far) < SHY_WIDTH ? 0 : 1;
    const wbm_sinking *sinking = &job->work->sweep->morph->ends[far].shapes.items[absent->carrier - 1].sinking;
    const double share = wbm_sinking_share(sinking, blend), h = job->own->at.h;
    at->h -= wbm_clamp(wbm_sinking_loss(sinking, share, h), 0, wbm_max(h - sinking->foot, 0));
    return absent->is_post ? 1 - share : 1;
}

/* The same towards a gap. */
static double go_down(const repeat_placer *job, const wbm_station *station, wbm_uh *at) {
    wbm_sinking ending = job->own->fitting.ending;
    const double sunk = wbm_presence_sunk(job->own->fitting.presence, station->s, ending.ramp);
    if (sunk == 0) return 1;
    ending.foot = wbm_lerp(job->ends[0]->fitting.ending.foot, job->ends[1]->fitting.ending.foot, station->blend.weight);
    const bool is_on_top = !job->own->is_post;
    at->h -= wbm_clamp(wbm_sinking_loss(&ending, sunk, at->h), 0, wbm_max(at->h - ending.foot, 0));
    return is_on_top ? 1 : 1 - sunk;
}

static stand stand_at_station(const repeat_placer *job, const wbm_station *station, double aside) {
    const wbm_morph *morph = job->work->sweep->morph;
    wbm_uh at = wbm_uh_between(job->ends[0]->at, job->ends[1]->at, station->blend.weight);
    at.u += aside;
    const bool is_grounded = job->ends[0]->repeat->on_ground && job->ends[1]->repeat->on_ground;
    const bool is_between = station->blend.weight > 0 && station->blend.weight < 1;
    if (is_grounded && (aside != 0 || is_between)) at.h = wbm_morph_height(morph, station->blend.weight, at.u);
    double height = take_leave(job, station->blend, &at);
    height *= go_down(job, station, &at);
    return (stand){wbm_frame_place(&station->frame, at), station->frame.forward, wbm_frame_normal(&station->frame),
                   height};
}

static stand stand_at(const repeat_placer *job, double s, double aside) {
    const wbm_sweep *sweep = job->work->sweep;
    if (sweep->locate) {
        const wbm_station station = sweep->locate(sweep->user, s);
        return stand_at_station(job, &station, aside);
    }
    const wbm_station *before =
        &sweep->stations[wbm_last_at_or_below(sweep->stations, sweep->count - 1, sizeof *before, s)];
    const double t = wbm_station_share(before, s);
    const stand a = stand_at_station(job, before, aside), b = stand_at_station(job, before + 1, aside);
    return (stand){wbm_between(a.position, b.position, t), wbm_between(a.forward, b.forward, t),
                   wbm_between(a.up, b.up, t), wbm_lerp(a.height, b.height, t)};
}

static wbm_transform axes_of(const wbm_placed_repeat *placed, stand where) {
    if (placed->repeat->upright) where = (stand){where.position, {where.forward.x, 0, where.forward.z}, WBM_UP};
    const wbm_vec3 forward = wbm_unit_or(where.forward, (wbm_vec3){1, 0, 0});
    const wbm_vec3 right = wbm_unit_or(wbm_cross(forward, where.up), (wbm_vec3){0, 0, 1});
    const double way = !placed->repeat->reflects ? placed->facing : placed->backward ? -1 : 1;
    return (wbm_transform){wbm_scale(forward, way), wbm_cross(right, forward), wbm_scale(right, placed->facing),
                           where.position};
}

/* Where panel `number` starts and the one before it ends. Those of another zone know nothing of its jitter. */
static wbm_vec3 post_at(const repeat_placer *job, int64_t number, double s) {
    const bool is_inside = s > job->whole.from && s < job->whole.to;
    return stand_at(job, s, is_inside ? stray(job, number, DRAW_U, job->own->repeat->jitter.u) : 0).position;
}

/* `reach` is a panel's; for any other copy it is empty. */
static void add_copy(const repeat_placer *job, int64_t number, double s, wbm_range reach) {
    const wbm_repeat *repeat = job->own->repeat;
    if (repeat->chance < 1 && unit_draw(job, number, DRAW_CHANCE) >= repeat->chance) return;
    wbm_placement copy = {.slot = wbm_builder_slot(job->work->builder, job->own->slot),
                          .repeat = (uint16_t)(repeat - job->own->slot->section->data->repeats),
                          .model = (uint16_t)(unit_draw(job, number, DRAW_MODEL) * (double)repeat->model_count),
                          .s = s};
    const double size = 1 + stray(job, number, DRAW_SCALE, repeat->jitter.scale);
    stand where = stand_at(job, s, stray(job, number, DRAW_U, repeat->jitter.u));
    if (where.height < LOWEST_POST) return;
    wbm_vec3 scale = {size, size * where.height, size};
    if (repeat->span) {
        copy.from = post_at(job, number, reach.from);
        copy.to = post_at(job, number + 1, reach.to);
        const wbm_vec3 chord = wbm_sub(copy.to, copy.from);
        where = (stand){wbm_between(copy.from, copy.to, 0.5), chord, where.up};
        scale.x = wbm_max(repeat->upright ? wbm_xz_length(wbm_xz_of(chord)) : wbm_length(chord), WBM_FINEST_DETAIL);
    }
    wbm_transform axes = axes_of(job->own, where);
    if (repeat->jitter.yaw > 0) {
        const wbm_vec3 yaw = {0, stray(job, number, DRAW_YAW, repeat->jitter.yaw), 0};
        const wbm_transform turn = wbm_transform_make((wbm_vec3){0}, yaw, (wbm_vec3){1, 1, 1});
        axes = wbm_transform_compose(&axes, &turn);
    }
    axes = wbm_transform_compose(&axes, &repeat->pose);
    copy.transform = (wbm_transform){wbm_scale(axes.x, scale.x), wbm_scale(axes.y, scale.y), wbm_scale(axes.z, scale.z),
                                     axes.position};
    WBM_APPEND(job->work->builder->arena, &job->work->builder->placements, copy);
}

/* The number of the first copy at or after `s`. */
static int64_t first_from(const repeat_placer *job, double s) {
    int64_t number = (int64_t)floor((s - s_of(job, 0)) / job->every) - 1;
    while (s_of(job, (double)number) < s) number++;
    return job->has_first && number < 0 ? 0 : number;
}

/* Whether all of a copy's length lies where the repeat is built. */
static bool has_room(const repeat_placer *job, double s) {
    const wbm_presence *presence = job->own->fitting.presence;
    const double half = wbm_min(wbm_min(job->own->repeat->length, job->every) / 2, WBM_LONGEST_RAMP);
    for (size_t i = 0; i < 2 * job->wires.count; i++) {
        if (fabs(wbm_range_end(job->wires.items[i / 2].range, i % 2) - s) < BESIDE_AN_END_MAST) return false;
    }
    return wbm_is_present(presence, s - half) && wbm_is_present(presence, s) && wbm_is_present(presence, s + half);
}

static void place_end_masts(const repeat_placer *job) {
    for (size_t i = 0; i < 2 * job->wires.count; i++) {
        const double s = wbm_range_end(job->wires.items[i / 2].range, i % 2);
        if (wbm_range_holds(job->here, s)) add_copy(job, first_from(job, s), s, (wbm_range){0});
    }
}

static void place_models(const repeat_placer *job) {
    const double range = job->own->repeat->jitter.s, end = wbm_min(job->here.to + range, job->whole.to);
    for (int64_t number = first_from(job, wbm_max(job->here.from - range, job->whole.from));; number++) {
        double s = s_of(job, (double)number);
        if (s >= end) return;
        if (range > 0)
            s = wbm_clamp(s + stray(job, number, DRAW_S, range), job->whole.from, job->whole.to - BEFORE_THE_END);
        if (wbm_range_holds(job->here, s) && has_room(job, s)) add_copy(job, number, s, (wbm_range){0});
    }
}

/* Panels meet halfway between their copies, and the outermost reach to the ends, where the next zone's take over. */
static void place_panels(const repeat_placer *job) {
    const int64_t first = first_from(job, job->whole.from), end = first_from(job, job->whole.to);
    const double middle = (job->whole.from + job->whole.to) / 2;
    const bool has_begun = !job->has_first || first > 0;
    if (first == end && has_begun && wbm_range_holds(job->here, middle)) add_copy(job, first, middle, job->whole);
    for (int64_t number = first_from(job, job->here.from); s_of(job, (double)number) < job->here.to; number++) {
        wbm_range reach = {s_of(job, (double)number - 0.5), s_of(job, (double)number + 0.5)};
        if (number == first && (has_begun || reach.from < job->whole.from)) reach.from = job->whole.from;
        if (number + 1 == end) reach.to = job->whole.to;
        add_copy(job, number, s_of(job, (double)number), reach);
    }
}

static void place_panel_runs(const repeat_placer *job) {
    const wbm_runs runs = wbm_presence_runs(job->work->builder->arena, job->own->fitting.presence, job->here);
    for (size_t i = 0; i < runs.count; i++) {
        repeat_placer part = *job;
        part.here = wbm_range_intersection(job->here, runs.items[i].range);
        part.whole = wbm_range_intersection(job->whole, runs.items[i].range);
        if (wbm_range_length(part.whole) >= WBM_SHORTEST_STEP / 2 || !job->own->fitting.presence) place_panels(&part);
    }
}

static bool keep_time(const wbm_placed_repeat *a, const wbm_placed_repeat *b) {
    const wbm_repeat *first = a->repeat, *second = b->repeat;
    return !a->absent && !b->absent && first->every == second->every && first->start == second->start &&
           first->span == second->span && first->jitter.s == second->jitter.s && first->jitter.u == second->jitter.u &&
           (a->seed == b->seed || first->jitter.s + first->jitter.u == 0);
}

static wbm_range whole_of(const repeat_placer *job) {
    const wbm_sweep *sweep = job->work->sweep;
    if (sweep->morph->has_halves && !keep_time(job->ends[0], job->ends[1])) return job->here;
    return sweep->locate ? sweep->whole : (wbm_range){sweep->stations->s, sweep->stations[sweep->count - 1].s};
}

void wbm_sweep_repeats(const wbm_sweep_state *work, wbm_half half) {
    const wbm_sweep *sweep = work->sweep;
    const wbm_cross_section *ends = sweep->morph->ends;
    for (size_t i = 0; i < ends->repeats.count; i++) {
        const wbm_placed_repeat *own = &ends[half.end].repeats.items[i];
        if (own->absent || !wbm_strips_hold(work->strips, own->strip)) continue;
        const wbm_repeat *repeat = own->repeat;
        const double every = wbm_phasing_spacing(&sweep->phasing, repeat->every);
        repeat_placer job = {.work = work,
                             .ends = {&ends[0].repeats.items[i], &ends[1].repeats.items[i]},
                             .own = own,
                             .here = {sweep->stations[half.first].s, sweep->stations[half.last].s},
                             .start = repeat->start * (every / repeat->every),
                             .every = every,
                             .has_first = sweep->phasing.lap == 0,
                             .seed = wbm_hash_u64(sweep->phasing.seed, own->seed)};
        job.whole = whole_of(&job);
        if (own->anchored)
            job.wires =
                wbm_presence_runs(work->builder->arena, own->anchored, wbm_range_grown(job.here, BESIDE_AN_END_MAST));
        place_end_masts(&job);
        (repeat->span ? place_panel_runs : place_models)(&job);
    }
}

/* Its +X points away from the shape, and its +Z away from the centreline. */
static void place_terminal(const wbm_sweep_state *work, size_t index, double s, int end) {
    wbm_placed_repeat ends[2];
    for (int k = 0; k < 2; k++) {
        const wbm_shape *shape = &work->sweep->morph->ends[k].shapes.items[index];

        ends[k] = (wbm_placed_repeat){.slot = shape->line.edges->slot,
                                      .repeat = shape->terminal,
                                      .at = {wbm_line_middle(&shape->line), shape->fitting.ending.foot},
                                      .facing = shape->facing,
                                      .backward = !end};
    }
    add_copy(&(repeat_placer){work, {&ends[0], &ends[1]}, &ends[0]}, 0, s, (wbm_range){0});
}

void wbm_sweep_terminals(const wbm_sweep_state *work) {
    const wbm_sweep *sweep = work->sweep;
    const wbm_range here = {sweep->stations->s, sweep->stations[sweep->count - 1].s};
    for (size_t i = 0; i < sweep->morph->ends->shapes.count; i++) {
        const wbm_shape *shape = &sweep->morph->ends->shapes.items[i];
        if (!shape->terminal || !wbm_strips_hold(work->strips, shape->strip)) continue;
        const bool is_alone = shape->absent != sweep->morph->ends[1].shapes.items[i].absent;
        if (is_alone && work->half_count == 2)
            place_terminal(work, i, sweep->stations[work->halves->last].s, !shape->absent);
        if (sweep->morph->has_halves || shape->absent) continue;
        const wbm_runs runs =
            wbm_presence_runs(work->builder->arena, shape->fitting.presence, wbm_range_grown(here, WBM_SHORTEST_STEP));
        for (size_t k = 0; k < 2 * runs.count; k++) {
            const int end = (int)(k % 2);
            const wbm_range run = runs.items[k / 2].range;
            const double own = wbm_range_end(run, end), limit = wbm_range_end(here, end);
            const bool ends_with_road =
                sweep->ends[end].is_free && (end ? own >= limit && run.from < limit : own < limit && run.to > limit);
            if (ends_with_road || wbm_range_holds(here, own))
                place_terminal(work, i, ends_with_road ? limit : own, end);
        }
    }
}
