/* Makes strips from a cross-section, and takes a section out of a length of road. */
#include "road/strips/strips.h"

#include "road/section/transitions/transition.h"

#include <string.h>

/* Metres over which a section that ends square at its least width is flattened first. */
#define STUB_RAMP 1.5
/* Shares of a lane's width. Hatching has closed it by the first, and its line stops at the second, where it is too
 * narrow for a car and the rest is for merging. */
#define WEDGE_UNTIL 0.7
#define LINED_UNTIL 0.6

wbm_status wbm_stand_ins_create(wbm_registry *registry, wbm_profile **profile, wbm_error *error) {
    const wbm_material_desc looks[2] = {
        {.name = "plain verge",
         .color = {true, {0.34F, 0.42F, 0.23F}},
         .roughness = WBM_SOME(0.95),
         .grip = WBM_SOME(0.6),
         .pattern = WBM_PATTERN_GRASS},
        {.name = "hatching", .color = {true, {0.9F, 0.9F, 0.87F}}, .roughness = WBM_SOME(0.7)}};
    wbm_surface_desc surface = {.points = (wbm_uh[]){{0, 0}, {1, 0}}, .point_count = 2};
    wbm_marking_desc marking = {.at = 0.5};
    const wbm_section_desc desc = {"plain verge", "verge", &surface, 1, .markings = &marking, .marking_count = 1};
    wbm_section *section = NULL;
    wbm_status status = wbm_material_create(registry, &looks[0], &surface.material, error);
    if (status == WBM_OK) status = wbm_material_create(registry, &looks[1], &marking.material, error);
    if (status == WBM_OK) status = wbm_section_create(registry, &desc, &section, error);
    if (status == WBM_OK)
        status = wbm_profile_create(registry, &(wbm_profile_desc){.right = &section, .right_count = 1}, profile, error);
    wbm_section_release(section);
    wbm_resource_release(registry, surface.material.id);
    wbm_resource_release(registry, marking.material.id);
    return status;
}

wbm_infill wbm_infill_of(const wbm_cross_section *const cross_sections[2], const wbm_profile *stand_ins) {
    wbm_infill infill = {.joint = INFINITY};
    for (int end = 0; end < 2; end++) {
        infill.verge = wbm_find_verge(cross_sections[end], infill.verge);
        infill.paint = wbm_find_paint(cross_sections[end], infill.paint);
        for (int side = 0; side < 2; side++)
            infill.surfaces[side][end] = wbm_find_road_surface(cross_sections[end], side ? 1 : -1);
    }
    if (!infill.verge && stand_ins) infill.verge = stand_ins->cross_section.ground.edges->slot;
    infill.spare_paint = infill.paint || !stand_ins ? infill.paint : stand_ins->cross_section.stripes.items->slot;
    return infill;
}

/* The index of the first strip on the right. */
static size_t spine_index(const wbm_cross_section *cross_section) {
    size_t index = 0;
    while (index < cross_section->strips.count && cross_section->strips.items[index].side < 0) index++;
    return index;
}

wbm_strip_part wbm_strip_part_of(const wbm_cross_section *cross_section, size_t strip) {
    const wbm_strip *strips = cross_section->strips.items, *own = &strips[strip];
    const wbm_line *ground = &cross_section->ground;
    const size_t spine = spine_index(cross_section), innermost = spine - (own->side < 0);
    const size_t place = own->side < 0 ? innermost - strip : strip - innermost;
    const wbm_line line = {ground->points + own->first, ground->across + own->first, ground->edges + own->first,
                           own->last - own->first + 1};
    return (wbm_strip_part){own->slot,
                            own->side,
                            (int)place + (strips[innermost].slot->side != 0),
                            {true, true},
                            wbm_traits_of(cross_section, strip),
                            line,
                            line};
}

#define KEEP_ON_STRIP(scratch, kept, all, index)                                                                       \
    for (size_t k = 0; k < (all).count; k++) {                                                                         \
        if ((all).items[k].strip == (index)) WBM_APPEND(scratch, &(kept), (all).items[k]);                             \
    }

wbm_cross_section wbm_fittings_on(wbm_arena *scratch, const wbm_cross_section *cross_section, size_t strip) {
    wbm_cross_section fittings = {0};
    KEEP_ON_STRIP(scratch, fittings.shapes, cross_section->shapes, strip)
    KEEP_ON_STRIP(scratch, fittings.stripes, cross_section->stripes, strip)
    KEEP_ON_STRIP(scratch, fittings.repeats, cross_section->repeats, strip)
    return fittings;
}

wbm_road_strip wbm_road_strip_of(wbm_arena *scratch, const wbm_cross_section *cross_section, size_t strip) {
    return (wbm_road_strip){WBM_STRIP_SECTION,
                            cross_section->strips.items[strip].side,
                            {wbm_strip_part_of(cross_section, strip)},
                            1,
                            INFINITY,
                            {wbm_fittings_on(scratch, cross_section, strip)}};
}

wbm_road_strip wbm_spine_of(const wbm_cross_section *cross_section, int end) {
    const wbm_line point = {
        cross_section->ground.points + wbm_cross_section_border(cross_section, spine_index(cross_section)), .count = 1};
    return (wbm_road_strip){WBM_STRIP_SPINE, .parts = {{.is_at = {!end, end}, .own = point}}};
}

wbm_road_strip *wbm_strips_insert(wbm_strip_list *list, size_t index, const wbm_road_strip *strip) {
    WBM_ARENA_RESERVE(list->scratch, &list->strips, 1);
    wbm_road_strip *place = list->strips.items + index;
    memmove(place + 1, place, (list->strips.count++ - index) * sizeof *place);
    *place = *strip;
    return place;
}

wbm_strip_list wbm_strips_of(wbm_arena *arena, wbm_arena *scratch, const wbm_cross_section *cross_section,
                             const wbm_profile *stand_ins) {
    const wbm_cross_section *halved = wbm_cross_section_halved(scratch, cross_section);
    wbm_strip_list list = {arena, scratch,
                           .infill = wbm_infill_of((const wbm_cross_section *[]){halved, halved}, stand_ins)};
    for (size_t i = 0; i < WBM_COUNT_OF(list.stages.marks); i++) list.stages.marks[i] = INFINITY;
    WBM_ARENA_RESERVE(scratch, &list.strips, halved->strips.count + 1);
    for (size_t i = 0; i < halved->strips.count; i++)
        WBM_APPEND(scratch, &list.strips, wbm_road_strip_of(scratch, halved, i));
    const wbm_road_strip spine = wbm_spine_of(halved, 0);
    wbm_strips_insert(&list, spine_index(halved), &spine)->parts->is_at[1] = true;
    return list;
}

void wbm_strips_shape(wbm_strip_list *list, const wbm_shaping *const shapings[2]) {
    for (int end = 0; end < 2; end++) {
        const wbm_shaping *shaping = list->shapings[end] = shapings[end];
        if (!shaping || (end && shaping == shapings[0])) continue;
        const wbm_cross_section *own = &shaping->profile->cross_section;
        for (size_t i = 0; i < 2 * list->strips.count; i++) {
            wbm_strip_part *part = &list->strips.items[i / 2].parts[i % 2];
            for (size_t k = 0; part->is_at[end] && k < own->strips.count; k++) {
                if (own->strips.items[k].slot == part->slot) part->shaping = &shaping->sections[k];
            }
        }
    }
}

void wbm_part_scale(const wbm_strip_list *list, wbm_strip_part *part, wbm_scaling scaling) {
    scaling.earlier = part->scalings;
    part->scalings = wbm_arena_copy(list->scratch, &scaling, 1, sizeof scaling);
}

void wbm_part_cover(const wbm_strip_list *list, wbm_strip_part *part, wbm_cover cover) {
    cover.earlier = part->covers;
    if (cover.range.to > cover.range.from) part->covers = wbm_arena_copy(list->scratch, &cover, 1, sizeof cover);
}

void wbm_part_add_gap(const wbm_strip_list *list, wbm_strip_part *part, wbm_fitting_kind kind, wbm_gap gap) {
    const wbm_section_data *data = part->slot->section->data;
    const size_t count = kind == WBM_STANDING ? data->shape_count + data->repeat_count : data->marking_count;
    /* A lane with no line of its own may yet be given one. */
    if (count || (kind == WBM_LANE_LINES && wbm_part_has_lane(part, WBM_USE_CAR)))
        part->gaps[kind] = wbm_presence_without(list->arena, part->gaps[kind], gap);
}

/* Whether a lane for cars lies on one side of a strip, or something else that bounds the road's paving. */
static bool is_bounded(const wbm_strip_list *list, size_t index, int way, int end) {
    for (size_t i = index + (size_t)way; i < list->strips.count; i += (size_t)way) {
        const wbm_road_strip *strip = &list->strips.items[i];
        for (size_t k = 0; strip->kind == WBM_STRIP_SECTION && k < strip->part_count; k++) {
            const wbm_strip_part *part = &strip->parts[k];
            const bool is_paving = part->traits.is_carriageway || part->slot->section->data->is_kerb;
            if (wbm_part_has_lane(part, WBM_USE_CAR) || (is_paving && part->is_at[end])) return true;
        }
    }
    return false;
}

bool wbm_room_is_paved(const wbm_strip_list *list, size_t index, int end) {
    const wbm_road_strip *strip = &list->strips.items[index];
    const bool is_carriageway =
        strip->parts[strip->part_count - 1].traits.is_carriageway || strip->parts->traits.is_carriageway;
    return is_carriageway && is_bounded(list, index, -1, end) && is_bounded(list, index, 1, end);
}

void wbm_part_fill_in(const wbm_strip_list *list, wbm_strip_part *part, wbm_range range, bool is_paved) {
    const wbm_infill *infill = &list->infill;
    const wbm_range halves[2] = {{-INFINITY, infill->joint}, {infill->joint, INFINITY}};
    for (int end = 0; end < 2; end++) {
        const wbm_slot *road = is_paved ? infill->surfaces[part->side > 0][end].slot : NULL;
        const wbm_cover cover = {is_paved ? wbm_range_intersection(range, halves[end]) : range,
                                 wbm_look_of(road ? road : infill->verge), true, road ? infill->paint : NULL};
        if (is_paved || !end) wbm_part_cover(list, part, cover);
    }
}

/* What lies between two places of the closing fade and their like in the opening one. */
static wbm_gap gap_between(wbm_fade closing, wbm_fade opening, double from, double to) {
    return (wbm_gap){{from, to}, {isfinite(from) ? from - closing.whole : 0, isfinite(to) ? opening.whole - to : 0}};
}

/* Where a taper has this share of its width left. */
static double place_of_share(wbm_fade fade, double share) {
    if (!isfinite(fade.gone)) return fade.gone;
    wbm_range search = {0, 1};
    for (int i = 0; i < 24; i++)
        *(wbm_ease(wbm_range_middle(search)) < share ? &search.from : &search.to) = wbm_range_middle(search);
    return wbm_path_round(wbm_lerp(fade.gone, fade.room, search.to));
}

static void add_merge(const wbm_strip_list *list, wbm_strip_part *part, wbm_fade fade, int way) {
    const wbm_merge merge = {wbm_range_between(fade.room, fade.gone), way, part->merges};
    if (isfinite(fade.gone)) part->merges = wbm_arena_copy(list->scratch, &merge, 1, sizeof merge);
}

static void taper(const wbm_strip_list *list, wbm_strip_part *part, wbm_fade closing, wbm_fade opening) {
    const bool is_lane = wbm_part_has_lane(part, WBM_USE_CAR);
    const wbm_gap tapers = gap_between(closing, opening, closing.room, opening.room);
    if (part->traits.ending == WBM_ENDING_HATCHED) {
        wbm_part_cover(list, part, (wbm_cover){tapers.range, .hatching = list->infill.spare_paint});
        for (int i = 0; is_lane && i < 2; i++) {
            const wbm_fade fade = i ? opening : closing;
            const wbm_wedge wedge = {fade.room, place_of_share(fade, WEDGE_UNTIL)};
            if (isfinite(wedge.tip))
                wbm_part_cover(list, part,
                               (wbm_cover){wbm_range_between(wedge.tip, wedge.base),
                                           .hatching = list->infill.spare_paint, .wedge = wedge});
        }
        for (wbm_fitting_kind kind = WBM_SOLID_LINES; kind <= WBM_LANE_LINES; kind++)
            wbm_part_add_gap(list, part, kind, tapers);
        return;
    }
    wbm_part_add_gap(
        list, part, WBM_LANE_LINES,
        gap_between(closing, opening, place_of_share(closing, LINED_UNTIL), place_of_share(opening, LINED_UNTIL)));
    wbm_part_add_gap(list, part, WBM_SOLID_LINES, gap_between(closing, opening, closing.gone, opening.gone));
    if (is_lane) add_merge(list, part, closing, 1);
    if (is_lane) add_merge(list, part, opening, -1);
}

/* From these two places on, only the section's room is left. */
static void end_square(const wbm_strip_list *list, wbm_strip_part *part, wbm_gap gap, const double ramps[2],
                       bool is_paved) {
    const wbm_range range = gap.range;
    wbm_part_fill_in(list, part, range, is_paved);
    for (wbm_fitting_kind kind = WBM_SOLID_LINES; kind <= WBM_LANE_LINES; kind++)
        wbm_part_add_gap(list, part, kind, gap);
    const bool has_ramps = (ramps[0] > 0 || !isfinite(range.from)) && (ramps[1] > 0 || !isfinite(range.to));
    if (part->traits.relief > WBM_FINEST_DETAIL && has_ramps)
        wbm_part_scale(
            list, part,
            (wbm_scaling){WBM_SCALED_RELIEF, 0, {range.from - ramps[0], range.from}, {range.to, range.to + ramps[1]}});
}

void wbm_part_leave_out(const wbm_strip_list *list, wbm_strip_part *part, wbm_fade closing, wbm_fade opening,
                        bool is_paved) {
    const wbm_gap bare = gap_between(closing, opening, closing.bare, opening.bare);
    wbm_part_add_gap(list, part, WBM_STANDING, bare);
    if (part->traits.ending == WBM_ENDING_NOSE || part->traits.ending == WBM_ENDING_ABUTTING) {
        wbm_part_scale(list, part,
                       (wbm_scaling){WBM_SCALED_SIZE, 0, {closing.bare, closing.room}, {opening.room, opening.bare}});
        for (wbm_fitting_kind kind = WBM_SOLID_LINES; kind <= WBM_LANE_LINES; kind++)
            wbm_part_add_gap(list, part, kind, bare);
        return;
    }
    wbm_part_scale(list, part,
                   (wbm_scaling){WBM_SCALED_SIZE, 0, {closing.room, closing.gone}, {opening.gone, opening.room}});
    const wbm_section_data *data = part->slot->section->data;
    if (part->traits.ending == WBM_ENDING_SQUARE) {
        const wbm_gap gap = gap_between(closing, opening, closing.room, opening.room);
        end_square(list, part, gap, (double[]){gap.room[0] - bare.room[0], gap.room[1] - bare.room[1]}, is_paved);
        return;
    }
    taper(list, part, closing, opening);
    if (data->min_width == 0 || data->width == 0) return;
    const double share = wbm_min(data->min_width / data->width, 1);
    const wbm_gap gap = gap_between(closing, opening, place_of_share(closing, share), place_of_share(opening, share));
    end_square(list, part, gap, (double[]){wbm_min(STUB_RAMP, gap.room[0]), wbm_min(STUB_RAMP, gap.room[1])}, is_paved);
}

wbm_road_strip wbm_infill_strip(const wbm_strip_list *list, const wbm_strip_part *owner, int side, wbm_fade closing,
                                wbm_fade opening) {
    const wbm_line line = wbm_line_new(list->scratch, 2, false);
    line.points[1] = (wbm_uh){owner->traits.width, owner->traits.fall};
    const wbm_uh tangent = wbm_uh_unit_or(line.points[1], (wbm_uh){1, 0});
    line.edges[0] = (wbm_edge){owner->own.edges->slot, {tangent, tangent}};
    const wbm_strip_traits traits = {
        .is_carriageway = owner->traits.is_carriageway, .width = owner->traits.width, .fall = owner->traits.fall};
    wbm_strip_part part = {owner->slot,
                           owner->side,
                           owner->number,
                           {owner->is_at[0], owner->is_at[1]},
                           traits,
                           line,
                           line,
                           .shaping = owner->shaping,
                           .scalings = owner->scalings};
    wbm_part_scale(list, &part, (wbm_scaling){WBM_SCALED_SIZE, 0, WBM_LONG_BEFORE, {closing.bare, closing.room}});
    wbm_part_scale(list, &part,
                   (wbm_scaling){WBM_SCALED_SIZE, 0, {closing.room, closing.gone}, {opening.gone, opening.room}});
    wbm_part_scale(list, &part, (wbm_scaling){WBM_SCALED_SIZE, 0, {opening.room, opening.bare}, WBM_LONG_AFTER});
    return (wbm_road_strip){WBM_STRIP_INFILL, side, {part}, 1, INFINITY};
}
