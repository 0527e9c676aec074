/* The meshes of roads: ground, shapes, paint, and what is kept beside them. */
#include "support/roads.h"

static void a_straight_street_has_the_area_and_rim_of_its_profile(void **state) {
    yard *made = *state;
    const mesh_report report = yard_check(
        made, yard_alignment(made, .profile = made->street, .points = POINTS({AT(0, 0, 0)}, {AT(300, 0, 0)})));
    assert_true(mesh_is_sound(&report, 1, 1));
    assert_near(report.ground.area, 300 * 11.3, 0.1);
    assert_near(report.ground.rim_length, 2 * (300 + 11.3), 0.01);
}

static void solids_are_closed_across_patches_and_have_their_volume(void **state) {
    yard *made = *state;
    const wbm_alignment *road = yard_alignment(made, .profile = made->fenced,
                                               .points = POINTS({AT(0, 0, 0)}, {AT(200, 5, 60)}, {AT(400, 0, 0)}));
    const mesh_report report = yard_check(made, road);
    assert_true(mesh_is_sound(&report, 1, 1));
    assert_int_equal(report.solids, 2);
    assert_near(report.volume, 2 * 0.25 * road->path.length, 0.3);
}

static void every_profile_becomes_every_other(void **state) {
    yard *made = *state;
    wbm_profile *profiles[] = {
        made->plain,
        made->street,
        made->fenced,
        yard_profile(made, (wbm_profile_desc){.right = SECTIONS(made->lane)}),
        yard_profile(
            made, (wbm_profile_desc){.left = SECTIONS(wbm_section_mirror(made->pavement), made->ditch, made->fence)}),
        yard_profile(made,
                     (wbm_profile_desc){.left = SECTIONS(made->lane), SECTIONS(made->lane, made->lane), made->fence})};
    const size_t count = WBM_COUNT_OF(profiles);
    for (size_t i = 0; i < count * count; i++) {
        const wbm_alignment *road =
            yard_alignment(made, .profile = profiles[i / count],
                           .points = POINTS({AT(0, 0, 0)}, {AT(80, 4, 15), {profiles[i % count]}}, {AT(140, 5, 0)}));
        const mesh_report report = yard_check(made, road);
        assert_true(mesh_is_sound(&report, 1, 1));
    }
}

/* Calls `visit` for each corner of each triangle of a kind, and gives their area. */
typedef void visitor(void *user, const wbm_vertex *vertex, wbm_vec3 place, const wbm_slot *slots[2]);

static double walk(yard *made, const wbm_alignment *road, wbm_mesh_kind kind, visitor *visit, void *user) {
    const wbm_corridor *corridor = yard_corridor(made, yard_whole(road));
    double area = 0;
    for (size_t i = 0; i < corridor->lengths.count; i++) {
        const wbm_patch *patch = yard_patch(made, corridor, i, NULL);
        const wbm_mesh_data *mesh = wbm_mesh_get(made->test.registry, patch->mesh);
        for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
            const wbm_slot *slots[2] = {wbm_patch_slot(patch, wbm_corridor_palette(corridor, i), part->slot),
                                        wbm_patch_slot(patch, wbm_corridor_palette(corridor, i), part->blend_slot)};
            wbm_vec3 at[3] = {0};
            for (uint32_t k = 0; part->kind == kind && k < part->index_count; k++) {
                const wbm_vertex *vertex = &mesh->vertices[mesh->indices[part->first_index + k]];
                at[k % 3] = wbm_add(mesh->origin, wbm_from_floats(vertex->position));
                visit(user, vertex, at[k % 3], slots);
                if (k % 3 == 2) area += wbm_length(wbm_cross(wbm_sub(at[1], at[0]), wbm_sub(at[2], at[0]))) / 2;
            }
        }
    }
    return area;
}

static const wbm_alignment *straight(yard *made, wbm_profile *profile, double length) {
    return yard_alignment(made, .profile = profile, .points = POINTS({AT(0, 0, 0)}, {AT(length, 0, 0)}));
}

static void expect_metres_upright(void *user, const wbm_vertex *vertex, wbm_vec3 place, const wbm_slot *slots[2]) {
    (void)user;
    (void)slots;
    assert_near(vertex->uv[0], place.z, 1e-3);
    assert_near(fmod(vertex->uv[1] + place.x + 0.5, 1024), 0.5, 1e-3);
    assert_true(vertex->uv[1] > -1200);
    assert_near(vertex->tangent[2] * vertex->tangent[3], 1, 1e-6);
}

static void textures_run_in_metres_and_never_backwards(void **state) {
    yard *made = *state;
    wbm_profile *profile = yard_both_sides(made, SECTIONS(made->lane, wbm_section_mirror(made->lane)));
    assert_near(walk(made, straight(made, profile, 3000), WBM_MESH_SURFACE, expect_metres_upright, NULL), 3000 * 14,
                0.01);
}

static void expect_dashes(void *user, const wbm_vertex *vertex, wbm_vec3 place, const wbm_slot *slots[2]) {
    (void)vertex;
    assert_int_equal(slots[0]->material.id, ((yard *)user)->white.id);
    assert_true(fmod(place.x, 9) <= 3);
    assert_near(place.y, WBM_PAINT_LIFT - fabs(place.z) / 10, 5e-4);
}

static void dashes_start_painted_and_bend_over_a_crown(void **state) {
    yard *made = *state;
    wbm_section *lane = yard_section(
        made, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->asphalt, LIST(wbm_uh, {0, 0}, {3, -0.3})}),
                                 .markings = LIST(wbm_marking_desc, {made->white, 0, 0.2, 3, 6})});
    /* Both lanes ask for the line, and it is painted once. */
    assert_near(walk(made, straight(made, yard_both_sides(made, &lane, 1), 298), WBM_MESH_MARKING, expect_dashes, made),
                (33 * 3 + 1) * 0.2, 0.3);
}

static void paint_stays_above_a_road_that_twists(void **state) {
    yard *made = *state;
    wbm_section *lane = yard_section(
        made,
        (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->asphalt, LIST(wbm_uh, {0, 0}, {8, 0})}),
                           .markings = LIST(wbm_marking_desc, {made->white, 4, 0.2, 0.5, 0.5}, {made->white, 4, 3})});
    const mesh_report report =
        yard_check(made, yard_alignment(made, .profile = yard_both_sides(made, &lane, 1),
                                        .points = POINTS({AT(0, 0, 0), .bank = WBM_SOME(-20)},
                                                         {AT(40, 6, 15), .bank = WBM_SOME(20)}, {AT(90, 0, 0)})));
    assert_true(mesh_is_sound(&report, 1, 1));
    assert_true(report.triangles[WBM_MESH_MARKING] > 300);
}

static void expect_blend(void *user, const wbm_vertex *vertex, wbm_vec3 place, const wbm_slot *slots[2]) {
    const wbm_material dirt = *(wbm_material *)user;
    const double share =
        (slots[0]->material.id == dirt.id) * (1 - vertex->blend) + (slots[1]->material.id == dirt.id) * vertex->blend;
    assert_near(share, wbm_ease((place.x - 20) / 40), 1e-4);
    assert_true(vertex->blend <= 0.5);
}

/* A road whose lanes change their material in a transition from 20 to 60. */
static const wbm_alignment *resurfaced(yard *made, const wbm_material materials[2]) {
    wbm_profile *ends[2];
    for (int i = 0; i < 2; i++) {
        const wbm_surface_desc ground = {materials[i], LIST(wbm_uh, {0, 0}, {3.5, 0})};
        ends[i] = yard_both_sides(made, SECTIONS(yard_section(made, (wbm_section_desc){.role = "lane", &ground, 1})));
    }
    return yard_alignment(made, .profile = ends[0],
                          .points = POINTS({AT(0, 0, 0)}, {AT(60, 0, 0), {ends[1], WBM_SOME(40)}}, {AT(100, 0, 0)}));
}

static void one_loose_material_blends_into_the_next(void **state) {
    yard *made = *state;
    wbm_material loose[2];
    for (int i = 0; i < 2; i++) {
        const wbm_material_desc desc = {.pattern = i ? WBM_PATTERN_DIRT : WBM_PATTERN_GRAVEL};
        assert_ok(wbm_material_create(made->test.registry, &desc, &loose[i], &error));
    }
    assert_near(walk(made, resurfaced(made, loose), WBM_MESH_SURFACE, expect_blend, &loose[1]), 700, 0.01);
    for (int i = 0; i < 2; i++) wbm_resource_release(made->test.registry, loose[i].id);
}

static void expect_joint(void *user, const wbm_vertex *vertex, wbm_vec3 place, const wbm_slot *slots[2]) {
    assert_near(vertex->blend, 0, 0);
    assert_true(slots[0]->material.id == ((yard *)user)->asphalt.id ? place.x <= 40 : place.x >= 40);
}

static void paving_changes_at_a_clean_joint(void **state) {
    yard *made = *state;
    const wbm_alignment *road = resurfaced(made, (wbm_material[]){made->asphalt, made->concrete});
    assert_near(walk(made, road, WBM_MESH_SURFACE, expect_joint, made), 700, 0.01);
}

static void find_last_top(void *user, const wbm_vertex *vertex, wbm_vec3 place, const wbm_slot *slots[2]) {
    (void)vertex;
    (void)slots;
    wbm_vec3 *last = user;
    if (place.x > last->x || (place.x == last->x && place.y > last->y)) *last = place;
}

static void a_fence_with_no_partner_ramps_down_to_a_capped_stub(void **state) {
    yard *made = *state;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->fenced,
                       .points = POINTS({AT(0, 0, 0)}, {AT(80, 0, 0), {made->plain, WBM_SOME(40)}}, {AT(100, 0, 0)}));
    wbm_vec3 last = {0};
    walk(made, road, WBM_MESH_SOLID, find_last_top, &last);
    /* It ends in the first stage: a ramp of 1 in 7, which starts half a metre in. */
    assert_near(last.x, 40 + 0.5 + 7, 0);
    assert_near(last.y, 0.02, 1e-3);
}

static void a_wall_ends_before_a_rail_begins_and_a_wire_stays_up(void **state) {
    yard *made = *state;
    wbm_section *rail = yard_section(
        made, (wbm_section_desc){
                  .role = "barrier",
                  .surfaces = LIST(wbm_surface_desc, {made->concrete, LIST(wbm_uh, {0, 0}, {0.5, 0})}),
                  .shapes = LIST(wbm_shape_desc,
                                 {made->white, LIST(wbm_uh, {0, 0.5}, {0.125, 0.5}, {0.125, 0.75}, {0, 0.75}), true})});
    const wbm_alignment *road = yard_alignment(
        made, .profile = made->fenced,
        .points =
            POINTS({AT(0, 0, 0)}, {AT(80, 0, 0), {yard_both_sides(made, SECTIONS(made->lane, rail)), WBM_SOME(40)}},
                   {AT(100, 0, 0)}));
    mesh_report report = yard_check(made, road);
    assert_true(mesh_is_sound(&report, 1, 1));
    /* They part by half a metre around 60. The wall's ramp is 7 m long, and the rail's takes little of its volume. */
    assert_int_equal(report.solids, 4);
    assert_near(report.volume, 2 * ((59.75 - 3.5 * 0.98) * 0.25 + 39.75 * 0.125 * 0.25),
                2 * 5.25 / 2 * 0.125 * 0.25 + 0.03);

    wbm_section *wire = yard_section(
        made, (wbm_section_desc){
                  .shapes = LIST(wbm_shape_desc, {made->white, LIST(wbm_uh, {0, 5}, {0.1, 5}, {0, 5.1}), true})});
    road = yard_alignment(made, .profile = yard_both_sides(made, SECTIONS(made->lane, wire)),
                          .points = POINTS({AT(0, 0, 0)}, {AT(80, 0, 0), {made->plain}}));
    wbm_vec3 last = {0};
    walk(made, road, WBM_MESH_SOLID, find_last_top, &last);
    assert_near(last.y, 5.1, 1e-3);
}

static void expect_foot_or_top(void *user, const wbm_vertex *vertex, wbm_vec3 place, const wbm_slot *slots[2]) {
    (void)user;
    (void)vertex;
    (void)slots;
    assert_true(place.y == 0 || place.y == 2);
}

static void a_screen_becomes_its_mirror_without_a_twist(void **state) {
    yard *made = *state;
    wbm_section *screen = yard_section(
        made, (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->dirt, LIST(wbm_uh, {0, 0}, {1, 0})}),
                                 .shapes = LIST(wbm_shape_desc, {made->white, LIST(wbm_uh, {0.4, 0}, {0.4, 2})})});
    const wbm_alignment *road = yard_alignment(
        made, .profile = yard_both_sides(made, &screen, 1),
        .points = POINTS({AT(0, 0, 0)}, {AT(50, 0, 0), {yard_both_sides(made, SECTIONS(wbm_section_mirror(screen)))}}));
    assert_near(walk(made, road, WBM_MESH_SHEET, expect_foot_or_top, NULL), 2 * 2 * 50, 0.1);
}

static void stations_keep_the_widest_edge_within_two_centimetres(void **state) {
    yard *made = *state;
    const wbm_alignment *ring =
        yard_alignment(made, .profile = made->street, .closed = true,
                       .points = POINTS({AT(80, 0, 0)}, {AT(0, 0, 80)}, {AT(-80, 0, 0)}, {AT(0, 0, -80)}));
    const wbm_corridor *corridor = yard_corridor(made, yard_whole(ring));
    for (size_t i = 0; i < corridor->lengths.count; i++) {
        const wbm_patch *patch = yard_patch(made, corridor, i, NULL);
        for (size_t k = 1; k < patch->ring_count; k++) {
            const wbm_vec3 middle = wbm_between(patch->rings[k - 1].left_edge, patch->rings[k].left_edge, 0.5);
            /* Nor are they wasted. */
            assert_near(85.5 - wbm_xz_length(wbm_xz_of(middle)), 0.014, 0.0065);
        }
    }
}

static void a_profile_of_shapes_alone_has_no_ground(void **state) {
    yard *made = *state;
    wbm_section *rails = yard_section(
        made,
        (wbm_section_desc){.shapes = LIST(wbm_shape_desc,
                                          {made->white, LIST(wbm_uh, {0, 0}, {2, 0}, {2, 2}, {1, 1}, {0, 2}), true},
                                          {made->white, LIST(wbm_uh, {3, 0}, {3, 1})})});
    const mesh_report report =
        yard_check(made, straight(made, yard_profile(made, (wbm_profile_desc){.left = &rails, 1}), 10));
    assert_true(mesh_is_sound(&report, 0, 0));
    assert_near(report.volume, 30, 1e-9);
    assert_int_equal(report.triangles[WBM_MESH_SHEET], 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_straight_street_has_the_area_and_rim_of_its_profile),
        yard_test(solids_are_closed_across_patches_and_have_their_volume),
        yard_test(every_profile_becomes_every_other),
        yard_test(textures_run_in_metres_and_never_backwards),
        yard_test(dashes_start_painted_and_bend_over_a_crown),
        yard_test(paint_stays_above_a_road_that_twists),
        yard_test(one_loose_material_blends_into_the_next),
        yard_test(paving_changes_at_a_clean_joint),
        yard_test(a_fence_with_no_partner_ramps_down_to_a_capped_stub),
        yard_test(a_wall_ends_before_a_rail_begins_and_a_wire_stays_up),
        yard_test(a_screen_becomes_its_mirror_without_a_twist),
        yard_test(stations_keep_the_widest_edge_within_two_centimetres),
        yard_test(a_profile_of_shapes_alone_has_no_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
