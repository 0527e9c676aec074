/* Text that is safe to print. A terminal acts on the control characters of ECMA-48: C0, DEL, and C1, which it may take
 * from UTF-8 or from a lone byte. So those are escaped, and every byte that is no part of UTF-8 too. */
#include "base/assert.h"
#include "base/system.h"
#include "wayberm/utf8.h"

#include <string.h>

static bool is_control(uint32_t character) { return character < 0x20 || (character >= 0x7f && character < 0xa0); }

/* Gives the size. */
static size_t escape_byte(unsigned char byte, char out[WBM_ESCAPE_GROWTH]) {
    static const char digits[] = "0123456789abcdef";
    out[0] = '\\';
    out[1] = (char)(byte == '\n' ? 'n' : byte == '\r' ? 'r' : byte == '\t' ? 't' : 'x');
    out[2] = digits[byte >> 4];
    out[3] = digits[byte & 15];
    return out[1] == 'x' ? 4 : 2;
}

size_t wbm_utf8_escape(const char *text, size_t size, const char *kept, char *out, size_t capacity) {
    WBM_ASSERT(capacity > 0);
    size_t at = 0, written = 0;
    while (at < size) {
        uint32_t character = 0;
        const size_t valid = wbm_utf8_read(text + at, size - at, &character);
        const bool is_plain = valid && (!is_control(character) || (valid == 1 && character && strchr(kept, text[at])));
        char escaped[WBM_ESCAPE_GROWTH];
        const size_t length = is_plain ? valid : escape_byte((unsigned char)text[at], escaped);
        if (written + length >= capacity) break;
        memcpy(out + written, is_plain ? text + at : escaped, length);
        written += length;
        at += is_plain ? valid : 1;
    }
    out[written] = '\0';
    return at;
}

bool wbm_utf8_write(FILE *stream, const char *text, size_t size) {
    if (!wbm_system_is_terminal(stream)) return fwrite(text, 1, size, stream) == size;
    for (size_t at = 0; at < size;) {
        char part[1024];
        at += wbm_utf8_escape(text + at, size - at, "\t\n\r", part, sizeof part);
        if (fputs(part, stream) == EOF) return false;
    }
    return true;
}
