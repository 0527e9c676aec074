#include "io/xml.h"

#include "base/memory.h"
#include "base/system.h"

#include <expat.h>
#include <stdarg.h>

enum { CHUNK = 16384, MOST_QUOTED = 160 };

unsigned long wbm_xml_line(const wbm_xml_reader *xml) {
    return xml->skipped_lines + (unsigned long)XML_GetCurrentLineNumber(xml->parser);
}

void wbm_xml_refuse(wbm_xml_reader *xml, const char *format, ...) {
    if (xml->status != WBM_OK) return;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    wbm_system_format(message, sizeof message, format, arguments);
    va_end(arguments);
    xml->status = wbm_fail(xml->error, WBM_ERROR_FORMAT, "file", "%s:%lu: %s%s%s", xml->path, wbm_xml_line(xml),
                           xml->subject, *xml->subject ? ": " : "", message);
    XML_StopParser(xml->parser, XML_FALSE);
}

bool wbm_xml_require(wbm_xml_reader *xml, bool allocated) {
    if (allocated || xml->status != WBM_OK) return allocated;
    xml->status = wbm_fail_memory(xml->error);
    XML_StopParser(xml->parser, XML_FALSE);
    return false;
}

const char *wbm_xml_needed_attribute(wbm_xml_reader *xml, const char *element, const char **attributes,
                                     const char *name) {
    const char *text = wbm_xml_attribute(attributes, name);
    if (!text) wbm_xml_refuse(xml, "<%s> has no \"%s\"", element, name);
    return text ? text : "";
}

static void XMLCALL open_element(void *user, const char *name, const char **attributes) {
    wbm_xml_reader *xml = user;
    if (xml->status == WBM_OK) xml->open(xml, name, attributes);
    xml->depth++;
}

static void XMLCALL close_element(void *user, const char *name) {
    wbm_xml_reader *xml = user;
    xml->depth--;
    if (xml->status == WBM_OK) xml->close(xml, name);
}

static void XMLCALL read_text(void *user, const char *text, int length) {
    wbm_xml_reader *xml = user;
    if (xml->status == WBM_OK) xml->text(xml, text, (size_t)length);
}

static wbm_status refuse_lookalikes(const wbm_xml_reader *xml, const wbm_xml_lookalike *list, size_t count,
                                    const char *bytes, size_t size) {
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(list[i].magic);
        if (size >= list[i].at + length && memcmp(bytes + list[i].at, list[i].magic, length) == 0)
            return wbm_fail(xml->error, WBM_ERROR_FORMAT, "file", "\"%s\" is %s", xml->path, list[i].advice);
    }
    return WBM_OK;
}

static wbm_status refuse_other_format(const wbm_xml_reader *xml, const char *bytes, size_t size) {
    static const wbm_xml_lookalike packed[] = {
        {0, "\x1f\x8b", "compressed with gzip; unpack it with `gunzip`"},
        {0, "BZh", "compressed with bzip2; unpack it with `bunzip2`"},
        {0, "\3757zXZ", "compressed with xz; unpack it with `unxz`"},
        {0, "\x28\xb5\x2f\xfd", "compressed with Zstandard; unpack it with `unzstd`"},
        {0, "PK\3\4", "a zip archive; unpack it with `unzip`"},
    };
    if (!size) return wbm_fail(xml->error, WBM_ERROR_FORMAT, "file", "\"%s\" is empty", xml->path);
    WBM_TRY(refuse_lookalikes(xml, xml->lookalikes, xml->lookalike_count, bytes, size));
    WBM_TRY(refuse_lookalikes(xml, packed, WBM_COUNT_OF(packed), bytes, size));
    /* A server that refuses a request answers in plain words, and a download tool saves those. */
    size_t words = 0;
    while (words < size && words < MOST_QUOTED && bytes[words] >= ' ' && bytes[words] <= '~') words++;
    if (!words || bytes[0] == '<') return WBM_OK;
    return wbm_fail(xml->error, WBM_ERROR_FORMAT, "file", "\"%s\" is not XML; line %lu says: %.*s", xml->path,
                    xml->skipped_lines + 1, (int)words, bytes);
}

static wbm_status fill(const wbm_xml_reader *xml, const wbm_stream *stream, char *bytes, size_t *filled) {
    *filled = 0;
    for (size_t size = 1; size && *filled < CHUNK; *filled += size) {
        wbm_error cause = {0};
        size = CHUNK - *filled;
        const wbm_status status = stream->read(stream->handle, bytes + *filled, &size, &cause);
        if (status != WBM_OK) return wbm_fail(xml->error, status, "file", "\"%s\": %s", xml->path, cause.message);
    }
    return WBM_OK;
}

static wbm_status parse(wbm_xml_reader *xml, const char *bytes, size_t size, bool is_last) {
    if (XML_Parse(xml->parser, bytes, (int)size, is_last) != XML_STATUS_ERROR) return WBM_OK;
    const enum XML_Error code = XML_GetErrorCode(xml->parser);
    wbm_xml_require(xml, code != XML_ERROR_NO_MEMORY);
    const bool is_cut =
        code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN || code == XML_ERROR_PARTIAL_CHAR;
    if (is_cut && xml->depth) wbm_xml_refuse(xml, "the file ends before </%s>; was its download cut short?", xml->root);
    wbm_xml_refuse(xml, "broken XML in column %lu: %s", (unsigned long)XML_GetCurrentColumnNumber(xml->parser) + 1,
                   XML_ErrorString(code));
    return xml->status;
}

static wbm_status parse_stream(wbm_xml_reader *xml, const wbm_stream *stream) {
    char bytes[CHUNK];
    size_t size = 0, start = 0;
    WBM_TRY(fill(xml, stream, bytes, &size));
    /* XML allows nothing before its declaration, but a file that was pasted into an editor often has a blank line. */
    for (; start < size && bytes[start] && strchr(" \t\r\n", bytes[start]); start++)
        xml->skipped_lines += bytes[start] == '\n';
    WBM_TRY(refuse_other_format(xml, bytes + start, size - start));
    for (; size == CHUNK; start = 0) {
        WBM_TRY(parse(xml, bytes + start, size - start, false));
        WBM_TRY(fill(xml, stream, bytes, &size));
    }
    return parse(xml, bytes + start, size - start, true);
}

wbm_status wbm_xml_read(wbm_xml_reader *xml, const wbm_stream *stream) {
    xml->parser = XML_ParserCreate(NULL);
    if (!xml->parser) return wbm_fail_memory(xml->error);
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, open_element, close_element);
    XML_SetCharacterDataHandler(xml->parser, read_text);
    const wbm_status status = parse_stream(xml, stream);
    XML_ParserFree(xml->parser);
    return status;
}
