include(GNUInstallDirs)
include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")

# All but main.c, so that tests and benchmarks can call it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(wayberm_player STATIC ${sources})
wayberm_configure(wayberm_player)
target_include_directories(wayberm_player PUBLIC .)
target_link_libraries(wayberm_player PUBLIC wayberm::lua wayberm::render wayberm::io)
wayberm_use(wayberm_player PRIVATE glfw3 jansson)
wayberm_see_base(wayberm_player c_library.h process.h)

add_executable(wayberm main.c)
wayberm_configure(wayberm)
wayberm_see_base(wayberm process.h)
target_link_libraries(wayberm PRIVATE wayberm_player)
set_target_properties(wayberm PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The samples are found from the executable's folder: through a link in the build, or where they are installed.
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/samples" "${PROJECT_BINARY_DIR}/sample-scenes" SYMBOLIC RESULT linked)
file(RELATIVE_PATH installed "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/wayberm/samples")
target_compile_definitions(wayberm_player PUBLIC "BUILT_SAMPLES=\"sample-scenes\"" "INSTALLED_SAMPLES=\"${installed}\"")

# What `wayberm new` writes.
set(starter_folder "${CMAKE_CURRENT_SOURCE_DIR}/commands/starters")
file(GLOB_RECURSE starters CONFIGURE_DEPENDS RELATIVE "${starter_folder}" "${starter_folder}/*")
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/scripts" "${PROJECT_SOURCE_DIR}/scripts/*.lua")
wayberm_embed(wayberm_player starter_files "${starter_folder}" ${starters})
wayberm_embed(wayberm_player editor_files "${PROJECT_SOURCE_DIR}/scripts" ${scripts})

# The editor's interface and tools.
set(tool_folder "${CMAKE_CURRENT_SOURCE_DIR}/editor/lua")
file(GLOB_RECURSE tools CONFIGURE_DEPENDS RELATIVE "${tool_folder}" "${tool_folder}/*.lua")
wayberm_embed(wayberm_player editor_modules "${tool_folder}" ${tools})
