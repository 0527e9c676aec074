/* Puts the addon's export_plugin.gd to work in the editor. A plugin of the extension's own needs no enabling. */
#include "nodes/world.h"

typedef struct editor_plugin {
    gd_value self, exporter;
} editor_plugin;

static void *create(GDExtensionObjectPtr object) {
    editor_plugin *plugin = NEW(editor_plugin);
    plugin->self = gd_from(GD_TYPE(OBJECT), (void *)&object);
    return plugin;
}

static void destroy(void *self) {
    gd_free(((editor_plugin *)self)->exporter);
    free(self);
}

static void add_exporter(editor_plugin *plugin) {
    const gd_value resources = gd_singleton("ResourceLoader");
    const gd_value script = CALL(&resources, "load", "res://addons/wayberm/export_plugin.gd");
    if (gd_is_true(&script)) plugin->exporter = CALL(&script, "new");
    if (gd_is_true(&plugin->exporter)) DO(&plugin->self, "add_export_plugin", gd_copy(&plugin->exporter));
    gd_free(script);
    gd_free(resources);
}

static void notify(void *self, int32_t what, GDExtensionBool is_reversed) {
    (void)is_reversed;
    editor_plugin *plugin = self;
    if (what == GD_ENTER_TREE) add_exporter(plugin);
    if (what != GD_EXIT_TREE || !gd_is_true(&plugin->exporter)) return;
    DO(&plugin->self, "remove_export_plugin", plugin->exporter);
    plugin->exporter = GD_NULL;
}

const gd_class editor_plugin_class = {"WaybermEditorPlugin", "EditorPlugin", "EditorPlugin",
                                      .create = create,      destroy,        notify};
