#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for nftw */

#include "support/scratch.h"

#include "base/system.h"
#include "support/testing.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#include "base/windows/paths.h"
#endif

static char folder[4096];

int scratch_enter(void **state) {
    (void)state;
#ifdef _WIN32
    snprintf(folder, sizeof folder, "%s/wayberm tést %d-%lld", getenv("TEMP"), getpid(), (long long)wbm_disk_now());
    return mkdir(folder) == 0 ? chdir(folder) : -1;
#else
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/wayberm-test-XXXXXX", parent && parent[0] ? parent : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
#endif
}

#ifdef _WIN32
static wbm_status remove_entry(void *parent, const char *name, wbm_error *error) {
    char path[WBM_MAX_PATH];
    snprintf(path, sizeof path, "%s%s%s", (const char *)parent, wbm_path_separator(parent), name);
    if (!wbm_disk_is_folder(path)) return wbm_disk_remove(path, error);
    wbm_wide_path wide;
    return wbm_disk_visit_folder(path, remove_entry, path, error) == WBM_OK && wbm_widen(path, &wide) &&
                   RemoveDirectoryW(wide.text)
               ? WBM_OK
               : WBM_ERROR_FILE;
}

int scratch_leave(void **state) {
    (void)state;
    return chdir("/") || remove_entry("", folder, NULL) != WBM_OK;
}
#else
static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts;
    (void)walk;
    return kind == FTW_DP ? rmdir(path) : remove(path);
}

int scratch_leave(void **state) {
    (void)state;
    return chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
#endif

void scratch_write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void scratch_write(const char *path, const char *text) { scratch_write_bytes(path, text, strlen(text)); }

void scratch_make_folder(const char *path) { wbm_system_make_folder(path, false); }

bool scratch_link(const char *target, const char *path) {
#ifdef _WIN32
    (void)target, (void)path;
    return false;
#else
    assert_int_equal(symlink(target, path), 0);
    return true;
#endif
}

void scratch_save(const char *path, const char *text) {
#ifdef _WIN32
    /* There, rename replaces nothing. */
    assert_ok(wbm_disk_write(path, text, strlen(text), &error));
#else
    scratch_write("saving.tmp", text);
    assert_int_equal(rename("saving.tmp", path), 0);
#endif
}

char *scratch_read(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_msg("cannot open %s", path);
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    char *bytes = calloc(length + 1, 1);
    rewind(file);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size) *size = length;
    return bytes;
}

bool scratch_same(const char *a, const char *b) {
    size_t a_size, b_size;
    char *a_bytes = scratch_read(a, &a_size), *b_bytes = scratch_read(b, &b_size);
    const bool same = a_size == b_size && memcmp(a_bytes, b_bytes, a_size) == 0;
    free(a_bytes);
    free(b_bytes);
    return same;
}

int scratch_count(void) {
    DIR *entries = opendir(".");
    int count = -2;
    while (entries && readdir(entries)) count++;
    if (entries) closedir(entries);
    return count;
}
