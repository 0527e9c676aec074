/* Turns a section's markings into road marks. The format has those only along the borders of lanes, so each line goes
 * to the nearest border, with its distance from that. */
#include "io/opendrive/write/bands.h"
#include "io/opendrive/write/fit.h"
#include "road/sweep/sweep_state.h"

/* Metres: how far a line may lie from its border, and how much nearer a border of traffic's lanes is taken to be. */
#define MARK_REACH 0.75
#define TRAFFIC_BIAS 0.25
/* Metres: a line that has moved less is the same. */
#define SAME_LINE 0.02
#define DECIMALS 9

static const char *color_of(const wbm_odr_exporter *exporter, wbm_material material) {
    static const struct {
        char name[8];
        wbm_color color;
    } known[] = {{"white", {0.8f, 0.8f, 0.8f}}, {"yellow", {0.9f, 0.8f, 0.15f}}, {"orange", {0.95f, 0.5f, 0.1f}},
                 {"red", {0.7f, 0.15f, 0.15f}}, {"green", {0.2f, 0.6f, 0.25f}},  {"blue", {0.15f, 0.3f, 0.75f}}};
    const wbm_material_data *data = wbm_material_get(exporter->world.context->registry, material);
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; data && i < WBM_COUNT_OF(known); i++) {
        const wbm_color a = known[i].color, b = data->color;
        const double distance = wbm_length((wbm_vec3){a.r - b.r, a.g - b.g, a.b - b.b});
        if (distance < least) best = i, least = distance;
    }
    return known[best].name;
}

typedef struct marker {
    wbm_odr_exporter *exporter;
    const wbm_odr_span *span;
    const wbm_odr_slab *slab;
    wbm_uh *borders;
    wbm_odr_mark *marks; /* For each border. */
} marker;

static size_t nearest_border(const marker *work, double offset) {
    const wbm_odr_slab *slab = work->slab;
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i <= slab->count; i++) {
        const bool has_traffic = (i > 0 && slab->bands[i - 1].ways) || (i < slab->count && slab->bands[i].ways);
        const double distance = fabs(offset - work->borders[i].u) - (has_traffic ? TRAFFIC_BIAS : 0);
        if (distance < least) best = i, least = distance;
    }
    return best;
}

/* Rails are drawn as markings, but a lane's type says that they are there. */
static bool is_rail(const wbm_stripe *stripe) {
    const double at = stripe->marking->at;
    const wbm_section_lane *lane = wbm_section_lane_at(stripe->slot->section, at);
    const wbm_odr_lane_type type = lane ? wbm_odr_type_of_kind(lane->desc.kind) : WBM_ODR_NONE;
    return (type == WBM_ODR_TRAM || type == WBM_ODR_RAIL) &&
           wbm_min(at - lane->desc.from, lane->desc.to - at) > TRAFFIC_BIAS;
}

/* Its dashes fall where the world's do, from `s` on. */
static wbm_odr_line line_of(const marker *work, const wbm_stripe *stripe, double s) {
    const wbm_alignment *alignment = wbm_odr_alignment(work->span);
    const wbm_marking *marking = stripe->marking;
    wbm_odr_line line = {.width = marking->width, .color = color_of(work->exporter, stripe->slot->material)};
    if (marking->gap == 0) return line;
    const wbm_phasing phasing = {alignment->anchor.phase, alignment->spec->desc.closed ? alignment->path.length : 0};
    const double period = wbm_phasing_spacing(&phasing, marking->paint + marking->gap);
    line.paint = marking->paint;
    line.gap = marking->gap;
    line.start = wbm_odr_rounded(fmod(period - fmod(s + phasing.phase, period), period), DECIMALS);
    return line;
}

static void place_stripe(const marker *work, size_t index, wbm_range range) {
    const wbm_cross_section *ends = work->slab->part->zone->morph->ends;
    const wbm_stripe *stripe = &ends[work->slab->end].stripes.items[index];
    const double s = wbm_range_middle(range);
    const double offset = wbm_lerp(ends[0].stripes.items[index].offset, ends[1].stripes.items[index].offset,
                                   wbm_odr_slab_weight(work->slab, s));
    const bool is_beyond =
        offset < work->borders[0].u - TRAFFIC_BIAS || offset > work->borders[work->slab->count].u + TRAFFIC_BIAS;
    if (stripe->absent || !wbm_is_present(stripe->fitting.presence, s) || is_beyond || is_rail(stripe)) return;
    const size_t border = nearest_border(work, offset);
    wbm_odr_mark *mark = &work->marks[border];
    wbm_odr_line line = line_of(work, stripe, range.from);
    line.t = wbm_odr_rounded(work->borders[border].u - offset, DECIMALS);
    if (fabs(line.t) > MARK_REACH || line.width > WBM_BROAD_PAINT || mark->count == WBM_ODR_MOST_LINES) {
        wbm_odr_warn(work->exporter, work->span, s, "left_out",
                     "a marking is left out, as OpenDRIVE has only one or two lines along the border of a lane");
        return;
    }
    size_t place = mark->count++;
    for (; place > 0 && mark->lines[place - 1].t < line.t; place--) mark->lines[place] = mark->lines[place - 1];
    mark->lines[place] = line;
}

static bool are_alike(const wbm_odr_mark *a, const wbm_odr_mark *b) {
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        const wbm_odr_line *p = &a->lines[i], *q = &b->lines[i];
        if (fabs(p->t - q->t) > SAME_LINE || p->width != q->width || p->paint != q->paint || p->gap != q->gap ||
            p->color != q->color)
            return false;
    }
    return a->count == b->count;
}

/* Over a range in which no line starts or stops. */
static void mark_range(const marker *work, wbm_odr_section *section, wbm_range range) {
    const wbm_odr_slab *slab = work->slab;
    wbm_odr_slab_borders(slab, wbm_range_middle(range), work->borders);
    for (size_t i = 0; i <= slab->count; i++)
        work->marks[i] = (wbm_odr_mark){wbm_odr_s_of(work->span, range.from) - section->s};
    for (size_t i = 0; i < slab->part->zone->morph->ends->stripes.count; i++) place_stripe(work, i, range);
    for (size_t i = 0; i <= slab->count; i++) {
        wbm_odr_marks *marks = &section->marks[i];
        if (!marks->count && !work->marks[i].count) continue;
        if (!marks->count && work->marks[i].s > 0) WBM_APPEND(work->exporter->arena, marks, (wbm_odr_mark){0});
        if (!marks->count || !are_alike(&marks->items[marks->count - 1], &work->marks[i]))
            WBM_APPEND(work->exporter->arena, marks, work->marks[i]);
    }
}

void wbm_odr_add_marks(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *slab,
                       wbm_odr_section *section) {
    wbm_arena *scratch = exporter->scratch;
    const wbm_cross_section *own = &slab->part->zone->morph->ends[slab->end];
    if (!slab->count) return;
    WBM_ARRAY(double) cuts = {0};
    for (size_t i = 0; i < own->stripes.count; i++) {
        const wbm_runs runs = wbm_presence_runs(scratch, own->stripes.items[i].fitting.presence, slab->range);
        for (size_t k = 0; k < 2 * runs.count; k++)
            WBM_APPEND(scratch, &cuts, wbm_range_end(runs.items[k / 2].range, (int)(k % 2)));
    }
    wbm_sort(cuts.items, cuts.count, sizeof *cuts.items, wbm_compare_doubles);
    const marker work = {exporter, span, slab, WBM_ARENA_NEW(scratch, wbm_uh, slab->count + 1),
                         WBM_ARENA_NEW(scratch, wbm_odr_mark, slab->count + 1)};
    double from = slab->range.from;
    for (size_t i = 0; i < cuts.count && cuts.items[i] < slab->range.to - SAME_LINE; i++) {
        if (cuts.items[i] < from + SAME_LINE) continue;
        mark_range(&work, section, (wbm_range){from, cuts.items[i]});
        from = cuts.items[i];
    }
    mark_range(&work, section, (wbm_range){from, slab->range.to});
}
