/* Lays paint on the ground's own vertices, a little above them. The ground's quads are creased as valleys and the
 * paint's as ridges, so where the road twists the two part, and never cross. */
#include "road/sweep/sweep_state.h"

#define SHORTEST_DASH 0.004
/* Metres along the road in which paint passes from one edge of the ground to the next. */
#define CROSSING 0.004

/* A point of the paint at one station. */
typedef struct spot {
    wbm_vec3 position;
    wbm_uh point;
} spot;

/* The two sides of a band of paint at one station. */
typedef struct band_row {
    wbm_vec3 positions[2];
    wbm_vertex look; /* Its normal and its tangent. */
    float across[2], offsets[2];
} band_row;

typedef struct stripe_painter {
    const wbm_sweep_state *work;
    wbm_half half;
    const wbm_stripe *own;  /* NULL for paint that is no stripe. */
    const wbm_range *sides; /* At each station. */
    double lift;
    wbm_uv_phase uv_mapping;
    const wbm_station *stations; /* The sweep's, and in a morph some more. `half` counts these. */
    wbm_lattice ground;
    band_row *rows; /* Of one band, at each station. */
} stripe_painter;

/* The paint at one station. */
typedef struct cover {
    wbm_range sides;   /* As far as there is ground under it. */
    size_t first, end; /* The ground points that it covers. Where it overhangs, it covers a wall at the edge too. */
} cover;

static cover cover_at(const stripe_painter *job, size_t station) {
    const wbm_range asked = job->sides[station];
    const wbm_uh *points = wbm_lattice_points(&job->ground, station);
    const size_t left = job->work->left, right = job->work->right;
    cover found = {
        {wbm_clamp(asked.from, points[left].u, points[right].u), wbm_clamp(asked.to, points[left].u, points[right].u)}};
    found.first = found.end =
        left + 1 + wbm_last_at_or_below(points + left, right - left, sizeof *points, found.sides.from);
    while (found.end < right && points[found.end].u < found.sides.to) found.end++;
    if (asked.from < points[left].u && asked.to > points[left].u) found.first = left;
    if (asked.to > points[right].u && asked.from < points[right].u) found.end = right + 1;
    return found;
}

static wbm_uh normal_between(wbm_uh from, wbm_uh to) {
    return wbm_uh_unit_or((wbm_uh){from.h - to.h, to.u - from.u}, (wbm_uh){0, 1});
}

/* The way to lift a ground point so that it clears the edges on both sides by 1. */
static wbm_uh mitre_at(const stripe_painter *job, const wbm_uh *points, size_t i) {
    size_t before = i, after = i;
    while (before > job->work->left && wbm_uh_equal(points[before], points[i])) before--;
    while (after < job->work->right && wbm_uh_equal(points[after], points[i])) after++;
    const wbm_uh a = normal_between(points[before], points[i]), b = normal_between(points[i], points[after]);
    const double spread = wbm_max(1 + a.u * b.u + a.h * b.h, 0.5);
    return (wbm_uh){(a.u + b.u) / spread, (a.h + b.h) / spread};
}

/* The paint over ground point `i`, or if that lies beside the paint, its nearer side. */
static spot spot_at(const stripe_painter *job, size_t station, size_t i, const cover *paint) {
    const wbm_uh *points = wbm_lattice_points(&job->ground, station);
    const wbm_vec3 *ring = wbm_lattice_ring(&job->ground, station);
    const wbm_road_frame *frame = &job->stations[station].frame;
    spot result = {ring[i], points[i]};
    wbm_uh lift;
    if (i >= paint->first && i < paint->end) {
        lift = mitre_at(job, points, i);
    } else {
        const size_t after = i < paint->first ? paint->first : paint->end;
        const double offset = i < paint->first ? paint->sides.from : paint->sides.to,
                     width = points[after].u - points[after - 1].u;
        const double t = width > 0 ? wbm_clamp((offset - points[after - 1].u) / width, 0, 1) : 0;
        result =
            (spot){wbm_between(ring[after - 1], ring[after], t), wbm_uh_between(points[after - 1], points[after], t)};
        lift = normal_between(points[after - 1], points[after]);
    }
    result.position =
        wbm_along(wbm_along(result.position, frame->right, lift.u * job->lift), frame->up, lift.h * job->lift);
    return result;
}

/* Works out the band of paint that lies between ground point `i` and the next. */
static void lay_rows(const stripe_painter *job, size_t i) {
    for (size_t k = job->half.first; k <= job->half.last; k++) {
        const wbm_station *station = &job->stations[k];
        const cover paint = cover_at(job, k);
        const spot sides[2] = {spot_at(job, k, i, &paint), spot_at(job, k, i + 1, &paint)};
        const wbm_uh slope = wbm_uh_unit_or(wbm_uh_sub(sides[1].point, sides[0].point), (wbm_uh){1, 0});
        const wbm_vec3 across = wbm_along(wbm_scale(station->frame.right, slope.u), station->frame.up, slope.h);
        const wbm_vec3 tangent = wbm_unit_or(across, station->frame.right);
        const wbm_vec3 normal = wbm_unit_or(wbm_cross(across, station->frame.forward), WBM_UP);
        band_row *row = &job->rows[k];
        row->look = (wbm_vertex){0};
        wbm_vertex_shade(&row->look, normal, tangent);
        const double inset = sides[0].point.u - paint.sides.from,
                     width = wbm_uh_distance(sides[0].point, sides[1].point);
        for (int side = 0; side < 2; side++) {
            row->positions[side] = sides[side].position;
            row->across[side] = (float)(inset + side * width);
            row->offsets[side] = (float)wbm_frame_offset(&station->frame, sides[side].point.u);
        }
    }
}

/* Adds the two vertices at `s`, which lies between station `k` and the next. */
static uint32_t add_row(const stripe_painter *job, size_t k, double s) {
    wbm_builder *builder = job->work->builder;
    const double t = wbm_station_share(&job->stations[k], s);
    const band_row *before = &job->rows[k], *nearer = before + (t >= 0.5);
    const float along = (float)-wbm_uv_along(job->uv_mapping, s), past = (float)(s - builder->from);
    const uint32_t first = wbm_builder_add_vertices(builder, 2);
    for (uint32_t side = 0; side < 2; side++) {
        wbm_vertex *vertex = &builder->vertices.items[first + side];
        *vertex = nearer->look;
        const wbm_vec3 position = wbm_between(before[0].positions[side], before[1].positions[side], t);
        wbm_to_floats(wbm_sub(wbm_snapped(position), builder->origin), vertex->position);
        vertex->uv[0] = nearer->across[side];
        vertex->uv[1] = along;
        builder->places.items[first + side] = (wbm_vertex_place){past, nearer->offsets[side]};
    }
    return first;
}

/* `k` is a station at or before the dash, and is moved on to the last such. */
static void add_dash(const stripe_painter *job, size_t *k, double from, double to) {
    const wbm_station *stations = job->stations;
    from = wbm_max(from, stations[job->half.first].s);
    to = wbm_min(to, stations[job->half.last].s);
    if (to - from < SHORTEST_DASH) return;
    while (stations[*k + 1].s <= from) ++*k;
    for (uint32_t row = add_row(job, *k, from);; ++*k) {
        const bool is_last = stations[*k + 1].s >= to;
        const uint32_t next = add_row(job, *k, is_last ? to : stations[*k + 1].s);
        wbm_builder_quad(job->work->builder, (uint32_t[]){row, row + 1, next + 1, next}, WBM_CREASE_RIDGE);
        if (is_last) return;
        row = next;
    }
}

static void add_run(const stripe_painter *job, size_t *k, const wbm_run *run) {
    const wbm_sweep *sweep = job->work->sweep;
    const wbm_marking *marking = job->own ? job->own->marking : NULL;
    const double from = job->stations[job->half.first].s, to = job->stations[job->half.last].s;
    if (!marking || marking->gap == 0) {
        add_dash(job, k, run->range.from, run->range.to);
        return;
    }
    const double asked = marking->paint + marking->gap, period = wbm_phasing_spacing(&sweep->phasing, asked);
    for (int64_t n = (int64_t)floor((wbm_max(from, run->range.from) + sweep->phasing.phase) / period) - 1;; n++) {
        const double start = (double)n * period - sweep->phasing.phase;
        if (start >= wbm_min(to, run->range.to)) return;
        const wbm_range dash = wbm_run_dash(run, (wbm_range){start, start + marking->paint * (period / asked)});
        if (dash.from >= job->stations[*k].s || *k == job->half.first) add_dash(job, k, dash.from, dash.to);
    }
}

static void add_band(const stripe_painter *job, const wbm_runs *runs) {
    size_t k = job->half.first;
    for (size_t i = 0; i < runs->count; i++) add_run(job, &k, &runs->items[i]);
}

/* A place between station `before` and the next. */
typedef struct stop {
    double s;
    size_t before;
} stop;

typedef WBM_ARRAY(stop) stops;

static void list_crossings(const stripe_painter *job, size_t k, stops *list) {
    const wbm_range from = job->sides[k], to = job->sides[k + 1];
    const double first = job->stations[k].s, last = job->stations[k + 1].s;
    const size_t known = list->count;
    for (size_t i = 2 * job->work->left; i <= 2 * job->work->right + 1; i++) {
        const double before = wbm_lattice_points(&job->ground, k)[i / 2].u - (i % 2 ? from.to : from.from);
        const double after = wbm_lattice_points(&job->ground, k + 1)[i / 2].u - (i % 2 ? to.to : to.from);
        if (before * after > 0 || before == after) continue;
        for (int way = -1; way <= 1; way += 2) {
            const double s = wbm_lerp(first, last, before / (before - after)) + way * CROSSING / 2;
            if (s > first && s < last) WBM_APPEND(job->work->builder->arena, list, (stop){s, k});
        }
    }
    wbm_sort(list->items + known, list->count - known, sizeof(stop), wbm_compare_doubles);
}

/* Has the paint use stations of its own, which lie on the chords between those that it has. */
static void stop_at(stripe_painter *job, const stops *list) {
    wbm_arena *arena = job->work->builder->arena;
    const size_t width = job->ground.width;
    wbm_station *stations = wbm_arena_alloc(arena, list->count, sizeof *stations);
    wbm_uh *points = wbm_arena_alloc(arena, list->count * width, sizeof *points);
    wbm_vec3 *vertices = wbm_arena_alloc(arena, list->count * width, sizeof *vertices);
    wbm_range *sides = wbm_arena_alloc(arena, list->count, sizeof *sides);
    size_t count = 0;
    for (const stop *at = list->items; at < list->items + list->count; at++) {
        if (count && at->s == at[-1].s) continue;
        const size_t k = at->before;
        const wbm_station *before = &job->stations[k];
        const double t = wbm_station_share(before, at->s);
        stations[count] = (wbm_station){at->s, before[t >= 0.5].frame};
        if (job->sides) sides[count] = wbm_range_mean(job->sides[k], job->sides[k + 1], t);
        const wbm_uh *lines[2] = {wbm_lattice_points(&job->ground, k), wbm_lattice_points(&job->ground, k + 1)};
        const wbm_vec3 *ring = wbm_lattice_ring(&job->ground, k);
        for (size_t i = 0; i < width; i++) {
            points[count * width + i] = wbm_uh_between(lines[0][i], lines[1][i], t);
            vertices[count * width + i] = wbm_between(ring[i], ring[width + i], t);
        }
        count++;
    }
    job->stations = stations;
    job->sides = sides;
    job->ground = (wbm_lattice){.width = width, .points = points, .stride = width, .vertices = vertices};
    job->half = (wbm_half){job->half.end, 0, count - 1};
}

/* Adds stations where a point of the ground slides under a side of the paint, so that no quad spans a crease. */
static void add_crossings(stripe_painter *job) {
    wbm_arena *arena = job->work->builder->arena;
    stops list = {0};
    for (size_t k = job->half.first; k < job->half.last; k++) {
        WBM_APPEND(arena, &list, (stop){job->stations[k].s, k});
        list_crossings(job, k, &list);
    }
    if (list.count == job->half.last - job->half.first) return;
    WBM_APPEND(arena, &list, (stop){job->stations[job->half.last].s, job->half.last - 1});
    stop_at(job, &list);
}

static void add_paint(stripe_painter *job, const wbm_slot *slot, const wbm_runs *runs) {
    if (job->ground.stride) add_crossings(job);
    job->rows = wbm_arena_alloc(job->work->builder->arena, job->half.last + 1, sizeof *job->rows);
    size_t first = SIZE_MAX, last = 0;
    for (size_t k = job->half.first; k <= job->half.last; k++) {
        const cover paint = cover_at(job, k);
        const size_t before = paint.first - (paint.first > job->work->left),
                     after = paint.end - (paint.end > job->work->right);
        first = before < first ? before : first;
        last = after > last ? after : last;
        if (!job->ground.stride) break;
    }
    job->uv_mapping = wbm_sweep_uv_mapping(job->work->sweep, slot->tile[1]);
    wbm_builder_begin(job->work->builder, WBM_MESH_MARKING, slot, NULL);
    for (size_t i = first; i < last; i++) {
        lay_rows(job, i);
        add_band(job, runs);
    }
}

void wbm_sweep_paint(const wbm_sweep_state *work, wbm_half half) {
    const wbm_sweep *sweep = work->sweep;
    const wbm_cross_section *ends = sweep->morph->ends;
    wbm_arena *arena = work->builder->arena;
    const wbm_range range = {sweep->stations[half.first].s, sweep->stations[half.last].s};
    wbm_range *sides = wbm_arena_alloc(arena, sweep->count, sizeof *sides);
    for (size_t i = 0; i < ends->stripes.count && work->left < work->right; i++) {
        const wbm_stripe *from = &ends[0].stripes.items[i], *to = &ends[1].stripes.items[i],
                         *own = half.end ? to : from;
        if (own->absent || !wbm_strips_hold(work->strips, from->strip)) continue;
        /* A dash may be drawn out past the end of its run. */
        const wbm_runs runs =
            wbm_presence_runs(arena, own->fitting.presence, wbm_range_grown(range, own->marking->gap > 0));
        if (!runs.count) continue;
        for (size_t k = half.first; k <= half.last; k++) {
            const double weight = sweep->stations[k].blend.weight, middle = wbm_lerp(from->offset, to->offset, weight);
            sides[k] = wbm_range_grown((wbm_range){middle, middle}, wbm_lerp(from->width, to->width, weight) / 2);
        }
        stripe_painter job = {work,
                              half,
                              own,
                              sides,
                              WBM_PAINT_LIFT + WBM_PAINT_COAT * own->coats_below,
                              .stations = sweep->stations,
                              .ground = work->ground};
        add_paint(&job, own->slot, &runs);
    }
}

void wbm_sweep_paint_rows(const wbm_sweep_state *work, const wbm_slot *slot, const wbm_paint_row *rows, size_t count) {
    const wbm_sweep *sweep = work->sweep;
    wbm_arena *arena = work->builder->arena;
    const wbm_range range = wbm_range_intersection(
        (wbm_range){rows->s, rows[count - 1].s}, (wbm_range){sweep->stations->s, sweep->stations[sweep->count - 1].s});
    if (wbm_range_length(range) < SHORTEST_DASH) return;
    stops list = {0};
    for (size_t i = 0; i < count + sweep->count; i++) {
        const double s = wbm_clamp(i < count ? rows[i].s : sweep->stations[i - count].s, range.from, range.to);
        WBM_APPEND(arena, &list,
                   (stop){s, wbm_last_at_or_below(sweep->stations, sweep->count - 1, sizeof(wbm_station), s)});
    }
    wbm_sort(list.items, list.count, sizeof(stop), wbm_compare_doubles);
    /* A coat of its own keeps it clear of any line that it touches. */
    stripe_painter job = {work, .lift = WBM_PAINT_LIFT + WBM_PAINT_COAT, .stations = sweep->stations,
                          .ground = work->ground};
    stop_at(&job, &list);
    wbm_range *sides = wbm_arena_alloc(arena, job.half.last + 1, sizeof *sides);
    for (size_t k = 0; k <= job.half.last; k++) {
        const wbm_paint_row *row = &rows[wbm_last_at_or_below(rows, count - 1, sizeof *rows, job.stations[k].s)];
        sides[k] = wbm_range_mean(row->sides, row[1].sides,
                                  row[1].s > row->s ? (job.stations[k].s - row->s) / (row[1].s - row->s) : 1);
    }
    job.sides = sides;
    add_paint(&job, slot, &(wbm_runs){&(wbm_run){range}, 1});
}
