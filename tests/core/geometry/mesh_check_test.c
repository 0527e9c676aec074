/* The mesh checker finds each fault that it names. */
#include "base/maths/vector.h"
#include "support/mesh_check.h"
#include "support/testing.h"

static void add_square(mesh_soup *soup, int kind, wbm_vec3 corner, double side) {
    const wbm_vec3 south = {corner.x, corner.y, corner.z + side}, east = {corner.x + side, corner.y, corner.z};
    mesh_soup_add_triangle(soup, kind, (mesh_triangle){{corner, south, east}});
    mesh_soup_add_triangle(soup, kind, (mesh_triangle){{south, {east.x, corner.y, south.z}, east}});
}

static void assert_only(mesh_report report, mesh_fault wanted) {
    for (mesh_fault fault = 0; fault < MESH_FAULT_COUNT; fault++) {
        if (fault != MESH_OVERHANG) assert_int_equal(report.faults[fault] > 0, fault == wanted);
    }
}

static void it_counts_pieces_and_rims(void **state) {
    (void)state;
    mesh_soup soup = {0};
    for (int i = 0; i < 9; i++) {
        const int row = i / 3;
        add_square(&soup, WBM_MESH_SURFACE, (wbm_vec3){i == 4 ? 9 : i % 3, 0, row}, 1);
    }
    const mesh_report report = mesh_soup_check(&soup);
    assert_true(mesh_is_sound(&report, 2, 3));
    assert_near(report.ground.rim_length, 12 + 4 + 4, 1e-12);
}

static void it_finds_what_a_second_square_does_wrong(void **state) {
    (void)state;
    const struct {
        int kind;
        mesh_fault fault;
        wbm_vec3 corner;
        double side;
    } cases[] = {
        {WBM_MESH_SURFACE, MESH_CRACK, {2.001, 0, 0}, 2}, {WBM_MESH_SURFACE, MESH_CRACK, {2, 0.3, 0}, 2},
        {WBM_MESH_SURFACE, MESH_CRACK, {2, 0, 0}, 1},     {WBM_MESH_SURFACE, MESH_OVERLAP, {0.5, 0.2, 0.5}, 1},
        {WBM_MESH_SURFACE, MESH_EMPTY, {9, 0, 9}, 0},     {WBM_MESH_SURFACE, MESH_NOT_FINITE, {NAN, 0, 0}, 1},
        {MESH_TERRAIN, MESH_BURIED, {-1, 0.02, -1}, 4},   {WBM_MESH_MARKING, MESH_SUNKEN_PAINT, {0.5, 0, 0.5}, 1},
        {WBM_MESH_SOLID, MESH_OPEN, {0, 5, 0}, 1},        {WBM_MESH_SURFACE, MESH_FAULT_COUNT, {0.5, 4, 0.5}, 1},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++) {
        mesh_soup soup = {0};
        add_square(&soup, WBM_MESH_SURFACE, (wbm_vec3){0}, 2);
        add_square(&soup, cases[i].kind, cases[i].corner, cases[i].side);
        assert_only(mesh_soup_check(&soup), cases[i].fault);
    }
}

static bool excuse_the_west(void *user, mesh_fault fault, wbm_vec3 place) {
    (void)user;
    return fault == MESH_OVERLAP && place.x < 0;
}

static void an_excuse_holds_only_for_its_own_place(void **state) {
    (void)state;
    for (int count = 1; count <= 2; count++) {
        mesh_soup soup = {excuse_the_west};
        for (int i = 0; i < count; i++) {
            add_square(&soup, WBM_MESH_SURFACE, (wbm_vec3){20 * i - 10, 0, 0}, 2);
            add_square(&soup, WBM_MESH_SURFACE, (wbm_vec3){20 * i - 9.5, 0.2, 0.5}, 1);
        }
        const mesh_report report = mesh_soup_check(&soup);
        assert_only(report, count == 1 ? MESH_FAULT_COUNT : MESH_OVERLAP);
        assert_true(report.is_layered && (count == 1 || report.places[MESH_OVERLAP].x > 10));
    }
}

static void it_finds_a_flipped_triangle(void **state) {
    (void)state;
    mesh_soup soup = {0};
    add_square(&soup, WBM_MESH_SURFACE, (wbm_vec3){0}, 2);
    mesh_soup_add_triangle(&soup, WBM_MESH_SURFACE, (mesh_triangle){{{0, 0, 0}, {0, 0, 2}, {-1, 0, 1}}});
    const mesh_report report = mesh_soup_check(&soup);
    assert_true(report.faults[MESH_FOLD] && report.faults[MESH_TANGLED]);
}

static void it_tells_a_solid_from_its_inside(void **state) {
    (void)state;
    const wbm_vec3 at[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
    const int faces[][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
    for (int flip = 0; flip < 2; flip++) {
        mesh_soup soup = {0};
        for (int i = 0; i < 4; i++)
            mesh_soup_add_triangle(&soup, WBM_MESH_SOLID,
                                   (mesh_triangle){{at[faces[i][0]], at[faces[i][1 + flip]], at[faces[i][2 - flip]]}});
        const mesh_report report = mesh_soup_check(&soup);
        assert_near(report.volume, flip ? -1 : 1, 1e-12);
        assert_only(report, flip ? MESH_INSIDE_OUT : MESH_FAULT_COUNT);
    }
}

static void it_finds_bad_vertices(void **state) {
    (void)state;
    const wbm_vertex firsts[] = {{{0, 0, 0}, {0, 0.5f, 0}, {1, 0, 0, 1}},
                                 {{0, 0, 0}, {0, 1, 0}, {0, 1, 0, 1}},
                                 {{0.1f, 0, 0}, {0, 1, 0}, {1, 0, 0, 1}}};
    for (int i = 0; i < 3; i++) {
        const wbm_vertex vertices[] = {
            firsts[i], {{0, 0, 1}, {0, 1, 0}, {1, 0, 0, 1}}, {{1, 0, 0}, {0, 1, 0}, {1, 0, 0, 1}}};
        mesh_soup soup = {0};
        mesh_soup_add(&soup,
                      &(wbm_mesh_data){.vertices = vertices, 3, (uint32_t[]){0, 1, 2}, 3, &(wbm_mesh_part){0, 3}, 1});
        assert_only(mesh_soup_check(&soup), (mesh_fault[]){MESH_BAD_NORMAL, MESH_BAD_TANGENT, MESH_OFF_GRID}[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_counts_pieces_and_rims),   cmocka_unit_test(it_finds_what_a_second_square_does_wrong),
        cmocka_unit_test(it_finds_a_flipped_triangle), cmocka_unit_test(it_tells_a_solid_from_its_inside),
        cmocka_unit_test(it_finds_bad_vertices),       cmocka_unit_test(an_excuse_holds_only_for_its_own_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
