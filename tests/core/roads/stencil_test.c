/* Stencils: outlines, strokes, holes and texts, as convex parts. */
#include "geometry/drape.h"
#include "road/stencil.h"
#include "support/dice.h"
#include "support/roads.h"

#define OUTLINE(...)                                                                                                   \
    { LIST(wbm_stencil_point, __VA_ARGS__) }
#define OUTLINES(...) LIST(wbm_stencil_outline, __VA_ARGS__)
#define STROKES(...) LIST(wbm_stencil_stroke, __VA_ARGS__)

static wbm_convex part_of(const wbm_stencil *stencil, size_t index) {
    wbm_convex part = {0};
    for (size_t i = index ? stencil->ends[index - 1] : 0; i < stencil->ends[index]; i++)
        part.corners[part.count++] = stencil->corners[i];
    return part;
}

/* Checks that the parts are convex and apart, releases the stencil, and gives its area. */
static double area_of(wbm_stencil *stencil) {
    double area = 0;
    for (size_t i = 0; i < stencil->part_count; i++) {
        const wbm_convex part = part_of(stencil, i);
        assert_in_range(part.count, 3, WBM_MAX_DRAPED - 2);
        for (size_t k = 0; k < part.count; k++) {
            const wbm_xz corner[3] = {part.corners[k], part.corners[(k + 1) % part.count],
                                      part.corners[(k + 2) % part.count]};
            assert_true(wbm_convex_area(corner, 3) >= -1e-12);
        }
        for (size_t k = 0; k < i; k++) {
            const wbm_convex other = part_of(stencil, k);
            assert_false(wbm_convex_overlap(&part, &other, 1e-9));
        }
        area += wbm_convex_area(part.corners, part.count);
    }
    wbm_stencil_release(stencil);
    return area;
}

static wbm_stencil *make(void **state, wbm_stencil_desc desc) {
    wbm_stencil *stencil = NULL;
    assert_ok(wbm_stencil_create(((test_context *)*state)->registry, &desc, &stencil, &error));
    return stencil;
}

#define shape_area(...) area_of(make(state, (wbm_stencil_desc){__VA_ARGS__}))

static void outlines_of_either_winding_are_painted_once_where_they_overlap(void **state) {
    assert_near(shape_area(OUTLINES(OUTLINE({0, 0}, {2, 0}, {2, 2}, {0, 2}), OUTLINE({1, 1}, {1, 3}, {3, 3}, {3, 1}))),
                4 + 4 - 1, 1e-9);
    assert_near(shape_area(OUTLINES(OUTLINE({0, 0}, {2, 0}, {2, 0}, {0, 2}, {0, 0})), .scale = {-2, 3}), 2 * 6, 1e-9);
}

static void a_hole_cuts_through_all_that_lies_there(void **state) {
    const wbm_stencil_outline square = OUTLINE({0, 0}, {4, 0}, {4, 4}, {0, 4});
    assert_near(shape_area(OUTLINES(square, square), .holes = OUTLINES(OUTLINE({1, 1}, {3, 1}, {3, 5}, {1, 5}))),
                16 - 2 * 3, 1e-9);
}

static void a_mitred_stroke_covers_its_length_times_its_width(void **state) {
    assert_near(shape_area(.strokes = STROKES({LIST(wbm_stencil_point, {0, 0}, {0, 4}, {3, 4}, {6, 8}), 0.5})),
                (4 + 3 + 5) * 0.5, 2e-3);
    assert_near(shape_area(.strokes = STROKES({LIST(wbm_stencil_point, {0, 0}, {4, 0}, {4, 4}, {0, 4}), 1, true})),
                5 * 5 - 3 * 3, 1e-9);
    /* A line that doubles back lies on itself. */
    assert_near(shape_area(.strokes = STROKES({LIST(wbm_stencil_point, {0, 0}, {0, 4}, {0, 1}), 1})), 4, 1e-9);
}

static void any_scribble_becomes_convex_parts_that_lie_apart(void **state) {
    for (dice from = {0}; from.seed < 60; from = (dice){from.seed + 1}) {
        wbm_stencil_point points[8];
        double length = 0;
        for (size_t i = 0; i < 8; i++) {
            const wbm_vec3 at = roll_vec3(&from, 2);
            points[i] = (wbm_stencil_point){at.x, at.y};
            if (i) length += wbm_xz_length((wbm_xz){at.x - points[i - 1].x, at.y - points[i - 1].y});
        }
        const double width = roll_between(&from, 0.05, 1);
        const double area = shape_area(.strokes = STROKES({points, 8, width}));
        /* A mitre adds less than a square of the width. */
        assert_true(area > 0 && area < length * width + 6 * width * width);
    }
}

static void a_text_is_set_in_centred_lines(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    wbm_stencil *bar = make(state, (wbm_stencil_desc){OUTLINES(OUTLINE({5, 0}, {6, 0}, {6, 2}, {5, 2}))}), *text = NULL;
    wbm_lettering_desc desc = {"\u00e9 \u00e9\u00e9\r\n\u00e9", &(wbm_letter){0xe9, bar}, 1, 0.5, 2, 3};
    assert_ok(wbm_stencil_create_text(registry, &desc, &text, &error));
    assert_near(text->bounds.z1, (3 * 1 + 2 * 0.5 + 2) / 2, 1e-9);
    assert_near(text->bounds.z0, -text->bounds.z1, 1e-9);
    assert_near(text->bounds.x1 - text->bounds.x0, 3 + 2, 1e-9);
    assert_near(fabs(text->corners[text->corner_count - 1].z), 0.5, 1e-9);
    assert_near(area_of(text), 4 * 2, 1e-9);

    desc.text = "\u00e9\u0416";
    assert_fails(wbm_stencil_create_text(registry, &desc, &text, &error), WBM_ERROR_INVALID,
                 "text: \"\u0416\" (U+0416) has no shape");
    desc.text = "\xe9";
    assert_fails(wbm_stencil_create_text(registry, &desc, &text, &error), WBM_ERROR_INVALID, "byte 1 is 0xE9");
    desc.text = " \n";
    assert_fails(wbm_stencil_create_text(registry, &desc, &text, &error), WBM_ERROR_INVALID, "has no letters");
    wbm_stencil_release(bar);
}

static void bad_shapes_are_refused(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    wbm_stencil *stencil = NULL;
#define refuses(status, words, ...)                                                                                    \
    assert_fails(wbm_stencil_create(registry, &(wbm_stencil_desc){__VA_ARGS__}, &stencil, &error), status, words)
    refuses(WBM_ERROR_INVALID, "has no area", 0);
    refuses(WBM_ERROR_INVALID, "outlines[1]: crosses", OUTLINES(OUTLINE({0, 0}, {1, 1}, {1, 0}, {0, 1})));
    refuses(WBM_ERROR_INVALID, "outlines[1][2]", OUTLINES(OUTLINE({0, 0}, {NAN, 1}, {1, 0})));
    refuses(WBM_ERROR_LIMIT, "outlines[1][2]", OUTLINES(OUTLINE({0, 0}, {9, 1}, {1, 0})), .scale = {100, 1});
    refuses(WBM_ERROR_INVALID, "strokes[1].points: needs two",
            .strokes = STROKES({LIST(wbm_stencil_point, {1, 1}, {1, 1}), 1}));
    static wbm_stencil_point scribble[WBM_MAX_STENCIL_POINTS];
    dice from = {0};
    for (size_t i = 0; i < WBM_MAX_STENCIL_POINTS; i++) {
        const wbm_vec3 at = roll_vec3(&from, 9);
        scribble[i] = (wbm_stencil_point){at.x, at.y};
    }
    refuses(WBM_ERROR_LIMIT, "cross each other", .strokes = STROKES({scribble, WBM_MAX_STENCIL_POINTS, 0.01}));
    refuses(WBM_ERROR_LIMIT, "2048 points", .strokes = STROKES({scribble, 2000, 0.01}, {scribble, 49, 0.01}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(outlines_of_either_winding_are_painted_once_where_they_overlap),
        context_test(a_hole_cuts_through_all_that_lies_there),
        context_test(a_mitred_stroke_covers_its_length_times_its_width),
        context_test(any_scribble_becomes_convex_parts_that_lie_apart),
        context_test(a_text_is_set_in_centred_lines),
        context_test(bad_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
