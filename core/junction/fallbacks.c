/* Takes a junction through its steps. Each step either gives a sound result or says where it found none, and then the
 * next fallback of fallbacks.h gives up as little as it can, as near to that place as it can. All fallbacks are here.
 *
 * What a patch has given up goes into its notes, so a world that finds it in the cache reports the same problems. */
#include "junction/fallbacks.h"

#include "base/assert.h"
#include "junction/declared/declared.h"
#include "junction/junction.h"
#include "junction/paint/markings.h"
#include "junction/paint/rails.h"
#include "junction/patch.h"
#include "junction/style/furniture.h"
#include "junction/style/style.h"
#include "junction/surface/rim.h"
#include "junction/verge/dropped_kerbs.h"
#include "network/declared.h"
#include "network/rules/rules.h"
#include "network/rules/stop_lines.h"
#include "network/widening/splitters.h"

/* More roads than this at one place end in caps. */
#define MOST_AT_ONE_PLACE 24
/* Metres from its origin within which a patch's floats hold the vertex grid, less room for verges. */
#define GREATEST_REACH 3500.0
/* Metres by which a covered mouth is moved out at first. Then it goes to 20 m and to 65 m. */
#define FIRST_EXTENSION 5.0
#define EXTENSION_GROWTH 3.0
#define MOST_EXTENSIONS 3
/* How many crossings of borders are mended one by one. */
#define MOST_LOCAL_REPAIRS 12
/* The share of its width that a verge keeps where it has folded or made a slit, and how often it is narrowed so. */
#define NARROWING 0.75
#define MOST_NARROWINGS 3

/* The inputs of the ground's steps, as far as the fallbacks have left them. */
typedef struct attempt {
    const wbm_node_plan *plan;
    const wbm_junction_outline *sharp; /* As the union gave it. */
    const wbm_boxes *boxes;
    wbm_junction_outline outline;
    wbm_islands islands;
    bool has_verges;
    wbm_slits slits; /* Of all tries so far: verges keep back from them. */
    wbm_patch_notes notes;
} attempt;

static void note(attempt *state, wbm_fallback fallback, wbm_xz place) {
    const wbm_patch_note made = {(int)fallback, wbm_xz_at(place, wbm_plan_height(state->plan, place))};
    WBM_APPEND(state->plan->arena, &state->notes, made);
}

static wbm_xz centre_of(const attempt *state) { return wbm_xz_of(state->plan->node->position); }

/* Twice the area within the loop of kerbs and mouths that starts with one kerb: positive if it runs round ground, and
 * negative round a hole. */
static double trace_loop(const wbm_junction_outline *outline, size_t first, bool *is_traced) {
    const wbm_kerb *kerbs = outline->kerbs.items;
    const wbm_xz origin = kerbs[first].points.items->place;
    wbm_xz last = {0};
    double area = 0;
    /* A loop's kerbs are listed in a row. */
    for (size_t k = first; !is_traced[k]; k = kerbs[k].mouths[1] == kerbs[first].mouths[0] ? first : k + 1) {
        WBM_ASSERT(k == first || kerbs[k].mouths[0] == kerbs[k - 1].mouths[1]);
        is_traced[k] = true;
        for (size_t i = 0; i < kerbs[k].points.count; i++) {
            const wbm_xz next = wbm_xz_sub(kerbs[k].points.items[i].place, origin);
            area -= wbm_xz_cross(last, next);
            last = next;
        }
    }
    return area;
}

/* Roads join by their centrelines and their whole ground, but the outline is that of their lanes. */
static void note_split_ground(attempt *state) {
    const wbm_junction_outline *outline = state->sharp;
    const wbm_road_node *node = state->plan->node;
    bool *is_traced = WBM_ARENA_NEW(state->plan->arena, bool, outline->kerbs.count);
    size_t pieces = 0, smallest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < outline->kerbs.count; i++) {
        const double area = trace_loop(outline, i, is_traced);
        if (area <= 0) continue;
        pieces++;
        if (area < least) smallest = i;
        least = wbm_min(least, area);
    }
    if (pieces > 1 &&
        pieces > wbm_count_tied_groups(state->plan->arena, node->members.count, node->ties.items, node->ties.count))
        note(state, WBM_FALLBACK_SPLIT_GROUND, outline->kerbs.items[smallest].points.items->place);
}

static void fillet_kerbs(attempt *state) {
    wbm_arena *arena = state->plan->arena;
    state->outline = (wbm_junction_outline){state->sharp->mouths, .tapers = state->sharp->tapers};
    for (size_t i = 0; i < state->sharp->kerbs.count; i++) {
        const wbm_kerb *sharp = &state->sharp->kerbs.items[i], filleted = wbm_kerb_fillet(state->plan, sharp);
        const bool has_collapsed = wbm_kerb_has_collapsed(&filleted);
        if (has_collapsed) note(state, WBM_FALLBACK_SHARP_ISLAND, sharp->points.items->place);
        wbm_kerb fine = wbm_kerb_subdivided(arena, has_collapsed ? sharp : &filleted);
        wbm_kerb_cut_at_crossings(arena, &fine);
        WBM_APPEND(arena, &state->outline.kerbs, fine);
    }
}

static bool touches_kerb(const wbm_kerb *kerb, wbm_area area) {
    for (size_t i = 1; i < kerb->points.count; i++) {
        if (wbm_areas_touch(wbm_area_between(kerb->points.items[i - 1].place, kerb->points.items[i].place), area))
            return true;
    }
    return false;
}

static bool touches_island(const wbm_node_plan *plan, const wbm_island *island, wbm_area area) {
    wbm_area before = wbm_area_of(WBM_NO_BOUNDS);
    for (size_t i = 0; i < island->stations.count; i++) {
        wbm_vec3 edges[2];
        wbm_island_edges(plan->arena, island, i, edges);
        const wbm_area own = wbm_area_between(wbm_xz_of(edges[0]), wbm_xz_of(edges[1]));
        if (wbm_areas_touch(wbm_area_union(before, own), area)) return true;
        before = own;
    }
    return false;
}

/* Of the lowest-ranking ribbon that has any in an area. False if none has. */
static bool drop_islands_near(attempt *state, wbm_area area) {
    wbm_islands *islands = &state->islands;
    const wbm_ribbon *culprit = NULL;
    for (size_t i = 0; i < islands->count; i++) {
        const wbm_island *island = &islands->items[i];
        if ((!culprit || island->ribbon->rank > culprit->rank) && touches_island(state->plan, island, area))
            culprit = island->ribbon;
    }
    if (!culprit) return false;
    size_t kept = 0;
    for (size_t i = 0; i < islands->count; i++) {
        if (islands->items[i].ribbon != culprit) islands->items[kept++] = islands->items[i];
    }
    islands->count = kept;
    note(state, WBM_FALLBACK_DROP_ISLANDS, (wbm_xz){area.x0, area.z0});
    return true;
}

/* The union's own outline crosses nothing. False if all kerbs in the area are that already. */
static bool sharpen_kerbs_near(attempt *state, wbm_area area) {
    bool has_changed = false;
    for (size_t i = 0; i < state->outline.kerbs.count; i++) {
        wbm_kerb *kerb = &state->outline.kerbs.items[i];
        const wbm_kerb *sharp = &state->sharp->kerbs.items[i];
        if (kerb->points.items == sharp->points.items || !touches_kerb(kerb, area)) continue;
        if (kerb->has_fillets) note(state, WBM_FALLBACK_SHARP_KERB, (wbm_xz){area.x0, area.z0});
        *kerb = *sharp;
        has_changed = true;
    }
    return has_changed;
}

static bool triangulate(attempt *state, wbm_junction_surface *surface) {
    wbm_area trouble;
    for (int tries = 0; tries < MOST_LOCAL_REPAIRS; tries++) {
        if (wbm_surface_triangulate(state->plan, &state->outline, &state->islands, WBM_SURFACE_CREASED, surface,
                                    &trouble))
            return true;
        if (!drop_islands_near(state, trouble) && !sharpen_kerbs_near(state, trouble)) break;
    }
    note(state, WBM_FALLBACK_BARE_SURFACE, centre_of(state));
    for (size_t i = 0; i < state->outline.kerbs.count; i++)
        state->outline.kerbs.items[i] = state->sharp->kerbs.items[i];
    state->islands.count = 0;
    return wbm_surface_triangulate(state->plan, &state->outline, &state->islands, WBM_SURFACE_BARE, surface, &trouble);
}

static void narrow(const wbm_verge *verge, size_t first, size_t last, double share) {
    for (size_t i = first; i <= last; i++) verge->samples.items[i].share *= share;
}

static void keep_back_from_slits(const wbm_verge *verge, const wbm_slits *slits) {
    for (wbm_verge_sample *sample = verge->samples.items; sample < verge->samples.items + verge->samples.count;
         sample++) {
        for (size_t i = 0; !sample->ring && i < slits->count; i++) {
            const double distance = wbm_xz_distance(wbm_xz_of(sample->position), slits->items[i].place);
            if (distance < sample->width * sample->share + WBM_SLICE_SPACING) sample->share *= NARROWING;
        }
    }
}

/* Its notes go into the builder, and so are forgotten with a try that fails. */
static void sweep_verge(const attempt *state, const wbm_verge *verge, const wbm_outline_index *index,
                        wbm_builder *builder) {
    if (!state->has_verges) narrow(verge, 0, verge->samples.count - 1, 0);
    if (state->slits.count) {
        wbm_verge_fit(verge, index);
        keep_back_from_slits(verge, &state->slits);
    }
    /* Enough to leave out every stretch. What folds even then lies against an arm's own ring, which cannot narrow. */
    const size_t most_tries = MOST_NARROWINGS + 1 + 2 * verge->stretches.count;
    wbm_vec3 place = {0};
    for (size_t tries = 0; tries < most_tries; tries++) {
        wbm_verge_fit(verge, index);
        const wbm_verge_stretch *folded = wbm_verge_sweep(verge, builder, WBM_FOLDS_REFUSED);
        if (!folded) return;
        const bool narrows = tries < MOST_NARROWINGS;
        narrow(verge, folded->first, folded->last, narrows ? NARROWING : 0);
        place = verge->samples.items[(folded->first + folded->last) / 2].position;
        WBM_APPEND(builder->arena, &builder->notes,
                   (wbm_patch_note){narrows ? WBM_FALLBACK_NARROW_FOLD : WBM_FALLBACK_DROP_FOLD, place});
    }
    wbm_verge_fit(verge, index);
    wbm_verge_sweep(verge, builder, WBM_FOLDS_KEPT);
    WBM_APPEND(builder->arena, &builder->notes, (wbm_patch_note){WBM_FALLBACK_KEEP_FOLD, place});
}

static bool try_ground(attempt *state, wbm_junction_surface *surface, wbm_builder *builder) {
    const wbm_node_plan *plan = state->plan;
    const wbm_junction_outline *outline = &state->outline;
    if (!triangulate(state, surface)) return false;
    *builder = wbm_junction_builder_make(plan);
    wbm_surface_complete(plan, outline, &state->islands, surface);
    wbm_surface_emit(plan, surface, builder);
    surface->index_count = builder->indices.count;
    wbm_sweep_islands(plan, &state->islands, builder);
    wbm_furnish_carried_verges(plan, builder);
    const wbm_outline_index index = wbm_outline_index_make(plan, outline);
    for (size_t i = 0; i < outline->kerbs.count; i++) {
        const wbm_verge verge = wbm_verge_lay(plan, state->boxes, &outline->kerbs.items[i],
                                              &surface->vertices.items[surface->kerb_starts[i]]);
        sweep_verge(state, &verge, &index, builder);
    }
    wbm_list_open_ends(plan, builder);
    return true;
}

/* False if nothing is left to give up. */
static bool simplify_leaky_ground(attempt *state) {
    if (!state->islands.count && !state->has_verges) return false;
    note(state, state->islands.count ? WBM_FALLBACK_NO_ISLANDS : WBM_FALLBACK_NO_VERGES, centre_of(state));
    state->has_verges = state->islands.count > 0;
    state->islands.count = 0;
    return true;
}

static bool build_ground(attempt *state, wbm_junction_surface *surface, wbm_builder *builder) {
    const wbm_node_plan *plan = state->plan;
    for (int narrowings = 0; try_ground(state, surface, builder);) {
        if (!wbm_junction_is_watertight(plan, &state->outline, builder)) {
            if (!simplify_leaky_ground(state)) return false;
            continue;
        }
        const wbm_slits slits = wbm_find_slits(plan->arena, builder);
        if (!slits.count) return true;
        if (narrowings++ == MOST_NARROWINGS) {
            note(state, WBM_FALLBACK_STITCH_SLIT, slits.items->place);
            wbm_stitch_slits(plan, &slits, builder);
            return true;
        }
        note(state, WBM_FALLBACK_NARROW_SLIT, slits.items->place);
        for (size_t i = 0; i < slits.count; i++) WBM_APPEND(plan->arena, &state->slits, slits.items[i]);
    }
    return false;
}

static void build_mesh(const wbm_node_plan *plan, const wbm_junction_outline *sharp, wbm_builder *builder) {
    attempt state = {plan, sharp, plan->boxes, .has_verges = true};
    note_split_ground(&state);
    fillet_kerbs(&state);
    state.islands = wbm_lay_islands(plan, sharp, state.boxes);
    wbm_junction_surface surface;
    if (!build_ground(&state, &surface, builder)) {
        *builder = wbm_junction_builder_make(plan);
        WBM_APPEND(builder->arena, &builder->notes, (wbm_patch_note){WBM_FALLBACK_NO_GROUND, plan->node->position});
        return;
    }
    wbm_junction_ground ground = wbm_junction_ground_of(plan, &surface, builder);
    wbm_junction_paint(&ground);
    wbm_junction_furnish(&ground);
    wbm_junction_lay_rails(plan, builder);
    for (size_t i = 0; i < state.notes.count; i++) WBM_APPEND(builder->arena, &builder->notes, state.notes.items[i]);
}

/* NULL for a fallback that loses nothing that was asked for. */
static const char *loss_of(wbm_fallback fallback) {
    switch (fallback) {
    case WBM_FALLBACK_SPLIT_GROUND: return "their lanes do not all touch, so its ground is in separate pieces";
    case WBM_FALLBACK_SHARP_ISLAND: return "an island is too small to round, so it keeps its sharp corners";
    case WBM_FALLBACK_DROP_ISLANDS:
        return "a median would cross a kerb or another median, so that road has none within the junction";
    case WBM_FALLBACK_SHARP_KERB: return "a rounded kerb would cross another edge, so its corners are left sharp";
    case WBM_FALLBACK_BARE_SURFACE: return "its edges cross in too many places, so it has sharp corners and no medians";
    case WBM_FALLBACK_DROP_FOLD: return "a length of verge would fold over, so it is left out";
    case WBM_FALLBACK_KEEP_FOLD: return "a verge folds over where it meets its road, and cannot be left out there";
    case WBM_FALLBACK_NO_ISLANDS: return "its ground would have a crack, so it has no medians";
    case WBM_FALLBACK_NO_VERGES: return "its ground would have a crack, so it has no verges";
    case WBM_FALLBACK_NO_POST: return "there is no room beside the road for a sign or a signal, so it is left out";
    case WBM_FALLBACK_NO_GROUND:
        return "their lanes enclose no sound ground to build a junction on, so they end in caps";
    default: return NULL;
    }
}

static void record(wbm_road_node *node, wbm_fallback fallback) { node->fallbacks |= 1u << fallback; }

void wbm_junction_report_losses(const wbm_road_node *node, const wbm_patch *patch, wbm_problems *problems) {
    uint32_t reported = 0;
    for (size_t i = 0; i < patch->note_count; i++) {
        const wbm_fallback fallback = (wbm_fallback)patch->notes[i].kind;
        if (reported >> fallback & 1 || !loss_of(fallback)) continue;
        reported |= 1u << fallback;
        wbm_problem *problem =
            wbm_problems_add(problems, fallback == WBM_FALLBACK_NO_GROUND ? "no_junction" : "simplified_junction",
                             patch->notes[i].position, "where %s meets another, %s", wbm_member_title(node->major).text,
                             loss_of(fallback));
        if (problem) problem->road = node->major->road->id;
    }
}

static void cap_all_arms(wbm_road_node *node, wbm_fallback fallback, const char *reason) {
    record(node, fallback);
    for (size_t i = 0; i < 2 * node->members.count; i++) {
        wbm_member *member = &node->members.items[i / 2];
        if (member->has_arm[i % 2]) member->ends[i % 2].beyond.is_free = true;
    }
    wbm_problems_add(&node->problems, "no_junction", node->position, "%s, so the %zu roads that meet here end in caps",
                     reason, node->members.count);
}

static bool is_covered(const wbm_mouth *mouth) { return mouth->ribbon->member->has_arm[mouth->end] && !mouth->is_open; }

/* False if no mouth is covered. */
static bool extend_covered_aprons(const wbm_node_plan *plan, const wbm_junction_outline *outline, double *extensions) {
    bool any = false;
    for (size_t i = 0; i < 2 * plan->ribbon_count; i++) {
        if (!is_covered(&outline->mouths[i])) continue;
        extensions[i] = EXTENSION_GROWTH * extensions[i] + FIRST_EXTENSION;
        any = true;
    }
    return any;
}

static void cap_covered_arms(const wbm_node_plan *plan, const wbm_junction_outline *outline) {
    for (const wbm_mouth *mouth = outline->mouths; mouth < outline->mouths + 2 * plan->ribbon_count; mouth++) {
        if (!is_covered(mouth)) continue;
        wbm_member *member = mouth->ribbon->member;
        record(plan->node, WBM_FALLBACK_CAPPED_ARM);
        member->ends[mouth->end].beyond.is_free = true;
        wbm_problems_add(&plan->node->problems, "capped_arm", wbm_mouth_slice(mouth, true)->station.frame.centre,
                         "%s leaves a junction within another road's width, so it ends there in a cap",
                         wbm_member_title(member).text);
    }
}

/* Whether too many roads join one at a single place. The work would grow with the fourth power of their number. */
static bool is_crowded(const wbm_node_plan *plan) {
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        if (ribbon->ties.count < MOST_AT_ONE_PLACE) continue;
        double *places = wbm_arena_alloc(plan->arena, ribbon->ties.count, sizeof *places);
        size_t count = 0;
        /* Its ties with one road come in a row, and count once. */
        for (size_t i = 0, last = SIZE_MAX; i < ribbon->ties.count; i++) {
            const wbm_tie *tie = ribbon->ties.items[i];
            const int own = wbm_tie_side(plan, tie, ribbon);
            if (tie->members[!own] != last) places[count++] = tie->s[own];
            last = tie->members[!own];
        }
        wbm_sort(places, count, sizeof *places, wbm_compare_doubles);
        for (size_t i = MOST_AT_ONE_PLACE - 1; i < count; i++) {
            if (places[i] - places[i - (MOST_AT_ONE_PLACE - 1)] < WBM_SLICE_SPACING) return true;
        }
    }
    return false;
}

static bool is_within_reach(const wbm_node_plan *plan) {
    for (const wbm_ribbon *ribbon = plan->ribbons; ribbon < plan->ribbons + plan->ribbon_count; ribbon++) {
        for (size_t i = 0; i < ribbon->slices.count; i++) {
            if (wbm_distance(ribbon->slices.items[i].station.frame.centre, plan->node->position) > GREATEST_REACH)
                return false;
        }
    }
    return true;
}

/* Works out all that the arms depend on. False if they can only end in caps, which they then do. */
static bool complete_plan(wbm_node_plan *plan) {
    wbm_road_node *node = plan->node;
    const bool is_too_crowded = is_crowded(plan);
    if (!is_too_crowded && !wbm_plan_grade(plan)) {
        record(node, WBM_FALLBACK_GRADE_IN_TURN);
        wbm_plan_grade_in_turn(plan);
    }
    wbm_plan_end_arms(plan);
    if (is_too_crowded) {
        cap_all_arms(node, WBM_FALLBACK_TOO_CROWDED, "too many roads join at one place");
        return false;
    }
    wbm_plan_finish(plan);
    plan->boxes = wbm_find_boxes(plan);
    if (node->style) wbm_plan_add_splitters(plan, node->style->island);
    plan->stop_lines = wbm_junction_stops(plan, plan->boxes);
    node->binding = wbm_junction_binding(plan);
    if (is_within_reach(plan)) return true;
    cap_all_arms(node, WBM_FALLBACK_TOO_LARGE, "junctions overlap one another over several kilometres");
    return false;
}

/* A patch with a capped arm has a key of its own. Else it would be found where a longer apron was still to be tried. */
static uint64_t key_of(const wbm_node_plan *plan, bool has_caps) {
    return wbm_patch_key(wbm_junction_key(plan) + has_caps, plan->node->binding.palette) | 1;
}

/* Gives the node its ground. `outline` is NULL for a declared node, and if `found` is the patch. Takes the count on
 * that. */
static wbm_status finish(const wbm_node_plan *plan, const wbm_junction_outline *outline, uint64_t key,
                         const wbm_patch *found, const wbm_patch **patch, wbm_error *error) {
    plan->node->binding.patch_key = key;
    plan->node->major = plan->ranked[0]->member;
    plan->node->located.area = wbm_junction_area(plan);
    if (!patch) {
        wbm_drop(found);
        return WBM_OK;
    }
    *patch = found;
    if (found) return WBM_OK;
    wbm_builder builder;
    if (outline) {
        build_mesh(plan, outline, &builder);
    } else {
        builder = wbm_junction_builder_make(plan);
        wbm_declared_mesh(plan, &builder);
    }
    atomic_fetch_add_explicit(plan->world->built, 1, memory_order_relaxed);
    return wbm_patch_create(plan->world->context, key, &builder, patch, error);
}

static wbm_status build_declared(wbm_road_node *node, const wbm_node_environment *world, wbm_arena *scratch,
                                 const wbm_patch **patch, wbm_error *error) {
    const wbm_node_plan plan = wbm_declared_plan(scratch, node, world);
    node->binding = wbm_junction_binding(&plan);
    if (!is_within_reach(&plan)) {
        cap_all_arms(node, WBM_FALLBACK_TOO_LARGE, "a junction is several kilometres wide");
        return WBM_OK;
    }
    wbm_rules_report(&plan);
    const uint64_t key = key_of(&plan, false);
    const wbm_patch *found = NULL;
    WBM_TRY(wbm_patch_find(world->context, key, &found, error));
    return finish(&plan, NULL, key, found, patch, error);
}

wbm_status wbm_junction_build(wbm_road_node *node, const wbm_node_environment *world, const wbm_patch **patch,
                              wbm_error *error) {
    wbm_arena *scratch = wbm_arena_scratch(&node->arena);
    if (wbm_node_is_declared(node)) return build_declared(node, world, scratch, patch, error);
    double *extensions = WBM_ARENA_NEW(scratch, double, 2 * node->members.count);
    for (int tries = 0;; tries++) {
        wbm_node_plan plan = wbm_plan_lay(scratch, node, world, extensions);
        if (!complete_plan(&plan)) return WBM_OK;
        if (!tries) {
            wbm_plan_report_hidden_roads(&plan);
            wbm_rules_report(&plan);
        }
        const wbm_patch *found = NULL;
        uint64_t key = key_of(&plan, false);
        WBM_TRY(wbm_patch_find(world->context, key, &found, error));
        if (found) return finish(&plan, NULL, key, found, patch, error);
        wbm_junction_outline outline;
        if (!wbm_outline_trace(&plan, &outline)) {
            cap_all_arms(node, WBM_FALLBACK_NO_GROUND, "their lanes enclose no sound ground to build a junction on");
            return WBM_OK;
        }
        const bool has_covered_mouth = extend_covered_aprons(&plan, &outline, extensions);
        if (has_covered_mouth && tries < MOST_EXTENSIONS) {
            record(node, WBM_FALLBACK_LONGER_APRON);
            continue;
        }
        if (has_covered_mouth) {
            key = key_of(&plan, true);
            cap_covered_arms(&plan, &outline);
            WBM_TRY(wbm_patch_find(world->context, key, &found, error));
        }
        return finish(&plan, &outline, key, found, patch, error);
    }
}
