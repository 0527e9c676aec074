/* Solves the alignments of a world's roads, lazily.
 *
 * A road depends on the one that it continues, by `after`, and a ramp on those that it leaves and joins. That makes a
 * directed acyclic graph, as a description that would close a cycle is refused. An edit invalidates all that depends on
 * the road, and a road is solved after all that it depends on.
 *
 * A road is laid in two steps. Its own alignment is what the others depend on. If ramps leave or join it, it is then
 * laid again with their parallel lanes, which depend on nothing but their descriptions. So it is if painted areas take
 * the place of its lines. */
#include "world/road_solving.h"

#include "base/assert.h"
#include "base/hash.h"
#include "road/alignment/grading/plan.h"
#include "road/ramp/terminal.h"
#include "world/decor/clearings.h"

#include <string.h>

/* The land, as one road has to clear its water. */
typedef struct land_under_road {
    const wbm_world *world;
    double deck_depth;
} land_under_road;

static wbm_status sample_land(void *user, const wbm_xz *places, size_t count, double *heights, double *floors,
                              uint64_t *local_key, wbm_error *error) {
    const land_under_road *land = user;
    return wbm_land_sample(&land->world->land, land->deck_depth, places, count, heights, floors, local_key, error);
}

static void cross_rivers(void *user, const wbm_xz *places, size_t count, double *floors) {
    const land_under_road *land = user;
    wbm_clear_rivers(&land->world->land.waters, WBM_FREEBOARD + land->deck_depth, places, count, floors);
}

/* The roads of one grading plan share one fit, so it takes no notice of a deck of their own. */
static wbm_terrain_sampler sampler_for(const wbm_world *world, const wbm_road_spec *spec, land_under_road *land) {
    const uint64_t key = wbm_land_sampler_key(&world->land);
    *land = (land_under_road){world, wbm_land_deck_depth(&world->land, spec->desc.grade_line ? NULL : spec)};
    return (wbm_terrain_sampler){key || world->land.landforms.by_id.count ? sample_land : NULL,
                                 land,
                                 key,
                                 world->ground_serial,
                                 WBM_FREEBOARD + land->deck_depth,
                                 wbm_channel_count(&world->land.rivers) ? cross_rivers : NULL};
}

void wbm_world_mark_road(wbm_world *world, wbm_road_entry *entry) {
    wbm_drop(entry->alignment);
    entry->alignment = NULL;
    WBM_ASSERT(entry->is_edited || world->edited.count < world->edited.capacity);
    if (!entry->is_edited) world->edited.items[world->edited.count++] = entry;
    entry->is_edited = world->is_edited = true;
}

typedef bool dependent_visitor(wbm_world *world, wbm_road_entry *entry);

/* Visits a road, and the dependents of each for which that gives true, which it may do only once. The roads that wait
 * are linked through their entries, so this cannot fail. */
static void visit_dependents(wbm_world *world, wbm_road_entry *root, dependent_visitor *visit) {
    root->next_waiting = NULL;
    for (wbm_road_entry *waiting = visit(world, root) ? root : NULL; waiting;) {
        wbm_road_entry *child = waiting->first_child;
        const wbm_terminal_link *link = waiting->first_terminal;
        for (waiting = waiting->next_waiting; child || link;) {
            wbm_road_entry *dependent = child ? child : link->ramp;
            if (child) {
                child = child->next_sibling;
            } else {
                link = link->next;
            }
            if (!visit(world, dependent)) continue;
            dependent->next_waiting = waiting;
            waiting = dependent;
        }
    }
}

/* Nothing that depends on an unsolved road is solved. */
static bool unsolve(wbm_world *world, wbm_road_entry *entry) {
    const bool was_solved = entry->own != NULL;
    wbm_drop(entry->own);
    entry->own = NULL;
    wbm_world_mark_road(world, entry);
    return was_solved;
}

void wbm_world_invalidate_road(wbm_world *world, wbm_road_entry *entry) { visit_dependents(world, entry, unsolve); }

static bool stamp(wbm_world *world, wbm_road_entry *entry) {
    const bool is_new = entry->stamp != world->stamp;
    entry->stamp = world->stamp;
    return is_new;
}

bool wbm_road_depends_on(wbm_world *world, const wbm_road_entry *dependent, wbm_road_entry *entry) {
    world->stamp++;
    visit_dependents(world, entry, stamp);
    return dependent->stamp == world->stamp;
}

static void invalidate_if_grounded(wbm_world *world, wbm_road_entry *entry) {
    if (!entry || !entry->own) return;
    if (wbm_spec_follows_terrain(entry->spec) || entry->own->reads & WBM_READS_TERRAIN) {
        wbm_world_invalidate_road(world, entry);
    } else if (entry->alignment && entry->alignment->reads & WBM_READS_TERRAIN) {
        wbm_world_mark_road(world, entry);
    }
}

static bool invalidate_owner(void *user, void *proxy) {
    wbm_world *world = user;
    invalidate_if_grounded(world, wbm_map_get(&world->entries, ((const wbm_proxy *)proxy)->road->id.id));
    return true;
}

void wbm_world_ground_changed(wbm_world *world, wbm_area area) {
    area = wbm_area_grown(area, wbm_max(WBM_CONDITION_REACH, world->longest_shift));
    wbm_grid_visit(&world->snapshot->network.proxies, area, invalidate_owner, world);
    world->has_new_ground = true;
    world->ground_serial = wbm_context_serial(world->context);
}

/* Water or a landform that lifts one road of a grading plan lifts the ramps that lead to it too, which it may not reach
 * itself. */
static void invalidate_regraded(wbm_world *world) {
    for (wbm_road_entry *entry = world->first; entry; entry = entry->next) {
        if (!entry->own || !entry->spec->desc.grade_line) continue;
        land_under_road land;
        const wbm_terrain_sampler sampler = sampler_for(world, entry->spec, &land);
        uint64_t graded = 0;
        if (wbm_grade_line_heights(entry->spec->desc.grade_line, &sampler, NULL, &graded, NULL) != WBM_OK ||
            graded != entry->own->graded)
            wbm_world_invalidate_road(world, entry);
    }
}

static void invalidate_for_land(wbm_world *world) {
    /* A road that is not committed yet is in no grid, so any change may have reached it. */
    for (size_t i = 0; world->has_new_ground && i < world->edited.count; i++)
        invalidate_if_grounded(world, world->edited.items[i]);
    if (world->has_new_ground) invalidate_regraded(world);
    world->has_new_ground = false;
    const uint64_t key = wbm_hash_double(wbm_land_sampler_key(&world->land), wbm_land_deck_depth(&world->land, NULL));
    if (key == world->sampler_key) return;
    world->sampler_key = key;
    for (wbm_road_entry *entry = world->first; entry; entry = entry->next) invalidate_if_grounded(world, entry);
}

void wbm_road_basis_assign(wbm_road_basis *own, const wbm_road_basis *basis) {
    wbm_hold(basis->anchor.profile);
    wbm_drop(own->anchor.profile);
    for (int end = 0; end < 2; end++) {
        wbm_hold(basis->roads[end]);
        wbm_drop(own->roads[end]);
    }
    *own = *basis;
}

static wbm_status lay(const wbm_world *world, const wbm_road_entry *entry, const wbm_road_spec *spec,
                      const wbm_anchor *anchor, wbm_alignment **alignment, wbm_error *error) {
    land_under_road land;
    const wbm_terrain_sampler sampler = sampler_for(world, spec, &land);
    const wbm_surroundings surroundings = {sampler, world->stand_ins, entry->structures.items, entry->structures.count};
    return wbm_alignment_create(spec, anchor, &surroundings, alignment, error);
}

wbm_status wbm_world_lay_road(const wbm_world *world, const wbm_road_entry *entry, const wbm_road_spec *spec,
                              const wbm_road_basis *basis, wbm_alignment **alignment, wbm_error *misfit,
                              wbm_error *error) {
    const wbm_anchor *anchor = &basis->anchor;
    misfit->status = WBM_OK;
    if (!wbm_is_ramp(&spec->desc)) return lay(world, entry, spec, anchor, alignment, error);
    wbm_road_spec *whole = NULL;
    WBM_TRY(wbm_spec_with_gores(spec, basis->roads, world->snapshot->settings.drive_on,
                                anchor->profile ? &anchor->point.position : NULL, &whole, misfit, error));
    const wbm_status status = lay(world, entry, whole, anchor, alignment, error);
    wbm_drop(whole);
    return status;
}

typedef struct misfit_report {
    wbm_alignment *alignment;
    const char *subject;
    const wbm_error *misfit;
} misfit_report;

static wbm_status add_problem(void *user, wbm_error *error) {
    (void)error;
    const misfit_report *report = user;
    const wbm_alignment *alignment = report->alignment;
    const bool is_at_end = strncmp(report->misfit->path, wbm_terminal_key(1), strlen(wbm_terminal_key(1))) == 0;
    wbm_problems_add(&report->alignment->problems, "ramp_misfit", alignment->path.ends[is_at_end].position,
                     "%s: %s: %s", report->subject, report->misfit->path, report->misfit->message);
    return WBM_OK;
}

/* Drops the alignment if it fails. */
static wbm_status report_misfit(wbm_alignment *alignment, const char *subject, const wbm_error *misfit,
                                wbm_error *error) {
    const wbm_status status =
        wbm_arena_run(&alignment->arena, add_problem, &(misfit_report){alignment, subject, misfit}, error);
    if (status != WBM_OK) wbm_drop(alignment);
    return status;
}

static wbm_status lay_on_basis(const wbm_world *world, const wbm_road_entry *entry, wbm_alignment **alignment,
                               wbm_error *error) {
    wbm_error misfit;
    WBM_TRY(wbm_world_lay_road(world, entry, entry->spec, &entry->basis, alignment, &misfit, error));
    return misfit.status ? report_misfit(*alignment, "the ramp no longer fits its road", &misfit, error) : WBM_OK;
}

/* Any thread, while the owner waits. */
static wbm_status lay_own(const wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    wbm_road_basis basis = entry->basis;
    if (entry->parent) basis.anchor = wbm_alignment_end(entry->parent->own);
    for (int end = 0; end < 2; end++) {
        if (entry->terminals[end].road) basis.roads[end] = entry->terminals[end].road->own;
    }
    wbm_road_basis_assign(&entry->basis, &basis);
    wbm_alignment *alignment = NULL;
    WBM_TRY(lay_on_basis(world, entry, &alignment, error));
    wbm_drop(entry->own);
    entry->own = alignment;
    return WBM_OK;
}

static wbm_status lay_with_lanes(const wbm_world *world, const wbm_road_entry *entry, wbm_alignment **alignment,
                                 wbm_error *error) {
    wbm_ramp_end *ends = wbm_alloc(world->context->allocator, entry->terminal_count, sizeof *ends);
    if (!ends) return wbm_fail_memory(error);
    size_t count = 0;
    for (const wbm_terminal_link *link = entry->first_terminal; link; link = link->next)
        ends[count++] = (wbm_ramp_end){link->ramp->spec, (int)(link - link->ramp->terminals)};
    wbm_road_spec *spec = NULL;
    wbm_status status =
        wbm_spec_with_parallel_lanes(entry->own, ends, count, world->snapshot->settings.drive_on, &spec, error);
    wbm_free(world->context->allocator, ends);
    if (status == WBM_OK) status = lay(world, entry, spec, &entry->basis.anchor, alignment, error);
    wbm_drop(spec);
    return status;
}

/* Lanes that would take the road past a limit are left out. */
static wbm_status lay_again(const wbm_world *world, const wbm_road_entry *entry, wbm_alignment **alignment,
                            wbm_error *error) {
    if (!entry->first_terminal) return lay_on_basis(world, entry, alignment, error);
    wbm_error refusal;
    const wbm_status status = lay_with_lanes(world, entry, alignment, &refusal);
    if (status == WBM_OK) return WBM_OK;
    if (status == WBM_ERROR_MEMORY) return wbm_fail_memory(error);
    WBM_TRY(lay(world, entry, entry->own->spec, &entry->basis.anchor, alignment, error));
    return report_misfit(*alignment, "its ramps get no parallel lanes", &refusal, error);
}

/* The second step. Any thread, while the owner waits. */
static wbm_status complete(const wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    WBM_ASSERT(entry->own && !entry->alignment);
    if (!entry->first_terminal && !wbm_road_has_clearings(entry)) {
        entry->alignment = wbm_hold(entry->own);
        return WBM_OK;
    }
    wbm_alignment *alignment = NULL;
    WBM_TRY(lay_again(world, entry, &alignment, error));
    const wbm_status status = wbm_road_clear_lines(entry, alignment, error);
    if (status == WBM_OK) {
        entry->alignment = alignment;
    } else {
        wbm_drop(alignment);
    }
    return status;
}

/* One of those that a road depends on, or NULL. */
static wbm_road_entry *unsolved_dependency(const wbm_road_entry *entry) {
    wbm_road_entry *const all[] = {entry->parent, entry->terminals[0].road, entry->terminals[1].road};
    for (size_t i = 0; i < WBM_COUNT_OF(all); i++) {
        if (all[i] && !all[i]->own) return all[i];
    }
    return NULL;
}

wbm_status wbm_world_solve_road(wbm_world *world, wbm_road_entry *entry, wbm_error *error) {
    WBM_TRY(wbm_world_lay_rivers(world, error));
    invalidate_for_land(world);
    entry->next_waiting = NULL;
    while (entry && !entry->own) {
        wbm_road_entry *first = unsolved_dependency(entry);
        if (first) {
            first->next_waiting = entry;
            entry = first;
        } else {
            WBM_TRY(lay_own(world, entry, error));
            entry = entry->next_waiting;
        }
    }
    return WBM_OK;
}

static wbm_status solve_independent(void *user, size_t index, wbm_error *error) {
    const wbm_world *world = user;
    wbm_road_entry *entry = world->edited.items[index];
    const bool is_independent = !entry->parent && !entry->terminals[0].road && !entry->terminals[1].road;
    return entry->spec && !entry->own && is_independent ? lay_own(world, entry, error) : WBM_OK;
}

static wbm_status complete_edited(void *user, size_t index, wbm_error *error) {
    const wbm_world *world = user;
    wbm_road_entry *entry = world->edited.items[index];
    return entry->spec && !entry->alignment ? complete(world, entry, error) : WBM_OK;
}

wbm_status wbm_world_solve_alignments(wbm_world *world, wbm_error *error) {
    WBM_TRY(wbm_world_lay_rivers(world, error));
    invalidate_for_land(world);
    WBM_TRY(wbm_pool_for(world->context->pool, world->edited.count, solve_independent, world, error));
    for (size_t i = 0; i < world->edited.count; i++) {
        wbm_road_entry *entry = world->edited.items[i];
        if (entry->spec && !entry->alignment) WBM_TRY(wbm_world_solve_road(world, entry, error));
    }
    return wbm_pool_for(world->context->pool, world->edited.count, complete_edited, world, error);
}

typedef struct structure_notes {
    const wbm_allocator *allocator;
    wbm_road_entry *entry;
    bool is_whole;
} structure_notes;

static void note_structure(void *user, const wbm_structure *structure) {
    structure_notes *notes = user;
    if (structure->kind != WBM_STRUCTURE_BRIDGE && structure->kind != WBM_STRUCTURE_TUNNEL) return;
    notes->is_whole &= WBM_PUSH(notes->allocator, &notes->entry->structures, *structure);
}

typedef struct road_search {
    wbm_world *world;
    const wbm_snapshot *draft;
} road_search;

static bool stamp_owner(void *user, void *proxy) {
    wbm_world *world = user;
    stamp(world, wbm_map_get(&world->entries, ((const wbm_proxy *)proxy)->road->id.id));
    return true;
}

/* A junction that has its home in a chunk may carry roads that pass some way off. */
static void stamp_roads_in(void *user, const wbm_table_entry *entry) {
    const road_search *search = user;
    const wbm_network *network = &search->draft->network;
    const wbm_area area = wbm_chunk_area(((const wbm_chunk_slot *)entry->object)->place);
    wbm_grid_visit(&network->proxies, wbm_area_grown(area, network->widest_node), stamp_owner, search->world);
}

wbm_status wbm_world_note_structures(wbm_world *world, const wbm_snapshot *draft, bool *has_changed, wbm_error *error) {
    if (!world->reads_structures) return WBM_OK;
    const uint64_t near_an_edit = ++world->stamp;
    wbm_table_visit_extra(&draft->chunks[WBM_ROAD_LAYER], &world->snapshot->chunks[WBM_ROAD_LAYER], stamp_roads_in,
                          &(road_search){world, draft});
    for (wbm_road_entry *entry = world->first; entry; entry = entry->next) {
        if (entry->stamp != near_an_edit || !entry->alignment || !(entry->alignment->reads & WBM_READS_STRUCTURES))
            continue;
        structure_notes notes = {world->context->allocator, entry, true};
        entry->structures.count = 0;
        WBM_TRY(wbm_snapshot_visit_structures(draft, entry->id, note_structure, &notes, error));
        if (!notes.is_whole) return wbm_fail_memory(error);
        if (wbm_structures_hash(entry->structures.items, entry->structures.count) == entry->alignment->structures)
            continue;
        /* They move no end, so the roads that continue this one stay as they are. */
        WBM_TRY(lay_own(world, entry, error));
        wbm_world_mark_road(world, entry);
        WBM_TRY(complete(world, entry, error));
        *has_changed = true;
    }
    return WBM_OK;
}
