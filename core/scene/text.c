#include "scene/text.h"

#include "base/error.h"
#include "base/maths.h"

#define REPLACEMENT 0xfffdu
#define LAST_CHARACTER 0x10ffffu
enum { TAB_COLUMNS = 4 };

uint32_t wbm_next_character(const char **text) {
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    const int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4) return REPLACEMENT;
    uint32_t character = bytes[0] & (0x7fu >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return REPLACEMENT;
        character = character << 6 | (bytes[i] & 0x3fu);
    }
    *text += length - 1;
    return character <= LAST_CHARACTER ? character : REPLACEMENT;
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
