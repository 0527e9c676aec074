/* Streams OpenStreetMap XML through expat, as the website, Overpass, JOSM, Osmium and Osmosis write it. */
#include "base/error.h"
#include "base/maths.h"
#include "base/system.h"
#include "io/decimal.h"
#include "io/osm/builder.h"

#include <expat.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CHUNK = 16384 };

/* A file's own ids lie within this, and those that are made up for it beyond. */
#define LARGEST_ID 999999999999999999

typedef struct xml_reader {
    wbm_osm_map *map;
    wbm_osm_builder *builder;
    XML_Parser parser;
    unsigned long skipped_lines;
    int depth;
    bool in_element, in_remark;
    char remark[200];
    wbm_status status;
    wbm_error *error;
} xml_reader;

static unsigned long line_of(const xml_reader *work) {
    return work->skipped_lines + (unsigned long)XML_GetCurrentLineNumber(work->parser);
}

WBM_PRINTF(2) static void refuse(xml_reader *work, const char *format, ...) {
    if (work->status != WBM_OK) return;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    wbm_system_format(message, sizeof message, format, arguments);
    va_end(arguments);
    work->status =
        wbm_fail(work->error, WBM_ERROR_FORMAT, "file", "%s:%lu: %s", wbm_osm_path(work->map), line_of(work), message);
    XML_StopParser(work->parser, XML_FALSE);
}

static bool require(xml_reader *work, bool allocated) {
    if (allocated || work->status != WBM_OK) return allocated;
    work->status = wbm_fail_memory(work->error);
    XML_StopParser(work->parser, XML_FALSE);
    return false;
}

static bool is(const char *text, const char *word) { return text && strcmp(text, word) == 0; }

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (is(attributes[0], name)) return attributes[1];
    }
    return NULL;
}

static const char *needed_attribute(xml_reader *work, const char *element, const char **attributes, const char *name) {
    const char *text = attribute(attributes, name);
    if (!text) refuse(work, "<%s> has no \"%s\"", element, name);
    return text ? text : "";
}

static bool parse_whole(const char *text, int64_t *value) {
    text += strspn(text, " ");
    const char *digit = text + (*text == '-' || *text == '+'), *first = digit;
    for (*value = 0; *digit >= '0' && *digit <= '9' && *value <= LARGEST_ID / 10; digit++)
        *value = *value * 10 + (*digit - '0');
    if (*text == '-') *value = -*value;
    return digit > first && !digit[strspn(digit, " ")];
}

static int64_t read_id(xml_reader *work, const char *element, const char **attributes, const char *name) {
    const char *text = needed_attribute(work, element, attributes, name);
    int64_t id = 0;
    if (!parse_whole(text, &id))
        refuse(work, "<%s>: %s must be a whole number of at most 18 digits, got \"%.40s\"", element, name, text);
    return id;
}

/* Zero names no node. */
static int64_t node_id(int64_t id) { return id ? id : LARGEST_ID + 1; }

static double parse_degrees(xml_reader *work, const char *name, const char *text, size_t length, double limit) {
    for (; length && *text == ' '; length--) text++;
    while (length && text[length - 1] == ' ') length--;
    double degrees = 0;
    if (wbm_parse_decimal(text, length, &degrees) && fabs(degrees) <= limit) return degrees;
    refuse(work, "%s must be degrees from %g to %g, got \"%.*s\"", name, -limit, limit, length > 40 ? 40 : (int)length,
           text);
    return 0;
}

static double read_degrees(xml_reader *work, const char *element, const char **attributes, const char *name) {
    const char *text = needed_attribute(work, element, attributes, name);
    return parse_degrees(work, name, text, strlen(text), strstr(name, "lat") ? 90 : 180);
}

static uint32_t version_of(const char **attributes) {
    const char *text = attribute(attributes, "version");
    int64_t version = 0;
    return text && parse_whole(text, &version) ? (uint32_t)version : 0;
}

static bool is_deleted(const char **attributes) {
    return is(attribute(attributes, "action"), "delete") || is(attribute(attributes, "visible"), "false");
}

/* WBM_OSM_TYPE_COUNT for any other name. */
static int type_named(const char *name) {
    static const char *const names[] = {"node", "way", "relation"};
    int type = 0;
    while (type < WBM_OSM_TYPE_COUNT && !is(name, names[type])) type++;
    return type;
}

static void read_element(xml_reader *work, const char *name, const char **attributes) {
    const int type = type_named(name);
    if (type == WBM_OSM_TYPE_COUNT) return;
    const int64_t id = read_id(work, name, attributes, "id");
    const wbm_osm_record record = {.element.id = type == WBM_OSM_NODE ? node_id(id) : id,
                                   .line = line_of(work),
                                   .version = version_of(attributes),
                                   .is_deleted = is_deleted(attributes)};
    work->in_element = require(work, wbm_osm_begin(work->builder, (wbm_osm_type)type, record));
    if (type != WBM_OSM_NODE) return;
    wbm_osm_node node = {record.element.id, .version = record.version, .is_deleted = record.is_deleted};
    if (!node.is_deleted) {
        /* Overpass leaves both out when it is asked for tags alone. */
        if (!attribute(attributes, "lat") && !attribute(attributes, "lon")) return;
        node.latitude = read_degrees(work, "node", attributes, "lat");
        node.longitude = read_degrees(work, "node", attributes, "lon");
    }
    require(work, wbm_osm_add_node(work->builder, node));
}

/* Names a node that has only a place, to the map's own precision of 1e-7 degrees. */
static int64_t id_of_place(const wbm_osm_node *node) {
    const int64_t row = (int64_t)round((node->latitude + 90) * 1e7),
                  column = (int64_t)round((node->longitude + 180) * 1e7);
    return INT64_MIN + (row << 32 | column);
}

static void read_ref(xml_reader *work, const char **attributes) {
    wbm_osm_node node = {attribute(attributes, "ref") ? node_id(read_id(work, "nd", attributes, "ref")) : 0};
    if (attribute(attributes, "lat") || attribute(attributes, "lon")) {
        node.latitude = read_degrees(work, "nd", attributes, "lat");
        node.longitude = read_degrees(work, "nd", attributes, "lon");
        if (!node.id) node.id = id_of_place(&node);
        require(work, wbm_osm_add_node(work->builder, node));
    } else if (!node.id && *attributes) {
        refuse(work, "<nd> has no \"ref\"");
    }
    require(work, wbm_osm_add_ref(work->builder, node.id));
}

static const char *intern(const xml_reader *work, const char *text) {
    return wbm_osm_intern(work->builder, text, strlen(text));
}

static void read_tag(xml_reader *work, const char **attributes) {
    const char *key = intern(work, needed_attribute(work, "tag", attributes, "k"));
    const char *value = intern(work, needed_attribute(work, "tag", attributes, "v"));
    require(work, key && value && wbm_osm_add_tag(work->builder, (wbm_osm_tag){key, value}));
}

/* A broken member is no reason to refuse a map: it names an element that the map lacks. */
static void read_member(xml_reader *work, const char **attributes) {
    const char *role = attribute(attributes, "role"), *ref = attribute(attributes, "ref");
    const int type = type_named(attribute(attributes, "type"));
    wbm_osm_member member = {WBM_OSM_WAY, INT64_MAX, intern(work, role ? role : "")};
    int64_t id = 0;
    if (type < WBM_OSM_TYPE_COUNT && ref && parse_whole(ref, &id))
        member = (wbm_osm_member){(wbm_osm_type)type, type == WBM_OSM_NODE ? node_id(id) : id, member.role};
    require(work, member.role && wbm_osm_add_member(work->builder, member));
}

static void read_child(xml_reader *work, const char *name, const char **attributes) {
    if (is(name, "tag")) read_tag(work, attributes);
    if (work->builder->type == WBM_OSM_WAY && is(name, "nd")) read_ref(work, attributes);
    if (work->builder->type == WBM_OSM_RELATION && is(name, "member")) read_member(work, attributes);
}

/* JOSM writes one for each download, and Osmosis writes `<bound box="south,west,north,east">`. */
static void read_bounds(xml_reader *work, const char *element, const char **attributes) {
    static const char *const names[] = {"minlat", "minlon", "maxlat", "maxlon"};
    const char *box = attribute(attributes, "box");
    double sides[4];
    for (int i = 0; i < 4; i++) {
        const size_t length = box ? strcspn(box, ",") : 0;
        sides[i] = box ? parse_degrees(work, "box", box, length, i % 2 ? 180 : 90)
                       : read_degrees(work, element, attributes, names[i]);
        if (box) box += length + (box[length] != '\0');
    }
    /* The bounds of the whole planet, which some tools pass on, say nothing of where an extract lies. */
    if (sides[3] - sides[1] >= 180) return;
    wbm_osm_bounds_add(&work->map->bounds, sides[0], sides[1]);
    wbm_osm_bounds_add(&work->map->bounds, sides[2], sides[3]);
}

static void check_root(xml_reader *work, const char *name) {
    if (strcmp(name, "osm") == 0) return;
    const char *hint = is(name, "html")        ? "; it is a web page, perhaps a server's refusal"
                       : is(name, "osmChange") ? "; it lists changes to a map, and holds no map itself"
                                               : "";
    refuse(work, "this is no OpenStreetMap XML: it starts with <%.40s>, not <osm>%s", name, hint);
}

static void XMLCALL open_element(void *user, const char *name, const char **attributes) {
    xml_reader *work = user;
    const int depth = work->depth++;
    if (work->status != WBM_OK) return;
    if (depth == 0) check_root(work, name);
    if (depth == 1) read_element(work, name, attributes);
    if (depth == 1 && (is(name, "bounds") || is(name, "bound"))) read_bounds(work, name, attributes);
    if (depth == 2 && work->in_element) read_child(work, name, attributes);
    work->in_remark = depth == 1 && is(name, "remark");
}

static void XMLCALL read_text(void *user, const char *text, int length) {
    xml_reader *work = user;
    if (!work->in_remark) return;
    const size_t used = strlen(work->remark);
    snprintf(work->remark + used, sizeof work->remark - used, "%.*s", length, text);
}

static void XMLCALL close_element(void *user, const char *name) {
    xml_reader *work = user;
    if (--work->depth != 1) return;
    /* Overpass ends its file in good order when it gives up half way. */
    const char *fault = is(name, "remark") ? strstr(work->remark, "runtime error") : NULL;
    if (fault) refuse(work, "the server did not finish this file: %s", fault);
    work->in_element = work->in_remark = false;
    work->remark[0] = '\0';
}

static wbm_status refuse_other_format(const xml_reader *work, const char *bytes, size_t size) {
    static const struct {
        size_t at;
        const char *magic, *advice;
    } formats[] = {
        {6, "OSMHeader", "a PBF file; convert it to XML with `osmium cat map.osm.pbf -o map.osm`"},
        {1, "\xe0\x04o5", "an o5m file; convert it to XML with `osmium cat map.o5m -o map.osm`"},
        {0, "\x1f\x8b", "compressed with gzip; unpack it with `gunzip`"},
        {0, "BZh", "compressed with bzip2; unpack it with `bunzip2`"},
        {0, "\3757zXZ", "compressed with xz; unpack it with `unxz`"},
        {0, "\x28\xb5\x2f\xfd", "compressed with Zstandard; unpack it with `unzstd`"},
        {0, "PK\3\4", "a zip archive; unpack it with `unzip`"},
        {0, "{", "JSON; ask Overpass for [out:xml], or export the raw OSM data"},
    };
    enum { MOST_QUOTED = 160 };
    const char *path = wbm_osm_path(work->map);
    if (!size) return wbm_fail(work->error, WBM_ERROR_FORMAT, "file", "\"%s\" is empty", path);
    for (size_t i = 0; i < WBM_COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i].magic);
        if (size >= formats[i].at + length && memcmp(bytes + formats[i].at, formats[i].magic, length) == 0)
            return wbm_fail(work->error, WBM_ERROR_FORMAT, "file", "\"%s\" is %s", path, formats[i].advice);
    }
    /* A server that refuses a request answers in plain words, and a download tool saves those. */
    size_t words = 0;
    while (words < size && words < MOST_QUOTED && bytes[words] >= ' ' && bytes[words] <= '~') words++;
    if (!words || bytes[0] == '<') return WBM_OK;
    return wbm_fail(work->error, WBM_ERROR_FORMAT, "file", "\"%s\" is not XML; line %lu says: %.*s", path,
                    (unsigned long)work->skipped_lines + 1, (int)words, bytes);
}

static wbm_status fill(const xml_reader *work, const wbm_stream *stream, char *bytes, size_t *filled) {
    *filled = 0;
    for (size_t size = 1; size && *filled < CHUNK; *filled += size) {
        wbm_error cause = {0};
        size = CHUNK - *filled;
        const wbm_status status = stream->read(stream->handle, bytes + *filled, &size, &cause);
        if (status != WBM_OK)
            return wbm_fail(work->error, status, "file", "\"%s\": %s", wbm_osm_path(work->map), cause.message);
    }
    return WBM_OK;
}

static wbm_status parse(xml_reader *work, const char *bytes, size_t size, bool is_last) {
    if (XML_Parse(work->parser, bytes, (int)size, is_last) != XML_STATUS_ERROR) return WBM_OK;
    const enum XML_Error code = XML_GetErrorCode(work->parser);
    require(work, code != XML_ERROR_NO_MEMORY);
    const bool is_cut =
        code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN || code == XML_ERROR_PARTIAL_CHAR;
    if (is_cut && work->depth) refuse(work, "the file ends before </osm>; was its download cut short?");
    refuse(work, "broken XML in column %lu: %s", (unsigned long)XML_GetCurrentColumnNumber(work->parser) + 1,
           XML_ErrorString(code));
    return work->status;
}

static wbm_status parse_stream(xml_reader *work, const wbm_stream *stream) {
    char bytes[CHUNK];
    size_t size = 0, start = 0;
    WBM_TRY(fill(work, stream, bytes, &size));
    /* XML allows nothing before its declaration, but a file that was pasted into an editor often has a blank line. */
    for (; start < size && bytes[start] && strchr(" \t\r\n", bytes[start]); start++)
        work->skipped_lines += bytes[start] == '\n';
    WBM_TRY(refuse_other_format(work, bytes + start, size - start));
    for (; size == CHUNK; start = 0) {
        WBM_TRY(parse(work, bytes + start, size - start, false));
        WBM_TRY(fill(work, stream, bytes, &size));
    }
    return parse(work, bytes + start, size - start, true);
}

wbm_status wbm_osm_read_xml(wbm_osm_builder *builder, const wbm_stream *stream, wbm_error *error) {
    xml_reader work = {builder->map, builder, XML_ParserCreate(NULL), .error = error};
    if (!work.parser) return wbm_fail_memory(error);
    XML_SetUserData(work.parser, &work);
    XML_SetElementHandler(work.parser, open_element, close_element);
    XML_SetCharacterDataHandler(work.parser, read_text);
    const wbm_status status = parse_stream(&work, stream);
    XML_ParserFree(work.parser);
    return status;
}
