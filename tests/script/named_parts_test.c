/* Stock and mod parts by name, from C. */
#include "scenes.h"

#include <string.h>

static void open_mods_alone(stage *on) {
    write_file("mods/ice/mod.lua", "return { name = 'ice', version = '1.0' }");
    write_file("mods/ice/init.lua", WB "wb.define('ice:black', wb.material { grip = 0.125 })\n"
                                       "wb.override('stock:asphalt', wb.material { grip = 0.25 })");
    const wbm_script_desc desc = {.mod_folders = (const char *[]){"mods"}, 1, .has_no_scene = true};
    assert_ok(wbm_script_create(on->test.context, &desc, &on->script, &error));
    assert_ok(wbm_script_run(on->script, &error));
}

static void parts_come_with_their_overrides_and_outlive_the_script(void **state) {
    stage *on = *state;
    wbm_registry *registry = on->test.registry;
    open_mods_alone(on);
    wbm_material black, asphalt;
    wbm_model oak;
    wbm_section *lane;
    wbm_profile *street;
    wbm_junction_style *style;
    assert_ok(wbm_script_find_material(on->script, "ice:black", &black, &error));
    assert_ok(wbm_script_find_material(on->script, "stock:asphalt", &asphalt, &error));
    assert_ok(wbm_script_find_model(on->script, "stock:oak", &oak, &error));
    assert_ok(wbm_script_find_section(on->script, "stock:lane", &lane, &error));
    assert_ok(wbm_script_find_profile(on->script, "stock:street", &street, &error));
    assert_ok(wbm_script_find_junction_style(on->script, "stock:continental", &style, &error));
    stage_end_script(on);
    wbm_registry_sweep(registry);
    assert_near(wbm_material_get(registry, black)->grip, 0.125, 0);
    assert_near(wbm_material_get(registry, asphalt)->grip, 0.25, 0);
    assert_string_equal(wbm_model_get(registry, oak)->name, "oak");
    assert_string_equal(wbm_section_name(lane), "lane");
    assert_string_equal(wbm_profile_name(street), "street");
    wbm_resource_release(registry, black.id);
    wbm_resource_release(registry, asphalt.id);
    wbm_resource_release(registry, oak.id);
    wbm_section_release(lane);
    wbm_profile_release(street);
    wbm_junction_style_release(style);
}

static void a_wrong_name_or_kind_is_explained(void **state) {
    stage *on = *state;
    open_mods_alone(on);
    wbm_profile *profile;
    assert_fails(wbm_script_find_profile(on->script, "stock:stret", &profile, &error), WBM_ERROR_SCRIPT,
                 "did you mean \"stock:street\"");
    assert_fails(wbm_script_find_profile(on->script, "ice:black", &profile, &error), WBM_ERROR_SCRIPT, "material");
    assert_fails(wbm_script_find_profile(on->script, NULL, &profile, &error), WBM_ERROR_INVALID, "NULL");
    assert_null(profile);
}

typedef struct name_list {
    const char *first, *last;
    bool has_street;
} name_list;

static void note_name(void *user, const char *name) {
    name_list *list = user;
    assert_true(!list->last || strcmp(list->last, name) < 0);
    if (!list->first) list->first = name;
    list->last = name;
    list->has_street |= strcmp(name, "stock:street") == 0;
}

static void names_are_listed_in_order_and_no_part_is_made_for_it(void **state) {
    stage *on = *state;
    open_mods_alone(on);
    name_list list = {0};
    assert_ok(wbm_script_visit_names(on->script, note_name, &list, &error));
    assert_string_equal(list.first, "ice:black");
    assert_true(list.has_street);
    assert_int_equal(wbm_registry_counts(on->test.registry).models, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(parts_come_with_their_overrides_and_outlive_the_script),
        stage_test(a_wrong_name_or_kind_is_explained),
        stage_test(names_are_listed_in_order_and_no_part_is_made_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
