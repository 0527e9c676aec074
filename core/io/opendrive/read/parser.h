/* What the readers of a file's elements share. Each runs within the file's arena, and goes on after it has refused. */
#pragma once

#include "io/opendrive/read/document.h"
#include "io/xml.h"

enum { WBM_XODR_DEEPEST = 10 };

typedef struct wbm_xodr_parser wbm_xodr_parser;

/* An element that is read. Any other is skipped with all that it holds, and with a warning unless it is a remark. */
typedef struct wbm_xodr_element {
    const char *name; /* NULL ends a list. */
    void (*open)(wbm_xodr_parser *work);
    const struct wbm_xodr_element *children;
    void (*close)(wbm_xodr_parser *work);
    int variant; /* For functions that serve several elements. */
} wbm_xodr_element;

/* What a lane's <access> elements say. The first two are sets of road users. */
typedef struct wbm_xodr_access {
    unsigned allowed, denied;
    bool allows;      /* The one in hand. */
    bool starts_late; /* Some do not hold from the start of the lane. */
} wbm_xodr_access;

struct wbm_xodr_parser {
    wbm_xml_reader xml;
    wbm_opendrive *file;
    wbm_arena *arena;
    wbm_xodr_warnings warnings;
    const wbm_xodr_element *open[WBM_XODR_DEEPEST];

    /* Of the element in hand. */
    const wbm_xodr_element *element;
    const char **attributes;

    /* The last of each that was opened. */
    wbm_xodr_road *road;
    double stated_length;
    wbm_plan_segment segment;
    wbm_xodr_section section;
    wbm_xodr_lane lane;
    char lane_type[32];
    wbm_xodr_access access;
    double mark_s;
    wbm_opendrive_part mark;
    wbm_opendrive_line lines[WBM_MAX_OPENDRIVE_LINES];
    char mark_words[2 + WBM_MAX_OPENDRIVE_LINES][32]; /* Its type, its colour and those of its lines. */
    wbm_area outline;                                 /* Of an object, in its own frame or its road's. */
    wbm_xodr_junction *junction;
    wbm_xodr_controller *controller;

    WBM_ARRAY(char) text; /* Of the geoReference. */
    wbm_map parts;        /* By the hash of each. */
    double copies;

    int read_depth; /* How many of the open elements are read. */
    int side;       /* Of the lane in hand: 0 left, 1 right, or -1 for the centre. */
    bool has_shape, is_single_sided, is_outline_local, keeps_text;
    bool stops_at_first_road, has_stopped;
};

extern const wbm_xodr_element wbm_xodr_road_children[], wbm_xodr_lanes_children[], wbm_xodr_objects_children[],
    wbm_xodr_signals_children[];

void wbm_xodr_open_access(wbm_xodr_parser *work);
void wbm_xodr_read_restriction(wbm_xodr_parser *work);
/* Gives the lane in hand its parts, and says whether it is for cars. */
void wbm_xodr_settle_lane_use(wbm_xodr_parser *work);
/* In the section in hand. */
void wbm_xodr_find_turn_lanes(wbm_xodr_parser *work);

void wbm_xodr_open_road(wbm_xodr_parser *work);
void wbm_xodr_close_road(wbm_xodr_parser *work);

/* Reads a file into `work->file`. */
wbm_status wbm_xodr_parse(wbm_xodr_parser *work, const wbm_stream *stream);

/* Attributes of the element in hand. A `needed` one is refused if it is missing, and any if it is malformed. */
double wbm_xodr_needed(wbm_xodr_parser *work, const char *name);
double wbm_xodr_number(wbm_xodr_parser *work, const char *name, double fallback);
/* It is never below 0. */
double wbm_xodr_size(wbm_xodr_parser *work, const char *name);
int wbm_xodr_lane_id(wbm_xodr_parser *work, const char *name);
/* These two are copied into the arena. The first gives "" for none. */
const char *wbm_xodr_text(wbm_xodr_parser *work, const char *name);
const char *wbm_xodr_needed_text(wbm_xodr_parser *work, const char *name);
bool wbm_xodr_says(const wbm_xodr_parser *work, const char *name, const char *word);
/* `max` and `unit`, in metres a second. */
double wbm_xodr_speed(wbm_xodr_parser *work);
/* The end that `contactPoint` names, or -1. */
int wbm_xodr_contact(const wbm_xodr_parser *work);

/* Of a list whose items start with their `s`: how many stay when one is added at `s`, since the later wins. */
size_t wbm_xodr_kept_before(wbm_xodr_parser *work, const void *items, size_t count, size_t stride, double s);
/* From `a`, `b`, `c` and `d`. */
void wbm_xodr_add_cubic(wbm_xodr_parser *work, wbm_xodr_cubics *list, double s);
void wbm_xodr_add_step(wbm_xodr_parser *work, wbm_xodr_steps *list, wbm_xodr_step step);

/* Refuses a list that has more than `limit` of `what`. */
void wbm_xodr_limit(wbm_xodr_parser *work, size_t count, size_t limit, const char *what);
/* Enters an element under its id, which must be new. */
void wbm_xodr_name(wbm_xodr_parser *work, wbm_map *names, const char *id, void *element);

/* Gives its index, and copies it if it is new. */
size_t wbm_xodr_add_part(wbm_xodr_parser *work, wbm_opendrive_part part);

#define WBM_XODR_WARN(work, ...)                                                                                       \
    wbm_xodr_warn(&(work)->warnings, wbm_xml_line(&(work)->xml), (work)->road ? (work)->road->id : NULL, __VA_ARGS__)
