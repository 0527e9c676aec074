/* The one reader of UTF-8, for scripts, overlays and JSON alike. */
#include "wayberm/utf8.h"

#include <string.h>

#define REPLACEMENT 0xfffdu

size_t wbm_utf8_read(const char *text, size_t size, uint32_t *character) {
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned first = (unsigned char)text[0];
    if (character) *character = first < 0x80 ? first : REPLACEMENT;
    if (first < 0x80) return 1;
    const size_t length = first >= 0xf8 ? 0 : first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : first >= 0xc0 ? 2 : 0;
    if (!length || length > size) return 0;
    unsigned code = first & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return 0;
    if (character) *character = code;
    return length;
}

static size_t encode_windows_1252(unsigned char byte, char out[3]) {
    static const unsigned short from_0x80[32] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178,
    };
    const unsigned code = byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
    size_t size = 0;
    if (code < 0x800) {
        out[size++] = (char)(0xc0 | code >> 6);
    } else {
        out[size++] = (char)(0xe0 | code >> 12);
        out[size++] = (char)(0x80 | (code >> 6 & 0x3f));
    }
    out[size++] = (char)(0x80 | (code & 0x3f));
    return size;
}

size_t wbm_utf8_mend(const char *text, size_t size, char *out) {
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        char encoded[3];
        const size_t valid = wbm_utf8_read(text + at, size - at, NULL);
        const size_t length = valid ? valid : encode_windows_1252((unsigned char)text[at], encoded);
        if (out) memcpy(out + written, valid ? text + at : encoded, length);
        written += length;
        at += valid ? valid : 1;
    }
    return written;
}
