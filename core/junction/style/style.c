/* Checks a junction style's description, and copies it. One walk over the copy checks each part, fills in its defaults,
 * lists its materials, models and stencils, and hashes it. */
#include "junction/style/style.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "registry/registry.h"
#include "road/stencil.h"

/* Metres: a gutter, and the usual half metre between the face of a kerb and a post. */
#define DEFAULT_SETBACK 0.75
#define LEAST_SETBACK 0.1
#define LEAST_GORE_SPACING 0.5

enum {
    APPROACHES = 5,
    MOST_LINES = APPROACHES * WBM_MAX_STYLE_ITEMS + 5,
    MOST_MATERIALS = MOST_LINES + 2,
    MOST_MODELS = 2 * (APPROACHES + 3) + 3 + 4 * 4,
};

static const char *const approach_keys[APPROACHES] = {"give_way", "stop", "all_stop", "signals", "roundabout"};

static wbm_style_approach *approach_of(wbm_junction_style_desc *desc, size_t index) {
    wbm_style_approach *const all[APPROACHES] = {&desc->give_way, &desc->stop, &desc->all_stop, &desc->signals,
                                                 &desc->roundabout};
    return all[index];
}

static void visit_stencils(wbm_junction_style_desc *desc, void (*visit)(const void *stencil)) {
    for (size_t i = 0; i < APPROACHES; i++) {
        const wbm_style_approach *approach = approach_of(desc, i);
        for (size_t k = 0; k < approach->line_count; k++) visit(approach->lines[k].line.shape);
        for (size_t k = 0; k < approach->symbol_count; k++) visit(approach->symbols[k].stencil);
    }
    const wbm_style_line *const lines[] = {&desc->crossing.bars, &desc->crossing.border, &desc->signal_crossing.bars,
                                           &desc->signal_crossing.border, &desc->cycle_crossing};
    for (size_t i = 0; i < WBM_COUNT_OF(lines); i++) visit(lines[i]->shape);
    for (int i = 0; i < 2 * WBM_TURN_SETS; i++) visit(desc->arrows.shapes[i % 2][i / 2]);
}

static void hold_stencil(const void *stencil) { wbm_hold(stencil); }

static void destroy_style(void *object) {
    wbm_junction_style *style = object;
    wbm_registry *registry = style->registry;
    visit_stencils(&style->desc, wbm_drop);
    wbm_drop(style->profile);
    wbm_drop(style->island);
    wbm_free(wbm_registry_allocator(registry), style);
    wbm_registry_release(registry);
}

wbm_junction_style *wbm_junction_style_retain(wbm_junction_style *style) { return wbm_hold(style); }
void wbm_junction_style_release(wbm_junction_style *style) { wbm_drop(style); }

typedef struct style_walk {
    wbm_junction_style *style;
    wbm_surface_desc surfaces[MOST_MATERIALS];
    wbm_uh points[MOST_MATERIALS + 1];
    wbm_repeat_desc repeats[MOST_MODELS];
    size_t material_count, model_count;
} style_walk;

static void hash_number(const style_walk *walk, double number) {
    walk->style->key = wbm_hash_double(walk->style->key, number);
}

static wbm_status take_number(const style_walk *walk, double number, double low, double high, const char *path,
                              wbm_error *error) {
    hash_number(walk, number);
    return wbm_check_range(number, low, high, path, error);
}

static wbm_status take_size(const style_walk *walk, double size, const char *path, wbm_error *error) {
    return take_number(walk, size, size == 0 ? 0 : WBM_MIN_STYLE_SIZE, WBM_MAX_STYLE_SIZE, path, error);
}

static wbm_status take_material(style_walk *walk, wbm_material *material, wbm_error *error) {
    WBM_TRY(wbm_registry_check(walk->style->registry, material->id, WBM_RESOURCE_MATERIAL, "material", error));
    if (!material->id) *material = walk->style->desc.material;
    size_t i = 0;
    while (i < walk->material_count && walk->surfaces[i].material.id != material->id) i++;
    WBM_ASSERT(i < MOST_MATERIALS);
    walk->points[i + 1] = (wbm_uh){(double)i + 1, 0};
    walk->surfaces[i] = (wbm_surface_desc){*material, &walk->points[i], 2};
    walk->material_count += i == walk->material_count;
    hash_number(walk, (double)i);
    return WBM_OK;
}

static wbm_status take_model(style_walk *walk, const wbm_model *model, const char *path, wbm_error *error) {
    WBM_TRY(wbm_registry_check(walk->style->registry, model->id, WBM_RESOURCE_MODEL, path, error));
    size_t i = 0;
    while (i < walk->model_count && walk->repeats[i].models->id != model->id) i++;
    hash_number(walk, model->id ? (double)i : -1);
    if (!model->id || i < walk->model_count) return WBM_OK;
    WBM_ASSERT(i < MOST_MODELS);
    walk->repeats[walk->model_count++] = (wbm_repeat_desc){model, 1, .every = WBM_MAX_STYLE_DISTANCE};
    return WBM_OK;
}

static wbm_status take_sign(style_walk *walk, const wbm_style_sign *sign, wbm_error *error) {
    WBM_TRY(take_model(walk, &sign->right, "sign", error));
    return take_model(walk, &sign->left, "sign.left", error);
}

static wbm_status take_line(style_walk *walk, wbm_style_line *line, wbm_error *error) {
    WBM_TRY(take_material(walk, &line->material, error));
    WBM_TRY(take_size(walk, line->width, "width", error));
    WBM_TRY(take_size(walk, line->paint, "dash[1]", error));
    WBM_TRY(take_size(walk, line->gap, "dash[2]", error));
    if (line->paint == 0 && (line->gap > 0 || line->shape))
        return wbm_fail(error, WBM_ERROR_INVALID, "dash", "needs a length of paint, as the line has a %s",
                        line->shape ? "shape" : "gap");
    const wbm_stencil *shape = line->shape;
    hash_number(walk, shape ? (double)shape->part_count : 0);
    if (!shape) return WBM_OK;
    const uint64_t key = wbm_hash_bytes(walk->style->key, shape->corners, shape->corner_count * sizeof(wbm_xz));
    walk->style->key = wbm_hash_bytes(key, shape->ends, shape->part_count * sizeof *shape->ends);
    return WBM_OK;
}

static wbm_status take_stop_line(style_walk *walk, wbm_style_stop_line *line, wbm_error *error) {
    hash_number(walk, line->both_ways);
    WBM_TRY(take_number(walk, line->at, -WBM_MAX_STYLE_SIZE, WBM_MAX_STYLE_SIZE, "at", error));
    return take_line(walk, &line->line, error);
}

static wbm_status check_symbol(const wbm_style_symbol *symbol, wbm_error *error) {
    if (!symbol->stencil) return wbm_fail(error, WBM_ERROR_INVALID, "", "needs a symbol or a text");
    return wbm_check_range(symbol->distance, 0, WBM_MAX_STYLE_DISTANCE, "distance", error);
}

static wbm_status take_approach(style_walk *walk, const wbm_style_approach *approach, wbm_error *error) {
    hash_number(walk, (double)approach->line_count);
    for (size_t i = 0; i < approach->line_count; i++)
        WBM_TRY(wbm_within(take_stop_line(walk, (wbm_style_stop_line *)&approach->lines[i], error), error, "lines", i));
    for (size_t i = 0; i < approach->symbol_count; i++)
        WBM_TRY(wbm_within(check_symbol(&approach->symbols[i], error), error, "symbols", i));
    return take_sign(walk, &approach->sign, error);
}

#define WITHIN(key, call) WBM_TRY(wbm_within(call, error, key, WBM_NO_INDEX))

static wbm_status take_crossing(style_walk *walk, wbm_style_crossing *crossing, wbm_error *error) {
    WITHIN("bars", take_line(walk, &crossing->bars, error));
    WITHIN("border", take_line(walk, &crossing->border, error));
    return take_sign(walk, &crossing->sign, error);
}

/* Arrows are no part of a patch, and so none of the key. */
static wbm_status check_arrows(const wbm_style_arrows *arrows, wbm_error *error) {
    WBM_TRY(wbm_check_range(arrows->count, 0, WBM_MAX_STYLE_ITEMS, "count", error));
    WBM_TRY(wbm_check_range(arrows->distance, 0, WBM_MAX_STYLE_DISTANCE, "distance", error));
    return wbm_check_range(arrows->every, arrows->count > 1, WBM_MAX_STYLE_DISTANCE, "every", error);
}

static wbm_status take_gore(style_walk *walk, wbm_style_gore *gore, wbm_error *error) {
    hash_number(walk, gore->chevrons);
    WBM_TRY(take_material(walk, &gore->material, error));
    WBM_TRY(take_size(walk, gore->width, "width", error));
    const double least = gore->width > 0 ? wbm_max(gore->width, LEAST_GORE_SPACING) : 0;
    return take_number(walk, gore->every, least, WBM_MAX_STYLE_SIZE, "every", error);
}

static wbm_status take_head(style_walk *walk, const wbm_style_head *head, wbm_error *error) {
    WBM_TRY(take_model(walk, &head->model, "model", error));
    WBM_TRY(take_model(walk, &head->red, "red", error));
    WBM_TRY(take_model(walk, &head->amber, "amber", error));
    return take_model(walk, &head->green, "green", error);
}

static wbm_status take_mast(style_walk *walk, const wbm_style_mast *mast, wbm_error *error) {
    hash_number(walk, mast->far_side);
    WBM_TRY(take_model(walk, &mast->pole, "pole", error));
    WBM_TRY(take_model(walk, &mast->arm, "arm", error));
    WBM_TRY(take_size(walk, mast->height, "height", error));
    return take_number(walk, mast->lanes, 0, WBM_MAX_SIDE_SECTIONS, "lanes", error);
}

static wbm_status take_heads(style_walk *walk, const wbm_style_heads *heads, wbm_error *error) {
    hash_number(walk, heads->far_side);
    WBM_TRY(take_model(walk, &heads->pole, "pole", error));
    WBM_TRY(take_size(walk, heads->height, "height", error));
    WBM_TRY(take_size(walk, heads->spacing, "spacing", error));
    WITHIN("mast", take_mast(walk, &heads->mast, error));
    WITHIN("cars", take_head(walk, &heads->cars, error));
    WITHIN("left", take_head(walk, &heads->left, error));
    WITHIN("right", take_head(walk, &heads->right, error));
    WITHIN("walkers", take_head(walk, &heads->walkers, error));
    return WBM_OK;
}

static wbm_status take_parts(style_walk *walk, wbm_error *error) {
    wbm_junction_style_desc *desc = &walk->style->desc;
    desc->setback = wbm_nonzero_or(desc->setback, DEFAULT_SETBACK);
    WBM_TRY(take_number(walk, desc->setback, LEAST_SETBACK, WBM_MAX_STYLE_SIZE, "setback", error));
    WBM_TRY(take_material(walk, &desc->material, error));
    for (size_t i = 0; i < APPROACHES; i++) WITHIN(approach_keys[i], take_approach(walk, approach_of(desc, i), error));
    WITHIN("crossing", take_crossing(walk, &desc->crossing, error));
    WITHIN("signal_crossing", take_crossing(walk, &desc->signal_crossing, error));
    WITHIN("cycle_crossing", take_line(walk, &desc->cycle_crossing, error));
    WITHIN("arrows", check_arrows(&desc->arrows, error));
    WITHIN("gore", take_gore(walk, &desc->gore, error));
    WITHIN("heads", take_heads(walk, &desc->heads, error));
    WITHIN("island", take_sign(walk, &desc->island.sign, error));
    return WBM_OK;
}

static wbm_status create_profile(wbm_registry *registry, const wbm_section_desc *desc, wbm_profile **profile,
                                 wbm_error *error) {
    wbm_section *section = NULL;
    WBM_TRY(wbm_section_create(registry, desc, &section, error));
    const wbm_status status = wbm_profile_create(registry, &(wbm_profile_desc){.center = section}, profile, error);
    wbm_section_release(section);
    return status;
}

static wbm_status create_island(wbm_junction_style *style, wbm_error *error) {
    static const wbm_uh points[] = {{0, 0}, {0.02, 0.12}, {1.78, 0.12}, {1.8, 0}};
    const wbm_section_desc plain = {
        .role = "median", .surfaces = &(wbm_surface_desc){.points = points, .point_count = 4}, .surface_count = 1};
    wbm_section *given = style->desc.island.section;
    return given ? wbm_profile_create(style->registry, &(wbm_profile_desc){.center = given}, &style->island, error)
                 : create_profile(style->registry, &plain, &style->island, error);
}

static wbm_status complete(wbm_junction_style *style, wbm_error *error) {
    style_walk walk = {style};
    WBM_TRY(take_parts(&walk, error));
    const wbm_section_desc desc = {.surfaces = walk.surfaces,
                                   .surface_count = walk.material_count,
                                   .repeats = walk.repeats,
                                   .repeat_count = walk.model_count};
    WBM_TRY(create_profile(style->registry, &desc, &style->profile, error));
    return wbm_within(create_island(style, error), error, "island", WBM_NO_INDEX);
}

static wbm_junction_style *pack(wbm_packer *packer, wbm_junction_style_desc desc) {
    wbm_junction_style *style = wbm_pack(packer, NULL, 1, sizeof *style);
    for (size_t i = 0; i < APPROACHES; i++) {
        wbm_style_approach *approach = approach_of(&desc, i);
        approach->lines = wbm_pack(packer, approach->lines, approach->line_count, sizeof *approach->lines);
        approach->symbols = wbm_pack(packer, approach->symbols, approach->symbol_count, sizeof *approach->symbols);
    }
    desc.name = wbm_pack_text(packer, desc.name);
    if (style) *style = (wbm_junction_style){.desc = desc};
    return style;
}

static wbm_status check_lists(const wbm_style_approach *approach, wbm_error *error) {
    WBM_TRY(wbm_check_list(approach->lines, approach->line_count, WBM_MAX_STYLE_ITEMS, "lines", error));
    return wbm_check_list(approach->symbols, approach->symbol_count, WBM_MAX_STYLE_ITEMS, "symbols", error);
}

/* `desc` names a material. */
static wbm_status copy_style(wbm_registry *registry, wbm_junction_style_desc *desc, wbm_junction_style **style,
                             wbm_error *error) {
    for (size_t i = 0; i < APPROACHES; i++) WITHIN(approach_keys[i], check_lists(approach_of(desc, i), error));
    wbm_packer packer = {0};
    pack(&packer, *desc);
    if (!wbm_packer_allocate(&packer, wbm_registry_allocator(registry))) return wbm_fail_memory(error);
    wbm_junction_style *made = pack(&packer, *desc);
    wbm_counted_init(&made->counted, destroy_style);
    made->registry = wbm_registry_retain(registry);
    visit_stencils(&made->desc, hold_stencil);
    const wbm_status status = complete(made, error);
    if (status == WBM_OK)
        *style = made;
    else
        wbm_drop(made);
    return status;
}

wbm_status wbm_junction_style_create(wbm_registry *registry, const wbm_junction_style_desc *desc,
                                     wbm_junction_style **style, wbm_error *error) {
    wbm_junction_style_desc own = *desc;
    if (desc->material.id) return copy_style(registry, &own, style, error);
    const wbm_material_desc white = {
        .name = "junction paint", .color = {true, {0.9F, 0.9F, 0.87F}}, .roughness = WBM_SOME(0.7)};
    WBM_TRY(wbm_material_create(registry, &white, &own.material, error));
    const wbm_status status = copy_style(registry, &own, style, error);
    wbm_resource_release(registry, own.material.id);
    return status;
}

wbm_status wbm_plain_style_create(wbm_registry *registry, wbm_junction_style **style, wbm_error *error) {
    const wbm_style_approach line = {&(wbm_style_stop_line){.line.width = 0.4}, 1};
    const wbm_style_crossing zebra = {.bars = {.width = 3, .paint = 0.5, .gap = 0.5}};
    const wbm_junction_style_desc desc = {.give_way = line,
                                          .stop = line,
                                          .all_stop = line,
                                          .signals = line,
                                          .roundabout = line,
                                          .crossing = zebra,
                                          .signal_crossing = zebra,
                                          .gore = {.width = 0.6, .every = 4}};
    return wbm_junction_style_create(registry, &desc, style, error);
}

const wbm_slot *wbm_style_slot(const wbm_junction_style *style, wbm_material material) {
    const wbm_slot *slot = style->profile->slots;
    while (slot->material.id != material.id) slot++;
    WBM_ASSERT(slot < style->profile->slots + style->profile->slot_count);
    return slot;
}

uint16_t wbm_style_repeat(const wbm_junction_style *style, wbm_model model) {
    const wbm_section_data *data = style->profile->slots->section->data;
    uint16_t repeat = 0;
    while (data->repeats[repeat].models->id != model.id) repeat++;
    WBM_ASSERT(repeat < data->repeat_count);
    return repeat;
}

const wbm_style_approach *wbm_approach_style(const wbm_road_node *node, wbm_control control) {
    const wbm_junction_style_desc *style = &node->style->desc;
    if (control == WBM_CONTROL_SIGNALS) return &style->signals;
    if (control == WBM_CONTROL_STOP) return node->control == WBM_JUNCTION_ALL_STOP ? &style->all_stop : &style->stop;
    WBM_ASSERT(control == WBM_CONTROL_GIVE_WAY);
    for (const wbm_member *member = node->members.items; member < node->members.items + node->members.count; member++) {
        if (member->is_roundabout && member->rules->control == WBM_CONTROL_PRIORITY) return &style->roundabout;
    }
    return &style->give_way;
}

const wbm_style_crossing *wbm_crossing_style(const wbm_road_node *node) {
    const wbm_junction_style_desc *style = &node->style->desc;
    return node->control == WBM_JUNCTION_SIGNALS ? &style->signal_crossing : &style->crossing;
}

bool wbm_is_paved_at(const wbm_zone *zone, double s, double offset) {
    const wbm_line *start = &zone->morph->ends[0].ground, *end = &zone->morph->ends[1].ground;
    const double weight = wbm_zone_blend(zone, s).weight;
    size_t i = 0;
    while (i + 2 < start->count && wbm_lerp(start->points[i + 1].u, end->points[i + 1].u, weight) <= offset) i++;
    return !wbm_edge_look(&(weight < 0.5 ? start : end)->edges[i]).slot->is_loose;
}
