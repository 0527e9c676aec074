#include "io/json/text.h"

#include "wayberm/utf8.h"

#include <string.h>

enum { MAX_MENDED_BYTES = 256 };

json_t *wbm_json_text(const char *text) {
    json_t *whole = json_string(text);
    if (whole) return whole;
    char mended[WBM_UTF8_GROWTH * MAX_MENDED_BYTES];
    return json_stringn(mended, wbm_utf8_mend(text, strnlen(text, MAX_MENDED_BYTES), mended));
}
