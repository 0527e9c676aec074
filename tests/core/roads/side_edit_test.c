/* Side edits, widths and layouts through the C calls. */
#include "support/networks.h"

static size_t layout_at(wbm_world *world, wbm_road road, double s, wbm_section_place *places, size_t capacity) {
    size_t count = 0;
    assert_ok(wbm_snapshot_road_layout(world_now(world), road, s, places, capacity, &count, &error));
    return count;
}

static void a_layout_gives_each_section_with_its_share_of_its_own_width(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    const wbm_side_edit widen = {.widths = {LIST(wbm_section_width_desc, {{.number = WBM_SOME(1)}, 7})}};
    const wbm_side_edit insert = {made->ditch, .after = {made->lane}};
    const wbm_road road = add_road(world, .profile = made->street, .points = POINTS({AT(0, 0, 0)}, {AT(400, 0, 0)}),
                                   .stretches = LIST(wbm_stretch_desc, {150, 250, .left = widen, .right = insert}));
    const wbm_section_place wanted[] = {{made->pavement, {-7, 0}, -1},
                                        {made->lane, {0, 0}, -2},
                                        {made->lane, {0, 0}, 1},
                                        {made->ditch, {3.5, 0}, 1},
                                        {made->pavement, {5.5, 0}, 1}};
    wbm_section_place places[6] = {0};
    assert_int_equal(layout_at(world, road, 200, NULL, 0), 5);
    assert_int_equal(layout_at(world, road, 200, places, 2), 5);
    assert_null(places[2].section);
    layout_at(world, road, 200, places, 6);
    for (size_t i = 0; i < 5; i++) {
        assert_ptr_equal(places[i].section, wanted[i].section);
        assert_near(places[i].inner.u, wanted[i].inner.u, 1e-9);
        assert_near(places[i].scale, wanted[i].scale, 1e-9);
    }
    assert_int_equal(layout_at(world, road, -50, NULL, 0), 4);
    assert_fails(wbm_snapshot_road_layout(world_now(world), road, NAN, NULL, 0, &(size_t){0}, &error),
                 WBM_ERROR_INVALID, "s");
    assert_ok(wbm_world_remove_road(world, road, &error));
    assert_fails(wbm_snapshot_road_layout(world_now(world), road, 0, NULL, 0, &(size_t){0}, &error), WBM_ERROR_STALE,
                 "removed");
    wbm_world_destroy(world);
}

static void a_road_keeps_its_own_copy_of_its_edits(void **state) {
    yard *made = *state;
    wbm_world *world = world_open(made);
    wbm_section *strip = NULL;
    const wbm_surface_desc ground = {made->dirt, LIST(wbm_uh, {0, 0}, {1, 0})};
    assert_ok(wbm_section_create(made->test.registry, &(wbm_section_desc){"strip", NULL, &ground, 1}, &strip, &error));
    char name[] = "strip";
    wbm_section_width_desc width = {{.name = name}, 3};
    const wbm_road road = add_road(world, .profile = made->plain, .points = POINTS({AT(0, 0, 0)}, {AT(400, 0, 0)}),
                                   .stretches = LIST(wbm_stretch_desc, {100, 300, .right = {strip}},
                                                     {180, 220, .right = {.widths = {&width, 1}}}));
    wbm_section_release(strip);
    name[0] = 'x';
    width.width = 9;
    /* A road that meets it makes the world read it again. */
    add_road(world, .profile = made->plain, .points = POINTS({AT(20, 0, -50)}, {AT(20, 0, 50)}));
    wbm_section_place places[3];
    assert_int_equal(layout_at(world, road, 200, places, 3), 3);
    assert_string_equal(wbm_section_name(places[2].section), "strip");
    assert_near(places[2].scale, 3, 1e-9);
    wbm_world_destroy(world);
}

static void a_bad_edit_is_refused_with_its_path(void **state) {
    yard *made = *state;
    const struct {
        wbm_side_edit edit;
        const char *words;
    } cases[] = {
        {{.remove = {made->fence}}, "stretches[1].left.remove"},
        {{.remove = {.name = ""}}, "empty"},
        {{.remove = {.number = WBM_SOME(NAN)}}, "whole number"},
        {{.after = {made->lane}}, "insert is missing"},
        {{.replace = LIST(wbm_replacement, {{made->lane}})}, "needs a section"},
        {{.replace_count = 1}, "stretches[1].left.replace"},
        {{.widths = {LIST(wbm_section_width_desc, {.width = 1})}}, "stretches[1].left.widths"},
        {{.widths = {LIST(wbm_section_width_desc, {{made->lane}, INFINITY})}}, "stretches[1].left.widths"},
    };
    wbm_world *world = world_open(made);
    for (size_t i = 0; i < WBM_COUNT_OF(cases); i++) {
        const wbm_road_desc desc = {.profile = made->street,
                                    .points = POINTS({AT(0, 0, 0)}, {AT(400, 0, 0)}),
                                    .stretches = LIST(wbm_stretch_desc, {100, 200, .left = cases[i].edit})};
        assert_fails(wbm_world_add_road(world, &desc, NULL, &error), WBM_ERROR_INVALID, cases[i].words);
    }
    assert_int_equal(wbm_snapshot_stats(world_now(world)).roads, 0);
    wbm_world_destroy(world);
}

static void edits_past_the_limit_at_one_place_are_refused(void **state) {
    yard *made = *state;
    wbm_stretch_desc stretches[WBM_MAX_STACKED_EDITS + 1];
    wbm_section_width_desc widths[WBM_MAX_STACKED_EDITS + 1];
    for (size_t i = 0; i < WBM_COUNT_OF(stretches); i++) {
        widths[i] = (wbm_section_width_desc){{made->lane}, 3 + (double)i / 64};
        stretches[i] = (wbm_stretch_desc){100, 200, .left = {.widths = {&widths[i], 1}}};
    }
    wbm_world *world = world_open(made);
    wbm_road_desc desc = {.profile = made->plain,
                          .points = POINTS({AT(0, 0, 0)}, {AT(400, 0, 0)}),
                          .stretches = stretches,
                          WBM_MAX_STACKED_EDITS + 1};
    assert_fails(wbm_world_add_road(world, &desc, NULL, &error), WBM_ERROR_LIMIT, "64");
    desc.stretch_count--;
    wbm_section_place left;
    layout_at(world, world_add(world, desc), 150, &left, 1);
    assert_near(left.scale * 3.5, -widths[WBM_MAX_STACKED_EDITS - 1].width, 1e-6);
    wbm_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        yard_test(a_layout_gives_each_section_with_its_share_of_its_own_width),
        yard_test(a_road_keeps_its_own_copy_of_its_edits),
        yard_test(a_bad_edit_is_refused_with_its_path),
        yard_test(edits_past_the_limit_at_one_place_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
