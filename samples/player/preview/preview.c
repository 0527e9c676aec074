#include "preview/preview.h"

#include "preview/diagram.h"
#include "space.h"
#include "wayberm/terrain.h"

#include <string.h>

/* Metres. Entries lie too far apart to see each other. */
#define SPACING 3000.0
#define ROAD_LENGTH 700.0
#define CLEARANCE 0.15
#define SAMPLE_STEP 5.0
/* A long lens from well above keeps the transition large. */
#define FOV 30.0
#define PITCH (-15.5)
#define TITLE_SIZE 22.0
#define CAPTION_SIZE 13.0
#define NOTE_COLOR RGB(0xffffff)
enum { MAX_ENTRIES = 1024 };

typedef struct entry {
    char *name;
    wbm_profile *profile;
    wbm_road road;
    wbm_vec3 start;
    cross_section slice;
    size_t successor;       /* Its index. */
    double from, to;        /* Where the transition lies. */
    wbm_vec3 right_edge[2]; /* At each of its ends. */
} entry;

struct preview {
    LIST(entry) entries;
};

static void add_entry(void *user, const char *name, wbm_profile *profile) {
    APPEND(&((preview *)user)->entries, (entry){text_of("%s", name), wbm_profile_retain(profile)});
}

static void add_if_new(preview *self, wbm_profile *profile) {
    for (size_t i = 0; i < self->entries.count; i++) {
        if (self->entries.items[i].profile == profile) return;
    }
    const char *name = wbm_profile_name(profile);
    add_entry(self, name && name[0] ? name : "unnamed", profile);
}

static wbm_status add_used_profiles(preview *self, scene_run *run, wbm_error *error) {
    const size_t count = wbm_world_roads(run->world, NULL, 0);
    wbm_road *roads = or_exit(calloc(count + 1, sizeof *roads));
    wbm_world_roads(run->world, roads, count);
    wbm_status status = scene_run_commit(run, error);
    for (size_t i = 0; i < count && status == WBM_OK; i++) {
        double length = 0;
        status = wbm_world_road_length(run->world, roads[i], &length, error);
        for (int step = 0; status == WBM_OK && step * SAMPLE_STEP < length + SAMPLE_STEP; step++) {
            wbm_road_sample sample;
            status = wbm_snapshot_road_at(run->snapshot, roads[i], step * SAMPLE_STEP, 0, &sample, error);
            if (status == WBM_OK) add_if_new(self, sample.profile);
        }
    }
    free(roads);
    return status;
}

static wbm_status find_profiles(preview *self, scene_run *run, wbm_error *error) {
    wbm_status status = wbm_script_visit_profiles(run->script, add_entry, self, error);
    if (status == WBM_OK && !self->entries.count && run->world) status = add_used_profiles(self, run, error);
    if (status != WBM_OK) return status;
    if (!self->entries.count) {
        *error = (wbm_error){WBM_ERROR_INVALID, "",
                             "it has no profile to show; return one or a table of them, or name one with wb.define"};
    } else if (self->entries.count > MAX_ENTRIES) {
        *error = (wbm_error){WBM_ERROR_LIMIT};
        snprintf(error->message, sizeof error->message, "its %zu profiles are past a preview's limit of %d",
                 self->entries.count, MAX_ENTRIES);
    } else {
        return WBM_OK;
    }
    return error->status;
}

/* How far the lowest edge of a section lies below the centreline. */
static double depth_of(const wbm_profile *profile) {
    double depth = 0;
    for (size_t i = 0; i < wbm_profile_section_count(profile); i++) {
        const wbm_section_place place = wbm_profile_section(profile, i);
        depth = fmax(depth, -place.inner.h - fmin(0, wbm_section_rise(place.section)));
    }
    return depth;
}

/* A transition lies outside its stretch, so it begins at a known place and is as long as it likes. */
static wbm_status lay_road(scene_run *run, size_t index, size_t successor, wbm_error *error) {
    const preview *self = run->preview;
    entry *shown = &self->entries.items[index];
    shown->successor = (index + successor) % self->entries.count;
    shown->start = (wbm_vec3){SPACING * (double)index, depth_of(shown->profile) + CLEARANCE, 0};
    shown->from = fmin(round(11 + 0.6 * wbm_profile_width(shown->profile)), ROAD_LENGTH / 4);
    const wbm_road_point points[] = {{{shown->start.x, 0, WBM_SOME(shown->start.y)}},
                                     {{shown->start.x, -ROAD_LENGTH, WBM_SOME(shown->start.y)}}};
    const wbm_road_desc desc = {.name = shown->name,
                                .profile = self->entries.items[shown->successor].profile,
                                .points = points,
                                .point_count = COUNT_OF(points),
                                .stretches = &(wbm_stretch_desc){0, shown->from, {shown->profile}},
                                .stretch_count = shown->successor != index,
                                .bridge = WBM_SOME(WBM_NEVER),
                                .tunnel = WBM_SOME(WBM_NEVER)};
    return shown->road.id ? wbm_world_update_road(run->world, shown->road, &desc, error)
                          : wbm_world_add_road(run->world, &desc, &shown->road, error);
}

static wbm_road_sample sample_of(const scene_run *run, const entry *shown, double s, double offset) {
    wbm_road_sample sample = {0};
    wbm_snapshot_road_at(run->snapshot, shown->road, s, offset, &sample, NULL);
    return sample;
}

static void measure_transition(const scene_run *run, entry *shown) {
    double within_it = shown->from;
    shown->to = ROAD_LENGTH;
    while (shown->to - within_it > 0.01) {
        const double middle = (within_it + shown->to) / 2;
        *(sample_of(run, shown, middle, 0).profile == shown->profile ? &within_it : &shown->to) = middle;
    }
    for (int end = 0; end < 2; end++) {
        const double s = end ? shown->to : shown->from;
        shown->right_edge[end] = sample_of(run, shown, s, sample_of(run, shown, s, 0).right_width).position;
    }
}

wbm_status preview_build(scene_run *run, wbm_error *error) {
    preview *self = run->preview = NEW(preview);
    wbm_status status = find_profiles(self, run, error);
    const wbm_world_desc desc = {.area = {-1, -1, 1, 1}};
    if (status == WBM_OK) status = wbm_world_create(run->app->context, &desc, &run->own_world, error);
    run->world = run->own_world;
    if (status == WBM_OK) status = wbm_world_set_terrain(run->world, &(wbm_terrain_desc){0}, error);
    for (size_t i = 0; i < self->entries.count && status == WBM_OK; i++) status = lay_road(run, i, 1, error);
    if (status == WBM_OK) status = scene_run_commit(run, error);
    for (size_t i = 0; i < self->entries.count && status == WBM_OK; i++) {
        entry *shown = &self->entries.items[i];
        shown->slice = cross_section_slice(run->snapshot, shown->road, shown->start, shown->from);
        measure_transition(run, shown);
    }
    return status;
}

void preview_set_transition(scene_run *run, size_t index, size_t successor) {
    wbm_error error;
    if (lay_road(run, index, successor, &error) != WBM_OK || scene_run_refresh(run, &error) != WBM_OK)
        complain_of(&error);
    measure_transition(run, &run->preview->entries.items[index]);
}

void preview_free(preview *self) {
    if (!self) return;
    for (size_t i = 0; i < self->entries.count; i++) {
        free(self->entries.items[i].name);
        wbm_profile_release(self->entries.items[i].profile);
        cross_section_free(&self->entries.items[i].slice);
    }
    free(self->entries.items);
    free(self);
}

size_t preview_count(const preview *self) { return self->entries.count; }

size_t preview_find(const preview *self, const preview *older, size_t index) {
    /* From its old place on, since two may have one name. */
    const size_t count = self->entries.count, first = index < count ? index : count - 1;
    for (size_t i = 0; i < count; i++) {
        const size_t place = (first + i) % count;
        if (strcmp(self->entries.items[place].name, older->entries.items[index].name) == 0) return place;
    }
    return first;
}

double preview_scale(picture_size size) { return fmax(0.25, fmin(size.width / 800.0, size.height / 560.0)); }

static void draw_title(const preview *self, size_t index, canvas *overlay) {
    const entry *shown = &self->entries.items[index];
    const char *name = canvas_fit(overlay, shown->name, TITLE_SIZE, overlay->width - 60, 0);
    const char *caption =
        canvas_keep(overlay, text_of("%.2f m wide \xc2\xb7 %zu of %zu", wbm_profile_width(shown->profile), index + 1,
                                     self->entries.count));
    const double width = fmax(wbm_text_extent(name, TITLE_SIZE).x, wbm_text_extent(caption, CAPTION_SIZE).x);
    canvas_rect(overlay, (wbm_pixel){12, 12}, (wbm_pixel){36 + width, 72}, PANEL_COLOR, PANEL_OPACITY);
    canvas_text(overlay, (wbm_pixel){24, 18}, 0, TITLE_SIZE, NOTE_COLOR, name);
    canvas_text(overlay, (wbm_pixel){24, 47}, 0, CAPTION_SIZE, RGB(0xc5cbd3), caption);
}

void preview_mark(const preview *self, size_t index, canvas *overlay, const wbm_camera *camera) {
    const entry *shown = &self->entries.items[index], *next = &self->entries.items[shown->successor];
    if (next->profile == shown->profile) return;
    const char *notes[] = {canvas_keep(overlay, text_of("transition, %.0f m", shown->to - shown->from)), next->name};
    for (int end = 0; end < 2; end++) {
        const wbm_vec3 out = moved(shown->right_edge[end], (wbm_vec3){1, 0, 0}, 0.5 + 0.04 * shown->from);
        APPEND(&overlay->markers, (wbm_marker){WBM_MARKER_LINE, shown->right_edge[end], out, NOTE_COLOR});
        canvas_note(overlay, camera, out, NOTE_COLOR, notes[end]);
    }
}

wbm_camera preview_draw(const preview *self, size_t index, canvas *overlay) {
    const entry *shown = &self->entries.items[index];
    const diagram_place place = diagram_draw(overlay, shown->profile, &shown->slice);
    draw_title(self, index, overlay);

    /* The road's near end lies just behind the card's top edge, at the drawing's own scale. */
    const wbm_vec3 forward = direction_of(90, PITCH), up = direction_of(90, PITCH + 90);
    const wbm_vec3 near_end = moved(shown->start, (wbm_vec3){place.middle_u, 0, -0.6}, 1);
    const wbm_vec3 target = moved(near_end, up, (place.top - overlay->height / 2) / place.scale);
    const double distance = overlay->height / (2 * tan(FOV / 2 * DEGREE) * place.scale);
    return (wbm_camera){moved(target, forward, -distance), target, FOV};
}
