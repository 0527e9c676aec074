/* The exact geometry under junctions: triangulations, and unions of polygons. */
#include "geometry/polygon_union.h"
#include "support/dice.h"
#include "support/testing.h"

enum { MOST_DOTS = 80, BOXES = 6, LATTICE = 12 };

typedef void arena_test(wbm_arena *arena, dice *from);

typedef struct trial {
    wbm_arena *arena;
    arena_test *test;
} trial;

static wbm_status run_seeds(void *user, wbm_error *error) {
    (void)error;
    const trial *job = user;
    for (uint64_t seed = 0; seed < 60; seed++) job->test(job->arena, &(dice){seed});
    return WBM_OK;
}

static void for_each_seed(arena_test *test) {
    const wbm_allocator allocator = wbm_default_allocator();
    wbm_arena arena = {.allocator = &allocator};
    trial job = {&arena, test};
    assert_ok(wbm_arena_run(&arena, run_seeds, &job, &error));
    wbm_arena_free(&arena);
}

/* On so small a lattice most dots are equal to another, in line with two, or on a circle with three. */
static wbm_int_point roll_dot(dice *from, int32_t scale) {
    const int32_t x = (int32_t)roll_below(from, LATTICE), z = (int32_t)roll_below(from, LATTICE);
    return (wbm_int_point){x * scale, z * scale};
}

static void tile_a_square(wbm_arena *arena, dice *from) {
    const int32_t scale = from->seed % 2 ? 1 : 1 << 20, side = LATTICE * scale;
    wbm_int_point dots[MOST_DOTS] = {{0, 0}, {0, side}, {side, side}, {side, 0}};
    for (size_t i = 4; i < MOST_DOTS; i++) dots[i] = roll_dot(from, scale);
    wbm_triangulation mesh = wbm_triangulate(arena, dots, MOST_DOTS);
    for (uint32_t i = 0; i < 4; i++)
        assert_true(wbm_triangulation_fix(&mesh, (wbm_fixed_edge){i, (i + 1) % 4, .winding = 1, .may_split = true}));
    for (uint32_t i = 4; i + 1 < MOST_DOTS; i++)
        wbm_triangulation_fix(&mesh, (wbm_fixed_edge){i, i + 1, .may_split = true});
    const int32_t *depths = wbm_triangulation_depths(&mesh);
    int64_t area = 0;
    for (size_t i = 0; i < mesh.edge_count; i += 3) {
        const wbm_half_edge *edges = &mesh.edges[i];
        const int64_t own =
            wbm_orient2d(mesh.points[edges[0].from], mesh.points[edges[1].from], mesh.points[edges[2].from]);
        assert_true(own > 0);
        area += own * depths[i / 3];
    }
    assert_int_equal(area, 2 * (int64_t)side * side);
}

static void triangles_tile_their_outline_whatever_the_dots(void **state) {
    (void)state;
    for_each_seed(tile_a_square);
}

static void cross_a_fixed_edge(wbm_arena *arena, dice *from) {
    const wbm_int_point dots[] = {{0, 0},    {100, 100}, {0, 100}, {100, 0}, {60 + (int32_t)roll_below(from, 30), 10},
                                  {200, 200}};
    wbm_triangulation mesh = wbm_triangulate(arena, dots, WBM_COUNT_OF(dots));
    assert_true(wbm_triangulation_fix(&mesh, (wbm_fixed_edge){0, 1}));
    assert_false(wbm_triangulation_fix(&mesh, (wbm_fixed_edge){2, 3}));
    assert_false(wbm_triangulation_fix(&mesh, (wbm_fixed_edge){0, 5}));
}

static void an_edge_that_would_cross_or_split_is_refused(void **state) {
    (void)state;
    for_each_seed(cross_a_fixed_edge);
}

static int64_t doubled_area(const wbm_union *outline) {
    int64_t area = 0;
    for (size_t i = 0; i < outline->sides.count; i++)
        area += wbm_orient2d((wbm_int_point){0}, outline->sides.items[i].from, outline->sides.items[i].to);
    return area;
}

static void unite_boxes(wbm_arena *arena, dice *from) {
    wbm_side_of_polygon sides[4 * BOXES];
    bool is_covered[2 * LATTICE][2 * LATTICE] = {0};
    int64_t cells = 0;
    for (size_t i = 0; i < BOXES; i++) {
        const wbm_int_point low = roll_dot(from, 1), size = roll_dot(from, 1),
                            high = {low.x + size.x + 1, low.z + size.z + 1};
        const wbm_int_point corners[4] = {low, {low.x, high.z}, high, {high.x, low.z}};
        for (size_t k = 0; k < 4; k++) sides[4 * i + k] = (wbm_side_of_polygon){corners[k], corners[(k + 1) % 4]};
        for (int32_t x = low.x; x < high.x; x++) {
            for (int32_t z = low.z; z < high.z; z++) {
                cells += !is_covered[x][z];
                is_covered[x][z] = true;
            }
        }
    }
    wbm_union outline;
    assert_true(wbm_union_of(arena, sides, WBM_COUNT_OF(sides), &outline));
    assert_int_equal(doubled_area(&outline), 2 * cells);
}

static void a_union_of_boxes_has_the_area_of_their_cells(void **state) {
    (void)state;
    for_each_seed(unite_boxes);
}

static bool parts(wbm_side_of_polygon line, wbm_side_of_polygon side) {
    return wbm_orient2d(line.from, line.to, side.from) * wbm_orient2d(line.from, line.to, side.to) < 0;
}

static void unite_slivers(wbm_arena *arena, dice *from) {
    wbm_side_of_polygon sides[3 * 2 * BOXES];
    for (size_t i = 0; i < WBM_COUNT_OF(sides); i += 3) {
        wbm_int_point corners[3];
        for (size_t k = 0; k < 3; k++) corners[k] = roll_dot(from, 2);
        const size_t step = wbm_orient2d(corners[0], corners[1], corners[2]) > 0 ? 1 : 2;
        for (size_t k = 0; k < 3; k++) sides[i + k] = (wbm_side_of_polygon){corners[k], corners[(k + step) % 3]};
    }
    wbm_union outline;
    assert_true(wbm_union_of(arena, sides, WBM_COUNT_OF(sides), &outline));
    assert_true(doubled_area(&outline) > 0);
    const wbm_side_of_polygon *found = outline.sides.items;
    for (size_t i = 0; i < outline.sides.count; i++) {
        for (size_t k = 0; k < i; k++) assert_false(parts(found[i], found[k]) && parts(found[k], found[i]));
    }
}

static void an_outline_never_crosses_itself_however_it_is_rounded(void **state) {
    (void)state;
    for_each_seed(unite_slivers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_tile_their_outline_whatever_the_dots),
        cmocka_unit_test(an_edge_that_would_cross_or_split_is_refused),
        cmocka_unit_test(a_union_of_boxes_has_the_area_of_their_cells),
        cmocka_unit_test(an_outline_never_crosses_itself_however_it_is_rounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
