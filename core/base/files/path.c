/* Paths as text. All that knows how a system spells one is here. */
#include "base/files/path.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/system.h"

#include <string.h>

wbm_status wbm_path_fail_length(const char *path, wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_LIMIT, "", "the path \"%.60s...\" is past the limit of %d bytes", path,
                    WBM_MAX_PATH - 1);
}

/* Where the part that starts at `from` ends, with its separator if it has one. */
static size_t skip_part(const char *path, size_t from) {
    while (path[from] && !wbm_is_separator(path[from])) from++;
    return from + (path[from] != '\0');
}

size_t wbm_path_server_length(const char *path) {
    return WBM_HAS_DRIVES && wbm_is_separator(path[0]) && wbm_is_separator(path[1]) ? skip_part(path, 2) : 0;
}

size_t wbm_path_root_length(const char *path) {
    const size_t server = wbm_path_server_length(path), scheme = strcspn(path, ":/\\");
    if (server) return skip_part(path, server);
    if (WBM_HAS_DRIVES && scheme == 1 && path[1] == ':') return 2 + (size_t)wbm_is_separator(path[2]);
    return strncmp(path + scheme, "://", 3) == 0 ? scheme + 3 : wbm_is_separator(path[0]);
}

bool wbm_path_is_absolute(const char *path) { return wbm_path_root_length(path) > 0; }

const char *wbm_path_name(const char *path) {
    const char *first = path + (wbm_path_server_length(path) ? 0 : wbm_path_root_length(path)),
               *name = path + strlen(path);
    while (name > first && !wbm_is_separator(name[-1])) name--;
    return name;
}

const char *wbm_path_separator(const char *folder) { return wbm_path_name(folder)[0] ? "/" : ""; }

const char *wbm_path_below(const char *path, const char *folder) {
    /* What a host's reader resolves may be relative, and then may start with "..". */
    if (strcmp(folder, ".") == 0) folder = "";
    if (wbm_path_is_absolute(path) != wbm_path_is_absolute(folder)) return NULL;
    while (*folder) {
        const size_t wanted = strcspn(folder, "/"), size = strcspn(path, "/");
        if (!wbm_system_same_name(path, size, folder, wanted)) return NULL;
        path += size + (path[size] == '/');
        folder += wanted + (folder[wanted] == '/');
    }
    return strcmp(path, "..") == 0 || strncmp(path, "../", 3) == 0 ? NULL : path;
}

/* The output is a stack of parts, onto which a name is pushed and from which ".." pops. */
wbm_status wbm_path_normalize(const char *path, char normal[WBM_MAX_PATH], wbm_error *error) {
    if (strlen(path) >= WBM_MAX_PATH) return wbm_path_fail_length(path, error);
    const size_t root = wbm_path_root_length(path);
    size_t length = root, fixed = root; /* Nothing before `fixed` can be popped. */
    for (size_t i = 0; i < root; i++) normal[i] = (char)(path[i] == '\\' ? '/' : path[i]);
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
