/* Opens a far line where other roads join it. Far pieces have no junctions: each road is swept straight through, and a
 * band of it is left out where a line along that band lies on the carriageway of another member of the node. So kerbs,
 * pavements, paint and parapets stop at a crossing, and nothing lies on top of anything that looks different. */
#include "world/far/builder.h"
#include "world/far/nodes.h"

/* Metres: gaps with less between them are one. */
#define SEAM 0.25
/* Metres by which a carriageway that yields runs on under the other. */
#define OVERLAP 0.5
/* Metres: with larger pixels a crossing is a speck, and it is left as it is. */
#define LARGEST_PIXEL 4.0

wbm_far_across wbm_far_across_at(wbm_far_builder *builder, const wbm_aligned_road *road, double s) {
    const wbm_zone *zone = wbm_zone_at(&road->alignment->zones, s);
    const int half = wbm_zone_blend(zone, s).weight >= 0.5;
    const uint64_t key = (uintptr_t)zone->morph + (uintptr_t)half;
    wbm_far_section *section = wbm_map_get(&builder->sections, key);
    if (section) return (wbm_far_across){zone, section};
    section = wbm_arena_alloc(builder->arena, 1, sizeof *section);
    *section = wbm_far_section_of(builder->arena, zone->morph, half, builder->pixel);
    wbm_arena_require(builder->arena, wbm_map_put(&builder->sections, builder->arena->allocator, key, section));
    return (wbm_far_across){zone, section};
}

/* One chord of another road's carriageway. */
typedef struct chord {
    const wbm_aligned_road *road;
    const wbm_proxy_point *points;
    const wbm_far_section *section;
    wbm_range offsets[2];
    wbm_area area;
} chord;

/* The part of a step in which the line at a share of its width lies on a chord. */
static wbm_range covered(const wbm_far_station *step, double share, const chord *other) {
    wbm_xz ends[2];
    for (int k = 0; k < 2; k++)
        ends[k] = wbm_xz_of(wbm_far_point(&step[k], wbm_lerp(step[k].edges[0], step[k].edges[1], share)));
    if (!wbm_areas_touch(wbm_area_between(ends[0], ends[1]), other->area)) return (wbm_range){1, 0};
    return wbm_far_clip_to_road(ends[0], ends[1], other->points, other->offsets);
}

static void add_gap(wbm_far_builder *builder, wbm_far_band band, const wbm_far_station *step, wbm_range part) {
    if (part.from >= part.to) return;
    WBM_APPEND(builder->arena, &builder->gaps[band],
               (wbm_range){wbm_lerp(step->s, step[1].s, part.from), wbm_lerp(step->s, step[1].s, part.to)});
}

static void cross_step(wbm_far_builder *builder, const wbm_far_station *step, const chord *other) {
    const wbm_far_section *own = wbm_far_across_at(builder, builder->line.road, wbm_far_step_middle(step)).section;
    const double *lanes = own->carriageway;
    add_gap(builder, WBM_FAR_LEFT_VERGE, step, covered(step, lanes[0] / 2, other));
    add_gap(builder, WBM_FAR_RIGHT_VERGE, step, covered(step, (lanes[1] + 1) / 2, other));
    add_gap(builder, WBM_FAR_MIDDLE, step, covered(step, (lanes[0] + lanes[1]) / 2, other));
    if (!own->surface || own->surface->material_hash == other->section->surface->material_hash ||
        own->sink <= other->section->sink)
        return;
    add_gap(builder, WBM_FAR_CARRIAGEWAY, step,
            wbm_range_intersection(covered(step, lanes[0], other), covered(step, lanes[1], other)));
}

static void cross_chord(wbm_far_builder *builder, wbm_range claim, chord other) {
    const wbm_far_line *line = &builder->line;
    other.section = wbm_far_across_at(builder, other.road, (other.points->s + other.points[1].s) / 2).section;
    if (!other.section->surface) return;
    wbm_xz corners[4];
    for (int k = 0; k < 4; k++) {
        const wbm_proxy_point *point = &other.points[k / 2];
        const double offset = wbm_lerp(point->edges[0], point->edges[1], other.section->carriageway[k % 2]);
        *(k % 2 ? &other.offsets[k / 2].to : &other.offsets[k / 2].from) = offset;
        corners[k] = wbm_xz_along(point->place, point->right, offset);
    }
    other.area = wbm_area_round(corners, 4);
    const wbm_far_station *last = &line->stations.items[line->stations.count - 1];
    for (const wbm_far_station *step = wbm_far_step_at(line, claim.from); step < last && step->s < claim.to; step++) {
        if (step[1].s > claim.from) cross_step(builder, step, &other);
    }
}

/* A range of a road, and on a closed one what lies past its seam. The second may be empty. */
static wbm_range lap_of(const wbm_aligned_road *road, wbm_range range, int lap) {
    const double length = wbm_aligned_length(road);
    if (lap && !wbm_aligned_desc(road)->closed) return (wbm_range){0, 0};
    return wbm_range_intersection(wbm_range_moved(range, -lap * length), (wbm_range){0, length});
}

static void cross_member(wbm_far_builder *builder, wbm_range claim, const wbm_aligned_road *road, wbm_range theirs) {
    const wbm_proxy_span span = wbm_proxies_over(road, theirs);
    for (size_t i = span.first; theirs.from < theirs.to && i < span.end; i++) {
        const wbm_proxy *proxy = road->proxies.items[i];
        for (const wbm_proxy_point *point = proxy->points; point + 1 < proxy->points + proxy->count; point++) {
            if (wbm_ranges_overlap((wbm_range){point->s, point[1].s}, theirs))
                cross_chord(builder, claim, (chord){road, point});
        }
    }
}

static void cross_node(wbm_far_builder *builder, wbm_far_incidence at) {
    for (size_t i = 0; i < 4 * at.node->member_count; i++) {
        const wbm_planned_member *other = &at.node->members[i / 4];
        const wbm_range claim = lap_of(builder->line.road, at.member->claim, (int)(i % 2));
        if (other != at.member && claim.from < claim.to)
            cross_member(builder, claim, other->road, lap_of(other->road, other->claim, (int)(i / 2 % 2)));
    }
}

static int compare_gaps(const void *first, const void *second) {
    const wbm_range *a = first, *b = second;
    return a->from != b->from ? WBM_COMPARE(a->from, b->from) : WBM_COMPARE(a->to, b->to);
}

/* Each then shrinks by `overlap` at both ends, but not at an end of the line. */
static void unite(const wbm_far_line *line, wbm_far_ranges *gaps, double overlap) {
    wbm_sort(gaps->items, gaps->count, sizeof *gaps->items, compare_gaps);
    size_t count = 0;
    for (size_t i = 0; i < gaps->count;) {
        wbm_range whole = gaps->items[i++];
        for (; i < gaps->count && gaps->items[i].from < whole.to + SEAM; i++)
            whole = wbm_range_union(whole, gaps->items[i]);
        if (whole.from > line->stations.items->s) whole.from += overlap;
        if (whole.to < line->stations.items[line->stations.count - 1].s) whole.to -= overlap;
        if (wbm_range_length(whole) > SEAM) gaps->items[count++] = whole;
    }
    gaps->count = count;
}

void wbm_far_find_gaps(wbm_far_builder *builder) {
    const wbm_far_line *line = &builder->line;
    for (int band = 0; band < WBM_FAR_BAND_COUNT; band++) builder->gaps[band].count = 0;
    for (size_t i = 0; i < line->incidences.count && builder->pixel <= LARGEST_PIXEL; i++) {
        if (!wbm_far_is_mitred(line->incidences.items[i].node)) cross_node(builder, line->incidences.items[i]);
    }
    for (int band = 0; band < WBM_FAR_BAND_COUNT; band++)
        unite(line, &builder->gaps[band], band == WBM_FAR_CARRIAGEWAY ? OVERLAP : 0);
}

size_t wbm_far_gap_after(const wbm_far_ranges *gaps, double s) {
    if (!gaps->count) return 0;
    const size_t index = wbm_last_at_or_below(gaps->items, gaps->count, sizeof *gaps->items, s);
    return index + (gaps->items[index].to <= s);
}
