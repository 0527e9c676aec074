# cmake -DADDON=FOLDER -P bundle.cmake copies the shared libraries that the extension needs on Linux into its folder, and
# lists them for Godot's export. Those that every Linux has are left out.
file(GET_RUNTIME_DEPENDENCIES MODULES "${ADDON}/bin/libwayberm_godot.so" RESOLVED_DEPENDENCIES_VAR needed
     PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z))\\.so")
set(rows "")
foreach(library IN LISTS needed)
  get_filename_component(name "${library}" NAME)
  file(REAL_PATH "${library}" real)
  file(COPY_FILE "${real}" "${ADDON}/bin/${name}")
  list(APPEND rows "\t\"bin/${name}\": \"\"")
endforeach()
list(JOIN rows ",\n" rows)
file(APPEND "${ADDON}/wayberm.gdextension" "\n[dependencies]\nlinux.single.x86_64 = {\n${rows}\n}\n")
