/* Sets a text: copies each letter's parts side by side, a fixed gap apart, and centres each line. */
#include "base/error.h"
#include "road/stencil.h"
#include "wayberm/utf8.h"

#include <string.h>

#define MAX_LETTERS 65536

typedef struct set_letter {
    const wbm_stencil *stencil;
    wbm_xz shift;
} set_letter;

typedef struct typesetter {
    const wbm_lettering_desc *desc;
    set_letter letters[WBM_MAX_PAINT_TEXT];
    size_t count, line_start;
    wbm_xz pen;      /* Where the next letter's foot starts. */
    double line_end; /* The right edge of the last one. */
} typesetter;

static void end_line(typesetter *work) {
    if (work->line_start < work->count) {
        const set_letter *first = &work->letters[work->line_start];
        const double middle = (first->shift.z + first->stencil->bounds.z0 + work->line_end) / 2;
        for (; work->line_start < work->count; work->line_start++) work->letters[work->line_start].shift.z -= middle;
    }
    work->pen = (wbm_xz){work->pen.x - work->desc->line_height, 0};
}

static wbm_status add_character(typesetter *work, uint32_t character, const char *bytes, size_t size,
                                wbm_error *error) {
    const wbm_lettering_desc *desc = work->desc;
    if (character == '\n') end_line(work);
    if (character == ' ') work->pen.z += desc->space;
    if (character == '\n' || character == ' ' || (character == '\r' && bytes[1] == '\n')) return WBM_OK;
    for (size_t i = 0; i < desc->letter_count; i++) {
        const wbm_stencil *stencil = desc->letters[i].stencil;
        if (desc->letters[i].character != character || !stencil) continue;
        work->letters[work->count++] = (set_letter){stencil, {work->pen.x, work->pen.z - stencil->bounds.z0}};
        work->line_end = work->pen.z + stencil->bounds.z1 - stencil->bounds.z0;
        work->pen.z = work->line_end + desc->gap;
        return WBM_OK;
    }
    if (character < ' ') return wbm_fail(error, WBM_ERROR_INVALID, "", "U+%04X has no shape", (unsigned)character);
    return wbm_fail(error, WBM_ERROR_INVALID, "", "\"%.*s\" (U+%04X) has no shape", (int)size, bytes,
                    (unsigned)character);
}

static wbm_status set_text(typesetter *work, const char *text, wbm_error *error) {
    const size_t length = strlen(text);
    for (size_t at = 0, size = 0, count = 0; at < length; at += size, count++) {
        if (count == WBM_MAX_PAINT_TEXT)
            return wbm_fail(error, WBM_ERROR_LIMIT, "", "is past the limit of %d characters", WBM_MAX_PAINT_TEXT);
        uint32_t character = 0;
        size = wbm_utf8_read(text + at, length - at, &character);
        if (!size) {
            return wbm_fail(error, WBM_ERROR_INVALID, "", "is not UTF-8: byte %zu is 0x%02X", at + 1,
                            (unsigned)(unsigned char)text[at]);
        }
        WBM_TRY(add_character(work, character, text + at, size, error));
    }
    end_line(work);
    return work->count ? WBM_OK : wbm_fail(error, WBM_ERROR_INVALID, "", "has no letters, so it paints nothing");
}

static wbm_stencil *join_letters(wbm_registry *registry, const typesetter *work) {
    size_t corners = 0, parts = 0;
    for (size_t i = 0; i < work->count; i++) {
        corners += work->letters[i].stencil->corner_count;
        parts += work->letters[i].stencil->part_count;
    }
    wbm_stencil *made = wbm_stencil_allocate(registry, corners, parts);
    if (!made) return NULL;
    corners = parts = 0;
    for (const set_letter *letter = work->letters; letter < work->letters + work->count; letter++) {
        for (size_t i = 0; i < letter->stencil->part_count; i++)
            made->ends[parts++] = (uint32_t)corners + letter->stencil->ends[i];
        for (size_t i = 0; i < letter->stencil->corner_count; i++)
            made->corners[corners++] = wbm_xz_add(letter->stencil->corners[i], letter->shift);
    }
    wbm_stencil_measure(made);
    return made;
}

wbm_status wbm_stencil_create_text(wbm_registry *registry, const wbm_lettering_desc *desc, wbm_stencil **stencil,
                                   wbm_error *error) {
    WBM_TRY(wbm_check_list(desc->letters, desc->letter_count, MAX_LETTERS, "letters", error));
    WBM_TRY(wbm_check_range(desc->gap, 0, WBM_MAX_PAINT_SIZE, "gap", error));
    WBM_TRY(wbm_check_range(desc->space, 0, WBM_MAX_PAINT_SIZE, "space", error));
    WBM_TRY(wbm_check_range(desc->line_height, 0, WBM_MAX_PAINT_SIZE, "line_height", error));
    const char *text = desc->text ? desc->text : "";
    if (desc->line_height == 0 && strchr(text, '\n'))
        return wbm_fail(error, WBM_ERROR_INVALID, "line_height", "must be above 0 for a text of several lines");
    typesetter work = {desc};
    WBM_TRY(wbm_within(set_text(&work, text, error), error, "text", WBM_NO_INDEX));
    wbm_stencil *made = join_letters(registry, &work);
    if (!made) return wbm_fail_memory(error);
    *stencil = made;
    return WBM_OK;
}
