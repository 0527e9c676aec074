/* Gives a road the parallel lanes of the ramps that leave and join it, as side edits after its own.
 *
 * Each is two stretches that insert the same section, and so become one edit: a long transition at one end makes the
 * taper, and the other end is square, under the ramp. Where an entry's taper would run into the next exit's, those
 * become one as well, which is a weaving lane. */
#include "road/ramp/terminal.h"

#include "road/section/carriageway.h"
#include "road/section/strip_traits.h"

/* Metres: the line between the road and the parallel lane is broad, with short dashes. One between two parallel lanes
 * is an ordinary one. */
#define BROAD_LINE 0.25
#define BROAD_DASH 3.0
#define LANE_LINE 0.12
#define LANE_DASH 3.0
#define LANE_GAP 6.0

typedef struct lane_job {
    wbm_arena arena;
    const wbm_alignment *road;
    const wbm_ramp_end *ends;
    size_t count;
    wbm_side drive_on;
    wbm_road_spec **spec;
    WBM_ARRAY(wbm_section *) made; /* Held. */
} lane_job;

static size_t outermost_strip(const wbm_terminal_site *site) {
    const wbm_strips lanes = wbm_carriageway_strips(site->cross_section);
    return site->side > 0 ? lanes.end - 1 : lanes.first;
}

/* An edge line that lies within the road's outermost lane stays there, in place of the dashes. The parallel lane then
 * brings one of its own. */
static bool find_edge_line(const wbm_terminal_site *site, wbm_marking_desc *marking) {
    const wbm_cross_section *cross_section = site->cross_section;
    size_t stripe = 0, edge = 0;
    if (!wbm_find_edge_line(cross_section, site->side, &stripe, &edge)) return false;
    const wbm_stripe *line = &cross_section->stripes.items[stripe];
    const double inset = (cross_section->ground.points[edge].u - line->offset) * site->side;
    *marking = (wbm_marking_desc){line->slot->material, site->width - inset, line->width};
    return line->strip == outermost_strip(site) && inset < site->width;
}

/* With the ramp's lanes, and the road's surface and paint. It has no crossfall of its own, as the ramp that carries it
 * on is fitted to the plane of the road's bank. */
static wbm_status make_section(lane_job *work, const wbm_terminal_site *site, wbm_section **section, wbm_error *error) {
    const wbm_slot *surface = wbm_find_road_surface(site->cross_section, site->side).slot;
    const wbm_slot *paint = surface && !surface->is_loose ? wbm_find_paint(site->cross_section, NULL) : NULL;
    wbm_lane_desc *lanes = WBM_ARENA_NEW(&work->arena, wbm_lane_desc, site->lanes.count);
    wbm_marking_desc *markings = WBM_ARENA_NEW(&work->arena, wbm_marking_desc, site->lanes.count + 1);
    const bool has_edge_line = find_edge_line(site, markings);
    size_t marking_count = has_edge_line;
    for (size_t i = 0; i < site->lanes.count; i++) {
        const wbm_zone_lane *lane = &site->lanes.items[site->side == site->way ? i : site->lanes.count - 1 - i];
        const double from = wbm_max(lane->offsets[0] - lane->width / 2, 0);
        lanes[i] = (wbm_lane_desc){from, wbm_min(from + lane->width, site->width),
                                   .direction = site->way > 0 ? WBM_DIRECTION_FORWARD : WBM_DIRECTION_BACKWARD};
        if (!paint || (i == 0 && has_edge_line)) continue;
        markings[marking_count++] =
            i ? (wbm_marking_desc){paint->material, from + LANE_LINE / 2, LANE_LINE, LANE_DASH, LANE_GAP}
              : (wbm_marking_desc){paint->material, from + BROAD_LINE / 2, BROAD_LINE, BROAD_DASH, BROAD_DASH};
    }
    const wbm_uh points[] = {{0, 0}, {site->width, 0}};
    const wbm_surface_desc ground = {surface ? surface->material : (wbm_material){0}, points, 2,
                                     .uv = surface && surface->has_own_uv ? WBM_UV_SECTION : WBM_UV_ROAD};
    const wbm_section_desc desc = {"parallel lane",
                                   "parallel",
                                   &ground,
                                   1,
                                   .markings = markings,
                                   .marking_count = marking_count,
                                   .lanes = lanes,
                                   .lane_count = site->lanes.count};
    WBM_ARENA_RESERVE(&work->arena, &work->made, 1);
    WBM_TRY(wbm_section_create(site->road->spec->desc.profile->registry, &desc, section, error));
    work->made.items[work->made.count++] = *section;
    return WBM_OK;
}

/* Names the outermost lane by its role where that will do, so that it is still found after a change of profile. */
static wbm_selector outermost_lane(const wbm_terminal_site *site) {
    const wbm_strip *strips = site->cross_section->strips.items;
    const size_t lane = outermost_strip(site);
    if (strips[lane].slot->side != site->side) return (wbm_selector){.number = WBM_SOME(0)};
    wbm_section *section = strips[lane].slot->section;
    const wbm_selector by_role = {.name = section->data->role};
    bool will_do = *by_role.name;
    for (size_t i = 0; i < site->cross_section->strips.count; i++) {
        const bool is_beyond = site->side > 0 ? i > lane : i < lane;
        will_do &= !is_beyond || !wbm_selector_rank(&by_role, strips[i].slot->section, WBM_NO_NUMBER);
    }
    return will_do ? by_role : (wbm_selector){section};
}

static wbm_status add_stretches(lane_job *work, const wbm_terminal_site *site, wbm_stretch_desc stretches[2],
                                wbm_error *error) {
    wbm_side_edit edit = {site->asked->section, outermost_lane(site)};
    if (edit.insert) {
        const wbm_section_width_desc width = {{edit.insert}, site->width};
        edit.widths = (wbm_widths){wbm_arena_copy(&work->arena, &width, 1, sizeof width), 1};
    } else {
        WBM_TRY(make_section(work, site, &edit.insert, error));
    }
    const double far = site->s - site->outward * site->lane, middle = (far + site->s) / 2;
    const wbm_range ranges[2] = {wbm_range_between(far, middle),
                                 wbm_range_between(middle, site->s + site->outward * WBM_RAMP_OVERLAP)};
    for (int i = 0; i < 2; i++) {
        stretches[i] = (wbm_stretch_desc){ranges[i].from, ranges[i].to, {.transition = WBM_SOME(i ? 0 : site->taper)}};
        *(site->side > 0 ? &stretches[i].right : &stretches[i].left) = edit;
    }
    return WBM_OK;
}

static int compare_sites(const void *first, const void *second) {
    const wbm_terminal_site *a = first, *b = second;
    const double keys[][2] = {{a->s, b->s},       {a->side, b->side},   {a->end, b->end},
                              {a->lane, b->lane}, {a->taper, b->taper}, {a->width, b->width}};
    size_t i = 0;
    while (i + 1 < WBM_COUNT_OF(keys) && keys[i][0] == keys[i][1]) i++;
    return WBM_COMPARE(keys[i][0], keys[i][1]);
}

static wbm_status add_lanes(void *user, wbm_error *error) {
    lane_job *work = user;
    wbm_terminal_site *sites = wbm_arena_alloc(&work->arena, work->count, sizeof *sites);
    for (size_t i = 0; i < work->count; i++) {
        const wbm_ramp_end *own = &work->ends[i];
        sites[i] = wbm_terminal_site_of(&work->arena, &own->ramp->desc, own->end, work->road, work->drive_on);
    }
    wbm_sort(sites, work->count, sizeof *sites, compare_sites);
    const wbm_road_spec *own = work->road->spec;
    wbm_road_desc desc = own->desc;
    wbm_stretch_desc *stretches =
        wbm_arena_alloc(&work->arena, desc.stretch_count + 2 * work->count, sizeof *stretches);
    for (size_t i = 0; i < desc.stretch_count; i++) stretches[i] = desc.stretches[i];
    desc.stretches = stretches;
    for (const wbm_terminal_site *site = sites; site < sites + work->count; site++) {
        if (!site->has_lanes || !site->lanes.count) continue;
        WBM_TRY(add_stretches(work, site, stretches + desc.stretch_count, error));
        desc.stretch_count += 2;
    }
    const wbm_anchor *anchor = &work->road->anchor;
    WBM_TRY(wbm_spec_create(work->arena.allocator, &desc, anchor->profile ? &anchor->point.position : NULL, work->spec,
                            error));
    (*work->spec)->lead_in = own->lead_in;
    (*work->spec)->given_count = own->given_count;
    return WBM_OK;
}

wbm_status wbm_spec_with_parallel_lanes(const wbm_alignment *road, const wbm_ramp_end *ends, size_t count,
                                        wbm_side drive_on, wbm_road_spec **spec, wbm_error *error) {
    lane_job work = {{road->arena.allocator}, road, ends, count, drive_on, spec};
    const wbm_status status = wbm_arena_run(&work.arena, add_lanes, &work, error);
    for (size_t i = 0; i < work.made.count; i++) wbm_section_release(work.made.items[i]);
    wbm_arena_free(&work.arena);
    return status;
}
