#include "road/section/listing.h"

#include "base/error.h"

#include <string.h>

static void add_text(wbm_listing *all, const char *more) {
    const size_t length = strlen(all->text);
    wbm_format(all->text + length, sizeof all->text - length, "%s", more);
}

static wbm_listing list_side(const wbm_profile *profile, int side) {
    const wbm_cross_section *cross_section = &profile->cross_section;
    wbm_listing all = {0};
    int number = 0;
    for (size_t k = 0; k < cross_section->strips.count; k++) {
        const wbm_slot *slot = cross_section->strips.items[side < 0 ? cross_section->strips.count - 1 - k : k].slot;
        if (slot->side == -side) continue;
        const wbm_section_data *data = slot->section->data;
        const char *quote = *data->name ? "\"" : "";
        char entry[128];
        number += slot->side != 0;
        wbm_format(entry, sizeof entry, "%s%d%s%s%.40s%s%s%.40s%s", *all.text ? ", " : "", number,
                   *data->name ? " " : "", quote, data->name, quote, *data->role ? " (" : "", data->role,
                   *data->role ? ")" : "");
        add_text(&all, entry);
    }
    if (!*all.text) add_text(&all, "nothing");
    return all;
}

wbm_listing wbm_list_sections(const wbm_profile *profile, int side) {
    const wbm_listing left = list_side(profile, -1), right = list_side(profile, 1);
    const bool is_even = !side && strcmp(left.text, right.text) == 0;
    wbm_listing all = {0};
    add_text(&all, is_even ? "each side has " : side > 0 ? "the right has " : "the left has ");
    add_text(&all, side > 0 ? right.text : left.text);
    if (side || is_even) return all;
    add_text(&all, "; the right has ");
    add_text(&all, right.text);
    return all;
}
