/* Lexical normalisation: the output is a stack of parts, onto which a name is pushed and from which ".." pops. */
#include "base/path.h"

#include "base/assert.h"
#include "base/error.h"

#include <string.h>

wbm_status wbm_path_fail_length(const char *path, wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "the path \"%.60s...\" is past the limit of %d bytes", path,
                    WBM_MAX_PATH - 1);
}

static size_t measure_root(const char *path) {
    const size_t scheme = strcspn(path, ":/");
    return strncmp(path + scheme, "://", 3) == 0 ? scheme + 3 : path[0] == '/';
}

wbm_status wbm_path_normalize(const char *path, char normal[WBM_MAX_PATH], wbm_error *error) {
    if (strlen(path) >= WBM_MAX_PATH) return wbm_path_fail_length(path, error);
    const size_t root = measure_root(path);
    size_t length = root, fixed = root; /* Nothing before `fixed` can be popped. */
    memcpy(normal, path, root);
    for (const char *part = path + root, *end = part; *end; part = end + 1) {
        const size_t size = strcspn(part, "/\\");
        const bool goes_up = size == 2 && part[0] == '.' && part[1] == '.';
        end = part + size;
        if (!size || (size == 1 && part[0] == '.')) continue;
        if (goes_up && (length > fixed || root)) {
            while (length > fixed && normal[--length] != '/') continue;
            continue;
        }
        if (length > root) normal[length++] = '/';
        memcpy(normal + length, part, size);
        length += size;
        if (goes_up) fixed = length;
    }
    WBM_ASSERT(length <= strlen(path));
    if (!length) normal[length++] = '.';
    normal[length] = '\0';
    return WBM_OK;
}
