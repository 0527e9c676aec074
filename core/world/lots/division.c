/* Divides the land along a road into plots, by greedy frontage subdivision.
 *
 * A plot of the frontage's length slides along the road's edge, with its sides square to that, and is kept at the first
 * place where it is free. The next starts where it ends. So plots fan out round the outside of a bend, narrow on its
 * inside, and start again past a side street or a stream.
 *
 * Each plot is levelled near the height of its street, so a row on a slope comes out in steps. That takes two pads. The
 * terrace is the whole plot, and slopes widely to the land around it. The platform is narrower, lies over all terraces,
 * and has just the slope that fits between it and its neighbour's. */
#include "base/hash.h"
#include "geometry/polygon.h"
#include "world/decor/layout.h"
#include "world/lots/obstacles.h"

/* Metres from a road's edge to its plots, which covers the error of the proxies' chords. */
#define KERB_GAP (3 * WBM_PROXY_ERROR)
/* Metres by which a plot is narrowed for its tests, so that a neighbour's side does not count as an overlap. */
#define SIDE_GAP 0.01
/* Metres between the corners of a front, at least. */
#define SHORTEST_SIDE 0.1
enum { TRIES_PER_FRONTAGE = 16 };
/* The share of the frontage that a plot keeps at its back. */
#define NARROWEST_BACK 0.25
/* Metres. A street that is further over or under the ground is a bridge, a tunnel or a bank, and has no access. */
#define MOST_STREET_OFFSET 4.0
/* Metres of cut or fill under the middle of a model. */
#define MOST_LEVELLING 8.0
/* The steepest drive, over the setback. */
#define DRIVE_GRADE 0.25
/* Metres from a platform to its plot's boundary, at most. */
#define WIDEST_BANK 3.5
/* A terrace's slope is this many times as wide as it is high, within these metres. */
#define TERRACE_SLOPE 2.5
#define NARROWEST_TERRACE 4.0
#define WIDEST_TERRACE 20.0
/* Beside a river it is at least this many times as wide. */
#define STEEPEST_TERRACE 1.0

typedef struct edge_point {
    double along; /* The edge's own length up to here. */
    double s, height;
    wbm_xz place, outward;
} edge_point;

typedef WBM_ARRAY(wbm_xz) polygon;

typedef struct divider {
    wbm_lot_row *row;
    const wbm_lots_spec *spec;
    const wbm_aligned_road *road;
    wbm_lot_obstacles obstacles;
    wbm_side side;
    WBM_ARRAY(edge_point) edge;
    polygon outline;
    WBM_ARRAY(wbm_uh) flat;
} divider;

/* A plot in its own frame: from the middle of its front, `x` runs along the road and `y` away from it. */
typedef struct candidate {
    edge_point ends[2], middle;
    wbm_xz along, outward;
} candidate;

static edge_point between(const edge_point *a, const edge_point *b, double t) {
    return (edge_point){wbm_lerp(a->along, b->along, t), wbm_lerp(a->s, b->s, t), wbm_lerp(a->height, b->height, t),
                        wbm_xz_along(a->place, wbm_xz_sub(b->place, a->place), t),
                        wbm_xz_unit(wbm_xz_along(a->outward, wbm_xz_sub(b->outward, a->outward), t))};
}

static void add_edge_point(divider *work, edge_point point) {
    const edge_point *last = work->edge.count ? &work->edge.items[work->edge.count - 1] : NULL;
    point.along = last ? last->along + wbm_xz_distance(last->place, point.place) : 0;
    if (!last || point.along > last->along + WBM_FINEST_DETAIL) WBM_APPEND(work->obstacles.scratch, &work->edge, point);
}

static edge_point edge_point_of(const divider *work, const wbm_proxy_point *point) {
    const bool is_right = work->side == WBM_SIDE_RIGHT;
    const double offset = point->edges[is_right] + (is_right ? KERB_GAP : -KERB_GAP);
    return (edge_point){0, point->s, point->height + point->tilt * offset,
                        wbm_xz_along(point->place, point->right, offset),
                        wbm_xz_scale(point->right, is_right ? 1 : -1)};
}

/* Adds the edge over a range of `s` within one lap. */
static void trace_edge(divider *work, wbm_range range) {
    const wbm_proxy_span span = wbm_proxies_over(work->road, range);
    for (size_t k = span.first; k < span.end; k++) {
        const wbm_proxy *proxy = work->road->proxies.items[k];
        for (size_t i = 1; i < proxy->count; i++) {
            const edge_point a = edge_point_of(work, &proxy->points[i - 1]), b = edge_point_of(work, &proxy->points[i]);
            if (b.s <= range.from || a.s >= range.to || b.s <= a.s) continue;
            add_edge_point(work, between(&a, &b, wbm_max(range.from - a.s, 0) / (b.s - a.s)));
            add_edge_point(work, between(&a, &b, (wbm_min(range.to, b.s) - a.s) / (b.s - a.s)));
        }
    }
}

static size_t edge_index(const divider *work, double along) {
    return wbm_last_at_or_below(work->edge.items, work->edge.count - 1, sizeof(edge_point), along);
}

static edge_point edge_at(const divider *work, double along) {
    const edge_point *a = &work->edge.items[edge_index(work, along)];
    return between(a, a + 1, (along - a->along) / (a[1].along - a->along));
}

static wbm_xz behind(const edge_point *point, double depth) {
    return wbm_xz_along(point->place, point->outward, depth - KERB_GAP);
}

/* Draws the outline of the plot between two places on the edge. False where a bend leaves it no proper shape. */
static bool draw_outline(divider *work, double from, double to) {
    wbm_arena *scratch = work->obstacles.scratch;
    const edge_point start = edge_at(work, from), end = edge_at(work, to), middle = edge_at(work, (from + to) / 2);
    polygon *outline = &work->outline;
    outline->count = work->flat.count = 0;
    WBM_APPEND(scratch, outline, start.place);
    double last = from;
    for (const edge_point *point = &work->edge.items[edge_index(work, from) + 1]; point->along < to - SHORTEST_SIDE;
         point++) {
        const wbm_xz step = wbm_xz_sub(point[1].place, outline->items[outline->count - 1]);
        const double off = wbm_xz_cross(wbm_xz_unit(step), wbm_xz_sub(point[1].place, point->place));
        if (point->along < last + SHORTEST_SIDE || fabs(off) < WBM_FINEST_DETAIL) continue;
        WBM_APPEND(scratch, outline, point->place);
        last = point->along;
    }
    const double depth = work->spec->depth;
    const wbm_xz front = wbm_xz_sub(end.place, start.place),
                 back = wbm_xz_sub(behind(&end, depth), behind(&start, depth));
    const double share = wbm_xz_dot(front, back) / wbm_max(wbm_xz_dot(front, front), WBM_FINEST_DETAIL);
    WBM_APPEND(scratch, outline, end.place);
    WBM_APPEND(scratch, outline, behind(&end, depth));
    if (wbm_xz_distance(front, back) > SHORTEST_SIDE) WBM_APPEND(scratch, outline, behind(&middle, depth));
    WBM_APPEND(scratch, outline, behind(&start, depth));
    for (size_t i = 0; i < outline->count; i++)
        WBM_APPEND(scratch, &work->flat,
                   (wbm_uh){outline->items[i].x - start.place.x, outline->items[i].z - start.place.z});
    size_t crossing = 0;
    return share >= NARROWEST_BACK && wbm_polygon_is_simple(work->flat.items, work->flat.count, &crossing);
}

static wbm_xz place_in(const candidate *plot, double x, double y) {
    return wbm_xz_along(wbm_xz_along(plot->middle.place, plot->along, x), plot->outward, y - KERB_GAP);
}

/* How far to one side of the middle that side of the plot lies, at a depth. */
static double room_at(const candidate *plot, int end, double y) {
    const wbm_xz from = wbm_xz_sub(plot->ends[end].place, place_in(plot, 0, y)), outward = plot->ends[end].outward;
    const wbm_xz there =
        wbm_xz_along(from, outward, -wbm_xz_dot(from, plot->outward) / wbm_xz_dot(outward, plot->outward));
    return wbm_xz_dot(there, plot->along) * (end ? 1 : -1);
}

static double depth_of(const wbm_lot_model *model) { return model->footprint.x1 - model->footprint.x0; }

/* The first that fits, from one that the plot's number picks. */
static const wbm_lot_model *pick_model(const divider *work, const candidate *plot) {
    const wbm_lots_spec *spec = work->spec;
    const uint64_t seed = wbm_hash_u64(work->obstacles.draft->settings.seed + work->side, work->road->identity);
    const uint64_t first = wbm_hash_u64(seed, (uint64_t)(plot->middle.along / spec->frontage)) % spec->model_count;
    for (size_t i = 0; i < spec->model_count; i++) {
        const wbm_lot_model *model = &spec->models[(first + i) % spec->model_count];
        double room = INFINITY;
        for (int k = 0; k < 4; k++)
            room = wbm_min(room, room_at(plot, k % 2, spec->setback + (k > 1 ? depth_of(model) : 0)));
        if (model->half_width <= room + WBM_LOT_SLACK / 2 + WBM_FINEST_DETAIL) return model;
    }
    return NULL;
}

/* From the model's front to near the back of the plot, `inset` from its sides, and never narrower than the model. */
static wbm_lot_pad lay_pad(const divider *work, const candidate *plot, const wbm_lot_model *model, double inset) {
    const double near = work->spec->setback, least = wbm_max(depth_of(model), SHORTEST_SIDE);
    const double far = wbm_max(work->spec->depth - inset, near + least),
                 half = wbm_max(model->half_width, SHORTEST_SIDE);
    wbm_lot_pad pad = {0};
    for (int k = 0; k < 4; k++) {
        const int end = k == 1 || k == 2;
        const double y = k < 2 ? near : far;
        pad.corners[k] = place_in(plot, wbm_max(room_at(plot, end, y) - inset, half) * (end ? 1 : -1), y);
    }
    return pad;
}

/* Finds the heights, and whether the ground allows a plot at all. */
static wbm_status fit_to_ground(const divider *work, const candidate *plot, wbm_divided_lot *made, bool *is_fit,
                                wbm_error *error) {
    const wbm_land_plan *land = work->obstacles.land;
    const wbm_xz *corners = made->pads[WBM_LOT_TERRACE].corners;
    enum { STREET, MIDDLE, CORNERS };
    const wbm_xz places[] = {plot->middle.place, wbm_xz_of(made->lot.position), corners[0], corners[1], corners[2],
                             corners[3]};
    float ground[WBM_COUNT_OF(places)] = {0};
    if (land->terrain)
        WBM_TRY(wbm_natural_heights(land->terrain, &land->landforms, places,
                                    made->is_levelled ? WBM_COUNT_OF(places) : CORNERS, ground, error));
    const double street = plot->middle.height, drive = DRIVE_GRADE * work->spec->setback;
    const double level =
        made->is_levelled ? (float)wbm_clamp(ground[MIDDLE], street - drive, street + drive) : ground[MIDDLE];
    *is_fit = fabs(street - ground[STREET]) <= MOST_STREET_OFFSET && fabs(level - ground[MIDDLE]) <= MOST_LEVELLING;
    made->lot.position.y = made->origin.y = level;
    if (!made->is_levelled) return WBM_OK;
    double highest = 0;
    for (size_t i = CORNERS; i < WBM_COUNT_OF(places); i++) highest = wbm_max(highest, fabs(ground[i] - level));
    const double margin = wbm_pad_margin(land->terrain);
    made->pads[WBM_LOT_TERRACE].blend = margin + wbm_clamp(TERRACE_SLOPE * highest, NARROWEST_TERRACE, WIDEST_TERRACE);
    /* A slope steepens so as to spare a river. */
    for (wbm_lot_pad *pad = made->pads; pad < made->pads + WBM_LOT_PADS; pad++) {
        const double room = wbm_room_beside_rivers(land, pad, margin + WIDEST_TERRACE);
        *is_fit &= room >= margin + wbm_min(STEEPEST_TERRACE * highest, WIDEST_TERRACE);
        pad->blend = wbm_min(pad->blend, room);
    }
    return WBM_OK;
}

static void seat_model(const divider *work, const candidate *plot, const wbm_lot_model *model, wbm_divided_lot *made) {
    const wbm_lots_spec *spec = work->spec;
    const wbm_xz middle = place_in(plot, 0, spec->setback + depth_of(model) / 2),
                 facing = wbm_xz_scale(plot->outward, -1);
    const wbm_area box = model->footprint;
    made->lot.model = model->model;
    made->lot.position = wbm_xz_at(middle, 0);
    made->origin = wbm_xz_at(wbm_xz_along(wbm_xz_along(middle, facing, -(box.x0 + box.x1) / 2), wbm_xz_right(facing),
                                          -(box.z0 + box.z1) / 2),
                             0);
    const wbm_terrain *terrain = work->obstacles.land->terrain;
    made->is_levelled = terrain != NULL;
    if (!terrain) return;
    const double inset = wbm_clamp((spec->frontage - spec->widest) / 2, 0, WIDEST_BANK);
    made->pads[WBM_LOT_TERRACE] = lay_pad(work, plot, model, 0);
    made->pads[WBM_LOT_PLATFORM] = lay_pad(work, plot, model, inset);
    made->pads[WBM_LOT_PLATFORM].blend = wbm_max(2 * inset - wbm_pad_margin(terrain), 0);
}

static void keep_lot(divider *work, wbm_divided_lot *made) {
    wbm_lot_row *row = work->row;
    const size_t count = made->lot.outline_count = work->outline.count;
    made->lot.outline = wbm_arena_copy(&row->arena, work->outline.items, count, sizeof(wbm_xz));
    made->area = made->run_area = wbm_area_round(made->lot.outline, count);
    for (size_t back = 1; back < wbm_lot_run(row->lots.count + 1); back *= 2)
        made->run_area = wbm_area_union(made->run_area, row->lots.items[row->lots.count - back].run_area);
    made->hash = wbm_hash_bytes(wbm_hash_text(made->lot.model.id, row->spec->name), made->pads, sizeof made->pads);
    made->hash = wbm_hash_bytes(wbm_hash_vec3(made->hash, made->origin), made->lot.outline, count * sizeof(wbm_xz));
    made->hash = wbm_hash_double(made->hash + work->side, made->lot.s);
    WBM_APPEND(&row->arena, &row->lots, *made);
}

static wbm_status try_plot(divider *work, double from, bool *is_kept, wbm_error *error) {
    const wbm_lots_spec *spec = work->spec;
    const double to = from + spec->frontage;
    candidate plot = {{edge_at(work, from), edge_at(work, to)}, edge_at(work, (from + to) / 2)};
    plot.along = wbm_xz_unit(wbm_xz_sub(plot.ends[1].place, plot.ends[0].place));
    plot.outward = wbm_xz_scale(wbm_xz_right(plot.along), work->side == WBM_SIDE_RIGHT ? 1 : -1);
    /* A front that turns by more than a right angle has no one way to face. */
    for (int end = 0; end < 2; end++) {
        if (wbm_xz_dot(plot.ends[end].outward, plot.outward) < sqrt(0.5)) return WBM_OK;
    }
    const wbm_lot_model *model = spec->model_count ? pick_model(work, &plot) : NULL;
    if ((spec->model_count && !model) || !draw_outline(work, from + SIDE_GAP, to - SIDE_GAP)) return WBM_OK;
    wbm_divided_lot made = {{.position = wbm_xz_at(place_in(&plot, 0, spec->depth / 2), 0),
                             .rotation = wbm_yaw_along(wbm_xz_at(wbm_xz_scale(plot.outward, -1), 0)) + 0.0,
                             .s = wbm_alignment_wrap(work->road->alignment, plot.middle.s),
                             .side = work->side}};
    if (model) seat_model(work, &plot, model, &made);
    WBM_TRY(wbm_is_land_free(&work->obstacles, work->outline.items, work->outline.count, is_kept, error));
    if (*is_kept) WBM_TRY(fit_to_ground(work, &plot, &made, is_kept, error));
    *is_kept = *is_kept && draw_outline(work, from, to);
    if (*is_kept) keep_lot(work, &made);
    return WBM_OK;
}

static wbm_status divide_side(divider *work, wbm_error *error) {
    const double length = wbm_aligned_length(work->road), frontage = work->spec->frontage;
    const wbm_range range = {wbm_or(work->spec->from, 0), wbm_min(wbm_or(work->spec->to, length), length)};
    const bool wraps = wbm_aligned_desc(work->road)->closed && range.to < range.from;
    work->edge.count = 0;
    trace_edge(work, (wbm_range){range.from, wraps ? length : range.to});
    const size_t first_lap = work->edge.count;
    if (wraps) trace_edge(work, (wbm_range){0, range.to});
    for (size_t i = first_lap; i < work->edge.count; i++) work->edge.items[i].s += length;
    if (work->edge.count < 2) return WBM_OK;
    /* Whole steps, so that a plot lies at the same place however many came before it. */
    const double step = frontage / TRIES_PER_FRONTAGE, end = work->edge.items[work->edge.count - 1].along;
    for (int64_t k = 0; (double)(k + TRIES_PER_FRONTAGE) * step <= end + WBM_FINEST_DETAIL;) {
        bool is_kept = false;
        WBM_TRY(try_plot(work, (double)k * step, &is_kept, error));
        k += is_kept ? TRIES_PER_FRONTAGE : 1;
    }
    return WBM_OK;
}

static wbm_status divide(void *user, wbm_error *error) {
    divider *work = user;
    work->obstacles.scratch = wbm_arena_scratch(&work->row->arena);
    for (work->side = WBM_SIDE_RIGHT; work->side <= WBM_SIDE_LEFT; work->side++) {
        if (work->spec->side != (work->side == WBM_SIDE_RIGHT ? WBM_LOTS_LEFT : WBM_LOTS_RIGHT))
            WBM_TRY(divide_side(work, error));
    }
    return WBM_OK;
}

static void destroy_row(void *object) {
    wbm_lot_row *row = object;
    wbm_drop(row->spec);
    wbm_arena_free(&row->arena);
    wbm_free(row->plot.context->allocator, row);
}

wbm_status wbm_divide_row(wbm_arena *arena, const wbm_snapshot *draft, const wbm_land_plan *land,
                          const wbm_decor_spec *spec, wbm_lot_row **row, wbm_error *error) {
    const wbm_aligned_road *road = wbm_network_road(&draft->network, spec->at.road)->aligned;
    const void **held = wbm_arena_slots(arena, 1);
    wbm_lot_row *made = WBM_NEW(arena->allocator, wbm_lot_row);
    wbm_arena_require(arena, made != NULL);
    const wbm_area reach = wbm_area_grown(road->area, spec->lots->depth + WBM_JUNCTION_OVERHANG);
    *made =
        (wbm_lot_row){{.context = draft->context, .id = spec->id, .area = reach}, {arena->allocator}, wbm_hold(spec)};
    wbm_counted_init(&made->plot.located.counted, destroy_row);
    wbm_plot_locate(&made->plot);
    *held = *row = made;
    divider work = {made, spec->lots, road, {draft, land, made}};
    const wbm_status status = wbm_arena_run(&made->arena, divide, &work, error);
    wbm_lot_obstacles_free(&work.obstacles);
    return status;
}
