/* Where Godot enters the library. */
#include "nodes/world.h"

#ifdef _WIN32
#define ENTRY __declspec(dllexport)
#else
#define ENTRY __attribute__((visibility("default")))
#endif

static const gd_class *const scene_classes[] = {&route_class, &lane_class, &world_class};

static void initialize(void *user, GDExtensionInitializationLevel level) {
    (void)user;
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        gd_open();
        for (size_t i = 0; i < COUNT_OF(scene_classes); i++) gd_register(scene_classes[i]);
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        gd_register(&editor_plugin_class);
        godot.editor_add_plugin(gd_name(editor_plugin_class.name));
    }
}

static void deinitialize(void *user, GDExtensionInitializationLevel level) {
    (void)user;
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        godot.editor_remove_plugin(gd_name(editor_plugin_class.name));
        gd_unregister(&editor_plugin_class);
    } else if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        world_stop_all();
        for (size_t i = COUNT_OF(scene_classes); i-- > 0;) gd_unregister(scene_classes[i]);
        gd_close();
    }
}

ENTRY GDExtensionBool wayberm_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                         GDExtensionInitialization *initialization);

GDExtensionBool wayberm_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                   GDExtensionInitialization *initialization) {
    *initialization = (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, NULL, initialize, deinitialize};
    return godot_connect(find, library);
}
