/* A name for each node that no other has.
 *
 * Most end in a number, which counts the names that are the same up to there. The others differ in their form: a group
 * has one word, a tile ends in two numbers, and what belongs to another node adds a suffix that is no number.
 *
 * Godot's names are in PascalCase. That also keeps a model named "ferris_wheel" from ending in one of the suffixes by
 * which its importer picks a node's type. Blender cuts a name at 63 bytes, which would lose the number. */
#include "io/gltf/write/writer.h"

#include "base/hash.h"
#include "wayberm/utf8.h"

/* The ending is a number and two suffixes. */
enum { BLENDER_BYTES = 63, ENDING_BYTES = 19 };

const char *wbm_export_preset_name(wbm_export_preset preset) {
    static const char *const names[WBM_PRESET_COUNT] = {"gltf", "godot", "blender"};
    return (unsigned)preset < WBM_PRESET_COUNT ? names[preset] : NULL;
}

static bool is_for_godot(const wbm_gltf_writer *gltf) { return gltf->desc->preset == WBM_PRESET_GODOT; }

static const char *separator_of(const wbm_gltf_writer *gltf) { return is_for_godot(gltf) ? "_" : " "; }

static bool is_in_word(unsigned char c) {
    return c > INT8_MAX || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Whole characters, while the label has no more than `most` bytes. */
static void append(wbm_gltf_label *label, const char *text, bool is_pascal_case, size_t most) {
    size_t end = strlen(label->text);
    bool starts_word = true;
    for (size_t left = strlen(text), taken; left; text += taken, left -= taken) {
        char character[4 * WBM_UTF8_GROWTH];
        taken = wbm_utf8_read(text, left, NULL);
        taken += !taken;
        const size_t size = wbm_utf8_mend(text, taken, character);
        if (end + size > most) break;
        const bool is_lower_case = character[0] >= 'a' && character[0] <= 'z';
        if (is_pascal_case && starts_word && is_lower_case) character[0] = (char)(character[0] - 'a' + 'A');
        starts_word = !is_in_word((unsigned char)character[0]);
        if (is_pascal_case && starts_word) continue;
        memcpy(label->text + end, character, size);
        end += size;
    }
    label->text[end] = '\0';
}

static wbm_gltf_label ending_in(wbm_gltf_label label, const char *separator, const char *ending) {
    append(&label, separator, false, sizeof label.text - 1);
    append(&label, ending, false, sizeof label.text - 1);
    return label;
}

static wbm_gltf_label styled(const wbm_gltf_writer *gltf, const char *subject, const char *role) {
    wbm_gltf_label label = {""};
    const size_t most =
        (gltf->desc->preset == WBM_PRESET_BLENDER ? BLENDER_BYTES : sizeof label.text / 2) - ENDING_BYTES;
    append(&label, subject, is_for_godot(gltf), most - strlen(role) - 1);
    if (label.text[0] && role[0]) append(&label, " ", is_for_godot(gltf), most);
    append(&label, label.text[0] || role[0] ? role : "model", is_for_godot(gltf), most);
    return label;
}

wbm_gltf_label wbm_gltf_numbered(wbm_gltf_writer *gltf, const char *subject, const char *role) {
    static const char tile[] = "terrain ";
    const bool is_like_a_tile = !role[0] && strncmp(subject, tile, sizeof tile - 1) == 0;
    const wbm_gltf_label label = styled(gltf, subject, is_like_a_tile ? "model" : role);
    wbm_gltf_shared *last = wbm_gltf_share(gltf, WBM_GLTF_NODES, wbm_hash_text(0, label.text));
    char number[24];
    snprintf(number, sizeof number, "%lld", last ? ++last->index + 1 : 0);
    return ending_in(label, separator_of(gltf), number);
}

wbm_gltf_label wbm_gltf_tile_label(const wbm_gltf_writer *gltf, wbm_tile_place place) {
    char numbers[32];
    snprintf(numbers, sizeof numbers, "%d%s%d", (int)place.i, separator_of(gltf), (int)place.j);
    return ending_in(styled(gltf, "terrain", ""), separator_of(gltf), numbers);
}

wbm_gltf_label wbm_gltf_group_label(const wbm_gltf_writer *gltf, wbm_gltf_group group) {
    static const char *const names[] = {"terrain", "water",     "roads", "props", "scatter", "objects",
                                        "lights",  "collision", "LOD1",  "LOD2",  "LOD3"};
    _Static_assert(WBM_COUNT_OF(names) == WBM_GROUP_COUNT, "each has a name");
    return styled(gltf, names[group], "");
}

wbm_gltf_label wbm_gltf_model_label(const wbm_gltf_writer *gltf, const char *name) {
    return styled(gltf, name, is_for_godot(gltf) ? "mesh" : "");
}

wbm_gltf_label wbm_gltf_label_with(const wbm_gltf_writer *gltf, wbm_gltf_label label, const char *word) {
    return ending_in(label, separator_of(gltf), styled(gltf, word, "").text);
}

wbm_gltf_label wbm_gltf_label_at_level(wbm_gltf_label label, size_t level) {
    return level ? ending_in(label, "_LOD", (char[]){(char)('0' + level), '\0'}) : label;
}

wbm_gltf_label wbm_gltf_label_of_collider(const wbm_gltf_writer *gltf, wbm_gltf_label label, bool is_convex) {
    return is_for_godot(gltf) ? ending_in(label, "-", is_convex ? "convcolonly" : "colonly") : label;
}
