/* Lays a transition over a range: which strip does what in which stage, and where the looks change.
 *
 * The carriageway keeps the surface of its narrow end until it is at full width, and changes there, at one joint. Its
 * lines change at the narrow end, so that they lead through the taper. All else that has a partner changes halfway. */
#include "road/section/transitions/shape_morph.h"
#include "road/strips/staging.h"

/* Metres between the end of one barrier and the start of the next. */
#define BETWEEN_BARRIERS 0.5
/* Metres: the depth of the apron across the end of a road, in which a path gives up its room. */
#define APRON 0.5

typedef struct stager {
    const wbm_staging *staging;
    wbm_strip_list list;
    wbm_range range, shift;
    double middle, paint_joint;
} stager;

static bool is_loose(wbm_look look) { return look.slot && look.slot->is_loose; }

static void place_joints(stager *work) {
    wbm_infill *infill = &work->list.infill;
    const int wide = work->staging->wide_end;
    const bool loose[2] = {is_loose(infill->surfaces[1][0]), is_loose(infill->surfaces[1][1])};
    work->middle = wbm_path_round(wbm_range_middle(work->shift));
    infill->joint = wide < 0 || (loose[0] && loose[1]) ? work->middle : wbm_range_end(work->shift, wide);
    work->paint_joint = wide < 0 || loose[0] || loose[1] ? infill->joint : wbm_range_end(work->shift, !wide);
}

/* All that lies past a place, seen from one end of the transition. */
static wbm_gap gap_past(const stager *work, int end, double s) {
    if (end) return (wbm_gap){{-INFINITY, s}, {0, work->range.to - s}};
    return (wbm_gap){{s, INFINITY}, {s - work->range.from, 0}};
}

static void keep_to_end(const stager *work, wbm_fitting *own, wbm_fitting *other, int end, double s) {
    own->presence = other->presence = wbm_presence_without(work->list.arena, NULL, gap_past(work, end, s));
}

static bool look_alike(const wbm_stripe *a, const wbm_stripe *b) {
    return a->slot->material_hash == b->slot->material_hash && a->marking->gap == b->marking->gap &&
           a->marking->paint == b->marking->paint;
}

/* A line that becomes another kind is two, which meet at a place. */
static void part_stripes(const stager *work, wbm_cross_section fittings[2], double s) {
    for (size_t i = 0, count = fittings->stripes.count; i < count; i++) {
        wbm_stripe pair[2] = {fittings[0].stripes.items[i], fittings[1].stripes.items[i]};
        if (!pair[0].absent && !pair[1].absent && look_alike(&pair[0], &pair[1])) continue;
        for (int end = 0, made = 0; end < 2; end++) {
            if (pair[end].absent) continue;
            wbm_stripe own = pair[end], other = own;
            other.offset = pair[!end].offset;
            other.width = pair[!end].width;
            keep_to_end(work, &own.fitting, &other.fitting, end, s);
            for (int k = 0; k < 2; k++) {
                if (made) WBM_APPEND(work->list.scratch, &fittings[k].stripes, own);
                fittings[k].stripes.items[made ? fittings[k].stripes.count - 1 : i] = k == end ? own : other;
            }
            made++;
        }
    }
}

/* The grass between a track's ruts does not fork where the track widens: it ends. */
static void even_out(const stager *work, wbm_strip_part *part, int end) {
    const wbm_look surface = work->list.infill.surfaces[part->side > 0][end];
    if (work->staging->wide_end != !end || !is_loose(surface) || !wbm_part_has_lane(part, WBM_USE_CAR) ||
        part->slot->side)
        return;
    const double joint = work->list.infill.joint;
    wbm_part_cover(&work->list, part, (wbm_cover){wbm_range_between(wbm_range_end(work->shift, end), joint), surface});
}

/* Whether a repeat is only there to carry a wire that one end of the transition alone has. */
static bool is_mast(const stager *work, const wbm_placed_repeat *placed, int end) {
    for (size_t i = 0; i < work->list.strips.count && !placed->repeat->has_light; i++) {
        const wbm_road_strip *strip = &work->list.strips.items[i];
        for (size_t k = 0; strip->part_count == 1 && strip->parts->is_at[end] && k < strip->fittings->shapes.count;
             k++) {
            if (isfinite(wbm_mast_distance(placed, &strip->fittings->shapes.items[k]))) return true;
        }
    }
    return false;
}

/* What stands on only one part of a strip rides the ground as far as the joint. */
static void lay_pair(const stager *work, wbm_road_strip *strip) {
    const bool is_carriageway = strip->parts[0].traits.is_carriageway && strip->parts[1].traits.is_carriageway;
    const bool is_island =
        strip->parts[0].traits.ending == WBM_ENDING_NOSE || strip->parts[1].traits.ending == WBM_ENDING_NOSE;
    strip->joint = is_carriageway && !is_island ? work->list.infill.joint : work->middle;
    /* Beside a path there is only its own verge, right up to the road. */
    const int path_end = work->list.infill.surfaces[0][0].slot != NULL;
    if (work->staging->apron && strip->kind == WBM_STRIP_SECTION)
        wbm_part_cover(&work->list, &strip->parts[path_end],
                       (wbm_cover){work->shift, wbm_look_of(work->list.infill.verge), true});
    if (work->staging->apron) strip->joint = wbm_range_end(work->shift, !path_end);
    for (int end = 0; end < 2 && is_carriageway && strip->kind == WBM_STRIP_SECTION; end++)
        even_out(work, &strip->parts[end], end);
    wbm_cross_section *fittings = strip->fittings;
    for (int end = 0; end < 2; end++) fittings[end] = wbm_cross_section_copy(work->list.scratch, &fittings[end]);
    part_stripes(work, fittings,
                 is_carriageway || strip->kind == WBM_STRIP_EDGE_LINE ? work->paint_joint : work->middle);
    const double clear = wbm_min(BETWEEN_BARRIERS, wbm_range_length(work->shift) / 8) / 2;
    for (int end = 0; end < 2; end++) {
        const double s = work->middle + (end ? clear : -clear);
        for (size_t i = 0; i < fittings->shapes.count; i++) {
            wbm_shape *own = &fittings[end].shapes.items[i], *other = &fittings[!end].shapes.items[i];
            if (other->absent) keep_to_end(work, &own->fitting, &other->fitting, end, s);
        }
        for (size_t i = 0; i < fittings->repeats.count; i++) {
            wbm_placed_repeat *own = &fittings[end].repeats.items[i], *other = &fittings[!end].repeats.items[i];
            if (other->absent)
                keep_to_end(work, &own->fitting, &other->fitting, end,
                            is_mast(work, own, end) ? wbm_fade_of(&work->list.stages, end).bare : s);
        }
    }
}

/* Paving that only one end has takes the other end's surface, as far as that reaches. */
static void share_surface(const stager *work, wbm_strip_part *part, int end) {
    const wbm_look *surfaces = work->list.infill.surfaces[part->side > 0];
    if (!part->traits.is_carriageway || !surfaces[0].slot || !surfaces[1].slot) return;
    if (surfaces[0].slot->material_hash == surfaces[1].slot->material_hash) return;
    const bool is_lane = wbm_part_has_lane(part, WBM_USE_ANY);
    const bool is_alike =
        part->own.count > 1 && wbm_edge_look(part->own.edges).slot->material_hash == surfaces[end].slot->material_hash;
    if (!is_lane && !is_alike && !is_loose(surfaces[!end])) return;
    const wbm_gap beyond = gap_past(work, end, work->list.infill.joint);
    wbm_look look = surfaces[!end];
    if (!is_lane) look = wbm_look_of(look.slot);
    wbm_part_cover(&work->list, part, (wbm_cover){beyond.range, look});
    for (wbm_fitting_kind kind = WBM_SOLID_LINES; is_loose(surfaces[!end]) && kind <= WBM_LANE_LINES; kind++)
        wbm_part_add_gap(&work->list, part, kind, beyond);
}

static const wbm_strip_part *part_at(const wbm_road_strip *strip, int end) {
    return strip->kind == WBM_STRIP_SECTION && wbm_strip_is_at(strip, end)
               ? &strip->parts[strip->part_count == 2 && end]
               : NULL;
}

/* The next section outward that one end has. Its index is past the list's ends if there is none. */
static size_t next_outward(const wbm_strip_list *list, size_t index, int end) {
    const size_t step = (size_t)list->strips.items[index].side;
    for (index += step; index < list->strips.count && !part_at(&list->strips.items[index], end); index += step) {}
    return index;
}

/* Of a road that only this end has. */
static wbm_range apron_of(const stager *work, int end) {
    const double s = wbm_range_end(work->shift, end),
                 depth = wbm_path_round(wbm_min(APRON, wbm_range_length(work->shift) / 2));
    return (wbm_range){end ? s - depth : s, end ? s : s + depth};
}

static void lay_apron(const stager *work, wbm_strip_part *part) {
    if (!work->staging->apron || !part->traits.is_carriageway) return;
    wbm_part_cover(&work->list, part,
                   (wbm_cover){apron_of(work, part->is_at[1]), wbm_look_of(work->staging->apron), true});
}

static bool is_pavement(const wbm_strip_part *part) {
    return wbm_part_has_lane(part, WBM_USE_FOOT) && part->traits.width > 0 && part->traits.relief <= WBM_FLUSH;
}

/* Gives an infill the look of the pavement outside it, wherever there is one. False if that strip is none. */
static bool join_pavement(const stager *work, wbm_road_strip *infill, const wbm_road_strip *outside) {
    const int end = infill->parts->is_at[1];
    if (!is_pavement(part_at(outside, end))) return false;
    const double start = outside->part_count == 2 ? outside->joint : wbm_fade_of(&work->list.stages, end).room;
    for (int k = 0; k < 2; k++) {
        const wbm_strip_part *part = part_at(outside, k);
        if (!part || !is_pavement(part)) continue;
        const wbm_edge *inner = &part->own.edges[outside->side < 0 ? part->own.count - 2 : 0];
        const wbm_look look = wbm_look_of(wbm_edge_look(inner).slot);
        wbm_part_cover(&work->list, infill->parts, (wbm_cover){gap_past(work, !k, start).range, look, true});
    }
    return true;
}

/* Keeps the room for a nose. An island's lies beside it, as hatched road. That of parking or a kerb lies behind the
 * kerb, and is part of the pavement if there is one. */
static void add_infill(stager *work, size_t index) {
    wbm_strip_list *list = &work->list;
    wbm_strip_part owner = list->strips.items[index].parts[0];
    const int end = owner.is_at[1];
    const wbm_fade fade = wbm_fade_of(&list->stages, end);
    owner.scalings = NULL;
    wbm_road_strip strip = wbm_infill_strip(list, &owner, list->strips.items[index].side,
                                            end ? wbm_fade_at(-INFINITY) : fade, end ? fade : wbm_fade_at(INFINITY));
    const wbm_section_data *data = strip.parts->slot->section->data;

    size_t next = next_outward(list, index, end);
    const bool is_behind_kerb = data->is_parking && next < list->strips.count &&
                                part_at(&list->strips.items[next], end)->slot->section->data->is_kerb;
    const bool is_paved = !is_behind_kerb && !work->staging->has_no_road && wbm_room_is_paved(list, index, !end);
    if (is_behind_kerb) index = next, next = next_outward(list, next, end);
    wbm_part_fill_in(list, strip.parts, (wbm_range){-INFINITY, INFINITY}, is_paved);
    if (!is_paved && next < list->strips.count && join_pavement(work, &strip, &list->strips.items[next]))
        index = next - (size_t)strip.side;
    if (!data->is_parking) lay_apron(work, strip.parts);
    wbm_strips_insert(list, index + (strip.side > 0), &strip);
}

/* Whether verge keeps the room for a strip that lies inside this one. */
static bool lies_out_in_verge(const stager *work, size_t index) {
    const wbm_strip_list *list = &work->list;
    const int side = list->strips.items[index].side;
    for (size_t i = index - (size_t)side; i < list->strips.count && list->strips.items[i].side == side;
         i -= (size_t)side) {
        const wbm_road_strip *inner = &list->strips.items[i];
        if (inner->part_count != 1 || inner->parts->traits.ending != WBM_ENDING_SQUARE) continue;
        if (work->staging->has_no_road || !wbm_room_is_paved(list, i, inner->parts->is_at[0])) return true;
    }
    return false;
}

static void lay_alone(const stager *work, size_t index) {
    wbm_strip_part *part = work->list.strips.items[index].parts;
    const int end = part->is_at[1];
    wbm_fade fade = wbm_fade_of(&work->list.stages, end);
    if (part->traits.ending == WBM_ENDING_ABUTTING) {
        const wbm_range apron = apron_of(work, !end);
        fade.bare = wbm_range_end(apron, end);
        fade.room = fade.gone = wbm_range_end(apron, !end);
    }
    /* It would be a needle out in the grass. */
    if (part->traits.ending == WBM_ENDING_TAPER && !part->traits.is_carriageway && lies_out_in_verge(work, index))
        part->traits.ending = WBM_ENDING_SQUARE;
    const bool has_road = !work->staging->has_no_road,
               is_paved = has_road && wbm_room_is_paved(&work->list, index, !end);
    if (has_road) share_surface(work, part, end);
    wbm_part_leave_out(&work->list, part, end ? wbm_fade_at(-INFINITY) : fade, end ? fade : wbm_fade_at(INFINITY),
                       is_paved);
}

static bool has_nose(const wbm_road_strip *strip) {
    return strip->kind == WBM_STRIP_SECTION && strip->part_count == 1 && strip->parts->traits.ending == WBM_ENDING_NOSE;
}

/* The room that is kept for a road leaves out that of the path which runs up to it, so that nothing outside jumps. */
static void make_way_for_path(const stager *work, int side) {
    double widths[2] = {0}; /* Of the road and of the path. */
    for (int pass = 0; pass < 2; pass++) {
        for (wbm_road_strip *strip = work->list.strips.items; strip < work->list.strips.items + work->list.strips.count;
             strip++) {
            wbm_strip_part *part = strip->parts;
            const bool is_path = part->traits.ending == WBM_ENDING_ABUTTING;
            const bool is_road = part->traits.ending == WBM_ENDING_SQUARE && part->traits.is_carriageway;
            if (strip->part_count != 1 || strip->side != side || (!is_path && !is_road)) continue;
            if (!pass) widths[is_path] += part->traits.width;
            if (!pass || is_path || widths[0] == 0) continue;
            const int end = part->is_at[1];
            const wbm_range apron = apron_of(work, end);
            wbm_part_scale(&work->list, part,
                           (wbm_scaling){WBM_SCALED_WIDTH, wbm_max(1 - widths[1] / widths[0], 0),
                                         end ? WBM_LONG_BEFORE : apron, end ? apron : WBM_LONG_AFTER});
        }
    }
}

wbm_strip_list wbm_staging_lay(wbm_arena *scratch, const wbm_staging *staging, wbm_range range) {
    stager work = {staging, staging->list, range};
    wbm_strip_list *list = &work.list;
    list->scratch = scratch;
    list->strips.capacity = list->strips.count;
    WBM_ARENA_RESERVE(scratch, &list->strips, 1);
    list->stages = wbm_stages_between(&staging->needs, range.from, range.to);
    list->travel = staging->needs.travel.u;
    work.shift = wbm_stages_shift(&list->stages);
    place_joints(&work);
    for (size_t i = 0; i < list->strips.count; i++) {
        if (list->strips.items[i].part_count == 2) lay_pair(&work, &list->strips.items[i]);
        if (list->strips.items[i].part_count == 1) lay_alone(&work, i);
        if (list->strips.items[i].part_count == 1) lay_apron(&work, list->strips.items[i].parts);
    }
    for (int side = -1; staging->apron && side <= 1; side += 2) make_way_for_path(&work, side);
    /* Each goes outward of its owner, and so moves none that is still to come. */
    for (size_t i = 0; i < list->strips.count; i++) {
        if (list->strips.items[i].side > 0 && has_nose(&list->strips.items[i])) add_infill(&work, i);
    }
    for (size_t back = 1; back <= list->strips.count; back++) {
        const size_t i = list->strips.count - back;
        if (list->strips.items[i].side < 0 && has_nose(&list->strips.items[i])) add_infill(&work, i);
    }
    return work.list;
}
