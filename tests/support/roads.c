#include "support/roads.h"

#include <stdlib.h>
#include <string.h>

static const void *keep(yard *made, const void *object) {
    const wbm_allocator allocator = wbm_default_allocator();
    if (!WBM_PUSH(&allocator, &made->held, object)) abort();
    return object;
}

void yard_clear(yard *made, size_t count) {
    while (made->held.count > count) wbm_drop(made->held.items[--made->held.count]);
    wbm_registry_sweep(made->test.registry);
}

wbm_section *yard_section(yard *made, wbm_section_desc desc) {
    wbm_section *section = NULL;
    assert_ok(wbm_section_create(made->test.registry, &desc, &section, &error));
    keep(made, section->data);
    return section;
}

wbm_profile *yard_profile(yard *made, wbm_profile_desc desc) {
    wbm_profile *profile = NULL;
    assert_ok(wbm_profile_create(made->test.registry, &desc, &profile, &error));
    keep(made, profile);
    return profile;
}

wbm_profile *yard_both_sides(yard *made, wbm_section *const *sections, size_t count) {
    return yard_profile(made, (wbm_profile_desc){.left = sections, count, sections, count});
}

static wbm_material paint(const yard *made, float grey) {
    wbm_material material = {0};
    assert_ok(wbm_material_create(made->test.registry, &(wbm_material_desc){.color = {true, {grey, grey, grey}}},
                                  &material, &error));
    return material;
}

static void make_sections(yard *made) {
    made->lane = yard_section(
        made, (wbm_section_desc){.role = "lane",
                                 .surfaces = LIST(wbm_surface_desc, {made->asphalt, LIST(wbm_uh, {0, 0}, {3.5, 0})}),
                                 .lanes = LIST(wbm_lane_desc, {0, 3.5})});
    made->pavement = yard_section(
        made, (wbm_section_desc){
                  .role = "kerb",
                  .surfaces = LIST(wbm_surface_desc, {made->concrete, LIST(wbm_uh, {0, 0}, {0, 0.15}, {2, 0.15})})});
    made->ditch = yard_section(
        made,
        (wbm_section_desc){.surfaces = LIST(wbm_surface_desc, {made->dirt, LIST(wbm_uh, {0, 0}, {1, -0.8}, {2, 0})})});
    made->fence = yard_section(
        made, (wbm_section_desc){
                  .role = "barrier",
                  .surfaces = LIST(wbm_surface_desc, {made->concrete, LIST(wbm_uh, {0, 0}, {0.5, 0})}),
                  .shapes = LIST(wbm_shape_desc,
                                 {made->concrete, LIST(wbm_uh, {0.1, 0}, {0.4, 0}, {0.35, 1}, {0.15, 1}), true}),
                  .repeats = LIST(wbm_repeat_desc, {&made->lamp, 1, .every = 20, .u = 0.25, .h = WBM_SOME(1)})});
}

void yard_stock(yard *made) {
    made->asphalt = paint(made, 0.2f);
    made->concrete = paint(made, 0.6f);
    made->dirt = paint(made, 0.4f);
    made->white = paint(made, 1);
    const wbm_model_desc lamp = {.parts = LIST(wbm_part_desc, {.box = {1, 6, 0.1}})};
    assert_ok(wbm_model_create(made->test.registry, &lamp, &made->lamp, &error));
    make_sections(made);
    made->plain = yard_both_sides(made, SECTIONS(made->lane));
    made->street = yard_both_sides(made, SECTIONS(made->lane, made->pavement));
    made->fenced = yard_both_sides(made, SECTIONS(made->lane, made->fence));
}

int yard_setup(void **state) {
    yard *made = *state = calloc(1, sizeof *made);
    if (!made) return -1;
    test_context_open(&made->test, WBM_NO_WORKERS);
    yard_stock(made);
    return 0;
}

int yard_teardown(void **state) {
    yard *made = *state;
    const uint64_t ids[] = {made->asphalt.id, made->concrete.id, made->dirt.id, made->white.id, made->lamp.id};
    for (size_t i = 0; i < WBM_COUNT_OF(ids); i++) wbm_resource_release(made->test.registry, ids[i]);
    yard_clear(made, 0);
    const wbm_allocator allocator = wbm_default_allocator();
    WBM_ARRAY_FREE(&allocator, &made->held);
    test_context_close(&made->test);
    free(made);
    return 0;
}

const wbm_alignment *yard_alignment_on(yard *made, wbm_road_desc desc, const wbm_alignment *before,
                                       const wbm_terrain_sampler *survey) {
    const wbm_anchor anchor = before ? wbm_alignment_end(before) : (wbm_anchor){0};
    wbm_road_spec *spec = NULL;
    wbm_alignment *alignment = NULL;
    assert_ok(wbm_spec_create(wbm_context_allocator(made->test.context), &desc, before ? &anchor.point.position : NULL,
                              &spec, &error));
    wbm_profile *stand_ins = NULL;
    assert_ok(wbm_stand_ins_create(made->test.registry, &stand_ins, &error));
    const wbm_surroundings surroundings = {survey ? *survey : (wbm_terrain_sampler){0}, keep(made, stand_ins)};
    assert_ok(wbm_alignment_create(keep(made, spec), &anchor, &surroundings, &alignment, &error));
    return keep(made, alignment);
}

wbm_corridor_desc yard_whole(const wbm_alignment *alignment) {
    const wbm_sweep_end beyond = {.is_free = !alignment->spec->desc.closed};
    return (wbm_corridor_desc){alignment, {{0, beyond}, {alignment->path.length, beyond}}};
}

const wbm_corridor *yard_corridor(yard *made, wbm_corridor_desc desc) {
    wbm_corridor *corridor = NULL;
    assert_ok(wbm_corridor_create(&desc, &corridor, &error));
    return keep(made, corridor);
}

const wbm_patch *yard_patch(yard *made, const wbm_corridor *corridor, size_t length, bool *was_built) {
    const wbm_patch *patch = NULL;
    assert_ok(wbm_corridor_patch(made->test.context, corridor, length, &patch, was_built ? was_built : &(bool){false},
                                 &error));
    return keep(made, patch);
}

void yard_pour(yard *made, const wbm_corridor *corridor, mesh_soup *soup) {
    for (size_t i = 0; i < corridor->lengths.count; i++)
        mesh_soup_add(soup, wbm_mesh_get(made->test.registry, yard_patch(made, corridor, i, NULL)->mesh));
}

mesh_report yard_check(yard *made, const wbm_alignment *alignment) {
    mesh_soup soup = {0};
    yard_pour(made, yard_corridor(made, yard_whole(alignment)), &soup);
    return mesh_soup_check(&soup);
}

size_t yard_props(yard *made, const wbm_corridor *corridor, wbm_prop *props, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; i < corridor->lengths.count; i++) {
        const wbm_patch *patch = yard_patch(made, corridor, i, NULL);
        for (size_t k = 0; k < patch->placement_count; k++, count++) {
            if (count < capacity) props[count] = wbm_patch_prop(patch, wbm_corridor_palette(corridor, i), k);
        }
    }
    return count;
}

size_t count_problems(const wbm_alignment *alignment, const char *code) {
    size_t count = 0;
    for (size_t i = 0; i < alignment->problems.list.count; i++)
        count += !code || strcmp(alignment->problems.list.items[i].code, code) == 0;
    return count;
}
