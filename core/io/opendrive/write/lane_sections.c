/* Gathers a span's slabs into lane sections, numbers their lanes, and fits their widths.
 *
 * The format tells which way a lane runs by the side of the centre lane that it lies on. So the centre lane is put
 * between the two directions, as near to the world's centreline as may be, and a lane offset takes it there. */
#include "base/assert.h"
#include "io/opendrive/write/bands.h"
#include "io/opendrive/write/fit.h"

#include <string.h>

/* Metres. */
#define WIDTH_TOLERANCE 0.001
#define SAME_BORDER 0.005
#define ROUNDING 1e-11
/* What it costs, in metres off the centreline, that a lane lies on the wrong side: more than any road is wide. */
#define WRONG_SIDE (4 * WBM_MAX_SIDE_WIDTH)
#define WRONG_SIDE_FOR_CARS (2 * WBM_MAX_SIDE_SECTIONS * WRONG_SIDE)

static wbm_uh *borders_at(wbm_arena *arena, const wbm_odr_slab *slab, double s) {
    wbm_uh *borders = WBM_ARENA_NEW(arena, wbm_uh, slab->count + 1);
    wbm_odr_slab_borders(slab, s, borders);
    return borders;
}

static bool runs_on(wbm_arena *arena, const wbm_odr_slab *slab, const wbm_odr_slab *next) {
    const double *limits = slab->lane_section->speed_limits, *next_limits = next->lane_section->speed_limits;
    if (slab->count != next->count || limits[0] != next_limits[0] || limits[1] != next_limits[1]) return false;
    const wbm_uh *ends = borders_at(arena, slab, slab->range.to), *starts = borders_at(arena, next, next->range.from);
    for (size_t i = 0; i <= slab->count; i++) {
        if (fabs(ends[i].u - starts[i].u) > SAME_BORDER) return false;
        if (i == slab->count) break;
        /* A lane that has closed does not become the one that opens in its place. */
        if (slab->bands[i].type != next->bands[i].type || slab->bands[i].ways != next->bands[i].ways ||
            ends[i + 1].u - ends[i].u < WBM_ODR_THINNEST)
            return false;
    }
    return true;
}

static bool is_on_wrong_side(unsigned ways, bool is_left, wbm_side rule) {
    return ways == (is_left == (rule == WBM_SIDE_LEFT) ? WBM_ODR_BACKWARD : WBM_ODR_FORWARD);
}

typedef struct centre_choice {
    size_t centre, wrong_cars;
} centre_choice;

/* Of two places that are as good, it takes the one that leaves a lane for both ways on the driving side. */
static centre_choice choose_centre(wbm_arena *arena, const wbm_odr_slab *slab, wbm_side rule) {
    const wbm_uh *borders = borders_at(arena, slab, wbm_range_middle(slab->range));
    centre_choice best = {0};
    double least = INFINITY;
    for (size_t k = 0; k <= slab->count; k++) {
        centre_choice own = {rule == WBM_SIDE_LEFT ? slab->count - k : k};
        double cost = fabs(borders[own.centre].u);
        for (size_t i = 0; i < slab->count; i++) {
            if (!is_on_wrong_side(slab->bands[i].ways, i < own.centre, rule)) continue;
            own.wrong_cars += slab->bands[i].type == WBM_ODR_DRIVING;
            cost += slab->bands[i].type == WBM_ODR_DRIVING ? WRONG_SIDE_FOR_CARS : WRONG_SIDE;
        }
        if (cost < least - SAME_BORDER) best = own, least = cost;
    }
    return best;
}

/* The world's, unless this road's lanes lie the other way round. */
static wbm_side choose_rule(const wbm_odr_exporter *exporter, const wbm_odr_slabs *slabs) {
    const wbm_side rules[2] = {exporter->world.drive_on,
                               exporter->world.drive_on == WBM_SIDE_LEFT ? WBM_SIDE_RIGHT : WBM_SIDE_LEFT};
    size_t wrong[2] = {0, 0};
    for (int k = 0; k < 2 && (k == 0 || wrong[0]); k++) {
        for (size_t i = 0; i < slabs->count; i++)
            wrong[k] += choose_centre(exporter->scratch, &slabs->items[i], rules[k]).wrong_cars;
    }
    return rules[wrong[1] < wrong[0]];
}

static wbm_odr_lane lane_of(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *slab,
                            const wbm_odr_band *band, bool is_left) {
    const double s = wbm_range_middle(slab->range);
    const bool is_wrong = is_on_wrong_side(band->ways, is_left, span->road->rule);
    const bool is_for_cars = band->type == WBM_ODR_DRIVING;
    if (is_wrong)
        wbm_odr_warn(exporter, span, s, "lane_direction",
                     is_for_cars ? "a lane runs against those on both sides of it, which OpenDRIVE 1.7 cannot say; it "
                                   "is written as bidirectional"
                                 : "a one-way lane that is not for cars lies on the side of the oncoming traffic, "
                                   "which OpenDRIVE 1.7 cannot say; readers will take it to run the other way");
    const wbm_section_lane *lane = band->lane;
    if (lane && band->type == WBM_ODR_SPECIAL_1 && strcmp(lane->desc.kind, wbm_odr_lane_type_name(band->type)) != 0) {
        char message[160];
        wbm_format(message, sizeof message, "OpenDRIVE has no lanes of the kind \"%.40s\"; they have the type special1",
                   lane->desc.kind);
        wbm_odr_warn(exporter, span, s, "lane_kind", message);
    }
    const bool is_shared = is_for_cars && (is_wrong || band->ways == WBM_ODR_BOTH_WAYS);
    const double *limits = slab->lane_section->speed_limits;
    const double limit =
        wbm_lower_limit(band->ways & WBM_ODR_BACKWARD ? limits[0] : 0, band->ways & WBM_ODR_FORWARD ? limits[1] : 0);
    return (wbm_odr_lane){is_shared ? WBM_ODR_BIDIRECTIONAL : band->type, band->ways,
                          band->type == WBM_ODR_SIDEWALK ? 0 : limit};
}

typedef struct width_sampler {
    const wbm_odr_span *span;
    const wbm_odr_slab *slab;
    const wbm_odr_section *section;
    wbm_uh *borders;
} width_sampler;

/* The widths, and then the lane offset. */
static double sample_widths(const void *user, double s, double *values) {
    const width_sampler *work = user;
    const size_t count = work->slab->count;
    wbm_odr_slab_borders(work->slab, s, work->borders);
    wbm_odr_place_across(work->span, s, work->borders, count + 1);
    for (size_t i = 0; i < count; i++) values[i] = wbm_max(work->borders[i + 1].u - work->borders[i].u, 0);
    values[count] = -work->borders[work->section->centre].u;
    return wbm_odr_s_of(work->span, s) - work->section->s;
}

static void add_widths(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *slab,
                       wbm_odr_section *section) {
    const size_t count = section->count;
    const width_sampler sampler = {span, slab, section, WBM_ARENA_NEW(exporter->scratch, wbm_uh, count + 1)};
    wbm_odr_records **into = WBM_ARENA_NEW(exporter->scratch, wbm_odr_records *, count + 1);
    for (size_t i = 0; i <= count; i++) into[i] = i < count ? &section->lanes[i].widths : &section->offset;
    wbm_odr_fit_range(&(wbm_odr_fit){exporter->arena, exporter->scratch, sample_widths, &sampler, into, count + 1,
                                     count, WIDTH_TOLERANCE},
                      slab->range);
}

/* A width is the difference of two borders, and has lost its last bits. A constant one gets them back. */
static void restore_width(const wbm_odr_span *span, const wbm_odr_slab *slab, size_t index, wbm_odr_lane *lane) {
    const wbm_odr_band *band = &slab->bands[index];
    const double own[2] = {wbm_section_width(band->slot->section),
                           band->lane ? band->lane->desc.to - band->lane->desc.from : 0};
    for (size_t i = 0; i < lane->widths.count; i++) {
        wbm_cubic *width = &lane->widths.items[i].cubic;
        if (width->slope != 0 || width->square != 0 || width->cube != 0) continue;
        for (int k = 0; k < 2; k++) width->value = fabs(width->value - own[k]) < ROUNDING ? own[k] : width->value;
        width->value = wbm_odr_stated_width(span, wbm_range_middle(slab->range), width->value);
    }
}

static void add_materials(wbm_odr_exporter *exporter, const wbm_odr_slab *slab, wbm_odr_section *section, double s) {
    for (size_t i = 0; i < section->count; i++) {
        wbm_odr_lane *lane = &section->lanes[i];
        const wbm_material_data *data =
            wbm_material_get(exporter->world.context->registry, slab->bands[i].slot->material);
        const wbm_material_data *last =
            lane->materials.count ? lane->materials.items[lane->materials.count - 1].data : NULL;
        if (data && !(last && last->grip == data->grip && strcmp(last->name, data->name) == 0))
            WBM_APPEND(exporter->arena, &lane->materials, (wbm_odr_material){s, data});
    }
}

static void note_lines(const wbm_odr_slab *slab, wbm_odr_section *section, int end) {
    for (size_t i = 0; i < section->count; i++) {
        if (slab->bands[i].ground) continue;
        const wbm_lane *lane = slab->cars[slab->bands[i].cars_before].lane;
        section->lanes[i].lines[end] = (wbm_optional){true, wbm_lane_offset(lane, slab->part->ends[end])};
    }
}

static wbm_odr_section section_of(wbm_odr_exporter *exporter, const wbm_odr_span *span, const wbm_odr_slab *first,
                                  const wbm_odr_slab *last) {
    wbm_odr_section section = {.s = wbm_odr_s_of(span, first->range.from),
                               .lanes = WBM_ARENA_NEW(exporter->arena, wbm_odr_lane, first->count),
                               .count = first->count,
                               .centre = choose_centre(exporter->scratch, first, span->road->rule).centre,
                               .marks = WBM_ARENA_NEW(exporter->arena, wbm_odr_marks, first->count + 1)};
    section.length = wbm_odr_s_of(span, last->range.to) - section.s;
    WBM_ASSERT(section.length > 0);
    for (size_t i = 0; i < section.count; i++)
        section.lanes[i] = lane_of(exporter, span, first, &first->bands[i], i < section.centre);
    for (int end = 0; end < 2; end++) note_lines(end ? last : first, &section, end);
    for (const wbm_odr_slab *slab = first; slab <= last; slab++) {
        add_widths(exporter, span, slab, &section);
        add_materials(exporter, slab, &section, wbm_odr_s_of(span, slab->range.from) - section.s);
        wbm_odr_add_heights(exporter, span, slab, &section);
        wbm_odr_add_marks(exporter, span, slab, &section);
        wbm_odr_add_barriers(exporter, span, slab);
    }
    for (size_t i = 0; i < section.count; i++) restore_width(span, first, i, &section.lanes[i]);
    for (size_t i = 0; i < section.offset.count; i++) section.offset.items[i].s += section.s;
    return section;
}

void wbm_odr_lay_lane_sections(wbm_odr_exporter *exporter, const wbm_odr_span *span) {
    const wbm_odr_slabs slabs = wbm_odr_list_slabs(exporter, span);
    wbm_odr_road *road = span->road;
    road->rule = choose_rule(exporter, &slabs);
    for (size_t first = 0, end = 1; first < slabs.count; first = end++) {
        while (end < slabs.count && runs_on(exporter->scratch, &slabs.items[end - 1], &slabs.items[end])) end++;
        WBM_APPEND(exporter->arena, &road->sections,
                   section_of(exporter, span, &slabs.items[first], &slabs.items[end - 1]));
        wbm_odr_section *added = wbm_odr_end_section(road, 1);
        if (first > 0) wbm_odr_link_lanes(exporter, added - 1, 1, added, 0);
    }
}
