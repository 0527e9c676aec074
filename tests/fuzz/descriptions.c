#include "fuzz/descriptions.h"

#include <math.h>

enum { MAX_POINTS = 6, MAX_ITEMS = 2, MAX_SIDE = 3 };

/* The memory behind one section's descriptor. */
typedef struct section_plan {
    wbm_uh ground[MAX_ITEMS][MAX_POINTS], outlines[MAX_ITEMS][MAX_POINTS];
    wbm_surface_desc surfaces[MAX_ITEMS];
    wbm_shape_desc shapes[MAX_ITEMS];
    wbm_marking_desc marking;
    wbm_repeat_desc repeat;
    wbm_lane_desc lane;
} section_plan;

/* Steps outward from the inner edge, so that most drawn ground is accepted. */
static size_t draw_surfaces(section_plan *plan, fuzz_input *input) {
    const size_t count = 1 + fuzz_below(input, MAX_ITEMS);
    wbm_uh at = {0};
    for (size_t i = 0; i < count; i++) {
        plan->surfaces[i] = (wbm_surface_desc){.points = plan->ground[i], .point_count = 2 + fuzz_below(input, 4)};
        plan->surfaces[i].smooth = fuzz_flag(input);
        plan->ground[i][0] = at;
        for (size_t k = 1; k < plan->surfaces[i].point_count; k++) {
            at.u += 2 + fuzz_number(input, 2);
            at.h += fuzz_number(input, 1);
            plan->ground[i][k] = at;
        }
    }
    return count;
}

static size_t draw_shapes(section_plan *plan, fuzz_input *input) {
    const size_t count = fuzz_below(input, MAX_ITEMS + 1);
    for (size_t i = 0; i < count; i++) {
        plan->shapes[i] =
            (wbm_shape_desc){.points = plan->outlines[i], .point_count = fuzz_below(input, MAX_POINTS + 1)};
        plan->shapes[i].closed = fuzz_flag(input);
        plan->shapes[i].smooth = fuzz_flag(input);
        for (size_t k = 0; k < plan->shapes[i].point_count; k++) {
            const wbm_xz point = fuzz_xz(input, 2);
            plan->outlines[i][k] = (wbm_uh){point.x, point.z};
        }
    }
    return count;
}

static bool draw_marking(wbm_marking_desc *marking, fuzz_input *input) {
    if (!fuzz_flag(input)) return false;
    marking->at = fuzz_number(input, 4);
    marking->width = fuzz_number(input, 2);
    marking->paint = fuzz_number(input, 20);
    marking->gap = fuzz_number(input, 20);
    return true;
}

static bool draw_repeat(wbm_repeat_desc *repeat, fuzz_input *input) {
    if (!fuzz_flag(input)) return false;
    repeat->every = 20 + fuzz_number(input, 19);
    repeat->start = fuzz_optional(input, 50);
    repeat->u = fuzz_number(input, 4);
    repeat->h = fuzz_optional(input, 4);
    repeat->span = fuzz_flag(input);
    repeat->chance = fuzz_optional(input, 1);
    repeat->rotation.y = fuzz_number(input, 360);
    repeat->jitter.s = fuzz_number(input, 30);
    repeat->jitter.scale = fuzz_number(input, 1);
    return true;
}

static bool draw_lane(wbm_lane_desc *lane, fuzz_input *input) {
    if (!fuzz_flag(input)) return false;
    lane->from = fuzz_number(input, 2);
    lane->to = 2 + fuzz_number(input, 4);
    lane->direction = (wbm_direction)fuzz_below(input, 4);
    return true;
}

static wbm_section *draw_section(wbm_registry *registry, fuzz_input *input, wbm_model post) {
    static const char *const roles[] = {NULL, "lane", "kerb", "barrier"};
    section_plan plan = {.repeat = {.models = &post, .model_count = 1}};
    wbm_section_desc desc = {.role = roles[fuzz_below(input, 4)],
                             .surfaces = plan.surfaces,
                             .shapes = plan.shapes,
                             .markings = &plan.marking,
                             .repeats = &plan.repeat,
                             .lanes = &plan.lane};
    desc.surface_count = draw_surfaces(&plan, input);
    desc.shape_count = draw_shapes(&plan, input);
    desc.marking_count = draw_marking(&plan.marking, input);
    desc.repeat_count = draw_repeat(&plan.repeat, input);
    desc.lane_count = draw_lane(&plan.lane, input);
    wbm_section *section = NULL;
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_section_create(registry, &desc, &section, &error), &error)) return NULL;
    return fuzz_flag(input) ? wbm_section_mirror(section) : section;
}

wbm_profile *fuzz_profile(wbm_context *context, fuzz_input *input) {
    wbm_registry *registry = wbm_context_registry(context);
    const wbm_model_desc post_desc = {.parts = &(wbm_part_desc){.box = {1, 1, 1}}, .part_count = 1, .solid = true};
    wbm_model post = {0};
    if (wbm_model_create(registry, &post_desc, &post, NULL) != WBM_OK) return NULL;

    wbm_section *sections[MAX_SIDE];
    size_t count = 0;
    for (size_t tries = 1 + fuzz_below(input, MAX_SIDE); tries > 0; tries--) {
        sections[count] = draw_section(registry, input, post);
        count += sections[count] != NULL;
    }
    wbm_profile_desc desc = {.left = sections, .right = sections, .right_count = count - fuzz_below(input, count + 1)};
    desc.left_count = count - fuzz_below(input, count + 1);
    desc.center = count && fuzz_flag(input) ? sections[count - 1] : NULL;
    wbm_profile *profile = NULL;
    wbm_error error = {0};
    const bool made = fuzz_succeeded(wbm_profile_create(registry, &desc, &profile, &error), &error);
    while (count > 0) wbm_section_release(sections[--count]);
    wbm_resource_release(registry, post.id);
    return made ? profile : NULL;
}

static bool is_finite(wbm_vec3 v) { return isfinite(v.x + v.y + v.z); }

static bool check_piece(void *registry, const wbm_piece *piece) {
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, piece->mesh);
    for (size_t i = 0; mesh && i < mesh->vertex_count; i++) {
        const wbm_vertex *v = &mesh->vertices[i];
        fuzz_require(isfinite(v->normal[0] + v->normal[1] + v->normal[2] + v->uv[0] + v->uv[1] + v->tangent[0]));
    }
    for (size_t i = 0; i < piece->instance_count; i++) {
        fuzz_require(is_finite(piece->instances[i].transform.position) && is_finite(piece->instances[i].transform.x));
    }
    return true;
}

void fuzz_check_world(wbm_world *world, fuzz_input *input) {
    wbm_snapshot *snapshot = NULL;
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_world_commit(world, &snapshot, &error), &error)) return;
    wbm_snapshot_visit_pieces(snapshot, check_piece, wbm_context_registry(wbm_world_context(world)));

    wbm_road road;
    wbm_road_sample sample = {0};
    if (!wbm_world_roads(world, &road, 1)) return;
    const wbm_xz place = fuzz_xz(input, 100);
    if (!fuzz_succeeded(wbm_snapshot_road_at(snapshot, road, place.x, place.z / 10, &sample, &error), &error)) return;
    fuzz_require(is_finite(sample.position) && is_finite(sample.forward));
    wbm_hit hit;
    wbm_nearest nearest;
    const wbm_position there = {sample.position.x, sample.position.z};
    fuzz_succeeded(wbm_snapshot_probe(snapshot, there, &hit, &error), &error);
    fuzz_succeeded(wbm_snapshot_raycast(snapshot, sample.position, sample.right, 50, &hit, &error), &error);
    fuzz_succeeded(wbm_snapshot_nearest(snapshot, (wbm_road){0}, there, &nearest, &error), &error);
}
