#include "support/random_roads.h"

enum { MOST_SURFACES = 3, MOST_POINTS = 5, MOST_FITTINGS = 2, MOST_CORNERS = 9, MOST_SECTIONS = 4, POOL = 5 };

typedef struct roller {
    yard *made;
    dice *from;
    bool is_wild;
    bool has_extras; /* It also draws kinds of lanes and ends, conditions, offsets, widths and side edits. */
} roller;

/* Evenly spread over the powers of two. */
static double roll_size(dice *from, double low, int doublings) {
    const int power = (int)roll_below(from, (size_t)doublings);
    return ldexp(low * roll_between(from, 1, 2), power);
}

static double roll_signed(dice *from, double size) { return roll_chance(from, 0.5) ? size : -size; }
static bool goes_wild(roller roll, double chance) { return roll.is_wild && roll_chance(roll.from, chance); }

static wbm_material roll_material(roller roll) {
    return (wbm_material[]){roll.made->asphalt, roll.made->concrete, roll.made->dirt}[roll_below(roll.from, 3)];
}

static wbm_uh roll_step(roller roll) {
    const double size = goes_wild(roll, 0.2) ? roll_size(roll.from, 1e-4, 17) : roll_between(roll.from, 0.1, 2.5);
    if (roll_chance(roll.from, 0.2)) return (wbm_uh){0, roll_signed(roll.from, wbm_min(size / 4, 3))};
    if (roll_chance(roll.from, 0.3)) return (wbm_uh){size, 0};
    const double slope = goes_wild(roll, 0.15) ? roll_size(roll.from, 1, 8) : roll_between(roll.from, 0, 0.4);
    return (wbm_uh){size, roll_signed(roll.from, wbm_min(size * slope, 3))};
}

/* A star's corners never cross, however uneven its rays. */
static wbm_shape_desc roll_shape(roller roll, double width, wbm_uh *points) {
    wbm_shape_desc shape = {roll_material(roll), points};
    shape.closed = roll_chance(roll.from, 0.7);
    shape.smooth = roll_chance(roll.from, 0.3);
    shape.point_count = 3 + roll_below(roll.from, MOST_CORNERS - 2);
    const double wide = goes_wild(roll, 0.3) ? roll_size(roll.from, 0.02, 7) : roll_between(roll.from, 0.05, 0.4);
    const double high = goes_wild(roll, 0.3) ? roll_size(roll.from, 0.02, 8) : roll_between(roll.from, 0.1, 0.8);
    const double middle = roll_between(roll.from, 0, width), way = roll_signed(roll.from, 360);
    for (size_t i = 0; i < shape.point_count; i++) {
        const double share = ((double)i + roll_between(roll.from, 0, 0.4)) / (double)shape.point_count;
        const wbm_sincos ray = wbm_sincos_of_degrees(way * share);
        const double reach = roll_between(roll.from, 0.4, 1);
        points[i] = (wbm_uh){middle + wide * reach * ray.cos, high * (1 + reach * ray.sin)};
    }
    return shape;
}

static wbm_marking_desc roll_marking(roller roll, double width) {
    wbm_marking_desc marking = {roll.made->white};
    marking.at = roll_chance(roll.from, 0.3) ? 0 : roll_between(roll.from, 0, width);
    marking.width = roll_size(roll.from, 0.05, roll.is_wild ? 6 : 3);
    if (roll_chance(roll.from, 0.5)) return marking;
    marking.paint = roll_between(roll.from, 0.5, 4);
    marking.gap = roll_between(roll.from, 0.5, 9);
    return marking;
}

static wbm_repeat_desc roll_repeat(roller roll, double width) {
    wbm_repeat_desc repeat = {&roll.made->lamp, 1};
    repeat.every = roll_between(roll.from, 2, 30);
    repeat.u = roll_between(roll.from, 0, width);
    repeat.span = roll_chance(roll.from, 0.3);
    if (roll_chance(roll.from, 0.3)) repeat.jitter = (wbm_jitter){3, 0.5, 90, 0.2};
    return repeat;
}

static wbm_section *roll_section(roller roll) {
    wbm_uh ground[MOST_SURFACES * MOST_POINTS] = {0}, corners[MOST_FITTINGS][MOST_CORNERS], *end = ground;
    wbm_surface_desc surfaces[MOST_SURFACES];
    wbm_shape_desc shapes[MOST_FITTINGS];
    wbm_marking_desc markings[MOST_FITTINGS];
    wbm_repeat_desc repeats[MOST_FITTINGS];
    wbm_section_desc desc = {.surfaces = surfaces, .shapes = shapes, .markings = markings, .repeats = repeats};
    desc.role = (const char *[]){NULL, NULL, "lane", "kerb"}[roll_below(roll.from, 4)];
    const size_t surface_count = goes_wild(roll, 0.05) ? 0 : 1 + roll_below(roll.from, 6) / 4 + goes_wild(roll, 0.2);
    for (; desc.surface_count < surface_count; desc.surface_count++) {
        wbm_surface_desc *surface = &surfaces[desc.surface_count];
        *surface = (wbm_surface_desc){roll_material(roll), end};
        surface->point_count = 2 + roll_below(roll.from, MOST_POINTS - 2);
        surface->smooth = roll_chance(roll.from, 0.4);
        for (size_t i = 1; i < surface->point_count; i++, end++) end[1] = wbm_uh_along(*end, roll_step(roll), 1);
    }
    for (size_t i = 0; i < MOST_FITTINGS; i++) {
        if (roll_chance(roll.from, 0.2) || !surface_count)
            shapes[desc.shape_count++] = roll_shape(roll, end->u, corners[i]);
        if (roll_chance(roll.from, 0.2)) markings[desc.marking_count++] = roll_marking(roll, end->u);
        if (roll_chance(roll.from, 0.15)) repeats[desc.repeat_count++] = roll_repeat(roll, end->u);
    }
    wbm_lane_desc lane = {0, end->u};
    desc.lanes = &lane;
    desc.lane_count = end->u > 0 && roll_chance(roll.from, 0.4);
    if (!roll.has_extras) return yard_section(roll.made, desc);
    lane.kind = (const char *[]){NULL, NULL, "foot", "bicycle", "tram"}[roll_below(roll.from, 5)];
    if (!desc.role && roll_chance(roll.from, 0.3)) desc.role = roll_chance(roll.from, 0.5) ? "parking" : "verge";
    desc.ends = roll_chance(roll.from, 0.5) ? WBM_ENDS_AUTO : (wbm_section_ends)(1 + roll_below(roll.from, 3));
    if (roll_chance(roll.from, 0.15)) desc.min_width = roll_between(roll.from, 0, 2);
    const wbm_condition bend = {.bend = (wbm_bend_side)roll_below(roll.from, 3), .radius = roll_size(roll.from, 40, 4)};
    for (size_t i = 0; i < MOST_FITTINGS; i++) {
        shapes[i].when = markings[i].when = repeats[i].when = (wbm_when){&bend, roll_chance(roll.from, 0.25)};
        shapes[i].terminal = roll_chance(roll.from, 0.2) ? roll.made->lamp : (wbm_model){0};
    }
    return yard_section(roll.made, desc);
}

static void fill_pool(roller roll, wbm_section *pool[POOL]) {
    for (size_t i = 0; i + 1 < POOL; i++) pool[i] = roll_section(roll);
    pool[POOL - 1] = roll.made->lane;
}

static wbm_profile *profile_from(roller roll, wbm_section *const pool[POOL]) {
    for (;;) {
        wbm_section *picks[2 * MOST_SECTIONS + 1];
        for (size_t i = 0; i < WBM_COUNT_OF(picks); i++) {
            picks[i] = pool[roll_below(roll.from, POOL)];
            if (roll_chance(roll.from, 0.25)) picks[i] = wbm_section_mirror(picks[i]);
        }
        wbm_profile_desc desc = {.left = picks + 1, .right = picks + 1 + MOST_SECTIONS};
        desc.center = roll_chance(roll.from, 0.2) ? picks[0] : NULL;
        desc.left_count = roll_below(roll.from, MOST_SECTIONS);
        desc.right_count = roll_below(roll.from, MOST_SECTIONS + 1);
        if (!desc.center && !desc.left_count && !desc.right_count) continue;
        if (roll.has_extras && roll_chance(roll.from, 0.25)) desc.offset = roll_between(roll.from, -4, 4);
        wbm_profile *profile = yard_profile(roll.made, desc);
        /* Edits may take all of the left away, so the right is what keeps such a road in one piece. */
        double right = 0;
        for (size_t i = 0; i < desc.right_count; i++) right += wbm_section_width(desc.right[i]);
        if ((roll.has_extras ? right : wbm_profile_width(profile)) > 0.05) return profile;
    }
}

wbm_profile *roll_profile(yard *made, dice *from, bool is_wild) {
    wbm_section *pool[POOL];
    fill_pool((roller){made, from, is_wild}, pool);
    return profile_from((roller){made, from, is_wild}, pool);
}

static wbm_profile_change roll_change(roller roll, wbm_section *const pool[POOL]) {
    wbm_profile_change change = {profile_from(roll, pool)};
    if (roll_chance(roll.from, 0.4)) change.transition = (wbm_optional){true, roll_between(roll.from, 5, 80)};
    if (goes_wild(roll, 0.2)) change.transition = (wbm_optional){true, roll_size(roll.from, 0.01, 10)};
    return change;
}

static double roll_bank(roller roll) {
    return roll_between(roll.from, -1, 1) * (goes_wild(roll, 0.2) ? WBM_MAX_BANK : 12);
}

static void roll_places(roller roll, random_road *road) {
    const double far = goes_wild(roll, 0.2) ? 1e7 : 1e3, radius = roll.is_wild ? roll_size(roll.from, 2, 6) : 70;
    wbm_vec3 place = roll_vec3(roll.from, far);
    double heading = roll_between(roll.from, 0, 360);
    for (size_t i = 0; i < road->desc.point_count; i++) {
        road->points[i].position = (wbm_position){place.x, place.z, {true, place.y}};
        double leg = road->desc.closed ? radius * roll_between(roll.from, 0.8, 1.2) : roll_between(roll.from, 30, 70);
        if (i > 0 && goes_wild(roll, 0.25)) leg = roll_size(roll.from, 0.01, 12);
        const wbm_sincos way = wbm_sincos_of_degrees(heading);
        const double grade = roll_between(roll.from, -1, 1) * (goes_wild(roll, 0.15) ? 1.5 : 0.1);
        place = wbm_along(place, (wbm_vec3){way.cos, grade, way.sin}, leg);
        heading += road->desc.closed ? 360 / (double)road->desc.point_count : roll_between(roll.from, -45, 45);
        if (goes_wild(roll, 0.15)) heading += roll_chance(roll.from, 0.1) ? 180 : roll_between(roll.from, -170, 170);
    }
}

static wbm_selector roll_selector(roller roll, wbm_section *const pool[POOL]) {
    if (roll_chance(roll.from, 0.3)) return (wbm_selector){pool[roll_below(roll.from, POOL)]};
    if (roll_chance(roll.from, 0.3)) return (wbm_selector){.name = roll_chance(roll.from, 0.5) ? "lane" : "kerb"};
    return (wbm_selector){.number = {true, (double)roll_below(roll.from, MOST_SECTIONS)}};
}

static wbm_widths roll_widths(roller roll, wbm_section *const pool[POOL], bool may_vanish, random_road *road) {
    wbm_section_width_desc *width = &road->widths[road->width_count++];
    *width = (wbm_section_width_desc){roll_selector(roll, pool), roll_between(roll.from, 0.5, 7)};
    if (may_vanish && goes_wild(roll, 0.3))
        width->width = roll_chance(roll.from, 0.5) ? 0 : roll_size(roll.from, 1e-3, 14);
    return (wbm_widths){width, 1};
}

static wbm_side_edit roll_edit(roller roll, wbm_section *const pool[POOL], bool may_vanish, random_road *road) {
    wbm_side_edit edit = {0};
    if (roll_chance(roll.from, 0.5)) {
        edit.insert = pool[roll_below(roll.from, POOL)];
        if (roll_chance(roll.from, 0.2)) edit.insert = wbm_section_mirror(edit.insert);
        if (roll_chance(roll.from, 0.8)) edit.after = roll_selector(roll, pool);
    }
    if (may_vanish && roll_chance(roll.from, 0.3)) edit.remove = roll_selector(roll, pool);
    wbm_replacement *replacement = &road->replacements[road->replacement_count];
    *replacement = (wbm_replacement){roll_selector(roll, pool), pool[roll_below(roll.from, POOL)]};
    if (roll_chance(roll.from, 0.3) && (may_vanish || wbm_section_width(replacement->section) > 0.05)) {
        edit.replace = replacement;
        edit.replace_count = 1;
        road->replacement_count++;
    }
    if (roll_chance(roll.from, 0.3)) edit.widths = roll_widths(roll, pool, may_vanish, road);
    return edit;
}

static void roll_edits(roller roll, wbm_section *const pool[POOL], random_road *road) {
    wbm_road_desc *desc = &road->desc;
    for (wbm_road_point *point = road->points; point < road->points + desc->point_count; point++) {
        if (roll_chance(roll.from, 0.1)) point->widths = roll_widths(roll, pool, false, road);
        if (roll_chance(roll.from, 0.1)) point->left_widths = roll_widths(roll, pool, true, road);
    }
    while (desc->stretch_count < RANDOM_MOST_STRETCHES && roll_chance(roll.from, 0.65)) {
        wbm_stretch_desc *stretch = &road->stretches[desc->stretch_count++];
        stretch->from = roll_between(roll.from, -20, 150);
        stretch->to =
            stretch->from + (goes_wild(roll, 0.5) ? roll_size(roll.from, 0.01, 14) : roll_between(roll.from, 10, 100));
        stretch->change.transition = roll_change(roll, pool).transition;
        const size_t side = roll_below(roll.from, 4);
        *(side == 0   ? &stretch->both
          : side == 1 ? &stretch->right
                      : &stretch->left) = roll_edit(roll, pool, side > 1, road);
    }
}

void roll_road(yard *made, dice *from, bool is_wild, random_road *road) {
    const roller roll = {made, from, is_wild, roll_chance(from, 0.75)};
    wbm_section *pool[POOL];
    fill_pool(roll, pool);
    *road = (random_road){{.profile = profile_from(roll, pool), .points = road->points, .stretches = road->stretches}};
    wbm_road_desc *desc = &road->desc;
    desc->closed = roll_chance(from, 0.15);
    desc->point_count = (desc->closed ? 4 : 2) + roll_below(from, 4);
    desc->curve = roll_chance(from, 0.4) ? WBM_CURVE_ARCS : WBM_CURVE_SMOOTH;
    desc->radius = roll_chance(from, 0.5) ? roll_size(from, is_wild ? 0.5 : 20, 5) : 0;
    desc->spiral = roll_chance(from, 0.4) ? roll_between(from, 0, 25) : 0;
    desc->auto_bank = roll_chance(from, 0.15);
    roll_places(roll, road);
    const size_t changed = 1 + roll_below(from, desc->point_count - 1);
    for (size_t i = 0; i < desc->point_count; i++) {
        wbm_road_point *point = &road->points[i];
        if (i == changed || roll_chance(from, 0.1)) point->change = roll_change(roll, pool);
        if (roll_chance(from, 0.2)) point->bank = (wbm_optional){true, roll_bank(roll)};
        if (goes_wild(roll, 0.05)) point->heading = (wbm_optional){true, roll_between(from, 0, 360)};
        if (goes_wild(roll, 0.05)) point->grade = (wbm_optional){true, roll_between(from, -60, 60)};
    }
    while (desc->stretch_count < RANDOM_MOST_STRETCHES / 2 && roll_chance(from, 0.2)) {
        wbm_stretch_desc *stretch = &road->stretches[desc->stretch_count++];
        stretch->from = roll_between(from, -20, 150);
        stretch->to = stretch->from + (is_wild ? roll_size(from, 0.01, 14) : roll_between(from, 10, 60));
        if (roll_chance(from, 0.7)) stretch->change = roll_change(roll, pool);
        if (roll_chance(from, 0.3)) stretch->bank = (wbm_optional){true, roll_bank(roll)};
        if (roll_chance(from, 0.3)) stretch->bridge = (wbm_optional){true, 1};
    }
    if (roll.has_extras) roll_edits(roll, pool, road);
}
