/* A group: nodes that short links tie together, whose heights are solved as one. It is described by content alone, so
 * equal groups have one key and one solution. */
#pragma once

#include "network/contacts/claims.h"
#include "network/heights/couplings.h"

/* Metres: a longer link leaves each of its nodes enough road of its own. */
#define WBM_LONGEST_TYING_LINK 120.0

/* A claim in a group. */
typedef struct wbm_group_member {
    wbm_claim *claim;
    bool is_linked; /* A short link leads to its road's next claim, which is in the group too. */
} wbm_group_member;

typedef struct wbm_group_contact {
    const wbm_contact *contact;
    size_t members[2];
} wbm_group_contact;

/* Where a member's road passes over or under one that it does not join. */
typedef struct wbm_overpass {
    size_t member;
    double s;
    double rise; /* Above the other road. */
} wbm_overpass;

/* Counted, and never changes. */
typedef struct wbm_group_solution {
    wbm_counted counted;
    wbm_arena arena;
    struct wbm_weak_map *cache;
    uint64_t key;
    /* One for each member, by its claim's count of `s`. It reaches over the member's room, or to where it is 0. */
    wbm_regrade *regrades;
} wbm_group_solution;

typedef struct wbm_height_group {
    WBM_ARRAY(wbm_group_member) members; /* By road, and along each. */
    WBM_ARRAY(wbm_group_contact) contacts;
    WBM_ARRAY(wbm_overpass) overpasses;
    uint64_t key;
    const void **solution; /* Where the update holds it. NULL until a node asks. */
} wbm_height_group;

/* Whether a claim's road carries on at both ends of it, itself or as another road. */
bool wbm_claim_goes_through(const wbm_claim *claim);

/* Whether a claim's road may be too steep or bend too sharply, if it alone gives way to those that it meets. `list` is
 * only room in `scratch`, which the next call may use again. */
bool wbm_claim_is_strained(wbm_arena *scratch, wbm_couplings *list, const wbm_claim *claim);

/* Gives a count on the solution, which is that of a living node if one has an equal group. Any thread. */
wbm_status wbm_group_solve(wbm_context *context, const wbm_height_group *group, const wbm_group_solution **solution,
                           wbm_error *error);
