#include "scene/files.h"

#include "engine/variant.h"
#include "wayberm/system.h"
#include "wayberm/utf8.h"

#include <stdio.h>
#include <string.h>

enum { FILE_ACCESS_READ = 1 };

typedef struct watched_file {
    char *path; /* On disk. */
    uint64_t stamp;
} watched_file;

static wbm_status hash_name(void *sum, const char *name, wbm_error *error) {
    (void)error;
    if (name[0] != '.') *(uint64_t *)sum += hash_text(0, name);
    return WBM_OK;
}

/* Godot's own dates are in whole seconds, which would miss a second save. */
static uint64_t stamp_of(const char *path) {
    const wbm_disk_info facts = wbm_disk_inspect(path, NULL);
    uint64_t names = 0;
    if (facts.kind == WBM_DISK_FOLDER)
        return wbm_disk_visit_folder(path, hash_name, &names, NULL) == WBM_OK ? names : 0;
    return hash_word(hash_word(facts.size, facts.identity), (uint64_t)facts.modified);
}

static void note(file_watch *watch, const char *path) {
    const uint64_t key = hash_text(0, path);
    const gd_value settings = gd_singleton("ProjectSettings");
    pthread_mutex_lock(&watch->lock);
    if (!table_get(&watch->files, key)) {
        watched_file *file = NEW(watched_file);
        file->path = gd_take_text(CALL(&settings, "globalize_path", path));
        file->stamp = stamp_of(file->path);
        table_put(&watch->files, key, file);
    }
    pthread_mutex_unlock(&watch->lock);
    gd_free(settings);
}

bool file_watch_has_changed(file_watch *watch) {
    bool has_changed = false;
    pthread_mutex_lock(&watch->lock);
    for (size_t i = 0; i < watch->files.entries.count; i++) {
        watched_file *file = watch->files.entries.items[i].value;
        const uint64_t stamp = stamp_of(file->path);
        has_changed |= stamp != file->stamp;
        file->stamp = stamp;
    }
    pthread_mutex_unlock(&watch->lock);
    return has_changed;
}

void file_watch_forget(file_watch *watch) {
    pthread_mutex_lock(&watch->lock);
    for (size_t i = 0; i < watch->files.entries.count; i++) {
        watched_file *file = watch->files.entries.items[i].value;
        free(file->path);
        free(file);
    }
    table_free(&watch->files);
    pthread_mutex_unlock(&watch->lock);
}

void file_watch_open(file_watch *watch) {
    *watch = (file_watch){0};
    pthread_mutex_init(&watch->lock, NULL);
}

void file_watch_close(file_watch *watch) {
    file_watch_forget(watch);
    pthread_mutex_destroy(&watch->lock);
}

static wbm_status refuse(const char *kind, const char *path, wbm_error *error) {
    if (!error) return WBM_ERROR_FILE;
    char escaped[sizeof error->message / 2];
    wbm_utf8_escape(path, strlen(path), "", escaped, sizeof escaped);
    *error = (wbm_error){WBM_ERROR_FILE};
    snprintf(error->message, sizeof error->message, "Godot cannot open the %s \"%s\"", kind, escaped);
    return WBM_ERROR_FILE;
}

static wbm_status read_stream(void *file, void *buffer, size_t *size, wbm_error *error) {
    (void)error;
    const uint64_t count = godot.file_access_get_buffer(gd_to_object(file), buffer, *size);
    *size = count <= *size ? (size_t)count : 0;
    return WBM_OK;
}

static void close_stream(void *file) {
    gd_free(*(gd_value *)file);
    free(file);
}

static wbm_status open_file(void *watch, const char *path, wbm_stream *stream, wbm_error *error) {
    note(watch, path);
    gd_value *file = NEW(gd_value);
    *file = CALL_STATIC("FileAccess", "open", path, FILE_ACCESS_READ);
    if (!gd_is_true(file)) {
        close_stream(file);
        return refuse("file", path, error);
    }
    *stream = (wbm_stream){read_stream, close_stream, file, (uint64_t)gd_take_int(CALL(file, "get_length"))};
    return WBM_OK;
}

static wbm_status visit_names(gd_value names, wbm_folder_visitor *visit, void *user, wbm_error *error) {
    wbm_status status = WBM_OK;
    for (int64_t i = 0, count = gd_size(&names); i < count && status == WBM_OK; i++) {
        char *name = gd_take_text(GET(&names, i));
        status = visit(user, name, error);
        free(name);
    }
    gd_free(names);
    return status;
}

static wbm_status list_folder(void *watch, const char *path, wbm_folder_visitor *visit, void *user, wbm_error *error) {
    note(watch, path);
    const gd_value folder = CALL_STATIC("DirAccess", "open", path);
    wbm_status status = gd_is_true(&folder) ? WBM_OK : refuse("folder", path, error);
    if (status == WBM_OK) status = visit_names(CALL(&folder, "get_directories"), visit, user, error);
    if (status == WBM_OK) status = visit_names(CALL(&folder, "get_files"), visit, user, error);
    gd_free(folder);
    return status;
}

wbm_file_reader file_watch_reader(file_watch *watch) { return (wbm_file_reader){open_file, watch, list_folder}; }
