/* A road's claims: the lengths of it that its contacts take, merged where too little road would be left between them.
 * Claims that share contacts make one node. */
#pragma once

#include "network/contacts/contact.h"
#include "network/update.h"

/* One of a contact's two lengths. */
typedef struct wbm_contact_side {
    const wbm_contact *contact;
    int side;
} wbm_contact_side;

typedef struct wbm_claim {
    wbm_range range;  /* On a closed road it starts on the first lap, and is a lap long if it takes the whole ring. */
    wbm_range padded; /* With the least aprons that its contacts need. */
    double room[2];
    wbm_road_work *road;
    WBM_ARRAY(wbm_contact_side) contacts;
    /* Those within its range or its room. A miss that lies in two claims of one node is a tie after all, as the node is
     * one sheet of ground. */
    WBM_ARRAY(wbm_contact_side) misses;
    int round;                         /* The last round of the nodes' stage in which it became part of a node, */
    size_t member;                     /* and as which member. */
    struct wbm_graph_node *graph_node; /* NULL until the groups of heights ask. */
    size_t group_member;
} wbm_claim;

/* By rising `s`. */
typedef struct wbm_claims {
    WBM_ARRAY(wbm_claim) list;
    wbm_range *ranges; /* Theirs again, packed so that a search reads few lines of the cache. */
} wbm_claims;

wbm_claims *wbm_claims_of(wbm_update *update, wbm_road_work *road);

/* The index of the last claim that starts at or before `s`, else 0. */
static inline size_t wbm_claim_before(const wbm_claims *claims, double s) {
    return wbm_last_at_or_below(claims->ranges, claims->list.count, sizeof *claims->ranges, s);
}

/* An order that depends on content. */
static inline int wbm_compare_claims(const wbm_claim *a, const wbm_claim *b) {
    return a->road != b->road ? wbm_compare_roads(a->road->aligned, b->road->aligned)
                              : WBM_COMPARE(a->range.from, b->range.from);
}

/* Whether its road goes on before (0) or after (1) it. */
bool wbm_claim_has_arm(const wbm_claim *claim, int end);

/* The claim that holds a contact's length, which must be part of one. */
wbm_claim *wbm_claim_holding(wbm_update *update, wbm_contact_side length);

/* The claim whose range holds one road's place in a miss, or NULL. */
wbm_claim *wbm_claim_at_miss(wbm_update *update, wbm_contact_side place);

/* Whether a contact with no tie is short enough to be taken into the junctions that it lies between. */
bool wbm_contact_may_be_taken(const wbm_contact *contact);
