/* Corridors: what nodes do to their ends, and which patches an edit builds again. */
#include "road/strips/strips.h"
#include "support/dice.h"
#include "support/roads.h"

static mesh_report check_pair(yard *made, wbm_corridor_desc first, wbm_corridor_desc second) {
    mesh_soup soup = {0};
    yard_pour(made, yard_corridor(made, first), &soup);
    yard_pour(made, yard_corridor(made, second), &soup);
    return mesh_soup_check(&soup);
}

static void an_end_is_pulled_onto_a_frame_and_eases_back(void **state) {
    yard *made = *state;
    const wbm_alignment *road =
        yard_alignment(made, .profile = made->fenced, .points = POINTS({AT(0, 0, 0)}, {AT(100, 0, 0)}));
    wbm_corridor_desc desc = yard_whole(road);
    desc.ends[1].reach = 40;
    desc.ends[1].frame = wbm_frame_make((wbm_vec3){100, 1, 0.3}, (wbm_xz){1, 0}, 0.05, 4);
    const wbm_corridor *corridor = yard_corridor(made, desc);
    assert_near(wbm_distance(wbm_corridor_sample(corridor, 60, 3).position, (wbm_vec3){60, 0, 3}), 0, 0);
    assert_near(wbm_corridor_sample(corridor, 100, 0).position.y - wbm_corridor_sample(corridor, 99.99, 0).position.y,
                0.05 * 0.01, 1e-6);
    const wbm_patch *last = yard_patch(made, corridor, corridor->lengths.count - 1, NULL);
    assert_true(wbm_vec3_equal(last->rings[last->ring_count - 1].right_edge,
                               wbm_frame_vertex(&desc.ends[1].frame, (wbm_uh){4, 0})));
}

/* The most by which the middle of an edge of the ground misses the true surface, along its normal. */
static double greatest_miss(yard *made, const wbm_corridor *corridor) {
    double most = 0;
    for (size_t i = 0; i < corridor->lengths.count; i++) {
        const wbm_patch *patch = yard_patch(made, corridor, i, NULL);
        const wbm_mesh_data *mesh = wbm_mesh_get(made->test.registry, patch->mesh);
        for (size_t k = 0; k < mesh->index_count; k++) {
            const uint32_t a = mesh->indices[k], b = mesh->indices[k % 3 == 2 ? k - 2 : k + 1];
            const wbm_vec3 middle = wbm_between(wbm_from_floats(mesh->vertices[a].position),
                                                wbm_from_floats(mesh->vertices[b].position), 0.5);
            const wbm_road_sample truth =
                wbm_corridor_sample(corridor, patch->from + (patch->places[a].s + patch->places[b].s) / 2,
                                    (patch->places[a].offset + patch->places[b].offset) / 2);
            most = fmax(most, fabs(wbm_dot(wbm_sub(wbm_add(mesh->origin, middle), truth.position), truth.up)));
        }
    }
    return most;
}

static void the_mesh_keeps_to_the_road_however_its_ends_are_pulled(void **state) {
    yard *made = *state;
    dice from = {1};
    double most = 0;
    for (int round = 0; round < 100; round++) {
        const wbm_vec3 bend = roll_vec3(&from, 12);
        const wbm_alignment *road =
            yard_alignment(made, .profile = made->plain, .auto_bank = round % 2,
                           .points = POINTS({AT(0, 0, 0)}, {AT(30, bend.y / 3, bend.z)}, {AT(60, 2, 0)}));
        wbm_corridor_desc desc = yard_whole(road);
        for (wbm_corridor_end *end = desc.ends; end < desc.ends + 2; end++) {
            const wbm_path_point own = wbm_path_at(&road->path, end->s);
            const wbm_vec3 tilt = roll_vec3(&from, 1);
            end->reach = roll_between(&from, 5, 60);
            end->frame =
                wbm_frame_make(wbm_add(own.position, roll_vec3(&from, 1)), own.direction, 0.2 * tilt.x, 10 * tilt.z);
        }
        most = fmax(most, greatest_miss(made, yard_corridor(made, desc)));
    }
    assert_near(most, 0, 0.025);
}

static void roads_that_meet_head_on_share_a_ring_whatever_their_profiles(void **state) {
    yard *made = *state;
    wbm_profile *lopsided = yard_profile(
        made, (wbm_profile_desc){.left = SECTIONS(made->lane, made->fence), SECTIONS(made->ditch, made->pavement)});
    const wbm_alignment *kept =
        yard_alignment(made, .profile = lopsided, .bank = 3, .points = POINTS({AT(200, 2, 10)}, {AT(100.2, 0.1, 0)}));
    /* Its own transition lies where the joint's will. */
    const wbm_alignment *altered =
        yard_alignment(made, .profile = made->street,
                       .points = POINTS({AT(0, 0, 0)}, {AT(95, 0, 0), {made->fenced, WBM_SOME(80)}}, {AT(100, 0, 0)}));
    wbm_corridor_desc first = yard_whole(altered), second = yard_whole(kept);
    const wbm_road_frame frame = wbm_alignment_station(kept, kept->path.length).frame;
    first.ends[1] = (wbm_corridor_end){altered->path.length, .reach = 30,      wbm_frame_turned(&frame), kept,
                                       .other_end = 1,       .is_turned = true};
    /* As at any joint between two profiles, each caps its own solids. */
    first.ends[1].beyond = second.ends[1].beyond = (wbm_sweep_end){.capped = {0, SIZE_MAX}};
    const mesh_report report = check_pair(made, first, second);
    assert_true(mesh_is_sound(&report, 1, 1));
}

static void a_corridor_of_a_closed_road_may_cross_the_seam(void **state) {
    yard *made = *state;
    const wbm_alignment *ring =
        yard_alignment(made, .profile = made->fenced, .closed = true,
                       .points = POINTS({AT(50, 0, 0)}, {AT(0, 2, 50)}, {AT(-50, 0, 0)}, {AT(0, 1, -50)}));
    const wbm_corridor_desc across = {ring, {{200}, {ring->path.length + 50}}};
    const mesh_report report = check_pair(made, (wbm_corridor_desc){ring, {{50}, {200}}}, across);
    assert_true(mesh_is_sound(&report, 1, 2));
    assert_near(wbm_distance(wbm_corridor_sample(yard_corridor(made, across), 20, 1).position,
                             wbm_alignment_sample(ring, 20, 1).position),
                0, 0);
}

static size_t count_built(yard *made, wbm_corridor_desc desc) {
    const wbm_corridor *corridor = yard_corridor(made, desc);
    size_t count = 0;
    for (size_t i = 0; i < corridor->lengths.count; i++) {
        bool was_built = false;
        yard_patch(made, corridor, i, &was_built);
        count += was_built;
    }
    return count;
}

static void an_edit_builds_only_the_patches_that_it_changes(void **state) {
    yard *made = *state;
    const size_t kept = made->held.count;
    wbm_road_desc desc = {.profile = made->fenced,
                          .points = POINTS({AT(0, 0, 0)}, {AT(600, 0, 100)}, {AT(1250, 0, 0)})};
    const wbm_corridor_desc whole = yard_whole(yard_alignment_on(made, desc, NULL, NULL));
    assert_int_equal(count_built(made, whole), 10);

    desc.profile = yard_both_sides(made, SECTIONS(made->lane, made->fence));
    assert_int_equal(count_built(made, yard_whole(yard_alignment_on(made, desc, NULL, NULL))), 0);
    desc.stretches = &(wbm_stretch_desc){690, 710, .bank = WBM_SOME(3)};
    desc.stretch_count = 1;
    assert_int_equal(count_built(made, yard_whole(yard_alignment_on(made, desc, NULL, NULL))), 1);
    wbm_corridor_desc trimmed = whole;
    trimmed.ends[0].s = 300;
    assert_int_equal(count_built(made, trimmed), 1);

    yard_clear(made, kept);
    assert_int_equal(wbm_registry_counts(made->test.registry).meshes, 1); /* The lamp's. */
}

static wbm_status build_all(wbm_context *context, const wbm_road_desc *desc, const wbm_profile *stand_ins) {
    wbm_road_spec *spec = NULL;
    wbm_alignment *alignment = NULL;
    wbm_corridor *corridor = NULL;
    wbm_status status = wbm_spec_create(wbm_context_allocator(context), desc, NULL, &spec, NULL);
    if (status == WBM_OK)
        status =
            wbm_alignment_create(spec, &(wbm_anchor){0}, &(wbm_surroundings){.stand_ins = stand_ins}, &alignment, NULL);
    if (status == WBM_OK) {
        const wbm_corridor_desc whole = yard_whole(alignment);
        status = wbm_corridor_create(&whole, &corridor, NULL);
    }
    for (size_t i = 0; status == WBM_OK && i < corridor->lengths.count; i++) {
        const wbm_patch *patch = NULL;
        status = wbm_corridor_patch(context, corridor, i, &patch, &(bool){false}, NULL);
        wbm_drop(patch);
    }
    wbm_drop(corridor);
    wbm_drop(alignment);
    wbm_drop(spec);
    return status;
}

static void any_allocation_may_fail(void **state) {
    yard *made = *state;
    const wbm_road_desc desc = {.profile = made->street,
                                .points = POINTS({AT(0, 0, 0)}, {AT(30, 1, 5), {made->fenced}}, {AT(40, 0, 0)})};
    wbm_profile *stand_ins = NULL;
    assert_ok(wbm_stand_ins_create(made->test.registry, &stand_ins, &error));
    test_heap *heap = &made->test.heap;
    for (long call = 1;; call++) {
        heap->refuse_call = heap->calls + call;
        const wbm_status status = build_all(made->test.context, &desc, stand_ins);
        const bool was_refused = heap->calls >= heap->refuse_call;
        assert_int_equal(status, was_refused ? WBM_ERROR_MEMORY : WBM_OK);
        if (!was_refused) break;
    }
    heap->refuse_call = 0;
    wbm_profile_release(stand_ins);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(an_end_is_pulled_onto_a_frame_and_eases_back),
        yard_test(the_mesh_keeps_to_the_road_however_its_ends_are_pulled),
        yard_test(roads_that_meet_head_on_share_a_ring_whatever_their_profiles),
        yard_test(a_corridor_of_a_closed_road_may_cross_the_seam),
        yard_test(an_edit_builds_only_the_patches_that_it_changes),
        yard_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
