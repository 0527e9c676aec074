/* Carries a tramway through a junction. Rails are told from other lines and shapes by lying inside a lane for trams.
 * They are draped on the finished ground as paint, and the wires are swept along their road's own line. */
#include "junction/paint/rails.h"

#include "junction/paint/drape.h"

/* Metres. */
#define LANE_LINE 0.3    /* What lies this near to a lane's edge only borders it. */
#define HIGHEST_RAIL 0.3 /* Above the ground. */
#define RAIL_MARGIN 1.0  /* Between the rails of a road that ends and the road that it ends on. */
/* Above the roads' own lines, stop lines and crossings. */
#define RAIL_COAT 3

static bool is_in_tram_lane(const wbm_cross_section *cross_section, double offset) {
    const wbm_line *ground = &cross_section->ground;
    for (size_t i = 0; i + 1 < ground->count; i++) {
        const double left = ground->points[i].u, right = ground->points[i + 1].u;
        if (offset < left || offset >= right) continue;
        const wbm_edge *edge = &ground->edges[i];
        const double u = wbm_lerp(edge->u[0], edge->u[1], (offset - left) / (right - left));
        const wbm_section_data *data = edge->slot->section->data;
        for (size_t k = 0; k < data->lane_count; k++) {
            const wbm_section_lane *lane = &data->lanes[k];
            if (lane->use == WBM_USE_TRAM && u > lane->desc.from + LANE_LINE && u < lane->desc.to - LANE_LINE)
                return true;
        }
    }
    return false;
}

bool wbm_is_rail(const wbm_node_plan *plan, const wbm_morph *morph, size_t stripe) {
    const wbm_cross_section *cross_section = &morph->ends[morph->ends->stripes.items[stripe].absent];
    const wbm_stripe *own = &cross_section->stripes.items[stripe];
    return plan->node->kind == WBM_NODE_JUNCTION && own->marking->gap == 0 && own->width < LANE_LINE &&
           is_in_tram_lane(cross_section, own->offset);
}

typedef enum fitting { OTHER, SOLID_RAIL, WIRE } fitting;

static fitting fitting_of(const wbm_morph *morph, size_t shape) {
    const wbm_cross_section *cross_section = &morph->ends[morph->ends->shapes.items[shape].absent];
    const wbm_extent extent = wbm_line_extent(&cross_section->shapes.items[shape].line);
    const double middle = (extent.low.u + extent.high.u) / 2;
    if (!is_in_tram_lane(cross_section, middle)) return OTHER;
    const double highest =
        wbm_ground_height(cross_section->ground.points, cross_section->ground.count, middle) + HIGHEST_RAIL;
    return extent.low.h > highest ? WIRE : extent.high.h < highest ? SOLID_RAIL : OTHER;
}

static bool has_trams(const wbm_morph *morph) {
    for (size_t i = 0; i < 2 * morph->ends->strips.count; i++) {
        if (wbm_section_has_lane(morph->ends[i % 2].strips.items[i / 2].slot->section, WBM_USE_TRAM)) return true;
    }
    return false;
}

/* Gives a morph lists of shapes and stripes of its own, which can be altered. */
static void own_lists(wbm_arena *arena, wbm_morph *morph) {
    for (wbm_cross_section *cross_section = morph->ends; cross_section < morph->ends + 2; cross_section++) {
        cross_section->shapes.items =
            wbm_arena_copy(arena, cross_section->shapes.items, cross_section->shapes.count, sizeof(wbm_shape));
        cross_section->stripes.items =
            wbm_arena_copy(arena, cross_section->stripes.items, cross_section->stripes.count, sizeof(wbm_stripe));
    }
}

bool wbm_leave_out_rails(const wbm_node_plan *plan, wbm_morph *morph, bool is_in_line) {
    if (plan->node->kind != WBM_NODE_JUNCTION || !has_trams(morph)) return false;
    own_lists(plan->arena, morph);
    wbm_cross_section *ends = morph->ends;
    for (size_t i = 0; i < ends->stripes.count; i++) {
        if (wbm_is_rail(plan, morph, i)) ends[0].stripes.items[i].absent = ends[1].stripes.items[i].absent = true;
    }
    for (size_t i = 0; i < ends->shapes.count; i++) {
        const fitting kind = fitting_of(morph, i);
        if (kind == WIRE || (kind == SOLID_RAIL && !is_in_line))
            ends[0].shapes.items[i].absent = ends[1].shapes.items[i].absent = true;
    }
    return true;
}

typedef struct rail_layer {
    const wbm_node_plan *plan;
    wbm_draper draper; /* Made when it is first needed. */
    wbm_builder *builder;
    const wbm_ribbon *ribbon;
} rail_layer;

/* From a slice to the next. `sides` are the rail's offsets at the morph's two ends. */
static void paint_rail(rail_layer *job, const wbm_slice *slice, const wbm_slot *slot, const wbm_range sides[2],
                       unsigned coats) {
    if (!job->draper.builder) job->draper = wbm_draper_of_ground(job->plan, job->builder);
    wbm_xz rows[2][2];
    for (int i = 0; i < 2; i++) {
        const double s = slice[i].s, weight = wbm_zone_blend(slice->layout->zone, s - slice->layout->lap).weight;
        rows[i][0] = wbm_slice_place(slice, s, wbm_lerp(sides[0].from, sides[1].from, weight));
        rows[i][1] = wbm_slice_place(slice, s, wbm_lerp(sides[0].to, sides[1].to, weight));
    }
    wbm_drape(&job->draper, slot, rows[0], rows[1], RAIL_COAT + coats);
}

static bool is_there(const wbm_slice *slice, const wbm_fitting *own) {
    return wbm_is_present(own->presence, (slice[0].s + slice[1].s) / 2 - slice->layout->lap);
}

static void paint_rails(rail_layer *job, const wbm_slice *slice) {
    const wbm_morph *morph = slice->layout->zone->morph;
    const wbm_cross_section *ends = morph->ends, *nearer = &ends[slice->station.blend.weight >= 0.5];
    wbm_range sides[2];
    for (size_t i = 0; i < ends->stripes.count; i++) {
        const wbm_stripe *own = &nearer->stripes.items[i];
        if (own->absent || !is_there(slice, &own->fitting) || !wbm_is_rail(job->plan, morph, i)) continue;
        for (int end = 0; end < 2; end++) {
            const wbm_stripe *stripe = &ends[end].stripes.items[i];
            sides[end] = (wbm_range){stripe->offset - stripe->width / 2, stripe->offset + stripe->width / 2};
        }
        paint_rail(job, slice, own->slot, sides, own->coats_below);
    }
    for (size_t i = 0; i < ends->shapes.count; i++) {
        const wbm_shape *own = &nearer->shapes.items[i];
        if (own->absent || !is_there(slice, &own->fitting) || fitting_of(morph, i) != SOLID_RAIL) continue;
        for (int end = 0; end < 2; end++) {
            const wbm_extent extent = wbm_line_extent(&ends[end].shapes.items[i].line);
            sides[end] = (wbm_range){extent.low.u, extent.high.u};
        }
        paint_rail(job, slice, own->line.edges->slot, sides, 0);
    }
}

/* Over some steps of one layout. */
static void hang_wires(const rail_layer *job, const wbm_slice *first, const wbm_slice *last) {
    wbm_morph morph = *first->layout->zone->morph;
    own_lists(job->plan->arena, &morph);
    for (size_t i = 0; i < morph.ends->shapes.count; i++) {
        if (fitting_of(&morph, i) != WIRE)
            morph.ends[0].shapes.items[i].absent = morph.ends[1].shapes.items[i].absent = true;
    }
    const size_t count = (size_t)(last - first) + 1, first_place = job->builder->places.count;
    wbm_station *stations = wbm_arena_alloc(job->plan->arena, count, sizeof *stations);
    for (size_t i = 0; i < count; i++) stations[i] = wbm_ribbon_station(job->ribbon, first->layout, first[i].s);
    const wbm_sweep_end capped = {.capped = {0, SIZE_MAX}};
    wbm_sweep_run_shapes(job->builder,
                         &(wbm_sweep){&morph,
                                      stations,
                                      count,
                                      {capped, capped},
                                      .phasing = wbm_ribbon_phasing(job->ribbon, &job->plan->world->settings)});
    for (size_t i = first_place; i < job->builder->places.count; i++) job->builder->places.items[i].s = -1;
}

/* Whether the step from a slice has rails. Those of a road that ends stop short of the others. */
static bool is_railed(const rail_layer *job, const wbm_slice *slice) {
    if (!has_trams(slice->layout->zone->morph)) return false;
    for (int i = 0; i < 4 && !job->ribbon->goes_through; i++) {
        if (wbm_plan_nearest_other(job->plan, job->ribbon, slice[i / 2].edges[i % 2]).distance < RAIL_MARGIN)
            return false;
    }
    return true;
}

void wbm_junction_lay_rails(const wbm_node_plan *plan, wbm_builder *builder) {
    if (plan->node->kind != WBM_NODE_JUNCTION) return;
    rail_layer job = {plan, .builder = builder};
    for (job.ribbon = plan->ribbons; job.ribbon < plan->ribbons + plan->ribbon_count; job.ribbon++) {
        const wbm_slice *end = job.ribbon->slices.items + job.ribbon->slices.count - 1;
        for (const wbm_slice *slice = job.ribbon->slices.items; slice < end;) {
            const wbm_slice *first = slice;
            for (; slice < end && slice->layout == first->layout && is_railed(&job, slice); slice++)
                paint_rails(&job, slice);
            if (slice == first) {
                slice++;
            } else {
                hang_wires(&job, first, slice);
            }
        }
    }
}
