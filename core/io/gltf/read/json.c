/* Typed access to the document, and messages that say where in it a fault lies. The place is found only when there is
 * a fault, by a search from the root for the object that holds it. */
#include "io/gltf/read/reader.h"

#include "base/assert.h"
#include "base/system.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_PLACE_BYTES = 160, MAX_WORDS_BYTES = 320, MAX_SHOWN_BYTES = 48, MAX_STEP_BYTES = 32 };

static const char *const list_names[WBM_GLTF_KIND_COUNT] = {"accessors", "buffers",   "bufferViews", "images",
                                                            "lights",    "materials", "meshes",      "nodes",
                                                            "samplers",  "scenes",    "skins",       "textures"};

void wbm_gltf_try(wbm_gltf_reader *reader, wbm_status status) {
    reader->status = status;
    if (status != WBM_OK) longjmp(reader->escape, 1);
}

static void prepend(char place[MAX_PLACE_BYTES], const char *step) {
    char rest[MAX_PLACE_BYTES];
    memcpy(rest, place, MAX_PLACE_BYTES);
    snprintf(place, MAX_PLACE_BYTES, "%s%s%s", step, rest[0] && rest[0] != '[' ? "." : "", rest);
}

/* jansson limits the depth. */
static bool find_place(json_t *from, const json_t *wanted, char place[MAX_PLACE_BYTES]) {
    if (from == wanted) return true;
    for (void *member = json_object_iter(from); member; member = json_object_iter_next(from, member)) {
        if (!find_place(json_object_iter_value(member), wanted, place)) continue;
        prepend(place, json_object_iter_key(member));
        return true;
    }
    for (size_t i = 0; i < json_array_size(from); i++) {
        if (!find_place(json_array_get(from, i), wanted, place)) continue;
        char step[MAX_STEP_BYTES];
        snprintf(step, sizeof step, "[%zu]", i);
        prepend(place, step);
        return true;
    }
    return false;
}

static void name_place(const wbm_gltf_reader *reader, const json_t *parent, const char *key,
                       char place[MAX_PLACE_BYTES]) {
    memset(place, 0, MAX_PLACE_BYTES);
    if (key) prepend(place, key);
    find_place(reader->import->json, parent, place);
}

void wbm_gltf_fail(wbm_gltf_reader *reader, const json_t *parent, const char *key, const char *format, ...) {
    char place[MAX_PLACE_BYTES], words[MAX_WORDS_BYTES];
    name_place(reader, parent, key, place);
    va_list values;
    va_start(values, format);
    wbm_system_format(words, sizeof words, format, values);
    va_end(values);
    reader->status =
        wbm_fail(reader->error, WBM_ERROR_FORMAT, "", "\"%s\" is broken: %s %s", reader->import->path, place, words);
    longjmp(reader->escape, 1);
}

void wbm_gltf_warn(wbm_gltf_reader *reader, const json_t *parent, const char *key, const char *format, ...) {
    /* Each search takes as long as the document is. */
    if (reader->warnings++ >= 4 * (size_t)WBM_MAX_MODEL_WARNINGS) return;
    char place[MAX_PLACE_BYTES], words[MAX_WORDS_BYTES];
    name_place(reader, parent, key, place);
    va_list values;
    va_start(values, format);
    wbm_system_format(words, sizeof words, format, values);
    va_end(values);
    wbm_model_warn(reader->import, "%s %s", place, words);
}

/* `value` is the member `key` of `parent`, or with no key its element `index`. */
typedef struct member {
    const json_t *value, *parent;
    const char *key;
    size_t index;
} member;

static member member_of(const json_t *parent, const char *key) {
    const json_t *value = json_object_get(parent, key);
    return (member){json_is_null(value) ? NULL : value, parent, key};
}

static member element_of(const json_t *array, size_t index) {
    WBM_ASSERT(index < json_array_size(array));
    return (member){json_array_get(array, index), array, NULL, index};
}

/* With a decimal point, whatever the host's locale. */
WBM_PRINTF(2) static void print(char words[MAX_WORDS_BYTES], const char *format, ...) {
    va_list values;
    va_start(values, format);
    wbm_system_format(words, MAX_WORDS_BYTES, format, values);
    va_end(values);
}

/* Gives the member's name, which may lie in `step`, and says what its value is in `words`. */
static const char *describe(member m, char step[MAX_STEP_BYTES], char words[MAX_WORDS_BYTES]) {
    if (json_is_number(m.value)) {
        print(words, "is %.10g,", json_number_value(m.value));
    } else if (json_is_array(m.value)) {
        print(words, "is an array of %zu,", json_array_size(m.value));
    } else if (json_is_string(m.value)) {
        print(words, "is \"%.*s\",", MAX_SHOWN_BYTES, json_string_value(m.value));
    } else {
        print(words, "is");
    }
    snprintf(step, MAX_STEP_BYTES, "[%zu]", m.index);
    return m.key ? m.key : step;
}

static _Noreturn void refuse(wbm_gltf_reader *reader, member m, const char *wanted) {
    char step[MAX_STEP_BYTES], words[MAX_WORDS_BYTES];
    const char *key = describe(m, step, words);
    wbm_gltf_fail(reader, m.parent, key, "%s not %s", words, wanted);
}

/* Whether a member is there and `valid`. One that is not valid is a fault, or only a warning where that is allowed. */
static bool is_usable(wbm_gltf_reader *reader, member m, bool valid, const char *wanted) {
    if (!m.value || valid) return m.value != NULL;
    if (!reader->is_lenient) refuse(reader, m, wanted);
    char step[MAX_STEP_BYTES], words[MAX_WORDS_BYTES];
    const char *key = describe(m, step, words);
    wbm_gltf_warn(reader, m.parent, key, "%s not %s, so it is ignored", words, wanted);
    return false;
}

static const json_t *of_type(wbm_gltf_reader *reader, member m, json_type type, const char *wanted) {
    if (m.value && json_typeof(m.value) != type) refuse(reader, m, wanted);
    return m.value;
}

static size_t size_of(wbm_gltf_reader *reader, member m) {
    const double value = json_real_value(of_type(reader, m, JSON_REAL, "a whole number"));
    if (value < 0 || value > UINT32_MAX || value != floor(value))
        refuse(reader, m, "a whole number from 0 to 4294967295");
    return (size_t)value;
}

const json_t *wbm_gltf_with(wbm_gltf_reader *reader, const json_t *parent, const char *key) {
    if (!member_of(parent, key).value) wbm_gltf_fail(reader, parent, key, "is missing");
    return parent;
}

const json_t *wbm_gltf_get_object(wbm_gltf_reader *reader, const json_t *parent, const char *key) {
    return of_type(reader, member_of(parent, key), JSON_OBJECT, "an object");
}

const json_t *wbm_gltf_get_array(wbm_gltf_reader *reader, const json_t *parent, const char *key) {
    return of_type(reader, member_of(parent, key), JSON_ARRAY, "an array");
}

const json_t *wbm_gltf_get_extension(wbm_gltf_reader *reader, const json_t *parent, const char *name) {
    return wbm_gltf_get_object(reader, wbm_gltf_get_object(reader, parent, "extensions"), name);
}

const char *wbm_gltf_get_string(wbm_gltf_reader *reader, const json_t *parent, const char *key, const char *fallback) {
    const member m = member_of(parent, key);
    return is_usable(reader, m, json_is_string(m.value), "a string") ? json_string_value(m.value) : fallback;
}

bool wbm_gltf_get_boolean(wbm_gltf_reader *reader, const json_t *parent, const char *key) {
    const member m = member_of(parent, key);
    return is_usable(reader, m, json_is_boolean(m.value), "true or false") && json_is_true(m.value);
}

double wbm_gltf_get_number(wbm_gltf_reader *reader, const json_t *parent, const char *key, double fallback) {
    const member m = member_of(parent, key);
    return is_usable(reader, m, json_is_real(m.value), "a number") ? json_real_value(m.value) : fallback;
}

size_t wbm_gltf_get_size(wbm_gltf_reader *reader, const json_t *parent, const char *key, size_t fallback) {
    const member m = member_of(parent, key);
    return m.value ? size_of(reader, m) : fallback;
}

size_t wbm_gltf_need_size(wbm_gltf_reader *reader, const json_t *parent, const char *key) {
    return wbm_gltf_get_size(reader, wbm_gltf_with(reader, parent, key), key, 0);
}

bool wbm_gltf_get_numbers(wbm_gltf_reader *reader, const json_t *parent, const char *key, size_t count,
                          double *numbers) {
    const member m = member_of(parent, key);
    char wanted[MAX_STEP_BYTES] = "";
    const bool fits = json_array_size(m.value) == count;
    if (m.value && !fits) snprintf(wanted, sizeof wanted, "%zu numbers", count);
    if (!is_usable(reader, m, fits, wanted)) return false;
    for (size_t i = 0; i < count; i++) {
        const member element = element_of(m.value, i);
        if (is_usable(reader, element, json_is_real(element.value), "a number"))
            numbers[i] = json_real_value(element.value);
    }
    return true;
}

size_t wbm_gltf_get_word(wbm_gltf_reader *reader, const json_t *parent, const char *key, const char *const *words) {
    const char *given = wbm_gltf_get_string(reader, parent, key, words[0]);
    char wanted[MAX_WORDS_BYTES] = "";
    for (size_t i = 0; words[i]; i++) {
        if (strcmp(given, words[i]) == 0) return i;
    }
    for (size_t i = 0; words[i]; i++) {
        const size_t used = strlen(wanted);
        snprintf(wanted + used, sizeof wanted - used, "%s%s", i == 0 ? "" : words[i + 1] ? ", " : " or ", words[i]);
    }
    is_usable(reader, member_of(parent, key), false, wanted);
    return 0;
}

const json_t *wbm_gltf_object_at(wbm_gltf_reader *reader, const json_t *array, size_t index) {
    return of_type(reader, element_of(array, index), JSON_OBJECT, "an object");
}

double wbm_gltf_number_at(wbm_gltf_reader *reader, const json_t *array, size_t index) {
    return json_real_value(of_type(reader, element_of(array, index), JSON_REAL, "a number"));
}

void wbm_gltf_find_lists(wbm_gltf_reader *reader) {
    const json_t *lights = wbm_gltf_get_extension(reader, reader->root, "KHR_lights_punctual");
    for (wbm_gltf_kind kind = 0; kind < WBM_GLTF_KIND_COUNT; kind++) {
        reader->lists[kind] =
            wbm_gltf_get_array(reader, kind == WBM_GLTF_LIGHT ? lights : reader->root, list_names[kind]);
        reader->caches[kind] = WBM_ARENA_NEW(reader->arena, void *, json_array_size(reader->lists[kind]));
    }
}

wbm_gltf_item wbm_gltf_item_of(wbm_gltf_reader *reader, wbm_gltf_kind kind, size_t index) {
    return (wbm_gltf_item){wbm_gltf_object_at(reader, reader->lists[kind], index), index, &reader->caches[kind][index]};
}

static wbm_gltf_item follow(wbm_gltf_reader *reader, wbm_gltf_kind kind, member m) {
    const size_t index = size_of(reader, m), count = json_array_size(reader->lists[kind]);
    if (index < count) return wbm_gltf_item_of(reader, kind, index);
    char wanted[64];
    snprintf(wanted, sizeof wanted, "one of the %zu %s", count, list_names[kind]);
    refuse(reader, m, wanted);
}

wbm_gltf_item wbm_gltf_follow(wbm_gltf_reader *reader, wbm_gltf_kind kind, const json_t *parent, const char *key) {
    const member m = member_of(parent, key);
    return m.value ? follow(reader, kind, m) : (wbm_gltf_item){0};
}

wbm_gltf_item wbm_gltf_follow_at(wbm_gltf_reader *reader, wbm_gltf_kind kind, const json_t *array, size_t index) {
    return follow(reader, kind, element_of(array, index));
}
