/* A road's claims: the lengths of it that its contacts take, merged where too little road would be left between them.
 * Claims that share contacts make one node. */
#pragma once

#include "network/contact.h"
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
    int round;     /* The last round of the nodes' stage in which it became part of a node, */
    size_t member; /* and as which member. */
} wbm_claim;

/* By rising `s`. */
typedef struct wbm_claims {
    WBM_ARRAY(wbm_claim) list;
} wbm_claims;

wbm_claims *wbm_claims_of(wbm_update *update, wbm_road_work *road);

/* The claim that holds a contact's length, which must be part of one. */
wbm_claim *wbm_claim_holding(wbm_update *update, wbm_contact_side length);

/* Whether a contact with no tie is short enough to be taken into the junctions that it lies between. */
bool wbm_contact_may_be_taken(const wbm_contact *contact);
