#include "support/built.h"

#include "support/roads.h"

enum { MOST_GROUNDS = 1 << 16 };

static bool list_ground(void *user, const wbm_piece *piece) {
    ground_list *list = user;
    assert_true(list->count < MOST_GROUNDS);
    if (wbm_bound_piece_of(piece)->patch) list->items[list->count++] = wbm_bound_piece_of(piece);
    return true;
}

ground_list grounds_of(const wbm_snapshot *snapshot) {
    static const wbm_bound_piece *room[MOST_GROUNDS];
    ground_list list = {room};
    wbm_snapshot_visit_pieces(snapshot, list_ground, &list);
    return list;
}

const wbm_road_node *built_node(const wbm_snapshot *snapshot, const void *planned) {
    const wbm_road_node *node = wbm_network_node(&snapshot->network, planned);
    assert_non_null(node);
    return node;
}

const wbm_bound_piece *piece_of_node(const wbm_snapshot *snapshot, const wbm_road_node *node) {
    const ground_list all = grounds_of(snapshot);
    for (size_t i = 0; node->binding.patch_key && i < all.count; i++) {
        if (all.items[i]->binding.id == node->binding.id) return all.items[i];
    }
    assert_int_equal(node->binding.patch_key, 0);
    return NULL;
}

uint32_t fallbacks_of(const wbm_snapshot *snapshot, const wbm_road_node *node) {
    const wbm_bound_piece *piece = piece_of_node(snapshot, node);
    uint32_t fallbacks = node->fallbacks;
    for (size_t i = 0; piece && i < piece->patch->note_count; i++) fallbacks |= 1u << piece->patch->notes[i].kind;
    return fallbacks;
}
