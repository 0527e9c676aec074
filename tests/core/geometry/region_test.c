/* Prisms, and regions when memory runs out. What each operation means is tested from Lua. */
#include "support/testing.h"

static const wbm_xz wings[] = {{0, 0}, {10, 0}, {10, 1}, {20, 1}, {20, 8}, {8, 8}, {8, 20}, {0, 20}};
static const wbm_polygon house = {{wings, 8}};

static void count_triangle(void *count, const wbm_vec3 corners[3], bool is_gable) {
    (void)corners, (void)is_gable;
    ++*(size_t *)count;
}

static void each_wall_has_a_whole_number_of_bays_and_a_narrow_one_has_none(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    const wbm_part_desc part = {WBM_PART_PRISM, .height = 6, .plan = house, .bay = 3, .open = true};
    wbm_model model;
    assert_ok(wbm_model_create(registry, &(wbm_model_desc){.parts = &part, .part_count = 1}, &model, &error));
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, wbm_model_get(registry, model)->mesh);
    assert_int_equal(mesh->index_count, 8 * 6);
    for (const wbm_vertex *wall = mesh->vertices; wall < mesh->vertices + mesh->vertex_count; wall += 4) {
        const double length =
            fabsf(wall[2].position[0] - wall[0].position[0]) + fabsf(wall[2].position[2] - wall[0].position[2]);
        assert_near(wall[2].uv[0] - wall[0].uv[0], length < 2 ? 0 : 3 * round(length / 3), 1e-4);
        assert_near(wall[0].uv[1] + wall[0].position[1], 6, 0);
    }
    wbm_resource_release(registry, model.id);
}

static wbm_status build(const test_context *test, size_t *triangles) {
    wbm_region *plan = NULL, *inner = NULL, *ring = NULL;
    wbm_field *field = NULL;
    wbm_model model = {0};
    wbm_status status = wbm_region_create(test->context, &(wbm_region_desc){&house, 1}, &plan, NULL);
    if (!status) status = wbm_region_offset(plan, -3, &inner, NULL);
    if (!status) status = wbm_region_combine(plan, WBM_REGION_DIFFERENCE, inner, &ring, NULL);
    if (!status) status = wbm_region_roof(ring, &(wbm_roof_desc){WBM_ROOF_GABLED, 2}, count_triangle, triangles, NULL);
    const wbm_regions_desc regions = {(const wbm_region *[]){ring}, 1, .reach = 2};
    if (!status) status = wbm_field_regions(test->registry, &regions, &field, NULL);
    const wbm_part_desc part = {WBM_PART_PRISM, .height = 6, .region = ring};
    if (!status)
        status = wbm_model_create(test->registry, &(wbm_model_desc){.parts = &part, .part_count = 1}, &model, NULL);
    wbm_resource_release(test->registry, model.id);
    wbm_field_release(field);
    wbm_region_destroy(plan);
    wbm_region_destroy(inner);
    wbm_region_destroy(ring);
    return status;
}

static void any_allocation_may_fail(void **state) {
    test_context *test = *state;
    wbm_status status = WBM_ERROR_MEMORY;
    size_t triangles = 0;
    long refused = 0;
    while (status == WBM_ERROR_MEMORY) {
        test->heap.refuse_call = test->heap.calls + ++refused;
        status = build(test, &triangles);
    }
    test->heap.refuse_call = 0;
    assert_int_equal(status, WBM_OK);
    assert_true(refused > 10 && triangles > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(each_wall_has_a_whole_number_of_bays_and_a_narrow_one_has_none),
        context_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
