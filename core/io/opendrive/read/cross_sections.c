/* Lays a road's lanes out as lane sections.
 *
 * The file's sections are cut wherever a mark, a surface or a height changes. Each piece is a profile of the caller's
 * sections: for each lane a step up to it, the lane itself and its mark. Pieces that only carry the last one on are
 * joined to it.
 *
 * Fillers outside the last lane are left out. A connecting road often has them only to set its lane off from its
 * reference line, and those become its offset. */
#include "base/hash.h"
#include "io/opendrive/read/layout.h"
#include "road/exact/polynomials.h"

/* Metres. */
#define SHORTEST_PIECE 0.3
#define NO_WIDTH 0.002
#define LEAST_STEP 0.02      /* A lower one is taken up by the lane's own slope. */
#define SAME_WIDTH 0.001     /* Across a cut, for two pieces to be one. */
#define NARROWEST_JOINED 0.5 /* A lane that is narrower at a cut may end there. */
#define LEAST_NEGATIVE 0.01

typedef struct strip {
    wbm_section *section;
    wbm_xodr_cubics widths; /* By the file's `s`. None for a step or a mark. */
    double rise;
    bool is_level;
} strip;

typedef WBM_ARRAY(strip) strips;

typedef struct piece {
    wbm_range range;
    strips sides[2];
    wbm_section *centre;
    wbm_optional height; /* Of the first lane's inner edge. */
} piece;

typedef struct cutter {
    wbm_xodr_layer *work;
    const wbm_xodr_laid *road;
    bool keeps_fillers;
    WBM_ARRAY(piece) pieces;
    wbm_xodr_cubics offsets; /* To the right. */
    /* For the section in hand. */
    wbm_xodr_cubics widths[2][WBM_MAX_OPENDRIVE_LANES];
} cutter;

static wbm_cubic cubic_at(wbm_xodr_cubics list, double s, bool before) {
    return wbm_polynomials_at(wbm_xodr_list(list), s, before);
}

static double next_start(wbm_xodr_cubics list, double s) {
    if (!list.count) return INFINITY;
    const size_t index =
        wbm_last_at_or_below(list.items, list.count, sizeof *list.items, s) + (s >= list.items->distance);
    return index < list.count ? list.items[index].distance : INFINITY;
}

static bool is_constant(const wbm_polynomial *own) { return own->b == 0 && own->c == 0 && own->d == 0; }

/* Adds `a` times `factors[0]` plus `b` times `factors[1]` over a range to a list. */
static void add_sum(const cutter *cut, wbm_arena *arena, wbm_xodr_cubics *sum, wbm_xodr_cubics a, wbm_xodr_cubics b,
                    const double factors[2], wbm_range range) {
    for (double s = range.from; s < range.to && cut->work->width_count <= WBM_MAX_OPENDRIVE_WIDTHS;) {
        const wbm_cubic p = cubic_at(a, s, false), q = cubic_at(b, s, false);
        const double x = factors[0], y = factors[1];
        const wbm_polynomial made = {s, x * p.value + y * q.value, x * p.slope + y * q.slope,
                                     x * p.square + y * q.square, x * p.cube + y * q.cube};
        const wbm_polynomial *last = sum->count ? &sum->items[sum->count - 1] : NULL;
        if (!last || !is_constant(last) || !is_constant(&made) || last->a != made.a) WBM_APPEND(arena, sum, made);
        cut->work->width_count++;
        s = wbm_min(next_start(a, s), next_start(b, s));
    }
}

static wbm_xodr_cubics sum_of(const cutter *cut, wbm_xodr_cubics a, wbm_xodr_cubics b, const double factors[2],
                              wbm_range range) {
    wbm_xodr_cubics sum = {0};
    add_sum(cut, cut->work->scratch, &sum, a, b, factors, range);
    return sum;
}

const wbm_xodr_section *wbm_xodr_section_at(const wbm_xodr_road *road, double s) {
    return &road->sections.items[wbm_last_at_or_below(road->sections.items, road->sections.count,
                                                      sizeof *road->sections.items, s)];
}

static bool has_border(const wbm_xodr_lane *lane) { return lane->borders.count && !lane->widths.count; }

double wbm_xodr_edge_at(const wbm_xodr_road *road, const wbm_xodr_section *section, int side, size_t lanes, double s) {
    const bool is_end = s > section->s;
    double t = cubic_at(road->offsets, s, is_end).value;
    for (size_t i = 0; i < lanes; i++) {
        const wbm_xodr_lane *lane = &section->sides[side].items[i];
        t = has_border(lane) ? cubic_at(lane->borders, s, is_end).value
                             : t + (side ? -1 : 1) * wbm_max(cubic_at(lane->widths, s, is_end).value, 0);
    }
    return t;
}

/* A border is the `t` of a lane's outer edge. */
static void find_widths(cutter *cut, const wbm_xodr_section *section, int side, wbm_range range) {
    const wbm_xodr_road *road = cut->road->own;
    const wbm_xodr_lanes *lanes = &section->sides[side];
    const double outward = side ? -1 : 1;
    size_t bordered = lanes->count;
    while (bordered && !has_border(&lanes->items[bordered - 1])) bordered--;
    wbm_xodr_cubics inner = road->offsets;
    for (size_t i = 0; i < lanes->count; i++) {
        const wbm_xodr_lane *lane = &lanes->items[i];
        wbm_xodr_cubics *widths = &cut->widths[side][i];
        *widths =
            has_border(lane) ? sum_of(cut, lane->borders, inner, (double[]){outward, -outward}, range) : lane->widths;
        if (i + 1 < bordered) inner = sum_of(cut, inner, *widths, (double[]){1, outward}, range);
        const double least = wbm_polynomials_extent(wbm_xodr_list(*widths), range).from;
        if (least < -LEAST_NEGATIVE)
            wbm_xodr_warn(&cut->work->warnings, lane->line, road->id,
                          "the width of lane %d falls to %.3g m, and is taken as 0 there", lane->id, least);
    }
}

static wbm_section *mark_at(const cutter *cut, const wbm_xodr_steps *marks, double s) {
    const wbm_xodr_step *step = wbm_xodr_step_at(marks, s);
    return step && step->part != WBM_XODR_NO_MARK ? cut->work->desc->looks[step->part].section : NULL;
}

static const wbm_opendrive_look *look_at(const cutter *cut, const wbm_xodr_lane *lane, double s) {
    return &cut->work->desc->looks[wbm_xodr_step_at(&lane->parts, s)->part];
}

static bool has_ground(const cutter *cut, int side, size_t index, wbm_range range) {
    return wbm_polynomials_extent(wbm_xodr_list(cut->widths[side][index]), range).to > NO_WIDTH;
}

/* The lanes from the first up to the last that have ground and are no fillers. Both are 0 if there are none. */
static void find_lanes(const cutter *cut, const wbm_xodr_lanes *lanes, int side, wbm_range range, size_t bounds[2]) {
    bounds[0] = bounds[1] = 0;
    for (size_t i = 0; i < lanes->count; i++) {
        if ((look_at(cut, &lanes->items[i], wbm_range_middle(range))->is_filler && !cut->keeps_fillers) ||
            !has_ground(cut, side, i, range))
            continue;
        if (!bounds[1]) bounds[0] = i;
        bounds[1] = i + 1;
    }
}

static void stack_lanes(const cutter *cut, const wbm_xodr_lanes *lanes, int side, const size_t bounds[2], piece *made) {
    wbm_arena *scratch = cut->work->scratch;
    wbm_section *riser = cut->work->desc->looks[WBM_XODR_STEP_PART].section;
    strips *list = &made->sides[side];
    const double middle = wbm_range_middle(made->range);
    double height = made->height.value;
    for (size_t i = bounds[0]; i < bounds[1]; i++) {
        const wbm_xodr_lane *lane = &lanes->items[i];
        const wbm_opendrive_look *look = look_at(cut, lane, middle);
        if (has_ground(cut, side, i, made->range)) {
            const wbm_xodr_step *given = wbm_xodr_step_at(&lane->heights, middle);
            const double usual = cut->work->file->has_heights ? 0 : look->height;
            const double inner = given && usual == 0 ? given->heights[0] : usual,
                         outer = given && usual == 0 ? given->heights[1] : usual;
            if (!made->height.set) made->height = (wbm_optional)WBM_SOME(height = inner);
            if (riser && fabs(inner - height) >= LEAST_STEP) {
                WBM_APPEND(scratch, list, (strip){riser, .rise = inner - height - wbm_section_rise(riser)});
                height = inner;
            }
            const wbm_xodr_cubics widths =
                sum_of(cut, cut->widths[side][i], (wbm_xodr_cubics){0}, (double[]){1, 0}, made->range);
            WBM_APPEND(scratch, list,
                       (strip){look->section, widths, outer - height - wbm_section_rise(look->section),
                               lane->is_level && cut->road->desc.exact.superelevation.count});
            height = outer;
        }
        wbm_section *mark = mark_at(cut, &lane->marks, middle);
        const bool is_doubled = list->count ? !list->items[list->count - 1].widths.count : made->centre != NULL;
        if (mark && !is_doubled) WBM_APPEND(scratch, list, (strip){mark});
    }
}

static bool carries_on(const strip *before, const strip *after, double s) {
    if (before->section != after->section || before->rise != after->rise || before->is_level != after->is_level)
        return false;
    const double width = cubic_at(before->widths, s, true).value;
    if (!before->widths.count) return true;
    const bool goes_on = width > NARROWEST_JOINED || is_constant(after->widths.items);
    return goes_on && fabs(width - cubic_at(after->widths, s, false).value) < SAME_WIDTH;
}

static bool join(const cutter *cut, piece *last, const piece *next) {
    if (last->centre != next->centre || last->height.value != next->height.value) return false;
    for (int side = 0; side < 2; side++) {
        if (last->sides[side].count != next->sides[side].count) return false;
        for (size_t i = 0; i < last->sides[side].count; i++) {
            if (!carries_on(&last->sides[side].items[i], &next->sides[side].items[i], next->range.from)) return false;
        }
    }
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < last->sides[side].count; i++) {
            const wbm_xodr_cubics more = next->sides[side].items[i].widths;
            if (more.count)
                add_sum(cut, cut->work->scratch, &last->sides[side].items[i].widths, more, (wbm_xodr_cubics){0},
                        (double[]){1, 0}, next->range);
        }
    }
    last->range.to = next->range.to;
    return true;
}

static void add_piece(cutter *cut, const wbm_xodr_section *section, wbm_range range) {
    size_t bounds[2][2];
    for (int side = 0; side < 2; side++) find_lanes(cut, &section->sides[side], side, range, bounds[side]);
    if (!bounds[0][1] && !bounds[1][1]) return;
    piece made = {range, .centre = mark_at(cut, &section->marks, wbm_range_middle(range))};
    wbm_xodr_cubics offsets = cut->road->own->offsets;
    for (int side = 0; side < 2; side++) {
        if (!cut->road->connects || bounds[!side][1]) bounds[side][0] = 0;
        for (size_t i = 0; i < bounds[side][0]; i++) {
            offsets = sum_of(cut, offsets, cut->widths[side][i], (double[]){1, side ? -1 : 1}, range);
            made.centre = mark_at(cut, &section->sides[side].items[i].marks, wbm_range_middle(range));
            if (made.centre && !side) made.centre = wbm_section_mirror(made.centre);
        }
        stack_lanes(cut, &section->sides[side], side, bounds[side], &made);
    }
    add_sum(cut, cut->work->arena, &cut->offsets, offsets, (wbm_xodr_cubics){0}, (double[]){-1, 0}, range);
    if (!cut->pieces.count || !join(cut, &cut->pieces.items[cut->pieces.count - 1], &made))
        WBM_APPEND(cut->work->scratch, &cut->pieces, made);
}

static double next_change(const wbm_xodr_section *section, double s) {
    double next = wbm_xodr_next_step(&section->marks, s);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < section->sides[side].count; i++) {
            const wbm_xodr_lane *lane = &section->sides[side].items[i];
            next = wbm_min(next, wbm_min(wbm_xodr_next_step(&lane->marks, s), wbm_xodr_next_step(&lane->heights, s)));
            next = wbm_min(next, wbm_xodr_next_step(&lane->parts, s));
        }
    }
    return next;
}

static void cut_road(cutter *cut) {
    const wbm_xodr_road *road = cut->road->own;
    const wbm_xodr_section *first = road->sections.items, *last = first + road->sections.count - 1;
    for (const wbm_xodr_section *section = first; section <= last; section++) {
        const wbm_range range = {wbm_max(section->s, 0),
                                 section < last ? wbm_min(section[1].s, road->length) : road->length};
        if (range.to <= range.from) continue;
        for (int side = 0; side < 2; side++) find_widths(cut, section, side, range);
        for (double from = range.from; from < range.to && cut->work->width_count <= WBM_MAX_OPENDRIVE_WIDTHS;) {
            const double next = next_change(section, from + SHORTEST_PIECE),
                         to = next > range.to - SHORTEST_PIECE ? range.to : next;
            add_piece(cut, section, (wbm_range){from, to});
            from = to;
        }
    }
}

static wbm_section *const *sections_of(wbm_arena *arena, const strips *list) {
    wbm_section **sections = WBM_ARENA_NEW(arena, wbm_section *, list->count);
    for (size_t i = 0; i < list->count; i++) sections[i] = list->items[i].section;
    return sections;
}

static size_t profile_of(wbm_xodr_layer *work, const piece *own) {
    uint64_t key = wbm_hash_u64(own->sides[0].count, (uintptr_t)own->centre);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < own->sides[side].count; i++)
            key = wbm_hash_u64(key, (uintptr_t)own->sides[side].items[i].section);
    }
    size_t *index = wbm_map_get(&work->profiles_by_hash, key);
    if (index) return *index;
    index = wbm_arena_copy(work->scratch, &work->profiles.count, 1, sizeof *index);
    wbm_arena_require(work->arena, wbm_map_put(&work->profiles_by_hash, work->arena->allocator, key, index));
    WBM_APPEND(work->arena, &work->profiles,
               (wbm_profile_desc){NULL, sections_of(work->arena, &own->sides[0]), own->sides[0].count,
                                  sections_of(work->arena, &own->sides[1]), own->sides[1].count, own->centre});
    return *index;
}

/* Without those at its end that change nothing. */
static const wbm_section_sizing *sizings_of(wbm_arena *arena, const strips *list, double start, size_t *count) {
    wbm_section_sizing *sizings = WBM_ARENA_NEW(arena, wbm_section_sizing, list->count);
    *count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const strip *own = &list->items[i];
        wbm_polynomial *widths =
            own->widths.count ? wbm_arena_copy(arena, own->widths.items, own->widths.count, sizeof *widths) : NULL;
        for (size_t k = 0; k < own->widths.count; k++) widths[k].distance -= start;
        sizings[i] = (wbm_section_sizing){{widths, own->widths.count}, own->rise, own->is_level};
        if (widths || own->rise != 0) *count = i + 1;
    }
    return sizings;
}

wbm_status wbm_xodr_lay_cross_sections(wbm_xodr_layer *work, wbm_xodr_laid *road, wbm_error *error) {
    cutter cut = {work, road};
    cut_road(&cut);
    cut.keeps_fillers = !cut.pieces.count && !road->connects;
    if (cut.keeps_fillers) cut_road(&cut);
    if (work->width_count > WBM_MAX_OPENDRIVE_WIDTHS)
        return wbm_xodr_past_limit(work, road->own, WBM_MAX_OPENDRIVE_WIDTHS,
                                   "cubics for the widths of the file's lanes", error);
    wbm_lane_section_desc *list = WBM_ARENA_NEW(work->arena, wbm_lane_section_desc, cut.pieces.count);
    for (size_t i = 0; i < cut.pieces.count; i++) {
        const piece *own = &cut.pieces.items[i];
        list[i].distance = own->range.from;
        list[i].height = own->height.value;
        list[i].left = sizings_of(work->arena, &own->sides[0], own->range.from, &list[i].left_count);
        list[i].right = sizings_of(work->arena, &own->sides[1], own->range.from, &list[i].right_count);
        const size_t profile = profile_of(work, own);
        WBM_APPEND(work->arena, &work->layout->uses, (wbm_xodr_profile_use){&list[i], profile});
    }
    wbm_exact_desc *exact = &road->desc.exact;
    exact->lane_sections = list;
    exact->lane_section_count = cut.pieces.count;
    if (cut.offsets.count > 1 || (cut.offsets.count && (cut.offsets.items->a != 0 || !is_constant(cut.offsets.items))))
        exact->offset = wbm_xodr_list(cut.offsets);
    return WBM_OK;
}
