/* Folders and paths on disk. */
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for realpath */

#include "base/error.h"
#include "base/files/path.h"
#include "base/system.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int64_t nanoseconds_of(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

int64_t wbm_disk_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds_of(now);
}

bool wbm_system_inspect(const char *path, wbm_disk_info *facts) {
    struct stat about;
    if (stat(path, &about) != 0) return false;
    *facts = (wbm_disk_info){S_ISREG(about.st_mode)   ? WBM_DISK_FILE
                             : S_ISDIR(about.st_mode) ? WBM_DISK_FOLDER
                                                      : WBM_DISK_DEVICE,
                             (uint64_t)about.st_size, about.st_ino, nanoseconds_of(about.st_mtim),
                             nanoseconds_of(about.st_ctim)};
    return true;
}

bool wbm_system_same_name(const char *a, size_t a_size, const char *b, size_t b_size) {
    return a_size == b_size && memcmp(a, b, a_size) == 0;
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

/* Follows the links in as much of the path as is on the disk, and takes the rest as text. */
static wbm_status resolve_known_part(const char *path, char resolved[WBM_MAX_PATH], wbm_error *error) {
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
    if (snprintf(known, sizeof known, "%s/%s", resolved, path + length) >= WBM_MAX_PATH) {
        return wbm_path_fail_length(path, error);
    }
    return wbm_path_normalize(known, resolved, error);
}

wbm_status wbm_disk_resolve(const char *path, char resolved[WBM_MAX_PATH], wbm_error *error) {
    if (!strstr(path, "..")) return resolve_known_part(path, resolved, error);
    /* A ".." after a part that is missing leads back onto the disk, where there may be more links. */
    char normal[WBM_MAX_PATH] = "";
    WBM_TRY(resolve_known_part(path, normal, error));
    return resolve_known_part(normal, resolved, error);
}

/* As the XDG Base Directory Specification has it. */
bool wbm_disk_user_data_folder(char path[WBM_MAX_PATH]) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data && data[0] == '/') return snprintf(path, WBM_MAX_PATH, "%s", data) < WBM_MAX_PATH;
    return home && home[0] &&
           snprintf(path, WBM_MAX_PATH, "%s%s.local/share", home, wbm_path_separator(home)) < WBM_MAX_PATH;
}

bool wbm_system_make_folder(const char *path, bool is_private) { return mkdir(path, is_private ? S_IRWXU : 0777) == 0; }

bool wbm_system_remove_file(const char *path) { return unlink(path) == 0; }

bool wbm_system_rename_to_new(const char *from, const char *to) {
    struct stat facts;
    if (lstat(to, &facts) != 0) return rename(from, to) == 0;
    errno = EEXIST;
    return false;
}
