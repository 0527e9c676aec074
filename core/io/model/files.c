/* The files that a model names, and its warnings.
 *
 * Models are mostly made on systems that ignore letter case, and often name a folder on their author's disk. So a
 * reference is tried as it is written, then by its bare name beside the model, and then both again in any letter case.
 * Every try goes through the context's reader, which alone decides what may be read. */
#include "io/model/import.h"

#include "base/hash.h"
#include "base/system.h"
#include "wayberm/utf8.h"

#include <stdio.h>
#include <string.h>

enum { MAX_FAULT_BYTES = 512, MAX_NAME_BYTES = 256 };

void wbm_model_warn(wbm_model_import *import, const char *format, ...) {
    char fault[MAX_FAULT_BYTES], message[sizeof(wbm_error)];
    va_list values;
    va_start(values, format);
    wbm_system_format(fault, sizeof fault, format, values);
    va_end(values);
    const uint64_t key = wbm_hash_text(0, fault);
    if (import->warning_count == WBM_MAX_MODEL_WARNINGS) return;
    for (size_t i = 0; i < import->warning_count; i++) {
        if (import->warnings[i] == key) return;
    }
    import->warnings[import->warning_count++] = key;
    snprintf(message, sizeof message, "\"%s\": %s%s", import->path, fault,
             import->warning_count == WBM_MAX_MODEL_WARNINGS ? " (no more warnings of this file are shown)" : "");
    wbm_context_log(import->context, WBM_LOG_WARNING, message);
}

static int hex_digit(char c) {
    return c >= '0' && c <= '9' ? c - '0' : (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

int wbm_percent_escape(const char *text) {
    if (text[0] != '%' || hex_digit(text[1]) < 0 || hex_digit(text[2]) < 0) return -1;
    return 16 * hex_digit(text[1]) + hex_digit(text[2]);
}

void wbm_model_tidy_reference(const wbm_model_import *import, char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        const int escaped = import->format == WBM_MODEL_GLTF ? wbm_percent_escape(in) : -1;
        const char c = (char)(escaped > 0 ? escaped : *in);
        *out++ = (char)(c == '\\' ? '/' : c);
        if (escaped > 0) in += 2;
    }
    *out = '\0';
}

/* The capitals of ASCII, Latin-1, Greek and Cyrillic each lie 32 before their small letters. */
static uint32_t fold_case(uint32_t c) {
    const bool capital = (c >= 'A' && c <= 'Z') || (c >= 0xc0 && c <= 0xde && c != 0xd7) ||
                         (c >= 0x391 && c <= 0x3a9) || (c >= 0x410 && c <= 0x42f);
    return capital ? c + 32 : c;
}

/* Equal for names that differ only in case. They are mended as the model's text was, so that old encodings match. */
static uint64_t hash_folded(const char *name, size_t size) {
    char text[WBM_UTF8_GROWTH * MAX_NAME_BYTES];
    const size_t length = wbm_utf8_mend(name, size < MAX_NAME_BYTES ? size : MAX_NAME_BYTES, text);
    uint64_t hash = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        at += wbm_utf8_read(text + at, length - at, &character);
        hash = wbm_hash_u64(hash, fold_case(character));
    }
    return hash;
}

typedef struct name_search {
    const char *wanted;
    size_t length;
    char found[MAX_NAME_BYTES];
    bool exact;
} name_search;

/* An exact match wins, and then the first by its bytes, so that the order of the listing does not matter. */
static wbm_status consider_name(void *user, const char *name, wbm_error *error) {
    (void)error;
    name_search *search = user;
    const size_t length = strlen(name);
    if (search->exact || length >= MAX_NAME_BYTES) return WBM_OK;
    if (hash_folded(name, length) != hash_folded(search->wanted, search->length)) return WBM_OK;
    search->exact = length == search->length && memcmp(name, search->wanted, length) == 0;
    if (search->exact || !search->found[0] || strcmp(name, search->found) < 0) memcpy(search->found, name, length + 1);
    return WBM_OK;
}

static bool append(char path[WBM_MAX_PATH], const char *text, size_t length) {
    const size_t used = strlen(path);
    if (used + length >= WBM_MAX_PATH) return false;
    memcpy(path + used, text, length);
    path[used + length] = '\0';
    return true;
}

/* Adds each step of `reference` to the folder in `path`, as it is spelled there. Steps before a ".." are taken as they
 * are written, so that no folder is listed but those that lead to the file. */
static wbm_status match_case(wbm_context *context, const char *reference, char path[WBM_MAX_PATH]) {
    for (const char *step = reference; *step;) {
        name_search search = {step, strcspn(step, "/")};
        if (search.length && !strstr(step, "../") && strncmp(step, "./", 2) != 0) {
            WBM_TRY(wbm_context_visit_folder(context, path[0] ? path : ".", consider_name, &search, NULL));
            if (!search.found[0] || !append(path, search.found, strlen(search.found))) return WBM_ERROR_FILE;
        } else if (!append(path, step, search.length)) {
            return WBM_ERROR_FILE;
        }
        step += search.length;
        if (*step && !append(path, step++, 1)) return WBM_ERROR_FILE;
    }
    return WBM_OK;
}

static wbm_status read_beside(wbm_model_import *import, const char *reference, bool in_any_case, wbm_file *file,
                              wbm_error *error) {
    char path[WBM_MAX_PATH] = "";
    const size_t folder = (size_t)(wbm_path_name(import->path) - import->path);
    if (!append(path, import->path, folder) || (!in_any_case && !append(path, reference, strlen(reference)))) {
        return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open \"%.200s...\": the name is too long", reference);
    }
    if (in_any_case) WBM_TRY(match_case(import->context, reference, path));
    WBM_TRY(wbm_context_read_file(import->context, path, WBM_MAX_ASSET_BYTES, file, error));
    if (in_any_case)
        wbm_model_warn(import, "there is no \"%s\", so \"%s\" is read in its place", reference, path + folder);
    return WBM_OK;
}

wbm_status wbm_model_read_companion(wbm_model_import *import, const char *reference, wbm_file *file, wbm_error *error) {
    const wbm_status as_written = read_beside(import, reference, false, file, error);
    if (as_written != WBM_ERROR_FILE && as_written != WBM_ERROR_DENIED) return as_written;
    const char *bare = wbm_path_name(reference);
    const struct {
        bool worth_trying;
        const char *reference;
        bool in_any_case;
    } tries[] = {{bare != reference, bare, false},
                 {as_written == WBM_ERROR_FILE, reference, true},
                 {bare != reference, bare, true}};
    for (size_t i = 0; i < WBM_COUNT_OF(tries); i++) {
        if (!tries[i].worth_trying) continue;
        const wbm_status status = read_beside(import, tries[i].reference, tries[i].in_any_case, file, NULL);
        if (status == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
        if (status == WBM_OK) return WBM_OK;
    }
    return as_written;
}
