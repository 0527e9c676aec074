/* What a host gets of a model: levels of detail, a collision mesh, and the copies that are placed. */
#include "base/maths/vector.h"
#include "support/testing.h"

static wbm_model make_model(test_context *test, wbm_model_desc desc) {
    wbm_model model;
    assert_ok(wbm_model_create(test->registry, &desc, &model, &error));
    return model;
}

static const wbm_part_desc ball = {WBM_PART_SPHERE, .radius = 5};

static void each_level_has_fewer_triangles_and_keeps_its_vertices_on_the_surface(void **state) {
    test_context *test = *state;
    const wbm_model model = make_model(test, (wbm_model_desc){.parts = &ball, .part_count = 1});
    wbm_model_lods lods;
    assert_ok(wbm_model_make_lods(test->registry, model, &lods, &error));
    assert_true(lods.count >= 2);
    assert_int_equal(lods.levels[0].mesh.id, wbm_model_get(test->registry, model)->mesh.id);
    assert_near(lods.levels[0].error, 0, 0);
    assert_near(lods.size, sqrt(2 * WBM_PI * 25), 0.1);
    wbm_resource_release(test->registry, model.id);
    wbm_registry_sweep(test->registry);
    for (size_t i = 1; i < lods.count; i++) {
        const wbm_mesh_data *mesh = wbm_mesh_get(test->registry, lods.levels[i].mesh);
        assert_true(mesh->index_count < wbm_mesh_get(test->registry, lods.levels[i - 1].mesh)->index_count);
        assert_true(lods.levels[i].error > lods.levels[i - 1].error);
        for (size_t k = 0; k < mesh->vertex_count; k++)
            assert_near(wbm_distance(wbm_from_floats(mesh->vertices[k].position), (wbm_vec3){0, 5, 0}), 5, 1e-4);
    }
    wbm_model_lods_release(test->registry, &lods);
    assert_fails(wbm_model_make_lods(test->registry, model, &lods, &error), WBM_ERROR_STALE, "model");
}

static void levels_survive_each_failed_allocation(void **state) {
    test_context *test = *state;
    const wbm_model model = make_model(test, (wbm_model_desc){.parts = &ball, .part_count = 1, .solid = true});
    wbm_model_lods lods;
    wbm_mesh mesh;
    for (long call = 1;; call++) {
        test->heap.refuse_call = test->heap.calls + call;
        const wbm_status status = wbm_model_make_lods(test->registry, model, &lods, NULL);
        assert_true(status == WBM_OK || (status == WBM_ERROR_MEMORY && !lods.count));
        wbm_model_lods_release(test->registry, &lods);
        if (wbm_model_make_collision_mesh(test->registry, model, &mesh, NULL) == WBM_OK && status == WBM_OK) break;
        wbm_resource_release(test->registry, mesh.id);
    }
    test->heap.refuse_call = 0;
    wbm_resource_release(test->registry, mesh.id);
    wbm_resource_release(test->registry, model.id);
}

/* By the divergence theorem: positive if the part is closed and faces outward. */
static double volume_of(const wbm_mesh_data *mesh, size_t part) {
    double volume = 0;
    for (uint32_t i = 0; i < mesh->parts[part].index_count; i += 3) {
        wbm_vec3 at[3];
        for (uint32_t k = 0; k < 3; k++)
            at[k] = wbm_from_floats(mesh->vertices[mesh->indices[mesh->parts[part].first_index + i + k]].position);
        volume += wbm_dot(at[0], wbm_cross(at[1], at[2])) / 6;
    }
    return volume;
}

static void a_collision_mesh_has_each_collider_and_a_solid_models_own_triangles(void **state) {
    test_context *test = *state;
    const wbm_part_desc drawn = {WBM_PART_BOX, .box = {1, 1, 1}};
    const wbm_part_desc colliders[] = {{WBM_PART_BOX, .at = {10, 1, 0}, .rotation = {0, 90, 0}, .box = {2, 3, 4}},
                                       {WBM_PART_CYLINDER, .radius = 1, .height = 2}};
    for (int solid = 0; solid < 2; solid++) {
        const wbm_model model = make_model(
            test, (wbm_model_desc){.parts = &drawn, 1, .solid = solid, .colliders = colliders, .collider_count = 2});
        wbm_mesh handle;
        assert_ok(wbm_model_make_collision_mesh(test->registry, model, &handle, &error));
        const wbm_mesh_data *mesh = wbm_mesh_get(test->registry, handle);
        assert_int_equal(mesh->part_count, 2 + solid);
        assert_near(volume_of(mesh, 0), 2 * 3 * 4, 1e-4);
        assert_near(volume_of(mesh, 1), 2 * WBM_PI, 0.2);
        if (solid) assert_near(volume_of(mesh, 2), 1, 1e-5);
        assert_near(wbm_distance(mesh->bounds.high, (wbm_vec3){12, 4, 1}), 0, 1e-5);
        wbm_resource_release(test->registry, handle.id);
        wbm_resource_release(test->registry, model.id);
    }
}

static void a_model_that_does_not_collide_has_no_collision_mesh(void **state) {
    test_context *test = *state;
    const wbm_model model = make_model(test, (wbm_model_desc){.parts = &ball, .part_count = 1});
    wbm_mesh mesh = {1};
    assert_ok(wbm_model_make_collision_mesh(test->registry, model, &mesh, &error));
    assert_int_equal(mesh.id, 0);
    wbm_resource_release(test->registry, model.id);
}

typedef struct placed_list {
    size_t count, lights;
    uint64_t ids[4];
    wbm_vec3 last;
} placed_list;

static bool list_placed(void *user, const wbm_placed_info *placed) {
    placed_list *list = user;
    list->ids[list->count++] = placed->decor.id;
    list->lights += placed->light_count;
    if (placed->instance) list->last = placed->instance->transform.position;
    return true;
}

static void placed_models_are_listed_by_their_ids_where_they_stand(void **state) {
    test_context *test = *state;
    const wbm_model model = make_model(test, (wbm_model_desc){.parts = &ball, .part_count = 1});
    const wbm_placed_desc descs[] = {{.model = model, .at.position = {5000, 0}},
                                     {.light = &(wbm_light_desc){0}, .at.position = {0, 0}},
                                     {.model = model, .at.position = {256, 256}, .above = 2}};
    wbm_world *world;
    wbm_snapshot *snapshot;
    wbm_decor ids[3];
    assert_ok(wbm_world_create(test->context, NULL, &world, &error));
    for (size_t i = 0; i < 3; i++) assert_ok(wbm_world_add_placed(world, &descs[i], &ids[i], &error));
    assert_ok(wbm_world_commit(world, &snapshot, &error));
    placed_list all = {0}, near = {0};
    assert_ok(wbm_snapshot_visit_placed(snapshot, NULL, list_placed, &all, &error));
    assert_int_equal(all.count, 3);
    assert_int_equal(all.lights, 1);
    for (size_t i = 0; i < 3; i++) assert_int_equal(all.ids[i], ids[i].id);
    assert_ok(wbm_snapshot_visit_placed(snapshot, &(wbm_area){200, 200, 252, 252}, list_placed, &near, &error));
    assert_int_equal(near.count, 1);
    assert_near(wbm_distance(near.last, (wbm_vec3){256, 2, 256}), 0, 1e-9);
    wbm_world_destroy(world);
    wbm_resource_release(test->registry, model.id);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(each_level_has_fewer_triangles_and_keeps_its_vertices_on_the_surface),
        context_test(levels_survive_each_failed_allocation),
        context_test(a_collision_mesh_has_each_collider_and_a_solid_models_own_triangles),
        context_test(a_model_that_does_not_collide_has_no_collision_mesh),
        context_test(placed_models_are_listed_by_their_ids_where_they_stand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
