#include "preview/diagram.h"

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
    canvas *overlay;
    diagram_place place;
    double base; /* Where the earth under the road ends. */
    double zero; /* Where `h` is 0. */
} drawing;

static double x_of(const drawing *pen, double u) {
    return pen->overlay->width / 2 + (u - pen->place.middle_u) * pen->place.scale;
}

static wbm_pixel pixel_of(const drawing *pen, wbm_uh point) {
    return (wbm_pixel){x_of(pen, point.u), pen->zero - point.h * pen->place.scale};
}

static wbm_pixel lowered(wbm_pixel pixel, double by) { return (wbm_pixel){pixel.x, pixel.y + by}; }

static wbm_color mixed(wbm_color a, wbm_color b, float share) {
    return (wbm_color){a.r + (b.r - a.r) * share, a.g + (b.g - a.g) * share, a.b + (b.b - a.b) * share};
}

static drawing lay_out(canvas *overlay, const cross_section *slice) {
    const double fixed = LABELS_HEIGHT + 2 * GROUND_THICKNESS + HEAD_ROOM, tall = slice->high.h - slice->low.h;
    const double across = (overlay->width - 2 * SIDE_MARGIN) / fmax(slice->high.u - slice->low.u, 1);
    const double upright = (MAX_CARD_SHARE * overlay->height - fixed) / fmax(tall, 0.1);
    /* The road above has the same scale, and should show its lamps and trees nearly whole. */
    const double roomy = within(0.8 * overlay->height / fmax(slice->top, 0.1), MIN_ROOMY_SCALE, MAX_SCALE);
    const double scale = fmax(fmin(fmin(across, upright), roomy), 0.01);
    const double height = fmax(fixed + fmax(tall * scale, LANE_ROOM), MIN_CARD_SHARE * overlay->height);
    const double base = overlay->height - LABELS_HEIGHT;
    return (drawing){overlay,
                     {round(overlay->height - height), (slice->low.u + slice->high.u) / 2, scale},
                     base,
                     base - 2 * GROUND_THICKNESS + slice->low.h * scale};
}

/* What reaches above the card is cut off there. */
static void draw_patch(const drawing *pen, const section_triangle *triangle, wbm_color color) {
    const double top = pen->place.top;
    wbm_pixel kept[4];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const wbm_pixel a = pixel_of(pen, triangle->corners[i]), b = pixel_of(pen, triangle->corners[(i + 1) % 3]);
        if (a.y >= top) kept[count++] = (wbm_pixel){a.x, fmin(a.y, pen->base)};
        if ((a.y >= top) != (b.y >= top))
            kept[count++] = (wbm_pixel){a.x + (b.x - a.x) * (top - a.y) / (b.y - a.y), top};
    }
    for (int i = 2; i < count; i++) canvas_triangle(pen->overlay, kept[0], kept[i - 1], kept[i], color);
}

static void draw_band(const drawing *pen, wbm_pixel a, wbm_pixel b, wbm_pixel under_a, wbm_pixel under_b,
                      wbm_color color) {
    canvas_triangle(pen->overlay, a, b, under_a, color);
    canvas_triangle(pen->overlay, under_a, b, under_b, color);
}

static void draw_edges(const drawing *pen, const cross_section *slice, wbm_mesh_kind kind) {
    for (size_t i = 0; i < slice->edges.count; i++) {
        const section_edge *edge = &slice->edges.items[i];
        if (edge->kind != kind) continue;
        const wbm_pixel a = pixel_of(pen, edge->a), b = pixel_of(pen, edge->b);
        if (kind == WBM_MESH_MARKING) {
            const wbm_pixel low = {fmin(a.x, (a.x + b.x) / 2 - 1), a.y - 2}, high = {fmax(b.x, low.x + 2), a.y + 3};
            canvas_rect(pen->overlay, (wbm_pixel){low.x, low.y - 1}, high, INK, 1);
            canvas_rect(pen->overlay, low, high, edge->color, 1);
        } else {
            const bool open = kind == WBM_MESH_SHEET;
            canvas_line(pen->overlay, a, b, mixed(edge->color, INK, open ? 0.3f : 0.7f), open ? 2.5 : 1.2);
        }
    }
}

static void draw_road(const drawing *pen, const cross_section *slice) {
    for (size_t i = 0; i < slice->models.count; i++) {
        draw_patch(pen, &slice->models.items[i], mixed(slice->models.items[i].color, DISTANT_COLOR, 0.6f));
    }
    for (size_t i = 0; i < slice->edges.count; i++) {
        const section_edge *edge = &slice->edges.items[i];
        if (edge->kind != WBM_MESH_SURFACE) continue;
        const wbm_pixel a = pixel_of(pen, edge->a), b = pixel_of(pen, edge->b);
        draw_band(pen, a, b, (wbm_pixel){a.x, pen->base}, (wbm_pixel){b.x, pen->base}, EARTH_COLOR);
        draw_band(pen, a, b, lowered(a, GROUND_THICKNESS), lowered(b, GROUND_THICKNESS), edge->color);
    }
    draw_edges(pen, slice, WBM_MESH_SURFACE);
    for (size_t i = 0; i < slice->solids.count; i++)
        draw_patch(pen, &slice->solids.items[i], slice->solids.items[i].color);
    draw_edges(pen, slice, WBM_MESH_SOLID);
    draw_edges(pen, slice, WBM_MESH_SHEET);
    draw_edges(pen, slice, WBM_MESH_MARKING);
}

/* `way` is -1 for an arrow that points up the picture, and so along the road. */
static void draw_arrow(canvas *overlay, wbm_pixel middle, double way, wbm_color color) {
    const wbm_pixel neck = lowered(middle, way);
    canvas_line(overlay, lowered(middle, -9 * way), neck, color, 3);
    canvas_triangle(overlay, lowered(middle, 10 * way), (wbm_pixel){neck.x - 6, neck.y},
                    (wbm_pixel){neck.x + 6, neck.y}, color);
}

static void draw_lane(const drawing *pen, const section_lane *lane) {
    canvas *overlay = pen->overlay;
    const wbm_pixel middle = lowered(pixel_of(pen, (wbm_uh){(lane->from + lane->to) / 2, lane->h}), -20);
    const double apart = lane->direction == WBM_DIRECTION_BOTH ? 6 : 0;
    if (lane->direction != WBM_DIRECTION_BACKWARD) {
        draw_arrow(overlay, (wbm_pixel){middle.x + apart, middle.y}, -1, FORWARD_COLOR);
    }
    if (lane->direction != WBM_DIRECTION_FORWARD) {
        draw_arrow(overlay, (wbm_pixel){middle.x - apart, middle.y}, 1, BACKWARD_COLOR);
    }
    if (!lane->kind || strcmp(lane->kind, "car") == 0) return;
    const double room = fmax((lane->to - lane->from) * pen->place.scale, 7 * LABEL_SIZE * WBM_TEXT_PITCH);
    canvas_text(overlay, lowered(middle, -28), 0.5, LABEL_SIZE - 2, FAINT_INK,
                canvas_fit(overlay, lane->kind, LABEL_SIZE - 2, room, 0));
}

static void draw_centreline(const drawing *pen) {
    const double x = round(x_of(pen, 0)) + 0.5;
    for (int dash = 0; pen->place.top + 12 * (dash + 1) < pen->base; dash++) {
        const double y = pen->place.top + 12 * dash + 4;
        canvas_line(pen->overlay, (wbm_pixel){x, y}, (wbm_pixel){x, y + 7}, FAINT_INK, 1);
    }
}

typedef struct label {
    double from, to; /* The section's edges. */
    const char *name, *width;
    double x, size; /* Its middle, and the room that it takes. */
} label;

/* On two lines if it is longer than `columns`, broken between its words nearest to the middle. */
static const char *fold_name(canvas *overlay, const char *name, int columns) {
    const int length = (int)strlen(name);
    int fold = 0;
    for (int i = 1; length > columns && i < length; i++) {
        if (strchr(" _-:", name[i - 1]) && abs(2 * i - length) < abs(2 * fold - length)) fold = i;
    }
    const double room = columns * LABEL_SIZE * WBM_TEXT_PITCH;
    if (!fold) return canvas_fit(overlay, name, LABEL_SIZE, room, 2.5 * LABEL_SIZE * WBM_TEXT_LEADING);
    const char *first = canvas_keep(overlay, text_of("%.*s", fold - (name[fold - 1] == ' '), name));
    first = canvas_fit(overlay, first, LABEL_SIZE, room, 0);
    return canvas_keep(overlay, text_of("%s\n%s", first, canvas_fit(overlay, name + fold, LABEL_SIZE, room, 0)));
}

/* Gives the room that they take together. */
static double word_labels(const drawing *pen, const wbm_profile *profile, label *labels, int columns) {
    double total = 0;
    for (size_t i = 0; i < wbm_profile_section_count(profile); i++) {
        const wbm_section_place place = wbm_profile_section(profile, i);
        const double width = wbm_section_width(place.section);
        const double inner = x_of(pen, place.inner.u), outer = x_of(pen, place.inner.u + place.scale * width);
        const char *name = fold_name(pen->overlay, wbm_section_name(place.section), columns);
        const char *figure = canvas_keep(pen->overlay, text_of("%.2f", width));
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
    double *pushed = or_exit(calloc(count + 1, sizeof *pushed)), edge = 0, before = 0, total = 0;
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
    canvas *overlay = pen->overlay;
    const size_t count = wbm_profile_section_count(profile);
    label *labels = or_exit(calloc(count + 1, sizeof *labels));
    double total = INFINITY;
    for (int columns = MAX_NAME_COLUMNS; total > overlay->width * 0.9 && columns >= MIN_NAME_COLUMNS; columns--) {
        total = word_labels(pen, profile, labels, columns);
    }
    const double shrink = fmin(1, overlay->width / total), size = LABEL_SIZE * shrink;
    for (size_t i = 0; i < count; i++) labels[i].size *= shrink;
    spread_labels(labels, count, overlay->width);

    const double rule = round(pen->base + 11) + 0.5, text = rule + 17;
    for (const label *each = labels; each < labels + count; each++) {
        canvas_line(overlay, (wbm_pixel){each->from, rule}, (wbm_pixel){each->to, rule}, INK, 1);
        for (int end = 0; end < 2; end++) {
            const double x = floor(end ? each->to : each->from) + 0.5;
            canvas_line(overlay, (wbm_pixel){x, pen->base - GROUND_THICKNESS / 2}, (wbm_pixel){x, rule + 4}, INK, 1);
        }
        canvas_line(overlay, (wbm_pixel){(each->from + each->to) / 2, rule + 2}, (wbm_pixel){each->x, text - 2},
                    FAINT_INK, 1);
        canvas_text(overlay, (wbm_pixel){each->x, text}, 0.5, size, INK, each->width);
        canvas_text(overlay, (wbm_pixel){each->x, text + size * WBM_TEXT_LEADING}, 0.5, size,
                    mixed(INK, FAINT_INK, 0.5f), each->name);
    }
    free(labels);
}

/* How far each edge of the ground lies above the centreline. */
static void draw_edge_heights(const drawing *pen, const cross_section *slice) {
    wbm_uh ends[] = {{INFINITY}, {-INFINITY}};
    for (size_t i = 0; i < slice->edges.count; i++) {
        const section_edge *edge = &slice->edges.items[i];
        if (edge->kind != WBM_MESH_SURFACE) continue;
        if (edge->a.u < ends[0].u) ends[0] = edge->a;
        if (edge->b.u > ends[1].u) ends[1] = edge->b;
    }
    for (int side = 0; side < 2 && isfinite(ends[side].u); side++) {
        const wbm_pixel at = {x_of(pen, side ? slice->high.u : slice->low.u) + (side ? 8 : -8),
                              pixel_of(pen, ends[side]).y - LABEL_SIZE / 2};
        const double height = round(ends[side].h * 100) / 100 + 0.0;
        canvas_text(pen->overlay, at, !side, LABEL_SIZE - 1, FAINT_INK,
                    canvas_keep(pen->overlay, text_of("%+.2f", height)));
    }
}

diagram_place diagram_draw(canvas *overlay, const wbm_profile *profile, const cross_section *slice) {
    const drawing pen = lay_out(overlay, slice);
    canvas_rect(overlay, (wbm_pixel){0, pen.place.top}, (wbm_pixel){overlay->width, overlay->height}, CARD_COLOR, 1);
    draw_centreline(&pen);
    draw_road(&pen, slice);
    for (size_t i = 0; i < slice->lanes.count; i++) draw_lane(&pen, &slice->lanes.items[i]);
    draw_edge_heights(&pen, slice);
    draw_labels(&pen, profile);
    return pen.place;
}
