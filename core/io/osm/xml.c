/* Streams OpenStreetMap XML, as the website, Overpass, JOSM, Osmium and Osmosis write it. */
#include "io/xml.h"
#include "base/error.h"
#include "base/maths/maths.h"
#include "io/decimal.h"
#include "io/osm/builder.h"

#include <stdio.h>
#include <string.h>

typedef struct xml_reader {
    wbm_xml_reader xml;
    wbm_osm_map *map;
    wbm_osm_builder *builder;
    bool in_element, in_remark;
    char remark[200];
} xml_reader;

static bool parse_whole(const char *text, int64_t *value) {
    text += strspn(text, " ");
    const char *digit = text + (*text == '-' || *text == '+'), *first = digit;
    for (*value = 0; *digit >= '0' && *digit <= '9' && *value <= WBM_OSM_LARGEST_ID / 10; digit++)
        *value = *value * 10 + (*digit - '0');
    if (*text == '-') *value = -*value;
    return digit > first && !digit[strspn(digit, " ")];
}

static int64_t read_id(xml_reader *work, const char *element, const char **attributes, const char *name) {
    const char *text = wbm_xml_needed_attribute(&work->xml, element, attributes, name);
    int64_t id = 0;
    if (!parse_whole(text, &id))
        wbm_xml_refuse(&work->xml, "<%s>: %s must be a whole number of at most 18 digits, got \"%.40s\"", element, name,
                       text);
    return id;
}

static double parse_degrees(xml_reader *work, const char *name, const char *text, size_t length, double limit) {
    for (; length && *text == ' '; length--) text++;
    while (length && text[length - 1] == ' ') length--;
    double degrees = 0;
    if (wbm_parse_decimal(text, length, &degrees) && fabs(degrees) <= limit) return degrees;
    wbm_xml_refuse(&work->xml, "%s must be degrees from %g to %g, got \"%.*s\"", name, -limit, limit,
                   length > 40 ? 40 : (int)length, text);
    return 0;
}

static double read_degrees(xml_reader *work, const char *element, const char **attributes, const char *name) {
    const char *text = wbm_xml_needed_attribute(&work->xml, element, attributes, name);
    return parse_degrees(work, name, text, strlen(text), strstr(name, "lat") ? 90 : 180);
}

static uint32_t version_of(const char **attributes) {
    const char *text = wbm_xml_attribute(attributes, "version");
    int64_t version = 0;
    return text && parse_whole(text, &version) ? (uint32_t)version : 0;
}

static bool is_deleted(const char **attributes) {
    return wbm_xml_is(wbm_xml_attribute(attributes, "action"), "delete") ||
           wbm_xml_is(wbm_xml_attribute(attributes, "visible"), "false");
}

/* WBM_OSM_TYPE_COUNT for any other name. */
static int type_named(const char *name) {
    static const char *const names[] = {"node", "way", "relation"};
    int type = 0;
    while (type < WBM_OSM_TYPE_COUNT && !wbm_xml_is(name, names[type])) type++;
    return type;
}

static void read_element(xml_reader *work, const char *name, const char **attributes) {
    const int type = type_named(name);
    if (type == WBM_OSM_TYPE_COUNT) return;
    const int64_t id = read_id(work, name, attributes, "id");
    const wbm_osm_record record = {.element.id = type == WBM_OSM_NODE ? wbm_osm_node_id(id) : id,
                                   .line = wbm_xml_line(&work->xml),
                                   .version = version_of(attributes),
                                   .is_deleted = is_deleted(attributes)};
    work->in_element = wbm_xml_require(&work->xml, wbm_osm_begin(work->builder, (wbm_osm_type)type, record));
    if (type != WBM_OSM_NODE) return;
    wbm_osm_node node = {record.element.id, .version = record.version, .is_deleted = record.is_deleted};
    if (!node.is_deleted) {
        /* Overpass leaves both out when it is asked for tags alone. */
        if (!wbm_xml_attribute(attributes, "lat") && !wbm_xml_attribute(attributes, "lon")) return;
        node.latitude = read_degrees(work, "node", attributes, "lat");
        node.longitude = read_degrees(work, "node", attributes, "lon");
    }
    wbm_xml_require(&work->xml, wbm_osm_add_node(work->builder, node));
}

/* Names a node that has only a place, to the map's own precision of 1e-7 degrees. */
static int64_t id_of_place(const wbm_osm_node *node) {
    const int64_t row = (int64_t)round((node->latitude + 90) * 1e7),
                  column = (int64_t)round((node->longitude + 180) * 1e7);
    return INT64_MIN + (row << 32 | column);
}

static void read_ref(xml_reader *work, const char **attributes) {
    wbm_osm_node node = {wbm_xml_attribute(attributes, "ref") ? wbm_osm_node_id(read_id(work, "nd", attributes, "ref"))
                                                              : 0};
    if (wbm_xml_attribute(attributes, "lat") || wbm_xml_attribute(attributes, "lon")) {
        node.latitude = read_degrees(work, "nd", attributes, "lat");
        node.longitude = read_degrees(work, "nd", attributes, "lon");
        if (!node.id) node.id = id_of_place(&node);
        wbm_xml_require(&work->xml, wbm_osm_add_node(work->builder, node));
    } else if (!node.id && *attributes) {
        wbm_xml_refuse(&work->xml, "<nd> has no \"ref\"");
    }
    wbm_xml_require(&work->xml, wbm_osm_add_ref(work->builder, node.id));
}

static const char *intern(const xml_reader *work, const char *text) {
    return wbm_osm_intern(work->builder, text, strlen(text));
}

static void read_tag(xml_reader *work, const char **attributes) {
    const char *key = intern(work, wbm_xml_needed_attribute(&work->xml, "tag", attributes, "k"));
    const char *value = intern(work, wbm_xml_needed_attribute(&work->xml, "tag", attributes, "v"));
    wbm_xml_require(&work->xml, key && value && wbm_osm_add_tag(work->builder, (wbm_osm_tag){key, value}));
}

/* A broken member is no reason to refuse a map: it names an element that the map lacks. */
static void read_member(xml_reader *work, const char **attributes) {
    const char *role = wbm_xml_attribute(attributes, "role"), *ref = wbm_xml_attribute(attributes, "ref");
    const int type = type_named(wbm_xml_attribute(attributes, "type"));
    wbm_osm_member member = {WBM_OSM_WAY, INT64_MAX, intern(work, role ? role : "")};
    int64_t id = 0;
    if (type < WBM_OSM_TYPE_COUNT && ref && parse_whole(ref, &id))
        member = (wbm_osm_member){(wbm_osm_type)type, type == WBM_OSM_NODE ? wbm_osm_node_id(id) : id, member.role};
    wbm_xml_require(&work->xml, member.role && wbm_osm_add_member(work->builder, member));
}

static void read_child(xml_reader *work, const char *name, const char **attributes) {
    if (wbm_xml_is(name, "tag")) read_tag(work, attributes);
    if (work->builder->type == WBM_OSM_WAY && wbm_xml_is(name, "nd")) read_ref(work, attributes);
    if (work->builder->type == WBM_OSM_RELATION && wbm_xml_is(name, "member")) read_member(work, attributes);
}

/* JOSM writes one for each download, and Osmosis writes `<bound box="south,west,north,east">`. */
static void read_bounds(xml_reader *work, const char *element, const char **attributes) {
    static const char *const names[] = {"minlat", "minlon", "maxlat", "maxlon"};
    const char *box = wbm_xml_attribute(attributes, "box");
    double sides[4];
    for (int i = 0; i < 4; i++) {
        const size_t length = box ? strcspn(box, ",") : 0;
        sides[i] = box ? parse_degrees(work, "box", box, length, i % 2 ? 180 : 90)
                       : read_degrees(work, element, attributes, names[i]);
        if (box) box += length + (box[length] != '\0');
    }
    wbm_osm_add_bounds(work->builder, (wbm_osm_bounds){true, sides[0], sides[1], sides[2], sides[3]});
}

static void check_root(xml_reader *work, const char *name) {
    if (strcmp(name, "osm") == 0) return;
    const char *hint = wbm_xml_is(name, "html")        ? "; it is a web page, perhaps a server's refusal"
                       : wbm_xml_is(name, "osmChange") ? "; it lists changes to a map, and holds no map itself"
                                                       : "";
    wbm_xml_refuse(&work->xml, "this is no OpenStreetMap XML: it starts with <%.40s>, not <osm>%s", name, hint);
}

static void open_element(wbm_xml_reader *xml, const char *name, const char **attributes) {
    xml_reader *work = (xml_reader *)xml;
    const int depth = xml->depth;
    if (depth == 0) check_root(work, name);
    if (depth == 1) read_element(work, name, attributes);
    if (depth == 1 && (wbm_xml_is(name, "bounds") || wbm_xml_is(name, "bound"))) read_bounds(work, name, attributes);
    if (depth == 2 && work->in_element) read_child(work, name, attributes);
    work->in_remark = depth == 1 && wbm_xml_is(name, "remark");
}

static void read_text(wbm_xml_reader *xml, const char *text, size_t length) {
    xml_reader *work = (xml_reader *)xml;
    if (!work->in_remark) return;
    const size_t used = strlen(work->remark);
    snprintf(work->remark + used, sizeof work->remark - used, "%.*s", (int)length, text);
}

static void close_element(wbm_xml_reader *xml, const char *name) {
    xml_reader *work = (xml_reader *)xml;
    if (xml->depth != 1) return;
    /* Overpass ends its file in good order when it gives up half way. */
    const char *fault = wbm_xml_is(name, "remark") ? strstr(work->remark, "runtime error") : NULL;
    if (fault) wbm_xml_refuse(&work->xml, "the server did not finish this file: %s", fault);
    work->in_element = work->in_remark = false;
    work->remark[0] = '\0';
}

wbm_status wbm_osm_read_xml(wbm_osm_builder *builder, const wbm_stream *stream, wbm_error *error) {
    static const wbm_xml_lookalike lookalikes[] = {
        {1, "\xe0\x04o5", "an o5m file; convert it to XML with `osmium cat map.o5m -o map.osm`"},
        {0, "{", "JSON; ask Overpass for [out:xml], or export the raw OSM data"},
    };
    xml_reader work = {{wbm_osm_path(builder->map), "osm", lookalikes, WBM_COUNT_OF(lookalikes), open_element,
                        close_element, read_text, error},
                       builder->map,
                       builder};
    return wbm_xml_read(&work.xml, stream);
}
