/* The one reader of text, for scripts, data files, overlays and JSON alike. The encoding forms and their byte order
 * marks are those of the Unicode Standard, chapter 3. */
#include "wayberm/utf8.h"

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

#define REPLACEMENT 0xfffdu

static bool is_scalar(uint32_t code) { return code < 0xd800 || (code > 0xdfff && code <= 0x10ffff); }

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
    if (code < least[length] || !is_scalar(code)) return 0;
    if (character) *character = code;
    return length;
}

/* Gives the size. `out` may be NULL. */
static size_t encode(uint32_t code, char *out) {
    static const unsigned leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    if (!out) return size;
    for (size_t i = size - 1; i > 0; i--, code >>= 6) out[i] = (char)(0x80 | (code & 0x3f));
    out[0] = (char)(leads[size] | code);
    return size;
}

static uint32_t from_windows_1252(unsigned char byte) {
    static const unsigned short from_0x80[32] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178,
    };
    return byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
}

/* How many bytes at the start are whole characters. */
static size_t measure_valid(const char *text, size_t size) {
    size_t at = 0;
    for (size_t length = 1; at < size && length; at += length) {
        length = (unsigned char)text[at] < 0x80 ? 1 : wbm_utf8_read(text + at, size - at, NULL);
    }
    return at;
}

size_t wbm_utf8_mend(const char *text, size_t size, char *out) {
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        char encoded[WBM_UTF8_GROWTH];
        const size_t valid = measure_valid(text + at, size - at);
        const size_t length = valid ? valid : encode(from_windows_1252((unsigned char)text[at]), encoded);
        if (out) memcpy(out + written, valid ? text + at : encoded, length);
        written += length;
        at += valid ? valid : 1;
    }
    return written;
}

typedef struct encoding {
    const char *mark;
    size_t mark_size, unit_size;
    bool is_big_endian;
} encoding;

/* UTF-32's little-endian mark starts with UTF-16's, so it comes first. The last is also that of a file with no mark. */
static const encoding encodings[] = {
    {"\xff\xfe\0\0", 4, 4},   {"\0\0\xfe\xff", 4, 4, true}, {"\xff\xfe", 2, 2},
    {"\xfe\xff", 2, 2, true}, {"\xef\xbb\xbf", 3, 1},
};

static bool has_mark(const encoding *form, const char *bytes, size_t size) {
    return size >= form->mark_size && memcmp(bytes, form->mark, form->mark_size) == 0;
}

/* Moves on by one code unit. One that the end cuts short is U+FFFD. */
static uint32_t take_unit(const encoding *form, const char *bytes, size_t size, size_t *at) {
    const size_t start = *at;
    *at += form->unit_size;
    if (*at > size) return REPLACEMENT;
    uint32_t unit = 0;
    for (size_t i = 0; i < form->unit_size; i++) {
        unit = unit << 8 | (unsigned char)bytes[form->is_big_endian ? start + i : *at - 1 - i];
    }
    return unit;
}

/* As wbm_utf8_mend, from any encoding. */
static size_t transcode(const encoding *form, const char *bytes, size_t size, char *out) {
    if (form->unit_size == 1) return wbm_utf8_mend(bytes, size, out);
    size_t written = 0;
    for (size_t at = 0; at < size;) {
        uint32_t code = take_unit(form, bytes, size, &at);
        if (form->unit_size == 2 && code >> 10 == 0xd800 >> 10) {
            size_t after = at;
            const uint32_t low = take_unit(form, bytes, size, &after);
            if (low >> 10 == 0xdc00 >> 10) {
                code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
                at = after;
            }
        }
        written += encode(is_scalar(code) ? code : REPLACEMENT, out ? out + written : NULL);
    }
    return written;
}

wbm_status wbm_utf8_decode(const wbm_allocator *allocator, wbm_file *file, wbm_error *error) {
    const encoding *form = encodings, *utf8 = &encodings[WBM_COUNT_OF(encodings) - 1];
    while (form < utf8 && !has_mark(form, file->bytes, file->size)) form++;
    const char *bytes = file->bytes;
    size_t size = file->size;
    /* A tool that adds a mark may not see that there is one. */
    for (; has_mark(form, bytes, size); size -= form->mark_size) bytes += form->mark_size;

    const size_t length = transcode(form, bytes, size, NULL);
    /* Mending only ever adds bytes, so the same length means that there was nothing to mend. */
    if (form == utf8 && length == size) {
        if (size != file->size) memmove(file->bytes, bytes, size + 1);
        file->size = size;
        return WBM_OK;
    }
    char *text = wbm_alloc(allocator, length + 1, 1);
    if (!text) return wbm_fail_memory(error);
    text[transcode(form, bytes, size, text)] = '\0';
    wbm_free(allocator, file->bytes);
    *file = (wbm_file){text, length};
    return WBM_OK;
}
