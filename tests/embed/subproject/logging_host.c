/* Prints what a new context has to say. */
#include <wayberm/context.h>

#include <stdio.h>

static void print(void *user, wbm_log_level level, const char *message) {
    (void)user, (void)level;
    puts(message);
}

int main(void) {
    wbm_context *context;
    if (wbm_context_create(&(wbm_context_desc){.log = {print}}, &context, NULL) != WBM_OK) return 1;
    wbm_context_destroy(context);
    return 0;
}
