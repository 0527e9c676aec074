/* assimp drops a texture's scale and offset, and loses its name if they have fewer than their three numbers. But it
 * only looks for options where the text starts with a dash. So that dash is replaced before assimp sees the file. */
#include "io/model/assimp/mtl.h"

#include "io/decimal.h"

#include <string.h>
#include <strings.h>

/* No file's name on Windows can hold it. */
#define MARK '|'
#define BLANKS " \t"

static bool names_texture(const char *statement) {
    static const char *const beginnings[] = {"map_", "bump", "norm", "disp"};
    for (size_t i = 0; i < WBM_COUNT_OF(beginnings); i++) {
        if (strncasecmp(statement, beginnings[i], strlen(beginnings[i])) == 0) return true;
    }
    return false;
}

void wbm_mtl_mark_options(char *text) {
    for (char *line = text + strspn(text, BLANKS "\r\n"); *line; line += strspn(line, BLANKS "\r\n")) {
        char *arguments = line + strcspn(line, BLANKS "\r\n");
        arguments += strspn(arguments, BLANKS);
        if (names_texture(line) && *arguments == '-') *arguments = MARK;
        line += strcspn(line, "\r\n");
    }
}

static bool is_token(const char *text, const char *word) {
    return strcspn(text, BLANKS) == strlen(word) && strncasecmp(text, word, strlen(word)) == 0;
}

static const char *next_token(const char *text) {
    text += strcspn(text, BLANKS);
    return text + strspn(text, BLANKS);
}

/* Up to `most` numbers, but never the last token, which is the file's name. */
static const char *read_numbers(const char *text, double *numbers, size_t most) {
    double value = 0;
    for (size_t i = 0; i < most && *next_token(text) && wbm_parse_decimal(text, strcspn(text, BLANKS), &value); i++) {
        numbers[i] = value;
        text = next_token(text);
    }
    return text;
}

const char *wbm_mtl_read_options(const char *name, wbm_uv_mapping *mapping, wbm_optional *bump_scale) {
    if (*name != MARK) return name;
    double scale[3] = {1, 1, 1}, offset[3] = {0}, bump = 1, unused[3];
    while ((*name == MARK || *name == '-') && *next_token(name)) {
        const char *option = name + 1, *values = next_token(name);
        if (is_token(option, "clamp")) {
            mapping->wrap[0] = mapping->wrap[1] = is_token(values, "on") ? WBM_WRAP_CLAMP : WBM_WRAP_REPEAT;
        }
        double *numbers = is_token(option, "s")    ? scale
                          : is_token(option, "o")  ? offset
                          : is_token(option, "bm") ? &bump
                                                   : unused;
        name = read_numbers(values, numbers, numbers == &bump ? 1 : 3);
        /* An option that takes no number takes one word. */
        if (name == values && *next_token(values)) name = next_token(values);
    }
    /* In an OBJ, v runs up the picture. */
    memcpy(mapping->matrix, (double[2][3]){{scale[0], 0, offset[0]}, {0, scale[1], 1 - scale[1] - offset[1]}},
           sizeof mapping->matrix);
    *bump_scale = (wbm_optional)WBM_SOME(bump);
    return name;
}
