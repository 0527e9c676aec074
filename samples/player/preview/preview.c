#include "preview/preview.h"

#include "preview/diagram.h"
#include "preview/plain_road.h"
#include "preview/surroundings.h"
#include "space.h"

#include <string.h>

/* Metres. Entries lie too far apart to see each other. */
#define SPACING 3000.0
#define ROAD_LENGTH 700.0
#define SAMPLE_STEP 5.0
/* A long lens from well above keeps the transition large. */
#define FOV 30.0
#define PITCH (-15.5)
/* A tunnel is seen from within. */
#define TUNNEL_FOV 70.0
#define TUNNEL_EYE_HEIGHT 2.5
#define TITLE_SIZE 22.0
#define CAPTION_SIZE 13.0
#define NOTE_COLOR RGB(0xffffff)
enum { MAX_PROFILES = 1024 };

typedef struct subject {
    char *name;
    wbm_profile *profile;
    double width; /* Without the plain road that a section lies beside. */
} subject;

typedef struct entry {
    const subject *subject;
    surroundings place;
    char *place_name;
    wbm_road road;
    wbm_vec3 start;
    cross_section slice;
    const subject *successor; /* NULL for none. */
    double from, to;          /* Where the transition lies. */
    wbm_vec3 right_edge[2];   /* At each of its ends. */
} entry;

struct preview {
    LIST(subject) subjects;
    subject plain;
    LIST(entry) entries;
};

static void add_subject(void *user, const char *name, wbm_profile *profile) {
    APPEND(&((preview *)user)->subjects,
           (subject){text_of("%s", name), wbm_profile_retain(profile), wbm_profile_width(profile)});
}

static void add_if_new(preview *self, wbm_profile *profile) {
    for (size_t i = 0; i < self->subjects.count; i++) {
        if (self->subjects.items[i].profile == profile) return;
    }
    const char *name = wbm_profile_name(profile);
    add_subject(self, name && name[0] ? name : "unnamed", profile);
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
    wbm_status status = wbm_script_visit_profiles(run->script, add_subject, self, error);
    if (status == WBM_OK && !self->subjects.count && run->world) status = add_used_profiles(self, run, error);
    if (status != WBM_OK) return status;
    if (!self->subjects.count) {
        *error = (wbm_error){WBM_ERROR_INVALID, "",
                             "it has no profile to show; return one or a table of them, or name one with wb.define"};
    } else if (self->subjects.count > MAX_PROFILES) {
        *error = (wbm_error){WBM_ERROR_LIMIT};
        snprintf(error->message, sizeof error->message, "its %zu profiles are past a preview's limit of %d",
                 self->subjects.count, MAX_PROFILES);
    } else {
        return WBM_OK;
    }
    return error->status;
}

/* A script's section arrives as a profile of the same name that has nothing else. */
static wbm_status lay_beside_road(wbm_registry *registry, subject *own, wbm_error *error) {
    if (wbm_profile_section_count(own->profile) != 1) return WBM_OK;
    const wbm_section_place only = wbm_profile_section(own->profile, 0);
    const bool is_section = only.inner.u == 0 && only.scale > 0 &&
                            strcmp(wbm_section_name(only.section), wbm_profile_name(own->profile)) == 0;
    wbm_profile *whole = NULL;
    const wbm_status status = is_section ? plain_road_create(registry, only.section, &whole, error) : WBM_OK;
    if (whole) {
        wbm_profile_release(own->profile);
        own->profile = whole;
    }
    return status;
}

static wbm_status list_entries(preview *self, wbm_context *context, wbm_error *error) {
    wbm_registry *registry = wbm_context_registry(context);
    self->plain.name = text_of("plain road");
    wbm_status status = plain_road_create(registry, NULL, &self->plain.profile, error);
    for (size_t i = 0; i < self->subjects.count && status == WBM_OK; i++) {
        subject *own = &self->subjects.items[i];
        surroundings_list found = {0};
        status = lay_beside_road(registry, own, error);
        if (status == WBM_OK) status = surroundings_find(context, own->profile, &found, error);
        for (const surroundings *place = found.items; place < found.items + found.count; place++) {
            const wbm_vec3 start = surroundings_start(*place, own->profile, SPACING * (double)self->entries.count);
            APPEND(&self->entries, (entry){own, *place, surroundings_name(*place), .start = start});
        }
    }
    return status;
}

static const subject *successor_of(const preview *self, const entry *shown, size_t steps) {
    if (shown->place.site || shown->place.turn) return NULL;
    const size_t count = self->subjects.count, own = (size_t)(shown->subject - self->subjects.items);
    return steps % count ? &self->subjects.items[(own + steps) % count] : &self->plain;
}

/* A transition lies outside its stretch, so it begins at a known place and is as long as it likes. */
static wbm_status lay_road(scene_run *run, size_t index, size_t successor, wbm_error *error) {
    entry *shown = &run->preview->entries.items[index];
    wbm_profile *profile = shown->subject->profile;
    shown->successor = successor_of(run->preview, shown, successor);
    shown->from = fmin(round(11 + 0.6 * wbm_profile_width(profile)), ROAD_LENGTH / 4);
    wbm_road_point points[ROAD_POINT_COUNT];
    wbm_road_desc desc = surroundings_road(shown->place, profile, shown->start, ROAD_LENGTH, points);
    const wbm_stretch_desc near_end = {0, shown->from, {profile}};
    desc.name = shown->subject->name;
    if (shown->successor) {
        desc.profile = shown->successor->profile;
        desc.stretches = &near_end;
        desc.stretch_count = 1;
    }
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
        *(sample_of(run, shown, middle, 0).profile == shown->subject->profile ? &within_it : &shown->to) = middle;
    }
    for (int end = 0; end < 2; end++) {
        const double s = end ? shown->to : shown->from;
        shown->right_edge[end] = sample_of(run, shown, s, sample_of(run, shown, s, 0).right_width).position;
    }
}

wbm_status preview_build(scene_run *run, wbm_error *error) {
    preview *self = run->preview = NEW(preview);
    wbm_status status = find_profiles(self, run, error);
    if (status == WBM_OK) status = list_entries(self, run->app->context, error);
    const wbm_world_desc desc = {.area = {-1, -1, 1, 1}};
    if (status == WBM_OK) status = wbm_world_create(run->app->context, &desc, &run->own_world, error);
    run->world = run->own_world;
    if (status == WBM_OK) status = surroundings_shape_terrain(run->world, error);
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

static void free_subject(subject *own) {
    free(own->name);
    wbm_profile_release(own->profile);
}

void preview_free(preview *self) {
    if (!self) return;
    for (size_t i = 0; i < self->entries.count; i++) {
        free(self->entries.items[i].place_name);
        cross_section_free(&self->entries.items[i].slice);
    }
    for (size_t i = 0; i < self->subjects.count; i++) free_subject(&self->subjects.items[i]);
    free_subject(&self->plain);
    free(self->entries.items);
    free(self->subjects.items);
    free(self);
}

size_t preview_count(const preview *self) { return self->entries.count; }
size_t preview_profile_count(const preview *self) { return self->subjects.count; }

size_t preview_find(const preview *self, const preview *older, size_t index) {
    /* From its old place on, since two may have one name. */
    const size_t count = self->entries.count, first = index < count ? index : count - 1;
    for (size_t i = 0; i < count; i++) {
        const size_t place = (first + i) % count;
        const entry *own = &self->entries.items[place], *old = &older->entries.items[index];
        if (strcmp(own->subject->name, old->subject->name) == 0 && strcmp(own->place_name, old->place_name) == 0)
            return place;
    }
    return first;
}

double preview_scale(picture_size size) { return fmax(0.25, fmin(size.width / 800.0, size.height / 560.0)); }

static void draw_title(const preview *self, size_t index, canvas *overlay) {
    const entry *shown = &self->entries.items[index];
    const char *name = canvas_fit(overlay, shown->subject->name, TITLE_SIZE, overlay->width - 60, 0);
    const char *caption =
        canvas_keep(overlay, text_of("%.2f m wide \xc2\xb7 %s%s%zu of %zu", shown->subject->width, shown->place_name,
                                     *shown->place_name ? " \xc2\xb7 " : "", index + 1, self->entries.count));
    const double width = fmax(wbm_text_extent(name, TITLE_SIZE).x, wbm_text_extent(caption, CAPTION_SIZE).x);
    canvas_rect(overlay, (wbm_pixel){12, 12}, (wbm_pixel){36 + width, 72}, PANEL_COLOR, PANEL_OPACITY);
    canvas_text(overlay, (wbm_pixel){24, 18}, 0, TITLE_SIZE, NOTE_COLOR, name);
    canvas_text(overlay, (wbm_pixel){24, 47}, 0, CAPTION_SIZE, RGB(0xc5cbd3), caption);
}

void preview_mark(const preview *self, size_t index, canvas *overlay, const wbm_camera *camera) {
    const entry *shown = &self->entries.items[index];
    const subject *next = shown->successor;
    if (!next || next->profile == shown->subject->profile) return;
    const char *notes[] = {canvas_keep(overlay, text_of("transition, %.0f m", shown->to - shown->from)), next->name};
    for (int end = 0; end < 2; end++) {
        const wbm_vec3 out = moved(shown->right_edge[end], (wbm_vec3){1, 0, 0}, 0.5 + 0.04 * shown->from);
        APPEND(&overlay->markers, (wbm_marker){WBM_MARKER_LINE, shown->right_edge[end], out, NOTE_COLOR});
        canvas_note(overlay, camera, out, NOTE_COLOR, notes[end]);
    }
}

wbm_camera preview_draw(const preview *self, size_t index, canvas *overlay) {
    const entry *shown = &self->entries.items[index];
    const diagram_place place = diagram_draw(overlay, shown->subject->profile, &shown->slice);
    draw_title(self, index, overlay);

    if (shown->place.site == IN_A_TUNNEL) {
        const wbm_vec3 eye = moved(shown->start, (wbm_vec3){place.middle_u, TUNNEL_EYE_HEIGHT, -1}, 1);
        return (wbm_camera){eye, moved(eye, direction_of(90, PITCH), 10), TUNNEL_FOV};
    }

    /* The road's near end lies just behind the card's top edge, at the drawing's own scale. */
    const wbm_vec3 forward = direction_of(90, PITCH), up = direction_of(90, PITCH + 90);
    const wbm_vec3 near_end = moved(shown->start, (wbm_vec3){place.middle_u, 0, -0.6}, 1);
    const wbm_vec3 target = moved(near_end, up, (place.top - overlay->height / 2) / place.scale);
    const double distance = overlay->height / (2 * tan(FOV / 2 * DEGREE) * place.scale);
    return (wbm_camera){moved(target, forward, -distance), target, FOV};
}
