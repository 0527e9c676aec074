/* Checks a road's description, refuses at once what would cost too much to build, and copies the rest. */
#include "road/alignment/spec/spec.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths/vector.h"
#include "road/exact/description.h"
#include "road/section/listing.h"
#include "road/section/profile.h"

#define MAX_GRADE 1e4
/* Metres. */
#define SHORTEST_GORE 5.0

static wbm_status check_not_negative(wbm_optional value, double limit, const char *path, wbm_error *error) {
    if (!value.set) return WBM_OK;
    if (value.value < 0) return wbm_fail(error, WBM_ERROR_INVALID, path, "must be 0 or more, got %.10g", value.value);
    return wbm_check_magnitude(value.value, limit, path, error);
}

static wbm_status check_change(const wbm_profile_change *change, wbm_error *error) {
    WBM_TRY(check_not_negative(change->transition, WBM_MAX_ROAD_LENGTH, "transition", error));
    WBM_TRY(wbm_check_list(change->pairs, change->pair_count, WBM_MAX_SECTION_PAIRS, "pairs", error));
    for (size_t i = 0; i < change->pair_count; i++) {
        if (change->pairs[i].from && change->pairs[i].to) continue;
        return wbm_within(wbm_fail(error, WBM_ERROR_INVALID, "", "needs two sections"), error, "pairs", i);
    }
    return WBM_OK;
}

static wbm_status check_point(const wbm_road_point *point, wbm_error *error) {
    WBM_TRY(wbm_check_position(point->position, "", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(point->above, 0), WBM_MAX_ROAD_LENGTH, "above", error));
    if (point->above.set && point->position.y.set) {
        return wbm_fail(error, WBM_ERROR_INVALID, "above", "is %.10g, but the point has a height too; give {x, z}",
                        point->above.value);
    }
    WBM_TRY(wbm_check_magnitude(point->terrain_shift.x, WBM_MAX_ROAD_LENGTH, "terrain_shift", error));
    WBM_TRY(wbm_check_magnitude(point->terrain_shift.z, WBM_MAX_ROAD_LENGTH, "terrain_shift", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(point->bank, 0), WBM_MAX_BANK, "bank", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(point->heading, 0), WBM_MAX_COORDINATE, "heading", error));
    WBM_TRY(wbm_check_magnitude(wbm_or(point->grade, 0), MAX_GRADE, "grade", error));
    WBM_TRY(check_not_negative((wbm_optional){true, point->radius}, WBM_MAX_COORDINATE, "radius", error));
    WBM_TRY(check_not_negative(point->spiral, WBM_MAX_ROAD_LENGTH, "spiral", error));
    WBM_TRY(wbm_check_point_widths(point, error));
    return check_change(&point->change, error);
}

static wbm_status check_stretch(const wbm_stretch_desc *stretch, bool closed, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(stretch->from, WBM_MAX_COORDINATE, "from", error));
    WBM_TRY(wbm_check_magnitude(stretch->to, WBM_MAX_COORDINATE, "to", error));
    if (stretch->to == stretch->from || (stretch->to < stretch->from && !closed)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "to", "must be above from (%.10g), got %.10g", stretch->from,
                        stretch->to);
    }
    WBM_TRY(wbm_check_magnitude(wbm_or(stretch->bank, 0), WBM_MAX_BANK, "bank", error));
    WBM_TRY(check_not_negative(stretch->bridge, WBM_NEVER, "bridge", error));
    WBM_TRY(check_not_negative(stretch->tunnel, WBM_NEVER, "tunnel", error));
    WBM_TRY(wbm_check_range(stretch->speed_limit, 0, WBM_MAX_SPEED_LIMIT, "speed_limit", error));
    WBM_TRY(wbm_check_stretch_edits(stretch, error));
    return check_change(&stretch->change, error);
}

/* Whoever edits a profile is told what it has. The road is not laid yet, so this is the profile that it starts with,
 * unless the stretch has its own. */
static wbm_status with_sections(wbm_status status, const wbm_road_desc *desc, const wbm_stretch_desc *stretch,
                                wbm_error *error) {
    const bool has_edits = !wbm_side_edit_is_empty(&stretch->both) || !wbm_side_edit_is_empty(&stretch->left) ||
                           !wbm_side_edit_is_empty(&stretch->right);
    if (status == WBM_OK || !error || !has_edits) return status;
    const wbm_profile *profile = stretch->change.profile ? stretch->change.profile
                                 : desc->profile         ? desc->profile
                                                         : desc->points->change.profile;
    const wbm_error plain = *error;
    return wbm_fail(error, status, plain.path, "%s; %s", plain.message, wbm_list_sections(profile, 0).text);
}

static wbm_status check_terminal(const wbm_ramp_terminal *terminal, wbm_error *error) {
    WBM_TRY(wbm_check_magnitude(terminal->s, WBM_MAX_COORDINATE, "s", error));
    WBM_TRY(wbm_check_range(terminal->side, WBM_RAMP_SIDE_DRIVING, WBM_RAMP_SIDE_LEFT, "side", error));
    WBM_TRY(check_not_negative(terminal->lane, WBM_MAX_RAMP_LANE, "lane", error));
    WBM_TRY(check_not_negative((wbm_optional){true, terminal->taper}, WBM_MAX_RAMP_LANE, "taper", error));
    if (terminal->gore != 0) WBM_TRY(wbm_check_range(terminal->gore, SHORTEST_GORE, WBM_MAX_RAMP_GORE, "gore", error));
    return check_not_negative(terminal->gap, WBM_MAX_RAMP_GAP, "gap", error);
}

static wbm_status check_terminals(const wbm_road_desc *desc, wbm_error *error) {
    for (int end = 0; end < 2; end++) {
        const wbm_ramp_terminal *terminal = wbm_terminal_of(desc, end);
        if (!terminal->road.id) continue;
        if (desc->closed)
            return wbm_fail(error, WBM_ERROR_INVALID, wbm_terminal_key(end), "a closed road has no end to be a ramp's");
        WBM_TRY(wbm_within(check_terminal(terminal, error), error, wbm_terminal_key(end), WBM_NO_INDEX));
    }
    if (!wbm_is_ramp(desc)) return WBM_OK;
    if (desc->leaves.road.id && desc->after.id)
        return wbm_fail(error, WBM_ERROR_INVALID, "after",
                        "a ramp that leaves a road starts there, and continues none");
    if (desc->no_junctions) return wbm_fail(error, WBM_ERROR_INVALID, "junctions", "a ramp has to meet its road");
    if (desc->point_count || (desc->joins.road.id && (desc->leaves.road.id || desc->after.id))) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, "points", "a ramp that only %s a road needs a point to lead %s",
                    wbm_terminal_key(!desc->leaves.road.id), desc->leaves.road.id ? "to" : "from");
}

static wbm_status check_keys(const wbm_road_desc *desc, wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->points, desc->point_count, WBM_MAX_ROAD_POINTS, "points", error));
    WBM_TRY(wbm_check_list(desc->stretches, desc->stretch_count, WBM_MAX_ROAD_STRETCHES, "stretches", error));
    if (!desc->profile && !(desc->point_count && desc->points->change.profile)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "profile", "is missing: a road needs one");
    }
    if (desc->closed && desc->after.id)
        return wbm_fail(error, WBM_ERROR_INVALID, "after", "a closed road has no start to continue from");
    WBM_TRY(check_terminals(desc, error));
    WBM_TRY(wbm_check_range(desc->curve, WBM_CURVE_SMOOTH, WBM_CURVE_ARCS, "curve", error));
    WBM_TRY(check_not_negative((wbm_optional){true, desc->radius}, WBM_MAX_COORDINATE, "radius", error));
    WBM_TRY(check_not_negative((wbm_optional){true, desc->spiral}, WBM_MAX_ROAD_LENGTH, "spiral", error));
    WBM_TRY(check_not_negative(desc->max_grade, MAX_GRADE, "max_grade", error));
    WBM_TRY(wbm_check_magnitude(desc->bank, WBM_MAX_BANK, "bank", error));
    WBM_TRY(check_not_negative(desc->bridge, WBM_NEVER, "bridge", error));
    WBM_TRY(check_not_negative(desc->tunnel, WBM_NEVER, "tunnel", error));
    WBM_TRY(wbm_check_range(desc->speed_limit, 0, WBM_MAX_SPEED_LIMIT, "speed_limit", error));
    WBM_TRY(wbm_check_finite(desc->rank, "rank", error));
    for (size_t i = 0; i < desc->point_count; i++)
        WBM_TRY(wbm_within(check_point(&desc->points[i], error), error, "points", i));
    for (size_t i = 0; i < desc->stretch_count; i++) {
        const wbm_status status = check_stretch(&desc->stretches[i], desc->closed, error);
        WBM_TRY(wbm_within(with_sections(status, desc, &desc->stretches[i], error), error, "stretches", i));
    }
    return wbm_check_road_rules(desc, error);
}

/* What a road will cost, judged by the straight lines between its points. */
typedef struct estimate {
    double length, copies, detail;
} estimate;

static void add_length(estimate *total, const wbm_profile *profile, double length) {
    size_t points = profile->cross_section.ground.count;
    for (size_t i = 0; i < profile->cross_section.shapes.count; i++)
        points += profile->cross_section.shapes.items[i].line.count;
    total->copies += length * profile->copies_per_metre;
    total->detail += length * (double)points;
}

static void add_section(estimate *total, const wbm_section *section, double length) {
    const wbm_section_data *data = section->data;
    for (size_t i = 0; i < data->repeat_count; i++) total->copies += length / data->repeats[i].every;
    for (const wbm_marking *line = data->markings; line && line < data->markings + data->marking_count; line++)
        total->copies += line->gap > 0 ? length / (line->paint + line->gap) : 0;
    for (size_t i = 0; i < data->surface_count; i++) total->detail += length * (double)data->surfaces[i].count;
    for (size_t i = 0; i < data->shape_count; i++) total->detail += length * (double)data->shapes[i].count;
}

static void add_stretch(estimate *total, const wbm_stretch_desc *stretch) {
    const double length = wbm_min(fabs(stretch->to - stretch->from), total->length);
    if (stretch->change.profile) add_length(total, stretch->change.profile, length);
    for (size_t k = 0; k < WBM_STRETCH_EDITS; k++) {
        const wbm_side_edit *edit = wbm_stretch_edit(stretch, k);
        const double sides = edit == &stretch->both ? 2 : 1;
        if (edit->insert) add_section(total, edit->insert, sides * length);
        for (size_t i = 0; i < edit->replace_count; i++) add_section(total, edit->replace[i].section, sides * length);
    }
}

static wbm_status check_cost(estimate total, wbm_error *error) {
    if (total.length > WBM_MAX_ROAD_LENGTH) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "makes the road %.0f m long, past the limit of %.0f m",
                        total.length, WBM_MAX_ROAD_LENGTH);
    }
    if (total.copies > WBM_MAX_ROAD_REPEATS) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "",
                        "makes %.0f repeats and dashes, past the limit of %d for a road; raise every or dash",
                        total.copies, WBM_MAX_ROAD_REPEATS);
    }
    if (total.detail <= WBM_MAX_ROAD_DETAIL) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_LIMIT, "",
                    "makes the profile's points times the road's metres %.0f, past the limit of %.0f", total.detail,
                    WBM_MAX_ROAD_DETAIL);
}

static double leg_length(wbm_position from, wbm_position to) {
    return wbm_length((wbm_vec3){to.x - from.x, wbm_or(to.y, 0) - wbm_or(from.y, 0), to.z - from.z});
}

static wbm_status check_stretch_costs(const wbm_road_desc *desc, estimate total, wbm_error *error) {
    for (size_t i = 0; i < desc->stretch_count; i++) {
        add_stretch(&total, &desc->stretches[i]);
        WBM_TRY(wbm_within(check_cost(total, error), error, "stretches", i));
    }
    return WBM_OK;
}

static wbm_status check_lane_section_costs(const wbm_exact_desc *exact, double length, wbm_error *error) {
    estimate total = {length};
    for (size_t i = 0; i < exact->lane_section_count; i++) {
        add_length(&total, exact->lane_sections[i].profile, wbm_range_length(wbm_lane_section_range(exact, i, length)));
        WBM_TRY(wbm_within(check_cost(total, error), error, "lane_sections", i));
    }
    return WBM_OK;
}

static wbm_status check_plan_extent(wbm_road_spec *spec, wbm_error *error) {
    const wbm_road_desc *desc = &spec->desc;
    estimate total = {
        wbm_max(wbm_exact_length(&desc->exact), spec->plan.marks.items[spec->plan.marks.count - 1].traced)};
    spec->rough_length = total.length;
    add_length(&total, desc->profile, total.length);
    WBM_TRY(wbm_within(check_cost(total, error), error, "plan", WBM_NO_INDEX));
    WBM_TRY(check_lane_section_costs(&desc->exact, total.length, error));
    return check_stretch_costs(desc, total, error);
}

static wbm_status check_extent(const wbm_road_desc *desc, const wbm_vec3 *start, double *rough_length,
                               wbm_error *error) {
    /* A ramp is checked again once it has all its points. */
    if (wbm_is_ramp(desc) && desc->point_count < 2) return WBM_OK;
    if (desc->point_count < (start ? 1u : 2u)) {
        return wbm_fail(error, WBM_ERROR_INVALID, "points", "a road needs two distinct points, got %zu",
                        desc->point_count);
    }
    const wbm_position first = start ? (wbm_position){start->x, start->z, {true, start->y}} : desc->points->position;
    const wbm_profile *profile = desc->profile ? desc->profile : desc->points->change.profile;
    wbm_position last = first;
    estimate total = {0};
    bool moves = false;
    for (size_t i = 0; i < desc->point_count + desc->closed; i++) {
        const wbm_road_point *point = &desc->points[i % desc->point_count];
        const double length = leg_length(last, point->position);
        total.length += length;
        add_length(&total, profile, length);
        WBM_TRY(wbm_within(check_cost(total, error), error, "points", i % desc->point_count));
        if (point->change.profile) profile = point->change.profile;
        last = point->position;
        moves |= wbm_xz_distance((wbm_xz){first.x, first.z}, (wbm_xz){last.x, last.z}) >= WBM_SAME_POINT;
    }
    *rough_length = total.length;
    WBM_TRY(check_lane_section_costs(&desc->exact, total.length, error));
    WBM_TRY(check_stretch_costs(desc, total, error));
    if (moves) return WBM_OK;
    return wbm_within(
        wbm_fail(error, WBM_ERROR_INVALID, "",
                 "a road needs two distinct points, but seen from above all lie within %g m of {%.10g, %.10g}",
                 WBM_SAME_POINT, first.x, first.z),
        error, "points", desc->point_count - 1);
}

static uint64_t hash_change(uint64_t hash, const wbm_profile_change *change) {
    if (!change->profile && !change->transition.set) return hash;
    hash = wbm_hash_optional(wbm_hash_u64(hash, change->profile ? change->profile->cross_section.hash : 0),
                             change->transition);
    for (size_t i = 0; i < change->pair_count; i++) {
        hash = wbm_hash_u64(wbm_hash_u64(hash, wbm_section_hash(change->pairs[i].from)),
                            wbm_section_hash(change->pairs[i].to));
    }
    return hash;
}

static uint64_t hash_desc(const wbm_road_desc *desc) {
    const double keys[] = {desc->closed,
                           desc->curve,
                           desc->radius,
                           desc->spiral,
                           wbm_or(desc->max_grade, -1),
                           desc->bank,
                           desc->auto_bank,
                           desc->level,
                           desc->no_junctions,
                           wbm_or(desc->bridge, -1),
                           wbm_or(desc->tunnel, -1)};
    uint64_t hash = wbm_hash_bytes(desc->profile->cross_section.hash, keys, sizeof keys);
    for (size_t i = 0; i < desc->point_count; i++) {
        const wbm_road_point *point = &desc->points[i];
        const double numbers[] = {point->position.x,
                                  point->position.z,
                                  wbm_or(point->position.y, INFINITY),
                                  wbm_or(point->above, INFINITY),
                                  wbm_or(point->bank, INFINITY),
                                  wbm_or(point->heading, INFINITY),
                                  wbm_or(point->grade, INFINITY),
                                  point->radius,
                                  wbm_or(point->spiral, -1)};
        hash = hash_change(wbm_hash_bytes(wbm_hash_u64(hash, point->node), numbers, sizeof numbers), &point->change);
        hash += point->in_junction;
        if (point->terrain_shift.x != 0 || point->terrain_shift.z != 0)
            hash = wbm_hash_vec3(hash, wbm_xz_at(point->terrain_shift, 0));
    }
    for (size_t i = 0; i < desc->stretch_count; i++) {
        const wbm_stretch_desc *stretch = &desc->stretches[i];
        const double numbers[] = {stretch->from, stretch->to, wbm_or(stretch->bank, INFINITY),
                                  wbm_or(stretch->bridge, -1), wbm_or(stretch->tunnel, -1)};
        hash = hash_change(wbm_hash_bytes(hash, numbers, sizeof numbers), &stretch->change);
    }
    return hash;
}

static void count_change(const wbm_profile_change *change, bool holds) {
    if (holds) {
        wbm_hold(change->profile);
    } else {
        wbm_drop(change->profile);
    }
    for (size_t i = 0; i < 2 * change->pair_count; i++) {
        wbm_section *section = i % 2 ? change->pairs[i / 2].to : change->pairs[i / 2].from;
        if (holds) {
            wbm_section_retain(section);
        } else {
            wbm_section_release(section);
        }
    }
}

/* Takes or gives back a count on everything that a description names. */
static void count_parts(const wbm_road_desc *desc, bool holds) {
    count_change(&(wbm_profile_change){.profile = desc->profile}, holds);
    if (holds) {
        wbm_grade_line_retain(desc->grade_line);
    } else {
        wbm_grade_line_release(desc->grade_line);
    }
    const wbm_section_pair lanes = {desc->leaves.section, desc->joins.section};
    count_change(&(wbm_profile_change){.pairs = &lanes, .pair_count = 1}, holds);
    for (size_t i = 0; i < desc->point_count; i++) count_change(&desc->points[i].change, holds);
    for (size_t i = 0; i < desc->exact.lane_section_count; i++)
        count_change(&(wbm_profile_change){.profile = desc->exact.lane_sections[i].profile}, holds);
    for (size_t i = 0; i < desc->stretch_count; i++) count_change(&desc->stretches[i].change, holds);
}

static void take_change(wbm_road_spec *spec, wbm_profile_change *change) {
    if (change->pair_count)
        change->pairs = wbm_arena_copy(&spec->arena, change->pairs, change->pair_count, sizeof *change->pairs);
    if (!change->profile) return;
    spec->has_changes = true;
    spec->reads |= change->profile->reads;
}

static wbm_status copy_lists(void *user, wbm_error *error) {
    wbm_road_spec *spec = user;
    wbm_road_desc *desc = &spec->desc;
    wbm_road_point *points = wbm_arena_copy(&spec->arena, desc->points, desc->point_count, sizeof *points);
    wbm_stretch_desc *stretches = wbm_arena_copy(&spec->arena, desc->stretches, desc->stretch_count, sizeof *stretches);
    for (size_t i = 0; i < desc->point_count; i++) take_change(spec, &points[i].change);
    for (size_t i = 0; i < desc->stretch_count; i++) take_change(spec, &stretches[i].change);
    desc->name = wbm_arena_text(&spec->arena, desc->name);
    desc->points = points;
    desc->stretches = stretches;
    if (!desc->profile) desc->profile = points->change.profile;
    spec->reads |= desc->profile->reads;
    wbm_spec_take_rules(spec);
    WBM_TRY(wbm_spec_take_edits(spec, points, stretches, error));
    WBM_TRY(wbm_spec_take_exact(spec, error));
    if (desc->exact.plan_count) WBM_TRY(check_plan_extent(spec, error));
    return wbm_spec_take_styles(spec, stretches, error);
}

static void destroy_spec(void *object) {
    wbm_road_spec *spec = object;
    count_parts(&spec->desc, false);
    wbm_spec_drop_styles(spec);
    wbm_spec_drop_edits(spec);
    wbm_arena_free(&spec->arena);
    wbm_free(spec->arena.allocator, spec);
}

/* With what its exact geometry stands in for taken out. */
static wbm_road_desc effective(const wbm_road_desc *given) {
    wbm_road_desc desc = *given;
    if (desc.exact.plan_count) desc.point_count = 0, desc.grade_line = NULL;
    if (desc.exact.lane_section_count) desc.profile = desc.exact.lane_sections->profile;
    return desc;
}

wbm_status wbm_spec_create(const wbm_allocator *allocator, const wbm_road_desc *given, const wbm_vec3 *start,
                           wbm_road_spec **spec, wbm_error *error) {
    WBM_TRY(wbm_exact_check(given, error));
    const wbm_road_desc own = effective(given), *desc = &own;
    WBM_TRY(check_keys(desc, error));
    double rough_length = 0;
    if (!desc->exact.plan_count) WBM_TRY(check_extent(desc, start, &rough_length, error));
    wbm_road_spec *made = WBM_NEW(allocator, wbm_road_spec);
    if (!made) return wbm_fail_memory(error);
    wbm_counted_init(&made->counted, destroy_spec);
    made->arena.allocator = allocator;
    made->desc = *desc;
    made->given_count = desc->point_count;
    made->rough_length = rough_length;
    const wbm_status status = wbm_arena_run(&made->arena, copy_lists, made, error);
    if (status != WBM_OK) {
        made->desc = (wbm_road_desc){0};
        wbm_drop(made);
        return status;
    }
    count_parts(&made->desc, true);
    made->hash = wbm_exact_hash(hash_desc(&made->desc), &made->desc.exact);
    if (made->has_edits) made->hash = wbm_spec_hash_edits(made->hash, &made->desc);
    *spec = made;
    return WBM_OK;
}

bool wbm_spec_follows_terrain(const wbm_road_spec *spec) {
    for (size_t i = 0; i < spec->desc.point_count; i++) {
        if (!spec->desc.points[i].position.y.set) return true;
    }
    return spec->reads & WBM_READS_TERRAIN;
}
