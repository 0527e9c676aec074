/* Lays a profile's sections side by side into one cross-section. */
#include "road/section/profile.h"

#include "base/error.h"
#include "base/hash.h"
#include "registry/registry.h"
#include "road/section/transitions/shape_morph.h"

/* Metres. */
#define NEAR_THE_CENTRELINE 0.05
/* A material with no pattern is loose if it has less grip than this. */
#define LOOSE_GRIP 0.7

/* A section as it is being laid: its data's {u, h} lands at {origin.u + scale * u, origin.h + h}. */
typedef struct placed_section {
    wbm_profile *profile;
    wbm_section *section;
    int side;
    wbm_uh origin;
    double scale;
} placed_section;

static wbm_uh lay_point(const placed_section *lay, wbm_uh point) {
    return (wbm_uh){lay->origin.u + lay->scale * point.u, lay->origin.h + point.h};
}

static bool is_loose(const wbm_material_data *material) {
    switch (material->pattern) {
    case WBM_PATTERN_NONE: return material->grip < LOOSE_GRIP && material->metallic == 0;
    case WBM_PATTERN_DIRT:
    case WBM_PATTERN_GRASS:
    case WBM_PATTERN_ROCK:
    case WBM_PATTERN_GRAVEL:
    case WBM_PATTERN_SAND:
    case WBM_PATTERN_SNOW:
    case WBM_PATTERN_FOLIAGE: return true;
    default: return false;
    }
}

static const wbm_conditions *conditions_of(const wbm_conditions *when) { return when->count ? when : NULL; }

static wbm_slot *add_slot(const placed_section *lay, wbm_material material, bool is_first) {
    wbm_profile *profile = lay->profile;
    const wbm_material_data *data = wbm_material_get(profile->registry, material);
    wbm_slot *slot = &profile->slots[profile->slot_count];
    *slot = (wbm_slot){.profile = profile,
                       .index = (uint32_t)profile->slot_count++,
                       .section = lay->section,
                       .side = lay->side,
                       .material = material,
                       .is_first = is_first,
                       .material_hash = data ? data->hash : 0,
                       .tile = {data ? data->tile : 1, data ? data->tile_along : 1},
                       .is_loose = data && is_loose(data)};
    return slot;
}

static void smooth_corner(wbm_edge *before, wbm_edge *after) {
    const wbm_uh mean = wbm_uh_along(before->tangents[1], after->tangents[0], 1);
    before->tangents[1] = after->tangents[0] = wbm_uh_unit_or(mean, after->tangents[0]);
}

/* Writes an outline into a line from point `first` on, and gives its last point. Where the section runs against the
 * offset its points are taken backwards, so that its triangles still face the same way. */
static size_t lay_outline(const placed_section *lay, const wbm_section_line *outline, wbm_line *line, size_t first) {
    const size_t edges = outline->count - !outline->closed;
    wbm_slot *slot = add_slot(lay, outline->material, false);
    slot->has_own_uv = outline->has_own_uv;
    for (size_t i = 0; i < edges; i++) {
        const wbm_uh from = outline->points[(lay->scale > 0 ? i : edges - i) % outline->count];
        const wbm_uh to = outline->points[(lay->scale > 0 ? i + 1 : edges - i - 1) % outline->count];
        const wbm_uh tangent = wbm_uh_unit_or((wbm_uh){lay->scale * (to.u - from.u), to.h - from.h}, (wbm_uh){1, 0});
        line->points[first + i] = lay_point(lay, from);
        line->points[first + i + 1] = lay_point(lay, to);
        line->edges[first + i] = (wbm_edge){slot, {tangent, tangent}, {from.u, to.u}};
        if (outline->smooth && i > 0) smooth_corner(&line->edges[first + i - 1], &line->edges[first + i]);
    }
    if (outline->smooth && outline->closed) smooth_corner(&line->edges[first + edges - 1], &line->edges[first]);
    return first + edges;
}

/* Puts a point where the line laid so far crosses the centreline, for a transition to halve it at. False if it has one.
 */
static bool mark_centreline(wbm_line *ground, size_t first, size_t last, double middle) {
    size_t i = first;
    while (i < last && ground->points[i + 1].u < middle + NEAR_THE_CENTRELINE) i++;
    if (i == last || ground->points[i].u > middle - NEAR_THE_CENTRELINE) return false;
    memmove(ground->points + i + 1, ground->points + i, (last - i + 1) * sizeof *ground->points);
    memmove(ground->edges + i + 1, ground->edges + i, (last - i) * sizeof *ground->edges);
    const double t = (ground->points[i].u - middle) / (ground->points[i].u - ground->points[i + 2].u);
    wbm_edge *halves = &ground->edges[i];
    ground->points[i + 1] = (wbm_uh){middle, wbm_lerp(ground->points[i].h, ground->points[i + 2].h, t)};
    const wbm_uh tangent =
        wbm_uh_unit_or(wbm_uh_between(halves->tangents[0], halves->tangents[1], t), halves->tangents[0]);
    halves[0].tangents[1] = halves[1].tangents[0] = tangent;
    halves[0].u[1] = halves[1].u[0] = wbm_lerp(halves->u[0], halves->u[1], t);
    return true;
}

static void lay_shapes(const placed_section *lay, size_t strip) {
    wbm_arena *arena = &lay->profile->arena;
    const wbm_section_data *data = lay->section->data;
    for (size_t i = 0; i < data->shape_count; i++) {
        const wbm_section_line *outline = &data->shapes[i];
        wbm_shape shape = {.strip = strip,
                           .line = wbm_line_new(arena, outline->count + outline->closed, outline->closed),
                           .fitting.when = conditions_of(&outline->when),
                           .terminal = outline->terminal,
                           .facing = lay->scale};
        lay_outline(lay, outline, &shape.line, 0);
        wbm_line_measure(&shape.line);
        WBM_APPEND(arena, &lay->profile->cross_section.shapes, shape);
    }
}

/* Paint lies over what was laid before it. Where two lanes both paint the line between them, one does. */
static void add_stripe(wbm_profile *profile, wbm_stripe stripe) {
    for (size_t i = 0; i < profile->cross_section.stripes.count; i++) {
        const wbm_stripe *earlier = &profile->cross_section.stripes.items[i];
        const double apart = fabs(earlier->offset - stripe.offset);
        if (apart > (earlier->width + stripe.width) / 2 - WBM_FINEST_DETAIL) continue;
        const bool looks_alike = earlier->slot->material_hash == stripe.slot->material_hash &&
                                 earlier->marking->paint == stripe.marking->paint &&
                                 earlier->marking->gap == stripe.marking->gap &&
                                 earlier->marking->when.hash == stripe.marking->when.hash;
        if (looks_alike && apart + fabs(earlier->width - stripe.width) < WBM_FINEST_DETAIL) return;
        if (earlier->coats_below >= stripe.coats_below) stripe.coats_below = earlier->coats_below + 1;
    }
    WBM_APPEND(&profile->arena, &profile->cross_section.stripes, stripe);
}

/* Two rows of the same trees must not stray in step. */
static uint64_t fresh_seed(const wbm_cross_section *cross_section, uint64_t seed) {
    for (size_t i = 0; i < cross_section->repeats.count; i++) seed += cross_section->repeats.items[i].seed == seed;
    return seed;
}

static void lay_section(const placed_section *lay) {
    wbm_profile *profile = lay->profile;
    wbm_cross_section *cross_section = &profile->cross_section;
    const wbm_section_data *data = lay->section->data;
    const size_t index = cross_section->strips.count, first = index ? cross_section->strips.items[index - 1].last : 0;
    wbm_strip strip = {
        .slot = add_slot(lay, (wbm_material){0}, true), .first = first, .last = first, .side = lay->side};
    if (index == 0) cross_section->ground.points[0] = lay->origin;
    for (size_t i = 0; i < data->surface_count; i++) {
        const wbm_section_line *surface = &data->surfaces[lay->scale > 0 ? i : data->surface_count - 1 - i];
        strip.last = lay_outline(lay, surface, &cross_section->ground, strip.last);
    }
    if (lay->side == 0) strip.last += mark_centreline(&cross_section->ground, first, strip.last, profile->offset);
    WBM_APPEND(&profile->arena, &cross_section->strips, strip);
    lay_shapes(lay, index);
    for (size_t i = 0; i < data->marking_count; i++) {
        const wbm_marking *marking = &data->markings[i];
        const wbm_stripe stripe = {.strip = index,
                                   .slot = add_slot(lay, marking->material, false),
                                   .marking = marking,
                                   .offset = lay_point(lay, (wbm_uh){marking->at, 0}).u,
                                   .width = marking->width,
                                   .fitting.when = conditions_of(&marking->when)};
        add_stripe(profile, stripe);
        if (marking->gap > 0) profile->copies_per_metre += 1 / (marking->paint + marking->gap);
    }
    for (size_t i = 0; i < data->repeat_count; i++) {
        const wbm_repeat *repeat = &data->repeats[i];
        wbm_placed_repeat placed = {
            .strip = index,
            .slot = strip.slot,
            .repeat = repeat,
            .seed = fresh_seed(cross_section, wbm_hash_double(repeat->look + (uint64_t)lay->side, repeat->every)),
            .at = lay_point(lay, repeat->at),
            .facing = lay->scale,
            .fitting.when = conditions_of(&repeat->when)};
        if (repeat->on_ground)
            placed.at.h = wbm_ground_height(cross_section->ground.points + first, strip.last - first + 1, placed.at.u);
        WBM_APPEND(&profile->arena, &cross_section->repeats, placed);
        profile->copies_per_metre += 1 / repeat->every;
    }
    cross_section->hash = wbm_hash_u64(cross_section->hash + (uint64_t)(lay->side + 1), wbm_section_hash(lay->section));
    profile->names = wbm_hash_text(profile->names, data->name);
    profile->reads |= data->reads;
}

static uint64_t hash_of(const wbm_conditions *when) { return when ? when->hash : 0; }

/* The rails of one fence, and a wall and its coping, go down together, and take their posts and lamps along. A
 * terminal stands in for that. */
static void lay_endings(wbm_profile *profile) {
    const wbm_cross_section *cross_section = &profile->cross_section;
    const wbm_line *ground = &cross_section->ground;
    wbm_arena *scratch = wbm_arena_scratch(&profile->arena);
    double *ramps = WBM_ARENA_NEW(scratch, double, cross_section->strips.count);
    wbm_shape *shapes = cross_section->shapes.items;
    for (size_t i = 0; i < cross_section->shapes.count; i++) {
        const double foot = wbm_ground_height(ground->points, ground->count, wbm_line_middle(&shapes[i].line));
        shapes[i].fitting.ending = wbm_line_sinking(scratch, &shapes[i].line, foot);
        ramps[shapes[i].strip] =
            wbm_max(ramps[shapes[i].strip], wbm_min(shapes[i].fitting.ending.ramp, WBM_LONGEST_RAMP));
    }
    for (size_t i = 0; i < cross_section->shapes.count; i++) {
        const bool has_terminal = cross_section->strips.items[shapes[i].strip].slot->section->data->terminal_count;
        if (shapes[i].fitting.ending.ramp > 0)
            shapes[i].fitting.ending.ramp = has_terminal ? 0 : ramps[shapes[i].strip];
    }
    for (size_t i = 0; i < cross_section->repeats.count; i++) {
        wbm_placed_repeat *placed = &cross_section->repeats.items[i];
        const wbm_carrier carrier =
            wbm_carrier_of(cross_section, placed, wbm_ground_height(ground->points, ground->count, placed->at.u));
        if (!carrier.shape || hash_of(carrier.shape->fitting.when) != hash_of(placed->fitting.when)) continue;
        placed->is_post = carrier.is_post;
        if (carrier.is_post || carrier.is_on_top) placed->fitting.ending = carrier.shape->fitting.ending;
    }
}

typedef struct profile_reader {
    const wbm_profile_desc *desc;
    wbm_profile *profile;
} profile_reader;

static wbm_status place_side(wbm_section *const *sections, size_t count, wbm_uh inner, double scale,
                             wbm_section_place *first, const char *key, wbm_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (!sections[i]) return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "is NULL"), error, key, i);
        first[(ptrdiff_t)i * (ptrdiff_t)scale] = (wbm_section_place){sections[i], inner, scale};
        inner = (wbm_uh){inner.u + scale * wbm_section_width(sections[i]), inner.h + wbm_section_rise(sections[i])};
        if (fabs(inner.u) <= WBM_MAX_SIDE_WIDTH && fabs(inner.h) <= WBM_MAX_SIDE_WIDTH) continue;
        return wbm_within(wbm_fail(error, WBM_ERROR_LIMIT, "",
                                   "ends at {%.10g, %.10g}, past the limit of %g m for a side", fabs(inner.u), inner.h,
                                   WBM_MAX_SIDE_WIDTH),
                          error, key, i);
    }
    return WBM_OK;
}

static wbm_status place_sections(const wbm_profile_desc *desc, wbm_profile *profile, wbm_error *error) {
    const size_t first_right = desc->left_count + (desc->center != NULL), count = first_right + desc->right_count;
    WBM_ARENA_RESERVE(&profile->arena, &profile->places, count);
    wbm_section_place *places = profile->places.items;
    const double half = desc->center ? wbm_section_width(desc->center) / 2 : 0;
    const wbm_uh left = {desc->offset - half, 0},
                 right = {desc->offset + half, desc->center ? wbm_section_rise(desc->center) : 0};
    if (desc->center) places[desc->left_count] = (wbm_section_place){desc->center, left, 1};
    if (desc->left_count)
        WBM_TRY(place_side(desc->left, desc->left_count, left, -1, &places[desc->left_count - 1], "left", error));
    WBM_TRY(place_side(desc->right, desc->right_count, right, 1, &places[first_right], "right", error));
    for (; profile->places.count < count; profile->places.count++)
        wbm_section_retain(places[profile->places.count].section);
    return WBM_OK;
}

static wbm_status make_room(wbm_profile *profile, wbm_error *error) {
    size_t ground = 1, shapes = 0, slots = 0, fittings = 0;
    for (size_t i = 0; i < profile->places.count; i++) {
        const wbm_section_data *data = profile->places.items[i].section->data;
        for (size_t k = 0; k < data->surface_count; k++) ground += data->surfaces[k].count - 1;
        for (size_t k = 0; k < data->shape_count; k++) shapes += data->shapes[k].count;
        slots += 1 + data->surface_count + data->shape_count + data->marking_count;
        fittings += data->shape_count + data->marking_count + data->repeat_count;
    }
    if (fittings > WBM_MAX_PROFILE_FITTINGS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "",
                        "its sections have %zu shapes, markings and repeats, past the limit of %d", fittings,
                        WBM_MAX_PROFILE_FITTINGS);
    }
    if (ground + shapes > WBM_MAX_PROFILE_POINTS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "its sections have %zu points, past the limit of %d",
                        ground + shapes, WBM_MAX_PROFILE_POINTS);
    }
    profile->slots = WBM_ARENA_NEW(&profile->arena, wbm_slot, slots);
    profile->cross_section.ground = wbm_line_new(&profile->arena, ground + 1, false);
    return WBM_OK;
}

static wbm_status read_profile(void *user, wbm_error *error) {
    const wbm_profile_desc *desc = ((profile_reader *)user)->desc;
    wbm_profile *profile = ((profile_reader *)user)->profile;
    profile->name = wbm_arena_text(&profile->arena, desc->name);
    profile->self = profile;
    profile->offset = desc->offset;
    if (desc->offset != 0) profile->cross_section.hash = wbm_hash_double(0, desc->offset);
    WBM_TRY(place_sections(desc, profile, error));
    WBM_TRY(make_room(profile, error));
    for (size_t i = 0; i < profile->places.count; i++) {
        const wbm_section_place *place = &profile->places.items[i];
        const wbm_section_data *data = place->section->data;
        const bool is_centre = desc->center && i == desc->left_count;
        placed_section lay = {profile, place->section, is_centre ? 0 : (int)place->scale, place->inner, place->scale};
        if (place->section->mirrored) {
            lay.origin = (wbm_uh){place->inner.u + place->scale * data->width, place->inner.h - data->rise};
            lay.scale = -place->scale;
        }
        lay_section(&lay);
    }
    wbm_line *ground = &profile->cross_section.ground;
    ground->count = profile->cross_section.strips.items[profile->places.count - 1].last + 1;
    wbm_ground_weld(ground->points, ground->count, (double[]){0, 0});
    wbm_line_measure_from_centre(ground);
    lay_endings(profile);
    profile->steady = wbm_morph_steady(&profile->cross_section);
    return WBM_OK;
}

static void destroy_profile(void *object) {
    wbm_profile *profile = object;
    wbm_registry *registry = profile->registry;
    for (size_t i = 0; i < profile->places.count; i++) wbm_section_release(profile->places.items[i].section);
    wbm_arena_free(&profile->arena);
    wbm_free(wbm_registry_allocator(registry), profile);
    wbm_registry_release(registry);
}

wbm_status wbm_profile_create(wbm_registry *registry, const wbm_profile_desc *desc, wbm_profile **profile,
                              wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->left, desc->left_count, WBM_MAX_SIDE_SECTIONS, "left", error));
    WBM_TRY(wbm_check_list(desc->right, desc->right_count, WBM_MAX_SIDE_SECTIONS, "right", error));
    WBM_TRY(wbm_check_magnitude(desc->offset, WBM_MAX_SIDE_WIDTH, "offset", error));
    if (!desc->left_count && !desc->right_count && !desc->center) {
        return wbm_fail(error, WBM_ERROR_INVALID, "", "needs at least one section in left, right or center");
    }
    wbm_profile *made = WBM_NEW(wbm_registry_allocator(registry), wbm_profile);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_profile);
    made->registry = wbm_registry_retain(registry);
    made->arena.allocator = wbm_registry_allocator(registry);
    const wbm_status status = wbm_arena_run(&made->arena, read_profile, &(profile_reader){desc, made}, error);
    if (status == WBM_OK) {
        *profile = made;
    } else {
        wbm_drop(made);
    }
    return status;
}

wbm_profile *wbm_profile_retain(wbm_profile *profile) { return wbm_hold(profile); }
void wbm_profile_release(wbm_profile *profile) { wbm_drop(profile); }
double wbm_profile_width(const wbm_profile *profile) {
    return wbm_cross_section_right(&profile->cross_section) - wbm_cross_section_left(&profile->cross_section);
}
const char *wbm_profile_name(const wbm_profile *profile) { return profile->name; }
size_t wbm_profile_section_count(const wbm_profile *profile) { return profile->places.count; }

wbm_section_place wbm_profile_section(const wbm_profile *profile, size_t index) {
    return index < profile->places.count ? profile->places.items[index] : (wbm_section_place){0};
}
