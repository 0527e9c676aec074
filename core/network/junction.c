/* Takes a junction through its steps, and tells its arms where to end. */
#include "network/junction.h"

#include "base/hash.h"
#include "network/rails.h"
#include "registry/context.h"

/* Metres of road beyond its claim that a junction would like: more than its radius, and room for a merge's taper. */
#define APRON_BEYOND_RADIUS 0.5
#define LEAST_APRON 3.0
#define CROSSING_APRON 6.5
#define MERGE_APRON 20.0
/* Metres by which a mouth that other ground covers is moved out at first, and how often it is, ever further. */
#define EXTENSION 5.0
#define MOST_EXTENSIONS 3
/* How often verges are narrowed to open a slit between them. */
#define MOST_NARROWINGS 3
/* More roads than this at one place end in caps. */
#define MOST_AT_ONE_PLACE 24
/* Metres: a shorter road may well lie within a junction of others. */
#define LONGEST_LINK 30.0
/* Metres from its origin within which a patch's floats hold the vertex grid, less room for verges. */
#define GREATEST_REACH 3500.0

typedef struct building {
    wbm_junction_work work;
    wbm_arena scratch;
    bool is_laid_out, is_sound;
    bool was_built;
    double *extensions; /* Of the apron at each mouth, to get it clear of other ground. */
} building;

static bool has_parking(const wbm_ribbon *ribbon, int end) {
    const double s = wbm_course_wrap(ribbon->course, wbm_range_end(ribbon->member->claim, end));
    return wbm_morph_has_parking(wbm_zone_at(&ribbon->course->zones, s)->morph);
}

static double apron_of(const wbm_junction_work *work, const wbm_ribbon *ribbon) {
    const wbm_junction_style style = work->meeting->style;
    double apron = wbm_max(style.radius + APRON_BEYOND_RADIUS, style.crossings ? CROSSING_APRON : LEAST_APRON);
    if (has_parking(ribbon, 0) || has_parking(ribbon, 1)) apron += WBM_PARKING_TAPER;
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        if (tie->is_merge && !tie->is_end[wbm_tie_side(work, tie, ribbon)]) apron = wbm_max(apron, MERGE_APRON);
    }
    return apron;
}

/* Whether a ribbon ends on its end (0 or 1) with no road to carry on from there. */
static bool stops_at(const wbm_junction_work *work, const wbm_ribbon *ribbon, int end) {
    bool is_tied = false;
    for (size_t i = 0; i < ribbon->ties.count; i++) {
        const wbm_tie *tie = ribbon->ties.items[i];
        const int own = wbm_tie_side(work, tie, ribbon);
        if (!tie->is_end[own] || (tie->s[own] > 0) != end) continue;
        if (tie->is_gentle) return false;
        is_tied = true;
    }
    return is_tied || (!ribbon->member->has_arm[end] && !ribbon->course->recipe->desc.closed);
}

static void lay_ribbons(wbm_junction_work *work, const double *extensions) {
    wbm_meeting *meeting = work->meeting;
    work->ribbon_count = meeting->members.count;
    work->ribbons = WBM_ARENA_NEW(work->arena, wbm_ribbon, work->ribbon_count);
    work->mouths = WBM_ARENA_NEW(work->arena, wbm_mouth, 2 * work->ribbon_count);
    for (size_t k = 0; k < meeting->ties.count; k++) {
        const wbm_tie *tie = &meeting->ties.items[k];
        for (int i = tie->members[0] == tie->members[1]; i < 2; i++)
            WBM_APPEND(work->arena, &work->ribbons[tie->members[i]].ties, tie);
    }
    for (size_t i = 0; i < work->ribbon_count; i++) {
        wbm_ribbon *ribbon = &work->ribbons[i];
        ribbon->member = &meeting->members.items[i];
        ribbon->course = ribbon->member->road->course;
        wbm_ribbon_lay(work->arena, ribbon, apron_of(work, ribbon), &extensions[2 * i]);
        ribbon->goes_through = !stops_at(work, ribbon, 0) && !stops_at(work, ribbon, 1);
        for (size_t end = 0; end < 2; end++) work->mouths[2 * i + end] = (wbm_mouth){ribbon, (int)end};
    }
    wbm_junction_index_ribbons(work);
}

static void end_arms(const wbm_ribbon *ribbon) {
    for (int end = 0; end < 2; end++) {
        if (!ribbon->member->has_arm[end]) continue;
        const wbm_rung *ring = &ribbon->rungs.items[end ? ribbon->rungs.count - 1 : 0];
        wbm_span_end *goal = &ribbon->member->ends[end];
        *goal = (wbm_span_end){.s = wbm_course_wrap(ribbon->course, ring->s), .beyond.capped = {0, SIZE_MAX}};
        if (!ribbon->lift.count) continue;
        goal->reach = wbm_max(0, end ? ribbon->lift.items[ribbon->lift.count - 1].at - ring->s
                                     : ring->s - ribbon->lift.items->at);
        goal->frame = ring->station.frame;
    }
}

/* Where ramps only merge with one road, that stays a road, and is opened on their side alone. */
static void find_host(wbm_junction_work *work) {
    const wbm_ribbon *chief = work->ranked[0];
    bool opens[2] = {false, false};
    for (size_t i = 0; i < chief->ties.count; i++) {
        const wbm_tie *tie = chief->ties.items[i];
        if (!tie->is_merge || tie->is_end[wbm_tie_side(work, tie, chief)]) return;
        opens[tie->offset > 0] = true;
    }
    if (!chief->ties.count) return;
    work->host = chief;
    wbm_paving *paving = &work->meeting->paving;
    paving->road = chief->member->road->id;
    for (int side = 0; side < 2; side++) paving->opens[side] = opens[side];
}

static void add_to_palette(wbm_arena *arena, wbm_palette *palette, const wbm_profile *profile, size_t *capacity) {
    for (size_t i = 0; i < palette->count; i++) {
        if (palette->profiles[i] == profile) return;
    }
    if (palette->count == *capacity)
        wbm_arena_grow(arena, (void *)&palette->profiles, capacity, palette->count + 1, sizeof(void *));
    ((const wbm_profile **)palette->profiles)[palette->count++] = profile;
}

static wbm_palette palette_of(const wbm_junction_work *work) {
    wbm_palette palette = {0};
    size_t capacity = 0;
    for (const wbm_ribbon *ribbon = work->ribbons; ribbon < work->ribbons + work->ribbon_count; ribbon++) {
        for (size_t i = 0; i < 2 * ribbon->rungs.count; i++)
            add_to_palette(&work->meeting->arena, &palette, ribbon->rungs.items[i / 2].layout->zone->profiles[i % 2],
                           &capacity);
    }
    if (wbm_meeting_needs_paint(work->meeting))
        add_to_palette(&work->meeting->arena, &palette, work->world->paint, &capacity);
    return palette;
}

static uint64_t key_of(const wbm_junction_work *work) {
    const wbm_meeting *meeting = work->meeting;
    const wbm_world_desc *settings = &work->world->settings;
    uint64_t key = wbm_hash_u64(wbm_hash_u64(settings->seed, settings->drive_on), meeting->style.crossings);
    key = wbm_hash_double(key, meeting->style.radius);
    for (const wbm_ribbon *ribbon = work->ribbons; ribbon < work->ribbons + work->ribbon_count; ribbon++) {
        const wbm_range ranges[3] = {ribbon->member->claim, ribbon->member->range, wbm_ribbon_middle(ribbon)};
        key = wbm_hash_bytes(wbm_hash_u64(key, ribbon->course->key), ranges, sizeof ranges);
        key = wbm_spline_hash(key, &ribbon->lift, -INFINITY, INFINITY);
        key = wbm_spline_hash(key + 1, &ribbon->bank, -INFINITY, INFINITY);
    }
    return key;
}

static bool is_within_reach(const wbm_junction_work *work) {
    for (const wbm_ribbon *ribbon = work->ribbons; ribbon < work->ribbons + work->ribbon_count; ribbon++) {
        for (size_t i = 0; i < ribbon->rungs.count; i++) {
            if (wbm_distance(ribbon->rungs.items[i].station.frame.centre, work->meeting->position) > GREATEST_REACH)
                return false;
        }
    }
    return true;
}

static bool is_covered(const wbm_mouth *mouth) { return mouth->ribbon->member->has_arm[mouth->end] && !mouth->is_open; }

static bool has_covered_mouth(const wbm_junction_work *work) {
    for (size_t i = 0; i < 2 * work->ribbon_count; i++) {
        if (is_covered(&work->mouths[i])) return true;
    }
    return false;
}

static wbm_thresholds thresholds_of(const wbm_junction_work *work) {
    const wbm_ribbon *chief = work->ranked[0];
    const wbm_range claim = chief->member->claim;
    return wbm_course_thresholds(chief->course, wbm_course_wrap(chief->course, (claim.from + claim.to) / 2));
}

/* Should the ground have a crack or a tangle, it is built again without islands, and then without verges. Should its
 * rim have slits, it is built again with narrower verges there, and what that does not open is stitched. */
static bool build_ground(wbm_junction_work *work, wbm_builder *builder) {
    const wbm_builder empty = *builder;
    for (int tries = 0, narrowings = 0; tries < 3;) {
        *builder = empty;
        if (tries) work->islands.count = 0;
        if (!wbm_junction_fill(work)) return false;
        wbm_junction_pave(work, builder);
        wbm_junction_sweep_islands(work, builder);
        wbm_junction_sweep_verges(work, builder, tries == 2);
        if (!wbm_junction_is_watertight(work, builder)) {
            tries++;
            continue;
        }
        const size_t slits = wbm_junction_find_slits(work, builder);
        if (slits && narrowings++ < MOST_NARROWINGS) continue;
        if (slits) wbm_junction_stitch_slits(work, builder, slits);
        return true;
    }
    return false;
}

static wbm_status fill_patch(wbm_builder *builder, building *job) {
    wbm_junction_work *work = &job->work;
    if (!job->is_laid_out) {
        job->is_laid_out = true;
        if (!wbm_junction_outline(work)) return WBM_ERROR_CANCELLED;
        wbm_junction_find_boxes(work);
        wbm_junction_lay_islands(work);
        job->is_sound = true;

        if (has_covered_mouth(work)) return WBM_ERROR_CANCELLED;
    }
    const wbm_thresholds thresholds = thresholds_of(work);
    builder->bridge = thresholds.bridge;
    builder->tunnel = thresholds.tunnel;
    job->is_sound = build_ground(work, builder);
    if (!job->is_sound) return WBM_ERROR_CANCELLED;
    wbm_junction_paint(work, builder);
    wbm_junction_lay_rails(work, builder);
    return WBM_OK;
}

static wbm_status build_patch(wbm_builder *builder, void *user, wbm_error *error) {
    (void)error;
    building *job = user;
    job->scratch.escape = builder->arena->escape;
    return fill_patch(builder, job);
}

static void cap_arms(const building *job) {
    wbm_meeting *meeting = job->work.meeting;
    for (size_t i = 0; i < 2 * job->work.ribbon_count; i++) {
        const wbm_mouth *mouth = &job->work.mouths[i];
        wbm_member *member = mouth->ribbon->member;
        if (!member->has_arm[mouth->end] || (job->is_sound && mouth->is_open)) continue;
        member->ends[mouth->end].beyond.is_free = true;
        if (!job->is_sound) continue;
        wbm_problems_add(&meeting->problems, "capped_arm", wbm_mouth_rung(mouth, true)->station.frame.centre,
                         "%s leaves a junction within another road's width, so it ends there in a cap",
                         wbm_member_title(member).text);
    }
}

/* Whether too many roads join one at a single place. The work would grow with the fourth power of their number. */
static bool is_crowded(const wbm_junction_work *work) {
    for (const wbm_ribbon *ribbon = work->ribbons; ribbon < work->ribbons + work->ribbon_count; ribbon++) {
        if (ribbon->ties.count < MOST_AT_ONE_PLACE) continue;
        double *places = wbm_arena_alloc(work->arena, ribbon->ties.count, sizeof *places);
        size_t count = 0;
        /* Its ties with one road come in a row, and count once. */
        for (size_t i = 0, last = SIZE_MAX; i < ribbon->ties.count; i++) {
            const wbm_tie *tie = ribbon->ties.items[i];
            const int own = wbm_tie_side(work, tie, ribbon);
            if (tie->members[!own] != last) places[count++] = tie->s[own];
            last = tie->members[!own];
        }
        wbm_sort(places, count, sizeof *places, wbm_compare_doubles);
        for (size_t i = MOST_AT_ONE_PLACE - 1; i < count; i++) {
            if (places[i] - places[i - (MOST_AT_ONE_PLACE - 1)] < WBM_RUNG_SPACING) return true;
        }
    }
    return false;
}

/* Works out everything that the arms depend on. Gives the reason why it cannot be built, or NULL. */
static const char *plan(building *job) {
    wbm_junction_work *work = &job->work;
    wbm_meeting *meeting = work->meeting;
    *work = (wbm_junction_work){work->arena, meeting, work->world};
    job->scratch.escape = meeting->arena.escape;
    job->is_laid_out = job->is_sound = false;
    lay_ribbons(work, job->extensions);
    if (wbm_meeting_branches(meeting)) meeting->kind = WBM_MEETING_JUNCTION;
    const bool is_too_crowded = is_crowded(work);
    if (!is_too_crowded) wbm_junction_fit_heights(work);
    for (size_t i = 0; i < work->ribbon_count; i++) end_arms(&work->ribbons[i]);
    if (is_too_crowded) return "too many roads join at one place";
    meeting->paving = (wbm_paving){.palette = palette_of(work)};
    find_host(work);
    meeting->position.y = wbm_junction_height(work, wbm_xz_of(meeting->position));
    work->origin = (wbm_xz){wbm_nearest_whole(meeting->position.x), wbm_nearest_whole(meeting->position.z)};
    return is_within_reach(work) ? NULL : "junctions overlap one another over several kilometres";
}

/* WBM_ERROR_CANCELLED if it has troubles and `accepts_troubles` is not set, or if nothing sound can be built. */
static wbm_status get_patch(building *job, bool accepts_troubles, wbm_error *error) {
    const wbm_junction_work *work = &job->work;
    wbm_paving *paving = &work->meeting->paving;
    /* A cached patch says nothing of its troubles, so one that has any goes under a key that is not looked for first.
     */
    const wbm_patch_order order = {key_of(work) + accepts_troubles, paving->palette, work->meeting->position,
                                   build_patch, job};
    return wbm_patch_get(work->world->context, &order, &paving->patch, &job->was_built, error);
}

/* A road that adds no ground at all was most likely added twice. */
static void report_hidden_roads(const wbm_junction_work *work) {
    for (const wbm_ribbon *ribbon = work->ribbons; ribbon < work->ribbons + work->ribbon_count; ribbon++) {
        const wbm_member *member = ribbon->member;
        bool is_hidden = !member->has_arm[0] && !member->has_arm[1] && !member->road->places.count &&
                         member->range.to > LONGEST_LINK;
        for (size_t i = 0; i < 2 * ribbon->rungs.count && is_hidden; i++)
            is_hidden = wbm_junction_covers(work, ribbon, ribbon->rungs.items[i / 2].edges[i % 2], WBM_TRACK_ERROR);
        if (!is_hidden) continue;
        wbm_problems_add(&work->meeting->problems, "overlap",
                         ribbon->rungs.items[ribbon->rungs.count / 2].station.frame.centre,
                         "%s lies wholly on other roads, so nothing of it shows", wbm_member_title(member).text);
    }
}

static wbm_status give_up(const building *job, const char *reason) {
    wbm_meeting *meeting = job->work.meeting;
    cap_arms(job);
    wbm_problems_add(&meeting->problems, "no_junction", meeting->position,
                     "%s, so the %zu roads that meet here end in caps", reason, meeting->members.count);
    return WBM_OK;
}

static wbm_status build(void *user, wbm_error *error) {
    building *job = user;
    const wbm_junction_work *work = &job->work;
    job->extensions = WBM_ARENA_NEW(&work->meeting->arena, double, 2 * work->meeting->members.count);
    wbm_status status = WBM_OK;
    for (int tries = 0; tries <= MOST_EXTENSIONS; tries++) {
        const char *obstacle = plan(job);
        if (obstacle) return give_up(job, obstacle);
        if (!tries) {
            report_hidden_roads(work);
            wbm_junction_report_grades(work);
        }
        status = get_patch(job, false, error);
        if (status != WBM_ERROR_CANCELLED) return status;
        if (!job->is_sound) break;
        for (size_t i = 0; i < 2 * work->ribbon_count; i++) {
            if (is_covered(&work->mouths[i])) job->extensions[i] = 3 * job->extensions[i] + EXTENSION;
        }
    }
    if (job->is_sound) status = get_patch(job, true, error);
    if (status == WBM_ERROR_CANCELLED) return give_up(job, "their lanes enclose no ground to build a junction on");
    cap_arms(job);
    return status;
}

wbm_status wbm_junction_build(wbm_meeting *meeting, const wbm_surroundings *world, bool *was_built, wbm_error *error) {
    building job = {.work = {.meeting = meeting, .world = world}, .scratch.allocator = world->context->allocator};
    job.work.arena = &job.scratch;
    const wbm_status status = wbm_arena_run(&meeting->arena, build, &job, error);
    wbm_arena_free(&job.scratch);
    *was_built = job.was_built;
    return status;
}
