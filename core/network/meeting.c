/* Makes a meeting of the claims that share contacts, and decides what kind it is. */
#include "base/error.h"
#include "base/hash.h"
#include "network/gathering.h"

/* Metres: a road that goes on for less than this past where another joins it only overshoots. */
#define OVERSHOOT 12.0

static void destroy_meeting(void *object) {
    wbm_meeting *meeting = object;
    wbm_drop(atomic_load(&meeting->lanes));
    wbm_drop(meeting->paving.patch);
    wbm_drop(meeting->settlement);
    for (size_t i = 0; i < meeting->members.count; i++) wbm_drop(meeting->members.items[i].road);
    wbm_arena_free(&meeting->arena);
    wbm_free(meeting->arena.allocator, meeting);
}

static int compare_claims(const void *a, const void *b) {
    const wbm_claim *first = *(wbm_claim *const *)a, *second = *(wbm_claim *const *)b;
    return first->road != second->road ? wbm_compare_roads(first->road->laid, second->road->laid)
                                       : WBM_COMPARE(first->range.from, second->range.from);
}

static int compare_ties(const void *first, const void *second) {
    const wbm_tie *a = first, *b = second;
    for (int i = 0; i < 2; i++) {
        if (a->members[i] != b->members[i]) return WBM_COMPARE(a->members[i], b->members[i]);
    }
    return a->s[0] != b->s[0] ? WBM_COMPARE(a->s[0], b->s[0]) : WBM_COMPARE(a->s[1], b->s[1]);
}

static void add_ties(wbm_update *update, wbm_meeting *meeting, const wbm_claim *own, const wbm_contact *contact) {
    const wbm_claim *claims[2] = {own, wbm_claim_holding(update, (wbm_contact_side){contact, 1})};
    for (size_t k = 0; k < contact->tie_count; k++) {
        wbm_tie tie = contact->ties[k];
        for (int i = 0; i < 2; i++) {
            tie.members[i] = claims[i]->member;
            tie.s[i] = wbm_on_lap_of(contact->roads[i]->course, claims[i]->range, tie.s[i]);
        }
        WBM_APPEND(&meeting->arena, &meeting->ties, tie);
    }
}

/* The tie nearest to the middle of them all, if it has any. */
static wbm_vec3 middle_of(const wbm_meeting *meeting) {
    const wbm_tie *ties = meeting->ties.items;
    if (!meeting->ties.count) {
        const wbm_member *member = meeting->members.items;
        return wbm_course_station(member->road->course, (member->claim.from + member->claim.to) / 2).frame.centre;
    }
    wbm_vec3 middle = ties->position, best = middle;
    for (size_t i = 1; i < meeting->ties.count; i++)
        middle = wbm_between(middle, ties[i].position, 1 / ((double)i + 1));
    for (size_t i = 1; i < meeting->ties.count; i++) {
        if (wbm_distance(ties[i].position, middle) < wbm_distance(best, middle)) best = ties[i].position;
    }
    return best;
}

wbm_meeting *wbm_meeting_gather(wbm_update *update, wbm_claim **claims, size_t count) {
    const void **held = wbm_update_holding(update, 1);
    wbm_meeting *meeting = WBM_NEW(update->allocator, wbm_meeting);
    wbm_arena_require(&update->arena, meeting != NULL);
    wbm_counted_init(&meeting->located.counted, destroy_meeting);
    *held = meeting;
    meeting->arena = (wbm_arena){.allocator = update->allocator, .escape = update->arena.escape};
    meeting->problems.arena = &meeting->arena;
    wbm_sort((void *)claims, count, sizeof *claims, compare_claims);
    meeting->members.items = WBM_ARENA_NEW(&meeting->arena, wbm_member, count);
    for (size_t i = 0; i < count; i++) {
        wbm_claim *claim = claims[i];
        claim->member = i;
        meeting->members.items[meeting->members.count++] =
            (wbm_member){wbm_hold(claim->road->laid), claim->range, .room = {claim->room[0], claim->room[1]}};
        meeting->id =
            wbm_hash_bytes(wbm_hash_u64(meeting->id, claim->road->laid->serial), &claim->range, sizeof claim->range);
    }
    meeting->id += !meeting->id;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < claims[i]->contacts.count; k++) {
            const wbm_contact_side own = claims[i]->contacts.items[k];
            if (own.side == 0) add_ties(update, meeting, claims[i], own.contact);
        }
    }
    wbm_sort(meeting->ties.items, meeting->ties.count, sizeof(wbm_tie), compare_ties);
    meeting->position = middle_of(meeting);
    meeting->located.area = wbm_area_around(wbm_xz_of(meeting->position), 0);
    return meeting;
}

typedef struct heading_arm {
    double heading;
    size_t order;
    wbm_junction_arm arm;
} heading_arm;

static int compare_arms(const void *a, const void *b) {
    const heading_arm *first = a, *second = b;
    return first->heading != second->heading ? WBM_COMPARE(first->heading, second->heading)
                                             : WBM_COMPARE(first->order, second->order);
}

bool wbm_member_leads_away(const wbm_meeting *meeting, size_t index, int end) {
    const wbm_member *member = &meeting->members.items[index];
    if (member->has_arm[end]) return true;
    if (meeting->kind == WBM_MEETING_JOINT || wbm_laid_desc(member->road)->closed) return false;
    for (size_t i = 0; i < 2 * meeting->ties.count; i++) {
        const wbm_tie *tie = &meeting->ties.items[i / 2];
        if (tie->members[i % 2] == index && tie->is_end[i % 2] && (tie->s[i % 2] > 0) == end) return false;
    }
    return true;
}

static void list_arms(wbm_meeting *meeting) {
    heading_arm *arms = wbm_arena_alloc(&meeting->arena, 2 * meeting->members.count, sizeof *arms);
    size_t count = 0;
    for (size_t i = 0; i < 2 * meeting->members.count; i++) {
        const wbm_member *member = &meeting->members.items[i / 2];
        const int end = (int)(i % 2);
        if (!wbm_member_leads_away(meeting, i / 2, end)) continue;
        const double s = member->has_arm[end] ? member->ends[end].s : wbm_range_end(member->range, end);
        const wbm_vec3 mouth = wbm_path_at(&member->road->course->path, s).position;
        const double heading = wbm_heading_of(wbm_xz_of(wbm_sub(mouth, meeting->position)));
        arms[count++] = (heading_arm){heading < WBM_PI ? heading : -WBM_PI, i, {member->road->id, s, end == 1}};
    }
    wbm_sort(arms, count, sizeof *arms, compare_arms);
    for (size_t i = 0; i < count; i++) WBM_APPEND(&meeting->arena, &meeting->arms, arms[i].arm);
}

static size_t root_of(size_t *parents, size_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

/* Into how many groups its ties divide its members. */
static size_t count_groups(wbm_meeting *meeting) {
    size_t groups = meeting->members.count, *parents = wbm_arena_alloc(&meeting->arena, groups, sizeof *parents);
    for (size_t i = 0; i < groups; i++) parents[i] = i;
    for (size_t i = 0; i < meeting->ties.count; i++) {
        const size_t *members = meeting->ties.items[i].members;
        const size_t a = root_of(parents, members[0]), b = root_of(parents, members[1]);
        groups -= a != b;
        parents[a] = b;
    }
    return groups;
}

bool wbm_meeting_branches(wbm_meeting *meeting) {
    size_t arms = 0, end_ties = 0;
    for (size_t i = 0; i < 2 * meeting->members.count; i++) arms += wbm_member_leads_away(meeting, i / 2, (int)(i % 2));
    if (arms > 2 * count_groups(meeting)) return true;
    for (size_t k = 0; k < meeting->ties.count; k++) {
        const wbm_tie *tie = &meeting->ties.items[k];
        end_ties += tie->is_end[0] && tie->is_end[1];
        for (int i = 0; i < 2; i++) {
            const wbm_laid_road *road = meeting->members.items[tie->members[i]].road;
            if (wbm_laid_desc(road)->closed || wbm_min(tie->s[i], wbm_laid_length(road) - tie->s[i]) > OVERSHOOT)
                return true;
        }
    }
    return end_ties >= meeting->members.count && arms > 0;
}

static uint64_t key_of(const wbm_meeting *meeting) {
    uint64_t key = wbm_hash_u64(wbm_hash_double(meeting->id, meeting->style.radius), meeting->style.crossings);
    key = wbm_hash_u64(key, meeting->paving.id);
    for (size_t i = 0; i < meeting->members.count; i++) {
        const wbm_member *member = &meeting->members.items[i];
        const wbm_span_desc ends = {member->road->course, {member->ends[0], member->ends[1]}};
        key = wbm_hash_u64(key, wbm_span_key(&ends));
    }
    return key;
}

static wbm_status finish(void *user, wbm_error *error) {
    (void)error;
    wbm_meeting *meeting = user;
    list_arms(meeting);
    wbm_paving *paving = &meeting->paving;
    paving->name = meeting->kind == WBM_MEETING_JUNCTION ? "junction" : "bend";
    if (meeting->kind == WBM_MEETING_JUNCTION) paving->junction.id = meeting->id;
    if (paving->patch) paving->id = wbm_paving_id(paving);
    meeting->key = key_of(meeting);
    return WBM_OK;
}

wbm_status wbm_meeting_build(wbm_meeting *meeting, const wbm_surroundings *world, bool *was_built, wbm_error *error) {
    meeting->kind = wbm_joint_lay(meeting) ? WBM_MEETING_JOINT : WBM_MEETING_BEND;
    if (meeting->kind == WBM_MEETING_BEND) WBM_TRY(wbm_junction_build(meeting, world, was_built, error));
    return wbm_arena_run(&meeting->arena, finish, meeting, error);
}

wbm_title wbm_member_title(const wbm_member *member) {
    const char *name = wbm_laid_desc(member->road)->name;
    wbm_title title = {"a road"};
    if (*name) wbm_format(title.text, sizeof title.text, "road \"%.100s\"", name);
    return title;
}
