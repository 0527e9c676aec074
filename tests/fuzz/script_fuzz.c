/* Any bytes as a scene in the sandbox, or as the state that the last one saved. That tries the reading of source text,
 * the sandbox's search for patterns, the reader of descriptions and the reports. */
#include "fuzz/fuzz.h"

#include "wayberm/lua.h"

#include <string.h>

static void ignore_line(void *user, wbm_log_level level, const char *line) { (void)user, (void)level, (void)line; }

void fuzz_run(wbm_context *context, fuzz_input *input) {
    static const char keeper[] = "return require('wayberm').world({}).state";
    wbm_script_desc desc = {"main.lua", .seconds = 0.05, .print = {ignore_line}};
    if (fuzz_flag(input)) {
        desc.state = (wbm_file){(char *)input->bytes, input->size};
        *input = (fuzz_input){(const uint8_t *)keeper, strlen(keeper)};
    }
    wbm_script *script = NULL;
    wbm_file state = {0};
    wbm_error error = {0};
    if (!fuzz_succeeded(wbm_script_create(context, &desc, &script, &error), &error)) return;
    if (fuzz_succeeded(wbm_script_run(script, &error), &error)) {
        fuzz_succeeded(wbm_script_save_state(script, &state, &error), &error);
    }
    wbm_context_free_file(context, &state);
    wbm_script_destroy(script);
}
