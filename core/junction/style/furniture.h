/* A junction's signs, signal poles and signal heads. They are placements of its patch. */
#pragma once

#include "junction/paint/ground.h"
#include "junction/style/style.h"

void wbm_junction_furnish(wbm_junction_ground *ground);

typedef enum wbm_head_kind {
    WBM_NO_HEAD,
    WBM_HEAD_CARS,
    WBM_HEAD_LEFT,
    WBM_HEAD_RIGHT,
    WBM_HEAD_WALKERS
} wbm_head_kind;

/* What a placement's `tag` says. */
typedef struct wbm_furniture_tag {
    wbm_head_kind kind;
    wbm_turns turns; /* A head for cars shows the signal of one of these, */
    size_t arm;      /* of this arm: twice its member's index, plus its end. */
} wbm_furniture_tag;

static inline uint32_t wbm_tag_pack(wbm_furniture_tag tag) {
    return 1u | (uint32_t)tag.kind << 1 | tag.turns << 4 | (uint32_t)tag.arm << 9;
}

static inline wbm_furniture_tag wbm_tag_unpack(uint32_t tag) {
    return (wbm_furniture_tag){(wbm_head_kind)(tag >> 1 & 7), tag >> 4 & (WBM_TURN_SETS - 1), tag >> 9};
}

static inline const wbm_style_head *wbm_head_style(const wbm_junction_style *style, wbm_head_kind kind) {
    const wbm_style_heads *heads = &style->desc.heads;
    const wbm_style_head *const all[] = {NULL, &heads->cars, &heads->left, &heads->right, &heads->walkers};
    return all[kind];
}
