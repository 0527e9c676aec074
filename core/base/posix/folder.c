/* Folders and paths on disk. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for realpath */

#include "base/error.h"
#include "base/path.h"
#include "base/system.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool wbm_disk_is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

wbm_status wbm_disk_visit_folder(const char *path, wbm_status (*visit)(void *user, const char *name, wbm_error *error),
                                 void *user, wbm_error *error) {
    DIR *folder = opendir(path);
    if (!folder) return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open the folder \"%s\": %s", path, strerror(errno));
    wbm_status status = WBM_OK;
    for (const struct dirent *entry; status == WBM_OK && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            status = visit(user, entry->d_name, error);
        }
    }
    closedir(folder);
    return status;
}

wbm_status wbm_disk_resolve(const char *path, char resolved[WBM_MAX_PATH], wbm_error *error) {
    size_t length = strlen(path);
    if (length >= WBM_MAX_PATH) return wbm_path_fail_length(path, error);
    char known[WBM_MAX_PATH];
    memcpy(known, path, length + 1);
    while (!realpath(length ? known : ".", resolved)) {
        if (!length || (errno != ENOENT && errno != ENOTDIR)) {
            return wbm_fail(error, WBM_ERROR_FILE, "", "cannot open \"%s\": %s", path, strerror(errno));
        }
        do length--;
        while (length && known[length - 1] != '/');
        known[length] = '\0';
    }
    if (!path[length]) return WBM_OK;
    /* The other parts are not on the disk, and so are no links. */
    if (snprintf(known, sizeof known, "%s/%s", resolved, path + length) >= WBM_MAX_PATH) {
        return wbm_path_fail_length(path, error);
    }
    return wbm_path_normalize(known, resolved, error);
}

void wbm_system_make_folder(const char *path, bool is_private) { (void)mkdir(path, is_private ? S_IRWXU : 0777); }

bool wbm_system_remove_file(const char *path) { return unlink(path) == 0; }

bool wbm_system_rename_to_new(const char *from, const char *to) {
    struct stat facts;
    if (lstat(to, &facts) != 0) return rename(from, to) == 0;
    errno = EEXIST;
    return false;
}
