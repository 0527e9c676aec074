/* The widths and side edits of a road's description: checks, copies and hashes them, and holds their sections. */
#include "base/error.h"
#include "base/hash.h"
#include "road/alignment/spec/spec.h"

static wbm_status check_selector(const wbm_selector *which, bool is_needed, const char *key, wbm_error *error) {
    if (!wbm_selector_is_set(which))
        return is_needed ? wbm_fail(error, WBM_ERROR_INVALID, key, "needs a section, a name, a role or a number")
                         : WBM_OK;
    if (which->section || (which->name && *which->name)) return WBM_OK;
    if (which->name) return wbm_fail(error, WBM_ERROR_INVALID, key, "names a section by an empty text");
    const double number = which->number.value;
    if (number >= 0 && number <= WBM_MAX_COORDINATE && number == floor(number)) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_INVALID, key, "a section's number is a whole number from 0 up, got %.10g", number);
}

static wbm_status check_widths(wbm_widths widths, wbm_error *error) {
    WBM_TRY(wbm_check_list(widths.items, widths.count, WBM_MAX_EDIT_ITEMS, "widths", error));
    for (size_t i = 0; i < widths.count; i++) {
        WBM_TRY(check_selector(&widths.items[i].which, true, "widths", error));
        WBM_TRY(wbm_check_range(widths.items[i].width, 0, WBM_MAX_SECTION_SIZE, "widths", error));
    }
    return WBM_OK;
}

static wbm_status check_edit(const wbm_side_edit *edit, wbm_error *error) {
    WBM_TRY(check_selector(&edit->after, false, "after", error));
    if (wbm_selector_is_set(&edit->after) && !edit->insert)
        return wbm_fail(error, WBM_ERROR_INVALID, "after", "says where to insert, but insert is missing");
    WBM_TRY(check_selector(&edit->remove, false, "remove", error));
    WBM_TRY(wbm_check_list(edit->replace, edit->replace_count, WBM_MAX_EDIT_ITEMS, "replace", error));
    for (size_t i = 0; i < edit->replace_count; i++) {
        WBM_TRY(check_selector(&edit->replace[i].which, true, "replace", error));
        if (!edit->replace[i].section)
            return wbm_fail(error, WBM_ERROR_INVALID, "replace", "needs a section to put in");
    }
    return check_widths(edit->widths, error);
}

wbm_status wbm_check_point_widths(const wbm_road_point *point, wbm_error *error) {
    WBM_TRY(check_widths(point->widths, error));
    WBM_TRY(wbm_within(check_widths(point->left_widths, error), error, "left", WBM_NO_INDEX));
    return wbm_within(check_widths(point->right_widths, error), error, "right", WBM_NO_INDEX);
}

wbm_status wbm_check_stretch_edits(const wbm_stretch_desc *stretch, wbm_error *error) {
    WBM_TRY(wbm_within(check_edit(&stretch->both, error), error, "both", WBM_NO_INDEX));
    WBM_TRY(wbm_within(check_edit(&stretch->left, error), error, "left", WBM_NO_INDEX));
    return wbm_within(check_edit(&stretch->right, error), error, "right", WBM_NO_INDEX);
}

static uint64_t hash_selector(uint64_t hash, const wbm_selector *which) {
    if (which->section) return wbm_hash_u64(hash, which->section->data->hash);
    return which->name ? wbm_hash_text(hash, which->name) : wbm_hash_optional(hash, which->number);
}

static uint64_t hash_section(uint64_t hash, const wbm_section *section) {
    return section ? wbm_hash_text(wbm_hash_u64(hash, wbm_section_hash(section)), section->data->name) : hash;
}

/* A script's tables have no order, so neither have these hashes. */
static uint64_t hash_widths(uint64_t hash, wbm_widths widths) {
    for (size_t i = 0; i < widths.count; i++)
        hash += wbm_hash_double(hash_selector(0, &widths.items[i].which), widths.items[i].width);
    return wbm_mix(hash);
}

uint64_t wbm_side_edit_hash(uint64_t hash, const wbm_side_edit *edit) {
    hash = hash_selector(hash_selector(hash_section(wbm_mix(hash), edit->insert), &edit->after), &edit->remove);
    for (size_t i = 0; i < edit->replace_count; i++)
        hash += hash_section(hash_selector(0, &edit->replace[i].which), edit->replace[i].section);
    return hash_widths(hash, edit->widths);
}

static uint64_t hash_names(uint64_t hash, const wbm_profile *profile) {
    return profile ? wbm_hash_u64(hash, profile->names) : hash;
}

uint64_t wbm_spec_hash_edits(uint64_t hash, const wbm_road_desc *desc) {
    hash = hash_names(hash, desc->profile);
    for (const wbm_road_point *point = desc->points; point < desc->points + desc->point_count; point++)
        hash = hash_widths(
            hash_widths(hash_widths(hash_names(hash, point->change.profile), point->widths), point->left_widths),
            point->right_widths);
    for (size_t i = 0; i < WBM_STRETCH_EDITS * desc->stretch_count; i++) {
        const wbm_stretch_desc *stretch = &desc->stretches[i / WBM_STRETCH_EDITS];
        hash = wbm_side_edit_hash(hash_names(hash, stretch->change.profile),
                                  wbm_stretch_edit(stretch, i % WBM_STRETCH_EDITS));
    }
    return hash;
}

static void hold(wbm_road_spec *spec, wbm_section *section) {
    if (!section) return;
    WBM_APPEND(&spec->arena, &spec->sections, section);
    wbm_section_retain(section);
}

static void take_selector(wbm_road_spec *spec, wbm_selector *which) {
    if (which->name) which->name = wbm_arena_text(&spec->arena, which->name);
    hold(spec, which->section);
}

static void take_widths(wbm_road_spec *spec, wbm_widths *widths) {
    if (!widths->count) return;
    wbm_section_width_desc *items = wbm_arena_copy(&spec->arena, widths->items, widths->count, sizeof *items);
    for (size_t i = 0; i < widths->count; i++) take_selector(spec, &items[i].which);
    widths->items = items;
    spec->has_edits = true;
}

static wbm_status take_standalone(wbm_road_spec *spec, wbm_section *section, wbm_error *error) {
    for (size_t i = 0; i < spec->standalone.count; i++) {
        if (spec->standalone.items[i].section == section) return WBM_OK;
    }
    WBM_APPEND(&spec->arena, &spec->standalone, (wbm_standalone_section){section});
    wbm_profile **profiles = spec->standalone.items[spec->standalone.count - 1].profiles;
    const wbm_profile_desc descs[3] = {
        {.left = &section, .left_count = 1}, {.center = section}, {.right = &section, .right_count = 1}};
    for (size_t i = 0; i < WBM_COUNT_OF(descs); i++)
        WBM_TRY(wbm_profile_create(section->data->registry, &descs[i], &profiles[i], error));
    spec->reads |= section->data->reads;
    return WBM_OK;
}

static wbm_status take_edit(wbm_road_spec *spec, wbm_side_edit *edit, wbm_error *error) {
    if (wbm_side_edit_is_empty(edit)) return WBM_OK;
    spec->has_edits = true;
    take_selector(spec, &edit->after);
    take_selector(spec, &edit->remove);
    take_widths(spec, &edit->widths);
    wbm_replacement *replace = wbm_arena_copy(&spec->arena, edit->replace, edit->replace_count, sizeof *replace);
    edit->replace = replace;
    for (size_t i = 0; i < edit->replace_count; i++) {
        take_selector(spec, &replace[i].which);
        WBM_TRY(take_standalone(spec, replace[i].section, error));
    }
    return edit->insert ? take_standalone(spec, edit->insert, error) : WBM_OK;
}

wbm_status wbm_spec_take_edits(wbm_road_spec *spec, wbm_road_point *points, wbm_stretch_desc *stretches,
                               wbm_error *error) {
    for (wbm_road_point *point = points; point < points + spec->desc.point_count; point++) {
        take_widths(spec, &point->widths);
        take_widths(spec, &point->left_widths);
        take_widths(spec, &point->right_widths);
    }
    for (size_t i = 0; i < spec->desc.stretch_count; i++) {
        wbm_side_edit *edits[WBM_STRETCH_EDITS] = {&stretches[i].both, &stretches[i].left, &stretches[i].right};
        for (size_t k = 0; k < WBM_STRETCH_EDITS; k++)
            WBM_TRY(wbm_within(take_edit(spec, edits[k], error), error, "stretches", i));
    }
    return WBM_OK;
}

void wbm_spec_drop_edits(wbm_road_spec *spec) {
    for (size_t i = 0; i < spec->sections.count; i++) wbm_section_release(spec->sections.items[i]);
    for (size_t i = 0; i < 3 * spec->standalone.count; i++) wbm_drop(spec->standalone.items[i / 3].profiles[i % 3]);
}
