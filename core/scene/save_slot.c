/* A save file is a line that names the format, the game's bytes, and their CRC-32 with the low byte first. */
#include "wayberm/save.h"

#include "base/error.h"
#include "base/files/output.h"
#include "base/memory.h"
#include "base/system.h"

#include <errno.h>
#include <string.h>

static const char header[] = "wayberm save 1\n";

enum { HEADER_BYTES = sizeof header - 1, CHECKSUM_BYTES = 4, MAX_DAMAGED_FILES = 1000 };

static void checksum_of(const void *bytes, size_t size, uint8_t checksum[CHECKSUM_BYTES]) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= ((const uint8_t *)bytes)[i];
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
    }
    for (int i = 0; i < CHECKSUM_BYTES; i++) checksum[i] = (uint8_t)(~crc >> 8 * i);
}

static wbm_status fail_damaged(const char *path, const char *how, wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is damaged: %s. The next save keeps it under another name",
                    path, how);
}

static wbm_status fail_system(const char *action, const char *path, wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_FILE, "", "cannot %s \"%s\": %s", action, path, strerror(errno));
}

static wbm_status read_open(wbm_context *context, const char *path, FILE *stream, uint64_t size, wbm_file *saved,
                            wbm_error *error) {
    if (size < HEADER_BYTES + CHECKSUM_BYTES) return fail_damaged(path, "it is cut short", error);
    if (size - HEADER_BYTES - CHECKSUM_BYTES > WBM_MAX_SAVE_BYTES)
        return fail_damaged(path, "it is larger than any save", error);
    char *bytes = saved->bytes = wbm_alloc(wbm_context_allocator(context), (size_t)size, 1);
    if (!bytes) return wbm_fail_memory(error);
    if (fread(bytes, 1, (size_t)size, stream) != size) return fail_system("read", path, error);
    if (memcmp(bytes, header, HEADER_BYTES) != 0)
        return fail_damaged(path, "it does not begin as a save of this version does", error);
    uint8_t checksum[CHECKSUM_BYTES];
    saved->size = (size_t)size - HEADER_BYTES - CHECKSUM_BYTES;
    checksum_of(bytes + HEADER_BYTES, saved->size, checksum);
    if (memcmp(bytes + size - CHECKSUM_BYTES, checksum, CHECKSUM_BYTES) != 0)
        return fail_damaged(path, "it was changed or cut short", error);
    memmove(bytes, bytes + HEADER_BYTES, saved->size);
    bytes[saved->size] = '\0';
    return WBM_OK;
}

wbm_status wbm_save_read(wbm_context *context, const char *path, wbm_file *saved, wbm_error *error) {
    *saved = (wbm_file){0};
    uint64_t size = 0;
    FILE *stream = wbm_system_open_file(path, &size);
    if (!stream) return errno == ENOENT ? WBM_OK : fail_system("open", path, error);
    const wbm_status status = read_open(context, path, stream, size, saved, error);
    fclose(stream);
    if (status != WBM_OK) wbm_context_free_file(context, saved);
    return status;
}

static wbm_status set_aside(const char *path, wbm_error *error) {
    char other[WBM_MAX_PATH + sizeof ".damaged-1000"];
    for (int number = 1; number <= MAX_DAMAGED_FILES; number++) {
        snprintf(other, sizeof other, "%s.damaged-%d", path, number);
        if (wbm_system_rename_to_new(path, other)) return WBM_OK;
        if (errno != EEXIST) break;
    }
    return fail_system("set aside the damaged", path, error);
}

wbm_status wbm_save_write(wbm_context *context, const char *path, const void *bytes, size_t size, wbm_error *error) {
    WBM_TRY(wbm_check_list(bytes, size, WBM_MAX_SAVE_BYTES, "size", error));
    if (!path[0]) return wbm_fail(error, WBM_ERROR_INVALID, "path", "must not be empty");
    wbm_file old;
    const wbm_status status = wbm_save_read(context, path, &old, error);
    wbm_context_free_file(context, &old);
    WBM_TRY(status == WBM_ERROR_FORMAT ? set_aside(path, error) : status);
    wbm_disk_make_folders_for(path, true, NULL);
    uint8_t checksum[CHECKSUM_BYTES];
    checksum_of(bytes, size, checksum);
    wbm_output output;
    WBM_TRY(wbm_output_open(&output, path, error));
    wbm_output_write(&output, header, HEADER_BYTES);
    wbm_output_write(&output, bytes, size);
    wbm_output_write(&output, checksum, sizeof checksum);
    return wbm_output_commit(&output, error);
}
