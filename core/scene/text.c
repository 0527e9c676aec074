#include "scene/text.h"

#include "base/error.h"
#include "base/maths/maths.h"
#include "wayberm/utf8.h"

enum { TAB_COLUMNS = 4 };

uint32_t wbm_next_character(const char **text) {
    uint32_t character = 0;
    const size_t size = wbm_utf8_read(*text, SIZE_MAX, &character);
    *text += size ? size : 1;
    return character;
}

wbm_pixel wbm_text_advance(wbm_pixel cell, uint32_t character) {
    if (character == '\n') return (wbm_pixel){0, cell.y + 1};
    if (character == '\t') return (wbm_pixel){(floor(cell.x / TAB_COLUMNS) + 1) * TAB_COLUMNS, cell.y};
    return (wbm_pixel){cell.x + (character >= ' '), cell.y};
}

wbm_pixel wbm_text_extent(const char *text, double size) {
    size = wbm_nonzero_or(size, WBM_DEFAULT_TEXT_SIZE);
    wbm_pixel cell = {0};
    double columns = 0;
    while (text && *text) {
        cell = wbm_text_advance(cell, wbm_next_character(&text));
        columns = wbm_max(columns, cell.x);
    }
    return (wbm_pixel){columns * size * WBM_TEXT_PITCH, (cell.y + 1) * size * WBM_TEXT_LEADING};
}
