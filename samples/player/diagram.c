#include "diagram.h"

#include "space.h"

#include <string.h>

#define CARD_COLOR RGB(0xf6f3ec)
#define EARTH_COLOR RGB(0xe2dacb)
#define DISTANT_COLOR RGB(0xc4c2bd)
#define INK RGB(0x23272e)
#define FAINT_INK RGB(0x8a8f98)
#define FORWARD_COLOR RGB(0x1d7fc4)
#define BACKWARD_COLOR RGB(0xd9632b)

/* In the canvas's units. */
#define SIDE_MARGIN 58.0
#define LABELS_HEIGHT 82.0
#define HEAD_ROOM 14.0
#define LANE_ROOM 44.0
#define GROUND_THICKNESS 9.0
#define LABEL_SIZE 13.0
#define LABEL_GAP 10.0
#define MIN_ROOMY_SCALE 40.0
#define MAX_SCALE 150.0
/* Shares of the picture's height. */
#define MIN_CARD_SHARE 0.33
#define MAX_CARD_SHARE 0.5
enum { MAX_NAME_COLUMNS = 18, MIN_NAME_COLUMNS = 8 };

typedef struct drawing {
    canvas *paper;
    diagram_place place;
    double base; /* Where the earth under the road ends. */
    double zero; /* Where `h` is 0. */
} drawing;

static double x_of(const drawing *pen, double u) {
    return pen->paper->width / 2 + (u - pen->place.middle_u) * pen->place.scale;
}

static wbm_pixel pixel_of(const drawing *pen, wbm_uh point) {
    return (wbm_pixel){x_of(pen, point.u), pen->zero - point.h * pen->place.scale};
}

static wbm_pixel lowered(wbm_pixel pixel, double by) { return (wbm_pixel){pixel.x, pixel.y + by}; }

static wbm_color mixed(wbm_color a, wbm_color b, float share) {
    return (wbm_color){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share, a.b + (b.b - a.b) * share};
}

static drawing lay_out(canvas *paper, const cross_section *cut) {
    const double fixed = LABELS_HEIGHT + 2 * GROUND_THICKNESS + HEAD_ROOM, tall = cut->high.h - cut->low.h;
    const double across = (paper->width - 2 * SIDE_MARGIN) / fmax(cut->high.u - cut->low.u, 1);
    const double upright = (MAX_CARD_SHARE * paper->height - fixed) / fmax(tall, 0.1);
    /* The road above has the same scale, and should show its lamps and trees nearly whole. */
    const double roomy = within(0.8 * paper->height / fmax(cut->top, 0.1), MIN_ROOMY_SCALE, MAX_SCALE);
    const double scale = fmax(fmin(fmin(across, upright), roomy), 0.01);
    const double height = fmax(fixed + fmax(tall * scale, LANE_ROOM), MIN_CARD_SHARE * paper->height);
    const double base = paper->height - LABELS_HEIGHT;
    return (drawing){paper,
                     {round(paper->height - height), (cut->low.u + cut->high.u) / 2, scale},
                     base,
                     base - 2 * GROUND_THICKNESS + cut->low.h * scale};
}

/* What reaches above the card is cut off there. */
static void draw_patch(const drawing *pen, const cut_patch *patch, wbm_color color) {
    const double top = pen->place.top;
    wbm_pixel kept[4];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const wbm_pixel a = pixel_of(pen, patch->corners[i]), b = pixel_of(pen, patch->corners[(i + 1) % 3]);
        if (a.y >= top) kept[count++] = (wbm_pixel){a.x, fmin(a.y, pen->base)};
        if ((a.y >= top) != (b.y >= top))
            kept[count++] = (wbm_pixel){a.x + (b.x - a.x) * (top - a.y) / (b.y - a.y), top};
    }
    for (int i = 2; i < count; i++) canvas_triangle(pen->paper, kept[0], kept[i - 1], kept[i], color);
}

static void draw_band(const drawing *pen, wbm_pixel a, wbm_pixel b, wbm_pixel under_a, wbm_pixel under_b,
                      wbm_color color) {
    canvas_triangle(pen->paper, a, b, under_a, color);
    canvas_triangle(pen->paper, under_a, b, under_b, color);
}

static void draw_edges(const drawing *pen, const cross_section *cut, wbm_mesh_kind kind) {
    for (size_t i = 0; i < cut->edges.count; i++) {
        const cut_edge *edge = &cut->edges.items[i];
        if (edge->kind != kind) continue;
        const wbm_pixel a = pixel_of(pen, edge->a), b = pixel_of(pen, edge->b);
        if (kind == WBM_MESH_MARKING) {
            const wbm_pixel low = {fmin(a.x, (a.x + b.x) / 2 - 1), a.y - 2}, high = {fmax(b.x, low.x + 2), a.y + 3};
            canvas_rect(pen->paper, (wbm_pixel){low.x, low.y - 1}, high, INK, 1);
            canvas_rect(pen->paper, low, high, edge->color, 1);
        } else {
            const bool open = kind == WBM_MESH_SHEET;
            canvas_line(pen->paper, a, b, mixed(edge->color, INK, open ? 0.3f : 0.7f), open ? 2.5 : 1.2);
        }
    }
}

static void draw_road(const drawing *pen, const cross_section *cut) {
    for (size_t i = 0; i < cut->models.count; i++) {
        draw_patch(pen, &cut->models.items[i], mixed(cut->models.items[i].color, DISTANT_COLOR, 0.6f));
    }
    for (size_t i = 0; i < cut->edges.count; i++) {
        const cut_edge *edge = &cut->edges.items[i];
        if (edge->kind != WBM_MESH_SURFACE) continue;
        const wbm_pixel a = pixel_of(pen, edge->a), b = pixel_of(pen, edge->b);
        draw_band(pen, a, b, (wbm_pixel){a.x, pen->base}, (wbm_pixel){b.x, pen->base}, EARTH_COLOR);
        draw_band(pen, a, b, lowered(a, GROUND_THICKNESS), lowered(b, GROUND_THICKNESS), edge->color);
    }
    draw_edges(pen, cut, WBM_MESH_SURFACE);
    for (size_t i = 0; i < cut->solids.count; i++) draw_patch(pen, &cut->solids.items[i], cut->solids.items[i].color);
    draw_edges(pen, cut, WBM_MESH_SOLID);
    draw_edges(pen, cut, WBM_MESH_SHEET);
    draw_edges(pen, cut, WBM_MESH_MARKING);
}

/* `way` is -1 for an arrow that points up the picture, and so along the road. */
static void draw_arrow(canvas *paper, wbm_pixel middle, double way, wbm_color color) {
    const wbm_pixel neck = lowered(middle, way);
    canvas_line(paper, lowered(middle, -9 * way), neck, color, 3);
    canvas_triangle(paper, lowered(middle, 10 * way), (wbm_pixel){neck.x - 6, neck.y}, (wbm_pixel){neck.x + 6, neck.y},
                    color);
}

static void draw_lane(const drawing *pen, const cut_lane *lane) {
    canvas *paper = pen->paper;
    const wbm_pixel middle = lowered(pixel_of(pen, (wbm_uh){(lane->from + lane->to) / 2, lane->h}), -20);
    const double apart = lane->direction == WBM_DIRECTION_BOTH ? 6 : 0;
    if (lane->direction != WBM_DIRECTION_BACKWARD) {
        draw_arrow(paper, (wbm_pixel){middle.x + apart, middle.y}, -1, FORWARD_COLOR);
    }
    if (lane->direction != WBM_DIRECTION_FORWARD) {
        draw_arrow(paper, (wbm_pixel){middle.x - apart, middle.y}, 1, BACKWARD_COLOR);
    }
    if (!lane->kind || strcmp(lane->kind, "car") == 0) return;
    const double room = fmax((lane->to - lane->from) * pen->place.scale, 7 * LABEL_SIZE * WBM_TEXT_PITCH);
    canvas_text(paper, lowered(middle, -28), 0.5, LABEL_SIZE - 2, FAINT_INK,
                canvas_fit(paper, lane->kind, LABEL_SIZE - 2, room, 0));
}

static void draw_centreline(const drawing *pen) {
    const double x = round(x_of(pen, 0)) + 0.5;
    for (int dash = 0; pen->place.top + 12 * (dash + 1) < pen->base; dash++) {
        const double y = pen->place.top + 12 * dash + 4;
        canvas_line(pen->paper, (wbm_pixel){x, y}, (wbm_pixel){x, y + 7}, FAINT_INK, 1);
    }
}

typedef struct label {
    double from, to; /* The section's edges. */
    const char *name, *width;
    double x, size; /* Its middle, and the room that it takes. */
} label;

/* On two lines if it is longer than `columns`, broken between its words nearest to the middle. */
static const char *fold_name(canvas *paper, const char *name, int columns) {
    const int length = (int)strlen(name);
    int fold = 0;
    for (int i = 1; length > columns && i < length; i++) {
        if (strchr(" _-:", name[i - 1]) && abs(2 * i - length) < abs(2 * fold - length)) fold = i;
    }
    const double room = columns * LABEL_SIZE * WBM_TEXT_PITCH;
    if (!fold) return canvas_fit(paper, name, LABEL_SIZE, room, 2.5 * LABEL_SIZE * WBM_TEXT_LEADING);
    const char *first = canvas_keep(paper, text_of("%.*s", fold - (name[fold - 1] == ' '), name));
    first = canvas_fit(paper, first, LABEL_SIZE, room, 0);
    return canvas_keep(paper, text_of("%s\n%s", first, canvas_fit(paper, name + fold, LABEL_SIZE, room, 0)));
}

/* Gives the room that they take together. */
static double word_labels(const drawing *pen, const wbm_profile *profile, label *labels, int columns) {
    double total = 0;
    for (size_t i = 0; i < wbm_profile_section_count(profile); i++) {
        const wbm_section_place place = wbm_profile_section(profile, i);
        const double width = wbm_section_width(place.section);
        const double inner = x_of(pen, place.inner.u), outer = x_of(pen, place.inner.u + place.scale * width);
        const char *name = fold_name(pen->paper, wbm_section_name(place.section), columns);
        const char *figure = canvas_keep(pen->paper, text_of("%.2f", width));
        const double size =
            LABEL_GAP + fmax(wbm_text_extent(name, LABEL_SIZE).x, wbm_text_extent(figure, LABEL_SIZE).x);
        labels[i] = (label){fmin(inner, outer), fmax(inner, outer), name, figure, (inner + outer) / 2, size};
        total += size;
    }
    return total;
}

/* Pushes them apart once from the left and once from the right. Each way leaves no overlap, so neither does the mean.
 */
static void spread_labels(label *labels, size_t count, double width) {
    double *pushed = needed(calloc(count + 1, sizeof *pushed)), edge = 0, before = 0, total = 0;
    for (size_t i = 0; i < count; i++) total += labels[i].size;
    for (size_t i = 0; i < count; before += labels[i++].size) {
        edge = within(labels[i].x - labels[i].size / 2, edge, width - (total - before)) + labels[i].size;
        pushed[i] = edge - labels[i].size / 2;
    }
    edge = width;
    for (size_t i = count; i-- > 0; before -= labels[i].size) {
        edge = within(labels[i].x + labels[i].size / 2, before, edge) - labels[i].size;
        labels[i].x = (pushed[i] + edge + labels[i].size / 2) / 2;
    }
    free(pushed);
}

static void draw_labels(const drawing *pen, const wbm_profile *profile) {
    canvas *paper = pen->paper;
    const size_t count = wbm_profile_section_count(profile);
    label *labels = needed(calloc(count + 1, sizeof *labels));
    double total = INFINITY;
    for (int columns = MAX_NAME_COLUMNS; total > paper->width * 0.9 && columns >= MIN_NAME_COLUMNS; columns--) {
        total = word_labels(pen, profile, labels, columns);
    }
    const double shrink = fmin(1, paper->width / total), size = LABEL_SIZE * shrink;
    for (size_t i = 0; i < count; i++) labels[i].size *= shrink;
    spread_labels(labels, count, paper->width);

    const double rule = round(pen->base + 11) + 0.5, text = rule + 17;
    for (const label *each = labels; each < labels + count; each++) {
        canvas_line(paper, (wbm_pixel){each->from, rule}, (wbm_pixel){each->to, rule}, INK, 1);
        for (int end = 0; end < 2; end++) {
            const double x = floor(end ? each->to : each->from) + 0.5;
            canvas_line(paper, (wbm_pixel){x, pen->base - GROUND_THICKNESS / 2}, (wbm_pixel){x, rule + 4}, INK, 1);
        }
        canvas_line(paper, (wbm_pixel){(each->from + each->to) / 2, rule + 2}, (wbm_pixel){each->x, text - 2},
                    FAINT_INK, 1);
        canvas_text(paper, (wbm_pixel){each->x, text}, 0.5, size, INK, each->width);
        canvas_text(paper, (wbm_pixel){each->x, text + size * WBM_TEXT_LEADING}, 0.5, size, mixed(INK, FAINT_INK, 0.5f),
                    each->name);
    }
    free(labels);
}

/* How far each edge of the ground lies above the centreline. */
static void draw_edge_heights(const drawing *pen, const cross_section *cut) {
    wbm_uh ends[] = {{INFINITY}, {-INFINITY}};
    for (size_t i = 0; i < cut->edges.count; i++) {
        const cut_edge *edge = &cut->edges.items[i];
        if (edge->kind != WBM_MESH_SURFACE) continue;
        if (edge->a.u < ends[0].u) ends[0] = edge->a;
        if (edge->b.u > ends[1].u) ends[1] = edge->b;
    }
    for (int side = 0; side < 2 && isfinite(ends[side].u); side++) {
        const wbm_pixel at = {x_of(pen, side ? cut->high.u : cut->low.u) + (side ? 8 : -8),
                              pixel_of(pen, ends[side]).y - LABEL_SIZE / 2};
        const double height = round(ends[side].h * 100) / 100 + 0.0;
        canvas_text(pen->paper, at, !side, LABEL_SIZE - 1, FAINT_INK,
                    canvas_keep(pen->paper, text_of("%+.2f", height)));
    }
}

diagram_place diagram_draw(canvas *paper, const wbm_profile *profile, const cross_section *cut) {
    const drawing pen = lay_out(paper, cut);
    canvas_rect(paper, (wbm_pixel){0, pen.place.top}, (wbm_pixel){paper->width, paper->height}, CARD_COLOR, 1);
    draw_centreline(&pen);
    draw_road(&pen, cut);
    for (size_t i = 0; i < cut->lanes.count; i++) draw_lane(&pen, &cut->lanes.items[i]);
    draw_edge_heights(&pen, cut);
    draw_labels(&pen, profile);
    return pen.place;
}
