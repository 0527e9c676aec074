/* A junction style from the inside. A patch names materials and models only by the slots of profiles, so a style keeps
 * its own in a profile that no road has: one section, with a surface for each material and a repeat for each model. */
#pragma once

#include "network/node.h"
#include "wayberm/junction_style.h"

struct wbm_junction_style {
    wbm_counted counted;
    wbm_registry *registry;
    wbm_junction_style_desc desc; /* With its defaults filled in. It holds its stencils. */
    wbm_profile *profile;
    wbm_profile *island; /* Has just the section of a splitter island, as its centre. */
    uint64_t key;        /* A hash of all that a patch is built from, but for the profile's own. */
};

/* What a world with no style gets: white stop lines, zebras and hatching. */
wbm_status wbm_plain_style_create(wbm_registry *registry, wbm_junction_style **style, wbm_error *error);

/* These take a material and a model of the style. */
const wbm_slot *wbm_style_slot(const wbm_junction_style *style, wbm_material material);
uint16_t wbm_style_repeat(const wbm_junction_style *style, wbm_model model);

/* What traffic meets under a control that is no priority, and what walkers do. The node has a style. */
const wbm_style_approach *wbm_approach_style(const wbm_road_node *node, wbm_control control);
const wbm_style_crossing *wbm_crossing_style(const wbm_road_node *node);

static inline wbm_model wbm_style_sign_for(wbm_style_sign sign, wbm_side drive_on) {
    return drive_on == WBM_SIDE_LEFT && sign.left.id ? sign.left : sign.right;
}

/* Whether a zone has ground at a place that takes paint. */
bool wbm_is_paved_at(const wbm_zone *zone, double s, double offset);
